"""`timings`: each input format, the statistics, the warnings and the pages."""
import csv
import gzip
import json
import math
import re
import shutil
import statistics
from xml.etree import ElementTree

import pytest
from pytest import approx

from harness import FIXTURES, LINELIGHT, ROOT, linelight, require_perf, run, table

TIMINGS = FIXTURES / "timings"
NAMELESS = "standard input"


def rows(*arguments, **options):
    """{(label, clock): row}"""
    return {(row["label"], row["clock"]): row for row in table("timings", *arguments, **options)}


def medians(text, *arguments):
    return {row["label"]: float(row["median_ms"])
            for row in table("timings", "-", *arguments, stdin=text)}


def shown(text, *arguments, **options):
    return linelight("timings", "-", *arguments, stdin=text, **options)


def log(**times):
    return "".join(f"{label}: {time:.6f} ms\n" for label in times for time in times[label])


def assert_sums_up(row, times_ms):
    assert int(row["runs"]) == len(times_ms)
    for column, function in [("median_ms", statistics.median), ("mean_ms", statistics.mean),
                             ("stddev_ms", statistics.stdev)]:
        assert float(row[column]) == approx(function(times_ms), abs=1e-9)


@pytest.mark.parametrize("line, expected", [
    ("sort: 12.5 ms", {"sort": 12.5}),
    ("sort = 12,5ms", {"sort": 12.5}),
    ("sort\t3 us", {"sort": 0.003}),
    ("sort: 3 µs", {"sort": 0.003}),
    ("sort: 250 ns/op", {"sort": 0.00025}),
    ("sort: 1.5e-3 s", {"sort": 1.5}),
    ("sort: .5 Seconds.", {"sort": 500}),
    ("sort: 1.250 s", {"sort": 1250}),
    ("sort: 0,250 s", {"sort": 250}),
    ("sort: 1,234.5 ms", {"sort": 1234.5}),
    ("sort: 1 234,5 ms", {"sort": 1234.5}),
    ("sort: 12 milli seconds", {"sort": 12}),
    ("поиск: 12,5 мс", {"поиск": 12.5}),
    ("sort......5.5 ms", {"sort": 5.5}),
    ("sort took 1.5 seconds", {"sort": 1500}),
    ("sort finished in 1m2.5s", {"sort": 62500}),
    ("sort took 0:01:02.5", {"sort": 62500}),
    ("sort: 1.2 (ms)", {"sort": 1.2}),
    ("sort (ms): 4", {"sort": 4}),
    ("sort time in milliseconds = 4", {"sort time": 4}),
    ("sort_us=4 ok=1", {"sort": 0.004}),
    ("12.5 ms for sort", {"sort": 12.5}),
    ("size 100 250 ms", {"size 100": 250}),
    ("sort: 12.5 ms ± 0.3 ms", {"sort": 12.5}),
    ("sort: 12.5 ± 0.3 ms", {"sort": 12.5}),
    ("sort: 12.5+-0.3ms", {"sort": 12.5}),
    ("sort: (12.5 +/- 0.3) ms", {"sort": 12.5}),
    ("sort: 12.5 (± 0.3) ms", {"sort": 12.5}),
    ("sort: 12.50(30) ms", {"sort": 12.5}),
    ("sort = 0.15D-01 s", {"sort": 15}),
    ("sort took 2 minutes, 3 seconds", {"sort": 123000}),
    ("sort took 1 hour, 2 minutes and 3.5 seconds", {"sort": 3723500}),
    ("sort: 3 seconds and 250 milliseconds", {"sort": 3250}),
    ("sort: 1 seconds, 2345 microseconds", {"sort": 1002.345}),
    ("sort: 0s:250ms", {"sort": 250}),
    ("sec: 1, usec: 2345", {NAMELESS: 1002.345}),
    ("sort sec: 1 usec: 2345", {"sort": 1002.345}),
    ("sort: sec=2 usec=-500", {"sort": 1999.5}),
    ("tv_sec = 1, tv_nsec = 5000", {"tv": 1000.005}),
    ("sort sec: 1, ms: 2, us: 3", {"sort": 1002.003}),
    ("sort sec: 1, ms: 1234", {"sort": 1234}),
    ("sort_s=1, scan_ms=5", {"sort": 1000, "scan": 5}),
    ("sort: 5. ms", {"sort": 5}),
    ("5. ms for sort", {"sort": 5}),
    ("sort: 5.e-3 s", {"sort": 5}),
    ("1. second pass: 4 ms", {"1. second pass": 4}),
    ("sort: 1_000 ms", {"sort": 1000}),
    ("sort: 1_234_567.5 us", {"sort": 1234.5675}),
    ("size 1_000 250 ms", {"size 1_000": 250}),
    ("sort: 5m 3s", {"sort": 303000}),
    ("sort 1M 20 s", {"sort 1M": 20000}),
    ("sort 10m 5 ms", {"sort 10m": 5}),
    ("conv 3d 5 s\nfft 2D: 4 ms", {"conv 3d": 5000, "fft 2D": 4}),
    ("sort: 1 min, 60 s", {"sort": 60000}),
    ("sort: 1d 2h\nthe licence ends in 30 days", {"sort": 26 * 3600e3}),
    ("sort: 2 ms\nsort: <1 ms", {"sort": 2}),
    ("sort: 1500 us (1.5 ms)", {"sort": 1.5}),
    ("host: 12 ms, gpu: 3 ms", {"host": 12, "gpu": 3}),
    ("n=10 old: 12 ms, new: 3 ms", {"n=10 old": 12, "n=10 new": 3}),
    ("2024-05-01 12:00:03,120 [INFO] sort: 2 ms", {"sort": 2}),
    ("\x1b[32msort\x1b[0m: 2 ms", {"sort": 2}),
    ("working 50%\rsort: 2 ms", {"sort": 2}),
    ("Run 1: sort: 2 ms\nsort (run 2): 4 ms", {"sort": 3}),
    ("sort: 5 ms (n=10)\nsort: 50 ms (n=100)", {"sort n=10": 5, "sort n=100": 50}),
    ("sort: 3 ms (83 GFLOPS)\nsort: 4 ms (62 GFLOPS)", {"sort": 3.5}),
    ("Elapsed time: 2 ms", {NAMELESS: 2}),
    ("It took 0.5 seconds to execute", {NAMELESS: 500}),
    ("a: 1,250 ms\nb: 2,5 ms", {"a": 1.25, "b": 2.5}),
    ("a: 1,250 ms\nb: 2.5 ms", {"a": 1250, "b": 2.5}),
])
def test_lines_among_other_output(line, expected):
    before = "Hello, world\nread 12 MB/s\nStart time: 12:00:01\nbest of the 1990s so far\n"
    assert medians(f"{before}{line}\nchecksum: 42\ntimeout: 30 s\n") == approx(expected)


@pytest.mark.parametrize("text, expected", [
    ("label,ms\na,1\nb,2\na,3\n", {"a": 2, "b": 2}),
    ("Results\n\nName;Zeit (s)\n\"a;\"\"b\";1,5\n;\nc;1.234\n", {'a;"b': 1500, "c": 1234000}),
    ('label,time (ms)\na,"1,5"\n', {"a": 1.5}),
    ("label\tvalue\tunit\na\t1\ts\nb\t3\tus\n", {"a": 1000, "b": 0.003}),
    ("label,time\nversion 1,12 ms\nv2,3 s\n", {"version 1": 12, "v2": 3000}),
    ("run,old_ms,new_ms\n1,5,2\n2,7,3\n", {"old": 6, "new": 2.5}),
    ("way,n,time_ms,checksum\na,1,5,9\na,2,7,8\n", {"a n=1": 5, "a n=2": 7}),
    ("label,ms\na,1\nlabel,ms\na,3\n", {"a": 2}),
    ("| name | time |\n|---|---|\n| a | 5 ms |\n", {"a": 5}),
    ("sort 1m2,5s\n", {"sort": 62500}),
    ("sort: 1 s, 250 ms\n", {"sort": 1250}),
    ("time_ms\n1\n2\n", {NAMELESS: 1.5}),
    ("a,1.5,s\nb,2,ms\n", {"a": 1500, "b": 2}),
])
def test_tables(text, expected):
    assert medians(text) == approx(expected)


@pytest.mark.parametrize("text, line, expected", [
    ("starting\nold: 12\nnew: 3,5\n", 2, {"old": 12000, "new": 3500}),
    ("steps: 5\nsort time: 12\n", 2, {"sort time": 12000}),
    ("1.5\n2.5\n", 1, {NAMELESS: 2000}),
    ("label,time\na,1\n", 2, {"a": 1000}),
    ("old,new\n5,2\n", 2, {"old": 5000, "new": 2000}),
    ("v1,15\nv2,2\n", 1, {"v1": 15000, "v2": 2000}),
])
def test_a_unit_is_never_guessed(text, line, expected):
    assert re.search(f":{line}: .*--unit", shown(text, status=2).stderr)
    assert medians(text, "--unit", "s") == expected


@pytest.mark.parametrize("text, expected", [
    ("Serial\nsum: 7 items\nTime: 12 ms\nParallel\nsum: 7 items\nTime: 3 ms\n",
     {"Serial: Time": 12, "Parallel: Time": 3}),
    ("== old ==\n9 ms\n7 ms\n== new ==\n3 ms\n== old ==\n8 ms\n", {"old": 8, "new": 3}),
    ("n = 10\nsort: 1 ms\nn = 100\nsort: 9 ms\n", {"n = 10: sort": 1, "n = 100: sort": 9}),
    ("Sorting\nsort: 1 ms\nOK\nsort: 3 ms\nOK\n", {"sort": 2}),
    ("Hello\nsort: 1 ms\nin order\nsort: 2 ms\nin order\nsort: 3 ms\n", {"sort": 2}),
    ("Run 1\nsort: 1 ms\nRun 2\nsort: 3 ms\n", {"sort": 2}),
    ("Old way\nold: 4 ms\nNew way\nnew: 1 ms\n", {"old": 4, "new": 1}),
])
def test_times_under_different_headings_are_not_repeats(text, expected):
    assert medians(text) == expected


def test_a_printed_unit_outranks_the_option():
    assert medians("threads: 4\na: 2 ms\nb: 3\n", "--unit", "s") == {"a": 2, "b": 3000}


@pytest.mark.parametrize("text, with_point, with_comma", [
    ("a: 1,250 ms\n", {"a": 1250}, {"a": 1.25}),
    ("a: 1.250 ms\nb: 2,5 ms\n", {"a": 1.25, "b": 2.5}, {"a": 1250, "b": 2.5}),
    ("label;ms\na;1.250\n", {"a": 1.25}, {"a": 1250}),
    ("a 1,5\n", {"a 1": 5}, {"a": 1.5}),
])
def test_a_decimal_mark_is_never_guessed(text, with_point, with_comma):
    assert re.search(r":\d: .*--decimal-mark", shown(text, "--unit", "ms", status=2).stderr)
    assert medians(text, "--unit", "ms", "--decimal-mark", "point") == with_point
    assert medians(text, "--unit", "ms", "--decimal-mark", "comma") == with_comma


@pytest.mark.parametrize("text, cause", [
    ("", "found no timings"),
    ("nothing here\n", "found no timings"),
    ("label,ms\na,1\nb,fast\n", ":3: expected a time in column 2, not 'fast'"),
    ("label,ms\na,-1\n", ":2: expected a time"),
    ("label,ms\na,1,5\n", ":2: this row has 3 cells for 2 headings"),
    ("label,time,unit\na,1,days\n", ":2: 'days' is no unit"),
    ("sec: 1, usec: 5000000\n", ":1: warning: left out '1, usec: 5000000', whose parts"),
    ("Seconds : 1\nMilliseconds : 234\n", ":2: '234' may be a part of the time"),
    ("a: 1e300 s\n", "over thirty years"),
    ('{"results": [\n{"command": "a",\n"times": [1,', "bad JSON"),
    ('{"results": [{"command": "a", "times": ["x"]}]}', "not a number"),
    ("Benchmark 1: a\n  Time (mean ± σ):  12.8 ms ±  1.9 ms\n", "--export-json"),
    ("Benchmark   Time   CPU   Iterations\nBM_a  13 ns  12 ns  100\n", "--benchmark_out"),
    ("fib 20      time:   [26.029 us 26.251 us 26.505 us]\n", "Criterion"),
    ("# callgrind format\nevents: Ir\nfn=main\n1 5\n", "linelight diff"),
])
def test_bad_input_is_refused_with_its_cause(text, cause):
    assert cause in shown(text, status=2).stderr


def time_span(ms, mark):
    fields = {"Days": 0, "Hours": 0, "Minutes": ms // 60000, "Seconds": ms // 1000 % 60,
              "Milliseconds": ms % 1000, "Ticks": ms * 10000, "TotalDays": ms / 86400e3,
              "TotalHours": ms / 3600e3, "TotalMinutes": ms / 60e3, "TotalSeconds": ms / 1e3,
              "TotalMilliseconds": ms}
    lines = "".join(f"{name:18}: {value}\r\n" for name, value in fields.items())
    return "\r\n" + lines.replace(".", mark) + "\r\n"


@pytest.mark.parametrize("mark", ".,")
def test_measure_command(mark):
    slow, fast = time_span(61234, mark), time_span(250, mark)
    (row,) = rows("-", stdin=slow + fast).values()
    assert row["clock"] == "wall"
    assert_sums_up(row, [61234, 250])
    assert medians(f"old\n{slow}new\n{fast}") == approx({"old": 61234, "new": 250})
    pasted = f"PS C:\\> Measure-Command {{ a 1 }}\n{slow}PS C:\\> Measure-Command {{ a 2 }}\n{fast}"
    assert medians(pasted) == approx({"a 1": 61234, "a 2": 250})


def test_as_saved_on_windows_and_compressed():
    text = "label;time (µs)\r\na;1,5\r\n"
    for saved in text.encode("utf-16"), text.encode("utf-8-sig"), gzip.compress(text.encode()):
        assert medians(saved) == {"a": 0.0015}


def assert_matches_hyperfine(path):
    results, found = json.loads(path.read_text())["results"], rows(path)
    assert len(found) == len(results) == 2
    for result in results:
        row = found[result["command"], "wall"]
        assert_sums_up(row, [time * 1000 for time in result["times"]])
        assert float(row["speedup"]) == approx(results[0]["median"] / result["median"])


def test_hyperfine_as_recorded():
    assert_matches_hyperfine(TIMINGS / "hyperfine-1.15.json")


def test_hyperfine_as_installed(tmp_path):
    run("hyperfine", "-N", "-r", "3", "sleep 0.01", "true", "--export-json", tmp_path / "h.json")
    assert_matches_hyperfine(tmp_path / "h.json")


def test_hyperfine_csv_keeps_its_median_and_invents_no_runs():
    path = TIMINGS / "hyperfine-1.15.csv"
    for result, row in zip(csv.DictReader(path.read_text().splitlines()), table("timings", path),
                           strict=True):
        assert (row["label"], row["clock"], row["runs"]) == (result["command"], "wall", "")
        for name in "median", "mean", "stddev":
            assert float(row[f"{name}_ms"]) == approx(float(result[name]) * 1000)


CLOCKS = {"wall": "real_time", "cpu": "cpu_time"}
UNIT_MS = {"ns": 1e-6, "us": 1e-3}


def assert_matches_google_benchmark(path, benchmarks):
    found = rows(path)
    labels = "BM_Sum/100", "BM_Sum/1000", "BM_Long/100000"
    assert list(found) == [(label, clock) for label in labels for clock in CLOCKS]
    for (label, clock), row in found.items():
        assert_sums_up(row, [float(each[CLOCKS[clock]]) * UNIT_MS[each["time_unit"]]
                             for each in benchmarks if each["name"] == label])


def test_google_benchmark_as_recorded():
    path = TIMINGS / "google-benchmark-1.7.json"
    assert_matches_google_benchmark(path, json.loads(path.read_text())["benchmarks"])
    assert "left out 'BM_Fails'" in linelight("timings", path).stderr
    path = TIMINGS / "google-benchmark-1.7.csv"
    assert_matches_google_benchmark(path, list(csv.DictReader(path.read_text().splitlines())))


def test_google_benchmark_as_installed(tmp_path):
    run("g++", TIMINGS / "sums.cpp", "-lbenchmark", "-pthread", "-o", tmp_path / "sums")
    path = tmp_path / "sums.json"
    run(tmp_path / "sums", "--benchmark_min_time=0.001", "--benchmark_repetitions=3",
        "--benchmark_filter=-Fails", f"--benchmark_out={path}")
    assert_matches_google_benchmark(path, json.loads(path.read_text())["benchmarks"])


def test_google_benchmark_with_aggregates_only():
    path = TIMINGS / "google-benchmark-1.7-aggregates-only.json"
    stated = {each["aggregate_name"]: each for each in json.loads(path.read_text())["benchmarks"]}
    for clock, key in CLOCKS.items():
        row = rows(path)["BM_Long/100000", clock]
        assert row["runs"] == "3"
        for name in "median", "mean", "stddev":
            assert float(row[f"{name}_ms"]) == approx(stated[name][key] / 1000, abs=1e-9)


@pytest.mark.parametrize("text, label, wall, cpu", [
    ("\nreal\t1m2,104s\nuser\t0m1,002s\nsys\t0m0,010s\n", NAMELESS, 62104, 1012),
    ("real 0,10\nuser 0,05\nsys 0,01\n", NAMELESS, 100, 60),
    ("me@box:~$ time -p ./a 5\nreal 0.10\nuser 0.05\nsys 0.01\n", "./a 5", 100, 60),
    ("real\t0m 0.10s\nuser\t0m 0.05s\nsys\t0m 0.01s\n", NAMELESS, 100, 60),
    ("./a  5  0.52s user 0.01s system 1% cpu 1:00.11 total\n", "./a  5", 60110, 530),
    ("1.50user 0.25system 1:02:03elapsed 0%CPU (0avgtext)k\n", NAMELESS, 3723000, 1750),
    ("        0.53 real         0.40 user         0.02 sys\n", NAMELESS, 530, 420),
])
def test_forms_of_time(text, label, wall, cpu):
    found = {key: float(row["median_ms"]) for key, row in rows("-", stdin=text).items()}
    assert found == {(label, "wall"): wall, (label, "cpu"): cpu}


@pytest.mark.parametrize("command, label, elapsed", [
    (["bash", "-c", "time sleep 0.05"], NAMELESS, r"real\t0m(\S+)s"),
    (["bash", "-c", "time -p sleep 0.05"], NAMELESS, r"real (\S+)"),
    (["zsh", "-fc", "time sleep 0.05"], "sleep 0.05", r"(\S+) total"),
    (["dash", "-c", "time sleep 0.05"], NAMELESS, r"0:(\S+)elapsed"),
    (["/usr/bin/time", "-v", "sleep", "0.05"], "sleep 0.05", r"m:ss\): 0:(\S+)"),
])
def test_time_as_installed(command, label, elapsed):
    text = "".join(run(*command, env={"LC_ALL": "C"}).stderr for _ in range(2))
    found = rows("-", stdin=text)
    assert set(found) == {(label, "wall"), (label, "cpu")}
    assert_sums_up(found[label, "wall"], [float(time) * 1000 for time in re.findall(elapsed, text)])


def test_perf_stat_repeats_give_a_mean_and_a_deviation():
    path = TIMINGS / "perf-stat-repeats.txt"
    mean, error = map(float, re.search(r"(\S+) \+- (\S+) seconds", path.read_text()).groups())
    (row,) = table("timings", path)
    assert (row["label"], row["runs"], row["median_is_mean"]) == ("sleep 0.02", "5", "true")
    assert float(row["mean_ms"]) == approx(mean * 1000)
    assert float(row["stddev_ms"]) == approx(error * 1000 * math.sqrt(5))


def test_perf_stat_in_files_folders_and_archives(tmp_path):
    require_perf()
    text = run("perf", "stat", "-e", "task-clock", "true", env={"LC_ALL": "C"}).stderr
    elapsed = float(re.search(r"(\S+) seconds time elapsed", text)[1])
    assert float(rows("-", stdin=text)["true", "wall"]["median_ms"]) == approx(elapsed * 1000)
    (tmp_path / "stat.txt").write_text(text)
    linelight("archive", "stat.txt", "-o", "old.tar.gz", "--label", "first", cwd=tmp_path)
    linelight("record", "--with", "perf-stat", "-o", "new", "--", "true", cwd=tmp_path)
    found = rows("old.tar.gz", "new/", cwd=tmp_path)
    assert float(found["first", "wall"]["median_ms"]) == approx(elapsed * 1000)
    assert float(found["new", "wall"]["speedup"]) > 0


def test_means_pool_as_their_runs_would():
    first, second = [10, 12, 17], [20, 21, 25, 30]
    text = "label,runs,mean_ms,stddev_ms\n" + "".join(
        f"a,{len(times)},{statistics.mean(times)},{statistics.stdev(times)}\n"
        for times in (first, second))
    (row,) = table("timings", "-", stdin=text)
    assert row["runs"] == "7"
    assert float(row["stddev_ms"]) == approx(statistics.stdev(first + second))


def test_files_name_their_times_or_pool_them(tmp_path):
    for name, time in ("old", 12), ("new", 4):
        (tmp_path / name).mkdir()
        (tmp_path / name / "t").write_text(f"Time: {time} ms\n")
        (tmp_path / f"{name}.log").write_text(f"sort: {time} ms\n")
    assert rows("old/t", "new/t", cwd=tmp_path)["new/t", "unknown"]["speedup"] == "3"
    assert rows("old.log", "new.log", cwd=tmp_path)["sort", "unknown"]["runs"] == "2"
    assert "--by-file" in linelight("timings", "old.log", "new.log", cwd=tmp_path).stderr
    apart = rows("old.log", "new.log", "--by-file", cwd=tmp_path)
    assert apart["new.log: sort", "unknown"]["speedup"] == "3"


@pytest.mark.parametrize("old, new, words", [
    (12, 4, "3.0x faster"), (2, 1200, "600x slower"), (5, 4, "1.25x faster"),
    (2, 3, "1.5x slower"), (50, 4, "12.5x faster"), (4, 4, "same"), (4, 0, "too short to compare"),
])
def test_speedups_in_words(old, new, words):
    assert words in shown(log(old=[old], new=[new])).stdout


def test_the_baseline():
    text = log(naive=[12], tiled=[4])
    assert rows("-", "--baseline", "tiled", stdin=text)["naive", "unknown"]["speedup"] == (
        "0.333333333")
    assert "did you mean 'tiled'" in shown(text, "--baseline", "tield", status=2).stderr


def test_each_clock_is_compared_with_its_like():
    text = "old wall: 12.0 ms, cpu: 40.0 ms\nnew CPU time: 5.0 ms\nnew (wall): 4.0 ms\n" * 2
    found = rows("-", "--strict", stdin=text)
    assert (found["new", "wall"]["speedup"], found["new", "cpu"]["speedup"]) == ("3", "8")


def test_the_interval_by_arithmetic():
    """Of five runs, the least and the greatest miss the median once in 32 on each side."""
    old, new = [10, 11, 12, 13, 15], [3.5, 3.9, 4, 4.2, 4.4]
    deviate = statistics.NormalDist().inv_cdf
    margin = deviate(0.975) * math.hypot(math.log(15 / 10), math.log(4.4 / 3.5)) / (
        2 * deviate(31 / 32))
    row = rows("-", stdin=log(old=old, new=new))["new", "unknown"]
    assert float(row["speedup_low"]) == approx(3 / math.exp(margin))
    assert float(row["speedup_high"]) == approx(3 * math.exp(margin))
    assert "noise" in shown(log(old=old, new=[time + 0.5 for time in old])).stdout


def test_the_interval_of_means_by_arithmetic():
    """Equal relative errors on 5 degrees of freedom each give 10, where t is 2.228."""
    text = "label,runs,mean_ms,stddev_ms\nold,6,100.000,10\nnew,6,50.000,5\n"
    high = float(rows("-", stdin=text)["new", "unknown"]["speedup_high"])
    assert high == approx(2 * math.exp(2.228 * 0.1 * math.sqrt(2 / 6)), rel=1e-4)


@pytest.mark.parametrize("text, warning", [
    ("a CPU time: 12.5 ms\nb wall time: 4.25 ms\n" * 2, "CPU time is compared with another"),
    ("a: 12.5 ms\na: 12.7 ms\nb: 4.25 ms\n", "a single run of 'b';"),
    ("a: 125 ms\nb: 2 ms\n" * 2, "resolution: 'b' (2 ms, in steps of 1 ms)"),
    (log(a=[10, 20, 10, 10, 20], b=[5.1, 5.3]), "resolution: 'a' (10 ms, in steps of 10 ms)"),
    ("a: -3 ms\na: 2 ms\n", ":1: warning: left out -3 ms"),
    ("a: 3 ms\nb time: 2\n", ":2: warning: left out '2'"),
    ("Command exited with non-zero status 1\nreal 0.10\n", "the timed command failed"),
])
def test_warnings(text, warning):
    (line,) = shown(text).stderr.splitlines()
    assert warning in line
    assert shown(text, "--strict", status=2).stdout == ""


def chart_of(page):
    return ElementTree.fromstring(re.search(r"<svg.*</svg>", page.read_text(), re.S)[0])


def test_the_chart_is_to_scale(tmp_path):
    def places(tag, attribute):
        return [float(shape.get(attribute).rstrip("%"))
                for shape in chart_of(page).iterfind(f".//{tag}[@class='median']")]

    page = tmp_path / "t.html"
    shown(log(a=[11, 12, 13], b=[4]), "-o", page)
    long, short = places("rect", "width")
    assert long / short == approx(3, abs=0.01) and 50 < long <= 100
    shown(log(a=[0.02], b=[2], c=[200]), "-o", page)
    a, b, c = places("circle", "cx")
    assert b - a == approx(c - b, abs=0.02) and 0 < a < c <= 100
    assert "logarithmic" in page.read_text()


def test_labels_stay_text(tmp_path):
    label = "=<script>a|b</script>`"
    text = f"label,ms\n{label},12.5\nb,4.25\n"
    shown(text, "-o", tmp_path / "t.html")
    assert "<script" not in (tmp_path / "t.html").read_text()
    assert label in "".join(chart_of(tmp_path / "t.html").itertext())
    assert "Error" not in run("tidy", "-q", "-e", tmp_path / "t.html", status=None).stderr
    page = run("cmark-gfm", "-e", "table", stdin=shown(text, "--format", "md").stdout).stdout
    assert "=&lt;script&gt;a|b&lt;/script&gt;`</td>" in page and "a single run" in page
    assert f"'{label}," in shown(text, "--format", "csv").stdout
    assert json.loads(shown(text, "--format", "json").stdout)["rows"][0]["label"] == label


def test_the_example(tmp_path):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "examples",
                    ignore=shutil.ignore_patterns("out"))
    folder = tmp_path / "examples" / "timing"
    run("make", "timings", f"LINELIGHT={ROOT / LINELIGHT}",
        f"LINELIGHT_MK={ROOT}/templates/make/linelight.mk", cwd=folder)
    found = rows(folder / "out" / "timings.log")
    assert {key: row["runs"] for key, row in found.items()} == {
        ("by columns", "wall"): "9", ("by rows", "wall"): "9"}
    assert "by rows" in (folder / "out" / "timings.html").read_text()


def test_an_interval_that_says_nothing_is_not_spelt_out():
    assert "too few runs" in shown("a: 100 ms\na: 300 ms\nb: 120 ms\nb: 900 ms\n").stdout
