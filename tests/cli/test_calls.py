"""`calls` gives the costs that are counted from a run's own stacks, and says which it estimates."""
import json
import re
from collections import Counter

import pytest

import models
from harness import line_of, linelight, require, require_perf, run, table
from models import Frame, Function, Sample, count
from test_filters import plain_run, some_callee
from test_threads import CREW, counted_crew, sampled_crew

EVERYTHING = ["--limit", "0", "--up", "3", "--down", "3"]


def paths(rows, direction):
    """{((function, line of the call), ...): row}, from the function that was asked about."""
    found, path = {}, []
    for row in rows:
        if row["direction"] == direction:
            path[int(row["level"]):] = [(row["function"], int(row["line"] or 0))]
            assert row["parent"] == (path[-2][0] if len(path) > 1 else "")
            found.setdefault(tuple(path[1:]), []).append(row)
    return found


def costs(rows, direction):
    return +Counter({path: sum(int(row["inclusive"]) for row in same)
                     for path, same in paths(rows, direction).items()})


def counted(model, name, direction, levels=3):
    def keys(frames):
        places = [(function.name, line) for frame in frames for function, line in frame.places]
        if direction == "callers":
            steps = places[::-1]
        else:
            steps = [(callee, line) for (callee, _), (_, line) in zip(places, [(0, 0)] + places)]
        found = set()
        for start in (at for at, step in enumerate(steps) if step[0] == name):
            for length in range(levels + 1):
                path = steps[start:start + length + 1]
                found.add(tuple(path[1:]))
                if len({function for function, _ in path}) < len(path):
                    break
        return found
    return +count(model, keys)


@pytest.mark.parametrize("seed", range(8))
def test_from_stacks_every_level_is_exact(seed):
    model = plain_run(seed)
    name = some_callee(model, seed)
    rows = table("calls", "-", "--function", name, *EVERYTHING, stdin=models.perf_script(model))
    for direction in "callers", "callees":
        assert costs(rows, direction) == counted(model, name, direction)
    assert {row["estimated"] for row in rows} == {"false"}


def model_of(*stacks):
    """Each is ("main:3 load:7", cost)."""
    def frame(word):
        name, line = word.split(":")
        return Frame(((Function(name, "mill.c", 1, "/opt/mill"), int(line)),))
    return [Sample(tuple(map(frame, text.split())), cost, 1) for text, cost in stacks]


SHARED = model_of(("main:3 load:11 copy:21 move:31", 90), ("main:4 save:15 copy:22", 10))


def test_from_arcs_the_first_level_is_exact_and_the_rest_is_marked():
    rows = table("calls", "-", "--function", "move", stdin=models.callgrind(SHARED))
    callers = {path: (same[0]["inclusive"], same[0]["calls"], same[0]["estimated"])
               for path, same in paths(rows, "callers").items() if len(path) < 3}
    assert callers == {(): ("90", "1", "false"),
                       (("copy", 21),): ("90", "1", "false"),
                       (("copy", 21), ("load", 11)): ("81", "", "true"),
                       (("copy", 21), ("save", 15)): ("9", "", "true")}
    text = linelight("calls", "-", "--function", "move", stdin=models.callgrind(SHARED)).stdout
    assert re.search(r"~81 +81.0% +<- load +mill.c:11", text) and "~ marks an estimate" in text


def test_an_inlined_function_has_callers():
    main, helper = Function("main", "mill.c", 1, "/opt/mill"), Function("swap", "mill.c", 8, "")
    text = models.perf_script([Sample((Frame(((main, 3), (helper, 9))),), 7, 1)])
    _, caller, _ = table("calls", "-", "--function", "swap", stdin=text)
    assert [caller[key] for key in ("function", "line", "inclusive", "inlined")] == [
        "main", "3", "7", "true"]


@pytest.mark.parametrize("write", [models.perf_script, models.callgrind])
def test_recursion_is_shown_once_and_counted_once(write):
    text = write(model_of(("main:3 walk:11 walk:11 walk:12 leaf:21", 60), ("main:3 walk:13", 40)))
    rows = table("calls", "-", "--function", "walk", *EVERYTHING, stdin=text)
    assert costs(rows, "callers") == {(): 100, (("main", 3),): 100, (("walk", 11),): 60}
    assert costs(rows, "callees") == {(): 100, (("leaf", 12),): 60, (("walk", 11),): 60}
    assert [row["function"] for row in rows if row["recursive"] == "true"] == ["walk", "walk"]


WIDE = "".join(f"main;hub;f{i};g{i};h{i} {100 + i}\n" for i in range(200))


def test_by_default_it_fits_a_screen_and_sums_the_rest():
    text = linelight("calls", "-", "--function", "hub", "--exact", stdin=WIDE).stdout
    assert len(text.split("\n")) < 24 and "-> f199" in text
    cost, cut = re.search(r"([\d,]+) +[\d.]+% +-> \((\d+) more callees\)", text).groups()
    assert int(cost.replace(",", "")) == sum(range(100, 100 + int(cut)))
    text = linelight("calls", "-", "--function", "*", stdin=WIDE).stdout
    assert len(text.split("\n")) < 40 and re.search(r"\n +\(\d+ more functions\)", text)
    assert len(table("calls", "-", "--function", "hub", "--up", "0", "--down", "2", "--limit", "0",
                     stdin=WIDE)) == 401


def test_it_takes_filters_and_writes_every_format():
    asked = ["calls", "-", "--function", "hub", "--focus", "g7", "--hide", "f7", "--up", "0"]
    data = json.loads(linelight(*asked, "--format", "json", stdin=WIDE).stdout)
    assert [(row["function"], row["level"], row["inclusive"]) for row in data["rows"]] == [
        ("hub", 0, 107), ("g7", 1, 107), ("h7", 2, 107)]
    assert "| 107 | 100% | \u2003-> h7 |" in linelight(*asked, "--format", "md", stdin=WIDE).stdout


def test_the_first_tool_that_knows_calls_answers(tmp_path):
    (tmp_path / "flat").write_text(models.cachegrind(SHARED))
    (tmp_path / "arcs").write_text(models.callgrind(SHARED))
    asked = ["--function", "copy"]
    assert "<- load" in linelight("calls", "flat", "arcs", *asked, cwd=tmp_path).stdout
    assert "who called whom" in linelight("calls", "flat", *asked, cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("options, cause", [
    ([], "with --function"), (["--function", "nothing"], "matches no function"),
    (["--function", "hub", "--up", "101"], "limit of 100"),
    (["--function", "hub", "--up", "0", "--down", "0"], "nothing to show")])
def test_a_question_without_an_answer_is_refused(options, cause):
    assert cause in linelight("calls", "-", *options, stdin=WIDE, status=2).stderr


def test_callers_are_those_of_perf_report():
    require("gcc")
    require_perf()
    folder = sampled_crew()
    text = run("perf", "report", "-i", "perf.data", "--stdio", "--no-children", "--no-inline",
               "--sort", "symbol", "-g", "folded,0,caller,function,period", cwd=folder).stdout
    expected = Counter()
    for period, path in re.findall(r"^(\d+) (\S+);churn$", text, re.M):
        expected[path.split(";")[-1]] += int(period)
    found = Counter()
    for row in table("calls", "perf.data", "--function", "churn", "--up", "1", "--down", "0",
                     cwd=folder)[1:]:
        found[row["function"]] += int(row["inclusive"])
    assert expected and found == expected


def test_each_line_that_calls_is_a_row_and_no_thread_is_under_its_starter():
    require("gcc", "valgrind")
    folder = counted_crew()
    rows = table("calls", "whole", "--function", "churn", "--up", "20", "--limit", "0", cwd=folder)
    lines = [line_of(CREW, "churn(rounds - rounds / 4)"), line_of(CREW, "churn(rounds / 4)")]
    assert [(int(row["line"]), row["calls"]) for row in rows if row["level"] == "1"] == [
        (line, "3") for line in lines]
    assert "main" not in {row["function"] for row in rows}
    assert "churn(rounds / 4);" in linelight("calls", "whole", "--function", "churn",
                                             cwd=folder).stdout
