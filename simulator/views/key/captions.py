"""The sentences of a key's picture: what each stage did, and why."""

from collections.abc import Sequence
from itertools import chain
from typing import Literal

from ...run import Run
from ...trace.story import Stage
from ..phrases import IN_SHUFFLE, OVERSIZE, counted, merge_rule, turns
from .text import KeyText

Place = Literal["spill", "merge", "shuffle", "reduce"]
LONGEST_LIST = 40
"""A caption counts records whose values take more characters than this."""


class Group:
    """One or more stages of a key's story that share a box."""

    def __init__(self, run: Run, text: KeyText, place: Place, stages: Sequence[Stage]) -> None:
        self._run, self._text, self.place, self.stages = run, text, place, stages
        self.calls = [call for stage in stages for call in stage.calls]
        self.takes = list(chain.from_iterable(stage.takes for stage in stages))
        self.gives = list(chain(*(stage.passed for stage in stages), *map(text.outputs, self.calls)))
        self._called = sum(bool(stage.calls) for stage in stages)
        self.times_combined = 0
        """How often its records have met the combiner, if they meet it here."""
        if self.calls and place != "reduce":
            self.times_combined = 1 + max(map(run.trace.times_combined.__getitem__, self.takes), default=0)

    def name(self, stages: Sequence[Stage]) -> str:
        """Of some of its stages, such as "spill 2 of map 0" or "9 spills of 3 maps"."""
        first, tasks = stages[0], len({stage.task for stage in stages})
        if self.place in ("shuffle", "reduce"):
            return f"reducer {first.task}" if tasks == 1 else counted(tasks, "reducer")
        name = "merge" if self.place == "merge" else f"spill {first.spill}"
        if len(stages) > 1:
            name = counted(len(stages), self.place)
        if len(self._run.spills) == 1:
            return name
        return f"{name} of map {first.task}" if tasks == 1 else f"{name} of {tasks} maps"

    def title(self) -> str:
        name = self.name(self.stages)
        if self.place == "reduce" or self._run.job.combiner is None:
            return name
        if self._called == len(self.stages):
            return f"{name}: combined"
        return f"{name}: {self._called or 'not'} combined"

    def caption(self) -> str:
        name = self.name(self.stages)
        where = f"the {name}" if name.startswith("merge") else name
        if self.place == "reduce":
            return f"The reducer {self._work()}"
        if self.place == "shuffle":
            return f"{IN_SHUFFLE}: in {where}, it {self._work()}"
        if not self.calls:
            why = OVERSIZE if self.place == "spill" else merge_rule(self._run.config)
            why = why if self._run.job.combiner else "the job has no combiner"
            return f"In {where}, Hadoop writes {counted(len(self.takes), 'record')} unchanged: {why}"
        if self._called < len(self.stages):
            where = f"{self._called} of {where}"
        again = "runs again, on its own output: it " if self.times_combined > 1 else ""
        return f"In {where}, the combiner {again}{self._work()}"

    def _work(self) -> str:
        """What the calls did, with the values themselves if they are few."""
        passed = sum(len(stage.passed) for stage in self.stages)
        given, made = counted(len(self.takes) - passed, "record"), len(self.gives) - passed
        if (calls := sum(not call.whole_run for call in self.calls)) > 1 or passed:
            return f"{turns(given, made)}, in {counted(calls, 'call')}"
        takes, gives = (self._text.values(ids, LONGEST_LIST // 2).full for ids in (self.takes, self.gives))
        lists_takes, lists_gives = len(takes) <= LONGEST_LIST, len(gives) <= LONGEST_LIST
        if lists_takes:
            given = f"[{takes}]" if self.takes else takes
        work = turns(given, made, gives if lists_gives else "")
        if lists_takes and lists_gives and made:
            work = f"turns {given} into {gives}"
        return f"{work}, by the end of its run" if self.calls[-1].whole_run else work


def opening(key: str, own: int, mapped: int) -> str:
    """Of the `mapped` records that have a part in the story, `own` have the key itself."""
    said = f"The mapper emits {counted(own, 'record') if own else 'no record'} with the key {key}"
    if own == mapped:
        return f"{said}."
    return f"{said}, and {counted(mapped - own, 'record')} from which it is made later."


def headline(run: Run, key: str, spills: int, times_combined: int) -> str:
    if not run.config.reducers:
        return f"{key} goes straight to the output"
    often = {0: "never combined", 1: "combined once", 2: "combined twice"}
    combined = often.get(times_combined, f"combined {times_combined} times")
    return f"{key} is in {counted(spills, 'spill')}, is {combined}"
