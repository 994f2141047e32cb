"""Each file in fixtures/cases stands for a kind of fault; EXPECTED.tsv has its right figures."""
from decimal import Decimal

import pytest

from harness import FIXTURES, by_function, by_line, parse_tsv, totals

CASES = FIXTURES / "cases"
EXPECTED = parse_tsv((CASES / "EXPECTED.tsv").read_text(encoding="utf-8"))


def measure(path, kind, event):
    if kind == "total":
        return {"-": totals(path)[event]}
    options = ["--raw-names"] + ([] if event == "-" else ["--event", event])
    if kind == "line":
        return {f"{file}:{line}": cost for (file, line), cost in by_line(path, *options).items()}
    return by_function(path, *options, column=kind)


@pytest.mark.parametrize("name", sorted({row["file"] for row in EXPECTED}))
def test_case_gives_the_expected_figures(name):
    measured = {}
    for row in (row for row in EXPECTED if row["file"] == name):
        question = row["kind"], row["event"]
        if question not in measured:
            measured[question] = measure(CASES / name, *question)
        assert measured[question].get(row["name"], 0) == Decimal(row["value"]), row
