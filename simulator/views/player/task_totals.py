"""The task view of a large run: a bar for every spill, with totals for a few keys."""

from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import Any

from ...engine.ring import METADATA_BYTES
from ...records.copies import hashable
from ...run import Run
from ...trace import events as e
from ...wording import amount, byte_size
from ..keys import RunKeys
from ..labels import label, labels_apart
from ..phrases import IN_SHUFFLE
from . import captions
from .ring import limit_for
from .storyboard import Bar, Ring, Storyboard, Table, TaskStep
from .task_steps import TaskSteps, outline

MOST_KEYS = 8
MOST_BARS = 12_000
MOST_STEPS_OF_A_KIND = 1_200


class TaskTotals(TaskSteps):
    def __init__(self, run: Run, run_keys: RunKeys, keys: Sequence[Any], positions: bytes) -> None:
        super().__init__(run, run_keys, zoomed_out=True)
        self._keys = list(map(hashable, keys))
        for key in keys:
            self.key_number(key)
        self._table_shown: int | None = None
        self._codes = positions
        spills = sum(map(len, run.spills))
        self._spills_per_bar = ceil(spills / MOST_BARS) or 1
        self._flow = [0, 0, 0, 0]
        self._equator = 0
        self._ring = Ring()
        self._taken: list[Sequence[int]] = []
        """The ids that are on their way to the next bar's spills."""
        self._written: list[e.SpillWritten] = []

    def storyboard(self) -> Storyboard:
        board = self.board
        board.stations = ["from the mapper", "in spill files", "in map outputs", "into the reducer"]
        if not board.buffer:
            del board.stations[1:], self._flow[1:]
        board.notes.append(
            f"Single records are not drawn, "
            f"and only {len(self._keys)} of {len(self.run_keys.counts):,} keys are."
        )
        if self._spills_per_bar > 1:
            board.notes.append(f"Each bar is up to {self._spills_per_bar:,} spills.")
        kinds, seen = Counter(map(type, filter(_is_worth_a_step, self.trace.outline()))), Counter[type]()
        if max(kinds.values(), default=0) > MOST_STEPS_OF_A_KIND:
            board.notes.append("Not every merge and fetch has a step.")
        self.add(captions.opening(self.run, zoomed_out=True))
        for index, entry in outline(self.trace):
            self.reach(index, entry)
            self._take_in(entry)
            if _is_worth_a_step(entry):
                starts_task = isinstance(entry, e.MapStart | e.ReduceStart)
                if starts_task or seen[type(entry)] % ceil(kinds[type(entry)] / MOST_STEPS_OF_A_KIND) == 0:
                    self.add(self._step_for(entry))
                seen[type(entry)] += 1
        if self.run.finished:
            self.event = len(self.trace) - 1
            self._results()
            self.add(captions.ending(self.run, self.run_keys))
        self.finish()
        return board

    def add(self, step: TaskStep) -> None:
        if self.board.buffer:
            step.ring = step.ring or Ring(self._equator, limit=limit_for(self._ring, self.board))
        step.flow = self._flow.copy()
        step.table = self._table_shown
        super().add(step)

    def _take_in(self, entry: e.Event) -> None:
        match entry:
            case e.MapStart() | e.ReduceStart():
                self._table_shown = None
            case e.Mapped():
                self._flow[0] += len(entry.outputs)
                if entry.equator is not None and entry.outputs:
                    self._equator = entry.equator
                    self._taken.append(entry.outputs)
            case e.SpillStart() if entry.reason != "oversize record":
                metadata = METADATA_BYTES * entry.input_records
                held = byte_size(entry.held_bytes)
                self._ring = Ring(self._equator, entry.held_bytes - metadata, metadata, held=held, full=True)
                self._ring.limit = limit_for(self._ring, self.board)
            case e.SpillWritten():
                self._flow[1] += entry.output_records
                self._written.append(entry)
                is_last = entry.spill == len(self.run.spills[entry.task]) - 1
                if len(self._written) == self._spills_per_bar or is_last:
                    self._bar(entry)
            case e.MapDone():
                self._flow[2] += sum(segment.records for segment in entry.segments)
            case e.Ran(phase="reduce"):
                self._flow[3] += len(entry.inputs)

    def _bar(self, last: e.SpillWritten) -> None:
        taken = b"".join(self._codes[ids[0] : ids[-1] + 1] for ids in self._taken)
        written = [record for spill in self._written for part in spill.segments for record in part.ids]
        name = f"spill {last.spill:,}"
        if len(self._written) > 1:
            name = f"{len(self._written):,} spills, up to {name}"
        by_key = self._table(name, taken, written)
        self.board.bars.append(Bar(self.task, self.now, name, len(taken), len(written), by_key))
        oversize, combined = last.reason == "oversize record", self.run.job.combiner is not None
        why = {
            "soft limit": "The buffer reaches its soft limit",
            "buffer full": "The next record does not fit in the buffer",
            "end of input": "The input ends",
            "oversize record": "A record is too big for the buffer",
        }[last.reason]
        work = f"sorted, combined into {amount(last.output_records, 'record')}" if combined else "sorted"
        records = amount(last.input_records, "record")
        verb = "is" if last.input_records == 1 else "are"
        caption = f"{why}, so {records} {verb} {work} and written to disk as spill {last.spill:,}."
        if oversize:
            unseen = ": the combiner does not see it" if combined else ""
            caption = f"{why}, so it goes straight to disk as spill {last.spill:,}{unseen}."
        self.add(
            TaskStep("spill", "Spill", caption, starts_spill=True, ring=None if oversize else self._ring)
        )
        self._taken, self._written = [], []

    def _step_for(self, entry: e.Event) -> TaskStep:
        if not isinstance(entry, e.Summary):
            return captions.describe(entry, self.run)
        if not isinstance(entry, e.Ran):
            caption = f"The mapper has emitted {self._flow[0]:,} records. With no reducers, each is a result."
            return TaskStep("map", "Map", caption)
        given, made = amount(len(entry.inputs), "record"), len(entry.outputs)
        if entry.phase == "reduce":
            self._table(f"reducer {entry.task}", self._codes_of(entry.inputs), entry.outputs)
            keys, results = amount(entry.calls, "key"), amount(made, "result")
            caption = f"Reducer {entry.task} gets {given} of {keys}, and emits {results}."
            return TaskStep("reduce", "Reduce", caption)
        title = f"combiner, in the {entry.phase}"
        self._table(title, self._codes_of(entry.inputs), entry.outputs)
        in_merge = entry.phase == "merge"
        why = captions.why_combine_again(self.run, entry.task) if in_merge else IN_SHUFFLE
        caption = f"{why}: it turns {given} into {amount(made, 'record')}."
        return TaskStep(entry.phase, "Combine again", caption, "combine")

    def _codes_of(self, ids: Sequence[int]) -> bytes:
        return bytes(map(self._codes.__getitem__, ids))

    def _table(self, title: str, given: bytes, made: Sequence[int]) -> list[int]:
        """Add a table of what went in and came out for each key, and return how many records went in."""
        codes, rows = self._codes_of(made), range(len(self._keys))

        def outcome(row: int) -> str:
            if (records := codes.count(row)) == 1:
                return label(self.trace.records([made[codes.index(row)]]).values[0])
            return f"{records:,} records" if records else ""

        counts = [given.count(row) for row in rows]
        self._table_shown = len(self.board.tables)
        self.board.tables.append(Table(title, [(str(counts[r]), outcome(r), "") for r in rows]))
        return counts

    def _results(self) -> None:
        results = [record for ran in self.trace.runs("reduce") for record in ran.outputs]
        results = results if self.run.config.reducers else list(range(self.trace.record_count))
        self._table("result", b"", results)
        self.board.tables[-1].heads = "records", "result"
        rows = self.board.tables[-1].rows
        for row, key in enumerate(self._keys):
            result, wrong = rows[row][1] or "none", ""
            if difference := self.run_keys.wrong.get(key):
                result = labels_apart(difference.got, difference.expected)[0]
                wrong = captions.expected(difference)
            rows[row] = str(self.run_keys.counts[key]), result, wrong


def _is_worth_a_step(entry: e.Event) -> bool:
    """Apart from spills, which always are."""
    match entry:
        case e.Mapped():
            return entry.equator is None and bool(entry.outputs)
        case e.Ran() if entry.phase != "reduce":
            return entry.phase != "spill" and bool(entry.calls)
        case e.CombineSkipped():
            return entry.reason not in ("oversize record", "intermediate pass")
        case e.MergeWritten():
            return entry.side == "map" and entry.stage == "final"
    return not isinstance(entry, e.SpillStart | e.Sort | e.SpillWritten)
