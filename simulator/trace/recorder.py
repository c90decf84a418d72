"""The stages tell a recorder what happened. It keeps the counters, the output, the trace and the progress."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal

from ..files.lines import Lines
from ..files.parts import as_text
from ..limits import Limits
from ..records.copies import snapshots
from ..records.schema import Schema
from ..records.sorting import Groups, Records, Refs, Sorter, id_column, new_sorter
from ..usercode.batches import Batch, Emitted, Pair, UserCounts, total_counts
from ..usercode.runner import Runner
from . import events as e
from .columns import Entry, GroupCalls, MapCalls
from .columns import Placement as Placement
from .progress import Progress
from .queries import Trace

TaskId = tuple[e.Side, int]
Where = tuple[e.Phase | Literal["reduce"], int | None, int]
"""The phase, spill and partition of a run."""


class Recorder:
    """Without a trace, a record's ref is its value."""

    _new_refs: Callable[..., Refs] = list
    _map_limit, _to_need_less = "records", ""

    def __init__(self, limits: Limits, input_bytes: int) -> None:
        self.counters: dict[e.Side, Counter[str]] = {"map": Counter(), "reduce": Counter()}
        self.parts: list[list[Pair]] = []
        self.spills: list[list[e.SpillWritten]] = []
        self.progress = Progress(limits, input_bytes, self._to_need_less)
        self._limits, self._records_to_reduce = limits, 0

    def note(self, event: e.Event) -> None:
        self._count(event.side, event.counts)
        if isinstance(event, e.MapStart):
            self.spills.append([])
        elif isinstance(event, e.SpillWritten):
            self.spills[-1].append(event)
        elif isinstance(event, e.ReduceStart) and event.task == 0:
            self.progress.begin("Reducing", self._records_to_reduce)
        elif isinstance(event, e.MapDone):
            self._records_to_reduce += sum(segment.records for segment in event.segments)
        self.progress.advance()

    def watch(self, runner: Runner, batch: Batch) -> None:
        role = runner.role
        emitted = runner.emitted_in_run if role == "combiner" else runner.emitted
        limit, advice = (self._map_limit, self._to_need_less) if role == "mapper" else ("records", "")
        fix = f"If it is stuck in a loop, fix that. If not, use less input.{advice}"
        self._limits.enforce(limit, emitted, f"records emitted by the {role}", fix)
        self.progress.advance(0 if role == "combiner" else batch.chunk.weight(batch.calls))

    def collected(self, task: TaskId, batch: Batch, placement: Placement | None) -> Refs:
        lines = len(batch.starts) if isinstance(batch.chunk, Lines) else 0
        size = placement.size if placement else 0
        counts = e.map_counts(lines, len(batch.keys), size, total_counts(batch.user_counts))
        return self._keep_mapped(task, self._count("map", counts), batch, placement)

    def map_results(self, task: TaskId, batches: Iterable[Batch]) -> None:
        self.parts.append([])
        for batch in batches:
            self.collected(task, batch, None)
            self._add_output(batch.keys, batch.values)

    def combined(self, task: TaskId, groups: Groups, emitted: Emitted, where: Where) -> Records:
        counts = e.combine_counts(len(groups.refs), len(emitted.keys), total_counts(emitted.user_counts))
        refs = self._keep_run(task, self._count(task[0], counts), groups, emitted, where)
        return Records(emitted.keys, refs, emitted.file_bytes)

    def reduced(self, task: TaskId, groups: Groups, emitted: Emitted) -> None:
        amounts = len(groups.keys), len(groups.refs), len(emitted.keys)
        counts = self._count("reduce", e.reduce_counts(*amounts, total_counts(emitted.user_counts)))
        self._keep_run(task, counts, groups, emitted, ("reduce", None, task[1]))
        self.parts.append([])
        self._add_output(emitted.keys, emitted.values)

    def new_sorter(self, schema: Schema) -> Sorter:
        return new_sorter(schema, self._new_refs, self.progress.advance)

    def with_values(self, groups: Groups) -> Groups:
        return groups

    def ids_of(self, groups: Groups) -> Sequence[int]:
        return ()

    def trace(self) -> Trace | None:
        return None

    def _count(self, side: e.Side, counts: Mapping[str, int]) -> Mapping[str, int]:
        totals = self.counters[side]
        for name, amount in counts.items():
            totals[name] += amount
        return counts

    def _add_output(self, keys: list[Any], values: list[Any]) -> None:
        self.parts[-1] += zip(keys, values)

    def _keep_mapped(
        self, task: TaskId, counts: Mapping[str, int], batch: Batch, placement: Placement | None
    ) -> Refs:
        return batch.values

    def _keep_run(
        self, task: TaskId, counts: Mapping[str, int], groups: Groups, emitted: Emitted, where: Where
    ) -> Refs:
        return emitted.values


class TracingRecorder(Recorder):
    """A record's ref is its id: its place in the trace's columns of keys and values."""

    _new_refs = staticmethod(id_column)
    _map_limit, _to_need_less = "traced_records", " A run with trace=False may be larger."

    def __init__(self, limits: Limits, input_bytes: int) -> None:
        super().__init__(limits, input_bytes)
        self._entries: list[Entry] = []
        self._keys: list[Any] = []
        self._values: list[Any] = []

    def note(self, event: e.Event) -> None:
        self._entries.append(event)
        super().note(event)

    def with_values(self, groups: Groups) -> Groups:
        values = self._values
        return groups._replace(refs=[values[record] for record in groups.refs])

    def ids_of(self, groups: Groups) -> Sequence[int]:
        return groups.refs

    def trace(self) -> Trace:
        return Trace(self._entries, self._keys, self._values)

    def _add_output(self, keys: list[Any], values: list[Any]) -> None:
        """The user may change the job's output, so it shares nothing changeable with the trace."""
        super()._add_output(snapshots(keys), snapshots(values))

    def _keep_mapped(
        self, task: TaskId, counts: Mapping[str, int], batch: Batch, placement: Placement | None
    ) -> Refs:
        lines = batch.chunk if isinstance(batch.chunk, Lines) else None
        if batch.first_call == 0:  # A new chunk of input.
            self._own_counts = UserCounts(Counter)
            self._offsets = array("q", lines.offsets if lines else ())
        for call, own in batch.user_counts.items():  # A call may add to its counts over several batches.
            self._own_counts[call].update(own)
        ids = self._register(batch.keys, batch.values)
        if ids or batch.starts or counts:
            summary = e.Mapped(*task, counts, ids, placement.equator if placement else None)
            source = batch.first_call, lines.file if lines else None, self._offsets
            calls = MapCalls(
                summary, id_column(batch.starts), self._own_counts, *source, batch.sizes, placement
            )
            self._entries.append(calls)
        return id_column(ids)

    def _keep_run(
        self, task: TaskId, counts: Mapping[str, int], groups: Groups, emitted: Emitted, where: Where
    ) -> Refs:
        order: Sequence[int] = range(len(emitted.keys))
        if emitted.by_key:  # Ids go call by call, whatever the order in which the lines were printed.
            order, emitted = _sorted_by_call(emitted, groups.keys)
        starts, whole_run = emitted.starts, len(groups.keys)
        if starts[whole_run:] and starts[-1] == len(emitted.keys) and not emitted.user_counts.get(whole_run):
            starts = starts[:-1]  # Nothing happened at the end of the run.
        ids = self._register(emitted.keys, emitted.values)
        phase, spill, partition = where
        summary = e.Ran(*task, counts, ids, groups.refs, len(groups.keys), phase, spill, partition)
        self._entries.append(GroupCalls(summary, starts, emitted.user_counts, groups.bounds))
        return id_column([ids.start + place for place in order])

    def _register(self, keys: list[Any], values: list[Any]) -> range:
        first = len(self._keys)
        self._keys += keys
        self._values += values
        return range(first, len(self._keys))


def _sorted_by_call(emitted: Emitted, keys: list[Any]) -> tuple[Sequence[int], Emitted]:
    """Sort a script's output by the group that has each record's key. Also give each one's new position.

    A record whose key is in no group, or in several, comes last: it belongs to the run as a whole.
    """
    calls: dict[str, int] = {}
    for call, text in enumerate(map(as_text, keys)):
        calls[text] = len(keys) if text in calls else call
    owners = [calls.get(key, len(keys)) for key in emitted.keys]
    order = sorted(range(len(owners)), key=owners.__getitem__)
    owners.sort()
    starts = id_column([bisect_left(owners, call) for call in range(len(emitted.starts))])
    moved = emitted._replace(
        starts=starts, keys=[emitted.keys[at] for at in order], values=[emitted.values[at] for at in order]
    )
    return sorted(range(len(order)), key=order.__getitem__), moved
