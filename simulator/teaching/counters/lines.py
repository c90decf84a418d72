"""Pasted text as plain lines, with one job's counters after another's."""

import re
from bisect import bisect_left

from .names import KNOWN_NAME, display_name
from .rows import SIDES_HEADER, cells_of

SOURCE = re.compile(
    r"(?i)((?=[^\s:]*(?:\w\.[a-z]|/|:\t))[^\s:=]+):(?=\s|\d+\W).*records"
    r"|[ |]*((?:job |run |step )?\d+) *[|\t]\s*[a-z]"
)
"""What grep puts before a line of one of several files, or a job's number in a table's first column."""
COMMENT = re.compile(r"(?<=\d)[ \t*]*(?:<|//|#|←|--+>? ?[^\W\d]).*")
CELL_LINES = re.compile(r"^([^\d\n]+)((?:\n\s*\d[\d, \t]*$)+)", re.MULTILINE)
"""A browser may copy a table with each cell on a line of its own."""
PIECE = re.compile(
    r"(?=[^\s|])(?:[\d/:, -]{0,30}INFO\s.{0,80}?[:-]\s+)?"
    r".*?(?:=\d+(?= [A-Z\d])|\S(?=\s\s|\s?\||$)(?!(?<=:)\s+\d))"
)
"""What one dump puts on a line. It ends at a wide gap, unless that follows a logger or a colon."""


def _json_row(counter: re.Match[str]) -> str:
    """The history server has an object for each counter. Taking them singly also reads a cut-off paste."""
    name = re.findall(r'"name"\s*:\s*"([^"]*)"', counter[0])
    values = sorted(re.findall(r'"(\w*[Vv]alue)"\s*:\s*"?(-?\d+)', counter[0]))  # Map, reduce, total.
    row = "\t".join([*name, *(number for _, number in values)])
    return f"\n{SIDES_HEADER if len(values) == 3 else ''}\n{row}\n" if name and values else counter[0]


EMPHASIS = r"\x1b\[[\d;]*m|\*\*|_(?<!\w_)_*|__*\b|`|</?(?:b|strong|em|code|pre)>|\\(?=[_*=.$-])"
MARKUP = [
    (EMPHASIS + "|[\u200b\ufeff]", ""),
    (r"&nbsp;|[^\S\t\n ]", " "),
    ("[“”]", '"'),
    (r"\n *>[> ]*", "\n"),
    (r"│|┃|&(?<= &)|</t[dh]>\s*(?:<t[dh]\b[^<>]{0,200}>)?|<t[dh]\b[^<>]{0,200}>", "|"),
    (r"<(?i:/?(?:br|p|div|li|tr))\b[^<>]{0,200}>|\\\\(?!\S)", "\n"),
    (r"Map\s+Reduce\s+Total", f"\t{SIDES_HEADER}"),
    # A group's title in JSON and in Hadoop 1's history files, and a counter in the latter.
    (r'"counterGroupName"\s*:\s*"([^"]*)"(?:\s*,\s*"counter"\s*:)?|\{\([^()]*\)\(([^()]*)\)', r"\n\1\2\n"),
    (r"\[\(([^()]*)\)\((?:\\.|[^()\\])*\)\((-?\d+)\)\]", r"\n\1=\2\n"),
]


def plain_lines(text: str) -> list[str]:
    text = "\n".join(text.splitlines())
    for markup, plain in MARKUP:
        text = re.sub(markup, plain, text)
    text = re.sub(r"\{[^{}]*\}", _json_row, text)
    text = "\n".join(COMMENT.sub("", line) for line in text.split("\n") if line.strip())
    text = CELL_LINES.sub(lambda row: row[1] + re.sub(r"\s*\n\s*", "\t", row[2]), text)
    return _names_first(_column_by_column(_source_by_source(text.split("\n"))))


def _source_by_source(lines: list[str]) -> list[str]:
    found = [source[1] or source[2] for source in map(SOURCE.match, lines) if source]
    sources = {name: [f"Counters from {name}"] for name in found}
    only_counts_rows = len(sources) == len(found) and all(map(str.isdecimal, found))
    if len(sources) < 2 or only_counts_rows:
        return lines
    names, others = "|".join(map(re.escape, sources)), []
    for line in lines:
        if source := re.match(rf"[ |]*({names})(?:[:-](?:\d+[:-](?!\d\d-))?| *[|\t])", line):
            sources[source[1]].append(line[source.end() :])
        else:
            others.append(line)
    return others + [line for source in sources.values() for line in source]


def _column_by_column(lines: list[str]) -> list[str]:
    """Dumps stand side by side if two columns have the same counter."""
    rows = [list(PIECE.finditer(line.replace("\t", " \t").expandtabs().rstrip())) for line in lines]
    full = [row for row in rows if len(row) > 1 and all(KNOWN_NAME.search(p[0].lower()) for p in row)]
    if not full:
        return lines
    width = max(map(len, full))
    starts = [max(row[at].start() for row in full if len(row) == width) for at in range(width - 1)]
    columns = [["Counters for a column"] for _ in range(width)]
    for row in rows:
        for at, piece in enumerate(row):
            columns[at if len(row) == width else bisect_left(starts, piece.start())].append(piece[0])
    left, right = (set(KNOWN_NAME.findall("\n".join(column).lower())) for column in columns[:2])
    return [line for column in columns for line in column] if left & right else lines


def _names_first(lines: list[str]) -> list[str]:
    """Turn round a table that has a column for each counter and a row for each run."""
    turned: list[str] = []
    table: list[list[str]] = []
    for line in [*lines, ""]:
        cells = cells_of(line) if table or line.lower().count("records") > 1 else []
        if table and len(cells) == len(table[0]):
            table.append(cells)
            continue
        turned += map("|".join, zip(*(row for row in table if re.search(r"\w", "".join(row)))))
        is_header = sum(map(bool, map(display_name, cells))) > 1 and not any(map(str.isdecimal, cells))
        table = [cells] if is_header else []
        turned += [] if is_header else [line]
    return turned
