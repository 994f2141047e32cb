"""An interpreter of 26 files and 15,000 lines that enters itself again, and profiles of it.

The stacks below are the whole run, so every figure is known. Of 100,000 instructions:

    execute  98,000 inclusive; its hottest line, vm.c:906, has 9,000
    sort     38,000 inclusive, and calls execute again
    reserve   6,000, in 120 calls of 50 that are each too narrow for a flame graph
"""
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
import models  # noqa: E402

STRINGS = "src/library/of/the/standard/string/functions/strings.c"
SIZES = {"src/vm.c": 3200, STRINGS: 2600, "src/tables.c": 900, "src/main.c": 100,
         **{f"src/unit{number}.c": 400 for number in range(22)}}
BODY = 18  # Lines from a function's signature to its closing brace.


def function(name, file, line):
    return models.Function(name, file, line, "/build/interpreter")


FUNCTIONS = {each.name: each for each in [
    function("main", "src/main.c", 10), function("start", "src/main.c", 50),
    function("call", "src/vm.c", 100), function("native", "src/vm.c", 300),
    function("execute", "src/vm.c", 900), function("compare", "src/vm.c", 2000),
    function("sort", "src/tables.c", 400), function("reserve", "src/tables.c", 700),
    function("str_match", STRINGS, 500), function("str_format", STRINGS, 1500),
    *(function(f"helper{number}", f"src/unit{number % 22}.c", 10 + 30 * (number // 22))
      for number in range(240))]}

SCRIPT = "main call start call execute"
# The callers, and the last one's own cost by the line's distance from its signature.
STACKS = [
    ("main", {4: 1000}), ("main call start call", {4: 1000}),
    (SCRIPT, {5: 2000, 6: 6000, 7: 3000, 9: 1000, 12: 1000}),
    (SCRIPT + " native", {4: 1000}),
    (SCRIPT + " native str_match", {5: 4000, 6: 8000, 9: 5000, 12: 3000}),
    (SCRIPT + " native str_format", {6: 5000, 12: 3000}),
    (SCRIPT + " native sort", {6: 8000}), (SCRIPT + " native sort call", {4: 5000}),
    (SCRIPT + " native sort call execute", {6: 3000, 7: 4000, 9: 4000, 12: 4000}),
    (SCRIPT + " native sort call execute compare", {6: 6000, 12: 4000}),
    *((f"{SCRIPT} helper{number}", {5: 20, 9: 20, 14: 10}) for number in range(240)),
    *((f"{SCRIPT} helper{number} reserve", {6: 50}) for number in range(120))]


def run(weigh):
    def frame(name, offset):
        return models.Frame(((FUNCTIONS[name], FUNCTIONS[name].line + offset),))
    return [models.Sample((*(frame(name, 10) for name in stack.split()[:-1]),
                           frame(stack.split()[-1], offset)), weigh(stack, cost), 7)
            for stack, costs in STACKS for offset, cost in costs.items()]


def source(file):
    lines = [f"/* Line {number} is one of many that cost nothing. */"
             for number in range(1, SIZES[file] + 1)]
    for each in (each for each in FUNCTIONS.values() if each.file == file):
        lines[each.line - 1:each.line + BODY] = [
            f"int {each.name}(struct state *state, const struct value *arguments, int count)", "{",
            "    for (int at = 0; at < count; at++) {",
            *(f"        state->total += convert(arguments[at].kind, state->stack + {step});"
              for step in range(3, BODY - 1)), "    }", "}"]
    return "\n".join(lines) + "\n"


def cachegrind(samples):
    """sort has all the writes."""
    lines = Counter()
    for frames, cost, _ in samples:
        lines[frames[-1].places[-1]] += cost
    out = ["desc: D1 cache: 32768 B, 64 B, 8-way associative", "cmd: ./prog",
           "events: Ir I1mr ILmr Dr D1mr DLmr Dw D1mw DLmw Bc Bcm Bi Bim"]
    totals = [0] * 13
    for (each, line), cost in lines.items():
        counts = [cost // part for part in (1, 99, 999, 3, 30, 300, 4, 40, 400, 5, 50, 7, 70)]
        counts[6:9] = counts[6:9] if each.name == "sort" else [0, 0, 0]
        totals = [total + count for total, count in zip(totals, counts)]
        out += [f"fl={each.file}", f"fn={each.name}", " ".join(map(str, [line, *counts]))]
    return "\n".join(out + ["summary: " + " ".join(map(str, totals)), ""])


def plant(folder):
    for file in SIZES:
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).write_text(source(file))
    counted = run(lambda stack, cost: cost)
    # Of 200,000 cycles, compare has 110,000.
    timed = run(lambda stack, cost: cost * (11 if stack.endswith("compare") else 1))
    (folder / "callgrind.out").write_text(models.callgrind(counted))
    (folder / "cachegrind.out").write_text(cachegrind(counted))
    (folder / "perf.txt").write_text(models.perf_script(timed))


if __name__ == "__main__":
    plant(Path(sys.argv[1]))
