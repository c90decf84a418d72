"""The counters on each line. The rule is a known name and then its numbers, whatever surrounds them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...counters import FRAMEWORK
from .lines import SIDES_HEADER, cells_of
from .names import BUILT_IN, built_in

NUMBER = r"-?(?:\d{1,3}(?:(?:,\d\d)*,\d{3}|[.' ]\d{3})+|\d{1,20})(?!\w|%|[.,]\d)"
SCALE_WORD = r"(?:hundred|thousand|[bm]il[lhi]|trill|lakh|crore|[万亿])\w*"
SCALE = rf"(?i: ?\(?(?:[kmgt]i?b?|bn?|mi[lo]|m[mn]|mln|mrd|{SCALE_WORD}|[x×*] ?10\^\d+)\b\)?)"
WHOLE = re.compile(rf"{NUMBER}(?!{SCALE})(?! \d{{3}}\b)")
QUANTITY = re.compile(rf"[~≈]? ?-?\d[\d,.'_ ]*(?:[eE]\+?\d+|{SCALE})?(?: records| bytes|\.)?")
"""Also what is no whole number, such as 2.5 million, so that it can be refused."""

NAME_END = re.compile(r"""["'\]]?(?: ?\([^()\d][^()]*\))?(?:\s*([=:]|(?=[≈~]))|[ .]*\.\.\.| [-–—](?= \d))?""")
OTHER = re.compile(rf"(\S.{{0,200}}?)(?: ?(=) ?|(:) )({NUMBER})")
OTHER_IN_TABLE = re.compile(r"(\S.{0,200}?)((?:[\s|]+-?\d[\d,.']*){1,15}[\s|]*)")
COMMAND = re.compile(r"[$#] | -[A-Za-z]|^export ")
GROUP = re.compile(r"(?i)(?:Map-Reduce Framework|Counters|INFO|WARN|JobClient)\W*$")
LOGGER = re.compile(
    r".{0,60}?\b(?:INFO|WARN|DEBUG)\s(?:\s*\[[^]]*\])?[\s-]*"
    r"((?![A-Z_]+:)[\w.$]+(?=:| - | \())?(?: \(\S*\))?[\s:-]*"
)
COMMENT = re.compile(rf"(?<=\d)(?:[ *_]*\((?!{SCALE}\))[^()]*\)(?! ?=)|[\s*_]*(?:<|//|#|←|--+>? ?[^\W\d]).*)")
FRAMEWORK_GROUP = re.compile(r"(?i)(?:map-reduce framework|task\$?counter)\W*$")
OTHER_GROUP = re.compile(r"(?!.*job_)[\w$][\w$. &/-]{0,200}(?<!\.):?")
MOST_IN_SENTENCE = 4


class Row(NamedTuple):
    name: str
    cells: list[str]
    style: tuple[str, str | None]
    """The sign and the logger. Counters of one dump share them, and stray log lines do not."""
    spelling: str = ""
    """How the text has the name. Empty unless this is a counter of Hadoop's own."""
    in_sentence: bool = False


def messages_and_rows(lines: list[str]) -> list[tuple[str, list[Row]]]:
    """A sentence, such as the question above a dump, gives only counters that no other line has."""
    logged = list(map(_logger_and_message, lines))
    # Most of a long log comes from loggers that print no counters.
    loggers = {logger for logger, message in set(logged) if BUILT_IN.search(message.lower())}
    parsed = [(message, _rows(message, logger) if logger in loggers else []) for logger, message in logged]
    listed = {row.name for _, rows in parsed for row in rows if not row.in_sentence}
    groups: list[tuple[str, list[list[Row]]]] = []
    for message, rows in parsed:
        rows[:] = [row for row in rows if not (row.in_sentence and row.name in listed)]
        if rows and groups:
            groups[-1][1].append(rows)
        elif not rows and re.search(r"\w", message) and message != SIDES_HEADER:
            groups.append((message.strip(), []))
    _disown_users_counters([group for group in groups if group[1]])
    return parsed


def _disown_users_counters(groups: list[tuple[str, list[list[Row]]]]) -> None:
    """A user's group may reuse some of Hadoop's names. Its title has the form of the framework group's."""
    names = [{row.name for rows in lines for row in rows if row.name in FRAMEWORK} for _, lines in groups]
    hadoops = [(title, known) for (title, _), known in zip(groups, names) if FRAMEWORK_GROUP.search(title)]
    for (title, lines), reused in zip(groups, names):
        if reused and OTHER_GROUP.fullmatch(title) and not FRAMEWORK_GROUP.search(title):
            alike = (known for other, known in hadoops if other.endswith(":") == title.endswith(":"))
            for rows in lines if any(reused < known for known in alike) else []:
                rows[:] = [row._replace(name=row.spelling or row.name, spelling="") for row in rows]


def _logger_and_message(line: str) -> tuple[str | None, str]:
    logged = LOGGER.match(line)
    return (logged[1] or "", line[logged.end() :]) if logged else (None, line)


def _rows(message: str, logger: str | None) -> list[Row]:
    """A line has several if the paste lost its line breaks."""
    text = COMMENT.sub("", message).strip(" *")
    rows = list(_built_in_rows(text, logger))
    if rows or not text.rstrip(" \t|,.'")[-1:].isdecimal() or COMMAND.search(text):
        return rows
    if other := OTHER.fullmatch(text.strip()):
        rows = [Row(other[1].split("\t")[-1].strip(), [other[4]], (other[2] or other[3], logger))]
    elif other := OTHER_IN_TABLE.fullmatch(text):
        name = re.split(r"[\t|]", other[1])[-1].strip()  # A table's first column may hold the group.
        rows = [Row(name, _cells(other[2]), ("", logger))]
    return rows


def _built_in_rows(text: str, logger: str | None) -> Iterator[Row]:
    text = text.replace("İ", "I")  # The one letter that grows in lower case.
    if not (found := list(BUILT_IN.finditer(text.lower()))):
        return
    after_word = any(map(_follows_word, found))
    if len(found) == 1 and after_word:
        return  # The end of a longer name, such as "Bad map input records".
    in_sentence = 1 < len(found) <= MOST_IN_SENTENCE and (after_word or "?" in text)
    for match, stop in zip(found, [*(match.start() for match in found[1:]), None]):
        end = NAME_END.match(text, match.end())
        assert end is not None
        tail, sign = text[end.end() : stop], end[1] or ""
        cells = _cells(tail)
        if sign and (len(cells) < 2 or tail[:1].isdecimal() or not all(map(WHOLE.fullmatch, cells))):
            tail = tail.lstrip(" \t\"'")
            cells = [first[0]] if (first := WHOLE.match(tail) or QUANTITY.match(tail)) else []
        if any(map(QUANTITY.match, cells)):
            spelling = text[match.start() : match.end()]
            yield Row(built_in(spelling) or spelling, cells, (sign, logger), spelling, in_sentence)


def _follows_word(name: re.Match[str]) -> bool:
    before = name.string[max(0, name.start() - 40) : name.start()]
    return bool(re.search(r"[^\W\d] $", before)) and not GROUP.search(before)


def _cells(tail: str) -> list[str]:
    """What follows a name. One space parts cells only if nothing stronger does: it may part thousands."""
    if tail[:1] == " " and not re.search(r"[|\t;→>v/]|\d  |^  +\d{1,3}( \d{3})+$", tail):
        return (
            tail.split()
            if QUANTITY.match(tail.lstrip(" -–—")) and not re.search(SCALE, tail)
            else [tail.strip()]
        )
    first, *rest = cells_of(tail)
    return [first, *rest] if QUANTITY.match(first) else rest
