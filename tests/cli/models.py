"""Random programs and their runs, and each profiler's file for them, written without linelight."""
import csv
import io
import random
from collections import Counter, namedtuple

Function = namedtuple("Function", "name file line object")
# `places` has a (function, line) for the real function, then one for each that is inlined there.
Frame = namedtuple("Frame", "places")
# Frames start at the root. `calls` is how often the innermost one was entered.
Sample = namedtuple("Sample", "frames cost calls")

NAMES = [
    "main", "(below main)", "ns::Map<int, std::pair<char, long> >::find(int const&) const",
    "Vec::operator()(int)", "operator+", "operator new(unsigned long)", "stage 2", "größe",
    "(anonymous namespace)::walk(char (&) [4])", "<T as core::fmt::Debug>::fmt", "a=b", "x",
    "run()::{lambda(int)#1}::operator()(int) const", "-[View draw:]", "face", "f.constprop.0",
]
FILES = ["src/main.c", "src/util.c", "lib/util.c", "/opt/my code (v2)/día.cpp"]
OBJECTS = ["/opt/my tools (x86)/prog", "/opt/lib/libwork.so.1"]
INLINED = [Function(name, "include/fast.h", 10 + 20 * number, OBJECTS[number % 2])
           for number, name in enumerate(["clamp", "Span<int, 2>::at", "swap", "operator[]"])]


def real(frame):
    return frame.places[0][0]


def file_line(place):
    return place[0].file, place[1]


def random_run(seed, inlining=True):
    chance = random.Random(seed)
    functions = [Function(name, chance.choice(FILES), 100 * number + 1, chance.choice(OBJECTS))
                 for number, name in enumerate(chance.sample(NAMES, chance.randint(3, 10)))]
    going_back = chance.choice([0, 0.1, 0.4])

    def frame(function):
        helpers = [each for each in INLINED if each.object == function.object]
        inlined = chance.sample(helpers, chance.choice([0, 0, 1, 2]) if inlining else 0)
        return Frame(tuple((each, each.line + chance.randrange(3))
                           for each in [function] + inlined))

    def stack():
        frames, at = [frame(functions[0])], 0
        for _ in range(chance.randrange(7)):
            at = chance.randint(1, max(at, 1)) if chance.random() < going_back else (
                at + chance.randint(1, 3))
            if at >= len(functions):
                break
            frames.append(frame(functions[at]))
        return tuple(frames)

    return [Sample(stack(), chance.choice([1, chance.randint(2, 999), chance.randint(1, 10 ** 6)]),
                   chance.randint(1, 5000)) for _ in range(chance.randint(12, 50))]


def count(run, keys_of):
    """Each sample's cost goes once to every key that it has."""
    sums = Counter()
    for sample in run:
        for key in set(keys_of(sample.frames)):
            sums[key] += sample.cost
    return sums


def total(run):
    return sum(sample.cost for sample in run)


def call_counts(run):
    counts = Counter()
    for sample in run:
        for callee in sample.frames[1:]:
            counts[real(callee).name] += sample.calls
    return counts


def cycles(run):
    """{function: all the functions that it leads to and that lead back to it, itself included}."""
    reach = {real(frame): {real(frame)} for sample in run for frame in sample.frames}
    for sample in run:
        for caller, callee in zip(sample.frames, sample.frames[1:]):
            reach[real(caller)].add(real(callee))
    for middle in reach:
        for reached in reach.values():
            if middle in reached:
                reached |= reach[middle]
    return {one: frozenset(other for other in reach[one] if one in reach[other]) for one in reach}


def callgrind(run, marks_recursion=True, callers=0):
    def context(frames):
        names = [real(frame).name for frame in frames]
        depth = ["2"] if marks_recursion and names[-1] in names[:-1] else []
        return "'".join([names[-1]] + depth + names[-2::-1][:callers]), real(frames[-1])

    own, arcs = {}, {}
    for frames, cost, calls in run:
        for depth in range(1, len(frames) + 1):
            here, line = context(frames[:depth]), file_line(frames[depth - 1].places[-1])
            own.setdefault(here, Counter())
            if depth == len(frames):
                own[here][line] += cost
            else:
                arc = arcs.setdefault(here, {}).setdefault((line, context(frames[:depth + 1])),
                                                           Counter())
                arc.update(cost=cost, calls=calls)

    numbers = {}

    def named(kind, name):
        known = (kind, name) in numbers
        number = numbers.setdefault((kind, name), len(numbers) + 1)
        return f"({number})" if known else f"({number}) {name}"

    creator = "callgrind-3.19.0" if marks_recursion else "another profiler"
    out = ["# callgrind format", "version: 1", f"creator: {creator}", "cmd: ./prog",
           "positions: line", "events: Ir Dr"]
    base = 0
    for (name, function), lines in own.items():
        out += ["", "ob=" + named("ob", function.object), "fl=" + named("fl", function.file),
                "fn=" + named("fn", name), f"{function.line} 0"]
        base = function.line
        for (file, line), cost in lines.items():
            out += ["fi=" + named("fl", file), f"{line - base:+} {cost} {2 * cost}"]
            base = line
        for ((file, line), (callee_name, callee)), arc in arcs.get((name, function), {}).items():
            out += ["fe=" + named("fl", file), "cob=" + named("ob", callee.object),
                    "cfi=" + named("fl", callee.file), "cfn=" + named("fn", callee_name),
                    f"calls={arc['calls']} {callee.line}",
                    f"{line - base:+} {arc['cost']} {2 * arc['cost']}"]
    return "\n".join(out + ["", f"totals: {total(run)} {2 * total(run)}", ""])


def cachegrind(run):
    out = ["desc: I1 cache: 32768 B, 64 B, 8-way associative", "cmd: ./prog", "events: Ir Dr"]
    for frames, cost, _ in run:
        file, line = file_line(frames[-1].places[-1])
        out += [f"fl={file}", f"fn={real(frames[-1]).name}", f"{line} {cost} {2 * cost}"]
    return "\n".join(out + [f"summary: {total(run)} {2 * total(run)}", ""])


def perf_script(run, chains=True):
    addresses, out = {}, []
    for number, (frames, cost, _) in enumerate(run):
        heading = f"my prog 7  4021 [001] {50 + number / 1000:12.6f}: {cost:10} cycles:u: "
        lines = []
        for frame in reversed(frames if chains else frames[-1:]):
            address = addresses.setdefault(frame, 0x1000 + 16 * len(addresses))
            for function, line in reversed(frame.places):
                is_real = function == real(frame)
                lines += [f"\t{address:16x} {function.name}+0x{address % 256:x}"
                          + (f" ({function.object})" if is_real else ""),
                          f"  {function.file}:{line}" + ("" if is_real else " (inlined)")]
        out += [heading, *lines, ""] if chains else [heading + lines[0][1:], lines[1]]
    return "\n".join(out + [""])


def folded(run):
    return "".join(";".join(real(frame).name for frame in frames) + f" {cost}\n"
                   for frames, cost, _ in run)


def line_table(run, separator):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n")
    writer.writerow(["Source File", "Line", "Function", "Clockticks"])
    for frames, cost, _ in run:
        writer.writerow([*file_line(frames[-1].places[-1]), real(frames[-1]).name, cost])
    return text.getvalue()


def gprof_figures(run):
    """Self cost, calls by arc, and cost by arc: none inside a cycle, as gprof cannot know it."""
    cycle_of = cycles(run)
    calls, costs = Counter(), Counter()
    for sample in run:
        for caller, callee in zip(map(real, sample.frames), map(real, sample.frames[1:])):
            calls[caller, callee] += sample.calls
            costs[caller, callee] += sample.cost * (callee not in cycle_of[caller])
    return count(run, lambda frames: [real(frames[-1])]), calls, costs


def gprof(run):
    """A unit of cost is a hundredth of a second."""
    def seconds(cost):
        return f"{cost // 100}.{cost % 100:02}"

    cycle_of = cycles(run)
    own, calls, costs = gprof_figures(run)
    index = {function: number for number, function in enumerate(cycle_of, 1)}
    loops = list(dict.fromkeys(cycle for cycle in cycle_of.values() if len(cycle) > 1))

    def label(function):
        cycle = cycle_of[function]
        member = f" <cycle {loops.index(cycle) + 1}>" if len(cycle) > 1 else ""
        return f"{function.name}{member} [{index[function]}]"

    def called(function):
        return sum(n for (caller, callee), n in calls.items() if caller != callee == function)

    def arc_row(arc, shown):
        if arc[1] in cycle_of[arc[0]]:
            return f"{calls[arc]:36}             {label(shown)}"
        return (f"{'':12} {seconds(costs[arc]):>7} {'0.00':>7} {calls[arc]:7}/"
                f"{called(arc[1]):<7}     {label(shown)}")

    out = ["Flat profile:", "", "Each sample counts as 0.01 seconds.",
           "  %   cumulative   self              self     total           ",
           " time   seconds   seconds    calls   s/call   s/call  name    "]
    so_far = 0
    for function in sorted(index, key=lambda function: -own[function]):
        so_far += own[function]
        per_call = f"{called(function):8} {0:8.2f} {0:8.2f}" if called(function) else " " * 26
        out.append(f"{100 * own[function] / total(run):6.2f} {seconds(so_far):>9} "
                   f"{seconds(own[function]):>8} {per_call}  {function.name}")
    out += ["\f", "\t\t\tCall graph", "", "",
            f"granularity: each sample hit covers 2 byte(s) for 0.01% of {seconds(so_far)} seconds",
            "", "index % time    self  children    called     name"]
    for function, number in index.items():
        children = sum(cost for (caller, _), cost in costs.items() if caller == function)
        again = f"+{calls[function, function]}" if calls[function, function] else ""
        out += [arc_row(arc, arc[0]) for arc in calls if arc[1] == function] or [
            " " * 49 + "<spontaneous>"]
        out.append(f"{f'[{number}]':6} {100 * (own[function] + children) / total(run):5.1f} "
                   f"{seconds(own[function]):>7} {seconds(children):>7} "
                   f"{called(function) or '':>7}{again:8} {label(function)}")
        out += [arc_row(arc, arc[1]) for arc in calls if arc[0] == function] + ["-" * 47]
    for number, cycle in enumerate(loops, 1):
        whole, place = seconds(sum(own[member] for member in cycle)), len(index) + number
        out += [f"{f'[{place}]':6} {0:5.1f} {whole:>7} {'0.00':>7} {1:7}+{1:<7} "
                f"<cycle {number} as a whole> [{place}]"]
        out += [f"{'':12} {seconds(own[member]):>7} {'0.00':>7} {called(member):7}"
                f"             {label(member)}" for member in sorted(cycle)] + ["-" * 47]
    return "\n".join(out + ["\f", "Index by function name", "", ""])


# What each form can tell beside self cost by function, and whether it can hold inlined frames.
Form = namedtuple("Form", "write knows inlining", defaults=[True])
FORMS = {
    "callgrind": Form(callgrind, {"lines", "calls", "inclusive", "objects"}),
    "callgrind-callers": Form(lambda run: callgrind(run, callers=2),
                              {"lines", "calls", "inclusive", "objects"}),
    "callgrind-unmarked": Form(lambda run: callgrind(run, marks_recursion=False),
                               {"lines", "calls", "objects"}),
    "cachegrind": Form(cachegrind, {"lines"}),
    "gprof": Form(gprof, {"calls"}),
    "perf-chains": Form(perf_script, {"lines", "inclusive", "objects"}),
    "perf-flat": Form(lambda run: perf_script(run, chains=False), {"lines", "objects"}, False),
    "folded": Form(folded, {"inclusive"}),
    "table-commas": Form(lambda run: line_table(run, ","), {"lines"}, False),
    "table-tabs": Form(lambda run: line_table(run, "\t"), {"lines"}, False),
}
