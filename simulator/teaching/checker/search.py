"""One search for all five aspects: run the planned trials, and turn each failure into a finding."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from time import perf_counter

from ...config import Config
from ...errors import FunctionError, LimitExceeded, SimulatorError
from ...files.inputs import InputFile
from ...job import Job
from ...simulation import simulate
from ...trace.progress import SHOWS_BAR
from ...trials.replay import quietly, starts
from ...trials.sample import take_sample
from ...usercode.commands import remembering_starts
from .ahead import Ahead
from .causes import GENERAL, Cause
from .combiner_causes import combiner_causes
from .evidence import counterexample_of
from .job_causes import has_idle_reducer, job_cause
from .key_faults import forgotten_by_reducer, key_cut_short
from .made_up import with_made_up_lines
from .plan import LARGEST_RECORDS, Plan
from .repeats import does_not_repeat
from .shrinking import shrink
from .trials import Aspect, Coverage, Failure, Tester, Trial
from .verdict import Finding

FIRST_BYTES = 1000


class _OutOfTime(Exception):
    pass


@dataclass
class Search:
    job: Job
    files: Sequence[InputFile]
    config: Config
    aspects: Sequence[Aspect]
    noted: Collection[Aspect] = ()
    """What is found in these is no fault, so its case is not made smaller."""
    seconds: float = inf
    thorough: bool = True
    found: list[Finding] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    stopped_by: str = ""

    def run(self) -> Search:
        self._terminal = sys.stderr if sys.stderr.isatty() else None
        self._deadline = perf_counter() + self.seconds
        self._one_reducer = Config(reducers=min(1, self.config.reducers))
        try:
            with ExitStack() as stack:
                stack.callback(self._show, "")
                stack.callback(SHOWS_BAR.reset, SHOWS_BAR.set(False))
                stack.enter_context(quietly())
                stack.enter_context(remembering_starts())
                self._search(stack.enter_context(Ahead(self.job)))
        except KeyboardInterrupt:
            self.stopped_by = "an interrupt"
        except _OutOfTime:
            self.stopped_by = "its time limit"
        if self.coverage.why_unjudged and not (self.found or self.coverage.trials):
            raise SimulatorError(f"The job cannot be checked. {self.coverage.why_unjudged}")
        return self

    def _search(self, ahead: Ahead) -> None:
        self._show("Checking that the job repeats")
        sample = ahead.call(partial(take_sample, self.job, self.files))
        # This comes first, since a global that one run has filled may make all later runs alike.
        first_lines, is_whole_job = starts(self.files, FIRST_BYTES), "splits" in self.aspects
        if finding := does_not_repeat(self.job, first_lines, self._one_reducer, other_seed=is_whole_job):
            self.found = [finding]
            return
        self._next_step("Reading the input")
        tester = Tester(self.job, sample(), any_text=is_whole_job)
        self.coverage = tester.coverage
        self._insist_that_it_runs(tester)
        plans: dict[Aspect, Iterable[Trial]] = {}
        for aspect in self.aspects:
            self._next_step("Planning the trials")
            if aspect == "combiner":
                tester.sample = with_made_up_lines(self.job, tester.sample)
            plans[aspect] = ahead.start(tester, self._plan(tester).trials(aspect))
        if self.config.reducers and (case := forgotten_by_reducer(self.job, tester.sample)):
            # Every reducer loses a key, even a single one, so this is never only a note.
            self.found, self.noted = [Finding("reducers", [Cause.REDUCER_FORGETS_LAST_KEY], case)], ()
            return
        for aspect, trials in plans.items():
            tester.order_is_known = "value order" in [*self.noted, *(one.aspect for one in self.found)]
            failure = self._first_failure(tester, trials)
            ahead.cancel(aspect)
            if failure:
                trial = failure.trial
                if finding := does_not_repeat(tester.job_for(trial), trial.inputs, trial.config):
                    self.found = [finding]
                    return
                self._explain(tester, failure)
                self.coverage.aspects.discard(aspect)
            elif aspect == "combiner" and (case := key_cut_short(self.job, tester.sample)):
                self.found.append(Finding(aspect, [Cause.LOSES_KEY_FIELD], case))

    def _plan(self, tester: Tester) -> Plan:
        return Plan(self.job, tester.sample, self.config, self.thorough)

    def _insist_that_it_runs(self, tester: Tester) -> None:
        """A job that fails on the user's lines raises its own error, unless an aspect explains that."""
        as_given = Trial(tester.sample.start(LARGEST_RECORDS), self._one_reducer)
        with suppress(LimitExceeded):
            if not isinstance(as_given.attempt(tester.plain), FunctionError):
                return
            trials = [as_given]
            if "value order" in self.aspects:
                trials += self._plan(tester).trials("value order")
            if not any(failure and not failure.wrong for failure in map(tester.failure, trials)):
                simulate(self.job, self.files, self.config, trace=False)

    def _first_failure(self, tester: Tester, trials: Iterable[Trial]) -> Failure | None:
        for number, trial in enumerate(trials, 1):
            if (failure := tester.failure(trial)) and not self._is_only_short_of_keys(tester, failure):
                return failure
            self._next_step(f"Checking {trial.aspect}: trial {number}")
        return None

    def _is_only_short_of_keys(self, tester: Tester, failure: Failure) -> bool:
        """A reducer that fails on no input is a fault only if the user's own input leaves one with none."""
        if failure.trial.aspect != "reducers" or self.config.reducers == 1:
            return False
        own = Trial(tester.sample.start(LARGEST_RECORDS), Config(reducers=self.config.reducers), "reducers")
        return has_idle_reducer(self.job, failure) and not tester.failure(own)

    def _explain(self, tester: Tester, failure: Failure) -> None:
        """The finding is kept at each stage, so that an interrupt does not lose it."""
        aspect, small = failure.trial.aspect, failure
        self.found.append(Finding(aspect, [GENERAL[aspect]], counterexample_of(tester, failure)))
        self._show(f"Checking {aspect}: making a failure smaller")
        if aspect not in self.noted:
            small = shrink(tester, failure, self._plan(tester), self._deadline + self.seconds)
            self.found[-1] = replace(self.found[-1], counterexample=counterexample_of(tester, small, True))
        self._show(f"Checking {aspect}: finding the cause")
        if aspect == "combiner" and aspect not in self.noted:
            self.found[-1] = replace(self.found[-1], causes=combiner_causes(tester, small))
        elif aspect == "reducers" or aspect not in self.noted:
            self.found[-1] = replace(self.found[-1], causes=[job_cause(tester, failure, small)])

    def _next_step(self, name: str) -> None:
        if perf_counter() > self._deadline:
            raise _OutOfTime
        self._show(name)

    def _show(self, progress: str) -> None:
        if self._terminal:
            print(f"\r{progress:60}\r", end="", file=self._terminal, flush=True)
