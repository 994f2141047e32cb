"""Progress on a terminal, and Ctrl-C. Pipes hold the program still, so nothing here is timed."""
import os
import pty
import signal
import subprocess
import time

from harness import LINELIGHT, linelight
from orchard import CALLGRIND, plant


def test_slow_work_shows_progress_on_a_terminal_and_erases_it():
    ours, theirs = pty.openpty()
    with subprocess.Popen([LINELIGHT, "top", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          stderr=theirs, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(theirs)
        shown = os.read(ours, 4096)
        output, _ = process.communicate(CALLGRIND.encode())
    assert shown.startswith(b"reading ") and b"pick" in output
    assert (shown + os.read(ours, 65536)).endswith(b"\r\x1b[K")
    os.close(ours)


def test_an_interrupt_leaves_the_earlier_site_and_no_temporary_file(tmp_path):
    site = plant(tmp_path) / "site"
    linelight("report", "cachegrind.out", "-o", site.name + "/", cwd=tmp_path)
    last_page = site / "source/src-orchard.c.html"
    last_page.unlink()
    before = {path: path.read_bytes() for path in site.rglob("*") if path.is_file()}
    os.mkfifo(last_page)  # Opening it to write waits for a reader, who never comes.
    with subprocess.Popen([LINELIGHT, "report", "callgrind.out", "-o", site, "--jobs", "1"],
                          cwd=tmp_path) as process:
        while not list(site.glob("*.tmp")) and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT
    assert {path: path.read_bytes() for path in site.rglob("*") if path.is_file()} == before
