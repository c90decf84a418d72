"""Inputs made by leaving out some of an instructor's lines. No line is made up, repeated or moved.

Such an input must raise no question that the instructor's own does not, since nobody told the students
the answer: it has no new sort of group, and no new tie.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, groupby, islice
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from ..chain import Step
from ..counters import MAP_OUTPUT_RECORDS, MATERIALIZED_BYTES, REDUCE_INPUT_GROUPS, REDUCE_INPUT_RECORDS
from ..errors import SimulatorError
from ..files.inputs import InputFile
from ..files.parts import as_text
from ..job import Pair, Reducer
from ..run import Run
from .reference import NUMBER, WORD, Reference, run_steps, without_combiners
from .sample import MOST_HEADER_LINES, spread

Line = tuple[int, bytes]
"""The number of its file, and its text."""

LETTER_RUN = re.compile(r"[a-z]{2,}", re.IGNORECASE)
MOST_TRIES, FEW_LINES = 60, 12
MEASURED_LINES, COPIES = 30, 16
"""With so many copies of each line, a job that keeps a key's ten best values has stopped growing."""
LETTERS, DIGITS = [ascii_lowercase, ascii_uppercase], [digits]
RESPELLINGS = [(LETTERS, 1), (DIGITS, 1), (LETTERS, -1), ([], -1)]
"""Which alphabets to turn round, and which way to write each word. "the" stays before "then" in the first."""


class Given:
    """An input of the instructor's. First lines that emit nothing are a header, and stay where they are."""

    def __init__(self, reference: Reference) -> None:
        self.reference, self._headers, self.lines = reference, list[bytes](), list[Line]()
        for number, file in enumerate(reference.files):
            lines = [line + b"\n" for line in file.data.removeprefix(BOM_UTF8).splitlines()]
            starts = (replace(file, data=b"".join(lines[: at + 1])) for at in range(MOST_HEADER_LINES))
            first = next((at for at, start in enumerate(starts) if self._groups([start])), MOST_HEADER_LINES)
            self._headers.append(b"".join(lines[:first]))
            self.lines += ((number, line) for line in lines[first:])

    @property
    def values_that_meet(self) -> int:
        """The more values share a key, the more a cluster can change."""
        counters = self.reference.run.counters
        return counters.get(REDUCE_INPUT_RECORDS, 0) - counters.get(REDUCE_INPUT_GROUPS, 0)

    def with_lines_left_out(self) -> Iterator[Reference]:
        lines, random = self.lines, Random(0)
        sizes = (1 + (turn + 1) % min(len(lines), FEW_LINES) for turn in count()) if lines else ()
        some = ([lines[at] for at in sorted(random.sample(range(len(lines)), size))] for size in sizes)
        choices = lines[:-1], lines[1:], lines[::2], lines[1::2], *islice(some, MOST_TRIES)
        for chosen in dict.fromkeys(map(tuple, choices)):
            if len(chosen) < len(lines) and (made := self._reference_on(chosen)):
                yield made

    def fewest_lines(self, fails: Callable[[Reference], object], enough: float) -> Reference:
        """A part of the input on which a job still fails. It stops at `enough` lines."""
        smallest, lines, step, tries = self.reference, self.lines, len(self.lines), count()
        while step := step // 2:
            for at in reversed(range(0, len(lines), step)):
                if len(lines) <= enough or next(tries) == MOST_TRIES:
                    return smallest
                fewer = lines[:at] + lines[at + step :]
                if (made := self._reference_on(fewer)) and fails(made):
                    smallest, lines = made, fewer
        return smallest

    def has_new_tie(self, made: Reference) -> bool:
        """Whether the reference chooses by spelling here, as `max((count, word))` does in a tie."""
        return any(_minds(made, *way) and not _minds(self.reference, *way) for way in RESPELLINGS)

    def saves(self, steps: Sequence[Step]) -> bool:
        """Whether the bytes that are shuffled grow by less than half, when each line comes twice as often."""
        lines = spread(self.lines, MEASURED_LINES)
        runs = (_shuffled(steps, self._files([*lines] * times), _nothing) for times in (COPIES, 2 * COPIES))
        once, twice = (run.counters for run in runs)
        return once[MAP_OUTPUT_RECORDS] > 0 and twice[MATERIALIZED_BYTES] < 1.5 * once[MATERIALIZED_BYTES]

    def _reference_on(self, lines: Sequence[Line]) -> Reference | None:
        with suppress(SimulatorError):
            if lines and self._has_no_new_group(files := self._files(lines)):
                made = self.reference.on(files)
                return made if made.run.output and _words_in(made) <= self._own_words else None
        return None

    def _files(self, lines: Sequence[Line]) -> list[InputFile]:
        files, headers = self.reference.files, self._headers
        return [
            replace(files[number], data=headers[number] + b"".join(text for _, text in own))
            for number, own in groupby(sorted(lines, key=lambda line: line[0]), key=lambda line: line[0])
        ]

    @cached_property
    def _own_words(self) -> set[str]:
        """A result with another word, such as None or "unknown", is for a case that was not shown."""
        text = b"".join(file.data for file in self.reference.files).decode()
        return _words_in(self.reference) | set(LETTER_RUN.findall(text.lower()))

    def _has_no_new_group(self, files: Sequence[InputFile]) -> bool:
        """An order with no customer is a new sort of group. So is one friend, where all keys had two."""
        own, groups = self._own_groups, self._groups(files)
        sizes = {size for _, size in own}
        must_keep_size = len(sizes) == 1 and len(own) > 2 and sum(size for _, size in own) > len(self.lines)
        sorts = {sort for sort, _ in own}
        return all(sort in sorts and (size in sizes or not must_keep_size) for sort, size in groups)

    @cached_property
    def _own_groups(self) -> list[Pair]:
        return self._groups(self.reference.files)

    def _groups(self, files: Sequence[InputFile]) -> list[Pair]:
        """For each key, whether its values are words, numbers or both, and how many there are."""

        def sort(value: object) -> tuple[bool, ...]:
            are_numbers = (bool(NUMBER.fullmatch(word)) for word in WORD.findall(as_text(value)))
            return tuple(is_number for is_number, _ in groupby(are_numbers))

        def reducer(key: object, values: list[object]) -> Iterator[Pair]:
            yield frozenset(map(sort, values)), len(values)

        with suppress(SimulatorError):
            steps = without_combiners(self.reference.steps)
            run = self.reference.variables.during(lambda: _shuffled(steps, files, reducer))
            return run.output if run.config.reducers else [((), 1)] * bool(run.output)
        return []


def _shuffled(steps: Sequence[Step], files: Sequence[InputFile], reducer: Reducer) -> Run:
    """The run up to the first shuffle, with this reducer after it."""
    last = next((at for at, step in enumerate(steps) if step.config.reducers), 0)
    job, config = steps[last]
    return run_steps([*steps[:last], Step(job.replace(reducer=reducer), config)], files)


def _nothing(key: object, values: list[object]) -> list[Pair]:
    return []


def _words_in(reference: Reference) -> set[str]:
    return set(LETTER_RUN.findall(repr(reference.run.output).replace("\\t", " ").lower()))


def _minds(reference: Reference, alphabets: list[str], direction: int) -> bool:
    """Whether other results come from the input with z for a and so on, or with its words backwards."""
    letters, twins = "".join(alphabets), "".join(alphabet[::-1] for alphabet in alphabets)
    mirror, alike = str.maketrans(letters, twins), str.maketrans(letters, "".join(map(min, letters, twins)))

    def respelled(file: InputFile) -> InputFile:
        text = LETTER_RUN.sub(lambda word: word[0][::direction], file.data.decode())
        return replace(file, data=text.translate(mirror).encode())

    def results(run: Run) -> list[str]:
        texts = (re.sub(r"\d+\.\d+", "", as_text(pair)).translate(alike) for pair in run.output)
        either_way = [LETTER_RUN.sub(lambda word: min(word[0], word[0][::-1]), text) for text in texts]
        return either_way if reference.ordered else sorted(either_way)

    with suppress(SimulatorError):
        return results(reference.on(list(map(respelled, reference.files))).run) != results(reference.run)
    return True
