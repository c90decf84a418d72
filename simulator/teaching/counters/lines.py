"""Pasted text as plain lines, with markup gone and one job's counters after another's."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from .names import BUILT_IN, built_in

SIDES_HEADER = "Map\tReduce\tTotal"
# Each choice starts with a fixed character, which lets a search skip ahead quickly.
MARKUP = r"\x1b\[[\d;]*m|\*\*|_(?<!\w_)_*|__*\b|`|</?(?:b|strong|em|code|pre)>|\u200b|\ufeff|\\(?=[_*=.$-])"
REWRITES = [
    (MARKUP, ""),
    (r"&nbsp;|[^\S\t\n ]", " "),
    ("[“”]", '"'),
    (r"\n *>[> ]*", "\n"),
    (r"│|┃|&(?<= &)|</t[dh]>\s*(?:<t[dh]\b[^<>]{0,200}>)?|<t[dh]\b[^<>]{0,200}>", "|"),
    (r"<(?i:/?(?:br|p|div|li|tr))\b[^<>]{0,200}>|\\\\(?!\S)", "\n"),
    (r"Map\s+Reduce\s+Total", f"\t{SIDES_HEADER}"),
    # Groups and counters in the history server's JSON, and in Hadoop 1's history files.
    (r'"counterGroupName"\s*:\s*"([^"]*)"(?:\s*,\s*"counter"\s*:)?', r"\n\1\n"),
    (r"\{\([^()]*\)\(([^()]*)\)", r"\n\1\n"),
    (r"\[\(([^()]*)\)\((?:\\.|[^()\\])*\)\((-?\d+)\)\]", r"\n\1=\2\n"),
]
FLAT_OBJECT = re.compile(r"\{[^{}]*\}")
QUOTING = re.compile(r"(?:[\s>|]|[-*+#•]+\s)*")
FILE_NAME = re.compile(r"((?=[^\s:]*(?:\w\.[a-z]|/|:\t))[^\s:=]+):(?=\s|\d+\W)(?i:.*records)")
TWO_HEADINGS = re.compile(r"Counters: \d+[^=\n]{1,300}Counters: \d")
JOB_CELL = re.compile(r"(?i)((?:job |run |step )?\d+) *[|\t]\s*[a-z]")
PIECE = re.compile(
    r"(?=[^\s|<>])(?:[\d/:, -]{0,30}INFO\s.{0,80}?[:-]\s+)?"
    r"\S.*?(?:=\d+(?= \D)|(?<=\S)(?=\s\s|\s?\|)(?!(?<=:)\s+\d)|$)"
)
"""What one dump puts on a line. It ends at a wide gap, unless that follows a logger or a colon."""


def readings(text: str) -> Iterator[list[str]]:
    """The lines in order, column by column for dumps side by side, or both if the text could be either."""
    text = "\n".join(text.splitlines())
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    lines = _file_by_file(FLAT_OBJECT.sub(_json_as_row, text).replace("}{", "}\n{").split("\n"))
    headed_twice = TWO_HEADINGS.search(text)
    if not headed_twice:
        yield _names_first(list(_numbered_jobs(_whole_rows(lines))))
    if headed_twice or any(line.lower().count("records") > 1 for line in lines):
        yield _whole_rows(_column_by_column(lines))


def cells_of(text: str) -> list[str]:
    """Split at the strongest separator that the text has. Empty cells stay."""
    for separator in r"\|", r"\t", r";", r"  +| (?:->|→|vs\.?|/) ", r',(?=(?:[^"]*"[^"]*"){0,20}[^"]*$)':
        if len(cells := re.split(separator, text[:2000])) > 1:
            break
    return [cell.strip(' \t"*') for cell in cells]


def _json_as_row(match: re.Match[str]) -> str:
    """The history server has an object for each counter. Taking them singly also reads a cut-off paste."""
    try:
        counter = json.loads(match[0])
    except (ValueError, RecursionError):
        return match[0]
    columns = ["mapCounterValue", "reduceCounterValue", "totalCounterValue", "value"]
    numbers = [str(counter[column]) for column in columns if column in counter]
    if not numbers or "name" not in counter:
        return match[0]
    row = "\t".join([str(counter["name"]), *numbers])
    return f"\n{SIDES_HEADER}\n{row}\n" if len(numbers) == 3 else f"\n{row}\n"


def _file_by_file(lines: list[str]) -> list[str]:
    """Given several files, grep starts each line with its file's name."""
    files = {named[1]: [f"Counters from {named[1]}"] for named in map(FILE_NAME.match, lines) if named}
    if len(files) < 2:
        return lines
    prefix, others = re.compile(rf"({'|'.join(map(re.escape, files))})[:-](?:\d+[:-](?!\d\d-))?"), []
    for line in lines:
        if named := prefix.match(line):
            files[named[1]].append(line[named.end() :])
        else:
            others.append(line)
    return others + [line for file in files.values() for line in file]


def _column_by_column(lines: list[str]) -> list[str]:
    rows = [list(PIECE.finditer(line.replace("\t", " \t").expandtabs())) for line in lines]
    counter_rows = [row for row in rows if all(BUILT_IN.search(piece[0].lower()) for piece in row)]
    width = max(map(len, counter_rows), default=0)
    last_starts = [
        max(row[at].start() for row in counter_rows if len(row) == width) for at in range(width - 1)
    ]
    columns = [["Counters for a column"] for _ in range(len(last_starts) + 1)]
    for row in rows:
        for at, piece in enumerate(row):
            columns[at if len(row) == width else bisect_left(last_starts, piece.start())].append(piece[0])
    return [line for column in columns for line in column]


def _whole_rows(lines: list[str]) -> list[str]:
    """A browser may copy a table with each cell on a line of its own."""
    rows = [""]
    for line in filter(None, (QUOTING.sub("", line, count=1) for line in lines)):
        if re.fullmatch(r"\d[\d,\s]*", line) and re.fullmatch(r"\D{1,200}(\t[\d,\s]{1,99})?", rows[-1]):
            rows[-1] += "\t" + line
        else:
            rows.append(line)
    return rows


def _numbered_jobs(lines: list[str]) -> Iterator[str]:
    """A first column that repeats its number counts jobs, and not rows."""
    numbers = [(cell := JOB_CELL.match(line)) and cell[1] for line in lines]
    numbered = any(number and number == before for before, number in pairwise(numbers))
    for before, number, line in zip([None, *numbers], numbers, lines):
        if numbered and number and number != before:
            yield f"Counters from {number}"
        yield line


def _names_first(lines: list[str]) -> list[str]:
    """Turn round a table that has a column for each counter and a row for each run."""
    turned: list[str] = []
    table: list[list[str]] = []
    for line in [*lines, ""]:
        if table and len(cells := cells_of(line)) == len(table[0]):
            table += [cells] * bool(re.search(r"\w", line))
            continue
        turned += map("|".join, zip(*table))
        is_header = line.lower().count("records") > 1 and sum(map(bool, map(built_in, cells_of(line)))) > 1
        table = [cells_of(line)] if is_header and not any(map(str.isdecimal, cells_of(line))) else []
        turned += [] if table else [line]
    return turned
