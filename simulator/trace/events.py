"""What a trace is made of. Every event knows which counters it moves."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

from .. import counters as c
from ..records.copies import snapshots
from ..wording import amount
from .on_demand import OnDemand

METADATA_BYTES = 16
"""What each record takes in the buffer, beside its key and value."""

Side = Literal["map", "reduce"]
Phase = Literal["spill", "merge", "shuffle"]
SpillReason = Literal["soft limit", "buffer full", "oversize record", "end of input"]
SkipReason = Literal[
    "oversize record", "one spill", "too few spills", "intermediate pass", "new API", "reduce-side merge"
]
MergeStage = Literal["intermediate", "final", "memory", "disk", "leftovers"]


def _counts(names: Sequence[str], amounts: Sequence[int], own: Mapping[str, int] | None) -> dict[str, int]:
    return {name: amount for name, amount in zip(names, amounts) if amount} | dict(own or {})


# The per-record counters. These rules serve one event, and a million of them at once.


def map_counts(lines: int, records: int, size: int, own: Mapping[str, int] | None = None) -> dict[str, int]:
    return _counts(
        (c.MAP_INPUT_RECORDS, c.MAP_OUTPUT_RECORDS, c.MAP_OUTPUT_BYTES), (lines, records, size), own
    )


def combine_counts(given: int, emitted: int, own: Mapping[str, int]) -> dict[str, int]:
    return _counts((c.COMBINE_INPUT_RECORDS, c.COMBINE_OUTPUT_RECORDS), (given, emitted), own)


def reduce_counts(
    groups: int, given: int, emitted: int, own: Mapping[str, int] | None = None
) -> dict[str, int]:
    names = c.REDUCE_INPUT_GROUPS, c.REDUCE_INPUT_RECORDS, c.REDUCE_OUTPUT_RECORDS
    return _counts(names, (groups, given, emitted), own)


class InputLine(NamedTuple):
    source: str
    offset: int
    text: str


class Record(NamedTuple):
    """One pair that a function emitted. It keeps its id through sorts, merges and fetches."""

    id: int
    key: Any
    value: Any
    parents: Sequence[int]
    """The ids of the records that the combiner or reducer was given."""
    times_combined: int
    """The most combiner calls on any path from map output to here."""
    line: InputLine | None
    """What the mapper was reading, for map output."""


class RecordList(OnDemand[Record]):
    """Records that are built when they are asked for. Its columns are quicker to ask for."""

    def __init__(
        self, ids: Sequence[int], build: Callable[[int], Record], keys: list[Any], values: list[Any]
    ) -> None:
        super().__init__(ids, build)
        self.ids, self._keys, self._values = ids, keys, values

    def __eq__(self, other: object) -> bool:
        if isinstance(other, RecordList) and other._keys is self._keys:  # They are of one trace.
            return list(self.ids) == list(other.ids)
        return super().__eq__(other)

    @property
    def keys(self) -> list[Any]:
        return self._of(self._keys)

    @property
    def values(self) -> list[Any]:
        return self._of(self._values)

    def _of(self, column: list[Any]) -> list[Any]:
        ids = self.ids
        in_a_row = isinstance(ids, range) and ids.step == 1
        return snapshots(column[ids[0] : ids[-1] + 1] if in_a_row and ids else [column[at] for at in ids])


class Segment(NamedTuple):
    """One partition's records in one file. Its name and partition identify it within a task."""

    name: str
    partition: int
    records: int
    stored_bytes: int
    ids: Sequence[int]
    """In file order. Empty without a trace."""


@dataclass(frozen=True, slots=True)
class Event:
    kind: ClassVar[str]
    side: Side
    task: int

    @property
    def counts(self) -> Mapping[str, int]:
        """What this event adds to the counters."""
        return {}


@dataclass(frozen=True, slots=True)
class MapStart(Event):
    kind = "map_start"
    source: str
    start: int
    length: int
    description_bytes: int
    buffer_bytes: int
    soft_limit: int

    @property
    def counts(self) -> Mapping[str, int]:
        return {c.SPLIT_BYTES: self.description_bytes}


@dataclass(frozen=True, slots=True)
class Read(Event):
    """The mapper is called with a line."""

    kind = "read"
    line: InputLine
    user_counts: Mapping[str, int]

    @property
    def counts(self) -> Mapping[str, int]:
        return map_counts(1, 0, 0, self.user_counts)


@dataclass(frozen=True, slots=True)
class Cleanup(Event):
    """A mapper that keeps state is told that its split has ended."""

    kind = "cleanup"
    user_counts: Mapping[str, int]

    @property
    def counts(self) -> Mapping[str, int]:
        return self.user_counts


@dataclass(frozen=True, slots=True)
class MapOutput(Event):
    """A record enters the buffer, unless it is oversize."""

    kind = "map_output"
    record: Record
    partition: int
    size: int
    buffer_before: int
    """Data and metadata bytes of the records that wait for a spill."""
    buffer_after: int
    equator: int
    data_end: int
    """Where in the ring this record's data ends."""
    oversize: bool

    @property
    def counts(self) -> Mapping[str, int]:
        return map_counts(0, 1, self.size)


@dataclass(frozen=True, slots=True)
class SpillStart(Event):
    kind = "spill_start"
    spill: int
    reason: SpillReason
    input_records: int
    held_bytes: int
    """Data and metadata of the records taken."""
    claimed_bytes: int
    """What Hadoop compares with the soft limit: those, the next record's metadata, and any padding."""


@dataclass(frozen=True, slots=True)
class Sort(Event):
    kind = "sort"
    spill: int
    partitions: Mapping[int, Sequence[int]]
    """Record ids in sorted order, for each partition that has any."""


@dataclass(frozen=True, slots=True)
class Call(Event):
    """The combiner or the reducer is called with a key and its values."""

    key: Any
    inputs: RecordList
    outputs: RecordList
    user_counts: Mapping[str, int]
    whole_run: bool
    """True for what belongs to no one key, such as a `cleanup`. Its inputs are all that the run read."""

    @property
    def values(self) -> list[Any]:
        return self.inputs.values

    @property
    def output(self) -> list[tuple[Any, Any]]:
        return list(zip(self.outputs.keys, self.outputs.values))


@dataclass(frozen=True, slots=True)
class Combine(Call):
    kind = "combine"
    phase: Phase
    spill: int | None
    partition: int

    @property
    def counts(self) -> Mapping[str, int]:
        return combine_counts(0 if self.whole_run else len(self.inputs), len(self.outputs), self.user_counts)

    def __repr__(self) -> str:
        place = f"{self.side} task {self.task}, {self.phase}{'' if self.spill is None else f' {self.spill}'}"
        return f"<Combine in {place}: {self.key!r} {self.values} -> {self.output}>"


@dataclass(frozen=True, slots=True)
class CombineSkipped(Event):
    """The job has a combiner, and Hadoop does not run it here."""

    kind = "combine_skipped"
    reason: SkipReason


@dataclass(frozen=True, slots=True)
class SpillWritten(Event):
    """A spill file is on disk. These are also what `run.spills` lists."""

    kind = "spill_written"
    spill: int
    reason: SpillReason
    input_records: int
    segments: Sequence[Segment]
    """Those that hold records."""
    stored_bytes: int

    @property
    def output_records(self) -> int:
        return sum(segment.records for segment in self.segments)

    @property
    def counts(self) -> Mapping[str, int]:
        return {c.SPILLED_RECORDS: self.output_records}

    def __repr__(self) -> str:
        records = f"{amount(self.input_records, 'record')} in, {self.output_records:,} out"
        return f"<Spill {self.spill} ({self.reason}): {records}, {self.stored_bytes} bytes>"


@dataclass(frozen=True, slots=True)
class MergePass(Event):
    """Segments become one sorted stream. It is then combined, written, or fed to the reducer.

    A map task has intermediate passes and a final one. A reduce task also merges when its "memory"
    fills, when files pile up on its "disk", and to put the "leftovers" in its memory on disk.
    """

    kind = "merge_pass"
    stage: MergeStage
    partition: int
    inputs: Sequence[Segment]
    ids: Sequence[int]
    disk_records: int

    @property
    def counts(self) -> Mapping[str, int]:
        # A reduce task counts what it reads from disk; a map task, what it writes.
        return {c.SPILLED_RECORDS: self.disk_records} if self.side == "reduce" else {}


@dataclass(frozen=True, slots=True)
class MergeWritten(Event):
    kind = "merge_written"
    stage: MergeStage
    segment: Segment

    @property
    def counts(self) -> Mapping[str, int]:
        return {c.SPILLED_RECORDS: self.segment.records} if self.side == "map" else {}


@dataclass(frozen=True, slots=True)
class MapDone(Event):
    """The task's output is ready for the reducers."""

    kind = "map_done"
    spills: int
    segments: Sequence[Segment]
    """Those that hold records."""
    stored_bytes: int

    @property
    def counts(self) -> Mapping[str, int]:
        return {c.MATERIALIZED_BYTES: self.stored_bytes}


@dataclass(frozen=True, slots=True)
class ReduceStart(Event):
    kind = "reduce_start"
    largest_in_memory: int
    merge_threshold: int


@dataclass(frozen=True, slots=True)
class Fetch(Event):
    kind = "fetch"
    map_task: int
    segment: Segment
    to: Literal["memory", "disk"]

    @property
    def counts(self) -> Mapping[str, int]:
        return {c.SHUFFLE_BYTES: self.segment.stored_bytes, c.SHUFFLED_MAPS: 1, c.MERGED_MAP_OUTPUTS: 1}


@dataclass(frozen=True, slots=True)
class Reduce(Call):
    kind = "reduce"

    @property
    def counts(self) -> Mapping[str, int]:
        return self.user_counts if self.whole_run else reduce_counts(1, len(self.inputs), 0, self.user_counts)


@dataclass(frozen=True, slots=True)
class Output(Event):
    """A line of the job's result: from the reducer or, with no reducers, from the mapper."""

    kind = "output"
    record: Record

    @property
    def counts(self) -> Mapping[str, int]:
        return reduce_counts(0, 0, 1) if self.side == "reduce" else map_counts(0, 1, 0)


@dataclass(frozen=True, slots=True)
class OutOfDisk(Event):
    """The last event of a run that `DiskFull` ended."""

    kind = "out_of_disk"
    writing: str
    needed_bytes: int
    disk_bytes: int


@dataclass(frozen=True, slots=True)
class Summary(Event):
    """In a trace's outline, one of these stands for many per-record events."""

    totals: Mapping[str, int]
    outputs: range
    """The ids of the records emitted."""

    @property
    def counts(self) -> Mapping[str, int]:
        return self.totals


@dataclass(frozen=True, slots=True)
class Mapped(Summary):
    kind = "mapped"
    equator: int | None
    """None in a map-only job."""


@dataclass(frozen=True, slots=True)
class Ran(Summary):
    """One run of the combiner or the reducer, over a sorted stream."""

    kind = "ran"
    inputs: Sequence[int]
    calls: int
    phase: Phase | Literal["reduce"]
    spill: int | None
    partition: int
