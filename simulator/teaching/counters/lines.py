"""Pasted text as plain lines, with one job's counters after another's."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from .names import KNOWN_NAME, display_name
from .rows import AMOUNT, LOGGER, cells_of

SIDES_HEADER = "\tMap\tReduce\tTotal"
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\u200b\ufeff]")  # A terminal's colours among them.
LIBRARY_FRAME = re.compile(r"at (?:java|javax|jdk|sun|org\.apache)\.\S+\([^()]*\)(?: ~?\[\S*\])?\s*$")
ABOUT_A_JOB = re.compile(r"job|counters|fail|error|exception|file \"")
QUOTABLE = re.compile(r'((?:Error|Exception): (?:(?!<br|</).)*|File ".*)')
"""What may be quoted as the cause of a failure stays as it was written."""
MARKUP = [
    (r"\*\*|`|_(?<!\w_)_*|__*\b|\\(?=[_*=.$-])", ""),  # Markdown's emphasis and escapes.
    (r"</?(b|strong|em|code|pre)>", ""),
    (r"&nbsp;|[^\S\t\n ]", " "),
    ("[“”]", '"'),
    (r"\{,\}|\\,", ","),  # Thousands in LaTeX.
    (r"\n *>[> ]*", "\n"),  # A quoted email.
    (r"│|┃|&(?<= &)|</t[dh]>\s*(<t[dh]\b[^<>]{0,200}>)?|<t[dh]\b[^<>]{0,200}>", "|"),  # Between cells.
    (r"<(?i:/?(br|p|div|li|tr))\b[^<>]{0,200}>|\\\\(?!\S)", "\n"),  # Line ends in HTML and LaTeX.
    (r"Map\s+Reduce\s+Total", SIDES_HEADER),
    (r'"counterGroupName"\s*:\s*"([^"]*)"(\s*,\s*"counter"\s*:)?', r"\n\1\n"),  # A group in JSON.
    (r"\{\([^()]*\)\(([^()]*)\)", r"\n\1\n"),  # A group in Hadoop 1's history: {(class)(title)
    (r"\[\(([^()]*)\)\((?:\\.|[^()\\])*\)\((-?\d+)\)\]", r"\n\1=\2\n"),  # There, [(NAME)(name)(17)]
]
TIME_STAMP = re.compile(r"\[?\d\d\d?\d?[-/]\d\d[-/]\d\d[ T]\d\d:\d\d:\d\d([,.]\d{3})?\]?")
COMMENT = re.compile(r"(?<=\d)[ \t*]*(<|//|#|←|--+>? ?[^\W\d]).*")
GREPS_FILE = re.compile(r"(?=[^\s:]*(?:\.[a-z]|/|:\t))([^\s:=]+):")  # As in "logs/a:" or "a.log:"
JOB_NUMBER = re.compile(r"(?i)[ |]*((?:job |run |step )?\d+) *[|\t](?=\s*[a-z])")
UP_TO_A_GAP = re.compile(r"(?=[^\s|])(INFO .{0,80}?[:-]\s+)?.*?\S(?=\s\s|\s?\||$)(?!(?<=:)\s+\d)")
"""A gap does not count after a logger, or between a colon and its number."""


def plain_lines(text: str) -> list[str]:
    pieces = QUOTABLE.split("\n".join(_without_noise(INVISIBLE.sub("", text).splitlines())))
    pieces[::2] = map(_without_markup, pieces[::2])
    text = "".join(pieces)
    lines: list[str] = []
    for line in filter(str.strip, text.split("\n")):
        if lines and AMOUNT.fullmatch(line.strip()) and not re.search(r"[=:] ?\d", lines[-1]):
            lines[-1] = f"{lines[-1].rstrip()}\t{line.strip()}"  # A browser may give each cell a line.
        elif lines and line.isdecimal() and re.search(r"=\d+$", lines[-1]):
            lines[-1] += f" {line}"  # A terminal may have wrapped the number, so its start is not all of it.
        else:
            lines.append(line)
    return _names_first(_column_by_column(_source_by_source(lines)))


def _without_noise(lines: list[str]) -> Iterator[str]:
    """Most of a long log is the stack frames of libraries, and loggers that print no counters."""
    lines = [line for line in lines if not LIBRARY_FRAME.search(line)]
    logged = [found if found and found[1] else None for found in map(LOGGER.match, lines)]
    counting = {found[1] for found in logged if found and KNOWN_NAME.search(found.string, found.end())}
    follows_noise = False
    for line, found in zip(lines, logged):
        is_noise = bool(found and found[1] not in counting and not ABOUT_A_JOB.search(line.lower()))
        if not (is_noise and follows_noise):  # One line stays, to show where the message above it ends.
            yield line
        follows_noise = is_noise


def _without_markup(text: str) -> str:
    for markup, plain in MARKUP:
        text = re.sub(markup, plain, text)
    text = TIME_STAMP.sub(lambda stamp: " " * len(stamp[0]), text)
    return COMMENT.sub("", re.sub(r"\{[^{}]*\}", _json_row, text))


def _json_row(counter: re.Match[str]) -> str:
    """The history server has an object for each counter. Taking them singly also reads a cut-off paste."""
    name = re.findall(r'"name"\s*:\s*"([^"]*)"', counter[0])
    values = sorted(re.findall(r'"(\w*[Vv]alue)"\s*:\s*"?(-?\d+)', counter[0]))  # Map, reduce, total.
    row = "\t".join([*name, *(number for _, number in values)])
    return f"\n{SIDES_HEADER}\n{row}\n" if name and values else counter[0]


def _source_by_source(lines: list[str]) -> list[str]:
    """Gather the lines that start with the same file's name, as from grep, or the same job's number."""
    starts = [GREPS_FILE.match(line) or JOB_NUMBER.match(line) for line in lines]
    found = [start[1] for start in starts if start and KNOWN_NAME.search(start.string, start.end())]
    sources = {source: [f"Counters from {source}"] for source in found}
    only_counts_rows = len(sources) == len(found) and all(map(str.isdecimal, found))
    if len(sources) < 2 or only_counts_rows:
        return lines
    others = []
    for line in lines:
        if start := re.match(r"[ |]*(" + "|".join(map(re.escape, sources)) + r") ?[-:|\t](\d+[-:])?", line):
            sources[start[1]].append(line[start.end() :])
        else:
            others.append(line)
    return others + [line for source in sources.values() for line in source]


def _column_by_column(lines: list[str]) -> list[str]:
    """Dumps stand side by side if two columns have the same counter."""
    if not any(len(KNOWN_NAME.findall(line)) > 1 for line in lines):
        return lines
    split = [list(UP_TO_A_GAP.finditer(line.replace("\t", " \t").expandtabs().rstrip())) for line in lines]
    full = [pieces for pieces in split if pieces[1:] and all(KNOWN_NAME.search(p[0]) for p in pieces)]
    if not full:
        return lines
    width = max(map(len, full))
    starts = [max(pieces[at].start() for pieces in full if len(pieces) == width) for at in range(width - 1)]
    columns = [["Counters for a column"] for _ in range(width)]
    for pieces in split:
        for at, piece in enumerate(pieces):
            columns[at if len(pieces) == width else bisect_left(starts, piece.start())].append(piece[0])
    left, right = (set(KNOWN_NAME.findall("\n".join(column).lower())) for column in columns[:2])
    return [line for column in columns for line in column] if left & right else lines


def _names_first(lines: list[str]) -> list[str]:
    """Turn round a table that has a column for each counter and a row for each run."""
    if not any(line.lower().count("records") > 1 for line in lines):
        return lines
    turned: list[str] = []
    table: list[list[str]] = []
    for line in [*lines, ""]:
        cells = cells_of(line) if table or line.lower().count("records") > 1 else []
        if table and len(cells) == len(table[0]):
            table.append(cells)
            continue
        turned += map("|".join, zip(*(row for row in table if re.search(r"\w", "".join(row)))))
        is_header = sum(map(bool, map(display_name, cells))) > 1 and not any(map(AMOUNT.match, cells))
        table = [cells] if is_header else []
        if not is_header:
            turned.append(line)
    return turned
