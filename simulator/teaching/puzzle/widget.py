"""A puzzle with too many moves to carry, which asks Python for each."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import anywidget
import traitlets

from ...views.stand_in import display_with_stand_in
from ...views.theme import CSS_COLOURS
from .positions import Puzzle


class LivePuzzle(anywidget.AnyWidget):
    data: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    identity = traitlets.Unicode().tag(sync=True)

    def __init__(self, puzzle: Puzzle, script: str, style: str) -> None:
        self._esm, self._css = f"{script}\nexport default {{ render }};", CSS_COLOURS + style
        self._puzzle = puzzle
        super().__init__(data={"task": puzzle.task, "positions": [self._shown(0)]})
        self.identity = self.model_id
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return repr(self._puzzle)

    def _shown(self, number: int) -> dict[str, Any]:
        return asdict(self._puzzle.positions[number]) | {"moves": {}}

    def _answer(self, _: object, move: dict[str, int], buffers: object) -> None:
        reached = self._puzzle.move(move["from"], move["group"])
        self.send(move | {"to": reached, "position": self._shown(reached)})

    def _ipython_display_(self, **options: Any) -> None:
        display_with_stand_in(self, "This puzzle needs a running kernel. Run its cell to play.")
