"""The manual's commands and templates are run as they are written, and its links are followed."""
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from harness import LINELIGHT, ROOT, linelight, run
from pages import read_page

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def run_page(page, folder):
    """Runs the page's shell blocks in order, and returns what each printed."""
    path = f"{Path(LINELIGHT).parent}{os.pathsep}{os.environ['PATH']}"
    return [run("sh", "-ec", block, cwd=folder, env={"PATH": path}).stdout
            for block in blocks(page, "sh")]


def copy_of_example(name, folder):
    return shutil.copytree(DOCS / "examples" / name, folder / name,
                           ignore=shutil.ignore_patterns("out"))


@pytest.fixture(scope="module")
def cache_run(tmp_path_factory):
    folder = copy_of_example("cache", tmp_path_factory.mktemp("docs"))
    run("cc", "-O1", "-g", "-fno-inline", "orders.c", "-o", "orders", cwd=folder)
    linelight("record", "--with", "callgrind,cachegrind", "-o", "run", "--", "./orders", cwd=folder)
    return folder / "run"


@pytest.fixture
def recorded(cache_run, tmp_path):
    shutil.copytree(cache_run, tmp_path / "run")
    return tmp_path


def test_the_tutorial_shows_what_it_says(tmp_path):
    find, explain, _, compare, archive = run_page(DOCS / "tutorial.md",
                                                  copy_of_example("words", tmp_path))
    assert re.search(r"words\.cpp:36 .* in std::vector::~?vector", find)
    assert "Allocating and freeing" in find
    assert re.search(r" 36 .*count_of_length.*-> std::vector::vector", explain, re.S)
    assert re.search(r"^\+ +21 .*const Words &words", compare, re.M)
    assert re.search(r"better +words\.cpp:36", compare) and "1 budget met" in compare
    assert "by value" in archive and "by reference" in archive


def test_the_examples_of_reports_and_notes(recorded):
    (recorded / "notes.md").write_text(blocks(DOCS / "reports.md", "markdown")[0])
    printed = run_page(DOCS / "reports.md", recorded)
    assert "postage[pick];\n  | Stands under line 28." in printed[-1]
    assert "https://host/repo/blob/" in (recorded / "comment.md").read_text()
    listing = linelight("annotate", "run", "--notes", "notes.md", "--strict", cwd=recorded).stdout
    assert listing.count("| Stands under") == 3


def test_the_template_recipes(recorded):
    recipe = r"^`(\w+/html/[\w.]+)`.*?^```\w+\n(.*?)^```"
    for name, text in re.findall(recipe, (DOCS / "templates.md").read_text(), re.M | re.S):
        (recorded / name).parent.mkdir(parents=True, exist_ok=True)
        (recorded / name).write_text(text)
    run_page(DOCS / "templates.md", recorded)
    pages = list((recorded / "site").rglob("*.html"))
    assert len(pages) > 1
    for path in pages:
        text = read_page(path).text
        assert "Orchard Labs" in text and "by the performance team" in text
        assert "--accent: teal" in path.read_text()
    assert re.search(r"<li>fill_catalogue: \d+\.\d%</li>", (recorded / "brief.html").read_text())


def test_exported_templates_give_the_same_report_and_a_fault_names_its_line(recorded):
    linelight("templates", "look", cwd=recorded)
    linelight("report", "run", "-o", "a.html", cwd=recorded)
    linelight("report", "run", "-o", "b.html", "--templates", "look", cwd=recorded)
    whole = (recorded / "a.html").read_bytes()
    assert (recorded / "b.html").read_bytes() == whole
    for fault in ("\n{{titel}}", "\n{{#title}}"):
        (recorded / "look/html/footer.mustache").write_text(fault)
        done = linelight("report", "run", "-o", "b.html", "--templates", "look", cwd=recorded,
                         status=2)
        assert "look/html/footer.mustache:2: " in done.stderr
        assert (recorded / "b.html").read_bytes() == whole


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_shown_is_accepted(page, tmp_path):
    """Most name files that only the reader has, so those may fail, but never over their usage."""
    for block in blocks(page, "(?:sh|console|yaml)"):
        for line in re.findall(r"\blinelight ([a-z]+ [^|>;&\n]*)", block.replace("\\\n", " ")):
            done = linelight(*shlex.split(line, comments=True), cwd=tmp_path, status=None)
            assert done.returncode in (0, 2), (line, done.stderr)
            assert not re.search("--help|unknown command", done.stderr), (line, done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(), flags=re.S)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in readme] == []
