"""What annotate chooses to show of a large program, and the places that it gives an editor."""
import re

import pytest

from harness import linelight, table

FUNCTIONS, LINES = 40, 50
TOTAL = 100_000
CLONE = "<alloc::vec::Vec<T,A> as core::clone::Clone>::clone"
INDEX = "std::map<int, long, std::less<int>, std::allocator<long> >::operator[](int const&)"


@pytest.fixture
def folder(tmp_path):
    """Every line costs 10, which is 20% in all. f0 has 20% on line 10, and 5% on line 40. Line 60,
    in f1, calls 30% and 15% of library code, and 10% of f2, on line 110."""
    (tmp_path / "src").mkdir()
    (tmp_path / "src/big.c").write_text(
        "".join(f"    step{line};\n" for line in range(1, FUNCTIONS * LINES + 1)))
    text = f"events: Ir\nob={tmp_path}/big\nfl={tmp_path}/src/big.c\n"
    for number in range(FUNCTIONS):
        text += f"fn=f{number}\n"
        text += "".join(f"{number * LINES + line} 10\n" for line in range(1, LINES + 1))
    text += "fn=f0\n10 20000\n40 5000\nfn=f2\n110 10000\nfn=f1\ncfn=f2\ncalls=1 101\n60 10500\n"
    for name, cost in ((INDEX, 30000), (CLONE, 15000)):
        text += f"fl={tmp_path}/src/big.c\nfn=f1\n"
        text += f"cfi=/usr/include/lib.h\ncfn={name}\ncalls=2 7\n60 {cost}\n"
        text += f"fl=/usr/include/lib.h\nfn={name}\n7 {cost}\n"
    (tmp_path / "big.out").write_text(text)
    return tmp_path


def shown(folder, *arguments, command="annotate", **options):
    return linelight(command, folder / "big.out", *arguments, cwd=folder, **options).stdout


def row(listing, text):
    (line,) = [line for line in listing.split("Ranked by")[1].split("\n") if text in line]
    return line[:line.index(text)].split()


def test_it_opens_with_the_line_that_calls_the_library(folder):
    listing = shown(folder)
    assert re.findall(r"^big\.c:\d+  (\w+)$", listing, re.M) == ["f1", "f0", "f2"]
    assert re.search(r"big\.c:60 +45\.0%", listing.split("\n")[1])
    assert len(listing.split("\n")) < 80 and "not found" not in listing


def test_calls_have_shares_and_a_subtotal(folder):
    listing = shown(folder)
    assert row(listing, "step60;") == ["###", "45.0%", "10", "60"]
    assert row(listing, "-> std::map::operator[] (2 calls)") == ["30.0%", "30,000"]
    assert row(listing, "-> Vec::clone (2 calls)") == ["15.0%", "15,000"]
    assert row(listing, "= the line with its calls") == ["55.5%", "55,510"]


def test_cold_stretches_are_folded_with_their_sum(folder):
    listing = shown(folder)
    block = listing.split("  f0\n")[1].split("\n\n")[0]
    assert re.findall(r"step(\d+)", block) == "8 9 10 11 12 38 39 40 41 42".split()
    assert row(listing, "... 25 colder lines")[-1] == "250"
    assert row(listing, "... 15 other lines")[-1] == "150"
    assert row(listing, "in library code") == ["45.0%", "45,000"]


def test_functions_without_source_are_one_table_at_the_end(folder):
    listing, rest = shown(folder).split("Library code, and functions without source\n")
    assert "lib.h" not in listing and "step" not in rest
    assert re.search(r"^30,000 +30\.0% .*operator\[\].*\n15,000 +15\.0% .*clone", rest, re.M)


def test_a_flat_profile_is_cut_to_two_screens(folder):
    hot = "".join(f"fn=f{number}\n{number * LINES + 20} 1\n" for number in range(FUNCTIONS))
    (folder / "big.out").write_text("events: Ir\nfl=src/big.c\n" + hot)
    listing = shown(folder)
    assert 60 < len(listing.split("\n")) < 110 and "--context all" in listing
    assert shown(folder, "--limit", "0").count("2.5% of Ir") == FUNCTIONS


@pytest.mark.parametrize("options, lines", [
    (["--context", "all"], FUNCTIONS * LINES), (["--file", "big.c"], FUNCTIONS * LINES),
    (["--function", "f0"], LINES), (["--limit", "2"], 2 * LINES)])
def test_what_is_asked_for_is_not_folded(folder, options, lines):
    assert len(re.findall(r"step\d+;", shown(folder, *options))) == lines


def test_records_keep_every_line(folder):
    rows = table("annotate", "big.out", cwd=folder)
    assert len(rows) == FUNCTIONS * LINES + 1 and sum(int(each["self"]) for each in rows) == TOTAL


def places(text):
    return [re.fullmatch(r"(.+?):(\d+): (.+)", line).groups() for line in text.splitlines()]


def test_quickfix_has_the_hot_lines_costliest_first(folder):
    found = places(shown(folder, "--format", "quickfix"))
    assert [place[:2] for place in found] == [("src/big.c", n) for n in ("60", "10", "110", "40")]
    assert found[0][2].startswith("45.0% of Ir (45,010), in std::map::operator[]")
    assert found[1][2] == "20.0% of Ir (20,010): step10;"
    assert len(places(shown(folder, "--format", "quickfix", "--function", "f0"))) == LINES


@pytest.mark.parametrize("command", [["top", "--by", "line"], ["summary"]])
def test_quickfix_of_other_commands_starts_there_too(folder, command):
    found = places(shown(folder, *command[1:], "--format", "quickfix", command=command[0]))
    assert found[0][:2] == ("src/big.c", "60") and len(found) <= 20


def test_quickfix_paths_open_from_the_current_folder(folder, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    done = linelight("annotate", folder / "big.out", "--source-dir", folder, "--format", "quickfix",
                     cwd=elsewhere)
    assert (elsewhere / places(done.stdout)[0][0]).samefile(folder / "src/big.c")


def test_quickfix_needs_lines(folder):
    done = linelight("top", "big.out", "--format", "quickfix", cwd=folder, status=2)
    assert "--by line" in done.stderr
    done = linelight("annotate", "-", "--format", "quickfix", stdin="main;work 5\n")
    assert done.stdout == "" and "no source line" in done.stderr


def test_of_a_very_long_source_only_the_costly_lines_are_listed(folder):
    with open(folder / "src/big.c", "a") as source:
        source.write("x;\n" * 400_000 + "the_end;\n")
    listing = shown(folder, "--context", "all")
    assert "step2000;" in listing and "the_end" not in listing and "400,000 lines" in listing
    shown(folder, "-o", "site/", command="report")
    pages = "".join(page.read_text() for page in (folder / "site").rglob("*.html"))
    assert "step2000" in pages and "the_end" not in pages and "400,000 lines" in pages
    (folder / "src/big.c").write_text("\n" * 4_000_001)
    assert "limit of 4 million lines" in shown(folder)
