"""Runs the same code on this checkout and on release 0.2.0, so that one run gives their ratio."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT, RELEASE = Path(__file__).parents[2], "86e3414"


@contextmanager
def both_versions():
    """By name, the folder that holds each version's package."""
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "simulator", "notebooks"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", folder], check=True)
        yield {"now": ROOT, RELEASE: Path(folder)}


def run_python(version, code, *arguments, cwd=None):
    """The finished process. Its `simulator` is that version's, and its `tests` are this checkout's."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(version), str(ROOT)])}
    command = [sys.executable, "-P", "-c", code, *map(str, arguments)]
    return subprocess.run(command, env=environment, cwd=cwd, capture_output=True, text=True)
