"""Every form of export holds the figures of its input."""
import json
import re
import shutil
from collections import Counter
from decimal import Decimal
from xml.etree import ElementTree

import pytest

from harness import FIXTURES, ROOT, by_function, by_line, linelight, run, table, totals

CASES = FIXTURES / "cases"
CALLGRIND = CASES / "callgrind/inlined-file-switches"
CACHEGRIND = CASES / "cachegrind/dots-short-lines-repeats"
PERF = CASES / "perf-script/srcline-with-inlined-frames"
GPROF = CASES / "gprof/cycle-as-a-whole"
FOLDED = CASES / "folded/crlf-repeats-and-recursion"
STAT = CASES / "perf-stat/not-counted-multiplexed-extra-metric-line"
SVG = "{http://www.w3.org/2000/svg}"

each_tool = pytest.mark.parametrize(
    "profile", [CALLGRIND, CACHEGRIND, PERF, GPROF, FOLDED], ids=lambda path: path.parent.name)
needs_dot = pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")


def exported(folder, form, *arguments):
    linelight("export", *arguments, "--to", form, "-o", folder / "exported")
    return folder / "exported"


def model(*inputs, **options):
    text = linelight("export", *inputs, "--to", "json", **options).stdout
    return json.loads(text, parse_float=Decimal)


def costly(figures):
    return {key: figure for key, figure in figures.items() if figure}


@each_tool
def test_json_holds_the_self_costs(profile):
    (found,) = model(profile)["profiles"]
    sums = Counter()
    for location in found["locations"]:
        cost = location["self"][0]
        while "inlined_at" in location:
            location = found["locations"][location["inlined_at"]]
        sums[found["functions"][location["function"]]["name"]] += cost
    assert costly(sums) == costly(by_function(profile))
    assert sum(sums.values()) == found["events"][0]["total"]


def test_json_holds_stacks_arcs_and_counters():
    whole = model("-", GPROF, STAT, stdin="a;b 9007199254740993\na 2\n")
    assert (whole["format"], whole["version"]) == ("linelight-model", 1)
    folded, gprof, stat = whole["profiles"]
    names = [folded["functions"][each["function"]]["name"] for each in folded["locations"]]
    assert [([names[frame] for frame in stack["frames"]], stack["costs"])
            for stack in folded["stacks"]] == [(["b", "a"], [2**53 + 1]), (["a"], [2])]
    calls = Counter()
    for arc in gprof["arcs"]:
        calls[gprof["functions"][arc["callee"]]["name"]] += arc["count"]
    assert costly(calls) == by_function(GPROF, column="calls")
    assert {each["name"]: each["value"] for each in stat["counters"]
            if each["state"] == "counted"} == totals(STAT)


def test_json_keeps_any_name():
    (found,) = model("-", stdin=b'main;a"b\\c\xff 5\n')["profiles"]
    assert 'a"b\\c\xff' in [function["raw_name"] for function in found["functions"]]


def test_the_docs_name_every_member_of_the_json():
    def keys(value):
        if isinstance(value, dict):
            return set(value).union(*map(keys, value.values()))
        return set().union(*map(keys, value)) if isinstance(value, list) else set()
    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/export.md").read_text()))
    whole = model(CASES / "callgrind/jump-records", PERF, GPROF, STAT,
                  CASES / "line-table/pasted-with-prose")
    assert keys(whole) <= documented


def test_xml_reads_back_equal(tmp_path):
    inputs = [CALLGRIND, CACHEGRIND, PERF, GPROF, FOLDED, STAT]
    saved = exported(tmp_path, "xml", *inputs)
    assert table("summary", saved) == table("summary", *inputs)
    for unit in ("function", "line"):
        options = ("--by", unit, "--limit", "0")
        assert table("top", saved, *options) == table("top", *inputs, *options)


@pytest.mark.parametrize("profile", [FOLDED, FIXTURES / "perf/chains-6.1.script"],
                         ids=["folded", "perf"])
def test_folded_reads_back_equal(tmp_path, profile):
    saved = exported(tmp_path, "folded", profile, "--event", "samples")
    for column in ("self", "inclusive"):
        before = by_function(profile, "--event", "samples", column=column)
        assert costly(by_function(saved, column=column)) == costly(before)


def test_folded_from_arcs_is_flat_and_says_so():
    done = linelight("export", CALLGRIND, "--to", "folded")
    assert "recorded no stacks" in done.stderr
    assert by_function("-", stdin=done.stdout) == costly(by_function(CALLGRIND))


def test_event_picks_the_tool_and_a_note_says_so():
    done = linelight("export", CALLGRIND, FOLDED, "--to", "folded")
    assert "only folded's samples" in done.stderr
    assert totals("-", stdin=done.stdout) == totals(FOLDED)
    done = linelight("export", FOLDED, CALLGRIND, "--to", "folded", "--event", "Ir")
    assert "only callgrind's Ir" in done.stderr
    assert totals("-", stdin=done.stdout)["samples"] == totals(CALLGRIND)["Ir"]
    assert linelight("export", FOLDED, "--to", "folded").stderr == ""


@pytest.mark.parametrize("profile", [
    CALLGRIND, CACHEGRIND, GPROF, FOLDED, CASES / "gprof/line-mode-rows", PERF,
    FIXTURES / "perf/chains-6.1.script"], ids=lambda path: path.name)
def test_callgrind_reads_back_equal(tmp_path, profile):
    saved = exported(tmp_path, "callgrind", profile)
    assert totals(saved) == totals(profile)
    assert costly(by_function(saved)) == costly(by_function(profile))
    assert costly(by_line(saved)) == costly(by_line(profile))
    before = costly(by_function(profile, column="inclusive"))
    after = costly(by_function(saved, column="inclusive"))
    inlined = set(before) - set(costly(by_function(profile))) if profile == PERF else set()
    assert after.items() <= before.items() and set(before) - set(after) <= inlined


@pytest.mark.parametrize("profile", [FIXTURES / "perf/chains-6.1.script", GPROF, FOLDED],
                         ids=["perf", "gprof", "folded"])
def test_callgrind_annotate_agrees(tmp_path, profile):
    saved = exported(tmp_path, "callgrind", profile)
    event = re.search(r"^events: (\S+)", saved.read_text(), re.M)[1]
    done = run("callgrind_annotate", f"--show={event}", "--threshold=100", "--auto=no", saved)
    assert done.stderr == ""
    scale = re.search(r"is counted in steps of (\S+)", done.stdout)
    step = Decimal(scale[1]) if scale else 1
    listed = Counter()
    for figure, name in re.findall(r"^ *([\d,]+) +\( *[\d.]+%\) +[^ :]+:(.+?)(?: \[.*\])?$",
                                   done.stdout, re.M):
        listed[re.sub(r"'\d+$", "", name)] += int(figure.replace(",", "")) * step
    assert listed == costly(by_function(profile))


def test_event_picks_the_tool_for_callgrind():
    done = linelight("export", CALLGRIND, GPROF, "--to", "callgrind", "--event", "seconds")
    assert "only gprof's profile" in done.stderr
    assert totals("-", stdin=done.stdout) == totals(GPROF)


def drawn(*arguments, **options):
    """The lines of text in each node and edge that dot draws, with the node's other class."""
    graph = linelight("export", *arguments, "--to", "dot", **options).stdout
    done = run("dot", "-Tsvg", stdin=graph)
    assert "Error" not in done.stderr
    nodes, edges = {}, []
    for group in ElementTree.fromstring(done.stdout).iter(SVG + "g"):
        kind, *others = group.get("class", "none").split()
        lines = [text.text.strip() for text in group.iter(SVG + "text")]
        if kind == "node":
            nodes[lines[0]] = (lines[1], *others)
        elif kind == "edge":
            edges.append(lines)
    return nodes, edges


@needs_dot
@each_tool
def test_dot_draws_every_costly_function(profile):
    nodes, _ = drawn(profile, "--limit", "0")
    assert set(costly(by_function(profile))) <= set(nodes)


@needs_dot
def test_dot_has_shares_and_counts():
    nodes, edges = drawn("-", stdin="events: Ir\nfn=main\n1 50\ncfn=f\ncalls=1200 2\n1 949\n"
                         "cfn=rare\ncalls=1 3\n1 1\nfn=f\n2 949\nfn=rare\n3 1\n")
    assert nodes == {"main": ("100%, self 5.0%", "heat-3"), "f": ("94.9%, self 94.9%", "heat-5")}
    assert edges == [["94.9%", "1,200 calls"]]


@needs_dot
def test_dot_keeps_the_costliest_functions():
    nodes, edges = drawn("-", "--limit", "2", stdin="main;a 50\nmain;b 30\nmain;c 20\n")
    assert (set(nodes), edges) == ({"main", "a"}, [["50.0%"]])


@needs_dot
def test_any_name_stays_text_in_dot():
    names = ['a" shape="star', "back\\N\\l\\", "<b>&lt&#65</b>", "operator&&", "größe"]
    nodes, _ = drawn("-", stdin="".join(f"main;{name} 5\n" for name in names))
    assert set(nodes) == {"main", *names}
    nodes, _ = drawn("-", "--raw-names", stdin=f"events: Ir\nfn=&lt;\n1 5\nfn={'&' * 40000}\n1 5\n")
    assert "&lt;" in nodes and len(nodes) == 2


@needs_dot
def test_dot_draws_calls_that_took_no_time():
    profile = CASES / "gprof/no-time-and-caller-without-entry"
    nodes, edges = drawn(profile)
    assert set(by_function(profile, column="calls")) <= set(nodes) and edges


def test_dot_takes_the_first_tool_that_has_calls():
    done = linelight("export", CACHEGRIND, FOLDED, "--to", "dot")
    assert "cachegrind recorded no calls" in done.stderr
    assert "folded samples" in done.stdout and " -> " in done.stdout


@pytest.mark.parametrize("arguments, message", [
    ([FOLDED], "say what to write"),
    ([FOLDED, "--to", "jsno"], "did you mean 'json'"),
    ([FOLDED, "--to", "json", "--event", "samples"], "holds every event"),
    ([FOLDED, "--to", "folded", "--limit", "3"], "only to --to dot"),
    ([FOLDED, "--to", "dot", "--event", "Ir"], "unknown event"),
    ([CACHEGRIND, "--to", "folded", "--event", "CEst"], "is derived"),
    ([STAT, "--to", "dot"], "totals for whole runs"),
])
def test_refusals(tmp_path, arguments, message):
    assert message in linelight("export", *arguments, "-o", tmp_path / "out", status=2).stderr
    assert not (tmp_path / "out").exists()


def test_the_output_is_one_file_whatever_its_ending(tmp_path):
    assert "ending" not in linelight("export", "--help").stdout
    linelight("export", FOLDED, "--to", "json", "-o", tmp_path / "model.html")
    assert json.loads((tmp_path / "model.html").read_text())["version"] == 1
    assert json.loads(linelight("export", FOLDED, "--to", "json", "-o", "-").stdout)["version"] == 1
    linelight("export", FOLDED, "--to", "json", "-o", f"{tmp_path}/folder/", status=2)
    assert not (tmp_path / "folder").exists()
