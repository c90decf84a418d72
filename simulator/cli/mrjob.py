"""`combiner-lab mrjob`: run a file that is written for mrjob, with the simulator as its runner."""

import logging
import os
import runpy
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from traceback import print_exception
from typing import Any

from ..errors import SimulatorError
from . import JOB_FAILED


def main(arguments: Sequence[str]) -> int:
    options, theirs = _parse(arguments)
    if sys.platform == "emscripten":
        raise SimulatorError("mrjob cannot run in a browser. Install the course to run an mrjob file.")
    try:
        import_module("mrjob.job")
    except ImportError as error:
        raise SimulatorError(
            f"This command needs mrjob, which cannot be imported: {error}. Install it, with the two packages "
            "that it needs on a recent Python:\n"
            f"    {sys.executable} -m pip install mrjob setuptools standard-pipes"
        ) from None
    try:
        return _run_file(options, theirs)
    except SimulatorError:
        raise
    except SystemExit as stop:
        if not isinstance(stop.code, int):
            raise
        return stop.code
    except Exception as error:
        return _report(error, os.path.abspath(options.job))


def _parse(arguments: Sequence[str]) -> tuple[Namespace, list[str]]:
    parser = ArgumentParser(
        "combiner-lab mrjob",
        "%(prog)s [options] JOB.py [INPUT ...] [the job's options]",
        "Run an mrjob file in the simulator. It prints what `python JOB.py INPUT` prints.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("job", metavar="JOB.py", help="a file that ends by running an MRJob class")
    add("--buffer-bytes", type=int, metavar="N", help="a small buffer, so that small input spills often")
    add("--html", metavar="FILE", help="write the last step's player there")
    add("--check", action="store_true", help="look for a fault that only a cluster would show")
    add("--allow", action="append", default=[], metavar="ASPECT", help="with --check: this fault is meant")
    options, theirs = parser.parse_known_args(arguments)
    if options.allow and not options.check:
        parser.error("--allow goes with --check")
    if not (os.path.isfile(options.job) and options.job.lower().endswith(".py")):
        parser.error(f"there is no Python file {options.job}. Name the job's file first, and then its input")
    return options, theirs


def _run_file(options: Namespace, theirs: list[str]) -> int:
    """As Python would run it, except that each job in it gets our runner."""
    from mrjob.job import MRJob

    from ..mrjobs.process import replacing, taking_bytes
    from .mrjob_runner import SimulatedRunner

    path, runners = os.path.abspath(options.job), list[SimulatedRunner]()
    printed: list[object] = []

    def make_runner(job: MRJob) -> SimulatedRunner:
        runners.append(SimulatedRunner(job, options))
        return runners[-1]

    def noting_print(*items: object, **how: Any) -> None:
        print(*items, **how)
        if how.get("file") in (None, sys.stdout):
            printed.append(items)

    argv = [path, *theirs, *(["--no-cat-output"] if options.check else [])]
    with (
        replacing(sys, argv=argv, path=[str(Path(path).parent), *sys.path]),
        replacing(MRJob, make_runner=make_runner),
        replacing(sys, stdout=taking_bytes(sys.stdout), stderr=taking_bytes(sys.stderr)),
        replacing(logging.getLogger("mrjob"), handlers=[]),  # Each run adds one.
        replacing(logging.getLogger("mrjob.runner"), disabled=True),  # It would list temporary folders.
    ):
        runpy.run_path(path, {"print": noting_print}, run_name="__main__")
    if not runners:
        raise SimulatorError(f"{options.job} ran no job. End it with a call of your class's run().")
    if printed and options.check:
        print(
            f"Note: {options.job} also prints outside its tasks. On Hadoop each task runs the whole file, "
            "and takes any line that it prints for a record. Use print(..., file=sys.stderr)."
        )
    return 0


def _report(error: Exception, path: str) -> int:
    """An error outside the tasks, with its traceback from the user's file on."""
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename != path:
        frames = frames.tb_next
    print_exception(type(error), error, frames)
    if isinstance(error, ModuleNotFoundError):
        print(f"The job runs in {sys.executable}, so install what it imports there.", file=sys.stderr)
    return JOB_FAILED
