"""Each path that has threads gives what one thread gives. `make test-races` runs this file too."""
import pytest

from harness import linelight, require, run
from samples import once
from test_perf_data import DWARF, recorded


@once
def many_units(folder):
    """A program of 20 units, and perf's text with a sample in each."""
    for number in range(20):
        (folder / f"unit{number}.c").write_text(
            f"int {f'part{number}' if number else 'main'}(void)\n{{\n    return {number};\n}}\n")
    run("gcc", "-g", "-no-pie", *sorted(folder.glob("*.c")), "-o", "parts", cwd=folder)
    rows = (line.split() for line in run("nm", folder / "parts").stdout.splitlines())
    text = "".join(f"parts 7 1.000000: 1 cycles:\n\t{row[0]} {row[2]}+0x0 ({folder}/parts)\n\n"
                   for row in rows if row[-1].startswith(("part", "main")))
    (folder / "perf.txt").write_text(text * 1000)


def exported(path, jobs):
    return linelight("export", path, "--to", "json", "--jobs", jobs).stdout


@pytest.mark.parametrize("flags", [DWARF + " -e cpu-clock:k", DWARF + " -z"])
def test_unwinding(flags):
    data, _ = recorded(flags, "")
    assert exported(data, 4) == exported(data, 1)


def test_scanning_text_and_reading_units():
    require("gcc")
    text = many_units() / "perf.txt"
    assert "unit19.c" in exported(text, 4) == exported(text, 1)


def test_a_history_of_archives(tmp_path):
    for n in range(1, 6):
        (tmp_path / "run.folded").write_text(f"main;work {n * 100}\n")
        linelight("archive", "run.folded", "-o", f"{n}.tar.gz", cwd=tmp_path)
    names = sorted(path.name for path in tmp_path.glob("*.tar.gz"))
    shown = [linelight("history", *names, "--jobs", jobs, cwd=tmp_path).stdout for jobs in (4, 1)]
    assert shown[0] == shown[1] and "500" in shown[0]
    (tmp_path / names[3]).write_bytes((tmp_path / names[3]).read_bytes()[:-200])
    assert names[3] in linelight("history", *names, "--jobs", 4, cwd=tmp_path, status=2).stderr


def test_writing_a_site(tmp_path):
    require("gcc")
    pages = []
    for jobs in 4, 1:
        site = tmp_path / str(jobs)
        linelight("report", "perf.txt", "-o", f"{site}/", "--jobs", jobs, cwd=many_units(),
                  env={"SOURCE_DATE_EPOCH": "1"})
        pages.append({page.relative_to(site): page.read_bytes() for page in site.rglob("*.html")})
    assert len(pages[0]) > 20 and pages[0] == pages[1]
