"""Threads and times: how they are read and saved, and the questions that they answer."""
import json
import re
import shutil
import xml.etree.ElementTree as ElementTree

import pytest

import samples
from harness import (FIXTURES, PERF_RECORD, by_function, by_line, line_of, linelight, require,
                     require_perf, run, table)

MS = 1000000


def sample(thread, tid, ms, frames, chained=True):
    """One millisecond, `ms` after the first sample. `frames` are names, outermost first."""
    heading = f"{thread} 70/{tid} [001] {500 + ms / 1000:.6f}: {MS} cpu-clock:"
    lines = [f"{0x1000 + sum(name.encode()):16x} {name}+0x1 (/opt/mill)"
             for name in reversed(frames)]
    if not chained:
        return f"{heading}  {lines[0]}\n"
    return heading + "\n" + "".join(f"\t{line}\n" for line in lines) + "\n"


def mill(chained=True, seconds=3):
    """Every 10 ms: the main thread loads for a second, and then two workers grind."""
    text = ""
    for ms in range(0, seconds * 1000, 10):
        if ms < 1000:
            text += sample("mill", 70, ms, ["main", "load"], chained)
        else:
            text += sample("worker 1", 71, ms, ["work", "grind"], chained)
            text += sample("worker 2", 72, ms + 3, ["work", "sift"], chained)
    return text


@pytest.mark.parametrize("chained", [True, False])
@pytest.mark.parametrize("seconds, step", [(2, 5 * MS), (30, 100 * MS)])
def test_a_saved_run_has_threads_and_a_bounded_number_of_times(chained, seconds, step):
    saved = linelight("export", "-", "--to", "xml", stdin=mill(chained, seconds)).stdout
    profile = ElementTree.fromstring(saved).find("profile")
    assert int(profile.get("time-step")) == step
    sets = [each.attrib for each in profile.iter("labels") if each.get("thread")]
    assert {(each["thread"], each["pid"], each["tid"]) for each in sets} == {
        ("mill", "70", "70"), ("worker 1", "70", "71"), ("worker 2", "70", "72")}
    assert {int(each.get("time", 0)) for each in sets} == set(
        range(0, seconds * 1000 * MS, max(step, 10 * MS)))
    assert linelight("export", "-", "--to", "xml", stdin=saved).stdout == saved


def by_thread(*arguments, **options):
    rows = table("top", *arguments, "--by", "thread", "--limit", "0", **options)
    return {(row["thread"], row["tid"]): int(row["self"]) for row in rows}


def milliseconds(text, *options):
    found = by_function("-", *options, stdin=text)
    return {name: cost / MS for name, cost in found.items() if cost}


def as_saved(text):
    return linelight("export", "-", "--to", "xml", stdin=text).stdout


@pytest.fixture(scope="module", params=["chains", "flat", "saved chains", "saved flat"])
def any_mill(request):
    text = mill(chained="chains" in request.param)
    return as_saved(text) if "saved" in request.param else text


def test_top_has_a_row_for_each_thread(any_mill):
    assert list(by_thread("-", stdin=any_mill).items()) == [
        (("worker 1", "71"), 200 * MS), (("worker 2", "72"), 200 * MS), (("mill", "70"), 100 * MS)]


@pytest.mark.parametrize("options, expected", [
    (["--thread", "71"], {"grind": 200}),
    (["--thread", "mill"], {"load": 100}),
    (["--thread", "worker*"], {"grind": 200, "sift": 200}),
    (["--thread", "mill", "--thread", "worker 2"], {"load": 100, "sift": 200}),
    (["--time", "0.5-1.5"], {"load": 50, "grind": 50, "sift": 50}),
    (["--time", "-1"], {"load": 100}),
    (["--time", "2.5-"], {"grind": 50, "sift": 50}),
    (["--time", "900-1100ms", "--thread", "72"], {"sift": 10}),
])
def test_a_thread_or_a_time_keeps_its_cost(any_mill, options, expected):
    assert milliseconds(any_mill, *options) == expected


def test_labels_give_no_callers_to_samples_without_chains():
    for options in [], ["--thread", "71"]:
        rows = table("top", "-", *options, stdin=as_saved(mill(chained=False)))
        assert {row["inclusive"] for row in rows} == {""}


def test_threads_outlast_the_other_filters():
    assert by_thread("-", "--focus", "work", "--hide", "grind", stdin=mill()) == {
        ("worker 1", "71"): 200 * MS, ("worker 2", "72"): 200 * MS}
    assert len(by_thread("-", "--own", stdin=mill(chained=False))) == 3


def test_shards_add_up_by_thread_with_chains_or_without(tmp_path):
    for chained in True, False:
        (tmp_path / f"{chained}.txt").write_text(mill(chained))
    (tmp_path / "mixed.txt").write_text(mill(False) + mill(True))
    for inputs in ["True.txt", "False.txt"], ["False.txt", "True.txt"], ["mixed.txt"]:
        assert by_thread(*inputs, cwd=tmp_path)["worker 1", "71"] == 400 * MS
        assert by_function(*inputs, "--thread", "72", cwd=tmp_path)["sift"] == 400 * MS


def test_a_thread_goes_by_its_last_name():
    text = sample("mill", 70, 0, ["main"]) + "".join(
        sample("mill" if ms < 3 else "reader", 71, ms, ["read"]) for ms in range(1, 9))
    assert by_thread("-", stdin=text) == {("reader", "71"): 8 * MS, ("mill", "70"): MS}
    assert milliseconds(text, "--thread", "mill") == {"main": 1}


def test_a_window_is_exact_on_samples_and_a_saved_run_says_how_it_rounds():
    text = mill(seconds=30)
    window = ["--time", "20.001-20.232"]
    assert milliseconds(text, *window) == {"grind": 23, "sift": 23}
    assert "steps of" not in linelight("top", "-", *window, stdin=text).stderr
    saved = as_saved(text)
    assert milliseconds(saved, *window) == {"grind": 20, "sift": 20}
    done = linelight("top", "-", *window, stdin=saved)
    assert "taken as 20 to 20.2 s" in done.stdout and "steps of 100 ms" in done.stderr
    assert milliseconds(saved, "--time", "20.01-20.02") == {"grind": 10, "sift": 10}


@pytest.mark.parametrize("window", ["1", "2-1", "1-1", "-", "-0", "1,2", "a-b", "1-2-3", "1-2kg"])
def test_a_window_that_is_none_is_refused(window):
    assert "FROM-TO" in linelight("top", "-", "--time", window, stdin=mill(), status=2).stderr


def test_what_cannot_answer_is_left_out_or_refused(tmp_path):
    (tmp_path / "mill.txt").write_text(mill())
    (tmp_path / "mill.folded").write_text("main;load 5\n")
    for options in ["--thread", "71"], ["--time", "1-2"], ["--by", "thread"]:
        done = linelight("top", "mill.folded", *options, cwd=tmp_path, status=2)
        assert re.search("the folded profile has no (threads|times)", done.stderr)
    both = ["top", "mill.folded", "mill.txt"]
    assert "without folded" in linelight(*both, "--thread", "71", cwd=tmp_path).stdout
    assert "Ranked by perf" in linelight(*both, "--by", "thread", cwd=tmp_path).stdout
    assert "matches no thread" in linelight(*both, "--thread", "9", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize("form", ["text", "md"])
def test_the_table_of_threads_sums_what_it_cuts_off(form):
    text = linelight("top", "-", "--by", "thread", "--limit", "1", "--format", form,
                     stdin=mill()).stdout
    assert re.search(r"worker 1[ |]+71[ |]+200 ms[ |]+40.0%.*1.00-3.00 s[ |]+grind \(100%\)", text)
    assert re.search(r"\(2 more threads\)[ |]+300 ms[ |]+60.0%", text)


def heights(outline):
    return [100 - int(y) for y in re.findall(r"V(\d+)h1", outline)]


def test_a_report_shows_when_each_thread_ran(tmp_path):
    text = "".join(sample("<i>first", 70, ms, ["main"]) for ms in range(480))
    text += "".join(sample("second", 71, ms, ["work"]) for ms in range(480, 960, 2))
    linelight("report", "-", "-o", tmp_path / "page.html", stdin=text)
    page = (tmp_path / "page.html").read_text()
    section = page.split('<section id="threads">')[1].split("</section>")[0]
    first, second = map(heights, re.findall(r'<path d="([^"]*)"', section))
    half = len(first) // 2
    assert set(first[:half - 1]) == {100} and set(first[half + 1:]) == {0}
    assert set(second[:half - 1]) == {0} and set(second[half + 1:-1]) <= set(range(45, 56))
    assert "&lt;i&gt;first" in section
    assert "## Threads" in linelight("report", "-", "--format", "md", stdin=text).stdout
    for name in "one.html", "one.md":
        linelight("report", "-", "-o", tmp_path / name, "--thread", "71", stdin=text)
        alone = (tmp_path / name).read_text()
        assert 'id="threads"' not in alone and "## Threads" not in alone


def imbalances(*arguments, **options):
    found = json.loads(linelight("summary", *arguments, "--format", "json", **options).stdout)
    return [each for each in found["findings"] if each["kind"] == "imbalance"]


def schedule(*threads):
    """Each thread is (first ms, last ms, frames), and runs all of that time."""
    return "".join(sample("mill", 70 + number, ms, frames)
                   for ms in range(max(end for _, end, _ in threads))
                   for number, (start, end, frames) in enumerate(threads) if start <= ms < end)


JOINS = (0, 2, ["main", "spawn"])


def test_imbalance_names_the_thread_and_what_it_does_alone():
    text = schedule(JOINS, (0, 500, ["work", "grind"]), *[(0, 100, ["work", "sift"])] * 3)
    (found,) = imbalances("-", stdin=text)
    assert found["text"] == ("Thread 71 (mill) has 62% of CPU time, the next only 12%, and works "
                             "alone for 80% of the run; its costliest function is grind")
    assert not imbalances("-", "--ignore", "spawn", stdin=text)


def test_imbalance_sees_a_serial_stretch_before_the_workers():
    (found,) = imbalances("-", stdin=schedule((0, 400, ["main", "load"]),
                                              *[(400, 500, ["work", "sift"])] * 2))
    assert found["function"] == "load"


@pytest.mark.parametrize("threads", [
    [(0, 400, ["main", "grind"])],
    [JOINS, (0, 400, ["work", "grind"])],
    [JOINS, (0, 400, ["work", "grind"]), (0, 9, ["log", "write"])],
    [JOINS, *[(0, 200, ["work", "grind"])] * 4],
    [JOINS, *[(200 * turn, 200 * turn + 200, ["work", "grind"]) for turn in range(3)]],
    [(0, 400, ["main", "feed"]), *[(ms, ms + 20, ["work"]) for ms in range(0, 400, 20)]],
    [(0, 50, ["work"]), (0, 5, ["work"])],
], ids=["one thread", "one worker", "a helper", "balanced", "on one core", "tasks", "few samples"])
def test_no_imbalance_in(threads):
    assert not imbalances("-", stdin=schedule(*threads))


CREW = FIXTURES / "programs" / "threads" / "crew.c"


def build_crew(folder):
    shutil.copy(CREW, folder)
    run("gcc", "-O2", "-g", "-fno-omit-frame-pointer", "-pthread", "crew.c", "-o", "crew",
        cwd=folder)


@samples.once
def sampled_crew(folder):
    build_crew(folder)
    run(*PERF_RECORD, "-F", "2000", "-g", "-o", "perf.data",
        "./crew", 200000000, 20000000, 20000000, cwd=folder)


@samples.once
def counted_crew(folder):
    build_crew(folder)
    for name, options in ("whole", []), ("apart", ["--separate-threads=yes"]):
        run("valgrind", "-q", "--tool=callgrind", f"--callgrind-out-file={name}", *options,
            "./crew", 2000000, 100000, 100000, cwd=folder)


@pytest.fixture(scope="module")
def crew():
    require("gcc")
    require_perf()
    return sampled_crew()


def perf_threads(folder, *options):
    """{tid: sum of periods}. perf's key for a thread is "pid"."""
    text = run("perf", "report", "--stdio", "--no-children", "-g", "none", "--sort", "pid",
               "--show-total-period", "-i", "perf.data", *options, cwd=folder).stdout
    return {tid: int(period) for period, tid in re.findall(r"% +(\d+) +(\d+):", text)}


def costs_by_tid(*arguments, **options):
    return {tid: cost for (_, tid), cost in by_thread(*arguments, **options).items()}


def test_threads_are_those_of_perf_report(crew):
    expected = perf_threads(crew)
    assert len(expected) >= 3 and costs_by_tid("perf.data", cwd=crew) == expected
    tid = max(expected, key=expected.get)
    assert sum(by_function("perf.data", "--thread", tid, cwd=crew).values()) == expected[tid]


def test_a_window_is_that_of_perf_report(crew):
    text = run("perf", "script", "-i", "perf.data", "--ns", "-F", "time", cwd=crew).stdout
    times = [int(each.replace(".", "")) for each in re.findall(r"[\d.]+", text)]
    # Midway in gaps between samples, as perf includes both ends and prints microseconds.
    gaps = [(a + b) // 2 for a, b in zip(times, times[1:]) if b - a > 10000]
    ends = gaps[len(gaps) // 10], gaps[len(gaps) // 2]
    expected = perf_threads(crew, "--time", ",".join(f"{end / 1e9:.9f}" for end in ends))
    window = "-".join(f"{(end - times[0]) / 1e9:.9f}" for end in ends)
    assert expected and costs_by_tid("perf.data", "--time", window, cwd=crew) == expected


def test_imbalance_names_the_line_of_a_real_program(crew):
    (found,) = imbalances("perf.data", cwd=crew)
    assert (found["function"], found["line"]) == ("churn", line_of(CREW, "1664525"))


def test_callgrinds_files_for_each_thread_give_threads():
    require("gcc", "valgrind")
    folder = counted_crew()
    files = sorted(folder.glob("apart-*"))
    assert costs_by_tid(*files) == {
        str(int(path.name[-2:])): int(re.search(r"^totals: (\d+)", path.read_text(), re.M)[1])
        for path in files}
    assert "own file alone" in linelight("top", *files, "--thread", "2", status=2).stderr


def test_a_threads_work_is_not_charged_to_the_code_that_started_it():
    require("gcc", "valgrind")
    folder = counted_crew()
    worked = by_function("whole", column="inclusive", cwd=folder)["work"]
    assert sum(by_function("whole", "--focus", "main", cwd=folder).values()) < worked / 100
    for hidden in [], ["--library", "work", "--library", "churn"]:
        lines = by_line("whole", "--own", *hidden, column="inclusive", cwd=folder)
        assert lines[str(folder / "crew.c"), line_of(CREW, "pthread_create")] < worked / 100
