"""Will this job work on a cluster? `trials` searches for a fault, and this package puts it in words."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import inf
from numbers import Real
from typing import get_args

from ...chain import Configs, Jobs, only_step, steps_of
from ...config import DEFAULT_CONFIG, Config
from ...errors import SimulatorError
from ...files.inputs import InputFile, Inputs, load
from ...job import Job, pass_through, variables_of
from ...limits import DEFAULT_LIMITS, Limits
from ...simulation import check_arguments
from ...trials.judge import DOES_NOT_REPEAT, Judgement
from ...trials.replay import quietly, run, starts, within
from ...trials.search import Search
from ...trials.tester import Tester
from ...trials.trial import Aspect
from ...usercode.commands import remembering_starts
from ...wording import brief
from .causes import Cause
from .counterexample import Counterexample
from .report import as_note, finding_of, notes_on, what_was_tried
from .steps import check_steps
from .verdict import Finding, Verdict

__all__ = ["ASPECTS", "Cause", "Counterexample", "Finding", "Verdict", "check_combiner", "check_job"]

ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


def check_job(
    job: Jobs,
    inputs: Inputs,
    *,
    config: Configs | None = None,
    allow: str | Iterable[str] = (),
    encoding: str = "utf-8",
    seconds: float | None = None,
    thorough: bool = True,
    limits: Limits = DEFAULT_LIMITS,
) -> Verdict:
    """Run a job in the ways that a cluster may, and compare each answer with that of one plain run.

    Args:
        job: The job to check. It may be made of functions, classes or scripts. A list of jobs, or an
            mrjob class, is checked one step at a time.
        inputs: The input, as for `simulate`. A few typical lines are enough.
        config: The job's own settings, such as its number of reducers.
        allow: The aspects that may move the answer, so that they are only noted: "repeats",
            "shared state", "splits", "value order", "reducers" or "combiner".
        encoding: The encoding of the input files.
        seconds: A time after which the search stops, and gives its verdict so far.
        thorough: If false, only the most telling trials are run.
        limits: How large a run may be, as for `simulate`.

    Returns:
        A verdict, which is true if the check finished and found no fault.

    Examples:
        >>> from simulator import Job, check_job
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> check_job(Job(words, total, combiner=total), FABLE).ok
        True
        >>> check_job(Job(words, total, combiner=count), FABLE).findings[0].aspect
        'combiner'
    """
    allowed = [_aspect(name) for name in ([allow] if isinstance(allow, str) else allow or ())]
    if not isinstance(job, Job) or isinstance(config, Sequence):
        check_step = partial(check_job, allow=allowed, thorough=thorough, limits=limits)
        files, steps = load(inputs, encoding, limits), steps_of(job, config)
        variables = variables_of(*(step.job for step in steps))
        return variables.during(partial(check_steps, steps, files, check_step, _time_limit(seconds), limits))
    check = _check(job, inputs, config, encoding, seconds, limits)
    aspects: list[Aspect] = ["shared state", "splits"]
    if check.config.reducers:
        aspects += ["value order", "reducers", "combiner"] if job.combiner else ["value order", "reducers"]
    search, found = check.run(
        aspects, [*allowed, "reducers"] if check.config.reducers == 1 else allowed, thorough
    )
    faults = [finding for finding in found if finding.aspect not in search.noted]
    # Beside a fault, a note on more reducers may only be that fault again.
    noteworthy = [one for one in found if one.aspect in allowed or not faults]
    notes = [as_note(one, one.aspect in allowed) for one in noteworthy if one not in faults]
    return Verdict(faults, what_was_tried(search), notes + notes_on(search), search.stopped_by)


def check_combiner(
    job: Job,
    inputs: Inputs,
    *,
    config: Config = DEFAULT_CONFIG,
    encoding: str = "utf-8",
    seconds: float | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> CombinerVerdict:
    """Ask only one of `check_job`'s questions: does the combiner change the answer?

    Args:
        job: The job whose combiner is checked.
        inputs: The input, as for `simulate`. A few typical lines are enough.
        config: The job's own settings, which are tried first.
        encoding: The encoding of the input files.
        seconds: A time after which the search stops, and gives its verdict so far.
        limits: How large a run may be, as for `simulate`.

    Returns:
        A verdict, which is true if the check finished and found no fault.

    Examples:
        >>> from simulator import Job, check_combiner
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> check_combiner(Job(words, total, combiner=count), FABLE).causes
        [Cause.OWN_OUTPUT]
    """
    check = _check(job, inputs, config, encoding, seconds, limits)
    job = check.job
    if check.config.reducers == 0:
        tried = "Nothing was tried: with no reducers, Hadoop runs no combiner and no reducer."
        return CombinerVerdict([], tried, _check=check)
    if job.partitioner:  # If it fails however many reducers there are, no trial with several can be judged.
        with quietly():
            run(job.replace(combiner=None, reducer=pass_through), starts(check.files), Config(reducers=100))
    search, found = check.run(["combiner"] if job.combiner else [])
    if any(finding.aspect == "repeats" for finding in found):
        raise SimulatorError(f"The same run gives two different answers. {DOES_NOT_REPEAT}")
    tried = what_was_tried(search) if job.combiner else "This job has no combiner."
    tried = " ".join([tried, *notes_on(search), "check_job also tries splits, value orders and reducers."])
    return CombinerVerdict(found, tried, (), search.stopped_by, _check=check)


@dataclass(frozen=True, repr=False)
class CombinerVerdict(Verdict):
    """It can also say whether the answer survives two other aspects. They do not affect `ok`."""

    _check: _Check = field(kw_only=True)

    @cached_property
    def more_reducers(self) -> Judgement:
        """Whether the job, with no combiner, gives the same answer with several reducers."""
        return self._survives("reducers")

    @cached_property
    def more_map_tasks(self) -> Judgement:
        """Whether the job, with no combiner, gives the same answer when its files are cut."""
        return self._survives("splits")

    def _survives(self, aspect: Aspect) -> Judgement:
        check = replace(self._check, job=self._check.job.replace(combiner=None), config=Config(), seconds=inf)
        try:
            search, found = check.run([aspect], noted=[aspect])
        except SimulatorError as error:
            return Judgement("cannot tell", why=error.problem)
        for finding in found:
            why = as_note(finding, is_allowed=False)
            if finding.aspect != aspect:
                return Judgement("cannot tell", why=why)
            return Judgement("different", finding.counterexample.wrong, why)
        if not search.tester.coverage.trials:
            return Judgement("cannot tell", why=" ".join(notes_on(search)))
        return Judgement("same", why=what_was_tried(search))


@dataclass(frozen=True)
class _Check:
    job: Job
    files: Sequence[InputFile]
    config: Config
    seconds: float
    limits: Limits

    def run(
        self, aspects: Sequence[Aspect], noted: Sequence[Aspect] = (), thorough: bool = True
    ) -> tuple[Search, list[Finding]]:
        def search_and_explain() -> tuple[Search, list[Finding]]:
            search = Search(
                Tester(self.job, self.files, self.config, thorough), aspects, noted, self.seconds
            ).run()
            with quietly():
                return search, [finding_of(search, fault) for fault in search.faults]

        with within(self.limits), remembering_starts():
            return variables_of(self.job).during(search_and_explain)


def _check(
    job: Jobs, inputs: Inputs, config: Config | None, encoding: str, seconds: float | None, limits: Limits
) -> _Check:
    job, config = only_step(job, config)
    check_arguments(job, config, limits)
    files = load(inputs, encoding, limits)
    return _Check(job, files, config.replace(disk_bytes=None), _time_limit(seconds), limits)


def _time_limit(seconds: float | None) -> float:
    if not (seconds is None or (isinstance(seconds, Real) and seconds > 0)):
        raise SimulatorError(f"seconds is {brief(seconds)}. Make it a number above 0.")
    return seconds or inf


def _aspect(name: object) -> Aspect:
    for aspect in ASPECTS:
        if str(name).lower().replace("-", " ").replace("_", " ") == aspect:
            return aspect
    raise SimulatorError(f"There is no aspect {brief(name)}. Use one of: {', '.join(map(repr, ASPECTS))}.")
