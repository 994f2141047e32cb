"""Instructions come from the binary that ran, and from no other."""
import os
import re

import pytest

from binaries import build, record, require
from harness import linelight, run, skip_as_impossible


@pytest.fixture(scope="module", autouse=True)
def capstone_on_x86_64():
    if os.uname().machine != "x86_64":
        skip_as_impossible("the instructions are those of x86-64")
    require("pkg-config")
    if run("pkg-config", "capstone", status=None).returncode:
        pytest.skip("Capstone is not installed")


def callgrind(program):
    require("valgrind")
    output = program.with_name("callgrind.out")
    run("valgrind", "--tool=callgrind", "--dump-instr=yes", f"--callgrind-out-file={output}",
        program, 100000)
    return output


def gprof(program):
    run(program, 20_000_000, cwd=program.parent)
    return program.with_name("gmon.out")


def listing(profile):
    return linelight("annotate", profile, "--asm", "--context", "all", "--file", "*/work.c",
                     "--file", "*/other.c", "--file", "*/mix.h", cwd=profile.parent)


@pytest.mark.parametrize("profiler, flags", [(callgrind, ()), (record, ()), (gprof, ("-pg",))])
def test_instructions_agree_with_objdump(tmp_path, profiler, flags):
    program = build(tmp_path, "-g", "-no-pie", *flags)
    expected = dict(re.findall(r"^ +([0-9a-f]+):\t(\w+)",
                               run("objdump", "-d", "--no-show-raw-insn", program).stdout, re.M))
    done = listing(profiler(program))
    shown = re.findall(r"\b(?:0x)?0*(40[0-9a-f]{4}):? +([a-z]+)", done.stdout)
    assert shown and done.stderr == ""
    for address, mnemonic in shown:
        assert mnemonic[:2] == expected[address][:2], address
    if profiler is callgrind:
        assert re.search(r"callq? 0x[0-9a-f]+ <other_work>", done.stdout)
        assert "<strtoul@plt>" in done.stdout


def test_another_build_is_not_disassembled(tmp_path):
    profile = callgrind(build(tmp_path, "-g"))
    build(tmp_path, "-g", "-O0")
    os.utime(profile)
    done = listing(profile)
    assert "does not match" in done.stderr and "%rsp" not in done.stdout
