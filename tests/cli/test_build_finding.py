"""The `build` finding: hot code that was compiled without optimisation, or with a sanitizer."""
import json

import pytest

import samples
from harness import PERF_RECORD, linelight, require, require_perf, run

HOT = """\
unsigned churn(const unsigned *passes)
{
    unsigned seed = 1, count = *passes;
    while (count--)
        seed = seed * 1664525 + (seed >> count % 7);
    return seed;
}
"""
MAIN = """\
#include <time.h>
unsigned churn(const unsigned *);
int main(int argc, char **argv)
{
    do
        churn(&(unsigned){1000000});
    while (argc > 1 && clock() < CLOCKS_PER_SEC / 10);
}
"""


@samples.once
def recorded(folder, tool, hot, main):
    (folder / "hot.c").write_text(HOT)
    (folder / "main.c").write_text(MAIN)
    run(*hot.split(), "-g", "-c", "hot.c", cwd=folder)
    run(*main.split(), "-g", "main.c", "hot.o", "-o", "prog", cwd=folder)
    if tool == "perf":
        run(*PERF_RECORD, "-o", "profile", "./prog", "timed", cwd=folder)
    else:
        run("valgrind", "--tool=callgrind", "--dump-instr=yes", "--callgrind-out-file=profile",
            "./prog", cwd=folder)


def build_findings(folder, path="profile"):
    summary = json.loads(linelight("summary", path, "--format", "json", cwd=folder).stdout)
    return [finding for finding in summary["findings"] if finding["kind"] == "build"]


UBSAN = "gcc -O2 -fsanitize=undefined"


@pytest.mark.parametrize("tool, hot, main, words", [
    ("callgrind", "gcc", "gcc -O2", "without optimisation"),
    ("callgrind", "gcc -O0 -O2", "gcc -O0", None),
    ("perf", "gcc -O2 -O0", "gcc -O2", "without optimisation"),
    ("perf", "gcc -O2 -gno-record-gcc-switches", "gcc", None),
    ("perf", "clang -gdwarf-5", "gcc -O2", "without optimisation"),
    ("perf", "clang -O1 -gdwarf-5", "gcc", None),
    ("perf", UBSAN, UBSAN, "with a sanitizer")])
def test_it_goes_by_how_the_hot_code_was_compiled(tool, hot, main, words, tmp_path):
    require(hot.split()[0])
    require_perf() if tool == "perf" else require("valgrind")
    folder = recorded(tool, hot, main)
    found = build_findings(folder)
    assert [(words in each["text"], each["function"]) for each in found] == (
        [(True, "churn")] if words else [])
    if words:
        linelight("archive", "profile", "-o", tmp_path / "run.tar.gz", cwd=folder)
        assert build_findings(tmp_path, "run.tar.gz") == found
