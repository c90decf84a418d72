"""A table's separator, header and rows, read with the csv module."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import compress, count, islice
from typing import NamedTuple

from ..errors import SimulatorError
from ..wording import amount, brief
from .inputs import InputFile
from .table_numbers import is_number

SEPARATORS = ["\t", "::", ";", ",", "|"]
SPACES = " "
"""Separates the columns only where nothing else does."""
TOP_ROWS = 100
CHUNK_ROWS = 500
"""Enough for checks on whole columns to pay. More would keep Python's garbage collector busy."""


class Table(NamedTuple):
    file: InputFile
    separator: str
    names: list[str]
    """The header's cells. With no header, an empty name for each column."""
    rows_above: int
    """Above the data. Rows are numbered as in a spreadsheet, so one can have several lines."""
    lines_above: int

    @property
    def width(self) -> int:
        """Up to the last column that has a name."""
        return max((at for at, name in enumerate(self.names, start=1) if name), default=len(self.names))

    def chunks(self) -> Iterator[tuple[list[int], list[list[str]]]]:
        """The rows that hold anything and their numbers, once each cell is known to be in its column."""
        width, first_of_length = self.width, dict[int, tuple[int, list[str]]]()
        for first_number, chunk in self._read():
            texts = list(map("".join, chunk))
            filled = list(map(str.strip, texts))
            numbers, rows = list(compress(count(first_number), filled)), list(compress(chunk, filled))
            all_alike = set(map(len, rows)) == {width} and "\n" not in "".join(texts)
            for number, cells in zip(numbers, rows[:1] if all_alike else rows):
                if "\n" in "".join(cells):
                    self._refuse_swallowed_rows(number, cells)
                if len(cells) < width or "".join(cells[width:]).strip():
                    raise self._misfit(number, cells)
                first_of_length.setdefault(len(cells), (number, cells))
                # A separator after every row is harmless. After some, it may hide an unquoted 1,234.
                if len(first_of_length) > 1 and max(first_of_length) > len(self.names):
                    raise self._misfit(*first_of_length[max(first_of_length)])
            yield numbers, rows

    def _read(self) -> Iterator[tuple[int, list[list[str]]]]:
        reader = _cells(islice(text_lines(self.file), self.lines_above, None), self.separator, strict=True)
        for number in count(self.rows_above + 1, CHUNK_ROWS):
            chunk: list[list[str]] = []
            try:
                chunk.extend(islice(reader, CHUNK_ROWS))
            except csv.Error as error:
                raise SimulatorError(
                    f"Row {number + len(chunk):,} of {self.file.name} has broken quotation marks or a huge "
                    f'cell ({error}). A cell that starts with " must end with one, and any " inside it must '
                    "be written twice."
                ) from None
            if not chunk:
                return
            yield number, chunk

    def _misfit(self, row: int, cells: list[str]) -> SimulatorError:
        return SimulatorError(
            f"Row {row:,} of {self.file.name} has {amount(len(cells), 'cell')}, but "
            f"{'the header has' if any(self.names) else 'most rows have'} {self.width}: "
            f"{brief(self.separator.join(cells))}. Give it one cell for each column, with quotation marks "
            f"round any that holds {self.separator!r}, or delete it if it is not data."
        )

    def _refuse_swallowed_rows(self, row: int, cells: list[str]) -> None:
        """Two stray quotation marks, such as ditto marks, make one cell of all the rows between them."""
        separator = self.separator
        for at, cell in enumerate(cells):
            lines = f'{separator * at}"{cell}"{separator * (len(cells) - at - 1)}'.split("\n")
            rows = [line.split(separator) for line in lines if line.strip()]
            if len(rows) < 2 or any(len(pieces) < self.width for pieces in rows):
                continue
            # A real note, such as an address, starts with a word and has a space after each comma.
            is_prose = cell[0].isalnum() and separator not in cell.replace(separator + " ", "")
            if not is_prose or any(is_number(piece.strip()) for pieces in rows for piece in pieces):
                raise SimulatorError(
                    f"Row {row:,} of {self.file.name} opens a quotation mark that swallows what look like "
                    "whole rows. Remove that mark, or close it on its own line. If it is a ditto mark, type "
                    "the text out. If it is all one cell, put it on one line."
                )


def find_header(
    file: InputFile, is_header: Callable[[list[str]], bool], separator: str | None = None
) -> Table | None:
    """The table under the first row that passes. That settles the separator, and what is only a title."""
    named = separator or _named_separator(file)
    for separators in [[named]] if named else [SEPARATORS, [SPACES]]:
        if found := [top for mark in separators for top in top_rows(file, mark) if is_header(top.names)]:
            return min(found, key=lambda table: (table.lines_above, -len(table.names)))
    return None


def without_header(file: InputFile, separator: str | None = None) -> Table:
    """The table in which every row is data."""
    separator, *others = [separator] if separator else _likeliest_separators(file)
    if others:
        raise SimulatorError(
            f"Either {separator!r} or {others[0]!r} could separate the columns of {file.name}. "
            f"Name the one that does, as in separator={separator!r}."
        )
    above = int(bool(_named_separator(file)))
    if not (widths := [len(top.names) for top in top_rows(file, separator)]):
        raise SimulatorError(f"{file.name} holds no table. It needs rows of data.")
    return Table(file, separator, [""] * _commonest(widths)[0], above, above)


def first_row(file: InputFile, separator: str | None = None) -> list[str]:
    """The first full row, which may be a header or data. A cell's index is its column's position."""
    rows = [top.names for top in top_rows(file, separator or _likeliest_separators(file)[0])]
    filled = [sum(map(bool, cells)) for cells in rows]
    return next((cells for cells, count in zip(rows, filled) if count >= _commonest(filled)[0]), [])


def top_rows(file: InputFile, separator: str) -> Iterator[Table]:
    """For each row near the top that holds anything, the table that has it as its header."""
    reader, above = _cells(text_lines(file), separator), int(bool(_named_separator(file)))
    with suppress(csv.Error):  # Under the wrong separator, a row can look like one huge cell.
        for row, cells in islice(enumerate(reader, start=1), above, TOP_ROWS):
            if any(names := [cell.strip() for cell in cells]):
                yield Table(file, separator, names, row, getattr(reader, "line_num", row))


def text_lines(file: InputFile) -> Iterator[str]:
    """Files that were joined end to end have a BOM at the start of each."""
    return io.TextIOWrapper(io.BytesIO(file.data.replace(BOM_UTF8, b"")), encoding="utf-8")


def _cells(lines: Iterator[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if len(separator) > 1:  # Such files know no quoting, and the csv module knows no such separator.
        return (line.rstrip("\n").split(separator) for line in lines)
    lines = map(str.strip, lines) if separator == SPACES else lines
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _named_separator(file: InputFile) -> str | None:
    """Excel lets a file's first line name the separator."""
    named = re.match(r'"?sep=([^\n"])', next(text_lines(file), ""), re.IGNORECASE)
    return named[1] if named else None


def _commonest(widths: list[int]) -> tuple[int, int]:
    """The commonest width of several cells, and how many rows have it."""
    return next(iter(Counter(width for width in widths if width > 1).most_common(1)), (1, 0))


def _likeliest_separators(file: InputFile) -> list[str]:
    """Of those that split most rows, the ones that give most rows of one width."""
    if named := _named_separator(file):
        return [named]
    split = {}
    for separator in SEPARATORS:
        rows = [top.names for top in top_rows(file, separator)]
        if (several := [cells for cells in rows if len(cells) > 1]) and 2 * len(several) >= len(rows):
            split[separator] = several
    if "\t" in split:  # Unlike the others, a tab is never part of a text.
        return ["\t"]
    if ";" in split and all(is_number(cell) for cells in split[";"] for cell in cells if "," in cell):
        split.pop(",", None)
    even = {separator: _commonest(list(map(len, rows)))[1] for separator, rows in split.items()}
    return [separator for separator in even if even[separator] == max(even.values())] or [SPACES]
