"""Each language's functions get readable names, one row across tools, and their lines."""
import pytest

from binaries import PROGRAMS, build, own_lines, record, require, sample_every_byte, script
from harness import line_of, run, table
from samples import once

VECTOR = "std::vector<int, std::allocator<int> >"
LANGUAGES = {
    "c": (("gcc", "-g"), "work.c", ["ping", "step"], "sink = mix("),
    "c++": (("g++", "-g", "-O2"), "shapes.cpp", [
        "(anonymous namespace)::hidden", f"geo::Box<{VECTOR} >::operator<",
        f"geo::Box<{VECTOR} >::operator()", f"geo::Box<{VECTOR} >::operator unsigned long",
        f"geo::fill<{VECTOR} >", "geo::label", "main::{lambda(long)#1}::operator()"],
        "void hidden"),
    "pascal": (("fpc",), "sorter.pas", ["SORTER.TCOUNTER.ADD", "SORTER.CHURN.INNER"], "I mod 7"),
    "fortran": (("gfortran", "-g", "-O0"), "heat.f90", ["solver::relax", "smooth"], "0.5d0"),
}


def compile_program(folder, command, source):
    compiler, *flags = command
    if compiler != "fpc":
        sources = [source, "other.c"] if compiler == "gcc" else [source]
        return build(folder, *flags, compiler=compiler, sources=sources)
    require("fpc")
    run("fpc", "-g", f"-FE{folder}", PROGRAMS / source)
    return folder / "sorter"


@once
def recordings(folder, language):
    require("valgrind")
    program = compile_program(folder, *LANGUAGES[language][:2])
    record(program, "-g", rounds=20_000_000)
    for tool in ("callgrind", "cachegrind"):
        run("valgrind", f"--tool={tool}", f"--{tool}-out-file={folder / tool}.out", program, 1000)


@once
def with_dwarf_stacks(folder, language):
    program = compile_program(folder, *LANGUAGES[language][:2])
    script(record(program, "--call-graph", "dwarf,512", rounds=10_000_000))


@pytest.mark.parametrize("language", LANGUAGES)
def test_perf_and_valgrind_join(language):
    _, source, names, hot = LANGUAGES[language]
    folder = recordings(language)
    inputs, data = [folder / "callgrind.out", folder / "cachegrind.out"], folder / "perf.data"
    rows = table("top", *inputs, data, "--limit", "0", "--event", "callgrind:Ir",
                 "--event", "cachegrind:Ir", "--event", "samples", "--strict")
    for name in names:
        (row,) = [row for row in rows if name in row["function"] and row["file"].endswith(source)]
        assert int(row["self"]) > 0 and int(row["self:cachegrind:Ir"]) > 0, row
        assert name == "ping" or int(row["self:perf:samples"]) > 0, row
    assert own_lines(data, column="inclusive")[source, line_of(PROGRAMS / source, hot)] > 0


def test_overloads_stay_apart_and_inlined_copies_do_not(tmp_path):
    (tmp_path / "calls.cpp").write_text("""
        volatile long sink;
        void spin(long n) { for (long i = 0; i < n; i++) sink = sink / (i | 1); }
        __attribute__((noinline)) void spin(int n) { while (n--) sink = sink / (n | 1); }
        void (*volatile pointer)(long) = spin;
        __attribute__((flatten)) int main() { spin(20000000L); pointer(20000000); spin(20000000); }
        """)
    data = record(build(tmp_path, "-g", compiler="g++", sources=["calls.cpp"]), "-g")
    rows = [row for row in table("top", data, "--limit", "0") if "spin" in row["function"]]
    by_line = {row["line"]: row for row in rows}
    assert len(rows) == 2 and sorted(by_line) == ["3", "4"]
    assert int(by_line["3"]["inclusive"]) > int(by_line["3"]["self"]) > 0


@pytest.mark.parametrize("language", ["c++", "fortran"])
def test_functions_that_perf_takes_for_inlined_ones(language):
    """perf names them from DWARF, and prints no object."""
    folder = with_dwarf_stacks(language)
    expected = own_lines(folder / "perf.data")
    assert expected and own_lines(folder / "perf.txt") == expected


@pytest.mark.parametrize("flags", ["-gdwarf-4", "-gdwarf-5 -flto"])
def test_inlined_functions_that_have_no_linkage_name(tmp_path, flags):
    (tmp_path / "private.cpp").write_text("""volatile long sink;
        namespace geo { static long scale(long v) { return v * sink; }
        namespace { struct Box { long grow(long v) { return v + sink; } }; }
        extern "C" inline long plain(long v) { return v - sink; } }
        __attribute__((flatten)) int main() {
            auto first = [](long v) { return v ^ sink; };
            auto second = [](long v) { return v | sink; };
            return first(second(geo::scale(geo::Box().grow(geo::plain(sink))))); }
        """)
    program = build(tmp_path, *flags.split(), compiler="g++", sources=["private.cpp"])
    rows = table("top", sample_every_byte(program)[0], "--limit", "0")
    assert sorted((int(row["line"]), row["function"]) for row in rows) == [
        (2, "geo::scale"), (3, "geo::(anonymous namespace)::Box::grow"), (4, "plain"), (5, "main"),
        (6, "main::{lambda}::operator()"), (7, "main::{lambda}::operator()")]
