"""history, on a program that is edited between real runs, and on small written profiles."""
import json
import os
import re
import subprocess
from html.parser import HTMLParser

import pytest

from harness import LINELIGHT, linelight, run, table

DAY = 86400
SOURCE = """\
static long spin(long rounds)
{
    long sum = 0;
    for (long i = 0; i < rounds; i++)
        sum += i * i;
    return sum;
}

int main(void)
{
    return spin(100000) == 1;
}
"""


class Page(HTMLParser):
    """The ids and links of a page, and each chart's caption, axis, line and points."""

    def __init__(self, path):
        super().__init__()
        self.html = path.read_text()
        self.ids, self.links, self.tags, self.charts = [], [], set(), []
        self.text, self.inside = "", None
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        got = dict(attributes)
        self.tags.add(tag)
        self.ids += [got["id"]] if "id" in got else []
        self.links += [got["href"]] if tag == "a" else []
        self.inside = (tag, got)
        if tag == "figure":
            self.charts.append({"name": None, "ticks": {}, "heights": [], "titles": []})
        elif tag == "circle":
            self.charts[-1]["heights"].append(100 - float(got["cy"][:-1]))
        elif tag == "path":
            self.charts[-1]["path"] = got["d"]

    def handle_endtag(self, tag):
        self.inside = None

    def handle_data(self, data):
        self.text += data
        if not self.inside or not self.charts:
            return
        (tag, got), chart = self.inside, self.charts[-1]
        if tag == "b" and chart["name"] is None:
            chart["name"] = data
        elif tag == "title":
            chart["titles"].append(data)
        elif tag == "text" and got.get("class") == "cost":
            chart["ticks"][data] = 100 - float(got["y"][:-1])

    def chart(self, name):
        (chart,) = [chart for chart in self.charts if chart["name"] == name]
        return chart

    def costs(self, name):
        return [title.split("\n")[1].split(", ")[0] for title in self.chart(name)["titles"]]


def page_of(folder, *arguments):
    linelight("history", *arguments, "-o", folder / "history.html")
    page = Page(folder / "history.html")
    assert len(page.ids) == len(set(page.ids))
    assert {link[1:] for link in page.links} <= set(page.ids)
    return page


def rows_of(*arguments):
    return json.loads(linelight("history", *arguments, "--format", "json").stdout)["rows"]


def callgrind(folder, name, costs, command="./prog"):
    lines = "".join(f"fn={function}\n1 {cost}\n" for function, cost in costs.items())
    (folder / name).write_text(f"# callgrind format\ncmd: {command}\nevents: Ir\nfl=a.c\n{lines}")
    return folder / name


def series(folder, *runs):
    return [callgrind(folder, f"{number}.out", costs) for number, costs in enumerate(runs)]


def folded(folder, name, samples):
    (folder / name).write_text(f"main;work {samples}\n")
    return folder / name


def archive(profile, day, *options):
    path = profile.with_suffix(".tar.gz")
    linelight("archive", profile, "-o", path, *options, cwd=profile.parent,
              env={"SOURCE_DATE_EPOCH": str(day * DAY)})
    return path


@pytest.fixture(scope="module")
def edits(tmp_path_factory):
    """Real runs: the original, with file and function renamed, and with three times the work."""
    top = tmp_path_factory.mktemp("edits")
    renamed = SOURCE.replace("spin", "whirl")
    versions = ("a.c", SOURCE), ("b.c", renamed), ("b.c", renamed.replace("100000", "300000"))
    for day, (name, source) in enumerate(versions):
        (top / name).write_text(source)
        run("gcc", "-g", "-O0", name, "-o", "prog", cwd=top)
        linelight("record", "--with", "callgrind", "-o", f"run{day}", "--", "./prog", cwd=top,
                  env={"SOURCE_DATE_EPOCH": str(day * DAY)})
        (top / name).unlink()
    return [archive(top / "run0", 9, "--label", "start"), top / "run1", archive(top / "run2", 9)]


def test_totals_are_callgrinds_own(edits):
    expected = []
    for day in range(3):
        (output,) = (edits[1].parent / f"run{day}").rglob("callgrind*")
        expected.append(re.search(r"^totals: (\d+)", output.read_text(), re.M)[1])
    rows = table("history", *reversed(edits))
    assert list(rows[0]) == "label date commit tool event total".split()
    assert [row["total"] for row in rows] == expected
    assert [row["label"] for row in rows] == ["start", "run1", "run2.tar.gz"]
    assert rows[1]["date"] == "1970-01-02T00:00:00Z"


def test_page_follows_a_renamed_function_and_shows_each_diff(edits, tmp_path):
    page = page_of(tmp_path, *edits)
    first, second, third = page.chart("whirl")["heights"]
    assert first == second and third == pytest.approx(3 * first, rel=0.01)
    assert "b.c, was spin" in page.text and "with 1 jump." in page.text
    assert page.html.count('<details class="step">') == 2
    assert "return whirl(300000) == 1;" in page.text
    assert any(link.startswith("#step-3-") for link in page.links)
    assert page.html.count("<script") == page.html.count("<script>") == 1
    assert " src=" not in page.html
    assert "Error" not in run("tidy", "-q", "-e", tmp_path / "history.html", status=None).stderr


def test_a_folder_gets_an_index(edits, tmp_path):
    linelight("history", *edits, "-o", f"{tmp_path}/site/", "--title", "Spin")
    assert "<h1>Spin</h1>" in (tmp_path / "site" / "index.html").read_text()


def test_ties_and_undated_runs_keep_their_places(tmp_path):
    late, plain, tie, other = series(tmp_path, *({"f": cost} for cost in (1, 2, 3, 4)))
    rows = table("history", archive(late, 5), plain, archive(other, 1), archive(tie, 1))
    assert [row["total"] for row in rows] == ["4", "2", "3", "1"]
    assert (rows[1]["label"], rows[1]["date"]) == ("1.out", "")


@pytest.mark.parametrize("form", ["text", "tsv"])
def test_a_damaged_archive_is_an_error(edits, tmp_path, form):
    (tmp_path / "cut.tar.gz").write_bytes(edits[0].read_bytes()[:-200])
    done = linelight("history", *edits, tmp_path / "cut.tar.gz", "--format", form, status=2)
    assert "cut.tar.gz" in done.stderr and not done.stdout


@pytest.mark.parametrize("arguments, message", [
    (["-"], "cannot be a pipe"), (["--jump", "much"], "--jump takes a percentage"),
    (["--event", "ir"], "did you mean 'Ir'"), (["missing.zip"], "missing.zip")])
def test_bad_usage(tmp_path, arguments, message):
    runs = series(tmp_path, {"f": 1})
    assert message in linelight("history", *runs, *arguments, status=2).stderr


def test_a_gmon_file_must_be_saved_first(tmp_path):
    (tmp_path / "a.c").write_text(SOURCE.replace("100000", "50000000"))
    run("gcc", "-g", "-pg", "a.c", cwd=tmp_path)
    run("./a.out", cwd=tmp_path)
    assert "the very build" in linelight("history", "gmon.out", cwd=tmp_path, status=2).stderr
    assert table("history", archive(tmp_path / "gmon.out", 1))[0]["event"] == "seconds"


def test_a_partial_run_says_so(edits, tmp_path):
    (output,) = edits[1].rglob("callgrind*")
    lines = output.read_text().splitlines(keepends=True)
    (tmp_path / "1.out").write_text("".join(lines[:len(lines) // 2]))
    runs = edits[0], archive(tmp_path / "1.out", 2)
    assert "1.tar.gz (partial)" in linelight("history", *runs).stdout
    assert "1.tar.gz" in linelight("history", *runs, "--format", "tsv").stderr


def test_raw_names(tmp_path):
    runs = series(tmp_path, {"_Z4workv": 1}, {"_Z4workv": 9})
    assert "work() (a.c): +8" in linelight("history", *runs).stdout
    assert "_Z4workv (a.c): +8" in linelight("history", *runs, "--raw-names").stdout


def test_the_threshold_of_a_jump(tmp_path):
    runs = series(tmp_path, *({"f": cost} for cost in (1000, 1020, 1040, 520, 0, 7)))
    assert [row["jump"] for row in rows_of(*runs)] == [False, True, False, True, True, True]
    assert [row["jump"] for row in rows_of(*runs, "--jump", "60%")] == [False] * 4 + [True] * 2
    text = linelight("history", *runs).stdout
    assert re.search(r"1,020 +▲ \+2\.0%", text) and re.search(r"1,040 +\+2\.0%", text)
    assert re.search(r"520 +▼ -50\.0%", text) and "f (a.c): -520, from 1,040 to 520" in text


def test_sampled_noise_is_no_jump(tmp_path):
    runs = [folded(tmp_path, f"{n}.folded", n) for n in (20, 28, 2000, 2800)]
    assert [(row["verdict"], row["jump"]) for row in rows_of(*runs)] == [
        (None, False), ("noise", False), ("worse", True), ("worse", True)]
    assert "(+40.0%)" in linelight("history", *runs).stdout


def test_counters_are_events_and_may_vary(tmp_path):
    runs = []
    for time, switches in ("1000.50", 2), ("1200.00", 5), ("2400.00", 500):
        runs.append(tmp_path / f"{switches}.stat")
        runs[-1].write_text(
            " Performance counter stats for './prog':\n\n"
            f"  {time} msec task-clock\n  {switches}      context-switches\n"
            "  <not supported>      cycles\n\n"
            f"  0.00{switches} seconds time elapsed\n")
    rows = rows_of(*runs)
    by_event = {event: [(row["total"], row["jump"]) for row in rows if row["event"] == event]
                for event in ("task-clock", "context-switches", "cycles", "elapsed")}
    assert by_event == {"task-clock": [(1000.5, False), (1200, False), (2400, True)],
                        "context-switches": [(2, False), (5, False), (500, True)],
                        "cycles": [(None, False)] * 3,
                        "elapsed": [(0.002, False), (0.005, False), (0.005, False)]}
    assert page_of(tmp_path, *runs).costs("context-switches") == ["2", "5", "500"]


def test_absent_is_not_zero(tmp_path):
    first, last = series(tmp_path, {"f": 100}, {"f": 150})
    runs = first, folded(tmp_path, "between", 9), last
    assert [row["event"] for row in table("history", *runs)] == ["Ir", "samples", "Ir"]
    assert [row["total"] for row in table("history", *runs, "--event", "Ir")] == ["100", "", "150"]
    assert re.search(r"150 +▲ \+50\.0%", linelight("history", *runs).stdout)
    page = page_of(tmp_path, *runs)
    assert page.costs("Ir") == page.costs("f") == ["100", "150"]
    assert "L" not in page.chart("Ir")["path"]
    ranked = linelight("history", *runs, "--event", "folded:samples").stdout
    assert ranked.startswith("folded's samples is 9")


def test_heights_are_in_proportion(tmp_path):
    chart = page_of(tmp_path, *series(tmp_path, {"f": 300}, {"f": 310}, {"f": 100})).chart("Ir")
    assert chart["ticks"] == {"0": 0, "100": 25, "200": 50, "300": 75, "400": 100}
    assert chart["heights"] == [75, 77.5, 25]


def test_a_function_is_followed_through_clones_and_absence(tmp_path):
    page = page_of(tmp_path, *series(
        tmp_path, {"f": 1, "main": 900}, {"f.isra.0": 500, "main": 900}, {"main": 900},
        {"main": 900}, {"f": 300, "f.part.0": 100, "main": 900}))
    assert page.costs("f") == ["1", "500", "0", "0", "400"]


def test_a_function_too_small_to_keep_is_not_drawn_as_zero(tmp_path):
    crowd = {f"g{number}": 5 for number in range(1100)}
    runs = series(tmp_path, {"f": 1, **crowd}, {"f": 9000, **crowd})
    assert page_of(tmp_path, *runs).costs("f") == ["9,000"]


def test_labels_stay_text(tmp_path):
    label = "=</title><script>\"|`x`\x1b[31m"
    runs = [archive(profile, 1, "--label", label)
            for profile in series(tmp_path, {"<img>": 1}, {"<img>": 9})]
    page = page_of(tmp_path, *runs)
    assert page.html.count("<script") == 1 and "img" not in page.tags
    assert label[:22] in page.chart("Ir")["titles"][0]
    assert "\x1b" not in linelight("history", *runs).stdout
    assert "\"'=<" in linelight("history", *runs, "--format", "csv").stdout
    markdown = linelight("history", *runs, "--format", "md").stdout
    html = run("cmark-gfm", "-e", "table", "--unsafe", stdin=markdown).stdout
    assert "<script" not in html and "<img" not in html and html.count("<td") == 12


def test_runs_that_differ_are_doubted_once(tmp_path):
    runs = [callgrind(tmp_path, f"{n}.out", {"f": 5}, f"./prog {n % 2}") for n in range(4)]
    assert linelight("history", *runs).stderr.count("was './prog 0' and is './prog 1'") == 1
    assert not linelight("history", *runs, "--strict", status=2).stdout


def test_a_long_history_keeps_the_largest_diffs(tmp_path):
    runs = series(tmp_path, *({"f": 1000 + n + 5000 * (n >= 3)} for n in range(230)))
    page = page_of(tmp_path, *runs)
    assert page.html.count('<details class="step">') == 229
    assert page.html.count('<div class="diff">') == 200
    assert '<div id="step-4">\n<div class="diff">' in page.html


def test_a_large_edit_is_cut_to_size(tmp_path):
    runs = []
    for day in 1, 2:
        numbers = range(1, 3001)
        (tmp_path / "a.c").write_text("".join(
            f"x{n} = {day if n % 20 == 0 else 0}{' + 1' * 40};\n" for n in numbers))
        (tmp_path / f"{day}.out").write_text("events: Ir\nfl=a.c\nfn=f\n" + "".join(
            f"{n} {day}\n" for n in numbers if n % 20 == 0))
        runs.append(archive(tmp_path / f"{day}.out", day))
    page = page_of(tmp_path, *runs)
    assert 'class="pair changed"' in page.html and len(page.html) < 200_000


def test_memory_does_not_follow_the_number_of_runs(tmp_path):
    lines = "".join(f"{line} 1\n" for line in range(1, 20000))
    (tmp_path / "run").write_text(f"events: Ir\nfl=a.c\nfn=f\n{lines}")

    def peak(count):
        with subprocess.Popen([LINELIGHT, "history"] + [tmp_path / "run"] * count,
                              env={**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=1"},
                              stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    assert peak(80) < 2 * peak(4)


@pytest.mark.parametrize("count", [4, 24])
def test_the_order_given_makes_no_difference(tmp_path, count):
    """In the order of their dates runs are read once, and otherwise twice."""
    runs = []
    for day in range(1, count + 1):
        (tmp_path / "a.c").write_text(f"int f() {{ return {day}; }}\n")
        costs = {"f": 100 * day * day, "g": 700}
        runs.append(archive(callgrind(tmp_path, f"{day}.out", costs, f"./prog {day // 3}"), day))
    forward, backward = linelight("history", *runs), linelight("history", *reversed(runs))
    assert (forward.stdout, forward.stderr) == (backward.stdout, backward.stderr)
    page = page_of(tmp_path, *runs)
    assert page.html == page_of(tmp_path, *reversed(runs)).html
    assert page.costs("f")[:3] == ["100", "400", "900"]
