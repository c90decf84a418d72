"""Records and calls as the text of a key's picture. A value is whole, or else left out."""

from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import Any, NamedTuple

from ...records.copies import hashable
from ...trace.events import Call
from ...trace.queries import Trace
from ...trace.story import Stage
from ..labels import label
from ..phrases import counted

WIDTH, MOST_LINES = 28, 4
"""Characters in a line of a box, and lines for one list of values."""
MOST_IN_BOX, MOST_IN_FULL = 12, 300
"""Values of one list."""
LONGEST_VALUE = 2000


class Text(NamedTuple):
    lines: list[str]
    """For a box."""
    full: str
    """For a click."""


class KeyText:
    def __init__(self, trace: Trace, key: Any, ids: set[int]) -> None:
        self._trace, self._key, self._ids = trace, hashable(key), ids

    def values(self, ids: Sequence[int], most: int = MOST_IN_FULL) -> Text:
        """If any has another key than the one followed, all show their keys."""
        records = self._trace.records(ids[:most])
        keys, texts = records.keys, list(map(whole, records.values))
        if any(hashable(key) != self._key for key in keys):
            texts = [f"{whole(key)}: {text}" for key, text in zip(keys, texts)]
        return fitted(texts, len(ids))

    def outputs(self, call: Call) -> Sequence[int]:
        """A whole-run call also emits records that have nothing to do with this key."""
        ids = call.outputs.ids
        return list(filter(self._ids.__contains__, ids)) if call.whole_run else ids

    def stage(self, stage: Stage, most: int = MOST_IN_FULL) -> Iterator[Text]:
        """Each of its calls, or else the values that it passes on."""
        if not stage.calls:
            yield self.values(stage.passed, most)
        for call in stage.calls:
            takes, gives = Text(["end of run"], "end of run"), self.values(self.outputs(call), most)
            if not call.whole_run:
                lines, full = self.values(call.inputs.ids, most)
                takes = Text(("[" + "\n".join(lines) + "]").split("\n"), f"[{full}]")
            lines = joined(takes.lines, [f"→ {gives.lines[0]}", *gives.lines[1:]])
            yield Text(lines, f"{takes.full} → {gives.full}")


def fitted(texts: list[str], count: int) -> Text:
    """The first few of `count` values. The lines leave room for brackets or an arrow."""

    def parts(shown: int) -> list[str]:
        return texts[:shown] if shown == count else [*texts[:shown], f"… {count - shown} more"]

    full = ", ".join(parts(len(texts))) or "nothing"
    if len(full) <= WIDTH - 2:
        return Text([full], full)
    for shown in range(min(len(texts), MOST_IN_BOX), 0, -1):
        lines = wrapped(parts(shown))
        if len(lines) <= MOST_LINES and max(map(len, lines)) <= WIDTH - 2:
            return Text(lines, full)
    return Text([f"… {counted(count, 'long value')}"], full)


def wrapped(parts: list[str]) -> list[str]:
    """A value stays on one line if it can, and otherwise breaks at its spaces, but not after a dict's key."""
    tie = "\0"  # Stands for a space that does not break. No label holds this character.
    text = ", ".join(p.replace(" ", tie) if len(p) < WIDTH - 2 else p.replace(": ", f":{tie}") for p in parts)
    lines = wrap(text, WIDTH - 2, break_long_words=False, break_on_hyphens=False)
    return [line.replace(tie, " ") for line in lines]


def joined(lines: list[str], more: list[str]) -> list[str]:
    """On one line, if they fit."""
    together = " ".join(lines + more)
    return [together] if len(together) <= WIDTH else lines + more


def whole(item: Any) -> str:
    text = label(item, LONGEST_VALUE)
    return f'"{text}"' if isinstance(item, str) and "," in text and text[0] != '"' else text
