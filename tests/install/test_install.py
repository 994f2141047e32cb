"""Installs linelight in each way that is offered, and uses it away from the checkout."""
import os
import shutil

import pytest

from harness import ROOT, run, skip_as_impossible

QUICKLY = ["-s", f"-j{os.cpu_count()}", "CFLAGS=-O0"]
ALWAYS_INSTALLED = {
    "bin/linelight", "share/linelight/linelight.mk", "share/pkgconfig/linelight.pc",
    "share/bash-completion/completions/linelight",
    *(f"share/linelight/schemas/{path.name}" for path in (ROOT / "docs" / "schemas").iterdir())}
MAKEFILE = """orders: orders.c
\t$(CC) -O1 -g $< -o $@
PROFILE_CMD = ./orders
PROFILE_WITH = cachegrind
include $(PREFIX)/share/linelight/linelight.mk
"""


@pytest.fixture(autouse=True)
def forget_the_checkouts_program(monkeypatch):
    monkeypatch.delenv("LINELIGHT", raising=False)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run("make", "dist", f"BUILD={folder}", cwd=ROOT)
    (tarball,) = folder.glob("*.tar.gz")
    run("tar", "-xf", tarball, cwd=folder)
    return folder / tarball.name.removesuffix(".tar.gz")


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def do_the_main_job(prefix, folder):
    folder.mkdir()
    shutil.copy(ROOT / "docs" / "examples" / "cache" / "orders.c", folder)
    (folder / "Makefile").write_text(MAKEFILE)
    run("make", f"PREFIX={prefix}", "profile-baseline", "profile-report", "profile-check",
        cwd=folder, env={"PATH": f"{prefix}/bin:{os.environ['PATH']}"})
    hot_line = "total += price[pick] + postage[pick];"
    assert hot_line in (folder / "profiles" / "latest" / "report.md").read_text()
    assert hot_line in run(prefix / "bin" / "linelight", "annotate", "profiles/baseline.tar.gz",
                           cwd=folder).stdout


def test_the_tarball_installs_and_uninstalls(unpacked, tmp_path):
    prefix = tmp_path / "prefix"
    run("make", *QUICKLY, "install", f"PREFIX={prefix}", cwd=unpacked)
    assert files_under(prefix) == ALWAYS_INSTALLED | {
        "share/man/man1/linelight.1", "share/zsh/site-functions/_linelight"}
    assert run(prefix / "bin" / "linelight", "--version").stdout.split() == unpacked.name.split("-")
    located = run("pkg-config", "--variable=makefile", "linelight",
                  env={"PKG_CONFIG_PATH": f"{prefix}/share/pkgconfig"}).stdout
    assert located == f"{prefix}/share/linelight/linelight.mk\n"
    do_the_main_job(prefix, tmp_path / "project")
    run("make", "uninstall", f"PREFIX={prefix}", cwd=unpacked)
    assert files_under(prefix) == set()


def test_the_package_works_and_names_its_libraries(unpacked, tmp_path):
    run("make", *QUICKLY, "deb", "INSTALL_PACKAGES=no", cwd=unpacked)
    (package,) = (unpacked / "build").glob("*.deb")
    depends = run("dpkg-deb", "--field", package, "Depends").stdout
    assert all(name in depends for name in ("libc6 (>=", "libarchive", "libxml2", "libdw"))
    run("dpkg-deb", "--extract", package, tmp_path / "root")
    prefix = tmp_path / "root" / "usr"
    assert files_under(prefix) == ALWAYS_INSTALLED | {
        "share/man/man1/linelight.1.gz", "share/zsh/vendor-completions/_linelight",
        "share/doc/linelight/copyright"}
    assert "prefix=/usr\n" in (prefix / "share" / "pkgconfig" / "linelight.pc").read_text()
    do_the_main_job(prefix, tmp_path / "project")


def test_a_clone_installs_without_capstone_and_can_then_be_deleted(tmp_path):
    if not (ROOT / ".git").exists():
        skip_as_impossible("this is not a git checkout")
    run("git", "clone", "-q", ROOT.as_uri(), tmp_path / "clone")
    prefix = tmp_path / "prefix"
    run("make", *QUICKLY, "install", f"PREFIX={prefix}", "HAVE_CAPSTONE=", cwd=tmp_path / "clone")
    shutil.rmtree(tmp_path / "clone")
    assert "capstone" not in run("readelf", "-d", prefix / "bin" / "linelight").stdout
    do_the_main_job(prefix, tmp_path / "project")
