"""What the tables share beside their HTML: plain text, DataFrames and the choice of counters."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import SimulatorError
from ..wording import brief

if TYPE_CHECKING:
    import pandas as pd


def text_table(rows: Sequence[Sequence[object]]) -> str:
    """The first column stands to the left, and the others to the right."""
    cells = [list(map(str, row)) for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells))
    return "\n".join(
        "  ".join([name.ljust(first), *map(str.rjust, rest, widths)]).rstrip() for name, *rest in cells
    )


def frame_by_key(keys: Sequence[Any], columns: dict[str, list[list[Any]]]) -> pd.DataFrame:
    """A cell holds a key's one value, a list if it has several, and None if it has none."""
    import pandas as pd

    cells = {
        name: pd.Series(
            [values[0] if len(values) == 1 else values or None for values in column], dtype=object
        )
        for name, column in columns.items()
    }
    return pd.DataFrame(cells).set_axis(pd.Index(keys, dtype=object, tupleize_cols=False, name="key"))


def chosen(counters: str | Iterable[str] | None, known: Collection[str]) -> list[str]:
    """The counters that a lesson asks for, in any letter case. None asks for all."""
    names = [counters] if isinstance(counters, str) else list(known if counters is None else counters)
    spellings = {name.lower(): name for name in known}
    for name in names:
        if str(name).lower() not in spellings:
            raise SimulatorError(f"There is no counter {brief(name)}. Use some of: {', '.join(known)}.")
    return [name if name in known else spellings[name.lower()] for name in names]
