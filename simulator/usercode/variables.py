"""The user's variables as they were at one moment, and each task's own copy of them.

While a task runs, the user's names are bound to the copies, and afterwards to the user's own values again.
So functions and classes stay the same objects, and what a task makes is an instance of the user's own class.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from threading import RLock
from typing import Any, TypeVar

from .copier import Fingerprint
from .reach import UNSET, Reach, Variable, contents, is_special

T = TypeVar("T")

TABLE_BYTES = 2000
"""A larger value is taken for a table that no task changes, until one is seen to."""
WATCHED_BYTES = 1_000_000
"""Tables are looked through after each task, until so many bytes have been."""

_ONE_AT_A_TIME = RLock()
"""All threads see the names that a task has bound."""
_IN_USE: ContextVar[Variables | None] = ContextVar("variables in use", default=None)


class Variables:
    def __init__(self, parts: Iterable[Any]) -> None:
        """`parts` are the functions and classes of one or more jobs."""
        self._given = [part for part in parts if part is not None]
        self._parts = {id(part): part for part in self._given}
        with _ONE_AT_A_TIME:
            self._reach = reach = Reach(self._parts)
            self._copier = reach.copier
            self._freeze(list(reach.sizes))
        self._copies: dict[Variable, Any] = {}
        self._fingerprints: dict[Variable, Fingerprint | None] = {}
        self._is_open, self._looked_through = False, 0

    def __reduce__(self) -> tuple[Any, ...]:
        """So that a run can be pickled."""
        return Variables, (self._given,)

    @staticmethod
    def of(parts: Iterable[Any]) -> Variables:
        """Those of the `during` that is running, if they cover this code. Otherwise, as they are now."""
        parts, in_use = [part for part in parts if part is not None], _IN_USE.get()
        if in_use:
            others = {id(part): part for part in parts if id(part) not in in_use._parts}
            if not others or Reach(others).code <= in_use._reach.code:
                return in_use
        return Variables(parts)

    def during(self, work: Callable[[], T]) -> T:
        """Call `work`, with every run in it starting from these variables.

        To look through a large table after each task would take longer than the tasks. So that is done only
        after the first tasks, and at the end. If a table has changed by then, the work is done again, and
        that table is watched like any other variable.
        """
        earlier, was_open = _IN_USE.set(self), self._is_open
        self._is_open = True
        try:
            while True:
                try:
                    result = work()
                except Exception:
                    if was_open or not self._changed_tables():
                        raise
                else:
                    if was_open or not self._changed_tables():
                        return result
        finally:
            _IN_USE.reset(earlier)
            if not was_open:
                self._is_open, self._copies = False, {}

    def own(self, part: Any) -> Any:
        """The running task's copy of a job's part, which differs if that is an object or its method."""
        return self._parts.get(id(part), part)

    @contextmanager
    def bound(self, built_ins: Mapping[str, Any], given: Mapping[Any, Any]) -> Iterator[dict[Variable, Any]]:
        """The block is one task. After it, the dict holds each variable that the task changed.

        `built_ins` take the place of Python's, and `given` are values that another task has left.
        """
        changed: dict[Variable, Any] = {}
        if not (self._reach.code or self._copied):
            yield changed
            return
        with _ONE_AT_A_TIME:
            start = self._reach.values | self._fresh_copies()
            start |= {v: built_ins[v.key] for v in start if v.key in built_ins and start[v] is UNSET}
            start |= {variable: value for variable, value in given.items() if isinstance(variable, Variable)}
            users = {variable: variable.get() for variable in start}
            names = [set(contents(namespace)) for namespace, _ in self._reach.namespaces]
            outer = _IN_USE.set(None)
            try:
                for variable, value in start.items():
                    variable.set(value)
                yield changed
            finally:
                _IN_USE.reset(outer)
                users |= {variable: UNSET for variable in self._added_since(names) if variable not in users}
                left = {variable: variable.get() for variable in users}
                for variable, value in users.items():
                    variable.set(value)
                altered = self._altered_copies()
                changed |= {v: left[v] for v in left if v in altered or left[v] is not start.get(v, UNSET)}

    def _added_since(self, names: list[set[str]]) -> Iterator[Variable]:
        """Such as `mapper.calls`, after `mapper.calls = 0`."""
        for (namespace, owner), before in zip(self._reach.namespaces, names):
            for name in contents(namespace).keys() - before:
                if not is_special(name):
                    yield self._reach.variable(namespace, name, f"{owner}.{name}")

    def _freeze(self, variables: list[Variable]) -> None:
        """All in one, so that two names for one list stay that."""
        self._copied, self._frozen = (
            variables,
            self._copier.frozen([self._reach.values[v] for v in variables]),
        )
        self._tables = [variable for variable in variables if self._reach.sizes[variable] > TABLE_BYTES]

    @property
    def _watched(self) -> list[Variable]:
        return [variable for variable in self._copied if variable not in self._tables]

    def _fresh_copies(self) -> dict[Variable, Any]:
        if self._copied and not self._copies:
            try:
                self._thaw(self._copied, self._frozen)
            except Exception:  # Pickle writes some objects that it cannot read, and those are shared.
                self._freeze([one for one in self._copied if self._copier.can_copy(self._reach.values[one])])
                self._thaw(self._copied, self._frozen)
            self._watched_frozen = self._copier.frozen([self._copies[one] for one in self._watched])
            self._looked_through = 0
        elif len(self._copies) < len(self._copied):
            self._thaw(self._watched, self._watched_frozen)
        return self._copies

    def _thaw(self, variables: list[Variable], frozen: bytes) -> None:
        for variable, value in zip(variables, self._copier.thawed(frozen)):
            self._copies[variable], self._fingerprints[variable] = value, self._copier.fingerprint(value)

    def _altered_copies(self) -> list[Variable]:
        """Those that the task changed in place. The next task gets new ones."""
        altered = list(filter(self._differs, self._watched))
        written = [variable for variable in altered if not self._was_only_read(variable)]
        if self._looked_through < WATCHED_BYTES or not self._is_open:
            self._looked_through += sum(self._reach.sizes[table] for table in self._tables)
            written += self._changed_tables()
        for variable in altered:
            self._copies.pop(variable, None)
        return written

    def _changed_tables(self) -> list[Variable]:
        changed = [table for table in self._tables if table in self._copies and self._differs(table)]
        if changed:
            self._tables, self._copies = [table for table in self._tables if table not in changed], {}
        return changed

    def _differs(self, variable: Variable, value: Any = UNSET) -> bool:
        before, value = self._fingerprints[variable], self._copies[variable] if value is UNSET else value
        return before is None or self._copier.fingerprint(value, before.is_quick) != before

    def _was_only_read(self, variable: Variable) -> bool:
        """A defaultdict grows when a missing key is looked up."""
        value = self._copies[variable]
        with suppress(Exception):
            if type(value) is defaultdict and value.default_factory:
                default, rest = value.default_factory(), value.copy()
                while rest and rest[next(reversed(rest))] == default:
                    rest.popitem()
                return not self._differs(variable, rest)
        return False
