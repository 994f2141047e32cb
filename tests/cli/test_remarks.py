"""A compiler's remarks as an input: what is shown of them, and the finding that they give."""
import gzip
import json
import os
import re

import pytest

from harness import ROOT, linelight, require, run
from pages import read_page

SOURCE = """\
float scale(float);
void blend(float *out, const float *in, int count)
{
    for (int i = 1; i < count; i++)
        out[i] = out[i - 1] * 0.5f + in[i];
}
void add(int *restrict a, int *restrict b, int count, int passes)
{
    for (int pass = 0; pass < passes; pass++)
        for (int i = 0; i < count; i++)
            a[i] += b[i] * pass;
}
void cold(float *a, int count)
{
    for (int i = 1; i < count; i++)
        a[i] = scale(a[i - 1]);
}
"""
COSTS = {"blend": {4: 1, 5: 6000}, "add": {9: 10, 10: 1000, 11: 2980}, "cold": {15: 4, 16: 5}}
MISS = ("p.c:4:23: missed: couldn't vectorize loop\n"
        "p.c:5:21: missed: not vectorized, possible dependence between data-refs *_1 and *_9\n")
MISSED = "gcc: loop not vectorised: possible dependence (line 5)"
PASS = "p.c:4:23: optimized: loop vectorized using 16 byte vectors\n"
INLINED = "p.c:5:9: optimized:  Inlining half/1 into blend/2.\n"
YAML = (ROOT / "tests/fuzz/seeds/remarks/llvm.yaml").read_text().replace("sum.c", "p.c")
YAML_SHOWS = {4: ["LLVM: loop not vectorised: cannot reorder (line 5)"],
              5: ["LLVM: scale not inlined: too costly to inline"]}


def write_profile(folder, costs=COSTS):
    rows = [f"fn={name}\n" + "".join(f"{line} {cost * 1000}\n" for line, cost in lines.items())
            for name, lines in costs.items()]
    total = 1000 * sum(sum(lines.values()) for lines in costs.values())
    (folder / "profile").write_text(
        f"cmd: p\nevents: Ir\nfl={folder}/p.c\n{''.join(rows)}summary: {total}\n")


@pytest.fixture
def here(tmp_path):
    (tmp_path / "p.c").write_text(SOURCE)
    os.utime(tmp_path / "p.c", (1000, 1000))
    write_profile(tmp_path)
    return tmp_path


def remarks_in(listing):
    """{line: its remarks}"""
    found, number = {}, 0
    for row in listing.split("\n"):
        if remark := re.match(r"\s*\^ (.*)", row):
            found.setdefault(number, []).append(remark[1])
        elif source := re.search(r" (\d+)  +[a-z}{]", row):
            number = int(source[1])
    return found


def listing(here, *inputs, status=0):
    return linelight("annotate", "profile", *inputs, "--context", "all", "--width", "200",
                     cwd=here, status=status)


def shown(here, text):
    (here / "remarks").write_bytes(text if isinstance(text, bytes) else text.encode())
    return remarks_in(listing(here, "remarks", "--strict").stdout)


def findings(here, *inputs):
    summary = linelight("summary", *inputs, "--format", "json", cwd=here).stdout
    return json.loads(summary)["findings"]


@pytest.mark.parametrize("compiler, flag, origin", [
    ("gcc", "-fopt-info-vec-inline-optimized-missed=remarks", "gcc"),
    ("gcc", "-fopt-info-all=remarks", "gcc"),
    ("clang", "-foptimization-record-file=remarks", "LLVM")])
def test_a_real_compiler_s_remarks_on_hot_inner_loops_are_shown_once(here, compiler, flag, origin):
    require(compiler)
    for _ in range(2):
        run(compiler, "-O3", "-c", "p.c", flag, cwd=here)
    found = remarks_in(listing(here, "remarks", "--strict").stdout)
    assert {line: len(texts) for line, texts in found.items()} == {4: 1, 10: 1}
    assert re.fullmatch(rf"{origin}: loop not vectorised: [a-z ]+( \(line 5\))?", found[4][0])
    assert found[10][0].startswith(f"{origin}: loop vectorised ") and "copy" not in found[10][0]
    first, second = findings(here, "profile", "remarks")[:2]
    assert (first["kind"], first["line"], first["share"]) == ("not-vectorised", 5,
                                                              pytest.approx(0.6001, abs=1e-4))
    assert (second["kind"], second["line"]) == ("hot-line", 11)


def test_a_loop_that_was_vectorised_in_the_end_is_no_miss(here):
    assert shown(here, MISS + PASS + PASS.replace("16", "8")) == {
        4: ["gcc: loop vectorised using 16 byte vectors"]}
    assert "not-vectorised" not in [each["kind"] for each in findings(here, "profile", "remarks")]
    assert shown(here, PASS + MISS) == {
        4: ["gcc: loop vectorised using 16 byte vectors, though not in every copy or build"]}


def test_of_appended_builds_the_last_counts(here):
    assert shown(here, INLINED + PASS + INLINED + MISS) == {4: [MISSED]}


def test_a_call_is_shown_unless_it_was_inlined_or_goes_to_a_library(here):
    miss = "p.c:5:9: missed:   not inlinable: void blend(float*)/2 -> {}/1, {}\n".format
    assert shown(here, miss("half", "recursive") + INLINED) == {}
    assert shown(here, miss("sinf", "function body not available") +
                 "p.c:5:9: missed:   will not early inline: blend/2->f/1, call is cold\n"
                 "p.c:5:9: missed: statement clobbers memory: f ();\n") == {}
    assert shown(here, miss("void add(int*, int)", "function body not available") +
                 miss("half.isra", "function not inlinable") * 2) == {
        5: ["gcc: add not inlined: it is defined in another file",
            "gcc: half not inlined: function not inlinable"]}


@pytest.mark.parametrize("reason, words", [
    ("statement clobbers memory: f ();", "call out"),
    ("not vectorized: number of iterations cannot be computed.", "one exit"),
    ("not vectorized, possible dependence between data-refs *_1 and *_9", "restrict"),
    ("not vectorized: not suitable for scatter store *_14 = -1;", "one element after"),
    ("not vectorized: control flow in loop.", "need -fno-math-errno"),
    ("not vectorized: library call cannot be vectorized. Try -fno-math-errno", "reads errno"),
    ("something new", "counted loop")])
def test_the_hint_fits_the_reason(here, reason, words):
    (here / "remarks").write_text(f"{MISS.splitlines()[0]}\np.c:5:1: missed: {reason}\n")
    first = findings(here, "profile", "remarks")[0]
    assert words in first["hint"] and "_" not in first["text"]


def test_a_lukewarm_loop_has_its_remark_and_no_finding(here):
    write_profile(here, {"blend": {5: 19}, "add": {11: 81}})
    assert shown(here, MISS) == {4: [MISSED]}
    assert "not-vectorised" not in [each["kind"] for each in findings(here, "profile", "remarks")]


@pytest.mark.parametrize("loop, condition", [
    ("\tdo {\n\t\thot();\n\t} while (more);\n", 4),
    ("  for (i = 0;\n       i < n;\n       i++) {\n    hot();\n  }\n", 3),
    ("  while (more)\n  {\n#if X\n\n    hot();\n#endif\n  }\n", 2)])
def test_a_loop_s_body_makes_it_hot_and_what_follows_does_not(here, loop, condition):
    source = f"void blend() {{\n{loop}  after();\n}}\n"
    (here / "p.c").write_text(source)
    for hot, expected in ("hot", [condition]), ("after", []):
        write_profile(here, {"blend": {source[:source.index(hot)].count("\n") + 1: 100}})
        assert list(shown(here, PASS.replace(":4:", f":{condition}:"))) == expected


@pytest.mark.parametrize("save", [
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.encode("utf-16"),
    lambda text: gzip.compress(text.encode()),
    lambda text: text.rstrip("\n"),
    lambda text: f"\n$ cat remarks\n{text}\n$ ",
    lambda text: text.replace("p.c", "../.././p.c")])
def test_files_as_people_save_them(here, save):
    assert shown(here, save(MISS)) == {4: [MISSED]}
    assert shown(here, save(YAML)) == YAML_SHOWS


def test_a_build_s_log_and_an_empty_record_serve(here):
    assert shown(here, f"gcc -O3 -c p.c\np.c:1:1: warning: x\n{MISS}gcc p.o\n") == {4: [MISSED]}
    (here / "none.opt.yaml").write_text("")
    assert remarks_in(listing(here, "none.opt.yaml", "remarks", "--strict").stdout) == {4: [MISSED]}


@pytest.mark.parametrize("text, kept", [(YAML[:-30], {5: YAML_SHOWS[5]}),
                                        (YAML[:YAML.rindex("Column")], {5: YAML_SHOWS[5]}),
                                        (MISS + "p.c:10:2", {4: [MISSED]})])
def test_a_file_that_was_cut_short_gives_what_is_whole(here, text, kept):
    (here / "remarks").write_text(text)
    done = listing(here, "remarks")
    assert "cut short" in done.stderr and remarks_in(done.stdout) == kept


@pytest.mark.parametrize("text, message", [
    (YAML.replace("Name:            TooCostly", "Name: a: b"), "remarks:3: the YAML is damaged"),
    (YAML.replace("Line: 4", "Line: x"), "remarks:22: its DebugLoc needs a Line"),
    ("--- !Missed\nPass: " + "[" * 100000 + "\n...\n", "remarks:2: the record is nested deeper"),
    ("--- !Missed\nName: x\n...\n", "remarks:1: this is not an optimisation record"),
    (MISS + PASS.replace(":4:", ":4294967296:"), "remarks:3: the line or column is past the limit"),
    ("p.c:4:5: remark: loop not vectorized [-Rpass-missed=loop-vectorize]\n",
     "remarks:1: this is the text of clang's -Rpass")], ids=range(6))
def test_damage_is_refused_with_its_line(here, text, message):
    (here / "remarks").write_text(text)
    assert message in listing(here, "remarks", status=2).stderr


def test_remarks_alone_or_for_other_files_are_explained(here):
    (here / "remarks").write_text(MISS.replace("p.c", "elsewhere/p.c"))
    assert "give a profile" in linelight("top", "remarks", cwd=here, status=2).stderr
    done = listing(here, "remarks")
    assert "none of the compiler's remarks" in done.stderr and not remarks_in(done.stdout)


@pytest.mark.parametrize("profile", ["profile", "run.tar.gz"])
def test_remarks_older_than_the_source_are_flagged_and_stay_so(here, profile):
    linelight("archive", "profile", "-o", "run.tar.gz", cwd=here)
    (here / "remarks").write_text(MISS)
    linelight("annotate", profile, "remarks", "--strict", cwd=here)
    os.utime(here / "remarks", (999, 999))
    done = linelight("archive", profile, "remarks", "-o", "both.tar.gz", cwd=here)
    assert "p.c: warning: the compiler's remarks are out of date" in done.stderr
    assert f"{MISSED} [out of date" in linelight("annotate", "both.tar.gz", "--width", "200",
                                                 cwd=here).stdout
    assert "[out of date" in findings(here, "both.tar.gz")[0]["text"]


def test_they_reach_pages_markdown_and_diffs_through_archives(here):
    (here / "remarks").write_text(MISS)
    linelight("archive", "profile", "remarks", "-o", "old.tar.gz", cwd=here)
    assert linelight("annotate", "old.tar.gz", "remarks", cwd=here).stdout.count(MISSED) == 1
    linelight("report", "old.tar.gz", "-o", "page.html", cwd=here)
    assert MISSED in read_page(here / "page.html").text
    linelight("report", "old.tar.gz", "-o", "page.md", cwd=here)
    assert f"^ {MISSED}" in (here / "page.md").read_text()

    (here / "p.c").write_text(SOURCE.replace("out[i - 1]", "in[i - 1]"))
    write_profile(here, {**COSTS, "blend": {4: 1, 5: 1500}})
    (here / "remarks").write_text(PASS)
    linelight("archive", "profile", "remarks", "-o", "new.tar.gz", cwd=here)
    patch = linelight("diff", "old.tar.gz", "new.tar.gz", cwd=here).stdout
    assert "^ gcc: loop vectorised" in patch
