"""Phrases that the captions of the cluster, task and key views share."""

from typing import Any

from ..config import Config
from ..wording import amount
from .labels import label

SAME = "the same as without the combiner"
CANNOT_TELL = "we cannot tell whether the combiner made a difference"
OVERSIZE = "a record too big for the buffer goes straight to disk, and the combiner does not see it"
IN_SHUFFLE = "Under the old API, the combiner also runs when a reducer's memory fills"


def quoted(key: Any) -> str:
    return f"“{label(key, 24)}”" if isinstance(key, str) and key and key == key.strip() else label(key, 24)


def counted(number: int, noun: str) -> str:
    """A count that stands near a job's values is written as they are: 5578, and not 5,578."""
    return amount(number, noun).replace(",", "")


def turns(given: str, made: int, value: str = "") -> str:
    """What a function did. Counts are of records, so that none is taken for a value."""
    if not made:
        return f"takes {given}, and emits nothing"
    into = f"one record, whose value is {value}" if made == 1 and value else counted(made, "record")
    return f"turns {given} into {into}"


def merge_rule(config: Config) -> str:
    return f"a merge runs the combiner only in a task with {config.min_spills_for_combine:,} or more spills"
