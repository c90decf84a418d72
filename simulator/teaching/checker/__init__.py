"""Will this job work on a cluster? Search for an input and a schedule on which its answer moves."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf
from numbers import Real
from typing import get_args

from ...config import DEFAULT_CONFIG, Config
from ...errors import SimulatorError
from ...files.inputs import Inputs, load
from ...job import Job, pass_through
from ...simulation import check_arguments, simulate
from ...trials.judge import DOES_NOT_REPEAT, Judgement
from ...trials.replay import quietly, starts
from ...wording import brief
from .causes import Cause
from .counterexample import Counterexample
from .report import as_note, notes_on, what_was_tried
from .search import Search
from .trials import Aspect
from .verdict import Finding, Verdict

__all__ = ["ASPECTS", "Cause", "Counterexample", "Finding", "Verdict", "check_combiner", "check_job"]

ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


def check_job(
    job: Job,
    inputs: Inputs,
    *,
    config: Config | None = None,
    allow: str | Iterable[str] = (),
    encoding: str = "utf-8",
    seconds: float | None = None,
    thorough: bool = True,
) -> Verdict:
    """Run the job as a cluster may, and compare each answer with that of one plain run.

    `inputs` is as for `simulate`: a few typical lines are enough. `config` says how many reducers it has.
    `allow` names the aspects that may move the answer: "repeats", "splits", "value order", "reducers" or
    "combiner". `seconds` stops the search early. Unless `thorough`, only the most telling trials are run.
    """
    search = _search(job, inputs, config, encoding, seconds)
    allowed = [_aspect(name) for name in ([allow] if isinstance(allow, str) else allow or ())]
    others: list[Aspect] = ["splits", "value order", "reducers"] if search.config.reducers else ["splits"]
    noted: list[Aspect] = [*allowed, "reducers"] if search.config.reducers == 1 else allowed
    search = replace(search, aspects=[*others, *search.aspects], noted=noted, thorough=thorough).run()
    faults = [finding for finding in search.found if finding.aspect not in search.noted]
    # Beside a fault, a note on more reducers may only be that fault again.
    noteworthy = [one for one in search.found if one.aspect in allowed or not faults]
    notes = [as_note(one, one.aspect in allowed) for one in noteworthy if one not in faults]
    return Verdict(faults, what_was_tried(search.coverage), notes + notes_on(search), search.stopped_by)


def check_combiner(
    job: Job,
    inputs: Inputs,
    *,
    config: Config = DEFAULT_CONFIG,
    encoding: str = "utf-8",
    seconds: float | None = None,
) -> CombinerVerdict:
    """`check_job`'s search, held to one aspect: does the combiner change the answer?"""
    search = _search(job, inputs, config, encoding, seconds)
    if config.reducers == 0:
        tried = "Nothing was tried: with no reducers, Hadoop runs no combiner and no reducer."
        return CombinerVerdict([], tried, _search=search)
    if job.partitioner:  # If it fails however many reducers there are, no trial with several can be judged.
        with quietly():
            mapping = job.replace(combiner=None, reducer=pass_through)
            simulate(mapping, starts(search.files), Config(reducers=100), trace=False)
    if any(finding.aspect == "repeats" for finding in search.run().found):
        raise SimulatorError(f"The same run gives two different answers. {DOES_NOT_REPEAT}")
    tried = what_was_tried(search.coverage) if job.combiner else "This job has no combiner."
    tried = " ".join([tried, *notes_on(search), "check_job also tries splits, value orders and reducers."])
    return CombinerVerdict(search.found, tried, (), search.stopped_by, _search=search)


@dataclass(frozen=True, repr=False)
class CombinerVerdict(Verdict):
    """It can also say whether the answer survives two other aspects. They do not affect `ok`."""

    _search: Search = field(kw_only=True)

    @cached_property
    def more_reducers(self) -> Judgement:
        return self._survives("reducers")

    @cached_property
    def more_map_tasks(self) -> Judgement:
        return self._survives("splits")

    def _survives(self, aspect: Aspect) -> Judgement:
        plain = self._search.job.replace(combiner=None)
        try:
            search = Search(plain, self._search.files, Config(), [aspect], noted=[aspect]).run()
        except SimulatorError as error:
            return Judgement("cannot tell", why=error.problem)
        for finding in search.found:
            why = as_note(finding, is_allowed=False)
            if finding.aspect != aspect:
                return Judgement("cannot tell", why=why)
            return Judgement("different", finding.counterexample.wrong, why)
        if not search.coverage.trials:
            return Judgement("cannot tell", why=" ".join(notes_on(search)))
        return Judgement("same", why=what_was_tried(search.coverage))


def _search(job: Job, inputs: Inputs, config: Config | None, encoding: str, seconds: float | None) -> Search:
    if config is None:
        is_map_only = isinstance(job, Job) and job.reducer is None and not job.is_streaming
        config = Config(reducers=0 if is_map_only else 1)
    check_arguments(job, config)
    if not (seconds is None or (isinstance(seconds, Real) and seconds > 0)):
        raise SimulatorError(f"seconds is {brief(seconds)}. Make it a number above 0.")
    aspects: list[Aspect] = ["combiner"] if job.combiner and config.reducers else []
    files, config = load(inputs, encoding), config.replace(disk_bytes=None)
    return Search(job, files, config, aspects, seconds=seconds or inf)


def _aspect(name: object) -> Aspect:
    for aspect in ASPECTS:
        if str(name).lower().replace("-", " ").replace("_", " ") == aspect:
            return aspect
    raise SimulatorError(f"There is no aspect {brief(name)}. Use one of: {', '.join(map(repr, ASPECTS))}.")
