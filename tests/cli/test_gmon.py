"""gmon.out, read directly, against gprof and arithmetic."""
import os
import platform
import re
import shutil
import struct
from collections import Counter

import pytest

from binaries import PROGRAMS, build, own_lines, record, require, script, symbols
from harness import by_function, line_of, linelight, run, skip_as_impossible, table, totals
from samples import once


def profile(folder, *flags, rounds=20_000_000, **options):
    program = build(folder, "-pg", *flags, **options)
    run(program, rounds, cwd=folder)
    return folder / "gmon.out"


@pytest.fixture(params=["-pie", "-no-pie"])
def gmon(request):
    require("gprof")
    return once(profile)("-g", request.param) / "gmon.out"


def gprof(gmon, *flags):
    return run("gprof", "-b", *flags, gmon.with_name("work"), gmon).stdout


def close_to(seconds):
    """gprof rounds each figure, and its bins do not add up to quite their samples."""
    return pytest.approx(float(seconds), abs=0.021, rel=0.02)


def test_functions_agree_with_gprof(gmon, tmp_path):
    text = tmp_path / "gprof.txt"
    text.write_text(gprof(gmon))
    for column in ("self", "inclusive"):
        ours = by_function(gmon, "--strict", column=column)
        for name in ("main", "step", "ping", "other_work"):
            assert float(ours[name]) == close_to(by_function(text, column=column)[name])
    calls = by_function(gmon, column="calls")
    assert [calls[name] for name in ("step", "ping", "pong", "other_work")] == [6, 4, 3, 1]


def test_lines_are_those_of_the_addresses_that_glibc_counts_in_each_bin(gmon):
    require("llvm-addr2line")
    content = gmon.read_bytes()
    low, high, count = struct.unpack_from("<QQI", content, 21)
    samples = struct.unpack_from(f"<{count}H", content, 61)
    scale = 65536 * 2 * count // (high - low)
    bins = {unit: unit * scale // 65536 for unit in range((high - low) // 2)}
    widths = Counter(bins.values())
    sampled = [unit for unit in bins if samples[bins[unit]]]
    places = run("llvm-addr2line", "-s", "-e", gmon.with_name("work"),
                 *(hex(low + 2 * unit + 1) for unit in sampled)).stdout.splitlines()
    expected = Counter()
    for unit, place in zip(sampled, places):
        for file, line in re.findall(r"^(\w+\.[ch]):([1-9]\d*)", place):
            expected[file, int(line)] += samples[bins[unit]] / widths[bins[unit]] / 100
    total = totals(gmon)["seconds"]
    assert total > 0 and sum(by_function(gmon).values()) == total
    ours = {line: float(seconds) for line, seconds in own_lines(gmon).items()}
    assert ours == pytest.approx(dict(expected), abs=1e-4)


def test_time_does_not_drift_to_a_neighbour_in_a_large_program(tmp_path):
    if platform.machine() != "x86_64":
        skip_as_impossible("the program is in x86-64 assembly")
    paddings = set()
    for pad in (0, 4, 8, 12):
        gmon = profile(tmp_path, "-g", "-fno-toplevel-reorder", f"-DPAD={pad}",
                       sources=[PROGRAMS.parent / "gmon" / "drift.c"])
        low, high, count = struct.unpack_from("<QQI", gmon.read_bytes(), 21)
        paddings.add(4 * count - (high - low))
        seconds = by_function(gmon)
        assert seconds["spin"] > 0 and "never" not in seconds
    assert paddings != {0}


def test_calls_are_on_their_lines(gmon):
    inclusive = own_lines(gmon, column="inclusive")
    own = by_function(gmon, column="inclusive")
    source = PROGRAMS / "work.c"
    assert inclusive["work.c", line_of(source, "other_work(rounds)")] == own["other_work"]
    assert inclusive["work.c", line_of(source, "ping(3, rounds)")] == own["ping"]
    assert inclusive["work.c", line_of(source, "step(rounds);")] > 0


def test_a_clone_keeps_its_own_time(tmp_path):
    (tmp_path / "clone.c").write_text("""
        static volatile unsigned sink;
        void before(void) { sink = 1; }
        static __attribute__((noinline)) void hot(const unsigned *rounds)
        {
            for (unsigned i = 0, end = *rounds; i < end; i++) sink = sink / (i | 1) + i;
        }
        int main(int count, char **) { unsigned n = 30000000 + count; before(); hot(&n); }
        """)
    gmon = profile(tmp_path, "-g", "-O2", "-fno-inline", sources=["clone.c"])
    (clone,) = [name for _, _, name in symbols(tmp_path / "work") if name.startswith("hot.")]
    assert by_function(gmon, "--raw-names")[clone] > 0
    assert by_function(gmon)["before"] == 0


def test_the_program_is_chosen_by_fit(tmp_path):
    other = build(tmp_path, "-g", name="other")
    gmon = profile(tmp_path, "-g", rounds=1)
    assert by_function(gmon, column="calls")["ping"] == 4
    away = tmp_path / "away"
    away.mkdir()
    shutil.copy(gmon, away)
    assert "--binary" in linelight("top", away / "gmon.out", status=2).stderr
    refusal = linelight("top", away / "gmon.out", "--binary", other, status=2)
    assert "does not match" in refusal.stderr
    named = ("--binary", other, "--binary", tmp_path / "work")
    assert by_function("-", *named, column="calls", stdin=gmon.read_bytes())["ping"] == 4


def test_two_builds_that_fit_are_not_guessed_between(tmp_path):
    build(tmp_path, "-pg", name="plain")
    assert "so does" in linelight("top", profile(tmp_path, "-g", rounds=1), status=2).stderr


def test_without_symbols_or_lines(tmp_path):
    gmon = profile(tmp_path, rounds=1)
    assert "rebuild with -g" in linelight("top", gmon).stderr
    assert sorted(row["calls"] for row in table("top", gmon) if row["function"] == "step") == [
        "1", "5"]
    run("strip", tmp_path / "work")
    assert "stripped" in linelight("top", gmon, status=2).stderr


def test_a_cut_file_is_partial(tmp_path):
    gmon = profile(tmp_path, "-g", rounds=1)
    os.truncate(gmon, gmon.stat().st_size - 3)
    assert "cut short" in linelight("top", gmon).stderr


@pytest.mark.parametrize("target, layout", [
    ("i386-linux-gnu", "<I"), ("aarch64-linux-gnu", "<Q"), ("armv7-linux-gnueabi", "<I"),
    ("powerpc-linux-gnu", ">I")])
def test_other_machines(tmp_path, target, layout):
    require("ld.lld")
    program = build(tmp_path, f"--target={target}", "-g", "-nostdlib", "-fuse-ld=lld", "-static",
                    "-Wl,-e,other_work,--unresolved-symbols=ignore-all", compiler="clang",
                    sources=["other.c"])
    start = {name: address for address, _, name in symbols(program)}
    order, address = layout
    (tmp_path / "gmon.out").write_bytes(
        struct.pack(f"{order}4sI12x", b"gmon", 1)
        + struct.pack(f"{order}B2{address}2I16s2H", 0, start["step"], start["step"] + 8, 2, 100,
                      b"seconds", 100, 200)
        + struct.pack(f"{order}B2{address}I", 1, start["other_work"] + 8, start["step"], 7))
    rows = table("top", tmp_path / "gmon.out", "--binary", program)
    assert {row["function"]: (row["self"], row["inclusive"]) for row in rows} == {
        "step": ("3", "3"), "other_work": ("0", "3")}


def test_its_binary_may_be_named_beside_a_profile_of_another_build(tmp_path):
    plain, instrumented = tmp_path / "plain", tmp_path / "instrumented"
    plain.mkdir()
    instrumented.mkdir()
    text = script(record(build(plain, "-g")))
    gmon = profile(instrumented, "-g")
    named = ("--binary", instrumented / "work")
    assert linelight("top", text, gmon, *named).stderr == ""
    assert "was not used" in linelight("top", text, *named).stderr


def test_more_arcs_than_glibc_has_room_for_get_advice_that_works(tmp_path):
    names = [f"f{number}" for number in range(40)]
    (tmp_path / "arcs.c").write_text(
        "extern void (*all[])(int);\n"
        + "".join(f"void {name}(int d) {{ for (int i = 0; d && i < 40; i++) all[i](0); }}\n"
                  for name in names)
        + f"void (*all[])(int) = {{{', '.join(names)}}};\n"
        "int main(void) { for (int i = 0; i < 40; i++) all[i](1); }\n")
    record = ["record", "--with", "gprof", "-o", "run", "--", "./arcs"]
    run("gcc", "-g", "-pg", "arcs.c", "-o", "arcs", cwd=tmp_path)
    advice = linelight(*record, cwd=tmp_path, status=2).stderr
    assert "-static" in advice and "-pg" not in advice
    run("gcc", "-g", "-pg", "-static", "arcs.c", "-o", "arcs", cwd=tmp_path)
    linelight(*record, cwd=tmp_path)
    assert by_function(tmp_path / "run", column="calls")["f7"] == 41
