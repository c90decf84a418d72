"""Everything that happened in a run, record by record, and the questions that views ask of it."""

from __future__ import annotations

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise, repeat
from math import inf
from typing import TYPE_CHECKING, Any

from ..errors import LimitExceeded
from ..files.inputs import InputFile
from ..files.lines import line_at
from ..records.copies import hashable, snapshot
from . import events as e
from .columns import Calls, Entry, GroupCalls, MapCalls
from .on_demand import OnDemand
from .story import Story, tell

if TYPE_CHECKING:
    import pandas as pd

FRAME_ROWS = 3_000_000
"""With the trace itself, about what fits in 1 GB."""
OTHER_KEY = 255


class Trace(OnDemand[e.Event]):
    """A sequence of events. Adding up their `counts` gives the run's counters."""

    def __init__(self, entries: Sequence[Entry], keys: list[Any], values: list[Any]) -> None:
        self._entries, self._keys, self._values = entries, keys, values
        lengths = (len(entry) if isinstance(entry, Calls) else 1 for entry in entries)
        self._steps = array("q", accumulate(lengths, initial=0))
        """The index of each entry's first event."""
        self._makers = [entry for entry in entries if isinstance(entry, MapCalls | GroupCalls) and entry.ids]
        self._first_ids = [maker.ids.start for maker in self._makers]
        self._runs = [entry for entry in entries if isinstance(entry, GroupCalls)]
        self._last_line: tuple[InputFile, e.InputLine] | None = None
        self._last_positions: tuple[object, bytes] = None, b""
        self._numbers = range(self._steps[-1])

    def __iter__(self) -> Iterator[e.Event]:
        for entry in self._entries:
            yield from entry.events(self) if isinstance(entry, Calls) else [entry]

    def outline(self) -> Iterator[e.Event]:
        """The trace in short, however large: a `Mapped` or a `Ran` stands for many per-record events."""
        return (entry.summary if isinstance(entry, Calls) else entry for entry in self._entries)

    def milestones(self) -> Iterator[tuple[int, e.Event]]:
        """The events that are not per record (spills, merges, fetches and so on), with their indexes."""
        return (
            (step, entry) for step, entry in zip(self._steps, self._entries) if isinstance(entry, e.Event)
        )

    def runs(self, phase: str) -> list[e.Ran]:
        """The runs of the combiner in a "spill", "merge" or "shuffle", or those of the "reduce"."""
        return [run.summary for run in self._runs if run.summary.phase == phase and run.starts]

    def combines(self) -> Sequence[e.Combine]:
        runs = [run for run in self._runs if run.summary.phase != "reduce"]
        firsts = list(accumulate(map(len, runs), initial=0))

        def combine(number: int) -> Any:
            at = bisect_right(firsts, number) - 1
            return runs[at].call_event(self, number - firsts[at])

        return OnDemand(range(firsts[-1]), combine)

    @property
    def record_count(self) -> int:
        """Ids run from 0 up to this."""
        return len(self._keys)

    def record(self, record: int) -> e.Record:
        maker = self._maker(record)
        call = maker.call_of(record)
        parents = maker.inputs_of(call) if isinstance(maker, GroupCalls) else ()
        line = maker.line(self, call) if isinstance(maker, MapCalls) else None
        key, value = snapshot(self._keys[record]), snapshot(self._values[record])
        return e.Record(record, key, value, parents, self.times_combined[record], line)

    def records(self, ids: Sequence[int]) -> e.RecordList:
        return e.RecordList(ids, self.record, self._keys, self._values)

    def line(self, file: InputFile, offset: int) -> e.InputLine:
        # Neighbouring records share a line, which may be long: decode it once.
        if not (self._last_line and self._last_line[0] is file and self._last_line[1].offset == offset):
            self._last_line = file, e.InputLine(file.name, offset, line_at(file, offset))
        return self._last_line[1]

    @cached_property
    def times_combined(self) -> Sequence[int]:
        """A column by record id."""
        times = bytearray(len(self._keys))
        for run in self._runs:
            ran, added = run.summary, run.summary.phase != "reduce"
            given = b"" if ran.phase == "spill" else bytes(map(times.__getitem__, ran.inputs))
            if given.count(given[:1]) >= len(given):  # All alike, as in most runs.
                made = bytes([max(given[:1], default=0) + added]) * len(run.ids)
            else:
                spans = [*pairwise(run.bounds), (0, len(given))]
                outputs = map(len, map(run.outputs_of, range(len(run.starts))))
                made = b"".join(bytes([max(given[a:b]) + added]) * n for (a, b), n in zip(spans, outputs))
            times[run.ids.start : run.ids.stop] = made
        return times

    def key_counts(self) -> Counter[Hashable]:
        """How many map output records each `hashable(key)` has."""
        counts: Counter[Hashable] = Counter()
        for maker in self._makers:
            if isinstance(maker, MapCalls):  # A map-only job's keys may be lists.
                keys = self._keys[maker.ids.start : maker.ids.stop]
                counts.update(keys if maker.placement else map(hashable, keys))
        return counts

    def key_positions(self, keys: Sequence[Any]) -> bytes:
        """For each record, the position of its key among these few, or `OTHER_KEY`."""
        positions = {hashable(key): at for at, key in enumerate(keys)}
        if positions != self._last_positions[0]:  # The player asks twice, for its totals and its stories.
            try:
                found = bytes(map(positions.get, self._keys, repeat(OTHER_KEY)))
            except TypeError:  # Results may have lists as keys.
                found = bytes(map(positions.get, map(hashable, self._keys), repeat(OTHER_KEY)))
            self._last_positions = positions, found
        return self._last_positions[1]

    def lineage(self, record: int) -> e.RecordList:
        """A record and all that went into it, oldest first. The map outputs name their input lines."""
        return self.records(sorted(self._ancestry([record], through_whole_runs=True)))

    def story(self, key: Any) -> Story:
        """One key's way through the run, with any records of other keys that a call made into this one's."""
        return self.stories([key])[0]

    def stories(self, keys: Sequence[Any], least: int = 1, most_records: float = inf) -> list[Story]:
        """In one pass. After the `least`, they end before the story that takes them past `most_records`."""
        stories: list[Story] = []
        for records in self._records_with(keys):
            ids = self._ancestry(records, through_whole_runs=False)
            most_records -= len(ids)
            if most_records < 0 and len(stories) >= least:
                break
            stories.append(Story(ids=ids))
        tell(self, zip(self._steps, self._entries), stories)
        return stories

    def to_frame(self, max_rows: int = FRAME_ROWS) -> pd.DataFrame:
        """One row for each event."""
        from .frame import trace_frame

        if len(self) > max_rows:
            raise LimitExceeded(
                f"The trace has {len(self):,} events: over the limit of {max_rows:,} rows, at about 100 "
                f"bytes each. Use less input or, with memory to spare, call to_frame(max_rows={len(self):_})."
            )
        everything = self.records(range(self.record_count))
        return trace_frame(self, zip(self._steps, self._entries), len(self), everything)

    def _records_with(self, keys: Sequence[Any]) -> Iterator[list[int]]:
        for first in range(0, len(keys), OTHER_KEY):
            some = keys[first : first + OTHER_KEY]
            positions = self.key_positions(some)
            for position in range(len(some)):
                yield [found.start() for found in re.finditer(re.escape(bytes([position])), positions)]

    def _ancestry(self, records: Iterable[int], through_whole_runs: bool) -> set[int]:
        found = set(records)
        waiting = sorted(found)
        while waiting:
            parents, at = set[int](), 0
            while at < len(waiting):
                maker = self._maker(waiting[at])
                siblings = maker.ids
                if isinstance(maker, GroupCalls):
                    siblings = maker.outputs_of(call := maker.call_of(waiting[at]))
                    if through_whole_runs or not maker.is_whole_run(call):
                        parents.update(maker.inputs_of(call))
                at = bisect_left(waiting, siblings.stop, at)
            waiting = sorted(parents - found)
            found |= parents
        return found

    def _build(self, index: int) -> e.Event:
        at = bisect_right(self._steps, index) - 1
        entry = self._entries[at]
        return entry.event(self, index - self._steps[at]) if isinstance(entry, Calls) else entry

    def _maker(self, record: int) -> MapCalls | GroupCalls:
        return self._makers[bisect_right(self._first_ids, record) - 1]
