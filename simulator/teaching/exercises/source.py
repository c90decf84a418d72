"""What can be read from a job's Python code without running it."""

import dis
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from types import CodeType
from typing import Any

from ...job import Job

DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def numbers_in(job: Job) -> set[int]:
    """Where a threshold may be: the whole numbers that its code holds or names."""
    return {int(abs(part)) for part in _parts(job, set()) if type(part) in (int, float) and abs(part) < 1e9}


def is_unfinished(answer: Any) -> bool:
    """Whether it is `...`, or has a `...` left in it, or a function with nothing in it."""
    if isinstance(answer, tuple):
        return any(map(is_unfinished, answer))
    if isinstance(answer, str) and "\n" in answer:  # It may be a script's text.
        with suppress(SyntaxError, ValueError):
            answer = compile(answer, "script", "exec")
    codes = filter(inspect.iscode, _parts(answer, set()))
    return answer is ... or any(_has_gap(code) or _is_stub(code) for code in codes)


def _parts(part: Any, seen: set[int]) -> Iterator[Any]:
    """It, and the code and constants within it or named by it, short of those of other modules."""
    if id(part) in seen:
        return
    seen.add(id(part))
    yield part
    inner: Iterable[Any] = ()
    if isinstance(part, Job) or inspect.isclass(part):
        inner = vars(part).values()
    elif inspect.isfunction(part):
        variables = inspect.getclosurevars(part)
        named = [*variables.nonlocals.values(), *variables.globals.values(), *(part.__defaults__ or ())]
        inner = [
            part.__code__,
            *(x for x in named if getattr(x, "__module__", None) in (None, part.__module__)),
        ]
    elif inspect.iscode(part):
        inner = part.co_consts
    for item in inner:
        yield from _parts(item, seen)


def _has_gap(code: CodeType) -> bool:
    """In an index of several parts, such as numpy's `a[..., 0]`, the dots are meant."""
    steps = list(dis.get_instructions(code))
    indexes = [
        _span(index)
        for index, step in pairwise(steps)
        if (step.opname.endswith("_SUBSCR") or step.argrepr == "[]")
        and (index.opname == "BUILD_TUPLE" or isinstance(index.argval, tuple))
    ]
    dots = [_span(step) for step in steps if step.opname == "LOAD_CONST" and is_unfinished(step.argval)]
    return any(not any(first <= start and end <= last for first, last in indexes) for start, end in dots)


def _span(step: dis.Instruction) -> tuple[tuple[int, int], tuple[int, int]]:
    line, end_line, column, end_column = (number or 0 for number in step.positions or [0] * 4)
    return (line, column), (end_line, end_column)


def _is_stub(code: CodeType) -> bool:
    """Its body is `...`, `pass` or `raise NotImplementedError`. An empty `setup(self)` is no stub."""
    steps = dis.get_instructions(code)
    is_empty = all(step.opname in DOES_NOTHING and not step.argval for step in steps)
    return code.co_names == ("NotImplementedError",) or (is_empty and code.co_argcount > 1)
