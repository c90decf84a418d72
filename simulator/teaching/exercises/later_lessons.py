"""Markers for lessons 10 and 11. Each returns its praise, or raises the Mistake that it found."""

import math
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from io import BytesIO
from itertools import product
from numbers import Real
from operator import itemgetter
from typing import Any

from ...config import Config
from ...errors import SimulatorError
from ...job import Job, Pair
from ...simulation import simulate
from ...trials.replay import quietly
from ...wording import brief
from ..feedback import Mistake, as_code
from ..material import reducer_loads
from .lesson_jobs import LessonJob, Summary
from .own_code import call, own_lines, written

OTHER_SONGS = 60
"""They divide evenly among 1, 2, 3 or 6 reducers."""


def hit_apart(partitioner: Any) -> str:
    def refuse(problem: str, *songs: int) -> Mistake:
        calls = (_outcome(partitioner, song, 1, reducers) for song in songs)
        return Mistake(f"With {reducers} reducers, {problem}", as_code(*calls), own_lines(partitioner))

    for reducers in 4, 2, 3, 7:
        chosen = [_reducer_chosen(partitioner, song, 1, reducers) for song in range(OTHER_SONGS + 1)]
        for song, reducer in enumerate(chosen):
            if call(partitioner, song, 2, reducers) != reducer:
                raise refuse(f"the records of song {song} do not all go to one reducer.")
            if song > 0 and reducer == chosen[0]:
                raise refuse(f"song {song} shares a reducer with the hit, which is song 0.", 0, song)
        shares = [chosen.count(reducer) for reducer in range(reducers)]
        if max(shares) > OTHER_SONGS / (reducers - 1):
            raise refuse(f"songs 0 to {OTHER_SONGS} are shared out as {shares}, which is not even.", 1, 2, 3)
    return "The hit now has a reducer to itself. To give that reducer less, you would have to salt the key."


def _by_minute_as(kind: type) -> Callable[[int, str], Iterator[Pair]]:
    def mapper(offset: int, line: str) -> Iterator[Pair]:
        listener, minute, title = line.split()
        yield (int(listener), kind(minute)), title

    return mapper


def earliest(key: Any, titles: list[str]) -> Iterator[Pair]:
    yield key[0], titles[0]


PLAYS = "".join(f"{play % 7 * 1000 + 13} {play * 37 % 1440} Song{play}\n" for play in range(30, 0, -1))
FIRST_SONG = LessonJob(
    Job(_by_minute_as(int), earliest, partitioner=lambda key, _, n: key[0] % n, grouping=itemgetter(0)),
    ["17 540 Ballad\n23 600 Duet\n17 95 Anthem\n", PLAYS],
    mapper={'leaves the minute as text, and as text "540" sorts before "95"': _by_minute_as(str)},
    config=Config(reducers=3),
    probe=(None, PLAYS),
)


def first_song(mapper: Any, partitioner: Any, grouping: Any) -> str:
    job, lines = Job(mapper, earliest, partitioner=partitioner, grouping=grouping), "".join(FIRST_SONG.inputs)
    listeners = {title: listener for listener, _, title in map(str.split, lines.splitlines())}
    with suppress(SimulatorError), quietly():  # Marking the whole job says why a mapper fails.
        records = simulate(Job(mapper, None), lines, Config(reducers=0)).output
        plays = [(listeners[title], key, title) for key, title in records if str(title) in listeners]
        for reducers in 3, 2, 5:
            calls = [(*play, reducers) for play in plays]
            _require_together(mapper, partitioner, calls, "go to different reducers")
            for _, *arguments in calls:
                _reducer_chosen(partitioner, *arguments)
        _require_together(mapper, grouping, [play[:2] for play in plays], "go to two calls of the reducer")
    FIRST_SONG.require(job)
    with quietly():
        loads = reducer_loads(simulate(job, lines, FIRST_SONG.config))
    if max(loads) == sum(loads):
        return "But one of 3 reducers got every listener, which is skew. Can your partitioner share them out?"
    return "Hadoop's sort did the work, and the reducer had nothing to remember."


def _require_together(mapper: Any, function: Any, calls: Sequence[tuple[Any, ...]], otherwise: str) -> None:
    """Each call is a listener and then the arguments. All of one listener's must give the same result."""
    firsts: dict[str, tuple[Any, str]] = {}
    for listener, *arguments in calls:
        result, shown = call(function, *arguments), _outcome(function, *arguments)
        first_result, first_shown = firsts.setdefault(listener, (result, shown))
        if result != first_result:
            problem = f"Two records of listener {listener} {otherwise}, but they must meet."
            raise Mistake(problem, as_code(first_shown, shown), own_lines(mapper, function))


def _reducer_chosen(partitioner: Any, key: Any, value: Any, reducers: int) -> int:
    if isinstance(reducer := call(partitioner, key, value, reducers), int) and reducer in range(reducers):
        return reducer
    problem = f"With {reducers} reducers, your partitioner must return an int from 0 to {reducers - 1}."
    raise Mistake(problem, as_code(_outcome(partitioner, key, value, reducers)), own_lines(partitioner))


def _outcome(function: Any, *arguments: Any) -> str:
    return f"{written(function, *arguments)} gives {call(function, *arguments)!r}"


class Aggregate:
    """A student's arguments for Spark's `aggregateByKey(zero, add, merge).mapValues(finish)`."""

    def __init__(self, zero: Any, add: Any, merge: Any, finish: Any = lambda result: result) -> None:
        self._zero, self._add, self._merge, self._finish = zero, add, merge, finish

    def sent(self, partition: list[float]) -> Any:
        return reduce(partial(call, self._add), partition, self._zero)

    def answer(self, *partitions: list[float]) -> Any:
        return call(self._finish, reduce(partial(call, self._merge), map(self.sent, partitions)))

    def require(self, right: Summary, lists: list[list[float]], slips: Mapping[str, Summary]) -> None:
        """`slips` are usual mistakes, each with what it computes. One is named if it fits every list."""
        for count, values in product((1, 2, 3), lists):
            partitions = [values[start::count] for start in range(min(count, len(values)))]
            if _is_close(got := self.answer(*partitions), right(values)):
                continue
            if count > 1:
                problem = "It is right in one partition, but wrong once partial results are merged."
                quoted = own_lines(self._merge)
            else:
                fitting = (slip for slip, wrong in slips.items() if self._computes(wrong, lists))
                problem = next(fitting, "It is wrong even in one partition, where nothing is merged.")
                quoted = own_lines(self._add, self._finish)
            steps = (f"The partition {brief(one)} sends {brief(self.sent(one))}" for one in partitions)
            outcome = f"The answer is {brief(got)}, but it should be {right(values)}."
            raise Mistake(problem, as_code(f"Your zero is {brief(self._zero)}", *steps), outcome, quoted)

    def _computes(self, summary: Summary, lists: list[list[float]]) -> bool:
        return all(_is_close(self.answer(values), summary(values)) for values in lists)


def _is_close(got: Any, right: Any) -> bool:
    return isinstance(got, Real) and isinstance(right, Real) and math.isclose(got, right)


def _short_lists(*values: float) -> list[list[float]]:
    return [list(chosen) for length in (1, 2, 3) for chosen in product(values, repeat=length)]


def warmest_reading(zero: Any, warmer: Any) -> str:
    start = [zero] if isinstance(zero, Real) else []
    slips: dict[str, Summary] = {
        "Your zero counts as a reading, and wins when every real reading is lower.": lambda v: max(start + v),
        "Your function always gives back the zero, so no reading ever wins.": lambda v: zero,
        "Your function keeps the colder of its two readings.": lambda v: min(start + v),
        "Your function adds the readings up, where it should keep the higher one.": lambda v: sum(start + v),
    }
    coldest = [-128.6]  # The record, in Fahrenheit.
    Aggregate(zero, warmer, warmer).require(max, [*_short_lists(3, 12.5, -5, 0, -1), coldest], slips)
    return "A number is neutral for a maximum only while no reading is below it. Minus infinity always is."


def late_share(zero: Any, add: Any, merge: Any, finish: Any) -> str:
    def share(waits: list[float]) -> float:
        return sum(wait > 6 for wait in waits) / len(waits)

    slips: dict[str, Summary] = {
        "You count a wait of exactly 6 minutes as late.": lambda v: sum(wait >= 6 for wait in v) / len(v),
        "You find the share of the waits that are not late.": lambda v: 1 - share(v),
        "You find how many waits are late, and not their share.": lambda v: share(v) * len(v),
        "You find a percentage. A share is a number from 0 to 1.": lambda v: share(v) * 100,
        "You round the share down. Divide with /, and not with //.": lambda v: int(share(v)),
        "You count one wait too many. The zero must count no waits.": lambda v: share([*v, 0]),
    }
    aggregate = Aggregate(zero, add, merge, finish)
    aggregate.require(share, [*_short_lists(8, 1, 6, 7, 6.5, 0), [8, 9, 1, 4, 7], list(range(100))], slips)
    few, many = (_bytes_sent(aggregate.sent(list(range(waits)))) for waits in (10, 500))
    if many > 1.25 * few:  # A larger count takes a byte or two more.
        problem = "The answers are right, but your partial result grows with the waits. Keep only counts."
        raise Mistake(problem, f"It takes {few:,} bytes for 10 waits, and {many:,} for 500.", own_lines(add))
    return "Only counts cross the network, however many waits there are."


def _bytes_sent(partial_result: Any) -> int:
    """Spark pickles what it sends. A student's class may not be importable, so it counts as its name."""

    class Pickler(pickle.Pickler):
        def persistent_id(self, part: Any) -> str | None:
            return str(part) if callable(part) else None

    Pickler(file := BytesIO()).dump(partial_result)
    return file.tell()
