"""record, with the real profilers, and with stand-ins for their failures."""
import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness import (LINELIGHT, ROOT, by_function, by_line, line_of, linelight, require_perf, run,
                     table, totals)
from recordings import (VALGRIND, build, doubts, only_tools, project, provenance,  # noqa: F401
                        record, snapshot, tools)

REFUSING_PERF = '''
echo 'Consider adjusting /proc/sys/kernel/perf_event_paranoid setting to open access' >&2
exit 255
'''
FORKING = '''#include <sys/wait.h>
#include <unistd.h>
void before(void) { }
void after(void) { }
int main(void) { before(); fork(); after(); wait(0); return 0; }
'''


def test_every_tool_records_and_the_listing_outlives_the_program():
    require_perf()
    build("-g", "-O1", "-pg")
    assert record("--", "./tiny", "30000").stdout == "30000 rounds\n"
    assert tools() == ["callgrind", "cachegrind", "gprof", "perf", "perf-stat"]
    assert sorted(os.listdir()) == ["run", "tiny", "tiny.c"]
    assert provenance().get("command") == "./tiny 30000"
    assert provenance().get("exit-status") == "0"
    assert provenance()[0].get("version") == run("valgrind", "--version").stdout.strip()
    for name in "manifest", "run":
        run("xmllint", "--noout", "--relaxng", ROOT / f"docs/schemas/{name}.rng", f"run/{name}.xml")
    hot = os.path.abspath("tiny.c"), line_of("tiny.c", "sink * 31")
    assert by_line("run", "--event", "Dw")[hot] == 30000 * 1000
    assert by_function("run", "--event", "seconds", column="calls")["spin"] == 30000
    assert by_function("run", "--event", "samples", column="inclusive")["spin"] > 0

    listing = linelight("annotate", "run", "--asm").stdout
    raw = [f"run/{name}" for name in ("callgrind.out", "cachegrind.out", "gmon.out", "perf.data",
                                      "perf-stat.txt")]
    assert linelight("annotate", *raw, "--asm", "--binary", "tiny").stdout == listing
    Path("tiny.c").write_text("\n\n\n" + Path("tiny.c").read_text().replace("31", "33"))
    build("-g", "-O2")
    assert linelight("annotate", "run", "--asm").stdout == listing
    assert "sink * 31" in listing

    linelight("archive", "run", "-o", "run.tar.gz")
    assert "linelight-run/inputs/callgrind.out" in run("tar", "tf", "run.tar.gz").stdout
    assert linelight("annotate", "run.tar.gz", "--asm").stdout == listing


def test_forks_add_up_and_what_precedes_them_counts_once():
    Path("fork.c").write_text(FORKING)
    build("-g", source="fork.c")
    done = record("--with", "callgrind,cachegrind", "./tiny")
    calls = by_function("run", column="calls")
    assert (calls["before"], calls["after"]) == (1, 2)
    costs = by_function("run")
    assert costs["after"] == 2 * costs["before"]
    assert "cachegrind's 2 processes" in done.stderr


def test_flags_reach_their_tool():
    build("-g")
    record("--with", "callgrind", "--tool-flag", "callgrind=--branch-sim=yes",
           "--callgrind-flags", "--toggle-collect=spin  --collect-systime=yes", "./tiny")
    assert {"Bc", "sysCount"} <= set(totals("run"))
    assert not by_function("run").get("main")
    done = record("--with", "callgrind", "--callgrind-flags=--nonsense", "./tiny", status=2)
    assert "--nonsense" in done.stderr and "wrote no profile" in done.stderr


def test_perf_falls_back_to_the_clock_and_takes_flags():
    require_perf()
    build("-g")
    script = f'case "$*" in *"-e cycles"*) exit 1 ;; esac\nexec {shutil.which("perf")} "$@"'
    record("--with", "perf", "--perf-flags", "-c 100000", "./tiny", "30000",
           env=only_tools(perf=script))
    figures = totals("run")
    assert [total for name, total in figures.items() if name.startswith("cpu-clock")] == [
        figures["samples"] * 100000]


def test_a_missing_tool_is_an_error_only_if_it_was_asked_for():
    env = only_tools(valgrind=VALGRIND)
    done = record("--with", "callgrind,perf", "echo", "ran", env=env, status=2)
    assert "perf is not on PATH; install it" in done.stderr
    assert not done.stdout and not os.path.exists("run")
    assert "leaving out perf" in record("echo", "ran", env=env).stderr
    assert tools() == ["callgrind", "cachegrind"]
    assert "no profiler could record" in record("echo", env=only_tools(), status=2).stderr


@pytest.mark.parametrize("tool", ["perf", "perf-stat"])
def test_a_refusal_by_the_kernel_is_explained(tool):
    done = record("--with", tool, "echo", env=only_tools(perf=REFUSING_PERF), status=2)
    assert "sysctl kernel.perf_event_paranoid=2" in done.stderr


def test_missing_compiler_flags_are_explained():
    build()
    assert "link with -pg" in record("--with", "gprof", "./tiny", status=2).stderr
    assert "compile with -g" in record("./tiny", env=only_tools(valgrind=VALGRIND)).stderr
    build("-g", "-pg")
    assert "compile with -g" not in record("--with", "gprof", "./tiny").stderr
    assert by_function("run", column="calls")["spin"] == 7


def test_a_failing_program_is_recorded_and_reported():
    env = only_tools(valgrind=VALGRIND)
    done = record("sh", "-c", "echo out; echo it\\'s >&2; exit 3", env=env)
    assert done.stdout == "out\n" and done.stderr.count("it's\n") == 1
    assert "exit status 3 under callgrind, cachegrind" in done.stderr
    assert provenance().get("exit-status") == "3"
    assert run("sh", "-c", provenance().get("command"), status=3).stderr == "it's\n"
    record("sh", "-c", "echo out; kill -KILL $$", env=env)
    assert doubts()["callgrind"] == {"partial", "failed"}


def test_a_warning_names_the_file_without_its_temporary_folder():
    done = record("--with", "callgrind", "sh", "-c", ":", env=only_tools(valgrind=VALGRIND))
    assert "linelight: callgrind.out: warning: the profile holds no cost" in done.stderr


def test_every_run_gets_the_same_standard_input():
    env = only_tools(valgrind=VALGRIND)

    def sizes():
        return [int(row["total"]) for row in table("summary", "run") if row["event"] == "Ir"]

    record("cat", env=env, stdin="x" * 300000)
    assert sizes() == [300000, 300000]
    command = [LINELIGHT, "record", "-o", "run"]
    with open("tiny.c", "rb", buffering=0) as file:
        file.seek(10)
        subprocess.run(command + ["cat"], stdin=file, env={**os.environ, **env}, check=True)
    assert sizes() == [os.path.getsize("tiny.c") - 10] * 2
    never_closed, writer = os.pipe()
    os.write(writer, b"12345678")
    subprocess.run(command + ["head", "-c5"], stdin=never_closed, env={**os.environ, **env},
                   check=True)
    os.close(never_closed)
    os.close(writer)
    assert sizes() == [5, 5]


def test_recording_again_touches_only_its_own_files():
    env = only_tools(valgrind=VALGRIND)
    record("echo", "one", env=env)
    Path("run/mine.txt").write_text("mine")
    record("--with", "callgrind", "echo", "three", env=env)
    assert sorted(os.listdir("run")) == ["callgrind.out", "manifest.xml", "mine.txt", "run.xml",
                                         "sources"]
    assert totals("run") == {"Ir": 6}
    Path("run/cachegrind.out").write_text("mine too")
    before = snapshot()
    assert "cachegrind.out: it is in the way" in record("echo", env=env, status=2).stderr
    assert snapshot() == before


def test_a_failed_or_interrupted_recording_leaves_the_earlier_one():
    record("echo", "one", env=only_tools(valgrind=VALGRIND))
    before = snapshot()
    done = record("--with", "callgrind", "echo", env=only_tools(valgrind="exit 9"), status=2)
    assert "wrote no profile (exit status 9)" in done.stderr
    record("--strict", "sh", "-c", "exit 1", env=only_tools(valgrind=VALGRIND), status=2)
    env = only_tools(valgrind='[ "$1" = --version ] && exit\necho started\nexec cat')
    with subprocess.Popen([LINELIGHT, "record", "-o", "run", "echo"], env={**os.environ, **env},
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"started\n"
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert snapshot() == before


@pytest.mark.parametrize("arguments, message", [
    (["--with", "calgrind", "echo"], "did you mean 'callgrind'"),
    (["--with", "folded", "echo"], "cannot record with 'folded'"),
    (["--tool-flag", "perf", "echo"], "TOOL=FLAG"),
    (["--with", "callgrind", "--perf-flags=-g", "echo"], "add it to --with"),
    (["./absent"], "No such file"),
    (["-o", "tiny.c", "echo"], "it is a file"),
])
def test_bad_usage_is_explained(arguments, message):
    assert message in record(*arguments, status=2).stderr
