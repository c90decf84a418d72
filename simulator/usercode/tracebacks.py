"""Builds errors whose traceback ends in the user's own function."""

import inspect
import re
from contextlib import suppress
from types import FrameType, TracebackType
from typing import Any

from ..errors import FunctionError
from ..wording import brief

INTERNAL = re.compile(r"simulator\.(?!teaching\.)|mrjob\.job$")


def name_of(function: Any) -> str:
    name = getattr(function, "__qualname__", None)
    if name:
        return str(name).rpartition("<locals>.")[2]
    return brief(function) if callable(function) else str(function)


def _in_words(role: str, function: Any) -> str:
    """Such as "The mapper words". A function is often named after a role, and not always after its own."""
    name = name_of(function)
    if name.lower() == role:
        return f"The {role}"
    if name.lower() in ("mapper", "combiner", "reducer"):
        return f"The {role}, which is named {name},"
    return f"The {role} {name}"


def function_error(
    role: str,
    function: Any,
    problem: str,
    where: str = "",
    *,
    frames: TracebackType | None = None,
    kind: type[FunctionError] = FunctionError,
) -> FunctionError:
    error = kind(f"{_in_words(role, function)} {problem}" + (f"\nIt happened {where}." if where else ""))
    error.role, error.where = role, where
    return error.with_traceback(users_frames(frames) or _at_definition(function))


def users_frames(frames: TracebackType | None, clear_others: bool = False) -> TracebackType | None:
    """A traceback from its first frame outside the simulator itself."""
    while frames and INTERNAL.match(frames.tb_frame.f_globals.get("__name__", "")):
        if clear_others:
            with suppress(RuntimeError):  # The frame that caught the error is still running.
                frames.tb_frame.clear()
        frames = frames.tb_next
    return frames


def paused_at(frame: FrameType) -> TracebackType:
    return TracebackType(None, frame, frame.f_lasti, frame.f_lineno)


def _at_definition(function: Any) -> TracebackType | None:
    """A function that has returned has no frame left, so make one that stands on its `def` line."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if code is None:
        return None
    stand_in = compile("here()", code.co_filename, "eval")
    stand_in = stand_in.replace(co_name=code.co_name, co_firstlineno=code.co_firstlineno)
    return paused_at(eval(stand_in, {"here": inspect.currentframe}))
