"""Each task runs alone, as on a cluster: it has its own variables, hashes of text and folder."""

from __future__ import annotations

import builtins
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import FunctionError
from ..wording import listed
from .folders import TaskFolder
from .reach import Variable
from .variables import Variables

TaskId = tuple[str, int]
"""Such as ("map", 0)."""
SEEDS_PER_ATTEMPT = 1_000_003
_PYTHONS_HASH = hash


class File(NamedTuple):
    """A file that a script wrote in its task's folder."""

    source: Path
    place: str

    @property
    def name(self) -> str:
        return Path(*Path(self.place).parts[1:]).as_posix()


Changes = dict[Variable | File, list[TaskId]]
"""For each variable or file, the tasks that changed their copy of it."""


@dataclass(frozen=True)
class Conditions:
    """How a trial may run tasks otherwise than `simulate` does."""

    attempt: int = 0
    """Each attempt has other hash seeds."""
    stand_ins: Mapping[str, Any] = field(default_factory=dict)
    """Built-ins, such as `set`, that the user's code sees in place of Python's."""
    one_seed: bool = False
    """All tasks hash text alike."""
    one_program: bool = False
    """Each task gets the variables and files that the earlier ones left..."""
    withheld: Mapping[Variable | File, Collection[TaskId]] = field(default_factory=dict)
    """...except that each of these goes only to the tasks that are listed for it."""
    changes: Changes | None = None
    """If given, it is filled in, even by a run that fails."""
    inherited: Mapping[Variable | File, Any] = field(default_factory=dict)
    """What the earlier steps of a chain left, which tasks get only if they are one program."""
    left: dict[Variable | File, Any] | None = None
    """If given, it is filled in with what one program leaves."""


_CONDITIONS = ContextVar("conditions", default=Conditions())  # noqa: B039
_RUNNING: ContextVar[Isolation | None] = ContextVar("isolation", default=None)


@contextmanager
def under(**conditions: Any) -> Iterator[None]:
    """The runs in this block have these `Conditions`."""
    earlier = _CONDITIONS.set(replace(_CONDITIONS.get(), **conditions))
    try:
        yield
    finally:
        _CONDITIONS.reset(earlier)


def running_task() -> Isolation:
    isolation = _RUNNING.get()
    assert isolation, "Only a task starts a script."
    return isolation


def own_copy(part: Any) -> Any:
    """One of the job's functions, as the running task has it. Spark makes its own copies."""
    isolation = _RUNNING.get()
    return isolation.variables.own(part) if isolation else part


class Isolation:
    """Keeps the tasks of one run apart."""

    def __init__(self, variables: Variables) -> None:
        self.variables, self._conditions, self.hash_seed = variables, _CONDITIONS.get(), 0
        self.changes: Changes = {} if self._conditions.changes is None else self._conditions.changes
        self._left = {} if self._conditions.left is None else self._conditions.left
        for variable, value in self._conditions.inherited.items():
            self.changes.setdefault(variable, [])
            if self._conditions.one_program:
                self._left[variable] = value
        self._given: dict[Variable | File, Any] = {}
        self._folders: dict[Path, TaskFolder] = {}
        self._used: set[Path] = set()

    @contextmanager
    def task(self, side: str, number: int) -> Iterator[None]:
        conditions, task = self._conditions, (side, number)
        turn = 0 if conditions.one_seed else 2 * number + (side == "reduce")
        self.hash_seed = 1 + conditions.attempt * SEEDS_PER_ATTEMPT + turn
        self._given = {
            left: value for left, value in self._left.items() if task in conditions.withheld.get(left, [task])
        }
        earlier, outer = list(dict.fromkeys(changed.name for changed in self.changes)), _RUNNING.set(self)
        variables: dict[Any, Any] = {}
        try:
            with self.variables.bound({"hash": self._hash, **conditions.stand_ins}, self._given) as variables:
                yield
        except FunctionError as error:
            if earlier:
                error.add_line(
                    f"Each task runs alone, so this one did not see what others did to {listed(earlier)}."
                )
            raise
        finally:
            _RUNNING.reset(outer)
            for changed, value in (variables | dict(self._leave_folders())).items():
                self.changes.setdefault(changed, []).append(task)
                if conditions.one_program:
                    self._left[changed] = value

    @property
    def changed_variables(self) -> list[str]:
        return list(dict.fromkeys(changed.name for changed in self.changes if isinstance(changed, Variable)))

    def folder(self, source: Path) -> Path:
        """The running task's own copy of a folder. It is made when a script first needs it."""
        if source not in self._folders:
            self._folders[source] = TaskFolder(source)
        if source not in self._used:
            self._used.add(source)
            for file, data in self._given.items():
                if isinstance(file, File) and file.source == source:
                    self._folders[source].write(file.place, data)
        return self._folders[source].path

    @property
    def has_new_files(self) -> bool:
        """Whether the running task's folders hold anything but what was sent."""
        return bool(self._given) or any(self._folders[source].changed() for source in self._used)

    def close(self) -> None:
        while self._folders:
            self._folders.popitem()[1].close()

    def _leave_folders(self) -> Iterator[tuple[File, bytes | None]]:
        """A folder in which nothing was written serves the next task too."""
        while self._used:
            folder = self._folders[source := self._used.pop()]
            if written := folder.changed():
                for place in written:
                    yield File(source, place), folder.read(place) if self._conditions.one_program else None
                self._folders.pop(source).close()

    def _hash(self, item: Any, /) -> int:
        """Python's `hash`, in a process with this task's seed."""
        if sys._getframe(1).f_code.co_name == "__hash__":  # A dict that was filled before must still work.
            return _PYTHONS_HASH(item)
        builtins.hash(item)  # It refuses what has no hash, and is watched while a partitioner runs.
        return _seeded(item, self.hash_seed)


def _seeded(item: Any, seed: int) -> int:
    if isinstance(item, str | bytes):
        data = item.encode(errors="surrogatepass") if isinstance(item, str) else item
        return int.from_bytes(blake2b(data, digest_size=8, salt=seed.to_bytes(8)).digest(), signed=True)
    if isinstance(item, tuple | frozenset):
        kind = tuple if isinstance(item, tuple) else frozenset
        item = kind(_seeded(part, seed) for part in item)
    return _PYTHONS_HASH(item)
