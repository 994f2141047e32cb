"""Reads HTML reports without a browser."""
from html.parser import HTMLParser
from urllib.parse import unquote

from harness import run


class Page(HTMLParser):
    """The tags, ids, links and text of a page. `rows` has the text of each row with an id."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.ids, self.links, self.rows, self.text = [], [], [], {}, ""
        self._row = None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self.tags.append(tag)
        self.ids += [attributes["id"]] if "id" in attributes else []
        self.links += filter(None, map(attributes.get, ("href", "src", "xlink:href")))
        if tag == "tr":
            self._row = self.rows.setdefault(attributes["id"], []) if "id" in attributes else None
        elif tag == "td" and self._row is not None:
            self._row.append("")

    def handle_endtag(self, tag):
        if tag == "tr":
            self._row = None

    def handle_data(self, data):
        if self.lasttag not in ("script", "style"):
            self.text += data
        if self._row:
            self._row[-1] += data


def read_page(path):
    return Page(path.read_text(encoding="utf-8"))


def assert_sound(*paths):
    """Ids are unique, every link leads to a page and an id that exist, and tidy finds no error."""
    pages = {path.resolve(): read_page(path) for path in paths}
    for path, page in pages.items():
        assert len(page.ids) == len(set(page.ids)), path
        for link in page.links:
            if link.startswith(("https://", "data:")):
                continue
            name, _, anchor = map(unquote, link.partition("#"))
            target = (path.parent / name).resolve() if name else path
            assert target.is_file(), (path, link)
            assert not anchor or anchor in pages[target].ids, (path, link)
        tidied = run("tidy", "-q", "-e", path, status=None)
        assert tidied.returncode < 2, tidied.stderr
