"""`timings`: other tools' reports, other languages, --match, and what is passed over."""
import json
import re

import pytest
from pytest import approx

from harness import FIXTURES, linelight, parse_tsv, require_perf, run, table

TIMINGS = FIXTURES / "timings"
CASES = TIMINGS / "cases"
EXPECTED = parse_tsv((CASES / "EXPECTED.tsv").read_text(encoding="utf-8"))
NAMELESS = "standard input"


def medians(text, *arguments):
    return {row["label"]: float(row["median_ms"])
            for row in table("timings", "-", *arguments, stdin=text)}


def shown(text, *arguments, **options):
    return linelight("timings", "-", *arguments, stdin=text, **options)


@pytest.mark.parametrize("row", EXPECTED, ids=lambda row: f"{row['file']}: {row['label']}")
def test_cases(row):
    found = medians((CASES / row["file"]).read_text())
    assert [ms for label, ms in found.items() if row["label"] in label] == [
        approx(float(row["median_ms"]))]


@pytest.mark.parametrize("name, cause", [
    ("jmh-json-settings-look-like-times", "JMH"),
    ("pytest-benchmark-unit-in-the-first-heading", "pytest-benchmark"),
    ("ruby-rehearsal-total-is-the-only-time", "Ruby"),
    ("go-bench-iteration-count-splits-repeats", "Go's"),
    ("hyperfine-2.txt", "--export-json"),
])
def test_other_reports_are_refused_by_name(name, cause):
    assert cause in shown((CASES / name).read_text(), "--unit", "s", status=2).stderr


@pytest.mark.parametrize("text", ['{"warmup": "3 s"}\n', '[\n {\n  "time": 2.0\n }\n]\n'])
def test_unknown_json_is_refused(text):
    assert "this JSON is neither" in shown(text, "--unit", "s", status=2).stderr


def test_the_advice_on_go_gives_its_figures():
    text = (CASES / "go-bench-iteration-count-splits-repeats").read_text()
    pattern = re.search(r"--match '(.*)'", shown(text, status=2).stderr)[1]
    assert medians(text, "--match", pattern) == {"BenchmarkGrind-4": 0.12}


def test_hyperfine_2_agrees_with_its_own_summary():
    path = CASES / "hyperfine-2.json"
    results = json.loads(path.read_text())["results"]
    for source in path, CASES / "hyperfine-2.csv":
        for result, row in zip(results, table("timings", source), strict=True):
            for name in "median", "mean", "stddev":
                assert float(row[f"{name}_ms"]) == approx(
                    result["summary"]["time_wall_clock"][name] * 1000)
    failed = path.read_text().replace('"exit_code": 0', '"exit_code": 1', 1)
    assert "'sleep 0.01' failed" in shown(failed).stderr


LONG_NAME = "a sum of 1000 numbers, with a name so long that it has to wrap twice in its column"


def test_catch2_as_recorded():
    path = TIMINGS / "catch2-3.16.txt"
    assert [(row["label"], row["runs"], float(row["mean_ms"]), float(row["stddev_ms"]))
            for row in table("timings", path)] == [
        (label, "10", approx(mean / 1e6, abs=1e-9), approx(stddev / 1e6, abs=1e-9))
        for label, mean, stddev in [("sum (large plain)", 54696.6, 4714.19),
                                    ("sum (small)", 58.3829, 0.96347),
                                    (LONG_NAME, 659.484, 47.5483)]]
    assert "left out a benchmark that failed" in linelight("timings", path).stderr
    assert medians((TIMINGS / "catch2-3.16-no-analysis.txt").read_text()) == approx(
        {"sum": 60.8446e-6, LONG_NAME: 568.6e-6}, abs=1e-9)


def test_catch2_that_is_cut_short_gives_no_estimate():
    text = (CASES / "catch2-estimate-stands-before-the-mean").read_text()
    text = text[:text.index("5.0 ms") + len("5.0 ms")]
    assert medians(text) == {"coarse sieve": 0.0005}
    assert "cut short" in shown(text).stderr


NVPROF = """\
==7== NVPROF is profiling process 7, command: ./mill
on the host: 30.0 ms
==7== Profiling result:
            Type  Time(%)      Time     Calls       Avg       Min       Max  Name
 GPU activities:   78.00%  39.000ms         3  13.000ms  12.000ms  14.000ms  [CUDA memcpy HtoD]
                   20.00%  10.000ms     2000  5.0000us  4.0000us  6.0000us  ns::grind(float*, int)
                    2.00%  1.0000ms         1  1.0000ms  1.0000ms  1.0000ms  [CUDA memset]
      API calls:   99.00%  200.00ms         1  200.00ms  200.00ms  200.00ms  cudaMalloc
                    1.00%  2.0000ms         1  2.0000ms  2.0000ms  2.0000ms  cudaFree
"""
OLD_NVPROF = """\
on the host: 30.0 ms
Time(%)      Time     Calls       Avg       Min       Max  Name
 78.00%  39.000ms         3  13.000ms  12.000ms  14.000ms  [CUDA memcpy HtoD]
 20.00%  10.000ms      2000  5.0000us  4.0000us  6.0000us  ns::grind(float*, int)
  2.00%  1.0000ms         1  1.0000ms  1.0000ms  1.0000ms  [CUDA memset]

==7== API calls:
Time(%)      Time     Calls       Avg       Min       Max  Name
100.00%  200.00ms         1  200.00ms  200.00ms  200.00ms  cudaMalloc
"""
NVPROF_CSV = """\
on the host: 30.0 ms
"Type","Time(%)","Time","Calls","Avg","Min","Max","Name"
,%,s,,ms,ms,ms,
"GPU activities",78.000000,0.039000,3,13.000000,12.0,14.0,"[CUDA memcpy HtoD]"
"GPU activities",20.000000,0.010000,2000,0.005000,0.004,0.006,"ns::grind(float*, int)"
"GPU activities",2.000000,0.001000,1,1.000000,1.0,1.0,"[CUDA memset]"
"API calls",100.000000,0.200000,1,200.000000,200.0,200.0,"cudaMalloc"
"""
NSYS = """\
on the host: 30.0 ms
[5/8] Executing 'cuda_api_sum' stats report

 Time (%)  Total Time (ns)  Num Calls  Avg (ns)  Med (ns)  Min (ns)  Max (ns)  StdDev (ns)  Name
 --------  ---------------  ---------  --------  --------  --------  --------  -----------  ----
    100.0          200,000          1  200,000.0  200,000.0  200,000  200,000   0.0  cudaMalloc

[6/8] Executing 'cuda_gpu_kern_sum' stats report

 Time (%)  Total Time (ns)  Instances  Avg (ns)  Med (ns)  Min (ns)  Max (ns)  StdDev (ns)  Name
 --------  ---------------  ---------  --------  --------  --------  --------  -----------  ----
    100.0  10,000,000  2,000  5,000.0  5,000.0  4,000  6,000  100.0  ns::grind(float*, int)

 Time (%)  Total Time (ns)  Count  Avg (ns)  Med (ns)  Min (ns)  Max (ns)  StdDev (ns)  Operation
 --------  ---------------  -----  --------  --------  --------  --------  -----------  ---------
 97.5  39,000,000  3  13,000,000.0  13,000,000.0  12,000,000  14,000,000  9.0  [CUDA memcpy HtoD]
  2.5   1,000,000  1   1,000,000.0   1,000,000.0   1,000,000   1,000,000  0.0  [CUDA memset]

 Time (%)  Total Time (ns)  Count  Avg (ns)  Med (ns)  Min (ns)  Max (ns)  StdDev (ns)  Name
    100.0              500      1     500.0     500.0       500       500          0.0  OpenMP Task

 Total (MB)  Count  Avg (MB)  Med (MB)  Min (MB)  Max (MB)  StdDev (MB)  Operation
 ----------  -----  --------  --------  --------  --------  -----------  ---------
     96.000      3    32.000    32.000    32.000    32.000        0.000  [CUDA memcpy HtoD]
"""
GERMAN_NSYS = re.sub(r"(?<=\d)[.,](?=\d)", lambda mark: ".,"[mark[0] == "."], NSYS)
NSYS_CSV = """\
on the host: 30.0 ms
Time (%),Total Time (ns),Instances,Avg (ns),Med (ns),Min (ns),Max (ns),StdDev (ns),Name
100.0,10000000,2000,5000.0,5000.0,4000,6000,100.0,"ns::grind(float*, int)"

Time (%),Total Time (us),Count,Avg (us),Med (us),Min (us),Max (us),StdDev (us),Operation
97.5,39000.0,3,13000.0,13000.0,12000.0,14000.0,9.0,[CUDA memcpy HtoD]
2.5,1000.0,1,1000.0,1000.0,1000.0,1000.0,0.0,[CUDA memset]
"""


@pytest.mark.parametrize("text", [
    NVPROF, OLD_NVPROF, NVPROF.replace(" ", "\xa0"), NVPROF_CSV, NSYS, GERMAN_NSYS, NSYS_CSV,
], ids=["nvprof", "old", "from-a-page", "nvprof-csv", "nsys", "german", "nsys-csv"])
def test_gpu_summaries_give_time_per_call_and_copies_against_kernels(text):
    found = {row["label"]: (int(row["runs"]), float(row["median_ms"]))
             for row in table("timings", "-", stdin=text)}
    assert found == {"on the host": (1, 30), "ns::grind(float*, int)": (2000, 0.005),
                     "[CUDA memcpy HtoD]": (3, 13), "[CUDA memset]": (1, 1),
                     "[all GPU kernels]": (1, 10), "[all GPU copies]": (1, 39)}
    done = shown(text)
    assert "39.0 ms on copies and 10.0 ms on kernels: copies are 80% of its time" in done.stdout
    assert "passed over" not in done.stderr and "not counting copies" in done.stdout


def test_unified_memory_counts_as_copies():
    text = NVPROF + """==7== Unified Memory profiling result:
Device "GeForce (0)"
   Count  Avg Size  Min Size  Max Size  Total Size  Total Time  Name
       4  48.000KB  4.0000KB  0.9961MB  192.0000KB  2.000000ms  Host To Device
       9         -         -         -           -  5.000000ms  Gpu page fault groups
"""
    found = medians(text)
    assert found["[CUDA Unified Memory memcpy Host To Device]"] == 0.5
    assert found["[all GPU copies]"] == 39 + 2


def test_a_broken_gpu_row_is_an_error():
    assert ":6: this row" in shown(NVPROF[:NVPROF.index("4.0000us")], status=2).stderr
    assert ":6: this row" in shown(NSYS_CSV.replace("39000.0", "NaN"), status=2).stderr


def test_a_damaged_first_time_is_named():
    assert ":2: expected a time" in shown("run,a_ms,b_ms\n1,NaN,5\n2,4,5\n", status=2).stderr


def test_perf_stat_table_as_installed(tmp_path):
    require_perf()
    text = run("perf", "stat", "-r", "3", "--table", "-e", "task-clock", "true",
               env={"LC_ALL": "C"}).stderr
    times = sorted(float(time) * 1000 for time in re.findall(r"(\S+) \([-+]\d", text))
    (tmp_path / "stat.txt").write_text(text)
    linelight("archive", "stat.txt", "-o", "run.zip", cwd=tmp_path)
    for name in "stat.txt", "run.zip":
        (row,) = table("timings", name, cwd=tmp_path)
        assert (row["runs"], float(row["median_ms"])) == ("3", approx(times[1]))


def test_own_times_beside_perf_stat_get_a_warning():
    text = "sort: 5 ms\n" + (CASES / "perf-stat-table-of-runs").read_text()
    assert "passed over the program's own times" in shown(text).stderr
    assert medians(text, "--match", "(sort): (.*)") == {"sort": 5}


@pytest.mark.parametrize("time, ms", [
    ("2,5 segundos", 2500), ("35 milissegundos", 35), ("120 milisegundos", 120),
    ("7 microsegundos", 0.007), ("2 min e 3 s", 123000), ("1 minuto y 2 seg", 62000),
    ("1 Minute und 3,5 Sekunden", 63500), ("2 Min. 5 Sek.", 125000), ("12 Millisekunden", 12),
    ("1 Std. 1 Min.", 3660000), ("3,2 sekundy", 3200), ("5 vteřin", 5000), ("8 milisekund", 8),
    ("1,5 секунды", 1500), ("12 Миллисекунд", 12), ("2 мин 3 с", 123000), ("4 мкс", 0.004),
])
def test_units_in_six_languages(time, ms):
    assert medians(f"x: {time}\n") == approx({"x": ms})


@pytest.mark.parametrize("text, expected", [
    ("Test 2 s vlákny: 5 ms\n", {"Test 2 s vlákny": 5}),
    ("Запуск 1: 12 мс\nЗапуск 2: 14 мс\n", {NAMELESS: 13}),
    ("Tiempo en segundos: 2.5\nops por segundo: 9\n", {"Tiempo en segundos": 2500}),
    ("Duração: 3 µs\n".encode("cp1252"), {"Duração": 0.003}),
    ("12 ms for sort, 3 ms for scan\n", {"sort": 12, "scan": 3}),
    ("Found 8 primes\nsort: 1 s\nFound 9 primes\nsort: 2 s\n", {"sort": 1500}),
    ("Run 1 with 2 threads\n4 s\nRun 1 with 4 threads\n2 s\n",
     {"with 2 threads": 4000, "with 4 threads": 2000}),
    ("Array: 5 3 8\nx = 1\nsort: 1 s\nArray: 2 9 4\nx = 2\nsort: 2 s\n", {"sort": 1500}),
    ("n=1\nreal 0.10\nn=2\nreal 0.20\n", {"n=1": 100, "n=2": 200}),
    ("run,time_ms\n1,5\n2,7\n,12\nStd dev,1.4\n", {NAMELESS: 6}),
    ("time_ms,run\n5,1\n7,2\n12,Total\n", {NAMELESS: 6}),
    ("label,ms\nsort,5\ntotal,12\n", {"sort": 5, "total": 12}),
])
def test_labels(text, expected):
    assert medians(text) == approx(expected)


@pytest.mark.parametrize("line", [
    "Estimated time: 4 s", "time limit: 4 s", "Warming up for 3 s", "5 seconds remaining",
    "b 12 ms 13 ms 14 ms", "b: 10 ms to 20 ms", "Progress 50% 3 s", '{"warmup": "3 s"}',
    "Stir for 20 seconds and serve", "b: 5m", "b time: 5 ticks", "b: 5 secondes",
    "b time: 1:02", "b 5 ms 5 ms 5 ms", "b: 10-12 ms", "b: 1.5–2 s", "b: 10..12 ms", "b: 1 to 2 s",
])
def test_what_looks_like_a_time_and_is_passed_over_gets_a_warning(line):
    text = f"a: 1 ms\n{line}\n"
    assert medians(text) == {"a": 1}
    assert ":2: warning: passed over" in shown(text).stderr


@pytest.mark.parametrize("text, expected", [
    ("Run: 1\nsort: 0.5\nRun: 2\nsort: 0.7\n", {"sort": 600}),
    ("Próba: 1\nsort: 0.5\nPróba: 2\nsort: 0.7\n", {"sort": 600}),
    ("Iteration 1\n0.5\nIteration 2\n0.7\n", {NAMELESS: 600}),
    ("Corrida,Duracion\n1,2.5\n2,2.7\n", {"Duracion": 2600}),
    ("Próba,Czas\n1,2.5\n2,2.7\n3,2.6\nTotal,7.8\n", {"Czas": 2600}),
    ("Rozmiar,Czas\n10,2\n20,5\n40,9\n",
     {"Rozmiar=10": 2000, "Rozmiar=20": 5000, "Rozmiar=40": 9000}),
    ("threads,sort\n1,4.0\n2,3.0\n", {"threads=1": 4000, "threads=2": 3000}),
    ("a,1\na,2\nb,5\n", {"a": 1500, "b": 5000}),
])
def test_the_advice_to_give_a_unit_makes_no_time_of_a_counter(text, expected):
    assert "--unit" in shown(text, status=2).stderr
    assert medians(text, "--unit", "s") == approx(expected)


@pytest.mark.parametrize("text, options, expected", [
    ("a 12 ms 13 ms 14 ms\n", [r"^(\w+) \S+ ms (\S+ ms)"], {"a": 13}),
    ("12,5 ms for n=10\n", [r"([\d,]+) ms for (n=\d+)"], {"n=10": 12.5}),
    ("a|8|1.5|us\n", [r"(\w+)\|(\d+)\|(\d+(\.\d+)?)\|(\w+)"], {"a 8": 0.0015}),
    ('{"a": 2, "b": 3}\n', [r'"(\w)": (\d)', "--unit", "s"], {"a": 2000, "b": 3000}),
    ("waiting 3 s\nsort: 1 s\n", ["waiting (.*)"], {NAMELESS: 3000}),
])
def test_match(text, options, expected):
    assert medians(text, "--match", *options) == approx(expected)


@pytest.mark.parametrize("pattern, cause", [
    ("(", "POSIX extended"), ("sort", "groups"), ("(scan)", "no line matches"),
    ("(sort)", ":1: no group"), (r"(.*)([0-9.]+) ms", ":1: --match takes only '5 ms'"),
    ("n=([0-9])", "takes only '1'"),
])
def test_a_match_that_would_mislead_is_refused(pattern, cause):
    assert cause in shown("sort: 12.5 ms n=10\n", "--match", pattern, status=2).stderr


def test_the_log_of_strace_is_refused_by_name():
    log = "42 nanosleep({tv_sec=0, tv_nsec=300000000}, NULL) = 0 <0.300091>\n"
    assert "strace's log" in linelight("timings", "-", stdin=log, status=2).stderr
