"""The set-up step, on a PATH where apt-get, sudo and id are stand-ins and some tools are absent."""
import shutil

import pytest

from harness import ROOT, run

REAL_TOOLS = ["sh", "env", "tr", "sed", "grep", "uname", "dpkg-query", "find"]


class Machine:
    def __init__(self, folder):
        self.folder = folder
        for name in REAL_TOOLS:
            (folder / name).symlink_to(shutil.which(name))
        self.provide("id", "echo 0")
        self.provide("apt-cache", "echo '  Candidate: 1.0'")
        self.provide("apt-get", f'echo "apt-get $*" >> {folder}/calls')
        self.provide("sudo", f'echo sudo >> {folder}/calls; "$@"')
        (folder / "calls").touch()

    def provide(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / name).chmod(0o755)

    def set_up(self, action, group="deb", status=0, **variables):
        """The group `deb` needs only dpkg-dev."""
        return run(self.folder / "sh", ROOT / ".make" / "packages.sh", action, group, status=status,
                   env={"PATH": str(self.folder), "PKG_CONFIG": shutil.which("true"),
                        "INSTALL_PACKAGES": "yes", **variables})

    def calls(self):
        return (self.folder / "calls").read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


UPDATE = "apt-get -q update"
INSTALL = "apt-get -q install -y --no-install-recommends dpkg-dev"


def test_root_updates_then_installs_what_is_missing(machine):
    assert "Installing: dpkg-dev\n" in machine.set_up("install").stdout
    assert machine.calls() == [UPDATE, INSTALL]


def test_others_go_through_sudo(machine):
    machine.provide("id", "echo 1000")
    machine.set_up("install")
    assert machine.calls() == ["sudo", UPDATE, "sudo", INSTALL]


def test_nothing_happens_when_nothing_is_missing(machine):
    machine.provide("dpkg-shlibdeps", "")
    assert machine.set_up("install").stdout == ""
    assert machine.calls() == []


def test_it_names_the_packages_and_stops_where_it_may_not_or_cannot_install(machine):
    assert "dpkg-dev" in machine.set_up("check", status=1).stderr
    assert "dpkg-dev" in machine.set_up("install", status=1, INSTALL_PACKAGES="no").stderr
    (machine.folder / "apt-get").unlink()
    assert "dpkg-dev" in machine.set_up("install", status=1).stderr
    assert machine.calls() == []


def test_a_failure_of_apt_is_shown_and_stops_the_build(machine):
    machine.provide("apt-get", "echo 'no space left'; exit 100")
    assert "no space left" in machine.set_up("install", status=1).stderr


@pytest.mark.parametrize("name", ["libmd4c-html0-dev", "libmd4c-html-dev"])
def test_a_renamed_package_is_installed_by_the_name_that_apt_has(machine, name):
    machine.provide("apt-cache", f"[ $2 = {name} ] && echo '  Candidate: 1.0'")
    machine.provide("pkg-config", '[ "$2" != md4c-html ]')
    machine.provide("cc", "")
    machine.provide("ar", "")
    machine.set_up("install", group="build", PKG_CONFIG="pkg-config", CC="cc")
    assert machine.calls() == [UPDATE, INSTALL.replace("dpkg-dev", name)]


def test_plain_make_names_what_is_missing_and_compiles_nothing(tmp_path):
    done = run("make", f"BUILD={tmp_path}", cwd=ROOT, status=2,
               env={"PKG_CONFIG_LIBDIR": str(tmp_path), "PKG_CONFIG_PATH": ""})
    assert "libarchive-dev" in done.stderr and "capstone" not in done.stderr
    assert not list(tmp_path.rglob("*.o"))
