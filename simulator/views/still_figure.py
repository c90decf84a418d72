"""What the still figures share."""

import os
from collections.abc import Sequence
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font

from ..errors import SimulatorError
from ..files.inputs import InputFile
from ..files.saving import save

FONT = "DejaVu Sans"
"""It comes with matplotlib, so a figure looks the same everywhere."""
SCREEN_DPI = 80
"""At its multiples a monospaced letter takes whole pixels, so a word's place in a line is known."""


class StillFigure(Figure):
    """It follows matplotlib's style, as any figure does.

    pyplot does not know of it, so a notebook shows it once, and it is freed like any other object.
    """

    def __init__(self, description: str, inputs: Sequence[InputFile], **options: Any) -> None:
        super().__init__(**options)
        self.description, self._inputs = description, inputs

    def __repr__(self) -> str:
        return f"<Figure: {self.description}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        """Finer than it is shown, to stay sharp on a projector."""
        png = BytesIO()
        self.savefig(png, format="png", dpi=2 * SCREEN_DPI)
        return png.getvalue(), {"width": round(90 * self.get_figwidth()), "alt": self.description}

    def save(self, path: str | os.PathLike[str]) -> None:
        """As `savefig`, fine enough for a slide, but a failure leaves any earlier file whole."""
        kind, image = Path(path).suffix[1:].lower(), BytesIO()
        if kind not in self.canvas.get_supported_filetypes():
            raise SimulatorError(
                f"Cannot tell which format {os.fspath(path)} is. End it in .png, .svg or .pdf."
            )
        self.savefig(image, format=kind, dpi=3 * SCREEN_DPI)
        save(path, image.getvalue(), self._inputs)


def drawable(text: str) -> str:
    """A character that the font lacks is spelled out, not drawn as a box."""
    return "".join(c if c == "\n" or ord(c) in _characters() else ascii(c)[1:-1] for c in text)


@cache
def _characters() -> frozenset[int]:
    return frozenset(get_font(findfont(FontProperties(family=[FONT]))).get_charmap())
