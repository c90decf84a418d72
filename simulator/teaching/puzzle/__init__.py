"""Be Hadoop: combine one key's values in any groups, as often as you like, to break a combiner."""

from pathlib import Path
from typing import Any

from ...files.inputs import Inputs
from ...job import Job
from ...views import html
from ...views.embedding import Embedded
from .positions import Puzzle


def be_hadoop(job: Job, inputs: Inputs, key: Any = None) -> Any:
    """Show a puzzle in which the student plays Hadoop, and tries to break a job's combiner.

    The student combines the values that the mapper emits for one key, in any groups and any number of times.

    Args:
        job: A `Job` that has a combiner.
        inputs: The input, as for `simulate`.
        key: The key whose values are combined. By default, it is the one with the most different values.

    Examples:
        >>> from simulator import Job
        >>> from simulator.teaching import FABLE, be_hadoop
        >>> from simulator.teaching.examples import count, total, words
        >>> puzzle = be_hadoop(Job(words, total, combiner=count), FABLE, key="cat")
    """
    puzzle = Puzzle(job, inputs, key)
    script, style = (Path(__file__).with_name(f"puzzle.{kind}").read_text("utf-8") for kind in ("js", "css"))
    if not puzzle.explore():  # It has too many moves to carry, and asks Python for each.
        from .widget import LivePuzzle

        return LivePuzzle(puzzle, script, style)
    return Embedded(
        script=script,
        style=style,
        data={"task": puzzle.task, "positions": puzzle.positions},
        text=repr(puzzle),
        fallback=html.paragraph(f"{puzzle!r} To play, open this in Jupyter and run its cell."),
    )
