"""What runs on Spark's executors, one partition at a time. Spark itself shuffles and sorts."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, repeat
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from ..config import Config
from ..engine.partition import Partitioner
from ..errors import SimulatorError, WrongType
from ..job import Job, Pair, Runners
from ..limits import Limits
from ..records.schema import Schema, TypeMismatch
from ..records.sorting import Sorter, by_partition, new_sorter, of_lists
from ..usercode.batches import Batch, Chunk, KeysAndValues, total_counts
from ..usercode.keys import by_call, group_of
from ..usercode.runner import Place, Runner
from ..usercode.tracebacks import function_error
from ..wording import brief

BUFFER_BYTES = 16 << 20
"""How much map output a partition holds before it combines that and lets it go."""
RECORD_OVERHEAD_BYTES = 128
CHUNK_LETTERS = 1 << 16
CHUNK_VALUES = 1 << 10
NO_LIMITS = Limits(records=sys.maxsize, reducers=sys.maxsize)

Placed = tuple[tuple[Any, ...], Pair]
"""A pair after its place in the shuffle: its reducer, then its key's rank."""
SAMPLE = (0,)
"""The place of each partition's first pair, which sorts ahead of all of reducer 0's records."""
Item = TypeVar("Item")


@dataclass
class Tasks:
    job: Job
    reducers: int
    starting_offsets: list[int] | None
    user_counters: Any

    def map_only(self, number: int, lines: Iterable[str]) -> Iterator[Pair]:
        for batch in _run(self._runners().mapper, self._lines(number, lines), number):
            yield from zip(batch.keys, batch.values)

    def map_and_combine(self, number: int, lines: Iterable[str]) -> Iterator[Placed]:
        runners = self._runners()
        schema, partitioner = runners.schema, Partitioner(self.job.partitioner, runners, self.reducers)
        held = defaultdict[int, Sorter](lambda: new_sorter(schema))
        held_bytes, sampled = 0, False

        def placed(reducers: Iterable[int], batch: Batch) -> Iterator[Placed]:
            return zip(zip(reducers, schema.ranks(batch.keys)), zip(batch.keys, batch.values))

        def spill() -> Iterator[Placed]:
            while held:
                reducer, sorter = held.popitem()
                groups, own_keys = by_call(sorter.sorted(), schema)
                for batch in _run(runners.combiner, [KeysAndValues(groups, own_keys=own_keys)], number):
                    yield from placed(repeat(reducer), batch)

        for batch in _run(runners.mapper, self._lines(number, lines), number):
            if batch.keys and not sampled:
                sampled = True
                yield SAMPLE, (batch.keys[0], batch.values[0])
            reducers = partitioner.partitions(batch)
            if self.job.combiner is None:
                yield from placed(reducers, batch)
                continue
            for reducer, share in by_partition(batch.keys, batch.values, batch.sizes, reducers):
                held[reducer].add(share)
            held_bytes += batch.sizes.total + RECORD_OVERHEAD_BYTES * len(batch.keys)
            if held_bytes >= BUFFER_BYTES:
                held_bytes = 0
                yield from spill()
        yield from spill()

    def reduce(self, number: int, records: Iterable[Placed]) -> Iterator[Pair]:
        chunks = _chunks(self._groups(records), len, CHUNK_VALUES)
        for batch in _run(self._runners().reducer, map(self._keys_and_values, chunks), number):
            yield from zip(batch.keys, batch.values)

    def _keys_and_values(self, groups: list[list[Pair]]) -> KeysAndValues:
        own_keys = (
            [key for group in groups for key, _ in group] if self.job.grouping or self.job.sort_key else None
        )
        lists = [(group[0][0], [value for _, value in group]) for group in groups]
        return KeysAndValues(of_lists(lists), own_keys=own_keys)

    def _runners(self) -> Runners:
        def count(_: Runner, batch: Batch) -> None:
            self.user_counters.add(total_counts(batch.user_counts))

        return Runners(self.job, Config(reducers=self.reducers), count)

    def _lines(self, number: int, lines: Iterable[str]) -> Iterator[Chunk]:
        calls = _with_offsets(lines, self.starting_offsets[number] if self.starting_offsets else 0)
        return map(_Lines, _chunks(calls, lambda call: len(call[1]) + 16, CHUNK_LETTERS))

    def _groups(self, records: Iterable[Placed]) -> Iterator[list[Pair]]:
        grouping = self.job.grouping

        def identity(record: Placed) -> Any:
            return group_of(grouping, record[1][0]) if grouping else record[0]

        for _, group in groupby(self._without_samples(records), identity):
            yield list(map(itemgetter(1), group))

    def _without_samples(self, records: Iterable[Placed]) -> Iterator[Placed]:
        """Each partition has checked its own types. The samples show whether they all agree."""
        schema = Schema(self.job.key_type, self.job.value_type)
        for record in records:
            if record[0] != SAMPLE:
                yield record
                continue
            try:
                for part, item in zip(("key", "value"), record[1]):
                    schema.admit(part, item)
            except TypeMismatch as mismatch:
                raise function_error("mapper", self.job.mapper, str(mismatch), kind=WrongType) from None


class _Lines(NamedTuple):
    calls: list[Pair]

    def arguments(self) -> Iterable[Pair]:
        return self.calls

    def describe(self, call: int) -> str:
        return f"on the line {brief(self.calls[call][1])}"

    def weight(self, calls: range) -> int:
        return len(calls)


def _run(runner: Runner, stream: Iterable[Chunk], number: int) -> Iterator[Batch]:
    return runner.run(stream, Place(f"Spark partition {number}", number))


class AddCounters:
    """How Spark's accumulator adds. `+` would drop the counters that are zero or less."""

    def zero(self, _: Counter[str]) -> Counter[str]:
        return Counter()

    def addInPlace(self, total: Counter[str], more: Counter[str]) -> Counter[str]:
        total.update(more)
        return total


def partition_bytes(lines: Iterable[str]) -> list[int]:
    return [sum(map(_line_bytes, lines))]


def _with_offsets(lines: Iterable[str], offset: int) -> Iterator[Pair]:
    for line in lines:
        size = _line_bytes(line)
        yield offset, line
        offset += size


def _line_bytes(line: object) -> int:
    if not isinstance(line, str):
        raise SimulatorError(f"The RDD holds {brief(line)}, which is not a line. Map its items to str first.")
    return len(line.encode(errors="replace")) + 1


def _chunks(items: Iterable[Item], weigh: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    chunk, weight = [], 0
    for item in items:
        chunk.append(item)
        if (weight := weight + weigh(item)) >= most:
            yield chunk
            chunk, weight = [], 0
    if chunk:
        yield chunk
