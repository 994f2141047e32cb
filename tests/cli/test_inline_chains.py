"""Callgrind's inlined code stands on the lines that call it, and no other figure moves."""
import os
import re
import shutil
from collections import Counter

import pytest

from harness import FIXTURES, by_function, by_line, line_of, linelight, require, run, table

PROGRAMS = FIXTURES / "programs" / "inlining"


def profile(folder, source, *arguments, compiler="gcc", prepare=lambda: None):
    require(compiler, "valgrind")
    run(compiler, "-O2", "-g", source, "-o", "work", cwd=folder)
    prepare()
    run("valgrind", "-q", "--tool=callgrind", "--dump-instr=yes", "--compress-pos=no",
        "--compress-strings=no", "--callgrind-out-file=callgrind.out", "./work", *arguments,
        cwd=folder)
    return folder / "callgrind.out"


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """A folder with a profile, and that profile as saved with and without its program."""
    folder = tmp_path_factory.mktemp("words")
    shutil.copy(PROGRAMS / "words.cpp", folder)
    profile(folder, "words.cpp", 500, compiler="g++")
    linelight("archive", "callgrind.out", "-o", "chains.zip", "--strict", cwd=folder)
    os.rename(folder / "work", folder / "away")
    linelight("archive", "callgrind.out", "-o", "flat.zip", cwd=folder)
    os.rename(folder / "away", folder / "work")
    return folder


def costs_in_main(folder):
    """{address: cost of the instruction and of its calls}"""
    costs, function = Counter(), None
    for line in (folder / "callgrind.out").read_text().splitlines():
        function = line[3:] if line.startswith("fn=") else function
        if function == "main" and line.startswith("0x"):
            costs[line.split()[0]] += int(line.split()[2])
    return costs


@pytest.mark.parametrize("given", ["callgrind.out", "chains.zip"])
def test_a_line_has_the_cost_of_what_llvm_says_is_inlined_there(words, given):
    require("llvm-addr2line")
    costs, expected = costs_in_main(words), Counter()
    chains = run("llvm-addr2line", "-ais", "-e", words / "work", *costs).stdout
    for address, chain in re.findall(r"^(0x\w+)\n((?:.*:.*\n)+)", chains, re.M):
        for line in set(re.findall(r"words.cpp:(\d+)", chain)):
            expected[int(line)] += costs[address]
    ours = by_line(words / given, column="inclusive")
    for text in ("count[w]++", "t += total_len", "std::sort", "v.push_back"):
        line = line_of(words / "words.cpp", text)
        assert ours[str(words / "words.cpp"), line] == expected[line] > 10_000


def test_the_listing_names_what_was_inlined(words):
    listing = linelight("annotate", "callgrind.out", "--function", "main", cwd=words).stdout
    assert re.search(r"std::sort\(words.*\n.*-> std::sort \(inlined", listing)


@pytest.mark.parametrize("by", ["function", "line", "file", "object"])
def test_no_self_cost_moves(words, by):
    flat, chained = ([{**row, "inclusive": ""} for row in
                      table("top", words / name, "--by", by, "--limit", "0") if row["self"] != "0"]
                     for name in ("flat.zip", "chains.zip"))
    assert Counter(map(str, flat)) == Counter(map(str, chained))


@pytest.mark.parametrize("old, new", [("flat.zip", "chains.zip"), ("chains.zip", "flat.zip")])
def test_a_run_without_chains_compares_as_the_same(words, old, new):
    for by in ("function", "line"):
        rows = table("diff", old, new, "--by", by, "--limit", "0", cwd=words)
        assert {row["verdict"] for row in rows} == {"same"}
    rules = [f"--budget=Ir +0% inclusive function {name}" for name in ("std::*", "*~vector*")]
    rows = table("check", new, "--baseline", old, *rules, cwd=words)
    assert len(rows) == 2 and all(row["old"] == row["new"] != "0" for row in rows)


def test_an_inlined_function_is_gated_only_where_both_runs_know_it(words):
    rule = ("--budget", "Ir +0% inclusive function make_words*")
    linelight("check", "callgrind.out", "--baseline", "chains.zip", *rule, cwd=words)
    refused = linelight("check", "chains.zip", "--baseline", "flat.zip", *rule, cwd=words, status=2)
    assert "no function matches" in refused.stderr


def test_a_build_with_other_lines_gives_a_note_and_no_chains(tmp_path):
    source = tmp_path / "inlined.c"
    shutil.copy(PROGRAMS / source.name, source)
    recorded = profile(tmp_path, source.name)
    call = (str(source), line_of(source, "inner(i)"))
    body = (str(source), line_of(source, "sink+=i*i"))
    own = by_line(recorded)
    assert by_line(recorded, column="inclusive")[call] == own[call] + own[body]
    source.write_text("\n" + source.read_text())
    run("gcc", "-O2", "-g", source.name, "-o", "work", cwd=tmp_path)
    assert by_line(recorded, column="inclusive")[call] == own[call]
    assert "note: its code or lines" in linelight("top", recorded, "--by=line", "--strict").stderr
    assert linelight("top", recorded).stderr == ""


def test_a_recursive_function_that_is_also_inlined_counts_once(tmp_path):
    (tmp_path / "tree.c").write_text("""
        volatile long sink;
        inline void walk(int depth) { if (depth) { walk(depth - 1); walk(depth - 1); } sink++; }
        extern void walk(int);
        __attribute__((noinline, flatten)) void start(int depth) { walk(depth); }
        int main(int count, char **) { start(10 + count); }""")
    linelight("archive", profile(tmp_path, "tree.c"), "-o", tmp_path / "run.zip")
    own = by_function(tmp_path / "run.zip")
    inclusive = by_function(tmp_path / "run.zip", column="inclusive")
    assert 0 < own["walk"] < inclusive["walk"] <= inclusive["start"]


def test_a_stripped_program_takes_lines_and_names_from_its_debug_file(tmp_path):
    def strip():
        run("objcopy", "--only-keep-debug", "work", "x.debug", cwd=tmp_path)
        run("strip", "work", cwd=tmp_path)

    def own_rows(*arguments):
        linelight("archive", *arguments, "-o", tmp_path / "run.zip")
        return [row for by in ("function", "line")
                for row in table("top", tmp_path / "run.zip", "--by", by, "--limit", "0")
                if row["file"].endswith("inlined.c")]

    expected = own_rows(profile(tmp_path, PROGRAMS / "inlined.c"))
    assert {"main", "hot", "inner"} == {row["function"] for row in expected}
    stripped = profile(tmp_path, PROGRAMS / "inlined.c", prepare=strip)
    assert own_rows(stripped, "--binary", tmp_path / "x.debug") == expected


def test_findings_follow_the_chains_where_cachegrind_has_none(tmp_path):
    (tmp_path / "seek.cpp").write_text("""#include <algorithm>
int ids[5000];
int main(int count, char **)
{
    long found = 0;
    for (int i = 0; i < 500; i++)
        found += std::find(ids, ids + 5000, i + count) - ids;
    return !found;
}
""")
    profile(tmp_path, "seek.cpp", compiler="g++")
    run("valgrind", "-q", "--tool=cachegrind", "--cache-sim=yes", "--cachegrind-out-file=cache.out",
        "./work", cwd=tmp_path)
    shown = linelight("summary", "callgrind.out", "cache.out", cwd=tmp_path).stdout
    assert re.search(r"Findings\n.*seek.cpp:7 spends .* in std::find", shown)
