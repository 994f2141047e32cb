"""The listing in the terminal, from profiles whose figures are known."""
import os
import re

import pytest

from harness import LINELIGHT, linelight, run, table
from orchard import CALLGRIND, SOURCE, plant

ALL = ["callgrind.out", "cachegrind.out", "perf.txt"]


@pytest.fixture
def folder(tmp_path):
    return plant(tmp_path)


def annotate(folder, *arguments, **options):
    return linelight("annotate", *arguments, cwd=folder, **options).stdout


def row(listing, text):
    """The words before the text, on the one line that holds it."""
    (line,) = [line for line in listing.split("\n") if text in line]
    return line[:line.index(text)].split()


def test_functions_come_hottest_first_with_their_totals(folder):
    listing = annotate(folder, "callgrind.out")
    assert re.findall(r"^orchard\.c:(\d+)  (\w+)$", listing, re.M) == [
        ("8", "pick"), ("3", "weigh"), ("36", "main")]
    assert "70.0% of Ir (700), 99.0% inclusive, 1 call" in listing


def test_a_line_has_marker_cost_number_and_indented_source(folder):
    listing = annotate(folder, "callgrind.out")
    # The share has the 40 of memset too.
    assert row(listing, "sum += weigh") == ["###", "44.0%", "400", "12"]
    assert row(listing, "int sum = 0;") == [".", "10"]
    assert "12          sum += weigh" in listing
    assert " 5          return apple * 3;" in listing


def test_calls_are_sub_rows_with_count_and_inclusive_cost(folder):
    listing = annotate(folder, "callgrind.out")
    assert row(listing, "-> weigh (100 calls)") == ["25.0%", "250"]
    assert row(listing, "-> pick (1 call)") == ["99.0%", "990"]


def test_inlined_lines_stand_under_the_real_function(folder):
    pick = annotate(folder, "callgrind.out").split("orchard.c:3  weigh")[0]
    assert "in basket.h" in pick
    assert row(pick, "return apple / 2;") == ["##", "10.0%", "100", "3"]


def test_the_footer_accounts_for_all_cost_by_cause(folder):
    listing = annotate(folder, "callgrind.out", "--limit", "1")
    assert row(listing, "on the lines shown") == ["70.0%", "700"]
    assert row(listing, "on colder lines") == ["26.0%", "260"]
    assert row(listing, "no line information") == ["4.0%", "40"]
    (folder / "src/basket.h").unlink()
    assert row(annotate(folder, "callgrind.out"), "source not found") == ["10.0%", "100"]


def test_every_tool_shares_one_row_for_each_line(folder):
    events = ["--event", "Ir", "--event", "D1mr", "--event", "samples"]
    listing = annotate(folder, *ALL, *events)
    assert row(listing, "return apple * 3;") == ["##", "20.0%", "200", "90", "60", "5"]
    assert re.search(r"callgrind +cachegrind +perf\n +share +Ir +D1mr +samples +line", listing)
    (weigh,) = [r for r in table("top", *ALL, cwd=folder) if r["function"] == "weigh"]
    assert (weigh["self"], weigh["self:cachegrind:D1mr"], weigh["self:perf:samples"]) == (
        "250", "90", "60")


def test_a_line_inlined_into_two_functions_is_printed_once(folder):
    (folder / "callgrind.out").write_text(CALLGRIND.replace(
        "0x1104 5 200\n", "0x1104 5 170\nfi=/build/src/basket.h\n0x1108 3 30\n"))
    listing = annotate(folder, "callgrind.out")
    assert row(listing, "return apple / 2;") == ["##", "13.0%", "130", "3"]
    assert row(listing, "(on lines shown above)") == ["3.0%", "30"]
    only = annotate(folder, "callgrind.out", "--function", "weigh")
    assert row(only, "return apple / 2;") == ["#", "3.0%", "30", "3"]


def test_thirteen_events_fit_120_columns_and_say_how_to_see_the_rest(folder):
    (folder / "src/orchard.c").write_text(SOURCE.replace("apple * 3", "apple" + " * 3" * 80))
    os.utime(folder / "src/orchard.c", (0, 0))
    listing = annotate(folder, "cachegrind.out")
    assert max(map(len, listing.split("\n"))) <= 120
    assert "D1mr" in listing and "Bim" not in listing and "--event all" in listing
    assert "Bim" in annotate(folder, "cachegrind.out", "--event", "all")
    assert " * 3" * 80 in annotate(folder, "cachegrind.out", "--width", "0")


def test_derived_columns_follow_from_the_events(folder):
    listing = annotate(folder, "cachegrind.out", "--event", "CEst", "--event", "D1miss%")
    # 250 instructions, 90 misses at 10 cycles and 9 at 100; 90 misses in 100 accesses.
    assert row(listing, "return apple * 3;") == ["###", "68.8%", "2,050", "90.0%", "5"]


def test_filters_and_context(folder):
    assert "main" not in annotate(folder, "callgrind.out", "--function", "w*")
    assert "sum += weigh" not in annotate(folder, "callgrind.out", "--file", "*.h")
    assert "int sum = 0;" not in annotate(folder, "callgrind.out", "--context", "0")
    assert annotate(folder, "callgrind.out", "--context", "all").count("/* filler */") == 10
    done = linelight("annotate", "callgrind.out", "--function", "wiegh", cwd=folder, status=2)
    assert "did you mean 'weigh'" in done.stderr


def test_instructions_show_address_and_cost_without_the_binary(folder):
    listing = annotate(folder, "callgrind.out", "--asm")
    assert (row(listing, "0x1150"), row(listing, "0x1154")) == (
        ["30.0%", "300"], ["10.0%", "100"])


@pytest.mark.parametrize("flags, env, coloured", [
    ([], {}, False), (["--color", "always"], {}, True),
    (["--color=always"], {"NO_COLOR": "1"}, True), (["--color", "never"], {}, False)])
def test_colour_is_off_in_a_pipe_unless_asked_for(folder, flags, env, coloured):
    assert ("\x1b[" in annotate(folder, "callgrind.out", *flags, env=env)) == coloured


@pytest.mark.parametrize("no_color, coloured", [("", True), ("1", False)])
def test_colour_on_a_terminal_obeys_no_color(folder, no_color, coloured):
    done = run("script", "-qec", f"'{LINELIGHT}' annotate callgrind.out", "/dev/null", cwd=folder,
               env={"NO_COLOR": no_color, "TERM": "xterm"})
    assert "return apple" in done.stdout
    assert ("\x1b[" in done.stdout) == coloured


def test_a_newer_or_shorter_source_is_flagged_in_the_listing_and_on_stderr(folder):
    os.utime(folder / "callgrind.out", (1000, 1000))
    done = linelight("annotate", "callgrind.out", cwd=folder)
    assert "newer than the profile" in done.stdout and "newer than the profile" in done.stderr
    assert linelight("annotate", "callgrind.out", "--strict", cwd=folder, status=2).stdout == ""
    (folder / "src/orchard.c").write_text("".join(SOURCE.splitlines(True)[:14]))
    os.utime(folder / "src/orchard.c", (0, 0))
    done = linelight("annotate", "callgrind.out", cwd=folder)
    assert "shorter" in done.stdout and "shorter" in done.stderr
    assert row(done.stdout, "-> pick (1 call)") == ["99.0%", "990"]


def test_crlf_latin1_and_escapes_in_a_source_display_properly(folder):
    text = SOURCE.replace("* 3;", "* 3; /* caf\xe9 \x1b[2J */").replace("\n", "\r\n")
    (folder / "src/orchard.c").write_bytes(text.encode("latin-1"))
    listing = annotate(folder, "callgrind.out")
    assert "/* café  [2J */\n" in listing and "\r" not in listing


def test_without_sources_it_shows_line_numbers_and_says_what_to_do(folder, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    listing = annotate(elsewhere, folder / "callgrind.out")
    assert "--source-dir" in listing and re.search(r"400 +12$", listing, re.M)
    assert "sum += weigh" in annotate(elsewhere, folder / "callgrind.out", "--source-dir", folder)


def test_notes_stand_beside_their_lines_and_functions(folder):
    (folder / "notes.md").write_text(
        'Überblick.\n\n## orchard.c: "apple * 3"\nThe *weight*.\n\n## function main\nEntry.\n\n'
        "## orchard.c:22\nOn a cold line.\n\n## orchard.c:999\nLost.\n")
    done = linelight("annotate", "callgrind.out", "--notes", "notes.md", cwd=folder)
    assert done.stdout.startswith("Überblick.\n")
    assert "return apple * 3;\n  | The weight.\n" in done.stdout
    assert "| Entry." in done.stdout and "| On a cold line." in done.stdout
    assert "notes.md:12: warning" in done.stderr and "Lost." not in done.stdout


def test_a_function_that_starts_in_a_system_header_is_listed_in_its_own_file(folder):
    listing = annotate(folder, "library.out", "--function", "pick")
    assert "orchard.c:8  pick" in listing
    assert "iterator.h" not in listing


def test_calls_from_inlined_library_code_are_shown(folder):
    listing = annotate(folder, "library.out")
    assert row(listing, "(in files without source)") == ["20"]
    assert row(listing, "-> sort (3 calls)") == ["30.0%", "300"]


def test_only_a_recursive_call_from_arcs_is_marked_as_an_estimate(folder):
    listing = annotate(folder, "library.out")
    assert row(listing, "-> pick (4 calls, recursive)")[0].startswith("~")
    assert row(listing, "-> pick (1 call)") == ["99.0%", "990"]


def test_a_block_adds_up_where_functions_share_a_line(folder):
    (folder / "twins.out").write_text(
        "events: Ir\nfl=src/orchard.c\nfn=f<int>\n5 70\nfn=f<char>\n5 20\n11 4\n")
    listing = annotate(folder, "twins.out")
    assert row(listing, "return apple * 3") == ["###", "95.7%", "90", "5"]
    assert row(listing, "(of which in other functions)") == ["21.3%", "20"]
    assert row(listing, "(on lines shown above)") == ["21.3%", "20"]


def test_context_stops_at_the_signature(folder):
    assert "#include" not in annotate(folder, "callgrind.out")


@pytest.mark.parametrize("form", ["text", "md"])
def test_a_long_line_wraps_and_loses_nothing(folder, form):
    words = [f"w{number}\u8a9e" for number in range(60)]
    (folder / "src/orchard.c").write_text(SOURCE.replace("apple * 3;", " ".join(words)))
    listing = annotate(folder, "callgrind.out", "--format", form)
    assert re.findall(r"w\d+\u8a9e", listing) == words
    assert max(len(line) + line.count("\u8a9e") for line in listing.split("\n")) <= 120


def test_whole_files_have_function_headings_and_notes_in_place(folder):
    (folder / "notes.md").write_text("## function pick\nPicks apples.\n")
    listing = annotate(folder, "callgrind.out", "--context", "all", "--notes", "notes.md")
    assert re.search(r"== pick: 70\.0% of Ir \(700\).*\n.*Picks apples\.\n.* 8  int pick", listing)
    assert listing.count("Picks apples.") == 1


def test_line_tables_are_listed_whole_under_their_titles(tmp_path):
    def quoted(title, ticks):
        return f"{title}\n\nAddress\tLine\tClockticks\tSource\n" + "".join(
            f"\t{line}\t{ticks if line == 12 else ''}\tstep{line};\n" for line in range(1, 25))
    (tmp_path / "tables.txt").write_text(quoted("Before", 100) + "\n" + quoted("After", 30))
    steps = [f"step{line}" for line in range(1, 25)]
    assert re.findall(r"Before|After|step\d+", annotate(tmp_path, "tables.txt")) == [
        "Before", *steps, "After", *steps]
    assert "step24" in linelight("report", "tables.txt", "--format", "md", cwd=tmp_path).stdout


def test_records_have_each_selected_line_with_its_source(folder):
    rows = table("annotate", "callgrind.out", cwd=folder)
    assert sum(int(each["self"]) for each in rows) == 1000
    rows = table("annotate", "callgrind.out", "--function", "pick", "--file", "*.c", cwd=folder)
    assert [(each["line"], each["self"], each["inclusive"]) for each in rows] == [
        ("9", "5", "5"), ("11", "195", "195"), ("12", "400", "690")]
    assert rows[2]["source"] == "        sum += weigh(tree) + carry(tree);"
    refused = linelight("annotate", "callgrind.out", "--format", "csv", "--asm", cwd=folder,
                        status=2)
    assert "--asm is for text and md" in refused.stderr


def test_differences_that_cancel_out_get_no_share(folder):
    (folder / "even.out").write_text(
        "cmd: x\nevents: Ir\nfl=src/orchard.c\nfn=weigh\n5 -90\nfn=pick\n12 90\nsummary: 0\n")
    listing = annotate(folder, "even.out")
    assert "  -90 Ir\n" in listing and "% of Ir" not in listing


def test_an_empty_profile_is_not_blamed_on_missing_debug_information(folder):
    (folder / "empty.out").write_text("events: Ir\n")
    listing = annotate(folder, "empty.out")
    assert "recorded no cost" in listing and "-g" not in listing


@pytest.mark.parametrize("name", ["_dl_runtime_resolve_xsave", "asm_sysvec_apic_timer_interrupt"])
def test_the_loader_and_interrupts_are_no_call_rows_unless_they_are_costly(folder, name):
    (folder / "callgrind.out").write_text(CALLGRIND.replace("=memset", "=" + name))
    assert "-> " + name[:18] not in annotate(folder, "callgrind.out")
    (folder / "callgrind.out").write_text(CALLGRIND.replace("=weigh", "=" + name))
    assert row(annotate(folder, "callgrind.out"), "-> " + name[:18]) == ["25.0%", "250"]
