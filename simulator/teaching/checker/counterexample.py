"""A small case that shows a fault, and how it is shown."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

from ...config import Config
from ...errors import FunctionError, LimitExceeded
from ...files.inputs import InputFile, load
from ...job import Job
from ...run import Contrast, Run
from ...simulation import simulate
from ...trials.answers import Difference, differences
from ...trials.replay import quietly
from ...trials.shared_state import LeftBehind
from ...trials.trial import Aspect
from ...usercode.isolation import under
from ...usercode.variables import Variables
from ...views import html, theme
from ...views.difference import describe
from ...views.keys import values_by_key
from ...views.labels import label
from ...wording import amount, brief, listed

SHOWN_LINES, SHOWN_KEYS, SHOWN_CHARACTERS = 6, 3, 600

Section = tuple[str, str]
"""A sentence, and the lines that it leads to."""


@dataclass(frozen=True, repr=False)
class Counterexample:
    """A small case on which a job goes wrong. `simulate(case.job, case.inputs, case.config)` runs it.

    Attributes:
        run: That run. It is `None` if the job stops there.
        error: Why the job stops, if it does.
        plain_run: The run that it was compared with.
        wrong: Each key whose result moves, with its `key`, `got` and `expected`.
        made_up: The case's lines that are not in your input.

    Examples:
        >>> from simulator import Job, check_job
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> verdict = check_job(Job(words, total, combiner=count), FABLE)
        >>> case = verdict.findings[0].counterexample
        >>> case.run.output == case.plain_run.output
        False
    """

    job: Job
    """Without its combiner, unless the fault needs that."""
    inputs: list[str | InputFile]
    """One text for each file. If the mapper looks at the file's name, an `InputFile` that has the name."""
    config: Config
    wrong: Sequence[Difference]
    error: FunctionError | None
    aspect: Aspect
    compared_with: str
    """The other run, such as "without the combiner"."""
    plain_job: Job
    plain_config: Config
    """With these, the same inputs make the plain run..."""
    plain_conditions: Mapping[str, Any]
    """...under these `usercode.isolation.Conditions`, such as tasks that are all one program."""
    variables: Variables
    """The user's variables as they were when the job was checked."""
    left_behind: LeftBehind | None = None
    """The variable or file that a task needs from another, if that is the fault."""
    made_up: Sequence[str] = ()
    """Its lines that are not in the user's input."""
    evidence: Sequence[Section] = ()
    job_name: str = "job"

    @cached_property
    def run(self) -> Run | None:
        """It opens in the player, beside the plain run's answer. None if the job stops with `error`."""
        run = self._simulate(self.job, self.config)
        if run is None or (self.job.combiner and run.judgement.differences):
            return run
        return replace(run, contrast=self._contrast(run))

    def _contrast(self, run: Run) -> Contrast | None:
        """It has only what these very runs show, since a job that does not repeat may give anything."""
        plain, keys = self.plain_run, [difference.key for difference in self.wrong]
        if plain and (found := differences(run.output, plain.output, any_order=False)):
            known = [difference for difference in found if difference.key in keys]
            return Contrast(
                self.compared_with, known or found, plain, self._remark, self.aspect == "reducers"
            )
        if keys and values_by_key(run.output, keys) == [difference.got for difference in self.wrong]:
            return Contrast(self.compared_with, self.wrong)
        return None

    @property
    def _remark(self) -> str:
        left = self.left_behind
        return f"When the task starts, {left.name} is {left.at_first}." if left else ""

    @cached_property
    def plain_run(self) -> Run | None:
        """The run that `run` is compared with. None if the job stops there."""
        with under(**self.plain_conditions):
            return self._simulate(self.plain_job, self.plain_config)

    def _simulate(self, job: Job, config: Config) -> Run | None:
        with quietly(), suppress(FunctionError, LimitExceeded):
            return self.variables.during(lambda: simulate(job, self.inputs, config))
        return None

    @property
    def answers(self) -> list[str]:
        return [describe(difference, self.compared_with, 60) for difference in self.wrong[:SHOWN_KEYS]]

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        return html.panel("A counterexample", self.as_html(), colour=theme.WRONG)

    def as_text(self, command: str = "") -> str:
        """A `command` that runs the case is shown in place of the Python that does."""
        sections = self._sections(command)
        return "\n".join(f"{lead}\n    " + text.replace("\n", "\n    ") for lead, text in sections)

    def as_html(self, in_player: bool = True) -> str:
        text = "".join(html.paragraph("", lead) + html.code_block(text) for lead, text in self._sections())
        if in_player and self.run and (self.run.contrast or self.run.wrong):
            lead = f"This run shows the fault on {_lines_of(self.run)}. Step back to watch it."
            return (
                html.paragraph(lead) + _player(self.run) + html.folded("The run's input and settings", text)
            )
        if in_player and self.error and self.plain_run:  # A run that stops cannot be played.
            contrast = Contrast(self.compared_with, (), remark=self._remark, error=self.error)
            lead = f"This is how the job runs {self.compared_with}. The red box marks where it can stop."
            return html.paragraph(lead) + _player(replace(self.plain_run, contrast=contrast)) + text
        return text

    def _sections(self, command: str = "") -> list[Section]:
        files = load(self.inputs)
        texts = [_as_python(file.data.decode()) for file in files]
        lead = "A small case that shows it:"
        is_short = len("".join(texts)) <= SHOWN_CHARACTERS
        if is_short and not command and all(isinstance(text, str) for text in self.inputs):
            sections = [(lead, f"simulate({self.job_name}, [{', '.join(texts)}], {self.config})")]
        else:
            sizes = (amount(file.data.count(b"\n"), "line") for file in files)
            held = (
                f"{file.name}: {text}"
                for file, text in zip(files[:SHOWN_LINES], texts if is_short else sizes)
            )
            replay = command or f"simulate({self.job_name}, finding.counterexample.inputs, {self.config})"
            sections = [(lead, replay), ("What its files hold:", "\n".join(held))]
        if self.made_up:
            lines = ", ".join(map(brief, self.made_up[:SHOWN_LINES]))
            why = "To get a simple case, the checker shortened or changed some of your lines."
            sections.append((f"{why} These are not in your input:", lines))
        sections += self.evidence
        if self.error:
            sections.append(("The job stops:", str(self.error)))
        elif self.wrong:
            sections.append(("The answer:", "\n".join(self.answers)))
        return sections


def _player(run: Run) -> str:
    from ...views.player.display import embed  # A verdict in a terminal need not wait for these.
    from ...views.player.playback import Playback

    return embed(run, Playback(run).storyboard(view="key", start="end", code=True)).html()


def _lines_of(run: Run) -> str:
    lines = [line for file in run.inputs for line in file.data.decode().splitlines()]
    if 0 < len(lines) <= SHOWN_LINES:
        return listed([f"“{label(line, 40)}”" for line in lines])
    return amount(len(lines), "line")


def _as_python(text: str) -> str:
    """A file's text, with a long row of equal lines written as a product."""
    parts = []
    rows = [(line + "\n", len(list(copies))) for line, copies in groupby(text.removesuffix("\n").split("\n"))]
    for long, same in groupby(rows, key=lambda row: row[1] > 4):
        if long:
            parts += [f"{line!r} * {copies}" for line, copies in same]
        else:
            parts.append(repr("".join(line * copies for line, copies in same)))
    return " + ".join(parts)
