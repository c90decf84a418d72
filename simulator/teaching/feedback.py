"""What a student is told about an answer."""

from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent, indent
from typing import Literal

from ..views import html, theme

LOOKS = {
    "right": ("Right.", theme.RIGHT),
    "wrong": ("Not yet.", theme.WRONG),
    "blank": ("Your turn.", theme.PLAIN),
}
CODE_INDENT = "    "


class Mistake(Exception):
    """What is wrong with an answer, in paragraphs for the student. Empty ones are left out."""

    def __init__(self, *paragraphs: str) -> None:
        super().__init__("\n".join(filter(None, paragraphs)))


def as_code(*lines: str) -> str:
    """A part of a message that is shown as a block of code."""
    return indent("\n".join(lines), CODE_INDENT)


@dataclass(frozen=True, repr=False)
class Feedback:
    """True only if the answer is right, so `assert feedback, feedback` is a test."""

    status: Literal["right", "wrong", "blank"]
    message: str

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{LOOKS[self.status][0]} {self.message}"

    def _repr_html_(self) -> str:
        title, colour = LOOKS[self.status]
        parts: list[str] = []
        for is_code, group in groupby(self.message.splitlines(), lambda line: line.startswith(CODE_INDENT)):
            lines = list(group)
            parts += [html.code_block(dedent("\n".join(lines)))] if is_code else map(html.paragraph, lines)
        return html.panel(title, *parts, colour=colour)
