"""Which numbers belong to which job. A dump is a table of one column, and a report has one for each run."""

import re

from ...counters import FRAMEWORK
from ...errors import SimulatorError
from ...wording import brief
from .explanation import JobCounters
from .log import JobLog
from .rows import QUANTITY, WHOLE, Row, cells_of

MAP_SIDE = [name for name in FRAMEWORK if name.startswith("Map ")]
Numbers = dict[str, int]
SIDES = ["map", "reduce", "total"]
WORKED_OUT = re.compile(r"(?i)\W*(?:diff|change|delta|Δ|sav(?:ed|ing)|reduction|ratio\b|note|comment)")
RATIO = re.compile(r".*\d ?(?:%|[x×]$)|[x×] ?\d")


def jobs_in(rows: dict[str, Row], header: str, log: JobLog, label: str) -> list[JobCounters]:
    known = [row for name, row in rows.items() if name in FRAMEWORK] or list(rows.values())
    if not known:
        return [JobCounters({}, {}, log, label)]
    width = max(len(_filled(row.cells)) for row in known)
    for row in rows.values():
        if len(_filled(row.cells)) == width:
            row.cells = _filled(row.cells)
    heads = _filled(cells_of(header))[-width:]
    heads = heads if len(heads) == width > 1 else [""] * width
    if not heads[0] and all(row.may_be_thousands for row in known):
        raise _unclear(known[0])
    counted = [at for at in range(width) if _holds_counts(known, at)]
    numbers = {at: _numbers(rows, at, needed=counted[-1] + 1) for at in counted}
    # A reduce task has no map output, so a second column that has some is another job.
    if not heads[0] and len(counted) > 1 and not any(map(numbers[counted[1]].get, MAP_SIDE)):
        heads = SIDES if width == 3 and _adds_up(*numbers.values()) else ["total"] * width

    jobs = []
    for at in counted:
        if [head.lower() for head in heads[: at + 1][-3:]] == SIDES:
            maps, reduces, totals = (numbers.get(column, {}) for column in (at - 2, at - 1, at))
            sides = {name: (maps.get(name, 0), reduces.get(name, 0)) for name in totals}
            jobs.append(
                JobCounters(totals, {n: s for n, s in sides.items() if sum(s) == totals[n]}, log, label)
            )
    if jobs:
        return jobs
    runs = [at for at in counted if heads[at].lower() not in SIDES and not WORKED_OUT.match(heads[at])]
    if len(runs) == 3 and _is_difference(*(numbers[at] for at in runs)):
        runs.pop()
    if not runs:
        raise _unclear(known[0])
    if len(runs) == 1:
        return [JobCounters(numbers[runs[0]], {}, log, label)]
    # An id or a failure near a table of several runs may be that of any one.
    return [JobCounters(numbers[at], {}, JobLog(), heads[at]) for at in runs]


def _filled(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell]


def _holds_counts(rows: list[Row], at: int) -> bool:
    cells = [row.cells[at] for row in rows if at < len(row.cells)]
    return any(map(QUANTITY.fullmatch, cells)) and not any(map(RATIO.match, cells))


def _numbers(rows: dict[str, Row], at: int, needed: int) -> Numbers:
    numbers = {}
    for name, row in rows.items():
        if len(row.cells) >= needed and (whole := WHOLE.match(row.cells[at])):
            numbers[name] = int(re.sub(r"[,.' ]", "", whole[0]))
        elif name in FRAMEWORK and len(row.cells) < needed:
            raise SimulatorError(
                f"{name} has fewer numbers than other rows. Put a dash in each empty cell, and no space "
                "inside a number."
            )
        elif name in FRAMEWORK and QUANTITY.match(row.cells[at]):
            raise SimulatorError(
                f"{name} is {brief(row.cells[at])}, which is not a whole number in full. Paste it as Hadoop "
                "printed it, or leave the line out."
            )
    return numbers


def _adds_up(*columns: Numbers) -> bool:
    """The history page gives a job's own counters, such as its launched tasks, to neither side."""
    return all(sum(side.get(name, 0) for side in columns[:-1]) in (0, n) for name, n in columns[-1].items())


def _is_difference(first: Numbers, second: Numbers, third: Numbers) -> bool:
    return all(abs(first.get(name, 0) - second.get(name, 0)) == abs(third[name]) for name in third)


def _unclear(row: Row) -> SimulatorError:
    return SimulatorError(
        f"Cannot tell which number is the total of {row.spelling} in {brief(' '.join(row.cells))}. If that "
        "is one number, type only its digits. Otherwise paste the table with its header: the columns Map, "
        "Reduce and Total, or a column for each run."
    )
