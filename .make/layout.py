#!/usr/bin/env python3
"""Checks parsers/ and annotate/ against the layout rules of docs/architecture.md.

usage: layout.py [ROOT]
The order of the layers is that of the table on that page.
"""
import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

MOST_MODULES = 16
# Only what runs a profiler or reads its files may ask for one by name.
NAMING_PRODUCERS = ("parsers/", "annotate/record/", "annotate/symbols/gmon/")
# The tests of single characters in span.h read better bare.
BARE_NAMES = re.compile(r"is_(digit|letter|alphanumeric|word_character|blank)|hex_digit")

Sources = dict[Path, str]


def layer_of(path: Path) -> str:
    return "/".join(path.parts[:2])


def includes(text: str) -> list[Path]:
    return [Path(name) for name in re.findall(r'^#include "(.*)"', text, re.M)]


def check_layers(sources: Sources, layers: list[str]) -> Iterator[str]:
    for path, text in sources.items():
        if layer_of(path) not in layers:
            yield f"{path}: its folder is not in the table of layers"
            continue
        allowed = layers[:layers.index(layer_of(path)) + 1]
        for header in includes(text):
            if layer_of(header) not in allowed:
                yield f"{path}: includes {header}, which is not in an earlier layer"


def check_cycles(sources: Sources) -> Iterator[str]:
    """A folder and one inside it are one piece, and may include each other."""
    needs = defaultdict(set)
    for path, text in sources.items():
        for other in (header.parent for header in includes(text)):
            if not path.is_relative_to(other) and not other.is_relative_to(path.parent):
                needs[str(path.parent)].add(str(other))
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        yield "folders include each other: " + " <- ".join(error.args[1])


def check_folders(sources: Sources) -> Iterator[str]:
    modules = defaultdict(set)
    for path in sources:
        modules[path.parent].add(path.stem)
        if f"{path.stem}_".startswith(f"{path.parent.name}_"):
            yield f"{path}: repeats its folder's name"
    for folder, names in modules.items():
        if len(names) > MOST_MODULES:
            yield f"{folder}: holds {len(names)} modules, and {MOST_MODULES} is the most"


def is_word_of(word: str, header: Path) -> bool:
    """Endings may differ, as in build_text from builder.h."""
    words = re.split("[/_]", str(Path(*header.with_suffix("").parts[1:])))
    return any(other.startswith(word) and len(word) > 2 or word.startswith(other.rstrip("s"))
               for other in words)


def check_headers(sources: Sources) -> Iterator[str]:
    for header in (path for path in sources if path.suffix == ".h"):
        own = sources.get(header.with_suffix(".c"), "")
        pattern = r"^(?!#|typedef)([A-Za-z][^(={;\n]*?)\b(\w+)\("
        for start, name in re.findall(pattern, sources[header], re.M):
            inline = start.startswith(("static", "SCANNER"))
            if not inline and not re.search(rf"^(\w.*\W)?{name}\(", own, re.M):
                yield f"{header}: declares {name}, which its own file does not define"
            if not is_word_of(name.split("_")[0], header) and not BARE_NAMES.fullmatch(name):
                yield f"{header}: {name} does not start with a word of its path"


def check_producers(sources: Sources) -> Iterator[str]:
    for path, text in sources.items():
        if "producer_named(" in text and not str(path).startswith(NAMING_PRODUCERS):
            yield f"{path}: asks for a producer by name; ask for a trait"


def main(root: Path) -> int:
    sources = {path.relative_to(root): re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.S)
               for top in ("parsers", "annotate") for path in sorted((root / top).rglob("*.[ch]"))}
    page = (root / "docs/architecture.md").read_text()
    layers = re.findall(r"^\| `((?:parsers|annotate)/\w+)` \|", page, re.M)
    faults = [*check_layers(sources, layers), *check_cycles(sources), *check_folders(sources),
              *check_headers(sources), *check_producers(sources)]
    print(*faults, sep="\n", end="\n" if faults else "")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else ".")))
