"""Runs one job's trials, and says which of them fail."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

from ..config import Config
from ..counters import MAP_OUTPUT_RECORDS
from ..errors import FunctionError, LimitExceeded, WrongType
from ..files.inputs import InputFile, load
from ..job import Job
from ..run import Run
from .answers import Difference
from .judge import side_of, weigh
from .order import Lists
from .replay import Outcome, outcome_of, plain_settings, reduced
from .rounding import Side
from .sample import Sample, Text
from .sampling import take_sample
from .shared_state import LeftBehind, left_behind
from .trial import MOST_RECORDS, Aspect, Failure, Trial

Kind = Callable[["Tester"], Iterable[Trial | Failure]]
"""A kind of trial. The function's name is its name, and its docstring gives the reason for it."""

UNCUT_BYTES = 10**9
"""A job whose splits are this large asks that no file is cut."""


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

    def add(self, aspect: Aspect, run: Run, note: str = "") -> None:
        self.aspects.add(aspect)
        self.trials += 1
        self.records = max(self.records, run.counters[MAP_OUTPUT_RECORDS])
        self.map_tasks = max(self.map_tasks, len(run.spills))
        self.reducers = max(self.reducers, run.config.reducers)
        self.notes |= {note} - {""}
        if run.job.combiner and run.traced:
            self.times_combined.add(max(run.trace.times_combined, default=0))


class Tester:
    """`files` and `config` are the user's own."""

    def __init__(self, job: Job, files: Sequence[InputFile], config: Config, thorough: bool = True) -> None:
        self.job, self.plain = job, job.replace(combiner=None)
        self.files, self.config, self.thorough = tuple(files), config, thorough
        self.may_cut = config.split_bytes < UNCUT_BYTES
        self.coverage = Coverage()
        self.order_is_known = False
        """Whether the answer is known to follow the values' order. The combiner is not blamed for that."""
        self.needs_one_reducer = False
        """Whether the job asks for one, and is known to go wrong with more. No trial then has more."""
        self.beyond_order = Lists(self.plain, files).beyond_order
        self._failures: dict[Trial, Failure | None] = {}
        self._whole_runs: dict[tuple[bool, Config], Run | FunctionError] = {}

    @cached_property
    def sample(self) -> Sample:
        return take_sample(self.job, self.files)

    def effort(self, quick: int, scripts: int, functions: int) -> int:
        """The number that suits this check. Each task of a script costs a process, so scripts get fewer."""
        if not self.thorough:
            return quick
        return scripts if self.job.is_streaming else functions

    def own(self, aspect: Aspect = "combiner") -> Trial:
        """The user's whole input, with those of their settings that this aspect is about."""
        config = self.config
        if aspect == "splits":
            config = plain_settings(config).replace(split_bytes=config.split_bytes)
        return Trial((), config, aspect, whole=self.files)

    def plain_run(self) -> Run | FunctionError:
        return self.attempt(self.own("splits").plain, self.plain)

    @cached_property
    def is_right_as_given(self) -> bool:
        """Whether the user's whole input, with their own settings, gives the plain run's answer."""
        run, plain = self.attempt(self.own(), self.job), self.plain_run()
        if run is plain or not (isinstance(run, Run) and isinstance(plain, Run)):
            return run is plain
        judgement = weigh(side_of(run), side_of(plain), run, self.beyond_order)
        if judgement.outcome == "same":
            self.coverage.add("combiner", run, judgement.why)
        return judgement.outcome == "same"

    def trial(self, aspect: Aspect, files: tuple[Text, ...], pieces: int = 1, **settings: int) -> Trial:
        """These lines, with the plain run's settings but for the changes."""
        config = plain_settings(self.config).replace(**settings)
        return Trial(files, config, aspect, pieces if self.may_cut else 1)

    def first_failure(
        self, kinds: Iterable[Kind], before_each: Callable[[Kind], None] = lambda kind: None
    ) -> Failure | None:
        for kind in kinds:
            for trial in kind(self):
                before_each(kind)
                if failure := trial if isinstance(trial, Failure) else self.failure(trial):
                    return failure
            if not self.sample.records:  # Only the first kind, the user's own input, needs no lines.
                break
        return None

    def has_tried(self, trial: Trial) -> bool:
        return trial in self._failures

    def failure(self, trial: Trial) -> Failure | None:
        if trial not in self._failures:
            try:
                self._failures[trial] = self._failure(trial)
            except LimitExceeded:
                if trial.whole:
                    raise
                self._failures[trial] = None  # We made too much input for this job.
        return self._failures[trial]

    def attempt(self, trial: Trial, job: Job) -> Run | FunctionError:
        """The whole input may be large, so each run on it is made once."""
        if not trial.whole:
            return trial.attempt(job)
        key = bool(job.combiner), trial.config
        if key not in self._whole_runs:
            self._whole_runs[key] = trial.attempt(job)
        return self._whole_runs[key]

    def changed(self, one: Outcome, other: Outcome) -> list[Difference] | None:
        """The keys on which two answers differ, or None if just one of them is an error."""
        if isinstance(one, list) != isinstance(other, list):
            return None
        return list(weigh(Side(one), Side(other), MOST_RECORDS, self.beyond_order).differences)

    def agree(self, one: Outcome, other: Outcome) -> bool:
        return isinstance(one, list) and self.changed(one, other) == []

    def left_behind(self, trial: Trial) -> LeftBehind | None:
        return left_behind(self.plain, trial.whole or load(trial.inputs), trial.config)

    def for_variant(self, job: Job) -> Tester:
        """A quick tester for a job that has the same mapper. It remembers no trial of this one."""
        tester = Tester(job, self.files, self.config, thorough=False)
        tester.sample, tester.order_is_known = self.sample, self.order_is_known
        return tester

    def _failure(self, trial: Trial) -> Failure | None:
        if trial.aspect == "shared state":
            left = self.left_behind(trial)
            wrong = left and self.changed(left.alone, left.as_one_program)
            return left and Failure(trial, left.alone, left.as_one_program, wrong or ())
        if trial.aspect != "combiner" and trial.config == trial.plain.config:
            return None
        if trial.aspect == "combiner" and self.needs_one_reducer and trial.config.reducers > 1:
            return None
        # What a script's mapper emits for these lines may be known. It is started only to confirm a failure.
        is_uncut = trial.config.split_bytes >= Config().split_bytes
        known = self.sample.with_known_mapper(self.job, trial.files) if is_uncut else self.job
        if known is not self.job and not self._compare(trial, known):
            return None
        failure = self._compare(trial, self.job)
        return failure if failure and self._is_due_to_its_aspect(failure) else None

    def _compare(self, trial: Trial, job: Job) -> Failure | None:
        job, plain_job = trial.job_of(job), job.replace(combiner=None)
        plain, run = self.attempt(trial.plain, plain_job), self.attempt(trial, job)
        got, expected = outcome_of(run), outcome_of(plain)
        if isinstance(run, WrongType) and run.role == "combiner":
            # Enough repeated lines overflow any declared "int", however lawful the sum.
            is_real = trial.whole or isinstance(trial.attempt(job.replace(value_type=None)), WrongType)
            return Failure(trial, got, expected) if is_real else None
        source = run if isinstance(run, Run) else plain
        if not isinstance(source, Run):
            # Both fail. That says nothing, unless the combiner emitted what Hadoop would never take.
            assert isinstance(run, FunctionError)
            self.coverage.why_unjudged = "It fails on every input that was tried."
            refused = run.role == "combiner" and run.__cause__ is None and not job.is_streaming
            return Failure(trial, got, expected) if refused else None
        sides = Side(got, job, trial.config), Side(expected, plain_job, trial.plain.config)
        judgement = weigh(*sides, source, self.beyond_order)
        if judgement.differences or judgement.needs_combiner:
            return Failure(trial, got, expected, judgement.differences)
        if judgement.outcome == "same":
            self.coverage.add(trial.aspect, source, judgement.why)
        else:
            self.coverage.why_unjudged = judgement.why
        return None

    def _is_due_to_its_aspect(self, failure: Failure) -> bool:
        """Splits, reducers and a combiner all change the order of the values too."""
        trial = failure.trial
        if trial.aspect == "combiner":
            return not (self.order_is_known and self._follows_order(failure))
        here, plain = trial.config, trial.plain.config
        if (here.split_bytes, here.reducers) == (plain.split_bytes, plain.reducers):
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


def own(aspect: Aspect) -> Kind:
    """The first trial of each aspect."""

    def your_own_input(tester: Tester) -> Iterator[Trial]:
        """This is the run that the user will make. If it is wrong, each aspect is asked for its share."""
        if not tester.is_right_as_given:
            yield tester.own(aspect)

    return your_own_input
