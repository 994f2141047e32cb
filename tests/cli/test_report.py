"""Reports as a site, a single page and Markdown. tests/browser drives the pages' scripts."""
import os
import re
import resource
import subprocess
import zipfile

import pytest

from harness import FIXTURES, LINELIGHT, linelight, run
from orchard import CALLGRIND, SOURCE, plant
from pages import Page, assert_sound, read_page

ALL = ["callgrind.out", "cachegrind.out", "perf.txt"]
FORGE = "https://forge.example/r/blob/{commit}/{path}#L{line}"


@pytest.fixture
def folder(tmp_path):
    return plant(tmp_path)


def report(folder, output, *arguments, **options):
    linelight("report", *(arguments or ALL), "-o", output, cwd=folder, **options)
    return folder / output


def rendered(path):
    return Page(run("cmark-gfm", "-e", "table", "-e", "autolink", "--unsafe", path).stdout)


def contents(site):
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def many_files(folder, count, lines=60):
    profile = ["events: Ir"]
    for file in range(count):
        name = f"unit{file}.c"
        (folder / name).write_text(
            f"void work{file}(void)\n" + f"    step(); /* {'x' * 90} */\n" * lines)
        profile += [f"fl={name}", f"fn=work{file}"]
        profile += [f"{line} {file + line}" for line in range(2, lines + 2)]
    (folder / "many.out").write_text("\n".join(profile) + "\n")
    return "many.out"


def test_a_site_has_a_page_for_each_source_with_an_anchor_for_each_line(folder):
    site = report(folder, "deep/er/site/")
    page = read_page(site / "source/src-orchard.c.html")
    assert page.rows["L12"][:2] == ["44.0%", "400"]  # With 40 in a library.
    assert page.rows["L12"][-1].strip() == "sum += weigh(tree) + carry(tree);"
    assert {f"L{n}" for n in range(1, SOURCE.count("\n") + 1)} | {"fn-pick"} <= set(page.ids)
    assert read_page(site / "source/src-basket.h.html").rows["L3"][1] == "100"
    assert_sound(*site.rglob("*.html"))


def test_a_single_page_needs_no_other_file(folder):
    path = report(folder, "out/one.html", *ALL, "--title", "Äpfel & Birnen")
    page = read_page(path)
    assert "Äpfel & Birnen" in page.text and page.rows["src-orchard.c:5"][1] == "200"
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert_sound(path)


def test_a_flame_graph_from_arcs_says_that_it_is_an_estimate(folder):
    assert "An estimate" in read_page(report(folder, "a.html", "callgrind.out")).text
    from_stacks = read_page(report(folder, "b.html", "perf.txt")).text
    assert "An estimate" not in from_stacks and "weigh: 96.8%, about 60 samples" in from_stacks


def test_the_call_graph_is_there_only_where_dot_is(folder):
    assert "call-graph" in read_page(report(folder, "a.html")).ids
    assert "call-graph" not in read_page(report(folder, "b.html", env={"PATH": "/nowhere"})).ids


def test_sampled_figures_show_their_samples(folder):
    path = report(folder, "a.html", "perf.txt")
    assert read_page(path).rows["src-orchard.c:11"][0] == "3.2% n=2"
    assert re.search(r'few"[^>]*>3\.2%', path.read_text())
    assert not re.search(r'few"[^>]*>96\.8%', path.read_text())


@pytest.mark.parametrize("name, expected", [
    ("gprof/cycle-as-a-whole", ["answer", "gmon.out"]),
    ("folded/crlf-repeats-and-recursion", ["dive", "perf script"]),
    ("perf-stat/decimal-comma-dot-grouping", ["3,613,500,000", "linelight record"]),
    ("callgrind/inlined-file-switches", ["grind.c:30", "--source-dir"]),
    ("line-table/pasted-with-prose", ["v[i] = v[i] * k;"])])
def test_a_profile_without_lines_or_sources_gets_a_useful_report(tmp_path, name, expected):
    case = FIXTURES / "cases" / name
    texts = [read_page(report(tmp_path, "a.html", case)).text,
             rendered(report(tmp_path, "a.md", case)).text]
    assert all(word in text for word in expected for text in texts)
    assert_sound(tmp_path / "a.html", *report(tmp_path, "site/", case).rglob("*.html"))


def test_a_partial_profile_is_marked_on_every_page(folder):
    (folder / "cut.out").write_text(CALLGRIND[:CALLGRIND.index("ob=/lib/libc.so.6\nfl")])
    pages = [report(folder, "a.html", "cut.out")]
    pages += report(folder, "site/", "cut.out").rglob("*.html")
    assert all("Partial" in read_page(path).text for path in pages)
    assert "Partial" in report(folder, "a.md", "cut.out").read_text()


def test_markdown_renders_as_tables_and_aligned_excerpts_that_link_to_a_forge(folder):
    page = rendered(report(folder, "a.md", *ALL, "--source-url", FORGE))
    assert page.tags.count("table") >= 5 and "pre" in page.tags
    assert "https://forge.example/r/blob/HEAD/src/orchard.c#L12" in page.links
    assert re.search(r"### +44.0% +400 .* 12 {10}sum \+= weigh", page.text)


def test_source_links_name_the_commit_and_the_path_in_the_work_tree(folder):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(*git, "init", "-q", cwd=folder)
    run(*git, "commit", "-q", "--allow-empty", "-m", "start", cwd=folder)
    commit = run(*git, "rev-parse", "HEAD", cwd=folder).stdout.strip()
    path = report(folder, "a.html", *ALL, "--source-url", FORGE, "--source-dir", "src")
    assert f"https://forge.example/r/blob/{commit}/src/orchard.c#L12" in read_page(path).links


def test_markdown_stays_within_a_comment_and_says_what_it_left_out(tmp_path):
    profile = many_files(tmp_path, 30)
    short = report(tmp_path, "a.md", profile).read_bytes()
    assert len(short) <= 65536 and b"--full" in short and b"work29" in short
    assert report(tmp_path, "b.md", profile, "--full").read_text().count("step();") > 30 * 60
    (tmp_path / "notes.md").write_text("A long story.\n\n" * 6000)
    with_notes = report(tmp_path, "c.md", profile, "--notes", "notes.md").read_bytes()
    assert len(with_notes) <= 65536 and b"notes were left out" in with_notes


def test_a_large_single_page_says_what_it_left_out(tmp_path):
    profile = many_files(tmp_path, 100)
    path = report(tmp_path, "a.html", profile)
    page = read_page(path)
    assert "unit99.c:61" in page.ids and "unit0.c:2" not in page.ids and "left out" in page.text
    assert_sound(path)
    assert "unit0.c:2" in read_page(report(tmp_path, "b.html", profile, "--full")).ids


def test_notes_stand_beside_the_code_without_raw_html_or_script_links(folder):
    (folder / "notes.md").write_text(
        "Обзор <img src=x> [run](javascript:alert(1)) [ok](https://example.org/)\n\n"
        "## orchard.c:5\nThe **weight**.\n\n## function memset\nFrom the library.\n")
    arguments = [*ALL, "--notes", "notes.md"]
    for page in (read_page(report(folder, "a.html", *arguments)),
                 rendered(report(folder, "a.md", *arguments))):
        assert "Обзор <img src=x>" in page.text and "From the library." in page.text
        assert 0 < page.text.index("The weight.") - page.text.rindex("return apple * 3;") < 200
        assert "img" not in page.tags and "https://example.org/" in page.links
        assert not any("javascript" in link for link in page.links)


def test_users_text_stays_text(folder):
    nasty = "</script><marquee a='\"'>|`` ```` \x1b[31m"
    (folder / "src/orchard.c").write_text(SOURCE.replace("apple * 3;", "apple * 3; " + nasty))
    (folder / "callgrind.out").write_text(
        CALLGRIND.replace("=memset", "=" + nasty).replace("./orchard 100", nasty)
        .replace("events: Ir", "events: <marquee>").replace("/lib/libc", "/lib/" + nasty))
    arguments = ["callgrind.out", "--title", nasty]
    site = report(folder, "site/", *arguments)
    paths = [report(folder, "a.html", *arguments), *site.rglob("*.html")]
    markdown = rendered(report(folder, "a.md", *arguments))
    for page in [markdown, *map(read_page, paths)]:
        assert "marquee" not in page.tags and "\x1b" not in page.text
    for before in ("Command: ", "apple * 3; ", "callgrind: "):
        assert before + nasty[:-6] in markdown.text
    assert_sound(*paths)


def test_page_names_stay_inside_the_site_and_never_collide(tmp_path):
    names = ["a/b.c", "a-b.c", "A-B.c", "a b.c", "ü.c", "ö.c", "index", "../up.c", "x" * 200 + ".c"]
    work = tmp_path / "work"
    (work / "a").mkdir(parents=True)
    profile = "events: Ir\n"
    for number, name in enumerate(names):
        (work / name).write_text(f"int unique{number};\n")
        profile += f"fl={work / name}\nfn=unique{number}\n1 5\n"
    (work / "profile").write_text(profile)
    site = report(work, "site/", "profile", "--source-dir", "..")
    pages = list((site / "source").iterdir())
    assert len({path.name.lower() for path in pages}) == len(names)
    assert len({read_page(path).rows["L1"][-1] for path in pages}) == len(names)
    assert all(site in path.parents for path in tmp_path.rglob("*.html"))
    assert_sound(*site.rglob("*.html"))


def test_a_site_removes_its_own_stale_pages_and_nothing_else(folder):
    site = report(folder, "site/")
    (site / "mine.html").write_text("mine")
    (site / "source/copy.html").write_bytes((site / "source/src-basket.h.html").read_bytes())
    report(folder, "site/", "cachegrind.out")
    assert sorted(path.name for path in (site / "source").iterdir()) == [
        "copy.html", "src-orchard.c.html"]
    assert (site / "mine.html").read_text() == "mine"


def test_a_site_does_not_replace_the_users_own_index(folder):
    (folder / "www").mkdir()
    (folder / "www/index.html").write_text("my home page")
    done = linelight("report", *ALL, "-o", "www/", cwd=folder, status=2)
    assert "index.html" in done.stderr
    assert list(contents(folder / "www").values()) == [b"my home page"]


@pytest.mark.parametrize("output", ["out/site/", "out/a.html", "out/a.md"])
def test_a_failed_write_leaves_the_earlier_report_whole(folder, output):
    report(folder, output, "perf.txt")
    before = contents(folder / "out")
    done = subprocess.run(
        [LINELIGHT, "report", *ALL, "-o", output], cwd=folder, capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert done.returncode == 2 and b"cannot write" in done.stderr
    assert contents(folder / "out") == before


def test_a_site_is_the_same_at_any_number_of_jobs(tmp_path):
    profile = many_files(tmp_path, 12)
    sites = [contents(report(tmp_path, f"{jobs}/", profile, "--jobs", jobs)) for jobs in (1, 5)]
    assert sites[0] == sites[1] and len(sites[0]) > 12


def test_nothing_is_read_from_outside_the_source_folders(tmp_path):
    (tmp_path / "secret.c").write_text("int password;\n")
    work = tmp_path / "work"
    work.mkdir()
    os.symlink(tmp_path / "secret.c", work / "link.c")
    paths = [tmp_path / "secret.c", "../secret.c", "link.c"]
    (work / "profile").write_text(
        "events: Ir\n" + "".join(f"fl={path}\nfn=password\n1 5\n" for path in paths))
    assert "int password" not in read_page(report(work, "a.html", "profile")).text


def test_timings_beside_profiles_become_a_section_of_reports_and_archives(folder):
    (folder / "times.txt").write_text("before: 30 ms\nafter: 10 ms\n")
    linelight("archive", "callgrind.out", "times.txt", "-o", "run.zip", cwd=folder)
    for inputs in (["callgrind.out", "times.txt"], ["run.zip"]):
        assert "3.0x faster" in read_page(report(folder, "a.html", *inputs)).text
        assert "3.0x faster" in rendered(report(folder, "a.md", *inputs)).text
    assert_sound(folder / "a.html")


@pytest.mark.parametrize("output, start, end", [
    ("one.html", "Hottest lines", "</table>"), ("one.md", "Hot lines", "Listings")])
def test_hottest_lines_have_library_lines_only_if_they_are_costly(folder, output, start, end):
    linelight("report", "library.out", "-o", output, cwd=folder)
    hottest = (folder / output).read_text().split(start)[1].split(end)[0]
    assert re.findall(r">?(\w+\.[ch]:\d+)[< ]", hottest) == [
        "orchard.c:12", "sort.h:50", "orchard.c:9", "orchard.c:38"]
    assert (">no source<" if output == "one.html" else "(in sort)") in hottest


def test_the_flame_graph_starts_at_main(folder):
    linelight("report", "library.out", "-o", "one.html", cwd=folder)
    frames = re.findall(r'y="(\d+)" width="([\d.]+)%" height="19"><title>([^:]+)',
                        (folder / "one.html").read_text())
    assert [(int(y), float(width), name) for y, width, name in frames] == [
        (0, 100, "all"), (20, 100, "main"), (40, 99, "pick"), (60, 30, "sort")]


def test_a_function_that_starts_in_a_system_header_has_its_heading_in_its_own_file(folder):
    linelight("report", "library.out", "-o", "site/", cwd=folder)
    assert 'id="fn-pick"' in (folder / "site/source/src-orchard.c.html").read_text()


@pytest.mark.parametrize("deep, rows", [(1, 25), (50, 61)])
def test_a_deep_sliver_does_not_stretch_the_flame_graph(tmp_path, deep, rows):
    stack = ";".join(f"f{depth}" for depth in range(60))
    (tmp_path / "stacks").write_text(f"f0 {100 - deep}\n{stack} {deep}\n")
    linelight("report", "stacks", "-o", "one.html", cwd=tmp_path)
    page = (tmp_path / "one.html").read_text()
    assert f'class="frames" width="100%" height="{rows * 20}"' in page
    assert ("The deepest frames are left out" in page) == (rows < 61)


@pytest.mark.parametrize("operands, subject", [("./orchard 100", "orchard"), ("-p 7", "perf.txt")])
def test_a_perf_report_is_named_after_the_program(folder, operands, subject):
    samples = (folder / "perf.txt").read_text()
    (folder / "perf.txt").write_text(f"# cmdline : /usr/bin/perf record -g {operands}\n{samples}")
    text = linelight("report", "perf.txt", "--format", "md", cwd=folder).stdout
    assert text.startswith(f"# Profile of {subject}\n")


def test_a_line_tables_title_is_not_repeated_as_a_function(tmp_path):
    (tmp_path / "table.txt").write_text(
        "Before\n\nAddress\tLine\tClockticks\tSource\n\t1\t5\tfirst;\n\t2\t7\tsecond;\n")
    linelight("report", "table.txt", "-o", "one.html", cwd=tmp_path)
    page = (tmp_path / "one.html").read_text()
    assert "<h2>Before</h2>" in page
    assert 'id="functions"' not in page and 'class="card"' not in page


def test_a_format_does_not_go_with_a_folder(folder):
    refused = linelight("report", "callgrind.out", "--format", "md", "-o", "site/", cwd=folder,
                        status=2)
    assert "is a folder" in refused.stderr
    assert not (folder / "site").exists()


def test_the_call_graph_starts_at_main(folder):
    start = "fn=_start\n0x1000 0 1\ncfi=/build/src/orchard.c\ncob=/build/orchard\ncfn=main\n"
    (folder / "callgrind.out").write_text(CALLGRIND.replace(
        "totals: 1000", start + "calls=1 0x1200 37\n0x1000 0 1000\ntotals: 1001"))
    graphs = [linelight("export", "callgrind.out", "--to", "dot", *limit, cwd=folder).stdout
              for limit in ([], ["--limit", "0"])]
    assert "main" in graphs[0] and "_start" not in graphs[0] and "_start" in graphs[1]


def test_a_warning_is_in_both_reports_of_an_archive_once(folder):
    (folder / "notes.md").write_text("## function absent\nLost.\n")
    done = linelight("archive", "callgrind.out", "--notes", "notes.md", "-o", "a.zip", cwd=folder)
    assert done.stderr.count("matches nothing") == 1
    with zipfile.ZipFile(folder / "a.zip") as archive:
        for name in ("report.html", "report.md"):
            assert archive.read(f"linelight-run/{name}").count(b"matches nothing") == 1


def test_a_single_page_completes_no_file_before_a_costlier_one(tmp_path):
    profile = "events: Ir\n"
    for name, lines, cost in [("hot.c", 2000, 60), ("warm.c", 2000, 36), ("cool.c", 400, 4)]:
        (tmp_path / name).write_text("step();\n" * lines)
        profile += f"fl={name}\nfn={name[:-2]}\n200 {cost}\n"
    (tmp_path / "profile").write_text(profile)
    ids = set(read_page(report(tmp_path, "a.html", "profile")).ids)
    assert {"hot.c:2000", "warm.c:200", "cool.c:200"} <= ids
    assert not {"warm.c:2000", "cool.c:400"} & ids
