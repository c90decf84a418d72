"""One key's story as a GIF: the lineage figure, step by step, with no browser."""

import os
from bisect import bisect_left
from collections.abc import Iterator
from io import BytesIO
from math import inf
from numbers import Integral, Real
from textwrap import wrap
from typing import Any, Literal

from PIL import Image
from tqdm.auto import tqdm

from ...errors import LimitExceeded, SimulatorError
from ...files.saving import save
from ...run import Run
from ...wording import brief
from ..player import Stop
from ..still_figure import drawable
from .figure import GAP, MONOSPACED, Drawing, followed
from .layout import KeyLayout

MOST_PAGES = 200
PAGE_SECONDS, LAST_MILLISECONDS = 3, 5000
PAGE_POINTS, PAGE_LETTER, PAGE_LINE = 10, 0.085, 0.19
"""The size of the text on a page of calls, and the inches that a letter and a line then take."""

Moment = int | Literal["end"] | Stop | None


def to_gif(
    run: Run,
    path: str | os.PathLike[str],
    *,
    follow: Any = None,
    start: Moment = 0,
    end: Moment = "end",
    speed: float = 2,
) -> None:
    """`follow` and `start` are as for `Player`, and `end` is where to stop."""
    if not (isinstance(speed, Real) and 0.1 <= speed < inf):
        raise SimulatorError(f"speed is {brief(speed)}. Make it a number, 0.1 or more.")
    first, last = _event(run, "start", start or 0), _event(run, "end", end)
    if last < first:
        raise SimulatorError(f"end is {brief(end)}, which is before start, {brief(start)}. Swap them.")
    layout, colour = followed(run, follow, most_listed=None)
    ends = [step.event for step in layout.steps]
    steps = range(*(_step_with(ends, event) + after for after, event in enumerate((first, last))))
    frames, seconds = zip(*_frames(run, layout, colour, steps))
    durations = [min(max(round(1000 * each / speed), 20), 600_000) for each in seconds[:-1]]
    file = BytesIO()
    frames[0].save(
        file, "gif", save_all=True, append_images=frames[1:], duration=[*durations, LAST_MILLISECONDS], loop=0
    )
    save(path, file.getvalue(), run.inputs)


def _event(run: Run, option: str, moment: object) -> int:
    """A place in the trace. Negative numbers count from the end, as in a list."""
    events = max(1, len(run.trace))
    if isinstance(moment, Stop):
        return moment.find(run)
    if moment == "end":
        return events - 1
    if isinstance(moment, Integral) and -events <= int(moment) < events:
        return int(moment) % events
    raise SimulatorError(
        f'{option} is {brief(moment)}. Make it "end", a Stop, or a number from 0 to {events - 1:,}.'
    )


def _step_with(ends: list[int], event: int) -> int:
    """The step during which an event happens. The last event stands for the result."""
    return len(ends) - 1 if event == ends[-1] else bisect_left(ends, event)


def _frames(run: Run, layout: KeyLayout, colour: str, steps: range) -> Iterator[tuple[Image.Image, float]]:
    """Each step, after pages that list the combines for which its boxes have no room."""
    captions = [step.caption for step in layout.steps]
    drawing = Drawing(run, layout, colour, captions)
    pages = {step: _pages(drawing, layout, step) for step in steps}
    if sum(map(len, pages.values())) > MOST_PAGES:
        raise LimitExceeded(
            f"A GIF shows every combine of its key, and this key's fill more than {MOST_PAGES} pages. "
            "Follow a rarer key, or simulate with a larger buffer or less input."
        )
    # All frames share one palette, so that nothing flickers.
    palette = drawing.image().quantize(255, Image.Quantize.MAXCOVERAGE)

    def frame() -> Image.Image:
        return drawing.image().quantize(palette=palette, dither=Image.Dither.NONE)

    listing = drawing.write(
        GAP / 2, drawing.top, "", size=PAGE_POINTS, family=MONOSPACED, ha="left", va="top"
    )
    for step in steps:
        for number, page in enumerate(tqdm(pages[step], "Drawing", delay=2, leave=False), start=1):
            drawing.show(None, f"Each of the next combines: page {number} of {len(pages[step])}")
            listing.set_text(page)
            yield frame(), PAGE_SECONDS
        listing.set_text("")
        drawing.show(step, captions[step])
        yield frame(), layout.steps[step].seconds


def _pages(drawing: Drawing, layout: KeyLayout, step: int) -> list[str]:
    boxes = [layout.boxes[number] for number in layout.steps[step].boxes]
    calls = [drawable(call) for box in boxes if box.folded and box.kind == "combined" for call in box.full]
    letters, rows = int((drawing.width - GAP) / PAGE_LETTER), int((drawing.height - drawing.top) / PAGE_LINE)
    width = min(letters, max(map(len, calls), default=0) + 3)
    across = letters // width
    rows_of_calls = (
        "".join(c.ljust(width) for c in calls[at : at + across]) for at in range(0, len(calls), across)
    )
    lines = [line for row in rows_of_calls for line in wrap(row, letters, break_on_hyphens=False)]
    return ["\n".join(lines[at : at + rows]) for at in range(0, len(lines), rows)]
