"""Hadoop's counters: their names, a run's totals, and counters of the user's own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from html import escape
from operator import index
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

# In the order in which Hadoop prints them.
FRAMEWORK = (
    MAP_INPUT_RECORDS := "Map input records",
    MAP_OUTPUT_RECORDS := "Map output records",
    MAP_OUTPUT_BYTES := "Map output bytes",
    MATERIALIZED_BYTES := "Map output materialized bytes",
    SPLIT_BYTES := "Input split bytes",
    COMBINE_INPUT_RECORDS := "Combine input records",
    COMBINE_OUTPUT_RECORDS := "Combine output records",
    REDUCE_INPUT_GROUPS := "Reduce input groups",
    SHUFFLE_BYTES := "Reduce shuffle bytes",
    REDUCE_INPUT_RECORDS := "Reduce input records",
    REDUCE_OUTPUT_RECORDS := "Reduce output records",
    SPILLED_RECORDS := "Spilled Records",
    SHUFFLED_MAPS := "Shuffled Maps",
    FAILED_SHUFFLES := "Failed Shuffles",
    MERGED_MAP_OUTPUTS := "Merged Map outputs",
)
MAP_ONLY = (
    MAP_INPUT_RECORDS,
    MAP_OUTPUT_RECORDS,
    SPLIT_BYTES,
    SPILLED_RECORDS,
    FAILED_SHUFFLES,
    MERGED_MAP_OUTPUTS,
)


class GroupedName(str):
    """The name of a script's counter, which Hadoop prints under a group of the script's choosing."""

    group: str
    shown: str


class Counters(Mapping[str, int]):
    """A job's totals, as a read-only dict from Hadoop's names to numbers. You get one from `run.counters`.

    Printing it gives the text that Hadoop prints at the end of a job.

    Attributes:
        map_side: The part of each total that the map tasks counted.
        reduce_side: The part that the reduce tasks counted.

    Examples:
        >>> from simulator import Job, simulate
        >>> from simulator.teaching.examples import FABLE, total, words
        >>> counters = simulate(Job(words, total), FABLE).counters
        >>> counters["Spilled Records"], counters.map_side["Spilled Records"]
        (34, 17)
    """

    def __init__(self, map_side: Mapping[str, int], reduce_side: Mapping[str, int], map_only: bool) -> None:
        own = sorted({*map_side, *reduce_side}.difference(FRAMEWORK))
        names = [*(MAP_ONLY if map_only else FRAMEWORK), *own]
        self.map_side = {name: map_side.get(name, 0) for name in names}
        self.reduce_side = {name: reduce_side.get(name, 0) for name in names}

    def __getitem__(self, name: str) -> int:
        if name not in self.map_side:
            raise KeyError(f"This run has no counter {name!r}. Its counters are: {', '.join(self)}.")
        return self.map_side[name] + self.reduce_side[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.map_side)

    def __len__(self) -> int:
        return len(self.map_side)

    def __repr__(self) -> str:
        groups: dict[str, list[str]] = {}
        for name, total in self.items():
            usual = "Map-Reduce Framework" if name in FRAMEWORK else "User Counters"
            # Hadoop's name for this one counter really ends in a space.
            shown = getattr(name, "shown", name) + " " * (name == SHUFFLED_MAPS)
            groups.setdefault(getattr(name, "group", usual), []).append(f"\n\t\t{shown}={total}")
        return f"Counters: {len(self)}" + "".join(
            f"\n\t{group}{''.join(rows)}" for group, rows in groups.items()
        )

    def to_frame(self) -> pd.DataFrame:
        """Make a table with the columns map, reduce and total, as on Hadoop's job history page."""
        import pandas as pd

        return pd.DataFrame({"map": self.map_side, "reduce": self.reduce_side, "total": dict(self)})

    def _repr_html_(self) -> str:
        """A bare table, which the notebook styles as it does a DataFrame."""
        rows: list[tuple[str, ...]] = [("", "map", "reduce", "total")]
        rows += [
            (escape(n), *(f"{side[n]:,}" for side in (self.map_side, self.reduce_side, self))) for n in self
        ]
        cells = "".join("<tr><th>{}</th><td>{}</td><td>{}</td><td>{}</td></tr>".format(*row) for row in rows)
        return f'<table class="tex2jax_ignore mathjax_ignore">{cells}</table>'


INCREMENTS: ContextVar[Counter[str] | None] = ContextVar("increments", default=None)
"""Where `increment_counter` adds. A runner sets this while the user's code runs."""


def increment_counter(name: str, amount: int = 1) -> None:
    r"""Add to a counter of your own, from a mapper, combiner or reducer. Outside a run, it does nothing.

    Args:
        name: The counter's name in `run.counters`. It may not be one of Hadoop's own.
        amount: The whole number to add.

    Examples:
        >>> from simulator import Job, increment_counter, simulate
        >>> from simulator.teaching.examples import total
        >>> def letters(offset, line):
        ...     if not line:
        ...         increment_counter("Empty lines")
        ...     yield "letters", len(line)
        >>> simulate(Job(letters, total), "tea\n\njam\n").counters["Empty lines"]
        1
    """
    if not isinstance(name, str) or name in FRAMEWORK:
        raise ValueError(f"{name!r} cannot name a user counter. Use a str that Hadoop does not use itself.")
    if (increments := INCREMENTS.get()) is not None:
        increments[name] += index(amount)
