"""perf script's output gives the figures that `perf report` gives for the same recording."""
import gzip
import re
from collections import Counter

import pytest

from harness import (FIXTURES, PERF_RECORD, by_function, by_line, line_of, linelight, require_perf,
                     run, totals)
from samples import once

PERF = FIXTURES / "perf"
EVENT = "cpu-clock:u"
OWN_FUNCTIONS = ("knead", "rest")
RECORDINGS = {"flat": [], "chains": ["-g"], "dwarf": ["--call-graph", "dwarf,2048"]}


@once
def recordings(folder):
    require_perf()
    run("cc", "-O1", "-g", "-fno-omit-frame-pointer", PERF / "knead.c", "-o", folder / "knead")
    for name, options in RECORDINGS.items():
        run(*PERF_RECORD, "-F", "500", *options, "-o", name, "./knead", cwd=folder)


@pytest.fixture
def folder():
    return recordings()


def script(folder, recording, *options):
    return run("perf", "script", "-i", recording, *options, cwd=folder).stdout


def report(folder, recording, key, *options):
    return run("perf", "report", "-i", recording, "--stdio", "-q", "--no-children", "-g", "none",
               "-t", "|", "-F", f"sample,period,{key}", *options, cwd=folder).stdout


def parse_report(text):
    """({name: samples}, {name: period})."""
    samples, periods = Counter(), Counter()
    row = r"^ *(\d+) *\| *(\d+) *\|(?:\[.\])? *(.*?) *$"
    for count, period, name in re.findall(row, text, re.M):
        samples[name] += int(count)
        periods[name] += int(period)
    return samples, periods


def assert_agrees(text, reported):
    samples, periods = parse_report(reported)
    assert samples["knead"] > 0
    measured = totals("-", "--strict", stdin=text)
    assert measured == {EVENT: sum(periods.values()), "samples": sum(samples.values())}
    for event, expected in ((EVENT, periods), ("samples", samples)):
        costs = by_function("-", "--event", event, stdin=text)
        assert [costs.get(name, 0) for name in OWN_FUNCTIONS] == [
            expected[name] for name in OWN_FUNCTIONS]


@pytest.mark.parametrize("recording", RECORDINGS)
@pytest.mark.parametrize("options", [
    [],
    ["--header", "--show-mmap-events", "--show-task-events"],
    ["-F", "+pid,+misc", "--ns"],
    ["-F", "comm,tid,period,event,ip,sym"],
], ids=["plain", "records", "more-fields", "fewer-fields"])
def test_functions_agree_with_perf_report(folder, recording, options):
    assert_agrees(script(folder, recording, *options), report(folder, recording, "sym"))


@pytest.mark.parametrize("recording", RECORDINGS)
def test_srclines_agree_with_perf_report(folder, recording):
    own = ["--dsos", "knead"]
    text = script(folder, recording, "-F", "+srcline", "--max-stack", "1", *own)
    samples, _ = parse_report(report(folder, recording, "srcline", *own))
    expected = {int(name.split(":")[1]): count for name, count in samples.items()
                if name.startswith("knead.c:")}
    # Without the binary, the lines can only have come from the text.
    costs = by_line("-", "--event", "samples", stdin=text.replace(str(folder), "/gone"))
    assert expected
    assert {line: cost for (file, line), cost in costs.items()
            if file == "knead.c" and cost} == expected


def test_inclusive_cost_needs_call_chains(folder):
    # Inlining needs no chain to be known.
    assert set(by_function("-", column="inclusive", stdin=script(folder, "flat"))) <= {"fold"}
    text = script(folder, "dwarf")
    inclusive = by_function("-", "--event", "samples", column="inclusive", stdin=text)
    for name in ("main", "fold"):
        assert inclusive[name] == sum(f" {name}+0x" in sample for sample in text.split("\n\n"))


@pytest.mark.parametrize("recording", RECORDINGS)
def test_recorded_functions_agree_with_perf_report(recording):
    assert_agrees((PERF / f"{recording}-6.1.script").read_text(),
                  (PERF / f"{recording}-6.1.report").read_text())


def test_recorded_inlined_lines_belong_to_the_real_function():
    path = PERF / "dwarf-6.1.script"
    line = line_of(PERF / "knead.c", "dough * dough")
    assert by_line(path, "--event", "samples")["knead.c", line] == path.read_text().count(
        f"knead.c:{line} (inlined)")
    assert by_function(path)["fold"] == 0


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: text.expandtabs().encode(),
    lambda text: re.sub(r"(?m)^[ \t]+| +$", "", text).encode(),
    lambda text: re.sub(r"[ \t]+", " ", text).encode(),
    lambda text: text.rstrip().encode(),
    lambda text: gzip.compress(f"$ perf script\n{text}$ ".encode()),
], ids=["powershell", "spaces", "trimmed", "squeezed", "no-final-newline", "prompts"])
@pytest.mark.parametrize("recording", RECORDINGS)
def test_a_file_reads_the_same_however_it_was_saved(recording, save):
    text = (PERF / f"{recording}-6.1.script").read_text()
    command = ["top", "-", "--format", "tsv", "--limit", "0", "--strict"]
    assert linelight(*command, stdin=save(text)).stdout == linelight(*command, stdin=text).stdout


def test_a_cut_file_warns_and_fails_under_strict():
    text = (PERF / "chains-6.1.script").read_text()
    cut = text[:text.rindex("+0x")]
    assert "cut short" in linelight("top", "-", stdin=cut).stderr
    assert totals("-", stdin=cut)["samples"] == text.count(f" {EVENT}: ") - 1
    linelight("top", "-", "--strict", stdin=cut, status=2)
