"""Calls a student's function, and quotes the student's own lines in what they are told."""

import inspect
import linecache
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from textwrap import dedent
from traceback import walk_tb
from typing import Any

from ...usercode.tracebacks import name_of
from ..feedback import Mistake, as_code

GIVES_A_RESULT = r"\b(return|yield|print)\b|\] \+?= "


def written(function: Any, *arguments: Any) -> str:
    """The call as a student would type it, such as "fill([1, 2, 3], 2)"."""
    return f"{name_of(function)}({', '.join(name_of(a) if callable(a) else repr(a) for a in arguments)})"


def call(function: Any, *arguments: Any) -> Any:
    """Its result. If it fails, the Mistake shows the call and the student's lines that led to it."""
    try:
        result = function(*deepcopy(arguments))
        return list(result) if isinstance(result, Iterator) else result
    except Mistake:
        raise
    except Exception as error:
        lines = [
            linecache.getline(frame.f_code.co_filename, number).strip()
            for frame, number in walk_tb(error.__traceback__)
            if not _is_ours(frame.f_globals.get("__name__"))
        ]
        problem = f"Your code stops with {type(error).__name__}: {error}. That happens in this call:"
        raise Mistake(problem, as_code(written(function, *arguments)), _quoted(lines)) from None


def own_lines(*parts: Any, matching: str = GIVES_A_RESULT) -> str:
    """Quote these functions, classes or scripts: the lines that match, or all of them if none does."""
    return _quoted(line for part in parts for line in _chosen_lines(_source(part), matching))


def _chosen_lines(source: str, pattern: str) -> list[str]:
    body = [line for line in source.splitlines() if not re.match(r"\s*(def .*:$|#)", line)]
    return dedent("\n".join([line for line in body if re.search(pattern, line)] or body)).splitlines()


def _source(part: Any) -> str:
    if inspect.isclass(part):  # A notebook keeps the source of functions only.
        return "".join(map(_source, filter(inspect.isfunction, vars(part).values())))
    if inspect.isfunction(part) and not _is_ours(part.__module__):
        with suppress(OSError):
            return inspect.getsource(part)
    return part if isinstance(part, str) else ""


def _is_ours(module: str | None) -> bool:
    return str(module).startswith("simulator.")


def _quoted(lines: Iterable[str]) -> str:
    code = as_code(*dict.fromkeys(filter(str.strip, lines)))
    return code and f"Look at this in your code:\n{code}"
