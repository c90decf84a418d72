"""Does a job give the same answer when it is run again? If not, no other difference can be explained."""

from collections.abc import Sequence

from ...config import Config
from ...errors import FunctionError
from ...files.inputs import InputFile, load
from ...job import Job
from ...run import Run
from ...trials.judge import REPEATS_OF_A_SMALL_RUN, weigh
from ...trials.order import Lists
from ...trials.rounding import Side
from ...usercode.commands import remembering_starts
from ...usercode.isolation import under
from .causes import Cause
from .counterexample import Counterexample
from .trials import attempt, outcome_of
from .verdict import Finding

SMALL_BYTES = 10_000


def does_not_repeat(
    job: Job, inputs: Sequence[str | InputFile], config: Config, other_seed: bool = False
) -> Finding | None:
    """With `other_seed`, Python scripts hash text in another way the second time, as on a cluster."""
    first, files = attempt(job, inputs, config), load(inputs)
    beyond_order = Lists(job, files).beyond_order_in_any_text

    def second_run(version: Job) -> Counterexample | None:
        with remembering_starts(False):
            second = attempt(version, inputs, config)
        source = first if isinstance(first, Run) else second
        if not isinstance(source, Run):
            return None
        sides = Side(outcome_of(second)), Side(outcome_of(first), job, config)
        judgement = weigh(*sides, source, beyond_order)
        if not (judgement.differences or judgement.needs_combiner):
            return None
        error = next((run for run in (second, first) if isinstance(run, FunctionError)), None)
        return Counterexample(job, list(inputs), config, judgement.differences, error, "in another run")

    if other_seed and job.is_streaming:
        with under(attempt=1):
            case = second_run(job)
        if not case:
            return None
        return Finding("repeats", [Cause.DOES_NOT_REPEAT if second_run(job) else Cause.HASH_SEED], case)
    is_small = sum(len(file.data) for file in files) < SMALL_BYTES and not job.is_streaming
    cases = (second_run(job) for _ in range(REPEATS_OF_A_SMALL_RUN if is_small else 1))
    return next((Finding("repeats", [Cause.DOES_NOT_REPEAT], case) for case in cases if case), None)
