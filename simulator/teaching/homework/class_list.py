"""The students in a class list: one to a line, or a table as a learning platform exports it."""

import re
from typing import NamedTuple

from ...errors import SimulatorError
from ...files.inputs import InputFile
from ...files.table_rows import SEPARATORS, Table, text_lines, top_rows
from ...files.tables import loosely
from ...wording import brief
from .class_files import FIRST_NAME, FULL_NAME, IDS, column, headed, joined, name_headers, rows_of
from .problems import plain_seed

NO_STUDENT = re.compile(r"points possible|student, test|test student|(overall|group) average", re.IGNORECASE)
SEVERAL_CELLS = re.compile(r"[\t;|]|,\S|,.*,|\d,|,\s*\d|,.*@")  # But not "Lovelace, Ada".
REWRITTEN = re.compile(r"\d([.,]\d+)?e\+\d+|\d+[.,]00?|\d{1,3}(,\d{3})+")
WHY_REWRITTEN = (
    "A spreadsheet took the id for a number, and rewrote it. Export the file again and do not save it from "
    "a spreadsheet, or import that column as text."
)


class Student(NamedTuple):
    seed: str
    name: str = ""
    """If the list has that beside the seed."""
    ids: tuple[str, ...] = ()
    """Any id, user name and email that the list has."""


def read_class_list(file: InputFile, chosen: str | None) -> list[Student]:
    """Each student once. It prints which column is used, and each row that is left out."""
    # The header is the row with the most headings that can name a student. Any rows above it are a title.
    tables = (top for mark in SEPARATORS for top in top_rows(file, mark) if sum(map(bool, top.names)) > 1)
    table = max(tables, key=lambda top: (_headings_in(top, chosen), -top.lines_above), default=None)
    listed = (
        _from_table(table, chosen) if table and _headings_in(table, chosen) else _from_lines(file, chosen)
    )
    students: dict[str, Student] = {}
    for student in listed:
        if REWRITTEN.fullmatch(plain_seed(student.seed)):
            raise SimulatorError(f"{file.name} has the id {brief(student.seed)}. {WHY_REWRITTEN}")
        earlier = students.setdefault(plain_seed(student.seed), student)
        if plain_seed(earlier.name) != plain_seed(student.name):
            raise SimulatorError(
                f"{brief(student.name)} and {brief(earlier.name)} share {brief(student.seed)}, so they would "
                f"get the same problem. Fix that in {file.name}, or choose another column with --column."
            )
        if earlier is not student:
            print(f"{student.seed!r} is listed again. If these are two students, give each their own seed.")
    if not students:
        raise SimulatorError(f"{file.name} names no students. Put one name or id on each line.")
    return list(students.values())


def _headings_in(top: Table, chosen: str | None) -> int:
    if NO_STUDENT.fullmatch(", ".join(top.names)):
        return 0
    has_chosen = chosen is not None and any(loosely(chosen) in loosely(cell) for cell in top.names)
    return sum(_is_heading(cell, top.rows_above == 1) for cell in top.names) + has_chosen


def _is_heading(cell: str, in_first_row: bool) -> bool:
    """Sid is a student, and SID an id. Below the first row, "student" is a role or a user name."""
    is_person = cell in ("Sid", "sid") or (cell in ("student", "login") and not in_first_row)
    return not is_person and bool(headed([cell], *IDS, FULL_NAME, FIRST_NAME))


def _from_table(table: Table, chosen: str | None) -> list[Student]:
    where, ids, names, rows = table.file.name, headed(table.names, *IDS), name_headers(table.names), {}
    choices = [[column(table.names, header, where)] for header in ([chosen] if chosen else ids)]
    choices = choices or [headed(table.names, FULL_NAME)[:1] or names]
    for row, cells in rows_of(table).items():
        if joined(cells, [*ids, *names, *choices[0]]) and not NO_STUDENT.fullmatch(joined(cells, names)):
            rows[row] = cells
        else:
            print(f"Row {row:,} of {where} is no student, and is left out: {brief(joined(cells, cells))}.")
    gaps = [next((row for row in rows if not joined(rows[row], choice)), 0) for choice in choices]
    lack = f"row {gaps[0]:,} has no {brief(choices[0][0])}"
    if all(gaps):
        who = brief(joined(rows[gaps[0]], names))
        raise SimulatorError(f"In {where}, {lack} for {who}. Fill it in, or choose another with --column.")
    seeds, why = choices[gaps.index(0)], f", because {lack}" if gaps[0] else ""
    for row, cells in rows.items():
        if plain_seed(joined(cells, seeds)) == plain_seed(" ".join(seeds)):
            raise SimulatorError(f"Row {row:,} of {where} repeats the header. Delete it, or add a real one.")
    print(f"The seeds are the column {' and '.join(map(repr, seeds))} of {where}{why}.")
    beside = names if names != seeds else []
    return [Student(joined(r, seeds), joined(r, beside), tuple(r[id] for id in ids)) for r in rows.values()]


def _from_lines(file: InputFile, chosen: str | None) -> list[Student]:
    lines = [_only_cell(file, line) for line in text_lines(file)]
    if chosen:  # Only a whole line will do: a part of one may be in a student's name.
        whole = [line for line in lines if plain_seed(line) == plain_seed(chosen)][:1]
        start = lines.index(column(whole, chosen, file.name)) + 1
    else:
        start = next((at + 1 for at, line in enumerate(lines[:10]) if _is_heading(line, at == 0)), 0)
    above = f", below the heading {', '.join(map(brief, filter(None, lines[:start])))}" if start else ""
    print(f"The seeds are the lines of {file.name}{above}.")
    return [Student(line) for line in lines[start:] if line]


def _only_cell(file: InputFile, line: str) -> str:
    cell = line.strip().strip("\t;,").strip()  # A spreadsheet may save empty columns too.
    if quoted := re.fullmatch(r'"((?:[^"]|"")*)"', cell):
        cell = quoted[1].replace('""', '"').strip()
    elif SEVERAL_CELLS.search(cell):
        raise SimulatorError(
            f"{file.name} has several columns, as in {brief(cell)}, none headed id, email or name. "
            "Name the one to use with --column, or add such a header."
        )
    return cell if plain_seed(cell) else ""
