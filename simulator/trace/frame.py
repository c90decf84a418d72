"""A trace as a DataFrame, filled a column at a time so that no per-record event is ever built."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import events as e
from .columns import Entries, GroupCalls, MapCalls, RecordSource

NAMES = ("kind", "side", "phase", "reason", "source")
NUMBERS = ("task", "spill", "partition", "record", "times_combined", "records_in", "records_out")
BYTES = ("bytes", "buffer_bytes", "offset")
ORDER = (
    *("kind", "side", "task", "spill", "partition", "phase", "reason"),
    *("record", "key", "value", "times_combined", "records_in", "records_out"),
    *("bytes", "buffer_bytes", "source", "offset", "line"),
)
BLANK = -1


def trace_frame(trace: RecordSource, entries: Entries, size: int, records: e.RecordList) -> pd.DataFrame:
    """One row for each event. A column is empty in the rows that it does not apply to."""
    rows = _Rows(trace, size, records)
    for step, entry in entries:
        if isinstance(entry, e.Event):
            rows.put(step, kind=entry.kind, side=entry.side, task=entry.task, **_details(entry))
        else:
            rows.add_calls(step, entry)
    return rows.frame()


class _Rows:
    def __init__(self, trace: RecordSource, size: int, records: e.RecordList) -> None:
        self._trace, self._keys, self._values = trace, _objects(records.keys), _objects(records.values)
        widths = dict.fromkeys(NAMES, "i2") | dict.fromkeys(NUMBERS, "i4") | dict.fromkeys(BYTES, "i8")
        self._columns = {name: np.full(size, BLANK, width) for name, width in widths.items()}
        self._columns |= {name: np.empty(size, object) for name in ("key", "value", "line")}
        self._codes: defaultdict[str, dict[str, int]] = defaultdict(dict)

    def put(self, rows: int | slice | NDArray[Any], **cells: Any) -> None:
        for name, content in cells.items():
            if content is not None:
                if name in NAMES:
                    content = self._codes[name].setdefault(content, len(self._codes[name]))
                self._columns[name][rows] = content

    def add_calls(self, step: int, entry: MapCalls | GroupCalls) -> None:
        self.put(slice(step, step + len(entry)), side=entry.summary.side, task=entry.summary.task)
        starts = np.asarray(entry.starts, "i8")
        calls = step + np.arange(len(starts))
        if entry.shows_outputs:
            calls += starts
            positions = np.arange(len(entry.ids))
            outputs = step + positions + starts.searchsorted(positions, "right")
            self.put(outputs, kind=e.Output.kind, record=entry.ids.start + positions)
        if isinstance(entry, MapCalls):
            self._add_mapping(entry, calls, outputs)
        else:
            self._add_run(entry, calls, starts)

    def _add_mapping(self, entry: MapCalls, calls: NDArray[Any], outputs: NDArray[Any]) -> None:
        if lines := [line for call in range(len(calls)) if (line := entry.line(self._trace, call))]:
            sources, offsets, texts = zip(*lines)
            self.put(calls, kind=e.Read.kind, source=sources[0], offset=offsets, line=_objects(texts))
        else:
            self.put(calls, kind=e.Cleanup.kind)
        if entry.placement and entry.ids:
            sizes, held = entry.in_buffer()
            partitions, sizes = list(entry.placement.partitions), list(sizes)
            self.put(outputs, kind=e.MapOutput.kind, partition=partitions, bytes=sizes, buffer_bytes=held[1:])

    def _add_run(self, entry: GroupCalls, calls: NDArray[Any], starts: NDArray[Any]) -> None:
        ran, bounds = entry.summary, np.asarray(entry.bounds)
        emitted = np.diff(starts, append=len(entry.ids))
        keys = self._keys[np.asarray(ran.inputs, int)[bounds[:-1]]]
        self.put(calls, kind=e.Reduce.kind, records_in=len(ran.inputs), records_out=emitted)
        self.put(calls[: ran.calls], key=keys, records_in=np.diff(bounds))
        if ran.phase != "reduce":
            self.put(calls, kind=e.Combine.kind, phase=ran.phase, spill=ran.spill, partition=ran.partition)
            self.put(calls[emitted == 1], record=entry.ids.start + starts[emitted == 1])

    def frame(self) -> pd.DataFrame:
        columns = self._columns
        rows = columns["record"] != BLANK
        ids = columns["record"][rows]
        self.put(rows, value=self._values[ids], times_combined=np.asarray(self._trace.times_combined)[ids])
        rows &= columns["records_in"] == BLANK  # A combiner's row keeps the key that it was called with.
        self.put(rows, key=self._keys[columns["record"][rows]])
        return pd.DataFrame({name: self._series(name) for name in ORDER}, copy=False).rename_axis("step")

    def _series(self, name: str) -> pd.Series[Any]:
        column = self._columns.pop(name)
        if name in NAMES:
            return pd.Series(pd.Categorical.from_codes(column, pd.Index(list(self._codes[name]))))
        if column.dtype == object:
            return pd.Series(column, dtype=object, copy=False)
        return pd.Series(pd.arrays.IntegerArray(column, column == BLANK), copy=False)


def _details(event: e.Event) -> dict[str, Any]:
    match event:
        case e.MapStart():
            return {"source": event.source, "offset": event.start, "bytes": event.length}
        case e.SpillStart():
            taken: dict[str, Any] = {"records_in": event.input_records, "bytes": event.held_bytes}
            return {"spill": event.spill, "reason": event.reason, **taken}
        case e.Sort():
            return {"spill": event.spill, "records_in": sum(map(len, event.partitions.values()))}
        case e.CombineSkipped():
            return {"reason": event.reason}
        case e.SpillWritten():
            taken = {"spill": event.spill, "reason": event.reason, "records_in": event.input_records}
            return {**taken, "records_out": event.output_records, "bytes": event.stored_bytes}
        case e.MergePass():
            return {"phase": event.stage, "partition": event.partition, "records_in": len(event.ids)}
        case e.MergeWritten(stage=phase, segment=segment) | e.Fetch(to=phase, segment=segment):
            stored = {"records_out": segment.records, "bytes": segment.stored_bytes}
            return {"phase": phase, "partition": segment.partition, "source": segment.name, **stored}
        case e.MapDone():
            return {"records_out": sum(s.records for s in event.segments), "bytes": event.stored_bytes}
        case e.OutOfDisk():
            return {"reason": event.writing, "bytes": event.needed_bytes}
    return {}


def _objects(items: Sequence[Any]) -> NDArray[Any]:
    return np.fromiter(items, object, len(items))
