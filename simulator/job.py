"""A MapReduce job: the user's functions, and the types of what they emit."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing
from dataclasses import KW_ONLY, dataclass, fields, replace
from functools import cached_property, partial
from itertools import repeat
from typing import Any, cast

from .config import Config
from .records.schema import AnyTypes, Schema
from .records.writables import TypeName, declared
from .usercode.batches import Pair as Pair
from .usercode.commands import Command, CommandRunner, CounterNames, is_substep
from .usercode.functions import ClassRunner, FunctionRunner
from .usercode.isolation import Isolation
from .usercode.keys import ranks_by
from .usercode.runner import Runner, Watch
from .usercode.signatures import METHODS, PARAMETERS, check_callable
from .usercode.tracebacks import name_of
from .usercode.variables import Variables

Reducer = Callable[..., Any] | Command


@dataclass(frozen=True, repr=False)
class Job:
    """A MapReduce job: a mapper, a reducer and perhaps a combiner. Each yields `(key, value)` pairs.

    Any of the three may be a class, which can keep state. Each task makes an instance, and calls its
    `setup()`, then its `map(offset, line)` or `reduce(key, values)`, and last its `cleanup()`, which may
    yield pairs too. Any of the three may also be a script, given as a `Command`.

    Args:
        mapper: Called as `mapper(offset, line)` for each line. `offset` is the line's position, in bytes.
        reducer: Called as `reducer(key, values)` for each key, with a list of its values. For a map-only
            job, pass `None` here and run with `Config(reducers=0)`.
        combiner: Called like the reducer, but any number of times, and with only some of a key's values.
            It must emit the same types as the mapper.
        partitioner: Called as `partitioner(key, value, reducers)`, and returns the number of the reducer
            that gets the record. By default, the key's hash decides.
        grouping: Called as `grouping(key)`. Neighbouring keys for which it gives equal results share one
            call of the reducer.
        sort_key: Called as `sort_key(key)`. It sets the order of the keys, as `key=` does for `sorted`.
        key_type: The type of the mapper's keys: `"text"`, `"int"`, `"long"`, `"double"`, or a tuple of
            those. By default it is the type of the first key.
        value_type: The same for the mapper's values.

    Examples:
        >>> from simulator import Job, simulate
        >>> def words(offset, line):
        ...     for word in line.split():
        ...         yield word, 1
        >>> def total(word, counts):
        ...     yield word, sum(counts)
        >>> job = Job(mapper=words, reducer=total, combiner=total)
        >>> simulate(job, "to be or not to be").output
        [('be', 2), ('not', 1), ('or', 1), ('to', 2)]
    """

    mapper: Callable[..., Any] | Command
    reducer: Reducer | None
    combiner: Reducer | None = None
    _: KW_ONLY
    partitioner: Callable[[Any, Any, int], int] | None = None
    grouping: Callable[[Any], Any] | None = None
    sort_key: Callable[[Any], Any] | None = None
    key_type: TypeName | None = None
    value_type: TypeName | None = None

    def __post_init__(self) -> None:
        for role in PARAMETERS:
            code = getattr(self, role)
            is_program = role in METHODS and (isinstance(code, Command) or is_substep(code))
            if (code is not None or role == "mapper") and not is_program:
                check_callable(role, code)
        declared(self.key_type)
        declared(self.value_type)

    def __repr__(self) -> str:
        given = {f.name: part for f in fields(self) if (part := getattr(self, f.name)) is not None}
        shown = (f"{role}={name_of(part) if callable(part) else repr(part)}" for role, part in given.items())
        return f"Job({', '.join(shown)})"

    @property
    def is_streaming(self) -> bool:
        return any(isinstance(getattr(self, role), Command) for role in METHODS)

    @property
    def follows_streaming(self) -> bool:
        """Whether Streaming's rules hold: for scripts, and for an mrjob job, which starts no process here."""
        return self.is_streaming or any(is_substep(getattr(self, role)) for role in METHODS)

    def settings(self, config: Config) -> Config:
        """Streaming always uses the old API."""
        return config.replace(api="old") if self.follows_streaming else config

    def replace(self, **changes: Any) -> Job:
        """Make a copy with the parts in `changes` changed, as in `job.replace(combiner=None)`."""
        return replace(self, **changes)


def variables_of(*jobs: Job) -> Variables:
    """The user's variables that these jobs can reach."""
    return Variables.of(getattr(job, role) for job in jobs for role in PARAMETERS)


def pass_through(key: Any, values: list[Any]) -> Iterable[Pair]:
    """Streaming's reducer, when none is given."""
    return zip(repeat(key), values)


class Runners:
    """A job's code, ready to run: in the simulator, on Hadoop or on Spark."""

    def __init__(self, job: Job, config: Config, watch: Watch) -> None:
        self._job, self._open, counter_names = job, ExitStack(), CounterNames()

        def runner(role: str, code: Any, types: AnyTypes) -> Runner:
            if isinstance(code, Command):
                return CommandRunner(role, code, types, watch, config, counter_names)
            if is_substep(code):
                return cast(Runner, code(role, code.command, types, watch, config, counter_names))
            return (ClassRunner if inspect.isclass(code) else FunctionRunner)(role, code, types, watch)

        self.schema = Schema(job.key_type, job.value_type, job.sort_key and partial(ranks_by, job.sort_key))
        self.mapper = runner("mapper", job.mapper, self.schema if config.reducers else AnyTypes())
        self.combiner = runner("combiner", job.combiner, self.schema)
        self.reducer = runner("reducer", job.reducer or pass_through, AnyTypes())

    @cached_property
    def isolation(self) -> Isolation:
        """Spark never asks for it, since its tasks are processes already."""
        return self._open.enter_context(closing(Isolation(variables_of(self._job))))

    def close(self) -> None:
        with self._open:
            for runner in self.mapper, self.combiner, self.reducer:
                runner.stop()
