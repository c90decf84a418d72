"""The counters on each line. The one rule: a name, then the numbers up to the next name."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from statistics import median_low

from ...counters import FRAMEWORK
from .names import KNOWN_NAME, display_name

SCALE = r"(?i:[kmgt]i?b?|bn?|mi[lo]|m[mn]|mln|mrd|(hundred|thousand|[bm]il[lhi]|trill|lakh|crore|万|亿)\w*)\b"
AMOUNT = re.compile(rf"[~≈]? ?-?\d+([,.' ]\d+)*[\w%+]*( ?\(?{SCALE}\)?| ?[x×*] ?10\^\d+)?")  # 17, or 2.5 M
WHOLE = re.compile(r"-?(0|[1-9]\d{,19}|[1-9]\d?\d?((,\d\d)*(,\d{3})+|(\.\d{3})+|([' ]\d{3})+))")
THOUSANDS = re.compile(r"\b\d\d?\d?[ ,]\d{3}\b")
SEPARATORS = [re.compile(mark) for mark in (r"\|", r"\t", ";", r"  +| (?:->|→|vs\.?|/) ")]
LOGGER = re.compile(r"[^=]{0,60}?\b(?:INFO|WARN|DEBUG) +(?:\[.*?\])?[ -]*(\w+\.[\w.$]+|\w+[a-z](?=: ))?")
REMARK = re.compile(rf"(?<=\d)[ *]*\((?!{SCALE}\))[^()]*\)(?! ?=)")  # 17 (why?), but not 17 (million)
SIGN = re.compile(r"""["'\]]?(?: ?\([^()]*\))?(?:\s*([=:])|[ .]*\.\.\.| [-–—](?= \d))?""")  # After a name.
ANY_COUNTER = re.compile(r"(.{1,200}?)((?: ?= ?|: |[\s|]+)-?\d[-\d,.'\s|]*)")  # Nothing follows its numbers.
COMMAND = re.compile(r"\$ |export |.* -[A-Za-z]")  # A shell's, which may end in reduces=2.
ENDS_IN_A_WORD = re.compile(r"(?i)[a-z](?<!framework) $")
FRAMEWORK_TITLE = re.compile(r"(?i)(map-reduce framework|task\$?counter)\W*$")
GROUP_TITLE = re.compile(r"(?!.*job_)[\w$][\w$. &/-]*(?<!\.):?")  # Words or a Java class, but no sentence.


@dataclass
class Row:
    spelling: str
    name: str | None
    """Hadoop's display name. None for any other counter."""
    cells: list[str]
    style: tuple[str | None, str | None]
    """The sign and the logger. The counters of one dump share them, and stray log lines do not."""
    may_be_thousands: bool
    """Two of its cells could be one number, as in 480 120."""
    in_sentence: bool
    title: str


def rows_by_line(lines: list[str]) -> list[list[Row]]:
    found, title = [], ""
    for logger, text in map(_message, lines):
        found.append(rows := list(_rows(text, logger, title)))
        if not rows and re.search(r"\w", text) and not text.startswith("Map\t"):
            title = text
    listed = {row.name for row in chain(*found) if not row.in_sentence}
    found = [[row for row in rows if not (row.in_sentence and row.name in listed)] for rows in found]
    _mark_users_own([row for row in chain(*found) if row.name in FRAMEWORK])
    return found


def cells_of(text: str, commas: bool = True) -> list[str]:
    """Split at the strongest separator that the text has. Empty cells stay."""
    for separator in SEPARATORS:
        if separator.search(text):
            return [cell.strip(' \t"*') for cell in separator.split(text)]
    return next(csv.reader([text[:2000]], skipinitialspace=True)) if commas else [text.strip()]


def whole_number(cell: str) -> int | None:
    """With its thousands set off in any usual way, or as pandas saves it: 1200.0."""
    cell = cell.removesuffix(".0").removesuffix(".00")
    return int(re.sub(r"[,.' ]", "", cell)) if WHOLE.fullmatch(cell) else None


def _message(line: str) -> tuple[str | None, str]:
    logger = LOGGER.match(line)
    text = re.sub(r"^ \(\S*\)", "", line[logger.end() :]) if logger else line  # Such as (Job.java:17).
    return logger[1] if logger else None, REMARK.sub("", text).lstrip(" \t|:*•#+-").rstrip(" *")


def _rows(text: str, logger: str | None, title: str) -> Iterator[Row]:
    """A line has several if the paste lost its line breaks, or if it is a sentence."""
    pieces = KNOWN_NAME.split(text)
    named = list(zip(pieces[1::2], pieces[2::2]))
    after_word = any(map(ENDS_IN_A_WORD.search, pieces[:-1:2]))
    in_sentence = len(named) <= 4 and (after_word or "?" in text)
    may_be_own = not named or (len(named) == 1 and after_word)  # "Bad map input records" is not Hadoop's.
    if may_be_own and (own := ANY_COUNTER.fullmatch(text)) and not COMMAND.match(text):
        named, in_sentence = [(re.split(r"[\t|]", own[1])[-1].strip(), own[2])], False
    for name, rest in named:
        _, sign, after = SIGN.split(rest, maxsplit=1)
        if any(map(AMOUNT.match, cells := _cells(after, sign))):
            was_cut = any(number not in "|".join(cells) for number in THOUSANDS.findall(after))
            yield Row(name, display_name(name), cells, (sign, logger), was_cut, in_sentence, title)


def _cells(after: str, sign: str | None) -> list[str]:
    if after.isdecimal():
        return [after]
    cells, words = cells_of(after, commas=after.lstrip(" ").startswith(",")), after.split()
    is_spaced = len(cells) == 1 and after.startswith(" ") and sign != "="
    if is_spaced and all(AMOUNT.fullmatch(word) or word in "-–—" for word in words):
        return words
    if sign and not all(AMOUNT.fullmatch(cell) for cell in cells if cell):
        first = AMOUNT.match(after.lstrip(" \t|\"'"))  # The rest is a comment.
        return [first[0]] if first else []
    return cells if AMOUNT.match(cells[0]) else cells[1:]


def _mark_users_own(rows: list[Row]) -> None:
    """A name of Hadoop's is the user's under another title, or if each job also has Hadoop's spelling."""
    groups = defaultdict(set)
    for row in rows:
        groups[row.title].add(row.name)
    hadoops = {title: groups.pop(title) for title in list(groups) if FRAMEWORK_TITLE.search(title)}
    names, spellings = Counter(row.name for row in rows), Counter(row.spelling for row in rows)
    users = {
        title
        for title, group in groups.items()
        for other, known in hadoops.items()
        if group < known and title.endswith(":") == other.endswith(":") and GROUP_TITLE.fullmatch(title)
    }
    jobs = median_low(names.values() or [0])
    for row in rows:
        if row.title in users or (row.spelling != row.name and spellings[row.name or ""] >= jobs):
            row.name = None
