"""Builds and records the programs that the tests of symbols, gmon.out and languages share."""
import re
import shutil
from collections import Counter
from pathlib import Path

from harness import FIXTURES, PERF_RECORD, by_line, require, require_perf, run

PROGRAMS = FIXTURES / "programs" / "symbols"
ROUNDS = 4_000_000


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


def sample_every_byte(program, style="chain", path=None, chosen=lambda name: name[0] != "_"):
    """Writes the text of a sample at each byte of the program's own functions. Returns the file
    and the samples of each line according to LLVM."""
    require("llvm-addr2line")
    own = [symbol for symbol in symbols(program) if chosen(symbol[2])]
    text, addresses = "", []
    root = "".join(f"\t{start + 1:16x} main+0x1 ({path or program})\n"
                   for start, _, name in symbols(program) if name == "main")
    for start, size, name in own:
        for offset in range(size):
            addresses.append(hex(start + offset))
            address = start + offset + (0x55d0c0de3000 if style == "flat" else 0)
            frame = f"{address:16x} {name}+{offset:#x} ({path or program})"
            text += "work 7 1.000000: 1 cycles: " + (
                f" {frame}\n" if style == "flat" else f"\n\t{frame}\n{root}\n")
    lines = run("llvm-addr2line", "-e", program, stdin="\n".join(addresses)).stdout
    found = re.findall(r"([\w.]+):([1-9]\d*)", lines)
    expected = Counter((file, int(line)) for file, line in found)
    profile = program.with_name("perf.txt")
    profile.write_text(text)
    return profile, expected
