"""A trial is an input and the settings to run it with. A failure is a trial whose answer moved."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

from ..config import DEFAULT_CONFIG, Config
from ..errors import FunctionError
from ..files.inputs import InputFile, load
from ..job import Job, Pair, pass_through
from ..run import Run
from .answers import Difference
from .replay import Outcome, attempt, map_output, outcome_of, pairs, plain_settings, reduced, run
from .sample import SampleLine, Text, as_inputs, split_bytes_for

Aspect = Literal["repeats", "shared state", "splits", "value order", "reducers", "combiner"]

MOST_RECORDS = 1_000_000
"""A trial of our own making is given up here, as when a reducer emits every pair of 4,000 values."""
MOST_TRACED_LINES = 1000
NO_ROOM = 16
"""In a buffer of this size every record is oversize: it is not combined, and it keeps its turn."""
NEVER = 1_000_000
"""As `min_spills_for_combine`: no merge combines."""


@dataclass(frozen=True)
class Trial:
    files: tuple[Text, ...] = ()
    settings: Config = DEFAULT_CONFIG
    aspect: Aspect = "combiner"
    pieces: int = 1
    """Into about how many splits the longest file is cut. With 1, the settings decide."""
    whole: tuple[InputFile, ...] = ()
    """In place of `files`: an input as the user gave it, byte for byte."""

    @classmethod
    def of(cls, *files: Iterable[SampleLine], **settings: Any) -> Trial:
        """A trial of the combiner, with a map task for each file."""
        return cls(tuple(map(tuple, files)), Config(**settings))

    @cached_property
    def inputs(self) -> list[str | InputFile]:
        return [*self.whole] or as_inputs(self.files)

    @cached_property
    def config(self) -> Config:
        size = split_bytes_for(self.files, self.pieces) if self.pieces > 1 else None
        if self.pieces > 1 and self.aspect == "value order":  # Here a split with no line does no harm.
            size = size or max(1, *(len(file.data) // self.pieces for file in load(self.inputs)))
        return self.settings.replace(split_bytes=size) if size else self.settings

    @cached_property
    def lines(self) -> int:
        return sum(map(len, self.files)) + sum(file.data.count(b"\n") for file in self.whole)

    @cached_property
    def plain(self) -> Trial:
        """What this trial is compared with, when it is run with no combiner."""
        if self.aspect in ("combiner", "repeats", "shared state"):  # These are about no setting.
            return self
        if self.aspect == "reducers":
            return self.with_settings(reducers=min(1, self.settings.reducers))
        return replace(self, settings=plain_settings(self.settings), pieces=1)

    def job_of(self, job: Job) -> Job:
        """The job as this trial runs it. Most aspects leave the combiner out, to rule it out."""
        return job if self.aspect in ("combiner", "repeats") else job.replace(combiner=None)

    def with_settings(self, **changes: object) -> Trial:
        return replace(self, settings=self.settings.replace(**changes))

    def run(self, job: Job, trace: bool = False) -> Run:
        return run(job, self.inputs, self.config, trace)

    def attempt(self, job: Job) -> Run | FunctionError:
        most_records = None if self.whole else MOST_RECORDS
        return attempt(job, self.inputs, self.config, self.lines <= MOST_TRACED_LINES, most_records)

    def outcome(self, job: Job) -> Outcome:
        return outcome_of(self.attempt(job))

    def passed_through(self, job: Job) -> Run:
        """A run whose output is what the reducers are given."""
        return self.run(job.replace(combiner=None, reducer=pass_through, grouping=None), trace=True)

    def keys_to_reducers(self, job: Job) -> list[Any]:
        """A key for each call of a reducer."""
        records = self.run(job.replace(reducer=pass_through, grouping=None)).output
        return [key for key, _ in groupby(records, key=lambda record: record[0])]

    def mapped(self, job: Job) -> list[list[Pair]]:
        """What each map task emits."""
        traced = self.passed_through(job)
        return [pairs(traced, ids) for ids in map_output(traced)]

    def in_input_order(self, job: Job) -> Outcome:
        """The answer if each key's values reached its reducer in the order of the input."""
        try:
            records = [*chain(*self.mapped(job))]
        except FunctionError as error:
            return error
        return reduced(job, records, self.config.reducers) if self.config.reducers else records


class Failure(NamedTuple):
    trial: Trial
    got: Outcome
    expected: Outcome
    wrong: Sequence[Difference] = ()
    """Empty if one of the two outcomes is an error."""
    cause: str = ""
    """Its name, if the experiment that found the failure also showed why."""

    @property
    def kind(self) -> tuple[object, ...]:
        """What must stay the same while a failure is shrunk."""
        return type(self.got), getattr(self.got, "role", ""), type(self.expected)
