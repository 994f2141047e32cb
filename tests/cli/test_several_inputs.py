"""Shards of one tool add up, in any order; inputs that do not fit together are not mixed."""
import itertools

import pytest

import models
from harness import by_function, linelight, table, totals
from models import FORMS

VIEWS = [
    ["summary"],
    ["top", "--limit", "0", "--sort", "inclusive"],
    ["top", "--limit", "0", "--by", "line"],
    ["top", "--limit", "0", "--by", "file", "--format", "json"],
    ["top", "--limit", "0", "--by", "object", "--format", "json"],
    ["annotate", "--context", "all"],
]


@pytest.fixture
def inputs(tmp_path):
    def write(*texts):
        paths = [tmp_path / f"shard-{number}" for number in range(len(texts))]
        for path, text in zip(paths, texts):
            path.write_text(text)
        return paths
    return write


def write_sources(folder):
    for name in [file for file in models.FILES if not file.startswith("/")] + ["include/fast.h"]:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("".join(f"{name}({line});\n" for line in range(1, 1000)))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("form", FORMS)
def test_the_order_of_shards_changes_no_byte(form, seed, inputs, tmp_path):
    # Equal costs leave the order of rows to the tie-breakers.
    run = [sample._replace(cost=100, calls=1)
           for sample in models.random_run(seed, FORMS[form].inlining)]
    write_sources(tmp_path)
    a, b, c = inputs(*(FORMS[form].write(run[start::3]) for start in range(3)))
    for view in VIEWS:
        outputs = {linelight(*view, *order, cwd=tmp_path).stdout
                   for order in [(a, b, c), (c, b, a), (b, c, a)]}
        assert len(outputs) == 1, view


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", FORMS)
def test_shards_add_up_to_the_whole(form, seed, inputs):
    run, write = models.random_run(seed, FORMS[form].inlining), FORMS[form].write
    whole, *shards = inputs(write(run), *(write(run[start::3]) for start in range(3)))
    # gprof sees a cycle only in a shard that holds all of it.
    for column in ["self", "calls"] + ([] if form == "gprof" else ["inclusive"]):
        assert by_function(*shards, column=column) == by_function(whole, column=column)
    assert totals(*shards) == totals(whole)


def callgrind(events, costs, header=""):
    return f"# callgrind format\n{header}events: {events}\nfl=a.c\nfn=f\n1 {costs}\n"


def sample(event, *frames):
    return f"prog 7 1.000001: 10 {event}: " + (
        "".join(f"\n\t1000 {frame} (/bin/prog)" for frame in frames) + "\n\n" if len(frames) > 1
        else f"            1000 {frames[0]} (/bin/prog)\n")


@pytest.mark.parametrize("one, other, named", [
    (callgrind("Ir", 5), callgrind("Ir Dr", "5 1"), ["Ir Dr"]),
    (callgrind("Ir Dw", "5 1"), callgrind("Ir Dr", "5 1"), ["Ir Dw", "Ir Dr"]),
    (callgrind("T", 5, "event: T : Milliseconds\n"), callgrind("T", 5, "event: T : Nanoseconds\n"),
     ["T[ms]", "T[ns]"]),
    (sample("cycles:u", "f+0x1"), sample("cycles:k", "f+0x1"), ["cycles:u", "cycles:k"]),
    ("File,Line,Hits\na.c,1,5\n", "File,Line,Misses\na.c,1,5\n", ["Hits", "Misses"]),
], ids=["more", "other", "unit", "modifier", "table"])
def test_differing_events_are_refused_in_either_order(inputs, one, other, named):
    for order in itertools.permutations(inputs(one, other)):
        done = linelight("top", *order, status=2)
        assert done.stdout == ""
        assert all(text in done.stderr for text in ["differ", "shard-0", "shard-1", *named])


def test_events_add_up_by_name_not_by_column(inputs):
    shards = inputs(callgrind("Ir Dr", "100 1"), callgrind("Dr Ir", "2 200"))
    assert totals(*shards) == {"Ir": 300, "Dr": 3}


def test_different_simulated_caches_get_a_warning(inputs):
    small, same, large = inputs(*(callgrind("Ir", 5, f"desc: D1 cache: {size} B, 64 B\n")
                                  for size in (32768, 32768, 65536)))
    linelight("summary", small, same, "--strict")
    assert "65536" in linelight("summary", small, large, "--strict", status=2).stderr


def test_samples_without_chains_count_as_inclusive_beside_those_with(inputs):
    for order in itertools.permutations(inputs(sample("cycles", "f+0x1", "main+0x1"),
                                               sample("cycles", "main+0x1"))):
        assert by_function(*order, column="inclusive") == {"main": 20, "f": 10}


def test_a_flat_profile_counts_as_inclusive_beside_a_call_graph(inputs):
    main, f = (models.Frame(((models.Function(name, "", 1, ""), 1),)) for name in ("main", "f"))
    graph = models.gprof([models.Sample((main,), 100, 1), models.Sample((main, f), 300, 1)])
    flat = models.gprof([models.Sample((main,), 200, 1)]).split("\f")[0]
    for order in itertools.permutations(inputs(graph, flat)):
        assert by_function(*order, column="inclusive") == {"main": 6, "f": 3}


def test_single_runs_of_the_same_counters_add_up_whatever_lies_between(inputs):
    def counts(event, value):
        return f"# started on Mon Jan  8 10:00:00 2024\n\n{value},,{event},1000,100.00,,\n"

    paths = inputs(counts("cycles", 1), counts("cycles", 20), counts("instructions", 300),
                   counts("cycles", 4000) + counts("cycles", 50000))
    for order in itertools.permutations(paths):
        rows = table("summary", *order)
        assert sorted(int(row["total"]) for row in rows) == [21, 300, 4000, 50000]
        assert len({row["run"] for row in rows}) == 4


def test_the_empty_file_beside_callgrinds_threads_is_left_out(tmp_path):
    for name, text in {"out.7": "", "out.7-01": callgrind("Ir", 5), "out.8": ""}.items():
        (tmp_path / name).write_text(text)
    assert totals("out.7", "out.7-01", "--strict", cwd=tmp_path) == {"Ir": 5}
    assert "empty" in linelight("summary", "out.8", "out.7-01", cwd=tmp_path, status=2).stderr


def test_one_cut_shard_makes_the_sum_partial(inputs):
    whole = models.callgrind(models.random_run(0))
    for order in itertools.permutations(inputs(whole, whole[:whole.index("totals:")])):
        assert "partial" in linelight("top", *order).stdout.lower()


def test_different_tools_stand_side_by_side(inputs):
    run = models.random_run(1, inlining=False)
    paths = inputs(models.callgrind(run), models.cachegrind(run), models.perf_script(run))
    rows = table("top", *paths, "--limit", "0", "--event", "callgrind:Ir",
                 "--event", "cachegrind:Ir", "--event", "cycles:u")
    assert len(rows) == len(models.cycles(run))
    for row in rows:
        assert row["self"] == row["self:cachegrind:Ir"] == row["self:perf:cycles:u"]
