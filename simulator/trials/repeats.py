"""Does a job give the same answer when it is run again? If not, no other difference can be explained."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import FunctionError
from ..files.inputs import InputFile, load
from ..job import Job
from ..usercode.commands import remembering_starts
from ..usercode.isolation import under
from .answers import Difference, differences
from .forms import Incomparable
from .order import Lists
from .replay import Outcome, attempt, outcome_of
from .rounding import Side
from .trial import MOST_RECORDS, Failure, Trial

SMALL_BYTES, REPEATS_OF_A_SMALL_RUN = 10_000, 6
"""On a few lines, a job that draws random numbers may well give one answer twice."""


def another_answer(first: Side, files: Sequence[InputFile]) -> tuple[Outcome, Sequence[Difference]] | None:
    """The one test of repeating. If `first` does not come out again: what does, and the keys that differ."""
    assert first.job
    is_cheap = sum(len(file.data) for file in files) < SMALL_BYTES and not first.job.is_streaming
    lists = Lists(first.job, files)
    for _ in range(REPEATS_OF_A_SMALL_RUN if is_cheap else 1):
        with remembering_starts(False):
            second = outcome_of(attempt(first.job, files, first.config))
        if isinstance(first.outcome, FunctionError) or isinstance(second, FunctionError):
            if isinstance(first.outcome, list) or isinstance(second, list):
                return second, ()
            continue
        with suppress(Incomparable):
            if moved := lists.beyond_order(differences(first.outcome, second, MOST_RECORDS, any_order=False)):
                return second, moved
    return None


def run_again(job: Job, trial: Trial) -> Failure | None:
    """Hadoop runs a task again if it fails or is slow. It is then a new process, with another hash seed."""
    trial, job = replace(trial, settings=trial.config, pieces=1, aspect="repeats"), trial.job_of(job)
    first, files = Side(trial.outcome(job), job, trial.config), trial.whole or load(trial.inputs)
    with under(attempt=1):
        other = another_answer(first, files)
    if other is None:
        return None
    cause = "DOES_NOT_REPEAT" if another_answer(first, files) else "HASH_SEED"
    return Failure(trial, first.outcome, *other, cause)
