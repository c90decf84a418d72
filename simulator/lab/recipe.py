"""The Python that makes a run again. It is one function, so that its names replace none of the notebook's."""

from __future__ import annotations

import inspect
import os
import sys
from textwrap import dedent, indent
from typing import Any
from weakref import WeakSet

from ..config import Config
from ..errors import SimulatorError
from ..job import Job
from ..limits import DEFAULT_LIMITS, Limits
from ..usercode.commands import Command
from ..usercode.reach import names_in
from ..views.labels import label

MOST_SPELLED = 20_000
"""Characters. A longer input is referred to."""
_RECIPES: WeakSet[Recipe] = WeakSet()


def from_lab(name: str) -> Any:
    """What the Python tab cannot spell out, such as an upload or a lambda, while its lab still uses it."""
    for recipe in _RECIPES:
        if name in recipe.held:
            return recipe.held[name]
    raise SimulatorError(f"No lab uses {name!r} any longer. Copy the code from the Python tab again.")


class Recipe:
    """Spells things as Python, and collects the imports and definitions that they need."""

    def __init__(self) -> None:
        self.held: dict[str, Any] = {}
        self._imports = {"from simulator import Config, Job, simulate"}
        self._definitions: dict[str, str] = {}
        self._named: dict[str, Any] = {}
        _RECIPES.add(self)

    def code(self, job: Job, inputs: str, config: Config, encoding: str, limits: Limits) -> str:
        """`inputs` is spelled already."""
        parts = {role: part for role, part in vars(job).items() if part is not None or role == "reducer"}
        arguments = ", ".join(f"{role}={self._part(part)}" for role, part in parts.items())
        options = "" if encoding == "utf-8" else f", encoding={encoding!r}"
        if limits != DEFAULT_LIMITS:
            self._imports.add("from simulator import Limits")
            options += f", limits={limits!r}"
        steps = f"job = Job({arguments})\ninputs = {inputs}\nconfig = {config!r}\n"
        steps += f"return simulate(job, inputs, config{options})"
        body = "\n\n".join(["\n".join(sorted(self._imports)), *self._definitions.values(), steps])
        return f"def make_run():\n{indent(body, '    ')}\n\n\nrun = make_run()\nrun\n"

    def inputs(self, inputs: Any) -> str:
        items = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
        plain = all(isinstance(item, os.PathLike | str) for item in items)
        if not plain or sum(len(os.fspath(item)) + 1 for item in items) > MOST_SPELLED:
            return self.refer(inputs, "input")
        if not all(isinstance(item, str) for item in items):
            self._imports.add("from pathlib import Path")
        spelled = [repr(item) if isinstance(item, str) else f"Path({os.fspath(item)!r})" for item in items]
        return spelled[0] if len(spelled) == 1 else f"[{', '.join(spelled)}]"

    def refer(self, thing: Any, about: str) -> str:
        name = f"{label(about, 40)} {id(thing):x}"
        self.held[name] = thing
        self._imports.add("from simulator.lab import from_lab")
        return f"from_lab({name!r})"

    def _part(self, part: Any) -> str:
        """A function that stands alone is spelled out, since its code is the lesson."""
        if isinstance(part, str | tuple | None):
            return repr(part)
        if isinstance(part, Command) and isinstance(part.folder, str):
            self._imports.add("from simulator import Command")
            return repr(part)
        name, module = getattr(part, "__name__", type(part).__name__), getattr(part, "__module__", "")
        if self._named.setdefault(name, part) is part:  # Two parts of a job may have one name.
            if source := _source(part):
                self._definitions[name] = source
                return name
            if getattr(sys.modules.get(module), name, None) is part:
                self._imports.add(f"from {module} import {name}")
                return name
        return self.refer(part, name)


def _source(function: Any) -> str:
    """Empty unless it is a plain `def` that needs nothing from around it, and can be indented."""
    if not inspect.isfunction(function) or function.__closure__ or hasattr(function, "__wrapped__"):
        return ""
    if function.__defaults__ or function.__kwdefaults__ or function.__annotations__:
        return ""
    try:
        source = dedent(inspect.getsource(function)).rstrip()
    except OSError:
        return ""
    named, _ = names_in(function.__code__)
    uses_globals = not function.__globals__.keys().isdisjoint(named)
    long_string = any(mark in source for mark in ('"""', "'''", "\\\n"))
    plain = source.startswith(f"def {function.__name__}(") and not uses_globals and not long_string
    return source if plain else ""
