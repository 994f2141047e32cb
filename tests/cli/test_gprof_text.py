"""gprof's text, for a program that is profiled during the test, against gprof's own tables."""
import re
from collections import Counter
from decimal import Decimal

import pytest

from harness import FIXTURES, by_function, by_line, linelight, run, table, totals
from samples import once

SOURCES = [FIXTURES / "gprof" / "calls.c", FIXTURES / "gprof" / "twin.c"]
CALLS = {"ping": 4, "pong": 3, "descend": 10, "other": 2, "spin": 4 + 3 + 10 + 2}
FLAT_ROW = re.compile(r"^ *[\d.]+ +[\d.]+ +([\d.]+) +(?:\d+ +[\d.]+ +[\d.]+ +)?(\S.*)$", re.M)
ENTRY = re.compile(r"^\[\d+\] +[\d.]+ +([\d.]+) +([\d.]+) +(?:[\d+]+ +)?(\w+) \[", re.M)


@once
def profiled(folder):
    run("gcc", "-g", "-O0", "-pg", *SOURCES, "-o", "program", cwd=folder)
    run("./program", cwd=folder)


@pytest.fixture
def gprof():
    return lambda *options: run("gprof", *options, "program", cwd=profiled(),
                                env={"LC_ALL": "C"}).stdout


def flat_sums(text, key):
    sums = Counter()
    for seconds, label in FLAT_ROW.findall(text):
        sums[key(label)] += Decimal(seconds)
    assert sums
    return +sums


def nonzero(figures):
    return {key: value for key, value in figures.items() if value}


@pytest.mark.parametrize("options", ["", "-b", "-T", "-b -T", "-z", "-L", "-p", "-q", "-b -q",
                                     "--inline-file-names"])
def test_self_time_is_gprofs(gprof, options):
    expected = flat_sums(gprof("-b", "-p"), lambda label: label)
    text = gprof(*options.split())
    assert nonzero(by_function("-", stdin=text)) == expected
    assert totals("-", stdin=text) == {"seconds": sum(expected.values())}
    assert "cut short" not in linelight("summary", "-", stdin=text).stderr


@pytest.mark.parametrize("options", ["", "-T", "-q", "-l", "-l -T"])
def test_calls_are_those_that_the_program_makes(gprof, options):
    assert nonzero(by_function("-", column="calls", stdin=gprof(*options.split()))) == CALLS


def test_inclusive_time_is_gprofs(gprof):
    text = gprof("-b")
    total = totals("-", stdin=text)["seconds"]
    inclusive = by_function("-", column="inclusive", stdin=text)
    entries = [entry for entry in ENTRY.findall(text) if entry[2] != "spin"]
    assert {"other", "descend"} <= {name for _, _, name in entries}
    for own, children, name in entries:
        assert inclusive[name] == min(Decimal(own) + Decimal(children), total)


def test_static_functions_of_one_name_have_a_row_each(gprof):
    rows = table("top", "-", "--limit", "0", stdin=gprof("-b"))
    assert {row["file"]: row["calls"] for row in rows if row["function"] == "spin"} == {
        "calls.c": "17", "twin.c": "2"}


@pytest.mark.parametrize("options", ["-l", "-l -L"])
def test_time_by_line_is_gprofs(gprof, options):
    def place(label):
        match = re.search(r" \((.*):(\d+) @", label)
        return (match[1], int(match[2])) if match else ("", 0)

    expected = flat_sums(gprof("-b", "-p", *options.split()), place)
    assert nonzero(by_line("-", stdin=gprof(*options.split()))) == expected


def test_a_cut_in_the_call_graph_is_partial(gprof):
    text = gprof("-b")
    cut = text[:text.index("\n", text.index("\n[2]") + 1) + 1]
    assert totals("-", stdin=cut) == totals("-", stdin=text)
    assert "partial" in linelight("summary", "-", "--strict", stdin=cut, status=2).stderr
