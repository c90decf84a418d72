"""Records, calls and input lines as the text of a key's picture. A value is whole, or else left out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap
from typing import Any

from ...records.copies import hashable
from ...trace.events import Call
from ...trace.queries import Trace
from ...trace.story import Step as Stage
from ...wording import amount
from ..labels import label

WIDTH = 28
"""Characters in a line of a box."""
MOST_LINES = 6
"""For one list of values."""
MOST_IN_BOX, MOST_IN_FULL = 12, 300
"""Values of one list."""
LONGEST_VALUE, LONGEST_LINE = 2000, 400
"""Characters, in what a click shows."""
WHOLE_RUN = "end of run"
"""In place of the values of a call that belongs to no one key."""


class Values:
    """The first few of `count` values, as text."""

    def __init__(self, texts: list[str], count: int) -> None:
        self._texts, self.count = texts, count

    def line(self, width: int) -> str:
        """As many as fit."""
        return self.lines(width, most_lines=1)[0]

    def lines(self, width: int = WIDTH, most_lines: int = MOST_LINES) -> list[str]:
        for shown in range(min(len(self._texts), MOST_IN_BOX), 0, -1):
            lines = wrapped(self._parts(shown), width)
            if len(lines) <= most_lines and max(map(len, lines)) <= width:
                return lines
        return [f"… {amount(self.count, 'long value')}" if self.count else "nothing"]

    def fits(self, width: int, most_lines: int) -> bool:
        """Whether so many lines leave nothing out."""
        return " ".join(self.lines(width, most_lines)) == str(self)

    def __str__(self) -> str:
        return ", ".join(self._parts(len(self._texts))) or "nothing"

    def _parts(self, shown: int) -> list[str]:
        return self._texts[:shown] + [f"… {self.count - shown:,} more"] * (shown < self.count)


class KeyText:
    def __init__(self, trace: Trace, key: Any, ids: set[int]) -> None:
        self._trace, self.key, self._identity, self._ids = trace, key, hashable(key), ids

    def values(self, ids: Sequence[int], most: int = MOST_IN_FULL) -> Values:
        records = self._trace.records(ids[:most])
        return self.pairs(records.keys, records.values, len(ids))

    def pairs(self, keys: Sequence[Any], values: Sequence[Any], count: int) -> Values:
        """If any has another key than the one followed, all show their keys."""
        if all(hashable(key) == self._identity for key in keys):
            return Values(list(map(whole, values)), count)
        return Values([f"{whole(key)}: {whole(value)}" for key, value in zip(keys, values)], count)

    def outputs(self, call: Call) -> Sequence[int]:
        """A whole-run call also emits records that have nothing to do with this key."""
        ids = call.outputs.ids
        return list(filter(self._ids.__contains__, ids)) if call.whole_run else ids

    def gives(self, stage: Stage) -> list[int]:
        return [*stage.passed, *(record for call in stage.calls for record in self.outputs(call))]

    def stage_lines(self, stage: Stage) -> Iterable[str]:
        return (
            map(self.call_line, stage.calls)
            if stage.calls
            else [self.values(stage.passed, MOST_IN_BOX).line(48)]
        )

    def call_lines(self, call: Call) -> list[str]:
        taken = "[{}]".format("\n".join(self._taken(call).lines(WIDTH - 2)))
        takes = (WHOLE_RUN if call.whole_run else taken).split("\n")
        first, *rest = self.values(self.outputs(call), MOST_IN_BOX).lines(WIDTH - 2)
        return joined(takes, [f"→ {first}", *rest])

    def call_line(self, call: Call) -> str:
        takes = WHOLE_RUN if call.whole_run else f"[{self._taken(call).line(48)}]"
        return f"{takes} → {self.values(self.outputs(call), MOST_IN_BOX).line(32)}"

    def call_in_full(self, call: Call) -> str:
        takes = WHOLE_RUN if call.whole_run else f"[{self.values(call.inputs.ids)}]"
        return f"{takes} → {self.values(self.outputs(call))}"

    def input_lines(self, ids: Sequence[int], width: int) -> Iterator[str]:
        """The lines behind some map output. Ids rise with the input, so a line's records lie together."""
        last: object = ()
        for record in self._trace.records(sorted(ids)):
            place = record.line and record.line[:2]
            if place != last:
                yield around(record.line.text, record.key, width) if record.line else "(line not known)"
            last = place

    def _taken(self, call: Call) -> Values:
        return self.values(call.inputs.ids, MOST_IN_BOX)


def quoted(key: Any) -> str:
    return f"“{label(key, 24)}”"


def joined(lines: list[str], more: list[str]) -> list[str]:
    """On one line, if they fit."""
    together = " ".join(lines + more)
    return [together] if len(together) <= WIDTH else lines + more


def whole(item: Any) -> str:
    text = label(item, LONGEST_VALUE)
    return f'"{text}"' if isinstance(item, str) and "," in text and text[0] != '"' else text


def around(line: str, key: Any, width: int) -> str:
    """The part of a line that holds the key. It is cut between words, and so never in a number."""
    if len(line) <= width and len(everything := label(line.expandtabs(2), LONGEST_VALUE)) <= width:
        return everything
    wanted = re.escape(str(key[0] if isinstance(key, tuple) and key else key)[:LONGEST_VALUE])
    word = rf"(?<!\w){wanted}(?!\w)"
    found = re.search(word, line) or re.search(word, line, re.I) or re.search(wanted, line, re.I)
    at = found.start() if found else 0
    start = max(0, at - 2 * width)
    near = line[start : at + 2 * width]
    cuts = [0, *(gap.end() for gap in re.finditer(r"[\s;|]+|,(?!\d{3}\b)", near)), len(near)]

    def part(first: int, last: int) -> str:
        text = label(near[cuts[first] : cuts[last]].expandtabs(2).strip(), LONGEST_VALUE)
        return "… " * (start + cuts[first] > 0) + text + " …" * (start + cuts[last] < len(line))

    first = max(number for number, cut in enumerate(cuts[:-1]) if cut <= at - start)
    last, before = first + 1, None
    while before != (first, last):
        before = first, last
        last += last + 1 < len(cuts) and len(part(first, last + 1)) <= width
        first -= first > 0 and len(part(first - 1, last)) <= width
    if len(text := part(first, last)) <= width:
        return text
    return f"… {label(found[0], width - 4)} …" if found else "(a long line)"


def wrapped(parts: list[str], width: int) -> list[str]:
    """A value stays on one line if it can, and otherwise breaks at its spaces."""
    lines: list[str] = []
    for part in [*(f"{part}," for part in parts[:-1]), parts[-1]]:
        if lines and len(lines[-1]) + 1 + len(part) <= width:
            lines[-1] += f" {part}"
        else:
            tied = part.replace(
                ": ", ":\0"
            )  # A dict's key stays with its value. No label holds this character.
            pieces = wrap(tied, width, break_long_words=False, break_on_hyphens=False)
            lines += [piece.replace("\0", " ") for piece in pieces]
    return lines
