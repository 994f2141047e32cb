"""Outputs for people open with the user's lines, and say where each spends its cost."""
import re

import pytest

import models
from harness import linelight
from models import FORMS, Frame, Function, Sample

MAIN = Function("main", "app.cpp", 1, "/opt/app")
HEADERS = "/usr/include/c++/12/bits/"
SORT = Function("std::sort", HEADERS + "stl_algo.h", 4800, "/opt/app")
LOOK_UP = Function("std::map::operator[]", HEADERS + "stl_map.h", 500, "/opt/app")
MALLOC = Function("malloc", "./malloc/./malloc/malloc.c", 3000, "/usr/lib/libc.so.6")
FREE = Function("free", "./malloc/./malloc/malloc.c", 3300, "/usr/lib/libc.so.6")
LOADER = Function("_dl_start", "./elf/./elf/rtld.c", 500, "/usr/lib/ld-linux.so.2")
SOURCE = "int main() {\n  total++;\n  count[w]++;\n  sort(all);\n  free(malloc(9));\n}\n"


def sample(cost, *places):
    return Sample(tuple(Frame((place,)) for place in places), cost, 1)


RUN = [
    sample(10, (MAIN, 2)),
    sample(20, (MAIN, 3)),
    sample(280, (MAIN, 3), (LOOK_UP, 501)),
    sample(200, (MAIN, 3), (LOOK_UP, 502), (MALLOC, 3001)),
    sample(300, (MAIN, 4), (SORT, 4801)),
    sample(110, (MAIN, 5), (MALLOC, 3001)),
    sample(80, (MAIN, 5), (FREE, 3301)),
]
LEAD = [("app.cpp:3", "50.0%", "in std::map::operator[]"), ("app.cpp:4", "30.0%", "in std::sort"),
        ("app.cpp:5", "19.0%", "in malloc and free"), ("app.cpp:2", "1.0%", "total++")]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "app.cpp").write_text(SOURCE)
    return tmp_path


def shown(folder, text, *command):
    return linelight(command[0], "-", *command[1:], stdin=text, cwd=folder).stdout


@pytest.mark.parametrize("form", ["callgrind", "perf-chains"])
@pytest.mark.parametrize("command", [["summary"], ["summary", "--format", "md"],
                                     ["top", "--by", "line"],
                                     ["report", "--format", "md", "-o", "-"]])
def test_the_first_places_named_are_the_users_lines(folder, form, command):
    text = shown(folder, FORMS[form].write(RUN), *command).replace("\\", "")
    rows = [line for line in text.split("\n") if re.search(r"\w\.\w+:\d", line)]
    for row, expected in zip(rows, LEAD):
        assert all(part in row for part in expected), row
    assert len(rows) >= len(LEAD)


def test_the_page_opens_with_them_and_gives_them_heat(folder):
    shown(folder, models.perf_script(RUN), "report", "-o", "page.html")
    page = (folder / "page.html").read_text()
    table = page.split('id="lines"')[1].split("</table>")[0]
    assert re.findall(r">(app\.cpp:\d)</a>", table) == [place for place, _, _ in LEAD]
    assert "in std::map::operator[]" in table
    heats = dict(re.findall(r'(\d)" class="line heat-(\d)"', page))
    assert heats == {"2": "2", "3": "5", "4": "5", "5": "4"}  # From 0.5%, 30% and 10%.


def test_cost_that_leads_to_no_line_of_the_users_is_owned_up_to(folder):
    text = shown(folder, models.perf_script(RUN + [sample(1000, (LOADER, 501))]), "summary")
    assert "50.0% leads to no line of yours" in text


def test_top_has_one_table_where_libraries_cost_little(folder):
    run = [sample(99000, (MAIN, 2))] + RUN
    text = shown(folder, models.perf_script(run), "top", "--by", "line")
    assert "Your costliest lines" not in text


@pytest.fixture
def grown(folder):
    """Line 3 has malloc do 300,000 more, and an inlined sort on line 4 does 40,000 more."""
    def write(name, in_malloc, in_sort, on_brace):
        inlined = Sample((Frame(((MAIN, 4), (SORT, 4801))),), in_sort, 1)
        run = [sample(in_malloc, (MAIN, 3), (LOOK_UP, 502), (MALLOC, 3001)), inlined,
               sample(on_brace, (MAIN, 6))]
        samples = [each._replace(cost=100) for each in run for _ in range(each.cost // 100)]
        (folder / name).write_text(models.perf_script(samples))
    write("old", 100_000, 10_000, 100)
    write("new", 400_000, 50_000, 200)
    return folder


@pytest.mark.parametrize("scope, lines", [("", [3, 4]), ("inclusive function main", [3, 4]),
                                          ("function main", [4])])
def test_a_gate_blames_the_line_that_causes_the_growth(grown, scope, lines):
    text = linelight("check", "new", "--baseline", "old", "--budget", f"cycles:u +2% {scope}",
                     "--github", cwd=grown, status=1).stdout
    assert re.findall(r"^::\w+ file=app.cpp,line=(\d+)", text, re.M) == [str(n) for n in lines]
    assert re.search(r"\+40,000 +line +app.cpp:4, in std::sort", text)


@pytest.mark.parametrize("form", ["text", "md"])
@pytest.mark.parametrize("sides, change", [(["old", "new"], "+300,000"),
                                           (["new", "old"], "-300,000")])
def test_a_diff_names_that_line_first(grown, form, sides, change):
    text = linelight("diff", *sides, "--format", form, cwd=grown).stdout.replace("\\", "")
    first = next(line for line in text.split("\n") if re.search(r"\w\.\w+:\d|malloc", line))
    assert all(part in first for part in (change, "app.cpp:3", "std::map::operator[]"))
