"""Finds which `yield` emitted each record by running the job again, so that the first run pays nothing."""

import inspect
import random
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from functools import partial, wraps
from types import CellType, FunctionType, ModuleType
from typing import Any

from ...errors import DiskFull
from ...records.copies import hashable
from ...run import Run
from ...simulation import simulate
from ...trials.replay import quietly
from ...usercode.signatures import METHODS

Method = tuple[str, str]
"""A role, and "map", "reduce" or "cleanup"."""


def lines_that_emit(run: Run, methods: Sequence[Method]) -> dict[Method, list[int]]:
    """For each method, a line's number for each record. Empty unless every record comes out again."""
    if run.job.is_streaming:  # What a script changes cannot be undone.
        return {}
    lines: dict[Method, list[int]] = {method: [] for method in methods}
    random_state = random.getstate()
    try:
        parts = {role: _copy(getattr(run.job, role)) for role in METHODS}
        for role, name in methods:
            if inspect.isclass(parts[role]):
                setattr(parts[role], name, _noting(getattr(parts[role], name), lines[role, name]))
            else:
                parts[role] = _noting(parts[role], lines[role, name])
        with quietly():
            again = simulate(run.job.replace(**parts), run.inputs, run.config, limits=run.limits)
    except DiskFull as full:
        again = full.run
    except Exception:  # The job has failed, or uses something that cannot be copied, such as an open file.
        return {}
    finally:
        random.setstate(random_state)
    return lines if _records(again) == _records(run) else {}


def _records(run: Run) -> object:
    records = run.trace.records(range(run.trace.record_count))
    return hashable([records.keys, records.values])


def _noting(function: Callable[..., Any], lines: list[int]) -> Callable[..., Any]:
    @wraps(function)
    def noting(*arguments: Any) -> Iterator[Any]:
        emitted = function(*arguments)
        for pair in emitted:
            lines.append(emitted.gi_frame.f_lineno)
            yield pair

    return noting


def _copy(part: Any) -> Any:
    """A part of the job that works on copies of its variables, so that the user's own stay as they are."""
    if isinstance(part, partial):
        return partial(_copy(part.func), *deepcopy(part.args), **deepcopy(part.keywords))
    module = getattr(part, "__module__", None)
    copies: dict[int, Any] = {}

    def copy(item: Any) -> Any:
        if id(item) in copies:
            return copies[id(item)]
        if isinstance(item, FunctionType) and item.__module__ == module:
            cells = tuple(CellType() for _ in item.__closure__ or ())
            twin: Any = FunctionType(item.__code__, _CopiedOnUse(item.__globals__, copy), closure=cells)
            copies[id(item)] = twin
            twin.__defaults__, twin.__kwdefaults__ = copy(item.__defaults__), copy(item.__kwdefaults__)
            for cell, original in zip(cells, item.__closure__ or ()):
                cell.cell_contents = copy(original.cell_contents)
        elif item is part and inspect.isclass(item):
            twin = copies[id(item)] = type(item.__name__, item.__bases__, {})
            for name, member in vars(item).items():
                if name == "__init__" or not name.startswith("__"):
                    setattr(twin, name, copy(member))
        elif isinstance(item, ModuleType | staticmethod | classmethod):
            twin = item
        else:
            twin = deepcopy(item, copies)
        return twin

    return copy(part)


class _CopiedOnUse(dict[str, Any]):
    """A function's global variables. It has no `open`, so that no file is written twice."""

    def __init__(self, originals: dict[str, Any], copy: Callable[[Any], Any]) -> None:
        super().__init__(open=None)
        self._originals, self._copy = originals, copy

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, self._copy(self._originals[name]))
