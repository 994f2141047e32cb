"""The layout check of `make lint` notices each kind of fault."""
import subprocess

import pytest

from harness import ROOT

CLEAN = {
    "docs/architecture.md": "| `parsers/low` | |\n| `annotate/middle` | |\n| `annotate/top` | |\n",
    "parsers/low/span.h": "int span_size(void);\n",
    "parsers/low/span.c": "int span_size(void)\n{\n}\n",
    "annotate/middle/a/one.h": '#include "parsers/low/span.h"\n',
    "annotate/middle/b/two.h": '#include "annotate/middle/a/one.h"\n',
    "annotate/top/main.c": '#include "annotate/middle/b/two.h"\n',
}


@pytest.mark.parametrize("files, fault", [
    ({}, ""),
    ({"annotate/middle/up.c": '#include "annotate/top/main.h"\n'}, "not in an earlier layer"),
    ({"annotate/other/x.c": ""}, "not in the table of layers"),
    ({"annotate/middle/a/back.c": '#include "annotate/middle/b/two.h"\n'}, "include each other"),
    ({"annotate/top/top_list.c": ""}, "repeats its folder's name"),
    ({f"annotate/top/m{n}.c": "" for n in range(16)}, "holds 17 modules"),
    ({"parsers/low/span.c": ""}, "its own file does not define"),
    ({"parsers/low/x.h": "static inline int rank(void)\n"}, "rank does not start with"),
    ({"annotate/top/x.c": 'producer_named("perf")'}, "ask for a trait"),
])
def test_each_rule(tmp_path, files, fault):
    for name, text in {**CLEAN, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = subprocess.run([ROOT / ".make/layout.py", tmp_path], capture_output=True, text=True)
    assert (done.returncode, len(done.stdout.splitlines())) == ((1, 1) if fault else (0, 0))
    assert fault in done.stdout
