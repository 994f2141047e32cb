"""Line tables, from the pasted text to the listing."""
from harness import FIXTURES, by_line, linelight, totals

REPORT = FIXTURES / "line-table" / "two-tables-in-a-russian-report"
BEFORE, AFTER = "До оптимизации, sum.pas", "После оптимизации, sum.pas"


def test_each_table_is_a_listing_under_its_title():
    costs = {place: cost for place, cost in by_line(REPORT).items() if cost}
    assert costs == {(BEFORE, 3): 2, (BEFORE, 4): 37, (BEFORE, 5): 410, (AFTER, 3): 1,
                     (AFTER, 4): 3}
    assert totals(REPORT, "--strict") == {"Clockticks": 2 + 37 + 410 + 1 + 3}


def test_tables_annotate_with_no_files_present(tmp_path):
    done = linelight("annotate", REPORT, "--context", "all", cwd=tmp_path)
    (hot,) = [line for line in done.stdout.split("\n") if "s := s + i;" in line]
    assert "410" in hot.split()
    assert "s := n * (n + 1) div 2;" in done.stdout
    assert BEFORE in done.stdout and AFTER in done.stdout


def test_a_listing_may_start_at_any_line(tmp_path):
    text = "Line,Hits,Source\n2000000000,5,far();\n"
    done = linelight("annotate", "-", stdin=text, cwd=tmp_path)
    (row,) = [line for line in done.stdout.split("\n") if "far();" in line]
    assert "2000000000" in row


def test_an_ambiguous_row_is_named_and_fails_strict():
    text = "Line Hits Misses Source\n3 4 1 f();\n4 9 g();\n"
    done = linelight("summary", "-", "--strict", stdin=text, status=2)
    assert "standard input:3:" in done.stderr and "ambiguous" in done.stderr
