"""The player as a notebook's output or a page, with no kernel behind it."""

import os
from inspect import signature
from pathlib import Path
from typing import Any

from ...errors import SimulatorError
from ...files.saving import save
from ...run import Run
from ..embedding import Embedded
from ..html import paragraph
from .playback import Playback
from .storyboard import Storyboard

STATIC = Path(__file__).with_name("static")
# A widget's script must be a single module, so these files are joined and share one scope.
SCRIPT = "\n".join(path.read_text("utf-8") for path in sorted(STATIC.glob("*.js")))
STYLE = (STATIC / "player.css").read_text("utf-8")
MOUNT = """
function mount(element, { board, name }) {
  const players = (globalThis.combinerLabPlayers ??= new Map());
  const earlier = name && players.get(name)?.deref();
  const player = earlier && !earlier.root.isConnected ? earlier : new Player(element);
  element.append(player.root);
  players.set(name, new WeakRef(player));
  player.show(board);
  if (element.closest(".clp-page")) player.focus();
}
"""
HOW_TO_PLAY = "The player needs scripts: trust the notebook or the page, or run the cell again."
OPTIONS = list(signature(Playback.storyboard).parameters)[1:]


def embed(run: Run, board: Storyboard, name: str = "") -> Embedded:
    """A player takes the place of an earlier one of the same name, and keeps its view and key."""
    said = board.questions[0].text if board.questions else board.steps[-1].caption
    return Embedded(
        script=SCRIPT + MOUNT,
        style=STYLE,
        data={"board": board, "name": name},
        text=repr(run),
        fallback=paragraph(f"{said} {HOW_TO_PLAY}"),
        picture=board.still,
        note=run.note,
    )


def to_html(run: Run, path: str | os.PathLike[str], **options: Any) -> None:
    if unknown := [name for name in options if name not in OPTIONS]:
        raise SimulatorError(f"to_html has no option {unknown[0]!r}. Its options are: {', '.join(OPTIONS)}.")
    page = embed(run, Playback(run).storyboard(**options)).page("Combiner Lab")
    save(path, page.encode(), run.inputs)
