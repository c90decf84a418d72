"""What each stage works with: the job's code and settings, the task's disk, and a recorder to tell."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..config import Config
from ..errors import DiskFull
from ..files.inputs import InputFile
from ..job import Job, Runners, pass_through
from ..limits import Limits
from ..records.sorting import Groups, Sorter
from ..trace.events import CombineSkipped, Event, OutOfDisk, Segment, Side, SkipReason
from ..trace.recorder import Recorder
from ..usercode.batches import Batch, Emitted, KeysAndValues, joined
from ..usercode.commands import CommandRunner
from ..usercode.keys import by_call
from ..usercode.runner import Place, Runner
from .partition import Partitioner
from .segments import EMPTY_SEGMENT_BYTES, Stored
from .splits import Split, read_lines


@dataclass
class Task:
    job: Job
    config: Config
    limits: Limits
    runners: Runners
    partitioner: Partitioner
    recorder: Recorder
    splits: Sequence[Split]
    side: Side
    number: int
    disk_used: int = 0

    def __str__(self) -> str:
        return f"{self.side} task {self.number}"

    @property
    def id(self) -> tuple[Side, int]:
        return self.side, self.number

    def note(self, kind: Callable[..., Event], *details: Any) -> None:
        self.recorder.note(kind(self.side, self.number, *details))

    def skip_combiner(self, reason: SkipReason) -> None:
        if self.job.combiner:
            self.note(CombineSkipped, reason)

    def run_mapper(self, split: Split, room: Callable[[], int] | None = None) -> Iterator[Batch]:
        place = self._place(str(self), split.file, room)
        return self.runners.mapper.run(read_lines(split, self.limits), place)

    def run(
        self, runner: Runner, records: Groups, place: str, grouping: Any = None
    ) -> tuple[Groups, Emitted]:
        """One run of the combiner or the reducer over a sorted stream, and the groups of its calls."""
        schema = self.runners.schema
        # Streaming's comparator only sorts: keys that tie do not share a call.
        streams = isinstance(runner, CommandRunner) or (
            runner.code is pass_through and self.job.follows_streaming
        )
        groups, own_keys = (records, None) if streams and not grouping else by_call(records, schema, grouping)
        stream = KeysAndValues(self.recorder.with_values(groups), schema.value.mutable, own_keys)
        # Under the old API, only a call for a key hands the code somewhere to emit to.
        is_run = groups.keys or self.config.api == "new" or streams
        return groups, joined(runner.run([stream], self._place(place)) if is_run else (), runner.by_key)

    def _place(
        self, name: str, file: InputFile | None = None, room: Callable[[], int] | None = None
    ) -> Place:
        if self.side == "reduce":
            return Place(name, self.number, maps=len(self.splits))
        split = self.splits[self.number]
        return Place(name, split.hadoops_number, file, room, split[:3], len(self.splits))

    def new_sorter(self) -> Sorter:
        return self.recorder.new_sorter(self.runners.schema)

    def store(self, name: str, partition: int, groups: Groups, shares_file: bool = False) -> Stored:
        size, ids = groups.file_bytes + EMPTY_SEGMENT_BYTES, self.recorder.ids_of(groups)
        return Stored(Segment(name, partition, len(groups.refs), size, ids), groups, False, shares_file)

    def use_disk(self, size: int, writing: str) -> None:
        needed, cap = self.disk_used + size, self.config.disk_bytes
        if cap is not None and needed > cap:
            self.note(OutOfDisk, writing, needed, cap)
            fix = "emit less" if self.job.combiner else "add a combiner to shrink the files"
            raise DiskFull(
                f"No space left on device: {self} needs {needed:,} bytes of disk to write {writing}, and "
                f"disk_bytes is {cap:,}. Raise it, or {fix}. This error's .run plays the job up to here."
            )
        self.disk_used = needed

    def delete(self, segments: Iterable[Stored]) -> None:
        self.disk_used -= sum(
            stored.size for stored in segments if not (stored.in_memory or stored.shares_file)
        )
