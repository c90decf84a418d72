"""The one place that puts a difference between two results into words."""

from ..trials.answers import Difference
from ..wording import amount
from .labels import label, labels_apart


def describe(difference: Difference, when: str = "", width: int = 40) -> str:
    """Such as "“the” gives 3, but 6 without the combiner", where `when` is "without the combiner".

    With no `when`, the expected result is known to be right: "“the” gives 3, but should give 6".
    """
    key, got, expected = difference
    if all(isinstance(value, str) and not value for value in got + expected):
        # A script's line with no tab is all key.
        subject, verb = f"The line “{label(key, 2 * width)}”", "come"
        now, then = amount(len(got), "time"), amount(len(expected), "time")
    else:
        subject, verb = f"“{label(key, width)}”", "give"
        now, then = labels_apart(got, expected, width)
        if not (when or expected):
            return f"{subject} gives {now}, but that key should not be in the results"
    instead = f"{then} {when}" if when else f"should {verb} {then}"
    return f"{subject} {verb}s {now}, but {instead}"


def in_short(difference: Difference) -> str:
    """Such as "“the” is 3, not 6", for a sentence that lists several."""
    key, (got, expected) = f"“{label(difference.key)}”", labels_apart(difference.got, difference.expected)
    if not difference.got:
        return f"{key} is missing, and should be {expected}"
    return f"{key} is {got}, not {expected}" if difference.expected else f"{key} should not be there"
