"""Whether a wrong answer is only a cell that the student has not filled in yet."""

import dis
import inspect
from contextlib import suppress
from itertools import pairwise
from types import CodeType
from typing import Any

from ...job import Job

DOES_NOTHING = {"NOP", "LOAD_CONST", "RETURN_VALUE", "RETURN_CONST"}


def is_unfinished(answer: Any) -> bool:
    """Whether it is `...`, or has a `...` left in it, or a function with nothing in it."""
    if isinstance(answer, str) and "\n" in answer:  # It may be a script's text.
        with suppress(SyntaxError, ValueError):
            answer = compile(answer, "script", "exec")
    if isinstance(answer, Job) or inspect.isclass(answer):
        answer = tuple(vars(answer).values())
    if isinstance(answer, tuple | list):
        return any(map(is_unfinished, answer))
    if inspect.iscode(code := getattr(answer, "__code__", answer)):
        return _has_gap(code) or _is_stub(code)
    return answer is ...


def _has_gap(code: CodeType) -> bool:
    for step, following in pairwise(dis.get_instructions(code)):
        is_index = following.opname.endswith("_SUBSCR") or following.argrepr == "[]"
        is_meant = is_index and isinstance(step.argval, tuple)  # As in numpy's a[..., 0].
        if step.opname == "LOAD_CONST" and not is_meant and is_unfinished(step.argval):
            return True
    return False


def _is_stub(code: CodeType) -> bool:
    """Its body is `...`, `pass` or `raise NotImplementedError`. An empty `setup(self)` is no stub."""
    steps = dis.get_instructions(code)
    is_empty = all(s.opname == "RESUME" or (s.opname in DOES_NOTHING and s.argval is None) for s in steps)
    return code.co_names == ("NotImplementedError",) or (is_empty and code.co_argcount > 1)
