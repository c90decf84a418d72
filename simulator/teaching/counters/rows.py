"""The counters on each line. The rule is a name and then its numbers, whatever surrounds them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low

from ...counters import FRAMEWORK
from .names import KNOWN_NAME, display_name

SIDES_HEADER = "Map\tReduce\tTotal"
SCALE = (
    r"(?i: ?\(?(?:[kmgt]i?b?|bn?|mi[lo]|m[mn]|mln|mrd|[x×*] ?10\^\d+"
    r"|(?:hundred|thousand|[bm]il[lhi]|trill|lakh|crore|[万亿])\w*)\b\)?)"
)
THOUSANDS = r"[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3})+|(?:[' ]\d{3})+)"
WHOLE = re.compile(rf"-?(?:{THOUSANDS}|[1-9]\d{{0,19}}|0)(?![\w%]|[.,']\d| \d{{3}}\b|{SCALE})")
QUANTITY = re.compile(rf"[~≈]? ?-?\d[\d,.'_ ]*(?:[eE]\+?\d+|{SCALE})?(?: records| bytes|\.)?")
"""Also what is no whole number, such as 2.5 million, so that it can be refused."""
SEPARATORS = [r"\|", r"\t", ";", r"  +| (?:->|→|vs\.?|/) "]
CSV_COMMA = r',(?=(?:[^"]*"[^"]*"){0,20}[^"]*$)'

LOGGER = re.compile(
    r"(?:[\s|]|[-*+#•]+\s)*(?:.{0,60}?\b(?:INFO|WARN|DEBUG)\s(?:\s*\[[^]]*\])?[\s-]*"
    r"((?:(?![A-Z_]+:)[\w.$]+(?=:| - | \())?)(?: \(\S*\))?[\s:-]*)?"
)
"""All that stands before a line's message: bullets, and a logger's date and name."""
REMARK = re.compile(rf"(?<=\d)[ *]*\((?!{SCALE}\))[^()]*\)(?! ?=)")
NAME_END = re.compile(r"""["'\]]?(?: ?\([^()\d][^()]*\))?(?:\s*([=:]|(?=[≈~]))|[ .]*\.\.\.| [-–—](?= \d))?""")
OTHER = re.compile(
    r"(?![$#] |export |.* -[A-Za-z])(?:.{0,200}[\t|] *(?=[^\W\d]))?(\S.{0,200}?)"
    r"(?:(?: ?= ?|: )-?\d[\d,.' ]*|(?:[\s|]+-?\d[\d,.']*){1,15}[\s|]*)"
)
"""A name and numbers with nothing after them, unless it is a command. A table may give the group first."""
WORD_BEFORE = re.compile(r"(?i)(?<!framework)(?<!counters)(?<!info)(?<!jobclient)(?<=[^\W\d]) $")
GROUP_TITLE = re.compile(r"(?!.*job_)[\w$][\w$. &/-]{0,200}(?<!\.):?")
FRAMEWORK_TITLE = re.compile(r"(?i)(?:map-reduce framework|task\$?counter)\W*$")


@dataclass
class Row:
    spelling: str
    name: str | None
    """Hadoop's display name. None for any other counter."""
    cells: list[str]
    style: tuple[str, str | None]
    """The sign and the logger. The counters of one dump share them, and stray log lines do not."""
    may_be_thousands: bool = False
    """Two of its cells could be one number, as in 480 120."""
    in_sentence: bool = False


def rows_by_line(lines: list[str]) -> list[list[Row]]:
    starts = [LOGGER.match(line) for line in lines]
    messages = [(start[1], start.string[start.end() :].strip()) for start in starts if start]
    # Most of a long log comes from loggers that print no counters.
    loggers = {logger for logger, message in set(messages) if KNOWN_NAME.search(message.lower())}
    found = [list(_rows(message, logger)) if logger in loggers else [] for logger, message in messages]
    listed = {row.name for rows in found for row in rows if not row.in_sentence}
    found = [[row for row in rows if not (row.in_sentence and row.name in listed)] for rows in found]
    _find_own_by_group([message for _, message in messages], found)
    _find_own_by_spelling([row for rows in found for row in rows if row.name in FRAMEWORK])
    return found


def cells_of(text: str, commas: bool = True) -> list[str]:
    """Split at the strongest separator that the text has. Empty cells stay."""
    for separator in [*SEPARATORS, CSV_COMMA] if commas else SEPARATORS:
        if len(cells := re.split(separator, text[:2000])) > 1:
            break
    return [cell.strip(' \t"*') for cell in cells]


def _rows(message: str, logger: str | None) -> Iterator[Row]:
    """A line has several if the paste lost its line breaks, or if it is a sentence."""
    text = REMARK.sub("", message).strip(" *").replace("İ", "I")  # The one letter that grows in lower case.
    spans = [name.span() for name in KNOWN_NAME.finditer(text.lower())]
    after_word = any(WORD_BEFORE.search(text[max(0, start - 20) : start]) for start, _ in spans)
    if not spans or (len(spans) == 1 and after_word):  # "Bad map input records" is not Hadoop's.
        other = OTHER.fullmatch(text)
        spans = [other.span(1)] if other else []
    in_sentence = 1 < len(spans) <= 4 and (after_word or "?" in text)
    for (start, end), (stop, _) in zip(spans, [*spans[1:], (len(text), 0)]):
        sign, tail = NAME_END.split(text[end:stop], maxsplit=1)[1:]
        cells = _cells(tail, sign)
        if any(map(QUANTITY.match, cells)):
            name = text[start:end]
            cut = any(n not in "|".join(cells) for n in re.findall(rf"\b{THOUSANDS}\b", tail))
            yield Row(name, display_name(name), cells, (sign, logger), cut and len(cells) > 1, in_sentence)


def _cells(tail: str, sign: str | None) -> list[str]:
    """What follows a name. A sign takes one number, unless a row of nothing but numbers follows."""
    first, *rest = cells_of(tail, commas=tail.startswith(","))
    cells = [first, *rest] if QUANTITY.match(first) else rest
    if not rest and sign != "=" and re.match(r" (?:[-–—] )*-?\d", tail) and not re.search(SCALE, tail):
        cells = tail.split()
    if sign and (len(cells) < 2 or tail[:1].isdecimal() or not all(map(WHOLE.fullmatch, cells))):
        tail = tail.lstrip(" \t\"'")
        number = WHOLE.match(tail) or QUANTITY.match(tail)
        return [number[0]] if number else []
    return cells


def _find_own_by_group(messages: list[str], found: list[list[Row]]) -> None:
    """A group is the user's if it has only some of the names that the framework's group has."""
    groups: list[tuple[str, list[Row]]] = [("", [])]
    for message, rows in zip(messages, found):
        if not rows and re.search(r"\w", message) and message != SIDES_HEADER:
            groups.append((message, []))
        groups[-1][1].extend(row for row in rows if row.name in FRAMEWORK)
    hadoops = [(title, {row.name for row in rows}) for title, rows in groups if FRAMEWORK_TITLE.search(title)]
    for title, rows in groups:
        if rows and GROUP_TITLE.fullmatch(title) and not FRAMEWORK_TITLE.search(title):
            alike = (names for other, names in hadoops if other.endswith(":") == title.endswith(":"))
            if any({row.name for row in rows} < names for names in alike):
                for row in rows:
                    row.name = None


def _find_own_by_spelling(rows: list[Row]) -> None:
    """If each job has its "Spilled Records", a "spilled_records" beside it is the user's."""
    names, spellings = Counter(row.name for row in rows), Counter(row.spelling for row in rows)
    for row in rows:
        if row.name and row.spelling != row.name and spellings[row.name] >= median_low(names.values()):
            row.name = None
