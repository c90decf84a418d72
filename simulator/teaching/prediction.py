"""A predict-then-run question, as HTML that works with no kernel, and even with no script."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from zlib import crc32

from ..errors import SimulatorError
from ..views import html, theme
from ..wording import brief

CHOICE_STYLE = (
    f"cursor:pointer;margin:6px 0;padding:10px 14px;border:1px solid {theme.PLAIN};border-radius:6px;"
    f"background-color:{theme.NEUTRAL};overflow-wrap:anywhere"
)

# Run All shows every output at once. So those from an unanswered prediction to the next heading are covered,
# but for errors and other predictions. Each pair of classes is JupyterLab's, then that of a converted page.
CELL, ERROR = ":is(.jp-Cell, .cell)", "[data-mime-type$=stderr], .output_error"
HEADING = ":is(.jp-MarkdownCell, .text_cell):has(h1, h2, h3, h4, h5, h6)"
# Each selector ends in a class. Otherwise the browser styles the whole notebook again at every change.
COVER = """<style>%(section)s .jp-OutputArea-child:not(:has(%(error)s)),
%(section)s .output_area:not(:has(%(error)s)) { display: none }
%(section)s .jp-OutputArea:has(.jp-OutputArea-output:not(%(error)s))::before,
%(section)s .output:has(.output_subarea:not(%(error)s))::before {
  content: "Choose an answer above, and this output will show.";
  display: block; padding: 10px var(--jp-cell-prompt-width, 0);
  font: italic 14px sans-serif; color: var(--jp-content-font-color1);
}</style>"""

# Shift+Enter after a click runs the cell again. That replaces its output, so the cell keeps the choice.
KEEP_CHOICE = """for (const choice of document.querySelectorAll("[data-prediction] > details")) {
  const cell = choice.closest(".jp-Cell") ?? choice;
  if (!choice.ontoggle && cell[choice.textContent]) choice.open = true;
  choice.ontoggle = () => (cell[choice.textContent] = choice.open);
}"""
# The cover needs its heading. JupyterLab 4.4 drops a cell that scrolls away, unless it holds a <defs>.
KEEP_HEADINGS = """addEventListener("scroll", (window.combinerLabKeepHeadings ??= () => {
  for (const cell of document.querySelectorAll(".jp-MarkdownCell:has(h1, h2, h3, h4, h5, h6)"))
    if (!cell.querySelector("defs")) cell.append(document.createElement("defs"));
}), true)"""


@dataclass(frozen=True, repr=False)
class Prediction:
    """Each choice folds its feedback away, and all of them look alike until one is opened."""

    right: str
    feedback: Mapping[str, str]
    """For each choice, what is said to a student who picks it."""
    question: str = ""

    def __post_init__(self) -> None:
        if len(self.feedback) < 2:
            raise SimulatorError("A prediction needs two choices or more.")
        if self.right not in self.feedback:
            choices = ", ".join(map(brief, self.feedback))
            raise SimulatorError(f"right is {brief(self.right)}. Make it one of the choices: {choices}.")

    def __repr__(self) -> str:
        return f"{self.question} Choose one: {' | '.join(self.feedback)}".lstrip()

    def _repr_html_(self) -> str:
        parts = html.paragraph("Choose one:", self.question) + "".join(map(self._choice, self.feedback))
        name = crc32(f"{self.question}{self.feedback}".encode())  # Two with one name would share a cover.
        attributes = f'data-prediction="{name}" class="{html.NO_MATH}" style="max-width:40em"'
        return f"<div {attributes}>{parts}</div>{_cover(name)}<script>{KEEP_CHOICE}{KEEP_HEADINGS}</script>"

    def _choice(self, choice: str) -> str:
        title, colour = ("Right.", theme.RIGHT) if choice == self.right else ("Not quite.", theme.WRONG)
        response = html.panel(title, html.paragraph(self.feedback[choice]), colour=colour)
        button = f'<summary role="button" style="{CHOICE_STYLE}">{escape(choice)}</summary>'
        return f"<details>{button}{response}</details>"


def _cover(name: int) -> str:
    waiting = f'{CELL}:has([data-prediction="{name}"]):not(:has([data-prediction="{name}"] details[open]))'
    section = f"{waiting} ~ :not({waiting} ~ {HEADING} ~ *, :has([data-prediction]))"
    return COVER % {"section": section, "error": ERROR}
