"""Which of a student's results differ from the reference's in a way that counts."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from contextlib import contextmanager
from itertools import chain, takewhile
from random import Random
from typing import Any

from ...config import Config
from ...files.parts import as_text
from ...job import Pair
from ...run import Run
from ...simulation import simulate
from ...trials.answers import Difference, is_reordered
from ...trials.judge import Judgement, weigh
from ...trials.replay import replay
from ...trials.rounding import Side
from ...usercode.isolation import under
from .hidden_inputs import REORDERED, hidden_runs

Reader = Callable[[list[Pair]], list[Pair]]

NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
ROUNDING_STEPS = 4_000_000
"""Two formulas for one number may round further apart than two orders of adding do. This keeps 9 digits."""
SHUFFLES, MANY_RESULTS = 10, 3
"""A tie that gives so many other results may have more, which no shuffle showed."""


def compared(run: Run, reference: Run) -> Judgement:
    """The reference's run has no combiner."""
    read = _as_printed if run.job.is_streaming or reference.job.is_streaming else list
    expected = Side(read(reference.output), reference.job, reference.config)

    def beyond_order(found: list[Difference]) -> list[Difference]:
        moves = defaultdict[str, list[Difference]](list)
        experiments = _with_values_shuffled(reference, read)
        if any(map(is_only_order, found)):
            experiments = chain(experiments, _other_orders(reference, read))
        while found and (moved := next(experiments, None)) is not None:
            for move in moved:
                moves[repr(move.key)].append(move)
            found = [one for one in found if _counts(one, moves[repr(one.key)])]
        return found

    return weigh(Side(read(run.output)), expected, reference, beyond_order, ROUNDING_STEPS)


def depends_on_value_order(run: Run) -> bool:
    return any(_with_values_shuffled(run, list))


def _with_values_shuffled(run: Run, read: Reader) -> Iterator[list[Difference]]:
    """The results that change, for each of some other orders of the mapper's records."""
    records = simulate(run.job, run.inputs, Config(reducers=0), trace=False).output
    orders = [records[::-1], sorted(records, key=repr), sorted(records, key=repr, reverse=True)]
    orders += (Random(seed).sample(records, len(records)) for seed in range(SHUFFLES))
    for seed, order in enumerate(orders):
        with _shuffling_sets(run.job.reducer, Random(seed)):
            output = replay(run.job, [order], run.config)
        if isinstance(output, list):
            yield _changes(run, output, read)


@contextmanager
def _shuffling_sets(reducer: Any, random: Random) -> Iterator[None]:
    """Another Python would go through `set(values)` in another order, and so may break a tie otherwise."""

    class Shuffled(set[Any]):
        def __iter__(self) -> Iterator[Any]:
            return iter(random.sample(sorted(super().__iter__(), key=repr), len(self)))

    variables = getattr(getattr(reducer, "reduce", reducer), "__globals__", {})
    variables.setdefault("set", Shuffled)
    try:
        yield
    finally:
        if variables["set"] is Shuffled:
            del variables["set"]


def _other_orders(run: Run, read: Reader) -> Iterator[list[Difference]]:
    """A script shows a set by printing it in another order. A mapper may build a list in its lines' order."""
    seeds = range(1, SHUFFLES) if run.job.is_streaming else ()
    rehashed = (under(attempt=seed)(simulate)(run.job, run.inputs, run.config) for seed in seeds)
    reordered = (other for _, other in takewhile(lambda hidden: hidden[0] == REORDERED, hidden_runs(run)))
    for other in chain(rehashed, reordered):
        yield list(filter(is_only_order, _changes(run, other.output, read)))


def _changes(run: Run, output: list[Pair], read: Reader) -> list[Difference]:
    own = Side(read(run.output), run.job, run.config)
    return list(weigh(Side(read(output)), own, run, list, ROUNDING_STEPS).differences)


def _counts(difference: Difference, moves: list[Difference]) -> bool:
    """`moves` hold the reference's other results for this key."""
    key, got, expected = difference
    if is_only_order(difference):
        return not (_holds_a_set(expected) or any(map(is_only_order, moves)))
    others = {repr(move.got): move.got for move in moves if not is_only_order(move)}
    if len(others) >= MANY_RESULTS:
        return False
    sides = [Side([(key, value) for value in values]) for values in (got, *others.values())]
    return all(weigh(sides[0], other, 0, steps=ROUNDING_STEPS).differences for other in sides[1:])


def is_only_order(difference: Difference) -> bool:
    got, expected = (list(map(_as_list, values)) for values in (difference.got, difference.expected))
    return is_reordered(Difference(difference.key, got, expected), ROUNDING_STEPS)


def _as_list(value: Any) -> Any:
    """A tuple of like items, or a text of them, may be in another order as a list may."""
    if isinstance(value, str):
        return {"text": re.split(r"([\s,;|()\[\]{}]+)", value)}
    return list(value) if isinstance(value, tuple) and len(set(map(type, value))) == 1 else value


def _holds_a_set(item: Any) -> bool:
    parts = item.values() if isinstance(item, dict) else item if isinstance(item, list | tuple) else ()
    return isinstance(item, Set) or any(map(_holds_a_set, parts))


def _as_printed(pairs: list[Pair]) -> list[Pair]:
    """A script has only text, so its 3.50 is a function's 3.5, and its fields are a tuple."""
    printed: list[Pair] = []
    for key, *fields in (as_text(pair).rstrip().split("\t") for pair in pairs):
        read = tuple(ast.literal_eval(field) if NUMBER.fullmatch(field) else field for field in fields)
        printed.append((key, read[0] if len(read) == 1 else read or ""))
    return printed
