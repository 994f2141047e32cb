"""What one run on each side can show of time, and what history and timings say of such runs."""
import pytest

from harness import linelight, table
from test_verdicts import sampled, save


@pytest.mark.parametrize("old, new, status", [
    ({10: 5000, 110: 5000}, {10: 6500, 110: 5000}, 1),  # One function, while the rest stood still.
    ({10: 5000, 20: 5000}, {10: 6500, 20: 5000}, 1),  # One line of the only function.
    ({10: 50}, {10: 100}, 1),
    ({10: 55, 110: 150}, {10: 110, 110: 150}, 1),
    ({10: 5000, 110: 5000}, {10: 6900, 110: 6900}, 0),  # A slow machine,
    ({10: 5000, 110: 5000}, {10: 6900, 110: 5900}, 0),  # which does not slow all code alike.
    ({10: 5000, 110: 100}, {10: 6900, 110: 100}, 0),  # Too little is left to show its speed.
    ({10: 5}, {10: 10}, 0)])
def test_a_part_is_held_against_the_rest_of_its_run(tmp_path, old, new, status):
    pair = save(tmp_path, ([sampled(0, old)], [sampled(0, new)]))
    for event in "samples", "cpu-clock":
        linelight("check", pair[1], "--baseline", pair[0], "--budget", f"{event} +10%",
                  status=status)
    verdicts = {row["verdict"] for row in table("diff", *pair, "--by", "line")}
    assert ("worse" in verdicts) == bool(status)


def test_an_inclusive_rule_fails_by_a_callee_that_plainly_grew(tmp_path):
    for name, count in ("old", 300), ("new", 600):
        (tmp_path / name).write_text("".join(
            f"a 1 1.{n:06}: 1000 cpu-clock:\n\t 10 {'f' if n < count else 'g'} (/a)\n"
            "\t 20 main (/a)\n\n" for n in range(count + 900)))
    linelight("check", "new", "--baseline", "old", "--budget",
              "samples +10% inclusive function main", cwd=tmp_path, status=1)


def test_history_follows_a_derived_measure_that_is_named(tmp_path):
    for name, misses in ("old", 10), ("new", 30):
        (tmp_path / name).write_text("events: Ir Dr Dw D1mr D1mw\nfl=a.c\n"
                                     f"fn=f\n1 1000 150 50 {misses} 0\n")
    pair = tmp_path / "old", tmp_path / "new"
    for event, totals in ("CEst", [1100, 1300]), ("D1miss%", [5, 15]):
        assert [float(row["total"]) for row in table("history", *pair, "--event", event)] == totals
        assert "with 1 jump" in linelight("history", *pair, "--event", event).stdout
        linelight("history", *pair, "--event", event, "-o", tmp_path / "h.html")
    assert "CEst" not in {row["event"] for row in table("history", *pair)}


def test_a_warning_tells_long_labels_apart():
    stem = "a rather long description of what is measured, " * 2
    text = f"{stem}quick: 100 ms\n{stem}slow: 300 ms\n"
    warning = linelight("timings", "-", stdin=text).stderr
    assert "quick'" in warning and "slow'" in warning
