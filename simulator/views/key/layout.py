"""One key's story as boxes on a grid, and the steps in which it is played. The player and figures draw it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice, pairwise
from typing import Any, Literal, TypeVar

from ...run import Run
from ...trace import events as e
from ...trace.story import Step as Stage
from ...wording import amount
from ..labels import label
from .captions import Captions, Place
from .result import Mark, result_of
from .text import LONGEST_LINE, WIDTH, KeyText

T = TypeVar("T")
COLUMNS = {
    "input": "Input lines",
    "spill": "Spills",
    "merge": "Merge",
    "shuffle": "Shuffle",
    "reduce": "Reduce",
    "result": "Result",
}
MOST_TASKS, MOST_REDUCE_SIDE_BOXES = 4, 3
SPILL_BOXES = {1: 6, 2: 4, 3: 3}
"""For each map task, by how many tasks are drawn. With more tasks, each has two."""
MOST_CALLS, MOST_INPUT_LINES, MOST_LISTED = 2, 4, 100
LOST = "✗ the answer is lost here"
ROUTINE_SECONDS, NEW_SECONDS, KEY_SECONDS = 2.0, 3.5, 6.0


@dataclass
class Box:
    kind: Literal["input", "passed", "combined", "reduced", "result"]
    title: str
    lines: list[str]
    full: list[str] = field(default_factory=list)
    """What a click shows. It is empty if the lines leave nothing out."""
    folded: bool = False
    """Whether it stands for many spills, merges or calls, which `full` then lists."""
    mark: Mark = ""
    times_combined: int = 0
    side: e.Side = "map"
    task: int = 0
    column: int = 0
    row: int = 0
    rows: int = 1


@dataclass
class Step:
    caption: str
    boxes: list[int]
    """Those that it reveals."""
    event: int
    """The place in the trace by which all of it has happened."""
    seconds: float


@dataclass
class KeyLayout:
    headline: str
    """It gives the outcome away, so it belongs with the last step."""
    columns: list[str]
    rows: int
    boxes: list[Box]
    arrows: list[tuple[int, int]]
    steps: list[Step]
    note: str = ""
    """Why the result cannot be judged, if it cannot. It belongs with the last step too."""

    def step_at(self, event: int) -> int:
        """The last step that shows nothing later than this event."""
        return max(0, bisect_right(self.steps, event, key=lambda step: step.event) - 1)


def key_layout(run: Run, key: Any, most_listed: int | None = MOST_LISTED) -> KeyLayout:
    """`most_listed` limits what a folded box lists for a click."""
    return _Builder(run, key, most_listed).layout()


def keyless_layout(run: Run) -> KeyLayout:
    said = "This run has no records" if run.finished else "A full disk stopped this run before any record"
    last = Step(f"{said}.", [0], max(0, len(run.trace) - 1), KEY_SECONDS)
    return KeyLayout(said, [COLUMNS["result"]], 1, [Box("result", "", ["nothing"])], [], [last])


class _Builder:
    def __init__(self, run: Run, key: Any, most_listed: int | None) -> None:
        self._run, self._story, self._most_listed = run, run.trace.story(key), most_listed
        self._text = KeyText(run.trace, key, self._story.ids)
        self._captions = Captions(run, self._text)
        story = self._story
        self._result_ids = [r for stage in story.reduces for r in self._text.gives(stage)] + story.map_only
        self._result = result_of(run, self._text, story, self._result_ids)
        self._loser = _stage_with(self._result.loss, [*story.spills, *story.merges, *story.shuffles])
        """Where the answer was lost."""
        self._boxes: list[Box] = []
        self._arrows: list[tuple[int, int]] = []
        self._steps: list[Step] = []
        self._places: list[str] = []
        self._given_by: dict[int, int] = {}
        """For each record, the last box that it came out of."""
        self._next_row: dict[str, int] = defaultdict(int)

    def layout(self) -> KeyLayout:
        story, mapped = self._story, self._mapped()
        self._map_side(mapped)
        inputs = [number for number, box in enumerate(self._boxes) if box.kind == "input"]
        opening = self._captions.opening([record for ids in mapped.values() for record in ids])
        self._steps.insert(0, Step(opening, inputs, 0, NEW_SECONDS))
        reduce_side: dict[Place, list[Stage]] = {"shuffle": story.shuffles, "reduce": story.reduces}
        for place, stages in reduce_side.items():
            for group in _folded(stages, MOST_REDUCE_SIDE_BOXES, self._loser):
                self._play(place, group, [self._stage(place, group)])
        self._end()
        places = [place for place in COLUMNS if place in self._places]
        for box, its_place in zip(self._boxes, self._places):
            box.column = places.index(its_place)
        # The story is told stage by stage, but the trace task by task.
        for earlier, later in zip(self._steps, self._steps[1:]):
            later.event = max(earlier.event, later.event)
        columns, rows = [COLUMNS[place] for place in places], max(self._next_row.values())
        headline = self._captions.headline(story) + self._result.outcome
        return KeyLayout(headline, columns, rows, self._boxes, self._arrows, self._steps, self._result.note)

    def _mapped(self) -> dict[int, list[int]]:
        """For each map task, the story's records that its mapper emitted."""
        ids, mapped = sorted(self._story.ids), defaultdict[int, list[int]](list)
        for event in self._run.trace.outline():
            if isinstance(event, e.Mapped):
                first, last = bisect_left(ids, event.outputs.start), bisect_left(ids, event.outputs.stop)
                mapped[event.task] += ids[first:last]
        return {task: ids for task, ids in mapped.items() if ids}

    def _map_side(self, mapped: dict[int, list[int]]) -> None:
        spills, merges = _by_task(self._story.spills), _by_task(self._story.merges)
        losing_task = self._loser.task if self._loser and self._loser not in self._story.shuffles else None
        task_groups = _folded(sorted({*mapped, *spills, *merges}), MOST_TASKS, losing_task)
        room = SPILL_BOXES.get(len(task_groups), 2)
        for tasks in task_groups:
            theirs = [stage for task in tasks for stage in spills[task]]
            groups = _folded(theirs, room, self._loser) if len(tasks) == 1 else [theirs]
            boxes = []
            for group in filter(None, groups):
                self._input(tasks[0], [record for stage in group for record in stage.takes])
                boxes.append(self._stage("spill", group))
            if len(task_groups) == 1 or self._loser in theirs:
                for group, box in zip(groups, boxes):
                    self._play("spill", group, [box])
            elif boxes:
                self._play("spill", theirs, boxes)
            # A map-only job has no spills, and a full disk may stop a task before its last one.
            self._input(tasks[0], [r for t in tasks for r in mapped.get(t, ()) if r not in self._given_by])
            if merged := [stage for task in tasks for stage in merges[task]]:
                self._play("merge", merged, [self._stage("merge", merged)])

    def _input(self, task: int, ids: list[int]) -> None:
        if not ids:
            return
        lines = list(islice(self._text.input_lines(ids, WIDTH), MOST_INPUT_LINES + 1))
        full = _capped(self._text.input_lines(ids, LONGEST_LINE), 20, "… and more lines")
        if len(lines) > MOST_INPUT_LINES:
            lines[MOST_INPUT_LINES - 1 :] = ["… and more lines"]
        self._add("input", Box("input", "", lines, full, task=task), set(), ids)

    def _stage(self, place: Place, stages: Sequence[Stage]) -> int:
        text, first = self._text, stages[0]
        called = any(stage.calls for stage in stages)
        box = Box("reduced" if place == "reduce" else "combined" if called else "passed", "", [])
        box.title, box.task = self._captions.title(place, stages), first.task
        box.side = "map" if place in ("spill", "merge") else "reduce"
        takes = [record for stage in stages for record in stage.takes]
        gives = [record for stage in stages for record in text.gives(stage)]
        if len(stages) > 1:
            box.lines = [f"{amount(len(takes), 'value')} in", f"{amount(len(gives), 'value')} out"]
            box.folded, box.full = True, self._listed(place, stages)
        elif called:
            box.lines = [line for call in first.calls[:MOST_CALLS] for line in text.call_lines(call)]
            box.full = _capped(map(text.call_in_full, first.calls), MOST_LISTED, "… and more calls")
            if len(first.calls) > MOST_CALLS:
                box.lines.append(f"… {amount(len(first.calls) - MOST_CALLS, 'more call')}")
                box.folded, box.full = True, self._listed(place, stages)
        else:
            values = text.values(first.passed)
            box.lines, box.full = values.lines(), [str(values)]
        if self._loser in stages:
            box.mark, box.lines = "wrong", [*box.lines, LOST]
            box.full.append(LOST)
        times = self._run.trace.times_combined
        box.times_combined = max(map(times.__getitem__, gives), default=0)
        return self._add(place, box, self._sources(takes), gives)

    def _listed(self, place: Place, stages: Sequence[Stage]) -> list[str]:
        """A line for each call. Calls that read alike share one."""
        alike: dict[str, list[Stage]] = defaultdict(list)
        lines = ((line, stage) for stage in stages for line in self._text.stage_lines(stage))
        for line, stage in islice(lines, self._most_listed):
            alike[line].append(stage)
        return [
            f"{self._captions.name(place, same[0])}{f' and {len(same) - 1:,} more' * (len(same) > 1)}: {line}"
            for line, same in alike.items()
        ] + ["… and more"] * (next(lines, None) is not None)

    def _end(self) -> None:
        story, result = self._story, self._result
        box = Box("result", label(self._text.key, WIDTH), result.lines, result.full, mark=result.mark)
        if story.reduces:
            box.side, box.task = "reduce", story.reduces[0].task
        reducers = {number for number, each in enumerate(self._boxes) if each.kind == "reduced"}
        number = self._add("result", box, reducers or self._sources(self._result_ids), ())
        self._steps.append(Step(result.caption, [number], len(self._run.trace) - 1, KEY_SECONDS))

    def _sources(self, records: Iterable[int]) -> set[int]:
        return {box for box in set(map(self._given_by.get, records)) if box is not None}

    def _add(self, place: str, box: Box, sources: set[int], gives: Iterable[int]) -> int:
        """It lies level with the first boxes that feed it, as far as its column has room."""
        number = len(self._boxes)
        if " ".join(box.full) == " ".join(box.lines):
            box.full = []
        self._arrows += [(source, number) for source in sorted(sources)]
        self._given_by.update(dict.fromkeys(gives, number))
        feeders = sorted((self._boxes[source] for source in sources), key=lambda feeder: feeder.row)
        box.row = end = max(self._next_row[place], feeders[0].row if feeders else 0)
        for feeder in feeders:
            end = max(end, feeder.row + feeder.rows) if feeder.row <= end else end
        box.rows = max(1, end - box.row)
        self._next_row[place] = box.row + box.rows
        self._boxes.append(box)
        self._places.append(place)
        return number

    def _play(self, place: Place, stages: Sequence[Stage], boxes: list[int]) -> None:
        loses, is_new = self._loser in stages, self._places.index(place) in boxes
        again = place != "spill" and self._boxes[boxes[0]].kind == "combined"
        seconds = KEY_SECONDS if loses or (is_new and again) else NEW_SECONDS if is_new else ROUTINE_SECONDS
        caption = self._captions.step(place, stages, loses)
        self._steps.append(Step(caption, boxes, stages[-1].event, seconds))


def _folded(items: list[T], room: int, alone: T | None) -> list[list[T]]:
    """The first few items each by itself, and the rest together. One item is kept apart wherever it is."""
    if len(items) <= room:
        return [[item] for item in items]
    cuts = {*range(room), len(items)}
    if alone is not None and alone in items[room - 1 :]:
        at = items.index(alone)
        cuts = {0, *range(room - 2), at, at + 1, len(items)}
    return [items[start:stop] for start, stop in pairwise(sorted(cuts))]


def _stage_with(call: e.Call | None, stages: list[Stage]) -> Stage | None:
    def records(call: e.Call) -> tuple[Sequence[int], Sequence[int]]:
        return call.inputs.ids, call.outputs.ids

    return next((stage for stage in stages if call and records(call) in map(records, stage.calls)), None)


def _by_task(stages: Iterable[Stage]) -> dict[int, list[Stage]]:
    return defaultdict(list, {task: list(group) for task, group in groupby(stages, lambda stage: stage.task)})


def _capped(lines: Iterable[str], most: int, more: str) -> list[str]:
    first = list(islice(lines, most + 1))
    return first[:most] + [more] * (len(first) > most)
