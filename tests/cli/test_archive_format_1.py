"""An archive of format version 1, which every release must open. It is never made anew.

It holds `tiny 100000`, from tiny.c beside it. Each figure follows from that program, or is what the
profiler's own report said of the recording: Valgrind 3.19, gprof 2.40 and perf 6.1.
"""
import hashlib
from decimal import Decimal

from harness import FIXTURES, by_function, linelight, table

ARCHIVE = FIXTURES / "archive" / "format-1.tar.gz"
ROUNDS = 100000


def test_it_is_unchanged_and_verifies():
    assert hashlib.sha256(ARCHIVE.read_bytes()).hexdigest() == (
        "236e67c1a3982a907e0c2dd7ffb30a092c745099adc030e44372a5256bbb68a9")
    linelight("verify", ARCHIVE)


def test_its_totals():
    found = {(row["tool"], row["event"]): row["total"] for row in table("summary", ARCHIVE)}
    assert found["callgrind", "Ir"] == "905502620"
    assert found["cachegrind", "Ir"] == "905651871"
    assert found["cachegrind", "Bcm"] == "103575"
    assert Decimal(found["gprof", "seconds"]) == Decimal("0.09")
    assert found["perf", "samples"] == "98"
    assert found["perf-stat", "task-clock"] == "95.73"
    assert found["perf-stat", "cycles"] == ""


def test_its_calls_stacks_and_inlining():
    assert by_function(ARCHIVE, column="calls")["spin"] == ROUNDS
    assert by_function(ARCHIVE, column="inclusive")["spin"] == 905100004
    assert by_function(ARCHIVE, "--event", "seconds", column="calls")["spin"] == ROUNDS
    samples = by_function(ARCHIVE, "--event", "samples", column="inclusive")
    assert (samples["spin"], samples["main"]) == (98, 97) and 0 < samples["mix"] <= 98


def test_its_lines_sources_notes_and_instructions(tmp_path):
    hottest = table("top", ARCHIVE, "--by", "line", "--event", "Dw")[0]
    assert (hottest["line"], hottest["self"]) == ("9", str(ROUNDS * 1000))
    listing = linelight("annotate", ARCHIVE, "--asm", cwd=tmp_path).stdout
    for text in "sink = sink * 31 + value;", "All the writes are here.", "shl", "taken":
        assert text in listing
