"""perf's copies of the stack: what they give, and whom they must not reach."""
import os
import shutil
import stat
from pathlib import Path
from xml.etree import ElementTree

from harness import FIXTURES, by_function, linelight, require_perf, run, totals
from recordings import build, only_tools, project, record  # noqa: F401

TOKEN = "a-made-up-token-for-this-test"


def record_layers(*arguments, **options):
    require_perf()
    shutil.copy(FIXTURES / "record/layers.c", ".")
    build("-g", "-O2", "-fomit-frame-pointer", source="layers.c")
    record("--with", "perf", *arguments, "./tiny", **options)


def mode(path):
    return stat.S_IMODE(os.stat(path).st_mode)


def test_stacks_are_whole_and_upright_without_frame_pointers_whatever_perfs_settings():
    Path("settings").write_text("[call-graph]\norder = caller\n")
    record_layers(env={"PERF_CONFIG": os.path.abspath("settings")})
    own = by_function("run", "--event", "samples")
    inclusive = by_function("run", "--event", "samples", column="inclusive")
    assert max(own, key=own.get) == "inner"
    assert inclusive["main"] >= inclusive["outer"] >= own["inner"]


def test_a_user_who_may_not_see_the_kernels_frames_gets_the_programs():
    require_perf()
    perf = f"""case "$*" in *--user-callchains*) ;; *" -g"*|*--call-graph*) exit 255 ;; esac
        exec {shutil.which("perf")} "$@" """
    record_layers(env=only_tools(perf=perf))
    assert by_function("run", "--event", "samples", column="inclusive")["main"] > 0


def test_stack_memory_stays_with_its_owner():
    record_layers(env={"TOKEN": TOKEN})
    assert TOKEN.encode() in Path("run/perf.data").read_bytes()
    assert mode("run/perf.data") == 0o600
    for source in "run", "run/perf.data":
        assert "--keep-stack-memory" in linelight("archive", source, "-o", "run.tar.gz").stderr
        assert TOKEN not in run("tar", "xOf", "run.tar.gz").stdout
        assert totals("run.tar.gz")["samples"] == totals("run")["samples"]
    linelight("archive", "run", "-o", "run.tar.gz", "--keep-stack-memory")
    assert TOKEN in run("tar", "xOf", "run.tar.gz").stdout and mode("run.tar.gz") == 0o600


def test_a_budget_of_samples_means_the_same_at_any_rate_that_record_chose():
    record_layers()
    (rate,) = [float(fact.get("value")) for fact in ElementTree.parse("run/run.xml").iter("fact")
               if fact.get("key") == "sampling rate"]
    standard = int(totals("run")["samples"]) * round(9973 / rate)
    linelight("check", "run", "--budget", f"samples {standard}")
    linelight("check", "run", "--budget", f"samples {standard - 1}", status=1)
    # As the baselines of earlier releases were made.
    record_layers("-o", "old", "--perf-flags", "-g -F 9973")
    linelight("check", "run", "--baseline", "old", "--budget", "samples +10000%")


def test_lost_samples_are_saved():
    sample = "tiny 7 1.%06d: 1000 cpu-clock:u:\n\t1130 spin+0x10 (/build/tiny)\n\n"
    Path("perf.txt").write_text("".join(sample % n for n in range(3)) +
                                "tiny 7 1.000009: PERF_RECORD_LOST lost 5\n")
    linelight("archive", "perf.txt", "-o", "run.tar.gz")
    saved = ElementTree.fromstring(run("tar", "xOf", "run.tar.gz", "linelight-run/run.xml").stdout)
    assert ("lost-samples", "5", "8") in [
        tuple(map(doubt.get, ("kind", "count", "whole"))) for doubt in saved.iter("doubt")]
