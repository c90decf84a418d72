"""Does the answer depend on how often the combiner runs, and on what?

Only these trials repeat lines or change their order. Other code may rightly count on what the lines hold,
such as one line for each customer. The most ordinary trials come first, since their failures convince most.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from random import Random

from ..config import Config
from ..counters import MAP_OUTPUT_BYTES, MATERIALIZED_BYTES
from ..records.copies import hashable
from ..run import Run
from .forms import form
from .sample import MANY_RECORDS, THOUSANDS, Sample, SampleLine
from .tester import Kind, Tester, own
from .trial import NEVER, NO_ROOM, Trial

MIXTURES = 30


def unequal_parts(tester: Tester) -> Iterator[Trial]:
    """A mean of means is right only if the parts are equally large. Every key meets itself in a merge."""
    sample = tester.sample
    firsts, seconds = map(dict.fromkeys, zip(*map(_two_lines, sample.families)))
    # A quick check of scripts saves processes by making this its lopsided trial too.
    many = sample.repeated(sample.families[0][:1], THOUSANDS) if _is_frugal(tester) else []
    yield Trial.of([*sample.records, *firsts, *many], seconds)


def combined_twice(tester: Tester) -> Iterator[Trial]:
    """After three spills the merge combines again, and the combiner is given its own output."""
    sample, (one, other) = tester.sample, _two_lines(tester.sample.families[0])
    in_turn = list(islice(cycle(sample.families[0][:3]), 10))  # Here each spill has several values.
    for lines, lines_per_spill in [([one, one, other, one, other], 2), (in_turn, 4)][
        : tester.effort(1, 2, 2)
    ]:
        records_per_line = sum(len(sample.records[line]) for line in lines) / len(lines)
        yield Trial.of(lines, buffer_bytes=sample.buffer_for(lines_per_spill * records_per_line))


def each_key_alone(tester: Tester) -> Iterator[Trial]:
    """Any key may come first or last in a spill. A wrong starting value shows on extreme values."""
    sample = tester.sample
    by_value = sorted(
        sample.records, key=lambda line: min(_numbers(value) for _, value in sample.records[line])
    )
    # The first key is there so that the reducer, which may have the same fault, starts with another.
    first_key = min(sample.records, key=lambda line: min(repr(key) for key, _ in sample.records[line]))
    for ordered in (by_value, by_value[::-1])[: tester.effort(1, 2, 2)]:
        lines, keys = {}, set[object]()
        for line in ordered[0], first_key, ordered[-1], *ordered:
            if not (own := {hashable(key) for key, _ in sample.records[line]}) <= keys:
                lines[line], keys = [line], keys | own
        yield Trial.of(*list(lines.values())[: tester.effort(2, 4, len(lines))])
    if not tester.job.is_streaming:  # A line may have several keys.
        yield Trial.of(sample.records, buffer_bytes=sample.buffer_for(1), min_spills_for_combine=NEVER)


def lopsided_parts(tester: Tester) -> Iterator[Trial]:
    """Thresholds, caps and quantiles go wrong only when one part far outweighs the other."""
    sample = tester.sample
    one, other = _two_lines(sample.families[0])
    for records in [THOUSANDS] if tester.job.is_streaming else [30, 300, THOUSANDS]:
        if not _is_frugal(tester):
            yield Trial.of(sample.repeated([one], records), [other])
            yield Trial.of(sample.repeated([other], records), [one])


def smaller_output_first(tester: Tester) -> Iterator[Trial]:
    """A reducer merges the smallest map output first, and combining changes which one that is."""
    one, other = _two_lines(tester.sample.families[0])
    strangers = [family[0] for family in tester.sample.families[1:3]]
    if tester.sample.records[one] != tester.sample.records[other]:
        for copies in (3, 4, 6)[: tester.effort(0, 1, 3)]:
            yield Trial.of([one, *strangers], [other] * copies)


def same_line_in_two_files(tester: Tester) -> Iterator[Trial]:
    """If the mapper looks at the file's name, two files give keys that differ only in that."""
    one = tester.sample.families[0][0]
    if one.file.name and not one.file.gzipped:
        others = (lines[0].file for lines in tester.sample.given if lines[0].file != one.file)
        # The name keeps its length, since the sizes of the map outputs decide the order of a merge.
        twin = one._replace(file=next(others, replace(one.file, name=f"0{one.file.name[1:]}")))
        yield Trial.of([one], [twin], [twin], [one], [one], [twin])


def random_mixtures(tester: Tester) -> Iterator[Trial]:
    """A few lines are dealt out to map tasks, first with the default settings and then with unusual ones."""
    sample = tester.sample
    for is_unusual in False, True:
        random, records = Random(is_unusual), 0.0
        for number in range(MIXTURES):
            lines = random.choice(sample.families[: 1 + number // 4])[: 2 + number // 2]
            if number % 3 == 2:
                lines = lines + random.choices(list(sample.records), k=len(lines) + 1)
            lengths = random.choices([1, 1, 2, 3, 4, 7], k=random.choice([1, 2, 2, 3, 5]))
            files = tuple(tuple(random.choices(lines, k=length)) for length in lengths)
            yield Trial(files, _unusual_settings(sample, random) if is_unusual else Config())
            if (records := records + sample.records_in(files)) > THOUSANDS // 2:
                break


def many_records(tester: Tester) -> Iterator[Trial]:
    """A limit may be high, and a rare line may go wrong only when it is combined twice."""
    sample = tester.sample
    most = sample.start(MANY_RECORDS)
    yield Trial(most, Config(buffer_bytes=sample.buffer_for(1 + sample.records_in(most) / 4)))
    densest = max(sample.records, key=lambda line: _share_of_commonest_key(sample, line))
    run = Trial.of(sample.repeated([densest], 512)).attempt(tester.job)
    # Code that keeps all the values, or pairs them up, may need time that grows with their square.
    shrinks = isinstance(run, Run) and run.counters[MATERIALIZED_BYTES] < run.counters[MAP_OUTPUT_BYTES] / 10
    if tester.thorough and shrinks and not tester.job.follows_streaming:  # A protocol makes records slow.
        yield Trial.of(sample.repeated([densest], MANY_RECORDS), [densest])


MOST_TELLING: list[Kind] = [
    unequal_parts,
    combined_twice,
    each_key_alone,
    lopsided_parts,
    smaller_output_first,
    same_line_in_two_files,
]


def more_for_functions(tester: Tester) -> Iterator[Trial]:
    """For scripts, these would start hundreds of processes."""
    if not tester.job.is_streaming:
        yield from random_mixtures(tester)
        yield from many_records(tester)


TRIALS: list[Kind] = [own("combiner"), *MOST_TELLING, more_for_functions]


def _is_frugal(tester: Tester) -> bool:
    return tester.job.is_streaming and not tester.thorough


def _two_lines(family: list[SampleLine]) -> tuple[SampleLine, SampleLine]:
    """Two lines of one key, with different values if it has any."""
    return family[0], family[min(1, len(family) - 1)]


def _numbers(value: object) -> list[float]:
    return [number for number in form(value, any_order=False).numbers if number == number]


def _share_of_commonest_key(sample: Sample, line: SampleLine) -> float:
    keys = Counter(hashable(key) for key, _ in sample.records[line])
    return max(keys.values()) / keys.total()


def _unusual_settings(sample: Sample, random: Random) -> Config:
    return Config(
        buffer_bytes=random.choice([NO_ROOM, *map(sample.buffer_for, [0.8, 1, 2, 3, 5])]),
        min_spills_for_combine=random.choice([3, 3, 2, NEVER]),
        sort_factor=random.choice([10, 2]),
        reducers=random.choice([1, 1, 2, 3, 5]),
    )
