"""pprof's files are read and written."""
import gzip
import json
import re
import struct

import pytest

import samples
from harness import FIXTURES, by_function, by_line, linelight, require, run, table, totals
from protobuf import Profile, field, message, parse, unpack

CASES = FIXTURES / "cases"
MS = 10**6
MAIN, FORMAT = "/home/ann/shop/main.go", "/opt/sdk/src/fmt/print.go"


def shop():
    """main.main calls fmt.Sprintf from main.label, which it inlines. Ids are not positions."""
    profile = Profile(("samples", "count"), ("cpu", "nanoseconds"))
    profile.add(11, profile.texts("cpu", "nanoseconds"))
    profile.add(12, 10 * MS)
    profile.sample([70, 2**40, 5], [120, 1200 * MS], thread="worker", tid=12, phase="load")
    profile.sample([9, 5], [60, 600 * MS], thread="main", tid=11, bytes=512)
    profile.sample([], [20, 200 * MS])
    profile.location(70, (4, 230))
    profile.location(2**40, (2, 7), (30, 21))
    profile.location(9, (30, 22))
    profile.location(5, (1, 250))
    profile.function(30, "main.main", MAIN, 19)
    profile.function(2, "main.label", MAIN, 6)
    profile.function(4, "fmt.Sprintf", FORMAT, 228)
    profile.function(1, "runtime.main", "/opt/sdk/src/runtime/proc.go", 140)
    return profile


def costs(mapping):
    return {key: cost for key, cost in mapping.items() if cost}


def test_lines_inlining_and_the_last_type_as_default():
    data = gzip.compress(bytes(shop()))
    assert list(totals("-", stdin=data).items()) == [("cpu", 2000 * MS), ("samples", 200)]
    assert costs(by_line("-", stdin=data)) == {
        (FORMAT, 230): 1200 * MS, (MAIN, 22): 600 * MS, ("", 0): 200 * MS}
    inclusive = by_function("-", "--event", "samples", column="inclusive", stdin=data)
    assert (inclusive["main.label"], inclusive["main.main"]) == (120, 180)
    text = linelight("top", "-", stdin=data).stdout
    assert "2.00 s in all, from 200 samples" in text and "main.label (inlined)" in text


def test_gos_library_is_known_wherever_it_is_installed():
    assert costs(by_line("-", "--own", "--event", "samples", stdin=bytes(shop()))) == {
        (MAIN, 7): 120, (MAIN, 22): 60, ("", 0): 20}


def test_the_file_may_name_its_default_type():
    profile = Profile(("alloc_objects", "count"), ("alloc_space", "bytes"), ("inuse_space", ""))
    profile.add(14, profile.text("alloc_space"))
    profile.sample([], [1, 20, 300])
    assert list(totals("-", stdin=bytes(profile)).items()) == [
        ("alloc_space", 20), ("alloc_objects", 1), ("inuse_space", 300)]


def test_any_order_unpacked_numbers_unknown_fields_and_negative_values():
    profile = shop()
    profile.add(2, field(1, 9) + field(1, 5) + field(2, -10) + field(2, -100 * MS) + field(7, 1))
    profile.fields += [field(99, 1), b"\xa1\x06" + b"8 bytes!"]
    parts = profile.parts()
    strings = parts[len(profile.fields):]
    for data in parts, strings + profile.fields, parts[:2] + profile.fields[:1:-1] + strings:
        assert by_line("-", "--strict", stdin=b"".join(data))[MAIN, 22] == 500 * MS


def test_labels_name_threads():
    rows = table("top", "-", "--by", "thread", "--event", "samples", stdin=bytes(shop()))
    assert [(row["thread"], row["tid"], row["self"]) for row in rows[:2]] == [
        ("worker", "12", "120"), ("main", "11", "60")]
    assert totals("-", "--thread", "worker", stdin=bytes(shop()))["samples"] == 120


def test_frames_that_pprof_would_drop_get_a_note():
    profile = shop()
    assert not linelight("top", "-", stdin=bytes(profile)).stderr
    profile.add(7, profile.text(r"fmt\..*"))
    assert "drop_frames are not applied" in linelight("top", "-", stdin=bytes(profile)).stderr
    assert by_function("-", "--hide", "fmt.*", stdin=bytes(profile))["main.main"] == 1800 * MS


def test_one_large_block_is_not_called_many_samples(tmp_path):
    profile, path = Profile(("inuse_space", "bytes")), tmp_path / "heap.pprof"
    profile.add(11, profile.texts("space", "bytes"))
    profile.add(12, 2**19)
    profile.sample([1], [777 * 2**19])
    profile.location(1, (1, 9))
    profile.function(1, "main.main", MAIN)
    path.write_bytes(bytes(profile))
    for command in ["top", path], ["summary", path], ["diff", path, path]:
        shown = linelight(*command).stdout
        assert "inuse_space" in shown and "777 samples" not in shown


def test_a_place_may_stand_in_the_name():
    profile = Profile(("wall", "microseconds"))
    profile.sample([1], [5])
    profile.location(1, (1, 0))
    profile.function(1, "parse (app/main.py:12)")
    assert costs(by_line("-", stdin=bytes(profile))) == {("app/main.py", 12): 5}


@pytest.mark.parametrize("objects, kept, kinds", [(50000, 100, ["allocation", "peak-heap"]),
                                                  (50000, 40000, ["peak-heap"]), (50, 0, [])])
def test_gos_heap_has_findings_about_memory(objects, kept, kinds):
    profile = Profile(("alloc_objects", "count"), ("alloc_space", "bytes"),
                      ("inuse_objects", "count"), ("inuse_space", "bytes"))
    profile.sample([1], [objects, objects * 2000, kept, kept * 2000])
    profile.location(1, (1, 9))
    profile.function(1, "main.main", MAIN)
    summary = linelight("summary", "-", "--format", "json", stdin=bytes(profile)).stdout
    assert sorted((each["kind"], each["line"]) for each in json.loads(summary)["findings"]) == [
        (kind, 9) for kind in kinds]


def changed(change):
    profile = shop()
    change(profile)
    return bytes(profile)


DAMAGE = {
    "no location 8": changed(lambda p: p.sample([8], [1, 1])),
    "no function 8": changed(lambda p: (p.location(8, (8, 1)), p.sample([8], [1, 1]))),
    "no string 900": changed(lambda p: p.add(1, message(900))),
    "not as many as the types": changed(lambda p: p.sample([9], [1])),
    "overflows": changed(lambda p: p.sample([9], [1, 2**63 - 1])),
    "limit of 100000": changed(lambda p: p.sample([9] * 100001, [1, 1])),
    "limit of 1000": changed(lambda p: (p.location(8, *[(2, 1)] * 1001), p.sample([8], [1, 1]))),
    "limit of 256": bytes(Profile(*[(f"e{number}", "") for number in range(257)])),
    "used twice": bytes(shop()) * 2,
    "is damaged": changed(lambda p: p.add(2, b"\x0a\x7f")),
    "cut short": b"".join(shop().fields),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_damage_is_refused_with_its_place(cause):
    done = linelight("summary", "-", stdin=DAMAGE[cause], status=2)
    assert re.match(r"linelight: standard input: at byte \d+ ", done.stderr)
    assert cause in done.stderr


def test_a_cut_is_refused_or_marked():
    profile = shop()
    whole = bytes(profile)
    for size in range(30, len(whole), 23):
        assert "cut short" in linelight("top", "-", stdin=whole[:size], status=2).stderr
    cut = (whole + profile.fields[4])[:-3]
    assert totals("-", stdin=cut)["samples"] == 200
    assert "cut short" in linelight("top", "-", "--strict", stdin=cut, status=2).stderr


PROGRAM = """#include <stdio.h>
void *where(void) { return __builtin_return_address(0); }
static inline __attribute__((always_inline)) void *here(void) { return where(); }
int main(void)
{
    void *first = here();
    void *second = where();
    printf("%p %p %p\\n", (void *)where, first, second);
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int c; (c = getc(maps)) != EOF;)
        putchar(c);
}
"""


@samples.once
def addresses(folder, flag):
    """The program prints a function's address, two return addresses, and its memory map."""
    (folder / "prog.c").write_text(PROGRAM)
    run("gcc", "-O0", "-g", flag, "prog.c", "-o", "prog", cwd=folder)
    (folder / "out").write_text(run("./prog", cwd=folder).stdout)


def recorded(flag):
    require("gcc")
    folder = addresses(flag)
    first, maps = (folder / "out").read_text().split("\n", 1)
    return folder, [int(word, 16) for word in first.split()], maps


def assert_resolved(folder, *options, stdin):
    arguments = ["-", "--event", "samples", *options]
    inclusive = by_line(*arguments, column="inclusive", stdin=stdin)
    assert {line: cost for (file, line), cost in inclusive.items() if cost} == {
        2: 7, 3: 3, 6: 3, 7: 4}
    assert by_function(*arguments, stdin=stdin)["where"] == 7
    assert {file for file, line in inclusive if line} == {str(folder / "prog.c")}


@pytest.mark.parametrize("flag, path", [("-pie", "prog"), ("-no-pie", "prog"),
                                        ("-pie", "/elsewhere/server"), ("-no-pie", None)])
def test_bare_addresses_are_resolved_through_the_binary(flag, path):
    folder, (leaf, first, second), maps = recorded(flag)
    code = re.search(r"(\w+)-(\w+) r-xp (\w+) .*/prog\n", maps)
    profile = Profile(("samples", "count"))
    if path:
        profile.add(3, profile.texts(1, *(int(word, 16) for word in code.groups()),
                                     str(folder / path)))
    # Some writers step back into the call, and some do not.
    back = flag == "-pie"
    for number, address in enumerate([leaf, first - back, second - back], 1):
        profile.location(number, mapping=int(bool(path)), address=address)
    profile.sample([1, 2], [3])
    profile.sample([1, 3], [4])
    if path != "prog":
        assert "--binary" in linelight("top", "-", stdin=bytes(profile)).stderr
    options = [] if path == "prog" else ["--binary", folder / "prog"]
    assert_resolved(folder, *options, stdin=bytes(profile))


def test_a_binary_without_calls_at_the_callers_addresses_gives_no_lines():
    folder, (leaf, first, second), _ = recorded("-no-pie")
    profile = Profile(("samples", "count"))
    for number, address in enumerate([leaf, first, leaf + 2], 1):
        profile.location(number, address=address)
    profile.sample([1, 2, 3], [3])
    assert by_line("-", "--binary", folder / "prog", stdin=bytes(profile)) == {("", 0): 3}


@pytest.mark.parametrize("form", ["<Q", ">Q"])
def test_gperftools(form):
    folder, (leaf, first, second), maps = recorded("-pie")
    words = [0, 3, 0, 10000, 0, 3, 2, leaf, first, 4, 2, leaf, second, 0, 1, 0]
    records = b"".join(struct.pack(form, word) for word in words)
    assert totals("-", stdin=records + maps.encode()) == {"cpu": 70 * MS, "samples": 7}
    assert_resolved(folder, stdin=records + maps.encode())
    for size in 40, 75, len(records):
        assert "cut short" in linelight("top", "-", stdin=records[:size], status=2).stderr


def export(tmp_path, *arguments, **options):
    linelight("export", *arguments, "--to", "pprof", "-o", tmp_path / "out.pb.gz", **options)
    return tmp_path / "out.pb.gz"


def test_the_export_has_types_stacks_and_labels(tmp_path):
    path = export(tmp_path, "-", "--event", "samples", stdin=bytes(shop()))
    fields = parse(gzip.decompress(path.read_bytes()))
    texts = [text.decode() for text in fields[6]]
    assert texts[0] == "" and texts[fields[14][0]] == "samples"
    assert [[texts[each[0]] for each in parse(pair).values()] for pair in fields[1]] == [
        ["cpu", "nanoseconds"], ["samples", "count"]]
    functions = {each[1][0]: texts[each[2][0]] for each in map(parse, fields[5])}
    lines = {each[1][0]: [(functions[line[1][0]], line[2][0])
                          for line in map(parse, each.get(4, []))]
             for each in map(parse, fields[4])}
    assert [([lines[number] for number in unpack(each[1][0])], unpack(each[2][0]),
             {texts[label[1][0]]: texts[label[2][0]] if 2 in label else label[3][0]
              for label in map(parse, each.get(3, []))}) for each in map(parse, fields[2])] == [
        ([[("fmt.Sprintf", 230)], [("main.label", 7), ("main.main", 21)], [("runtime.main", 250)]],
         [1200 * MS, 120], {"thread": "worker", "tid": 12, "phase": "load"}),
        ([[("main.main", 22)], [("runtime.main", 250)]],
         [600 * MS, 60], {"thread": "main", "tid": 11, "bytes": 512}),
        ([[]], [200 * MS, 20], {})]


@pytest.mark.parametrize("case, column", [
    ("perf-script/srcline-with-inlined-frames", "inclusive"),
    ("perf-script/two-events-unequal-periods", "self"),
    ("dhat/inlined-frames-repeat-an-address", "inclusive"),
    ("callgrind/inlined-file-switches", "self"),
    ("line-table/csv-with-file-column", "self")])
def test_the_export_reads_back(tmp_path, case, column):
    path = export(tmp_path, CASES / case)
    assert totals(path) == totals(CASES / case)
    for figures in by_line, by_function:
        assert costs(figures(path, column=column)) == costs(figures(CASES / case, column=column))


def test_fractions_of_seconds_become_nanoseconds(tmp_path):
    case = CASES / "gprof" / "cycle-as-a-whole"
    assert totals(export(tmp_path, case)) == {"cpu": totals(case)["seconds"] * 10**9}
    path = export(tmp_path, "-", stdin="a;b 1.25\na;c 2\n")
    assert b"x 1e-2 count" in gzip.decompress(path.read_bytes())
    assert totals(path) == {"samples": 3.25}


def test_an_export_does_not_pass_for_a_whole_run(tmp_path):
    path = export(tmp_path, "-", "--focus", "main.label", stdin=bytes(shop()))
    assert "--focus 'main.label'" in linelight("top", path).stdout
    path = export(tmp_path, "-", stdin="a;b 1\na;c 2\na;d")
    assert table("summary", path)[0]["partial"] == "true"


def test_pprof_goes_through_archives_and_budgets(tmp_path):
    (tmp_path / "old").write_bytes(bytes(shop()))
    (tmp_path / "new").write_bytes(changed(lambda p: p.sample([9, 5], [400, 4000 * MS])))
    (tmp_path / "rules").write_text("cpu +20% function main.main\n")
    linelight("archive", "old", "-o", "old.tar.gz", cwd=tmp_path)
    assert by_line(tmp_path / "old.tar.gz") == by_line(tmp_path / "old")
    check = ["check", "--budgets", "rules", "--baseline", "old.tar.gz"]
    linelight(*check, "new", cwd=tmp_path, status=1)
