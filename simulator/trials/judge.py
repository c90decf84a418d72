"""Whether a run gives the same answer as another: the judgement that every view and check shares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Literal

from ..config import Config
from ..counters import MAP_OUTPUT_RECORDS
from ..errors import FunctionError, LimitExceeded
from ..job import Job, Pair
from ..run import Run
from .answers import Difference, differences
from .forms import Incomparable
from .order import Lists
from .repeats import another_answer
from .replay import Outcome as Answer
from .replay import agree, map_output, pairs, plain_settings, quietly, reduced, within
from .replay import run as run_job
from .rounding import Rounding, Side, has_floats

Outcome = Literal["same", "different", "cannot tell"]
BeyondOrder = Callable[[list[Difference]], list[Difference]]
"""Keeps the differences that are more than an order which does not count."""

SMALL_RUN, PROBED_KEYS = 2_000, 20

DOES_NOT_REPEAT = (
    "This job does not repeat itself: run again on the same input, it gives another result. "
    "Look for random numbers and clocks."
)
NO_ANSWER = "Neither run has any output, so there is nothing to compare."
ORDER = "Some lists hold the same items in another order. Sort them in the reducer if the order matters."
ROUNDING = "Some numbers differ, but only by float rounding or overflow."


@dataclass(frozen=True)
class Judgement:
    outcome: Outcome
    differences: Sequence[Difference] = ()
    """Empty unless the outcome is "different"."""
    why: str = ""
    """A sentence: why it cannot tell or, for the other outcomes, a note if there is one."""
    needs_combiner: bool = False
    """Whether the job fails without its combiner, which is a fault though there is no answer to compare."""


def judge(run: Run) -> Judgement:
    """Did the combiner change this run's result?"""
    if not run.finished:
        return Judgement("cannot tell", why="A full disk stopped this run.")
    if run.job.combiner is None or run.config.reducers == 0:
        return Judgement("same")
    try:
        expected: Answer = run.expected_output
    except FunctionError as error:
        expected = error
    except LimitExceeded:
        return Judgement("cannot tell", why="Without its combiner, the job is too large to run.")
    return _judge(run, Side(expected, run.job.replace(combiner=None), run.config))


def plain_run(run: Run) -> Side | None:
    """The same job and input with whole files, one reducer and no combiner. None if that is too large."""
    job, config = run.job.replace(combiner=None), plain_settings(run.config)
    try:
        if config == run.config:
            return Side(run.expected_output, job, config)
        with quietly():
            return Side(run.variables.during(lambda: _again(run, job, config).output), job, config)
    except FunctionError as error:
        return Side(error, job, config)
    except LimitExceeded:
        return None


def against_plain(run: Run, plain: Side | None) -> Judgement:
    """Does this finished run give the answer of its `plain_run`?"""
    if plain is None:
        return Judgement("cannot tell", why="The plain run, with no combiner, is too large to make.")
    judgement = run.variables.during(lambda: _judge(run, plain))
    if judgement.needs_combiner and not run.judgement.needs_combiner:
        return Judgement(
            "cannot tell", why="The job fails in the plain run, so there is no answer to compare."
        )
    return judgement


def judge_against(run: Run, other: Run) -> Judgement:
    """For two runs of one mapper and reducer on one input. Their combiners and settings may differ."""
    return _judge(run, side_of(other))


def _judge(run: Run, other: Side) -> Judgement:
    try:
        with quietly(), within(run.limits):
            judgement = weigh(side_of(run), other, run)
            blames = judgement.differences or judgement.needs_combiner
            again = (another_answer(side, run.inputs) for side in (side_of(run), other))
            if blames and not _is_shown_by_trace(run, judgement) and any(again):
                return Judgement("cannot tell", why=DOES_NOT_REPEAT)
    except LimitExceeded:
        return Judgement("cannot tell", why="The answers differ, but the job is too large to find out why.")
    return judgement


def weigh(got: Side, expected: Side, source: Run | int, beyond_order: BeyondOrder | None = None) -> Judgement:
    """The judgement, taking it on trust that the job repeats itself.

    `source` is a run of the expected side's mapper, for experiments, or else only its number of records.
    """
    run = source if isinstance(source, Run) else None
    records = source.counters[MAP_OUTPUT_RECORDS] if isinstance(source, Run) else source
    if isinstance(got.outcome, FunctionError) or isinstance(expected.outcome, FunctionError):
        if run and run.traced and Rounding(run, got, expected).explains_failure():
            return Judgement("cannot tell", why="Without its combiner, float rounding makes the job fail.")
        why = "The job fails without its combiner, which Hadoop is free to skip."
        return Judgement("cannot tell", why=why, needs_combiner=True)
    if not (got.outcome or expected.outcome):
        return Judgement("cannot tell", why=NO_ANSWER)
    try:
        found = differences(got.outcome, expected.outcome, records, any_order=False)
    except Incomparable as error:
        return Judgement("cannot tell", why=f"{error} Emit numbers, text, tuples, lists or dicts.")
    beyond_order = beyond_order or Lists(expected.job, run.inputs if run else (), records).beyond_order
    if not (changed := beyond_order(found)):
        return Judgement("same", why=ORDER if found else "")
    real = _beyond_rounding(run, got, expected, changed) if run else changed
    return Judgement("different", real) if real else Judgement("same", why=ROUNDING)


def without_combiner(run: Run) -> list[Pair]:
    if run.finished and (run.job.combiner is None or run.config.reducers == 0):
        return run.output
    with quietly():
        return _again(run, run.job.replace(combiner=None), run.config).output


def _again(run: Run, job: Job, config: Config, trace: bool = False) -> Run:
    with within(run.limits):
        return run_job(job, run.inputs, config, trace)


def side_of(run: Run) -> Side:
    return Side(run.output, run.job, run.config)


def _beyond_rounding(run: Run, got: Side, expected: Side, changed: list[Difference]) -> list[Difference]:
    if not run.traced:  # A trace takes much memory, so first see whether the mapper emits any floats.
        listing = run.job.replace(combiner=None, reducer=lambda key, values: [(key, has_floats(values))])
        if not any(floats for _, floats in _again(run, listing, run.config).output):
            return changed
        run = _again(run, run.job, run.config, trace=True)
    return Rounding(run, got, expected).unexplained(changed)


def _is_shown_by_trace(run: Run, judgement: Judgement) -> bool:
    """Whether the reducer gives both answers again, for some keys, from the records in the trace.

    A large run then need not be repeated to show that its job gives the same result each time.
    """
    if not (run.traced and judgement.differences and run.counters[MAP_OUTPUT_RECORDS] > SMALL_RUN):
        return False
    found = judgement.differences
    probes = found[-1 :: -1 - len(found) // PROBED_KEYS]
    positions = run.trace.key_positions([difference.key for difference in probes])
    is_probed = positions.translate(bytes(at < len(probes) for at in range(256)))

    def gives(ids: Sequence[Sequence[int]], side: str) -> bool:
        own = list(filter(is_probed.__getitem__, chain(*ids)))
        answer = [(difference.key, value) for difference in probes for value in getattr(difference, side)]
        return agree(reduced(run.job, pairs(run, own)), answer, len(own))

    return gives(map_output(run), "expected") and gives(
        [ran.inputs for ran in run.trace.runs("reduce")], "got"
    )
