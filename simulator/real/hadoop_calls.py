"""Answers Hadoop's questions during one job, by calling the user's functions."""

import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import islice, repeat

from ..config import Config
from ..counters import FRAMEWORK, Counters
from ..engine.partition import Partitioner
from ..errors import SimulatorError
from ..files.inputs import InputFile
from ..files.lines import Lines
from ..job import Job, Pair, Runners
from ..records.sorting import of_lists
from ..usercode.batches import Batch, KeysAndValues, total_counts
from ..usercode.keys import group_of
from ..usercode.runner import Place, Runner, Watch
from ..wording import brief
from . import wire
from .jvm import HadoopStuck


class HadoopCalls:
    """Each public method answers the verb of its name. Relay.java reads what the functions emit."""

    def __init__(self, job: Job, files: dict[str, InputFile], config: Config, watch: Watch) -> None:
        """`files` is by the URI that Hadoop knows, in input order."""
        self._job, self._files, self._map_only = job, files, config.reducers == 0
        self.runners = runners = Runners(job, config, watch)
        self._by_verb = {b"map": runners.mapper, b"combine": runners.combiner, b"reduce": runners.reducer}
        self._running: set[bytes] = set()
        self._task, self._in_task = b"", ExitStack()
        self._schema, self._numbers = runners.schema, wire.LargeNumbers()
        self._partitioner = Partitioner(job.partitioner, runners, config.reducers if job.partitioner else 1)
        self._splits: dict[bytes, tuple[bytes, int]] = {}
        self._results: dict[bytes, list[Pair]] = {}
        self._counters: dict[bytes, dict[str, int]] = {}
        self._user_totals: Counter[str] = Counter()

    def close(self) -> None:
        self._in_task.close()
        self.runners.close()

    def job_output(self) -> list[Pair]:
        tasks = self._maps_in_input_order() if self._map_only else sorted(self._results)
        return [pair for task in tasks for pair in self._results.get(task, [])]

    def job_counters(self) -> Counters:
        return Counters(self._counters[b"map"], self._counters[b"reduce"], self._map_only)

    def start(self, task: bytes, uri: bytes, start: bytes) -> bytes:
        self._splits[task] = uri, int(start)
        self._file = self._files[uri.decode()]
        return b""

    def map(self, task: bytes, *parts: bytes) -> bytes:
        offsets, texts = list(map(int, [*parts[::2], parts[-2]])), list(map(bytes.decode, parts[1::2]))
        return self._answer(task, b"map", self._runner(task, b"map").feed(Lines(self._file, offsets, texts)))

    def combine(self, task: bytes, *parts: bytes) -> bytes:
        return self._answer(task, b"combine", self._runner(task, b"combine").feed(self._groups(parts)))

    def reduce(self, task: bytes, *parts: bytes) -> bytes:
        return self._answer(task, b"reduce", self._runner(task, b"reduce").feed(self._groups(parts)))

    def finish(self, task: bytes, verb: bytes) -> bytes:
        runner = self._runner(task, verb)
        self._running.remove(verb)
        return self._answer(task, verb, runner.finish())

    def together(self, one: bytes, other: bytes) -> bytes:
        keys, grouping = self._keys.items, self._job.grouping
        return bytes([group_of(grouping, keys[one]) == group_of(grouping, keys[other])])

    def compare(self, one: bytes, other: bytes) -> bytes:
        keys = [self._keys.items[one], self._keys.items[other]]
        first, second = self._schema.ranks(keys)
        if first == second and self._job.is_streaming:  # In Streaming, keys that tie do not share a call.
            first, second = keys
        return bytes([1 + (second < first) - (first < second)])

    def type(self, part: bytes) -> bytes:
        return (self._keys if part == b"key" else self._values).spelling.encode()

    def number(self, ticket: bytes) -> bytes:
        return self._numbers.redeem(int(ticket))

    def order(self) -> bytes:
        return b" ".join(self._maps_in_input_order())

    def stuck(self) -> bytes:
        raise HadoopStuck(
            "Hadoop itself hangs on this run, so it was stopped. A record ended on the buffer's very last "
            "byte just before the buffer filled, and Hadoop never recovers from that. "
            "Change buffer_bytes by 16 or more, or lower spill_percent."
        )

    def counters(self, side: bytes, *parts: bytes) -> bytes:
        """Times and memory are left out, as they differ from run to run."""
        self._counters[side] = {
            name: int(amount)
            for own, name, amount in zip(parts[::3], map(bytes.decode, parts[1::3]), parts[2::3])
            if own == b"true" or name in FRAMEWORK
        }
        return b""

    @cached_property
    def _keys(self) -> wire.Column:
        return wire.Column(self._schema.key, self._numbers)

    @cached_property
    def _values(self) -> wire.Column:
        return wire.Column(self._schema.value, self._numbers)

    def _maps_in_input_order(self) -> list[bytes]:
        return sorted(self._splits, key=self._splits.__getitem__)

    def _runner(self, task: bytes, verb: bytes) -> Runner:
        side, number = "map" if task in self._splits else "reduce", int(task[-6:])
        if task != self._task:  # Hadoop's local runner runs one task at a time.
            self._task = task
            self._in_task.close()
            self._in_task.enter_context(self.runners.isolation.task(side, number))
        if verb not in self._running:
            self._running.add(verb)
            file = self._file if verb == b"map" else None
            self._by_verb[verb].start(Place(f"{side} task {number}", number, file))
        return self._by_verb[verb]

    def _groups(self, parts: Sequence[bytes]) -> KeysAndValues:
        """The parts are a key, a number of values, those values, and so on."""
        keys, values, rest = self._keys.items, self._values.items, iter(parts)
        groups = [(keys[key], list(map(values.__getitem__, islice(rest, int(next(rest)))))) for key in rest]
        return KeysAndValues(of_lists(groups), self._schema.value.mutable)

    def _answer(self, task: bytes, verb: bytes, batches: Iterable[Batch]) -> bytes:
        pairs, results, increments = list[bytes](), list[Pair](), Counter[str]()
        for batch in batches:
            increments.update(total_counts(batch.user_counts))
            if verb == b"reduce" or self._map_only:
                results += zip(batch.keys, batch.values)
            elif batch.keys:
                partitions = self._partitioner.partitions(batch) if verb == b"map" else repeat(0)
                keys, values = map(self._keys.encode, batch.keys), map(self._values.encode, batch.values)
                pairs += (n.to_bytes(4) + key + value for n, key, value in zip(partitions, keys, values))
        self._results.setdefault(task, []).extend(results)
        return self._emitted(pairs, len(results), increments)

    def _emitted(self, pairs: list[bytes], results: int, increments: Counter[str]) -> bytes:
        self._user_totals.update(increments)
        for name, amount in increments.items():
            if max(abs(amount), abs(self._user_totals[name])) >= 2**63:
                raise SimulatorError(
                    f"The counter {brief(name)} outgrew Hadoop's 64 bits. Count in larger units."
                )
        counters = (wire.text(name) + struct.pack(">q", amount) for name, amount in increments.items())
        return b"".join([len(pairs).to_bytes(4), *pairs, results.to_bytes(4), *counters])
