"""A CSV file that a spreadsheet shows as it was written."""

import csv
from collections.abc import Mapping, Sequence
from io import StringIO

FORMULA_STARTS = "=", "+", "-", "@"


def as_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    """The first row's keys are the header, and every row has its cells in that order."""
    text = StringIO()
    table = [list[object](rows[0]), *(list(row.values()) for row in rows)]
    csv.writer(text).writerows(map(_never_a_formula, cells) for cells in table)
    return text.getvalue().encode("utf-8-sig", "backslashreplace")  # Without the BOM, Excel garbles accents.


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(FORMULA_STARTS) else cell
