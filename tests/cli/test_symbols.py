"""Addresses become lines, but only through the binary that ran."""
import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from binaries import (PROGRAMS, build, own_lines, record, require, sample_every_byte, script,
                      symbols)
from harness import by_function, line_of, linelight, run, table

SAMPLES = ("--event", "samples")


def perf_report(data):
    """What perf itself gives for each line of the test program."""
    report = run("perf", "report", "-i", data, "--stdio", "--sort", "srcline", "-n", "-g", "none",
                 "--no-children", "--no-inline", "--dsos", "work,libother.so").stdout
    counts = Counter()
    for count, file, line in re.findall(r"%\s+(\d+)\s+(\w+\.[ch]):(\d+)", report):
        counts[file, int(line)] += int(count)
    assert counts
    return counts


def stamp(profile):
    """Makes the profile newer than whatever was done to its binary."""
    os.utime(profile)


@pytest.mark.parametrize("layout", ["pie", "no-pie", "library"])
@pytest.mark.parametrize("chains", [(), ("-g",)], ids=["flat", "chains"])
def test_lines_equal_those_of_perf_report(tmp_path, layout, chains):
    if layout == "library":
        library = build(tmp_path, "-g", "-shared", "-fPIC", name="libother.so", sources=["other.c"])
        program = build(tmp_path, "-g", library, sources=["work.c"])
    else:
        program = build(tmp_path, "-gdwarf-4", f"-{layout}")
    data = record(program, *chains)
    expected = perf_report(data)
    assert own_lines(data, *SAMPLES, "--strict") == expected
    for flags in [(), ("--show-mmap-events",), ("-F", "-symoff")]:
        assert own_lines(script(data, *flags), *SAMPLES, "--strict") == expected, flags
    without_objects = script(data, "-F", "-dso")
    if layout != "library":
        assert own_lines(without_objects, *SAMPLES, "--binary", program) == expected


@pytest.mark.parametrize("style", ["chain", "flat"])
@pytest.mark.parametrize("compiler, flags", [
    ("gcc", "-gdwarf-4"), ("gcc", "-gdwarf-5 -O2"), ("gcc", "-g -gz"), ("gcc", "-g -gz=zlib-gnu"),
    ("gcc", "-g -O2 -flto"), ("gcc", "-g -gsplit-dwarf"), ("clang", "-gdwarf-4"),
    ("clang", "-gdwarf-5 -O2 -ffunction-sections")])
def test_every_address_has_the_line_that_llvm_gives(tmp_path, compiler, flags, style):
    profile, expected = sample_every_byte(build(tmp_path, *flags.split(), compiler=compiler), style)
    assert own_lines(profile, *SAMPLES, "--strict") == expected
    rows = table("top", profile, *SAMPLES, "--limit", "0")
    functions = {(row["function"].split(".")[0], Path(row["file"]).name): row for row in rows}
    assert {("step", "work.c"), ("step", "other.c"), ("main", "work.c")} <= set(functions)
    assert functions["scramble", "mix.h"]["self"] == "0"
    assert int(functions["scramble", "mix.h"]["inclusive"]) > 0
    assert all(row["file"] for row in rows)


@pytest.mark.parametrize("version", ["-gdwarf-4", "-gdwarf-5"])
def test_code_that_the_linker_dropped_gives_no_lines(tmp_path, version):
    source = (PROGRAMS / "work.c").read_text()
    (tmp_path / "work.c").write_text(source + "void unused(void) {\n" + "sink++;\n" * 900 + "}\n")
    program = build(tmp_path, version, "-pie", "-ffunction-sections", "-Wl,--gc-sections")
    lines = own_lines(sample_every_byte(program)[0], *SAMPLES)
    assert max(line for _, line in lines) <= source.count("\n")
    assert sum(lines.values()) == sum(size for _, size, name in symbols(program) if name[0] != "_")


def split_debug(program, to):
    to.parent.mkdir(parents=True, exist_ok=True)
    run("objcopy", "--only-keep-debug", "--compress-debug-sections", program, to)
    run("strip", program)


@pytest.mark.parametrize("way", ["link", "hidden link", "build id", "named", "named alone"])
def test_separate_debug_files(tmp_path, way):
    build_id = "none" if "link" in way else "0xabcdef0123456789"
    program = build(tmp_path, "-g", f"-Wl,--build-id={build_id}")
    profile, expected = sample_every_byte(program)
    debug = tmp_path / {"hidden link": ".debug/w.dbg",
                        "build id": ".build-id/ab/cdef0123456789.debug"}.get(way, "w.dbg")
    split_debug(program, debug)
    if "link" in way:
        run("objcopy", f"--add-gnu-debuglink={debug}", program)
    if way == "named alone":
        program.unlink()
    stamp(profile)
    named = ("--binary", debug) if "named" in way else ()
    assert own_lines(profile, *SAMPLES, *named, "--strict") == expected


def test_a_debug_file_with_the_wrong_checksum_is_not_used(tmp_path):
    program = build(tmp_path, "-g", "-Wl,--build-id=none")
    profile, _ = sample_every_byte(program)
    debug = tmp_path / "w.dbg"
    split_debug(program, debug)
    run("objcopy", f"--add-gnu-debuglink={debug}", program)
    debug.write_bytes(debug.read_bytes() + b"\0")
    assert not own_lines(profile)


def test_debug_information_shared_by_dwz(tmp_path):
    require("dwz")
    program = build(tmp_path, "-g")
    profile, expected = sample_every_byte(program)
    before = table("top", profile, "--limit", "0")
    shutil.copy(program, tmp_path / "twin")
    run("dwz", "-m", "shared.debug", "work", "twin", cwd=tmp_path)
    assert own_lines(profile, *SAMPLES) == expected
    assert table("top", profile, "--limit", "0") == before


@pytest.mark.parametrize("unwinding, flags", [
    ("fp", ()), ("fp", ("-F", "+srcline")), ("dwarf,1024", ()), ("dwarf,1024", ("--no-inline",))])
def test_callers_are_on_the_line_of_the_call(tmp_path, unwinding, flags):
    program = build(tmp_path, "-g", "-O0")
    profile = script(record(program, "--call-graph", unwinding, rounds=2_000_000), *flags)
    inclusive = own_lines(profile, *SAMPLES, column="inclusive")
    own = own_lines(profile, *SAMPLES)
    callers = {line for file, line in inclusive - own if file == "work.c"}
    calls = ["sink = mix(", "step(rounds / 8)", "pong(depth - 1", "ping(depth, rounds)",
             "step(rounds);", "ping(3, rounds)", "other_work(rounds)"]
    assert {line_of(PROGRAMS / "work.c", call) for call in calls} <= callers
    assert line_of(PROGRAMS / "work.c", "return 0") not in callers
    rows = table("top", profile, "--limit", "0")
    assert {row["file"] for row in rows if row["function"] == "step"} == {
        str(tmp_path / "work.c"), str(tmp_path / "other.c")}


@pytest.mark.parametrize("style", ["chain", "flat"])
def test_another_build_gives_a_warning_and_no_lines(tmp_path, style):
    profile, _ = sample_every_byte(build(tmp_path, "-g"), style)
    before = by_function(profile)
    build(tmp_path, "-g", "-O0")
    stamp(profile)
    assert "warning: it does not match" in linelight("top", profile).stderr
    linelight("top", profile, "--strict", status=2)
    assert not own_lines(profile)
    assert by_function(profile) == {name: cost for name, cost in before.items() if cost}


def test_the_build_id_shows_an_edit_that_moves_only_lines(tmp_path):
    data = record(build(tmp_path, "-g"), "--buildid-mmap")
    source = tmp_path / "work.c"
    source.write_text("\n" + source.read_text())
    build(tmp_path, "-g")
    assert "build id" in linelight("top", data).stderr
    assert not own_lines(data)


def test_a_newer_binary_that_fits_gives_a_warning(tmp_path):
    profile, expected = sample_every_byte(build(tmp_path, "-g"))
    os.utime(profile, (1e9, 1e9))
    assert "warning: it is newer than" in linelight("top", profile).stderr
    assert own_lines(profile, *SAMPLES) == expected


@pytest.mark.parametrize("damage, cause", [
    (("rm",), "No such file"), (("strip",), "is stripped"), (("strip", "-g"), "no debug"),
    (("truncate", "-s", "5000"), "cut short"), (("sh", "-c", "rm $0; mkfifo $0"), "regular file")])
def test_a_binary_without_lines_gives_one_note(tmp_path, damage, cause):
    program = build(tmp_path, "-g")
    profile, _ = sample_every_byte(program)
    run(*damage, program)
    stamp(profile)
    (message,) = linelight("top", profile, profile, "--strict").stderr.splitlines()
    assert "note:" in message and cause in message and "-g" in message
    assert by_function(profile)["main"] > 0


def test_system_libraries_are_silent(tmp_path):
    profile, _ = sample_every_byte(build(tmp_path, "-g"), path="/usr/lib/libabsent.so")
    assert linelight("top", profile).stderr == ""


@pytest.mark.parametrize("name", ["work", "renamed"])
def test_the_named_binary_that_fits_is_used(tmp_path, name):
    other = build(tmp_path, "-g", "-O0", name="other")
    program = build(tmp_path, "-g", name=name)
    profile, expected = sample_every_byte(program, path="/gone/work")
    named = ("--binary", other, "--binary", program)
    assert own_lines(profile, *SAMPLES, *named) == expected
    (message,) = linelight("top", profile, *named).stderr.splitlines()
    assert f"{other}: warning: this --binary does not match" in message


def test_a_named_file_must_be_a_binary(tmp_path):
    profile, _ = sample_every_byte(build(tmp_path, "-g"))
    assert "not an ELF file" in linelight("top", profile, "--binary", profile, status=2).stderr


def test_an_unstripped_copy_names_what_perf_could_not(tmp_path):
    program = build(tmp_path, "-g")
    full = shutil.copy(program, tmp_path / "full")
    run("strip", program)
    profile = script(record(program), "--show-mmap-events")
    assert "step" not in by_function(profile)
    assert by_function(profile, "--binary", full)["step"] > 0


def test_any_number_of_jobs_gives_the_same(tmp_path):
    units = [f"unit{number}.c" for number in range(24)]
    for number, unit in enumerate(units):
        (tmp_path / unit).write_text(
            f'#include "mix.h"\nunsigned f{number}(unsigned x) {{ return mix(x + {number}); }}\n')
    profile, _ = sample_every_byte(build(tmp_path, "-g", "-gz", *units))
    one, many = (table("top", profile, "--by", "line", "--limit", "0", "--jobs", jobs)
                 for jobs in (1, 3))
    assert one == many and len({row["file"] for row in one}) == 27


def test_a_binary_whose_frames_are_all_marked_as_inlined(tmp_path):
    """With DWARF unwinding, perf prints a clone such as step.constprop.0 in this way."""
    program = build(tmp_path, "-g")
    profile, expected = sample_every_byte(program)
    caller = "\t89144 start_thread+0x304 (/usr/lib/libabsent.so)"
    profile.write_text(profile.read_text().replace(f"({program})", f"(inlined)\n{caller}"))
    assert "note: most samples name no program" in linelight("top", profile).stderr
    assert own_lines(profile, *SAMPLES, "--binary", program, "--strict") == expected


def test_messages_about_the_old_side_name_its_option(tmp_path):
    program = build(tmp_path, "-g")
    profile, _ = sample_every_byte(program, path="/gone/work")
    (message,) = linelight("diff", profile, profile, "--binary", program).stderr.splitlines()
    assert message.endswith("with --old-binary")
