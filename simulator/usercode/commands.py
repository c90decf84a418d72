"""Hadoop Streaming: a program as the mapper, the combiner or the reducer."""

from __future__ import annotations

import math
import os
import re
import sys
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import KW_ONLY, dataclass, field, fields
from itertools import chain, islice, pairwise
from numbers import Real
from pathlib import Path
from typing import Any

from ..config import MIB, Config, whole_number
from ..counters import FRAMEWORK, GroupedName
from ..errors import FunctionError, SimulatorError, WrongType
from ..files.lines import Lines, split_lines
from ..files.parts import as_text
from ..limits import DEFAULT_LIMITS
from ..records.schema import AnyTypes, TypeMismatch
from ..records.sorting import Groups
from ..wording import amount, brief
from .batches import END, Batch, Chunk, KeysAndValues
from .isolation import running_task
from .processes import Ended, Printed, Process, ScriptFailed, program_and_arguments
from .runner import Place, Runner, Watch
from .tracebacks import function_error

BASE_SECONDS, BYTES_PER_SECOND, SILENCES = 20, 50_000, 3
"""Unless its Command says, a script may be silent this long, more for more input, and take 3 times that."""
SPARE_ERROR_LINES = 1_000_000
"""A script may print this many on standard error, and one more for each byte of its input."""
HADOOPS_BUFFER_BYTES, HADOOPS_PIPE_BYTES = 1 << 17, 1 << 16
BATCH_BYTES, ROWS_AT_ONCE = 1 << 14, 1000
PLAIN_BYTES = bytes(set(range(256)) - set(b"\t\n\r"))
SHOWN_LINES, SHOWN_ERROR_LINES, ERROR_LINE_BYTES = 8, 40, 1000
TUNING = "spill_percent", "min_spills_for_combine", "sort_factor", "reduce_memory_bytes"
JOB = "local1_0001"
COUNTER = re.compile(r"reporter:counter:([^,]*),([^,]*),([-+]?\d+),*\s*")
TASK_FOLDER = re.compile(r"""[^\s"']*combiner-lab-\w+[/\\]task[/\\](\.[/\\])?""")
PYTHON_2 = re.compile(
    r"Missing parentheses in call to|Did you mean .print|exception types must be parenthesized"
    r"|name '(xrange|unicode|raw_input|long|basestring)' is not|no attribute '(iteritems|itervalues|has_key)'"
)


@dataclass(frozen=True, repr=False)
class Command:
    r"""A Hadoop Streaming script, to use as a job's mapper, combiner or reducer. It reads and prints lines.

    Args:
        line: The command that starts it, such as `"python3 mapper.py"`. No shell reads this.
        key_fields: How many fields of a printed line are its key. The rest of the line is its value.
        separator: What stands between the fields of a printed line.
        input_separator: What stands between the key and the value in the lines that it reads.
        input_key_end: For a mapper, the text at which each input line is cut into a key and a value, as
            Hadoop's `KeyValueTextInputFormat` does. By default the mapper reads whole lines.
        folder: The folder that holds the script and its files. Each task runs in a copy of it.
        environment: Further environment variables for the script.
        seconds: How long the script may neither read nor print before it is stopped. By default that is
            20 seconds, and more for a large input.
        may_fail: Whether the job goes on when the script ends with a status other than 0.

    Examples:
        >>> from pathlib import Path
        >>> from simulator import Command, Job, simulate
        >>> script = "import sys\nfor word in sys.stdin.read().split():\n    print(word, 1, sep='\\t')"
        >>> _ = Path("mapper.py").write_text(script)
        >>> simulate(Job(Command("python3 mapper.py"), reducer=None), "to be\n").output
        [('be', '1'), ('to', '1')]
    """

    line: str
    _: KW_ONLY
    key_fields: int = 1
    separator: str = "\t"
    input_separator: str = "\t"
    input_key_end: str | None = None
    folder: str | os.PathLike[str] = "."
    environment: Mapping[str, str] = field(default_factory=dict, hash=False)
    seconds: float | None = None
    may_fail: bool = False

    def __post_init__(self) -> None:
        whole_number("key_fields", self.key_fields, least=1)
        for name in "line", "separator", "input_separator":
            if not (isinstance(text := getattr(self, name), str) and text):
                raise SimulatorError(
                    f"A Command's {name} is {brief(text)}. Make it a str, and not an empty one."
                )
        if not (self.seconds is None or (isinstance(self.seconds, Real) and self.seconds > 0)):
            raise SimulatorError(f"seconds is {brief(self.seconds)}. Make it a number above 0.")

    def __repr__(self) -> str:
        """The Python that makes it, leaving out the defaults."""
        given = ((f.name, getattr(self, f.name), f.default) for f in fields(self)[1:])
        options = (f", {name}={value!r}" for name, value, default in given if value not in (default, {}))
        return f"Command({self.line!r}{''.join(options)})"

    def __str__(self) -> str:
        return f"`{self.line}`"

    def records(self, text: str) -> tuple[list[str], list[str]]:
        """With too few separators, a whole line is the key and the value is empty."""
        separator, count = self.separator, self.key_fields
        if (separator, count) == ("\t", 1) and _has_one_tab_a_line(text):  # As most scripts print.
            cells = text.replace("\t", "\n").split("\n")
            return cells[:-1:2], cells[1::2]
        lines = split_lines(text)
        if count == 1:
            cuts = [line.partition(separator) for line in lines]
            return [cut[0] for cut in cuts], [cut[2] for cut in cuts]
        rows = [line.split(separator, count) for line in lines]
        return [separator.join(row[:count]) for row in rows], ["".join(row[count:]) for row in rows]


class RememberedStarts:
    """Finished starts of scripts, by all that each was given."""

    def __init__(self) -> None:
        self.finished: dict[object, list[Printed | Ended]] = {}
        self.starts = 0


_REMEMBERING = ContextVar("remembering", default=(RememberedStarts(), False))


@contextmanager
def remembering_starts(remember: bool = True) -> Iterator[RememberedStarts]:
    """In this block a script is not started twice on one small input. False suspends an outer block."""
    outer, is_remembering = _REMEMBERING.get()
    memory = RememberedStarts() if remember and not is_remembering else outer
    earlier = _REMEMBERING.set((memory, remember))
    try:
        yield memory
    finally:
        _REMEMBERING.reset(earlier)


class CommandRunner(Runner):
    """Starts the program once for each run. What it prints counts as emitted at the end of its input."""

    by_key = True
    code: Command

    def __init__(
        self, role: str, code: Command, types: AnyTypes, watch: Watch, config: Config, names: CounterNames
    ) -> None:
        super().__init__(role, code, types, watch)
        self._config, self._names, self._folder = config, names, Path(code.folder).expanduser().absolute()
        self._process: Process | None = None
        try:
            self._arguments = program_and_arguments(code.line, self._folder)
        except ScriptFailed as failure:
            raise SimulatorError(f"The {role} {code} {failure}") from None

    def start(self, place: Place) -> None:
        super().start(place)
        self._given: list[Lines | KeysAndValues] = []
        self._errors: deque[str] = deque(maxlen=SHOWN_ERROR_LINES)
        self._counts, self._error_lines, self._messages = Counter[str](), 0, 0

    def feed(self, chunk: Chunk) -> Iterator[Batch]:
        assert isinstance(chunk, Lines | KeysAndValues)
        if calls := len(chunk.texts if isinstance(chunk, Lines) else chunk.groups.keys):
            self._given.append(chunk)
            yield self._released(Batch(chunk, 0, [0] * calls))

    def finish(self) -> Iterator[Batch]:
        try:
            if not self._given and self.role != "mapper":
                # Hadoop ignores the output of a reducer that had no input, but not its exit status.
                deque(self._output(), maxlen=0)
                return
            yield Batch(END, 0, [0])
            for text in _whole_lines(self._output()):
                yield self._released(self._batch(*self.code.records(text)))
        except ScriptFailed as failure:
            raise self._error(str(failure)) from None
        except TypeMismatch as mismatch:
            raise self._error(f"{mismatch} A script's keys and values are always text.", WrongType) from None
        finally:
            self.stop()
        if self._errors:
            print(*self._standard_error(), sep="\n", file=sys.stderr)
        last = Batch(END, 1)
        if self._counts:
            last.user_counts[0] = self._counts
        yield self._released(last)

    def stop(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _output(self) -> Iterator[bytes]:
        """All that one start prints on standard output. Its standard error is noted on the way."""
        size = sum(
            c.offsets[-1] - c.offsets[0] if isinstance(c, Lines) else c.groups.file_bytes for c in self._given
        )
        unfinished = b""
        for piece in self._remembered_or_started(size):
            if isinstance(piece, Ended):
                self._note(filter(None, [unfinished]))
                self._check(piece)
            elif piece.stream == "output":
                yield piece.data
            else:
                *lines, unfinished = (unfinished[:ERROR_LINE_BYTES] + piece.data).split(b"\n")
                self._note(lines)
                if self._error_lines > SPARE_ERROR_LINES + size:
                    raise ScriptFailed("keeps printing on standard error. Is it in an endless loop?")

    def _remembered_or_started(self, size: int) -> Iterable[Printed | Ended]:
        memory, remembering = _REMEMBERING.get()
        variables = self._variables()
        pieces = self._started(variables, size)
        if not remembering or size >= MIB or running_task().has_new_files:
            return pieces
        key = *self._arguments, self._folder, *os.environ.items(), *variables.items(), *self._input()
        if key in memory.finished:
            return memory.finished[key]
        kept, printed = list[Printed | Ended](), 0
        while printed < MIB and (piece := next(pieces, None)):
            kept.append(piece)
            if isinstance(piece, Printed):
                printed += len(piece.data)
            # A signal may have come from outside, and a file that was written would be missing.
            elif piece.status >= 0 and not running_task().has_new_files:
                memory.finished[key] = kept
        return chain(kept, pieces)

    def _started(self, variables: dict[str, str], size: int) -> Iterator[Printed | Ended]:
        if not self._arguments:  # It is cat, which Windows lacks.
            yield from (Printed("output", piece) for piece in self._input())
            yield Ended(0, 0)
            return
        _REMEMBERING.get()[0].starts += 1
        settings = {Config.hadoop_property(name): getattr(self._config, name) for name in TUNING}
        settings[Config.hadoop_property("buffer_bytes")] = max(1, self._config.buffer_bytes // MIB)
        environment = {**os.environ, **as_variables(settings), **variables}
        folder = running_task().folder(self._folder)
        self._process = Process(self._arguments, folder, environment, self._input())
        usual = BASE_SECONDS + size // BYTES_PER_SECOND
        limits = (self.code.seconds, math.inf) if self.code.seconds else (usual, SILENCES * usual)
        yield from self._process.pieces(*limits)

    def _check(self, end: Ended) -> None:
        if end.status > 0 and not self.code.may_fail:
            raise ScriptFailed(f"failed, with exit status {end.status}.")
        if end.status < 0 and not self.code.may_fail:
            raise ScriptFailed(f"was ended by signal {-end.status}.")
        if end.unread_bytes > HADOOPS_PIPE_BYTES:
            # Hadoop writes a full buffer at a time, and forgives only a failure to write the last part.
            forgiven = sum(map(len, self._input())) % HADOOPS_BUFFER_BYTES
            if end.unread_bytes > HADOOPS_PIPE_BYTES + forgiven:
                raise ScriptFailed(
                    f"ended with {end.unread_bytes:,} bytes of its input unread, which fails a job on Hadoop "
                    "(Broken pipe). Read to the end: for example, use sed -n 1,10p and not head."
                )

    def _input(self) -> Iterator[bytes]:
        """A piece at a time, so that the script can start on it at once."""
        separator, key_end = self.code.input_separator, self.code.input_key_end
        for chunk in self._given:
            if not isinstance(chunk, Lines):
                rows = rows_of(chunk.groups, separator)
            elif key_end:
                rows = (separator.join(line.partition(key_end)[::2]) for line in chunk.texts)
            else:
                rows = iter(chunk.texts)
            while piece := list(islice(rows, ROWS_AT_ONCE)):
                yield "\n".join([*piece, ""]).encode(errors="replace")

    def _batch(self, keys: list[str], values: list[str]) -> Batch:
        self._types.admit("key", keys[0])
        self._types.admit("value", values[0])
        return Batch(END, 1, [], keys, values, sizes=self._types.sizes(keys, values))

    def _variables(self) -> dict[str, str]:
        """Those on which an answer may depend: the task's, some under an old name too, and the user's own."""
        place = self._place
        is_map = self.role == "mapper" or place.split is not None
        task = f"{JOB}_{'m' if is_map else 'r'}_{place.task:06}"
        rows: list[tuple[Any, ...]] = [
            ("mapreduce_job_id", "mapred_job_id", f"job_{JOB}"),
            ("mapreduce_job_reduces", self._config.reducers),
            ("mapreduce_job_maps", place.maps),
            ("mapreduce_task_id", "mapred_tip_id", f"task_{task}"),
            ("mapreduce_task_attempt_id", "mapred_task_id", f"attempt_{task}_0"),
            ("mapreduce_task_ismap", "mapred_task_is_map", is_map),
            ("mapreduce_task_partition", "mapred_task_partition", place.task),
        ]
        file, start, length = place.split or (place.file, None, None)
        for part, value in ("file", file and file.uri), ("start", start), ("length", length):
            rows.append((f"mapreduce_map_input_{part}", f"map_input_{part}", value))
        variables = {name: as_text(value) for *names, value in rows for name in names if value is not None}
        of_python = {"PYTHONIOENCODING": "utf-8", "PYTHONHASHSEED": str(running_task().hash_seed)}
        return {**of_python, **variables, **self.code.environment}

    def _note(self, error_lines: Iterable[bytes]) -> None:
        for data in error_lines:
            line = data[:ERROR_LINE_BYTES].decode(errors="replace").rstrip("\r")
            if "combiner-lab-" in line:  # A traceback names the task's folder, which will be gone.
                line = TASK_FOLDER.sub("", line)
            self._error_lines += 1
            if counter := COUNTER.fullmatch(line):
                self._counts[self._names[counter[1], counter[2]]] += int(counter[3])
            elif not line.startswith("reporter:status:"):
                self._errors.append(line)
                self._messages += 1

    def _standard_error(self) -> list[str]:
        if left_out := self._messages - len(self._errors):
            return [f"({amount(left_out, 'earlier line')} left out)", *self._errors]
        return list(self._errors)

    def _error(self, problem: str, kind: type[FunctionError] = FunctionError) -> FunctionError:
        self.stop()
        if any(map(PYTHON_2.search, self._errors)):
            problem += " It looks like Python 2, but ran as Python 3: write print(...), range and items()."
        count = sum(piece.count(b"\n") for piece in self._input())
        where = f"It happened in {self._place.name}. It was given {amount(count, 'line')}"
        if count > SHOWN_LINES:
            where += ", which start"
        where += ":" if count else ". Hadoop starts a script even then, so it must cope with no input."
        lines = chain.from_iterable(piece.decode().split("\n")[:-1] for piece in self._input())
        shown = [f"    {brief(line)}" for line in islice(lines, SHOWN_LINES)]
        message = "\n".join([problem, *self._standard_error(), where, *shown])
        return function_error(self.role, self.code, message, kind=kind)


def is_substep(code: object) -> bool:
    """A part of an mrjob job is a kind of Streaming runner, with a `command` and the user's `methods`."""
    return isinstance(code, type) and issubclass(code, CommandRunner)


class CounterNames(dict[tuple[str, str], str]):
    """By group and name. A counter goes by its name alone, unless another counter has that."""

    def __missing__(self, key: tuple[str, str]) -> str:
        group, shown = key
        name = GroupedName(f"{group}: {shown}" if shown in (*FRAMEWORK, *self.values()) else shown)
        name.group, name.shown = key
        return self.setdefault(key, name)


def as_variables(properties: Mapping[str, Any]) -> dict[str, str]:
    return {re.sub("[^0-9A-Za-z]", "_", name): str(value) for name, value in properties.items()}


def rows_of(groups: Groups, separator: str) -> Iterator[str]:
    """The lines of each group."""
    keys, bounds, values = groups[:3]
    texts = values if type(values[0]) is str else list(map(as_text, values))
    heads = (as_text(key) + separator for key in keys)
    return (head + f"\n{head}".join(texts[a:b]) for head, (a, b) in zip(heads, pairwise(bounds)))


def _has_one_tab_a_line(text: str) -> bool:
    marks = text.encode().translate(None, PLAIN_BYTES)
    return text.endswith("\n") and marks == b"\t\n" * (len(marks) // 2)


def _whole_lines(pieces: Iterator[bytes]) -> Iterator[str]:
    held = bytearray()
    for piece in pieces:
        held += piece
        while end := held.find(b"\n", BATCH_BYTES) + 1:
            yield _decoded(held[:end])
            del held[:end]
        if len(held) > DEFAULT_LIMITS.line_bytes:
            raise ScriptFailed(
                f"printed a line of over {DEFAULT_LIMITS.line_bytes:,} bytes. Is it in an endless loop?"
            )
    if held:
        yield _decoded(held)


def _decoded(data: bytearray) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data[data.rfind(b"\n", 0, error.start) + 1 :].split(b"\n")[0]
        raise ScriptFailed(
            f"printed bytes that are not UTF-8: {brief(bytes(line))}. Print UTF-8 text."
        ) from None
