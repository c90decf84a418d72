"""The cluster view: every task is a machine, and the machines work side by side.

The trace has one task after another. Here their events are gathered by stage, and a stage is a step.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from typing import Literal, NamedTuple

from ... import counters as c
from ...run import Run
from ...trace import events as e
from ...wording import amount, byte_size
from . import cluster_captions
from .counting import Counting
from .storyboard import ClusterStep, Machine, Part, PlayerStep, Storyboard, Wire
from .task_steps import outline

MOST_MACHINES = {"map": 6, "reduce": 4}
MOST_ROUNDS = 3
"""Of filling and spilling. With more spills, a round has several."""
NEW_SECONDS, REPEAT_SECONDS = 4, 2
Kind = Literal["map", "spill", "merge", "shuffle", "group", "reduce"]
KINDS: tuple[Kind, ...] = "map", "spill", "merge", "shuffle", "group", "reduce"


class Stage(NamedTuple):
    round: int
    kind: Kind


@dataclass
class Work:
    """What a machine has done so far. Lists of records stay empty in a run that is zoomed out."""

    counts: Counter[str] = field(default_factory=Counter)
    held: int = 0
    spills: list[int] = field(default_factory=list)
    """How many records each one has."""
    passed_on: int | None = None
    """The records in its map output, or those that it has fetched."""
    size: int = 0
    emitted: list[int] = field(default_factory=list)
    """Since its last spill, if spills are shown."""
    spilled: list[int] = field(default_factory=list)
    records: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)


class ClusterView:
    def __init__(self, run: Run, board: Storyboard) -> None:
        self._run, self._board, self._cluster = run, board, board.cluster
        self._machine_of: dict[int, int] = {}
        """For each of the storyboard's tasks."""
        self._maps = sum(task.side == "map" for task in board.tasks)
        self._wires: dict[tuple[int, int], int] = {}
        self._carried: list[tuple[int, Sequence[int]]] = []
        self._steps: dict[int, int] = {}
        """For the place in the trace at which an entry of its outline is over, the step that shows it."""
        self._calls_of: dict[int, list[int]] = defaultdict(list)
        for step in board.steps:
            if step.phase == "reduce" and step.call is not None and board.calls[step.call].key is not None:
                self._calls_of[step.task].append(step.call)

    def build(self) -> None:
        board, cluster, counting = self._board, self._cluster, Counting(self._run)
        self._add_machines("map", range(self._maps))
        self._add_machines("reduce", range(self._maps, len(board.tasks)))
        self._connect()
        stages: dict[Stage, list[tuple[int, e.Event]]] = defaultdict(list)
        for stage, index, entry in self._staged():
            stages[stage].append((index, entry))
        works, reached = [Work() for _ in cluster.machines], [-1] * len(board.tasks)

        def add(step: PlayerStep, kind: Kind | None = None, busy: Container[int] = ()) -> None:
            parts = [self._parts(m, work, kind if m in busy else None) for m, work in enumerate(works)]
            is_new = all(step.title != earlier.title for earlier in cluster.steps)
            seconds, event = NEW_SECONDS if is_new else REPEAT_SECONDS, max(reached, default=-1)
            words = step.phase, step.title, step.caption, step.tone
            cluster.steps.append(ClusterStep(*words, seconds, event, parts, self._sent(works)))
            for task, index in zip(board.tasks, reached):
                task.reached.append(index)

        add(cluster_captions.opening(self._maps, board.plain))
        for stage in sorted(stages, key=lambda stage: (stage.round, KINDS.index(stage.kind))):
            by_machine: dict[int, Counter[str]] = defaultdict(Counter)
            for index, entry in stages[stage]:
                machine = self._machine_of[task := self._task(entry)]
                reached[task] = index
                self._steps.setdefault(index, len(cluster.steps))
                by_machine[machine].update(entry.counts or None)
                self._take_in(works[machine], entry)
            counts, entries = Counter[str](), [entry for _, entry in stages[stage]]
            for machine, own in by_machine.items():
                works[machine].counts.update(own)
                counts.update(own)
            counting.add(counts, len(cluster.steps))
            described = cluster_captions.describe(stage.kind, entries, counts, self._run, board.plain)
            add(described, stage.kind, by_machine)
        add(board.steps[-1])
        cluster.counters = [] if board.plain else counting.counters
        for question in board.questions:
            # The first stage gives no answer away, and before it the machines are empty.
            question.cluster_step = max(2, self.step_of(question.before))

    def step_of(self, event: int) -> int:
        return self._steps[min(index for index in self._steps if index >= event)]

    def on_wires(self, positions: Sequence[int], keys: int) -> list[list[int]]:
        """For each key, how many of its records each wire carries. `positions` numbers each record's key."""
        carried = [Counter[int]() for _ in self._wires]
        for wire, ids in self._carried:
            carried[wire].update(map(positions.__getitem__, ids))
        return [[records[position] for records in carried] for position in range(keys)]

    def _task(self, entry: e.Event) -> int:
        return entry.task if entry.side == "map" else self._maps + entry.task

    def _add_machines(self, side: e.Side, tasks: range) -> None:
        noun, size = "map" if side == "map" else "reducer", ceil(len(tasks) / MOST_MACHINES[side]) or 1
        for first in range(0, len(tasks), size):
            own = list(tasks[first : first + size])
            name = f"{noun} {first:,}" if len(own) == 1 else f"{noun}s {first:,} to {first + len(own) - 1:,}"
            self._machine_of |= dict.fromkeys(own, len(self._cluster.machines))
            self._cluster.machines.append(Machine(name, side, own))

    def _connect(self) -> None:
        wires, combined = self._cluster.wires, False

        def wire(map_task: int, partition: int) -> int:
            ends = self._machine_of[map_task], self._machine_of[self._maps + partition]
            if ends not in self._wires:
                self._wires[ends] = len(wires)
                wires.append(Wire(*ends, emitted=0))
            return self._wires[ends]

        # A full disk may have stopped the job before some reducers started.
        started = len(self._board.tasks) - self._maps
        for entry in self._run.trace.outline():
            if isinstance(entry, e.Fetch):
                number = wire(entry.map_task, entry.task)
                wires[number].sent += entry.segment.records
                wires[number].size += entry.segment.stored_bytes
                self._carried.append((number, entry.segment.ids))
            elif isinstance(entry, e.Ran) and entry.phase == "spill" and entry.partition < started:
                wires[wire(entry.task, entry.partition)].emitted += len(entry.inputs)
                combined = True
            elif isinstance(entry, e.SpillWritten):
                for segment in () if combined else entry.segments:
                    if segment.partition < started:
                        wires[wire(entry.task, segment.partition)].emitted += segment.records
                combined = False
        for each in wires:
            each.label = f"{each.sent:,}" if self._board.plain else byte_size(each.size)

    def _staged(self) -> Iterator[tuple[Stage, int, e.Event]]:
        plain, stage, spill = self._board.plain, Stage(0, "map"), 0
        most_spills = max([1, *map(len, self._run.spills)])

        def spilling(kind: Kind) -> Stage:
            if plain:
                return Stage(0, "map")
            if spill == 0 or most_spills <= MOST_ROUNDS:
                return Stage(min(spill, MOST_ROUNDS - 1), kind)
            return Stage(1 + (spill - 1) * (MOST_ROUNDS - 1) // most_spills, "spill")

        def later(kind: Kind) -> Stage:
            return Stage(MOST_ROUNDS, kind)

        for index, entry in outline(self._run.trace):
            match entry:
                case e.MapStart():
                    stage, spill = Stage(0, "map"), 0
                case e.Mapped() if entry.outputs:
                    stage = spilling("map")
                case e.SpillStart():
                    stage = spilling("map")
                case e.Sort() | e.Ran(phase="spill") | e.CombineSkipped(reason="oversize record"):
                    stage = later("merge") if plain and isinstance(entry, e.Ran) else spilling("spill")
                case e.SpillWritten():
                    stage, spill = spilling("spill"), spill + 1
                case e.MergePass(side="map") | e.MapDone() | e.CombineSkipped(side="map"):
                    stage = Stage(0, "map") if plain and not self._run.job.combiner else later("merge")
                case e.ReduceStart():
                    stage = later("shuffle")
                case e.MergePass(stage="final"):
                    stage = later("group" if plain else "reduce")
                case e.Ran(phase="reduce"):
                    stage = later("reduce")
            yield stage, index, entry

    def _take_in(self, work: Work, entry: e.Event) -> None:
        drawn = slice(0 if self._board.zoomed_out else None)
        match entry:
            case e.Mapped() | e.Ran(phase="reduce"):
                work.emitted += entry.outputs[drawn]
            case e.SpillStart():
                work.held = entry.held_bytes if entry.reason != "oversize record" else 0
            case e.SpillWritten():
                work.held = 0
                work.spills.append(entry.output_records)
                work.spilled += [record for segment in entry.segments for record in segment.ids[drawn]]
                if not self._board.plain:
                    work.emitted = work.emitted[:-1] if entry.reason == "oversize record" else []
            case e.MapDone() | e.Fetch():
                segments = entry.segments if isinstance(entry, e.MapDone) else [entry.segment]
                stored = entry if isinstance(entry, e.MapDone) else entry.segment
                work.passed_on = (work.passed_on or 0) + sum(segment.records for segment in segments)
                work.size += stored.stored_bytes
                work.records += [record for segment in segments for record in segment.ids[drawn]]
            case e.MergePass(side="reduce", stage="final") if self._board.plain:
                work.groups += self._calls_of[self._task(entry)]

    def _parts(self, machine: int, work: Work, busy: Kind | None) -> list[Part]:
        plain, buffer, counts = self._board.plain, self._board.buffer, work.counts

        def so_far(title: str, number: int | None, noun: str, ids: list[int], *kinds: Kind) -> Part:
            amounts = [] if number is None else [amount(number, noun)]
            return Part(title, amounts, records=ids.copy(), active=busy in kinds)

        sizes = [] if plain or work.passed_on is None else [byte_size(work.size)]
        if self._cluster.machines[machine].side == "reduce":
            fetched = so_far("Fetched", work.passed_on, "record", work.records, "shuffle", "group")
            fetched.amounts += sizes
            if work.groups:
                fetched = replace(fetched, title="Grouped", records=[], groups=work.groups.copy())
            results = counts[c.REDUCE_OUTPUT_RECORDS] if counts[c.REDUCE_INPUT_GROUPS] else None
            return [fetched, so_far("Results", results, "record", work.emitted, "reduce")]
        lines = so_far("Input", counts[c.MAP_INPUT_RECORDS] or None, "line", [], "map")
        lines.shows_lines = True
        output = so_far("Combined" if plain else "Output", work.passed_on, "record", work.records, "merge")
        if plain or not buffer:
            title, number = "Mapped" if buffer else "Results", counts[c.MAP_OUTPUT_RECORDS] or None
            emitted = so_far(title, number, "record", work.emitted, "map")
            return [lines, emitted, output] if buffer and self._run.job.combiner else [lines, emitted]
        output.amounts += sizes
        held = so_far("Buffer", None, "record", work.emitted, "map")
        held.amounts, held.fill = [byte_size(work.held)], work.held / buffer.size
        disk = so_far(
            "Disk", len(work.spills) or None, "spill", [] if work.records else work.spilled, "spill"
        )
        if work.spills:
            disk.amounts.append(amount(sum(work.spills), "record"))
        return [lines, held, disk, output]

    def _sent(self, works: list[Work]) -> str:
        reducers = [work for work, machine in zip(works, self._cluster.machines) if machine.side == "reduce"]
        if all(work.passed_on is None for work in reducers):
            return ""
        records = amount(sum(work.passed_on or 0 for work in reducers), "record")
        size = byte_size(sum(work.size for work in reducers))
        return f"{records} sent" if self._board.plain else f"{records} sent, {size}"
