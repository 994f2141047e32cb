"""record, where the program's processes do not simply start, work and end."""
import os
import platform
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

from harness import (FIXTURES, LINELIGHT, by_line, line_of, linelight, require, require_perf, run,
                     skip_as_impossible, totals)
from recordings import (VALGRIND, build, doubts, only_tools, project, record,  # noqa: F401
                        snapshot, tools)

ROUNDS = 100000
# Says that it runs, and then works until a signal ends it.
ENDLESS = ["sh", "-c", "echo $$; while :; do :; done"]


@pytest.fixture
def family():
    require("valgrind")
    shutil.copy(FIXTURES / "record/family.c", ".")
    build("-g", "-O1", source="family.c")


def writes_of_the_work(tool):
    line = os.path.abspath("family.c"), line_of("family.c", "the work")
    return by_line("run", "--event", f"{tool}:Dw").get(line, 0)


def start(*arguments, **options):
    return subprocess.Popen([LINELIGHT, "record", "-o", "run", *arguments], stdout=subprocess.PIPE,
                            stdin=subprocess.DEVNULL, **options)


@pytest.mark.parametrize("way", ["exec", "posix_spawn", "vfork", "Fork"])
def test_work_before_another_process_counts_once_or_is_doubted(family, way):
    record("--with", "callgrind,cachegrind", "--callgrind-flags=--cache-sim=yes", "./tiny", way)
    assert writes_of_the_work("callgrind") == ROUNDS
    assert not doubts()["callgrind"]
    expected = {0: {"unseen-work"}, 2 * ROUNDS: {"counted-twice"}, ROUNDS: set()}
    assert doubts()["cachegrind"] == expected[writes_of_the_work("cachegrind")]


@pytest.mark.parametrize("command, kinds", [
    (["sh", "-c", "./tiny | cat"], set()),
    (["sh", "-c", "./tiny abort | cat"], {"failed"}),
    (["./tiny", "kill"], {"unseen-work"})])
def test_a_child_that_ends_badly_is_a_doubt_that_an_archive_keeps(family, command, kinds):
    done = record("--with", "callgrind", *command)
    assert ("child process" in done.stderr) == bool(kinds)
    linelight("archive", "run", "-o", "run.tar.gz")
    run("tar", "xf", "run.tar.gz")
    assert doubts("linelight-run") == doubts() == {"callgrind": kinds}


def test_a_process_that_outlives_the_program_is_doubted_and_left_running():
    script = f"{shutil.which('sleep')} 60 >&- 2>&- & echo $!"
    done = record("--with", "callgrind", "sh", "-c", script, env=only_tools(valgrind=VALGRIND))
    os.kill(int(done.stdout), signal.SIGKILL)
    assert doubts() == {"callgrind": {"unseen-work"}} and "outlived" in done.stderr


def test_an_instruction_that_valgrind_lacks_is_not_the_programs_fault(family):
    if platform.machine() != "x86_64":
        skip_as_impossible("AVX-512 needs x86-64")
    done = record("--with", "callgrind", "./tiny", "x")
    assert "AVX-512" in done.stderr and "exit status" not in done.stderr
    assert doubts() == {"callgrind": {"partial"}}


def test_a_command_whose_later_runs_do_nothing_is_doubted():
    once = "[ -e built ] && exec echo done; : > built; head -c 2000000 /dev/zero"
    done = record("sh", "-c", once, env=only_tools(valgrind=VALGRIND))
    assert "far less than in its first run" in done.stderr
    assert doubts() == {"callgrind": set(), "cachegrind": {"unseen-work"}}


def test_a_folder_that_cannot_be_written_is_noticed_before_the_program_runs():
    done = record("-o", "tiny.c/run", "echo", "ran", env=only_tools(valgrind=VALGRIND), status=2)
    assert "cannot write" in done.stderr and not done.stdout


def test_a_profile_cut_short_by_a_full_disk_replaces_nothing():
    record("echo", "one", env=only_tools(valgrind=VALGRIND))
    before = snapshot()
    cutting = VALGRIND.replace(r"summary: $size\n", "16 ")
    done = record("echo", "two", env=only_tools(valgrind=cutting), status=2)
    assert "TMPDIR" in done.stderr and snapshot() == before


def test_sigterm_under_perf_stat_ends_the_program_too():
    require_perf()
    with start("--with", "perf-stat", *ENDLESS) as process:
        program = int(process.stdout.readline())
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert not Path(f"/proc/{program}").exists() and not Path("run").exists()


def test_ctrl_c_keeps_what_was_measured_and_runs_no_further_tool():
    require_perf()
    with start("--with", "perf-stat,callgrind", *ENDLESS,
               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert doubts() == {"perf-stat": {"stopped"}}


def test_a_running_process_is_recorded_for_a_while_and_goes_on():
    require_perf()
    with subprocess.Popen(ENDLESS, stdout=subprocess.DEVNULL) as program:
        done = record("--pid", program.pid, "--duration", "0.3", status=None)
        is_running = program.poll() is None
        program.kill()
    assert is_running and done.returncode == 0, done.stderr
    assert tools() == ["perf"] and "stopped" in doubts()["perf"] and totals("run")["samples"] > 0


@pytest.mark.parametrize("arguments, message", [
    (["--pid", "1", "echo"], "either"),
    (["--pid", "one"], "the id of one process"),
    (["--pid", "2000000000"], "no program runs under that id"),
    (["--pid", os.getpid(), "--with", "callgrind"], "only perf, perf-stat and strace"),
    (["--duration", "0", "echo"], "above 0")], ids=range(5))
def test_a_bad_process_or_duration_is_explained(arguments, message):
    assert message in record(*arguments, status=2).stderr


@pytest.mark.parametrize("ending", ["kill -TERM $$", "exit 3"])
@pytest.mark.parametrize("delay", [":", "sleep 0.1"])
def test_perf_stat_alone_tells_how_the_program_ended(delay, ending):
    require_perf()
    done = record("--with", "perf-stat", "sh", "-c", f"echo said >&2; {delay}; {ending}")
    assert done.stderr.splitlines().count("said") == 1
    assert "failed" in doubts()["perf-stat"]
    linelight("check", "run", "--budget", "task-clock 1G", status=2)
