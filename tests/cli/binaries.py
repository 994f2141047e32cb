"""Builds and records the programs that the tests of symbols, gmon.out and languages share."""
import shutil
from collections import Counter
from pathlib import Path

import pytest

from harness import FIXTURES, PERF_RECORD, by_line, require_perf, run

PROGRAMS = FIXTURES / "programs" / "symbols"
ROUNDS = 4_000_000


def require(*tools):
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


def build(folder, *flags, compiler="gcc", name="work", sources=("work.c", "other.c")):
    """Compiles in the folder, with a copy of each source that is not there yet."""
    require(compiler)
    for source in PROGRAMS.iterdir():
        if not (folder / source.name).exists():
            shutil.copy(source, folder)
    run(compiler, "-O1", "-fno-omit-frame-pointer", *sources, *flags, "-o", name, cwd=folder)
    return folder / name


def record(program, *flags, rounds=ROUNDS):
    require_perf()
    run(*PERF_RECORD, "-F", "2000", *flags, "-o", "perf.data", program, rounds, cwd=program.parent)
    return program.parent / "perf.data"


def script(data, *flags):
    text = data.with_name("perf.txt")
    text.write_text(run("perf", "script", "-i", data, *flags).stdout)
    return text


def own_lines(*arguments, **options):
    """{(base name, line): figure} in the test programs' sources, without zeroes."""
    figures = Counter()
    for (file, line), figure in by_line(*arguments, **options).items():
        if (PROGRAMS / Path(file).name).is_file() and line:
            figures[Path(file).name, line] += figure
    return +figures


def symbols(program):
    """[(address, size, name)] of the functions, as nm gives them."""
    rows = [line.split() for line in run("nm", "-nS", program).stdout.splitlines()]
    return [(int(row[0], 16), int(row[1], 16), row[3])
            for row in rows if len(row) == 4 and row[2] in "tT"]
