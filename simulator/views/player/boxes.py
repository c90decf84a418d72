"""The task view's boxes open and close, and records move between them."""

from collections.abc import Iterable

from .storyboard import Box, Chip, Column, Place
from .task_steps import TaskSteps


class Boxes:
    def __init__(self, steps: TaskSteps) -> None:
        self._steps, self._boxes = steps, steps.board.boxes
        self.newest: dict[int, Chip] = {}
        """Each record's latest chip."""
        self._made_from: dict[int, Chip] = {}
        """For a chip's `id`, the chip whose place it takes."""

    def open(self, column: Column, kind: Place, name: str, note: str = "") -> int:
        now = self._steps.now
        self._boxes.append(Box(self._steps.task, column, kind, now, [(now, name, note)]))
        return len(self._boxes) - 1

    def rename(self, box: int, name: str, note: str = "") -> None:
        self._boxes[box].titles.append((self._steps.now, name, note))

    def close(self, box: int) -> None:
        self._boxes[box].until = min(self._boxes[box].until, self._steps.now)

    def put(self, record: int, box: int, in_place_of: Chip | None = None) -> None:
        chip = self.newest[record] = Chip(record, self._steps.now)
        self._boxes[box].chips.append(chip)
        if in_place_of:
            self._made_from[id(chip)] = in_place_of

    def move(self, records: Iterable[int], box: int, leaves_copy: bool = False) -> None:
        for record in records:
            if leaves_copy:
                self.newest[record].used = self._steps.now
            else:
                self.newest[record].until = self._steps.now
            self.put(record, box)

    def finish(self) -> None:
        for box in self._boxes:
            places = {id(chip): place for place, chip in enumerate(box.chips)}
            box.chips.sort(key=lambda chip: places[id(self._made_from.get(id(chip), chip))])
