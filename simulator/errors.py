"""The errors that a user's job, input or settings can cause."""

from typing import Any


class SimulatorError(Exception):
    """Something is wrong with your job, input or settings. The other errors are kinds of this one.

    Examples:
        >>> from simulator import Config, SimulatorError
        >>> try:
        ...     Config(reducers=-1)
        ... except SimulatorError as error:
        ...     print(error)
        reducers is -1. Make it a whole number, 0 or more.
    """

    def __init__(self, problem: str = "", in_python: str = "") -> None:
        """The command line prints only the `problem`, since the further advice names Python's options."""
        super().__init__(f"{problem} {in_python}" if in_python else problem)
        self.problem = problem

    def add_line(self, line: str) -> None:
        self.args, self.problem = (f"{self}\n{line}",), f"{self.problem}\n{line}"


class FunctionError(SimulatorError):
    """One of the job's functions or scripts failed, or emitted something that Hadoop would not take.

    If a function raised an exception, that exception is this error's `__cause__`.

    Examples:
        >>> from simulator import FunctionError, Job, simulate
        >>> from simulator.teaching.examples import sales, total
        >>> try:
        ...     simulate(Job(sales, total), "tea three")
        ... except FunctionError as error:
        ...     print(error.role, type(error.__cause__).__name__)
        mapper ValueError
    """

    role = ""
    """Which part failed: "mapper", "combiner", "reducer", "partitioner", "sort_key" or "grouping"."""
    where = ""
    """Where it failed, if that is known, such as "in map task 0, on line 1 of a.txt: ..."."""


class WrongType(FunctionError):
    """The mapper or combiner emitted a key or value whose type is not the same as the others'.

    Examples:
        >>> from simulator import Job, simulate
        >>> from simulator.teaching.examples import total
        >>> simulate(Job(lambda offset, line: [(line, 1), (line, 0.5)], total), "tea")
        Traceback (most recent call last):
        simulator.errors.WrongType: ... emitted the value 0.5. It is float, but this job's values are int...
    """


class LimitExceeded(SimulatorError):
    """The job is larger than `Limits` allows. The message says which limit it passed, and what to do.

    Examples:
        >>> from simulator import Config, Job, simulate
        >>> from simulator.teaching.examples import FABLE, total, words
        >>> simulate(Job(words, total), FABLE, Config(reducers=5000))
        Traceback (most recent call last):
        simulator.errors.LimitExceeded: The number of reducers is over the limit of 1,000. Use fewer...
    """


class DiskFull(SimulatorError):
    """A task's files took more room than `Config(disk_bytes=...)` allows.

    Examples:
        >>> from simulator import Config, DiskFull, Job, simulate
        >>> from simulator.teaching.examples import FABLE, total, words
        >>> try:
        ...     simulate(Job(words, total), FABLE, Config(buffer_bytes=192, disk_bytes=200))
        ... except DiskFull as error:
        ...     print(error.run)
        <Run: 1 map task, 3 spills, 1 reducer, 0 output records, stopped by a full disk>
    """

    run: Any
    """The `Run` up to the failure, which the player can show."""
