"""A small case that shows a fault, and how it is told."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ...config import Config
from ...errors import FunctionError
from ...files.inputs import InputFile
from ...job import Job
from ...records.copies import hashable
from ...run import Run
from ...simulation import simulate
from ...trace.events import Combine
from ...verdict.answers import Difference
from ...verdict.judge import side_of, weigh
from ...verdict.loss import first_loss
from ...verdict.replay import quietly
from ...views import html, theme
from ...views.labels import labels_apart
from ...wording import amount, brief
from .sample import Sample
from .trials import NEVER, NO_ROOM, Failure

SHOWN_CALLS, SHOWN_KEYS, SHOWN_CHARACTERS = 6, 3, 600


@dataclass(frozen=True, repr=False)
class Counterexample:
    """`simulate(job, inputs, config)` gives a wrong answer, or raises `error`."""

    job: Job
    inputs: list[str | InputFile]
    """One text for each file. If the mapper looks at the file's name, an `InputFile` that has the name."""
    config: Config
    wrong: Sequence[Difference]
    error: FunctionError | None
    made_up: Sequence[str]
    """Its lines that are not in the user's input."""
    right_when: str = "without the combiner"
    note: str = "Without the combiner, the job fails."
    """Said of the answer where no key is wrong."""

    @cached_property
    def run(self) -> Run | None:
        """It opens in the player. None if the job stops with `error`."""
        with quietly():
            return None if self.error else simulate(self.job, self.inputs, self.config)

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        return html.panel("A counterexample", self.as_html(), colour=theme.WRONG)

    def as_text(self, replay: str = "") -> str:
        sections = self._sections(replay or self._python)
        if replay and len(files := "\n".join(map(_as_python, self._texts))) <= SHOWN_CHARACTERS:
            sections.insert(1, ("What its files hold:", files))
        return "\n".join(f"{lead}\n    " + text.replace("\n", "\n    ") for lead, text in sections)

    def as_html(self) -> str:
        sections = self._sections(self._python)
        return "".join(html.paragraph("", lead) + html.code_block(text) for lead, text in sections)

    def _sections(self, replay: str) -> list[tuple[str, str]]:
        sections = [("A small case that shows it, made up from your input:", replay)]
        if self.made_up:
            sections.append(
                ("These lines are not in your input:", ", ".join(map(brief, self.made_up[:SHOWN_CALLS])))
            )
        if self.run is None:
            skipped = self.config.buffer_bytes == NO_ROOM and getattr(self.error, "role", "") == "reducer"
            why = "A record too large for the buffer skips the combiner. " * skipped
            return [*sections, (f"{why}The job stops:", str(self.error))]
        answers = [
            "{}: {}, but {} {}".format(brief(key), *labels_apart(got, expected, 60), self.right_when)
            for key, got, expected in self.wrong[:SHOWN_KEYS]
        ]
        sections += [("What the combiner does there:", self._calls)] * bool(self._calls)
        return [*sections, ("The answer:", "\n".join(answers) or self.note)]

    @property
    def _texts(self) -> list[str]:
        return [text if isinstance(text, str) else text.data.decode() for text in self.inputs]

    @property
    def _python(self) -> str:
        texts = self._texts
        replay = f"simulate(job, [{', '.join(map(_as_python, texts))}], {self.config})"
        if len(replay) <= SHOWN_CHARACTERS and texts == self.inputs:
            return replay
        size = amount(sum(text.count("\n") for text in texts), "line")
        return f"simulate(job, verdict.counterexample.inputs, {self.config})  # {size}"

    @cached_property
    def _calls(self) -> str:
        assert self.run
        keys = {hashable(difference.key) for difference in self.wrong[:SHOWN_KEYS]}
        combines = [call for call in self.run.combines if call.outputs or not call.whole_run]
        calls = [call for call in combines if call.whole_run or hashable(call.key) in keys] or combines
        lost = first_loss(self.run, self.wrong[0].key) if self.wrong else None
        shown = list(map(_described, calls[:SHOWN_CALLS]))
        left_out = len(calls) - len(shown)
        if isinstance(lost, Combine):
            at = shown.index(line) if (line := _described(lost)) in shown else len(shown) - 1
            shown[at] = f"{line}   <- the answer is lost here"
        return "\n".join(shown + [f"and {amount(left_out, 'more call')}"] * bool(left_out))


def counterexample_of(job: Job, failure: Failure, sample: Sample) -> Counterexample:
    trial, got, expected = failure
    error = got if isinstance(got, FunctionError) else None
    wrong = weigh(side_of(got), expected, got).differences if isinstance(got, Run) else ()
    if not (error or wrong):  # It needs its combiner. Find a schedule on which Hadoop itself skips that.
        trial = trial.with_settings(buffer_bytes=NO_ROOM)
        if isinstance(trial.outcome(job), list):
            trial = trial.with_settings(min_spills_for_combine=NEVER, api="new")
        error = outcome if isinstance(outcome := trial.outcome(job), FunctionError) else None
    return Counterexample(job, trial.inputs, trial.config, list(wrong), error, sample.made_up(trial))


def _described(call: Combine) -> str:
    place = call.phase if call.spill is None else f"spill {call.spill}"
    made = ", ".join(map(brief, call.output[:SHOWN_KEYS])) + ", ..." * (len(call.outputs) > SHOWN_KEYS)
    given = f"{brief(call.key)}, {brief([record.value for record in call.inputs[:7]])}"
    if call.whole_run:
        given = f"all of {brief([(record.key, record.value) for record in call.inputs[:7]])}"
    return f"{call.side} task {call.task}, {place}: {given} -> {made or 'nothing'}"


def _as_python(text: str) -> str:
    """A file's text, with a long row of equal lines written as a product."""
    parts = []
    rows = [(line + "\n", len(list(copies))) for line, copies in groupby(text.split("\n")[:-1])]
    for long, same in groupby(rows, key=lambda row: row[1] > 4):
        if long:
            parts += [f"{line!r} * {copies}" for line, copies in same]
        else:
            parts.append(repr("".join(line * copies for line, copies in same)))
    return " + ".join(parts)
