"""Two columns of a CSV or TSV file, as the input of a job."""

import os
import re
import unicodedata
from collections.abc import Iterator
from itertools import compress
from numbers import Integral
from pathlib import Path
from typing import Literal

from ..errors import SimulatorError
from ..limits import DEFAULT_LIMITS, Limits
from ..wording import amount, brief
from .inputs import InputFile, load
from .table_numbers import OTHER_MARK, NumberColumn, is_number, plain
from .table_rows import Table, find_header, first_row, without_header

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
TOTALS = re.compile(
    r"((grand|sub|overall)\W?)?(total[es]?( result)?|sum(me|a)?|gesamt(ergebnis)?|average):?", re.IGNORECASE
)


class TableText(str):
    """A str that remembers its file, so that no export is saved over that."""

    path: Path | None = None


def read_table(
    path: str | os.PathLike[str] | InputFile,
    key: str | int,
    value: str | int,
    *,
    encoding: str = "utf-8",
    separator: str | None = None,
    decimal: str | None = None,
    as_typed: bool = False,
    empty: Literal["refuse", "skip", "keep"] = "refuse",
    limits: Limits = DEFAULT_LIMITS,
) -> str:
    """Read two columns of a CSV or TSV file, as `key<TAB>value` lines to pass to `simulate`.

    Args:
        path: The file. It may be compressed, with a name that ends in `.gz`.
        key: The name of the keys' column or, in a file with no header, its position, counted from 0.
        value: The name or position of the values' column.
        encoding: The file's encoding. Excel often writes `"cp1252"` or `"utf-16"`.
        separator: The mark between columns. You need it only if the file leaves that in doubt.
        decimal: The decimal mark, `"."` or `","`. You need it only if the file leaves that in doubt.
        as_typed: `True` leaves the values as they are. Otherwise numbers are rewritten for `float` to read.
        empty: Whether to `"refuse"`, `"skip"` or `"keep"` a row that lacks its key or its value.
        limits: Its `input_bytes` caps the size of the file, and its `memory_bytes` that of the result.

    Examples:
        >>> from pathlib import Path
        >>> from simulator import read_table
        >>> _ = Path("sales.csv").write_text("Item;Shop;Amount\\ntea;north;1.234,50\\njam;south;12\\n")
        >>> read_table("sales.csv", key="item", value="amount")
        'tea\\t1234.50\\njam\\t12\\n'
    """
    _check_options(key, value, separator, decimal, empty)
    file = open_table(path, encoding, limits)
    if isinstance(key, str):
        table = _table_with(file, [key, str(value)], separator)
    else:
        table = without_header(file, separator)
    numbers, pieces = NumberColumn(value, table.separator), []
    for rows, keys, values in _pairs(table, key, value, empty):
        if not as_typed:
            numbers.see(rows, values)
        # Held as bytes, since a str for each cell takes too much memory.
        pieces.append(("\n".join(keys).encode(), "\n".join(values).encode()))
    mark = None if as_typed else numbers.decimal(decimal)
    if any(table.names) and mark and pieces and TOTALS.fullmatch(keys[-1]) and is_number(values[-1]):
        raise SimulatorError(
            f"Row {rows[-1]:,} of {file.name}, {brief(keys[-1])}, looks like a row of totals, which would "
            "count everything twice. Delete it or, if it is data, pass as_typed=True."
        )
    source, lines = file.path, bytearray()
    del file, table
    while pieces:
        firsts, seconds = (column.decode().split("\n") for column in pieces.pop(0))
        lines += "\n".join(map("\t".join, zip(firsts, plain(seconds, mark) if mark else seconds))).encode()
        lines += b"\n"
    # One emoji makes Python spend four bytes on every character of a str, and it is copied once.
    widest = 1 if lines.isascii() else 4 if re.search(b"[\xf0-\xf4]", lines) else 2
    limits.enforce("memory_bytes", (2 * widest + 1) * len(lines), "bytes of memory needed", "Use fewer rows.")
    text = TableText(lines, "utf-8")
    text.path = source
    return text


def refuse_spreadsheet(name: str) -> None:
    if name.lower().endswith(SPREADSHEETS):
        raise SimulatorError(
            f'{name} is a spreadsheet, not text. Open it, save the sheet as "CSV UTF-8", and use that file.'
        )


def open_table(path: object, encoding: str, limits: Limits = DEFAULT_LIMITS) -> InputFile:
    if isinstance(path, InputFile):
        return path
    if not isinstance(path, str | os.PathLike) or "\n" in str(path):
        raise SimulatorError(f'{brief(path)} is not the name of a file. Pass one, such as "sales.csv".')
    if (Path(path).suffix.lower(), encoding) != (".xls", "utf-16"):  # Blackboard gives such text that name.
        refuse_spreadsheet(Path(path).name)
    if os.path.isdir(os.path.expanduser(path)):
        raise SimulatorError(f"{path} is a folder. Name one table in it at a time.")
    return load(Path(path), encoding, limits)[0]


def _table_with(file: InputFile, names: list[str], separator: str | None) -> Table:
    """The table whose header has all these names."""
    wanted = set(map(loosely, names))
    if table := find_header(file, lambda cells: wanted <= set(map(loosely, cells)), separator):
        return table
    if not (found := first_row(file, separator)):
        raise SimulatorError(f"{file.name} holds no table. It needs a header row, and rows of data below.")
    missing = [name for name in names if loosely(name) not in map(loosely, found)]
    raise SimulatorError(
        f"{file.name} has no column {' or '.join(map(brief, missing))}. Its header seems to be: "
        f"{', '.join(map(brief, found[:30]))}. Use those names. If that is data, add a header row, "
        "or give positions, as in key=0, value=1."
    )


def position(table: Table, column: str | int) -> int:
    if not isinstance(column, str):
        if column >= table.width:
            raise SimulatorError(
                f"{table.file.name} has no column {column}: split at {table.separator!r}, its rows have "
                f"{amount(table.width, 'cell')}. Count from 0, or name another mark with separator=."
            )
        return column
    alike = [at for at, name in enumerate(table.names) if loosely(name) == loosely(column)]
    matches = [at for at in alike if table.names[at] == column] or alike
    if len(matches) > 1:
        raise SimulatorError(
            f"{table.file.name} has more than one column called {brief(column)}: numbers "
            f"{' and '.join(str(at + 1) for at in matches)}. Rename all but the one that you mean."
        )
    return matches[0]


def loosely(name: str) -> str:
    """Without letter case, spaces and underscores."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def _check_options(key: object, value: object, separator: object, decimal: object, empty: object) -> None:
    names = all(isinstance(column, str) and column.strip() for column in (key, value))
    if not names and not all(isinstance(at, Integral) and str(at).isdecimal() for at in (key, value)):
        raise SimulatorError(
            f"The key column is {brief(key)} and the value column is {brief(value)}. Give two names from "
            "the header or, for a file with no header, two positions, counted from 0."
        )
    if separator is not None and not (isinstance(separator, str) and re.fullmatch('[^"\r\n]+', separator)):
        raise SimulatorError(f'separator is {brief(separator)}. Make it the mark between columns, as in ";".')
    if decimal not in (None, *OTHER_MARK):
        raise SimulatorError(f'decimal is {brief(decimal)}. Make it "." or ",".')
    if empty not in ("refuse", "skip", "keep"):
        raise SimulatorError(f'empty is {brief(empty)}. Make it "refuse", "skip" or "keep".')


def _pairs(
    table: Table, key_name: str | int, value_name: str | int, empty: str
) -> Iterator[tuple[list[int], list[str], list[str]]]:
    """The rows' numbers, keys and values, a chunk at a time."""
    positions = position(table, key_name), position(table, value_name)
    names = {table.names[at].lower() for at in positions} - {""}
    for rows, chunk in table.chunks():
        keys, values = (_cells_at(table, at, rows, chunk) for at in positions)
        if empty != "keep" and not (all(keys) and all(values)):
            whole = list(map(all, zip(keys, values)))
            if empty == "refuse":
                at = whole.index(False)
                raise SimulatorError(
                    f"Row {rows[at]:,} of {table.file.name} has nothing in the column "
                    f"{brief(value_name if keys[at] else key_name)}. "
                    'Fill the cell or delete the row, or pass empty="skip" or empty="keep".'
                )
            rows = list(compress(rows, whole))
            keys, values = list(compress(keys, whole)), list(compress(values, whole))
        if not names.isdisjoint(map(str.lower, keys)):
            for row, key, value in zip(rows, keys, values):
                if {key.lower(), value.lower()} == names:
                    raise SimulatorError(f"Row {row:,} of {table.file.name} repeats the header. Delete it.")
        if rows:
            yield rows, keys, values


def _cells_at(table: Table, at: int, rows: list[int], chunk: list[list[str]]) -> list[str]:
    cells = [row[at].strip(" ") for row in chunk]
    if "".join(cells).isprintable():
        return cells
    return [_on_one_line(table, row, cell) for row, cell in zip(rows, cells)]


def _on_one_line(table: Table, row: int, cell: str) -> str:
    if "\n" in cell or "\t" in cell.strip():
        raise SimulatorError(
            f"Row {row:,} of {table.file.name} has a tab or a line break in the cell {brief(cell)}, which "
            "a key<TAB>value line cannot hold. Remove it, or close the cell's quotation marks."
        )
    return cell.strip()
