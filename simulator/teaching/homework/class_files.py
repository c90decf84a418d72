"""What the two commands for a class share: their options, their files, and how a column is found."""

import re
from argparse import ArgumentParser
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import SimulatorError
from ...files.inputs import InputFile
from ...files.saving import save
from ...files.table_rows import Table, text_lines
from ...files.tables import loosely, open_table
from ...wording import brief

# Headers without their case, spaces and punctuation. Students know their university's ids, not a platform's.
IDS = [
    r"sis(user)?id|sid|(student|matriculation)(id(number)?|number|no)|idnumber|orgdefinedid",
    r"(user)?id",
    r"netid|(sis)?login(id)?|username",
    r"email(address)?",
]
FULL_NAME = r"(student|full)?names?|students?"
FIRST_NAME, LAST_NAME = r"(first|given|fore|vor)names?", r"(last|family|sur|nach)name"
ENDS_EARLY = re.compile(r'(?i)[,;\t]"?missing"?[,;\t]*$|^\W*points possible')
"""Rows that Gradescope and Canvas may cut short. In any other, cells may have slipped sideways."""


def command_line(name: str, description: str, reads: str, writes: str) -> ArgumentParser:
    parser = ArgumentParser(prog=f"combiner-lab {name}", description=description)
    parser.add_argument("input", type=Path, metavar=reads)
    parser.add_argument("output", type=Path, nargs="?", default=writes, help=f"default: {writes}")
    parser.add_argument("--course", help="the name that students pass as homework(seed, course=...)")
    parser.add_argument("--column", metavar="HEADER", help="the column that holds the seeds")
    parser.add_argument("--encoding", default="utf-8", help="if it is not UTF-8, such as cp1252 or utf-16")
    parser.add_argument("--overwrite", action="store_true", help="replace files that hold something else")
    return parser


def open_export(path: Path, encoding: str, option: str = "--encoding") -> InputFile:
    """Blackboard's .xls is UTF-16 text."""
    try:
        return open_table(path, "utf-16" if path.suffix.lower() == ".xls" else encoding)
    except SimulatorError as error:
        raise SimulatorError(str(error).replace('encoding="', f'{option} "')) from None


def rows_of(table: Table) -> dict[int, dict[str, str]]:
    """Each row's cells by header, under the row's number."""
    lines = [line.rstrip("\n") for line in text_lines(table.file)]
    for at, line in enumerate(lines):
        if ENDS_EARLY.search(line):
            cells = re.sub('"[^"]*"', "", line).split(table.separator)
            lines[at] += table.separator * (len(table.names) - len(cells))
    table = table._replace(file=replace(table.file, data="\n".join(lines).encode()))
    mark = "#" if "OrgDefinedId" in table.names else ""  # Brightspace puts it before each id.
    numbered = (pair for chunk in table.chunks() for pair in zip(*chunk))
    rows = {row: (cell.strip().removeprefix(mark) for cell in cells) for row, cells in numbered}
    return {row: dict(zip(table.names, cells)) for row, cells in rows.items()}


def column(headers: list[str], text: str, where: str) -> str:
    """The only header that is this text or, failing that, the only one that holds it."""
    holding = [header for header in headers if loosely(text) in loosely(header)]
    found = [header for header in holding if loosely(header) == loosely(text)] or holding
    if len(found) != 1:
        raise SimulatorError(
            f"{where} has {'more than one' if found else 'no'} column {brief(text)}. Name a header that only "
            f"one column has. These were found: {', '.join(map(brief, found or headers)) or 'none'}."
        )
    return found[0]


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


def write_files(files: Sequence[tuple[Path, bytes]], inputs: Sequence[InputFile], overwrite: bool) -> None:
    """Checks them all before it writes any."""
    taken = {file.path for file in inputs}
    for path, data in files:
        if (target := path.expanduser().resolve()) in taken:
            raise SimulatorError(f"{path} is named twice. Give different files to read and to write.")
        if not overwrite and target.is_file() and target.read_bytes() != data:
            raise SimulatorError(f"{path} exists and holds something else. Name another, or add --overwrite.")
        taken.add(target)
    for path, data in files:
        save(path, data, inputs)
