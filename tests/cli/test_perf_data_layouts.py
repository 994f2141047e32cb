"""perf.data that a test cannot record at will: other machines, odd orders, losses and damage."""
import os
import random
from pathlib import Path

import pytest

from harness import FIXTURES, by_function, linelight, require, run, totals
from perf_files import (IN_KERNEL, REGISTERS, STACK, fork, kernel_mapping, lost, mapping, perf_data,
                        record, sample, side_record, stream, words)
from samples import once
from test_perf_data import NO_PERF, model, stacks

TEXT, SP = 0x400000, 0x7ffc0000


def written(folder, *records, **settings):
    (folder / "perf.data").write_bytes(perf_data(*records, **settings))
    return folder / "perf.data"


def by_object(data):
    rows = linelight("top", data, "--by", "object", "--event", "samples", "--format", "csv",
                     "--limit", "0").stdout.splitlines()
    head, *rows = (row.split(",") for row in rows)
    return {row[head.index("object")]: int(row[head.index("self")]) for row in rows}


def test_each_sample_sees_the_mappings_of_its_moment_in_any_order(tmp_path):
    dice, spaces, records, expected = random.Random(1), {1: {}}, [], {}
    for time in range(1, 3000):
        pid, page, roll = dice.choice(list(spaces)), dice.randrange(1, 60), dice.random()
        if roll < 0.01:
            child = dice.choice([other for other in range(2, 9) if other != pid])
            spaces[child] = dict(spaces[pid])
            records.append(fork(time, child, pid))
        elif roll < 0.2:
            pages, path = dice.randrange(1, 9), f"/nonexistent/{time}"
            spaces[pid].update(dict.fromkeys(range(page, page + pages), path))
            records.append(mapping(time, pid, page << 12, pages << 12, path))
        else:
            owner = spaces[pid].get(page, "")
            expected[owner] = expected.get(owner, 0) + 1
            records.append(sample(time, pid, (page << 12) + dice.choice([0, 4095])))
    dice.shuffle(records)
    assert by_object(written(tmp_path, *records)) == expected


def test_generated_code_has_the_names_of_its_list(tmp_path):
    pid = 2**22 + os.getpid()  # No process has it.
    names = Path(f"/tmp/perf-{pid}.map")
    data = written(tmp_path, mapping(1, pid, 0x1000, 0x1000, "//anon"),
                   sample(2, pid, 0x1010, 0x1104), sample(3, pid, 0x1800))
    try:
        names.write_text("1100 20 JS:*outer a.js:3\n1000 40 stale\n0x1000 0x40 inner\n")
        assert stacks(data) == {("JS:*outer a.js:3", "inner"): 1, ("[unknown]",): 1}
    finally:
        names.unlink()


def test_another_kernel_is_named_only_from_perfs_copy_of_its_list(tmp_path):
    start = 0xffffffff81000000
    data = written(tmp_path, kernel_mapping(start, 0x1000000, b"\xab" * 20),
                   sample(1, 1, start + 0x1010, context=IN_KERNEL))
    home = {"HOME": str(tmp_path)}
    assert by_function(data, env=home) == {"[unknown]": 1000}
    folder = tmp_path / "cache" / ".build-id" / "ab" / ("ab" * 19)
    folder.mkdir(parents=True)
    (tmp_path / ".perfconfig").write_text(f"[buildid]\n\tdir = {tmp_path}/cache\n")
    (folder / "kallsyms").write_text(  # Of another boot, so at other addresses.
        "ffffffff90000000 T _text\nffffffff90001000 t tick\nffffffff90002000 T tock\n")
    assert by_function(data, env=home) == {"tick": 1000}


def test_an_event_that_was_given_twice_does_not_double(tmp_path):
    data = tmp_path / "perf.data"
    data.write_bytes(stream([(0, 1000), (0, 1000)], [(2, 16)] * 3 + [(1, 16)] * 4))
    assert totals(data) == {"cpu-clock": 4 * 10**6, "cpu-clock#2": 3 * 10**6, "samples": 7}
    shown = linelight("top", data).stdout
    assert "4.00 ms in all, from 4 samples" in shown and "3.00 ms" in shown
    assert shown.count("samples") == 1  # No column adds those of both.


def test_a_frequency_is_not_taken_for_the_period(tmp_path):
    data = tmp_path / "perf.data"
    data.write_bytes(stream([(1, 4000), (2, 4000)], [(1, 16), (2, 16)] * 4))
    assert totals(data) == {"task-clock": 10**9 // 1000, "page-faults": 4, "samples": 8}


def test_losses_are_a_doubt_and_count_once(tmp_path):
    data = written(tmp_path, sample(1, 1, 16), lost(2, 2), lost(3, 1),
                   side_record(13, words(3), 0, 0))
    assert "perf lost records" in linelight("top", data).stderr
    (doubt,) = model(data)["doubts"]
    assert (doubt["kind"], doubt["count"], doubt["whole"]) == ("lost-samples", 3, 4)


@pytest.mark.parametrize("kind", [81, 83])
def test_records_straddle_compressed_ones(tmp_path, kind):
    require("zstd")
    (tmp_path / "plain").write_bytes(b"".join(sample(time, 1, time) for time in range(1, 20001)))
    run("zstd", "-q", tmp_path / "plain")
    packed = (tmp_path / "plain.zst").read_bytes()
    pieces = [packed[at:at + 1001] for at in range(0, len(packed), 1001)]
    records = [record(kind, piece if kind == 81 else words(len(piece)) + piece + bytes(7))
               + record(68, b"") for piece in pieces]
    assert totals(written(tmp_path, *records))["samples"] == 20000


def test_a_cut_file_gives_what_it_has_and_says_so(tmp_path):
    samples = [sample(time, 1, 16) for time in range(1, 11)]
    whole, data = perf_data(*samples), tmp_path / "perf.data"
    end = whole.index(samples[-1]) + len(samples[-1])
    unfinished = whole[:48] + words(0) + whole[56:end]
    for content, count in (whole[:end - 3], 9), (whole[:end + 5], 10), (unfinished, 10):
        data.write_bytes(content)
        assert "the file was cut short" in linelight("top", data).stderr
        assert totals(data) == {"cpu-clock": count * 1000, "samples": count}


GOOD = sample(1, 1, 16)


@pytest.mark.parametrize("content, cause", [
    (perf_data(GOOD)[:60], "header was cut short"),
    (perf_data(GOOD)[:24] + words(2**63) + perf_data(GOOD)[32:], "points outside the file"),
    (perf_data(GOOD, bytes(16)), f"no record starts at byte {248 + len(GOOD)}"),
    (perf_data(GOOD[:40] + words(2**61) + GOOD[48:]), "a sample is longer than its record"),
    (perf_data(side_record(10, bytes(16), 1, 1)), "too short"),
    (perf_data(record(81, b"not zstd")), "cannot be unpacked"),
    (perf_data(record(83, words(99))), "longer than its record"),
    (perf_data(record(70, bytes(8)), GOOD), "a hardware trace"),
    (b"2ELIFREP" + bytes(200), "byte order"),
    (perf_data(sample(1, 1, 16, registers=[0], stack=bytes(8)), fields=REGISTERS | STACK,
               register_mask=1, machine="riscv64"), "other than x86-64 and AArch64"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_damage_and_what_needs_perf_are_named(content, cause):
    assert cause in linelight("top", "-", stdin=content, env=NO_PERF, status=2).stderr


@once
def assembled(folder, machine):
    run("clang", f"--target={machine}-linux-gnu", "-nostdlib", "-static", "-fuse-ld=lld",
        "-Wl,--image-base=0x400000,-z,separate-loadable-segments", "-o", "frames",
        FIXTURES / "programs" / "perf_data" / f"frames-{machine}.s", cwd=folder)


def labels_of(machine):
    """The program's mapping, and the addresses that its source marks."""
    require("clang", "ld.lld", "nm")
    path = assembled(machine) / "frames"
    rows = (line.split() for line in run("nm", path).stdout.splitlines())
    symbols = {name: int(value, 16) for value, _, name in rows}
    at = {name[3:]: symbols["_start"] + value for name, value in symbols.items() if "in_" in name}
    return mapping(1, 1, TEXT, path.stat().st_size, path), at


def unwound(folder, machine, mapped, registers, *stack):
    """The stack that ten equal samples give, and whether it is seen as broken."""
    address = registers[8 if machine == "x86_64" else 32]
    one = sample(2, 1, address, stack=words(*stack),
                 registers=[registers[number] for number in sorted(registers)])
    data = written(folder, mapped, *[one] * 10, fields=REGISTERS | STACK, machine=machine,
                   register_mask=sum(1 << number for number in registers))
    (frames,) = stacks(data, env=NO_PERF)
    return ";".join(frames), "stop before their root" in linelight("top", data).stderr


def test_aarch64_is_unwound(tmp_path):
    mapped, at = labels_of("aarch64")
    registers = {29: 1, 30: at["middle"], 31: SP, 32: at["leaf"]}
    stack = SP + 48, at["outer"] | 0x2b << 48, 0, 0, 0, 0, 0, at["start"], 0, 0
    assert unwound(tmp_path, "aarch64", mapped, registers, *stack) == (
        "_start;outer;middle;leaf", False)
    assert unwound(tmp_path, "aarch64", mapped, registers, *stack[:7]) == (
        "outer;middle;leaf", True)


def test_aarch64_chains_get_the_caller_of_a_leaf(tmp_path):
    mapped, at = labels_of("aarch64")
    data = written(tmp_path, mapped,
                   sample(2, 1, at["leaf"], at["outer"], registers=[at["middle"]]),
                   sample(3, 1, at["middle"], at["outer"], registers=[at["middle"]]),
                   fields=REGISTERS, register_mask=1 << 30, machine="aarch64")
    assert stacks(data) == {("outer", "middle", "leaf"): 1, ("outer", "middle"): 1}


def test_x86_64_never_makes_up_a_caller(tmp_path):
    mapped, at = labels_of("x86_64")

    def from_label(name, *stack):
        registers = {1: SP + 8, 6: SP, 7: SP, 8: at[name]}  # rbx, rbp, rsp, rip
        return unwound(tmp_path, "x86_64", mapped, registers, *stack)

    assert from_label("popped", at["outer"], at["start"]) == ("_start;outer;popped", False)
    assert from_label("framed", 0, at["start"]) == ("_start;framed", False)
    assert from_label("bare", 0, at["start"]) == ("_start;[unknown];bare", True)
    for stray in at["bare"], 0x1234, 0:  # Code that follows no call, and no code at all.
        assert from_label("popped", stray, at["start"]) == ("popped", True)
