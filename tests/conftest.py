"""What holds for every test: its signals, samples and time limit, and which skips are allowed."""
import os
import signal
import tempfile

import pytest

from harness import MACHINE_LACKS

# A shell script starts `make test &` with SIGINT ignored, and the programs that tests interrupt
# would inherit that. A signal that is caught has its default action again in every child.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure(config):
    """Makes the folder for samples.py, unless the caller has one. Workers inherit it."""
    if not os.environ.get("TEST_SAMPLES"):
        folder = tempfile.TemporaryDirectory(prefix="linelight-samples-")
        config.add_cleanup(folder.cleanup)
        os.environ["TEST_SAMPLES"] = folder.name


@pytest.hookimpl(hookwrapper=True)
def pytest_timeout_set_timer(settings):
    """Rings again after the limit, because cleaning up may wait for the very process that hung."""
    yield
    signal.setitimer(signal.ITIMER_REAL, settings.timeout, 10)


def refuse_skip(report):
    if report.skipped and os.environ.get("ALLOW_MISSING") == "no":
        reason = report.longrepr[-1]
        if MACHINE_LACKS not in reason:
            report.outcome = "failed"
            report.longrepr = f"{reason}, which ALLOW_MISSING=no makes a failure"


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    if not hasattr(report, "wasxfail"):
        refuse_skip(report)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report():
    refuse_skip((yield).get_result())
