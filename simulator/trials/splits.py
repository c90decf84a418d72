"""Does the answer depend on where a file is cut into map tasks?"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from ..config import Config
from ..engine.splits import cut_splits, read_lines
from ..files.inputs import load
from ..files.lines import LINE_END
from ..records.copies import hashable
from ..run import Run
from .replay import LIMITS, attempt, mapping, outcome_of
from .sample import FEW_RECORDS, MANY_RECORDS, Text, as_inputs
from .tester import Kind, Tester, own
from .trial import Trial

FEW_LINES = 4


def cuts_that_the_mapper_notices(tester: Tester) -> Iterator[Trial]:
    """No cut between lines can matter unless it changes what the mapper emits, so that is asked first."""
    files = tester.sample.start(MANY_RECORDS)
    if tester.may_cut and notices_cuts(tester, files):
        for kind in halves_and_thirds, a_few_lines_cut_finely, where_the_mapper_changes, before_each_line:
            yield from kind(tester)
    elif tester.thorough:
        yield tester.trial("splits", tester.sample.start(FEW_RECORDS), pieces=2)


def halves_and_thirds(tester: Tester) -> Iterator[Trial]:
    """Summaries of large parts, such as each mapper's mean, may not merge."""
    start = tester.sample.start(FEW_RECORDS)
    equally_long = tuple(lines[: max(3, min(map(len, start)))] for lines in start)  # Then all are cut.
    for files in start, equally_long, tester.sample.start(MANY_RECORDS):
        yield tester.trial("splits", files, pieces=2)
        yield tester.trial("splits", files, pieces=3)


def a_few_lines_cut_finely(tester: Tester) -> Iterator[Trial]:
    """Among few lines, one that is lost or misread changes the answer, even if that is a maximum."""
    for files in tester.sample.selections(tester.effort(1, 1, 12)):
        yield tester.trial("splits", files, pieces=sum(map(len, files)) + 1)


def where_the_mapper_changes(tester: Tester) -> Iterator[Trial]:
    """Only a rare line may count on the one before it. Halving a file finds such a place."""
    for lines in tester.sample.start(MANY_RECORDS)[: tester.effort(0, 2, 10)]:
        while len(lines) > FEW_LINES:
            half, quarter = len(lines) // 2, len(lines) // 4
            parts = lines[:half], lines[half:], lines[quarter:-quarter]
            if not (narrower := next((part for part in parts if notices_cuts(tester, (part,))), None)):
                break
            lines = narrower
        yield from _each_line_first(tester, (lines[: 2 * FEW_LINES],))


def before_each_line(tester: Tester) -> Iterator[Trial]:
    """Any line may come first in a split."""
    if tester.thorough and not tester.job.is_streaming:
        yield from _each_line_first(tester, tester.sample.start(FEW_RECORDS))


TRIALS: list[Kind] = [own("splits"), cuts_that_the_mapper_notices]


def notices_cuts(tester: Tester, files: tuple[Text, ...]) -> bool:
    """Whether the mapper emits other records when each line is a split of its own.

    A script would need a process for each line. So lines are dealt into piles, which also parts them all
    from their neighbours. Only a file's first pile has its header.
    """
    files = tuple(lines for lines in files if not lines[0].file.gzipped)
    piles, most = list[Text](), 2 if tester.job.is_streaming else max(2, 200 // max(1, len(files)))
    for lines in files:
        bare = tuple(line._replace(file=replace(line.file, data=b"")) for line in lines)
        piles += [lines[::most], *(bare[first::most] for first in range(1, min(most, len(lines))))]
    job, config = mapping(tester.job)
    together, apart = (attempt(job, as_inputs(each), config) for each in (files, piles))
    if not (isinstance(together, Run) and isinstance(apart, Run)):
        return isinstance(together, Run)
    if Counter(map(hashable, together.output)) != Counter(map(hashable, apart.output)):
        return True
    if len(piles) > len(files) and tester.may_cut:
        tester.coverage.aspects.add("splits")
    return False


def _each_line_first(tester: Tester, files: tuple[Text, ...]) -> Iterator[Trial]:
    """Cuts among which each line starts a split, as far as one size for all splits allows."""
    inputs, started = load(as_inputs(files)), set[tuple[str, int]]()
    job, config = mapping(tester.job)
    # In a large file every split has lines, so a mapper that needs some is given some here too.
    needs_lines = outcome_of(attempt(job, [replace(inputs[0], data=b"")], config)) != []
    header_bytes, lines = max(len(line.file.data) for line in chain(*files)), sum(map(len, files))
    line_ends = {end.start() for file in inputs for end in LINE_END.finditer(file.data)}
    for size in sorted(end for end in line_ends if end >= max(1, header_bytes)):
        splits = cut_splits(inputs, Config(split_bytes=size), LIMITS.get())
        firsts = [next(read_lines(split, LIMITS.get()), None) for split in splits]
        starts = {(first.file.name, first.offsets[0]) for first in firsts if first}
        if starts - started and (all(firsts) or (not needs_lines and len(splits) <= 2 * lines)):
            started |= starts
            yield tester.trial("splits", files, split_bytes=size)
