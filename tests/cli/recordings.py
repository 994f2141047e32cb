"""What the tests of record and compare share. Import `project` to work in a fresh folder."""
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from harness import FIXTURES, linelight, run, table

# Runs the command, and writes a profile in which the cost is the number of bytes that it printed.
VALGRIND = r'''
[ "$1" = --version ] && exec echo valgrind-0.1
while [ "$1" != -- ]; do
    case $1 in --*-out-file=*) out=$(echo "${1#*=}" | sed "s/%p/$$/; s/%%/%/g") ;; esac
    shift
done
shift
"$@" > printed
status=$?
cat printed
head='# callgrind format\n'
case $out in */cachegrind.out*) head='desc: I1 cache: 32768 B\ncmd: x\n' ;; esac
size=$(wc -c < printed)
printf "${head}events: Ir\nfl=tiny.c\nfn=spin\n15 $size\nsummary: $size\n" > "$out"
exit $status
'''


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """A folder with tiny.c. Whatever happens in it, nothing is left in TMPDIR or HOME."""
    for name in "project", "tmp 100%", "home":
        (tmp_path / name).mkdir()
    shutil.copy(FIXTURES / "archive/tiny.c", tmp_path / "project")
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp 100%"))
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    yield tmp_path / "project"
    assert not os.listdir(tmp_path / "tmp 100%") + os.listdir(tmp_path / "home")


def build(*flags, source="tiny.c"):
    run("gcc", *flags, source, "-o", "tiny")


def only_tools(**scripts):
    """An environment in which these scripts are the only profilers."""
    folder = Path("../bin").resolve()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in "sh", "cat", "wc", "head", "echo", "sed":
        (folder / name).symlink_to(shutil.which(name))
    for name, script in scripts.items():
        (folder / name).write_text("#!/bin/sh\n" + script)
        (folder / name).chmod(0o755)
    return {"PATH": str(folder)}


def record(*arguments, **options):
    return linelight("record", "-o", "run", *arguments, **options)


def provenance(folder="run"):
    return ElementTree.parse(f"{folder}/manifest.xml").find("provenance")


def tools():
    return list(dict.fromkeys(row["tool"] for row in table("summary", "run")))


def snapshot():
    return {path: path.read_bytes() for path in Path("run").rglob("*") if path.is_file()}


def doubts(folder="run"):
    """{tool: the kinds of its doubts}, as saved."""
    return {profile.get("tool"): {doubt.get("kind") for doubt in profile.iter("doubt")}
            for profile in ElementTree.parse(f"{folder}/run.xml").iter("profile")}
