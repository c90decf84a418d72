"""The puzzle's rules: where each move leads, and what the reducer then says."""

from collections.abc import Hashable
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from time import process_time
from typing import Any, Literal, NamedTuple

from ...config import Config
from ...errors import FunctionError, SimulatorError
from ...files.inputs import Inputs
from ...job import Job, Pair, Runners
from ...records.copies import hashable
from ...records.sorting import of_lists
from ...simulation import check_arguments, simulate
from ...trials.judge import weigh
from ...trials.replay import Outcome, agree, quietly
from ...trials.rounding import Side
from ...usercode.batches import Batch, KeysAndValues, joined
from ...usercode.runner import Place, Runner
from ...usercode.tracebacks import function_error, name_of
from ...views.difference import describe
from ...views.labels import label, listing
from ...wording import brief

FIRST_VALUES, MOST_RECORDS = 12, 30
EXPLORED_VALUES, EXPLORED_MOVES, EXPLORED_DEPTH, EXPLORED_SECONDS = 5, 12_000, 12, 3
"""The depth ends a value that grows each time it is combined."""
WIDTH = 40


class Ending(NamedTuple):
    outcome: Literal["broken", "not broken", "cannot tell"]
    text: str


@dataclass
class Position:
    """What the page needs to know of the records that are left."""

    labels: list[str]
    ending: Ending
    """If the reducer runs now."""
    stopped: bool = False
    """The combiner failed, so there are no more moves."""
    moves: dict[int, int] = field(default_factory=dict)
    """From a group, with a bit for each record, to the position that combining it leads to."""


class Puzzle:
    def __init__(self, job: Job, inputs: Inputs, key: Any = None) -> None:
        check_arguments(job, Config())
        if job.combiner is None:
            raise SimulatorError("This job has no combiner to break. Add one with Job(..., combiner=...).")
        self._job, (self._key, values) = job, _values_of(job, inputs, key)
        self._start = [(self._key, value) for value in values[:FIRST_VALUES]]
        which = f"the first {FIRST_VALUES} values" if len(values) > FIRST_VALUES else "the values"
        self.task = (
            f"These are {which} of the key {brief(self._key)}. "
            f"Can you make the combiner ({name_of(job.combiner)}) change the result?"
        )
        self.positions: list[Position] = []
        self._records: list[list[Pair]] = []
        self._numbers: dict[str, int] = {}
        self._combined: dict[str, Outcome] = {}
        self._endings: dict[str, Ending] = {}
        plain = job.replace(mapper=lambda offset, line: iter(self._start), combiner=None)
        self._traced = cache(lambda: simulate(plain, "\n"))
        self._expected = self._run("reducer", self._start)
        self._position(self._start)

    def __repr__(self) -> str:
        return f"Be Hadoop, with {listing([value for _, value in self._start], FIRST_VALUES)}. {self.task}"

    def move(self, position: int, group: int) -> int:
        """The combiner's output goes last, since Hadoop promises no order for a key's values."""
        records, moves = self._records[position], self.positions[position].moves
        if group not in moves:
            chosen = [record for at, record in enumerate(records) if group >> at & 1]
            rest = [record for at, record in enumerate(records) if not group >> at & 1]
            if (identity := repr(chosen)) not in self._combined:
                self._combined[identity] = self._run("combiner", chosen)
            made = self._combined[identity]
            moves[group] = self._position(made if isinstance(made, FunctionError) else rest + made)
        return moves[group]

    def explore(self) -> bool:
        """Make every move there is, unless they are too many or too slow."""
        if self._job.is_streaming or len(set(self.positions[0].labels)) > EXPLORED_VALUES:
            return False
        deadline, depths, moves = process_time() + EXPLORED_SECONDS, {0: 0}, 0
        for position, records in enumerate(self._records):
            moves += 2 ** len(records) - 1
            if moves > EXPLORED_MOVES or depths[position] > EXPLORED_DEPTH:
                return False
            for group in range(1, 2 ** len(records)):
                depths.setdefault(self.move(position, group), depths[position] + 1)
                if process_time() > deadline:
                    return False
        return True

    def _position(self, records: Outcome) -> int:
        identity = repr(records)  # Unlike ==, it tells 1 from 1.0.
        if identity not in self._numbers:
            if isinstance(records, FunctionError):
                position, records = Position([], Ending("broken", f"The job stops. {records}"), True), []
            elif len(records) > MOST_RECORDS:
                too_many = f"That leaves {len(records):,} records, and the puzzle holds {MOST_RECORDS}."
                position, records = Position([], Ending("cannot tell", too_many), True), []
            else:
                position = Position(list(map(self._label, records)), self._ending(records))
            self._numbers[identity] = len(self.positions)
            self.positions.append(position)
            self._records.append(records)
        return self._numbers[identity]

    def _label(self, record: Pair) -> str:
        key, value = record
        return ("" if key == self._key else f"{label(key)}: ") + label(value, WIDTH)

    def _ending(self, records: list[Pair]) -> Ending:
        got = self._run("reducer", records)
        if repr(got) not in self._endings:
            with quietly():
                self._endings[repr(got)] = self._judged(got, self._expected)
        return self._endings[repr(got)]

    def _judged(self, got: Outcome, expected: Outcome) -> Ending:
        if isinstance(got, FunctionError):
            return Ending("broken", f"The job stops. {got}")
        if isinstance(expected, FunctionError):
            return Ending("cannot tell", "The reducer works this time. But what if you never combine?")
        source = self._traced()
        judgement = weigh(Side(got), Side(expected, source.job), source)
        if judgement.outcome == "cannot tell" and (got or expected):
            return Ending("cannot tell", judgement.why)
        if not (wrong := judgement.differences):
            result = listing([value for _, value in got], width=WIDTH) if got else "nothing"
            return Ending("not broken", f"The reducer gives {result}, as it does with no combiner.")
        if not agree(self._run("reducer", self._start), expected):
            return Ending("cannot tell", "Even with no combiner, the reducer does not repeat its result.")
        return Ending("broken", f"{describe(wrong[0], 'with no combiner', WIDTH)}.")

    def _run(self, role: str, records: list[Pair]) -> Outcome:
        """One run over these records. As in Hadoop, neighbours with the same key share a call."""
        calls = [(key, [value for _, value in same]) for key, same in groupby(records, lambda pair: pair[0])]
        own_keys = [key for key, _ in records] if self._job.grouping else None
        with closing(Runners(self._job, Config(), _refuse_endless)) as runners, quietly():
            for part, item in zip(("key", "value"), self._start[0]):
                runners.schema.admit(part, item)  # The mapper's types bind the combiner.
            runner, stream = getattr(runners, role), [KeysAndValues(of_lists(calls), True, own_keys)]
            try:
                with runners.isolation.task("reduce", 0):
                    emitted = joined(runner.run(stream, Place("the puzzle")), runner.by_key)
            except FunctionError as error:
                return error
        return list(zip(emitted.keys, emitted.values))


def _refuse_endless(runner: Runner, batch: Batch) -> None:
    if runner.emitted > 100_000:
        raise function_error(
            runner.role, runner.code, "emitted over 100,000 records. Is it in an endless loop?"
        )


def _values_of(job: Job, inputs: Inputs, key: Any) -> tuple[Any, list[Any]]:
    """In the order in which the mapper emits them."""
    simulate(job.replace(combiner=None, reducer=lambda key, values: []), inputs, trace=False)  # Checks types.
    values: dict[Hashable, tuple[Any, list[Any]]] = {}
    for emitted, value in simulate(job, inputs, Config(reducers=0), trace=False).output:
        values.setdefault(hashable(emitted), (emitted, []))[1].append(value)
    if not values:
        raise SimulatorError("The mapper emits nothing for this input. Pass a few lines that it can use.")
    if key is None:
        return max(values.values(), key=lambda group: (len(set(map(hashable, group[1]))), len(group[1])))
    if hashable(key) not in values:
        keys = brief([emitted for emitted, _ in values.values()])
        raise SimulatorError(f"The mapper emits no key {brief(key)}. Use one of: {keys}.")
    return values[hashable(key)]
