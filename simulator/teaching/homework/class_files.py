"""The options and files of the two commands for a class: its answer key, and its marks."""

import csv
import re
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from dataclasses import replace
from io import StringIO
from pathlib import Path

from ...errors import SimulatorError
from ...files.inputs import InputFile
from ...files.saving import save
from ...files.table_rows import Table, text_lines
from ...files.tables import open_table

ENDS_EARLY = re.compile(r'(?i)[,;\t]"?missing"?[,;\t]*$|^\W*points possible')
"""Rows that Gradescope and Canvas may cut short. In any other, cells may have slipped sideways."""


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--course", help="the name that students pass as homework(seed, course=...)")
    parser.add_argument("--column", metavar="HEADER", help="the column that holds the seeds")
    parser.add_argument("--encoding", default="utf-8", help="if it is not UTF-8, such as cp1252 or utf-16")
    parser.add_argument("--overwrite", action="store_true", help="replace files that hold something else")


def open_export(path: Path, encoding: str, option: str = "--encoding") -> InputFile:
    """Blackboard's .xls is UTF-16 text."""
    try:
        return open_table(path, "utf-16" if path.suffix.lower() == ".xls" else encoding)
    except SimulatorError as error:
        raise SimulatorError(str(error).replace('encoding="', f'{option} "')) from None


def full_rows(table: Table) -> list[tuple[int, list[str]]]:
    lines = [line.rstrip("\n") for line in text_lines(table.file)]
    for at, line in enumerate(lines):
        if ENDS_EARLY.search(line):
            cells = re.sub('"[^"]*"', "", line).split(table.separator)
            lines[at] += table.separator * (len(table.names) - len(cells))
    return list(table._replace(file=replace(table.file, data="\n".join(lines).encode())).rows())


def as_csv(rows: Sequence[Mapping[str, object]]) -> bytes:
    text = StringIO()
    csv.writer(text).writerows([rows[0].keys(), *(map(_as_text, row.values()) for row in rows)])
    return text.getvalue().encode("utf-8-sig")  # Without the BOM, Excel garbles accents.


def write_files(files: Sequence[tuple[Path, bytes]], inputs: Sequence[InputFile], overwrite: bool) -> None:
    """Checks them all before it writes any."""
    taken = {file.path for file in inputs}
    for path, data in files:
        if (target := path.expanduser().resolve()) in taken:
            raise SimulatorError(f"{path} is named twice. What is read and written must be different files.")
        if not overwrite and target.is_file() and target.read_bytes() != data:
            raise SimulatorError(f"{path} exists and holds something else. Name another, or add --overwrite.")
        taken.add(target)
    for path, data in files:
        save(path, data, inputs)


def _as_text(cell: object) -> object:
    """A spreadsheet would run such a cell as a formula."""
    return f"'{cell}" if str(cell).startswith(("=", "+", "-", "@")) else cell
