"""Profiles of different builds, by different tools, join into one row per function and line."""
import itertools
import re
from collections import Counter
from pathlib import Path

import pytest

from binaries import PROGRAMS, build, record, require, sample_every_byte, script
from harness import by_function, line_of, linelight, run, table
from samples import once

EVENTS = {"callgrind.out": "callgrind:Ir", "cachegrind.out": "cachegrind:Ir",
          "perf.txt": "perf:samples", "gmon.out": "gprof:seconds"}


def valgrind(tool, program, *arguments):
    require("valgrind")
    path = program.with_name(f"{tool}.out")
    run("valgrind", f"--tool={tool}", f"--{tool}-out-file={path}", program, *arguments)
    return path


def rows_of(inputs, *options, by="function"):
    """The rows of `top`, each with the self cost from every input under that input's name."""
    names = sorted(path.name for path in inputs)
    events = [word for name in names for word in ("--event", EVENTS[name])]
    rows = table("top", *inputs, *events, *options, "--by", by, "--limit", "0")
    for row in rows:
        for name in names:
            row[name] = float(row.get(f"self:{EVENTS[name]}", row["self"]) or 0)
        row["place"] = (Path(row["file"]).name, int(row["line"] or 0))
    return rows


def named(rows, text):
    return [row for row in rows if text in row["function"]]


@once
def four_builds(folder, compiler, *flags):
    def program(tool, *more):
        (folder / tool).mkdir()
        return build(folder / tool, "-gdwarf-4", *more, compiler=compiler)

    valgrind("callgrind", program("callgrind", *flags), 1000)
    valgrind("cachegrind", program("cachegrind", "-O1"), 1000)
    script(record(program("perf", *flags), "-g"))
    run(program("gmon", *flags, "-pg"), 20_000_000, cwd=folder / "gmon")


@pytest.fixture(params=[("gcc", "-O2", "-pie"), ("clang", "-O0", "-no-pie")],
                ids=lambda build: build[0])
def builds(request):
    """The four inputs, each from a build in a folder of its own, and the options they need."""
    folder = four_builds(*request.param)
    return [folder / Path(name).stem / name for name in EVENTS], ("--source-dir", folder)


@pytest.mark.parametrize("by", ["function", "line"])
def test_each_tool_keeps_its_figures_in_every_order(builds, by):
    inputs, options = builds

    def figures(rows, name):
        sums = Counter()
        for row in rows:
            file, line = row["place"]
            if (PROGRAMS / file).is_file() and row[name]:
                # Alone, cachegrind cannot tell which of the two steps inlined mix.h.
                key = (file, line) if by == "line" else (file.replace("mix.h", "work.c"),
                                                         row["function"])
                sums[key] += row[name]
        assert sums
        return sums

    alone = {path.name: figures(rows_of([path], *options, by=by), path.name) for path in inputs}
    for order in itertools.permutations(inputs):
        rows = rows_of(order, *options, by=by)
        assert {name: figures(rows, name) for name in alone} == alone, order


def test_two_static_functions_of_one_name_are_two_rows(builds):
    inputs, options = builds
    for order in (inputs, inputs[::-1]):
        steps = [row for row in rows_of(order, *options) if row["function"] == "step"]
        assert sorted(row["place"] for row in steps) == [
            (file, line_of(PROGRAMS / file, "void step(")) for file in ("other.c", "work.c")]
        assert all(row[name] > 0 for row in steps for name in EVENTS)


def test_the_listing_has_each_line_once(builds):
    inputs, options = builds
    for order in (inputs, inputs[::-1]):
        listing = linelight("annotate", *order, *options, "--width", "200", "--limit", "0",
                            "--strict").stdout
        assert any(set(line.split()) == {"callgrind", "cachegrind", "perf", "gprof"}
                   for line in listing.splitlines())
        for text in ["sink = mix(sink + i);", "sink = sink / (i | 1) + i;", "ping(3, rounds);"]:
            assert listing.count(text) == 1, text


def test_the_c_library_has_one_row_for_a_function_with_several_names(tmp_path):
    (tmp_path / "draw.c").write_text("""#include <stdlib.h>
        int main(int count, char **words) {
            for (int i = atoi(words[1]); i > 0; i--) { void *volatile p = malloc(9); free(p); }
            for (int i = atoi(words[1]); i > 0; i--) random(); }""")
    program = build(tmp_path, "-g", sources=["draw.c"])
    inputs = [valgrind("callgrind", program, 1000), script(record(program, rounds=20_000_000))]
    if not any(row["file"] for row in named(rows_of(inputs[1:]), "random_r")):
        pytest.skip("the C library has no debug information")
    for order in (inputs, inputs[::-1]):
        rows = [row for row in rows_of(order) if row["perf.txt"] and row["file"]
                and re.search("random|malloc$|free", row["function"])]
        assert len(rows) >= 4 and all(row["callgrind.out"] for row in rows), rows


def test_a_pascal_program_has_one_main(tmp_path):
    require("fpc")
    run("fpc", "-g", f"-FE{tmp_path}", PROGRAMS / "sorter.pas")
    program = tmp_path / "sorter"
    rows = rows_of([script(record(program, "-g")), valgrind("callgrind", program, 10)])
    (main,) = [row for row in rows if row["function"].lower() in ("main", "pascalmain")]
    assert main["callgrind.out"] > 0 and int(main["inclusive:perf:samples"]) > 0


def test_an_external_fortran_procedure_has_its_name_in_the_source(tmp_path):
    program = build(tmp_path, "-g", "-O0", compiler="gfortran", sources=["heat.f90"])
    inputs = [valgrind("cachegrind", program, 10), sample_every_byte(program)[0]]
    assert [row["function"] for row in named(rows_of(inputs), "smooth")] == ["smooth"]
    assert "smooth_" in by_function(*inputs, "--raw-names")
    for name in ("smooth", "smooth_"):
        linelight("annotate", *inputs, "--function", name)
        linelight("check", inputs[0], "--budget", f"Ir 1 function {name}", status=1)


def written(folder, **texts):
    """Files such as callgrind.out, from their bodies."""
    headers = {"callgrind": "# callgrind format\n", "cachegrind": "cmd: prog\n"}
    for tool, text in texts.items():
        total = sum(int(cost) for cost in re.findall(r"^\d+ (\d+)$", text, re.M))
        (folder / f"{tool}.out").write_text(f"{headers[tool]}events: Ir\n{text}summary: {total}\n")
    return [folder / f"{tool}.out" for tool in texts]


def sampled(folder, name, source, only):
    """A sample at each byte of the functions whose symbols hold `only`."""
    (folder / name).write_text(source)
    program = build(folder, "-g", compiler="g++" if "cpp" in name else "gcc", sources=[name])
    profile, _ = sample_every_byte(program, "flat", chosen=lambda symbol: only in symbol)
    return profile


def test_overloads_join_by_signature_wherever_their_lines_start(tmp_path):
    profile = sampled(tmp_path, "a.cpp", "long area(long n) { return n; }\n"
                      "double area(double n) { return n; }\nint main() {}\n", only="_Z4aread")
    profile.write_text(profile.read_text().replace("_Z4aread", "area"))
    inputs = written(tmp_path, cachegrind=f"fl={tmp_path}/a.cpp\nfn=area(long)\n2 7\n"
                     "fn=area(double)\n1 9\n")
    for order in itertools.permutations([profile, *inputs]):
        assert {row["function"]: (row["cachegrind.out"], row["perf.txt"] > 0)
                for row in rows_of(order)} == {"area(long)": (7, False), "area(double)": (9, True)}


def test_a_function_is_not_taken_for_its_clone(tmp_path):
    profile = sampled(tmp_path, "a.c", "int main(void)\n{\n}\n", only="main")
    inputs = written(tmp_path, callgrind=f"fl={tmp_path}/a.c\nfn=main\n2 7\nfn=main.part.0\n1 9\n")
    assert [row["callgrind.out"] for row in rows_of([*inputs, profile]) if row["perf.txt"]] == [7]


@pytest.mark.parametrize("same_build", [True, False])
def test_another_name_at_the_same_line_is_an_alias_only_in_one_build(tmp_path, same_build):
    profile = sampled(tmp_path, "a.c", "int inner(void) { return 1; }\nint main(void) {}\n",
                      only="inner")
    program = tmp_path / ("work" if same_build else "optimised/work")
    inputs = written(tmp_path, callgrind=f"ob={program}\nfl={tmp_path}/a.c\nfn=outer\n1 7\n")
    for order in itertools.permutations([profile, *inputs]):
        assert len(rows_of(order)) == (1 if same_build else 2)


def test_a_function_starts_where_the_best_informed_tool_says(tmp_path):
    profile = sampled(tmp_path, "a.c", "\n" * 9 + "int main(void)\n{\n}\n", only="main")
    inputs = written(tmp_path, cachegrind=f"fl={tmp_path}/a.c\nfn=main\n3 5\n11 2\n",
                     callgrind=f"fl={tmp_path}/a.c\nfn=main\n11 2\n3 5\n")
    for chosen, line in [(inputs, 11), (inputs + [profile], 10)]:
        for order in itertools.permutations(chosen):
            assert [row["place"] for row in rows_of(order)] == [("a.c", line)]


def test_cachegrind_pieces_of_a_function_join_where_callgrind_shows_them(tmp_path):
    inputs = written(
        tmp_path, callgrind="fl=a.c\nfn=f\n10 7\nfi=included.c\n3 5\nfl=b.c\nfn=f\n20 1\n",
        cachegrind="fl=a.c\nfn=f\n10 7\nfl=b.c\nfn=f\n20 1\nfl=included.c\nfn=f\n3 5\n")
    for order in itertools.permutations(inputs):
        assert [(row["file"], row["callgrind.out"], row["cachegrind.out"])
                for row in rows_of(order)] == [("a.c", 12, 12), ("b.c", 1, 1)]


def test_a_repeated_inlined_frame_is_not_a_recursive_call():
    frames = ["1200 step+0x8 (inlined)"] * 2 + ["1200 walk+0x8 (inlined)", "1300 main+0x4 (/gone)"]
    text = "prog 7 1.000001: 5 cycles: \n" + "".join(f"\t{frame}\n" for frame in frames) + "\n"
    assert by_function("-", stdin=text) == {"walk": 5, "step": 0, "main": 0}


def test_cachegrind_cost_goes_to_the_object_that_another_tool_knows(tmp_path):
    inputs = written(tmp_path, callgrind="ob=/opt/prog\nfl=a.c\nfn=f\n1 7\n",
                     cachegrind="fl=a.c\nfn=f\n1 9\nfn=g\n5 2\n")
    for order in itertools.permutations(inputs):
        assert {row["object"]: row["cachegrind.out"]
                for row in rows_of(order, by="object")} == {"/opt/prog": 9, "": 2}
