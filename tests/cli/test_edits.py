"""The edits that lead a diff and a history's jumps, and the files without cost that runs keep."""
import os
import re
import shutil
import tarfile
from pathlib import Path

import pytest

from harness import linelight, require, run, table

DOCS = Path(__file__).resolve().parents[2] / "docs"
MAIN = """\
#include "limits.h"
int main(void)
{
    int sum = 0;
    sum += order(LIMIT);
    return sum;
}
"""


def profile(own, in_calls, more=""):
    """main.c:5 has so much cost of its own, and so much in a library."""
    return (f"# callgrind format\nevents: Ir Dr\nfl=main.c\nfn=main\n4 100 10\n5 {own} 20\n"
            f"cfl=/usr/src/order.c\ncfn=order\ncalls=1 1\n5 {in_calls} 30\n"
            f"fl=/usr/src/order.c\nfn=order\n1 {in_calls} 30\n{more}")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def saved(folder, files, text, *options):
    write(folder, {**files, "callgrind.out": text})
    linelight("archive", "callgrind.out", "-o", "run.tar.gz", *options, cwd=folder)
    return folder / "run.tar.gz"


def kept(archive):
    with tarfile.open(archive) as members:
        return {name.split("/sources/")[1] for name in members.getnames() if "/sources/" in name}


def lead(*words):
    """The rows under the headline, each as its words."""
    paragraph = linelight("diff", *words, "--exact", "--width", "120").stdout.split("\n\n")[1]
    rows = [row.split() for row in paragraph.splitlines()]
    return [" ".join(row) for row in rows[1:]] if rows[0][0] == "edit" else []


def page(folder, command, *words):
    linelight(command, *words, "-o", folder / "page.html")
    text = (folder / "page.html").read_text()
    ids = re.findall(r' id="([^"]*)"', text)
    assert len(ids) == len(set(ids)) and set(re.findall(r'href="#([^"]*)"', text)) <= set(ids)
    return text


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    top = tmp_path_factory.mktemp("edits")
    edited = MAIN.replace("order(", "quick_order(")
    return [saved(top / name, {"main.c": main, "limits.h": f"#define LIMIT {limit}\n"}, text)
            for name, main, limit, text in [("a", MAIN, 40, profile(50, 900)),
                                            ("b", edited, 40, profile(53, 200)),
                                            ("c", edited, 80, profile(53, 400))]]


def test_the_edit_stands_under_the_headline(runs):
    assert lead(*runs[:2]) == ["- main.c:5 sum += order(LIMIT);",
                               "+ main.c:5 +3 -700 sum += quick_order(LIMIT);"]
    comment = linelight("diff", *runs[:2], "--format", "md").stdout
    assert re.search(r"\n\n### Edits\n\n```diff\n.*\n- main.c:5 .*\n\+ main.c:5 +\+3 +-700 ",
                     comment)
    assert comment.index("### Edits") == comment.index("###")
    assert lead(runs[0], runs[0]) == []


def test_a_library_function_links_to_the_line_that_calls_it(runs, tmp_path):
    assert re.search(r'<a href="#f\d+-5-5">order</a>', page(tmp_path, "diff", *runs[:2]))


def test_long_files_do_not_crowd_out_the_links_of_a_further_event(tmp_path):
    files = {name: "step();\n" * 3000 for name in ("long.c", "longer.c", "short.c")}

    def run_with(factor):
        costs = "".join(f"{line} {100 * factor} {100 * factor}\n" for line in range(10, 3000, 12))
        return saved(tmp_path / str(factor), files,
                     f"# callgrind format\nevents: Ir Dr\nfl=long.c\nfn=spread\n{costs}"
                     f"fl=longer.c\nfn=wide\n{costs}"
                     f"fl=short.c\nfn=brief\n7 {9000 * factor} {9000 * factor}\n")
    text = page(tmp_path, "diff", run_with(1), run_with(2))
    assert re.search(r'<a href="#e1-f\d+-7-7">brief</a>', text)
    further = text[text.index('id="e1-lines"'):text.index('id="e1-source"')]
    assert len(re.findall(r'<a href="#e1-[^"]*">\w+\.c:\d+</a>', further)) == 15


def test_a_constant_in_a_header_is_an_edit(runs, tmp_path):
    rows = ["- limits.h:1 #define LIMIT 40", "+ limits.h:1 . . #define LIMIT 80"]
    assert lead(*runs[1:]) == rows
    assert lead(runs[1].parent / "callgrind.out", runs[2].parent / "callgrind.out",
                "--old-source-dir", runs[1].parent, "--source-dir", runs[2].parent) == rows
    assert re.findall(r"<h3>(\S+)", page(tmp_path, "diff", *runs[1:]))[0] == "limits.h"
    assert not any("limits.h" in row["file"] for row in table("diff", *runs[1:], "--by", "line"))


def test_the_kept_files_survive_saving_again(runs, tmp_path):
    linelight("archive", runs[1], "-o", tmp_path / "again.zip")
    linelight("export", tmp_path / "again.zip", "--to", "xml", "-o", tmp_path / "run.xml")
    run("xmllint", "--noout", "--relaxng", DOCS / "schemas/run.rng", tmp_path / "run.xml")
    assert lead(tmp_path / "run.xml", runs[2]) == lead(*runs[1:])
    text = (tmp_path / "run.xml").read_text()
    (tmp_path / "bad.xml").write_text(re.sub(r'(<own-file [^>]*source=")', r"\g<1>9", text))
    assert "names no source" in linelight("top", tmp_path / "bad.xml", status=2).stderr


def test_a_baseline_without_such_files_shows_none_as_added(runs, tmp_path):
    linelight("export", runs[0], "--to", "xml", "-o", tmp_path / "run.xml")
    text = re.sub(r"<own-file [^>]*>", "", (tmp_path / "run.xml").read_text())
    (tmp_path / "run.xml").write_text(text.replace('version="2"', 'version="1"'))
    assert "limits.h" not in linelight("diff", tmp_path / "run.xml", runs[2]).stdout
    assert len(lead(tmp_path / "run.xml", runs[2])) == 2


def test_a_file_that_ran_on_one_side_only_is_no_edit(tmp_path):
    files = {"main.c": MAIN, "limits.h": '#include "rare.h"\n', "rare.h": "int rare() { }\n"}
    old = saved(tmp_path / "a", files, profile(50, 900))
    new = saved(tmp_path / "b", files, profile(50, 900, "fl=rare.h\nfn=rare\n1 70\n"))
    assert lead(old, new) == []
    (row,) = [row for row in table("diff", old, new, "--by", "line") if row["file"] == "rare.h"]
    assert (row["status"], row["old_line"], row["delta"]) == ("same", "1", "70")


def test_includes_are_followed_within_the_roots_and_the_rules(tmp_path):
    require("git")
    top = tmp_path / "project"
    includes = ['"../../outside.h"', '"secret.h"', '".hidden.h"', '"link.h"', '"notes.txt"',
                "<lib/api.h>", '"far.h"', '"twin.h"', '"late.h"', "<stdio.h>", '"missing.h"']
    files = {"src/main.c": MAIN + "".join(f" # include {name}\n" for name in includes),
             "src/limits.h": '#include "limits.h"\n#include "../deep.h"\n',
             ".gitignore": "secret.h\n"}
    for name in ("../outside.h src/secret.h src/.hidden.h src/notes.txt include/lib/api.h deep.h "
                 "a/b/far.h a/twin.h b/twin.h src/late.h a/stdio.h src/unused.h").split():
        files[name] = f"/* {name} */\n"
    write(top, files)
    os.symlink(tmp_path / "outside.h", top / "src/link.h")
    os.utime(top / "src/late.h", (4e9, 4e9))
    run("git", "init", "-q", cwd=top)
    archive = saved(top, {}, profile(1, 1).replace("main.c", "src/main.c"))
    assert kept(archive) == {"src/main.c", "src/limits.h", "deep.h", "include/lib/api.h",
                             "a/b/far.h"}


def test_record_keeps_a_source_that_has_no_code(tmp_path):
    require("valgrind")
    write(tmp_path, {"main.c": "extern int size;\nint main(void) { return !size; }\n",
                     "sizes.c": '#include "sizes.h"\nint size = SIZE;\n',
                     "sizes.h": "#define SIZE 4\n", "unused.c": "int unused;\n"})
    run("gcc", "-O2", "-g", "main.c", "sizes.c", "-o", "prog", cwd=tmp_path)
    linelight("record", "--with", "callgrind", "-o", "run", "--", "./prog", cwd=tmp_path)
    assert set(os.listdir(tmp_path / "run/sources")) == {"main.c", "sizes.c", "sizes.h"}


@pytest.fixture(scope="module")
def patch(tmp_path_factory):
    """Of 600 hot lines, none is edited. Of 61 edits elsewhere, the last alone changes a cost."""
    top = tmp_path_factory.mktemp("patch")

    def side(name, word, factor):
        files = {f"hot{n}.c": "".join(f"hot{n}({line});\n" for line in range(200))
                 for n in range(3)}
        files["main.c"] = "".join(f"main({n});\nset({n}, {word});\n" for n in range(61))
        text = f"# callgrind format\nevents: Ir\nfl=main.c\nfn=main\n1 5\n122 {9000 * factor}\n"
        for n in range(3):
            text += f"fl=hot{n}.c\nfn=hot{n}\n" + "".join(
                f"{line} {10000 * factor}\n" for line in range(1, 201))
        return saved(top / name, files, text)
    return side("a", "slow", 1), side("b", "slower", 2)


def test_a_large_patch_is_a_screen_with_the_costliest_edit_first(patch):
    rows = lead(*patch)
    assert rows[:2] == ["- main.c:122 set(60, slow);", "+ main.c:122 +9,000 set(60, slower);"]
    assert rows[12:] == ["(55 more edited lines in 1 file, further down)"]


@pytest.mark.parametrize("options", [("--limit", "1"), ("--format", "md")])
def test_no_limit_drops_an_edit_from_the_changed_lines(patch, options):
    changed = linelight("diff", *patch, *options).stdout.split("Changed lines")[1]
    assert all(f"set({n}, slower);" in changed for n in range(61))


@pytest.mark.parametrize("command", ["diff", "history"])
def test_no_limit_drops_an_edit_from_a_page(patch, tmp_path, command):
    text = page(tmp_path, command, *patch)
    assert re.findall(r"<h3>(\S+)", text)[0] == "main.c"
    assert text.count('class="pair changed"') == 61
    assert re.search(r'<a href="#[^"]*f\d+-122-122">main</a>', text)


def test_a_long_line_shows_the_part_that_was_edited(tmp_path):
    old, new = (saved(tmp_path / word, {"main.c": MAIN.replace("LIMIT", "é + " * 60 + word)},
                      profile(50, 900)) for word in ("one", "two"))
    before, after = lead(old, new)
    assert before.endswith("+ one);") and after.endswith("+ two);") and " 0 0 ..." in after


def test_a_jump_names_and_links_its_edits(runs, tmp_path):
    for number, archive in enumerate(runs):
        shutil.copy(archive, tmp_path / f"{number}.tar.gz")
    inputs = sorted(tmp_path.glob("*.tar.gz"))
    for form in "text", "md":
        text = linelight("history", *inputs, "--format", form).stdout
        assert re.search(r"Run 2.*\+ main.c:5 +\+3 +-700 .*Run 3.*#define LIMIT 80", text, re.S)
    jumps = page(tmp_path, "history", *inputs).split('class="jumps"')[1].split("</ol>")[0]
    assert re.search(r'href="#step-2-f\d+-5-5">main.c:5<.*href="#step-3-f\d+-1-1">limits.h:1<',
                     jumps, re.S)


def test_time_leads_only_with_repeats_on_both_sides(tmp_path):
    def study(name, repeats, ms, step=1, count=1000):
        def one(tool, repeat, event, cost):
            return (f'<profile tool="{tool}" repeat="{repeat}" detail="lines" origin="x">'
                    f'<event id="0" {event} total="{cost}"/><object id="0" path=""/>'
                    '<file id="0" path=""/><function id="0" name=""/><function id="1" name="f"/>'
                    f"<locations>\n0 0 0 0 0 0 0 0 0\n1 1 0 0 0 0 0 0 0 {cost}\n"
                    "</locations></profile>")
        clock = 'name="cpu-clock" unit="ns" kind="sampled" period="1000000"'
        (tmp_path / name).write_text(
            '<linelight-run version="2">' + one("callgrind", 1, 'name="Ir" kind="exact"', count)
            + "".join(one("perf", n, clock, (ms + n * step) * 10 ** 6)
                      for n in range(1, repeats + 1))
            + "</linelight-run>")
        return tmp_path / name
    old, new, single = study("old", 6, 500), study("new", 6, 900), study("single", 1, 900)
    assert linelight("diff", old, new).stdout.startswith("Worse: perf's cpu-clock")
    assert "callgrind's Ir rose (+50.0%)" in linelight(
        "diff", old, study("more", 6, 900, count=1500)).stdout
    for words in ((old, single), (old, study("erratic", 6, 100, step=130)),
                  (old, new, "--event", "Ir")):
        assert linelight("diff", *words).stdout.startswith("No change: callgrind's Ir")
    assert [row["new"] for row in table("diff", old, new)] == ["1000"]
