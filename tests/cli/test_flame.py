"""Flame graphs and call graphs agree with the tables, whatever the program's recursion."""
import html
import re
from collections import Counter, namedtuple

import pytest

import models
from harness import linelight

Frame = namedtuple("Frame", "depth name x width")
OTHERS = "(others)"
ROUNDING = 0.02  # In percent: of positions, and of leftovers too small to have a frame.


def written_frames(page):
    found = re.findall(r'<svg x="([\d.]+)%" y="(\d+)" width="([\d.]+)%" height="19">'
                       r'<title>(.*?): [^:]*</title>', page)
    return [Frame(int(y) // 20, html.unescape(name), float(x), float(width))
            for x, y, width, name in found]


def inverted_frames(page):
    names = re.findall(r"<a [^>]*data-inclusive[^>]*>(.*?)</a>", page)
    nodes = re.search(r'data-inverted[^>]*data-nodes="([^"]*)"', page)[1]
    return [Frame(int(depth), html.unescape(names[int(name)]) if name else OTHERS,
                  int(x) / 1e4, int(width) / 1e4)
            for depth, name, x, width in (node.split(",") for node in nodes.split())]


def draw(folder, text):
    (folder / "profile").write_text(text)
    linelight("report", "profile", "-o", "one.html", cwd=folder, env={"PATH": ""})
    return (folder / "one.html").read_text()


def measure(frames):
    """By name: the width that no callee covers, and the width of the outermost frames."""
    own, inclusive, path = Counter(), Counter(), []
    for frame in frames:
        del path[frame.depth:]
        own[frame.name] += frame.width
        if path:
            own[path[-1].name] -= frame.width
            assert -0.001 <= frame.x - path[-1].x <= path[-1].width - frame.width + 0.001
        if all(frame.name != outer.name for outer in path):
            inclusive[frame.name] += frame.width
        path.append(frame)
    return own, inclusive


def shares(run, keys_of):
    return Counter({name: 100 * cost / models.total(run)
                    for name, cost in models.count(run, keys_of).items()})


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("form", ["callgrind", "callgrind-unmarked", "gprof", "folded"])
def test_frames_have_the_self_and_inclusive_cost_of_their_functions(tmp_path, form, seed):
    run = models.random_run(seed, inlining=False)
    page = draw(tmp_path, models.FORMS[form].write(run))
    frames = written_frames(page)
    own, inclusive = measure(frames)
    true_own = shares(run, lambda stack: [models.real(stack[-1]).name])
    true_inclusive = shares(run, lambda stack: [models.real(each).name for each in stack])
    hidden = inclusive[OTHERS] + own["all"] + ROUNDING * 5
    hottest = Counter({each.name: each.width for each in inverted_frames(page) if each.depth == 1})
    assert hidden < 4 + true_inclusive["(below main)"]
    for function, cycle in models.cycles(run).items():
        name = function.name
        assert true_own[name] - hidden <= own[name] <= true_own[name] + ROUNDING * 5, name
        if true_own[name] > 0.11:
            assert hottest[name] == pytest.approx(true_own[name], abs=ROUNDING), name
        if len(cycle) == 1 or form == "folded":
            assert true_inclusive[name] - hidden <= inclusive[name], name
            assert inclusive[name] <= true_inclusive[name] + ROUNDING, name


def run_of(*stacks):
    """Each is the names from the root on, and a cost."""
    def frame(name):
        return models.Frame(((models.Function(name, "a.c", 1, "prog"), 1),))
    return [models.Sample(tuple(map(frame, names.split())), cost, 1) for names, cost in stacks]


INTERPRETER = run_of(
    ("main", 10), ("main call start call", 10), ("main call start call execute", 300),
    ("main call start call execute native match", 300),
    ("main call start call execute native sort", 80),
    ("main call start call execute native sort call", 50),
    ("main call start call execute native sort call execute", 150),
    ("main call start call execute native sort call execute compare", 100))


@pytest.mark.parametrize("run, expected", [
    (run_of(("main run script", 1), ("main run script run work", 99)), {"work": 99, "run": 100}),
    (INTERPRETER, {"execute": 98, "sort": 38, "match": 30, "compare": 10}),
    (run_of(("main " + "even odd " * 200 + "leaf", 90), ("main even", 10)), {"leaf": 90})])
def test_a_function_that_is_entered_again_keeps_what_it_calls(tmp_path, run, expected):
    _, inclusive = measure(written_frames(draw(tmp_path, models.callgrind(run))))
    assert {name: inclusive[name] for name in expected} == pytest.approx(expected, abs=ROUNDING)


def test_callees_too_narrow_to_draw_do_not_pass_for_self_cost(tmp_path):
    stacks = "main;busy 9000\n" + "".join(f"main;hub;f{number} 1\n" for number in range(1000))
    own, inclusive = measure(written_frames(draw(tmp_path, stacks)))
    assert (own["hub"], inclusive["hub"], inclusive[OTHERS]) == (0, 10, 10)


def test_the_call_graph_has_the_calls_of_a_recursion_as_estimates(tmp_path):
    (tmp_path / "profile").write_text(models.callgrind(INTERPRETER))
    graph = linelight("export", "profile", "--to", "dot", cwd=tmp_path).stdout
    names = dict(re.findall(r'^ +(f\d+) \[label="(\w+)', graph, re.M))
    edges = {(names[caller], names[callee]): share for caller, callee, share
             in re.findall(r'(f\d+) -> (f\d+) \[label=" ([^\\"]*)', graph)}
    assert edges["call", "execute"] == "~98.0%"
    assert edges["sort", "call"] == "30.0%"  # No sort runs inside it.
    assert edges["native", "match"] == "30.0%"


def test_with_too_many_paths_to_trace_the_inverted_graph_still_has_all_self_cost(tmp_path):
    """30 layers of 40 functions. Each calls all of the next layer, and the last calls `leaf`."""
    text = "# callgrind format\nevents: Ir\n"
    for layer in range(30):
        for number in range(40):
            callees = [(f"f{layer + 1}_{other}", 820 // 40 + (number + other) % 2)
                       for other in range(40)] if layer < 29 else [("leaf", 820)]
            text += f"fn=f{layer}_{number}\n" + "".join(
                f"cfn={name}\ncalls=1 1\n1 {cost}\n" for name, cost in callees)
    page = draw(tmp_path, text + f"fn=leaf\n1 {820 * 40}\n")
    assert [each for each in inverted_frames(page) if each.depth == 1] == [(1, "leaf", 0, 100)]
    own, _ = measure(written_frames(page))
    assert all(width < ROUNDING for name, width in own.items() if name not in ("leaf", OTHERS))
