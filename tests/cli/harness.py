"""Runs the program under test, and the compilers and profilers that make its inputs."""
import csv
import functools
import os
import shutil
import subprocess
import tempfile
from decimal import Decimal
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests" / "fixtures"
LINELIGHT = os.environ.get("LINELIGHT", str(ROOT / "build" / "linelight"))


def run(*command, status=0, cwd=None, env=None, stdin=b""):
    """Returns the finished process with its output as text. status=None accepts any status."""
    done = subprocess.run(
        [str(word) for word in command], cwd=cwd, capture_output=True,
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        env={**os.environ, "DEBUGINFOD_URLS": "", **(env or {})})
    done.stdout = done.stdout.decode(errors="surrogateescape")
    done.stderr = done.stderr.decode(errors="surrogateescape")
    assert status is None or done.returncode == status, (done.returncode, command, done.stderr)
    return done


def linelight(*arguments, **options):
    return run(LINELIGHT, *arguments, **options)


def parse_tsv(text):
    return list(csv.DictReader(text.split("\n"), delimiter="\t", quoting=csv.QUOTE_NONE))


def table(*arguments, **options):
    """The rows of a command's TSV output, as dictionaries."""
    return parse_tsv(linelight(*arguments, "--format", "tsv", **options).stdout)


def totals(*arguments, **options):
    """{event: total} from `summary`, leaving out events that were not counted."""
    rows = table("summary", *arguments, **options)
    return {row["event"]: Decimal(row["total"]) for row in rows if row["total"]}


def _sum_by(rows, key, column):
    sums = {}
    for row in rows:
        if row[column]:
            sums[key(row)] = sums.get(key(row), 0) + Decimal(row[column])
    return sums


def by_function(*arguments, column="self", **options):
    """{function: figure} from `top`."""
    rows = table("top", *arguments, "--limit", "0", **options)
    return _sum_by(rows, lambda row: row["function"], column)


def by_line(*arguments, column="self", **options):
    """{(file, line): figure} from `top --by line`. Cost without a line is under ("", 0)."""
    rows = table("top", *arguments, "--by", "line", "--limit", "0", **options)
    return _sum_by(rows, lambda row: (row["file"], int(row["line"] or 0)), column)


def line_of(path, text):
    """The number of the one line of a source file that holds the text."""
    lines = Path(path).read_text().split("\n")
    (number,) = [number for number, line in enumerate(lines, 1) if text in line]
    return number


def require(*tools):
    """Skips the test for a missing program. Under .ci/run that is a failure."""
    for tool in tools:
        if not shutil.which(tool):
            pytest.skip(f"{tool} is not installed")


MACHINE_LACKS = "not possible here: "


def skip_as_impossible(reason):
    """For what no package can supply, such as a permission. The only skip that .ci/run allows."""
    __tracebackhide__ = True
    pytest.skip(MACHINE_LACKS + reason)


PERF_RECORD = ["perf", "record", "-q", "-N", "-e", "cpu-clock:u"]


@functools.lru_cache(maxsize=None)
def perf_can_record():
    with tempfile.TemporaryDirectory() as folder:
        return bool(shutil.which("perf")) and not run(
            *PERF_RECORD, "true", cwd=folder, status=None).returncode


def require_perf():
    require("perf")
    if not perf_can_record():
        skip_as_impossible("perf cannot record")
