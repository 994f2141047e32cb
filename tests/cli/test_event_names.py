"""perf's names for one event depend on its version, the user and the CPU."""
import pytest

from harness import by_function, linelight, table, totals


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Each group is (samples, event, function), and each sample has a period of 1000."""
    monkeypatch.chdir(tmp_path)

    def write(name, *groups, path="/opt/x/prog"):
        (tmp_path / name).write_text("".join(
            f"prog  100 10.000100:       1000 {event}: \n\t{0x1210:16x} {function}+0x10 ({path})\n"
            f"\t{0x1320:16x} main+0x20 (/opt/x/prog)\n\n" * count
            for count, event, function in groups))
        return name
    return write


@pytest.mark.parametrize("little, big, whole", [
    ("cpu_atom/cycles/", "cpu_core/cycles/", "cycles"),
    ("cpu_atom/cycles/Pu", "cpu_core/cycles/Pu", "cycles:Pu"),
    ("cpu_atom/cycles:u/", "cpu_core/cycles:u/", "cycles:u"),
    ("armv8_cortex_a53/br_mis_pred/", "armv8_cortex_a72/br_mis_pred/", "br_mis_pred")])
def test_an_event_split_over_pmus_ranks_as_its_sum(write, little, big, whole):
    write("run", (3, little, "startup"), (1000, big, "hot"))
    linelight("archive", "run", "-o", "run.zip")
    for name in "run", "run.zip":
        assert totals(name) == {whole: 1003000, little: 3000, big: 1000000, "samples": 1003}
        assert table("top", name)[0]["function"] == "hot"
        assert by_function(name, column="inclusive")["main"] == 1003000
        assert by_function(name, "--event", whole.split(":")[0])["startup"] == 3000
        assert by_function(name, "--event", little)["hot"] == 0


def test_work_that_moves_between_cores_is_no_change(write):
    write("old", (500, "cpu_atom/cycles/", "hot"), (500, "cpu_core/cycles/", "hot"))
    write("new", (1000, "cpu_core/cycles/", "hot"))
    write("more", (10, "cpu_atom/cycles/", "hot"), (1000, "cpu_core/cycles/", "hot"))
    write("slow", (1000, "cpu_atom/cycles/", "hot"), (1000, "cpu_core/cycles/", "hot"))
    assert linelight("diff", "old", "new").stdout.startswith("No change")
    for name, status in ("new", 0), ("more", 0), ("slow", 1):
        linelight("check", name, "--baseline", "old", "--budget", "cycles +0%", status=status)
    rows = table("history", "old", "new", "slow", "--event", "cycles")
    assert [row["total"] for row in rows] == ["1000000", "1000000", "2000000"]


CLOCKS = ["cpu-clock", "cpu-clock:u", "task-clock:uH", "task-clock:ppp"]


@pytest.mark.parametrize("old", CLOCKS)
def test_a_clock_goes_by_any_of_its_names(write, old):
    write("old", (1000, old, "hot"))
    for new in CLOCKS:
        write("new", (2000, new, "hot"))
        assert by_function("new", "--event", f"perf:{old}")["hot"] == 2000000
        for limit, status in ("+100%", 0), ("+50%", 1):
            linelight("check", "new", "--baseline", "old", "--budget", f"{old} {limit}", "--strict",
                      status=status)
        assert table("diff", "old", "new")[0]["delta"] == "1000000"
        assert "went from 1" in linelight("history", "old", "new", "--event", new).stdout
        assert "with 1 jump" in linelight("history", "old", "new").stdout


def test_a_name_that_could_mean_another_quantity_is_refused(write, tmp_path):
    write("both", (5, "cpu-clock:u", "hot"), (5, "cpu-clock:uH", "hot"))
    write("kernel", (5, "cpu-clock:k", "hot"))
    (tmp_path / "stat").write_text("900,msec,task-clock,1000,100.00,,\n")
    for name in "both", "kernel", "stat":
        assert "unknown event" in linelight("check", name, "--budget", "cpu-clock 1G",
                                            status=2).stderr
    write("all", (5, "cycles", "hot"))
    write("user", (5, "cycles:u", "hot"))
    linelight("check", "user", "--baseline", "all", "--budget", "cycles +9%", status=2)


def test_kernel_time_on_one_side_only_is_pointed_out(write):
    write("old", (50, "cpu-clock", "read"), path="[kernel.kallsyms]")
    write("new", (50, "cpu-clock:u", "hot"))
    assert "cpu-clock includes time in the kernel" in linelight("diff", "old", "new").stderr
