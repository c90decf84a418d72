"""Whether two outputs give the same answer: `differences` is the one function that decides it."""

import math
import sys
from collections.abc import Hashable, Sequence
from itertools import chain, zip_longest
from typing import Any, NamedTuple

from ..job import Pair
from .forms import Form, Single, form, unordered

TOLERANCE = 1e-12
"""As a share of a float's own size."""
SINGLE_STEP = 2.0**-23


class Difference(NamedTuple):
    """The values that each output has for one key. A list is empty where the key is missing."""

    key: Any
    got: list[Any]
    expected: list[Any]


def differences(
    output: Sequence[Pair], expected: Sequence[Pair], records: int = 0, any_order: bool = True
) -> list[Difference]:
    """The keys whose values differ. The order of the pairs and a float's last digits do not count.

    Rounding builds up, so say how many `records` may have been added together.
    """
    unequal = (pairs for pairs in zip_longest(output, expected) if not _identical(*pairs))
    suspects = {_identity(pair[0]): Difference(pair[0], [], []) for pair in chain(*unequal) if pair}
    if not suspects:
        return []
    for side, pairs in enumerate((output, expected), 1):
        for key, value in pairs:
            if suspect := suspects.get(_identity(key)):
                suspect[side].append(value)
    missing_last = sorted(suspects.values(), key=lambda one: not one.got)
    unlike = (one for one in missing_last if not _alike(one, records, any_order=False))
    return [difference for difference in unlike if not (any_order and is_reordered(difference, records))]


def is_reordered(difference: Difference, records: int = 0) -> bool:
    """Whether it is only that the same items come in another order."""
    are_numbers = {*map(type, difference.got)} <= {int, float}
    return not are_numbers and _alike(difference, records, any_order=True)


def _alike(difference: Difference, records: int, any_order: bool) -> bool:
    _, got, expected = difference
    if len(got) != len(expected):
        return False
    if _identical(got, expected):
        return True
    if type(got[0]) is type(expected[0]) is int and len(got) == 1:  # A large run may have a million of these.
        return False
    one, other = (unordered(form(value, any_order) for value in values) for values in (got, expected))
    return one.shape == other.shape and not any(gaps(one, other, records))


def gaps(one: Form, other: Form, records: int = 0) -> list[float]:
    """How far each number is from its twin, in forms of one shape. It is 0 if only the last digits differ."""
    tolerance = TOLERANCE + records * sys.float_info.epsilon

    def gap(a: float, b: float) -> float:
        if a == b or (a != a and b != b):
            return 0
        if (isinstance(a, int) and isinstance(b, int)) or not all(abs(n) < 1e308 for n in (a, b)):
            return math.inf
        coarse = min(records + 10, 1000) * SINGLE_STEP * isinstance(a, Single)
        return 0 if math.isclose(a, b, rel_tol=tolerance + coarse) else abs(a - b)

    return list(map(gap, one.numbers, other.numbers))


def _identity(key: Any) -> Hashable:
    return key if type(key) is str else form(key, any_order=False)


def _identical(one: object, other: object) -> bool:
    try:
        return bool(one == other)
    except (ValueError, TypeError):  # Arrays and tables refuse to say whether they are equal.
        return False
