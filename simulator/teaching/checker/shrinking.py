"""Making a failure as small and as ordinary as it will go."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from itertools import chain, permutations
from time import perf_counter
from typing import TypeVar

from ...config import Config
from ...trials.sample import SampleLine, Text
from .plan import Plan
from .trials import NO_ROOM, Failure, Tester, Trial

T = TypeVar("T")

MOST_RECORDS, RECORDS_PER_TRIAL = 300_000, 100
"""What shrinking may cost. Besides its own records, each trial counts as this many."""
MOST_PROCESSES, PROCESSES_PER_HALVING = 48, 12
"""The same for scripts. A long input gets more, for each time that it must be halved."""
FEW_LINES = 12


class _Enough(Exception):
    pass


def shrink(tester: Tester, failure: Failure, plan: Plan, deadline: float) -> Failure:
    shrinker, may_make_up = _Shrinker(tester, failure, deadline), failure.trial.aspect == "combiner"
    with suppress(_Enough):
        if tester.job.is_streaming and may_make_up:  # There are too few trials to go step by step.
            shrinker.try_smaller(plan.most_telling())
        before = None
        while shrinker.trial != before:
            before = shrinker.trial
            if may_make_up:
                shrinker.simplify_settings()
                shrinker.drop_files()
                shrinker.drop_words()
                shrinker.drop_lines()
                shrinker.make_lines_alike()
            else:
                shrinker.simplify_schedule()
                shrinker.drop_lines()
    return shrinker.failure


class _Shrinker:
    def __init__(self, tester: Tester, failure: Failure, deadline: float) -> None:
        self._tester, self.failure, self._sample, self._deadline = tester, failure, tester.sample, deadline
        halvings = max(0, failure.trial.lines.bit_length() - 4)
        self._left: float = MOST_RECORDS
        if tester.job.is_streaming:
            self._left = MOST_PROCESSES + halvings * PROCESSES_PER_HALVING

    @property
    def trial(self) -> Trial:
        return self.failure.trial

    def try_smaller(self, trials: Iterable[Trial]) -> None:
        any(self._keep(trial) for trial in trials if _size(trial) < _size(self.trial))

    def simplify_settings(self) -> None:
        self._keep_files([tuple(map(_without_header, lines)) for lines in self.trial.files])
        for setting in fields(Config):
            self._keep(self.trial.with_settings(**{setting.name: setting.default}))
        if self.trial.config.reducers > 2:
            self._keep(self.trial.with_settings(reducers=2))
        size = self.trial.config.buffer_bytes
        if size != Config().buffer_bytes:  # A smaller buffer needs fewer records for as many spills.
            smaller = [*map(self._sample.buffer_for, [1, 1.5, 2, 3]), self._sample.buffer_for(1) + size // 2]
            any(self._keep(self.trial.with_settings(buffer_bytes=less)) for less in smaller if less < size)

    def simplify_schedule(self) -> None:
        """For the other aspects, whose cases keep their headers, and have only the user's own lines."""
        if self.trial.pieces > 2:
            self._keep(replace(self.trial, pieces=2))
        if self.trial.aspect == "value order":
            self._keep(Trial(self.trial.files, Config(buffer_bytes=NO_ROOM), "value order"))
        _drop_parts(self.trial.files, self._keep_files)

    def drop_files(self) -> None:
        _drop_parts(self.trial.files, self._keep_files)
        for second in reversed(range(1, len(self.trial.files))):
            files = self.trial.files
            self._keep_files([*files[: second - 1], files[second - 1] + files[second], *files[second + 1 :]])

    def drop_lines(self) -> None:
        for number, lines in enumerate(self.trial.files):
            _drop_parts(lines, partial(self._keep_lines, number))
        for line in self._few_distinct_lines():
            self._keep_files([tuple(kept for kept in lines if kept != line) for lines in self.trial.files])

    def make_lines_alike(self) -> None:
        """A long case is easier to take in as one line many times over."""
        if self.trial.lines <= FEW_LINES:
            return
        for kept, lost in permutations(
            sorted(self._few_distinct_lines(), key=lambda line: len(line.text)), 2
        ):
            if kept in chain(*self.trial.files):
                self._keep_files([tuple(kept if x == lost else x for x in file) for file in self.trial.files])

    def drop_words(self) -> None:
        """From all copies of a line at once, and then from each line by itself."""
        for line in self._few_distinct_lines():
            self._drop_words([place for place, text in self._places() if text == line], line)
        if self.trial.lines <= FEW_LINES:
            for place, line in list(self._places()):
                self._drop_words([place], line)

    def _drop_words(self, places: Sequence[tuple[int, int]], line: SampleLine) -> None:
        def keep(words: Sequence[str]) -> bool:
            files, shorter = list(map(list, self.trial.files)), line._replace(text=" ".join(words))
            for file, position in places:
                files[file][position] = shorter
            return self._keep_files(list(map(tuple, files)))

        _drop_parts(line.text.split(" "), keep)

    def _places(self) -> Iterator[tuple[tuple[int, int], SampleLine]]:
        return (((f, at), line) for f, lines in enumerate(self.trial.files) for at, line in enumerate(lines))

    def _few_distinct_lines(self) -> list[SampleLine]:
        distinct = list(dict.fromkeys(chain(*self.trial.files)))
        return distinct if len(distinct) <= FEW_LINES else []

    def _keep_lines(self, number: int, lines: Sequence[SampleLine]) -> bool:
        files = self.trial.files
        return self._keep_files([*files[:number], tuple(lines), *files[number + 1 :]])

    def _keep_files(self, files: Sequence[Text]) -> bool:
        return all(files) and self._keep(replace(self.trial, files=tuple(files)))

    def _keep(self, trial: Trial) -> bool:
        """Move on to this trial if it fails in the same way."""
        if trial == self.trial:
            return False
        if self._left <= 0 or perf_counter() > self._deadline:
            raise _Enough
        if self._tester.job.is_streaming:
            cost = trial.processes(self._sample)
        else:
            cost = RECORDS_PER_TRIAL + self._sample.records_in(trial.files)
        self._left -= 0 if self._tester.has_tried(trial) else cost
        failure = self._tester.failure(trial)
        if failure is None or failure.kind != self.failure.kind:
            return False
        self.failure = failure
        return True


def _without_header(line: SampleLine) -> SampleLine:
    return line if line.file.name else SampleLine(line.text)


def _size(trial: Trial) -> int:
    return sum(len(line.text) for lines in trial.files for line in lines)


def _drop_parts(items: Sequence[T], keep: Callable[[Sequence[T]], bool]) -> None:
    """Leave out halves, then quarters and so on, wherever `keep` accepts the rest. One item always stays."""
    size = len(items)
    while size > 1:
        size = (size + 1) // 2
        start, refused = 0, None
        while start < len(items):
            part = items[start : start + size]
            # In a row of equal lines, leaving out the next part gives the same input again.
            if (
                part != refused
                and len(part) < len(items)
                and keep(rest := [*items[:start], *items[start + size :]])
            ):
                items = rest
            else:
                start, refused = start + size, part
