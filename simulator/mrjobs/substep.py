"""Runs the mapper, combiner or reducer of one mrjob step, as Hadoop Streaming would run its command."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import chdir
from itertools import accumulate
from typing import Any, ClassVar

from mrjob.job import MRJob
from mrjob.step import MRStep

from ..errors import FunctionError
from ..files.lines import Lines
from ..usercode.batches import END, Batch, Chunk, KeysAndValues, Pair
from ..usercode.commands import COUNTER, Command, CommandRunner, rows_of
from ..usercode.functions import EMITTING_LINES, LARGEST_BATCH, noting_lines
from ..usercode.isolation import running_task
from ..usercode.mistakes import USE_YIELD, raised
from ..usercode.signatures import METHODS
from ..usercode.tracebacks import function_error, users_frames
from ..wording import brief
from .process import Stream, environment, new_job, protocols_of, replacing

PAIRS = {"mapper": "map_pairs", "combiner": "combine_pairs", "reducer": "reduce_pairs"}


class Substep(CommandRunner):
    """A subclass stands in a `Job` for each mapper, combiner and reducer.

    Its records are the lines that mrjob's protocol writes, cut as Hadoop cuts them.
    """

    job_class: ClassVar[type[MRJob]]
    options: ClassVar[Namespace]
    """Those that mrjob gives the command, such as --step-num=0 --mapper."""
    stage: ClassVar[str]
    command: ClassVar[Command]
    methods: ClassVar[dict[str, Any]]
    """The user's, under the names "setup", "map" or "reduce", and "cleanup"."""
    read: ClassVar[Callable[[bytes], Pair]]
    ends_step: ClassVar[bool]
    gives_values: ClassVar[bool]
    """Whether the step's output is read back into Python values, which takes time."""
    sorts_values: ClassVar[bool]
    """If so, one call of mrjob's may take several of Hadoop's keys, so all belongs to the run as a whole."""

    by_key, oldest_first = False, True  # mrjob's own runner gives values in this order.

    @classmethod
    def arguments(cls, first: Any, second: Any) -> Pair:
        """From an offset and a line, or a key and its values as text, to what the user's method is given."""
        if cls.stage == "mapper":
            return cls.read(second.encode())
        pairs = [cls.read(f"{first}{cls.command.input_separator}{value}".encode()) for value in second]
        return pairs[0][0], [value for _, value in pairs]

    @classmethod
    def key_text(cls, key: Any) -> str | None:
        """A key as it stands in the lines that this part reads, if it can."""
        try:
            return str(cls.read.__self__.write(key, "").decode().partition("\t")[0])  # type: ignore[attr-defined]
        except Exception:
            return None

    def feed(self, chunk: Chunk) -> Iterator[Batch]:
        if self.sorts_values:
            yield from super().feed(chunk)
        elif isinstance(chunk, Lines) or (isinstance(chunk, KeysAndValues) and chunk.groups.keys):
            self._given.append(chunk)

    def finish(self) -> Iterator[Batch]:
        variables, folder = self._variables(), running_task().folder(self._folder)
        if self._place.file and self._place.file.path:  # As mrjob's own runner writes it.
            uri = f"file://{self._place.file.path}"
            variables |= dict.fromkeys(["mapreduce_map_input_file", "map_input_file"], uri)
        streams = {"stdout": Stream(self._on_output), "stderr": Stream(self._on_error)}
        self._terminal, work = sys.stderr, self._work()
        self.written += [[]] if self._is_output else []
        is_done = False
        while not is_done:
            with chdir(folder), environment(variables), replacing(sys, path=["", *sys.path], **streams):
                batches, is_done = next(work)
            yield from map(self._released, batches)

    def _work(self) -> Iterator[tuple[list[Batch], bool]]:
        """Some batches at a time, and whether they are the last."""
        self._method = self.methods.get("setup", self.job_class)
        self._at: tuple[Chunk, int] | None = None
        self._reading: tuple[Chunk, int] = self._given[0] if self._given and not self.sorts_values else END, 0
        # A batch in hand has whole lines for keys. What an _init method yields belongs to the first call.
        self._batch_in_hand, self._full = Batch(self._reading[0], 0, [0]), list[Batch]()
        self._unended = b""
        try:
            job = new_job(self.job_class, self.options)
            read, write = protocols_of(job, self.stage if self.methods else None)
            for key, value in self._pairs(job, self._decoded(read)):
                lines = self._batch_in_hand.keys
                try:
                    lines.append(b"" + write(key, value))
                except Exception as error:
                    pair = f"{brief(key)}, {brief(value)}"
                    raise self._failure(
                        f"yielded {pair}, which its protocol cannot write: {error}."
                    ) from None
                if len(lines) >= LARGEST_BATCH or self._full:
                    yield self._take_batches(write), False
            self._begin(*self._reading)
            yield self._take_batches(write), True
        except FunctionError:
            raise
        except (Exception, SystemExit) as error:
            raise self._mistake(error) from error

    def _pairs(self, job: MRJob, pairs: Iterator[Pair]) -> Any:
        """mrjob calls the user's methods, and each call is noted on the way."""
        step, stage = job.steps()[self.options.step_num], self.stage

        def noted(method: Any, name: str) -> Callable[..., Any]:
            lines = EMITTING_LINES.get().get((stage, "cleanup" if self.sorts_values else name))
            run = method if lines is None else noting_lines(method, lines)

            def call(*arguments: Any) -> Any:
                self._method, self._at = method, self._reading if arguments else (END, 0)
                self._begin(*self._reading)
                if not arguments:
                    self._begin(END, 0)
                return run(*arguments)

            return method and call

        methods = {
            f"{stage}_init": step[f"{stage}_init"],
            stage: noted(step[stage], METHODS[stage]),
            f"{stage}_final": noted(step[f"{stage}_final"], "cleanup"),
        }
        job._get_step = lambda *_: MRStep(**methods)
        return getattr(job, PAIRS[stage])(pairs, self.options.step_num)

    def _decoded(self, read: Callable[[bytes], Pair]) -> Iterator[Pair]:
        for chunk in self._given:
            rows = (
                chunk.texts if isinstance(chunk, Lines) else rows_of(chunk.groups, self.code.input_separator)
            )
            for call, row in enumerate(rows):
                self._reading = chunk, call
                try:
                    yield from map(read, row.encode().split(b"\n"))
                except Exception as error:
                    self._method, self._at = type(self), self._reading
                    raise self._failure(f"got a line that its protocol cannot read: {error}.") from None

    def _begin(self, chunk: Chunk, call: int) -> None:
        """What is emitted from now on belongs to this call."""
        batch = self._batch_in_hand
        if batch.chunk is END:
            return
        if batch.chunk is not chunk:
            self._full.append(batch)
            batch = self._batch_in_hand = Batch(chunk)
        batch.starts += [len(batch.keys)] * (call + 1 - batch.first_call - len(batch.starts))

    def _take_batches(self, write: Any) -> list[Batch]:
        last = self._batch_in_hand
        batches, self._full = [*self._full, last], []
        self._batch_in_hand = Batch(last.chunk, last.calls.stop)
        if not self._given and self.stage != "mapper":  # Hadoop ignores a reducer that had no input.
            return []
        for batch in (batch for batch in batches if batch.keys):
            self._as_output(batch, write) if self._is_output else self._as_records(batch)
        return batches

    def _as_records(self, batch: Batch) -> None:
        lines = batch.keys
        batch.keys, batch.values = self.code.records(b"\n".join([*lines, b""]).decode())
        if len(batch.keys) > len(lines):  # Some of the text held a line end.
            before = list(accumulate((len((line + b"\n").splitlines()) for line in lines), initial=0))
            batch.starts = [before[start] for start in batch.starts]
        batch.sizes = self._batch(batch.keys, batch.values).sizes

    def _as_output(self, batch: Batch, write: Any) -> None:
        def pair(line: bytes) -> Pair:
            try:
                key, value = write.__self__.read(line) if self.gives_values else (None, line)
            except Exception:  # A protocol that is only for output need not be able to read.
                return None, line.decode(errors="replace")
            return key, value

        self.written[-1] += batch.keys
        batch.keys, batch.values = map(list, zip(*map(pair, batch.keys)))

    def _on_output(self, data: str | bytes) -> None:
        if isinstance(data, str):
            raise self._failure(
                f"prints {brief(data)}. In an mrjob job, standard output carries the records, so nothing "
                "else may go there. Yield each result, and show a message with print(..., file=sys.stderr)."
            )
        *lines, self._unended = (self._unended + data).split(b"\n")
        self._batch_in_hand.keys += lines

    def _on_error(self, data: str | bytes) -> None:
        text, batch = data if isinstance(data, str) else data.decode(errors="replace"), self._batch_in_hand
        if counter := COUNTER.fullmatch(text):
            batch.user_counts[batch.calls.stop - 1][self._names[counter[1], counter[2]]] += int(counter[3])
        elif not text.startswith("reporter:status:"):
            self._terminal.write(text)

    @property
    def _is_output(self) -> bool:
        """A lab may use the reducer as a combiner too."""
        return self.ends_step and self.role != "combiner"

    @property
    def _where(self) -> str:
        return self.where(*self._at) if self._at else f"at the start of {self._place.name}"

    def _failure(self, problem: str) -> FunctionError:
        return function_error(self.role, self._method, problem, self._where)

    def _mistake(self, error: BaseException) -> FunctionError:
        if not users_frames(error.__traceback__):  # It happened where mrjob calls it, or unpacks a pair.
            return self._failure(f"is not written as mrjob needs: {error}. {USE_YIELD}.")
        mistake = raised(self.role, self._method, error, self._where)
        if isinstance(error, FileNotFoundError):
            mistake.add_line(
                "A task sees only the files that are in FILES or a file option, by their bare names."
            )
        return mistake
