"""linelight.mk, in a project that adds the three lines to its Makefile."""
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import LINELIGHT, ROOT, by_function, linelight, run, table, totals

INCLUDE = ROOT / "templates" / "make" / "linelight.mk"
RULES = "prog: prog.c\n\t$(CC) -g -O0 $< -o $@\n"
THREE_LINES = f"PROFILE_CMD = ./prog input.txt\nPROFILE_WITH = callgrind\ninclude {INCLUDE}\n"
SOURCE = """#include <stdio.h>
static volatile int sink;
static void work(void)
{
    for (int i = 0; i < 100000; i++) sink = i;
}
int main(int argc, char **argv)
{
    FILE *runs = fopen("runs", "a");
    fprintf(runs, "%s\\n", argv[argc - 1]);
    fclose(runs);
    work();
    return 0;
}
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.profiles = folder / "profiles"
        (folder / "Makefile").write_text(RULES + THREE_LINES)
        (folder / "prog.c").write_text(SOURCE)

    def make(self, *arguments, status=0):
        return run("make", *arguments, cwd=self.folder, status=status,
                   env={"LINELIGHT": LINELIGHT, "MAKEFLAGS": "", "LC_ALL": "C"})

    def runs(self):
        """The last argument of each run of the program so far."""
        return (self.folder / "runs").read_text().splitlines()

    def make_slower(self):
        """Doubles the work of line 5, and moves it to line 7."""
        (self.folder / "prog.c").write_text("\n\n" + SOURCE.replace("100000", "200000"))

    def archives(self):
        return sorted((self.profiles / "archives").iterdir())


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    return Project(tmp_path / "project")


@pytest.mark.parametrize("makefile", [RULES + THREE_LINES, THREE_LINES + RULES])
def test_the_default_goal_stays_the_users(project, makefile):
    (project.folder / "Makefile").write_text(makefile)
    project.make()
    assert {path.name for path in project.folder.iterdir()} == {"Makefile", "prog", "prog.c"}


def test_it_profiles_again_only_after_a_change(project):
    project.make("profile")
    project.make("profile", "profile-report")
    assert project.runs() == ["input.txt"]
    project.make_slower()
    project.make("profile")
    assert len(project.runs()) == 2
    for _ in range(2):
        project.make("profile", "PROFILE_CMD=./prog 'two  words'")
    assert project.runs()[2:] == ["two  words"]
    project.make("profile", "PROFILE_CMD=./prog 'two  words'", "PROFILE_WITH=cachegrind")
    assert {row["tool"] for row in table("summary", project.profiles / "latest" / "run")} == {
        "cachegrind"}


def test_a_changed_input_file_profiles_again(project):
    (project.folder / "input.txt").write_text("1")
    project.make("profile", "PROFILE_INPUTS=input.txt")
    project.make("profile", "PROFILE_INPUTS=input.txt", "--what-if=input.txt")
    assert len(project.runs()) == 2


def test_a_program_behind_a_launcher_is_watched(project):
    command = "PROFILE_CMD=env A=1 ./prog ./runs"
    project.make("prog")
    project.make("profile-baseline", command)
    project.make("profile-check", command)
    assert len(project.runs()) == 1
    project.make_slower()
    assert "Error 1" in project.make("profile-check", command, status=2).stderr


def test_a_program_inside_quotes_is_built_and_watched(project):
    command = "PROFILE_CMD=sh -c './prog x|cat'"
    project.make("profile-baseline", command)
    project.make("profile-check", command)
    assert len(project.runs()) == 1
    project.make_slower()
    assert "Error 1" in project.make("profile-check", command, status=2).stderr


@pytest.mark.parametrize("command, watched", [
    ("./prog < in.txt", True), ("./prog <in.txt 2>/dev/null", True), ("./prog in.txt", True),
    ("sh -c \"./prog<'in.txt'|cat\"", True), ("./prog --from=in.txt", True),
    ("./prog . http://a/b 50%/c '#1' '(*/?)' a,b", False)])
def test_files_that_the_command_names_are_watched(project, command, watched):
    (project.folder / "in.txt").write_text("1")
    for flags in ([], [], ["--what-if=in.txt"]):
        run("make", "profile", f"PROFILE_CMD={command}", "LINELIGHT=echo >>runs", *flags,
            cwd=project.folder, env={"MAKEFLAGS": ""})
    assert sum(line.startswith("summary") for line in project.runs()) == 3
    recordings = sum(line.startswith("record") for line in project.runs())
    assert recordings == 1 + watched


def test_two_makes_at_once_leave_two_archives(project):
    project.make("prog")
    for count in (2, 4):  # First each has to record, and then neither.
        with ThreadPoolExecutor() as pool:
            list(pool.map(project.make, ["profile-archive"] * 2))
        assert len(project.archives()) == count
    linelight("verify", *project.archives())


def test_a_pipeline_is_refused_unless_it_is_one_command(project):
    project.make("prog")
    assert "sh -c" in project.make("profile", "PROFILE_CMD=echo a | ./prog", status=2).stderr
    project.make("profile", "PROFILE_CMD=sh -c 'echo a | ./prog piped'")
    assert project.runs() == ["piped"]


def test_a_failed_recording_is_not_taken_for_done(project):
    for _ in range(2):
        assert "nonesuch" in project.make("profile-baseline", "PROFILE_WITH=nonesuch",
                                          status=2).stderr
    assert not (project.profiles / "baseline.tar.gz").exists()


def test_parallel_goals_share_one_recording_and_keep_their_order(project):
    goals = ["profile-clean", "profile-baseline", "profile-report", "profile-diff",
             "profile-check", "profile-archive"]
    for count in (1, 2):
        project.make("-j8", *goals)
        assert len(project.runs()) == count
    for name in ("report/index.html", "report.md", "diff.html", "diff.md"):
        assert (project.profiles / "latest" / name).stat().st_size > 0


def test_baseline_edit_diff_check(project):
    project.make("profile-baseline")
    project.make("profile-check")
    project.make_slower()
    assert "200000" in project.make("-s", "profile-diff").stdout
    failed = project.make("profile-check", status=2)
    assert "Error 1" in failed.stderr and "work" in failed.stdout
    project.make("profile-check", "PROFILE_BUDGETS='Ir +150%' 'Ir 100% function w*'")
    (project.folder / "budgets").write_text("Ir +150%\n")
    project.make("profile-check", "PROFILE_BUDGETS_FILE=budgets")


def test_without_a_baseline_only_fixed_limits_can_pass(project):
    for goal in ("profile-diff", "profile-check"):
        assert "make profile-baseline" in project.make(goal, status=2).stderr
    project.make("profile-check", "PROFILE_BUDGETS='Ir 100M'")


def test_archives_are_never_overwritten_and_survive_cleaning(project):
    project.make("profile-baseline", "profile-archive")
    (first,) = project.archives()
    content = first.read_bytes()
    for label in ("second", "it's the third"):
        project.make("profile-archive", f"PROFILE_LABEL={label}")
    project.make("-j8", "profile-report", "profile-clean")
    assert {path.name for path in project.profiles.iterdir()} == {"archives", "baseline.tar.gz"}
    assert len(project.archives()) == 3 and first.read_bytes() == content
    linelight("verify", *project.archives())


def test_history_covers_every_archive(project):
    assert "make profile-archive" in project.make("profile-history", status=2).stderr
    project.make("profile-archive", "PROFILE_LABEL=quick")
    project.make_slower()
    project.make("profile-archive", "PROFILE_LABEL=slow")
    shown = project.make("profile-history").stdout
    page = (project.profiles / "latest" / "history.html").read_text()
    assert all(label in text for label in ("quick", "slow") for text in (shown, page))


def test_an_archive_outlives_its_project(project, tmp_path):
    project.make("profile-archive")
    run_folder = project.profiles / "latest" / "run"
    before = totals(run_folder), by_function(run_folder)
    kept = shutil.copy(project.archives()[0], tmp_path / "kept.tar.gz")
    listing = linelight("annotate", kept, cwd=project.folder).stdout
    shutil.rmtree(project.folder)
    assert (totals(kept), by_function(kept)) == before
    assert linelight("annotate", kept, cwd=tmp_path).stdout == listing
    assert "sink = i;" in listing


def test_a_command_that_is_missing_or_set_too_late_is_explained(project):
    assert "Set PROFILE_CMD" in project.make("profile", "PROFILE_CMD=", status=2).stderr
    (project.folder / "Makefile").write_text(f"{RULES}include {INCLUDE}\nPROFILE_CMD = ./prog\n")
    assert "before including" in project.make("profile", status=2).stderr


def test_repeats_follow_a_warm_up(project):
    project.make("profile", "PROFILE_REPEAT=2")
    assert len(project.runs()) == 3


def test_a_revision_is_built_aside_and_compared(project):
    def git(*arguments):
        return run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid",
                   *arguments, cwd=project.folder).stdout

    assert "no git revision" in project.make("profile-compare", status=2).stderr
    git("init")
    git("add", "Makefile", "prog.c")
    git("commit", "-m", "Start")
    (project.folder / "untracked.txt").write_text("data")
    project.make_slower()
    edited = git("diff")
    project.make("profile-compare", "PROFILE_CMD=$(CURDIR)/prog < untracked.txt",
                 "CFLAGS=-g -DA='1 2'")
    assert git("diff") == edited and len(git("worktree", "list").splitlines()) == 1
    compared = project.profiles / "latest/compare"
    row = table("diff", compared / "old", compared / "new", "--by", "line")[0]
    assert (row["old_line"], row["new_line"]) == ("5", "7")
    assert int(row["new"]) / int(row["old"]) == pytest.approx(2, abs=0.001)
    assert (compared / "diff.html").exists()
