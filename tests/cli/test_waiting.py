"""Reading strace's output, and findings about waiting. Figures are by arithmetic."""
import json
from decimal import Decimal
from pathlib import Path

import pytest

from harness import by_function, linelight, table, totals

MS = 1_000_000
LIBC = "/lib/absent/libc.so.6"
LOCK = "futex(0x4040, FUTEX_WAIT_PRIVATE, 2, NULL"
UNLOCK = "futex(0x4040, FUTEX_WAKE_PRIVATE, 1"
JOIN = "futex(0x7f00, FUTEX_WAIT_BITSET|FUTEX_CLOCK_REALTIME, 2, NULL, FUTEX_BITSET_MATCH_ANY"
SLEEP = "clock_nanosleep(CLOCK_REALTIME, 0, {tv_sec=0, tv_nsec=5000000}, NULL"
READ = 'read(3, "a) = 1 <9.0>"..., 4096'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def call(tid, start, end, text, entry, caller, result="0"):
    """A call from `start` to `end` in ms, which `caller` makes through the library's `entry`."""
    return [(start, tid, f"{text} <unfinished ...>"),
            (end, tid, f"<... {text.split('(')[0]} resumed>) = {result} "
                       f"<{(end - start) / 1000:.6f}>\n"
                       f" > {LIBC}({entry}+0x10) [0x{sum(entry.encode()):x}]\n"
                       f" > ./absent({caller}+0x20) [0x{sum(caller.encode()):x}]")]


def trace(*calls, threads=1, length=1000, stamp=lambda ms: f"{1700000000 + ms / 1000:.6f} "):
    """Threads 1 and up live for `length` ms."""
    events = [(0, 1, "--- SIGWINCH {si_signo=SIGWINCH} ---"), *sum(calls, []),
              *[(length, tid, "+++ exited with 0 +++") for tid in range(threads, 0, -1)]]
    Path("trace").write_text("".join(f"{tid}  {stamp(ms)}{text}\n"
                                     for ms, tid,
                                     text in sorted(events, key=lambda event: event[0])))
    return "trace"


def stat(elapsed, cpu, blocked=None):
    more = f"  {blocked} msec blocked\n" if blocked else ""
    Path("stat").write_text(" Performance counter stats for './absent':\n\n"
                            f"  {cpu} msec task-clock\n{more}\n"
                            f"  {elapsed / 1000} seconds time elapsed\n")
    return "stat"


def loop():
    Path("loop.folded").write_text("main;spin 900\n")
    return "loop.folded"


def findings(*inputs):
    return json.loads(linelight("summary", *inputs, "--format", "json").stdout)["findings"]


def said(*inputs):
    return [(finding["kind"], finding["text"]) for finding in findings(*inputs)]


def joining(end=1000):
    return call(1, 0, end, JOIN, "pthread_join", "main")


def test_waits_add_up_but_a_wake_is_none():
    name = trace(call(1, 0, 300, SLEEP, "usleep", "nap"),
                 call(1, 300, 340, UNLOCK, "unlock", "leave"),
                 call(1, 400, 600, READ, "read", "load"))
    assert totals(name) == {"wait": 500 * MS, "waits": 2, "delay": 500 * MS, "traced": 1}
    assert by_function(name, "--own") == {"nap": 300 * MS, "load": 200 * MS}
    assert said(name) == [("sleep", "nap (absent) sleeps 300 ms in usleep: 30% of the run"),
                          ("io", "load (absent) waits 200 ms for input or output in read: "
                                 "20% of the run")]


def test_a_trace_has_one_heading():
    shown = linelight("summary", trace(call(1, 0, 300, SLEEP, "usleep", "nap"))).stdout
    assert shown.split("\n").count("strace") == 1 and "\n  traced " in shown


def test_a_wait_for_a_traced_child_is_no_longer_than_the_run():
    name = trace(call(1, 0, 1800, READ, "read", "load"),
                 call(2, 1300, 1800, SLEEP, "usleep", "nap"), threads=2, length=2000)
    # 1800 ms of the 2000 traced, in a run of 600.
    assert "load (absent) waits about 540 ms" in dict(said(name, stat(600, 50, 550)))["io"]


def test_shares_from_two_runs_do_not_exceed_the_whole():
    name = trace(call(1, 0, 1000, SLEEP, "usleep", "nap"),
                 call(2, 0, 1000, LOCK, "pthread_mutex_lock", "enter"), threads=2)
    found = findings(name, stat(600, 50, 550))
    assert sorted(each["kind"] for each in found) == ["lock", "sleep"]
    assert sum(each["share"] for each in found) == pytest.approx(1, abs=0.001)


def test_a_lock_shares_each_moment_with_the_threads_that_run():
    name = trace(joining(), *[call(tid, 0, 800, LOCK, "pthread_mutex_lock", "work")
                              for tid in (3, 4, 5)], threads=5)
    assert totals(name)["delay"] == 600 * MS
    assert said(name) == [("lock", "work (absent) waits 2.40 s for a lock in pthread_mutex_lock, "
                                   "summed over threads: 60% of the run")]


def test_a_thread_that_finds_the_lock_taken_again_waited_all_along():
    def delay(*between):
        return totals(trace(call(1, 0, 100, LOCK, "pthread_mutex_lock", "work"), *between,
                            call(1, 500, 600, LOCK, "pthread_mutex_lock", "work"),
                            threads=2))["delay"]
    assert delay() == 300 * MS
    assert delay(call(1, 200, 200, UNLOCK, "pthread_mutex_unlock", "work")) == 100 * MS


@pytest.mark.parametrize("idler", [
    call(3, 0, 900, JOIN, "pthread_cond_wait", "pool"),
    call(3, 0, 900, LOCK, "pthread_barrier_wait", "pool"),
    call(3, 0, 900, SLEEP, "usleep", "ticker"),
    call(3, 0, 900, READ, "read", "listener"),
    call(3, 0, 900, "wait4(-1, NULL, 0, NULL", "waitpid", "parent"),
])
def test_nothing_is_blamed_while_a_worker_is_busy(idler):
    name = trace(joining(), idler, threads=3)
    assert (totals(name)["wait"], totals(name)["delay"]) == (1900 * MS, 0)
    assert [kind for kind, _ in said(name, loop())] == ["hot-function"]


def test_idle_workers_take_no_blame_from_a_sleeper():
    name = trace(joining(), call(2, 0, 900, SLEEP, "usleep", "nap"),
                 [(0, 3, JOIN + " <unfinished ...>"), (1000, 3, "<... futex resumed>) = ?")],
                 threads=3)
    assert said(name) == [("sleep", "nap (absent) sleeps 900 ms in usleep: 90% of the run")]


def test_workers_that_queue_behind_an_idle_one_are_idle():
    name = trace(call(2, 0, 890, JOIN, "recv", "pool"), call(2, 890, 890, UNLOCK, "unlock", "pool"),
                 call(3, 0, 900, LOCK, "lock_contended", "pool"), threads=3)
    assert said(name) == []


@pytest.mark.parametrize("text, result, kind", [
    (JOIN, "-1 ETIMEDOUT (Connection timed out)", "sleep"),
    ("poll(NULL, 0, 900", "0 (Timeout)", "sleep"),
    ("epoll_wait(3, [], 8, 900", "0", "sleep"),
    ("restart_syscall(<... resuming interrupted clock_nanosleep ...>", "0", "sleep"),
    ("poll([{fd=3, events=POLLIN}], 1, -1", "1 ([{fd=3, revents=POLLIN}])", "io"),
    ("fsync(3", "0", "io"),
    ("flock(3, LOCK_EX", "0", "lock"),
    ("fcntl(3, F_SETLKW, {l_type=F_WRLCK}", "0", "lock"),
    (JOIN, "0", None),
    ("mmap(NULL, 4096", "0x7f00", None),
])
def test_kinds_of_call(text, result, kind):
    name = trace(call(1, 0, 900, text, "entry", "main", result))
    assert [found for found, _ in said(name)] == [kind] * bool(kind)


@pytest.mark.parametrize("kind, text, least",
                         [("sleep", SLEEP, 50), ("io", READ, 50), ("lock", LOCK, 10)])
def test_a_wait_needs_a_tenth_of_the_run_and_some_milliseconds(kind, text, least):
    def fires(ms, length):
        name = trace(call(1, 0, ms, text, "mutex_lock", "main"), length=length)
        return [found for found, _ in said(name)] == [kind]
    assert fires(101, 1000) and not fires(99, 1000)
    assert fires(least + 1, 2 * least) and not fires(least - 1, 2 * least)


def test_brief_calls_are_not_waiting():
    name = trace(*[call(1, at / 10, at / 10 + 0.09, READ, "read", "load") for at in range(1000)],
                 length=100)
    assert (totals(name)["waits"], said(name)) == (1000, [])


def test_a_loop_is_harmless_only_in_a_run_that_mostly_waits():
    def shares(ms):
        found = findings(loop(), trace(call(1, 0, ms, SLEEP, "usleep", "nap")))
        return [(finding["kind"], round(finding["share"], 2)) for finding in found]
    assert shares(900) == [("sleep", 0.9)]
    assert "by strace's delay" in linelight("top", "loop.folded", "trace").stdout
    assert table("top", "loop.folded", "trace")[0]["function"] == "spin"
    assert shares(300) == [("hot-function", 0.7), ("sleep", 0.3)]
    assert "by strace's delay" not in linelight("top", "loop.folded", "trace").stdout


@pytest.mark.parametrize("stamp", [
    lambda ms: f"23:59:59.{ms + 500:03}000 " if ms < 500 else f"00:00:00.{ms - 500:03}000 ",
    lambda ms: f"{1700000000 + ms / 1000:.9f} [ 230] [00007f0011223344] ",
])
def test_forms_of_time(stamp):
    assert said(trace(call(1, 100, 900, SLEEP, "usleep", "nap"), stamp=stamp)) == [
        ("sleep", "nap (absent) sleeps 800 ms in usleep: 80% of the run")]


def test_without_times_the_runs_length_comes_from_perf_stat_or_is_not_claimed():
    name = trace(call(1, 0, 800, SLEEP, "usleep", "nap"), stamp=lambda ms: "")
    assert said(name) == [("sleep", "nap (absent) sleeps 800 ms in usleep")]
    assert said(name, stat(2000, 1200))[0][1].endswith("800 ms in usleep: 40% of the run")
    ticker = call(3, 0, 800, SLEEP, "usleep", "tick")
    assert said(trace(joining(), ticker, threads=3, stamp=lambda ms: "")) == []


def test_output_as_a_terminal_shows_it():
    Path("trace").write_text("""$ strace -f -r -T ./absent
     0.000000 clone(child_stack=NULL, flags=SIGCHLDstrace: Process 8 attached
, child_tidptr=0x7f00) = 8 <0.000000>
[pid     7]      0.000000 wait4(8,  <unfinished ...>
[pid     8]      0.000000 nanosleep({tv_sec=0, tv_nsec=300000000}, NULL) = 0 <0.300000>
[pid     8]      0.300000 +++ exited with 0 +++
     0.000000 <... wait4 resumed>NULL, 0, NULL) = 8 <0.300000>
     0.000000 write(1, "done\\n", 5done
)   = 5 <0.200000>
     0.500000 +++ exited with 0 +++
""")
    assert totals("trace", "--strict") == {"wait": 800 * MS, "waits": 4, "delay": 500 * MS,
                                           "traced": Decimal("0.8")}


def test_filters_know_threads_and_times():
    name = trace(call(1, 0, 300, SLEEP, "usleep", "early"),
                 call(2, 600, 800, SLEEP, "usleep", "late"), threads=2)
    assert totals(name, "--thread", "2")["wait"] == totals(name, "--time",
                                                           "0.5-")["wait"] == 200 * MS


def test_damage():
    whole = Path(trace(call(1, 0, 300, SLEEP, "usleep", "nap"),
                       call(1, 400, 600, READ, "read", "load"))).read_text()
    Path("cut").write_text(whole[:whole.index("0.200000") + 4])
    assert "cut short" in linelight("summary", "cut").stderr
    assert totals("cut")["wait"] == 300 * MS
    Path("mixed").write_text(whole + "Done.\n")
    assert "skipped 1 line" in linelight("summary", "mixed").stderr
    Path("untimed").write_text('read(3, "", 4096) = 0\n+++ exited with 0 +++\n')
    assert "strace -f -k -T" in linelight("summary", "untimed", status=2).stderr
    Path("deep").write_text("fsync(3) = 0 <0.1>\n" + " > ./absent(f+0x1) [0x1]\n" * 100_001)
    assert "limit of 100000 frames" in linelight("summary", "deep", status=2).stderr
    Path("huge").write_text("fsync(3) = 0 <4000000000.0>\n" * 3)
    assert "overflows" in linelight("summary", "huge", status=2).stderr


def test_diff_check_history_and_archives():
    for name, ms in ("old", 200), ("new", 800):
        linelight("archive", trace(call(1, 0, ms, SLEEP, "usleep", "nap")), "-o", f"{name}.zip")
    assert said("new.zip") == said("trace")
    assert "nap" in linelight("diff", "old.zip", "new.zip", "--own").stdout
    assert "nap" in linelight("history", "old.zip", "new.zip", "--own").stdout
    linelight("check", "new.zip", "--baseline", "old.zip", "--budget", "wait +50%", status=1)
    linelight("check", "old.zip", "--baseline", "new.zip", "--budget", "delay +50%")


def test_a_diff_of_cpu_time_says_that_waiting_changed():
    for name, ms in ("old", 200), ("like", 210), ("new", 800):
        name = f"{name}.zip"
        linelight("archive", loop(), trace(call(1, 0, ms, SLEEP, "usleep", "nap")), "-o", name)
    assert "delay went from 0.20 s to 0.80 s" in linelight("diff", "old.zip", "new.zip").stdout
    assert "leaves out waiting" not in linelight("diff", "old.zip", "like.zip").stdout


def test_bare_counters_do_not_claim_that_the_program_waits():
    found = findings(stat(4000, 1000), loop())
    assert [(finding["kind"], finding["share"]) for finding in found] == [("hot-function", 1),
                                                                          ("waiting", 0.75)]
    assert "or the machine was busy" in found[1]["hint"]


@pytest.mark.parametrize("callee, extra, kinds", [
    ("clock_nanosleep", "", ["sleep"]), ("read", "", ["io"]), ("mmap", "", ["hot-line"]),
    ("clock_nanosleep", "fn=pthread_create\n0 1\n", ["hot-line"]),
])
def test_callgrinds_times_of_system_calls(callee, extra, kinds):
    Path("cg").write_text(f"""# callgrind format
event: sysTime : sysTime (elapsed ns)
event: sysCpuTime : sysCpuTime (system cpu ns)
events: Ir sysCount sysTime sysCpuTime
ob=/work/app
fl=app.c
fn=main
3 9000000
cob={LIBC}
cfi=???
cfn={callee}
calls=1 0
7 10 1 510000000 10000000
ob={LIBC}
fl=???
fn={callee}
0 10 1 510000000 10000000
{extra}totals: {9000010 + bool(extra)} 1 510000000 10000000
""")
    assert [finding["kind"] for finding in findings("cg")] == kinds
    assert "leave out 0.5 s in system calls" in linelight("summary", "cg").stdout
    if kinds != ["hot-line"]:
        assert findings("cg")[0]["line"] == 7 and "500 ms" in findings("cg")[0]["text"]
