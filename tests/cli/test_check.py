"""check, on small written profiles whose figures are plain to see."""
import re
import xml.etree.ElementTree as ElementTree

import pytest

from harness import linelight, run, table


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
        "stray": "main;a 10\nmain;b ten\nmain;c 5\n",
        "few": "main;a;b 1000\nmain;a;c;a 500\nmain;d 3\n",
        "more": "main;a;b 1021\nmain;a;c;a 1000\nmain;d 6\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return lambda *words, **options: linelight("check", *words, cwd=tmp_path, **options)


@pytest.mark.parametrize("inputs, rule, most, too_little", [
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
def test_a_limit_is_exact(check, inputs, rule, most, too_little):
    check(*inputs.split(), "--budget", rule.format(most))
    check(*inputs.split(), "--budget", rule.format(too_little), status=1)


@pytest.mark.parametrize("inputs, rule, cause", [
    ("new", "Ir 1M function nothing*", "no function matches"),
    ("new", "Ir 1M inclusive function nothing", "no function matches"),
    ("new", "Ir 1M file o.c", "no file matches"),
    ("new", "Irr 1M", "did you mean 'Ir'"),
    ("new", "Ir +2%", "--baseline"),
    ("new", "Ir lots", "not a limit"),
    ("new --baseline flat", "Dr +2%", "old run has no Dr"),
    ("cut", "Ir 1M", "partial"),
    ("new --baseline cut", "Ir +900%", "partial"),
    ("stray", "samples 1M", "skipped lines"),
    ("few --baseline stray", "samples +1%", "skipped lines"),
    ("idle", "Ir 1M", "holds no cost"),
    ("flat", "Ir 1M inclusive function f", "no inclusive cost"),
    ("stat", "cycles 1M", "not counted"),
    ("stat", "instructions 1M function f", "whole run"),
    ("more", "samples 1M file *", "names no source files"),
    ("missing", "Ir 1M", "missing"),
])
def test_nothing_doubtful_passes(check, tmp_path, inputs, rule, cause):
    assert cause in check(*inputs.split(), "--budget", rule, "--junit", "j.xml", status=2).stderr
    assert cause in ElementTree.parse(tmp_path / "j.xml").find(".//error").get("message")


def test_no_rule_is_no_pass(check):
    assert "no budget" in check("new", status=2).stderr


def test_noise_does_not_fail_growth(check):
    done = check("more", "--baseline", "few", "--budget", "samples +1% function b",
                 "--budget", "samples +1% function d")
    assert done.stdout.count("which is noise") == 2 and "drift" not in done.stderr


@pytest.mark.parametrize("before, after", [
    ((10000, 10000), (12000, 10000)),
    ((10000, 10000), (12000, 12000)),
    ((100000, 100), (108000, 100)),
])
@pytest.mark.parametrize("scope", ["", "function a", "inclusive function a"])
def test_well_sampled_growth_fails(check, tmp_path, before, after, scope):
    for name, counts in ("before", before), ("after", after):
        (tmp_path / name).write_text("main;a {}\nmain;b {}\n".format(*counts))
    check("after", "--baseline", "before", "--budget", f"samples +2% {scope}", status=1)


def test_a_pass_that_rests_on_drift_says_so(check, tmp_path):
    (tmp_path / "before").write_text("main;a 100000\n")
    (tmp_path / "after").write_text("main;a 104000\n")
    words = "after", "--baseline", "before", "--budget", "samples +2%"
    assert "passes only because sampled costs may drift by 5%" in check(*words).stderr
    check(*words, "--strict", status=2)


def test_a_run_that_gave_up_is_no_saving(check, tmp_path):
    (tmp_path / "a.c").write_text("int main(int argc, char **argv) { return argc > 1; }\n")
    run("gcc", "a.c", cwd=tmp_path)
    for name, *arguments in ["good"], ["bad", "x"]:
        linelight("record", "--with", "callgrind", "-o", name, "--", "./a.out", *arguments,
                  cwd=tmp_path)
    rule = "--budget", "Ir +50%"
    assert "failed with exit status 1" in check("bad", "--baseline", "good", *rule, status=2).stderr
    check("bad", "--baseline", "bad", *rule)
    check("good", "--baseline", "bad", *rule)


@pytest.mark.parametrize("rule", ["Ir +1%", "Ir 1000", "Ir 1000 inclusive function sort_all"])
def test_a_failure_names_what_grew(check, rule):
    text = check("new", "--baseline", "old", "--budget", rule, status=1).stdout
    assert re.findall(r"(\S+) +(function|line) +(\S+)", text.split("What grew most:")[1]) == [
        ("+20", "line", "src/sort.c:3"), ("+20", "function", "sort_part")]


def test_growth_in_a_library_is_traced_to_the_calling_line(check, tmp_path):
    for name, cost in ("before", 100), ("after", 700):
        (tmp_path / name).write_text(
            "# callgrind format\nevents: Ir\nob=prog\nfl=src/sort.c\n"
            f"fn=main\n1 1\ncfn=sort_all\ncalls=1 2\n1 {cost + 1}\n"
            f"fn=sort_all\n2 1\ncob=libc.so\ncfi=???\ncfn=strlen\ncalls=1 0\n2 {cost}\n"
            f"ob=libc.so\nfl=???\nfn=strlen\n0 {cost}\ntotals: {cost + 2}\n")
    text = check("after", "--baseline", "before", "--budget", "Ir +2%", "--github", status=1).stdout
    assert re.findall(r"(\S+) +line +(\S+ in \S+)", text) == [("+600", "src/sort.c:2, in strlen")]
    assert "::error file=src/sort.c,line=2," in text
    text = check("after", "--budget", "Ir 0 function sort_all", status=1).stdout
    assert re.findall(r"(\d+) +line", text) == ["1"]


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_file_of_rules_may_be_saved_as_profiles_are(check, tmp_path, encoding, end):
    (tmp_path / "budgets").write_bytes(f"Ir 2k # generous{end}{end}Dr 3{end}".encode(encoding))
    rows = table("check", "new", "--budgets", "budgets", cwd=tmp_path, status=1)
    assert [(row["rule"], row["result"]) for row in rows] == [
        ("Ir 2k", "met"), ("Dr 3", "exceeded")]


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


@pytest.mark.parametrize("own, place", [("src/sort.c", "src/sort.c"), ("./gone.c", "gone.c")])
def test_github_annotations_stay_out_of_the_c_library(check, tmp_path, own, place):
    (tmp_path / "run").write_text("# callgrind format\nevents: Ir\nfl=./malloc/./malloc/malloc.c\n"
                                  f"fn=malloc\n3300 90\nfl={own}\nfn=main\n1 10\ntotals: 100\n")
    done = check("run", "--budget", "Ir 1", "--github", status=1)
    assert re.findall(r"^::\w+ file=(.*?),", done.stdout, re.M) == [place]
