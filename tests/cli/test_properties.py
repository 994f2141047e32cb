"""A random run, written out in each format, reads back as the figures counted from its stacks."""
import json
import random
from collections import Counter
from decimal import Decimal

import pytest

import models
from harness import linelight, parse_tsv, totals
from models import FORMS, count, file_line, real

SEEDS = range(12)
KEYS = {
    "function": lambda row: row["function"],
    "line": lambda row: (row["file"], int(row["line"] or 0)),
    "file": lambda row: row["file"],
    "object": lambda row: row["object"],
}


class Written:
    def __init__(self, form, seed):
        self.run = models.random_run(seed, FORMS[form].inlining)
        self.text = FORMS[form].write(self.run)
        self.unit = 100 if form == "gprof" else 1

    def rows(self, by):
        done = linelight("top", "-", "--by", by, "--limit", "0", "--raw-names", "--strict",
                         "--format", "tsv", stdin=self.text)
        return parse_tsv(done.stdout)

    def figures(self, rows, by, column):
        """Without zeroes. No two rows may have the same key."""
        unit = 1 if column == "calls" else self.unit
        pairs = [(KEYS[by](row), Decimal(row[column]) * unit) for row in rows if row[column]]
        assert len(dict(pairs)) == len(pairs)
        return +Counter(dict(pairs))


def real_names(frames):
    return [real(frame).name for frame in frames]


def places(frames):
    return [place for frame in frames for place in frame.places]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", FORMS)
def test_a_run_reads_back_and_every_view_adds_up(form, seed):
    written = Written(form, seed)
    run, knows = written.run, FORMS[form].knows
    views = {by: written.rows(by) for by in KEYS}

    def figures(by, column="self"):
        return written.figures(views[by], by, column)

    for by, rows in views.items():
        assert sum(figures(by).values()) == models.total(run), by
        for row in (row for row in rows if row["inclusive"]):
            assert Decimal(row["self"]) <= Decimal(row["inclusive"]), row
            assert Decimal(row["inclusive"]) * written.unit <= models.total(run), row

    assert figures("function") == count(run, lambda frames: real_names(frames[-1:]))
    assert figures("function", "calls") == (models.call_counts(run) if "calls" in knows else {})
    if "lines" in knows:
        assert figures("line") == count(run, lambda frames: [file_line(places(frames)[-1])])
        assert figures("file") == count(run, lambda frames: [places(frames)[-1][0].file])
    if "objects" in knows:
        assert figures("object") == count(run, lambda frames: [real(frames[-1]).object])
    if "inclusive" in knows and form != "perf-chains":
        assert figures("function", "inclusive") == count(run, real_names)


@pytest.mark.parametrize("seed", SEEDS)
def test_stacks_give_every_inclusive_cost_exactly(seed):
    written = Written("perf-chains", seed)
    expected = {
        "function": lambda frames: [function.name for function, _ in places(frames)],
        "line": lambda frames: map(file_line, places(frames)),
        "file": lambda frames: [function.file for function, _ in places(frames)],
        "object": lambda frames: [real(frame).object for frame in frames],
    }
    for by, keys_of in expected.items():
        assert written.figures(written.rows(by), by, "inclusive") == count(written.run, keys_of)


@pytest.mark.parametrize("seed", SEEDS)
def test_unmarked_recursion_is_exact_outside_cycles_and_capped_inside(seed):
    written = Written("callgrind-unmarked", seed)
    shown = written.figures(written.rows("function"), "function", "inclusive")
    true = count(written.run, real_names)
    for function, cycle in models.cycles(written.run).items():
        whole = sum(cost for frames, cost, _ in written.run if cycle & set(map(real, frames)))
        assert true[function.name] <= shown[function.name] <= whole


@pytest.mark.parametrize("seed", SEEDS)
def test_gprofs_inclusive_cost_is_self_and_children(seed):
    written = Written("gprof", seed)
    own, _, arcs = models.gprof_figures(written.run)
    expected = Counter({function.name: cost for function, cost in own.items()})
    for (caller, _), cost in arcs.items():
        expected[caller.name] += cost
    assert written.figures(written.rows("function"), "function", "inclusive") == +expected


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", ["callgrind", "callgrind-callers", "callgrind-unmarked"])
def test_a_lines_inclusive_cost_from_arcs_is_exact_or_marked(form, seed):
    written = Written(form, seed)
    true = count(written.run, lambda frames: [file_line(frame.places[-1]) for frame in frames])
    rows = written.rows("line")
    text = linelight("top", "-", "--by", "line", "--limit", "0", "--exact", "--format", "md",
                     stdin=written.text).stdout
    shown = [line for line in text.split("\n") if line.startswith("|")][2:]
    assert len(shown) == len(rows)
    unmarked = [row for row, line in zip(rows, shown) if "~" not in line]
    assert unmarked
    for row in unmarked:
        # The table leaves the mark off an estimate that adds nothing to self cost.
        assert row["inclusive"] in (str(true[KEYS["line"](row)]), row["self"]), row


def grouped(number, mark):
    return f"{number:,}".replace(",", mark)


STAT_FORMS = {
    "csv": lambda counts: "".join(f"{n},,{name},1000,100.00,,\n" for name, n in counts.items()),
    "json": lambda counts: "".join(
        json.dumps({"counter-value": f"{n}.000000", "unit": "", "event": name,
                    "event-runtime": 1000, "pcnt-running": 100.0}, separators=(", ", " : ")) + "\n"
        for name, n in counts.items()),
    **{f"text{point}{ascii(mark)}": lambda counts, mark=mark, point=point: (
        "\n Performance counter stats for './prog':\n\n"
        + "".join(f"{grouped(n, mark):>18}      {name:30}\n" for name, n in counts.items())
        + f"\n       1{point}002003004 seconds time elapsed\n\n")
       for mark, point in [(",", "."), (".", ","), ("", "."), ("\u202f", ","), ("\u2019", ".")]},
}


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("form", STAT_FORMS)
def test_counters_read_back(form, seed):
    chance = random.Random(seed)
    names = ["cycles:u", "instructions", "cpu_core/branch-misses/", "L1-dcache-loads", "r01c2",
             "sched:sched_switch", "cpu/event=0xd1,umask=0x20/"]
    counts = {name: chance.randrange(10 ** chance.randint(1, 15)) for name in names}
    shown = totals("-", "--strict", stdin=STAT_FORMS[form](counts))
    assert {name: shown[name] for name in names} == counts
