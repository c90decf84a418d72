"""Marks a lesson's job with an `Exercise`, and adds the mistake's name and the student's own lines."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...config import DEFAULT_CONFIG, Config
from ...errors import SimulatorError
from ...files.parts import as_text
from ...job import Job, Pair, Reducer, pass_through
from ...simulation import simulate
from ...trials.replay import quietly
from ...usercode.mistakes import OR_SKIP_THE_LINE
from ...usercode.time_limit import OutOfTime, each_run_within
from ..examples import sales
from ..feedback import Mistake
from .exercise import Exercise
from .own_code import own_lines

Summary = Callable[[list[Any]], Any]

SECONDS = 10
NUMBERS = "a 1\na 1\na 1\nb 3\nc 1\nc 1\nd 12\nd 9\nd 30\nd 4\nd 15\ne -5\ne -40\n"
"""No two of the slips below give the same results for these lines."""
SUMMARIES: dict[str, Summary] = {
    "the largest of a key's values": max,
    "the smallest of a key's values": min,
    "the sum of a key's values": sum,
    "the number of a key's values": len,
    "the number of different values": lambda values: len(set(values)),
    "the value that comes first": lambda values: values[0],
    "the value that comes last": lambda values: values[-1],
    'the largest value as text, where "9" is larger than "30"': lambda values: max(values, key=str),
    "0 when all of a key's values are negative": lambda values: max(0, *values),
    "0 when all of a key's values are positive": lambda values: min(0, *values),
    "all of a key's values as one list": list,
    "all of a key's values as one set": set,
}


def reducer_of(summary: Summary) -> Reducer:
    def reducer(key: Any, values: list[Any]) -> Iterator[Pair]:
        yield key, summary(values)

    return reducer


def other_summaries(right: Summary | None, wanted: str) -> dict[str, Reducer]:
    """The slips of a function that should give `wanted` for each key."""
    others = {name: summary for name, summary in SUMMARIES.items() if summary is not right}
    return {f"gives {name}, but it should give {wanted}": reducer_of(one) for name, one in others.items()}


@dataclass
class LessonJob:
    """The first of `inputs` is what the lesson shows.

    `mapper`, `combiner` and `reducer` hold that part's usual slips: the words that follow "Your mapper", and
    a function or job that makes the slip. One is named only if the student's part emits the same records.
    """

    reference: Job
    inputs: Sequence[str]
    mapper: Mapping[str, Any] = field(default_factory=dict)
    combiner: Mapping[str, Any] = field(default_factory=dict)
    reducer: Mapping[str, Any] = field(default_factory=dict)
    config: Config = DEFAULT_CONFIG
    probe: tuple[Any, str] = (sales, NUMBERS)
    """A mapper that makes values for a combiner or reducer, and the lines on which a part is tried."""

    @cached_property
    def _exercise(self) -> Exercise:
        shown, *hidden = self.inputs
        return Exercise(self.reference, shown, hidden=hidden, config=self.config, seconds=SECONDS)

    def require(self, job: Job, script: str = "") -> None:
        try:
            self._exercise.mark(job, show_lines=True)
        except Mistake as mistake:
            found = str(mistake).replace(OR_SKIP_THE_LINE, "")  # No line of a lesson's is at fault.
            for role, slip in self._slips_in(job):
                named = f"Your {'script' if script else role} {slip}."
                raise Mistake(named, found, own_lines(script or getattr(job, role))) from None
            parts = script, job.mapper, job.combiner, job.reducer, job.grouping
            raise Mistake(found, "" if "Fix the line `" in found else own_lines(*parts)) from None

    def _slips_in(self, job: Job) -> Iterator[tuple[str, str]]:
        for role, slips in ("mapper", self.mapper), ("combiner", self.combiner), ("reducer", self.reducer):
            own = slips and self.records(getattr(job, role), role)
            yield from ((role, slip) for slip, it in slips.items() if own and own == self.records(it, role))

    def records(self, part: Any, role: str) -> list[str]:
        """What this part alone emits. A reducer's results are compared as text, since it may be a script."""
        with suppress(SimulatorError, OutOfTime), quietly(), each_run_within(SECONDS):
            mapper, lines = self.probe
            if not isinstance(part, Job):
                part = Job(part, pass_through) if role == "mapper" else Job(mapper, part)
            return sorted(map(repr if role == "mapper" else as_text, simulate(part, lines).output))
        return []
