"""The nth number after a name belongs to the nth run. A dump is a table of one column."""

import re

from ...counters import FRAMEWORK
from ...errors import SimulatorError
from ...wording import brief
from .explanation import JobCounters
from .log import JobLog
from .rows import AMOUNT, Row, cells_of

MAP_SIDE = [name for name in FRAMEWORK if name.startswith("Map ")]
SIDES = ["map", "reduce", "total"]
WHOLE = re.compile(r"-?(0|[1-9]\d{,19}|[1-9]\d?\d?((,\d\d)*(,\d{3})+|(\.\d{3})+|([' ]\d{3})+))")
WORKED_OUT = re.compile(r"(?i)\W*(diff|change|delta|Δ|sav(ed|ing)|reduction|ratio\b|note|comment)")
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
    counted = [at for at in range(width) if _holds_counts([row.cells[at] for row in known if row.cells[at:]])]
    columns = {at: _column(rows, at, counted[-1]) for at in counted}
    heads = list(filter(None, cells_of(header)))[-width:]
    if len(heads) < width or width == 1:
        heads = _missing_heads(known, list(columns.values()), width)
    sides = [head.lower() for head in heads]
    if totals := [at for at in counted if sides[: at + 1][-3:] == SIDES]:
        tables = ([columns.get(at - back, {}) for back in (2, 1, 0)] for at in totals)
        return [JobCounters(table[-1], _sides(*table), log) for table in tables]
    runs = [at for at in counted if sides[at] not in SIDES and not WORKED_OUT.match(heads[at])]
    if len(runs) == 3 and _is_difference(*(columns[at] for at in runs)):
        runs.pop()
    if not runs:
        raise _unclear(known[0])
    if len(runs) == 1:
        return [JobCounters(columns[runs[0]], {}, log)]
    # An id or a failure near a table of several runs may be that of any one.
    return [JobCounters(columns[at], {}, JobLog(label=heads[at])) for at in runs]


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
        if amount and WHOLE.fullmatch(amount[0]):
            column[name] = int(re.sub(r"[,.' ]", "", amount[0]))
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


def _is_difference(first: Column, second: Column, third: Column) -> bool:
    return all(abs(first.get(name, 0) - second.get(name, 0)) == abs(third[name]) for name in third)


def _unclear(row: Row) -> SimulatorError:
    return SimulatorError(
        f"Cannot read {row.spelling} from {brief(' '.join(row.cells).strip())}: it is not a whole number in "
        "full, or it is unclear which number is the total. Type all of a number's digits, and nothing else. "
        "Give a table its header (Map, Reduce and Total, or the runs), and a dash in each empty cell."
    )
