"""Keys and values as short, visible text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest
from numbers import Integral, Real
from typing import Any

from ..records.copies import hashable
from ..trials.forms import plain

NOTHING = "–"
LONGEST_FRACTION = 12
"""Characters. A longer one is rounded."""
COLLECTIONS = tuple, list, set, frozenset, dict
NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?(?:e[-+]?\d{1,3})?(?!\w)")
"""Digits within a word, as in "user42", are no number."""


def label(item: Any, width: int = 16, exact: bool = False) -> str:
    """A key or value as one visible line of about `width` characters. It is plain text, not escaped.

    A number is never cut: "31…" would read as another number. A fraction is written the same way at every
    width, so that no two boxes disagree about it. With `exact`, it keeps every digit.
    """
    if isinstance(item, str):
        if len(item) > LONGEST_FRACTION and "." in item and NUMBER.fullmatch(item) and not exact:
            return _fraction(float(item))
        if len(item) > width and NUMBER.fullmatch(item):
            return f"{Decimal(item):.6g}"
        ends = item if len(item) <= 4 * width else item[: 2 * width] + item[-width - 2 :]
        return _shortened(_visible(ends), width)
    if isinstance(item, int | Integral) and not isinstance(item, bool):
        number = Decimal(int(item))
        return str(item) if number.adjusted() < width - 1 else f"{number:.3e}"
    if isinstance(item, Real) and not isinstance(item, bool):
        return repr(float(item)) if exact else _fraction(float(item))
    if isinstance(item, COLLECTIONS):
        return _bracketed(item, _listed(_parts(item, width - 2, exact), width - 2))
    if hasattr(item, "tolist"):
        return label(item.tolist(), width, exact)
    text = repr(item)
    is_unreadable = " object at 0x" in text or "\n" in text
    return label(plain(item) if is_unreadable and plain(item) is not item else text, width)


def listing(values: Sequence[Any], most: int = 6, width: int = 24, exact: bool = False) -> str:
    """Some values in a line, with a count of those left out."""
    if len(values) > most:
        return f"{listing(values[: most - 1], most, width, exact)}, … {len(values) - most + 1} more"
    return ", ".join(label(value, width, exact) for value in values) or NOTHING


def labels_apart(got: list[Any], expected: list[Any], width: int = 24) -> tuple[str, str]:
    """A `Difference`'s two sides, so that they visibly differ. A number may outgrow `width` for that."""
    one, other = _apart(got, expected, width + 2)
    return one[1:-1] or "nothing", other[1:-1] or "nothing"


def _apart(one: Any, other: Any, width: int) -> tuple[str, str]:
    one, other = plain(one), plain(other)
    if isinstance(one, COLLECTIONS) and isinstance(other, COLLECTIONS):
        return _collections_apart(one, other, width)
    if (first := label(one, width)) != (second := label(other, width)):
        return first, second
    if isinstance(one, float) and isinstance(other, float):
        rounded = ([repr(float(f"{x:.{digits}g}")) for x in (one, other)] for digits in range(7, 17))
        return next(((a, b) for a, b in rounded if a != b), (repr(one), repr(other)))
    texts = (one, other) if isinstance(one, str) and isinstance(other, str) else (repr(one), repr(other))
    at = next((at for at, (a, b) in enumerate(zip_longest(*texts)) if a != b), 0)
    return _around(texts[0], at, width), _around(texts[1], at, width)


def _collections_apart(one: Any, other: Any, width: int) -> tuple[str, str]:
    """One that is too long is shown by its first item that the other lacks, with "…" for the rest."""
    ours, theirs = (list(x.items() if isinstance(x, dict) else _in_order(x)) for x in (one, other))
    places = [_first_lacking(ours, theirs), _first_lacking(theirs, ours)]
    if isinstance(one, tuple) or not any(places):
        pairs = enumerate(zip_longest(ours, theirs))
        places = [[at for at, (a, b) in pairs if hashable(a) != hashable(b)][:1]] * 2
    lone = [[items[at] for at in place if at < len(items)] for items, place in zip((ours, theirs), places)]
    if not all(lone):
        shown = [label(items[0], width) if items else "" for items in lone]
    elif isinstance(one, dict) and isinstance(other, dict):
        (key, value), (other_key, other_value) = lone[0][0], lone[1][0]
        keys = [label(key, width)] * 2 if key == other_key else _apart(key, other_key, width)
        shown = list(map("{}: {}".format, keys, _apart(value, other_value, width)))
    else:
        shown = list(_apart(lone[0][0], lone[1][0], width - 2))

    def among(whole: Any, items: list[Any], place: list[int], text: str) -> str:
        if "…" not in (complete := label(whole, width)) and re.search(rf"{re.escape(text)}(?!\d)", complete):
            return complete
        if not text:
            return _bracketed(whole, f"… {len(items):,} in all" if items else "")
        before, after = "…, " if place[0] else "", ", …" if place[0] < len(items) - 1 else ""
        return _bracketed(whole, before + text + after)

    return among(one, ours, places[0], shown[0]), among(other, theirs, places[1], shown[1])


def _first_lacking(items: list[Any], others: list[Any]) -> list[int]:
    spare = Counter(map(hashable, items)) - Counter(map(hashable, others))
    return [at for at, item in enumerate(items) if hashable(item) in spare][:1]


def _around(text: str, at: int, width: int) -> str:
    start = _outside_numbers(text, max(0, at - width // 3))[0]
    stop = _outside_numbers(text, max(start + width - 2, at + 1))[1]
    return ("…" if start else "") + _visible(text[start:stop]) + ("…" if stop < len(text) else "")


def _fraction(number: float) -> str:
    """Without the noise in its last digits. If it is still long, it gets six digits, or two decimals."""
    text = repr(float(f"{number:.14g}"))
    if len(text) <= LONGEST_FRACTION:
        return text
    return f"{number:.2f}" if 1e4 <= abs(number) < 1e12 else repr(float(f"{number:.6g}"))


def _in_order(items: Any) -> Any:
    return sorted(items, key=repr) if isinstance(items, set | frozenset) else items


def _bracketed(items: Any, text: str) -> str:
    opening, closing = "()" if isinstance(items, tuple) else "[]" if isinstance(items, list) else "{}"
    return opening + text + closing


def _parts(items: Any, width: int, exact: bool) -> Iterator[str]:
    if width < 2:  # This also ends a list that holds itself.
        return iter(["…"] if items else [])
    if isinstance(items, dict):
        return (f"{label(key, width, exact)}: {label(value, width, exact)}" for key, value in items.items())
    return (label(part, width, exact) for part in _in_order(items))


def _listed(parts: Iterable[str], width: int) -> str:
    text = ""
    for part in parts:
        text += f", {part}" if text else part
        if len(text) > width:
            return text[: _outside_numbers(text, max(0, width - 1))[0]].rstrip("…") + "…"
    return text


def _outside_numbers(text: str, cut: int) -> tuple[int, int]:
    """The nearest places before and after `cut` at which no number is cut in two."""
    spans = (number.span() for number in NUMBER.finditer(text))
    return next(((start, stop) for start, stop in spans if start < cut < stop), (cut, cut))


def _visible(text: str) -> str:
    shown = text if text.isprintable() else "".join(map(_visible_character, text))
    return shown if shown and shown == shown.strip() else f'"{shown}"'


def _visible_character(character: str) -> str:
    joins_letters = character in "\u200c\u200d"  # Emoji and several scripts need these.
    return character if character.isprintable() or joins_letters else repr(character)[1:-1]


def _shortened(text: str, width: int) -> str:
    """The end is kept too, since long keys often share their beginning."""
    if len(text) <= width:
        return text
    tail = (width - 1) // 4
    head_end, _ = _outside_numbers(text, width - 1 - tail)
    _, tail_start = _outside_numbers(text, len(text) - tail)
    return f"{text[:head_end]}…{text[tail_start:]}"
