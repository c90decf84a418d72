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
from .figure import Drawing, pixels
from .layout import KeyLayout, key_layout

MOST_PAGES, PAGE_LINES = 200, 12
PAGE_SECONDS, LAST_MILLISECONDS = 3, 5000

Moment = int | Literal["end"] | Stop | None


def to_gif(
    run: Run,
    path: str | os.PathLike[str],
    *,
    follow: Any = None,
    start: Moment = 0,
    end: Moment = "end",
    speed: float = 2,
    **unknown: object,
) -> None:
    """`follow` and `start` are as for `Player`, and `end` is where to stop."""
    if unknown:
        raise SimulatorError(
            f"to_gif has no option {min(unknown)!r}: a GIF always shows one key's story. "
            "Its options are follow, start, end and speed. For the player's other views, use to_html."
        )
    if not (isinstance(speed, Real) and 0.1 <= speed < inf):
        raise SimulatorError(f"speed is {brief(speed)}. Make it a number, 0.1 or more.")
    first, last = _event(run, "start", start or 0), _event(run, "end", end)
    if last < first:
        raise SimulatorError(f"end is {brief(end)}, which is before start, {brief(start)}. Swap them.")
    layout = key_layout(run, follow, most_listed=None)
    ends = [max(0, step.event) for step in layout.steps]
    frames, seconds = zip(*_frames(run, layout, range(_step_with(ends, first), _step_with(ends, last) + 1)))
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


def _frames(run: Run, layout: KeyLayout, steps: range) -> Iterator[tuple[Image.Image, float]]:
    """A frame for each step. Combines that have no box of their own are listed at its foot, page by page."""
    drawing = Drawing(run, layout)
    pages = [(step, page) for step in steps for page in _pages(layout, step, drawing.foot_letters) or [[]]]
    if len(pages) - len(steps) > MOST_PAGES:
        raise LimitExceeded(
            f"A GIF shows every combine of its key, and this key's fill more than {MOST_PAGES} pages. "
            "Follow a rarer key, or simulate with a larger buffer or less input."
        )
    # All frames have one size and one palette, so that nothing jumps or flickers.
    heading_lines = 1 + max(drawing.heading(step.caption).count("\n") for step in layout.steps)
    foot_lines = max(len(page) for _, page in pages)
    palette = pixels(drawing.whole()).quantize(255, Image.Quantize.MAXCOVERAGE)
    for step, page in tqdm(pages, "Drawing", delay=2, leave=False):
        foot = page + [""] * (foot_lines - len(page))
        image = pixels(drawing.figure(step, layout.steps[step].caption, foot, heading_lines))
        seconds = max(layout.steps[step].seconds, PAGE_SECONDS if page else 0)
        yield image.quantize(palette=palette, dither=Image.Dither.NONE), seconds


def _pages(layout: KeyLayout, step: int, letters: int) -> list[list[str]]:
    boxes = [box for box in layout.boxes if box.since == step and box.folded and box.kind == "combined"]
    calls = [drawable(call) for box in boxes for call in box.full]
    width = min(letters, max(map(len, calls), default=0) + 3)
    across = letters // width
    rows = (
        "".join(call.ljust(width) for call in calls[at : at + across]) for at in range(0, len(calls), across)
    )
    lines = [line for row in rows for line in wrap(row, letters, break_on_hyphens=False)]
    return [lines[at : at + PAGE_LINES] for at in range(0, len(lines), PAGE_LINES)]
