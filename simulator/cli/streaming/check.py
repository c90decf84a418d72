"""`--check`: the checker's verdict, with a command that reproduces each fault."""

import gzip
import os
import shlex
import shutil
import subprocess
import sys
from argparse import Namespace
from collections.abc import Callable, Sequence
from getpass import getuser
from itertools import count
from pathlib import Path
from tempfile import gettempdir

from ...config import MIB, Config
from ...files.inputs import InputFile, load
from ...job import Job
from ...simulation import simulate
from ...streaming.properties import Properties
from ...teaching.checker import Counterexample, Verdict, check_job
from .. import INTERRUPTED

FAULT_FOUND = 1
REPLACED = ("-D", "-jobconf", "-input", "-output", "-numReduceTasks", "-partitioner")


def check(job: Job, files: Sequence[InputFile], config: Config, options: Namespace) -> int:
    verdict = check_job(job, files, config=config, allow=options.allow)
    # One folder holds the cases' input, so that each check's files take the place of the last one's.
    folder, numbers = Path(gettempdir(), f"combiner-check-{getuser()}"), count(1)
    if verdict.findings:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(mode=0o700)

    def command(case: Counterexample) -> str:
        words = command_for(options, load(case.inputs), case.config, folder / f"case-{next(numbers)}")
        if job.combiner and not case.job.combiner:
            del words[words.index("-combiner") : words.index("-combiner") + 2]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    status = report(verdict, command)
    if options.html and status != INTERRUPTED:
        (verdict if verdict.findings else simulate(job, files, config)).to_html(options.html)
        print(f"Wrote {options.html}.", file=sys.stderr)
    return status


def report(verdict: Verdict, command: Callable[[Counterexample], str]) -> int:
    """Print a verdict, and return the exit status. `command` gives the command that runs a case."""
    print(verdict.as_text(command))
    return FAULT_FOUND if verdict.findings else INTERRUPTED if verdict.cut_short else 0


def command_for(options: Namespace, files: Sequence[InputFile], config: Config, folder: Path) -> list[str]:
    """The user's own command, changed to run on other files, which are written to the folder."""
    words = ["combiner-lab", "streaming"]
    size = sum(len(file.data) for file in files)
    for name, value in Properties(options).with_settings(config, size).items():
        words += ["-D", f"{name}={value}"]
    for flag, values in options.given:
        if flag not in REPLACED:
            words += [flag, *values]
    for number, file in enumerate(files):
        # A mapper may go by its file's name and folder, which two of these can share.
        path = folder.joinpath(str(number), file.path.parent.name if file.path else "", file.name)
        path.parent.mkdir(parents=True)
        path.write_bytes(gzip.compress(file.data) if file.gzipped else file.data)
        words += ["-input", str(path)]
    words += ["-output", str(folder / "out")]
    if config.buffer_bytes % MIB:  # Hadoop's buffer is a whole number of MiB.
        words += ["--buffer-bytes", str(config.buffer_bytes)]
    return words
