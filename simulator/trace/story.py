"""A key's way through a run, stage by stage."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import NamedTuple

from . import events as e
from .columns import Entries, GroupCalls, MapCalls, RecordSource


class Stage(NamedTuple):
    """Some of the key's records going into a stage and coming out of it."""

    task: int
    spill: int | None
    event: int
    """The place in the trace at which it is over."""
    calls: Sequence[e.Call]
    """Of the combiner or the reducer."""
    passed: Sequence[int] = ()
    """The ids of the records that went through with no call."""

    @property
    def takes(self) -> list[int]:
        given = (call.inputs.ids for call in self.calls if not call.whole_run)
        return list(chain(self.passed, *given))

    @property
    def gives(self) -> list[int]:
        return [*self.passed, *(record for call in self.calls for record in call.outputs.ids)]


@dataclass
class Story:
    """It is empty, and so false, if no record has the key."""

    spills: list[Stage] = field(default_factory=list)
    merges: list[Stage] = field(default_factory=list)
    """One for each map task that had several spills."""
    shuffles: list[Stage] = field(default_factory=list)
    """One for each reduce-side run of the combiner."""
    reduces: list[Stage] = field(default_factory=list)
    mapped: dict[int, list[int]] = field(default_factory=dict)
    """For each map task, the ids of its mapper's records."""
    ids: set[int] = field(default_factory=set)
    """Of all the records that have a part in it."""

    def __bool__(self) -> bool:
        return bool(self.ids)


def tell(trace: RecordSource, entries: Entries, stories: list[Story]) -> None:
    """Fill in stories that have only their `ids`, all in one pass."""
    part_of: dict[int, tuple[int, ...]] = {}
    for number, story in enumerate(stories):
        shared = {record: (*part_of[record], number) for record in part_of.keys() & story.ids}
        part_of.update(zip(story.ids, repeat((number,))))
        part_of.update(shared)

    def by_story(records: Iterable[int]) -> dict[int, list[int]]:
        found = defaultdict(list)
        for record in records:
            for number in part_of.get(record, ()):
                found[number].append(record)
        return found

    in_order, combined = sorted(part_of), set[tuple[str, int, int | None]]()

    def among(ids: range) -> list[int]:
        return in_order[bisect_left(in_order, ids.start) : bisect_left(in_order, ids.stop)]

    for index, entry in entries:
        if isinstance(entry, MapCalls):
            for number, held in by_story(among(entry.ids)).items():
                stories[number].mapped.setdefault(entry.summary.task, []).extend(held)
        elif isinstance(entry, GroupCalls):
            combined.add((entry.summary.side, entry.summary.task, entry.summary.spill))
            for call in sorted({*map(entry.call_of, among(entry.ids)), *_calls_taking(entry, part_of)}):
                event = entry.call_event(trace, call)
                records = chain(() if event.whole_run else event.inputs.ids, event.outputs.ids)
                for number in set(chain(*set(map(part_of.get, records, repeat(()))))):
                    _add_call(stories[number], entry, index, call, event)
        elif isinstance(entry, e.SpillWritten) or (isinstance(entry, e.MapDone) and entry.spills > 1):
            spill = entry.spill if isinstance(entry, e.SpillWritten) else None
            if ("map", entry.task, spill) not in combined:
                for number, held in by_story(chain(*(segment.ids for segment in entry.segments))).items():
                    stages = stories[number].merges if spill is None else stories[number].spills
                    stages.append(Stage(entry.task, spill, index, (), held))


def _add_call(story: Story, run: GroupCalls, index: int, call: int, event: e.Call) -> None:
    """A map-side stage goes on through all partitions. On the reduce side, each run is a stage."""
    ran, calls = run.summary, [event]
    stages = {
        "spill": story.spills,
        "merge": story.merges,
        "shuffle": story.shuffles,
        "reduce": story.reduces,
    }[ran.phase]
    same_place = stages and (stages[-1].task, stages[-1].spill) == (ran.task, ran.spill)
    if same_place and (ran.side == "map" or stages[-1].event >= index):
        calls[:0] = stages.pop().calls
    outputs = run.outputs_of(call).stop - run.ids.start if run.shows_outputs else 0
    stages.append(Stage(ran.task, ran.spill, index + call + outputs, calls))


def _calls_taking(run: GroupCalls, ids: Container[int]) -> Iterator[int]:
    taken = bytes(map(ids.__contains__, run.summary.inputs))
    position = taken.find(True)
    while position >= 0:  # One record is enough, so the search goes on after that call's inputs.
        following = bisect_right(run.bounds, position)
        yield following - 1
        position = taken.find(True, run.bounds[following])
