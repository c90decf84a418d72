"""Makes the inputs that an exercise is marked on, from the lines that the student can see.

The reference job decides what a line's words and numbers mean. A field is changed only if the reference
still takes the line, and the change shows in what it emits.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from random import Random
from string import ascii_lowercase
from typing import Any, NamedTuple

from ...config import Config
from ...errors import SimulatorError
from ...files.inputs import InputFile
from ...job import Job, Pair
from ...simulation import simulate
from .source import numbers_in

# A date, a time or an address has rules of its own, so it is a token that is never changed.
TOKEN = re.compile(r"\d+(?:[-:/]\d+)+|\d+(?:\.\d+){2,}|(?P<number>-?\d+(?:\.\d+)?)|(?P<word>[^\W\d]\w*)")
LAST_POSITION = 11
"""A line's words from this position on are one field, and so are its numbers."""
SAMPLE_CHARACTERS, GROUP_CHARACTERS = 2_000, 10_000
GROUP_SIZES = [*range(1, 9), *range(1, 7), 12, 30, 300]
LARGE = 2**30
"""Its multiples and their squares are exact as floats, so a variance from sums loses no more than usual."""
ROUND_NUMBERS = [0, 0, 0, 1, 2, 3, 5, 9, 10, 20, 50, 99, 100, 500, 1000]

Field = tuple[str, int]
"""Such as ("number", 0): each line's first number."""
Change = Callable[[str], str]


class Line(NamedTuple):
    file: int
    text: str


@dataclass(frozen=True)
class Case:
    """An input, and the reference's answer to it."""

    about: str
    """What sets it apart, which is all that a student is told."""
    files: Sequence[InputFile]
    config: Config
    expected: list[Pair]


class HiddenInputs:
    """The same reference and files always give the same cases."""

    def __init__(self, reference: Job, files: Sequence[InputFile], config: Config) -> None:
        self._reference, self._files, self._config = reference.replace(combiner=None), files, config
        texts = list(map(_lines_of, files))
        # A first line that emits nothing stays first, since the mapper may count on that.
        self._headers: list[list[str]] = [[] for _ in files]
        self._headers = [
            [] if not lines or self._mapped([Line(file, lines[0])]) else lines[:1]
            for file, lines in enumerate(texts)
        ]
        self._lines = [
            Line(file, text) for file, lines in enumerate(texts) for text in lines[len(self._headers[file]) :]
        ]
        self._sample = _sample(self._lines)
        self._edges = sorted({n + step for n in numbers_in(reference) | {1} for step in (-1, 0, 1)} - {-1})
        self._keys, self._names, self._amounts = self._find_fields()
        self._unique = self._find_unique_lines()

    def cases(self) -> Iterator[Case]:
        random = Random(0)
        some_lines = [line for line in self._lines if random.random() < 0.5 or line in self._unique]
        copies = [self._renamed(line, self._keys, copy) for copy in range(5) for line in self._sample]
        yield from self._case("only some of the lines", some_lines)
        copied = list(self._case("other keys" if self._keys else "repeated lines", copies))
        yield from copied
        yield from self._case("longer lines", self._longer_lines())
        grouped = list(self._case("few or many values under a key", groups := self._groups(random)))
        yield from grouped
        # Where the reference refuses the groups, the numbers are changed in the plain copies.
        lines = groups if grouped else copies
        for plain in grouped or copied:
            yield from self._with_other_numbers(lines, plain, random)
            split_bytes = max(len(file.data) for file in plain.files) // 3 + 1
            yield from self._case("several map tasks", lines, split_bytes=split_bytes)

    def shuffled(self, case: Case, seed: int) -> Case:
        """The case's lines in another order."""
        lines = [
            Line(number, text)
            for number, file in enumerate(case.files)
            for text in _lines_of(file)[len(self._headers[number]) :]
        ]
        return replace(case, files=self._as_files(Random(seed).sample(lines, len(lines))))

    def _find_fields(self) -> tuple[list[Field], list[Field], list[Field]]:
        """The fields that make keys, the words that end up in values, and the numbers to calculate with."""
        keys, names, amounts = list[Field](), list[Field](), list[Field]()
        before = self._mapped(self._sample)
        old_keys, old_tokens = {repr(key) for key, _ in before}, _tokens(before, self._sample)
        for field in dict.fromkeys(field for line in self._sample for field, _ in _fields(line.text)):
            lines = [self._renamed(line, [field], 2) for line in self._sample]
            after, made_up = self._mapped(lines), _tokens(lines) - old_tokens
            new_keys = {repr(key) for key, _ in after} - old_keys
            if field[0] == "number":
                (keys if made_up & _tokens(new_keys) else amounts).append(field)
            elif new_keys:
                keys.append(field)
            elif made_up & _tokens(after):
                # A word that changes the results without showing in them is a tag, such as "order".
                renamed = self._results(lines)
                if made_up & _tokens(renamed) or repr(renamed) == repr(self._results(self._sample)):
                    names.append(field)
        return keys, names, amounts

    def _find_unique_lines(self) -> list[Line]:
        """A kind of line that comes once for each key while another repeats, as a join's customers do."""
        kinds = defaultdict[Line, list[Line]](list)
        for line in self._sample:
            kinds[_changed(line, self._keys + self._names + self._amounts, lambda _: "")].append(line)
        keys = [([repr(key) for key, _ in self._mapped(kind)], kind) for kind in kinds.values() if kind[1:]]
        unique = [kind for emitted, kind in keys if len(set(emitted)) == len(emitted) > 0]
        return list(chain(*unique)) if any(len(set(emitted)) < len(emitted) for emitted, _ in keys) else []

    def _longer_lines(self) -> list[Line]:
        """Only if lines are lists, as baskets are: they differ in length, and a longer one emits more."""
        by_length = sorted(self._sample, key=lambda line: len(TOKEN.findall(line.text)))
        lines = [_lengthened(line, more) for line in by_length[-2:] for more in (1, 4, 30)]
        shortest, longest, longer = (
            len(self._mapped([line])) for line in (by_length[0], by_length[-1], lines[-1])
        )
        return lines if 0 < shortest < longest < longer else []

    def _groups(self, random: Random) -> list[Line]:
        """Each group has keys of its own, and repeats one line or mixes them all."""
        sizes = GROUP_SIZES + [size for size in self._edges if 8 < size < 300][:9]
        repeatable = [line for line in self._sample if line not in self._unique]
        lines = repeatable * 2  # The example's own keys get other results too, which no lookup table has.
        for group, size in enumerate(sizes * 2 if repeatable else []):
            pool = repeatable if group >= len(sizes) else [random.choice(repeatable)]
            fitting = 1 + GROUP_CHARACTERS // max(len(line.text) for line in pool)
            for line in self._unique + random.choices(pool, k=min(size, fitting)):
                line = self._renamed(line, self._keys, group)
                lines.append(self._renamed(line, self._names, random.randrange(size)))
        return random.sample(lines, len(lines))

    def _with_other_numbers(self, lines: list[Line], plain: Case, random: Random) -> Iterator[Case]:
        draws: dict[str, Callable[[], float]] = {
            "small numbers that repeat": lambda: random.uniform(1, 10),
            "numbers of different lengths": lambda: 10 ** random.uniform(0, 6),
            "zeros and round numbers": lambda: random.choice(random.choice([ROUND_NUMBERS, self._edges])),
            "very large numbers": lambda: random.randrange(10, 1000) * LARGE,
            "negative numbers": lambda: random.choice([-1, -1, 1]) * 10 ** random.uniform(0, 3),
            "very large negative numbers": lambda: -random.randrange(10, 1000) * LARGE,
        }
        # One field at a time as well, since another may be a code that decides whether a line counts.
        choices = [[field] for field in self._amounts] + [self._amounts] * (len(self._amounts) > 1)
        for about, draw in draws.items():
            for fields in choices:
                changed = [_changed(line, fields, _drawing(draw)) for line in lines]
                yield from (case for case in self._case(about, changed) if _differ(case, plain))

    def _case(self, about: str, lines: list[Line], **settings: int) -> Iterator[Case]:
        """Nothing, unless the reference has an answer."""
        files, config = self._as_files(lines), self._config.replace(**settings)
        if expected := _output(self._reference, files, config):
            yield Case(about, files, config, expected)

    def _results(self, lines: list[Line]) -> list[Pair]:
        return _output(self._reference, self._as_files(lines), self._config)

    def _mapped(self, lines: list[Line]) -> list[Pair]:
        return _output(self._reference, self._as_files(lines), Config(reducers=0))

    def _as_files(self, lines: list[Line]) -> list[InputFile]:
        texts = [list(header) for header in self._headers]
        for file, text in lines:
            texts[file].append(text)
        return [replace(file, data="\n".join([*text, ""]).encode()) for file, text in zip(self._files, texts)]

    @staticmethod
    def _renamed(line: Line, fields: Collection[Field], copy: int) -> Line:
        """Copy 0 is the line itself."""
        return _changed(line, fields, lambda token: _other_name(token, copy)) if copy else line


def _lines_of(file: InputFile) -> list[str]:
    return re.findall(r"[^\r\n]+", file.data.decode("utf-8-sig"))


def _output(job: Job, files: Sequence[InputFile], config: Config) -> list[Pair]:
    try:
        return simulate(job, files, config, trace=False).output
    except SimulatorError:
        return []


def _differ(one: Case, other: Case) -> bool:
    return repr(one.expected) != repr(other.expected)


def _sample(lines: list[Line]) -> list[Line]:
    """As many different lines as fit, in their order, and at least one from each file."""
    different = list(dict.fromkeys(lines))
    chosen, size, files = set(), 0, set()
    for line in Random(0).sample(different, len(different)):
        if size < SAMPLE_CHARACTERS or line.file not in files:
            chosen.add(line)
            files.add(line.file)
            size += len(line.text)
    return [line for line in different if line in chosen]


def _tokens(*collections: Collection[Any]) -> set[str]:
    """The words and numbers in these lines, pairs or keys."""
    texts = (repr(item.text if isinstance(item, Line) else item) for item in chain(*collections))
    return {token[0].lower() for text in texts for token in TOKEN.finditer(text.replace("\\t", " "))}


def _fields(text: str) -> Iterator[tuple[Field, re.Match[str]]]:
    seen = Counter[str]()
    for token in TOKEN.finditer(text):
        if kind := token.lastgroup:
            yield (kind, min(seen[kind], LAST_POSITION)), token
            seen[kind] += 1


def _changed(line: Line, fields: Collection[Field], change: Change) -> Line:
    pieces, done = [], 0
    for field, token in _fields(line.text) if fields else ():
        if field in fields:
            pieces += [line.text[done : token.start()], change(token[0])]
            done = token.end()
    return Line(line.file, "".join(pieces) + line.text[done:])


def _lengthened(line: Line, more: int) -> Line:
    """With more items like its last one."""
    for before, last in list(pairwise(TOKEN.finditer(line.text)))[-1:]:
        separator = line.text[before.end() : last.start()]
        items = "".join(separator + _other_name(last[0], copy + 1) for copy in range(more))
        return Line(line.file, line.text[: last.end()] + items + line.text[last.end() :])
    return line


def _drawing(draw: Callable[[], float]) -> Change:
    """The new number has as many decimals as the old one."""
    return lambda token: f"{draw():.{len(token.partition('.')[2])}f}"


def _other_name(token: str, copy: int) -> str:
    """In the same style, which a job may rely on: `u17` gives `u118`, and `NY` gives two capitals."""
    if re.search(r"\d", token):  # Drawn at random, short ids would soon collide.
        return re.sub(
            r"\d{1,18}", lambda id_: str(int(id_[0]) + 101 * copy).zfill(len(id_[0])), token, count=1
        )
    if copy % 2 or token.isupper():  # Letter for letter, so that anagrams and shared beginnings remain.
        letters = Random(copy).sample(ascii_lowercase, 26)
        word = token.lower().translate(str.maketrans(ascii_lowercase, "".join(letters)))
    else:
        random = Random(f"{token.lower()} {copy}")
        word = "".join(random.choices(ascii_lowercase, k=random.randint(3, 9)))
    return word.upper() if token.isupper() else word.title() if token[0].isupper() else word
