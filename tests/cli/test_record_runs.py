"""Several runs in one folder: record --repeat and --sizes, and compare."""
import os
import shutil
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import LINELIGHT, ROOT, line_of, linelight, require_perf, run, table, totals
from recordings import VALGRIND, build, only_tools, project, provenance, record  # noqa: F401

# Each run prints a byte more than the last, which the stand-in for Valgrind takes as its cost.
GROWING = "printf x >> log; cat log"


def runs(folder="run"):
    """(tool, size, repeat, total of the first event) for each saved profile."""
    return [(profile.get("tool"), int(profile.get("size", 0)), int(profile.get("repeat", 0)),
             int(next(profile.iter("event"), {}).get("total", 0)))
            for profile in ElementTree.parse(f"{folder}/run.xml").iter("profile")]


def counting(*arguments, **options):
    return linelight(*arguments[:1], "--with", "callgrind", "-o", "run", *arguments[1:],
                     env=only_tools(valgrind=VALGRIND), **options)


def test_repeats_stay_apart_after_a_warm_up_in_folder_and_archive():
    assert counting("record", "--repeat", 3, "sh", "-c", GROWING).stdout == "x"
    assert runs() == [("callgrind", 0, repeat, repeat + 1) for repeat in (1, 2, 3)]
    assert totals("run")["Ir"] == totals("run/callgrind.out")["Ir"] == 3
    assert sorted(os.listdir("run")) == ["callgrind.out", "manifest.xml", "run.xml", "sources"]
    run("xmllint", "--noout", "--relaxng", ROOT / "docs/schemas/run.rng", "run/run.xml")
    linelight("archive", "run", "-o", "run.tar.gz")
    run("tar", "xf", "run.tar.gz")
    assert runs("linelight-run") == runs()


def test_valgrind_runs_once_beside_a_clock():
    require_perf()
    env = only_tools(valgrind=VALGRIND, perf=f'exec {shutil.which("perf")} "$@"')
    record("--with", "callgrind,perf-stat", "--repeat", 2, "echo", env=env)
    assert [(tool, repeat) for tool, _, repeat, _ in runs()] == [
        ("callgrind", 1), ("perf-stat", 1), ("perf-stat", 2)]


def test_every_repeat_gets_the_standard_input():
    counting("record", "--repeat", 2, "cat", stdin="12345")
    assert [total for *_, total in runs()] == [5, 5]


def test_a_repeat_that_fails_marks_them_all():
    done = counting("record", "--repeat", 3, "sh", "-c", GROWING + '; [ "$(cat log)" != xxxx ]')
    assert done.stderr.count("exit status 1") == 1 and provenance().get("exit-status") == "1"
    assert [doubt.get("kind") for doubt in ElementTree.parse("run/run.xml").iter("doubt")] == [
        "failed"] * 3


def test_sizes_are_runs_of_which_the_largest_is_shown():
    record("--sizes", "30,10, 20", "--repeat", 2, "head", "-c{size}", "tiny.c",
           env=only_tools(valgrind=VALGRIND))
    assert sorted(runs()) == [("callgrind", size, repeat, size)
                              for size in (10, 20, 30) for repeat in (1, 2)]
    assert totals("run")["Ir"] == 30 and provenance().get("command") == "head -c30 tiny.c"
    linelight("archive", "run", "-o", "run.tar.gz")
    run("tar", "xf", "run.tar.gz")
    assert runs("linelight-run") == runs()


def test_compare_takes_turns_and_prints_the_diff_of_its_folders():
    done = counting("compare", "--repeat", 4, "--format", "tsv", "printf o >> log; echo 1",
                    "sh -c 'printf n >> log; echo 123'")
    assert Path("log").read_text() == "on" + "onnoonno"
    assert runs("run/old") == [("callgrind", 0, repeat, 2) for repeat in (1, 2, 3, 4)]
    assert runs("run/new") == [("callgrind", 0, repeat, 4) for repeat in (1, 2, 3, 4)]
    assert done.stdout == linelight("diff", "run/old", "run/new", "--format", "tsv").stdout
    assert provenance("run/old").get("pairing") == provenance("run/new").get("pairing")
    earlier = provenance("run/old").get("pairing")
    counting("compare", "echo 'a  b'", "echo")
    assert earlier and provenance("run/old").get("pairing") != earlier
    assert runs("run/old") == [("callgrind", 0, 1, len("a  b\n"))]


def test_ctrl_c_keeps_the_whole_pairs():
    # The fifth run after the two warm-ups is the first of the third pair.
    script = 'printf x >> log; echo out; [ "$(cat log)" != xxxxxxx ] || { echo > waiting; cat; }'
    os.mkfifo("waiting")
    with subprocess.Popen(
            [LINELIGHT, "compare", "--with", "callgrind", "--repeat", "9", "-o", "run", script,
             script], env={**os.environ, **only_tools(valgrind=VALGRIND)}, stdin=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        Path("waiting").read_text()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 0
    assert runs("run/old") == runs("run/new") == [("callgrind", 0, 1, 4), ("callgrind", 0, 2, 4)]


def test_the_old_side_never_gets_the_new_sources():
    Path("../old").mkdir()
    shutil.copy2("tiny.c", "../old")
    build("-g")
    os.rename("tiny", "before")
    Path("tiny.c").write_text("\n\n" + Path("tiny.c").read_text().replace("* 31", "* sink * 31"))
    os.utime("tiny.c", ns=(0, os.stat("before").st_mtime_ns + 1))
    build("-g")
    compare = ["compare", "--with", "callgrind", "-o", "run", "./before", "./tiny"]
    assert "--old-source-dir" in linelight(*compare).stderr
    assert not list(Path("run/old").rglob("tiny.c"))
    linelight(*compare, "--old-source-dir", "../old", "--strict")
    rows = table("diff", "run/old", "run/new", "--by", "line")
    assert int(rows[0]["new_line"]) == line_of("tiny.c", "* 31") == int(rows[0]["old_line"]) + 2


@pytest.mark.parametrize("arguments, message", [
    (["record", "--repeat", "0", "echo"], "from 1"),
    (["record", "--repeat", "1001", "echo"], "limit of 1000"),
    (["record", "--repeat", "2", "--pid", "1"], "needs a command"),
    (["record", "--sizes", "1,2", "echo", "{size}"], "at least three"),
    (["record", "--sizes", "1,2,2.0", "echo", "{size}"], "twice"),
    (["record", "--sizes", "1,2,4k", "echo", "{size}"], "not '4k'"),
    (["record", "--sizes", "1,2,3", "echo"], "needs {size}"),
    (["compare", "echo"], "needs OLD_COMMAND NEW_COMMAND"),
    (["compare", "echo 'a", "echo"], "open quote"),
    (["compare", "echo", " "], "new command is empty"),
    (["compare", "--old-dir", "absent", "echo", "echo"], "needs a folder"),
    (["compare", "echo", "./absent"], "No such file")])
def test_bad_usage_is_explained(arguments, message):
    assert message in counting(*arguments, status=2).stderr
    assert not os.path.exists("run")
