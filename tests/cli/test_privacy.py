"""What outputs must not give away, or make a CI runner do."""
import re

import pytest

from harness import linelight, run


def profile(*places, command="./prog"):
    body = "".join(f"fl={file}\nfn={name}\n1 10\n" for file, name in places)
    return f"# callgrind format\ncmd: {command}\nevents: Ir\n{body}"


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_an_ignored_file_is_published_only_if_it_is_source_code(here):
    run("git", "init", "-q")
    (here / ".gitignore").write_text(".env\n/build/\n")
    (here / "build").mkdir()
    files = {".env": "SECRET", "build/keys.json": "SECRET", "build/lexer.c": "generated",
             "build/stubs.py": "stubbed", "rules.txt": "tracked"}
    for name, word in files.items():
        (here / name).write_text(f"f {word}\n")
    (here / "link.c").symlink_to(".env")
    (here / "p").write_text(profile(*[(here / name, "f") for name in [*files, "link.c"]]))
    linelight("archive", "p", "-o", "run.tar.gz")
    linelight("report", "p", "-o", "a.html")
    outputs = [linelight(*words).stdout for words in (
        ["annotate", "p"], ["export", "p", "--to", "json"], ["export", "p", "--to", "xml"])]
    outputs += [(here / "a.html").read_text(), run("tar", "xzOf", "run.tar.gz").stdout]
    for text in outputs:
        assert "SECRET" not in text
        assert all(word in text for word in ("generated", "stubbed", "tracked"))
    assert ".env: warning: withheld" in linelight("annotate", "p").stderr


@pytest.mark.parametrize("home", ["/home/ann", "/Users/ann", "/srv/staff/ann"])
def test_pages_show_no_home_path(here, home):
    (here / "a.c").write_text('main() { get("/home/index"); }\n')
    (here / "p").write_text(profile(("a.c", "main"), (f"{home}/lib/b.c", f"lambda at {home}/b.c"),
                                    command=f"{home}/prog -I{home}/in --to={home} /x/home/page"))
    for *words, page in [("report", "p", "a.html"), ("report", "p", "a.md"),
                         ("diff", "p", "p", "d.html"), ("diff", "p", "p", "d.md"),
                         ("history", "p", "p", "h.html"), ("report", "p", "site/")]:
        linelight(*words, "-o", page, env={"HOME": "/srv/staff/ann"})
        pages = (here / page).rglob("*.html") if page == "site/" else [here / page]
        text = "".join(each.read_text() for each in pages).replace("\\~", "~")
        assert home not in text and "~/prog -I~/in --to=~ /x/home/page" in text, page
        assert "/home/index" in text or words[0] != "report"


@pytest.mark.parametrize("blank", ["", "  ", "\u00a0"])
def test_no_line_starts_with_a_workflow_command(here, blank):
    bait = f"{blank}::error::x"
    (here / f"{bait}.c").write_text(f"{bait}\n")
    (here / "notes.md").write_text(f"{bait}\n\n## function {bait}\n{bait}\n\n    {bait}\n")
    (here / "p").write_text(profile((f"{bait}.c", bait), command=bait))
    (here / "q").write_text(profile((f"{bait}.c", bait), (f"{bait}.h", "g"), command=bait))
    linelight("archive", "p", "-o", f"{bait}.zip", "--label", bait)
    views = [["summary", "p"], ["top", "p", "--by", "file"], ["diff", f"{bait}.zip", "q"],
             ["annotate", "p", "--notes", "notes.md"], ["history", f"{bait}.zip", "q"],
             ["check", "p", "--budget", "Ir 1", "--budget", f"{bait} 1"], ["top", f"a\n{bait}"]]
    for words in [view + ["--format", form] for view in views for form in ("text", "md")] + [
            ["verify", f"{bait}.zip"]]:
        done = linelight(*words, status=None)
        assert "::error::x" in done.stdout + done.stderr, words
        assert not re.search(r"^\s*::", done.stdout + done.stderr, re.M), words
