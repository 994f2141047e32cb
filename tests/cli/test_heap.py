"""DHAT and Massif: their figures, on the user's lines, through every command."""
import gzip
import json
import re

import pytest

import samples
from harness import FIXTURES, by_line, line_of, linelight, require, run, table, totals

SOURCE = FIXTURES / "valgrind" / "heap.cpp"
DHAT = FIXTURES / "cases" / "dhat" / "inlined-frames-repeat-an-address"
MASSIF = FIXTURES / "cases" / "massif" / "peak-with-places-below-the-threshold"
NO_PEAK = FIXTURES / "cases" / "massif" / "no-peak-is-marked"
ROUNDS = 100


@samples.once
def recordings(folder):
    (folder / "heap.cpp").write_text(SOURCE.read_text())
    run("g++", "-O2", "-g", "heap.cpp", "-o", "heap", cwd=folder)
    for rounds, *options in [
            (ROUNDS, "--tool=dhat", "--dhat-out-file=dhat", "--fullpath-after="),
            (2 * ROUNDS, "--tool=dhat", "--dhat-out-file=base-names"),
            (ROUNDS, "--tool=massif", "--massif-out-file=massif", "--fullpath-after=",
             "--peak-inaccuracy=0", "--threshold=0", "--xtree-memory=full",
             "--xtree-memory-file=xtree.kcg"),
            (2 * ROUNDS, "--tool=dhat", "--dhat-out-file=doubled", "--fullpath-after="),
            (ROUNDS, "--xtree-leak=yes", "--xtree-leak-file=leaks.kcg")]:
        done = run("valgrind", *options, "./heap", rounds, cwd=folder)
        (folder / (options[1].split("=")[1] + ".log")).write_text(done.stderr)


@pytest.fixture(scope="module")
def folder():
    require("g++", "valgrind")
    return recordings()


def own_lines(*inputs, event, cwd):
    """{the word that marks a line: its figure}"""
    costs = by_line(*inputs, "--own", "--event", event, cwd=cwd)
    text = SOURCE.read_text().split("\n")
    return {text[line - 1].split("// ")[-1]: cost for (file, line), cost in costs.items()
            if line and cost}


def test_totals_are_those_that_dhat_prints(folder):
    log = (folder / "dhat.log").read_text().replace(",", "")
    printed = {"bytes": r"Total: +(\d+)", "blocks": r"Total: .* in (\d+)",
               "peak-bytes": r"t-gmax: +(\d+)", "end-bytes": r"t-end: +(\d+)",
               "read-bytes": r"Reads: +(\d+)", "written-bytes": r"Writes: +(\d+)"}
    assert totals(folder / "dhat") == {
        event: int(re.search(pattern, log)[1]) for event, pattern in printed.items()}


@pytest.mark.parametrize("name, event, expected", [
    ("dhat", "bytes", {"lost": 400000, "deepest": 24, "brief": 640000, "large": 2000000}),
    ("dhat", "blocks", {"lost": 100, "deepest": 1, "brief": 20000, "large": 1}),
    ("dhat", "peak-bytes", {"lost": 400000, "large": 2000000}),
    ("dhat", "end-bytes", {"lost": 400000}),
    ("massif", "peak-bytes", {"lost": 400000, "large": 2000000}),
    ("base-names", "peak-bytes", {"lost": 800000, "large": 2000000})])
def test_memory_stands_on_the_users_lines(folder, name, event, expected):
    assert own_lines(name, event=event, cwd=folder) == expected


def test_inlining_and_recursion_both_repeat_an_address(folder):
    inclusive = by_line("dhat", column="inclusive", cwd=folder)
    path = str(folder / "heap.cpp")
    assert inclusive[path, line_of(SOURCE, "// inlining")] == 400000
    assert inclusive[path, line_of(SOURCE, "// recursion")] == 24
    stacks = linelight("export", "dhat", "--to", "folded", cwd=folder).stdout
    assert "main;" + ";".join(["descend(int)"] * 4) + " 24\n" in stacks


def test_dhat_and_massif_share_their_rows(folder):
    assert totals(folder / "massif")["peak-bytes"] == totals(folder / "dhat")["peak-bytes"]
    assert own_lines("dhat", "massif", event="massif:peak-bytes", cwd=folder)["lost"] == 400000
    rows = table("top", "dhat", "massif", "--own", cwd=folder)
    assert [row["function"] for row in rows].count("main") == 1


def findings(*arguments, **options):
    output = linelight("summary", *arguments, "--format", "json", **options).stdout
    return json.loads(output)["findings"]


@pytest.mark.parametrize("arguments, expected", [
    (["dhat"], {"allocation": "brief", "peak-heap": "large", "leak": "lost"}),
    (["dhat", "--own"], {"allocation": "brief", "peak-heap": "large", "leak": "lost"}),
    (["base-names"], {"allocation": "brief", "peak-heap": "large", "leak": "lost"}),
    (["massif"], {"peak-heap": "large"}),
    (["xtree.kcg"], {"leak": "lost"}),
    (["leaks.kcg"], {"leak": "lost"})], ids=str)
def test_findings_name_the_users_lines(folder, arguments, expected):
    assert sorted((f["kind"], f["line"]) for f in findings(*arguments, cwd=folder)) == sorted(
        (kind, line_of(SOURCE, "// " + word)) for kind, word in expected.items())


def dhat_of(**figures):
    """A run of a million instructions in which line 7 allocates, by way of a library."""
    point = {"tb": 0, "tbk": 1, "tl": 0, "gb": 0, "eb": 0, "ebk": 0, "rb": 0, "wb": 0, **figures}
    return json.dumps({
        "dhatFileVersion": 2, "bklt": True, "bkacc": True, "te": 10**6,
        "pps": [{**point, "fs": figures.get("fs", [1, 2])}],
        "ftbl": ["[root]", "0x10: grow (in /usr/lib/libv.so)", "0x20: main (/home/ann/a.c:7)"]})


MB = 10**6


@pytest.mark.parametrize("figures, texts", [
    (dict(tb=MB, tbk=50, gb=MB, eb=MB, ebk=50),
     ["a.c:7 never frees 1.00 MB in 50 blocks, and holds 100% of the heap at its peak"]),
    (dict(tb=MB, gb=MB, eb=MB, ebk=1, wb=MB),
     ["a.c:7 holds 1.00 MB, 100% of the heap at its peak"]),
    (dict(tb=MB, gb=MB, wb=MB // 10), ["a.c:7 holds 1.00 MB, 100% of the heap at its peak; "
                                       "10% of what it allocates is written to"]),
    (dict(tb=MB, tbk=20000, tl=20000 * 100, gb=50),
     ["a.c:7 allocates 20,000 short-lived blocks, 100% of all blocks; its average block has 50 B"]),
    (dict(tb=800, tbk=50, gb=800, eb=800, ebk=50), []),
    (dict(tb=80000, tbk=20000, tl=20000 * 500000, gb=80000), []),
    (dict(tb=MB, tbk=500, tl=500, gb=2000), []),
    (dict(tb=MB, tbk=50, gb=MB, eb=MB, ebk=50, fs=[1]), []),
], ids=["leak", "one-table-is-no-leak", "unwritten", "brief", "tiny", "long-lived", "few",
        "only-a-librarys"])
def test_each_rule_fires_on_its_evidence_alone(figures, texts):
    assert [finding["text"] for finding in findings("-", stdin=dhat_of(**figures))] == texts


@pytest.mark.parametrize("name, line", [("xmalloc", 7), ("operator new(unsigned long)", 7),
                                        ("allocate_grid", 3)])
def test_findings_pass_over_the_users_wrappers_of_malloc(name, line):
    text = dhat_of(tb=MB, gb=MB).replace("grow (in /usr/lib/libv.so)", f"{name} (/home/ann/a.c:3)")
    assert [finding["line"] for finding in findings("-", stdin=text)] == [line]


def test_a_shortened_path_is_the_users_only_if_it_is_found(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "main.rs").write_text("\n" * 6 + "fn main() { vec![0; 9]; }\n")
    text = dhat_of(tb=9).replace("in /usr/lib/libv.so", "alloc/src/raw_vec.rs:80:9")
    text = text.replace("/home/ann/a.c:7", "shop/src/main.rs:7:13")
    assert by_line("-", "--own", stdin=text, cwd=tmp_path) == {("shop/src/main.rs", 7): 9}


def test_xtrees_rank_by_what_matters_but_scripts_keep_their_event(folder):
    for name, event in ("xtree.kcg", "totB"), ("leaks.kcg", "DB"):
        assert f"Ranked by callgrind's {event}" in linelight("top", name, cwd=folder).stdout
    assert sum(by_line("xtree.kcg", cwd=folder).values()) == totals(folder / "xtree.kcg")["curB"]
    assert own_lines("leaks.kcg", event="DB", cwd=folder) == {"lost": 400000}


def test_an_xtree_is_not_told_to_use_callgrinds_flags():
    text = ("# callgrind format\ncreator: xtree-1\nevents: curB totB\nfl=a.c\nfn=main\n3 0 10\n"
            "cfn=grow\ncalls=0 0\n4 0 10\nfi=/usr/include/c++/12/vector\n9 0 90\n"
            "fl=a.c\nfn=grow\n8 0 10\n")
    shown = linelight("summary", "-", stdin=text).stdout
    assert "--with dhat" in shown and "--dump-instr" not in shown


def test_the_heap_goes_through_archives_diff_check_and_history(folder, tmp_path):
    old, new = tmp_path / "1.tar.gz", tmp_path / "2.tar.gz"
    linelight("archive", "dhat", "-o", old, cwd=folder)
    linelight("archive", "doubled", "-o", new, cwd=folder)
    assert findings(old) == findings("dhat", cwd=folder)
    (row, *_) = table("diff", old, new, "--own", "--event", "peak-bytes", "--by", "line")
    assert (int(row["new_line"]), row["delta"]) == (line_of(SOURCE, "// lost"), "400000")
    for rule, status in ("peak-bytes +5%", 1), ("peak-bytes +20%", 0), ("blocks +0%", 1):
        (tmp_path / "rules").write_text(rule)
        check = ["check", "--own", "--budgets", tmp_path / "rules", "--baseline", old]
        linelight(*check, new, status=status)
        linelight(*check, old)
    assert "(bytes)" not in linelight("diff", old, new).stdout
    assert "2.87M" in linelight("history", old, new, "--own", "--event", "peak-bytes").stdout


def test_the_page_draws_the_snapshots(tmp_path):
    linelight("archive", NO_PEAK, MASSIF, "-o", tmp_path / "run.tar.gz")
    for name, options in [(MASSIF, []), (tmp_path / "run.tar.gz", ["--own"])]:
        linelight("report", name, *options, "-o", tmp_path / "page.html")
        page = (tmp_path / "page.html").read_text()
        assert 'd="M0.00 100.00L11.11 60.00L55.56 0.00L100.00 60.00"' in page
        assert "by instructions executed" in page and "<title>1.00 kB at 5,000</title>" in page
    linelight("report", DHAT, "-o", tmp_path / "page.html")
    assert 'id="heap"' not in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize("order", [1, -1])
def test_of_several_inputs_the_largest_peak_stays_and_the_rest_adds_up(tmp_path, order):
    larger = tmp_path / "larger"
    text = DHAT.read_text()
    larger.write_text(text.replace('"gb":2000', '"gb":0').replace('"gb":64', '"gb":2500'))
    inputs = [DHAT, larger][::order]
    assert (totals(*inputs)["peak-bytes"], totals(*inputs)["bytes"]) == (2500, 2 * 3640)
    peaks = by_line(*inputs, "--event", "peak-bytes")
    assert {line: cost for (_, line), cost in peaks.items() if cost} == {4: 2500}
    assert totals(*[MASSIF, NO_PEAK][::order]) == {"peak-bytes": 1000}
    linelight("archive", *inputs, "-o", tmp_path / "a.tar.gz")
    for given in inputs, [tmp_path / "a.tar.gz"]:
        assert "peaks do not add up" in linelight("summary", *given).stderr


@pytest.mark.parametrize("path", [DHAT, MASSIF], ids=["dhat", "massif"])
def test_a_file_reads_the_same_however_it_was_saved(path):
    text = path.read_text()
    for data in [("$ cat out\n\n" + text + "$ \n").replace("\n", "\r\n").encode("utf-16"),
                 gzip.compress(text.rstrip().encode()),
                 text.replace("./shop", "./shop '\t\n\xe9'").encode("latin-1")]:
        assert by_line("-", "--strict", stdin=data) == by_line(path)


def test_dhat_may_be_laid_out_in_any_way():
    record = json.loads(DHAT.read_text())
    for text in [json.dumps(record), json.dumps(record, indent="\t", sort_keys=True)]:
        assert by_line("-", stdin=text) == by_line(DHAT)


@pytest.mark.parametrize("path, old, new, line, cause", [
    (DHAT, '"dhatFileVersion":2', '"dhatFileVersion":3', 1, "version 2"),
    (DHAT, '"tb":640', '"tb":-640', 19, '"tb" is not a count'),
    (DHAT, '"gb":64,', "", 19, 'lacks "gb"'),
    (DHAT, '"tl":900', '"tl"=900', 20, "not valid JSON"),
    (DHAT, "[1,2,3]", "[1,2,7]", 11, "does not have"),
    (DHAT, "[1,2,3]", str([1] * 100001), 11, "limit of 100000"),
    (DHAT, '"tb":640', f'"tb":{2**63 - 1}', 38, "overflows"),
    (DHAT, " ]\n}", " ]\n}\n" + DHAT.read_text(), 39, "second profile"),
    (MASSIF, "n0: 500", "n0: 600", 32, "more bytes"),
    (MASSIF, "n3: 1000", "n4: 1000", 37, "expected a node"),
    (MASSIF, "mem_heap_B=1000", "mem_heap_B=1,000", 26, "mem_heap_B"),
    (MASSIF, "(none)", "xtree.produce_report", 1, ".kcg"),
    (MASSIF, "snapshot=3", "desc: (none)", 37, "second profile"),
], ids=lambda value: str(value)[-12:])
def test_damage_is_refused_with_its_line(path, old, new, line, cause):
    message = linelight("summary", "-", stdin=path.read_text().replace(old, new), status=2).stderr
    assert f"standard input:{line}:" in message and cause in message


@pytest.mark.parametrize("end", ['"tb":64', "walk(no", ' ]\n,"ftbl"', '22)"\n'])
def test_a_cut_dhat_file_is_refused(end):
    text = DHAT.read_text()
    cut = text[:text.index(end) + len(end)]
    assert "cut short" in linelight("summary", "-", stdin=cut, status=2).stderr


def test_a_cut_massif_tree_keeps_its_size_and_is_partial():
    text = MASSIF.read_text()
    cut = text[:text.index("shop.c:20")]
    assert "cut short" in linelight("summary", "-", "--strict", stdin=cut, status=2).stderr
    assert by_line("-", stdin=cut)["/home/ann/shop.c", 7] == 590
    assert totals("-", stdin=cut) == {"peak-bytes": 1000}


def test_massif_says_when_its_tree_is_not_the_largest_heap():
    text = MASSIF.read_text().replace("time=9000\nmem_heap_B=400", "time=9000\nmem_heap_B=1009")
    assert totals("-", stdin=text) == {"peak-bytes": 1000}
    assert "reached 1,009 bytes" in linelight("summary", "-", stdin=text).stderr
    bare = re.sub(r"(?m)^ *n\d.*\n", "", re.sub("=peak|=detailed", "=empty", text))
    assert by_line("-", stdin=bare) == {("", 0): 1009}
    assert "no snapshot has a tree" in linelight("summary", "-", stdin=bare).stderr


def test_a_heap_that_outgrew_massifs_peak_passes_no_budget():
    text = MASSIF.read_text() + "snapshot=9\ntime=9900\nmem_heap_B=5000\nheap_tree="
    rule = "check", "-", "--budget", "peak-bytes 2k"
    assert "reached 5,000 bytes" in linelight(*rule, stdin=text + "empty\n", status=2).stdout
    text += "detailed\nn1: 5000 (heap allocation functions)\n n0: 5000 0x1: main (a.c:3)\n"
    linelight(*rule, stdin=text, status=1)
    assert by_line("-", stdin=text) == {("a.c", 3): 5000}


def test_reports_and_messages_are_told_what_to_bring(folder):
    require("ms_print")
    for text, wanted in [(run("ms_print", MASSIF).stdout, "massif.out.PID"),
                         ((folder / "dhat.log").read_text(), "dhat.out.PID")]:
        assert wanted in linelight("summary", "-", stdin=text, status=2).stderr
