"""Making a failure as small and as ordinary as it will go."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from itertools import chain, groupby, permutations
from time import perf_counter
from typing import TypeVar

from ..config import Config
from ..errors import SimulatorError
from ..usercode.commands import remembering_starts
from .combiner import MOST_TELLING
from .sample import SampleLine, Text
from .tester import Tester
from .trial import NO_ROOM, Failure, Trial

T = TypeVar("T")

MOST_RECORDS, RECORDS_PER_TRIAL = 300_000, 100
"""What shrinking may cost. Besides its own records, each trial counts as this many."""
MOST_PROCESSES, PROCESSES_PER_HALVING = 36, 12
"""The same for scripts. A long input gets more, for each time that it must be halved."""
STRETCHES = 16
FEW_LINES = 12


class _Enough(Exception):
    pass


def shrink(tester: Tester, failure: Failure, deadline: float) -> Failure:
    try:
        shrinker, may_make_up = _Shrinker(tester, failure, deadline), failure.trial.aspect == "combiner"
    except SimulatorError:  # Run alone, the mapper fails or emits nothing, so there is no sample of lines.
        return failure
    with suppress(_Enough):
        if may_make_up and tester.sample.records:
            shrinker.try_smaller(trial for kind in MOST_TELLING for trial in kind(tester))
        shrinker.take_whole_apart()
        before = None
        while shrinker.trial != before and not shrinker.trial.whole:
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
        self._left = MOST_RECORDS + 3 * self._records(failure.trial)  # Halving goes through it all twice.
        if tester.job.is_streaming:
            self._left = MOST_PROCESSES + halvings * PROCESSES_PER_HALVING

    @property
    def trial(self) -> Trial:
        return self.failure.trial

    def try_smaller(self, trials: Iterable[Trial | Failure]) -> None:
        """A fault that most lines show needs no search through a long input."""
        smaller = (one for one in trials if isinstance(one, Trial) and _size(one) < _size(self.trial) / 2)
        if self.trial.lines > 2 * FEW_LINES:
            any(map(self._keep, smaller))

    def take_whole_apart(self) -> None:
        """The user's own input may be long, so whole stretches of it are left out before single lines are."""
        if not (self.trial.whole and self._keep(replace(self.trial, whole=(), files=self._sample.stretches))):
            return
        while (files := tuple(map(_in_shorter_stretches, self.trial.files))) != self.trial.files:
            self.failure = self.failure._replace(trial=replace(self.trial, files=files))
            if any("\n" in line.text for line in chain(*files)):
                self.drop_lines()

    def simplify_settings(self) -> None:
        tasks = (own for lines in self.trial.files for _, own in groupby(lines, lambda line: line.file))
        self._keep_files([tuple(map(_without_header, lines)) for lines in tasks])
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
        trial, plain = self.trial, self._tester.trial(self.trial.aspect, self.trial.files)
        # Unlike a number of bytes, a number of pieces still cuts the file when lines are left out.
        if trial.settings.split_bytes != plain.settings.split_bytes:
            uncut = trial.with_settings(split_bytes=plain.settings.split_bytes)
            any(self._keep(replace(uncut, pieces=pieces)) for pieces in (1, 2, trial.lines))
        elif trial.pieces > 2:
            self._keep(replace(trial, pieces=2))
        if trial.aspect == "value order":
            self._keep(plain.with_settings(buffer_bytes=NO_ROOM))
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
        """A case is easier to take in as one line many times over."""
        commonest = next(iter(self._sample.families), [])
        lines = sorted(self._few_distinct_lines(), key=lambda line: (len(line.text), line not in commonest))
        for kept, lost in permutations(lines, 2):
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
        cost = 0 if self._tester.has_tried(trial) else RECORDS_PER_TRIAL + self._records(trial)
        with remembering_starts() as memory:
            started, failure = memory.starts, self._tester.failure(trial)
        self._left -= memory.starts - started if self._tester.job.is_streaming else cost
        if failure is None or failure.kind != self.failure.kind:
            return False
        if self._parts_keys(self.failure) and not self._parts_keys(failure):
            return False
        self.failure = failure
        return True

    def _parts_keys(self, failure: Failure) -> bool:
        """A fault of the reducers is clearest when two of them have keys."""
        if failure.trial.aspect != "reducers" or not failure.wrong:
            return False
        shares = failure.trial.passed_through(self._tester.plain).part_files()
        return sum(bool(share.data) for share in shares) > 1

    def _records(self, trial: Trial) -> float:
        return _size(trial) * self._sample.records_per_character if self._sample.records else 0


def _in_shorter_stretches(stretches: Text) -> Text:
    shorter = []
    for text, file in stretches:
        lines = text.split("\n")
        step = 1 if len(lines) <= 4 * STRETCHES else len(lines) // STRETCHES + 1
        shorter += [SampleLine("\n".join(lines[at : at + step]), file) for at in range(0, len(lines), step)]
    return tuple(shorter)


def _without_header(line: SampleLine) -> SampleLine:
    return line if line.file.name else SampleLine(line.text)


def _size(trial: Trial) -> int:
    return sum(len(line.text) + 1 for line in chain(*trial.files)) + sum(len(f.data) for f in trial.whole)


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
