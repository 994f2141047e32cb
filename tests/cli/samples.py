"""Builds and records a sample program once, for every test, worker and run that asks for it."""
import fcntl
import functools
import hashlib
import os
import shutil
from pathlib import Path


def contents(folder):
    return repr(sorted((str(path), path.stat().st_size, path.stat().st_mtime_ns)
                       for path in folder.rglob("*") if path.is_file()))


def once(fill):
    """Turns fill(folder, *arguments) into a function of the arguments that returns the folder.

    Runs of several builds can share the folder. So `fill` runs compilers and profilers, but
    never linelight, and tests only read what it left.
    """
    @functools.wraps(fill)
    def filled(*arguments):
        key = hashlib.sha256(repr((fill.__module__, arguments)).encode()).hexdigest()[:8]
        folder = Path(os.environ["TEST_SAMPLES"], f"{fill.__name__}-{key}")
        with open(folder.with_suffix(".contents"), "a+") as listing:
            fcntl.flock(listing, fcntl.LOCK_EX)
            listing.seek(0)
            if earlier := listing.read():
                assert contents(folder) == earlier, f"a test has changed {folder}"
            else:
                shutil.rmtree(folder, ignore_errors=True)  # What a failed attempt left.
                folder.mkdir()
                fill(folder, *arguments)
                listing.write(contents(folder))
        return folder
    return filled
