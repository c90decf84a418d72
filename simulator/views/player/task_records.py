"""The task view of a small run: a step for every event, and a chip for every record."""

from ...records.copies import hashable
from ...run import Run
from ...trace import events as e
from ...wording import byte_size
from ..difference import describe
from ..keys import RunKeys
from ..labels import label, labels_apart
from . import captions
from .boxes import Boxes
from .code import Code
from .ring import Filling
from .storyboard import Call, DrawnLine, Record, Storyboard, TaskStep
from .task_steps import TaskSteps

LINE_WIDTH = 90
WHOLE_WIDTH, ALL_WHOLE_WIDTH = 5000, 3_000_000
"""What a click shows of one value or line, and of all of them together."""
FIRST_COMBINE_SECONDS, COMBINE_AGAIN_SECONDS, REDUCE_SECONDS = 2, 5, 2.5


class TaskRecords(TaskSteps):
    def __init__(self, run: Run, run_keys: RunKeys, code: Code | None) -> None:
        super().__init__(run, run_keys, zoomed_out=False)
        self._code, self._boxes = code, Boxes(self)
        self._filling = Filling(self.board)
        self._whole_width = min(WHOLE_WIDTH, ALL_WHOLE_WIDTH // (len(self.trace) + 1))
        self._files: dict[str, int] = {}
        """The present task's boxes, by the names that its segments have in the trace."""
        self._map_outputs: list[tuple[e.MapDone, int | None]] = []
        self._sources: dict[int, int | None] = {}
        """For each map task, the box that the present reducer fetches from."""
        self._buffer = self._oversize = self._results = -1
        self._working = -1
        """The box that is being sorted, combined, merged or reduced."""

    def storyboard(self) -> Storyboard:
        records = self.trace.records(range(self.trace.record_count))
        for key, value, combined in zip(records.keys, records.values, self.trace.times_combined):
            short, whole = label(value), label(value, self._whole_width, exact=True)
            self.board.records.append(Record(self.key_number(key), short, _if_longer(whole, short), combined))
        self.add(captions.opening(self.run, zoomed_out=False))
        for index, event in enumerate(self.trace):
            if isinstance(event, e.Output) and event.side == "reduce":  # It has joined its call's step.
                continue
            self.reach(index, event)
            step = captions.describe(event, self.run)
            if isinstance(event, e.Call):
                self._call(event, step)
            else:
                step.boxes = self._map_side(event) if event.side == "map" else self._reduce_side(event)
            step.running = self._code.running(event) if self._code else None
            self.add(step)
        self._end()
        return self.board

    def add(self, step: TaskStep) -> None:
        lines, tasks = self.board.lines, self.board.tasks
        if not tasks or tasks[-1].side == "map":
            step.ring = self._filling.ring if self.board.buffer else None
            step.line = len(lines) - 1 if lines and lines[-1].task == self.task else None
        super().add(step)

    def _map_side(self, event: e.Event) -> list[int]:
        """Move what the event moves, and return the boxes at work."""
        boxes = self._boxes
        match event:
            case e.MapStart():
                self._files, self._results = {}, -1
                if self.board.buffer:
                    if event.task:
                        self._empty_ring(0)
                    self._buffer = boxes.open("buffer", "memory", "waiting")
            case e.Read():
                text = event.line.text[: 2 * WHOLE_WIDTH].expandtabs(2).strip()
                short, whole = (
                    text and label(text, width, exact=True) for width in (LINE_WIDTH, self._whole_width)
                )
                self.board.lines.append(DrawnLine(short, _if_longer(whole, short), self.task, self.now))
            case e.Output():
                self._emit(event.record, self._result_box(event))
                return [self._results]
            case e.MapOutput():
                return [self._collect(event)]
            case e.SpillStart():
                self._working = self._oversize if event.reason == "oversize record" else self._buffer
                if self._working == self._buffer:
                    self._filling.spill(event)
                    boxes.rename(self._buffer, "spilling")
                return [self._working]
            case e.Sort():
                boxes.move((record for ids in event.partitions.values() for record in ids), self._buffer)
                boxes.rename(self._buffer, "sorted")
                return [self._buffer]
            case e.SpillWritten():
                return [self._write_spill(event)]
            case e.MapDone():
                return self._end_map_task(event)
        return self._either_side(event)

    def _reduce_side(self, event: e.Event) -> list[int]:
        match event:
            case e.ReduceStart():
                self._start_reducer(event)
            case e.Fetch():
                name, source = event.segment.name, self._sources.get(event.map_task)
                if not event.segment.records or source is None:
                    return []
                note = "in memory" if event.to == "memory" else "on disk"
                self._files[name] = self._boxes.open("reduce", event.to, f"from {name}", note)
                self._boxes.move(event.segment.ids, self._files[name], leaves_copy=True)
                return [self._files[name], source]
        return self._either_side(event)

    def _either_side(self, event: e.Event) -> list[int]:
        match event:
            case e.MergePass():
                return self._merge(event)
            case e.MergeWritten():
                return self._write_merged(event)
            case e.CombineSkipped():
                return self.board.steps[-1].boxes
        return []

    def _end_map_task(self, event: e.MapDone) -> list[int]:
        self._boxes.close(self._buffer)
        output = self._files.pop("spill 0" if event.spills == 1 else "output", None)
        self._map_outputs.append((event, output))
        if output is None:
            return []
        self._boxes.rename(output, f"map {event.task} output", byte_size(event.stored_bytes))
        return [output]

    def _start_reducer(self, event: e.ReduceStart) -> None:
        """A job's only map task stays in the picture. Of several, the reducer's shares are drawn."""
        self._files, self._results = {}, -1
        self._sources = {done.task: output for done, output in self._map_outputs}
        if len(self._map_outputs) == 1:
            return
        for done, _ in self._map_outputs:
            for share in (segment for segment in done.segments if segment.partition == event.task):
                source = self._boxes.open("sent", "disk", f"map {done.task}", byte_size(share.stored_bytes))
                self._sources[done.task] = source
                self._boxes.move(share.ids, source, leaves_copy=True)

    def _emit(self, record: e.Record, box: int) -> None:
        self.board.records[record.id].line = len(self.board.lines) - 1 if record.line else None
        self._boxes.put(record.id, box)

    def _collect(self, event: e.MapOutput) -> int:
        if event.oversize:
            box = self._oversize = self._boxes.open("buffer", "memory", "too big", byte_size(event.size))
        else:
            box = self._buffer
            self._filling.take(event, self.board.records[event.record.id].key)
        self._emit(event.record, box)
        self._address(event.record.id, event.partition)
        return box

    def _address(self, record: int, partition: int) -> None:
        if self.run.config.reducers > 1:
            self.board.records[record].partition = partition

    def _write_spill(self, event: e.SpillWritten) -> int:
        name = f"spill {event.spill}"
        box = self._files[name] = self._boxes.open("disk", "disk", name, byte_size(event.stored_bytes))
        self._boxes.move((record for segment in event.segments for record in segment.ids), box)
        if self._working == self._buffer:
            self._boxes.rename(self._buffer, "waiting")
            self._empty_ring(self._filling.ring.equator)
        if event.reason in ("oversize record", "end of input"):
            self._boxes.close(self._working)
        return box

    def _merge(self, event: e.MergePass) -> list[int]:
        """A map task's spills stay in sight, to show where things came from. Other inputs go."""
        boxes, on_map_side = self._boxes, event.side == "map"
        feeds_reducer = not on_map_side and event.stage == "final"
        name = f"reducer {event.task} input" if feeds_reducer else "merging"
        self._working = boxes.open("disk" if on_map_side else "reduce", "memory", name)
        boxes.move(event.ids, self._working, leaves_copy=on_map_side)
        inputs = [self._files[segment.name] for segment in event.inputs if segment.records]
        for segment in event.inputs:
            if segment.name in self._files and not segment.name.startswith("spill"):
                boxes.close(self._files.pop(segment.name))
        return [self._working, *inputs]

    def _write_merged(self, event: e.MergeWritten) -> list[int]:
        boxes, segment = self._boxes, event.segment
        boxes.close(self._working)
        if segment.name != "output" and not segment.records:
            return []
        if segment.name not in self._files:
            note = "" if segment.name == "output" else "on disk"
            column = self.board.boxes[self._working].column
            self._files[segment.name] = boxes.open(column, "disk", segment.name, note)
        boxes.move(segment.ids, self._files[segment.name])
        return [self._files[segment.name]]

    def _call(self, event: e.Call, step: TaskStep) -> None:
        """A combiner's output replaces its input. A reducer's goes to the results."""
        inputs, outputs = [] if event.whole_run else list(event.inputs.ids), list(event.outputs.ids)
        given = [self._boxes.newest[record] for record in inputs]
        key = None if event.whole_run else self.key_number(event.key)
        step.call, step.boxes = len(self.board.calls), [self._working]
        title, emitted = captions.call_title(event), captions.emitted(event)
        self.board.calls.append(Call(title, key, captions.given(event), emitted, inputs, outputs))
        for record in outputs:
            self.board.records[record].call = step.call
        if isinstance(event, e.Combine):
            step.followed_seconds = FIRST_COMBINE_SECONDS if event.phase == "spill" else COMBINE_AGAIN_SECONDS
            for chip in given:
                chip.until = self.now
            for record in outputs:
                self._boxes.put(record, self._working, in_place_of=given[0] if given else None)
                self._address(record, event.partition)
            return
        step.followed_seconds = REDUCE_SECONDS
        for chip in given:
            chip.used = self.now
        step.boxes.insert(0, self._result_box(event))
        for record, result_key in zip(outputs, event.outputs.keys):
            self.count(e.Output(event.side, event.task, self.trace.record(record)))
            self._boxes.put(record, self._results)
            if difference := self.run_keys.wrong.get(hashable(result_key)):
                result = self.board.records[record]
                result.wrong = captions.expected(difference)
                if len(difference.got) == 1:
                    whole = result.whole or result.value
                    result.value = labels_apart(difference.got, difference.expected)[0]
                    result.whole = _if_longer(whole, result.value)
                step.tone, step.caption = "wrong", f"{describe(difference, self.run_keys.when)}."

    def _result_box(self, event: e.Event) -> int:
        if self._results < 0:
            tasks = self.run.config.reducers or len(self.run.spills)
            name = f"from {self.board.tasks[-1].name}" if tasks > 1 else "output"
            self._results = self._boxes.open("result", "result", name)
        return self._results

    def _end(self) -> None:
        if self.run.finished:
            self.event = len(self.trace) - 1
            missing = [difference for difference in self.run_keys.wrong.values() if not difference.got]
            box = self._boxes.open("result", "result", "not in the output") if missing else -1
            for difference in missing:
                self._boxes.put(len(self.board.records), box)
                key, wrong = self.key_number(difference.key), captions.expected(difference)
                self.board.records.append(Record(key, "missing", "", 0, wrong=wrong))
            self.add(captions.ending(self.run, self.run_keys))
        self._filling.end()
        self._boxes.finish()
        self.finish()

    def _empty_ring(self, equator: int) -> None:
        self._filling.end()
        self._filling = Filling(self.board, equator)


def _if_longer(whole: str, short: str) -> str:
    return "" if whole == short else whole
