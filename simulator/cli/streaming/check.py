"""`--check`: the checker's verdict, with a command that reproduces a fault."""

import shlex
from argparse import Namespace
from collections.abc import Sequence

from ...config import Config
from ...files.inputs import InputFile, load
from ...job import Job
from ...simulation import simulate
from ...teaching.checker import check_combiner
from .again import command_for

FAULT_FOUND = 1


def check(job: Job, files: Sequence[InputFile], config: Config, options: Namespace) -> int:
    verdict = check_combiner(job, files, config=config)
    case = verdict.counterexample
    print(verdict.as_text(shlex.join(command_for(options, load(case.inputs), case.config)) if case else ""))
    if options.html and (run := case.run if case else simulate(job, files, config)):
        run.to_html(options.html)
    return FAULT_FOUND if case else 0
