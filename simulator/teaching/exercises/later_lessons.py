"""Markers for lesson 4's map task, and for lessons 10 and 11. Each returns praise, or raises a Mistake."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import reduce
from itertools import combinations, groupby, islice, product
from numbers import Real
from operator import itemgetter
from typing import Any

from ...config import Config
from ...errors import SimulatorError
from ...job import Job, Pair, pass_through
from ...simulation import simulate
from ...trials.replay import quietly
from ...wording import amount
from ..examples import FABLE, at_least_three, count, total, words
from ..feedback import Mistake
from .exercise import Exercise

MAP_TASK_STEPS = "fill", "sort", "combine", "spill", "merge", "map task"
COMBINERS = {
    total: "total is the combiner that adds up its values.",
    count: "count is lesson 1's buggy combiner, and your code must let it go wrong as Hadoop does: "
    "from 3 spills of FABLE, a faithful map task gets 3 for “the”, and not 6.",
    at_least_three: "at_least_three is a combiner that emits a key's sum, or nothing if that is under 3.",
}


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
        for _, arguments, right, notes in (case for case in _engine_steps() if case[0] == step):
            named = (f"{name}={getattr(part, '__name__', part)}" for name, part in arguments.items())
            given = f"Given {', '.join(named)}"
            got = _result(f"{given}\nit", function, *arguments.values())
            with suppress(TypeError, LookupError):  # It is not a list of records.
                if comparable(got) == comparable(right):
                    continue
            raise Mistake(f"{given}\nit gives {got!r}\nbut the simulator has {right}\n{notes}".strip())
        return "It agrees with the simulator, for every buffer and combiner that was tried."

    return marker


def _engine_steps() -> Iterator[tuple[str, dict[str, Any], Any, str]]:
    """What each step is given in the engine, what it makes, and notes for a student who gets another result.

    These buffers spill in even batches. The cases that are easiest to read come first.
    """
    short = ("the cat the dog the", 96), ("the the the cat", 96)
    sizes = *short, (FABLE, 192), (FABLE, 320), (FABLE, 512), (FABLE.upper() * 2, 256)
    for (combiner, about), (text, buffer_bytes) in product(COMBINERS.items(), sizes):
        run = simulate(Job(words, pass_through, combiner), text, Config(buffer_bytes=buffer_bytes))
        records, size = [(word, 1) for word in text.split()], run.spills[0][0].input_records
        unspilled, batches, files = iter(records), [], []
        for spill in run.spills[0]:
            calls = [call for call in run.combines if call.spill == spill.spill]
            in_order = [(call.key, value) for call in calls for value in call.values]
            batches.append(list(islice(unspilled, spill.input_records)))
            files.append([record for call in calls for record in call.output])
            yield "sort", {"records": batches[-1]}, in_order, ""
            yield "combine", {"records": in_order, "combiner": combiner}, files[-1], about
            yield "spill", {"batch": batches[-1], "combiner": combiner}, files[-1], about
        if merged := [(call.key, v) for call in run.combines if call.phase == "merge" for v in call.values]:
            yield "combine", {"records": merged, "combiner": combiner}, run.output, about
        does = "runs" if len(files) >= run.config.min_spills_for_combine else "does not run"
        notes = f"With {amount(len(files), 'spill')}, Hadoop {does} the combiner again in the merge.\n{about}"
        whole = {"lines": text.splitlines(), "mapper": words, "combiner": combiner, "size": size}
        yield "fill", {"records": records, "size": size}, batches, ""
        yield "merge", {"spills": files, "combiner": combiner}, run.output, notes
        yield "map task", whole, run.output, notes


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


def _calls_by_reducer(job: Job, log: str, config: Config) -> list[list[bytes]]:
    """The listener whose song comes first in each call. It goes by the title, as the key may be anything."""
    listeners = {title: listener for listener, _, title in map(str.split, log.splitlines())}
    with suppress(SimulatorError), quietly():
        run = simulate(job.replace(reducer=lambda _, titles: [(listeners[titles[0]], 1)]), log, config)
        return [list(lines) for lines in run.part_lines().values()]
    return []


def first_song(mapper: Any, partitioner: Any, grouping: Any) -> str:
    right = Job(_by_minute, earliest, partitioner=lambda key, _, n: key[0] % n, grouping=itemgetter(0))
    job, three = Job(mapper, earliest, partitioner=partitioner, grouping=grouping), Config(reducers=3)
    log = "".join(f"{play % 7 * 13} {play * 37 % 1440} Song{play}\n" for play in range(60, 0, -1))
    example = "17 540 Ballad\n23 600 Duet\n17 95 Anthem\n"
    calls = _calls_by_reducer(job, example + log, three)
    if any(set(one) & set(other) for one, other in combinations(calls, 2)):
        hint = "One listener's records reached two reducers. Which function chooses the reducer?"
    elif any(len(set(listeners)) < len(listeners) for listeners in calls):
        hint = "One listener's records reached one reducer, but in two calls. Which function groups keys?"
    else:
        hint = "Which field of the key says who must meet? Which gives the order, and how does it sort?"
    Exercise(right, example, hint, hidden=[log], config=three).mark(job)
    if sum(map(bool, calls)) == 1:
        return "But one of 3 reducers got every listener, which is skew. Can your partitioner share them out?"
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
    readings = [3, 12, 7], [-61, -48, -75], [-126, -120, -128]  # The last are in Fahrenheit.
    _require_aggregate(zero, warmer, warmer, lambda a: a, max, *readings)
    return "A number is neutral for a maximum only while no reading is below it. Minus infinity always is."


def late_share(zero: Any, add: Any, merge: Any, finish: Any) -> str:
    def share(waits: list[int]) -> float:
        return sum(wait > 6 for wait in waits) / len(waits)

    waits = [8, 9, 1, 4, 7], [6, 7, 7, 7], [2, 2, 3], list(range(100))
    if len(repr(_require_aggregate(zero, add, merge, finish, share, *waits))) > 100:
        raise Mistake("The answers are right, but the partial result grows with the waits. Keep only counts.")
    return "Only counts cross the network, however many waits there are."
