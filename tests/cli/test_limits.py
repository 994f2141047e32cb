"""Extreme inputs give a report; a failing machine gives a message and exit status 2."""
import functools
import os
import re
import subprocess

import pytest

from harness import LINELIGHT, by_function, by_line, linelight, parse_tsv, run, skip_as_impossible

CHAIN_DEPTH = 200_000
STACK_DEPTH = 5_000
FAR_LINE = 2_000_000_000
COMMANDS = {
    "top": ["top"],
    "top-by-line": ["top", "--by", "line"],
    "annotate": ["annotate"],
    "annotate-all": ["annotate", "--context", "all"],
    "site": ["report", "-o", "site/"],
    "page": ["report", "-o", "report.html"],
    "markdown": ["report", "-o", "report.md"],
}


@functools.lru_cache(maxsize=None)
def is_sanitized():
    """A sanitizer reserves more address space than any limit here allows."""
    with open(LINELIGHT, "rb") as program:
        code = program.read()
    return b"__asan_init" in code or b"__tsan_init" in code


def limited(kibibytes, *arguments, **options):
    limit = "" if is_sanitized() else f"ulimit -v {kibibytes}; "
    return run("sh", "-c", limit + 'exec "$@"', "sh", LINELIGHT, *arguments, **options)


def chain():
    """Each function costs 1 and calls the next; the last, which is `hot`, costs a million."""
    out = ["events: Ir", "fl=one.c"]
    for depth in range(CHAIN_DEPTH - 1):
        below = CHAIN_DEPTH - 2 - depth
        out += [f"fn=f{depth}", "1 1", f"cfn=f{depth + 1}" if below else "cfn=hot",
                "calls=1 1", f"1 {below + 10 ** 6}"]
    return "\n".join(out + ["fn=hot", f"1 {10 ** 6}", ""])


def deep_names():
    return [f"f{depth}" for depth in range(STACK_DEPTH - 1)] + ["hot"]


def perf_stack():
    frames = (f"\t{4096 + 16 * depth:16x} {name}+0x1 (/bin/prog)\n  one.c:1\n"
              for depth, name in enumerate(reversed(deep_names())))
    return "prog 7 1.000001: 9 cycles: \n" + "".join(frames) + "\n"


INPUTS = {
    "chain": chain,
    "folded-stack": lambda: ";".join(deep_names()) + " 9\n",
    "perf-stack": perf_stack,
    "name-id": lambda: "events: Ir\nfl=(4000000000) one.c\nfn=(4000000000) hot\n1 4\n"
                       "fn=(4000000000)\n1 5\n",
    "far-line": lambda: f"events: Ir\nfl=one.c\nfn=hot\n1 1\n{FAR_LINE} 8\n",
    "far-line-in-a-table": lambda: f"hot\nLine,Hits,Source\n1,1,a;\n{FAR_LINE},8,b;\n",
}
# The first row of `top --by line`, and the row of a listing that holds the cost of `hot`.
HOT = r"1 +int hot\(void\) \{ return 0; \}"
SHOWN = {
    "chain": (rf"1\.20M +100% +1\.20M +one\.c:{HOT}", rf"### +100% +1\.20M +{HOT}"),
    "folded-stack": (r"9 +100% +9 +\(no line\)", r"9 +100% +9 +hot *"),
    "perf-stack": (rf"9 +100% +9 +1 +one\.c:{HOT}", rf"### +100% +9 +1 +{HOT}"),
    "name-id": (rf"9 +100% +9 +one\.c:{HOT}", rf"### +100% +9 +{HOT}"),
    "far-line": (rf"8 +88\.9% +8 +one\.c:{FAR_LINE} +\(in hot\)",
                 rf"### +88\.9% +8 +{FAR_LINE} +\(not in the source file\)"),
    "far-line-in-a-table": (rf"8 +88\.9% +hot:{FAR_LINE} +\(in hot\)",
                            rf"### +88\.9% +8 +{FAR_LINE} +\(not in the source file\)"),
}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    for name, text in INPUTS.items():
        (folder / name).write_text(text())
    return folder


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", INPUTS)
def test_an_extreme_input_gives_a_report(inputs, name, command, tmp_path):
    (tmp_path / "one.c").write_text("int hot(void) { return 0; }\n")
    done = limited(2 << 20, *COMMANDS[command], inputs / name, cwd=tmp_path)
    if "-o" in COMMANDS[command]:
        target = tmp_path / COMMANDS[command][-1]
        assert "hot" in (target / "index.html" if target.is_dir() else target).read_text()
    elif command == "top":
        share = r"83\.3%" if name == "chain" else "100%"
        assert re.search(rf"^ *\S+ +{share} .*  hot\b", done.stdout, re.M), done.stdout[:2000]
    else:
        row = SHOWN[name][command != "top-by-line"]
        assert re.search(rf"^ *{row}$", done.stdout, re.M), done.stdout[:2000]


def test_the_figures_of_extreme_inputs_are_exact(inputs):
    first, = parse_tsv(linelight("top", inputs / "chain", "--sort", "inclusive", "--limit", "1",
                                 "--format", "tsv").stdout)[:1]
    assert (first["function"], int(first["inclusive"])) == ("f0", CHAIN_DEPTH - 1 + 10 ** 6)
    for stack in ("folded-stack", "perf-stack"):
        assert by_function(inputs / stack, column="inclusive") == dict.fromkeys(deep_names(), 9)
    assert by_function(inputs / "name-id") == {"hot": 9}
    assert by_line(inputs / "far-line") == {("one.c", 1): 1, ("one.c", FAR_LINE): 8}


HALF = 2 ** 62
OVERFLOWS = {
    "callgrind": "events: Ir\nfl=a.c\nfn=f\n1 {0}\nfn=g\n2 {1}\n",
    "calls": "events: Ir\nfn=f\n1 1\ncfn=g\ncalls={0} 1\n1 1\ncfn=h\ncalls={1} 1\n1 1\n",
    "cachegrind": "cmd: a\nevents: Ir\nfl=a.c\nfn=f\n1 {0}\n1 {1}\nsummary: {2}\n",
    "perf-script": "a 7 1.000001: {0} cycles: \n\t1000 f+0x1 (/a)\n\n"
                   "a 7 1.000002: {1} cycles: \n\t1000 f+0x1 (/a)\n\n",
    "perf-stat": "1.000000001,{0},,cycles,1000,100.00,,\n2.000000002,{1},,cycles,1000,100.00,,\n",
    "folded": "main;f {0}\nmain;g {1}\n",
    "line-table": "File,Line,Hits\na.c,1,{0}\na.c,2,{1}\n",
}


@pytest.mark.parametrize("form", OVERFLOWS)
def test_the_largest_sum_is_read_and_the_next_is_refused(form):
    largest = OVERFLOWS[form].format(HALF, HALF - 1, 2 * HALF - 1)
    total = 1 if form == "calls" else 2 * HALF - 1
    assert f"\t{total}\t" in linelight("summary", "-", "--format", "tsv", stdin=largest).stdout
    done = linelight("summary", "-", stdin=OVERFLOWS[form].format(HALF, HALF, 0), status=2)
    assert "overflows" in done.stderr and not done.stdout


def test_a_sum_over_several_inputs_may_overflow_too(tmp_path):
    (tmp_path / "half").write_text(f"main;f {HALF}\n")
    (tmp_path / "other").write_text((tmp_path / "half").read_text())
    assert "overflows" in linelight("top", "half", "other", cwd=tmp_path, status=2).stderr


def test_a_stack_past_the_limit_is_refused_by_name():
    frame = "\t1000 f+0x1 (/a)\n"
    for text in ("f;" * 100_000 + "f 1\n", "a 7 1.000001: 1 cycles: \n" + frame * 100_001 + "\n"):
        assert "limit of 100000 frames" in linelight("top", "-", stdin=text, status=2).stderr


PRINTING = [["summary"], ["top"], ["top", "--format", "json"], ["annotate"],
            ["export", "--to", "folded"], ["export", "--to", "json"]]


def printing_to(descriptor, inputs, command):
    return subprocess.run([LINELIGHT, *command, inputs / "perf-stack"], stdout=descriptor,
                          stderr=subprocess.PIPE, cwd=inputs, text=True, check=False)


@pytest.mark.parametrize("command", PRINTING, ids=" ".join)
def test_a_closed_pipe_ends_quietly(inputs, command):
    usual = printing_to(subprocess.DEVNULL, inputs, command)
    reader, writer = os.pipe()
    os.close(reader)
    done = printing_to(writer, inputs, command)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, usual.stderr)


@pytest.mark.parametrize("command", PRINTING, ids=" ".join)
def test_a_full_disk_is_an_error(inputs, command):
    with open("/dev/full", "wb") as full:
        done = printing_to(full, inputs, command)
    assert done.returncode == 2 and "No space left" in done.stderr


@pytest.mark.parametrize("target", ["report.html", "site/"])
def test_a_write_that_fails_leaves_the_earlier_report(inputs, target, tmp_path):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    linelight("report", inputs / "name-id", "-o", target, cwd=tmp_path)
    before = files()
    done = run("sh", "-c", 'ulimit -f 2; exec "$@"', "sh", LINELIGHT, "report",
               inputs / "folded-stack", "-o", target, cwd=tmp_path, status=2)
    assert "File too large" in done.stderr
    assert files() == before


@pytest.mark.parametrize("command", ["top", "page", "site"])
def test_running_out_of_memory_is_an_error(inputs, command, tmp_path):
    if is_sanitized():
        skip_as_impossible("a sanitizer cannot run under a limit on memory")
    least = next(size for size in range(16 << 10, 1 << 20, 8 << 10)
                 if not limited(size, "--version", status=None).returncode)
    done = limited(least + (8 << 10), *COMMANDS[command], inputs / "chain", cwd=tmp_path, status=2)
    assert "out of memory" in done.stderr and not done.stdout
    assert not list(tmp_path.iterdir())
