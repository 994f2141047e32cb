"""A study's stored annotations stand under their lines in every layout."""
import re
from xml.sax.saxutils import escape, quoteattr

import pytest

from harness import linelight
from pages import assert_sound, read_page

SOURCE = "int sum(int *a, int n)\n{\n    int s = 0;\n    while (n--)\n        s += a[n];\n}\n"
COLD = "\n" * 20 + "void cold(void) {}\n"
MISSED = "not vectorized: a < b & <i>c</i>"

STUDY = """\
<?xml version="1.0" encoding="UTF-8"?>
<linelight-run version="2">
  <provenance/>
  {annotations}
  <source id="0"><text>{source}</text></source>
  <profile tool="cachegrind" detail="lines" origin="by hand">
    <event id="0" name="Ir" kind="exact" total="{total}"/>
    <object id="0" path=""/>
    <file id="0" path="" state="not-sought"/>
    <file id="1" path="/build/a/sum.c" state="found" source="0" found-as="a/sum.c"/>
    <file id="2" path="/build/a/util.h" state="missing"/>
    <file id="3" path="/build/b/util.h" state="missing"/>
    <function id="0" name=""/>
    <function id="1" name="sum" file="1" line="1"/>
    <locations>
0 0 0 0 0 0 0 0 0
1 1 1 4 0 0 0 0 0 100
2 1 1 5 0 0 0 0 0 {cost}
3 1 2 7 0 0 0 0 0 10
4 1 3 7 0 0 0 0 0 10
</locations>
  </profile>
</linelight-run>
"""


def write_study(path, *annotations, source=SOURCE + COLD, cost=900):
    """Each annotation is (file, line, kind, text)."""
    elements = [f'<annotation file="{file}" line="{line}" kind="{kind}" origin="gcc" '
                f"text={quoteattr(text)}/>" for file, line, kind, text in annotations]
    path.write_text(STUDY.format(annotations="\n".join(elements), source=escape(source),
                                 cost=cost, total=cost + 120))
    return path


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "new.xml", ("sum.c", 5, "missed", MISSED),
                       ("a/sum.c", 4, "optimised", "loop unrolled"),
                       ("sum.c", 5, "missed", "second reason"))


@pytest.fixture
def old(tmp_path):
    return write_study(tmp_path / "old.xml", ("sum.c", 5, "optimised", "loop vectorized"),
                       source=SOURCE.replace("a[n]", "*a++") + COLD, cost=300)


def rows_after(listing, text, count):
    lines = listing.split("\n")
    at = max(number for number, line in enumerate(lines) if text in line)
    return [line.strip() for line in lines[at + 1:at + 1 + count]]


@pytest.mark.parametrize("command", [["annotate"], ["annotate", "--context", "all"],
                                     ["annotate", "--format", "md"]])
def test_a_listing_has_them_under_their_lines_in_order(study, command):
    listing = linelight(*command, study).stdout
    assert rows_after(listing, "while (n--)", 1) == ["^ gcc: loop unrolled"]
    assert rows_after(listing, "s += a[n];", 2) == [f"^ gcc: {MISSED}", "^ gcc: second reason"]


def test_a_page_has_them_under_their_lines_as_text(study, tmp_path):
    linelight("report", study, "-o", tmp_path / "page.html")
    page = read_page(tmp_path / "page.html")
    assert re.search(rf"s \+= a\[n\];\s*gcc: {MISSED}\s*gcc: second reason", page.text)
    assert "i" not in page.tags
    assert_sound(tmp_path / "page.html")


@pytest.mark.parametrize("form", ["text", "md"])
def test_a_patch_has_each_side_s_own(old, study, form):
    patch = linelight("diff", old, study, "--format", form).stdout
    patch = patch[patch.index("Changed lines"):].split("<details")[0]
    assert rows_after(patch, "s += *a++;", 1) == ["^ gcc: loop vectorized"]
    assert rows_after(patch, "s += a[n];", 2) == [f"^ gcc: {MISSED}", "^ gcc: second reason"]


@pytest.mark.parametrize("command", ["diff", "history"])
def test_a_diff_s_page_has_each_side_s_own(old, study, tmp_path, command):
    linelight(command, old, study, "-o", tmp_path / "page.html")
    page = read_page(tmp_path / "page.html")
    assert "s += *a++;gcc: loop vectorized" in page.text
    assert f"s += a[n];gcc: {MISSED}gcc: second reason" in page.text
    assert_sound(tmp_path / "page.html")


def test_a_note_brings_a_cold_line_into_the_listing_and_a_remark_does_not(tmp_path):
    remark = write_study(tmp_path / "remark.xml", ("sum.c", 27, "missed", "not inlined"))
    assert "void cold" not in linelight("annotate", remark).stdout
    note = write_study(tmp_path / "note.xml", ("sum.c", 27, "note", "Never *called*."))
    assert rows_after(linelight("annotate", note).stdout, "void cold", 1) == ["| Never called."]


def test_one_whose_file_is_unknown_or_ambiguous_stands_nowhere(tmp_path):
    study = write_study(tmp_path / "run.xml", ("other.c", 5, "missed", "unknown"),
                        ("util.h", 7, "missed", "ambiguous"), ("b/util.h", 7, "missed", "plain"))
    listing = linelight("annotate", study, "--file", "*", "--strict").stdout
    assert re.findall(r"\^ gcc: (\w+)", listing) == ["plain"]
    assert rows_after(listing, "in b/util.h", 2)[1] == "^ gcc: plain"
