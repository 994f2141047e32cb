"""Verdicts from repeats, on seeded runs from a machine that drifts; and on single runs."""
import json
import random
import re

import pytest

from harness import linelight, table

HOT = {10: 400, 20: 300, 30: 200}
COLD = {line: 0.5 for line in range(100, 300)}


def profile(tool, repeat, events, lines):
    """lines: {number: costs}. Each hundred lines is a function."""
    heads = "".join(
        f'<event id="{n}" {event} total="{sum(costs[n] for costs in lines.values())}"/>'
        for n, event in enumerate(events))
    functions = "".join(f'<function id="{n + 1}" name="f{n}" file="1"/>' for n in range(3))
    rows = "".join(f"{n} {line // 100 + 1} 1 {line} 0 0 0 0 0 {' '.join(map(str, costs))}\n"
                   for n, (line, costs) in enumerate(lines.items(), 1))
    return (f'<profile tool="{tool}" detail="lines" origin="x" repeat="{repeat}">{heads}'
            '<object id="0" path=""/><file id="0" path=""/><file id="1" path="a.c"/>'
            f'<function id="0" name=""/>{functions}<locations>\n0 0 0 0 0 0 0 0 0\n{rows}'
            '</locations></profile>')


def sampled(repeat, counts):
    return profile("perf", repeat, ['name="cpu-clock" unit="ns" kind="sampled" sample-counter="1"',
                                    'name="samples" kind="sampled" sample-counter="1"'],
                   {line: (count * 100000, count) for line, count in counts.items() if count})


def counted(repeat, counts):
    return profile("callgrind", repeat, ['name="Ir" kind="exact"'],
                   {line: (count,) for line, count in counts.items()})


def timed(repeat, seconds):
    return (f'<profile tool="perf-stat" detail="lines" origin="x" repeat="{repeat}"><counter '
            f'name="elapsed" unit="seconds" state="counted" value="{round(seconds * 1e6)}" '
            'scale="6"/><object id="0" path=""/><file id="0" path=""/><function id="0" name=""/>'
            '<locations>\n0 0 0 0 0 0 0 0 0\n</locations></profile>')


def save(folder, sides, pairing='pairing="p"'):
    for name, profiles in zip(("old", "new"), sides):
        (folder / name).write_text(
            f'<linelight-run version="2"><provenance {pairing}/>{"".join(profiles)}'
            '</linelight-run>')
    return folder / "old", folder / "new"


def in_turn(seed, repeats, growth=1.0):
    """Line 20 grows. The machine slows to half its speed as it goes, and one old run stalls."""
    chance, sides = random.Random(seed), ([], [])
    for repeat in range(1, repeats + 1):
        for side in 0, 1:
            speed = (1 + repeat / repeats) * chance.gauss(1, 0.02) * (
                4 if (repeat, side) == (2, 0) else 1)
            means = {line: mean * speed * (growth if (line, side) == (20, 1) else 1)
                     for line, mean in {**HOT, **COLD}.items()}
            sides[side].append(sampled(repeat, {
                line: max(round(chance.gauss(mean, mean ** 0.5)), 0)
                for line, mean in means.items()}))
    return sides


def total_of(*words):
    return json.loads(linelight("diff", *words, "--format", "json").stdout)["totals"][0]


def changed_lines(pair):
    return {int(row["new_line"]): row["verdict"] for row in table("diff", *pair, "--by", "line")
            if row["verdict"] in ("better", "worse")}


@pytest.mark.parametrize("seed", range(5))
def test_drift_and_a_stall_are_no_change(tmp_path, seed):
    pair = save(tmp_path, in_turn(seed, 10))
    assert total_of(*pair)["verdict"] == "noise" and not changed_lines(pair)
    linelight("check", pair[1], "--baseline", pair[0], "--budget", "samples +0%")


def test_more_work_is_found_on_its_line_by_every_command(tmp_path):
    pair = save(tmp_path, in_turn(1, 20, 4 / 3))
    total = total_of(*pair)
    assert (total["verdict"], total["paired"], total["old_runs"]) == ("worse", True, 20)
    assert total["delta_low"] < total["old"] * 0.1 < total["delta_high"]
    assert changed_lines(pair) == {20: "worse"}
    for by in "function", "line":
        assert sum(int(row["delta"]) for row in table("diff", *pair, "--by", by)) == total["delta"]
    assert re.match(r"Worse: .* From 20 pairs of runs in turn: \+\S+% to \+\S+%",
                    linelight("diff", *pair).stdout)
    for scope in "", "function f0", "file a.c":
        assert "a.c:20" in linelight("check", pair[1], "--baseline", pair[0], "--budget",
                                     f"samples +5% {scope}", status=1).stdout
    rows = json.loads(linelight("history", *pair, "--format", "json").stdout)["rows"]
    assert [row["verdict"] for row in rows] == [None, None, "worse", "worse"]


def test_without_the_pairing_the_same_runs_cannot_tell(tmp_path):
    pair = save(tmp_path, in_turn(1, 20, 4 / 3), pairing="")
    total = total_of(*pair)
    assert (total["conclusion"], total["paired"]) == ("cannot-tell", False)
    assert re.match(rf"Cannot tell: .*\nAbout {total['repeats_needed']} repeats in turn",
                    linelight("diff", *pair).stdout)


@pytest.mark.parametrize("spread, growth, conclusion, words", [
    (0.002, 1, "no-change", "takes the same time"), (0.2, 1, "cannot-tell", "not clearly"),
    (0.01, 1.05, "worse", "slower than")])
def test_diff_and_timings_tell_no_change_from_cannot_tell(tmp_path, spread, growth, conclusion,
                                                          words):
    chance = random.Random(3)
    pair = save(tmp_path, [[timed(n, (1 + n / 10) * factor * chance.gauss(1, spread))
                            for n in range(1, 11)] for factor in (1, growth)])
    assert total_of(*pair)["conclusion"] == conclusion
    assert words in linelight("timings", *pair).stdout.split("\n")[0]


def test_a_steady_total_needs_few_samples(tmp_path):
    """A timer's total is the run's length, and has none of the chance of its rows."""
    pair = save(tmp_path, [[sampled(n, {10: count + n * step % 3}) for n in range(1, 11)]
                           for count, step in ((75, 1), (80, 2))])
    assert total_of(*pair)["verdict"] == "worse"


def test_two_repeats_show_what_one_run_would(tmp_path):
    pair = save(tmp_path, [[sampled(n, {10: count}) for n, count in enumerate(counts, 1)]
                           for counts in ((1000, 1100), (2500, 2000))])
    assert changed_lines(pair) == {10: "worse"}


def test_exact_counts_that_vary_are_judged_by_their_repeats(tmp_path):
    sides = ((0, 9000, 4000), 500), ((8000, 1000, 7000), 900)
    pair = save(tmp_path, [[counted(n, {10: 10 ** 6 + wobble, 20: steady})
                            for n, wobble in enumerate(wobbles, 1)] for wobbles, steady in sides])
    assert changed_lines(pair) == {20: "worse"}


def test_a_tiny_exact_change_is_none_for_people(tmp_path):
    pair = save(tmp_path, ([counted(0, {10: 10 ** 6, 110: 50})],
                           [counted(0, {10: 10 ** 6 + 300, 110: 55})]))
    text = linelight("diff", *pair).stdout
    assert text.startswith("No real change:") and "worse" not in text
    assert re.search(r"\(2 functions\) +\(each too small to matter\)", text)
    assert total_of(*pair)["verdict"] == "worse"
    linelight("check", pair[1], "--baseline", pair[0], "--budget", "Ir +0%", status=1)


def test_counts_and_clocks_that_disagree_come_first(tmp_path):
    pair = save(tmp_path, [[counted(0, {10: count}), sampled(0, {10: samples})]
                           for count, samples in ((1000000, 500), (965000, 1040))])
    assert "Ir fell (-3.5%), but perf's cpu-clock rose (+108%)" in linelight(
        "diff", *pair).stdout.split("\n")[1]
    assert "weak evidence about time" in linelight(
        "diff", *pair, "--event", "cpu-clock").stdout.split("\n")[0]


def test_one_run_fails_a_gate_by_the_functions_that_plainly_grew(tmp_path):
    for new, status in ({10: 6250, 110: 1250}, 0), ({10: 5000, 110: 2500}, 1):
        pair = save(tmp_path, ([sampled(0, {10: 5000, 110: 1000})], [sampled(0, new)]))
        done = linelight("check", pair[1], "--baseline", pair[0], "--budget", "samples +10%",
                         status=status)
        assert ("may drift by 40%" in done.stderr) == (status == 0)


def test_views_show_the_median_run_and_the_spread(tmp_path):
    run, _ = save(tmp_path, [[counted(n, {10: count})
                              for n, count in enumerate((120, 100, 900), 1)]])
    assert table("top", run)[0]["self"] == "120"
    for words in ["top"], ["summary"], ["annotate"], ["summary", "--format", "md"]:
        assert "3 runs, whose Ir ranged from 100 to 900" in linelight(*words, run).stdout


def stat_text(msec, error):
    runs, spread = (" (10 runs)", f"( +- {error:.2f}% )") if error else ("", "")
    return (f" Performance counter stats for './a'{runs}:\n\n"
            f"  {msec:.2f} msec task-clock  #  1.000 CPUs utilized  {spread}\n\n"
            f"  {msec / 1000:.4f} seconds time elapsed  {spread}\n")


def stat_csv(msec, error):
    return f"{msec:.2f},msec,task-clock,{error:.2f}%,1000,100.00,1.0,CPUs utilized\n"


def stat_json(msec, error):
    return (f'{{"counter-value" : "{msec:.6f}", "unit" : "msec", "event" : "task-clock", '
            f'"variance" : {error:.2f}, "event-runtime" : 1000, "pcnt-running" : 100.00}}\n')


@pytest.mark.parametrize("form, after, error, verdict", [
    *((form, 1080, error, verdict) for form in (stat_text, stat_csv, stat_json)
      for error, verdict in ((0.1, "worse"), (6, "noise"))),
    (stat_text, 1390, 0, "noise"), (stat_text, 1410, 0, "worse")])
def test_counters_go_by_their_spread_or_else_the_allowance(tmp_path, form, after, error, verdict):
    for name, msec in ("old", 1000), ("new", after):
        (tmp_path / name).write_text(form(msec, error))
    linelight("archive", "old", "-o", "old.zip", cwd=tmp_path)
    assert table("diff", "old.zip", "new", cwd=tmp_path)[0]["verdict"] == verdict
    linelight("check", "new", "--baseline", "old.zip", "--budget", "task-clock +2%", cwd=tmp_path,
              status=int(verdict == "worse"))
    linelight("history", "old.zip", "new", "-o", "h.html", cwd=tmp_path)
    assert ('class="headline worse"' in (tmp_path / "h.html").read_text()) == (verdict == "worse")


def test_derived_measures_are_compared_and_budgeted(tmp_path):
    for name, misses in ("old", 10), ("new", 30):
        (tmp_path / name).write_text("events: Ir Dr Dw D1mr D1mw\nfl=a.c\n"
                                     f"fn=f\n1 1000 150 50 {misses} 0\nfn=g\n5 500 200 0 2 0\n")
    pair = tmp_path / "old", tmp_path / "new"
    for event, figures in ("CEst", ("1100", "1300")), ("D1miss%", ("5", "15")):
        row = table("diff", *pair, "--event", event)[0]
        assert (row["function"], row["old"], row["new"], row["verdict"]) == ("f", *figures, "worse")
    assert len(table("diff", *pair, "--by", "total")) == 5
    for rule, status in (("CEst +12%", 1), ("CEst +13%", 0), ("D1miss% 8", 0), ("D1miss% 7.9%", 1),
                         ("D1miss% +0% function g", 0), ("D1miss% +100% function f", 1)):
        linelight("check", pair[1], "--baseline", pair[0], "--budget", rule, status=status)


def test_more_instructions_per_cycle_are_better(tmp_path):
    for name, cycles in ("old", 1000000), ("new", 2000000):
        (tmp_path / name).write_text(f"{cycles},,cycles,1000,100.00,,\n"
                                     "3000000,,instructions,1000,100.00,,\n")
    (row,) = table("diff", "old", "new", "--event", "IPC", cwd=tmp_path)
    assert (row["old"], row["new"], row["verdict"]) == ("3", "1.5", "worse")
    for rule, status in ("IPC 1.5", 0), ("IPC 1.6", 1), ("IPC -49%", 1), ("IPC -50%", 0):
        linelight("check", "new", "--baseline", "old", "--budget", rule, cwd=tmp_path,
                  status=status)


def test_a_renamed_function_is_one_row(tmp_path):
    for side, name, cost in ("old", "slow", 900), ("new", "quick", 600):
        (tmp_path / side).mkdir()
        (tmp_path / side / "a.c").write_text(
            f"int {name}(int n)\n{{\n    while (n > 1)\n        n = step(n);\n    return n;\n}}\n")
        (tmp_path / side / "out").write_text(f"events: Ir\nfl=a.c\nfn={name}\n3 100\n4 {cost}\n")
    words = "diff", "old/out", "new/out", "--old-source-dir", "old", "--source-dir", "new"
    (row,) = table(*words, cwd=tmp_path)
    assert (row["function"], row["delta"], row["status"]) == ("quick", "-300", "changed")
    assert re.search(r"quick +a\.c \(was slow\)", linelight(*words, cwd=tmp_path).stdout)


def headline_of(**times):
    text = "".join(f"{label}: {ms:.3f} ms\n" for label, runs in times.items() for ms in runs)
    return linelight("timings", "-", stdin=text).stdout.split("\n")[0]


def test_timings_name_the_clear_winner():
    base, jumpy = [100, 101, 99, 100.5, 99.5], [20, 300, 30, 250, 25]
    assert headline_of(base=base, jumpy=jumpy, steady=[50, 51, 49, 50.5, 49.5]).startswith(
        "Fastest: steady is 2.0x faster than base; jumpy varies too much")
    assert headline_of(base=base, jumpy=jumpy, slow=[200, 201, 199]).startswith("No clear winner")
    assert "not clearly" in headline_of(base=base, wild=[40, 100, 250])
