"""The nth number after a name belongs to the nth run. A dump is a table of one column."""

import re

from ...counters import FRAMEWORK
from ...errors import SimulatorError
from ...wording import brief
from .explanation import JobCounters
from .log import JobLog
from .rows import AMOUNT, Row, cells_of, whole_number
from .worked_out import Cells, is_worked_out

MAP_SIDE = [name for name in FRAMEWORK if name.startswith("Map ")]
SIDES = ["map", "reduce", "total"]
RATIO = re.compile(r".*\d ?(%|[x×]$)|[x×] ?\d")
Column = dict[str, int]


def jobs_in(rows: dict[str, Row], header: str, log: JobLog) -> list[JobCounters]:
    known = [row for name, row in rows.items() if name in FRAMEWORK] or list(rows.values())
    if not known:
        return [JobCounters({}, {}, log)]
    width = max(sum(map(bool, row.cells)) for row in known)
    for row in rows.values():
        if sum(map(bool, row.cells)) == width:  # Its empty cells only line it up.
            row.cells = list(filter(None, row.cells))
    counted: dict[int, Cells] = {}
    for at in range(width):
        cells = {row.spelling: row.cells[at] for row in known if row.cells[at:]}
        if _holds_counts(list(cells.values())) and not is_worked_out(cells, list(counted.values())):
            counted[at] = cells
    columns = {at: _column(rows, at, max(counted)) for at in counted}
    heads = list(filter(None, cells_of(header)))[-width:]
    if len(heads) < width or width == 1:
        heads = _missing_heads(known, list(columns.values()), width)
    sides = [head.lower() for head in heads]
    if totals := [at for at in counted if sides[: at + 1][-3:] == SIDES]:
        tables = ([columns.get(at - back, {}) for back in (2, 1, 0)] for at in totals)
        return [JobCounters(table[-1], _sides(*table), log) for table in tables]
    if all(sides[at] in SIDES for at in columns):
        raise _unclear(known[0])
    if len(columns) == 1:
        return [JobCounters(columns[max(columns)], {}, log)]
    # An id or a failure near a table of several runs may be that of any one.
    return [JobCounters(columns[at], {}, JobLog(label=heads[at])) for at in columns]


def _holds_counts(cells: list[str]) -> bool:
    """A column of notes or ratios does not."""
    bare = (re.sub(r"( records| bytes|\.)$", "", cell) for cell in cells)
    return any(map(AMOUNT.fullmatch, bare)) and not any(map(RATIO.match, cells))


def _column(rows: dict[str, Row], at: int, last: int) -> Column:
    """Only the framework's counters are explained, so a doubt about another just leaves it out."""
    column = {}
    for name, row in rows.items():
        is_short = len(row.cells) <= last
        amount = None if is_short else AMOUNT.match(row.cells[at])
        if amount and (number := whole_number(amount[0])) is not None:
            column[name] = number
        elif name in FRAMEWORK and (amount or is_short):
            raise _unclear(row)
    return column


def _missing_heads(known: list[Row], columns: list[Column], width: int) -> list[str]:
    if width > 1 and all(row.may_be_thousands for row in known):
        raise _unclear(known[0])
    # A reduce task has no map output, so a second column that has some is another run.
    if len(columns) < 2 or any(columns[1].get(name) for name in MAP_SIDE):
        return [""] * width
    if width == len(columns) == 3 and all(
        name in _sides(*columns) for name in columns[1] if name in FRAMEWORK
    ):
        return SIDES
    raise _unclear(known[0])


def _sides(maps: Column, reduces: Column, totals: Column) -> dict[str, tuple[int, int]]:
    """The history page gives a job's own counters, such as its launched tasks, to neither side."""
    shares = {name: (maps.get(name, 0), reduces.get(name, 0)) for name in totals}
    return {name: both for name, both in shares.items() if sum(both) == totals[name]}


def _unclear(row: Row) -> SimulatorError:
    return SimulatorError(
        f"Cannot read {row.spelling} from {brief(' '.join(row.cells).strip())}: it is not a whole number in "
        "full, or it is unclear which number is the total. Type every digit of each number, as in 25312392 "
        "and not 25 M. If this is a table, give it a header that says Map, Reduce and Total or names the "
        "runs, and put a dash in each empty cell."
    )
