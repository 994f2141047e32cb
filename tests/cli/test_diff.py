"""diff, on a program that is edited between two real runs, and on small written profiles."""
import json
import os
import random
import re
import shutil
from decimal import Decimal

import pytest

from harness import (FIXTURES, PERF_RECORD, by_line, line_of, linelight, parse_tsv, require_perf,
                     run, table, totals)

PRIME = """\
static int is_prime(int n)
{
    for (int d = 2; d < n; d++) {
        if (n % d == 0)
            return 0;
    }
    return 1;
}

"""
LETTERS = """\
static int count_letters(const char *text)
{
    int letters = 0;
    for (size_t i = 0; i < strlen(text); i++) {
        letters += text[i] > '@';
    }
    return letters;
}

"""
MAIN = """\
int main(int argc, char **argv)
{
    char text[500] = {0};
    int total = 0;
    memset(text, 'a', sizeof text - 1);
    for (int round = atoi(argv[argc - 1]); round > 0; round--) {
        total += count_letters(text);
        for (int n = 2; n < 1000; n++)
            total += is_prime(n);
    }
    return total < 0;
}
"""
INCLUDES = "#include <stdlib.h>\n#include <string.h>\n\n"
BEFORE = INCLUDES + PRIME + LETTERS + MAIN
AFTER = (INCLUDES + "/* </script> ``` | */\n"
         + LETTERS.replace("    for (size_t i = 0; i < strlen(text)",
                           "    size_t size = strlen(text);\n    for (size_t i = 0; i < size")
         + PRIME.replace("d < n", "d * d <= n") + MAIN.replace("    ", "\t"))


def build(folder, name, source):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(source)
    run("gcc", "-g", "-O0", name, "-o", "prog", cwd=folder)


@pytest.fixture(scope="module")
def edit(tmp_path_factory):
    """old/a.c became new/b.c. Each folder has the callgrind output of its program."""
    top = tmp_path_factory.mktemp("edit")
    for side, name, source in ("old", "a.c", BEFORE), ("new", "b.c", AFTER):
        build(top / side, name, source)
        run("valgrind", "--tool=callgrind", "--callgrind-out-file=out", "./prog", "1",
            cwd=top / side)
    return top


def diff(edit, *options, **more):
    return linelight("diff", "../old/out", "out", *options, cwd=edit / "new", **more)


def followed(edit, *options):
    return diff(edit, "--old-source-dir", "../old", *options).stdout


def own_lines(edit):
    rows = parse_tsv(followed(edit, "--by", "line", "--format", "tsv"))
    return [row for row in rows if row["file"].endswith("b.c")]


def test_lines_follow_their_text(edit):
    before, after = BEFORE.split("\n"), AFTER.split("\n")
    rows = own_lines(edit)
    edits = {(row["status"], after[int(row["new_line"]) - 1].strip())
             for row in rows if row["status"] != "same"}
    assert edits == {("changed", "for (int d = 2; d * d <= n; d++) {"),
                     ("changed", "for (size_t i = 0; i < size; i++) {"),
                     ("added", "size_t size = strlen(text);")}
    same = [row for row in rows if row["status"] == "same"]
    assert len(same) > 15
    for row in same:
        text = after[int(row["new_line"]) - 1].strip()
        assert text == before[int(row["old_line"]) - 1].strip()
        assert (row["delta"] == "0") == (text != "if (n % d == 0)")


def test_each_side_agrees_with_top(edit):
    for side, name in ("old", "a.c"), ("new", "b.c"):
        expected = {line: cost for (path, line), cost in by_line(edit / side / "out").items()
                    if path.endswith(name) and cost}
        assert expected == {int(row[side + "_line"]): int(row[side])
                            for row in own_lines(edit) if row[side] != "0"}


@pytest.mark.parametrize("by", ["function", "line", "total"])
@pytest.mark.parametrize("limit", ["0", "2"])
def test_deltas_add_up(edit, by, limit):
    rows = parse_tsv(followed(edit, "--by", by, "--limit", limit, "--format", "tsv"))
    change = totals(edit / "new/out")["Ir"] - totals(edit / "old/out")["Ir"]
    assert sum(int(row["delta"]) for row in rows) == change < 0


def test_functions_say_whether_their_code_changed(edit):
    status = {row["function"]: row["status"]
              for row in parse_tsv(followed(edit, "--format", "tsv"))}
    assert [status[name] for name in ("is_prime", "count_letters", "main")] == [
        "changed", "changed", "same"]


def test_without_old_sources_it_stays_with_functions_and_says_why(edit):
    done = diff(edit, "--by", "line", "--format", "tsv")
    assert not any(row["old_line"] or row["new_line"] for row in parse_tsv(done.stdout))
    assert "by function only" in done.stderr and "--old-source-dir" in done.stderr
    assert "--old-source-dir" in diff(edit).stdout
    diff(edit, "--by", "line", "--strict", status=2)


def test_old_sources_may_be_checked_out_after_the_run(edit, tmp_path):
    (tmp_path / "a.c").write_text(BEFORE)
    done = diff(edit, "--old-source-dir", tmp_path, "--by", "line", "--strict")
    assert "~ for (int d = 2; d * d <= n; d++)" in done.stdout


def test_a_missing_folder_is_blamed_on_its_own_option(edit):
    assert "gone: --old-source-dir" in diff(edit, "--old-source-dir", "gone", status=2).stderr


def test_the_new_text_is_not_taken_for_the_old_one(edit, tmp_path):
    (tmp_path / "a.c").write_text("\n\n\n" + BEFORE)
    done = diff(edit, "--old-source-dir", tmp_path, "--by", "line", "--format", "tsv")
    assert not any(row["old_line"] for row in parse_tsv(done.stdout))
    assert "not the text that was profiled" in done.stderr


def test_markdown_is_a_comment(edit):
    text = followed(edit, "--format", "md")
    assert text.startswith("**Better:** callgrind's Ir went from")
    assert re.search(r"^-.* d < n; d\+\+\) \{\n\+.* d \* d <= n", text, re.M)
    assert re.search(r"i < size.*\n .* -[\d,]+ +-> in what it calls", text)
    html = run("cmark-gfm", "-e", "table", stdin=text).stdout
    assert html.count("<pre") == 2 and "/* &lt;/script&gt; ``` | */" in html
    assert "<td align=\"left\">is_prime</td>" in html


def test_html_stands_alone(edit, tmp_path):
    followed(edit, "-o", f"{tmp_path}/site/", "--title", "A <b> title")
    page = (tmp_path / "site/index.html").read_text()
    run("tidy", "-q", "-e", tmp_path / "site/index.html")
    assert page.count("<script") == page.count("</script") == page.count("<script>") == 1
    assert "A &lt;b&gt; title" in page
    assert "b.c (was a.c)" in page and page.count('class="pair changed"') == 2
    links = set(re.findall(r'href="#([^"]*)"', page))
    assert links and links <= set(re.findall(r' id="([^"]*)"', page))


def test_json_has_totals_and_rows(edit):
    data = json.loads(followed(edit, "--by", "line", "--format", "json"))
    assert [total["event"] for total in data["totals"]] == ["Ir"]
    assert sum(row["delta"] for row in data["rows"]) == data["totals"][0]["delta"]


def sides(folder, before, after):
    (folder / "old").write_text(before)
    (folder / "new").write_text(after)
    return folder / "old", folder / "new"


def callgrind(body, events="Ir", head=""):
    return f"# callgrind format\n{head}events: {events}\n{body}"


def test_an_edit_that_keeps_every_number_is_known_by_its_date(tmp_path):
    old, new = sides(tmp_path, callgrind("fl=a.c\nfn=f\n1 5\n"), callgrind("fl=a.c\nfn=f\n1 9\n"))
    (tmp_path / "a.c").write_text("int f(void) { return 1; }\n")
    os.utime(old, (2000, 2000))
    for written, line in (1000, "1"), (3000, ""):
        os.utime(tmp_path / "a.c", (written, written))
        (row,) = table("diff", old, new, "--by", "line", cwd=tmp_path)
        assert (row["delta"], row["old_line"], row["new_line"]) == ("4", line, line)


def test_named_new_sources_may_be_checked_out_after_the_run(edit, tmp_path):
    def rows(text, *options):
        (tmp_path / "b.c").write_text(text)
        done = linelight("diff", edit / "old/out", edit / "new/out", "--by", "line", "--format",
                         "tsv", "--old-source-dir", edit / "old", *options, cwd=tmp_path)
        assert "newer than the profile" in done.stderr
        return [row for row in parse_tsv(done.stdout)
                if row["file"].endswith("b.c") and (row["old_line"] or row["new_line"])]

    assert rows(AFTER, "--source-dir", ".") == [
        row for row in own_lines(edit) if row["old_line"] or row["new_line"]]
    assert not rows(AFTER)
    assert not rows(AFTER.replace("int main", "int unused;\nint main"), "--source-dir", ".")


def test_markdown_fits_a_comment_and_says_what_it_left_out(tmp_path):
    for side, word, cost in ("old", "a", 1), ("new", "b", 2):
        (tmp_path / side).mkdir()
        (tmp_path / side / "a.c").write_text(
            "".join(f"x{n} = {word}({'*_' * 60});\n" for n in range(3000)))
        (tmp_path / side / "out").write_text(callgrind("fl=a.c\n" + "".join(
            f"fn=f{n}{'<_>' * 40}\n{n + 1} {cost}\n" for n in range(3000))))
    text = followed(tmp_path, "--format", "md", "--limit", "0")
    assert 10000 < len(text.encode()) <= 65536
    assert "more functions)" in text and "Left out:" in text


@pytest.mark.parametrize("before, after, warning", [
    ("cmd: ./a 1\n", "cmd: ./a 2\n", "the command was './a 1' and is './a 2'"),
    ("desc: D1 cache: 32768 B, 64 B, 8-way associative\n",
     "desc: D1 cache: 49152 B, 64 B, 12-way associative\n", "D1 cache geometry"),
    ("creator: callgrind-3.19.0\n", "creator: callgrind-3.22.0\n", "the tool was"),
    ("cmd: old/a 1\n", "cmd: new/a 1\n", None),
])
def test_runs_that_are_not_comparable_get_a_warning(tmp_path, before, after, warning):
    pair = sides(tmp_path, *(callgrind("fn=f\n1 5\n", head=head) for head in (before, after)))
    done = linelight("diff", *pair, "--strict", status=2 if warning else 0)
    assert warning in done.stderr if warning else not done.stderr


def test_event_sets_may_differ(tmp_path):
    pair = sides(tmp_path, callgrind("fn=f\n1 7 3 5\n", "Dw Dr Ir"),
                 callgrind("fn=f\n1 1 6 2\n", "Bc Ir Dr"))
    (row,) = table("diff", *pair, "--event", "Ir", "--event", "Dr")
    assert (row["old"], row["new"], row["delta:callgrind:Dr"]) == ("5", "6", "-1")
    assert {row["event"]: row["delta"] for row in table("diff", *pair, "--by", "total")} == {
        "Bc": "", "Ir": "1", "Dr": "-1", "Dw": ""}
    assert "old run has no Bc" in linelight("diff", *pair, "--event", "Bc", status=2).stderr
    pair[0].write_text("main;f 3\n")
    assert "no event in common" in linelight("diff", *pair, status=2).stderr


def test_counters_compare_by_total(tmp_path):
    pair = sides(tmp_path, *(f"{count},,instructions,1000,100.00,,\n"
                             "<not counted>,,cycles,0,0.00,,\n" for count in (900, 1000)))
    (row,) = table("diff", *pair)
    assert (row["event"], row["delta"], row["verdict"]) == ("instructions", "100", "worse")
    assert "not counted" in linelight("diff", *pair, "--event", "cycles", status=2).stderr


def test_chance_is_noise(tmp_path):
    pair = sides(tmp_path, "m;a 1000\nm;b 3\nm;c 500\n", "m;a 1021\nm;b 6\nm;c 1000\n")
    assert {row["function"]: row["verdict"] for row in table("diff", *pair)} == {
        "a": "noise", "b": "noise", "c": "worse"}


def samples(count, period):
    return f"prog 1 1.000000: {period} cpu-clock: 401000 work+0x1 (/none/prog)\n" * count


@pytest.mark.parametrize("before, after, verdict", [
    (3, 6, "noise"), (1000, 1021, "noise"), (500, 1000, "worse"), (12000, 10000, "noise"),
    (15000, 10000, "better")])
def test_perf_is_judged_by_its_samples_and_not_their_periods(tmp_path, before, after, verdict):
    (row,) = table("diff", *sides(tmp_path, samples(before, 250000), samples(after, 250000)))
    assert (int(row["delta"]), row["verdict"]) == ((after - before) * 250000, verdict)


def test_another_frequency_is_no_change(tmp_path):
    pair = sides(tmp_path, samples(500, 1000000), samples(2010, 250000))
    assert [row["verdict"] for row in table("diff", *pair)] == ["noise"]
    done = linelight("diff", *pair, "--event", "samples", "--format", "tsv")
    assert parse_tsv(done.stdout)[0]["verdict"] == "noise"
    assert "different frequencies" in done.stderr


@pytest.mark.parametrize("case", sorted(FIXTURES.glob("cases/*/*")), ids=lambda case: case.name)
def test_every_format_equals_itself(case, tmp_path):
    rows = table("diff", case, case, "--by", "line", cwd=tmp_path)
    assert all(Decimal(row["delta"]) == 0 and row["verdict"] == "same" for row in rows)
    assert linelight("diff", case, case, cwd=tmp_path).stdout.startswith("No change")


def test_two_real_runs_of_one_program_are_almost_all_noise(tmp_path):
    """Recorded one after the other by perf 6.1, with 696 and 779 samples."""
    runs = sorted(FIXTURES.glob("diff/same-program-*.txt.gz"))
    rows = table("diff", *runs, "--by", "line", cwd=tmp_path)
    moved = [row for row in rows if row["new_line"] and Decimal(row["delta"])]
    assert len(moved) > 30
    assert sum(row["verdict"] != "noise" for row in moved) <= len(moved) // 20


def record(folder, name, rounds):
    run(*PERF_RECORD, "-g", "-o", "perf.data", "./prog", rounds, cwd=folder)
    (folder / name).write_text(run("perf", "script", "-i", "perf.data", cwd=folder).stdout)


def samples_on(lines):
    return "".join((samples(1, 250000) + f"  a.c:{line}\n") * count
                   for line, count in lines.items())


@pytest.mark.parametrize("before, after, paired", [
    ({5: 200, 6: 200, 7: 8}, {5: 200, 6: 200}, True),
    ({5: 600, 6: 600, 7: 20}, {5: 150, 6: 150}, True),
    ({line: 1 for line in range(1, 40, 2)}, {line: 1 for line in range(2, 41, 2)}, True),
    ({5: 200, 6: 200}, {6: 200, 7: 200}, False),
    ({5: 200, 6: 200}, {5: 200, 6: 200, 7: 30}, False),
    ({5: 400, 6: 400}, {6: 4, 7: 4}, False),
    ({5: 8, 6: 8}, {15: 8, 16: 8}, False),
], ids=["cold line", "slow run", "thinly spread", "moved", "added", "much faster", "all moved"])
def test_samples_suggest_an_edit_only_beyond_chance(tmp_path, before, after, paired):
    rows = table("diff", *sides(tmp_path, samples_on(before), samples_on(after)), "--by", "line",
                 "--limit", "0", cwd=tmp_path)
    assert {int(row["new_line"]) for row in rows if row["new_line"]} == (
        {*before, *after} if paired else set())


def test_two_recordings_of_one_program_are_almost_all_noise(tmp_path):
    require_perf()
    build(tmp_path, "a.c", BEFORE)
    # A busy machine really is slower in one run than in the next, so each pair of recordings is
    # dealt from the samples of one run. Chance still gives a few verdicts, so the best pair counts.
    shares = []
    for seed in range(3):
        record(tmp_path, "all", 600)
        stacks = (tmp_path / "all").read_text().strip("\n").split("\n\n")
        random.Random(seed).shuffle(stacks)
        pair = sides(tmp_path, *("\n\n".join(stacks[start::2]) + "\n\n" for start in (0, 1)))
        rows = table("diff", *pair, "--by", "line", cwd=tmp_path)
        if any(row["new_line"] for row in rows):
            shares.append(sum(row["verdict"] in ("better", "worse") for row in rows) / len(rows))
    assert len(shares) >= 2
    assert min(shares) <= 0.1


def test_a_rebuilt_program_does_not_lend_its_lines_to_the_old_run(tmp_path):
    require_perf()
    build(tmp_path, "a.c", BEFORE)
    record(tmp_path, "old.txt", 200)
    (tmp_path / "kept").mkdir()
    for name in "a.c", "prog":
        shutil.copy2(tmp_path / name, tmp_path / "kept")
    build(tmp_path, "a.c", "/* Moves every line. */\n" + BEFORE)
    record(tmp_path, "new.txt", 200)

    def rows(*options):
        found = table("diff", "old.txt", "new.txt", "--by", "line", "--old-source-dir", "kept",
                      *options, cwd=tmp_path)
        return [row for row in found if row["function"] == "is_prime" and row["old"] != "0"]

    assert [(row["old_line"], row["new"] != "0") for row in rows()] == [("", True)]
    hottest = max(rows("--old-binary", "kept/prog"), key=lambda row: int(row["old"]))
    assert int(hottest["new_line"]) == int(hottest["old_line"]) + 1
    assert abs(int(hottest["old_line"]) - line_of(tmp_path / "kept/a.c", "n % d")) <= 1


def test_line_tables_bring_their_own_text(tmp_path):
    head = "Line\tClockticks\tSource\n"
    pair = sides(tmp_path, head + "11\t5\tbegin\n12\t40\tAdd(s, i);\n13\t2\tShow(s);\n",
                 head + "21\t5\tbegin\n22\t1\tk := 2;\n23\t9\tAdd(s, k);\n24\t2\tShow(s);\n")
    assert {(row["old_line"], row["new_line"], row["status"], row["delta"])
            for row in table("diff", *pair)} == {
        ("11", "21", "same", "0"), ("", "22", "added", "1"), ("12", "23", "changed", "-31"),
        ("13", "24", "same", "0")}


def test_archives_need_nothing_else(edit, tmp_path):
    for side in "old", "new":
        linelight("archive", "out", "-o", tmp_path / f"{side}.tar.gz", cwd=edit / side)
    rows = table("diff", "old.tar.gz", "new.tar.gz", "--by", "line", cwd=tmp_path)
    assert [row for row in rows if row["file"].endswith("b.c")] == own_lines(edit)


def test_an_old_gmon_is_not_read_with_the_rebuilt_program(tmp_path):
    (tmp_path / "a.c").write_text(BEFORE)
    run("gcc", "-g", "-pg", "a.c", "-o", "a.out", cwd=tmp_path)
    for name in "old.gmon", "gmon.out":
        run("./a.out", "1", cwd=tmp_path)
        (tmp_path / "gmon.out").rename(tmp_path / name)
    os.utime(tmp_path / "old.gmon", (1000, 1000))
    done = linelight("diff", "old.gmon", "gmon.out", cwd=tmp_path, status=2)
    assert "--old-binary" in done.stderr
    linelight("diff", "old.gmon", "gmon.out", "--old-binary", "a.out", cwd=tmp_path)
