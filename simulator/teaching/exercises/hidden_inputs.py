"""Hidden inputs: the instructor's own lines left out, repeated and reordered. Nothing is made up."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, cycle, product
from operator import attrgetter
from random import Random

from ...counters import MAP_INPUT_RECORDS, MAP_OUTPUT_RECORDS
from ...errors import SimulatorError
from ...files.inputs import InputFile
from ...files.parts import as_text
from ...job import Pair
from ...run import Run
from ...simulation import simulate
from ...trials.answers import Difference
from ...trials.sample import Sample, SampleLine, as_inputs, take_sample

Lines = list[SampleLine]

FIELD = re.compile(r"[\w.-]+")
REORDERED, LEFT_OUT = "lines in another order", "lines left out or repeated"
COPIES = [(1,), (0, 2), (0, 0, 3), (5,), (1, 120), (0, 7, 5), (4, 7, 11), (11, 4, 7), (9, 8, 5), (5, 9, 8)]
"""How often to repeat a key's first lines. Equal numbers would make a tie, which has two right answers."""


def hidden_runs(run: Run) -> Iterator[tuple[str, Run]]:
    """The reference's runs on inputs made from that of this one, each with what sets it apart."""
    with suppress(SimulatorError):  # The mapper emits nothing for it.
        for about, inputs in _inputs(run):
            with suppress(SimulatorError):
                yield about, simulate(run.job, inputs, run.config, trace=False)


def _inputs(run: Run) -> Iterator[tuple[str, list[str | InputFile]]]:
    sample, random = take_sample(run.job, run.inputs, keep_names=True), Random(0)
    given = list(chain(*sample.given))

    def in_files(lines: Lines, reverse: bool = False) -> list[str | InputFile]:
        by_file = attrgetter("file.name", "file.data")
        return as_inputs([sorted(lines, key=by_file, reverse=reverse)])

    def shuffled(lines: Lines) -> list[str | InputFile]:
        return in_files(random.sample(lines, len(lines)))

    for inputs in in_files(given[::-1], reverse=True), shuffled(given), shuffled(given):
        yield REORDERED, inputs
    kept, repeatable = _parts_of_a_join(given, sample, run) or ([], set(given))
    for _ in range(3):  # Each shuffle brings other copies together.
        yield "repeated lines", shuffled(given + [line for line in given if line in repeatable])
    families = [[line for line in family if line in repeatable] for family in [*sample.families, given]]
    for family, copies in product([family for family in families if family][:2], COPIES):
        different = {repr(sample.records.get(line, line)): line for line in family}.values()
        lines = [line for line, times in zip(cycle(different), copies) for _ in range(times)]
        yield LEFT_OUT, shuffled(kept + lines)


def may_be_a_tie(wrong: Sequence[Difference], right: Run) -> bool:
    """Whether the results only name other words of the input. In a line alone, all its words may tie."""
    got = Counter(FIELD.findall(repr([(one.key, value) for one in wrong for value in one.got])))
    expected = Counter(FIELD.findall(repr([(one.key, value) for one in wrong for value in one.expected])))
    text = b"".join(file.data for file in right.inputs).decode().lower()
    return (
        right.counters[MAP_OUTPUT_RECORDS] > right.counters[MAP_INPUT_RECORDS]
        and got.total() == expected.total()
        and all(word[0].isalpha() and word.lower() in text for word in (got - expected) + (expected - got))
    )


def _parts_of_a_join(given: Lines, sample: Sample, run: Run) -> tuple[Lines, set[SampleLine]] | None:
    """The lines that give each key a record of each of its sides, and those that may be repeated.

    It is a join if records are of two or three sides, and one side never comes twice under a key.
    """
    lines = [line for line in given if line in sample.records]
    owners = [line for line in lines for _ in sample.records[line]]
    records = [record for line in lines for record in sample.records[line]]
    sizes = Counter(repr(key) for key, _ in records).values()
    if len(records) > len(lines) and set(sizes) == {2} and len({repr(value) for _, value in records}) > 2:
        return given, set()  # Each key joins two lines, as that of two friends does.
    for places in _keys_and_sides(records, run):
        sides = {side for _, side in places}
        repeating = {side for (_, side), times in Counter(places).items() if times > 1}
        sides_meet = len(set(places)) > len({key for key, _ in places})
        if len(records) > len(lines):
            repeating = set()  # Each line serves several keys, as an entry of a matrix or a graph does.
        if len(sides) in (2, 3) and sides_meet and sides != repeating:
            single = {line for line, (_, side) in zip(owners, places) if side not in repeating}
            repeatable = set(lines) - single
            spare = repeatable - set(dict(zip(places, owners)).values())
            return [line for line in given if line not in spare], repeatable
    return None


def _keys_and_sides(records: Sequence[Pair], run: Run) -> Iterator[list[tuple[str, str]]]:
    """The ways in which a reducer could tell sides apart: by a tag, or by whether a value is a number."""
    keys = [FIELD.findall(as_text(key)) for key, _ in records]
    values = [FIELD.findall(as_text(value)) for _, value in records]
    groups = [repr(run.job.grouping(key) if run.job.grouping else key) for key, _ in records]
    if all(len(key) > 1 for key in keys):  # A tag at the end of the key sorts one side first.
        yield from _if_tagged([(repr(key[:-1]), key[-1]) for key in keys], run)
    if all(len(value) > 1 for value in values):
        for column in [*zip(*values), [value[-1] for value in values]]:
            yield from _if_tagged(list(zip(groups, column)), run)
    yield [(group, str(not value or value[0][0].isalpha())) for group, value in zip(groups, values)]


def _if_tagged(places: list[tuple[str, str]], run: Run) -> Iterator[list[tuple[str, str]]]:
    """A tag is 0 or 1, or else a word that the results do not show."""
    tags, shown = {tag for _, tag in places}, set(FIELD.findall(as_text(tuple(run.output))))
    if tags in ({"0", "1"}, {"1", "2"}) or not any(tag in shown or not tag[0].isalpha() for tag in tags):
        yield places
