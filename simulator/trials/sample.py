"""The user's lines, what the mapper makes of each, and new inputs made from them."""

from bisect import bisect_right
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, cycle, groupby, islice
from math import ceil
from random import Random
from string import ascii_lowercase, digits
from typing import NamedTuple, TypeVar

from ..config import Config
from ..engine.ring import METADATA_BYTES, SAFETY_GAP
from ..engine.splits import Split, cut_splits, read_lines
from ..errors import SimulatorError
from ..files.inputs import InputFile, Inputs, load
from ..files.lines import split_lines
from ..job import Job, Pair
from ..records.copies import hashable
from ..records.writables import inferred
from ..usercode.commands import Command
from .replay import LIMITS, mapping, run

T = TypeVar("T")

FEW_RECORDS, THOUSANDS, MANY_RECORDS = 300, 4096, 65_536
"""The sizes of input that trials take from the start of the files."""
BLOCK_BYTES, MOST_BLOCKS = 10_000, 100
MOST_LINES, MOST_LINES_FOR_SCRIPTS = 150, 4
"""How many lines are given to the mapper one by one. For a script, each starts a process."""
ENOUGH_LINES, ENOUGH_LINES_FOR_SCRIPTS = 20, 2
"""If fewer of those emit anything, the whole input is searched for lines that do."""
MOST_HEADER_LINES, MOST_WORDS, MOST_REPEATED_BYTES = 3, 30, 7_000_000
SELECTED_LINES, MARKER_LINES = 8, 3
UNNAMED = InputFile("", b"")
ORDINARY = str.maketrans("", "", ascii_lowercase + digits + " ")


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
        if len(filled) != len(self.given):
            return tuple((_all_lines(file, (SampleLine("", replace(file, data=b"")),)),) for file in filled)
        return tuple((_all_lines(file, lines),) for file, lines in zip(filled, self.given))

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
        chosen = self.families[:number]
        chosen += (
            random.sample(lines, min(len(lines), random.randint(2, SELECTED_LINES))) for _ in range(number)
        )
        small = replace(self, given=self.in_order(lines))
        return [
            tuple(own[:SELECTED_LINES] for own in files) for files in map(small.in_order, chosen) if files
        ]

    def with_known_mapper(self, job: Job, files: Sequence[Text]) -> Job:
        """The job with a function in place of its mapper's script, if we know what all these lines emit."""
        if self.silent is None or not files or not isinstance(job.reducer, Command):
            return job
        known = {line.text: records for line, records in self.records.items()}
        if any(
            line.file.name or not (line.text in known or line.text in self.silent) for line in chain(*files)
        ):
            return job
        return job.replace(mapper=lambda offset, line: known.get(line, ()))

    def repeated(self, lines: Sequence[SampleLine], records: int) -> list[SampleLine]:
        """These lines again and again, until they emit about so many records."""
        per_line = sum(len(self.records[line]) for line in lines) / len(lines)
        most = MOST_REPEATED_BYTES // max(1, *(len(line.text) for line in lines))
        return list(islice(cycle(lines), max(1, min(int(records / per_line), most))))

    def _shortened(self, line: SampleLine) -> SampleLine:
        """The first words of a long line, if the mapper takes those."""
        start = _first_words(line)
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


def take_sample(job: Job, files: Sequence[InputFile]) -> Sample:
    filled = [file for file in files if file.data.removeprefix(BOM_UTF8)]
    sampled = spread(filled, MOST_BLOCKS)
    given, is_whole = _read(sampled)
    is_whole &= len(sampled) == len(filled)
    most = MOST_LINES_FOR_SCRIPTS if job.is_streaming else MOST_LINES
    if not _minds_names(job, given[:most]):
        given = tuple(tuple(SampleLine(line.text) for line in lines) for lines in given)
    given = (*(_under_header(job, lines) for lines in given[:most]), *given[most:])
    lines = list(dict.fromkeys(chain(*given)))
    each = _in_one_run(job, _varied(lines, MOST_LINES)) if job.is_streaming else {}
    silent = {line.text for line, records in each.items() if not records} if each else None
    records = {line: records for line, records in each.items() if records}
    records = records or _one_by_one(job, _varied(lines, most))
    enough = ENOUGH_LINES_FOR_SCRIPTS if job.is_streaming else ENOUGH_LINES
    if not records or (len(records) < enough and (len(lines) > max(most, len(each)) or not is_whole)):
        _map(job, files)  # If the mapper fails, this says on which line.
        stretches = map(_all_lines, sampled, given)
        found = dict(islice(chain.from_iterable(_by_halves(job, part) for part in stretches), enough + 1))
        records |= found
        if len(lines) > MOST_LINES:  # Most trials take only the start of a file.
            given = (tuple(found), *(tuple(x for x in lines if x not in found) for lines in given))
    if not (records or _map(job, files)):
        raise SimulatorError(
            "The mapper emits nothing for this input, so the job cannot be checked. "
            "Pass a few lines like those of the real input."
        )
    return Sample(files, tuple(filter(None, given)), is_whole, records, silent)


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """No more than `most` of the items, in order, and always the first."""
    if len(items) <= most:
        return items
    return [items[0], *(items[at] for at in sorted(Random(0).sample(range(1, len(items)), most - 1)))]


def _varied(lines: Sequence[SampleLine], most: int) -> list[SampleLine]:
    """Lines from all through, and some whose signs or capitals are unlike the rest, as a minus sign is."""
    if len(lines) <= most:
        return list(lines)
    unusual = list({line.text.translate(ORDINARY): line for line in lines}.values())
    chosen = {*spread(lines, most - most // 4), *spread(unusual, most // 4)}
    return [line for line in lines if line in chosen]


def emitted(job: Job, lines: Iterable[SampleLine], reducers: int = 1) -> list[Pair]:
    """What the mapper emits for these lines: sorted, unless `reducers` is 0. Nothing if it fails."""
    try:
        return _map(job, as_inputs([lines]), reducers)
    except SimulatorError:
        return []


def _map(job: Job, inputs: Inputs, reducers: int = 1) -> list[Pair]:
    mapper, config = mapping(job, is_sorted=bool(reducers))
    return run(mapper, inputs, config).output


def _read(files: Sequence[InputFile]) -> tuple[tuple[Text, ...], bool]:
    """Each file's first block, which may hold a header, and then blocks from all through the input."""
    later = [
        (n, at) for n, file in enumerate(files) for at in range(BLOCK_BYTES, len(file.data), BLOCK_BYTES)
    ]
    chosen = spread(later, MOST_BLOCKS)
    lines: list[list[SampleLine]] = [[] for _ in files]
    for number, at in chain(((number, 0) for number in range(len(files))), chosen):
        file = replace(files[number], data=b"")
        for part in read_lines(Split(files[number], at, BLOCK_BYTES), LIMITS.get()):
            lines[number] += (SampleLine(text, file) for text in part.texts)
    return tuple(map(tuple, lines)), len(chosen) == len(later)


def _minds_names(job: Job, files: Sequence[Text]) -> bool:
    """Hadoop goes by a name too: it never splits a .gz file."""

    def minds(lines: Text) -> bool:
        unnamed = [SampleLine(line.text, InputFile("other", b"")) for line in lines]
        return lines[0].file.gzipped or hashable(emitted(job, lines)) != hashable(emitted(job, unnamed))

    return any(minds(lines[:20]) for lines in files)


def _under_header(job: Job, lines: Text) -> Text:
    """First lines that emit nothing, such as a title and a header, stay first: the mapper may count on it."""
    header = lines[0].file
    for number, line in enumerate(lines[: MOST_HEADER_LINES + 1]):
        if number in (MOST_HEADER_LINES, len(lines) - 1) or _one_by_one(job, [SampleLine(line.text, header)]):
            break
        header = replace(header, data=header.data + f"{line.text}\n".encode())
    return tuple(SampleLine(line.text, header) for line in lines[number:])


def _in_one_run(job: Job, lines: Sequence[SampleLine]) -> dict[SampleLine, list[Pair]]:
    """What each line emits, for two processes. Empty if the mapper does not take each line by itself.

    The same few lines are put before and after each line, so their records mark where its own begin and end.
    """
    found = {}
    for _, group in groupby(map(_first_words, lines), key=lambda line: line.file):
        own = list(group)
        marker = own[:MARKER_LINES]
        mark = emitted(job, marker, reducers=0)
        records = emitted(job, [*marker, *chain(*([line, *marker] for line in own))], reducers=0)
        if not mark or records[: len(mark)] != mark:
            return {}
        # If every record is the same, a line's own look like the marker's.
        least = int(len(records) == len(mark) + len(own) * (len(mark) + 1) and len(set(records)) == 1)
        start = len(mark)
        for line in own:
            ends = (
                end for end in range(start + least, len(records)) if records[end : end + len(mark)] == mark
            )
            if (end := next(ends, None)) is None:
                return {}
            found[line], start = records[start:end], end + len(mark)
        if start != len(records):
            return {}
    return found


def _one_by_one(job: Job, lines: Iterable[SampleLine]) -> dict[SampleLine, list[Pair]]:
    found = {}
    for line in lines:
        for attempt in dict.fromkeys([_first_words(line), line]):
            if records := emitted(job, [attempt]):
                found[attempt] = records
                break
    return found


def _by_halves(job: Job, stretch: SampleLine) -> Iterator[tuple[SampleLine, list[Pair]]]:
    """The shortest parts of several lines that emit anything: single lines, unless the mapper needs more."""
    if records := emitted(job, [stretch]):
        text, file = stretch
        middle = max(text.find("\n", len(text) // 2), text.rfind("\n", 0, len(text) // 2))
        halves = (text[:middle], text[middle + 1 :]) if middle >= 0 else ()
        within = chain.from_iterable(_by_halves(job, SampleLine(half, file)) for half in halves)
        yield next(within, (stretch, records))
        yield from within


def _all_lines(source: InputFile, sampled: Text) -> SampleLine:
    """A whole file as one stretch, under the same header and name as its sampled lines."""
    file = sampled[0].file
    lines = split_lines(source.data.decode("utf-8-sig"))
    return SampleLine("\n".join(lines[file.data.count(b"\n") :]), file)


def _first_words(line: SampleLine) -> SampleLine:
    return line._replace(text=" ".join(line.text.split(" ", MOST_WORDS)[:MOST_WORDS]))
