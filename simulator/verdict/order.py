"""Telling fields that changed places from a list in another order.

"3,5" may be a list of pages, whose order means nothing, or a (low, high) pair. So the reducer is run:
a list grows with the number of values, and fields do not.
"""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from ..config import Config
from ..errors import SimulatorError
from ..files.inputs import InputFile
from ..job import Job
from ..simulation import simulate
from .answers import Difference, is_reordered
from .forms import form, size
from .replay import reduced, starts

ITEM = re.compile(r"[^\s,;|()\[\]{}]+")


class Lists:
    """Sets aside the differences that are only in the order of a list."""

    def __init__(self, job: Job | None, files: Sequence[InputFile], records: int = 0) -> None:
        self._job, self._files, self._records = job, files, records

    def beyond_order(self, found: list[Difference]) -> list[Difference]:
        return [d for d in found if not is_reordered(d, self._records) or self._are_fields(d)]

    def beyond_order_in_any_text(self, found: list[Difference]) -> list[Difference]:
        """Here text is a list even if an item comes twice, or a script has printed no tab before it."""
        found = self.beyond_order(found)
        got = Counter(_items(d.key, value) for d in found for value in d.got)
        expected = Counter(_items(d.key, value) for d in found for value in d.expected)
        return [] if got == expected and None not in got and not any(map(self._are_fields, found)) else found

    def _are_fields(self, difference: Difference) -> bool:
        return size(difference.expected) == self._fixed_size

    @cached_property
    def _fixed_size(self) -> int | None:
        """The size of a result, if it is the same for one, two and three different values."""
        with suppress(SimulatorError):
            if self._job:
                records = simulate(self._job, starts(self._files), Config(reducers=0), trace=False).output
                few = list({form(value): (records[0][0], value) for _, value in records[:100]}.values())[:3]
                outcomes = [reduced(self._job, few[: number + 1]) for number in range(len(few))]
                sizes = [size([value for _, value in pairs]) for pairs in outcomes if isinstance(pairs, list)]
                if len(sizes) > 1 and len(set(sizes)) == 1:
                    return sizes[0] or None
        return None


def _items(key: Any, value: Any) -> tuple[str, ...] | None:
    """A line's first item, and then the others in a fixed order."""
    if not isinstance(value, str):
        return None
    items = ITEM.findall(f"{key} {value}")
    return *items[:1], *sorted(items[1:])
