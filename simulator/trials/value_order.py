"""Does the answer depend on the order in which a key's values reach the reducer?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, product
from random import Random

from ..errors import FunctionError, LimitExceeded
from ..job import Pair
from .judge import weigh
from .replay import map_output, pairs, reduced
from .rounding import Side
from .sample import FEW_RECORDS, MANY_RECORDS, Text
from .tester import Kind, Tester, own
from .trial import NO_ROOM, Failure, Trial

SHUFFLES = 10


def orders_that_the_reducer_notices(tester: Tester) -> Iterator[Trial | Failure]:
    """The reducer alone is asked first. If it minds the order, settings are sought that show it in a run.

    Leaving lines out may bring a tie to the top, so a thorough check does that too.
    """
    sample = tester.sample
    inputs = [
        sample.start(FEW_RECORDS),
        sample.start(MANY_RECORDS),
        *sample.selections(tester.effort(0, 1, 12)),
    ]
    for files in dict.fromkeys(inputs):
        if failure := _in_other_orders(tester, files):
            yield from _schedules(tester, files)
            yield failure  # No setting gives that order here, but a cluster fetches map outputs in any order.


TRIALS: list[Kind] = [own("value order"), orders_that_the_reducer_notices]


def other_orders(records: Sequence[Pair]) -> Iterator[list[Pair]]:
    """The one test of order: give each of these to `reduced`. The most telling come first."""
    shuffles = (Random(seed).sample(records, len(records)) for seed in range(SHUFFLES))
    yield list(records)
    yield list(reversed(records))
    yield next(shuffles)
    yield sorted(records, key=repr)
    yield sorted(records, key=repr, reverse=True)
    yield from shuffles


def _in_other_orders(tester: Tester, files: tuple[Text, ...]) -> Failure | None:
    trial, job = tester.trial("value order", files), tester.plain
    with suppress(FunctionError, LimitExceeded):
        mapped = trial.passed_through(tester.sample.with_known_mapper(job, files))
        records, usual = pairs(mapped, chain(*map_output(mapped))), reduced(job, mapped.output)
        orders = tester.effort(3, 4, 6 if len(records) < 2 * FEW_RECORDS else 3)
        for order in islice(other_orders(records), orders):
            other = reduced(job, order)
            if isinstance(usual, FunctionError) and isinstance(other, FunctionError):
                continue
            judgement = weigh(Side(other), Side(usual, job), mapped, tester.beyond_order)
            if judgement.differences or judgement.needs_combiner:
                wrong = [one._replace(got=one.expected, expected=one.got) for one in judgement.differences]
                return Failure(trial, usual, other, wrong)
            if judgement.outcome == "same":
                tester.coverage.add("value order", mapped, judgement.why)
    return None


def _schedules(tester: Tester, files: tuple[Text, ...]) -> Iterator[Trial]:
    """A spill puts a key's newest value first, so other spills give other orders."""
    records = tester.sample.records_in(files)
    if records <= 2 * FEW_RECORDS:
        for factor in 1000, 2, 3:  # One pass keeps the input's order, and many passes mix it up.
            yield tester.trial("value order", files, buffer_bytes=NO_ROOM, sort_factor=factor)
    for share in 3, 7:
        yield tester.trial(
            "value order", files, buffer_bytes=tester.sample.buffer_for(max(2, records / share))
        )
    # Between files, only the sizes of the map outputs decide the order. So it may take many tries.
    for pieces, factor in product((2, 3, 5, 9), (2, 3, 4)):
        yield tester.trial("value order", files, pieces, sort_factor=factor, reduce_memory_bytes=3)
