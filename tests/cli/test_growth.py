"""Ten times the namesakes take about ten times the work, and budgets keep no memory."""
import os
import re
import subprocess

import pytest

from harness import LINELIGHT, require, run, skip_as_impossible, table
from test_limits import is_sanitized

SHAPES = {
    "overloads": lambda i: ("v.h", f"g(T{i})"),
    "instantiations": lambda i: ("v.h", f"int f<T{i}>(T{i})"),
    "files": lambda i: (f"src/d{i}/mod.rs", f"fn{i}"),
    "statics": lambda i: (f"src/d{i}/mod.rs", "init"),
    "strangers": lambda i: (f"src/d{i}/mod.rs", f"fn{i}"),  # Others of that name are on disk.
}


def write_namesakes(folder, shape, count):
    """Two tools' profiles of two builds, in which function i costs i + 1."""
    body = ""
    for i in range(count):
        path, name = SHAPES[shape](i)
        source = folder / (path.replace("/d", "/other") if shape == "strangers" else path)
        source.parent.mkdir(parents=True, exist_ok=True)
        source.write_text(f"int {name} {{\n  return {i};\n}}\n")
        body += f"fl=/build/{path}\nfn={name}\n2 {i + 1}\n"
    total = count * (count + 1) // 2
    (folder / "a.out").write_text(f"# callgrind format\nevents: Ir\n{body}totals: {total}\n")
    (folder / "moved.out").write_text((folder / "a.out").read_text().replace("/build/", "/moved/"))
    (folder / "b.out").write_text(
        "desc: I1 cache: 32768 B, 64 B, 8-way associative\ncmd: ./p\nevents: Ir\n"
        + body.replace("/build/", "/moved/") + f"summary: {total}\n")


def instructions(folder, *arguments):
    done = run("valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null",
               LINELIGHT, *arguments, cwd=folder)
    return int(re.search(r"Collected : (\d+)", done.stderr)[1])


def require_plain_build():
    if is_sanitized():
        skip_as_impossible("the sanitizers have work and memory of their own")


@pytest.mark.parametrize("command, shape",
                         [("top", "overloads"), ("top", "statics"), ("diff", "files")])
def test_work_follows_the_number_of_namesakes(tmp_path, command, shape):
    require("valgrind")
    require_plain_build()
    work = []
    for count in 300, 3000:
        write_namesakes(tmp_path / str(count), shape, count)
        work.append(instructions(tmp_path / str(count), command, "a.out", "b.out"))
    assert work[1] < 13 * work[0]


@pytest.mark.parametrize("shape", SHAPES)
def test_each_of_many_namesakes_finds_its_own(tmp_path, shape):
    write_namesakes(tmp_path, shape, 600)
    rows = table("top", "a.out", "b.out", "--limit", "0", cwd=tmp_path)
    assert [int(row["self"]) for row in rows] == list(range(600, 0, -1))
    rows = table("diff", "a.out", "moved.out", "--limit", "0", cwd=tmp_path)
    costs = sorted((int(row["old"]), int(row["new"])) for row in rows)
    assert costs == [(i, i) for i in range(1, 601)]


@pytest.mark.parametrize("limit, status", [(10 ** 9, 0), (0, 1)])
def test_check_keeps_no_table_for_each_rule(tmp_path, limit, status):
    require_plain_build()
    lines = "".join(f"{line} 1\n" for line in range(1, 20001))
    (tmp_path / "a.out").write_text(
        f"# callgrind format\nevents: Ir\nfl=a.c\nfn=f\n{lines}totals: 20000\n")
    peaks = []
    for count in 1, 101:
        (tmp_path / "budgets").write_text(f"Ir {limit} function f\n" * count)
        child = subprocess.Popen([LINELIGHT, "check", "a.out", "--budgets", "budgets"],
                                 cwd=tmp_path, stdout=subprocess.DEVNULL)
        _, ending, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ending)
        assert child.returncode == status
        peaks.append(usage.ru_maxrss)
    assert peaks[1] - peaks[0] < 100 * 100  # 100 KiB for each rule, where its lines would take 800.


def test_rules_past_the_limit_are_refused(tmp_path):
    lines = "".join(f"{line} 1\n" for line in range(1, 9996))
    (tmp_path / "a.out").write_text(f"# callgrind format\nevents: Ir\nfl=a.c\nfn=f\n{lines}")
    arguments = LINELIGHT, "check", "a.out", "--budgets", "budgets"
    # Just under 10,000 records, with the unknown ones, leave room for just over 5,000 rules.
    (tmp_path / "budgets").write_text("Ir 1M\n" * 5000)
    assert "5,000 budgets met" in run(*arguments, cwd=tmp_path).stdout
    (tmp_path / "budgets").write_text("Ir 1M\n" * 5003)
    refusal = run(*arguments, cwd=tmp_path, status=2).stderr
    assert "5003 budgets, and the limit for profiles of this size is 500" in refusal


def test_many_equal_matches_are_ambiguous(tmp_path):
    write_namesakes(tmp_path, "strangers", 40)
    assert "(and many more) match equally well" in run(LINELIGHT, "annotate", "a.out",
                                                       cwd=tmp_path).stderr
