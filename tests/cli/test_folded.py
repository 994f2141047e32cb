"""Folded stacks, as the commands see them."""
from decimal import Decimal

from harness import by_function, linelight, totals


def test_recursion_counts_once_and_fractions_stay_exact():
    text = "main;dive;dive 0.1\nmain;dive 0.2\nmain 4\n"
    assert totals("-", stdin=text) == {"samples": Decimal("4.3")}
    assert by_function("-", column="inclusive", stdin=text) == {
        "main": Decimal("4.3"), "dive": Decimal("0.3")}


def test_files_of_different_precision_add_up(tmp_path):
    (tmp_path / "a").write_text("main;dive 2\n")
    (tmp_path / "b").write_text("main;dive 0.25\n")
    assert by_function(tmp_path / "a", tmp_path / "b")["dive"] == Decimal("2.25")


def test_a_stack_of_5000_frames_is_read():
    text = ";".join(f"f{depth}" for depth in range(5000)) + " 3\n"
    inclusive = by_function("-", column="inclusive", stdin=text)
    assert len(inclusive) == 5000 and set(inclusive.values()) == {3}


def test_other_text_is_refused_even_if_called_folded():
    done = linelight("top", "-", "--input-format", "folded", stdin="no counts here\n", status=2)
    assert "standard input:1: expected folded stacks" in done.stderr
