"""Be Hadoop: combine one key's values in any groups, as often as you like, to break a combiner."""

from pathlib import Path
from typing import Any

from ...files.inputs import Inputs
from ...job import Job
from ...views import html
from ...views.embedding import Embedded
from .positions import Puzzle


def be_hadoop(job: Job, inputs: Inputs, key: Any = None) -> Any:
    """The puzzle for one key of the map output: by default, the one with the most different values.

    A small puzzle carries every move with it, and needs no kernel. Another asks Python for each move.
    """
    puzzle = Puzzle(job, inputs, key)
    script, style = (Path(__file__).with_name(f"puzzle.{kind}").read_text("utf-8") for kind in ("js", "css"))
    if not puzzle.explore():
        from .widget import LivePuzzle

        return LivePuzzle(puzzle, script, style)
    return Embedded(
        script=script,
        style=style,
        data={"task": puzzle.task, "positions": puzzle.positions},
        text=repr(puzzle),
        fallback=html.paragraph(f"{puzzle!r} To play, open this in Jupyter and run its cell."),
    )
