"""The lab's half in the browser, which draws the state that Python sends, and sends back changes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from ..views.player import display
from ..views.theme import CSS_COLOURS

STATIC = Path(__file__).with_name("static")
# The function keeps the lab's names apart from the player's.
_OWN = "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob("*.js")))
SCRIPT = f"{display.SCRIPT}\nconst {{ mount, widget }} = (() => {{ {_OWN}; return {{ mount, widget }} }})();"
STYLE = display.STYLE + (STATIC / "lab.css").read_text("utf-8")


class View(anywidget.AnyWidget):
    _esm, _css = f"{SCRIPT}\nexport default widget;", CSS_COLOURS + STYLE
    state: traitlets.Dict[str, Any] = traitlets.Dict().tag(sync=True)
    board = traitlets.Bytes().tag(sync=True)
    """The player's storyboard, packed."""

    def __init__(self, deliver: Callable[[dict[str, Any], dict[str, bytes]], None]) -> None:
        super().__init__()
        self._deliver, self._pieces = deliver, dict[str, list[memoryview]]()
        self.on_msg(self.receive)

    def receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        """Texts and files come ahead of their request, in pieces: Jupyter drops a message over 10 MiB."""
        if name := message.get("piece_of"):
            self._pieces[name] = [*(self._pieces.get(name, []) if message["start"] else []), *buffers]
        else:
            contents = {name: b"".join(self._pieces.pop(name)) for name in list(self._pieces)}
            self._deliver(message, contents)
