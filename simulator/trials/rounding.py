"""Telling float rounding from a fault.

A combiner changes the order of additions, and so a float's last digits. No fixed tolerance covers that: a
variance cancels them into view, and `round` or a threshold turns them into a jump. So we nudge the floats
that the mapper emitted, and see how far that moves each number of the answer.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import repeat
from random import Random
from typing import Any, NamedTuple

from ..config import DEFAULT_CONFIG, Config
from ..counters import MAP_OUTPUT_RECORDS
from ..errors import FunctionError
from ..job import Job, Pair
from ..records.copies import snapshot, tuple_like
from ..run import Run
from ..trace.events import Mapped
from .answers import Difference, gaps, is_reordered
from .forms import NUMBER, Form, form, unordered
from .replay import Outcome, map_output, replay

SHARE = 1e-4
"""A gap counts as rounding if nudging the floats moves that number at least 1 / SHARE times as far."""
SPARE_STEPS = 500
"""The user's formula rounds too, so allow this many roundings more than there are records."""
FAILED = Form("failed")


class Side(NamedTuple):
    """One of the two runs that are compared."""

    outcome: Outcome
    job: Job | None = None
    """None if its code cannot be run on the other side's map output."""
    config: Config = DEFAULT_CONFIG


class Rounding:
    """Why two outcomes of the same map output differ. `source` is a traced run with that map output."""

    def __init__(self, source: Run, got: Side, expected: Side) -> None:
        self._source, self._sides = source, (got, expected)
        self._records = source.counters[MAP_OUTPUT_RECORDS]
        self._size = sys.float_info.epsilon * (self._records + SPARE_STEPS) / SHARE
        self._got, self._expected = _Answers(got.outcome), _Answers(expected.outcome)

    def explains_failure(self) -> bool:
        """For outcomes of which one is an error, such as the root of a variance just below 0."""
        rows = {*self._got.rows, *self._expected.rows}
        return bool(rows) and self._can_round and all(map(self._explains, rows))

    def unexplained(self, found: list[Difference]) -> list[Difference]:
        if not self._can_round:
            return found
        return [d for d in found if not self._explains(_row(d.key)) or is_reordered(d, self._records)]

    def _explains(self, row: Hashable) -> bool:
        got, expected = self._got[row], self._expected[row]
        up, down = (answers[row] for answers in self._each_nudged)
        is_in_reach = self._is_within(got, expected, [(up, down)], share=1)
        if self._sides[0].job is None:  # All that can be asked is whether a nudge moves the answer as far.
            return is_in_reach
        if self._may_have_overflowed(got, expected) and self._agree(row, self._near_one):
            return True
        if up.shape == down.shape and not is_in_reach:
            return False
        if self._is_within(got, expected, [(up, down)], SHARE):
            return True
        # The answer may stand where `round` or a threshold jumps. If so, both sides agree once nudged.
        either_side = [(ours[row], theirs[row]) for ours, theirs in self._alike_nudged]
        moves = [(before, after) for before in (got, expected) for _, after in either_side]
        return any(FAILED not in both for both in either_side) and all(
            self._is_within(*both, moves, SHARE) for both in either_side
        )

    def _is_within(self, one: Form, other: Form, moves: Iterable[tuple[Form, Form]], share: float) -> bool:
        """Whether each number's gap is at most this share of the furthest that it moves."""
        moved = [gaps(a, b) for a, b in moves if a.shape == b.shape == one.shape]
        return one.shape == other.shape and all(
            gap <= share * max([0, *(far for far in fars if share == 1 or far < math.inf)])
            for gap, *fars in zip(gaps(one, other, self._records), *moved)
        )

    def _agree(self, row: Hashable, both: Sequence["_Answers"]) -> bool:
        one, other = (answers[row] for answers in both)
        return one != FAILED and self._is_within(one, other, [], SHARE)

    def _may_have_overflowed(self, got: Form, expected: Form) -> bool:
        errors = (getattr(side.outcome, "__cause__", None) for side in self._sides)
        lost = (pair for pair in zip(got.numbers, expected.numbers) if pair[0] != pair[1])
        extreme = any(not (abs(a) < 1e308 > abs(b)) or max(abs(a), abs(b)) < 1e-100 for a, b in lost)
        return (extreme or OverflowError in map(type, errors)) and self._product_may_overflow

    @cached_property
    def _product_may_overflow(self) -> bool:
        floats = (abs(x) for _, values in self._tasks for value in values for x in _floats_in(value))
        return sum(abs(math.log10(x)) for x in floats if 0 < x < math.inf) > 300

    @cached_property
    def _can_round(self) -> bool:
        """Whole numbers, halves, quarters and so on add up exactly."""
        trace = self._source.trace
        mapped = (
            trace.records(event.outputs).values for event in trace.outline() if isinstance(event, Mapped)
        )
        if not any(map(has_floats, mapped)):
            return False
        values = trace.records(range(trace.record_count)).values
        return any(abs(x) > 1e12 or x * 1024 % 1 for value in values for x in _floats_in(value))

    @cached_property
    def _tasks(self) -> list[tuple[list[Any], list[Any]]]:
        """The keys and the values that each map task emitted."""
        return [
            (task.keys, task.values) for task in map(self._source.trace.records, map_output(self._source))
        ]

    @cached_property
    def _each_nudged(self) -> list["_Answers"]:
        """The expected answers with every float a little larger, and a little smaller."""

        def nudge(size: float) -> Callable[[float], float]:
            wobble = Random(0).random
            return lambda x: x * (1 + size * (0.75 + wobble() / 2))

        return [self._replayed(self._sides[1], nudge(size)) for size in (self._size, -2 * self._size)]

    @cached_property
    def _alike_nudged(self) -> list[list["_Answers"]]:
        """Both sides' answers, likewise. Equal floats stay equal, since a job may count or drop repeats."""

        def nudge(size: float) -> Callable[[float], float]:
            return lambda x: x * (1 + size * (1 + math.sin(hash(x)) / 4))

        sizes = self._size, -2 * self._size
        return [[self._replayed(side, nudge(size)) for side in self._sides] for size in sizes]

    @cached_property
    def _near_one(self) -> list["_Answers"]:
        """Both sides' answers with every float so near 1 that no sum or product overflows."""

        def near_one(x: float) -> float:
            size = abs(x) ** (1 / (1000 * self._records))
            return math.copysign(size - size % 2**-30, x) if math.isfinite(x) else x  # These add up exactly.

        return [self._replayed(side, near_one) for side in self._sides]

    def _replayed(self, side: Side, change: Callable[[float], float]) -> "_Answers":
        tasks = [zip(keys, map(with_floats_changed, values, repeat(change))) for keys, values in self._tasks]
        return _Answers(replay(side.job or self._source.job, tasks, side.config))


class _Answers:
    """An outcome by rows. Keys that differ only in their floats share a row, since those round too."""

    def __init__(self, outcome: Outcome) -> None:
        self._outcome = outcome

    @cached_property
    def rows(self) -> dict[Hashable, list[Pair]]:
        rows = defaultdict[Hashable, list[Pair]](list)
        for pair in self._outcome if isinstance(self._outcome, list) else ():
            rows[_row(pair[0])].append(pair)
        return rows

    def __getitem__(self, row: Hashable) -> Form:
        return FAILED if isinstance(self._outcome, FunctionError) else unordered(map(form, self.rows[row]))


def _row(key: Any) -> Hashable:
    if type(key) is str and "." not in key:
        return key
    shape, numbers = form(key, any_order=False)
    return shape, *(number for number in numbers if isinstance(number, int))


def has_floats(values: list[Any]) -> bool:
    return not {*map(type, values)} <= {int} and any(map(_floats_in, values))


def _floats_in(value: Any) -> list[float]:
    found: list[float] = []

    def note(number: float) -> float:
        found.append(number)
        return number

    with_floats_changed(value, note)
    return found


def with_floats_changed(item: Any, change: Callable[[float], float]) -> Any:
    if isinstance(item, float):
        return change(item)
    if isinstance(item, str):
        return NUMBER.sub(lambda n: n[0] if n[0].lstrip("-").isdecimal() else repr(change(float(n[0]))), item)
    if isinstance(item, tuple):
        return tuple_like(item, [with_floats_changed(part, change) for part in item])
    if isinstance(item, list):
        return [with_floats_changed(part, change) for part in item]
    if isinstance(item, dict):
        item = snapshot(item)
        for key, value in item.items():
            item[key] = with_floats_changed(value, change)
    elif getattr(getattr(item, "dtype", None), "kind", "") == "f":
        item = item.copy()
        item.flat = [change(float(x)) for x in item.flat]
    return item
