"""Growth with the size of the input: from costs that arithmetic gives, and from a real program."""
import json
import math
import re

import pytest

import samples
from harness import line_of, linelight, require, run, table

SIZES = [1000, 2000, 4000, 8000]
LIST = ",".join(map(str, SIZES))
SOURCE = "".join(f"statement_{number};\n" for number in range(1, 41))


def square(n):
    return 3 * n * n // 16  # 12M at the largest size, beside 68M: 15%.


def write_profiles(folder, functions, sizes=SIZES, name="out"):
    """`functions` maps a name to its line and cost. Returns the arguments that read them."""
    (folder / "app.c").write_text(SOURCE)
    for n in sizes:
        body = "".join(f"fn={function}\n{line} {int(cost(n))}\n"
                       for function, (line, cost) in functions.items())
        (folder / f"{name}.{n}").write_text(f"# callgrind format\nevents: Ir\nfl=app.c\n{body}")
    return [*(f"{name}.{n}" for n in sizes), "--sizes", ",".join(map(str, sizes))]


CHEAP_SQUARE = {"parse": (5, lambda n: 8500 * n), "search": (20, square)}


def findings(*arguments, **options):
    shown = linelight("summary", *arguments, "--format", "json", **options).stdout
    return json.loads(shown)["findings"]


def check(folder, inputs, rule, status):
    done = linelight("check", *inputs, "--budget", rule, cwd=folder, status=status)
    return done.stdout + done.stderr


def test_each_row_has_its_growth(tmp_path):
    inputs = write_profiles(tmp_path, {
        "start": (1, lambda n: 5e6), "read": (2, lambda n: 9e6 + 40 * n),
        "sort": (3, lambda n: 30 * n * math.log2(n)), "pairs": (4, lambda n: 9e6 + n * n / 2),
        "cube": (5, lambda n: n ** 3 / 1000), "trial": (6, lambda n: n ** 1.5),
        "erratic": (7, lambda n: 1e5 * (n * 7 % 11 + 1))})
    expected = {"start": ("constant", 0), "read": ("n", 1), "sort": ("n log n", 1.11),
                "pairs": ("n²", 2), "cube": ("n³", 3), "trial": ("n^1.5", 1.5)}
    for command in (["top"], ["top", "--by", "line"], ["annotate"]):
        rows = {row["function"]: row for row in table(*command, *inputs, cwd=tmp_path)}
        assert rows["erratic"]["growth"] == rows["erratic"]["growth_words"] == ""
        assert rows["pairs"]["self"] == "41000000"  # The largest size, and no sum.
        for name, (words, exponent) in expected.items():
            assert rows[name]["growth_words"] == words
            assert float(rows[name]["growth"]) == pytest.approx(exponent, abs=0.011)
    assert re.search(r"n² +pairs", linelight("top", *inputs, cwd=tmp_path).stdout)
    assert re.search(r"n² +4  statement_4", linelight("annotate", *inputs, cwd=tmp_path).stdout)
    assert "growth" not in table("top", "out.1000", cwd=tmp_path)[0]


def test_the_finding_looks_ahead(tmp_path):
    first = findings(*write_profiles(tmp_path, CHEAP_SQUARE), cwd=tmp_path)[0]
    assert (first["kind"], first["line"], first["share"]) == ("growth", 20, 0.15)
    # 1500 / (1500 + 850)
    assert first["text"] == ("app.c:20 grows as n²: 15% of instructions now, "
                             "about 64% at ten times the size")


def test_uneven_growth_is_named_by_its_bound(tmp_path):
    costs = dict(zip(SIZES, [2.6e6, 11.5e6, 29.4e6, 144e6]))
    inputs = write_profiles(tmp_path, {**CHEAP_SQUARE, "search": (20, costs.get)})
    # log2(29.4 / 11.5) is 1.35.
    assert findings(*inputs, cwd=tmp_path)[0]["text"] == (
        "app.c:20 grows as n^1.3 or faster: 68% of instructions now")
    assert table("top", *inputs, cwd=tmp_path)[0]["growth"] == ""
    assert "or faster  line  app.c:20" in check(tmp_path, inputs, "Ir n^1.2 function search", 1)


def test_of_lines_that_explode_the_costliest_is_named(tmp_path):
    functions = {"fib": (4, lambda n: 50 * 1.5 ** n), "enter": (3, lambda n: 1.55 ** n)}
    first = findings(*write_profiles(tmp_path, functions, [20, 30, 40, 50]), cwd=tmp_path)[0]
    assert (first["kind"], first["line"]) == ("growth", 4) and "remember" in first["hint"]


def test_a_sum_with_a_square_in_it_is_not_n_log_n(tmp_path):
    inputs = write_profiles(tmp_path, {**CHEAP_SQUARE, "search": (20, lambda n: square(n) * 0.7)})
    assert table("top", *inputs, "--by", "file", cwd=tmp_path)[0]["growth_words"] == "n^1.1"


def test_a_cheap_line_leads_and_is_listed(tmp_path):
    inputs = write_profiles(tmp_path, {"a": (1, lambda n: 2e9), "b": (5, lambda n: 2e9),
                                       "c": (9, lambda n: 2e9), "search": (30, square)})
    assert findings(*inputs, cwd=tmp_path)[0]["kind"] == "growth"
    assert "statement_30" in linelight("annotate", *inputs, cwd=tmp_path).stdout


@pytest.mark.parametrize("cost", [lambda n: 900 * n * math.log2(n), lambda n: n * n / 1e4,
                                  lambda n: 900 * n * (30 if n > 3000 else 1)])
def test_no_finding_for_sorting_a_step_or_what_stays_tiny(tmp_path, cost):
    inputs = write_profiles(tmp_path, {**CHEAP_SQUARE, "search": (20, cost)})
    assert "growth" not in [each["kind"] for each in findings(*inputs, cwd=tmp_path)]


@pytest.mark.parametrize("words, message", [
    ("out.1000 out.2000 --sizes 1000,2000", "at least three sizes"),
    ("out.1000 out.2000 --sizes 1,2,4", "one input for each of its 3 sizes, and there are 2"),
    ("out.1000 out.2000 out.4000 --sizes 1,2,2.0", "2.0 twice"),
    ("out.1000 out.2000 out.4000 --sizes 1,2,big", "numbers above 0"),
    ("out.1000 out.2000 stacks --sizes 1,2,4", "three whole profiles from one tool"),
    ("out.4000 out.1000 out.2000 --sizes 1,2,4 --strict", "in the order of the inputs"),
])
def test_sizes_that_cannot_be_right(tmp_path, words, message):
    write_profiles(tmp_path, CHEAP_SQUARE)
    (tmp_path / "stacks").write_text("main;f 10\n")
    assert message in linelight("top", *words.split(), cwd=tmp_path, status=2).stderr


def test_the_budget(tmp_path):
    inputs = write_profiles(tmp_path, {**CHEAP_SQUARE, "start": (1, lambda n: 1e9)})
    assert "grows as n^1.00 from size 1000 to 8000" in check(
        tmp_path, inputs, "Ir n^1 function parse", 0)
    assert "is constant" in check(tmp_path, inputs, "Ir n^0 function start", 0)
    check(tmp_path, inputs, "Ir n^2 function search", 0)
    for rule in ["Ir n^1.99 function s*", "Ir n^1.1", "Ir n^1.1 file app.c",
                 "Ir n^1.2 inclusive function search"]:
        assert re.search(r"n² +line +app.c:20 +statement_20", check(tmp_path, inputs, rule, 1))
    assert "no function matches" in check(tmp_path, inputs, "Ir n^2 function gone", 2)
    assert "three sizes" in check(tmp_path, ["out.1000"], "Ir n^2", 2)
    assert "is not a limit" in check(tmp_path, inputs, "Ir n^", 2)
    (row,) = table("check", *inputs, "--budget", "Ir n^2 function search", cwd=tmp_path)
    assert (row["result"], float(row["growth"])) == ("met", 2)


def test_the_budget_on_steps_mixtures_and_explosions(tmp_path):
    steps = {"push": (3, lambda n: 2 ** math.ceil(math.log2(n)))}
    assert "in steps" in check(tmp_path, write_profiles(tmp_path, steps, [1000, 2000, 5000]),
                               "Ir n^1.2", 2)
    mixture = {"parse": (5, lambda n: 1e7 + 900 * n), "search": (20, square)}
    check(tmp_path, write_profiles(tmp_path, mixture, SIZES[:3]), "Ir n^1.2", 1)
    explosion = {"fib": (3, lambda n: 1.618 ** n)}
    check(tmp_path, write_profiles(tmp_path, explosion, [10, 20, 30, 40]), "Ir n^3", 1)


@pytest.mark.parametrize("largest, words, status", [(6400, "n²", 1), (8, "", 2)])
def test_samples_are_fitted_only_if_there_are_enough(tmp_path, largest, words, status):
    for n in SIZES:
        count = math.ceil(largest * (n / 8000) ** 2)
        (tmp_path / f"s.{n}").write_text(f"main;search {count}\n")
    inputs = [*(f"s.{n}" for n in SIZES), "--sizes", LIST]
    assert table("top", *inputs, cwd=tmp_path)[0]["growth_words"] == words
    check(tmp_path, inputs, "samples n^1.2", status)


def test_archives_diff_history_and_the_page(tmp_path):
    mended = {**CHEAP_SQUARE, "search": (20, lambda n: 10 * n)}
    for name, functions, sizes in [("old", {"search": (20, square)}, SIZES), ("new", mended, SIZES),
                                   ("less", mended, SIZES[:3])]:
        linelight("archive", *write_profiles(tmp_path, functions, sizes, name),
                  "-o", f"{name}.tar.gz", cwd=tmp_path)
    shown = linelight("diff", "old.tar.gz", "new.tar.gz", cwd=tmp_path).stdout
    assert "before: n² in all; n² in app.c:20." in shown and "now: n in all." in shown
    assert "largest size was '8000' and is '4000'" in linelight(
        "diff", "new.tar.gz", "less.tar.gz", cwd=tmp_path).stderr
    rows = table("history", "old.tar.gz", "new.tar.gz", cwd=tmp_path)
    assert [row["growth_words"] for row in rows] == ["n²", "n"]
    assert "has its own sizes" in linelight("top", "old.tar.gz", "new.tar.gz", "less.tar.gz",
                                            "--sizes", "1,2,4", cwd=tmp_path, status=2).stderr
    linelight("report", "old.tar.gz", "-o", "page.html", cwd=tmp_path)
    page = (tmp_path / "page.html").read_text()
    assert '<td class="growth">n²</td>' in page
    assert "<title>app.c:20: 187,500 at 1,000</title>" in page


@pytest.mark.parametrize("label", ["{} n={}", "BM_{}/{}", "./{} {}", "{} (size: {})"])
def test_timings_with_a_size(tmp_path, label):
    rows = [f'"{label.format(name, n)}",{ms(n) * drift:.4f}\n'
            for name, ms in [("scan", lambda n: 3 + n / 10), ("pairs", lambda n: 3 + n * n / 1e4)]
            for n in SIZES for drift in (0.99, 1, 1.01)]
    (tmp_path / "t.csv").write_text("label,time_ms\n" + "".join(rows))
    assert [row["growth_words"] for row in table("timings", "t.csv", cwd=tmp_path)] == (
        ["~n"] * 4 + ["n²"] * 4)
    assert re.match(r"\S*scan grows as ~n; \S*pairs grows as n²\.",
                    linelight("timings", "t.csv", cwd=tmp_path).stdout)


@pytest.mark.parametrize("label", ["version {}", "threads={}", "v{}000"])
def test_other_numbers_are_no_sizes(tmp_path, label):
    rows = "".join(f"{label.format(n)},{n * 100}.123\n" for n in (1, 2, 4, 8, 16))
    (tmp_path / "t.csv").write_text("label,time_ms\n" + rows)
    assert "growth" not in table("timings", "t.csv", cwd=tmp_path)[0]


PROGRAM = """#include <algorithm>
#include <cstdlib>
#include <unordered_map>
#include <vector>
static int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int main(int, char **argv) {
    int n = atoi(argv[1]), found = 0;
    std::vector<int> ids;
    std::unordered_map<int, int> counts;
    for (int i = 0; i < n; i++)
        ids.push_back(i * 7919 % 10007);
    for (int id : ids)
        counts[id]++;
    for (int i = 0; i < n; i += 25)
        found += std::find(ids.begin(), ids.end(), ids[i]) != ids.end();
    qsort(ids.data(), ids.size(), sizeof(int), compare);
    return !found;
}
"""
REAL_SIZES = [1000, 2000, 4000, 5000, 8000]


@samples.once
def containers(folder):
    (folder / "ids.cpp").write_text(PROGRAM)
    run("g++", "-O2", "-g", "ids.cpp", "-o", "ids", cwd=folder)
    for n in REAL_SIZES:
        run("valgrind", "-q", "--tool=callgrind", "--dump-instr=yes",
            f"--callgrind-out-file=out.{n}", "./ids", n, cwd=folder)


@pytest.mark.parametrize("sizes", [SIZES, [1000, 2000, 5000]])
@pytest.mark.parametrize("own", [[], ["--own"]])
def test_only_the_search_is_quadratic(sizes, own):
    require("g++", "valgrind")
    folder = containers()
    inputs = [*(f"out.{n}" for n in sizes), "--sizes", ",".join(map(str, sizes)), *own]
    rows = {int(row["line"]): row for row in table("annotate", *inputs, cwd=folder)
            if row["file"].endswith("ids.cpp")}
    search, push, count, sort = (line_of(folder / "ids.cpp", text) for text in [
        "std::find", "push_back", "counts[id]", "qsort"])
    assert rows[search]["growth_words"] == "n²"
    assert rows[sort]["growth_words"] == "n log n"
    for line in (push, count):
        assert float(rows[line]["growth"] or 1) < 1.2
        assert sizes != SIZES or rows[line]["growth_words"] in ("n", "~n")
    assert [each["line"] for each in findings(*inputs, cwd=folder)
            if each["kind"] == "growth"] == [search]


SHIFT = """#include <stdlib.h>
#include <string.h>
static char queue[1 << 20];
int main(int count, char **words) {
    size_t n = atoi(words[1]);
    for (int i = 0; i < 20; i++)
        memmove(queue, queue + 4096 + count, n);
    memset(queue, count, n);
    return !queue[0];
}
"""


def test_copies_stay_linear_where_glibc_changes_its_method(tmp_path):
    require("gcc", "valgrind")
    (tmp_path / "shift.c").write_text(SHIFT)
    run("gcc", "-O2", "-g", "-static", "shift.c", "-o", "shift", cwd=tmp_path)
    linelight("record", "--sizes", "1024,8192,65536", "-o", "run", "--", "./shift", "{size}",
              cwd=tmp_path)
    rows = {row["line"]: row for row in table("annotate", "run", cwd=tmp_path)
            if row["file"].endswith("shift.c")}
    assert [float(rows[line]["growth"]) for line in "78"] == pytest.approx([1, 1], abs=0.05)


def test_instructions_are_fitted_whatever_ranks(tmp_path):
    write_profiles(tmp_path, CHEAP_SQUARE)
    for n in SIZES:
        (tmp_path / f"heap.{n}").write_text(
            "desc: (none)\ncmd: ./app\ntime_unit: i\n#-----------\nsnapshot=0\n#-----------\n"
            f"time=1\nmem_heap_B={n * n}\nmem_heap_extra_B=0\nmem_stacks_B=0\nheap_tree=peak\n"
            f"n1: {n * n} (heap allocation functions) malloc/new/new[], --alloc-fns, etc.\n"
            f" n0: {n * n} 0x1139: table (app.c:3)\n")
        linelight("archive", f"out.{n}", f"heap.{n}", "-o", f"{n}.zip", cwd=tmp_path)
    found = findings(*(f"{n}.zip" for n in SIZES), "--sizes", LIST, "--event", "peak-bytes",
                     cwd=tmp_path)
    hints = {each["line"]: each["hint"] for each in found if each["kind"] == "growth"}
    assert sorted(hints) == [3, 20]
    assert "append in place" in hints[3] and "hash set" in hints[20]
