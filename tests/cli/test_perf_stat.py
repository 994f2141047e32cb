"""Each form of perf stat's output gives the counts that it prints."""
import json
import re
from decimal import Decimal

import pytest

from harness import FIXTURES, linelight, require_perf, run, skip_as_impossible, table, totals

FAULTS = "page-faults:u"
CLOCK = "task-clock:u"
PROGRAM = ["sh", "-c", "echo 12 loaves >&2; sleep 0.05"]


def stat(*options):
    """What perf and the program together print to standard error."""
    require_perf()
    return run("perf", "stat", "-e", f"{CLOCK},{FAULTS}", *options, *PROGRAM,
               env={"LC_ALL": "C"}).stderr


def printed(text, pattern):
    numbers = [Decimal(number) for number in re.findall(pattern, text, re.M)]
    assert numbers
    return numbers


@pytest.mark.parametrize("options, pattern", [
    ([], r"(\d+) +page-faults"),
    (["-ddd"], r"(\d+) +page-faults"),
    (["-r", "3", "--table"], r"(\d+) +page-faults"),
    (["-I", "20"], r"(\d+) +page-faults"),
    (["-I", "20", "--summary"], r"^ *[\d.]+ +(\d+) +page-faults"),
    (["-x,"], r"(\d+),,page-faults"),
    (["-x;", "-r", "2"], r"(\d+);;page-faults"),
    (["-x\t", "-I", "20"], r"(\d+)\t\tpage-faults"),
    (["-x,", "-I", "20", "--summary"], r"\d,(\d+),,page-faults"),
], ids=lambda value: "".join(value).strip() if isinstance(value, list) else "")
def test_counts_are_the_printed_ones(options, pattern):
    text = stat(*options)
    rows = [row for row in table("summary", "-", "--strict", stdin=text) if row["event"] == FAULTS]
    assert [Decimal(row["total"]) for row in rows] == [sum(printed(text, pattern))]


def test_json_counts_are_the_printed_ones():
    require_perf()
    if run("perf", "stat", "-j", "-e", FAULTS, "true", status=None).returncode:
        skip_as_impossible("this perf has no JSON output")
    text = stat("-j")
    rows = [json.loads(line) for line in text.split("\n") if line.startswith("{")]
    (faults,) = [row["counter-value"] for row in rows if row.get("event") == FAULTS]
    assert totals("-", "--strict", stdin=text)[FAULTS] == Decimal(faults)


def test_appended_runs_stay_apart(tmp_path):
    path = tmp_path / "runs"
    for _ in range(2):
        stat("-o", path, "--append")
    rows = [row for row in table("summary", path, "--strict") if row["event"] == "elapsed"]
    assert [row["run"] for row in rows] == ["1", "2"]
    assert [Decimal(row["total"]) for row in rows] == printed(
        path.read_text(), r"([\d.]+) seconds time elapsed")


def test_a_counter_that_is_not_supported_is_not_zero():
    path = FIXTURES / "cases" / "perf-stat" / "not-counted-multiplexed-extra-metric-line"
    cells = {row["event"]: row["total"] for row in table("summary", path)}
    assert cells["branch-misses:u"] == cells["branches:u"] == ""


def test_text_without_its_elapsed_time_is_partial():
    text = (FIXTURES / "cases" / "perf-stat" / "decimal-comma-dot-grouping").read_text()
    cut = text[:text.index("1,206913000")].rstrip(" ")
    assert "cut short" in linelight("summary", "-", stdin=cut).stderr
    assert totals("-", stdin=cut)["task-clock"] == Decimal("1204.5")
    linelight("summary", "-", "--strict", stdin=cut, status=2)
