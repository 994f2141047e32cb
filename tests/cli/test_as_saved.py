"""However a profile was saved, it gives the same result as the clean file."""
import bz2
import functools
import gzip
import lzma
from pathlib import Path

import pytest

from harness import FIXTURES, linelight, run

CASES = [
    "callgrind/inlined-file-switches",
    "cachegrind/dots-short-lines-repeats",
    "gprof/cycle-as-a-whole",
    "perf-script/srcline-with-inlined-frames",
    "perf-stat/not-counted-multiplexed-extra-metric-line",
    "folded/spaces-and-trailing-digits-in-names",
    "line-table/pasted-with-prose",
]
PROMPT = b"ann@lab:~/my src$ cat profile\n"


def zstd(data):
    """One frame of one stored block, which needs no compressor to write."""
    last_block = 1
    return (b"\x28\xb5\x2f\xfd\xa0" + len(data).to_bytes(4, "little")
            + (len(data) << 3 | last_block).to_bytes(3, "little") + data)


def crlf(data):
    return data.replace(b"\n", b"\r\n")


def powershell(data, encoding="utf-16-le"):
    return ("\ufeff" + crlf(data).decode()).encode(encoding)


FORMS = {
    "crlf": crlf,
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "cr-between-two-lf": lambda data: PROMPT + data.rstrip(b"\n").replace(b"\n", b"\r") + b"\n",
    "byte-order-mark": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": powershell,
    "utf-16-big-endian": lambda data: powershell(data, "utf-16-be"),
    "no-final-newline": lambda data: data.rstrip(b"\n"),
    "blank-lines-above": lambda data: b"\n  \n\n" + data,
    "prompt-above": lambda data: PROMPT + data,
    "windows-prompt-above": lambda data: powershell(b"PS C:\\Users\\Ann> type profile\n\n" + data),
    "gzip": gzip.compress,
    "xz": lzma.compress,
    "zstd": zstd,
    "bzip2": bz2.compress,
    "all-at-once": lambda data: gzip.compress(powershell(b"\n" + PROMPT + data.rstrip(b"\n"))),
}


def clean(case):
    return (FIXTURES / "cases" / case).read_bytes()


def result(case, path, **options):
    commands = [["summary"]]
    if not case.startswith("perf-stat"):
        commands += [["top", "--limit", "0", "--by", by] for by in ("function", "line")]
    runs = [linelight(*command, path, "--format", "tsv", **options) for command in commands]
    assert all(done.stdout.count("\n") > 1 for done in runs)
    return [(done.stdout, done.stderr.count("warning:")) for done in runs]


@functools.lru_cache(maxsize=None)
def expected(case):
    return result(case, FIXTURES / "cases" / case)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("case", CASES)
def test_form_changes_nothing(case, form, tmp_path):
    path = tmp_path / "profile"
    path.write_bytes(FORMS[form](clean(case)))
    assert result(case, path) == expected(case)


@pytest.mark.parametrize("case", CASES)
def test_standard_input_changes_nothing(case):
    assert result(case, "-", stdin=clean(case)) == expected(case)
    assert result(case, "-", stdin=lzma.compress(clean(case))) == expected(case)


# The decimal point and the encoding of each, by which it is known to be in effect.
LOCALES = {"C": (".", "ANSI_X3.4-1968"), "C.UTF-8": (".", "UTF-8"),
           "de_DE.UTF-8": (",", "UTF-8"), "ru_RU.KOI8-R": (",", "KOI8-R")}


@pytest.fixture(scope="module", params=LOCALES)
def in_locale(request, tmp_path_factory):
    """The environment for a locale, which is compiled here, as few machines have them all."""
    name = request.param
    env = {"LC_ALL": name}
    if not name.startswith("C"):
        language, encoding = name.split(".")
        if not Path("/usr/share/i18n/locales", language).exists():
            pytest.skip("the sources of locales are not installed")
        env["LOCPATH"] = str(tmp_path_factory.mktemp("locales"))
        run("localedef", "-i", language, "-f", encoding, Path(env["LOCPATH"], name))
    shown = run("locale", "decimal_point", "charmap", env=env)
    assert (tuple(shown.stdout.split()), shown.stderr) == (LOCALES[name], "")
    return env


@pytest.mark.parametrize("case", CASES)
def test_path_and_locale_change_nothing(case, in_locale, tmp_path):
    path = tmp_path / "мои замеры" / "año 1 (copy).txt"
    path.parent.mkdir()
    path.write_bytes(clean(case))
    assert result(case, path, env=in_locale) == expected(case)
