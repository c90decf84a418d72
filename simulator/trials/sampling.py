"""Taking a sample: choosing some of the user's lines, and asking the mapper what it makes of each."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, islice
from string import ascii_lowercase, digits

from ..engine.splits import Split, read_lines
from ..errors import SimulatorError
from ..files.inputs import InputFile, Inputs
from ..job import Job, Pair
from ..records.copies import hashable
from .replay import LIMITS, mapping, run
from .sample import MOST_HEADER_LINES, Sample, SampleLine, Text, all_lines, as_inputs, first_words, spread

BLOCK_BYTES, MOST_BLOCKS = 10_000, 100
MOST_LINES, MOST_LINES_FOR_SCRIPTS = 150, 4
"""How many lines are given to the mapper one by one. For a script, each starts a process."""
ENOUGH_LINES, ENOUGH_LINES_FOR_SCRIPTS = 20, 2
"""If fewer of those emit anything, the whole input is searched for lines that do."""
MARKER_LINES = 3
ORDINARY = str.maketrans("", "", ascii_lowercase + digits + " ")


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
        stretches = (all_lines(file, lines[0].file) for file, lines in zip(sampled, given))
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


def _varied(lines: Sequence[SampleLine], most: int) -> list[SampleLine]:
    """Lines from all through, and some whose signs or capitals are unlike the rest, as a minus sign is."""
    if len(lines) <= most:
        return list(lines)
    unusual = list({line.text.translate(ORDINARY): line for line in lines}.values())
    chosen = {*spread(lines, most - most // 4), *spread(unusual, most // 4)}
    return [line for line in lines if line in chosen]


def emitted(job: Job, lines: Iterable[SampleLine], is_sorted: bool = True) -> list[Pair]:
    """What the mapper emits for these lines. Nothing if it fails."""
    try:
        return _map(job, as_inputs([lines]), is_sorted)
    except SimulatorError:
        return []


def _map(job: Job, inputs: Inputs, is_sorted: bool = True) -> list[Pair]:
    mapper, config = mapping(job, is_sorted)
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
    for _, group in groupby(map(first_words, lines), key=lambda line: line.file):
        own = list(group)
        marker = own[:MARKER_LINES]
        mark = emitted(job, marker, is_sorted=False)
        records = emitted(job, [*marker, *chain(*([line, *marker] for line in own))], is_sorted=False)
        if not mark or records[: len(mark)] != mark:
            return {}
        # If every record is the same, a line's own look like the marker's.
        least = int(len(records) == len(mark) + len(own) * (len(mark) + 1) and len(set(records)) == 1)
        start = len(mark)
        for line in own:
            ends = range(start + least, len(records))
            end = next((end for end in ends if records[end : end + len(mark)] == mark), None)
            if end is None:
                return {}
            found[line], start = records[start:end], end + len(mark)
        if start != len(records):
            return {}
    return found


def _one_by_one(job: Job, lines: Iterable[SampleLine]) -> dict[SampleLine, list[Pair]]:
    found = {}
    for line in lines:
        for attempt in dict.fromkeys([first_words(line), line]):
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
