"""One trial is an input and a Config. The tester runs it with and without the combiner."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import groupby, starmap
from time import perf_counter, process_time
from typing import Any, NamedTuple

from ...config import Config
from ...errors import FunctionError, LimitExceeded, SimulatorError, WrongType
from ...files.inputs import InputFile
from ...job import Job
from ...limits import Limits
from ...run import Run
from ...simulation import simulate
from ...verdict.judge import DOES_NOT_REPEAT, repeats, side_of, weigh
from ...verdict.replay import Outcome
from ...verdict.rounding import Rounding, Side

LIMITS = Limits(records=1_000_000)
SMALL_TRACE = 10_000
NO_ROOM = 16
"""In a buffer of this size every record is oversize, so no spill is combined."""
NEVER = 1_000_000
"""As `min_spills_for_combine`: no merge combines."""
UNNAMED = InputFile("", b"")


class Line(NamedTuple):
    text: str
    file: InputFile = UNNAMED
    """The file that it must stay in. Its data is its header. It has a name if the mapper looks at that."""


Lines = tuple[Line, ...]


class Trial(NamedTuple):
    files: tuple[Lines, ...]
    config: Config = Config()

    @property
    def inputs(self) -> list[str | InputFile]:
        parts = (part for lines in self.files for part in groupby(lines, key=lambda line: line.file))
        texts = ((f, f.data.decode() + "".join(f"{line.text}\n" for line in lines)) for f, lines in parts)
        return [replace(file, data=text.encode()) if file.name else text for file, text in texts]

    @classmethod
    def of(cls, *files: Iterable[Line], **settings: Any) -> Trial:
        return cls(tuple(map(tuple, files)), Config(**settings))

    def with_settings(self, **changes: object) -> Trial:
        return Trial(self.files, self.config.replace(**changes))

    def run(self, job: Job, trace: bool = False) -> Run:
        return simulate(job, self.inputs, self.config, trace=trace, limits=LIMITS)

    def outcome(self, job: Job) -> Outcome:
        try:
            return self.run(job).output
        except FunctionError as error:
            return error


class Failure(NamedTuple):
    trial: Trial
    got: Run | FunctionError
    expected: Side

    @property
    def kind(self) -> tuple[type, str, type]:
        """What must stay the same while a failure is shrunk."""
        return type(self.got), getattr(self.got, "role", ""), type(self.expected.outcome)


@dataclass
class Coverage:
    """What the runs that gave the right answer really did."""

    runs: int = 0
    records: int = 0
    spills: int = 0
    map_tasks: int = 0
    reducers: int = 0
    times_combined: set[int] = field(default_factory=set)
    apis: set[str] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    whole_input: bool = False

    def add(self, run: Run, note: str) -> None:
        self.runs += 1
        self.records = max(self.records, run.counters["Map output records"])
        self.spills = max(self.spills, *map(len, run.spills))
        self.map_tasks = max(self.map_tasks, len(run.spills))
        self.reducers = max(self.reducers, run.config.reducers)
        self.apis.add(run.config.api)
        self.notes.add(note)
        if run.trace.record_count <= SMALL_TRACE:
            self.times_combined.add(max(run.trace.times_combined, default=0))


class Tester:
    def __init__(self, job: Job) -> None:
        self.job, self._plain = job, job.replace(combiner=None)
        self.coverage = Coverage()
        self.fails_either_way: set[Trial] = set()
        self._cleared: set[Trial] = set()
        self._first: list[tuple[Run, Side]] = []
        self._why_unjudged = "The job fails on every input that was tried, with and without its combiner."

    def failure(self, trial: Trial) -> Failure | None:
        try:
            failure = None if trial in self._cleared else self._compare(trial)
        except LimitExceeded:  # The checker made too much input for this job.
            failure = None
        if failure is None:
            self._cleared.add(trial)
        return failure

    def insist_on_an_answer(self) -> None:
        if not self.coverage.runs:
            raise SimulatorError(f"The combiner cannot be checked. {self._why_unjudged}")

    def insist_on_repeatable(self, failure: Failure) -> None:
        """The first run is repeated too, since a global that it filled may make all later runs alike."""
        trial, got, expected = failure
        run = got if isinstance(got, Run) else None
        if run is None and isinstance(expected.outcome, list):
            run = trial.run(self._plain)
        runs = [*self._first, *([(run, expected)] if run else [])]
        if not all(starmap(repeats, runs)):
            raise SimulatorError(f"The same run gives two different answers. {DOES_NOT_REPEAT}")

    def _compare(self, trial: Trial) -> Failure | None:
        expected = Side(trial.outcome(self._plain), self._plain, trial.config)
        try:
            run = trial.run(self.job, trace=True)
        except FunctionError as error:
            return Failure(trial, error, expected) if self._is_to_blame(trial, error, expected) else None
        judgement = weigh(side_of(run), expected, run)
        if judgement.differences or judgement.needs_combiner:
            return Failure(trial, run, expected)
        if judgement.outcome == "same":
            self.coverage.add(run, judgement.why)
            if self.coverage.runs == 1 and not self.job.is_streaming:  # A script keeps no variables.
                self._first = [(run, expected)]
        else:
            self._why_unjudged = judgement.why
        return None

    def _is_to_blame(self, trial: Trial, error: FunctionError, expected: Side) -> bool:
        if isinstance(error, WrongType) and error.role == "combiner":
            # Enough repeated lines overflow any declared "int", however lawful the sum.
            return isinstance(trial.outcome(self.job.replace(value_type=None)), WrongType)
        if isinstance(expected.outcome, FunctionError):
            # That says nothing about the combiner, unless it emitted what Hadoop would never take.
            self.fails_either_way.add(trial)
            return error.role == "combiner" and error.__cause__ is None and not self.job.is_streaming
        source = trial.run(self._plain, trace=True)
        return not Rounding(source, Side(error, self.job, trial.config), expected).explains_failure()


class Budget:
    """Counts processor time, a script's too, so that a busy machine gives the same verdict as a quiet one."""

    def __init__(self, job: Job, seconds: float) -> None:
        self._seconds, self._processor, self._clock = seconds, _processor_time(), perf_counter()
        # The clock is for functions that sleep or wait, and for Windows, which does not time a script.
        self._patience = 1.25 if job.is_streaming else 10
        self.cut_short = False

    @property
    def spent(self) -> float:
        return max(_processor_time() - self._processor, (perf_counter() - self._clock) / self._patience)

    def allows(self, seconds: float = 0) -> bool:
        return self.spent + seconds < self._seconds


def _processor_time() -> float:
    times = os.times()
    return process_time() + times.children_user + times.children_system
