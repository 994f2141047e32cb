"""Outputs for people rank by sampled time; those for scripts keep the first event."""
import json
import re

import pytest

from harness import linelight, table

# `busy` has 99% of the instructions, and `stalled` 80% of the time.
COUNTS = """# callgrind format
events: Ir
fl=a.c
fn=main
1 1
cfn=busy
calls=1 2
1 990
cfn=stalled
calls=1 3
1 9
fn=busy
2 990
fn=stalled
3 9
"""
LINES = {"main": 1, "busy": 2, "stalled": 3}


def sampled(count, event="cpu-clock:u", callers=("main",), lines=True):
    def sample(*names):
        return f"prog  100 10.000100:    1000000 {event}: \n" + "".join(
            f"\t{0x1000 + 16 * LINES[name]:16x} {name}+0x1 (/opt/x/prog)\n"
            + f"  a.c:{LINES[name]}\n" * lines for name in names) + "\n"
    return sample("busy", *callers) * (count // 5) + sample("stalled", *callers) * (
        count - count // 5)


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.c").write_text("main() {}\nbusy() {}\nstalled() {}\n")
    (tmp_path / "counts").write_text(COUNTS)
    (tmp_path / "time").write_text(sampled(100))
    return tmp_path


def shown(*words):
    return linelight(words[0], "counts", "time", *words[1:]).stdout


def leader(text):
    return re.search("busy|stalled", text)[0]


@pytest.mark.parametrize("event", ["cpu-clock:u", "cycles"])
def test_people_get_time_and_are_told(here, event):
    (here / "time").write_text(sampled(100, event))
    for view in ["top"], ["top", "--by", "line"], ["annotate"]:
        for form in "text", "md":
            text = shown(*view, "--format", form)
            assert leader(text) == "stalled" and "--event Ir ranks by" in text
    assert leader(shown("summary")) == "stalled"
    for page in "a.md", "a.html":
        shown("report", "-o", page)
        text = (here / page).read_text()
        assert leader(text[text.index("Ranked by perf"):]) == "stalled"
    assert re.search('<figure class="flame" data-tool="(.*?)"', text)[1] == "perf"


def test_scripts_and_named_events_keep_the_count(here):
    assert table("top", "counts", "time")[0]["self"] == "990"
    assert json.loads(shown("top", "--format", "json"))["event"] == "Ir"
    assert leader(shown("annotate", "--format", "csv")) == "busy"
    assert "busy 990" in shown("export", "--to", "folded", "--event", "Ir")
    text = shown("top", "--event", "Ir")
    assert leader(text) == "busy" and "sampled" not in text


@pytest.mark.parametrize("time, view, reason", [
    (sampled(99), [], "with 100 samples or more"),
    (sampled(100, "cache-misses"), [], ""),
    (sampled(100, lines=False), ["--by", "line"], ""),
    (sampled(100, callers=()), ["--sort", "inclusive"], "with whole stacks"),
    (sampled(100, callers=()), ["--own"], "with whole stacks"),
], ids=["few", "not time", "no lines", "inclusive", "filter"])
def test_the_count_ranks_where_time_cannot(here, time, view, reason):
    (here / "time").write_text(time)
    text = shown("top", *view)
    assert "Ranked by callgrind's Ir" in text and reason in text and leader(text) == "busy"


def test_broken_stacks_still_rank_self_cost_but_draw_no_flames(here):
    (here / "time").write_text(sampled(100, callers=()))
    assert leader(shown("top")) == "stalled"
    shown("report", "-o", "a.html")
    page = (here / "a.html").read_text()
    assert re.findall('<figure class="flame" data-tool="(.*?)"', page) == ["callgrind"]
