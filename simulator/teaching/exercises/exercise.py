"""Marks a student's job by comparing it with a reference job."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf
from numbers import Real
from pathlib import Path
from typing import Any

from ...chain import Configs, Jobs, Step, steps_of
from ...config import Config
from ...errors import SimulatorError
from ...files.inputs import Inputs, load
from ...job import variables_of
from ...trials.hidden_inputs import Given
from ...trials.judge import side_of
from ...trials.reference import Reference, run_steps
from ...trials.repeats import another_answer
from ...trials.replay import quietly
from ...usercode.commands import remembering_starts
from ...wording import amount, brief
from ..feedback import Feedback, Mistake
from .blanks import is_unfinished
from .marker import Marker, with_commands


class Exercise:
    """An exercise whose right answers are the jobs that give the same results as your own job.

    Args:
        reference_job: Your solution: a `Job`, a list of jobs that form a chain, or an `MRJob` class.
        inputs: The example, in any form that `simulate` takes. Feedback may quote it.
        hints: Sentences that are added to the feedback on a wrong answer.
        hidden: A list of more inputs, which feedback never quotes.
        config: The settings for both jobs, such as a number of reducers.
        encoding: The encoding of the input files.
        ordered: Whether the order of the results counts, as in a ranking.
        seconds: How long one run of the student's job may take.

    Examples:
        >>> from simulator import Job
        >>> from simulator.teaching import Exercise
        >>> from simulator.teaching.examples import largest, sales, total
        >>> exercise = Exercise(Job(sales, largest), "tea 3\\ntea 9\\n", hidden=["jam -4\\n"])
        >>> exercise.check(Job(sales, total))
        Not yet. On the example, “tea” gives 12, but should give 9.
    """

    def __init__(
        self,
        reference_job: Jobs,
        inputs: Inputs,
        hints: str | Sequence[str] = (),
        *,
        hidden: Sequence[Inputs] = (),
        config: Configs | None = None,
        encoding: str = "utf-8",
        ordered: bool = False,
        seconds: float = 20,
    ) -> None:
        if not (isinstance(seconds, Real) and 0 < seconds < 1e6):
            raise SimulatorError(f"seconds is {brief(seconds)}. Make it a number above 0, such as 20.")
        self.hints: list[str] = [hints] if isinstance(hints, str) else list(hints or ())
        self._config: Configs | None = config
        # The reference runs again later, when the current folder may be another.
        steps = steps_of(reference_job, config)
        steps = with_commands(steps, lambda it: replace(it, folder=Path(it.folder).expanduser().absolute()))
        variables = variables_of(*(step.job for step in steps))
        each = [inputs, *(hidden if isinstance(hidden, list | tuple) else [hidden])]
        with quietly(), remembering_starts():
            given = [_vouched_for(Reference(steps, load(one, encoding), variables, ordered)) for one in each]
        if not given[0].reference.run.output:
            raise SimulatorError("The reference job has no results for this input. Give it other lines.")
        self.marker: Marker = Marker(given, seconds)

    def __repr__(self) -> str:
        return "<Exercise: call its check(job)>"

    def check(self, job: Any) -> Feedback:
        """Feedback on `job`, which is a `Job`, a chain or an `MRJob` class. A wrong one never raises."""
        return feedback_on([job], self.mark)

    def mark(self, job: Any, show_lines: bool = False) -> str:
        """Returns praise for `job`, or raises a Mistake, which with `show_lines` quotes hidden lines too."""
        steps = self.steps_of(job)
        for _, fault in self.marker.faults(steps, enough_lines=1 if show_lines else inf):
            if fault:
                said = (fault.shown or fault.told) if show_lines else fault.told
                raise Mistake("\n".join([said, *(f"Hint: {hint}" for hint in self.hints)]))
        hidden = amount(len(self.marker.hidden_inputs(steps)), "hidden input")
        return f"Its results are right on the example and on {hidden}."

    def steps_of(self, job: Any) -> list[Step]:
        """The steps of a student's `job`, with the exercise's settings. Its last step gets the last ones."""
        jobs, config = job if isinstance(job, list | tuple) else [job], self._config
        try:
            if isinstance(config, Sequence) and len(config) != (count := len(steps_of(jobs))):
                config = [*[Config()] * (count - 1), config[-1]]
            return steps_of(jobs, config)
        except SimulatorError as error:
            raise Mistake(f"I could not read that as a job. {error}") from None


def feedback_on(answers: Sequence[Any], mark: Callable[..., str]) -> Feedback:
    """`mark(*answers)` returns its praise, or raises the Mistake that it found."""
    try:
        return Feedback("right", mark(*answers))
    except (Mistake, SimulatorError) as mistake:
        if any(map(is_unfinished, answers)):
            return Feedback("blank", "Write your answer in place of each ... and run the cell again.")
        return Feedback("wrong", str(mistake))


def _vouched_for(reference: Reference) -> Given:
    plain, is_combined = reference.run, any(step.job.combiner for step in reference.steps)
    if another_answer(side_of(plain), plain.inputs) or (
        is_combined and reference.differences(run_steps(reference.steps, reference.files))
    ):
        raise SimulatorError(
            "The reference job gives two different answers for this input. Try check_job on it: "
            "it may draw random numbers, or its combiner may change the answer."
        )
    return Given(reference)
