"""Each rule on a profile where it fires, and on one where it must not."""
import json
import re

import pytest

import models
from harness import ROOT, line_of, linelight, require_perf, run

M = 1_000_000
LIBC = "/usr/lib/x86_64-linux-gnu/libc.so.6"


@pytest.fixture
def summary(tmp_path):
    def of(*texts, options=()):
        names = [f"input{i}" for i in range(len(texts))]
        for name, text in zip(names, texts):
            (tmp_path / name).write_text(text)
        return linelight("summary", *names, *options, cwd=tmp_path).stdout
    return of


@pytest.fixture
def find(summary):
    def of(*texts, kind=None, options=()):
        found = json.loads(summary(*texts, options=(*options, "--format", "json")))["findings"]
        return [each["text"] for each in found if each["kind"] == kind] if kind else found
    return of


def kinds(found):
    return [each["kind"] for each in found]


def callgrind(body, events="Ir"):
    return f"# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\nevents: {events}\n{body}"


def cachegrind(body, events):
    rows = [[int(word) for word in line.split()[1:]]
            for line in body.split("\n") if line[:1].isdigit()]
    sums = " ".join(str(sum(row[i] for row in rows if i < len(row)))
                    for i in range(len(events.split())))
    return f"desc: D1 cache: 32768 B\ncmd: ./p\nevents: {events}\n{body}summary: {sums}\n"


def own(name, *lines):
    return f"ob=/p\nfl=p.c\nfn={name}\n" + "".join(f"{line}\n" for line in lines)


def libc(name, *lines, path=LIBC):
    return f"ob={path}\nfl=???\nfn={name}\n" + "".join(f"{line}\n" for line in lines)


def call(name, line, count, cost, mine=False):
    place = "cob=/p\ncfi=p.c" if mine else f"cob={LIBC}\ncfi=???"
    return f"{place}\ncfn={name}\ncalls={count} 0\n{line} {cost}"


def spread(*costs, bare=False):
    """Twenty functions that each have these costs, so that none stands out."""
    text = "".join(own(f"f{i}", " ".join(map(str, [100 + 10 * i, *costs]))) for i in range(20))
    return text.replace("ob=/p\n", "") if bare else text


def perf(*stacks, event="cpu-clock", period=M):
    """Each stack is (samples, frame...), innermost first; a frame is NAME, NAME:LINE, libc!NAME or
    kernel!NAME."""
    objects = {"": "/p", "libc": LIBC, "kernel": "[kernel.kallsyms]"}
    text = ""
    for count, *frames in stacks:
        sample = f"p 7 1.000000: {period} {event}: \n"
        for frame in frames:
            home, _, name = frame.rpartition("!")
            name, _, line = name.partition(":")
            address = sum(frame.encode()) * 1000 + int(line or 0)
            sample += f"\t{address:16x} {name} ({objects[home]})\n"
            sample += f"  p.c:{line}\n" if line else ""
        text += (sample + "\n") * count
    return text


def spread_samples(each):
    return [(each, f"f{i}:{100 + 10 * i}") for i in range(20)]


def stat(elapsed=1.0, user=1.0, system=0.0, **counters):
    rows = "".join(f"{count:>18}      {name.replace('_', '-')}\n"
                   for name, count in counters.items())
    return (f"\n Performance counter stats for './p':\n\n"
            f"{(user + system) * 1000:18.2f} msec task-clock\n{rows}\n"
            f"{elapsed:18.9f} seconds time elapsed\n\n"
            f"{user:18.9f} seconds user\n{system:18.9f} seconds sys\n\n")


def gprof(*rows):
    """Each row is (seconds, calls, name)."""
    text = ("Flat profile:\n\nEach sample counts as 0.01 seconds.\n"
            "  %   cumulative   self              self     total\n"
            " time   seconds   seconds    calls  ms/call  ms/call  name\n")
    total, so_far = sum(row[0] for row in rows), 0
    for seconds, calls, name in rows:
        so_far += seconds
        each = seconds * 1000 / calls
        text += (f"{seconds / total * 100:6.2f} {so_far:9.2f} {seconds:8.2f} {calls:8d} "
                 f"{each:8.2f} {each:8.2f}  {name}\n")
    return text


def test_an_even_profile_has_no_findings(find, summary):
    assert find(callgrind(spread(M))) == []
    assert "No findings" in summary(callgrind(spread(M)))


def test_hot_line(find):
    (found,) = find(callgrind(own("sum", "13 100", "14 2900") + spread(350)))
    assert found["text"] == "p.c:14 in sum has 29% of instructions"
    assert (found["kind"], found["share"], found["function"], found["file"], found["line"]) == (
        "hot-line", 0.29, "sum", "p.c", 14)
    assert find(callgrind(own("sum", "14 1900") + spread(405))) == []


def test_hot_function(find):
    lines = ["10 1500", "11 1300", "12 1200"]
    assert find(callgrind(own("sum", *lines) + spread(300)), kind="hot-function") == [
        "sum (p.c:10) has 40% of instructions; its costliest line is p.c:10, with 15%"]
    assert find(callgrind(own("sum", *lines) + spread(500))) == []


def test_a_function_is_not_repeated_after_its_line(find):
    assert kinds(find(callgrind(own("sum", "14 9000") + spread(50)))) == ["hot-line"]


def test_profiles_without_lines_name_functions(find):
    assert find("main;solve 700\nmain;load 200\nmain 100\n", kind="hot-function") == [
        "solve has 70% of samples"]


CACHE = "Ir Dr D1mr DLmr"


def missing(misses=490_000, far=0, others=25_500):
    return f"fl=p.c\nfn=sum\n14 {2 * M} {M} {misses} {far}\n" + spread(
        4_900_000, M, others, 0, bare=True)


def test_cache_misses(find):
    (found,) = find(cachegrind(missing(misses=980_000, others=51_000), CACHE))
    assert found["text"] == ("p.c:14 has 49% of D1 read misses on 2% of instructions "
                             "(98% of its reads miss)")
    assert found["share"] == round(9.8 / 120, 4)


def test_last_level_misses_are_named_where_they_cost_more(find):
    (text,) = find(cachegrind(missing(far=400_000), CACHE), kind="cache-misses")
    assert text.startswith("p.c:14 has 49% of D1 read misses and 100% of LL read misses on 2%")


@pytest.mark.parametrize("body", [
    missing(misses=100_000, others=0),
    "fl=p.c\nfn=sum\n14 9000 9000 9000 9000\n",
    missing(misses=M, others=M),
], ids=["all of the misses, at no cost", "all of a few misses", "misses everywhere"])
def test_misses_that_do_not_matter(find, body):
    assert find(cachegrind(body, CACHE), kind="cache-misses") == []


def test_a_function_is_named_where_no_line_of_it_has_enough_misses(find):
    body = missing(misses=1_200_000, others=400_000) + f"fn=sum\n15 {M} {M} 800000 0\n"
    (text,) = find(cachegrind(body, CACHE), kind="cache-misses")
    assert text.startswith("sum (p.c:14) has 20% of D1 read misses")


def test_two_simulators_make_one_finding(find):
    body = missing(far=400_000)
    assert kinds(find(callgrind(body, CACHE), cachegrind(body, CACHE))) == ["cache-misses"]


@pytest.mark.parametrize("line, ending", [
    (14, ", and takes 60% of CPU time"),
    (13, "; p.c:13 beside it takes 60% of CPU time"),
])
def test_perf_blames_the_line_and_cachegrind_tells_why(find, line, ending):
    (found,) = find(cachegrind(missing(far=400_000), CACHE),
                    perf((120, f"sum:{line}"), *spread_samples(4)))
    assert (found["kind"], found["line"], found["share"]) == ("cache-misses", 14, 0.6)
    assert found["text"].endswith(ending)


def test_the_clock_shows_that_cheap_looking_misses_matter(find):
    cheap = missing(misses=100_000, others=0)
    assert find(cachegrind(cheap, CACHE), sampled(60, "sum:14"), kind="cache-misses")
    busy = cheap.replace(f"14 {2 * M}", f"14 {40 * M}")  # 29% of the instructions, 30% of the time.
    assert not find(cachegrind(busy, CACHE), sampled(60, "sum:14"), kind="cache-misses")


def test_an_inlined_function_is_not_repeated_after_its_misses(find):
    inlined = ("p 7 1.000000: 1000000 cpu-clock: \n\t            1140 add (inlined)\n  p.c:14\n"
               "\t            1140 sum (/p)\n  p.c:40\n\n")
    samples = inlined * 120 + perf(*spread_samples(4))
    assert find(samples, kind="hot-line") == ["p.c:14 in add has 60% of CPU time"]
    assert kinds(find(cachegrind(missing(far=400_000), CACHE), samples)) == ["cache-misses"]


def test_simulated_misses_that_take_no_time(find):
    assert find(cachegrind(missing(far=400_000), CACHE),
                perf((4, "sum:14"), *spread_samples(10))) == []


@pytest.mark.parametrize("event, kind, noun", [
    ("cache-misses", "cache-misses", "cache misses"),
    ("branch-misses:u", "branch-misses", "mispredicted branches"),
])
def test_misses_that_perf_sampled(find, event, kind, noun):
    cycles = perf((80, "sum:14"), *spread_samples(6), event="cycles")

    def with_period(period):
        return cycles + perf((60, "sum:14"), *spread_samples(2), event=event, period=period)
    assert find(with_period(20_000), kind=kind) == [
        f"p.c:14 has 60% of {noun}, and takes 40% of cycles"]
    assert find(with_period(200), kind=kind) == []


def test_misses_in_a_library_name_its_caller(find):
    body = (own("main", "5 10", call("memcpy", 6, 10, f"{M} {M} {M} 0"))
            + libc("memcpy", f"0 {M} {M} {M} 0") + spread(M))
    (found,) = find(callgrind(body, CACHE))
    assert found["text"].startswith("memcpy (libc.so.6), reached mostly from p.c:6, has 100% of D1")
    assert (found["file"], found["line"]) == ("p.c", 6)


def test_misses_deep_in_a_library_leave_the_call_to_be_named(find):
    body = (own("main", "5 10", call("lookup", 6, 10, f"{4 * M} {M} {M} 0"))
            + libc("lookup", f"0 {3 * M}", call("memcmp", 0, 10, f"{M} {M} {M} 0"))
            + libc("memcmp", f"0 {M} {M} {M} 0") + spread(M))
    assert [(found["kind"], found["line"]) for found in find(callgrind(body, CACHE))] == [
        ("library", 6), ("cache-misses", 6)]


def test_mispredicted_branches(find):
    def with_misses(count):
        return cachegrind(f"fl=p.c\nfn=pick\n9 {2 * M} {M} {count}\n"
                          + spread(900_000, 1000, 0, bare=True), "Ir Bc Bcm")
    assert find(with_misses(500_000), kind="branch-misses") == [
        "p.c:9 has 100% of mispredicted branches on 10% of instructions "
        "(50% of its branches go wrong)"]
    assert find(with_misses(20_000)) == []


def calling(count, cost):
    return callgrind(own("main", call("add", 7, count, cost, mine=True)) + own("add", f"2 {cost}")
                     + spread(cost // 5))


def test_cheap_calls(find):
    (found,) = find(calling(M, 8 * M))
    assert (found["kind"], found["text"]) == (
        "cheap-calls", "add (p.c:2) has 20% of instructions in 1.00M calls of 8 instructions each, "
        "mostly from p.c:7")
    assert find(calling(M, 80 * M), kind="cheap-calls") == []
    assert find(calling(1000, 8000), kind="cheap-calls") == []


def test_calls_that_stall_are_not_cheap(find):
    counted = callgrind(own("main", call("add", 7, M, 8 * M, mine=True)) + own("add", f"2 {8 * M}")
                        + spread(98 * M // 5))  # add has 2% of the instructions.
    assert not find(counted, sampled(60, "add:2"), kind="cheap-calls")
    assert find(calling(M, 8 * M), sampled(60, "add:2"), kind="cheap-calls")


def test_cheap_calls_by_gprof(find):
    assert find(gprof((1.5, 1, "solve"), (0.5, 100 * M, "at")), kind="cheap-calls") == [
        "at has 25% of gprof's time in 100M calls of 5 ns each"]
    assert find(gprof((1.5, 1, "solve"), (0.5, M, "at")), kind="cheap-calls") == []


def allocating(rest, unit=M):
    return callgrind(
        own("main", call("malloc", 6, 5000, 3 * unit), call("free", 9, 5000, 2 * unit))
        + libc("malloc", f"0 {unit}", call("_int_malloc", 0, 5000, 2 * unit))
        + libc("_int_malloc", f"0 {2 * unit}") + libc("free", f"0 {2 * unit}") + spread(rest))


def test_allocation(find):
    (found,) = find(allocating(M // 4))
    assert found["text"] == (
        "Allocating and freeing take 50% of instructions: p.c:6 spends 30% in 5,000 calls to "
        "malloc, and p.c:9 spends 20% in 5,000 calls to free")
    assert find(allocating(3 * M)) == []
    assert find(allocating(250, unit=1000)) == []


def test_a_function_of_the_users_is_no_allocator(find):
    body = own("main", call("free", 9, 1, 5 * M, mine=True)) + own("free", f"20 {5 * M}")
    assert kinds(find(callgrind(body))) == ["hot-line"]


def test_what_output_allocates_is_output(find):
    body = (own("main", call("printf", 6, 900, 5 * M))
            + libc("printf", f"0 {M}", call("malloc", 0, 900, 4 * M))
            + libc("malloc", f"0 {4 * M}") + spread(M // 4))
    assert [each["text"] for each in find(callgrind(body))] == [
        "Input and output take 50% of instructions, all from p.c:6 in 900 calls to printf"]


def test_a_callback_is_not_charged_to_the_library(find):
    body = (own("main", call("qsort", 6, 1, 10 * M))
            + libc("qsort", f"0 {M}", call("merge", 0, 1, 9 * M))
            + libc("merge", f"0 {3 * M}", call("merge", 0, 50, 20 * M),
                   call("order", 0, 1000, 6 * M, mine=True))
            + own("order", f"2 {6 * M}"))
    assert [each["text"] for each in find(callgrind(body))] == [
        "p.c:2 in order has 60% of instructions", "p.c:6 spends 40% of instructions in qsort"]


def test_a_threads_work_is_not_charged_to_the_line_that_started_it(find):
    """Valgrind begins a thread inside clone, whose call from the parent returns at once."""
    found = find(callgrind(own("main", "5 100", call("pthread_create", 6, 1, 2000))
                           + libc("pthread_create", "0 1980", call("clone", 0, 1, 20))
                           + libc("clone", "0 20", call("start_thread", 0, 1, 90 * M))
                           + libc("start_thread", "0 10", call("sin", 0, 1, 90 * M - 10))
                           + libc("sin", f"0 {90 * M - 10}")))
    assert [(each["kind"], each["function"]) for each in found] == [("library", "sin")]


def test_library_calls(find):
    def with_rest(rest):
        return callgrind(own("main", call("sin", 6, 70, 4 * M)) + libc("sin", f"0 {4 * M}")
                         + spread(rest))
    assert find(with_rest(300_000), kind="library") == [
        "p.c:6 spends 40% of instructions in 70 calls to sin"]
    assert find(with_rest(2 * M)) == []


@pytest.mark.parametrize("callee, kind", [
    ("pthread_mutex_lock", "lock"), ("__pthread_mutex_unlock_usercnt", "lock"),
    ("std::lock_guard<std::mutex>::lock_guard(std::mutex&)", "lock"), ("clock", "library"),
    ("std::condition_variable::wait(std::unique_lock<std::mutex>&)", "library")])
def test_cost_in_taking_a_lock_is_about_the_lock(find, callee, kind):
    (found,) = find(callgrind(own("main", call(callee, 6, 70, 4 * M)) + libc(callee, f"0 {4 * M}")
                              + spread(300_000)))
    assert (found["kind"], found["line"]) == (kind, 6)
    assert ("Take the lock" in found["hint"]) == (kind == "lock")


def test_library_code_that_nothing_traces(find):
    body = "".join(libc(f"step{i}", f"0 {M + (i == 3) * M}") for i in range(15)) + spread(200_000)
    assert find(callgrind(body), kind="library") == [
        "Library code takes 80% of instructions: step3 (libc.so.6) has 10%"]


def test_the_dynamic_loader_is_no_finding(find):
    loader = libc("strcmp", f"0 {9 * M} {M} {M} {M}", path="/lib64/ld-linux-x86-64.so.2")
    assert find(callgrind(loader + own("main", "3 10"), CACHE)) == []


@pytest.mark.parametrize("frames, kind, text", [
    (["kernel!copy", "kernel!ksys_write", "libc!__GI___libc_write"], "io",
     "Input and output take 50% of CPU time, all from p.c:8 in __GI___libc_write"),
    (["kernel!clear_page", "kernel!asm_exc_page_fault"], "page-faults",
     "Page faults take 50% of CPU time, all from p.c:8"),
    (["kernel!do_syscall_64", "libc!getppid"], "kernel",
     "The kernel takes 50% of CPU time, all from p.c:8 in getppid"),
    (["libc!_mcount"], "instrumentation",
     "Counting calls for gprof (mcount) takes 50% of CPU time"),
])
def test_causes_in_stacks(find, frames, kind, text):
    (found,) = find(perf((100, *frames, "main:8"), *spread_samples(5)))
    assert (found["kind"], found["text"], found["share"]) == (kind, text, 0.5)
    assert find(perf((15, *frames, "main:8"), *spread_samples(10))) == []


@pytest.mark.parametrize("outer", [[], ["main:30"]], ids=["ends early", "skips a caller"])
def test_callgrind_leads_on_from_a_broken_stack(find, outer):
    arcs = callgrind(
        own("main", call("log", 30, 1, 10 * M, mine=True))
        + own("log", call("fprintf", 7, 500, 9 * M), call("fflush", 8, 500, M))
        + libc("fprintf", f"0 {9 * M}") + libc("fflush", call("write", 0, 500, M))
        + libc("write", f"0 {M}"))
    samples = perf((100, "kernel!ksys_write", "libc!__GI___libc_write", *outer), *spread_samples(5))
    assert find(arcs, samples, kind="io") == [
        "Input and output take 50% of CPU time, all from p.c:8 in 500 calls to fflush"]


def test_no_symbols(find):
    assert find(perf((100, "[unknown]"), *spread_samples(5)), kind="no-symbols") == [
        "Code without symbols has 50% of CPU time, the largest part in p"]
    assert find(perf((20, "[unknown]"), *spread_samples(9))) == []


def test_a_stripped_program_under_the_loader(find):
    body = (libc("_start", f"cob=/p\ncfn=0x1139\ncalls=1 0\n0 {9 * M}", path="/lib/ld-linux.so.2")
            + libc("0x1139", f"0 {9 * M}", path="/p"))
    assert kinds(find(callgrind(body))) == ["no-symbols"]


def test_kernel_time_by_perf_stat(find):
    assert find(stat(user=0.4, system=0.6), kind="kernel") == [
        "The run spends 60% of its CPU time in the kernel (600 ms of 1.00 s)"]
    assert find(stat(user=0.9, system=0.1)) == []
    assert find(stat(elapsed=0.004, user=0, system=0.004)) == []


def test_perf_stat_does_not_repeat_what_perf_traced(find):
    samples = perf((100, "kernel!asm_exc_page_fault", "main:8"), *spread_samples(5))
    assert kinds(find(samples, stat(user=0.5, system=0.5))) == ["page-faults"]


def test_waiting(find):
    assert find(stat(elapsed=4), kind="waiting") == [
        "The run is off the CPU for 75% of its 4.00 s, which no profile of CPU time shows"]
    assert find(stat(elapsed=1.5)) == []
    assert find(stat(elapsed=0.2, user=0.05)) == []
    assert find(stat(elapsed=1, user=4)) == []


def test_misses_by_perf_stat(find):
    found = find(stat(cycles=1000 * M, cache_references=10 * M, cache_misses=4 * M,
                      branches=100 * M, branch_misses=20 * M))
    assert [each["text"] for each in found] == [
        "The run has 4.00M cache-misses (40% of its cache references miss), which may cost up to "
        "40% of its cycles",
        "The run has 20.0M branch-misses (20% of its branches go wrong), which may cost up to 20% "
        "of its cycles"]
    assert find(stat(cycles=1000 * M, cache_references=1000, cache_misses=900,
                     branches=100 * M, branch_misses=M)) == []


def test_time_that_gprof_did_not_see(find):
    table = gprof((0.25, 1, "solve"))
    assert find(table, stat(), kind="unseen-time") == [
        "gprof misses 75% of the CPU time: it saw 250 ms, and perf-stat 1.00 s"]
    assert find(table, perf(*spread_samples(5), period=10 * M), kind="unseen-time") == [
        "gprof misses 75% of the CPU time: it saw 250 ms, and perf 1.00 s"]
    assert find(gprof((0.9, 1, "solve")), stat(), kind="unseen-time") == []


def test_few_samples(find):
    assert [each["text"] for each in find(perf((9, "sum:14")))] == [
        "perf has only 9 samples, so its shares can be off by 33 percentage points"]
    assert find(perf(*spread_samples(5))) == []


def test_differences_have_no_shares(find):
    assert find(cachegrind(f"fl=p.c\nfn=a\n1 {9 * M}\nfn=b\n2 {-8 * M}\n", "Ir")) == []


def test_event_chooses_the_cost(find):
    body = own("a", "1 90 10") + own("b", "2 10 90")
    (found,) = find(callgrind(body, "Ticks Bytes"), options=("--event", "Bytes"))
    assert found["text"] == "p.c:2 in b has 90% of Bytes"


def test_a_handful_with_the_largest_first(find):
    frames = ["libc!malloc", "libc!write", "kernel!page_fault", "kernel!schedule", "libc!mcount"]
    samples = perf(*[(20 + i, frame, "main:8") for i, frame in enumerate(frames)], (44, "sum:14"))
    assert kinds(find(samples, stat(elapsed=9))) == [
        "waiting", "hot-line", "instrumentation", "kernel", "page-faults", "io"]


def test_text_and_markdown(summary):
    profile = callgrind(own("a<b>*c", "14 9000") + spread(50))
    assert "  * p.c:14 in a<b>*c has 90% of instructions\n" in summary(profile)
    (item,) = [line for line in summary(profile, options=("--format", "md")).split("\n")
               if line.startswith("- ")]
    assert "p.c:14" in item and "90% of instructions" in item and "a<b>*c" not in item


def topped_up(body, used, total=100 * M):
    """A callgrind profile of `total` instructions, of which the rest are spread evenly."""
    each, left = divmod(total - used, 20)
    return callgrind(body + spread(each) + own("rest", f"999 {left}"))


def in_function(*costs):
    return topped_up(own("sum", *(f"{10 + i} {cost}" for i, cost in enumerate(costs))), sum(costs))


def in_library(name, *costs, total=100 * M):
    calls = [call(name, 6 + i, 9, cost) for i, cost in enumerate(costs)]
    return topped_up(own("main", *calls) + libc(name, f"0 {sum(costs)}"), sum(costs), total)


def untraced(cost, traced=0):
    """Five library functions that nothing calls, and one that main does."""
    body = own("main", call("sin", 6, 9, traced)) + libc("sin", f"0 {traced}") if traced else ""
    body += "".join(libc(f"step{i}", f"0 {(cost - traced) // 5}") for i in range(5))
    return topped_up(body, traced + (cost - traced) // 5 * 5)


def called(count, cost, total):
    return topped_up(own("main", call("add", 7, count, cost, mine=True)) + own("add", f"2 {cost}"),
                     cost, total)


def sampled(count, *frames, total=200):
    return perf((count, *frames), *[(1, f"f{i}:{100 + 10 * i}") for i in range(total - count)])


def with_misses(misses, instructions, others=0, events="Ir D1mr"):
    return cachegrind(f"fl=p.c\nfn=sum\n14 {instructions} {misses}\n"
                      + spread(1, others, bare=True), events)


# The thresholds of docs/findings.md: what is said, of which inputs, at a value and just past it.
def under_sort(cost, total):
    """The cost in two functions under sort; the rest in twenty under the interpreter itself."""
    each, odd = divmod(total - cost, 20)
    return perf((cost // 2, "less:31", "sort:22", "interpret:12", "main:3"),
                (cost - cost // 2, "swap:41", "sort:23", "interpret:12", "main:3"),
                *[(each + (i < odd), f"op{i}:{100 + i}", "interpret:13", "main:3")
                  for i in range(20)])


def test_hot_path_names_the_deepest_call_with_a_large_share(find):
    (found,) = find(under_sort(76, 200))
    assert (found["kind"], found["line"], found["share"]) == ("hot-path", 12, 0.38)
    assert "sort" in found["text"] and "38% of CPU time" in found["text"]


def test_hot_path_goes_through_an_interpreter_that_is_entered_again(find):
    called_back = ["interpret:14", "call:51", "sort:22", "interpret:12", "main:3"]
    found = find(perf(*[(7, f"op{i}:{100 + i}", *called_back) for i in range(8)],
                      (20, "swap:41", "sort:23", "interpret:12", "main:3"),
                      *[(31, f"other{i}:{200 + i}", "interpret:13", "main:3") for i in range(4)]))
    assert [(each["kind"], each["line"], each["share"]) for each in found] == [
        ("hot-path", 22, 0.38)]
    assert "28% is under call" in found[0]["text"]


def test_the_path_to_everything_does_not_crowd_out_a_real_one(find):
    start = ["interpret:12", "protect:60", "script:70", "protect:60", "main:3"]
    found = find(perf(*[(19, f"less{i}:{30 + i}", "sort:22", *start) for i in range(4)],
                      *[(6, f"op{i}:{100 + i}", *start) for i in range(20)],
                      (4, "open:80", "protect:60", "main:3")))
    assert [(each["kind"], each["line"], each["share"]) for each in found] == [
        ("hot-path", 12, 0.38)]


def test_a_function_that_dominates_is_no_path(find):
    assert kinds(find(perf((150, "less:31", "sort:22", "main:3"), (50, "main:4")))) == [
        "hot-line", "hot-line"]


def test_a_function_has_what_is_inlined_in_it_as_in_top(find):
    work = models.Function("work", "p.c", 20, "/p")
    run = [models.Sample((models.Frame(((work, 21), (work._replace(name=f"h{i}"), i))),), M, 1)
           for i in range(1, 9)] * 20
    found = find(models.perf_script(run), kind="hot-function")
    assert len(found) == 1 and found[0].startswith("work") and "100%" in found[0]


THRESHOLDS = {
    "a line's share": ("hot-line", in_function, 20 * M, 20 * M - 1),
    "a function's share": ("hot-function", lambda n: in_function(15 * M, n), 15 * M, 15 * M - 1),
    "its costliest line": ("costliest", lambda n: in_function(n, *[4_250_000] * 10),
                           7_500_001, 7_499_999),
    "a path's share": ("20% of CPU time;", lambda n: under_sort(n, 1000), 200, 199),
    "count of misses": ("cache-misses", lambda n: with_misses(n, 100), 10_000, 9_999),
    "part of the misses": ("cache-misses", lambda n: with_misses(n, 1, 17_000), 60_000, 59_999),
    "cost of the misses": ("cache-misses", lambda n: with_misses(n, 19 * M - 20), 100_000, 99_999),
    "cost of mispredictions": ("branch-misses", lambda n: with_misses(n, 19 * M - 20, 0, "Ir Bcm"),
                               100_000, 99_999),
    "time at the misses": ("cache-misses", lambda n: (with_misses(M, M), sampled(n, "sum:14")),
                           20, 19),
    "skid": ("beside it", lambda n: (with_misses(M, M), sampled(99, f"sum:{14 + n}")), 2, 3),
    "count of calls": ("cheap-calls", lambda n: called(n, M, 8 * M), 100_000, 99_999),
    "instructions in a call": ("cheap-calls", lambda n: called(M, n, 400 * M), 50 * M, 50 * M + 1),
    "time in a call": ("cheap-calls", lambda n: gprof((1.5, 1, "solve"), (0.5, n, "at")),
                       25 * M + 1, 25 * M - 1),
    "share of cheap calls": ("cheap-calls", lambda n: called(M, n, 100 * M), 10 * M, 10 * M - 1),
    "one library call": ("library", lambda n: in_library("sin", n), 15 * M, 15 * M - 1),
    "all libraries": ("library", untraced, 50 * M, 50 * M - 5),
    "the part that is traced": ("p.c:6", lambda n: untraced(52 * M, n), 13 * M + 5, 13 * M - 5),
    "allocation": ("allocation", lambda n: in_library("malloc", n), 10 * M, 10 * M - 1),
    "io": ("io", lambda n: in_library("write", n), 10 * M, 10 * M - 1),
    "mcount": ("instrumentation", lambda n: in_library("mcount", n), 10 * M, 10 * M - 1),
    "a second line": ("p.c:7", lambda n: in_library("malloc", 30 * M, n), 10 * M + 9, 10 * M - 9),
    "instructions in a cause": ("allocation", lambda n: in_library("malloc", n, total=2 * M),
                                M, M - 1),
    "page faults": ("page-faults", lambda n: sampled(n, "kernel!page_fault", "main:8"), 20, 19),
    "the kernel": ("kernel", lambda n: sampled(n, "kernel!schedule", "main:8"), 20, 19),
    "no symbols": ("no-symbols", lambda n: sampled(n, "[unknown]"), 40, 39),
    "a run's misses": ("cache-misses", lambda n: stat(cycles=1000 * M, cache_misses=n), M, M - 1),
    "a run's cycles": ("cache-misses", lambda n: stat(cycles=n, cache_misses=M),
                       100 * M, 100 * M - 1),
    "a run's kernel time": ("kernel", lambda n: stat(user=0.75, system=n), 0.25, 0.249),
    "a run's length": ("kernel", lambda n: stat(elapsed=n, user=0, system=n), 0.1, 0.099),
    "share of waiting": ("waiting", lambda n: stat(elapsed=n), 2, 1.999),
    "time of waiting": ("waiting", lambda n: stat(elapsed=n, user=0.125), 0.375, 0.374),
    "unseen time": ("unseen-time", lambda n: (gprof((n, 1, "solve")), stat()), 0.5, 0.51),
    "a tool's samples": ("few-samples", lambda n: sampled(1, "sum:14", total=n), 99, 100),
    "a finding's samples": ("hot-line", lambda n: sampled(n, "sum:14", total=20), 10, 9),
}


@pytest.mark.parametrize("said, inputs, within, beyond", THRESHOLDS.values(), ids=THRESHOLDS)
def test_either_side_of_a_threshold(find, said, inputs, within, beyond):
    """`said` is a kind, or words of a sentence."""
    def is_said(value):
        texts = inputs(value)
        found = find(*texts) if isinstance(texts, tuple) else find(texts)
        return any(said == each["kind"] or f" {said} " in each["text"] for each in found)
    assert is_said(within)
    assert not is_said(beyond)


def test_two_of_a_kind_at_the_most(find):
    found = find(in_function(25 * M, 27 * M, 26 * M))
    assert [(each["kind"], each["line"]) for each in found] == [("hot-line", 11), ("hot-line", 12)]


def test_few_samples_are_mentioned_beyond_the_handful(find):
    frames = ["libc!malloc", "libc!write", "kernel!page_fault", "kernel!schedule", "libc!mcount"]
    samples = perf(*[(12, frame, "main:8") for frame in frames], (30, "sum:14"))
    found = find(samples, stat(elapsed=9))
    assert len(found) == 7 and found[-1]["kind"] == "few-samples"


def test_the_example_of_tracing_prints_what_the_manual_shows(tmp_path):
    page = (ROOT / "docs/findings.md").read_text()
    stacks, shown = re.search(r"^\$ cat app.folded\n(.*?)^\$ linelight summary app.folded\n"
                              r"(.*?)^\.\.\.\n```", page, re.M | re.S).groups()
    (tmp_path / "app.folded").write_text(stacks)
    assert shown in linelight("summary", "app.folded", cwd=tmp_path).stdout


PROGRAM = """\
#include <stdlib.h>
static int grid[1024][1024];
int main(void)
{
    long sum = 0;
    for (int col = 0; col < 1024; col++)
        for (int row = 0; row < 1024; row++)
            sum += grid[row][col];
    for (int i = 0; i < 200000; i++)
        free(malloc(2000));
    return sum != 0;
}
"""


def recorded(folder, tools, source):
    (folder / "p.c").write_text(source)
    run("gcc", "-g", "-fno-builtin", "p.c", "-o", "p", cwd=folder)
    linelight("record", "--with", tools, "-o", "run", "--", "./p", cwd=folder)
    found = json.loads(linelight("summary", "run", "--format", "json", cwd=folder).stdout)
    return {each["kind"]: each["line"] for each in found["findings"]}


def test_a_real_program_under_valgrind(tmp_path):
    lines = recorded(tmp_path, "callgrind,cachegrind", PROGRAM)
    assert lines["cache-misses"] == line_of(tmp_path / "p.c", "sum +=")
    assert lines["allocation"] == line_of(tmp_path / "p.c", "malloc")


def test_a_real_program_under_perf_and_callgrind(tmp_path):
    require_perf()
    lines = recorded(tmp_path, "callgrind,perf", PROGRAM.replace("200000", "600000"))
    assert lines["allocation"] == line_of(tmp_path / "p.c", "malloc")


def test_an_empty_program_has_no_findings(tmp_path):
    assert recorded(tmp_path, "callgrind,cachegrind", "int main(void) { return 0; }\n") == {}
