"""`--check`: the checker's verdict, with a command that reproduces a fault."""

import shlex
from argparse import Namespace
from collections.abc import Sequence

from ...config import Config
from ...files.inputs import InputFile, load
from ...job import Job
from ...simulation import simulate
from ...teaching.checker import Counterexample, check_job
from .again import command_for

FAULT_FOUND, INTERRUPTED = 1, 130


def check(job: Job, files: Sequence[InputFile], config: Config, options: Namespace) -> int:
    def command(case: Counterexample) -> str:
        words = command_for(options, load(case.inputs), case.config)
        if job.combiner and not case.job.combiner:
            del words[words.index("-combiner") : words.index("-combiner") + 2]
        return shlex.join(words)

    verdict = check_job(job, files, config=config, allow=options.allow)
    print(verdict.as_text(command))
    if verdict.ok and verdict.cut_short:
        return INTERRUPTED
    case = verdict.counterexample
    if options.html and (run := case.run if case else simulate(job, files, config)):
        run.to_html(options.html)
    return 0 if verdict.ok else FAULT_FOUND
