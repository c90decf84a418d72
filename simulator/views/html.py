"""The one HTML builder. All text stays text.

GitHub drops every style, so each mark is made in words or signs as well.
"""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import repeat
from typing import NamedTuple

from .theme import INK, MARKED, PLAIN

NO_MATH = "tex2jax_ignore mathjax_ignore"
"""Without these classes, Jupyter sets whatever stands between two $ signs as a formula."""


class Cell(NamedTuple):
    text: str = ""
    code: bool = False
    """For the user's own text: MathJax leaves code alone, wherever the table is shown."""
    right: bool = False
    bold: bool = False
    colour: str = ""
    mark: str = ""
    """Follows the text, and tints the cell."""
    tint: str = MARKED
    under: str = ""
    span: int = 1

    def __str__(self) -> str:
        return f"{self.text} {self.mark}".rstrip()


def panel(title: str, *parts: str, colour: str = PLAIN) -> str:
    """The parts are HTML, from the functions below."""
    style = f"border-left:4px solid {colour};padding:2px 12px;margin:6px 0;max-width:62em"
    style += ";overflow-wrap:break-word"  # "anywhere" would also break the numbers in its tables.
    heading = f'<p style="font-size:1.15em;margin:6px 0"><b>{escape(title)}</b></p>'
    return f'<div class="{NO_MATH}" style="{style}">{heading}{"".join(parts)}</div>'


def paragraph(text: str, lead: str = "") -> str:
    bold = f"<b>{escape(lead)}</b> " if lead else ""
    return f'<p class="{NO_MATH}" style="margin:6px 0">{bold}{escape(text)}</p>'


def folded(title: str, html: str) -> str:
    return f'<details style="margin:6px 0"><summary>{escape(title)}</summary>{html}</details>'


def code_block(text: str) -> str:
    wrapping = "white-space:pre-wrap;word-break:normal;overflow-wrap:anywhere"
    style = f"margin:6px 0;padding:6px 10px;background:#8882;{wrapping}"
    return f'<pre style="{style}">{escape(text)}</pre>'


def table(heads: Sequence[Sequence[Cell]], rows: Sequence[Sequence[Cell]]) -> str:
    # A column leaves room for its marks in every row, so that its numbers stay in line.
    room = [max(len(cell.mark) for cell in column) for column in zip(*rows)]
    head = "".join(_row("th", row, room if len(row) == len(room) else repeat(0)) for row in heads)
    body = "".join(_row("td", row, room) for row in rows)
    style = "font-size:14px;margin:0 0 6px 0;border-collapse:collapse;table-layout:auto"
    html = f'<table style="{style}"><thead>{head}</thead><tbody>{body}</tbody></table>'
    return f'<div style="overflow:auto;max-width:100%">{html}</div>'


def code(text: str, colour: str = "") -> str:
    chip = f"background-color:{colour};color:{INK};padding:1px 8px;border-radius:9px"
    plain = "background-color:transparent;color:inherit;padding:0"
    return f'<code style="font-size:14px;white-space:pre;{chip if colour else plain}">{escape(text)}</code>'


def _row(tag: str, cells: Sequence[Cell], room: Iterable[int]) -> str:
    return f"<tr>{''.join(_cell(tag, cell, letters) for cell, letters in zip(cells, room))}</tr>"


def _cell(tag: str, cell: Cell, room: int) -> str:
    html = code(cell.text, cell.colour) if cell.code else escape(cell.text)
    style = f"padding:3px 8px;max-width:none;text-align:{'right' if cell.right else 'left'};"
    if room:
        style += "padding-left:24px;"
        mark = f" {escape(cell.mark)}".rstrip().replace(" ", "&nbsp;")
        html += f'<span style="display:inline-block;width:{9 * room + 8}px">{mark}</span>'
    if cell.bold or cell.mark:
        html = f"<b>{html}</b>"
    if cell.under:
        html += f'<br><span style="font-size:13px;font-weight:normal;opacity:0.8">{escape(cell.under)}</span>'
    if cell.right:
        style += "white-space:nowrap;"
    if cell.mark:
        style += f"background-color:{cell.tint};"
    span = f' colspan="{cell.span}"' if cell.span > 1 else ""
    return f'<{tag}{span} style="{style}">{html}</{tag}>'
