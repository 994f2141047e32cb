"""Bad input gets its file, line and cause, and exit status 2."""
import bz2
import gzip
import lzma

import pytest

from harness import FIXTURES, LINELIGHT, PERF_RECORD, linelight, require_perf, run, totals

CASES = FIXTURES / "cases"
FORMATS = ["callgrind", "cachegrind", "gprof", "perf-script", "perf-stat", "folded", "line-table",
           "dhat", "massif", "strace", "pprof", "gperftools"]
STACKS = b"".join(b"main;f%d 1\n" % (number * 7919 % 100003) for number in range(60000))


@pytest.fixture
def refusal(tmp_path):
    def refuse(data, *options):
        (tmp_path / "input").write_bytes(data.encode() if isinstance(data, str) else data)
        done = linelight("summary", "input", *options, cwd=tmp_path, status=2)
        assert done.stdout == ""
        assert done.stderr.startswith("linelight: input:")
        return done.stderr
    return refuse


def test_a_missing_file_is_named(tmp_path):
    done = linelight("summary", "absent.out", cwd=tmp_path, status=2)
    assert "absent.out" in done.stderr and "No such file" in done.stderr


@pytest.mark.parametrize("data", [b"", b"\n \r\n", b"\xef\xbb\xbf", b"\xff\xfe", b"$ gprof prog\n",
                                  gzip.compress(b""), lzma.compress(b"")],
                         ids=["none", "blank", "mark", "utf-16", "prompt", "gzip", "xz"])
def test_an_empty_file_is_called_empty(refusal, data):
    assert "empty" in refusal(data)


@pytest.mark.parametrize("data", [b"Dear Ann,\nthe line below is slow.\n", bytes(range(256)) * 9,
                                  b"int main(void)\n{\n    return 0;\n}\n",
                                  b"label,seconds\nbefore,1.5\nafter,0.5\n"],
                         ids=["prose", "binary", "source", "csv"])
def test_an_unknown_file_gets_the_list_of_formats(refusal, data):
    message = refusal(data)
    assert all(name in message for name in FORMATS)


@pytest.mark.parametrize("name", FORMATS)
def test_naming_the_format_does_not_turn_prose_into_a_zero(refusal, name):
    refusal("Dear Ann,\nthe line below is slow.\n", "--input-format", name)


@pytest.mark.parametrize("tool, annotator", [("callgrind", "callgrind_annotate"),
                                             ("cachegrind", "cg_annotate")])
def test_valgrinds_reports_and_messages_are_told_what_to_bring(refusal, tmp_path, tool, annotator):
    log = run("valgrind", f"--tool={tool}", f"--{tool}-out-file=out", "true", cwd=tmp_path).stderr
    assert f"{tool}.out.PID" in refusal(log)
    assert f"{tool}.out.PID" in refusal(run(annotator, "out", cwd=tmp_path).stdout)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    sources = sorted((FIXTURES / "gprof").glob("*.c"))
    run("gcc", "-g", "-O0", "-pg", *sources, "-o", "program", cwd=folder)
    run("./program", cwd=folder)
    return folder


@pytest.mark.parametrize("option", ["-A", "-C"])
def test_gprofs_other_listings_are_told_what_to_bring(refusal, program, option):
    listing = run("gprof", option, "program", cwd=program, env={"LC_ALL": "C"}).stdout
    assert "gprof -l" in refusal(listing)


def test_perfs_reports_are_told_what_to_bring(refusal, program):
    require_perf()
    run(*PERF_RECORD, "-g", "-o", "perf.data", "./program", cwd=program)
    for command in ["report", "report --header", "report -g folded", "report -q -g none"]:
        report = run("perf", *command.split(), "--stdio", "-i", "perf.data", cwd=program).stdout
        assert "perf script" in refusal(report)


def test_text_saved_in_a_way_that_is_not_read_is_told_so(refusal):
    text = (CASES / "line-table" / "csv-with-file-column").read_text()
    assert "byte-order mark" in refusal(text.encode("utf-16-le"))


def test_a_program_is_not_a_profile():
    assert "--binary" in linelight("summary", LINELIGHT, status=2).stderr


def test_perfs_messages_above_a_profile_do_not_hide_it(refusal):
    messages = b"[ perf record: Woken up 1 times to write data ]\n"
    case = CASES / "perf-script" / "two-events-unequal-periods"
    assert "perf script" in refusal(messages)
    assert totals("-", stdin=messages + case.read_bytes()) == totals(case)


def test_a_line_past_the_limit_is_refused_after_decompression(refusal):
    message = refusal(gzip.compress(STACKS + b"x" * (17 << 20), 1))
    assert "input:60001:" in message and "limit of 16 MiB" in message


def test_more_events_than_the_limit_are_refused(refusal):
    header = "Line," + ",".join(f"e{number}" for number in range(300))
    assert "limit of 256" in refusal(header + "\n" + ",".join(["1"] * 301) + "\n")


def test_corrupt_gzip_is_refused(refusal):
    packed = bytearray(gzip.compress(STACKS, 0))
    packed[packed.index(b" 1\n") + 1] = ord("7")
    assert "damaged" in refusal(bytes(packed))


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress,
                                      lambda data: bz2.compress(data, 1)],
                         ids=["gzip", "xz", "bzip2"])
def test_cut_compressed_data_is_partial(compress):
    packed = compress(STACKS)
    cut = packed[:len(packed) * 3 // 4]
    assert 0 < totals("-", stdin=cut)["samples"] < 60000
    assert "partial" in linelight("summary", "-", stdin=cut).stdout.lower()
    assert "cut short" in linelight("summary", "-", "--strict", stdin=cut, status=2).stderr
