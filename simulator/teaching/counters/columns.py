"""Which numbers belong to which job. A dump is a table of one column, and a report has one for each run."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...counters import FRAMEWORK
from ...errors import SimulatorError
from ...wording import brief
from .rows import QUANTITY, WHOLE, Row

MAP_SIDE = {name for name in FRAMEWORK if name.startswith("Map ")}
SIDES = ["map", "reduce", "total"]
WORKED_OUT = re.compile(r"(?i)\W*(?:diff|change|delta|Δ|sav(?:ed|ing)|reduction|ratio\b|note|comment)")
RATIO = re.compile(r".*\d ?(?:%|[x×]$)|[x×] ?\d")


class Column(NamedTuple):
    label: str
    totals: dict[str, int]
    sides: dict[str, tuple[int, int]]


def job_columns(rows: dict[str, Row], header: Sequence[str]) -> Iterator[Column]:
    known = [row for name, row in rows.items() if name in FRAMEWORK] or list(rows.values())
    width = max((len(_filled(row.cells)) for row in known), default=0)
    table = {
        name: _filled(row.cells) if len(_filled(row.cells)) == width else row.cells
        for name, row in rows.items()
    }
    labels = _filled(header)[-width:] if len(_filled(header)) >= width > 1 else [""] * width
    counted = [at for at in range(width) if _holds_counts([table[row.name][at : at + 1] for row in known])]
    numbers = {at: _numbers(table, at, needed=counted[-1] + 1) for at in counted}
    if len(counted) > 1 and not any(labels):
        labels = _without_header(list(numbers.values()), known[0]) + labels
    by_side = [at for at in counted if [label.lower() for label in labels[: at + 1][-3:]] == SIDES]
    runs = [at for at in counted if labels[at].lower() not in SIDES and not WORKED_OUT.match(labels[at])]
    if len(runs) == 3 and _is_difference(*(numbers[at] for at in runs)):
        runs.pop()
    if known and not (by_side or runs):
        raise _unclear(known[0])
    if not known:
        yield Column("", {}, {})
    for at in by_side:
        maps, reduces, totals = (numbers.get(column, {}) for column in (at - 2, at - 1, at))
        sides = {name: (maps.get(name, 0), reduces.get(name, 0)) for name in totals}
        yield Column("", totals, {name: both for name, both in sides.items() if sum(both) == totals[name]})
    for at in [] if by_side else runs:
        yield Column(labels[at] if len(runs) > 1 else "", numbers[at], {})


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _holds_counts(column: list[list[str]]) -> bool:
    cells = [cell for one_or_none in column for cell in one_or_none]
    return any(map(QUANTITY.fullmatch, cells)) and not any(map(RATIO.match, cells))


def _numbers(table: dict[str, list[str]], at: int, needed: int) -> dict[str, int]:
    numbers = {}
    for name, cells in table.items():
        if len(cells) >= needed and (whole := WHOLE.match(cells[at])):
            numbers[name] = int(re.sub(r"[,.' ]", "", whole[0]))
        elif name in FRAMEWORK and len(cells) < needed:
            raise SimulatorError(f"{name} has fewer numbers than other rows. Put a dash in each empty cell.")
        elif name in FRAMEWORK and QUANTITY.match(cells[at]):
            raise SimulatorError(
                f"{name} is {brief(cells[at])}, which is not a whole number in full. Paste it as Hadoop "
                "printed it, or leave the line out."
            )
    return numbers


def _is_difference(first: dict[str, int], second: dict[str, int], third: dict[str, int]) -> bool:
    """Whatever language its heading is in."""
    return all(abs(first.get(name, 0) - second.get(name, 0)) == abs(third[name]) for name in third)


def _without_header(columns: list[dict[str, int]], example: Row) -> list[str]:
    """The labels that the numbers prove: no reducer has map output, so a second column with some is a job."""
    if any(columns[1].get(name) for name in MAP_SIDE):
        return []
    if len(columns) == 3 and all(
        columns[0].get(name, 0) + columns[1].get(name, 0) in (0, total) for name, total in columns[2].items()
    ):
        return SIDES
    raise _unclear(example)


def _unclear(row: Row) -> SimulatorError:
    return SimulatorError(
        f"Cannot tell which number is the total of {row.name} in {brief(' '.join(row.cells))}. Paste the "
        "table with its header: the columns Map, Reduce and Total, or a column for each run."
    )
