"""How a trace stores its per-record events: as columns, for many calls of a function at a time."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Generic, NamedTuple, Protocol, TypeVar

from ..files.inputs import InputFile
from ..records.schema import Sizes
from ..usercode.batches import UserCounts
from . import events as e

SummaryType = TypeVar("SummaryType", bound=e.Summary)


class RecordSource(Protocol):
    def record(self, record: int) -> e.Record: ...
    def records(self, ids: Sequence[int]) -> e.RecordList: ...
    def line(self, file: InputFile, offset: int) -> e.InputLine: ...
    @property
    def times_combined(self) -> Sequence[int]: ...


@dataclass
class Calls(Generic[SummaryType]):
    """Consecutive calls of one function. Each call is an event, followed by one for each output."""

    summary: SummaryType
    starts: Sequence[int]
    """For each call, how many of the outputs came before it."""
    user_counts: UserCounts

    @property
    def ids(self) -> range:
        return self.summary.outputs

    @property
    def shows_outputs(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.starts) + len(self.ids) * self.shows_outputs

    def event(self, trace: RecordSource, index: int) -> e.Event:
        if not self.shows_outputs:
            return self.call_event(trace, index)
        call = bisect_right(range(len(self.starts)), index, key=lambda call: call + self.starts[call]) - 1
        if call >= 0 and index == call + self.starts[call]:
            return self.call_event(trace, call)
        return next(self.output_events(trace, range(index - call - 1, index - call)))

    def events(self, trace: RecordSource) -> Iterator[e.Event]:
        for call, outputs in enumerate(pairwise([0, *self.starts, len(self.ids)]), start=-1):
            if call >= 0:
                yield self.call_event(trace, call)
            if self.shows_outputs:
                yield from self.output_events(trace, range(*outputs))

    def call_of(self, record: int) -> int:
        """Which call emitted a record. It is -1 if that call began before these."""
        return bisect_right(self.starts, record - self.ids.start) - 1

    def outputs_of(self, call: int) -> range:
        return self.ids[self.starts[call] : self.starts[call + 1] if call + 1 < len(self.starts) else None]

    def call_event(self, trace: RecordSource, call: int) -> e.Event:
        raise NotImplementedError

    def output_events(self, trace: RecordSource, outputs: range) -> Iterator[e.Event]:
        return (e.Output(self.summary.side, self.summary.task, trace.record(self.ids[at])) for at in outputs)


class Placement(NamedTuple):
    """Where some map output went, by the state of the ring just after it."""

    partitions: Sequence[int]
    size: int
    held_bytes: int
    equator: int
    data_end: int
    ring_size: int
    oversize: bool


@dataclass
class MapCalls(Calls[e.Mapped]):
    first_call: int
    file: InputFile | None
    """None for what a mapper emits at the end of its input."""
    offsets: Sequence[int]
    sizes: Sizes
    placement: Placement | None

    def line(self, trace: RecordSource, call: int) -> e.InputLine | None:
        return trace.line(self.file, self.offsets[self.first_call + call]) if self.file else None

    def call_event(self, trace: RecordSource, call: int) -> e.Event:
        counted, line = dict(self.user_counts.get(self.first_call + call, {})), self.line(trace, call)
        task = self.summary.task
        return e.Read("map", task, line, counted) if line else e.Cleanup("map", task, counted)

    def in_buffer(self) -> tuple[Sequence[int], list[int]]:
        """Each record's size, and what the buffer held before the first record and after each."""
        assert self.placement
        if self.placement.oversize:
            return [self.placement.size], [0, 0]
        before = self.placement.held_bytes - self.placement.size - e.METADATA_BYTES * len(self.ids)
        sizes = self.sizes.each()
        return sizes, list(accumulate([size + e.METADATA_BYTES for size in sizes], initial=before))

    _in_buffer = cached_property(in_buffer)

    def output_events(self, trace: RecordSource, outputs: range) -> Iterator[e.Event]:
        if (ring := self.placement) is None:
            yield from super().output_events(trace, outputs)
            return
        sizes, held = self._in_buffer
        for at in outputs:
            later_data = held[-1] - held[at + 1] - e.METADATA_BYTES * (len(sizes) - at - 1)
            what = trace.record(self.ids[at]), ring.partitions[at], sizes[at]
            where = held[at], held[at + 1], ring.equator, (ring.data_end - later_data) % ring.ring_size
            yield e.MapOutput("map", self.summary.task, *what, *where, ring.oversize)


@dataclass
class GroupCalls(Calls[e.Ran]):
    """One run of the combiner or the reducer. A call past the last group is for the whole run."""

    bounds: Sequence[int]
    """Where among the inputs each group starts, and then where the last one ends."""

    @property
    def shows_outputs(self) -> bool:
        """A combiner's outputs are part of its call's event."""
        return self.summary.phase == "reduce"

    def is_whole_run(self, call: int) -> bool:
        return call == len(self.bounds) - 1

    def inputs_of(self, call: int) -> Sequence[int]:
        inputs = self.summary.inputs
        return inputs if self.is_whole_run(call) else inputs[self.bounds[call] : self.bounds[call + 1]]

    def call_event(self, trace: RecordSource, call: int) -> e.Call:
        ran, inputs, whole = self.summary, self.inputs_of(call), self.is_whole_run(call)
        key = None if whole else trace.records(inputs[:1]).keys[0]
        records = trace.records(inputs), trace.records(self.outputs_of(call))
        details = ran.side, ran.task, key, *records, dict(self.user_counts.get(call, {})), whole
        if ran.phase == "reduce":
            return e.Reduce(*details)
        return e.Combine(*details, ran.phase, ran.spill, ran.partition)


Entry = e.Event | MapCalls | GroupCalls
Entries = Iterable[tuple[int, Entry]]
"""Each with the index of its first event."""
