"""A key or value in a form that can be compared: its numbers, and the shape around them."""

import math
import re
from collections.abc import Iterable, Mapping, MappingView, Set
from decimal import Decimal
from numbers import Real
from typing import Any, NamedTuple

from ..errors import SimulatorError

NUMBER = re.compile(r"(?<![\w.])(-?(?:0|[1-9]\d{0,30})(?:\.\d+(?:e[-+]?\d+)?|e[-+]\d+|(?!\w)))(?!\.?\d)")
"""Numbers also travel in text, as in "7.5,3" or "7.5kg"."""
SEPARATORS = ",;|\t "


class Incomparable(SimulatorError):
    """A result holds something whose contents cannot be seen."""


class Single(float):
    """A float with only seven digits, as in a float32 array."""


class Form(NamedTuple):
    shape: str
    numbers: tuple[Any, ...] = ()


def form(item: Any, any_order: bool = True) -> Form:
    """With `any_order`, the order does not count within a list, or a tuple or text that may be a set."""
    if isinstance(item, str):
        return _text_form(item, any_order)
    if isinstance(item, int | float | Real | Decimal):
        number = item if isinstance(item, int | Single) else float(item)
        return Form("#", (number if number == number else math.nan,))
    item = plain(item)
    if isinstance(item, dict):
        return unordered(form(pair, any_order) for pair in item.items())
    if isinstance(item, set | frozenset | tuple | list):
        parts = [form(part, any_order) for part in item]
        is_listing = any_order and (isinstance(item, list) or _may_be_a_set(parts))
        return unordered(parts) if is_listing or isinstance(item, Set) else _joined(parts)
    if isinstance(item, str | int | float):
        return form(item, any_order)
    if " at 0x" in (text := repr(item)):
        raise Incomparable(f"The reducer emits a {type(item).__name__}, whose contents cannot be compared.")
    return Form(text)


def size(values: list[Any]) -> int:
    """How many words and numbers these hold."""
    shape, numbers = form(values)
    return len(re.findall(r"\w+", shape.replace("\\t", " "))) + len(numbers)


def plain(item: Any) -> Any:
    """The built-in container that holds the same as an array, a table, a dict's view or an object."""
    if item is None or isinstance(item, str | int | float | tuple | list | dict):
        return item
    if hasattr(item, "itertuples"):
        return [tuple(item.columns), *item.itertuples(name=None)]
    if isinstance(item, Mapping) or hasattr(item, "to_frame"):
        return dict(item.items())
    if hasattr(item, "tolist"):
        if getattr(item, "ndim", 1):
            return tuple(map(plain, item))
        return Single(item) if getattr(item, "dtype", None) == "float32" else item.tolist()
    if isinstance(item, Set):
        return item if isinstance(item, set | frozenset) else list(item)
    if isinstance(item, MappingView):
        return list(item)  # type: ignore[call-overload]
    state = None if callable(item) or isinstance(item, Iterable) else item.__getstate__()
    return state or item


def unordered(forms: Iterable[Form]) -> Form:
    def place(form: Form) -> tuple[str, list[Any]]:
        # Rounding must not decide the order, and NaN has none.
        steady = (n if isinstance(n, int) else float(f"{n:.9g}") for n in form.numbers)
        return form.shape, [(0, n) if n == n else (1, 0) for n in (*steady, *form.numbers)]

    shape, numbers = _joined(sorted(forms, key=place))
    return Form(f"{{{shape}}}", numbers)


def _joined(forms: list[Form]) -> Form:
    return Form(f"({','.join(f.shape for f in forms)})", tuple(n for f in forms for n in f.numbers))


def _may_be_a_set(parts: list[Form]) -> bool:
    """Different texts may come from a set, which Python goes through in another order in each process."""
    return all("'" in part.shape for part in parts) and len(set(parts)) == len(parts)


def _text_form(text: str, any_order: bool) -> Form:
    if any_order:
        *heads, rest = re.split(": |\t", text)  # A list may follow its length or its name.
        for head, items in [(heads, rest)] * (len(heads) == 1) + [([], text)]:
            if listed := _listed_once(items):
                return _joined([form(head, False), unordered(form(item, False) for item in listed)])
    pieces = NUMBER.split(text)
    numbers = (int(n) if n.lstrip("-").isdecimal() else float(n) for n in pieces[1::2])
    return Form(repr(pieces[::2]), tuple(numbers))


def _listed_once(text: str) -> list[str]:
    """The items, if this could be a set written out."""
    separator = next(filter(text.__contains__, SEPARATORS), None)
    items = [item.strip() for item in text.strip("[]{}").split(separator)] if separator else []
    all_names_or_all_ids = not any(map(NUMBER.fullmatch, items)) or all(map(str.isdecimal, items))
    return items if all_names_or_all_ids and len(set(items)) == len(items) else []
