"""One key's story as boxes on a grid, and the steps in which it is played. The player and figures draw it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain, filterfalse, islice, pairwise
from typing import Any, Literal, TypeVar

from ...records.copies import hashable
from ...run import Run
from ...trace.story import Stage, Story
from ...trials.loss import first_loss
from ..keys import RunKeys
from ..labels import label
from ..phrases import counted, quoted
from ..theme import OTHER
from .captions import Group, Place, headline, opening
from .lines import Span, excerpts
from .parting import parting
from .result import Mark, result_of
from .text import MOST_IN_BOX, WIDTH, KeyText

T = TypeVar("T")
COLUMNS = "Input lines", "Spills", "Merge", "Shuffle", "Reduce", "Result"
PLACES = "input", "spill", "merge", "shuffle", "reduce", "result"
MOST_TASKS, MOST_SPILL_BOXES, MOST_REDUCE_SIDE_BOXES = 4, 6, 3
MOST_CALLS, MOST_INPUT_LINES = 4, 3
"""In a box."""
MOST_LISTED, MOST_LISTED_LINES, LISTED_WIDTH = 100, 20, 160
"""What a click shows: calls, input lines, and characters of a line."""
LOST = "✗ the answer is lost here"
PARTING = "✗ the two runs differ here"
ROUTINE_SECONDS, NEW_SECONDS, KEY_SECONDS = 2.0, 3.5, 6.0


@dataclass
class KeyBox:
    kind: Literal["input", "passed", "combined", "reduced", "result"]
    title: str
    lines: list[str]
    full: list[str] = field(default_factory=list)
    """What a click shows. It is empty if the lines leave nothing out."""
    words: list[list[Span]] = field(default_factory=list)
    """For each input line, the words that became the records on this box's arrow."""
    folded: bool = False
    """Whether it stands for many spills, merges or calls, which `full` then lists."""
    mark: Mark = ""
    times_combined: int = 0
    since: int = 0
    """The step that reveals it."""
    column: int = 0
    row: int = 0
    rows: int = 1


@dataclass
class KeyStep:
    phase: str
    title: str
    caption: str
    tone: str
    seconds: float
    event: int
    """The place in the trace by which all of it has happened."""
    call_event: int | None = None
    """Where its call is in the trace, if it has just one."""


@dataclass
class KeyLayout:
    headline: str
    """It gives the outcome away, so it belongs with the last step."""
    colour: str
    columns: list[str]
    boxes: list[KeyBox]
    arrows: list[tuple[int, int]]
    steps: list[KeyStep]
    note: str = ""
    """Why the result cannot be judged, if it cannot. It goes with the headline."""


def key_layout(run: Run, follow: Any, most_listed: int | None = MOST_LISTED) -> KeyLayout:
    """Of the first key in `follow`, or else of the one that the player would follow."""
    run_keys = RunKeys(run)
    for key in run_keys.to_follow(follow) or run_keys.most_telling(1):
        return Builder(run_keys, key, run.trace.story(key), most_listed=most_listed).layout()
    said = "This run has no map output" if run.finished else "A full disk stopped this run before any record"
    last = KeyStep("done", "Result", f"{said}.", "plain", KEY_SECONDS, len(run.trace) - 1)
    return KeyLayout(said, OTHER, ["Result"], [KeyBox("result", "", ["no key to follow"])], [], [last])


class Builder:
    def __init__(
        self,
        run_keys: RunKeys,
        key: Any,
        story: Story,
        finds_loss: bool = True,
        most_listed: int | None = MOST_LISTED,
    ) -> None:
        self._run, self._run_keys, self._key, self._story = run_keys.run, run_keys, key, story
        self._finds_loss, self._most_listed = finds_loss, most_listed
        self._text = KeyText(self._run.trace, key, story.ids)
        self._mapped = list(chain(*story.mapped.values()))
        ids = self._group("reduce", story.reduces).gives if self._run.config.reducers else self._mapped
        self._result = result_of(run_keys, key, ids, self._text.values(ids))
        self._loser = self._losing_stage() if finds_loss else None
        contrast, wrong = self._run.contrast, self._result.difference
        self._parting = None
        if finds_loss and contrast and (wrong or contrast.error):
            self._parting = parting(self._run, contrast, wrong.key if wrong else key)
        self._boxes: list[KeyBox] = []
        self._arrows: list[tuple[int, int]] = []
        self._steps: list[KeyStep] = []
        self._given_by: dict[int, int] = {}
        """For each record, the last box that it came out of."""
        self._next_row = [0] * len(COLUMNS)

    def layout(self) -> KeyLayout:
        story, key, result = self._story, quoted(self._key), self._result
        caption = opening(key, self._run_keys.counts[hashable(self._key)], len(self._mapped))
        self._steps.append(KeyStep("map", "Map", caption, "plain", NEW_SECONDS, -1))
        self._mark_parting("input")
        self._map_side()
        self._mark_parting("spill")
        for stages in _folded(story.shuffles, MOST_REDUCE_SIDE_BOXES, self._loser):
            self._play(self._group("shuffle", stages))
        for stages in _folded(story.reduces, MOST_REDUCE_SIDE_BOXES, None):
            self._play(self._group("reduce", stages))
        self._mark_parting("reduce")
        self._end()
        used = sorted({box.column for box in self._boxes})
        for box in self._boxes:
            box.column = used.index(box.column)
        times = max(box.times_combined for box in self._boxes)
        said = headline(self._run, key, len(story.spills), times) + result.outcome
        colour, columns = self._run_keys.colours[self._key], [COLUMNS[column] for column in used]
        return KeyLayout(said, colour, columns, self._boxes, self._arrows, self._steps, result.note)

    def _losing_stage(self) -> Stage | None:
        story, wrong = self._story, self._result.difference
        if not wrong:
            return None
        call = first_loss(self._run, wrong.key, story if hashable(wrong.key) == hashable(self._key) else None)
        stages = chain(story.spills, story.merges, story.shuffles)
        return next((stage for stage in stages if call in stage.calls), None)

    def _mark_parting(self, place: str) -> None:
        if self._parting and self._parting.place == place:
            box = KeyBox("passed", PARTING, self._parting.lines, mark="wrong", since=len(self._steps))
            self._add(place, box, (), ())
            phase, event = "map" if place == "input" else place, self._steps[-1].event
            self._steps.append(
                KeyStep(phase, phase.capitalize(), self._parting.caption, "wrong", KEY_SECONDS, event)
            )

    def _group(self, place: Place, stages: Sequence[Stage]) -> Group:
        return Group(self._run, self._text, place, stages)

    def _map_side(self) -> None:
        story, loser = self._story, self._loser
        tasks = sorted({*story.mapped, *(stage.task for stage in story.spills + story.merges)})
        task_groups = _folded(
            tasks, MOST_TASKS, loser.task if loser and loser not in story.shuffles else None
        )
        for tasks in task_groups:
            spills = [stage for stage in story.spills if tasks[0] <= stage.task <= tasks[-1]]
            room = max(2, MOST_SPILL_BOXES // len(task_groups)) if len(tasks) == 1 else 1
            for stages in _folded(spills, room, loser):
                group = self._group("spill", stages)
                self._input(sorted(story.ids.intersection(group.takes)))
                self._play(group)
            # A map-only job has no spills, and a full disk may stop a task before its last one.
            mapped = chain.from_iterable(story.mapped.get(task, ()) for task in tasks)
            self._input(list(filterfalse(self._given_by.__contains__, mapped)))
            if merges := [stage for stage in story.merges if tasks[0] <= stage.task <= tasks[-1]]:
                self._play(self._group("merge", merges))

    def _input(self, ids: list[int]) -> None:
        if not ids:
            return
        found = list(islice(excerpts(self._run.trace, ids, self._mapped), MOST_LISTED_LINES + 1))
        shown = [excerpt.shown(WIDTH) for excerpt in found[: MOST_INPUT_LINES + 1]]
        lines = _capped([line for line, _ in shown], MOST_INPUT_LINES)
        full = _capped([excerpt.shown(LISTED_WIDTH)[0] for excerpt in found], MOST_LISTED_LINES)
        words = [spans for _, spans in shown[:MOST_INPUT_LINES]]
        self._add("input", KeyBox("input", "", lines, full, words), (), ids)

    def _play(self, group: Group) -> None:
        """Add the group's box, and the step that reveals it."""
        is_new = not self._next_row[PLACES.index(group.place)]
        self._add(group.place, self._box(group), map(self._given_by.get, group.takes), group.gives)
        title, caption, tone = group.place.capitalize(), group.caption(), "plain"
        seconds = NEW_SECONDS if is_new else ROUTINE_SECONDS
        if group.times_combined:
            title, tone = "Combine again" if group.times_combined > 1 else "Combine", "combine"
            seconds = KEY_SECONDS if is_new and group.place != "spill" else seconds
        if self._loser in group.stages:
            caption, tone, seconds = f"{caption}, and the answer is lost here", "wrong", KEY_SECONDS
        # The story is told stage by stage, but the trace task by task.
        event = max(self._steps[-1].event, group.stages[-1].event)
        call_event = group.stages[-1].event if len(group.calls) == 1 else None
        self._steps.append(KeyStep(group.place, title, f"{caption}.", tone, seconds, event, call_event))

    def _box(self, group: Group) -> KeyBox:
        box = KeyBox("combined" if group.calls else "passed", group.title(), [], since=len(self._steps))
        box.times_combined = group.times_combined
        if group.place == "reduce":
            box.kind = "reduced"
        if len(group.stages) > 1 or len(group.calls) > MOST_CALLS:
            box.lines = [
                f"{counted(len(group.takes), 'record')} in",
                f"{counted(len(group.gives), 'record')} out",
            ]
            box.folded, box.full = True, self._listed(group)
        else:
            texts = list(self._text.stage(group.stages[0]))
            box.lines, box.full = (
                [line for text in texts for line in text.lines],
                [text.full for text in texts],
            )
        if self._loser in group.stages:
            box.mark, box.lines, box.full = "wrong", [*box.lines, LOST], [*box.full, LOST]
        return box

    def _listed(self, group: Group) -> list[str]:
        """A line for each call. Calls that read alike share one."""
        alike: dict[str, list[Stage]] = defaultdict(list)
        texts = ((stage, text) for stage in group.stages for text in self._text.stage(stage, MOST_IN_BOX))
        for stage, text in islice(texts, self._most_listed):
            alike[" ".join(text.lines)].append(stage)
        lines = []
        for line, (first, *others) in alike.items():
            lines.append(group.name([first]) + (f" and {len(others)} more" if others else "") + f": {line}")
        return [*lines, "… and more"] if next(texts, None) else lines

    def _end(self) -> None:
        result, caption = self._result, self._result.caption
        title = label(result.difference.key if result.difference else self._key, WIDTH)
        box = KeyBox("result", title, result.text.lines, result.text.full.split("\n"), mark=result.mark)
        box.since, feeding = len(self._steps), "reduced" if self._run.config.reducers else "input"
        self._add("result", box, (at for at, each in enumerate(self._boxes) if each.kind == feeding), ())
        if result.difference and not self._finds_loss:
            caption += " To see where the answer was lost, name this key in Player(run, follow=…)."
        event = len(self._run.trace) - 1
        self._steps.append(KeyStep("done", "Result", caption, result.mark or "plain", KEY_SECONDS, event))

    def _add(self, place: str, box: KeyBox, takes_from: Iterable[int | None], gives: Iterable[int]) -> None:
        """It lies level with the first boxes that feed it, as far as its column has room."""
        number, box.column = len(self._boxes), PLACES.index(place)
        if " ".join(box.full) == " ".join(box.lines):
            box.full = []
        sources = sorted(source for source in set(takes_from) if source is not None)
        self._arrows += [(source, number) for source in sources]
        self._given_by.update(dict.fromkeys(gives, number))
        feeders = sorted((self._boxes[source] for source in sources), key=lambda feeder: feeder.row)
        box.row = end = max(self._next_row[box.column], feeders[0].row if feeders else 0)
        for feeder in feeders:
            if feeder.row <= end:
                end = max(end, feeder.row + feeder.rows)
        box.rows = max(1, end - box.row)
        self._next_row[box.column] = box.row + box.rows
        self._boxes.append(box)


def _folded(items: list[T], room: int, alone: T | None) -> list[list[T]]:
    """The first few items each by itself, and the rest together. One item is kept apart wherever it is."""
    if len(items) <= room:
        return [[item] for item in items]
    cuts = {*range(room), len(items)}
    if alone is not None and alone in items[room - 1 :]:
        at = items.index(alone)
        cuts = {0, *range(room - 2), at, at + 1, len(items)}
    return [items[start:stop] for start, stop in pairwise(sorted(cuts))]


def _capped(lines: list[str], most: int) -> list[str]:
    return lines if len(lines) <= most else [*lines[:most], "… and more lines"]
