"""Holds the callgrind and cachegrind readers against Valgrind's own annotators."""
import re
import shutil
from collections import Counter

import pytest

from harness import FIXTURES, by_function, by_line, line_of, linelight, run, table, totals

SOURCES = FIXTURES / "valgrind"
NAMES = ["figures.c", "shapes.c", "shapes.h"]
FUNCTIONS = ["main", "step", "fib", "even", "odd"]
FIGURE = r"^ *([\d,]+|\.) +(?:\( *[\d.]+%\) +)?"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("valgrind")
    for name in NAMES + ["threads.c"]:
        shutil.copy(SOURCES / name, path)
    # Valgrind joins neighbouring instructions of one line number, even from two files.
    (path / "shapes.h").write_text("\n" * 30 + (SOURCES / "shapes.h").read_text())
    run("cc", "-gdwarf-4", "-O0", "figures.c", "shapes.c", "-o", "prog", cwd=path)
    return path


def record(folder, tool, name, *flags, program="./prog"):
    run("valgrind", "-q", f"--tool={tool}", f"--{tool}-out-file={name}", *flags, program,
        cwd=folder)
    return folder / name


@pytest.fixture(scope="module")
def plain(folder):
    return record(folder, "callgrind", "plain.out")


def count(text):
    return 0 if text == "." else int(text.replace(",", ""))


def annotated(tool, profile, *arguments):
    # In the sources' own folder, callgrind_annotate spells one file in two ways.
    return run(tool, "--show=Ir", "--auto=no", *arguments, profile, cwd="/").stdout


def listed_functions(text):
    """{function: figure}, summed over files and levels of recursion."""
    sums = Counter()
    for figure, name in re.findall(FIGURE + r"[^ :]+:(.+?)(?: \[.*\])?$", text, re.M):
        sums[re.sub(r"'\d+$", "", name)] += count(figure)
    return sums


def listed_lines(tool, profile, source):
    """{line: figure} from the annotator's listing of one source file."""
    text = run(tool, "--show=Ir", "--auto=no", "--context=999", profile, source, cwd="/").stdout
    return lines_of_listing(text.split("annotated source:")[1])


def lines_of_listing(section):
    listing = section.split("\n-----")[1]
    rows = [match for match in re.finditer(FIGURE.replace(" +(?:", "(?: +|$)(?:") + "(.*)$",
                                           listing, re.M) if not match[2].startswith("=>")]
    return {line: count(row[1]) for line, row in enumerate(rows, 1) if count(row[1])}


def own_lines(profile, source):
    return {line: cost for (path, line), cost in by_line(profile).items()
            if path == str(source) and cost}


def named(figures):
    return {name: cost for name, cost in figures.items() if cost and re.fullmatch(r"\w+", name)}


def rows(*profiles, by):
    """Every figure for the program's own code, which is the same in every run."""
    found = table("top", *profiles, "--by", by, "--limit", "0", "--raw-names")
    return sorted(tuple(row.values()) for row in found if row["file"].endswith(tuple(NAMES)))


def test_functions_agree_with_callgrind_annotate(plain):
    expected = listed_functions(annotated("callgrind_annotate", plain, "--threshold=100"))
    assert len(named(expected)) > len(FUNCTIONS)
    assert named(by_function(plain, "--raw-names")) == named(expected)
    assert totals(plain)["Ir"] == int(re.search(r"^totals: (\d+)", plain.read_text(), re.M)[1])


@pytest.mark.parametrize("name", NAMES)
def test_lines_agree_with_callgrind_annotate(folder, plain, name):
    expected = listed_lines("callgrind_annotate", plain, folder / name)
    assert expected and own_lines(plain, folder / name) == expected


def test_recursion_counts_once(plain):
    own, inclusive = by_function(plain), by_function(plain, column="inclusive")
    calls = by_function(plain, column="calls")
    assert inclusive["fib"] == own["fib"]
    assert inclusive["main"] == sum(own[name] for name in FUNCTIONS)
    assert own["even"] + own["odd"] < inclusive["even"] < inclusive["main"]
    assert [calls[name] for name in FUNCTIONS] == [1, 300 + 21, 177, 11, 11]


def with_mix_on_its_callers(lines, folder):
    """Addresses show where mix() is inlined. `odd` runs it 10 times, and the recursive call on
    that line holds 9 of those already."""
    text = annotated("callgrind_annotate", folder / "plain.out", "--threshold=100")
    mix = Counter()
    for figure, name in re.findall(FIGURE + r"\S*shapes\.h:(\w+)", text, re.M):
        mix[name] += count(figure)
    added = {(str(folder / name), str(line_of(folder / name, " mix("))): cost
             for name, cost in (("figures.c", mix["step"]), ("shapes.c", mix["odd"] // 10))}
    return sorted((row[0], str(int(row[1]) + added.get(row[4:6], 0)), *row[2:]) for row in lines)


@pytest.mark.parametrize("flags", [
    "--dump-instr=yes --collect-jumps=yes",
    "--dump-instr=yes --dump-bb=yes --compress-pos=no --compress-strings=no",
    "--separate-callers=3",
    "--separate-callers=2 --separate-recs=4 --compress-mangled=yes",
    "--combine-dumps=yes --dump-before=fib --dump-after=even",
])
def test_options_change_no_figure(folder, plain, flags):
    profile = record(folder, "callgrind", "options.out", *flags.split())
    # Standard input has no date, which a checkout may make older than that of the sources.
    linelight("summary", "-", "--strict", stdin=profile.read_bytes(), cwd=profile.parent)
    assert rows(profile, by="function") == rows(plain, by="function") != []
    expected = rows(plain, by="line")
    if "--dump-instr" in flags:
        expected = with_mix_on_its_callers(expected, folder)
    assert rows(profile, by="line") == expected != []


def test_parts_in_separate_files_add_up(folder, plain):
    record(folder, "callgrind", "parts.out", "--dump-before=fib")
    parts = sorted(folder.glob("parts.out*"))
    assert len(parts) > 1
    assert rows(*parts, by="function") == rows(plain, by="function")
    assert rows(*reversed(parts), by="line") == rows(plain, by="line")


def test_threads_add_up(folder):
    run("cc", "-gdwarf-4", "-pthread", "threads.c", "-o", "threads", cwd=folder)
    record(folder, "callgrind", "threads.out", "--separate-threads=yes", program="./threads")
    threads = sorted(folder.glob("threads.out-*"))
    expected = sum(listed_functions(annotated("callgrind_annotate", thread, "--threshold=100"))
                   ["work"] for thread in threads)
    assert len(threads) > 1 and expected
    assert by_function(*threads)["work"] == expected
    assert by_function(*threads, column="calls")["work"] == 3


def test_a_cut_file_is_partial(plain, tmp_path):
    cut = tmp_path / "cut.out"
    cut.write_bytes(plain.read_bytes()[:plain.stat().st_size // 2])
    assert "cut short" in linelight("top", cut, "--strict", status=2).stderr
    assert 0 < totals(cut)["Ir"] < totals(plain)["Ir"]


def cg_annotate(profile, sources):
    """{function: figure} and {source: {line: figure}}. Valgrind 3.21 changed options and layout."""
    if "--diff" not in run("cg_annotate", "--help", status=None).stdout:
        return (listed_functions(annotated("cg_annotate", profile, "--threshold=0")),
                {source: listed_lines("cg_annotate", profile, source) for source in sources})
    text = run("cg_annotate", "--show=Ir", "--no-show-percs", "--threshold=0", "--context=999",
               profile, cwd="/").stdout
    # > 28,409  __GI___tunables_init:
    functions = re.findall(r"^> +([\d,]+) +(\w+):(?!:)", text, re.M)
    return ({name: count(figure) for figure, name in functions},
            {source: lines_of_listing(text.split(f"Annotated source file: {source}")[1])
             for source in sources})


def test_cachegrind_agrees_with_cg_annotate(folder):
    profile = record(folder, "cachegrind", "cachegrind.out", "--cache-sim=yes")
    expected, lines = cg_annotate(profile, [folder / name for name in NAMES])
    assert len(named(expected)) > len(FUNCTIONS)
    assert named(by_function(profile, "--raw-names")) == named(expected)
    for source, figures in lines.items():
        assert own_lines(profile, source) == figures != {}


def test_cachegrind_and_callgrind_give_the_same_functions(folder, plain):
    def functions(profile):
        return sorted((row["function"], row["file"], row["line"], row["self"])
                      for row in table("top", profile, "--limit", "0")
                      if row["function"] in ("main", "fib", "even", "odd"))
    assert functions(record(folder, "cachegrind", "joined.out")) == functions(plain) != []


def test_a_recording_by_a_newer_cachegrind():
    """The figures are those of cg_annotate 3.27.1."""
    profile = SOURCES / "cachegrind-3.27.out"
    # Standard input has no date, which a checkout may make older than that of the sources.
    linelight("summary", "-", "--strict", stdin=profile.read_bytes(), cwd=profile.parent)
    assert totals(profile) == {"Ir": 51587}
    found = {(row["function"], row["file"]): int(row["self"])
             for row in table("top", profile, "--limit", "0")}
    assert found["fib", "././figures.c"] == 3358
    assert found["odd", "././shapes.c"] == 209
    assert found["step", "././shapes.c"] == 147
    assert by_line(profile)["././shapes.h", line_of(SOURCES / "shapes.h", "return")] == 30
