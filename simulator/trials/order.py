"""The one rule for when order counts: it does among a result's fields, and does not in a list.

"3,5" may be a list of pages, whose order means nothing, or a (low, high) pair. So the reducer is run:
a list grows with the number of values, and fields do not.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ..errors import SimulatorError
from ..files.inputs import InputFile
from ..job import Job, Pair
from .answers import Difference, is_reordered
from .forms import form, size
from .replay import mapping, reduced, run, starts

MOST_VALUES = 12
ITEM = re.compile(r"[^\s,;|()\[\]{}]+")


class Lists:
    """Sets aside the differences that are only in the order of a list."""

    def __init__(self, job: Job | None, files: Sequence[InputFile], records: int = 0) -> None:
        self._job, self._files, self._records = job, files, records

    def beyond_order(self, found: list[Difference]) -> list[Difference]:
        found = [d for d in found if not is_reordered(d, self._records) or self._are_fields(d)]
        if not (found and all(isinstance(value, str) for value in found[0].got + found[0].expected)):
            return found
        # Text is a list even if an item comes twice, or a script has printed no tab before it.
        got = Counter(_items(d.key, value) for d in found for value in d.got)
        expected = Counter(_items(d.key, value) for d in found for value in d.expected)
        return [] if got == expected and None not in got and not any(map(self._are_fields, found)) else found

    def _are_fields(self, difference: Difference) -> bool:
        return _size([(difference.key, value) for value in difference.expected]) == self._fixed_size

    @cached_property
    def _fixed_size(self) -> int | None:
        """The size of a result, if it is the same for one, two and more values, wherever there is one."""
        if self._job is None or len(values := self._different_values(self._job)) < 2:
            return None
        outcomes = (reduced(self._job, values[:number]) for number in sorted({1, 2, len(values)}))
        results = [outcome for outcome in outcomes if isinstance(outcome, list) and outcome]
        if len(results) == 1 and len(values) > 2:  # It wants just two, as a join by position does.
            return _size(results[0]) if joins(values[:2], results[0]) else None
        return _size(results[0]) if len(results) > 1 and len(set(map(_size, results))) == 1 else None

    def _different_values(self, job: Job) -> list[Pair]:
        """All under one key. That key's own come first, and it is the one with the most."""
        try:
            mapper, config = mapping(job, is_sorted=False)
            records = run(mapper, starts(self._files), config).output
        except SimulatorError:
            return []
        different = list({form(record, any_order=False): record for record in records}.values())
        counts = Counter(repr(key) for key, _ in different)
        different.sort(key=lambda record: (-counts[repr(record[0])], repr(record[0])))
        return list({form(value): (different[0][0], value) for _, value in different}.values())[:MOST_VALUES]


def joins(records: Sequence[Pair], results: Sequence[Pair]) -> bool:
    """Whether one result holds something of the first value and something of the last."""
    first, last = (_words(records[end][1]) - _words(records[end][0]) for end in (0, -1))
    return any(words & (first - last) and words & (last - first) for words in map(_words, results))


def _words(item: object) -> set[str]:
    return {word.removesuffix(".0") for word in re.findall(r"[\w.]+", repr(item).replace("\\t", " "))}


def _size(results: Sequence[Pair]) -> int:
    """A script's line with no tab is all key."""
    return size([key if isinstance(value, str) and not value else value for key, value in results])


def _items(key: Any, value: Any) -> tuple[str, ...] | None:
    """A line's first item, and then the others in a fixed order."""
    if not isinstance(value, str):
        return None
    items = ITEM.findall(f"{key} {value}")
    return *items[:1], *sorted(items[1:])
