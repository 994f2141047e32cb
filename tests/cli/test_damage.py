"""A damaged file gives what is whole, a warning and a visible mark; --strict refuses it."""
import json

import pytest

import models
from harness import FIXTURES, linelight, totals

RUN = models.random_run(5, inlining=False)
LAST = RUN[-1].cost
STAT = (FIXTURES / "cases" / "perf-stat" / "not-counted-multiplexed-extra-metric-line").read_text()


def before_last(text, mark, more=0):
    return text[:text.rindex(mark) + more]


# The whole text, where it is cut, an event, and its total in what is left.
CUTS = {
    "callgrind": (models.callgrind(RUN), "totals:", 0, "Ir", models.total(RUN)),
    "cachegrind": (models.cachegrind(RUN), "\nfl=", 1, "Ir", models.total(RUN) - LAST),
    "gprof": (models.gprof(RUN), "\n---", 1, "seconds", models.total(RUN)),
    "perf-script": (models.perf_script(RUN), " cycles:u:", 4, "cycles:u", models.total(RUN) - LAST),
    "folded": (models.folded(RUN), " ", 0, "samples", models.total(RUN) - LAST),
    "line-table": (models.line_table(RUN, ","), ",", -1, "Clockticks", models.total(RUN) - LAST),
    "perf-stat": (STAT, "       900,000,000", 0, "cycles:u", 6_000_000_000),
}
OUTPUTS = ["summary", "summary --format md", "top", "top --format md", "annotate",
           "annotate --format md", "report -o out.md", "report -o out.html", "report -o out/"]


def cut(name):
    return before_last(*CUTS[name][:3])


def shown(command, text, folder):
    (folder / "profile").write_text(text)
    words = command.split()
    done = linelight(*words, "profile", cwd=folder)
    if "-o" not in words:
        return done.stdout
    target = folder / words[-1]
    return (target / "index.html" if target.is_dir() else target).read_text()


@pytest.mark.parametrize("name", CUTS)
def test_a_cut_file_gives_what_is_whole_and_a_warning(name):
    whole, _, _, event, left = CUTS[name]
    linelight("summary", "-", "--strict", stdin=whole)
    assert totals("-", stdin=cut(name))[event] * (100 if name == "gprof" else 1) == left
    done = linelight("summary", "-", "--format", "json", stdin=cut(name))
    assert "cut short" in done.stderr and json.loads(done.stdout)["partial"]


@pytest.mark.parametrize("name", CUTS)
def test_strict_refuses_a_cut_file_and_writes_nothing(name, tmp_path):
    assert not linelight("summary", "-", "--strict", stdin=cut(name), status=2).stdout
    for target in ("out.html", "out/"):
        linelight("report", "-", "--strict", "-o", target, stdin=cut(name), cwd=tmp_path, status=2)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("command", OUTPUTS)
@pytest.mark.parametrize("name", ["callgrind", "folded"])
def test_every_output_is_marked_partial(name, command, tmp_path):
    marks = [shown(command, text, tmp_path).lower().count("partial")
             for text in (CUTS[name][0], cut(name))]
    assert marks[0] < marks[1]


def test_the_mark_survives_an_archive(tmp_path):
    (tmp_path / "profile").write_text(cut("callgrind"))
    linelight("archive", "profile", "-o", "run.tar.gz", cwd=tmp_path)
    assert "partial" in linelight("top", "run.tar.gz", cwd=tmp_path).stdout.lower()
    linelight("top", "run.tar.gz", "--strict", cwd=tmp_path, status=2)


@pytest.mark.parametrize("write, mark", [(models.callgrind, "fi="), (models.cachegrind, "fn=")])
def test_a_hole_in_the_middle_shows_in_the_closing_sum(write, mark):
    lines = write(RUN).split("\n")
    del lines[next(at + 1 for at, line in enumerate(lines) if line.startswith(mark))]
    done = linelight("summary", "-", stdin="\n".join(lines))
    assert str(models.total(RUN)) in done.stderr and "partial" in done.stdout.lower()


@pytest.mark.parametrize("write", [models.folded, models.perf_script])
def test_skipped_lines_are_counted(write):
    text = write(RUN[:6]) + "Segmentation fault, it seems\n" * 2 + write(RUN[6:])
    assert totals("-", stdin=text) == totals("-", stdin=write(RUN))
    first = write(RUN[:6]).count("\n") + 1
    message = linelight("summary", "-", "--strict", stdin=text, status=2).stderr
    assert f":{first}:" in message and "skipped 2 lines" in message


@pytest.mark.parametrize("text", [
    "events: Hits\n\nfl=a.c\nfn=f\n3 5\n\nfl=a.c\nfn=g\n",
    "creator: yappi\nevents: Ticks\nfl=a.py\nfn=f\n3 5\nfn=g\n",
    "events: wall_time\nfl=a.rb\nfn=f\n3 5\ncfl=b.rb\n",
], ids=["gperftools", "yappi", "any"])
def test_a_name_with_no_cost_after_it_shows_a_cut(text):
    assert "cut short" in linelight("summary", "-", stdin=text).stderr
