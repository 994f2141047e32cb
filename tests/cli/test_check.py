"""check, on small written profiles whose figures are plain to see."""
import re
import xml.etree.ElementTree as ElementTree

import pytest

from harness import linelight, table


def profile(inner):
    """main (10) calls sort_all (100), which calls sort_part (`inner`), which calls read (50)."""
    return f"""# callgrind format
creator: callgrind-3.19.0
events: Ir Dr
fl=/build/src/sort.c
fn=main
1 10 1
cfn=sort_all
calls=1 2
1 {150 + inner} 3
fn=sort_all
2 100 1
cfn=sort_part.isra.0
calls=1 3
2 {50 + inner} 2
fn=sort_part.isra.0
3 {inner} 1
cfi=/build/src/io.c
cfn=read
calls=1 1
3 50 1
fl=/build/src/io.c
fn=read
1 50 1
totals: {160 + inner} 4
"""


@pytest.fixture
def check(tmp_path):
    """The old run totals 1000, and the new one 1020."""
    (tmp_path / "src").mkdir()
    (tmp_path / "src/sort.c").write_text(
        "main() { sort_all(); }\nsort_all() { sort_part(); }\nsort_part() { read(a < b); }\n")
    files = {
        "old": profile(840),
        "new": profile(860),
        "cut": profile(860)[:-40],
        "idle": "# callgrind format\nevents: Ir\ntotals: 0\n",
        "flat": "cmd: prog\nevents: Ir\nfl=a.c\nfn=f\n1 5\nsummary: 5\n",
        "stat": "900,,instructions,1000,100.00,,\n<not counted>,,cycles,0,0.00,,\n",
        "few": "main;a;b 1000\nmain;a;c;a 500\nmain;d 3\n",
        "more": "main;a;b 1021\nmain;a;c;a 1000\nmain;d 6\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return lambda *words, **options: linelight("check", *words, cwd=tmp_path, **options)


@pytest.mark.parametrize("run, rule, most, too_little", [
    ("new", "Ir {}", "1.02k", "1019"),
    ("new", "callgrind:Dr {}", "4", "3.9"),
    ("new", "Ir {} function sort_part", "860", "859"),
    ("new", "Ir {} function sort*", "960", "959"),
    ("new", "Ir {} inclusive function sort_part", "910", "909"),
    ("new", "Ir {} inclusive function sort*", "1010", "1009"),
    ("new", "Ir {} file src/io.c", "50", "49"),
    ("new", "Ir {} file *.c", "1020", "1019"),
    ("old", "Ir {} file io.c", "5%", "4.999999999%"),
    ("new --baseline old", "Ir {}", "+2%", "+1.999999999%"),
    ("new --baseline old", "Ir {} inclusive function sort_all", "+2.03%", "+2.02%"),
    ("more", "samples {} inclusive function [ac]", "2021", "2020"),
    ("more --baseline few", "samples {} function a", "+100%", "+99%"),
    ("stat", "instructions {}", "900", "899"),
])
def test_a_limit_is_exact(check, run, rule, most, too_little):
    check(*run.split(), "--budget", rule.format(most))
    check(*run.split(), "--budget", rule.format(too_little), status=1)


@pytest.mark.parametrize("run, rule, cause", [
    ("new", "Ir 1M function nothing*", "no function matches"),
    ("new", "Ir 1M inclusive function nothing", "no function matches"),
    ("new", "Ir 1M file o.c", "no file matches"),
    ("new", "Irr 1M", "did you mean 'Ir'"),
    ("new", "Ir +2%", "--baseline"),
    ("new", "Ir lots", "not a limit"),
    ("new --baseline flat", "Dr +2%", "old run has no Dr"),
    ("cut", "Ir 1M", "partial"),
    ("new --baseline cut", "Ir +900%", "partial"),
    ("idle", "Ir 1M", "holds no cost"),
    ("flat", "Ir 1M inclusive function f", "no inclusive cost"),
    ("stat", "cycles 1M", "not counted"),
    ("stat", "instructions 1M function f", "whole run"),
    ("more", "samples 1M file *", "names no source files"),
    ("missing", "Ir 1M", "missing"),
])
def test_nothing_doubtful_passes(check, tmp_path, run, rule, cause):
    assert cause in check(*run.split(), "--budget", rule, "--junit", "j.xml", status=2).stderr
    assert cause in ElementTree.parse(tmp_path / "j.xml").find(".//error").get("message")


def test_no_rule_is_no_pass(check):
    assert "no budget" in check("new", status=2).stderr


def test_noise_does_not_fail_growth(check):
    done = check("more", "--baseline", "few", "--budget", "samples +1% function b",
                 "--budget", "samples +1% function d")
    assert done.stdout.count("which is noise") == 2


@pytest.mark.parametrize("rule", ["Ir +1%", "Ir 1000", "Ir 1000 inclusive function sort_all"])
def test_a_failure_names_what_grew(check, rule):
    text = check("new", "--baseline", "old", "--budget", rule, status=1).stdout
    assert re.findall(r"(\S+) +(function|line) +(\S+)", text.split("What grew most:")[1]) == [
        ("+20", "function", "sort_part"), ("+20", "line", "src/sort.c:3")]


def test_without_a_baseline_it_names_what_costs_most(check):
    text = check("new", "--budget", "Ir 5 inclusive function sort_part", status=1).stdout
    assert re.findall(r"(\d+) +function +(\S+)", text.split("What costs most:")[1]) == [
        ("860", "sort_part"), ("50", "read")]


def test_rules_come_from_a_file(check, tmp_path):
    (tmp_path / "budgets").write_text("# Whole run\nIr 2k  # generous\n\nDr 3\n")
    rows = table("check", "new", "--budgets", "budgets", cwd=tmp_path, status=1)
    assert [(row["rule"], row["result"], row["new"]) for row in rows] == [
        ("Ir 2k", "met", "1020"), ("Dr 3", "exceeded", "4")]
    (tmp_path / "budgets").write_text("Dr 3\nIr 2k function gone\n")
    assert "linelight: budgets:2: " in check("new", "--budgets", "budgets", status=2).stderr


def test_junit_has_a_case_for_each_rule(check, tmp_path):
    check("new", "--budget", "Ir 2k", "--budget", "Ir 1", "--budget", "Ir 1 function <&\x01\udcff>",
          "--junit", "out/junit.xml", status=2)
    suite = ElementTree.parse(tmp_path / "out/junit.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert [(case.get("name"), case[0].tag) for case in suite] == [
        ("Ir 2k", "system-out"), ("Ir 1", "failure"), ("Ir 1 function <& \xff>", "error")]
    assert "860 Ir in sort_part" in suite[1][0].text


def test_github_annotations_are_escaped(check):
    done = check("new", "--baseline", "old", "--budget", "callgrind:Ir +1% function [s,]*",
                 "--budget", "Ir 2k", "--github", status=1)
    (command,) = [line for line in done.stdout.split("\n") if line.startswith("::")]
    _, head, message = command.split("::")
    assert head == "error file=src/sort.c,line=3,title=Budget callgrind%3AIr +1%25 function [s%2C]*"
    assert "the limit is +1%25%0A+20 Ir in sort_part" in message
