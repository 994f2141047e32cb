"""Filters on random runs give the figures that are counted from the runs' own stacks."""
import json
import random
from collections import Counter

import pytest

import models
from harness import by_function, by_line, linelight, totals
from models import FORMS, Frame, Function, Sample, count, file_line

SEEDS = range(8)


def plain_run(seed, inlining=False):
    """A random run in which the names are globs for themselves."""
    run = models.random_run(seed, inlining)
    numbers = {}

    def plain(function):
        return function._replace(name=f"f{numbers.setdefault(function, len(numbers))}x")

    return [sample._replace(frames=tuple(
        Frame(tuple((plain(function), line) for function, line in frame.places))
        for frame in sample.frames)) for sample in run]


def names(frames):
    return [function.name for frame in frames for function, _ in frame.places]


def some_callee(run, seed):
    return random.Random(seed).choice(sorted({name for each in run for name in names(each.frames)}
                                             - {"f0x"}))


def lines_of(run):
    return +count(run, lambda frames: [file_line(frames[-1].places[-1])])


def read_lines(text, *options):
    return +Counter(by_line("-", *options, stdin=text))


@pytest.mark.parametrize("seed", SEEDS)
def test_stacks_are_kept_or_dropped_exactly(seed):
    run = plain_run(seed, inlining=True)
    name, text = some_callee(run, seed), models.perf_script(run)
    assert read_lines(text, "--focus", name) == lines_of(
        [each for each in run if name in names(each.frames)])
    assert read_lines(text, "--ignore", name) == lines_of(
        [each for each in run if name not in names(each.frames)])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_hidden_frame_leaves_its_cost_to_the_line_that_calls_it(seed):
    run = plain_run(seed, inlining=True)
    name = some_callee(run, seed)

    def last_shown(frames):
        return [[file_line(place) for frame in frames for place in frame.places
                 if place[0].name != name][-1]]

    assert read_lines(models.perf_script(run), "--hide", name) == +count(run, last_shown)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", ["callgrind", "callgrind-unmarked", "gprof", "folded"])
def test_focus_and_ignore_add_up_to_the_whole_and_hiding_keeps_it(form, seed):
    run = plain_run(seed)
    name, text = some_callee(run, seed), FORMS[form].write(run)
    whole, focused, ignored = (+Counter(by_function("-", *options, stdin=text))
                               for options in ([], ["--focus", name], ["--ignore", name]))
    assert focused + ignored == whole
    assert name not in ignored and focused[name] == whole[name]
    hidden = by_function("-", "--hide", name, stdin=text)
    assert name not in hidden and sum(hidden.values()) == sum(whole.values())


MAIN = Function("main", "app.cpp", 1, "/opt/app")
LESS = Function("by_name", "app.cpp", 20, "/opt/app")
VENDORED = Function("hash", "vendor/hash.h", 5, "/opt/app")
SORT = Function("std::sort", "/usr/include/c++/12/bits/stl_algo.h", 4800, "/opt/app")
MALLOC = Function("malloc", "./malloc/./malloc/malloc.c", 3000, "/usr/lib/libc.so.6")
LOADER = Function("_dl_start", "./elf/./elf/rtld.c", 500, "/usr/lib/ld-linux.so.2")


def sample(cost, *places):
    return Sample(tuple(Frame((place,)) for place in places), cost, 1)


APP = [
    sample(1, (MAIN, 2)),
    sample(20, (MAIN, 3), (MALLOC, 3001)),
    sample(300, (MAIN, 4), (SORT, 4801)),
    sample(4000, (MAIN, 4), (SORT, 4802), (LESS, 21)),
    sample(50000, (MAIN, 4), (SORT, 4802), (LESS, 22), (MALLOC, 3001)),
    sample(600000, (MAIN, 5), (VENDORED, 6)),
    sample(7000000, (LOADER, 501)),
]
OWN = {("app.cpp", 2): 1, ("app.cpp", 3): 20, ("app.cpp", 4): 300, ("app.cpp", 21): 4000,
       ("app.cpp", 22): 50000, ("", 0): 7000000}


@pytest.mark.parametrize("form", ["callgrind", "perf-chains"])
def test_own_charges_the_nearest_line_of_the_users(form):
    text = FORMS[form].write(APP)
    assert read_lines(text, "--own") == {**OWN, ("vendor/hash.h", 6): 600000}
    for glob in ("vendor/*", "hash"):
        assert read_lines(text, "--own", "--library", glob) == {**OWN, ("app.cpp", 5): 600000}
    inclusive = by_line("-", "--own", column="inclusive", stdin=text)
    assert inclusive["app.cpp", 4] == 300 + 4000 + 50000


@pytest.mark.parametrize("command", [["summary"], ["top"], ["annotate"],
                                     ["top", "--format", "md"]])
def test_outputs_for_people_say_what_was_left_out(command):
    text = linelight(*command, "-", "--focus", "by_name", stdin=models.perf_script(APP)).stdout
    assert "by_name" in text.replace("\\", "") and "99.3% left out" in text  # 54,000 of 7,654,321


def test_a_share_out_from_calls_is_called_an_estimate():
    exact = linelight("top", "-", "--focus", "main", stdin=models.callgrind(APP)).stdout
    shared = linelight("top", "-", "--focus", "by_name", stdin=models.callgrind(APP)).stdout
    assert "estimated" not in exact and "estimated from calls" in shared


def test_a_profile_without_callers_is_refused():
    done = linelight("top", "-", "--focus", "main", stdin=models.cachegrind(APP), status=2)
    assert "who called whom" in done.stderr


def test_a_glob_that_names_nothing_is_refused():
    done = linelight("top", "-", "--ignore", "mian", stdin=models.perf_script(APP), status=2)
    assert "--ignore 'mian' matches no function" in done.stderr


def test_gates_and_diffs_see_the_filtered_runs(tmp_path):
    grown = [each._replace(cost=each.cost * 2) if each.cost == 20 else each for each in APP]
    (tmp_path / "old").write_text(models.callgrind(APP))
    (tmp_path / "new").write_text(models.callgrind(grown))
    rule = ["--baseline", "old", "--budget", "Ir +1% function main"]
    linelight("check", "new", *rule, cwd=tmp_path)
    linelight("check", "new", *rule, "--own", cwd=tmp_path, status=1)
    diff = json.loads(linelight("diff", "old", "new", "--own", "--by", "line", "--format", "json",
                                cwd=tmp_path).stdout)
    assert [(row["file"], row["new_line"]) for row in diff["rows"] if row["delta"]] == [
        ("app.cpp", 3)]


def test_an_export_keeps_its_filter_and_says_so(tmp_path):
    linelight("export", "-", "--focus", "by_name", "--to", "xml", "-o", tmp_path / "part.xml",
              stdin=models.perf_script(APP))
    assert totals(tmp_path / "part.xml")["cycles:u"] == 54000
    assert "--focus 'by_name', when it was saved" in linelight("top", tmp_path / "part.xml").stdout
