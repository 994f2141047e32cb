"""The native reader of perf.data beside `perf script`, on real recordings."""
import gzip
import json
import re
import shutil
import subprocess
from collections import Counter

import pytest

from harness import (FIXTURES, PERF_RECORD, by_function, by_line, line_of, linelight, require,
                     require_perf, run, skip_as_impossible, table, totals)
from samples import once

SOURCE = FIXTURES / "programs" / "perf_data" / "busy.c"
RECORD = [*PERF_RECORD, "--no-bpf-event", "-F", "2000"]
NO_PERF = {"PATH": "/nonexistent"}
DWARF = "--call-graph=dwarf,16384 -m 2M"
FRAME_POINTERS = "-fno-omit-frame-pointer"


@once
def program(folder, flags):
    run("gcc", "-O2", "-g", "-pthread", *flags.split(), SOURCE, "-o", "busy", cwd=folder)


@once
def recording(folder, flags, build_flags, *arguments):
    binary = program(build_flags) / "busy"
    with open(folder / "stream", "wb") as stream:
        command = [*RECORD, "-o", "perf.data", *flags.split(), "--", binary, *arguments]
        if subprocess.run(command, cwd=folder, stdout=stream, stderr=subprocess.DEVNULL).returncode:
            return
    if "-o -" in flags:
        (folder / "stream").rename(folder / "perf.data")
    text = run("perf", "script", "--header", "--show-mmap-events", "--show-task-events", "--ns",
               "--no-inline", "--max-stack=8192", "-i", "perf.data", cwd=folder).stdout
    (folder / "perf.txt").write_text(text)


def recorded(flags, build_flags=FRAME_POINTERS, *arguments):
    require("gcc")
    require_perf()
    folder = recording(flags, build_flags, *arguments)
    if not (folder / "perf.txt").exists():
        skip_as_impossible(f"perf cannot record with {flags}")
    return folder / "perf.data", folder / "perf.txt"


def model(*arguments, **options):
    text = linelight("export", *arguments, "--to", "json", **options).stdout
    return json.loads(text)["profiles"][0]


def stacks(*arguments, **options):
    """{frames from the root on: samples}. perf names a PLT's stubs differently in each release,
    and the vdso's functions only from its build-id cache, which tests do not fill."""
    text = linelight("export", *arguments, "--to", "folded", "--event", "samples", **options).stdout
    counts = Counter()
    for line in text.splitlines():
        frames, count = line.rsplit(" ", 1)
        counts[tuple(re.sub(r".*@plt$|^_init$|^__vdso_.*", "[unknown]", frame)
                     for frame in frames.split(";"))] += int(count)
    return counts


def leaves(counts):
    return Counter(frames[-1] for frames in counts.elements())


def lines(path, column):
    figures = by_line(path, "--event", "samples", column=column)
    return {place: figure for place, figure in figures.items() if place[1] and figure}


@pytest.mark.parametrize("flags", [
    "", "-g", "-g -z", "-g --threads", "-g -o -", "-g --buildid-mmap", "-g -e page-faults:u",
    "-g -e task-clock/period=700000/u --sample-cpu", "-g --per-thread", "-g -e cpu-clock:k"])
def test_figures_are_those_of_perf_script(flags):
    data, text = recorded(flags)
    # The text cannot say that the kernel interrupted a frame, and takes it for a call if it may be.
    assert stacks(data, env=NO_PERF) == stacks(text) or flags.endswith(":k")
    assert leaves(stacks(data)) == leaves(stacks(text))
    assert lines(data, "self") == lines(text, "self")
    own, perfs = model(data), model(text)
    assert own["events"] == perfs["events"] and own["facts"] == perfs["facts"]
    taken = run("perf", "report", "--stats", "-i", data).stdout
    assert totals(data)["samples"] == int(re.search(r"SAMPLE events: +(\d+)", taken)[1]) > 20


def test_the_vdso_is_named_as_perf_names_it_in_a_stream():
    own, perfs = ({name: cost for name, cost in by_function(path).items() if "vdso" in name}
                  for path in recorded("-g -o -"))
    assert own == perfs


def test_callers_have_the_lines_that_perf_script_gives():
    data, text = recorded("-g")
    assert lines(data, "inclusive") == lines(text, "inclusive")


def test_build_ids_are_those_that_perf_lists():
    data, _ = recorded("-g")
    listed = run("perf", "buildid-list", "-i", data).stdout
    known = {path: build for build, path in (line.split(" ", 1) for line in listed.splitlines())}
    own = {each["path"]: each["build_id"] for each in model(data)["objects"] if each["build_id"]}
    assert any(path.endswith("/busy") for path in own) and own.items() <= known.items()


def test_a_pipe_a_compressed_file_and_one_thread_change_nothing(tmp_path):
    data, _ = recorded(DWARF, "")
    (tmp_path / "data.gz").write_bytes(gzip.compress(data.read_bytes(), 1))
    expected = model(data, "--jobs", "4")
    assert model(data, "--jobs", "1") == expected
    assert model("-", stdin=data.read_bytes()) == model(tmp_path / "data.gz") == expected


def test_a_folder_must_be_whole(tmp_path):
    data, _ = recorded("-g --threads")
    assert totals(data / "data") == totals(data)
    alone = linelight("top", "-", stdin=(data / "data").read_bytes(), status=2)
    assert "give the folder" in alone.stderr
    (shutil.copytree(data, tmp_path / "copy") / "data.0").unlink()
    assert "data.0: cannot open" in linelight("top", tmp_path / "copy", status=2).stderr
    assert "cut short" not in linelight("top", data).stderr
    last = len(list(data.iterdir())) - 2
    (shutil.copytree(data, tmp_path / "short") / f"data.{last}").unlink()
    assert f"data.{last}" in linelight("top", tmp_path / "short", status=0 if last else 2).stderr


def users_frames(text):
    """The samples of perf's text, each as (symbol, object) from the innermost frame on."""
    frame = re.compile(r"^\t *\w+ (.*?)(?:\+0x\w+)? \((.*)\)$", re.M)
    return [found for sample in text.read_text().split("\n\n") if (found := frame.findall(sample))]


@pytest.mark.parametrize("flags, build_flags", [
    (DWARF, ""), (DWARF + " -z", "-no-pie -fno-asynchronous-unwind-tables -fno-unwind-tables")])
def test_unwound_stacks_are_whole_and_agree_with_perf(flags, build_flags):
    data, text = recorded(flags, build_flags)
    assert "stop before their root" not in linelight("top", data, env=NO_PERF).stderr
    own = stacks(data)
    assert sum(own.values()) == len(re.findall(r"cpu-clock:u: *$", text.read_text(), re.M))
    # What the program does says who calls what.
    callers = {"in_thread": ("thread_body",), "in_child": ("main",), "after_exec": ("main",),
               "in_handler": ("main", "raise", "handler")}
    seen = Counter()
    for frames, count in own.items():
        if "work" in frames:
            above = frames[:frames.index("work")]
            assert tuple(name for name in above if name in callers[above[-1]]) == callers[above[-1]]
            assert ("_start" in above) == (above[-1] != "in_thread")
            seen[above[-1]] += count
        else:
            assert not {"spin", "compare"} & set(frames)
    assert seen.keys() == callers.keys()
    # perf's unwinding often stops early, most of all after a fork, and now and then skips a frame.
    whole = Counter({frames: count for frames, count in stacks(text).items()
                     if frames[0] in ("_start", "clone3", "__clone3", "__GI___clone3", "clone")
                     and len(frames) > 1})
    assert sum((whole - own).values()) <= 2 + sum(whole.values()) // 50
    assert build_flags or sum(whole.values()) > 20
    called = lines(data, "inclusive")[str(SOURCE), line_of(SOURCE, "raise(SIGUSR1)")]
    assert called >= seen["in_handler"]


def test_a_stack_deeper_than_its_copy_is_broken_even_without_names(tmp_path):
    for build_flags in "", "-s":
        data, _ = recorded(DWARF, build_flags, "deep")
        (doubt,) = (each for each in model(data)["doubts"] if each["kind"] == "broken-stacks")
        assert "deeper than perf's copy" in doubt["evidence"]
        assert doubt["count"] > doubt["whole"] * 0.8


def test_another_build_is_never_unwound_and_perfs_copy_serves(tmp_path):
    require("gcc")
    require_perf()
    binary = shutil.copy(program("") / "busy", tmp_path)
    home, elsewhere = {"HOME": str(tmp_path)}, {"HOME": str(tmp_path / "none")}
    run(*(word for word in RECORD if word != "-N"), "--call-graph=dwarf", "-o", "perf.data",
        binary, "once", cwd=tmp_path, env=home)
    data = tmp_path / "perf.data"
    expected = stacks(data, env=elsewhere), by_line(data, env=elsewhere)
    (tmp_path / "busy").unlink()
    shutil.copy(program(FRAME_POINTERS) / "busy", binary)
    assert (stacks(data, env=home), by_line(data, env=home)) == expected
    assert stacks(data, "--binary", program("") / "busy", env=elsewhere) == expected[0]
    said = linelight("top", data, env=elsewhere).stderr
    assert "its build id is" in said and "binary or unwind tables are missing" in said
    assert not {"spin", "work", "main"} & by_function(data, env=elsewhere).keys()


def test_what_only_perf_reads_goes_to_perf():
    data, text = recorded("--per-thread -e {task-clock:u,page-faults:u}:S")
    assert totals(data) == totals(text)
    said = linelight("top", data, env=NO_PERF, status=2).stderr
    assert "samples that read other counters" in said and "install perf" in said


def test_threads_and_times_are_those_of_perf_script():
    data, text = recorded("-g --threads")
    rows = table("top", data, "--by", "thread")
    assert rows == table("top", text, "--by", "thread")
    assert {"left", "right", "busy"} <= {row["thread"] for row in rows}
    assert totals(data, "--time", "0.02-0.05") == totals(text, "--time", "0.02-0.05")
