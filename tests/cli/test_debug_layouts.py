"""Inlined functions keep their names wherever the debug information is, or a warning says why."""
import shutil

import pytest

from binaries import sample_every_byte
from harness import FIXTURES, linelight, require, run

SOURCE = FIXTURES / "programs" / "inlining" / "inlined.c"


def build(folder, *flags, compiler="gcc"):
    """Returns a profile with a sample at every byte of `hot`."""
    require(compiler)
    shutil.copy(SOURCE, folder)
    run(compiler, "-O2", "-g", *flags, "-c", SOURCE.name, cwd=folder)
    run(compiler, "inlined.o", "-o", "work", cwd=folder)
    profile, _ = sample_every_byte(folder / "work", chosen=lambda name: name == "hot")
    assert "hot;inner " in stacks(profile).stdout
    return profile


def stacks(profile):
    return linelight("export", profile, "--to", "folded")


def everything(profile):
    return [linelight("top", profile, "--strict", "--format", "tsv", "--by", by).stdout
            for by in ("function", "line")]


def own_cost_by_line(profile):
    rows = linelight("top", profile, "--format", "tsv", "--by", "line").stdout.splitlines()
    return {(row[0], *row[4:6]) for row in (line.split("\t") for line in rows) if row[0] != "0"}


def share_with_twin(folder, *flags):
    require("dwz")
    shutil.copy(folder / "work", folder / "twin")
    run("dwz", *flags, "-m", "shared.debug", "work", "twin", cwd=folder)


def share_strings_only(folder, *flags):
    require("dwz")
    (folder / "twin.c").write_text("static int inner; int main(void) { return inner; }")
    run("gcc", "-gdwarf-4", "twin.c", "-o", "twin", cwd=folder)
    run("dwz", *flags, "-m", "shared.debug", "work", "twin", cwd=folder)
    assert ".debug_info" not in run("readelf", "-S", folder / "shared.debug").stdout


def compress(*paths):
    for path in paths:
        run("objcopy", "--compress-debug-sections=zstd", path)
        assert "ZSTD" in run("readelf", "-t", path).stdout


@pytest.mark.parametrize("separate", [False, True])
def test_sections_compressed_by_zstd(tmp_path, separate):
    profile = build(tmp_path)
    before = everything(profile)
    if separate:
        run("objcopy", "--only-keep-debug", "work", "work.debug", cwd=tmp_path)
        run("strip", "-g", "work", cwd=tmp_path)
    compress(tmp_path / ("work.debug" if separate else "work"))
    profile.touch()
    assert everything(profile) == before


def test_a_damaged_compressed_section_is_named(tmp_path):
    profile, program = build(tmp_path), tmp_path / "work"
    compress(program)
    program.write_bytes(program.read_bytes().replace(b"\x28\xb5\x2f\xfd", b"none"))
    profile.touch()
    said = stacks(profile).stderr
    assert "warning: the compressed section" in said and "rebuild with -g" not in said


@pytest.mark.parametrize("flags", [(), ("-5",)])
@pytest.mark.parametrize("share", [share_with_twin, share_strings_only])
def test_names_that_dwz_moved(tmp_path, share, flags):
    profile = build(tmp_path)
    before, lines = everything(profile), own_cost_by_line(profile)
    share(tmp_path, *flags)
    profile.touch()
    assert everything(profile) == before

    shutil.copy(tmp_path / "twin", tmp_path / "shared.debug")
    said = stacks(profile).stderr
    assert "warning: inlined functions" in said and "shared.debug" in said and "dwz" in said
    assert {(cost, line) for cost, _, line in own_cost_by_line(profile)} == {
        (cost, line) for cost, _, line in lines}


def test_entries_that_dwz_5_moved_are_followed(tmp_path):
    """The two programs differ, so that only the inlined function's own entry is shared."""
    require("dwz", "g++")
    (tmp_path / "shared.h").write_text(
        "extern volatile long sink;\n"
        "namespace geo { struct box { long side; "
        "long area(long i) { return sink = i * side; } }; }")
    for name, rounds in (("work", 5), ("twin", 7)):
        (tmp_path / f"{name}.cpp").write_text(f"""#include "shared.h"
            volatile long sink;
            int main(int n, char **) {{ return geo::box{{n}}.area(n + {rounds}); }}""")
        run("g++", "-O2", "-g", f"{name}.cpp", "-o", name, cwd=tmp_path)
    profile, _ = sample_every_byte(tmp_path / "work", chosen=lambda name: name == "main")
    before = everything(profile)
    assert "geo::box::area" in before[0]
    run("dwz", "-5", "-m", "shared.debug", "work", "twin", cwd=tmp_path)
    assert "DW_FORM_ref_sup4" in run("readelf", "-wa", tmp_path / "work").stdout
    profile.touch()
    assert everything(profile) == before


@pytest.mark.parametrize("compiler, version, packer", [("gcc", 4, "dwp"), ("clang", 5, "llvm-dwp")])
def test_split_units_are_read_or_their_lack_is_named(tmp_path, compiler, version, packer):
    require(packer)
    profile = build(tmp_path, "-gsplit-dwarf", f"-gdwarf-{version}", compiler=compiler)
    before, lines = stacks(profile).stdout, own_cost_by_line(profile)
    run(packer, "inlined.dwo", "-o", "work.dwp", cwd=tmp_path)
    (tmp_path / "inlined.dwo").unlink()
    packed = stacks(profile)
    assert ("a .dwp needs elfutils 0.191" in packed.stderr) == (packed.stdout != before)
    (tmp_path / "work.dwp").unlink()
    said = stacks(profile).stderr
    assert "warning: inlined functions" in said and str(tmp_path / "inlined.dwo") in said
    assert own_cost_by_line(profile) == lines


def test_record_takes_the_debug_file_of_a_stripped_program(tmp_path):
    require("valgrind")
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "work.c").write_text("int main(void) { return 0; }")
    run("gcc", "-g", "work.c", "-o", "work", cwd=tmp_path)
    run("objcopy", "--only-keep-debug", "work", "elsewhere/x.debug", cwd=tmp_path)
    run("strip", "work", cwd=tmp_path)
    for options, warns in ([], True), (["--binary", "elsewhere/x.debug"], False):
        done = linelight("record", "--with", "callgrind", "-o", "run", *options, "--", "./work",
                         cwd=tmp_path)
        assert ("will have no lines" in done.stderr) == warns
    assert "work.c:1" in linelight("annotate", "run", "--file", "work.c", cwd=tmp_path).stdout
