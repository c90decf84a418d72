"""What a student is told about an answer."""

from dataclasses import dataclass
from typing import Literal

from ..views import html, theme

LOOKS = {
    "right": ("Right.", theme.RIGHT),
    "wrong": ("Not yet.", theme.WRONG),
    "blank": ("Your turn.", theme.PLAIN),
}


class Mistake(Exception):
    """What is wrong with an answer, in words for the student."""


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
        return html.panel(title, *map(html.paragraph, self.message.splitlines()), colour=colour)
