"""What record keeps of a program's memory."""
import os
import shutil

import pytest

from harness import FIXTURES, by_line, line_of, linelight, require, require_perf, totals
from recordings import build, doubts, project, record, tools  # noqa: F401

HELD = 64 << 20


@pytest.fixture(autouse=True)
def hoard(project):  # noqa: F811
    shutil.copy(FIXTURES / "record/hoard.c", ".")
    build("-g", "-O1", source="hoard.c")


def test_both_heap_tools_name_the_line_in_folder_and_archive():
    require("valgrind")
    record("--with", "dhat,massif", "--strict", "./tiny")
    assert tools() == ["dhat", "massif"]
    linelight("archive", "run", "-o", "run.zip")
    line = os.path.abspath("hoard.c"), line_of("hoard.c", "malloc(")
    for saved in "run", "run.zip":
        for event in "dhat:bytes", "dhat:peak-bytes", "massif:peak-bytes":
            assert by_line(saved, "--event", event)[line] == HELD


def test_massif_sees_a_block_that_follows_the_last_free():
    require("valgrind")
    with open("late.c", "w") as source:
        source.write("#include <stdlib.h>\nint main(void) {\n"
                     "for (int i = 0; i < 5003; i++) free(malloc(100));\n"
                     "return !malloc(10000000); }\n")
    build("-g", "-fno-builtin", source="late.c")
    record("--with", "massif", "--strict", "./tiny")
    for given in "run", "run/massif.out":
        assert by_line(given, "--event", "peak-bytes")[os.path.abspath("late.c"), 4] == 10000000


def test_a_fork_counts_its_parents_blocks_again_but_not_its_peak():
    require("valgrind")
    record("--with", "dhat,massif", "./tiny", "fork")
    assert doubts() == {"dhat": {"counted-twice"}, "massif": set()}
    assert totals("run")["peak-bytes"] == HELD


def test_the_peak_resident_size_is_the_programs_and_can_be_budgeted():
    require_perf()
    record("--with", "perf-stat", "sh", "-c", "./tiny; true")
    assert HELD <= totals("run")["peak-rss"] < HELD + (8 << 20)
    linelight("check", "run", "--budget", "peak-rss 60M", status=1)
    linelight("check", "run", "--budget", "peak-rss 80M")
    record("-o", "again", "--with", "perf-stat", "./tiny")
    record("-o", "brief", "--with", "perf-stat", "true")
    shards = [totals(name) for name in ("brief", "run", "again")]
    together = totals("brief", "run", "again")
    assert together["peak-rss"] == max(shard.get("peak-rss", 0) for shard in shards)
    assert together["elapsed"] == sum(shard["elapsed"] for shard in shards)


def test_a_small_program_is_not_given_the_size_of_perf():
    require_perf()
    record("--with", "perf-stat", "sleep", "0.2")
    assert totals("run").get("peak-rss", 0) < 6 << 20


def test_a_run_without_samples_meets_no_budget_for_having_a_size():
    require_perf()
    record("--with", "perf", "--perf-flags", "-e cpu-clock -c 9000000000", "sleep", "0.2")
    assert "no cost" in linelight("check", "run", "--budget", "samples 10", status=2).stderr
