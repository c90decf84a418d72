"""Works out what a user's function did wrong, and how to fix it."""

import dis
import inspect
import linecache
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache, wraps
from itertools import pairwise
from types import CodeType, GeneratorType
from typing import Any

from ..errors import FunctionError, WrongType
from ..records.schema import TypeMismatch
from ..wording import brief
from .tracebacks import function_error, paused_at, users_frames

USE_YIELD = "Emit each pair with: yield key, value"
OR_SKIP_THE_LINE = " or, if the input line is at fault (a header or a blank, perhaps), skip it"


class _BadReturn(Exception):
    """The function returned something that is not a series of pairs."""


class _NotAPair(Exception):
    """The function yielded something that is not a key and a value."""


def as_pairs(returned: Any, first_argument: Any, function: Any) -> Any:
    """Check what a function gave back, when that is not a generator."""
    if isinstance(returned, (list, tuple)):
        if len(returned) == 2 and _is_one_pair(returned[0], returned[1], first_argument):
            raise _BadReturn(f"returned the single pair {brief(returned)}. {USE_YIELD}, not return.")
        return returned
    if returned is None:
        if hasattr(getattr(function, "__self__", None), "cleanup"):
            return ()  # A class that keeps state may save all of its output for the end.
        raise _BadReturn(f"returned nothing (None). {USE_YIELD}. To emit no pair, return [].")
    if isinstance(returned, Mapping):
        raise _BadReturn(f"returned the dict {brief(returned)}. {USE_YIELD}, or return its .items().")
    if isinstance(returned, str | bytes) or not isinstance(returned, Iterable):
        raise _BadReturn(f"returned {brief(returned)}, not (key, value) pairs. {USE_YIELD}.")
    return returned


def _is_one_pair(key: Any, value: Any, first_argument: Any) -> bool:
    return key == first_argument or not (isinstance(key, (tuple, list)) and isinstance(value, (tuple, list)))


def refusing_returns(function: Callable[..., Any]) -> Callable[..., Any]:
    """Python drops what a generator returns. Watching for that costs time, so only suspects are watched."""
    if not (hasattr(function, "__code__") and _may_yield_and_return(function.__code__)):
        return function

    @wraps(function)
    def watched(*arguments: Any) -> Iterator[Any]:
        returned = yield from function(*arguments)
        if returned is not None and returned not in ([], ()):
            raise _BadReturn(f"yields, but here it returned {brief(returned)}, which is lost. {USE_YIELD}.")

    return watched


@lru_cache
def _may_yield_and_return(code: CodeType) -> bool:
    def returns_something(before: dis.Instruction, step: dis.Instruction) -> bool:
        if step.opname == "RETURN_VALUE":
            return step.is_jump_target or (before.opname, before.argval) != ("LOAD_CONST", None)
        return step.opname == "RETURN_CONST" and step.argval is not None

    steps = pairwise(dis.get_instructions(code))
    return bool(code.co_flags & inspect.CO_GENERATOR) and any(returns_something(*two) for two in steps)


def as_pair(item: Any) -> Any:
    # Python would gladly unpack "CA" into a key and a value.
    if not isinstance(item, tuple | list):
        raise _NotAPair
    return item


def diagnose(
    role: str, function: Any, error: BaseException, emitted: Any, pair: Any, where: str
) -> FunctionError:
    paused = emitted.gi_frame if isinstance(emitted, GeneratorType) else None
    frames = paused_at(paused) if paused else None
    if isinstance(error, _BadReturn):
        return function_error(role, function, str(error), where)
    if isinstance(error, TypeMismatch):
        hint = f" If {brief(emitted)} is one pair, yield it." if type(emitted) is tuple else ""
        return function_error(role, function, f"{error}{hint}", where, frames=frames, kind=WrongType)
    not_two = isinstance(pair, tuple | list) and len(pair) != 2
    if isinstance(error, _NotAPair) or not_two:
        problem = f"emitted {brief(pair)}, which is not a (key, value) pair. {USE_YIELD}."
        if not_two and len(pair) > 2:
            problem += " To send several things, put them in a tuple: yield key, (first, second)."
        return function_error(role, function, problem, where, frames=frames)
    return raised(role, function, error, where)


def raised(role: str, function: Any, error: BaseException, where: str) -> FunctionError:
    """For an exception from inside the function. The original stays as the `__cause__`."""
    frames = users_frames(error.__traceback__)
    code = frames and linecache.getline(frames.tb_frame.f_code.co_filename, frames.tb_lineno).strip()
    fix = f"Fix the line `{code}`" if code else "Fix the line that fails"
    problem = f"raised {type(error).__name__}: {error}. {fix}"
    if habit := _habit(error):
        problem += f": {habit}"
    elif role == "mapper" and not inspect.isclass(function) and " line " in where:
        problem += OR_SKIP_THE_LINE
    elif role == "combiner":
        problem += ", and remember that a combiner is also given its own output"
    mistake = function_error(role, function, problem + ".", where, frames=frames)
    mistake.__cause__ = error.with_traceback(frames)
    return mistake


def _habit(error: BaseException) -> str:
    """The fix for what works in Java, in mrjob or in a script, and not here."""
    missing, owner = (error.name, error.obj) if isinstance(error, AttributeError) else ("", None)
    if isinstance(error, SystemExit):
        return "leave a function with return, since an exit would end Python itself"
    if missing in ("get", "toString") and isinstance(owner, str | int | float):
        return f"it has a plain {type(owner).__name__}. Java's Writables need .{missing}(), but this does not"
    walks = missing in ("next", "__next__", "hasNext", "iterator") and isinstance(owner, list)
    if walks or str(error).endswith("object is not an iterator"):
        return "values is a list here, so use values[0] or a for loop, or start with values = iter(values)"
    if missing == "own_keys":
        return "values.own_keys exists only in a job with grouping= or sort_key=, and not on real Hadoop"
    return ""
