"""The user's lines, what the mapper makes of each, and new inputs made from them."""

from bisect import bisect_right
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, cycle, groupby, islice
from math import ceil
from random import Random
from typing import NamedTuple, TypeVar

from ..config import Config
from ..engine.ring import METADATA_BYTES, SAFETY_GAP
from ..engine.splits import cut_splits, read_lines
from ..files.inputs import InputFile, load
from ..files.lines import split_lines
from ..job import Job, Pair
from ..records.copies import hashable
from ..records.writables import inferred
from ..usercode.commands import Command
from .replay import LIMITS

T = TypeVar("T")

FEW_RECORDS, THOUSANDS, MANY_RECORDS = 300, 4096, 65_536
"""The sizes of input that trials take from the start of the files."""
MOST_HEADER_LINES, MOST_WORDS, MOST_REPEATED_BYTES = 3, 30, 7_000_000
SELECTED_LINES = 8
UNNAMED = InputFile("", b"")


class SampleLine(NamedTuple):
    text: str
    file: InputFile = UNNAMED
    """The file that it must stay in. Its data is its header. It has a name if the mapper looks at that."""


Text = tuple[SampleLine, ...]
"""The lines of one file."""


@dataclass(frozen=True)
class Sample:
    source: Sequence[InputFile]
    given: tuple[Text, ...]
    """The input, file by file. Of a large one, blocks from all through it."""
    is_whole: bool
    records: dict[SampleLine, list[Pair]]
    """What some of the lines emit."""
    silent: Set[str] | None = None
    """Lines that emit nothing. None unless the mapper is a script that takes each line by itself."""

    @cached_property
    def families(self) -> list[list[SampleLine]]:
        """For each key, the lines that emit it: the simplest for each of its values, and then the rest.

        Keys with more different values come first.
        """
        lines: defaultdict[Hashable, dict[SampleLine, None]] = defaultdict(dict)
        simplest: defaultdict[Hashable, dict[Hashable, SampleLine]] = defaultdict(dict)
        for line in sorted(self.records, key=lambda line: len(self.records[line])):
            for key, value in (map(hashable, pair) for pair in self.records[line]):
                lines[key][line] = None
                simplest[key].setdefault(value, line)
        ranked = sorted(lines, key=lambda key: (-len(simplest[key]), -len(lines[key])))
        return [list(dict.fromkeys([*simplest[key].values(), *lines[key]])) for key in ranked]

    @cached_property
    def stretches(self) -> tuple[Text, ...]:
        """The whole input, with all the lines of a file as one."""
        filled = [file for file in self.source if file.data.removeprefix(BOM_UTF8)]
        headers = [lines[0].file for lines in self.given]
        if len(headers) != len(filled):  # The sample does not follow the files one by one.
            headers = [replace(file, data=b"") for file in filled]
        return tuple((all_lines(file, header),) for file, header in zip(filled, headers))

    @cached_property
    def record_bytes(self) -> int:
        """The size of the largest record."""
        return max(sum(inferred(pair).writes(pair)) for pairs in self.records.values() for pair in pairs)

    def records_in(self, files: Iterable[Text]) -> float:
        """Roughly how many the mapper emits for these lines."""
        return self.records_per_character * sum(len(line.text) + 1 for line in chain(*files))

    @cached_property
    def records_per_character(self) -> float:
        return sum(map(len, self.records.values())) / sum(len(line.text) + 1 for line in self.records)

    def buffer_for(self, records: float) -> int:
        """A buffer with room for about this many records."""
        needed = SAFETY_GAP + 1 + records * (METADATA_BYTES + self.record_bytes)
        return min(ceil(needed / METADATA_BYTES) * METADATA_BYTES, Config().buffer_bytes)

    def start(self, records: int) -> tuple[Text, ...]:
        """The start of each file, so that they emit about so many records in all."""
        files = self.given[: records // 10]
        characters = max(records / len(files) / self.records_per_character, 1)

        def start(lines: Text) -> Text:
            fitting = bisect_right(list(accumulate(len(line.text) for line in lines)), characters)
            return lines[:fitting] + tuple(map(self._shortened, lines[fitting : fitting + 3]))

        return tuple(map(start, files))

    def in_order(self, chosen: Iterable[SampleLine]) -> tuple[Text, ...]:
        """Just these lines, in their files and in their order."""
        wanted = set(chosen)
        kept = (tuple(filter(wanted.__contains__, map(self._shortened, lines))) for lines in self.given)
        return tuple(filter(None, kept))

    def selections(self, number: int) -> list[tuple[Text, ...]]:
        """Small inputs with most lines left out: this many of one key's lines, and as many of any lines."""
        random, lines = Random(0), list(self.records)
        sizes = [min(len(lines), random.randint(2, SELECTED_LINES)) for _ in range(number)]
        chosen = [*self.families[:number], *(random.sample(lines, size) for size in sizes)]
        known = replace(self, given=self.in_order(lines))  # So that a long input is gone through only once.
        return [
            tuple(own[:SELECTED_LINES] for own in files) for files in map(known.in_order, chosen) if files
        ]

    def with_known_mapper(self, job: Job, files: Sequence[Text]) -> Job:
        """The job with a function in place of its mapper's script, if we know what all these lines emit."""
        if self.silent is None or not files or not isinstance(job.reducer, Command):
            return job
        known = {line.text: records for line, records in self.records.items()}
        known |= {text: [] for text in self.silent}
        if any(line.file.name or line.text not in known for line in chain(*files)):
            return job
        return job.replace(mapper=lambda offset, line: known.get(line, ()))

    def repeated(self, lines: Sequence[SampleLine], records: int) -> list[SampleLine]:
        """These lines again and again, until they emit about so many records."""
        per_line = sum(len(self.records[line]) for line in lines) / len(lines)
        most = MOST_REPEATED_BYTES // max(1, *(len(line.text) for line in lines))
        return list(islice(cycle(lines), max(1, min(int(records / per_line), most))))

    def _shortened(self, line: SampleLine) -> SampleLine:
        """The first words of a long line, if the mapper takes those."""
        start = first_words(line)
        return start if start in self.records else line


def as_inputs(files: Iterable[Iterable[SampleLine]]) -> list[str | InputFile]:
    """For `simulate`. Each line goes under its own file's header and name."""
    inputs: list[str | InputFile] = []
    for lines in files:
        for file, own in groupby(lines, key=lambda line: line.file):
            text = file.data.decode() + "".join(f"{line.text}\n" for line in own)
            inputs.append(replace(file, data=text.encode()) if file.name else text)
    return inputs


def split_bytes_for(files: Sequence[Text], pieces: int) -> int | None:
    """A split size that cuts the longest file into about so many pieces, or None if nothing can be cut.

    Every split gets a line besides the header, as it would in a large file.
    """
    inputs = load(as_inputs(files))
    longest_header = max(len(line.file.data) for line in chain(*files))
    size = max(1, longest_header, *(len(file.data) // pieces for file in inputs))
    while len(splits := cut_splits(inputs, Config(split_bytes=size), LIMITS.get())) > len(inputs):
        if all(next(read_lines(split, LIMITS.get()), None) for split in splits):
            return size
        size += 1 + size // 16
    return None


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """No more than `most` of the items, in order, and always the first."""
    if len(items) <= most:
        return items
    return [items[0], *(items[at] for at in sorted(Random(0).sample(range(1, len(items)), most - 1)))]


def all_lines(source: InputFile, header: InputFile) -> SampleLine:
    """A whole file as one stretch, under this header and name."""
    lines = split_lines(source.data.decode("utf-8-sig"))
    return SampleLine("\n".join(lines[header.data.count(b"\n") :]), header)


def first_words(line: SampleLine) -> SampleLine:
    return line._replace(text=" ".join(line.text.split(" ", MOST_WORDS)[:MOST_WORDS]))
