"""archive and verify, and saved runs as input."""
import gzip
import hashlib
import io
import os
import random
import resource
import shutil
import signal
import socket
import subprocess
import tarfile
import time
import zipfile
from xml.etree import ElementTree

import pytest

from harness import FIXTURES, LINELIGHT, ROOT, by_line, linelight, run, table, totals

KINDS = ["tar.gz", "tar.zst", "zip"]
TOP = "linelight-run/"
SOURCE = "int f(void)\n{\n    return g() < 2;\n}\n"
PROFILE = "# callgrind format\ncmd: ./a\nevents: Ir\nfl=src/a.c\nfn=f\n1 5\n3 70\ntotals: 75\n"
CASES = sorted(path for path in (FIXTURES / "cases").glob("*/*"))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    folder = tmp_path / "project"
    (folder / "src").mkdir(parents=True)
    (folder / "src/a.c").write_text(SOURCE)
    (folder / "src/secret.c").write_text("not in the profile\n")
    (folder / "callgrind.out").write_text(PROFILE)
    monkeypatch.chdir(folder)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    return folder


def members_of(path):
    """{name below the top folder: bytes}, as read by other programs than ours."""
    if str(path).endswith(".zip"):
        with zipfile.ZipFile(path) as archive:
            found = {name: archive.read(name) for name in archive.namelist()}
    else:
        if str(path).endswith(".zst"):
            run("zstd", "-qdf", path, "-o", f"{path}.tar")
            path = f"{path}.tar"
        with tarfile.open(path) as archive:
            found = {entry.name: archive.extractfile(entry).read() for entry in archive}
    assert all(name.startswith(TOP) for name in found)
    return {name[len(TOP):]: content for name, content in found.items()}


def archived(*arguments, to="run.tar.gz", **options):
    linelight("archive", *(arguments or ["callgrind.out"]), "-o", to, **options)
    return members_of(to)


def repack(members, *more, path="other.tar"):
    with tarfile.open(path, "w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(TOP + name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
        for entry in more:
            archive.addfile(entry)
    return path


@pytest.mark.parametrize("limit", ["ZIP64_LIMIT", "ZIP_FILECOUNT_LIMIT"])
@pytest.mark.parametrize("last_record_defers", [False, True])
def test_a_zip64_is_read(project, monkeypatch, limit, last_record_defers):
    members = archived()
    monkeypatch.setattr(zipfile, limit, 1)
    with zipfile.ZipFile("wide.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(TOP + name, content)
    whole = (project / "wide.zip").read_bytes()
    assert b"PK\6\6" in whole
    if last_record_defers:
        whole = whole[:-14] + b"\xff" * 12 + whole[-2:]
    (project / "wide.zip").write_bytes(whole)
    linelight("verify", "wide.zip")
    assert linelight("top", "wide.zip").stdout == linelight("top", "run.tar.gz").stdout
    for damaged in (whole[:-1], whole + b"x", whole[:-98] + b"x" + whole[-98:]):
        (project / "wide.zip").write_bytes(damaged)
        assert "cut short" in linelight("verify", "wide.zip", status=None).stderr


def provenance(members):
    return ElementTree.fromstring(members["manifest.xml"]).find("provenance").attrib


def assert_valid(xml, schema):
    run("xmllint", "--noout", "--relaxng", ROOT / "docs/schemas" / schema, "-", stdin=xml)


def assert_refused(path, message):
    assert message in linelight("verify", path, status=1).stderr
    done = linelight("top", path, status=2)
    assert message in done.stderr and not done.stdout


@pytest.mark.parametrize("kind", KINDS)
def test_an_archive_holds_everything_and_lists_it(kind, project):
    (project / "notes.md").write_text("Why it is slow.\n")
    members = archived("callgrind.out", "--notes", "notes.md", "--label", "a <b>", to=f"r.{kind}")
    assert list(members) == ["manifest.xml", "run.xml", "sources/src/a.c", "notes.md",
                             "inputs/callgrind.out", "report.html", "report.md"]
    assert members["sources/src/a.c"].decode() == SOURCE
    assert members["inputs/callgrind.out"].decode() == PROFILE
    assert members["notes.md"] == b"Why it is slow.\n"
    assert provenance(members)["label"] == "a <b>"
    assert provenance(members)["command"] == "./a"
    assert_valid(members["run.xml"], "run.rng")
    assert_valid(members["manifest.xml"], "manifest.rng")
    manifest = ElementTree.fromstring(members.pop("manifest.xml"))
    assert {entry.get("name"): entry.get("sha256") for entry in manifest.iter("member")} == {
        name: hashlib.sha256(content).hexdigest() for name, content in members.items()}
    assert "OK" in linelight("verify", f"r.{kind}").stdout


@pytest.mark.parametrize("kind", KINDS)
def test_it_reads_the_same_with_the_project_gone(kind, project):
    listing = linelight("annotate", "callgrind.out").stdout
    assert "return g() < 2;" in listing
    linelight("archive", "callgrind.out", "-o", f"../r.{kind}")
    os.chdir("..")
    shutil.rmtree(project)
    assert linelight("annotate", f"r.{kind}").stdout == listing
    with open(f"r.{kind}", "rb") as file:
        assert by_line("-", stdin=file.read()) == {("src/a.c", 1): 5, ("src/a.c", 3): 70}
    assert os.listdir() == [f"r.{kind}"]


@pytest.mark.parametrize("case", CASES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_kind_of_profile_keeps_its_figures(case):
    assert_valid(archived(case)["run.xml"], "run.rng")
    assert table("summary", "run.tar.gz") == table("summary", case)
    if case.parent.name != "perf-stat":
        for by in "function", "line":
            options = "--by", by, "--limit", "0", "--event", "all"
            assert table("top", "run.tar.gz", *options) == table("top", case, *options)


def test_the_model_alone_is_valid_and_reads_back():
    xml = linelight("export", "callgrind.out", "--to", "xml").stdout
    assert_valid(xml, "run.rng")
    shutil.rmtree("src")
    assert "return g() < 2;" in linelight("annotate", "-", stdin=xml).stdout


def test_the_example_in_the_manual_means_what_it_says():
    manual = (ROOT / "docs/archives.md").read_text()
    xml = manual[manual.index("<linelight-run "):].split("```")[0]
    assert_valid(xml, "run.rng")
    xml = xml.replace(' member="sources/grid.c"', "")
    assert by_line("-", stdin=xml) == {("grid.c", 20): 5, ("grid.c", 14): 70}
    assert by_line("-", stdin=xml, column="inclusive")["grid.c", 20] == 75


@pytest.mark.parametrize("kind", KINDS)
def test_a_fixed_date_gives_the_same_bytes(kind, project):
    fixed = {"SOURCE_DATE_EPOCH": "1700000000"}
    first = archived(to=f"first.{kind}", env={**fixed, "TZ": "AAA-9"})
    copy = shutil.copytree(project, project.parent / "copy")
    os.utime(copy / "callgrind.out", (time.time() + 99, time.time() + 99))
    linelight("archive", "callgrind.out", "-o", f"x/second.{kind}", cwd=copy,
              env={**fixed, "TZ": "BBB7"})
    content = (project / f"first.{kind}").read_bytes()
    assert content == (copy / f"x/second.{kind}").read_bytes()
    assert provenance(first)["date"] == "2023-11-14T22:13:20Z"
    if kind == "tar.gz":
        assert content[4:8] == bytes(4), "the time in the gzip header"


def test_nothing_personal_is_added(project):
    environment = {"USER": "ursula", "LOGNAME": "ursula", "TOKEN": "hunter2"}
    archived(project / "callgrind.out", env=environment)
    content = gzip.decompress((project / "run.tar.gz").read_bytes())
    for word in "ursula", "hunter2", str(project), "not in the profile":
        assert word.encode() not in content
    assert f'"{socket.gethostname()}"'.encode() not in content
    with tarfile.open("run.tar.gz") as archive:
        assert {(entry.uid, entry.uname, entry.gname) for entry in archive} == {(0, "", "")}


def test_the_commit_is_noted_and_survives_archiving_again(project):
    assert "commit" not in provenance(archived())
    git = "git", "-c", "user.name=n", "-c", "user.email=n@example.org"
    run(*git, "init")
    run(*git, "add", "src")
    run(*git, "commit", "-m", "first")
    clean = archived("callgrind.out", "--label", "one", to="clean.zip")
    assert provenance(clean)["commit"] == run(*git, "rev-parse", "HEAD").stdout.strip()
    assert provenance(clean)["dirty"] == "false"
    (project / "src/secret.c").write_text("edited\n")
    assert provenance(archived())["dirty"] == "true"
    again = archived("clean.zip", env={"SOURCE_DATE_EPOCH": "5"})
    assert provenance(again) == provenance(clean)
    assert again["inputs/callgrind.out"].decode() == PROFILE
    assert list(again) == list(clean)


def test_originals_come_from_pipes_too_or_stay_out():
    members = archived("-", "callgrind.out", "src/../callgrind.out", stdin=PROFILE)
    assert [text.decode() for name, text in members.items() if "inputs/" in name] == [PROFILE] * 3
    assert totals("run.tar.gz") == {"Ir": 150}  # The file counts once.
    assert archived("/dev/stdin", stdin=PROFILE)["inputs/pipe"].decode() == PROFILE
    assert not [name for name in archived("callgrind.out", "--no-inputs") if "inputs/" in name]
    assert totals("run.tar.gz") == {"Ir": 75}


def test_a_failed_write_leaves_the_earlier_archive(project):
    archived()
    before = (project / "run.tar.gz").read_bytes()
    names = sorted(os.listdir())
    done = subprocess.run(
        [LINELIGHT, "archive", "callgrind.out", "--label", "new", "-o", "run.tar.gz"], text=True,
        capture_output=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert done.returncode == 2 and "run.tar.gz: cannot write" in done.stderr
    assert (project / "run.tar.gz").read_bytes() == before
    assert sorted(os.listdir()) == names


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_kill_leaves_the_earlier_archive(number, project):
    """The input turns into a pipe once it has been read, so that copying it waits for ever."""
    archived()
    before = (project / "run.tar.gz").read_bytes()
    os.mkfifo("notes.md")
    process = subprocess.Popen(
        [LINELIGHT, "archive", "callgrind.out", "--notes", "notes.md", "-o", "run.tar.gz"])
    try:
        with open("notes.md", "w"):
            os.unlink("callgrind.out")
            os.mkfifo("callgrind.out")
        while not list(project.glob(".linelight-*")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait() == -number
    finally:
        process.kill()
    assert (project / "run.tar.gz").read_bytes() == before
    assert number == signal.SIGKILL or not list(project.glob(".linelight-*"))


def test_each_member_that_is_changed_or_missing_is_named():
    members = archived()
    for name, content in members.items():
        assert_refused(repack({**members, name: content[:-1] + b"?"}), name)
        assert_refused(repack({key: members[key] for key in reversed(members) if key != name}),
                       f"{name} is missing")
    assert totals(repack(dict(reversed(members.items())))) == {"Ir": 75}
    both = repack({**members, "run.xml": b"", "report.md": b""})
    assert linelight("verify", both, "run.tar.gz", status=1).stderr.count("is damaged") == 2


def entry(name, **fields):
    made = tarfile.TarInfo(name)
    for field, value in fields.items():
        setattr(made, field, value)
    return made


@pytest.mark.parametrize("extra, message", [
    (entry(TOP + "extra"), "extra is not in the manifest"),
    (entry(TOP + "run.xml"), "run.xml is there twice"),
    (entry(TOP + "../out"), "top folder"),
    (entry("/out"), "top folder"),
    (entry("elsewhere/run.xml"), "top folder"),
    (entry(TOP + "link", type=tarfile.SYMTYPE, linkname="../src/secret.c"), "link is a link"),
    (entry(TOP + "hard", type=tarfile.LNKTYPE, linkname=TOP + "run.xml"), "hard is a link"),
])
def test_nothing_may_be_added(extra, message):
    assert_refused(repack(archived(), extra), message)


def test_a_member_over_the_limit_is_refused_by_its_header(project):
    (project / "huge.tar").write_bytes(entry(TOP + "manifest.xml", size=1 << 30).tobuf() * 2)
    assert_refused("huge.tar", "limit of 64 MiB")


@pytest.mark.parametrize("kind", KINDS)
def test_cut_padded_or_flipped_bytes_never_give_other_figures(kind, project):
    archived(to=f"r.{kind}")
    content = (project / f"r.{kind}").read_bytes()
    damaged = project / "damaged"
    cuts = [content[:size] for size in (9, 300, len(content) // 2, len(content) - 1)]
    for variant in cuts + [content + b"padding", content + content]:
        damaged.write_bytes(variant)
        linelight("verify", damaged, status=1)
        linelight("top", damaged, status=2)
    for at in random.Random(1).sample(range(len(content)), 25):
        damaged.write_bytes(content[:at] + bytes([content[at] ^ 4]) + content[at + 1:])
        # A member's date, for one, is of no consequence.
        if linelight("verify", damaged, status=None).returncode == 0:
            assert totals(damaged) == {"Ir": 75}
        else:
            linelight("top", damaged, status=2)


def test_the_member_in_which_an_archive_is_cut_is_named(project):
    (project / "notes.md").write_text(random.Random(1).randbytes(500000).hex())
    linelight("archive", "callgrind.out", "--notes", "notes.md", "-o", "r.tar.gz")
    os.truncate("r.tar.gz", 200000)
    assert_refused("r.tar.gz", "notes.md cannot be read: the compressed data is cut short")


def test_a_newer_version_and_a_dtd_are_explained():
    members = archived()
    manifest = members["manifest.xml"]
    newer = manifest.replace(b'manifest version="2"', b'manifest version="3"')
    assert_refused(repack({**members, "manifest.xml": newer}), "install a newer linelight")
    dtd = b'?><!DOCTYPE linelight-manifest [<!ENTITY e SYSTEM "src/secret.c">]>'
    assert_refused(repack({**members, "manifest.xml": manifest.replace(b"?>", dtd)}), "DOCTYPE")


def test_an_unpacked_archive_is_read_but_not_through_links(project):
    archived()
    run("tar", "xf", "run.tar.gz")
    assert totals(TOP) == {"Ir": 75}
    run("tar", "czf", "again.tar.gz", "./" + TOP)
    linelight("verify", TOP, "again.tar.gz")
    assert "give the folder" in linelight("top", TOP + "run.xml", status=2).stderr
    shutil.rmtree(TOP + "sources/src")
    os.symlink(project / "src", TOP + "sources/src")
    assert_refused(TOP, "sources/src/a.c is a link")


def test_bad_usage_is_explained():
    assert ".tar.zst" in linelight("archive", "callgrind.out", "-o", "r.rar", status=2).stderr
    assert "SOURCE_DATE_EPOCH" in linelight(
        "archive", "callgrind.out", "-o", "r.zip", env={"SOURCE_DATE_EPOCH": "x"}, status=2).stderr
    assert "cannot open" in linelight("verify", "absent.zip", status=2).stderr
    assert "no manifest.xml" in linelight("top", "src", status=2).stderr
    assert not os.path.exists("r.zip")
