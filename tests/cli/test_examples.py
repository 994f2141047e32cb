"""The examples and the demo find the lines that the programs were written to make hot."""
import re
import shutil
from pathlib import Path

import pytest

from harness import (LINELIGHT, ROOT, by_function, by_line, line_of, perf_can_record,
                     require_perf, run, table)

EXAMPLES = ROOT / "docs" / "examples"
ENVIRONMENT = {"LINELIGHT": LINELIGHT, "MAKEFLAGS": "",
               "LINELIGHT_MK": str(ROOT / "templates" / "make" / "linelight.mk")}
ORDERS = 2_000_000
PAIRS = 1_500_000
MISSING_LINE = "total += price[pick] + postage[pick];"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    shown = run("sh", EXAMPLES / "demo.sh", folder, cwd=folder, env=ENVIRONMENT).stdout
    (folder / "shown").write_text(shown)
    return folder


def profile(demo, example, name):
    return demo / "examples" / example / "out" / name


def hottest_line(path, *options):
    costs = by_line(path, *options, cwd=path.parents[1])
    file, number = max(costs, key=costs.get)
    return (path.parents[1] / Path(file).name).read_text().split("\n")[number - 1].strip()


def test_callgrind_counts_the_calls_between_the_marks(demo):
    path = profile(demo, "calls", "callgrind.out")
    calls = by_function(path, column="calls")
    assert calls["gcd"] == calls["are_coprime"] == PAIRS
    assert "fill_numbers" not in by_function(path)
    assert hottest_line(path) == "unsigned rest = a % b;"


@pytest.mark.parametrize("name", ["callgrind.out", "cachegrind.out"])
def test_the_random_reads_miss(demo, name):
    assert hottest_line(profile(demo, "cache", name), "--event", "D1mr") == MISSING_LINE


def test_gprof_blames_the_slow_function(demo):
    seconds = by_function(profile(demo, "primes", "gmon.out"))
    assert "count_slowly" in max(seconds, key=seconds.get)


def test_perf_blames_the_loop_that_waits(demo):
    require_perf()
    samples = by_function(profile(demo, "cache", "perf.txt"))
    assert max(samples, key=samples.get) == "sum_orders"


@pytest.mark.parametrize("language", ["cpp", "pascal"])
def test_shell_sort_is_hottest_in_its_inner_test(demo, language):
    assert hottest_line(profile(demo, f"shellsort-{language}", "callgrind.out")).startswith(
        ("while (j >= gap", "while (J >= Gap"))


def test_the_demo_shows_the_tools_side_by_side_and_names_the_line(demo):
    shown = (demo / "shown").read_text()
    assert re.search(("perf .*" if perf_can_record() else "") + "callgrind .*cachegrind",
                     shown.split("linelight annotate")[1])
    assert MISSING_LINE in shown
    number = line_of(EXAMPLES / "cache" / "orders.c", MISSING_LINE)
    assert re.search(rf"orders\.c:{number}\b.*miss", shown.split("== Why")[1])


def test_the_demo_has_one_column_for_each_tool_and_goes_straight_to_its_finding(demo):
    listing, rest = (demo / "shown").read_text().split("== Why")
    assert re.search(r"^ +share +(samples +)?Ir +D1mr +line$", listing, re.MULTILINE)
    assert rest.split("\n")[2].startswith("  * ")


@pytest.mark.parametrize("ending", ["html", "md"])
def test_the_demo_leaves_reports_with_source(demo, ending):
    for name, word in [("calls", "rest"), ("cache", "postage"), ("primes", "divisor"),
                       ("shellsort-cpp", "gap"), ("shellsort-pascal", "Gap"),
                       ("before-and-after", "items")]:
        assert word in (demo / f"{name}.{ending}").read_text()


def test_the_search_that_will_matter_is_named(demo):
    line = line_of(EXAMPLES / "growth" / "visitors.c", "while (at < known")
    assert f"visitors.c:{line} grows as n²" in (demo / "shown").read_text()


def test_the_saving_stands_on_the_edited_line(demo):
    folder = demo / "examples" / "cache-improved"
    rows = table("diff", "out/baseline.tar.gz", "out/latest/run", "--by", "line", "--event", "D1mr",
                 "--limit", "0", cwd=folder)
    rows = [row for row in rows if row["file"].endswith("orders.c")]
    best = min(rows, key=lambda row: int(row["delta"]))
    assert best["status"] == "changed"
    assert int(best["old_line"]) == line_of(EXAMPLES / "cache" / "orders.c", MISSING_LINE)
    assert int(best["new_line"]) == line_of(folder / "orders.c", "total += items")
    assert int(best["new_line"]) > int(best["old_line"])
    # Two misses an order become one.
    assert int(best["delta"]) == pytest.approx(-ORDERS, rel=0.02)
    moved = [row for row in rows if row["status"] == "same"]
    # A return may miss or not, as the stack happens to lie.
    assert moved and all(abs(int(row["delta"])) <= 1 for row in moved)


@pytest.mark.parametrize("tool", ["callgrind", "cachegrind", "gprof", "perf"])
def test_each_profiler_has_a_target_that_prints_a_listing(tool, tmp_path):
    if tool == "perf":
        require_perf()
    shutil.copytree(EXAMPLES, tmp_path / "examples", ignore=shutil.ignore_patterns("out"))
    shown = run("make", tool, cwd=tmp_path / "examples" / "primes", env=ENVIRONMENT).stdout
    assert "while (number % divisor != 0)" in shown
