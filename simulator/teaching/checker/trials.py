"""A trial is an input and a schedule. The tester compares its answer with that of the plain run."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby
from typing import Any, Literal, NamedTuple

from ...config import Config
from ...counters import MAP_OUTPUT_RECORDS
from ...engine.ring import METADATA_BYTES
from ...errors import FunctionError, LimitExceeded, WrongType
from ...files.inputs import InputFile, load
from ...job import Job, Pair, pass_through
from ...limits import Limits
from ...run import Run
from ...simulation import simulate
from ...trials.answers import Difference
from ...trials.judge import Judgement, weigh
from ...trials.order import Lists
from ...trials.replay import Outcome, map_output, pairs, reduced
from ...trials.rounding import Side
from ...trials.sample import Sample, SampleLine, Text, as_inputs, split_bytes_for
from ...usercode.processes import STOPPED

Aspect = Literal["repeats", "splits", "value order", "reducers", "combiner"]

LIMITS = Limits(records=1_000_000)
MOST_TRACED_LINES = 1000
NO_ROOM = 16
"""In a buffer of this size every record is oversize: it is not combined, and it keeps its turn."""
NEVER = 1_000_000
"""As `min_spills_for_combine`: no merge combines."""


@dataclass(frozen=True)
class Trial:
    files: tuple[Text, ...]
    settings: Config = field(default_factory=Config)
    aspect: Aspect = "combiner"
    pieces: int = 1
    """Into about how many splits the longest file is cut."""

    @classmethod
    def of(cls, *files: Iterable[SampleLine], **settings: Any) -> Trial:
        return cls(tuple(map(tuple, files)), Config(**settings))

    @cached_property
    def inputs(self) -> list[str | InputFile]:
        return as_inputs(self.files)

    @cached_property
    def config(self) -> Config:
        size = split_bytes_for(self.files, self.pieces) if self.pieces > 1 else None
        if self.pieces > 1 and self.aspect == "value order":  # Here a split with no line does no harm.
            size = size or max(1, *(len(file.data) // self.pieces for file in load(self.inputs)))
        return self.settings.replace(split_bytes=size) if size else self.settings

    @property
    def lines(self) -> int:
        return sum(map(len, self.files))

    @cached_property
    def plain(self) -> Trial:
        """The same input with one reducer. Files stay whole, unless only the reducers are in question."""
        if self.aspect == "combiner":  # Its settings stay, so that only the combiner can make a difference.
            return self
        settings = Config(api=self.settings.api, reducers=min(1, self.settings.reducers))
        return Trial(self.files, settings, self.aspect, self.pieces if self.aspect == "reducers" else 1)

    def processes(self, sample: Sample) -> float:
        """Roughly how many a job of scripts starts for this trial and its plain run."""
        records, config = sample.records_in(self.files), self.config
        characters = sum(len(line.text) + 1 for line in chain(*self.files))
        tasks = len(self.inputs) + characters / config.split_bytes
        spills = tasks + min(records, records * (METADATA_BYTES + sample.record_bytes) / config.buffer_bytes)
        return tasks + (2 + spills if self.aspect == "combiner" else 2) * config.reducers

    def with_settings(self, **changes: object) -> Trial:
        return replace(self, settings=self.settings.replace(**changes))

    def run(self, job: Job, trace: bool = False) -> Run:
        return simulate(job, self.inputs, self.config, trace=trace, limits=LIMITS)

    def attempt(self, job: Job) -> Run | FunctionError:
        return attempt(job, self.inputs, self.config, trace=self.lines <= MOST_TRACED_LINES)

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
        run = self.passed_through(job)
        return [pairs(run, ids) for ids in map_output(run)]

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

    @property
    def kind(self) -> tuple[object, ...]:
        """What must stay the same while a failure is shrunk."""
        return type(self.got), getattr(self.got, "role", ""), type(self.expected)


@dataclass
class Coverage:
    """What the trials that gave the same answer really did."""

    aspects: set[Aspect] = field(default_factory=set)
    trials: int = 0
    records: int = 0
    map_tasks: int = 0
    reducers: int = 0
    times_combined: set[int] = field(default_factory=set)
    notes: set[str] = field(default_factory=set)
    why_unjudged: str = ""
    is_whole: bool = True

    def add(self, aspect: Aspect, run: Run, note: str) -> None:
        self.aspects.add(aspect)
        self.trials += 1
        self.records = max(self.records, run.counters[MAP_OUTPUT_RECORDS])
        self.map_tasks = max(self.map_tasks, len(run.spills))
        self.reducers = max(self.reducers, run.config.reducers)
        self.notes |= {note} - {""}
        if run.job.combiner and run.traced:
            self.times_combined.add(max(run.trace.times_combined, default=0))


class Tester:
    def __init__(self, job: Job, sample: Sample, any_text: bool = False) -> None:
        """With `any_text`, all text that lists the same items in another order is the same answer."""
        self.job, self.plain, self.sample = job, job.replace(combiner=None), sample
        self.coverage = Coverage(is_whole=sample.is_whole)
        self.order_is_known = False
        """Whether the answer is known to follow the values' order. The combiner is not blamed for that."""
        lists = Lists(self.plain, sample.source)
        self._beyond_order = lists.beyond_order_in_any_text if any_text else lists.beyond_order
        self._known: dict[Trial, Failure | None] = {}

    def job_for(self, trial: Trial) -> Job:
        return self.job if trial.aspect == "combiner" else self.plain

    def attempts(self, trial: Trial) -> tuple[Run | FunctionError, Run | FunctionError]:
        """The plain run, and the trial's own."""
        return trial.plain.attempt(self.plain), trial.attempt(self.job_for(trial))

    def has_tried(self, trial: Trial) -> bool:
        return trial in self._known

    def failure(self, trial: Trial) -> Failure | None:
        if trial not in self._known:
            try:
                found = self._compare(trial)
                self._known[trial] = found if found and self._is_due_to_its_aspect(found) else None
            except LimitExceeded:  # The checker made too much input for this job.
                self._known[trial] = None
        return self._known[trial]

    def changed(self, one: Outcome, other: Outcome) -> list[Difference] | None:
        """The keys on which two answers differ, or None if just one of them is an error."""
        if isinstance(one, list) != isinstance(other, list):
            return None
        return list(weigh(Side(one), Side(other), LIMITS.records, self._beyond_order).differences)

    def agree(self, one: Outcome, other: Outcome) -> bool:
        return isinstance(one, list) and self.changed(one, other) == []

    def _compare(self, trial: Trial) -> Failure | None:
        if trial.aspect != "combiner" and trial.config == trial.plain.config:
            return None
        plain, run = self.attempts(trial)
        got, expected = outcome_of(run), outcome_of(plain)
        if isinstance(run, WrongType) and run.role == "combiner":
            # Enough repeated lines overflow any declared "int", however lawful the sum.
            still_wrong = isinstance(trial.attempt(self.job.replace(value_type=None)), WrongType)
            return Failure(trial, got, expected) if still_wrong else None
        source = run if isinstance(run, Run) else plain
        if not isinstance(source, Run):
            # Both fail. That says nothing, unless the combiner emitted what Hadoop would never take.
            assert isinstance(run, FunctionError)
            self.coverage.why_unjudged = "It fails on every input that was tried."
            refused = run.role == "combiner" and run.__cause__ is None and not self.job.is_streaming
            return Failure(trial, got, expected) if refused else None
        sides = Side(got, self.job_for(trial), trial.config), Side(expected, self.plain, trial.plain.config)
        judgement = weigh(*sides, source, self._beyond_order)
        if judgement.differences or judgement.needs_combiner:
            return Failure(trial, got, expected, judgement.differences)
        self._note(trial, source, judgement)
        return None

    def _note(self, trial: Trial, run: Run, judgement: Judgement) -> None:
        if judgement.outcome == "same":
            self.coverage.add(trial.aspect, run, judgement.why)
        else:
            self.coverage.why_unjudged = judgement.why

    def _is_due_to_its_aspect(self, failure: Failure) -> bool:
        """Splits, reducers and a combiner all change the order of the values too."""
        trial = failure.trial
        if trial.aspect == "combiner":
            return not (self.order_is_known and self._follows_order(failure))
        if trial.aspect == "value order" and trial.pieces == 1:
            return True
        held = trial.in_input_order(self.plain), trial.plain.in_input_order(self.plain)
        is_order_alone = self.changed(*held) == []
        if trial.aspect == "value order":
            return is_order_alone
        return not is_order_alone and isinstance(held[1], list)

    def _follows_order(self, failure: Failure) -> bool:
        """Whether every wrong key also changes with no combiner, given its values in another order."""
        if getattr(failure.got, "role", "reducer") != "reducer":
            return False
        records = sorted(chain(*failure.trial.mapped(self.job)), key=repr)
        moved = set()
        for order in records, records[::-1]:
            if (changed := self.changed(reduced(self.plain, order), failure.expected)) is None:
                return True
            moved |= {repr(difference.key) for difference in changed}
        return bool(failure.wrong) and all(repr(difference.key) in moved for difference in failure.wrong)


def attempt(
    job: Job, inputs: Sequence[str | InputFile], config: Config, trace: bool = False
) -> Run | FunctionError:
    try:
        return simulate(job, inputs, config, trace=trace, limits=LIMITS)
    except FunctionError as error:
        if STOPPED in str(error):  # Each further trial would wait as long for this script.
            raise
        return error


def outcome_of(result: Run | FunctionError) -> Outcome:
    return result.output if isinstance(result, Run) else result
