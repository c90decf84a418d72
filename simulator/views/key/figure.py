"""A still picture of one key, from its input lines to its result."""

from __future__ import annotations

from io import BytesIO
from itertools import accumulate
from textwrap import fill, wrap
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch
from matplotlib.path import Path
from PIL import Image

from ...run import Run
from ..keys import RunKeys
from ..still_figure import FONT, StillFigure, drawable
from ..theme import INK, OTHER, RIGHT, WRONG
from .layout import MOST_LISTED, Box, KeyLayout, key_layout, keyless_layout

# In inches. Boxes hold monospaced text, so their sizes follow from counting letters.
LETTER, LINE, PADDING, GAP, ROW_GAP, NARROWEST = 0.111, 0.24, 0.13, 0.5, 0.16, 7
HEADING_LETTER, HEADING_LINE = 0.135, 0.27
MONOSPACED = [f"{FONT} Mono", FONT]
PALE, EDGES = "#F3F4F6", {"": "#9AA0A8", "right": RIGHT, "wrong": WRONG}
SCREEN_DPI = 80


def lineage_figure(run: Run, key: Any) -> StillFigure:
    """A matplotlib figure of all that happened to one key. `figure.save("the.png")` keeps it for a slide."""
    layout, colour = followed(run, [key])
    return Drawing(run, layout, colour, [layout.headline]).figure


def layout_still(run: Run, layout: KeyLayout, colour: str, event: int | None = None) -> bytes:
    step = layout.step_at(len(run.trace) if event is None else event)
    heading = layout.headline if step == len(layout.steps) - 1 else layout.steps[step].caption
    drawing, png = Drawing(run, layout, colour, [heading]), BytesIO()
    drawing.show(step, heading)
    drawing.image().quantize(128, Image.Quantize.MAXCOVERAGE).save(png, "png")
    return png.getvalue()


def followed(run: Run, follow: Any, most_listed: int | None = MOST_LISTED) -> tuple[KeyLayout, str]:
    """The layout and colour of the first key in `follow`, or else of the commonest wrong one."""
    run_keys = RunKeys(run)
    keys = run_keys.to_follow(follow) or run_keys.most_telling(1)
    if not keys:
        return keyless_layout(run), OTHER
    return key_layout(run, keys[0], most_listed), run_keys.colours[keys[0]]


class _Spot(NamedTuple):
    left: float
    right: float
    middle: float


class Drawing:
    """A layout as a figure, with room above it for any of some headings. It starts with the last one."""

    def __init__(self, run: Run, layout: KeyLayout, colour: str, headings: list[str]) -> None:
        self._layout, self._colour = layout, colour
        widths = [
            max(LETTER * len(title), *(_width(box) for box in layout.boxes if box.column == column))
            for column, title in enumerate(layout.columns)
        ]
        self._lefts = list(accumulate([width + GAP for width in widths], initial=GAP / 2))
        self.width = max(self._lefts[-1] - GAP / 2, NARROWEST)
        self.top = 0.25 + HEADING_LINE * max(self._filled(heading).count("\n") + 1 for heading in headings)
        tops = list(accumulate(_row_heights(layout), initial=self.top + 0.4))
        note = wrap(layout.note, int((self.width - GAP) / LETTER))
        self.height = tops[-1] + ROW_GAP / 2 + LINE * len(note)
        self.figure = StillFigure(
            layout.headline, run.inputs, figsize=(self.width, self.height), dpi=SCREEN_DPI
        )
        self._axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        self._axes.set_axis_off()
        heading = self._filled(headings[-1])
        self._heading = self.write(GAP / 2, 0.15, heading, size=14, weight="bold", ha="left", va="top")
        self._titles = [
            self.write(left + width / 2, self.top + 0.2, title, size=12, weight="bold")
            for title, left, width in zip(layout.columns, self._lefts, widths)
        ]
        spots = [
            _Spot(
                self._lefts[b.column],
                self._lefts[b.column + 1] - GAP,
                (tops[b.row] + tops[b.row + b.rows]) / 2,
            )
            for b in layout.boxes
        ]
        self._parts = list(map(self._box, layout.boxes, spots))
        if note:
            self._parts[-1].append(
                self.write(GAP / 2, tops[-1], "\n".join(note), size=12, ha="left", va="top")
            )
        for source, target in layout.arrows:
            self._parts[target].append(self._arrow(spots[source], spots[target]))

    def show(self, step: int | None, heading: str) -> None:
        """The story as far as a step. With None, only the heading."""
        shown = {box for each in self._layout.steps[: 0 if step is None else step + 1] for box in each.boxes}
        for number, parts in enumerate(self._parts):
            for part in parts:
                part.set_visible(number in shown)
        columns = {self._layout.boxes[number].column for number in shown}
        for column, title in enumerate(self._titles):
            title.set_visible(column in columns)
        self._heading.set_text(self._filled(heading))

    def image(self) -> Image.Image:
        pixels = BytesIO()
        self.figure.savefig(pixels, format="rgba", dpi=SCREEN_DPI)
        return Image.frombytes("RGBA", self.figure.canvas.get_width_height(), pixels.getvalue()).convert(
            "RGB"
        )

    def write(self, x: float, y: float, text: str, **look: Any) -> Any:
        look = {"ha": "center", "va": "center", "family": FONT, **look}
        return self._axes.text(x, y, drawable(text), color=INK, parse_math=False, usetex=False, **look)

    def _filled(self, heading: str) -> str:
        return fill(drawable(heading), int((self.width - GAP) / HEADING_LETTER), break_on_hyphens=False)

    def _box(self, box: Box, spot: _Spot) -> list[Artist]:
        top, centre = spot.middle - _height(box) / 2, (spot.left + spot.right) / 2
        face = (
            "white" if box.mark or box.kind == "result" else self._colour if box.kind == "combined" else PALE
        )
        look: dict[str, Any] = {
            "facecolor": face,
            "edgecolor": EDGES[box.mark],
            "linewidth": 3 if box.mark else 1,
        }
        shape = "round,pad=0,rounding_size=0.08"
        frame = FancyBboxPatch((spot.left, top), spot.right - spot.left, _height(box), shape, **look)
        parts: list[Artist] = [self._axes.add_artist(frame)]
        y = top + (PADDING + LINE) / 2
        if box.title:
            parts.append(self.write(centre, y, box.title, size=10.5))
        for number, line in enumerate(box.lines, start=bool(box.title)):
            parts.append(self.write(centre, y + number * LINE, line, size=13, family=MONOSPACED))
        return parts

    def _arrow(self, source: _Spot, target: _Spot) -> Artist:
        """It keeps to its own row until the last gap, and so passes behind no box."""
        bend = [(target.left - GAP, source.middle)] * (target.left - source.right > 1.5 * GAP)
        path = Path([(source.right, source.middle), *bend, (target.left - 0.02, target.middle)])
        return self._axes.add_artist(
            FancyArrowPatch(path=path, arrowstyle="-|>", mutation_scale=14, color="#5A6068", zorder=0)
        )


def _row_heights(layout: KeyLayout) -> list[float]:
    heights = [0.0] * layout.rows
    for box in sorted(layout.boxes, key=lambda box: box.rows):
        rows = range(box.row, box.row + box.rows)
        lacking = max(0, _height(box) + ROW_GAP - sum(heights[row] for row in rows))
        for row in rows:
            heights[row] += lacking / box.rows
    return heights


def _width(box: Box) -> float:
    return 2 * PADDING + LETTER * max(0.8 * len(drawable(box.title)), *(len(drawable(t)) for t in box.lines))


def _height(box: Box) -> float:
    return PADDING + LINE * (len(box.lines) + bool(box.title))
