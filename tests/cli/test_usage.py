"""Help, mistakes on the command line, and the forms of `top` and `summary`."""
import csv
import json
import re

import pytest

from harness import linelight, table
from orchard import CALLGRIND, plant

COMMANDS = ["record", "summary", "top", "annotate", "report", "diff", "timings", "check", "archive",
            "verify", "history", "export", "templates", "compare", "calls"]


@pytest.fixture
def folder(tmp_path):
    return plant(tmp_path)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_with_an_example(command):
    assert re.search(rf"^  {command} ", linelight("--help").stdout, re.M)
    assert re.search(rf"Example:\n.*linelight {command} ", linelight(command, "--help").stdout)
    assert f"linelight {command} --help" in linelight(command, status=2).stderr


@pytest.mark.parametrize("arguments, meant", [
    (["anotate"], "annotate"),
    (["top", "callgrind.out", "--limt", "3"], "--limit"),
    (["top", "callgrind.out", "--by", "lines"], "line"),
    (["top", "cachegrind.out", "--event", "d1mr"], "D1mr"),
    (["top", "callgrind.out", "--input-format", "calgrind"], "callgrind")])
def test_a_mistake_gets_the_nearest_valid_name(folder, arguments, meant):
    assert f"did you mean '{meant}'?" in linelight(*arguments, cwd=folder, status=2).stderr


def test_top_has_the_columns_of_the_contract_and_empty_cells_for_what_is_unknown(folder):
    rows = table("top", "callgrind.out", cwd=folder)
    assert list(rows[0].items()) == [
        ("self", "700"), ("inclusive", "990"), ("calls", "1"), ("function", "pick"),
        ("file", "/build/src/orchard.c"), ("line", "9"), ("object", "/build/orchard")]
    assert table("top", "cachegrind.out", cwd=folder)[0]["inclusive"] == ""


def test_top_sorts_limits_and_groups(folder):
    def column(name, *options):
        return [row[name] for row in table("top", "callgrind.out", *options, cwd=folder)]
    assert column("function", "--sort", "inclusive", "--limit", "2") == ["main", "pick"]
    assert column("function", "--sort", "calls", "--limit", "2") == ["weigh", "memset"]
    assert column("self", "--by", "file") == ["860", "100", "40"]
    assert column("self", "--by", "object") == ["960", "40"]
    assert column("inclusive", "--by", "line", "--limit", "1") == ["690"]


def test_a_shared_event_is_the_first_inputs_unless_its_tool_is_named(folder):
    inputs = ["cachegrind.out", "callgrind.out"]
    assert "cachegrind's Ir" in linelight("top", *inputs, "--event", "Ir", cwd=folder).stdout
    assert table("top", *inputs, "--event", "callgrind:Ir", cwd=folder)[0]["self"] == "700"


def test_the_text_table_sums_the_rows_past_the_limit(folder):
    text = linelight("top", "callgrind.out", "--limit", "1", cwd=folder).stdout
    assert re.search(r"^ +300 +30\.0% +\(3 more functions\)", text, re.M)


def test_json_and_csv_hold_the_same_rows_and_no_name_is_a_formula(folder):
    (folder / "callgrind.out").write_text(CALLGRIND.replace("=pick", '==SUM(1,"2")'))
    data = json.loads(linelight("top", "callgrind.out", "--format", "json", cwd=folder).stdout)
    assert (data["rows"][0]["function"], data["rows"][0]["self"]) == ('=SUM(1,"2")', 700)
    text = linelight("top", "callgrind.out", "--format", "csv", cwd=folder).stdout
    first = next(csv.DictReader(text.splitlines()))
    assert (first["function"], first["self"]) == ('\'=SUM(1,"2")', "700")


def test_a_saved_partial_run_still_warns(folder):
    (folder / "cut.out").write_text(CALLGRIND[:CALLGRIND.index("fn=weigh\n0x1100")])
    linelight("archive", "cut.out", "-o", "cut.zip", cwd=folder)
    done = linelight("top", "cut.zip", "--format", "tsv", "--strict", cwd=folder, status=2)
    assert "cut.zip: warning: its callgrind figures are partial" in done.stderr
