"""The one search for faults: run each aspect's trials, make the first failure small, and find its cause."""

from __future__ import annotations

import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from math import inf
from time import perf_counter

from ..errors import FunctionError, SimulatorError
from ..usercode.isolation import Changes, under
from . import combiner, reducers, splits, value_order
from .causes.of_combiner import combiner_causes
from .causes.of_job import job_cause
from .causes.settings import KeySettings, settings_that_mend
from .made_up import with_made_up_lines
from .repeats import run_again
from .replay import plain_settings, quietly, starts
from .shared_state import LeftBehind
from .shrinking import shrink
from .tester import Kind, Tester, own
from .trial import Aspect, Failure, Trial

TRIALS: dict[Aspect, list[Kind]] = {
    "splits": splits.TRIALS,
    "value order": value_order.TRIALS,
    "reducers": reducers.TRIALS,
    "combiner": combiner.TRIALS,
}


@dataclass
class Fault:
    """It is filled in step by step, so that an interrupt loses nothing that was found."""

    failure: Failure
    causes: Sequence[str] = ()
    """By name, the main one first. Empty if no experiment showed one."""
    is_small: bool = False
    mended_by: KeySettings | None = None
    left_behind: LeftBehind | None = None

    @property
    def aspect(self) -> Aspect:
        return self.failure.trial.aspect


class _OutOfTime(Exception):
    pass


@dataclass
class Search:
    tester: Tester
    aspects: Sequence[Aspect]
    noted: Collection[Aspect] = ()
    """What is found in these is only a note, so its case is not made smaller."""
    seconds: float = inf
    faults: list[Fault] = field(default_factory=list)
    stopped_by: str = ""

    def run(self) -> Search:
        self._terminal = sys.stderr if sys.stderr.isatty() else None
        self._deadline = perf_counter() + self.seconds
        try:
            with quietly():
                self._search()
        except KeyboardInterrupt:
            self.stopped_by = "an interrupt"
        except _OutOfTime:
            self.stopped_by = "its time limit"
        finally:
            self._show("")
        coverage = self.tester.coverage
        if coverage.why_unjudged and not (self.faults or coverage.trials or self.stopped_by):
            raise SimulatorError(f"The job cannot be checked. {coverage.why_unjudged}")
        return self

    def _search(self) -> None:
        tester = self.tester
        self._show("Checking that the job repeats")
        first_lines = Trial((), plain_settings(tester.config), "repeats", whole=tuple(starts(tester.files)))
        if self._is_all_to_say(run_again(tester.plain, first_lines)):
            return
        self._next_step("Running the job on your whole input")
        if failure := self._shared_state():
            self._explain(failure)
            if "shared state" not in self.noted:  # The plain run is wrong itself, so it is no standard.
                return
        self._insist_that_it_runs()
        if tester.config.reducers and self._is_all_to_say(reducers.forgotten_last_key(tester)):
            self.noted = ()  # Every reducer loses a key, even a single one, so this is never only a note.
            return
        for aspect in filter(TRIALS.__contains__, self.aspects):
            if failure := self._first_failure(aspect):
                # A job that repeats itself as it is set up is not blamed for what is only a note.
                if aspect not in self.noted and self._is_all_to_say(run_again(tester.job, failure.trial)):
                    return
                self._explain(failure)
        as_given = None if self.faults else tester.attempt(tester.own(), tester.job)
        if isinstance(as_given, FunctionError):
            raise as_given

    def _shared_state(self) -> Failure | None:
        """The plain run has to be made anyway, and shows whether any task changes a variable or a file."""
        tester, changes = self.tester, Changes()
        with under(changes=changes):
            tester.plain_run()
        return (
            tester.failure(tester.own("shared state")) if changes and "shared state" in self.aspects else None
        )

    def _first_failure(self, aspect: Aspect) -> Failure | None:
        tester, found = self.tester, {fault.aspect for fault in self.faults}
        if aspect == "reducers" and tester.config.reducers == 1 and found - set(self.noted):
            return None  # It could only add a note, which might be another fault again.
        if aspect == "combiner":
            tester.order_is_known = "value order" in {*found, *self.noted}
            tester.needs_one_reducer = "reducers" in found and tester.config.reducers == 1
            tester.sample = with_made_up_lines(tester)
        return tester.first_failure(TRIALS[aspect], partial(self._before_trial, aspect))

    def _is_all_to_say(self, failure: Failure | None) -> bool:
        """For a failure beside which nothing else can be judged."""
        if failure:
            self.faults = [Fault(failure, [failure.cause])]
        return failure is not None

    def _insist_that_it_runs(self) -> None:
        """A job that fails on the user's lines raises its own error, unless an aspect explains that."""
        tester = self.tester
        error = tester.plain_run()
        if isinstance(error, FunctionError) and error.role == "mapper":
            raise error
        if not tester.sample.records or not isinstance(error, FunctionError):
            return
        kinds: list[Kind] = [own("combiner")] if tester.job.combiner else []
        kinds += value_order.TRIALS if "value order" in self.aspects else []
        failure = tester.first_failure(kinds)
        as_given = tester.attempt(tester.own(), tester.job)
        if isinstance(as_given, FunctionError) and not (failure and not failure.wrong):
            raise as_given

    def _explain(self, failure: Failure) -> None:
        tester, fault = self.tester, Fault(failure)
        self.faults.append(fault)
        if fault.aspect in self.noted:
            if fault.aspect == "reducers":
                fault.causes = job_cause(tester, failure, failure)
                fault.mended_by = settings_that_mend(tester, failure, fault.causes)
            return
        if fault.aspect == "shared state":  # Its words need the name, even if the search is stopped here.
            fault.left_behind = tester.left_behind(failure.trial)
        self._show(f"Checking {fault.aspect}: making a failure smaller")
        fault.failure = small = shrink(tester, failure, self._deadline + self.seconds)
        fault.is_small = True
        self._show(f"Checking {fault.aspect}: finding the cause")
        if fault.aspect in ("shared state", "splits"):
            fault.left_behind = tester.left_behind(small.trial)
        if fault.aspect != "shared state":
            fault.causes = self._causes(failure, small)
            fault.mended_by = settings_that_mend(tester, small, fault.causes)

    def _causes(self, found: Failure, small: Failure) -> list[str]:
        """A failure of any aspect may be due to the hash seeds, which differ from task to task."""
        tester = self.tester
        if tester.failure(small.trial):
            with under(one_seed=True):
                if not tester.for_variant(tester.job).failure(small.trial):
                    return ["HASH_SEED"]
        if small.trial.aspect == "combiner":
            return combiner_causes(tester, small)
        return job_cause(tester, found, small)

    def _before_trial(self, aspect: Aspect, kind: Kind) -> None:
        self._next_step(f"Checking {aspect}: {kind.__name__.replace('_', ' ')}")

    def _next_step(self, name: str) -> None:
        if perf_counter() > self._deadline:
            raise _OutOfTime
        self._show(name)

    def _show(self, progress: str) -> None:
        if self._terminal:
            print(f"\r{progress:60}\r", end="", file=self._terminal, flush=True)
