"""The user's functions that decide where a key goes: the partitioner, the sort order and the grouping."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from numbers import Integral
from threading import RLock
from types import GeneratorType
from typing import Any

from ..records.copies import hashable, snapshot
from ..records.schema import Schema
from ..records.sorting import Groups
from ..wording import brief
from .batches import Batch
from .isolation import own_copy
from .mistakes import raised
from .runner import Runner
from .tracebacks import function_error

_ONE_AT_A_TIME = RLock()
"""All threads share the `hash` that is replaced."""


def ask_partitioner(
    partitioner: Callable[..., Any], batch: Batch, reducers: int, mapper: Runner
) -> list[int]:
    with _ONE_AT_A_TIME, _noting_hashes() as hashed:
        partitions = _partitions(own_copy(partitioner), batch, reducers, mapper)
    if any(map(_holds_text, hashed)):
        problem = (
            "calls hash() on text, which gives another number in each Python process. On a cluster, one key "
            "would reach several reducers. Use zlib.crc32(text.encode()), or leave the partitioner out."
        )
        raise function_error("partitioner", partitioner, problem)
    return partitions


def _partitions(partitioner: Callable[..., Any], batch: Batch, reducers: int, mapper: Runner) -> list[int]:
    partitions: list[int] = []

    def where() -> str:
        return mapper.where(batch.chunk, batch.call_of(len(partitions)))

    for key, value in zip(batch.keys, batch.values):
        try:
            partition = partitioner(key, snapshot(value), reducers)
        except (Exception, SystemExit) as error:
            raise raised("partitioner", partitioner, error, f"on the key {brief(key)}, {where()}") from error
        if not (isinstance(partition, int | Integral) and 0 <= int(partition) < reducers):
            problem = (
                f"returned {brief(partition)} for the key {brief(key)}. Return a reducer's number, "
                f"from 0 to {reducers - 1}: for example, some_number % reducers."
            )
            raise function_error("partitioner", partitioner, problem, where())
        partitions.append(int(partition))
    return partitions


def by_call(records: Groups, schema: Schema, grouping: Any = None) -> tuple[Groups, list[Any] | None]:
    """Neighbouring keys share a call if `grouping`, or else the job's own order, calls them equal.

    Where a call can cover several keys, each record's own key comes too.
    """
    if grouping:
        return records.joined([group_of(grouping, key) for key in records.keys]), records.records().keys
    if schema.order:
        return records.joined(schema.order(records.keys)), records.records().keys
    return records, None


def group_of(grouping: Any, key: Any) -> Any:
    return hashable(_part_of_key("grouping", grouping, key))


def ranks_by(sort_key: Any, keys: list[Any]) -> list[Any]:
    ranks = [_part_of_key("sort_key", sort_key, key) for key in keys]
    for one, other in pairwise(ranks):
        try:
            _ = one < other
        except TypeError:
            problem = f"returned {brief(one)} and {brief(other)}, which cannot be sorted. Return one type."
            raise function_error("sort_key", sort_key, problem) from None
    return ranks


def _part_of_key(role: str, function: Any, key: Any) -> Any:
    try:
        part = own_copy(function)(key)
    except (Exception, SystemExit) as error:
        raise raised(role, function, error, f"on the key {brief(key)}") from error
    if part is None or isinstance(part, GeneratorType):
        problem = "did not return anything. Use return, not yield, with a part of the key such as key[0]."
        raise function_error(role, function, problem, f"on the key {brief(key)}")
    return part


@contextmanager
def _noting_hashes() -> Iterator[list[Any]]:
    """Lists what the block passes to `hash` itself. A dict look-up, which is harmless, does not show."""
    hashed, original = list[Any](), builtins.hash

    def noted(item: Any, /) -> int:
        if sys._getframe(1).f_code.co_name != "__hash__":
            hashed.append(item)
        return original(item)

    builtins.hash = noted
    try:
        yield hashed
    finally:
        builtins.hash = original


def _holds_text(item: Any) -> bool:
    return (
        any(map(_holds_text, item)) if isinstance(item, tuple | frozenset) else isinstance(item, str | bytes)
    )
