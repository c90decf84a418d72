"""What the two forms of the task view share: steps, their pace, tasks and keys."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import Any

from ...records.copies import hashable
from ...run import Run
from ...trace import events as e
from ...trace.queries import Trace
from ...wording import byte_size
from ..keys import RunKeys
from ..labels import label
from . import captions
from .counting import Counting
from .storyboard import Buffer, Key, Storyboard, Task, TaskStep

WORTH_READING = {"Map", "Spill", "Sort", "Combine", "Write", "Merge", "No combiner", "Fetch"}
"""The first step with one of these titles gets time to be read."""
READING_SECONDS, ROUTINE_SECONDS, ALL_ROUTINE_SECONDS, FASTEST_SECONDS = 1.8, 0.22, 30, 0.03


class TaskSteps:
    def __init__(self, run: Run, run_keys: RunKeys, zoomed_out: bool) -> None:
        self.run, self.trace, self.run_keys = run, run.trace, run_keys
        self._counting = Counting(run)
        self.board = Storyboard(zoomed_out, counters=self._counting.counters)
        self.event = -1
        self._key_numbers: dict[Hashable, int] = {}
        first = self.trace[0] if self.trace else None
        if isinstance(first, e.MapStart) and run.config.reducers:
            size, limit = first.buffer_bytes, first.soft_limit
            self.board.buffer = Buffer(size, limit, byte_size(size), captions.percent(run.config))

    @property
    def now(self) -> int:
        """The number of the step that is being put together."""
        return len(self.board.steps)

    @property
    def task(self) -> int:
        return max(0, len(self.board.tasks) - 1)

    def reach(self, index: int, event: e.Event) -> None:
        self.event = index
        self.count(event)
        if isinstance(event, e.MapStart | e.ReduceStart):
            name = "map task" if event.side == "map" else "reducer"
            self.board.tasks.append(Task(f"{name} {event.task}", event.side))

    def count(self, event: e.Event) -> None:
        self._counting.add(event.counts, self.now)

    def add(self, step: TaskStep) -> None:
        step.event, step.task = self.event, self.task
        self.board.steps.append(step)

    def finish(self) -> None:
        """Playing hurries through the routine, the more so in a long run. Keys that look alike get room."""
        routine = max(FASTEST_SECONDS, min(ROUTINE_SECONDS, ALL_ROUTINE_SECONDS / self.now))
        unread = WORTH_READING | ({"Combine again", "Reduce"} if self.board.zoomed_out else set())
        for step in self.board.steps:
            step.seconds = READING_SECONDS if step.title in unread else routine
            unread.discard(step.title)
        alike = Counter(key.label for key in self.board.keys)
        for key in self.board.keys:
            if alike[key.label] > 1:
                key.label = label(key.name, 60)

    def key_number(self, key: Any) -> int:
        number = self._key_numbers.setdefault(hashable(key), len(self.board.keys))
        if number == len(self.board.keys):
            self.board.keys.append(
                Key(label(key, 20), label(key, 200, exact=True), self.run_keys.colours[key])
            )
        return number


def outline(trace: Trace) -> Iterator[tuple[int, e.Event]]:
    """The trace's outline, each entry with a place in the trace by which it is over."""
    places = (index for index, _ in trace.milestones())
    upcoming = next(places, len(trace))
    for entry in trace.outline():
        if isinstance(entry, e.Summary):
            yield upcoming - 1, entry
        else:
            yield upcoming, entry
            upcoming = next(places, len(trace))
