"""The first screen tells one story, in the width given, whichever tools were run."""
import json
import re

import pytest

import models
from harness import linelight, table
from models import Frame, Function, Sample
from test_own_lines import FREE, LOOK_UP, MAIN, MALLOC, SORT, SOURCE, sample

M = 1_000_000
DELETE = Function("operator delete", "/build/gcc-12/del_op.cc", 40, "/usr/lib/libstdc++.so.6")


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "app.cpp").write_text(SOURCE)
    return tmp_path


def timed(run, chains=True):
    """A sample for each million of cost."""
    samples = [each._replace(cost=M) for each in run for _ in range(each.cost // M)]
    return models.perf_script(samples, chains).replace("cycles:u", "cpu-clock")


def inputs(here, *texts):
    for number, text in enumerate(texts):
        (here / str(number)).write_text(text)
    return [str(number) for number in range(len(texts))]


def findings(*arguments):
    text = linelight("summary", *arguments, "--format", "json").stdout
    return {each["kind"]: each["text"] for each in json.loads(text)["findings"]}


def test_a_tail_call_in_a_library_does_not_make_whole_stacks_an_estimate(here):
    counted = [sample(50 * M, (MAIN, line), (DELETE, 41), (FREE, 3301)) for line in (3, 5)]
    seen = [sample(120 * M, (MAIN, 3), (FREE, 3301)), sample(40 * M, (MAIN, 5), (FREE, 3301)),
            sample(40 * M, (MAIN, 2))]
    found = findings(*inputs(here, models.callgrind(counted), timed(seen)))
    assert "app.cpp:3 spends 60% in free" in found["allocation"]


def test_a_library_call_has_the_share_of_its_line_with_what_it_allocates(here):
    run = [sample(60 * M, (MAIN, 3), (LOOK_UP, 501)), sample(120 * M, (MAIN, 2)),
           sample(20 * M, (MAIN, 3), (LOOK_UP, 502), (MALLOC, 3001))]
    assert "app.cpp:3 spends 40% of" in findings(*inputs(here, timed(run)))["library"]


def test_a_lambda_does_not_make_the_sort_that_inlines_it_the_users(here):
    run = [sample(150 * M, (MAIN, 4), (SORT, 4801)),
           Sample((Frame(((MAIN, 4),)), Frame(((SORT, 4802), (MAIN, 2)))), 50 * M, 1)]
    flat = models.cachegrind([run[0]._replace(cost=M), run[1]])
    found = findings(*inputs(here, models.callgrind(run), flat, timed(run)))
    assert found["library"].startswith("app.cpp:4 spends 75% of")


def test_calls_rank_the_lines_where_time_has_no_stacks(here):
    run = [sample(150 * M, (MAIN, 3), (MALLOC, 3001)), sample(50 * M, (MAIN, 2))]
    text = linelight("summary", *inputs(here, models.callgrind(run), timed(run, False))).stdout
    assert re.search(r"by callgrind's Ir.*\n +app.cpp:3 +75.0%", text) and "whole stacks" in text


def test_a_filter_is_not_taken_for_missing_symbols(here):
    run = [sample(150 * M, (MAIN, 3), (MALLOC, 3001)), sample(50 * M, (MAIN, 2))]
    assert "no-symbols" not in findings(*inputs(here, models.cachegrind(run)), "--own")


def test_tables_keep_to_a_narrow_terminal(here):
    long = [LOOK_UP._replace(name=f"std::{letter * 30}::insert") for letter in "ab"]
    run = [sample(90 * M, (MAIN, 3), (each, 601)) for each in long] + [sample(20 * M, (MAIN, 4))]
    names = inputs(here, models.callgrind(run), models.cachegrind(run), timed(run))
    text = linelight("annotate", *names, "--width", 80).stdout
    rows = [line for line in text.split("\n") if re.search(r"\d%  ", line)]
    assert len(rows) > 5 and max(map(len, rows)) <= 80


@pytest.mark.parametrize("folder, glob", [("/p/include/json/", "json/*"), ("/p/", "json.hpp")])
def test_vendored_headers_bring_a_glob_that_moves_their_cost(here, folder, glob):
    main = MAIN._replace(file="/p/app.cpp")
    parse = Function("parse", folder + "json.hpp", 1, "/opt/app")
    scan = Function("scan", folder + "detail/lexer.hpp", 1, "/opt/app")
    run = [sample(20, (main, 2)), sample(60, (main, 3), (parse, 2)),
           sample(20, (main, 3), (parse, 3), (scan, 2))]
    (name,) = inputs(here, models.callgrind(run))
    assert f"--library '{glob}'" in linelight("summary", name).stdout
    text = linelight("summary", name, "--library", glob).stdout
    assert "app.cpp:3" in text.split("\n")[1] and "--library" not in text
    (name,) = inputs(here, models.callgrind(run + [sample(100, (main, 2))]))
    assert "--library" not in linelight("summary", name).stdout


def test_a_crate_below_the_current_folder_is_still_a_library(here):
    crate = here / ".cargo/registry/src/index/mixer-1.0.0/lib.rs"
    crate.parent.mkdir(parents=True)
    crate.write_text("fn mix() {}\n")
    run = [sample(9, (MAIN, 3), (Function("mixer::mix", str(crate), 1, "/opt/app"), 1))]
    rows = table("top", *inputs(here, models.callgrind(run)), "--own", "--by", "line")
    assert (rows[0]["file"], rows[0]["self"]) == ("app.cpp", "9")


def test_a_recursion_in_an_interpreter_keeps_the_calls_of_its_inner_levels(here):
    run_code, sort, compare = (Function(name, "vm.c", line, "/opt/app")
                               for name, line in [("run", 10), ("sort", 20), ("compare", 30)])
    run = [sample(cost, (run_code, 11), *[(sort, 22)] * depth, (sort, 21), (compare, 31),
                  (run_code, 12)) for depth, cost in enumerate([100, 300, 500])]
    rows = table("top", *inputs(here, models.callgrind(run)), "--by", "line", "--limit", 0)
    assert [row["inclusive"] for row in rows if row["line"] == "21"] == ["900"]


def test_a_filter_says_why_it_loses_the_threads_of_callgrind(here):
    text = models.callgrind([sample(9, (MAIN, 3), (MALLOC, 3001))])
    (name,) = inputs(here, text.replace("positions:", "pid: 7\nthread: 2\npositions:"))
    assert table("top", name, "--by", "thread")[0]["tid"] == "2"
    assert "leave out the filter" in linelight("top", name, "--by", "thread", "--own",
                                               status=2).stderr


def test_a_page_gives_a_line_the_share_of_the_library_code_that_it_calls(here):
    step = Function("step", "/usr/include/c++/12/iterator", 7, MAIN.object)
    slight = Sample((Frame(((MAIN, 2), (step, 8))),), M, 1)
    run = [sample(900 * M, (MAIN, 3), (FREE, 3301)), sample(299 * M, (MAIN, 2)), slight]
    names = inputs(here, timed(run))
    for options in [], ["--full"]:
        linelight("report", *names, "-o", "page.html", *options)
        page = (here / "page.html").read_text()
        assert re.search(r'<tr id="app.cpp:3"[^>]*><td class="share"[^>]*>75.0% ', page)
        assert "100% of cpu-clock with the library code" in page
        assert bool(re.search(r'class="callee">[^\n]*step', page)) == bool(options)
