"""Naming the cause where splits, value order or reducers move the answer. Each has an experiment."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from random import Random
from typing import Any

from ...engine.splits import cut_splits, read_lines
from ...errors import FunctionError
from ...files.inputs import load
from ...files.lines import line_at
from ...job import Job, Pair
from ...records.copies import hashable
from ...usercode.keys import group_of
from ..order import joins
from ..reducers import has_idle_reducer
from ..replay import LIMITS, reduced
from ..sample import MANY_RECORDS, SampleLine, Text
from ..sampling import emitted
from ..tester import Tester
from ..trial import Failure, Trial

KEY_SEPARATORS = "\t,;:|# _-"


def job_cause(tester: Tester, found: Failure, small: Failure) -> list[str]:
    """So small a case may agree with anything by chance, so most experiments use the one first `found`."""
    experiments = {"splits": _of_splits, "value order": _of_order, "reducers": _of_reducers}
    if found.trial.lines > MANY_RECORDS:
        found = small
    with suppress(FunctionError):
        if cause := experiments[found.trial.aspect](tester, found, small):
            return [cause]
    return []


def _of_splits(tester: Tester, found: Failure, small: Failure) -> str | None:
    job, splits = tester.plain, list(_splits(small.trial))
    later = [(header, lines) for header, lines in splits if header is not None]
    if all(not emitted(job, lines[:1]) for _, lines in later):
        # The first line of a split emits nothing. Does all come right if that line is the file's own first?
        with_headers = [(header, *lines) if header else lines for header, lines in _splits(found.trial)]
        mended = Trial(tuple(with_headers), found.trial.plain.config).in_input_order(job)
        if tester.agree(mended, found.trial.plain.in_input_order(job)):
            return "HEADER"
    # If it emits as it reads, what it emits for the first lines does not change when more follow.
    longest = max(found.trial.files or tester.sample.start(MANY_RECORDS), key=len, default=())
    for lines in longest, longest[::-1]:
        whole = emitted(job, lines, is_sorted=False)
        for start in (emitted(job, lines[:length], is_sorted=False) for length in (1, len(lines) // 2)):
            if whole and hashable(start) != hashable(whole[: len(start)]):
                return "SPLITS_DO_NOT_MERGE"
    apart = Trial(tuple(lines for _, lines in splits), small.trial.plain.config).in_input_order(job)
    return None if tester.agree(apart, small.trial.plain.in_input_order(job)) else "CARRIES_STATE"


def _splits(trial: Trial) -> Iterator[tuple[SampleLine | None, Text]]:
    """Each split's lines and, unless it starts its file, that file's first line."""
    for split in cut_splits(trial.whole or load(trial.inputs), trial.config, LIMITS.get()):
        file = replace(split.file, data=b"")
        texts = chain.from_iterable(part.texts for part in read_lines(split, LIMITS.get()))
        header = SampleLine(line_at(split.file, 0), file) if split.start else None
        yield header, tuple(SampleLine(text, file) for text in texts)


def _of_order(tester: Tester, found: Failure, small: Failure) -> str | None:
    reduce = partial(reduced, tester.plain)

    def only_one_counts(groups: Iterable[list[Pair]], end: int) -> bool:
        """Whether the answer is that for each key's first or last value alone, either way round."""
        both_ways = [list(groups), [group[::-1] for group in groups]]
        return all(tester.agree(reduce([*chain(*way)]), reduce([g[end] for g in way])) for way in both_ways)

    def is_steady(group: list[Pair]) -> bool:
        turned = (group[turn:] + group[:turn] for turn in range(1, len(group)))
        return all(tester.agree(reduce(one), reduce(group)) for one in turned)

    few, many = (_by_key(chain(*failure.trial.mapped(tester.plain))) for failure in (small, found))
    for group in [group for group in few if len(group) > 1][:2]:
        outcomes = reduce(group), reduce(group[::-1])
        if len({isinstance(outcome, list) and joins(group, outcome) for outcome in outcomes}) == 2:
            return "ONE_SIDE_FIRST"
    for end in 0, -1:
        if only_one_counts(few, end):
            if only_one_counts(many, end):
                return "FIRST_OR_LAST"
            # In a tie, other values do have a clear winner: a larger one, or one that comes twice.
            pairs = [
                list(pair) for group in many for pair in pairwise(group) if repr(pair[0]) != repr(pair[1])
            ]
            candidates = [*pairs[:3], *([one, one, other] for one, other in pairs[:1])]
            return "TIE" if any(map(is_steady, candidates)) else None

    def moves(reorder: Callable[[list[Pair]], list[Pair]]) -> bool:
        reordered = (reorder(group) if len(group) > 1 else group for group in many)
        return not tester.agree(reduce([*chain(*reordered)]), reduce([*chain(*many)]))

    # Only the two ends count if swapping them moves the answer, and reordering the others does not.
    has_inside = any(len(set(map(hashable, group[1:-1]))) > 1 for group in many)
    if not (has_inside and moves(lambda group: [group[-1], *group[1:-1], group[0]])):
        return None
    random = Random(0)

    def shuffled_inside(group: list[Pair]) -> list[Pair]:
        return [group[0], *random.sample(group[1:-1], len(group) - 2), group[-1]]

    insides = [lambda group: [group[0], *group[-2:0:-1], group[-1]], *[shuffled_inside] * 4]
    return None if any(map(moves, insides)) else "FIRST_OR_LAST"


def _by_key(records: Iterable[Pair]) -> list[list[Pair]]:
    groups = defaultdict[Hashable, list[Pair]](list)
    for record in records:
        groups[hashable(record[0])].append(record)
    return list(groups.values())


def _of_reducers(tester: Tester, found: Failure, small: Failure) -> str | None:
    job = tester.plain
    if getattr(found.got, "role", "") == "partitioner":
        return "PARTITIONER_FAILS"
    records = [*chain(*found.trial.plain.mapped(job))]

    def is_fixed_by(part_of: Callable[[Any], Hashable]) -> bool:
        """Whether it is right when the keys that share this part share a reducer."""
        parts = dict.fromkeys(part_of(key) for key, _ in records)
        alternately = {part: turn % 2 for turn, part in enumerate(parts)}
        by_halves = {part: int(turn < len(parts) / 2) for turn, part in enumerate(parts)}
        return len(parts) > 1 and all(is_right(part_of, way) for way in (alternately, by_halves))

    def is_right(part_of: Callable[[Any], Hashable], reducer_of: dict[Hashable, int]) -> bool:
        dealt = job.replace(partitioner=lambda key, value, reducers: reducer_of[part_of(key)])
        return tester.agree(reduced(dealt, records, 2), reduced(job, records))

    if has_idle_reducer(job, found) and (len(_by_key(records)) == 1 or is_fixed_by(hashable)):
        return "FAILS_ON_NO_INPUT"
    if job.partitioner and is_fixed_by(hashable):
        return "PARTITIONER_SPLITS_KEY"
    if any(map(is_fixed_by, _first_fields(job, [key for key, _ in records]))):
        if job.is_streaming and all(value == "" and "\t" not in str(key) for key, value in records):
            return "NO_TAB"
        return "PARTITIONER_SPLITS_KEY" if job.partitioner else "NO_PARTITIONER"
    return "NEEDS_ONE_REDUCER" if len(_by_key(records)) > 1 and not is_fixed_by(hashable) else None


def _first_fields(job: Job, keys: list[Any]) -> Iterator[Callable[[Any], Hashable]]:
    """The ways in which these keys may start with what belongs together."""
    if job.grouping:
        yield partial(group_of, job.grouping)
    elif isinstance(keys[0], tuple):
        yield lambda key: hashable(key[:1])
    elif isinstance(keys[0], str):
        for separator in [mark for mark in KEY_SEPARATORS if all(mark in key for key in keys)][:2]:
            yield partial(lambda mark, key: key.partition(mark)[0], separator)
