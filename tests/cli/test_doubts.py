"""What is doubtful about a run is saved, shown by every view, and honoured by check."""
import gzip
import json
import os
import re
import shutil

import pytest

from harness import FIXTURES, PERF_RECORD, linelight, require_perf, run, totals

LIBC, LOADER = "/usr/lib/libc.so.6", "/usr/lib/ld-linux-x86-64.so.2"
CALLGRIND = "# callgrind format\npid: 7\nevents: Ir\nfl=a.c\nfn=main\n1 {0}\ntotals: {0}\n"


def script(*stacks):
    """Each stack is (samples, frame...), innermost first; a frame is NAME or NAME@OBJECT."""
    text = ""
    for count, *frames in stacks:
        chain = ""
        for frame in frames:
            name, _, path = frame.partition("@")
            symbol = name + "+0x10" if name else "[unknown]"
            chain += f"\t{0x1010:16x} {symbol} ({path or '/opt/x/prog'})\n"
        text += f"prog  100 10.000100:    1000000 cpu-clock:u: \n{chain}\n" * count
    return text


WHOLE = script((90, "inner", "outer", "main"), (10, "outer", "main"))
BROKEN = script((90, "inner"), (10, "outer", "main"))


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in ("whole", WHOLE), ("broken", BROKEN), ("counts", CALLGRIND.format(100)):
        (tmp_path / name).write_text(text)
    return tmp_path


def doubts(*arguments, **options):
    done = linelight("top", *arguments, "--format", "json", **options)
    return [(each["kind"], each["count"], each["whole"])
            for each in json.loads(done.stdout)["doubts"]]


def save_with_doubt(folder, attributes):
    """Writes doubted.xml: a callgrind profile that is sound, and perf's with the doubt."""
    xml = linelight("export", "whole", "counts", "--to", "xml").stdout
    xml, count = re.subn(r'(<profile [^>]*tool="perf"[^>]*>)', rf"\1<doubt {attributes}/>", xml)
    assert count == 1
    (folder / "doubted.xml").write_text(xml)


def gate(*inputs, rule, status):
    return linelight("check", *inputs, "--budget", rule, "--strict", status=status)


@pytest.mark.parametrize("kind", [
    "partial", "skipped-lines", "lost-samples", "failed", "unseen-work", "counted-twice",
    "stopped"])
def test_a_doubt_stops_the_rules_that_it_touches_and_no_others(here, kind):
    save_with_doubt(here, f'kind="{kind}" count="46" whole="100" text="the evidence"')
    for rule in "samples 1M", "samples 95% function inner", "samples 1M inclusive function main":
        assert "the evidence" in gate("doubted.xml", rule=rule, status=2).stdout
    gate("doubted.xml", "--baseline", "whole", rule="samples +9%", status=2)
    assert "baseline" in gate("whole", "--baseline", "doubted.xml", rule="samples +9%",
                              status=2).stderr
    gate("whole", "--baseline", "doubted.xml", rule="samples 1M", status=0)
    gate("doubted.xml", "--baseline", "doubted.xml", rule="Ir +0%", status=0)
    gate("doubted.xml", rule="Ir 99", status=1)


def test_a_trifling_loss_is_shown_and_stops_nothing(here):
    save_with_doubt(here, 'kind="lost-samples" count="9" whole="1000"')
    assert "lost under 1%" in gate("doubted.xml", rule="samples 1M", status=0).stdout


def test_every_view_shows_a_saved_doubt(here):
    save_with_doubt(here, 'kind="lost-samples" count="460" whole="1000"')
    linelight("archive", "doubted.xml", "-o", "run.zip")
    views = [["summary"], ["top"], ["annotate"], ["diff", "whole"], ["history", "whole"],
             ["check", "--budget", "Ir 1M"]]
    for view in views:
        for form in "text", "md", "json":
            done = linelight(*view, "run.zip", "--format", form)
            assert "lost 46% of its samples" in done.stdout, (view, form)
            assert re.search("run.zip: (warning|note): perf lost 46%", done.stderr)
    for view, page in [(["report"], "a.html"), (["report"], "a.md"), (views[3], "d.html"),
                       (views[4], "h.html")]:
        linelight(*view, "run.zip", "-o", page)
        assert "lost 46% of its samples" in (here / page).read_text(), view
    linelight("top", "run.zip", "--strict", status=2)
    exported = json.loads(linelight("export", "run.zip", "--to", "json").stdout)
    assert [[each["kind"] for each in profile["doubts"]] for profile in exported["profiles"]] == [
        ["lost-samples"], []]
    again = linelight("export", "run.zip", "--to", "callgrind", "--event", "samples").stdout
    assert doubts("-", stdin=again) == [("lost-samples", 460, 1000)]


def test_perfs_own_record_of_a_loss_is_a_doubt():
    lost = "prog  100 10.000200: PERF_RECORD_LOST lost 25\n"
    assert doubts("-", stdin=WHOLE + lost + lost) == [("lost-samples", 50, 150)]


@pytest.mark.parametrize("frames", [
    ("f", "main", f"__libc_start_call_main@{LIBC}"),
    ("f", f"start_thread@{LIBC}", "@[unknown]"),
    ("f", f"@{LIBC}"),
    ("", ""),
    ("read@[kernel.kallsyms]", f"read@{LIBC}", "f", f"start_thread@{LIBC}"),
    ("do_exit@[kernel.kallsyms]", "do_syscall_64@[kernel.kallsyms]"),
    (f"_dl_relocate_object@{LOADER}", "@[unknown]"),
    (f"init_cpu@{LIBC}", f"_dl_init@{LOADER}"),
    ("main.work", "runtime.goexit.abi0"),
    ("P$A_$$_WORK", "PASCALMAIN"),
    ("f", "an_entry_of_any_name"),
])
def test_whole_stacks_raise_no_alarm(frames):
    assert doubts("-", "--strict", stdin=script((50, *frames))) == []


@pytest.mark.parametrize("frames", [
    ("f",), ("f", "g"), ("f", "g", "@[unknown]"), (f"@{LIBC}", "@[unknown]"),
    ("read@[kernel.kallsyms]", f"read@{LIBC}"), ("",) * 127])
def test_stacks_without_a_root_are_counted(frames):
    assert doubts("-", stdin=script((6, *frames), (94, "main"))) == [("broken-stacks", 6, 100)]
    assert doubts("-", stdin=script((5, *frames), (95, "main"))) == []


def test_a_lower_bound_can_fail_a_rule_and_never_pass_one(here):
    rule = "samples {} inclusive function outer"
    assert "-fno-omit-frame-pointer" in gate("broken", rule=rule.format("10%"), status=2).stdout
    assert "or more" in gate("broken", rule=rule.format("9%"), status=1).stdout
    gate("broken", "--baseline", "whole", rule=rule.format("+5%"), status=2)
    gate("whole", "--baseline", "broken", rule=rule.format("+5%"), status=2)
    gate("broken", "--baseline", "broken", rule="samples +5% function inner", status=0)


@pytest.mark.parametrize("options, rule, status", [
    ("--focus=outer", "samples 50", 2), ("--ignore=outer", "samples 50", 2),
    ("--hide=inner", "samples 50 function outer", 2), ("--own", "samples 50 function outer", 2),
    ("--hide=inner", "samples 9 function outer", 1), ("--hide=inner", "samples 100", 0)])
def test_a_filter_that_needs_callers_is_in_doubt_with_them(here, options, rule, status):
    gate("broken", options, rule=rule, status=status)
    linelight("export", "broken", options, "--to", "xml", "-o", "filtered.xml")
    gate("filtered.xml", rule=rule, status=status)


@pytest.mark.parametrize("command", ["diff", "history"])
def test_a_comparison_of_self_costs_needs_no_whole_stacks(here, command):
    assert "BROKEN STACKS" in linelight(command, "whole", "broken", "--strict").stdout
    linelight(command, "whole", "broken", "--focus", "outer", "--strict", status=2)


@pytest.mark.parametrize("frames", [("irq@[kernel.kallsyms]", "f"), ("g", "f", "f")])
def test_a_leaf_or_a_recursion_in_which_all_stacks_stop_is_no_root(frames):
    assert doubts("-", stdin=script((10, *frames), (90, "f"))) == [("broken-stacks", 100, 100)]


@pytest.mark.parametrize("frames", [
    ("_start", f"__libc_start_main@{LIBC}", "main", "f"),
    (f"__libc_start_call_main@{LIBC}", "main"),
    (f"clone3@{LIBC}", f"start_thread@{LIBC}", "work")])
def test_stacks_that_were_printed_root_first_are_refused(frames):
    assert "order = caller" in linelight("top", "-", stdin=script((50, *frames)), status=2).stderr
    linelight("top", "-", "--strict", stdin=script((50, *frames[::-1])))


def test_a_rule_is_told_that_a_filter_left_its_tool_out(here):
    said = gate("whole", "counts", "--thread", "prog", rule="Ir 1", status=2).stderr
    assert "--thread 'prog' leaves out the events of callgrind" in said


def test_people_see_lower_bounds_marked(here):
    assert "≥" not in linelight("top", "whole").stdout
    assert re.search("≥10 .*outer", linelight("top", "broken", "--event", "samples").stdout)
    assert "≥" not in linelight("top", "broken", "--format", "tsv").stdout
    linelight("report", "broken", "-o", "a.html")
    assert ">≥10.0%<" in (here / "a.html").read_text()


def test_a_saved_run_of_version_1_is_weighed_too(here):
    xml = linelight("export", "broken", "--to", "xml").stdout
    xml = re.sub("<doubt [^>]*>", "", xml).replace('version="2"', 'version="1"')
    assert doubts("-", stdin=xml) == [("broken-stacks", 90, 100)]
    xml, count = re.subn("<profile ", '<provenance exit-status="3"/><profile ',
                         re.sub("<provenance[^>]*/>", "", xml))
    assert count == 1
    (here / "failed.xml").write_text(xml)
    assert "failed with exit status 3" in gate("failed.xml", rule="samples 1M", status=2).stderr
    assert "FAILED RUN" in gate("failed.xml", "--baseline", "failed.xml", rule="samples 1M",
                                status=0).stdout


@pytest.mark.parametrize("source, flags, words, advice", [
    ("no_frame_pointers.c", "-O2", [], "-fno-omit-frame-pointer"),
    ("deep.c", "-O0", ["300", "30000000"], "perf_event_max_stack"),
    ("deep.c", "-O0", ["30", "30000000"], None)])
def test_real_stacks(here, source, flags, words, advice):
    require_perf()
    run("gcc", "-g", flags, FIXTURES / "perf" / source)
    run(*PERF_RECORD, "-o", "perf.data", "-g", "./a.out", *words)
    done = linelight("top", "perf.data", "--strict", status=2 if advice else 0)
    assert not advice or advice in done.stderr


@pytest.mark.parametrize("twins", [
    "counts counts", "counts ./counts", "counts a.zip", "a.zip b.zip", "a.zip again.tar.gz"])
def test_a_baseline_given_twice_counts_once(here, twins):
    (here / "new").write_text(CALLGRIND.format(169))
    linelight("archive", "counts", "-o", "a.zip")
    shutil.copyfile("a.zip", "b.zip")
    linelight("archive", "a.zip", "-o", "again.tar.gz", "--label", "again")
    first, second = twins.split()
    done = linelight("check", "new", "--baseline", first, "--baseline", second, "--budget",
                     "Ir +2%", status=1)
    assert "from 100 to 169" in done.stdout
    assert ("counts once" in done.stderr) == (first != second)


@pytest.mark.parametrize("copy", ["copy", "copy.gz", "-"])
def test_a_copy_may_be_another_process_so_a_baseline_refuses_it(here, copy):
    text = CALLGRIND.format(100)
    (here / "copy").write_text(text)
    (here / "copy.gz").write_bytes(gzip.compress(text.encode()))
    done = linelight("check", "counts", "--baseline", "counts", "--baseline", copy, "--budget",
                     "Ir +2%", stdin=text, status=2)
    assert "the same as counts" in done.stderr
    assert totals("counts", copy, "--strict", stdin=text)["Ir"] == 200


def test_processes_that_cost_the_same_still_add_up(here):
    (here / "other").write_text(CALLGRIND.format(100).replace("pid: 7", "pid: 8"))
    os.utime("other", (1e9, 1e9))
    assert totals("counts", "other", "--strict")["Ir"] == 200
    for name in "counts", "other":
        linelight("archive", name, "-o", f"{name}.zip")
    assert totals("counts.zip", "other.zip", "--strict")["Ir"] == 200
    for pid in 7, 8:
        (here / f"cachegrind.out.{pid}").write_text(
            "cmd: prog\nevents: Ir\nfl=a.c\nfn=f\n1 5\nsummary: 5\n")
    assert totals("cachegrind.out.7", "cachegrind.out.8", "--strict")["Ir"] == 10
