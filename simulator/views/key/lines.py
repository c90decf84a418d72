"""The input lines behind a key's records, and the words in them that became those records."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any, NamedTuple

from ...trace.queries import Trace
from ..labels import label

Span = tuple[int, int]
PATTERNS = r"(?<!\S){}(?!\S)", r"(?i)(?<!\w){}(?!\w)", r"(?i)(?<!\d){}(?!\d)"
"""Ways in which a key may stand in a line, the strictest first."""
LONGEST_MARKED = 10_000
GAP = re.compile(r"[\s;|]+|,(?!\d{3}\b)\s*")


class Excerpt(NamedTuple):
    """The part of a line that one spill's records came from."""

    text: str
    part: Span
    focus: Span = 0, 0
    words: tuple[Span, ...] = ()

    def shown(self, width: int) -> tuple[str, list[Span]]:
        """As much as fits, and where the words are in that."""
        start, stop = self.part if len(self.text) <= width else self._around_focus(width - len("…  …"))
        before, after = "… " if start else "", " …" if stop < len(self.text) else ""
        text = before + self.text[start:stop].replace("\t", " ").rstrip() + after
        if len(text) > width or not text.strip() or not text.isprintable():
            return label(text, width), []
        shift = len(before) - start
        return text, [
            (left + shift, right + shift) for left, right in self.words if start <= left < right <= stop
        ]

    def _around_focus(self, room: int) -> Span:
        """The line is cut between words, and so never in a number."""
        first, last = self.part
        earliest = max(first, min(self.focus[0] - room // 3, last - room))
        gaps = GAP.finditer(self.text, max(0, earliest - 1), self.focus[1] + 2 * room)
        cuts = [cut for cut in (first, *(gap.end() for gap in gaps), last) if earliest <= cut <= last]
        start = min(self.focus[0], *cuts, last)
        return start, max([self.focus[1], *(cut for cut in cuts if cut <= start + room)])


def excerpts(trace: Trace, ids: list[int], mapped: list[int]) -> Iterator[Excerpt]:
    """For the lines behind `ids`, which are some of the key's `mapped` records. Both lists are sorted."""
    done = 0
    while done < len(ids):
        record, at = trace.record(ids[done]), bisect_left(mapped, ids[done])
        earlier = _on_line(trace, record.line, mapped, range(at - 1, -1, -1))
        later = _on_line(trace, record.line, mapped, range(at + 1, len(mapped)))
        here = bisect_right(ids, mapped[at + later]) - done
        if record.line:
            yield from _of_line(
                record.line.text, record.key, range(earlier, earlier + here), earlier + 1 + later
            )
        else:
            yield _remark("(line not known)")
        done += here


def _on_line(trace: Trace, line: object, ids: list[int], places: range) -> int:
    """How many records in a row, at these places among the ids, came from this line."""

    def is_elsewhere(at: int) -> bool:
        return trace.record(ids[at]).line != line

    return 0 if not places or is_elsewhere(places[0]) else bisect_left(places, True, key=is_elsewhere)


def _of_line(text: str, key: Any, own: range, records: int) -> Iterator[Excerpt]:
    """If the key stands in the line once for each of its records, they are taken to go in that order."""
    word = re.escape(str(key[0] if isinstance(key, tuple) and key else key)[:LONGEST_MARKED])
    for pattern in PATTERNS:
        spans = [found.span() for found in re.finditer(pattern.format(word), text[:LONGEST_MARKED])]
        if len(spans) == records:
            words = tuple(spans[own.start : own.stop])
            part = words[0][0] if own.start else 0, words[-1][1] if own.stop < records else len(text)
            yield Excerpt(text, part, words[0], words)
            return
    found = next(filter(None, (re.search(pattern.format(word), text) for pattern in PATTERNS)), None)
    yield Excerpt(text, (0, len(text)), found.span() if found else (0, 0))
    if len(own) < records:
        yield _remark(f"({len(own)} of its {records} records)")


def _remark(text: str) -> Excerpt:
    return Excerpt(text, (0, len(text)))
