"""Where in a notebook a lab was made, so that it can take over from the lab that its cell made last."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from IPython.core.getipython import get_ipython

_labs_made: Counter[Hashable] = Counter()


def next_place(shell: Any) -> Hashable:
    """The running cell, and how many labs it has made so far. A cell with no id is known by its code."""
    request: dict[str, Any] = getattr(getattr(shell, "kernel", None), "get_parent", dict)() or {}
    about = request.get("metadata", {})
    cell = about.get("cellId") or about.get("colab", {}).get("cell_id")
    cell = cell or shell.history_manager.input_hist_raw[-1]
    _labs_made[cell, shell.execution_count] += 1
    return cell, _labs_made[cell, shell.execution_count]


def last_cell() -> object:
    """Stands for the cell that ended last, so it changes when the running cell ends."""
    return getattr(get_ipython(), "last_execution_result", None)
