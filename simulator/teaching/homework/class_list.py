"""The students in a class list: one to a line, or a table as a learning platform exports it."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ...errors import SimulatorError
from ...files.inputs import InputFile
from ...files.table_rows import SPACES, Table, find_header, first_row, text_lines
from ...files.tables import loosely, position, table_with
from ...wording import brief
from .class_files import full_rows
from .problems import plain_seed

# Headers without their case, spaces and punctuation. Students know their university's ids, not a platform's.
IDS = [
    r"sis(user)?id|sid|(student|matriculation)(id(number)?|number|no)|idnumber",
    r"(user)?id",
    r"netid|(sis)?login(id)?|username",
    r"email(address)?",
]
FULL_NAME = r"(student|full)?names?|students?"
FIRST_NAME, LAST_NAME = r"(first|given|fore|vor)names?", r"(last|family|sur|nach)name"
NO_STUDENT = re.compile(r"points possible|student, test|test student|(overall|group) average", re.IGNORECASE)
"""The names in rows that platforms add."""
SEVERAL_CELLS = re.compile(r"[\t;|]|,\S|,.*,|\d,|,\s*\d|,.*@")
"""The comma of "Lovelace, Ada" does not part two cells."""
TITLE_LINES = 10


class Student(NamedTuple):
    seed: str
    """As typed in the list."""
    name: str = ""
    """If the list has that beside the seed."""
    ids: tuple[str, ...] = ()
    """Any id, user name and email that the list has."""


def read_class_list(file: InputFile, column: str | None) -> list[Student]:
    """Each student once. It prints which column is used, and each row that is left out."""
    first = first_row(file)
    table = find_header(file, first.__eq__) if sum(map(bool, first)) > 1 else None
    if table and table.separator != SPACES and (column or headed(first, *IDS, FULL_NAME, FIRST_NAME)):
        listed = _from_table(table_with(file, [column]) if column else table, column)
    else:
        listed = _from_lines(file, column)
    students: dict[str, Student] = {}
    for student in listed:
        earlier = students.setdefault(plain_seed(student.seed), student)
        if plain_seed(earlier.name) != plain_seed(student.name):
            raise SimulatorError(
                f"{brief(student.name)} and {brief(earlier.name)} share {brief(student.seed)}, so they would "
                f"get the same problem. Fix that in {file.name}, or choose another column with --column."
            )
        if earlier is not student:
            print(f"{student.seed!r} is listed again, and gets one problem. Two students need two seeds.")
    if not students:
        raise SimulatorError(f"{file.name} names no students. Put one name or id on each line.")
    return list(students.values())


def headed(headers: Iterable[str], *patterns: str) -> list[str]:
    """The headers that match, in the order of the patterns."""
    bare = {header: re.sub(r"\W", "", loosely(header)) for header in headers}
    return [header for pattern in patterns for header in bare if re.fullmatch(pattern, bare[header])]


def name_headers(headers: Iterable[str]) -> list[str]:
    """The columns that spell a student's name, first name first."""
    first, last = headed(headers, FIRST_NAME)[:1], headed(headers, LAST_NAME, FULL_NAME)[:1]
    return first + last if first else headed(headers, FULL_NAME, LAST_NAME)[:1]


def joined(cells: Mapping[str, str], headers: Iterable[str]) -> str:
    return " ".join(" ".join(cells.get(header, "") for header in headers).split())


def _from_table(table: Table, column: str | None) -> list[Student]:
    where, ids, names = table.file.name, headed(table.names, *IDS), name_headers(table.names)
    choices = [[table.names[position(table, column)]]] if column else [[header] for header in ids]
    choices = choices or [headed(table.names, FULL_NAME)[:1] or names]
    used = {header: position(table, header) for header in (*ids, *names, *choices[0])}
    rows = {}
    for row, cells in full_rows(table):
        named = {header: cells[at].strip() for header, at in used.items()}
        name = joined(named, names)
        if joined(named, used) and not NO_STUDENT.fullmatch(name):
            rows[row] = named
        else:
            print(f"Row {row:,} of {where} is no student, and is left out: {brief(name or ' '.join(cells))}.")
    gaps = [next((row for row in rows if not joined(rows[row], choice)), None) for choice in choices]
    if all(gaps):
        who = joined(rows[gaps[0] or 0], names)
        raise SimulatorError(
            f"{brief(who) if who else f'Row {gaps[0]:,}'} has no {brief(choices[0][0])} in {where}. "
            "Fill it in, or choose another column with --column."
        )
    seeds = choices[gaps.index(None)]
    why = f", because row {gaps[0]:,} has no {choices[0][0]!r}" if gaps[0] else ""
    print(f"The seeds are the column {' and '.join(map(repr, seeds))} of {where}{why}.")
    if again := [row for row in rows if loosely(joined(rows[row], seeds)) == loosely(" ".join(seeds))]:
        raise SimulatorError(
            f"Row {again[0]:,} of {where} repeats the header {brief(' '.join(seeds))}. Delete that row or, "
            "if the first row is a student, add a header."
        )
    beside = names if names != seeds else []
    return [
        Student(joined(row, seeds), joined(row, beside), tuple(row[id] for id in ids))
        for row in rows.values()
    ]


def _from_lines(file: InputFile, column: str | None) -> list[Student]:
    lines = [_only_cell(file, line) for line in text_lines(file)]
    if column:
        headers = [line for line in lines if loosely(line) == loosely(column)]
    else:
        headers = [line for at, line in enumerate(lines[:TITLE_LINES]) if _is_header(line, lines[:at])]
    if column and not headers:
        raise SimulatorError(f"{file.name} has no header {brief(column)}. Check it, or leave out --column.")
    start = lines.index(headers[0]) + 1 if headers else 0
    above = f", below the heading {', '.join(map(brief, filter(None, lines[:start])))}" if start else ""
    print(f"The seeds are the lines of {file.name}{above}.")
    return [Student(line) for line in lines[start:] if line]


def _is_header(line: str, above: list[str]) -> bool:
    """In doubt it is a student: a spare row in the key does less harm than a missing one."""
    if not headed([line], *IDS, FULL_NAME) or line in ("Sid", "sid"):
        return False
    under_title = all(" " in title for title in above if title) and not headed([line], "student")
    return not any(above) or (under_title and (not above[-1] or (" " in line and len(above) == 1)))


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
