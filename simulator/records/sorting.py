"""Records in columns, and putting them in key order.

Beside each key stands a "ref": the value itself or, in a traced run, the record's id. Sorting and
merging move refs about without looking at them, so they work the same with and without a trace.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from functools import partial
from itertools import accumulate, chain, compress, count, islice, pairwise, repeat
from operator import lt, ne, sub
from typing import Any, NamedTuple

from .schema import Schema, Sizes
from .writables import Fields

Refs = MutableSequence[Any]
id_column = partial(array, "I")


class Records(NamedTuple):
    keys: list[Any]
    refs: Refs
    file_bytes: int
    """What they take in a file."""


class Groups(NamedTuple):
    """Rows of records with one key: group n has `keys[n]` and `refs[bounds[n] : bounds[n + 1]]`."""

    keys: list[Any]
    bounds: Sequence[int]
    refs: Refs
    file_bytes: int = 0
    in_order: bool = True
    """A combiner that changes keys can leave them out of order."""

    def records(self) -> Records:
        if len(self.keys) == len(self.refs):
            return Records(self.keys, self.refs, self.file_bytes)
        sizes = map(sub, islice(self.bounds, 1, None), self.bounds)
        return Records(list(chain.from_iterable(map(repeat, self.keys, sizes))), self.refs, self.file_bytes)

    def joined(self, identities: list[Any]) -> Groups:
        """Neighbouring groups of one identity become one, under the first key."""
        starts = _changes(identities)
        keys, bounds = [self.keys[at] for at in starts[:-1]], id_column([self.bounds[at] for at in starts])
        return self._replace(keys=keys, bounds=bounds)


NO_GROUPS = Groups([], [0], [])


def _changes(identities: list[Any]) -> Sequence[int]:
    """Hadoop ends a group wherever a record differs from the one before it."""
    changes = compress(count(1), map(ne, identities, islice(identities, 1, None)))
    return id_column(chain([0], changes, [len(identities)] if identities else []))


def grouped(records: Records, schema: Schema, source: Groups = NO_GROUPS) -> Groups:
    """Group without sorting. Most combiners give one record for each key of their `source`."""
    keys, refs, file_bytes = records
    singles, identities = Groups(keys, range(len(keys) + 1), refs, file_bytes), schema.key.ranks(keys)
    if identities == schema.key.ranks(source.keys):
        return singles._replace(keys=source.keys, in_order=source.in_order)
    groups = singles.joined(identities)
    ranks = schema.ranks(groups.keys)
    return groups._replace(in_order=not any(map(lt, islice(ranks, 1, None), ranks)))


def by_partition(
    keys: list[Any], refs: Refs, sizes: Sizes, partitions: Sequence[int]
) -> Iterator[tuple[int, Records]]:
    if keys and partitions.count(partitions[0]) == len(keys):
        yield partitions[0], Records(keys, refs, sizes.in_file)
        return
    shares: defaultdict[int, list[Any]] = defaultdict(list)
    for partition, record in zip(partitions, zip(keys, refs, sizes.each_in_file())):
        shares[partition] += record
    for partition, share in shares.items():
        yield partition, Records(share[::3], share[1::3], sum(share[2::3]))


class Sorter:
    """Files records under their keys as they come, so that only the distinct keys need sorting."""

    def __init__(self, schema: Schema, new_refs: Callable[[], Refs], on_growth: Callable[[], None]) -> None:
        self._schema, self._new_refs, self._on_growth = schema, new_refs, on_growth
        self._filed = defaultdict[Any, Refs](new_refs)
        self._keys: dict[Any, Any] = {}
        """By rank, for the types whose rank is not the key itself."""
        self._file_bytes = 0

    def add(self, records: Records) -> None:
        filed = self._filed
        for rank, ref in zip(self._ranks(records.keys, records.file_bytes), records.refs):
            filed[rank].append(ref)

    def add_groups(self, groups: Groups) -> None:
        if len(groups.refs) < 2 * len(groups.keys):  # Not worth moving whole.
            return self.add(groups.records())
        filed, refs = self._filed, groups.refs
        for rank, (start, stop) in zip(self._ranks(groups.keys, groups.file_bytes), pairwise(groups.bounds)):
            filed[rank] += refs[start:stop]

    def _ranks(self, keys: list[Any], file_bytes: int) -> list[Any]:
        """Of keys that are about to be filed."""
        ranks = self._schema.key.ranks(keys)
        if ranks is not keys:
            self._keys.update(zip(ranks, keys))
        self._file_bytes += file_bytes
        self._on_growth()
        return ranks

    def merged(self, segments: Iterable[Groups]) -> Groups:
        for segment in segments:
            self.add_groups(segment)
        return self.sorted()

    def sorted(self, newest_first: bool = False) -> Groups:
        """Empty the sorter into groups in key order."""
        ranks, groups = list(self._filed), list(self._filed.values())
        self._filed.clear()
        order = list(range(len(ranks)))
        if isinstance(self._schema.key, Fields) and self._schema.key.fields:
            # Tuples are slow to compare, and a first sort by one field saves most of the comparisons.
            order.sort(key=[rank[0] for rank in ranks].__getitem__)
        order.sort(key=ranks.__getitem__)
        ranks = list(map(ranks.__getitem__, order))
        refs, bounds = self._new_refs(), id_column([0])
        for group in map(groups.__getitem__, order):
            if newest_first:
                group.reverse()
            refs += group
            bounds.append(len(refs))
            del group[:]  # Freed now, while it is still in the processor's cache.
        keys = [self._keys[rank] for rank in ranks] if self._keys else ranks
        return Groups(keys, bounds, refs, self._file_bytes)


class OwnOrderSorter(Sorter):
    """Under a job's own order different keys may tie, so records are sorted one by one."""

    def __init__(self, schema: Schema, new_refs: Callable[[], Refs], on_growth: Callable[[], None]) -> None:
        super().__init__(schema, new_refs, on_growth)
        self._held = Records([], new_refs(), 0)

    def add(self, records: Records) -> None:
        self._held.keys.extend(records.keys)
        self._held.refs.extend(records.refs)
        self._file_bytes += records.file_bytes
        self._on_growth()

    def add_groups(self, groups: Groups) -> None:
        self.add(groups.records())

    def sorted(self, newest_first: bool = False) -> Groups:
        keys, refs, in_order = self._held.keys, self._held.refs, self._new_refs()
        turns = range(len(keys))[:: -1 if newest_first else 1]
        order = sorted(turns, key=self._schema.ranks(keys).__getitem__)
        in_order.extend(map(refs.__getitem__, order))
        return grouped(Records([keys[at] for at in order], in_order, self._file_bytes), self._schema)


def new_sorter(
    schema: Schema, new_refs: Callable[[], Refs] = list, on_growth: Callable[[], None] = lambda: None
) -> Sorter:
    return (OwnOrderSorter if schema.order else Sorter)(schema, new_refs, on_growth)


def of_lists(groups: Sequence[tuple[Any, list[Any]]]) -> Groups:
    """From keys, each with its values."""
    keys, lists = [key for key, _ in groups], [values for _, values in groups]
    return Groups(keys, list(accumulate(map(len, lists), initial=0)), list(chain.from_iterable(lists)))
