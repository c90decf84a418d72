"""Markers for lesson 4's map task, and for lessons 10 and 11. Each returns praise, or raises a Mistake."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from itertools import groupby, islice, product
from numbers import Real
from operator import itemgetter
from typing import Any

from ...config import Config
from ...job import Job, Pair, pass_through
from ...simulation import simulate
from ..examples import FABLE, at_least_three, count, total, words
from ..feedback import Mistake
from .exercise import Exercise

MAP_TASK_STEPS = "fill", "sort", "combine", "spill", "merge", "map task"


def _result(about: str, function: Any, *arguments: Any) -> Any:
    try:
        result = function(*deepcopy(arguments))
        return list(result) if isinstance(result, Iterator) else result
    except Exception as error:
        raise Mistake(f"{about} fails with {type(error).__name__}: {error}") from None


def map_task_step(step: str) -> Callable[[Any], str]:
    def comparable(result: Any) -> Any:
        if step == "fill":
            return [list(batch) for batch in result]
        return [sorted(map(tuple, group)) for _, group in groupby(result, itemgetter(0))]  # Any value order.

    def marker(function: Any) -> str:
        for _, arguments, right in (case for case in _engine_steps() if case[0] == step):
            given = "Given " + ", ".join(getattr(part, "__name__", repr(part)) for part in arguments)
            got = _result(f"{given}\nit", function, *arguments)
            with suppress(TypeError, LookupError):  # It is not a list of records.
                if comparable(got) == comparable(right):
                    continue
            raise Mistake(f"{given}\nit gives {got!r}\nbut the simulator has {right}")
        return "It agrees with the simulator, for every buffer and combiner that was tried."

    return marker


def _engine_steps() -> Iterator[tuple[str, tuple[Any, ...], Any]]:
    """What each step is given in the engine, and what it makes. These buffers spill in even batches."""
    sizes = (FABLE, 192), (FABLE, 320), (FABLE, 512), (FABLE.upper() * 2, 256)
    for (text, buffer_bytes), combiner in product(sizes, (total, count, at_least_three)):
        run = simulate(Job(words, pass_through, combiner), text, Config(buffer_bytes=buffer_bytes))
        records, size = [(word, 1) for word in text.split()], run.spills[0][0].input_records
        unspilled, batches, files = iter(records), [], []
        for spill in run.spills[0]:
            calls = [call for call in run.combines if call.spill == spill.spill]
            in_order = [(call.key, value) for call in calls for value in call.values]
            batches.append(list(islice(unspilled, spill.input_records)))
            files.append([record for call in calls for record in call.output])
            yield "sort", (batches[-1],), in_order
            yield "combine", (in_order, combiner), files[-1]
            yield "spill", (batches[-1], combiner), files[-1]
        if merged := [(call.key, v) for call in run.combines if call.phase == "merge" for v in call.values]:
            yield "combine", (merged, combiner), run.output
        yield "fill", (records, size), batches
        yield "merge", (files, combiner), run.output
        yield "map task", (text.splitlines(), words, combiner, size), run.output


def hit_apart(partitioner: Any) -> str:
    for reducers in 4, 2, 7:
        lead = f"With {reducers} reducers,"
        chosen = [_result(f"{lead} song {song}", partitioner, song, 1, reducers) for song in range(61)]
        for song, reducer in enumerate(chosen):
            if not isinstance(reducer, int) or reducer not in range(reducers):
                raise Mistake(f"{lead} song {song} goes to {reducer!r}. Return an int, 0 to {reducers - 1}.")
            if _result(f"{lead} song {song}", partitioner, song, 2, reducers) != reducer:
                raise Mistake(f"{lead} the records of song {song} do not all go to one reducer.")
            if song > 0 and reducer == chosen[0]:
                raise Mistake(f"{lead} song {song} shares reducer {reducer} with the hit.")
        shares = [chosen.count(reducer) for reducer in range(reducers)]
        if max(shares) > 60 / (reducers - 1):  # The 60 other songs divide evenly among 1, 3 or 6.
            raise Mistake(f"{lead} they get {shares} songs. Share the other songs evenly.")
    return "The hit's reducer now has the least that a partitioner can give it. Any less takes a salt."


def _by_minute(offset: int, line: str) -> Iterator[Pair]:
    listener, minute, title = line.split()
    yield (int(listener), int(minute)), title


def earliest(key: Any, titles: list[str]) -> Iterator[Pair]:
    yield key[0], titles[0]


def first_song(mapper: Any, partitioner: Any, grouping: Any) -> str:
    job = Job(_by_minute, earliest, partitioner=lambda key, _, n: key[0] % n, grouping=itemgetter(0))
    hint = "The key is (listener, minute), as ints. The partitioner and the grouping use only the listener."
    log = "".join(f"{play % 7} {play * 37 % 1440} Song{play}\n" for play in range(60, 0, -1))
    example = "17 540 Ballad\n23 600 Duet\n17 95 Anthem\n"
    exercise = Exercise(job, example, hint, hidden=[log], config=Config(reducers=3))
    exercise.mark(Job(mapper, earliest, partitioner=partitioner, grouping=grouping))
    return "Hadoop's sort did the work, and the reducer had nothing to remember."


def _require_aggregate(zero: Any, add: Any, merge: Any, finish: Any, right: Any, *lists: list[int]) -> Any:
    """Try what aggregateByKey(zero, add, merge) asks of its arguments. Returns the last partial result."""
    for values, partitions in product(lists, (1, 2, 3)):
        parts = [values[start::partitions] for start in range(partitions)]
        sent = [_result(f"Adding {part} to the zero", reduce, add, part, zero) for part in parts]
        merged = _result(f"Merging {sent}", reduce, merge, sent)
        got = _result(f"Finishing {merged!r}", finish, merged)
        if not isinstance(got, Real) or not math.isclose(got, right(values)):
            steps = f"The partitions {parts} send {sent}, and the answer is {got!r}."
            raise Mistake(f"{steps} It should be {right(values)}.")
    return merged


def warmest_reading(zero: Any, warmer: Any) -> str:
    _require_aggregate(zero, warmer, warmer, lambda a: a, max, [3, 12, 7], [-61, -48, -75], [-89, -90, -91])
    return "The zero that suits a sum does not suit a maximum: it must be neutral for your function."


def late_share(zero: Any, add: Any, merge: Any, finish: Any) -> str:
    def share(waits: list[int]) -> float:
        return sum(wait > 6 for wait in waits) / len(waits)

    waits = [8, 9, 1, 4, 7], [6, 7, 7, 7], [2, 2, 3], list(range(100))
    if len(repr(_require_aggregate(zero, add, merge, finish, share, *waits))) > 100:
        raise Mistake("The answers are right, but the partial result grows with the waits. Keep only counts.")
    return "Only counts cross the network, however many waits there are."
