"""The sentences of a key's picture: what each stage did, and why."""

from collections.abc import Sequence
from typing import Literal

from ...records.copies import hashable
from ...run import Run
from ...trace.story import Step as Stage
from ...trace.story import Story
from ...wording import amount
from .text import KeyText, quoted

Place = Literal["spill", "merge", "shuffle", "reduce"]
LONGEST_LIST = 40
"""A caption counts values that take more characters than this."""


class Captions:
    def __init__(self, run: Run, text: KeyText) -> None:
        self._run, self._text, self._key = run, text, quoted(text.key)

    def headline(self, story: Story) -> str:
        if not self._run.config.reducers:
            return f"{self._key} goes straight to the output"
        if not story.spills:
            return f"{self._key} is in no spill"
        times = self._run.trace.times_combined
        called = [stage for stage in (*story.spills, *story.merges, *story.shuffles) if stage.calls]
        most = max((1 + max(map(times.__getitem__, stage.takes), default=0) for stage in called), default=0)
        combined = {0: "never combined", 1: "combined once", 2: "combined twice"}.get(most)
        spills = amount(len(story.spills), "spill")
        return f"{self._key} is in {spills}, is {combined or f'combined {most} times'}"

    def opening(self, mapped: list[int]) -> str:
        own = list(map(hashable, self._run.trace.records(mapped).keys)).count(hashable(self._text.key))
        emits = f"emits {amount(own, 'record')} with" if own else "never emits"
        others = amount(len(mapped) - own, "record")
        made = f", which is {'also ' * bool(own)}made from {others} with other keys" * (own < len(mapped))
        return f"The mapper {emits} the key {self._key}{made}."

    def name(self, place: Place, stage: Stage) -> str:
        if place in ("shuffle", "reduce"):
            return f"reduce task {stage.task}"
        return self._task(stage) + (f"spill {stage.spill}" if place == "spill" else "merge")

    def title(self, place: Place, stages: Sequence[Stage]) -> str:
        name, tasks = self.name(place, stages[0]), len({stage.task for stage in stages})
        if len(stages) > 1:
            name = amount(len(stages), {"spill": "spill", "reduce": "reduce task"}.get(place, "merge"))
            if place == "spill":
                name = f"{name} in {tasks:,} maps" if tasks > 1 else self._task(stages[0]) + name
        called = sum(bool(stage.calls) for stage in stages)
        if place == "reduce" or self._run.job.combiner is None:
            return name
        return f"{name}: {'not ' if not called else '' if called == len(stages) else f'{called:,} '}combined"

    def step(self, place: Place, stages: Sequence[Stage], loses: bool) -> str:
        return f"{self._happening(place, stages)}{', and the answer is lost here' * loses}."

    def _happening(self, place: Place, stages: Sequence[Stage]) -> str:
        run, where = self._run, self._where(place, stages)
        called = [stage for stage in stages if stage.calls]
        if place == "reduce":
            return f"In {where}, the reducer {self._work(stages)}"
        if place == "shuffle":
            return f"Memory fills in {where}, so the combiner runs there too: it {self._work(stages)}"
        if called:
            times = run.trace.times_combined
            again = place == "merge" and any(times[record] for stage in called for record in stage.takes)
            which = f"{len(called):,} of " * (len(called) < len(stages))
            runs = "runs again, on its own output: it " * again
            return f"In {which}{where}, the combiner {runs}{self._work(called)}"
        if run.job.combiner is None:
            why = "the job has no combiner"
        elif place == "spill":
            why = "a record too large for the buffer goes straight to disk"
        else:
            least = amount(run.config.min_spills_for_combine, "spill")
            why = f"a merge runs the combiner only in a task with at least {least}"
        records = amount(sum(len(stage.passed) for stage in stages), "record")
        return f"In {where}, Hadoop writes {records} unchanged: {why}"

    def _task(self, stage: Stage) -> str:
        return f"map {stage.task}, " * (len(self._run.spills) > 1)

    def _where(self, place: Place, stages: Sequence[Stage]) -> str:
        first, tasks = stages[0], len({stage.task for stage in stages})
        if place in ("shuffle", "reduce"):
            return f"reduce task {first.task}" if tasks == 1 else amount(tasks, "reduce task")
        owner = f" of map task {first.task}" if tasks == 1 else f" of {tasks:,} map tasks"
        owner *= len(self._run.spills) > 1
        if len(stages) > 1:
            return amount(len(stages), place) + owner
        return f"spill {first.spill}{owner}" if place == "spill" else f"the merge{owner}"

    def _work(self, stages: Sequence[Stage]) -> str:
        """What a function did, with the values themselves if they are few."""
        text = self._text
        takes = [record for stage in stages for record in stage.takes]
        gives = [record for stage in stages for record in text.gives(stage)]
        calls = [call for stage in stages for call in stage.calls]
        given, made = f"[{text.values(takes, LONGEST_LIST)}]", str(text.values(gives, LONGEST_LIST))
        if (several := sum(not call.whole_run for call in calls)) > 1:
            return f"takes {amount(len(takes), 'value')} in {several:,} calls, and emits {len(gives):,}"
        given = given if len(given) <= LONGEST_LIST else amount(len(takes), "value")
        made = made if len(made) <= LONGEST_LIST else amount(len(gives), "value")
        if any(call.whole_run for call in calls):
            return f"{f'takes {given}, and ' * bool(takes)}has emitted {made} by the end of its run"
        return f"turns {given} into {made}" if gives else f"takes {given} and emits nothing"
