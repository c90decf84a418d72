"""Runners for Python functions and classes. This is the simulator's hot path."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from functools import wraps
from types import GeneratorType
from typing import Any

from ..counters import INCREMENTS
from ..errors import SimulatorError
from ..files.inputs import InputFile
from ..records.schema import AnyTypes, TypeMismatch
from ..records.writables import Unfit
from .batches import END, Batch, Chunk
from .isolation import own_copy
from .mistakes import as_pair, as_pairs, diagnose, raised, refusing_returns
from .runner import Place, Runner, Watch
from .signatures import METHODS

LARGEST_BATCH = 4096
LESSON_RECORDS = 2000
"""Up to here, each record is checked as it is emitted, and a mapper does not run on past a spill."""
LARGE_RECORD_BYTES, SMALLEST_RECORD_BYTES = 512, 16

_INPUT_FILE: ContextVar[InputFile | None] = ContextVar("input file", default=None)
EMITTING_LINES: ContextVar[Mapping[tuple[str, str], list[int]]] = ContextVar("emitting lines", default={})  # noqa: B039
"""For a role and a method, such as ("mapper", "cleanup"): a list that gets the line of each `yield`."""


def input_file() -> str:
    r"""In a mapper, give the name of the file that it is reading. A join uses it to tell its inputs apart.

    Texts that you pass in place of files are named `input-0.txt`, `input-1.txt` and so on.

    Examples:
        >>> from simulator import Job, input_file, simulate
        >>> from simulator.teaching.examples import total
        >>> def lines_in_file(offset, line):
        ...     yield input_file(), 1
        >>> simulate(Job(lines_in_file, total), ["a\nb\n", "c\n"]).output
        [('input-0.txt', 2), ('input-1.txt', 1)]
    """
    if (file := _INPUT_FILE.get()) is None:
        raise SimulatorError(
            "input_file() is known only in a mapper, and not on Spark, whose RDD is just lines"
        )
    return file.name


def noting_lines(function: Callable[..., Any], lines: list[int]) -> Callable[..., Any]:
    @wraps(function)
    def noting(*arguments: Any) -> Iterator[Any]:
        emitted = function(*arguments)
        for pair in emitted:
            # `refusing_returns` may stand between.
            own = emitted.gi_yieldfrom if emitted.gi_code.co_name == "watched" else emitted
            lines.append(own.gi_frame.f_lineno)
            yield pair

    return noting


class FunctionRunner(Runner):
    """Calls a function once for each line, or for each key."""

    def __init__(self, role: str, code: Any, types: AnyTypes, watch: Watch) -> None:
        super().__init__(role, code, types, watch)
        self._increments = Counter[str]()

    def start(self, place: Place) -> None:
        super().start(place)
        self._function = refusing_returns(own_copy(self.code))

    def feed(self, chunk: Chunk) -> Iterator[Batch]:
        return self._call(self._function, chunk)

    def _call(self, function: Callable[..., Any], chunk: Chunk) -> Iterator[Batch]:
        method = self.role, "cleanup" if chunk is END else METHODS[self.role]
        if (lines := EMITTING_LINES.get().get(method)) is not None:
            function = noting_lines(function, lines)
        batches = self._gather(function, chunk)
        while batch := self._in_context(next, batches, None):
            self._credit(batch)
            try:  # Measured now, while the records are still in the processor's cache.
                batch.sizes = self._types.sizes(batch.keys, batch.values)
            except Unfit:
                self._admit_each(function, batch)
            yield self._released(batch)

    def _gather(self, function: Callable[..., Any], chunk: Chunk) -> Iterator[Batch]:
        admit, increments, is_mapper = self._types.admit, self._increments, self.role == "mapper"
        batch, starts, keys, values, size, key_type, value_type = self._new_batch(chunk, 0)
        emitted = pair = None
        try:
            for first, second in chunk.arguments():
                starts.append(len(keys))
                emitted = function(first, second)
                if type(emitted) is not GeneratorType:
                    emitted = as_pairs(emitted, first, function)
                for pair in emitted:
                    key, value = pair if type(pair) is tuple else as_pair(pair)
                    if type(key) is not key_type and (key is not first or is_mapper):
                        key = admit("key", key)
                    if type(value) is not value_type:
                        value = admit("value", value)
                    keys.append(key)
                    values.append(value)
                    if len(keys) >= size:
                        yield batch
                        fresh = self._new_batch(chunk, batch.calls.stop)
                        batch, starts, keys, values, size, key_type, value_type = fresh
                if increments:
                    self._credit(batch)
                if len(starts) >= LARGEST_BATCH:
                    yield batch
                    fresh = self._new_batch(chunk, batch.calls.stop)
                    batch, starts, keys, values, size, key_type, value_type = fresh
        except (Exception, SystemExit) as error:
            yield batch  # In Hadoop these records were already on their way, and might have failed first.
            where = self.where(chunk, batch.calls.stop - 1)
            mistake = diagnose(self.role, function, error, emitted, pair, where)
            raise mistake from mistake.__cause__
        if starts or keys or batch.user_counts:
            yield batch

    def _new_batch(self, chunk: Chunk, first_call: int) -> tuple[Batch, Any, Any, Any, int, Any, Any]:
        """An empty batch, its three lists, the most records that it takes, and the trusted types.

        `_gather` keeps these in local variables, which are the quickest to read.
        """
        batch, is_lesson = Batch(chunk, first_call), self.emitted < LESSON_RECORDS
        # Batches grow slowly, so that a function with huge records meets the memory limit in time.
        size = min(LARGEST_BATCH, 16 + self.emitted // 4)
        if room := self._place.room:
            size = min(size, 1 + room() // (LARGE_RECORD_BYTES if is_lesson else SMALLEST_RECORD_BYTES))
        key_type, value_type = (None, None) if is_lesson else self._types.trusted.values()
        return batch, batch.starts, batch.keys, batch.values, size, key_type, value_type

    def _admit_each(self, function: Callable[..., Any], batch: Batch) -> None:
        for at, (key, value) in enumerate(zip(batch.keys, batch.values)):
            try:
                batch.keys[at] = self._types.admit("key", key)
                batch.values[at] = self._types.admit("value", value)
            except TypeMismatch as mismatch:
                where = self.where(batch.chunk, batch.call_of(at))
                raise diagnose(self.role, function, mismatch, None, None, where) from None
        batch.sizes = self._types.sizes(batch.keys, batch.values)

    def _in_context(self, step: Callable[..., Any], *arguments: Any) -> Any:
        """`increment_counter` and `input_file` reach this runner only during the step."""
        increments, file = INCREMENTS.set(self._increments), _INPUT_FILE.set(self._place.file)
        try:
            return step(*arguments)
        finally:
            INCREMENTS.reset(increments)
            _INPUT_FILE.reset(file)

    def _credit(self, batch: Batch) -> None:
        """Book the user's counter increments to the call that made them."""
        if self._increments:
            batch.user_counts[batch.calls.stop - 1].update(self._increments)
            self._increments.clear()


class ClassRunner(FunctionRunner):
    """One instance for each run: its `setup`, its `map` or `reduce` for each line or key, its `cleanup`."""

    code: Any

    def start(self, place: Place) -> None:
        super().start(place)
        try:
            self._instance = self._in_context(self.code)
            self._in_context(getattr(self._instance, "setup", tuple))
        except (Exception, SystemExit) as error:
            raise raised(self.role, self.code, error, f"at the start of {place.name}") from error
        self._function = refusing_returns(getattr(self._instance, METHODS[self.role]))

    def finish(self) -> Iterator[Batch]:
        cleanup = getattr(self._instance, "cleanup", None)
        if cleanup or self._increments:
            last_call = cleanup or tuple
            yield from self._call(wraps(last_call)(lambda *_: last_call() or ()), END)
        del self._instance, self._function
