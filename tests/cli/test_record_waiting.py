"""How record finds where a program waits."""
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import (FIXTURES, LINELIGHT, by_line, line_of, linelight, require, require_perf, run,
                     totals)
from recordings import VALGRIND, build, only_tools, project, record, tools  # noqa: F401


@pytest.fixture(autouse=True)
def program(project):  # noqa: F811
    require("strace")
    shutil.copy(FIXTURES / "record/waits.c", ".")
    build("-O2", "-g", "-pthread", source="waits.c")


def findings(saved="run"):
    found = json.loads(linelight("summary", saved, "--format", "json").stdout)["findings"]
    return [(finding["kind"], finding["line"]) for finding in found]


def real(*names):
    return {name: f'exec {shutil.which(name)} "$@"' for name in names}


def test_a_lock_is_named_and_the_join_is_not():
    record("--with", "strace", "--strict", "./tiny", "lock")
    os.remove("tiny")
    linelight("archive", "run", "-o", "run.zip")
    assert ("lock", line_of("waits.c", "contended")) in findings("run.zip")
    join = os.path.abspath("waits.c"), line_of("waits.c", "pthread_join")
    assert by_line("run", "--own")[join] > 0
    assert not by_line("run", "--own", "--event", "delay").get(join)


def test_a_program_that_sleeps_is_traced_unasked():
    require_perf()
    record("./tiny", env=only_tools(**real("perf", "strace")))
    line = line_of("waits.c", "idle")
    assert findings()[0] == ("sleep", line)
    assert f"waits.c:{line}" in linelight("summary", "run").stdout.split("\n")[1]


def test_waiting_for_a_core_is_not_waiting():
    require_perf()
    require("taskset")
    pinned = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    rivals = [subprocess.Popen([*pinned, "timeout", "60", "sh", "-c", "while :; do :; done"])
              for _ in range(2)]
    try:
        record("--with", "perf-stat", *pinned, "./tiny", "join")
    finally:
        for rival in rivals:
            rival.terminate()
            rival.wait()
    assert totals("run")["blocked"] < totals("run")["elapsed"] / 4
    assert findings() == []


@pytest.mark.parametrize("strace, note", [
    ({}, "strace is not on PATH"),
    ({"strace": "echo 'strace: ptrace(PTRACE_TRACEME, ...): Operation not permitted' >&2; exit 1"},
     "refuses ptrace"),
])
def test_without_strace_there_is_a_note_and_callgrind_times_the_calls(strace, note):
    require_perf()
    env = only_tools(**real("perf"), **strace, valgrind='echo "$@" >> flags\n' + VALGRIND)
    assert note in record("./tiny", env=env).stderr
    assert "--collect-systime=nsec" in Path("flags").read_text()
    assert findings()[0] == ("waiting", None)
    assert note in record("--with", "strace", "./tiny", env=env, status=2).stderr


def test_a_program_that_fails_only_when_traced_is_not_a_failed_run():
    require_perf()
    script = "./tiny; sed -n '/^TracerPid:.[1-9]/q1' /proc/$$/status"
    assert "when it is traced" in record("sh", "-c", script,
                                         env=only_tools(**real("perf", "strace"))).stderr
    assert "strace" not in tools()


def test_no_privilege_is_needed():
    require("setpriv")
    drop = ["setpriv", "--reuid=65534", "--regid=65534",
            "--clear-groups"] if os.getuid() == 0 else []
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        os.chmod(folder, 0o777)
        for path in "waits.c", LINELIGHT:
            shutil.copy(path, folder)
        run("gcc", "-O2", "-g", "-pthread", "waits.c", "-o", "tiny", cwd=folder)
        run(*drop, "./linelight", "record", "--with", "strace", "-o", "run", "./tiny", cwd=folder,
            env={"TMPDIR": folder})
        assert findings(f"{folder}/run") == [("sleep", line_of("waits.c", "idle"))]
