"""Finds every variable of the user's that a job's code can reach."""

import dis
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..records.copies import SCALARS
from .copier import Copier
from .libraries import is_ours, is_users
from .tracebacks import name_of

UNSET = object()
WRAPPED = "__wrapped__", "__func__", "__self__", "func", "fget", "fset"
"""Where decorators and properties keep their functions."""

Namespace = dict[Any, Any] | type


@dataclass(eq=False)
class Variable:
    owner: Any
    """A module's or a function's dict, a class, a closure's cell, or a function with default arguments."""
    key: Any
    name: str
    """As the user would write it."""

    def get(self) -> Any:
        if isinstance(self.owner, dict | type):
            return contents(self.owner).get(self.key, UNSET)
        try:
            return getattr(self.owner, self.key)
        except ValueError:  # The cell is empty.
            return UNSET

    def set(self, value: Any) -> None:
        if value is self.get():
            return
        if isinstance(self.owner, dict) and value is UNSET:
            del self.owner[self.key]
        elif isinstance(self.owner, dict):
            self.owner[self.key] = value
        elif value is UNSET:
            delattr(self.owner, self.key)
        else:
            setattr(self.owner, self.key, value)


def contents(namespace: Namespace) -> Mapping[Any, Any]:
    return namespace if isinstance(namespace, dict) else vars(namespace)


def is_special(name: str) -> bool:
    """Python keeps its own records under such names."""
    return name[0] == name[-1] == "_"


class Reach:
    """Follows a job's parts to the globals that they name, to the functions that those hold, and so on."""

    def __init__(self, parts: dict[int, Any]) -> None:
        self.copier = Copier()
        self.values: dict[Variable, Any] = {}
        self.sizes: dict[Variable, int] = {}
        """Of the values that can be copied, and may change."""
        self.namespaces: list[tuple[Namespace, str]] = []
        """The classes, modules and functions to which a task may add a variable, each with its name."""
        self.code: set[int] = set()
        """The ids of the user's functions, classes and modules."""
        self._known: dict[tuple[int, Any], Variable] = {}
        for key, part in parts.items():
            self._add(parts, key, name_of(getattr(part, "__self__", getattr(part, "func", part))))
        followed = 0
        while unseen := list(self.copier.shared.values())[followed:]:
            followed += len(unseen)
            for item in unseen:
                self._follow(item)

    def variable(self, owner: Any, key: Any, name: str) -> Variable:
        """The same object each time. One that was not known before has no value when a task starts."""
        variable = self._known.setdefault((id(owner), key), Variable(owner, key, name))
        self.values.setdefault(variable, UNSET)
        return variable

    def _add(self, owner: Any, key: Any, name: str) -> None:
        if (id(owner), key) in self._known:
            return
        variable = self.variable(owner, key, name)
        value = self.values[variable] = variable.get()
        if type(value) in SCALARS:
            return
        if self.copier.is_shared(value):
            self._meet([value])
        elif fingerprint := self.copier.fingerprint(value):
            self.sizes[variable] = fingerprint.size

    def _meet(self, items: Iterable[Any]) -> None:
        self.copier.shared.update((id(item), item) for item in items)

    def _follow(self, item: Any) -> None:
        if not (isinstance(item, FunctionType | type | ModuleType) and is_users(item)):
            self._meet(filter(callable, _held_by_library(item)))
            return
        self.code.add(id(item))
        namespace = item if isinstance(item, type) else vars(item)
        self.namespaces.append((namespace, item.__name__))
        for name, value in list(contents(namespace).items()):
            if not is_special(name):
                self._add(namespace, name, f"{item.__name__}.{name}")
            elif isinstance(value, FunctionType | classmethod | staticmethod):
                self._meet([value])
        if isinstance(item, type):
            self._meet(item.__bases__)
        elif isinstance(item, FunctionType):
            self._follow_function(item)

    def _follow_function(self, function: FunctionType) -> None:
        code, (names, imports) = function.__code__, names_in(function.__code__)
        for name in names:
            self._add(function.__globals__, name, name)
        for name, cell in zip(code.co_freevars, function.__closure__ or ()):
            self._add(cell, "cell_contents", name)
        for name in function.__kwdefaults__ or ():
            self._add(function.__kwdefaults__, name, name)
        defaults = zip(code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1])
        if changeable := [name for name, value in defaults if type(value) not in SCALARS]:
            self._add(function, "__defaults__", " or ".join(changeable))
        for name in imports:
            with suppress(Exception):  # The task will meet the same error, and report it.
                self._meet([import_module(name)])


def _held_by_library(item: Any) -> Iterator[Any]:
    """A library's function or object may wrap the user's code, as a decorator does."""
    if is_ours(item if isinstance(item, type) else type(item)):
        yield from getattr(item, "__dict__", {}).values()
    elif not isinstance(item, type) and (callable(item) or hasattr(type(item), "__get__")):
        wrapped = (getattr(item, name, None) for name in WRAPPED)
        yield from (held for held in wrapped if isinstance(held, FunctionType | type))
    if isinstance(item, FunctionType):
        yield from (Variable(cell, "cell_contents", "").get() for cell in item.__closure__ or ())


@lru_cache(maxsize=4096)
def names_in(code: CodeType) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The globals that this code names, and the modules that it imports."""
    steps = list(dis.get_instructions(code))
    names = [step.argval for step in steps if step.opname.endswith(("_GLOBAL", "LOAD_NAME"))]
    imports = [step.argval for step in steps if step.opname == "IMPORT_NAME"]
    if "globals" in names:  # As in globals().setdefault("seen", set()).
        names += [text for text in code.co_consts if isinstance(text, str) and text.isidentifier()]
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            names += names_in(inner)[0]
            imports += names_in(inner)[1]
    return tuple(dict.fromkeys(names)), tuple(dict.fromkeys(imports))
