"""Numbers as spreadsheets write them, 1,234.5 or 1.234,5, rewritten as Python reads them."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ..errors import SimulatorError
from ..wording import brief

SPACERS = " '’\u00a0\u202f\u2009"
OTHER_MARK = {".": ",", ",": "."}


def _spelling(decimal: str) -> re.Pattern[str]:
    point, group = re.escape(decimal), f"[{OTHER_MARK[decimal]}{SPACERS}]"
    lakhs = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if decimal == "." else ""  # The Indian way: 12,34,567.
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+{lakhs})"
    return re.compile(rf"[-+−]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?", re.ASCII)


SPELLINGS = {mark: _spelling(mark) for mark in OTHER_MARK}
PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-"} | dict.fromkeys(other + SPACERS))
    for mark, other in OTHER_MARK.items()
}
SHAPE = str.maketrans("23456789", "1" * 8)
"""Cells of one shape are read alike, so each shape is looked at once."""
IP_ADDRESS = re.compile(r"\d{1,3}(?:\.\d{1,3}){3}")


class NumberColumn:
    """A whole column decides which mark is its decimal one, so `see` all of it before `decimal`."""

    def __init__(self, name: str | int, separator: str) -> None:
        self._name, self._among_commas = name, separator == ","
        self._examples: dict[str, str] = {}
        """For each of `_kinds`, the first cell of that kind."""

    def see(self, rows: Sequence[int], cells: Sequence[str]) -> None:
        shapes = "\n".join(cells).translate(SHAPE).split("\n")
        for shape in dict.fromkeys(shapes):
            for kind in _kinds(shape, self._among_commas) - self._examples.keys():
                at = shapes.index(shape)
                self._examples[kind] = f"{brief(cells[at])} in row {rows[at]:,}"

    def decimal(self, given: str | None) -> str:
        seen = self._examples
        mark = given or ("," if "shows ," in seen else ".")
        shown = None if given else seen.get(f"shows {mark}")
        misfit = seen.get(f"does not fit {mark}")
        if given and misfit:
            problem = f"has {misfit}, which does not fit decimal={given!r}. Fix that cell"
        elif shown and misfit:
            problem = f"writes numbers in two ways: {misfit}, and {shown}. Write them all in one way"
        elif shown and mark == "," and "list" in seen:
            problem = f'has {seen["list"]}, so {shown} may be a list too. Pass decimal=","'
        elif not (given or shown) and (doubt := seen.get("doubt", misfit)):
            problem = (
                f"has {doubt}, and nothing shows whether its mark sets off thousands or decimals, or "
                'makes a list. Name the decimal mark with decimal="." or decimal=",",'
            )
        else:
            return mark
        raise SimulatorError(
            f"The column {brief(self._name)} {problem} or, if the values are not numbers, pass as_typed=True."
        )


@lru_cache(maxsize=1024)
def _kinds(cell: str, among_commas: bool) -> set[str]:
    """What one cell says about its column."""
    marks = [mark for mark, spelling in SPELLINGS.items() if spelling.fullmatch(cell)]
    if not marks or IP_ADDRESS.fullmatch(cell):
        return {"list"} if "," in cell else set()
    kinds = {f"does not fit {mark}" for mark in SPELLINGS if mark not in marks}
    # Where commas separate the columns, 2,5 may be two numbers, and 1.234 has a decimal point.
    is_pair = among_commas and re.fullmatch(r"\d+,\d+", cell)
    if len(marks) == 1 and marks[0] in cell and not is_pair:
        kinds.add(f"shows {marks[0]}")
    elif re.search("[, ]" if among_commas else "[., ]", cell):
        kinds.add("doubt")
    return kinds


def is_number(cell: str) -> bool:
    return any(spelling.fullmatch(cell) for spelling in SPELLINGS.values())


def plain(cells: list[str], decimal: str) -> list[str]:
    """Cells that are not numbers stay as they are."""
    fits, table, text = SPELLINGS[decimal].fullmatch, PLAIN[decimal], "\n".join(cells)
    rewritten = text.translate(table)
    if rewritten == text:
        return cells
    if all(map(fits, set(text.translate(SHAPE).split("\n")))):
        return rewritten.split("\n")
    return [cell.translate(table) if fits(cell) else cell for cell in cells]
