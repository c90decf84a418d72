"""A still picture of one key, from its input lines to its result."""

from bisect import bisect_right
from io import BytesIO
from itertools import accumulate
from textwrap import fill, wrap
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, Rectangle
from matplotlib.path import Path
from PIL import Image

from ...run import Run
from ..still_figure import FONT, SCREEN_DPI, StillFigure, drawable
from ..theme import INK, PLAIN, RIGHT, WRONG
from .layout import KeyBox, KeyLayout, key_layout

# In inches. Boxes hold monospaced text, so their sizes follow from counting letters.
LETTER, LINE, PADDING, GAP, ROW_GAP, NARROWEST = 0.1125, 0.24, 0.15, 0.5, 0.16, 7
HEADING_LETTER, HEADING_LINE, FOOT_LETTER, FOOT_LINE = 0.135, 0.27, 0.094, 0.2
MONOSPACED = [f"{FONT} Mono", FONT]
EDGES = {"": PLAIN, "right": RIGHT, "wrong": WRONG}
TINT, WORD_OPACITY = (PLAIN, 0.12), 0.5
"""Colours behind the style's own text are see-through, to suit a light style and a dark one."""


def lineage_figure(run: Run, key: Any) -> StillFigure:
    """Draw all that happened to one key, from its input lines to its result.

    Args:
        run: A `Run`.
        key: The key to draw.

    Returns:
        A matplotlib figure, in the current style. `figure.save("the.png")` keeps it for a slide.

    Examples:
        >>> from simulator import Config, Job, lineage_figure, simulate
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> run = simulate(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> lineage_figure(run, "the")
        <Figure: “the” is in 3 spills, is combined twice, and comes out wrong>
    """
    return Drawing(run, key_layout(run, [key])).whole()


def layout_still(run: Run, layout: KeyLayout, event: int) -> bytes:
    """A PNG of the last step that shows nothing later than this event."""
    drawing, png = Drawing(run, layout), BytesIO()
    step = max(0, bisect_right(layout.steps, event, key=lambda step: step.event) - 1)
    is_last = step == len(layout.steps) - 1
    figure = drawing.whole() if is_last else drawing.figure(step, layout.steps[step].caption, [])
    pixels(figure).quantize(128, Image.Quantize.FASTOCTREE).save(png, "png")
    return png.getvalue()


def pixels(figure: StillFigure) -> Image.Image:
    """Not by `savefig`, whose picture a style may crop."""
    raw, size = FigureCanvasAgg(figure).print_to_buffer()  # type: ignore[no-untyped-call]
    return Image.frombytes("RGBA", size, raw).convert("RGB")


class Drawing:
    """Where a layout's boxes lie, in inches. The heading is above 0, and the foot is below the last row."""

    def __init__(self, run: Run, layout: KeyLayout) -> None:
        self._inputs, self._layout = run.inputs, layout
        widths = [LETTER * len(title) for title in layout.columns]
        for box in layout.boxes:
            widths[box.column] = max(widths[box.column], _width(box))
        self._lefts = list(accumulate([width + GAP for width in widths], initial=GAP / 2))
        self._tops = list(accumulate(_row_heights(layout), initial=0.4))
        self._width = max(self._lefts[-1] - GAP / 2, NARROWEST)
        self.foot_letters = int((self._width - GAP) / FOOT_LETTER)

    def whole(self) -> StillFigure:
        layout = self._layout
        return self.figure(
            len(layout.steps) - 1, layout.headline, wrap(drawable(layout.note), self.foot_letters)
        )

    def heading(self, text: str) -> str:
        return fill(drawable(text), int((self._width - GAP) / HEADING_LETTER), break_on_hyphens=False)

    def figure(self, step: int, heading: str, foot: list[str], heading_lines: int = 0) -> StillFigure:
        """The story as far as a step. Later boxes are outlines."""
        layout, heading = self._layout, self.heading(heading)
        top = -0.25 - HEADING_LINE * max(heading_lines, heading.count("\n") + 1)
        bottom = self._tops[-1] + ROW_GAP + FOOT_LINE * len(foot)
        figure = StillFigure(
            layout.headline, self._inputs, figsize=(self._width, bottom - top), dpi=SCREEN_DPI, layout="none"
        )
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self._width), ylim=(bottom, top))
        axes.set_axis_off()
        _write(axes, GAP / 2, top + 0.15, heading, size=14, weight="bold", ha="left", va="top")
        for title, left, following in zip(layout.columns, self._lefts, self._lefts[1:]):
            _write(axes, (left + following - GAP) / 2, 0.2, title, size=12, weight="bold")
        for box in layout.boxes:
            self._box(axes, box, box.since <= step)
        for source, target in layout.arrows:
            if layout.boxes[target].since <= step:
                self._arrow(axes, layout.boxes[source], layout.boxes[target])
        for row, line in enumerate(foot, start=1):
            _write(
                axes, GAP / 2, self._tops[-1] + row * FOOT_LINE, line, size=11, family=MONOSPACED, ha="left"
            )
        return figure

    def _spot(self, box: KeyBox) -> tuple[float, float, float]:
        """Its left, its right, and its middle from top to bottom."""
        middle = (self._tops[box.row] + self._tops[box.row + box.rows]) / 2
        return self._lefts[box.column], self._lefts[box.column + 1] - GAP, middle

    def _box(self, axes: Axes, box: KeyBox, is_shown: bool) -> None:
        left, right, middle = self._spot(box)
        top, centre, colour = middle - _height(box) / 2, (left + right) / 2, self._layout.colour
        frame = FancyBboxPatch((left, top), right - left, _height(box), "round,pad=0,rounding_size=0.08")
        axes.add_artist(frame)
        if not is_shown:
            frame.set(facecolor="none", edgecolor=EDGES[""], linestyle="--")
            return
        is_coloured = box.kind == "combined" and not box.mark
        face = colour if is_coloured else "none" if box.mark or box.kind == "result" else TINT
        frame.set(facecolor=face, edgecolor=EDGES[box.mark], linewidth=3 if box.mark else 1)
        y, ink = top + (PADDING + LINE) / 2, INK if is_coloured else rcParams["text.color"]
        if box.title:
            _write(axes, centre, y, box.title, size=12, color=ink)
        for row, line in enumerate(box.lines, start=bool(box.title)):
            _write(axes, centre, y + row * LINE, line, size=13.5, family=MONOSPACED, color=ink)
        for row, (line, words) in enumerate(zip(box.lines, box.words)):
            for start, stop in words:
                x = centre + _inches(line[:start]) - _inches(line) / 2
                corner, width = (x - 0.02, y + (row - 0.45) * LINE), _inches(line[start:stop]) + 0.04
                axes.add_artist(Rectangle(corner, width, 0.9 * LINE, facecolor=(colour, WORD_OPACITY)))

    def _arrow(self, axes: Axes, source: KeyBox, target: KeyBox) -> None:
        """It keeps to its own row until the last gap, and so passes behind no box."""
        (_, x, y), (to_x, _, to_y) = self._spot(source), self._spot(target)
        path = Path([(x, y), (to_x - GAP, y), (to_x - 0.02, to_y)])
        axes.add_artist(
            FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=14, color=PLAIN, zorder=0)
        )


def _write(axes: Axes, x: float, y: float, text: str, **look: Any) -> None:
    look = {"ha": "center", "va": "center", "family": FONT, **look}
    axes.text(x, y, drawable(text), parse_math=False, usetex=False, **look)


def _row_heights(layout: KeyLayout) -> list[float]:
    heights = [0.0] * max(box.row + box.rows for box in layout.boxes)
    for box in sorted(layout.boxes, key=lambda box: box.rows):
        rows = range(box.row, box.row + box.rows)
        lacking = max(0, _height(box) + ROW_GAP - sum(heights[row] for row in rows))
        for row in rows:
            heights[row] += lacking / box.rows
    return heights


def _inches(text: str) -> float:
    return LETTER * len(drawable(text))


def _width(box: KeyBox) -> float:
    return 2 * PADDING + max(0.85 * _inches(box.title), *map(_inches, box.lines))


def _height(box: KeyBox) -> float:
    return PADDING + LINE * (len(box.lines) + bool(box.title))
