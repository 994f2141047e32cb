"""Threads and times: how they are read and saved, and the questions that they answer."""
import xml.etree.ElementTree as ElementTree

import pytest

from harness import linelight

MS = 1000000


def sample(thread, tid, ms, frames, chained=True):
    """One millisecond, `ms` after the first sample. `frames` are names, outermost first."""
    heading = f"{thread} 70/{tid} [001] {500 + ms / 1000:.6f}: {MS} cpu-clock:"
    lines = [f"{0x1000 + sum(name.encode()):16x} {name}+0x1 (/opt/mill)"
             for name in reversed(frames)]
    if not chained:
        return f"{heading}  {lines[0]}\n"
    return heading + "\n" + "".join(f"\t{line}\n" for line in lines) + "\n"


def mill(chained=True, seconds=3):
    """Every 10 ms: the main thread loads for a second, and then two workers grind."""
    text = ""
    for ms in range(0, seconds * 1000, 10):
        if ms < 1000:
            text += sample("mill", 70, ms, ["main", "load"], chained)
        else:
            text += sample("worker 1", 71, ms, ["work", "grind"], chained)
            text += sample("worker 2", 72, ms + 3, ["work", "sift"], chained)
    return text


@pytest.mark.parametrize("chained", [True, False])
@pytest.mark.parametrize("seconds, step", [(2, 5 * MS), (30, 100 * MS)])
def test_a_saved_run_has_threads_and_a_bounded_number_of_times(chained, seconds, step):
    saved = linelight("export", "-", "--to", "xml", stdin=mill(chained, seconds)).stdout
    profile = ElementTree.fromstring(saved).find("profile")
    assert int(profile.get("time-step")) == step
    sets = [each.attrib for each in profile.iter("labels") if each.get("thread")]
    assert {(each["thread"], each["pid"], each["tid"]) for each in sets} == {
        ("mill", "70", "70"), ("worker 1", "70", "71"), ("worker 2", "70", "72")}
    assert {int(each.get("time", 0)) for each in sets} == set(
        range(0, seconds * 1000 * MS, max(step, 10 * MS)))
    assert linelight("export", "-", "--to", "xml", stdin=saved).stdout == saved
