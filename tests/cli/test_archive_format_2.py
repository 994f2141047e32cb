"""An archive of format version 2, which every later release must open. It is never made anew.

It holds `pair N`, from pair.c beside it, at sizes 1500, 3000 and 6000, with two repeats, gcc's
remarks and a cachegrind file that is cut short. callgrind counted only in `square`. Each figure
follows from that program, or is what perf 6.1's own report said of the recording.
"""
import hashlib

from harness import FIXTURES, by_line, linelight, table, totals

ARCHIVE = FIXTURES / "archive" / "format-2.tar.gz"
SIZE = 6000
PASSES = 2 * SIZE ** 2  # Of the inner loop, in two threads.


def figure(event, line):
    return by_line(ARCHIVE, "--own", "--event", event)["/tmp/sample/pair.c", line]


def test_it_is_unchanged_and_verifies():
    assert hashlib.sha256(ARCHIVE.read_bytes()).hexdigest() == (
        "049a60cc8f4b8924ad2058ba8a5cf2ff93630bf06e8449e9631719eae78693c7")
    linelight("verify", ARCHIVE)


def test_its_sizes_and_repeats():
    rows = {row["line"]: row for row in table("top", ARCHIVE, "--by", "line", "--event", "Ir")}
    assert (rows["12"]["self"], rows["12"]["growth_words"]) == (str(6 * PASSES), "n²")
    assert rows["10"]["growth_words"] == "n"
    assert "the median of perf's 2 runs" in linelight("summary", ARCHIVE).stdout


def test_its_threads():
    rows = table("top", ARCHIVE, "--by", "thread", "--event", "samples")
    assert [row["self"] for row in rows] == ["71", "67"] and totals(ARCHIVE)["samples"] == 138


def test_its_heap_and_waiting():
    assert figure("end-bytes", 19) == figure("massif:peak-bytes", 19) == 1000 * SIZE
    assert 300_000_000 <= figure("wait", 24) < 310_000_000


def test_its_doubt_remarks_and_snapshots(tmp_path):
    assert {row["tool"] for row in table("summary", ARCHIVE) if row["partial"] == "true"} == {
        "cachegrind"}
    listing = linelight("annotate", ARCHIVE, "--event", "Ir", "--width", "200",
                        cwd=tmp_path).stdout
    assert "sink = sink * 31 + 1;" in listing and "not vectorised: volatile type" in listing
    assert "<snapshots>" in linelight("export", ARCHIVE, "--to", "xml").stdout
