"""Marks a student's job by comparing it with a reference job."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from ...config import Config
from ...counters import MAP_OUTPUT_BYTES, MAP_OUTPUT_RECORDS, REDUCE_INPUT_RECORDS
from ...engine.ring import METADATA_BYTES
from ...errors import FunctionError, SimulatorError
from ...files.inputs import Inputs, load
from ...job import Job
from ...run import Run
from ...simulation import simulate
from ...trials.answers import Difference
from ...trials.judge import side_of, weigh
from ...trials.replay import quietly
from ...views.difference import describe
from ...wording import brief
from ..checker import Finding, check_job
from ..feedback import Feedback, Mistake
from .blanks import is_unfinished
from .hidden_inputs import LEFT_OUT, hidden_runs, may_be_a_tie
from .results import compared, depends_on_value_order, is_only_order

DOES_NOT_REPEAT = "Take out random numbers, and variables that outlive a run."
STOPS = "it stops. "


class Exercise:
    """An exercise whose right answers are the jobs that give the same results as `reference_job`.

    `inputs` is as for `simulate`: the example, which feedback may quote. `hidden` lists more inputs, which
    it never quotes. `hints` are added to the feedback on a wrong answer. `config` is for a reference that
    needs settings, such as a number of reducers.
    """

    _example_name, _quotes_example = "the example", True

    def __init__(
        self,
        reference_job: Job,
        inputs: Inputs,
        hints: str | Sequence[str] = (),
        *,
        hidden: Sequence[Inputs] = (),
        config: Config | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self._reference, self._hints = reference_job, [hints] if isinstance(hints, str) else list(hints or ())
        self._config = config or Config(reducers=0 if getattr(reference_job, "reducer", 1) is None else 1)
        given = [inputs, *(hidden if isinstance(hidden, list | tuple) else [hidden])]
        with quietly():
            self._given = [self._solved(load(one, encoding)) for one in given]
        self._example = self._given[0]
        if not self._example.output:
            raise SimulatorError("The reference job has no results for this input. Give it other lines.")

    def __repr__(self) -> str:
        return "<Exercise: call its check(job)>"

    def check(self, job: Any) -> Feedback:
        """It never raises for a wrong or blank answer."""
        return feedback_on([job], self.mark)

    def mark(self, job: Any) -> str:
        """What `check` does, for a marker that has more to ask: returns praise, or raises a Mistake."""
        if not isinstance(job, Job):
            raise Mistake(f"I could not read {brief(job)} as a job. Pass Job(mapper, reducer, combiner).")
        try:
            # This run alone shows what the job prints, which in others would give the hidden inputs away.
            problem = self._problem(job.replace(combiner=None), self._example)
            with quietly():
                if problem:
                    raise Mistake(self._on_the_example(job, problem))
                self._require_right(job)
                self._require_saving(job)
                self._require_safe(job)
        except (Mistake, SimulatorError) as mistake:
            raise Mistake("\n".join([str(mistake), *(f"Hint: {hint}" for hint in self._hints)])) from None
        return f"Its results are right on the example and on {len(self._hidden)} hidden inputs."

    def _solved(self, inputs: Inputs) -> Run:
        """The reference's run with no combiner, which gives the right results."""
        run = simulate(self._reference, inputs, self._config, trace=False)
        plain, again = (_run(self._reference.replace(combiner=None), run) for _ in range(2))
        if weigh(side_of(again), side_of(plain), plain).differences or compared(run, plain).differences:
            problem = "The reference job gives two different answers for this input. Try check_job on it."
            raise SimulatorError(f"{problem} {DOES_NOT_REPEAT}")
        return plain

    @cached_property
    def _hidden(self) -> list[tuple[str, Run]]:
        """What sets each apart, which is all that a student is told, and the reference's run on it."""
        runs = {tuple(run.inputs): ("other lines", run) for run in self._given[1:]}
        for given in self._given:
            for about, run in hidden_runs(given):
                runs.setdefault(tuple(run.inputs), (about, run))
        return list(runs.values())

    def _problem(self, job: Job, right: Run, about: str = "") -> str:
        """What is wrong with the job's results for the input of this run, if anything."""
        may_quote = right is self._example and self._quotes_example
        try:
            run = _in_several_spills(job, right) if job.combiner else _run(job, right)
        except FunctionError as error:
            if right is self._example:
                return STOPS + (str(error) if may_quote else str(error).partition("\nIt happened")[0])
            kind = f" with {type(error.__cause__).__name__}" if error.__cause__ else ""
            return f"the {error.role} fails{kind}."
        with quietly():
            judgement = compared(run, right)
        if not (wrong := judgement.differences):
            is_unclear = judgement.outcome == "cannot tell" and run.output
            return f"I cannot judge its results. {judgement.why}" if is_unclear else ""
        if about == LEFT_OUT and may_be_a_tie(wrong, right):
            return ""
        problem = _described(wrong) if may_quote else "a result is wrong."
        return f"{problem} Only the order within it is wrong." if all(map(is_only_order, wrong)) else problem

    def _on_the_example(self, job: Job, problem: str) -> str:
        """The mapper is blamed only if the job is right with the reference's in its place."""
        if job.combiner and not self._problem(job, self._example):
            problem += "\nThat is with the mapper and the reducer alone, which is how Hadoop may run them."
        with suppress(SimulatorError):
            if not self._problem(job.replace(mapper=self._reference.mapper, combiner=None), self._example):
                mapped = (_run(either, self._example, reducers=0) for either in (job, self._reference))
                wrong = compared(*mapped).differences
                rest = "reducer" if job.combiner else "rest of the job"  # The combiner was not tried.
                problem += f"\nThe {rest} is right here, but the mapper's output is not."
                if wrong and self._quotes_example and problem.startswith(STOPS):  # No result shows it.
                    problem += f" There, {_described(wrong)}"
        return f"On {self._example_name}, {problem}"

    def _require_right(self, job: Job) -> None:
        plain = job.replace(combiner=None)
        for tried in [plain, job] if job.combiner else [plain]:
            for about, right in [("", self._example), *self._hidden]:
                if tried.combiner and job.is_streaming and right not in self._given:
                    continue  # Each spill would start a process.
                if problem := self._problem(tried, right, about):
                    if self._problem(plain, self._example):
                        raise Mistake(f"It was right once, but not when it was run again. {DOES_NOT_REPEAT}")
                    lead = "It is right with no combiner, but not with it. " if tried.combiner else ""
                    where = f"a hidden input with {about}" if about else self._example_name
                    raise Mistake(f"{lead}On {where}, {problem}")

    def _require_saving(self, job: Job) -> None:
        """A mapper that combines in memory saves records too, so count those that reach the shuffle."""

        def saves(job: Job, right: Run) -> bool:
            counters = _run(job, right).counters
            uncombined = max(counters[MAP_OUTPUT_RECORDS], right.counters[MAP_OUTPUT_RECORDS])
            return counters.get(REDUCE_INPUT_RECORDS, uncombined) < uncombined

        def ever_saves(job: Job) -> bool:
            return any(saves(job, right) for right in [self._example, *(run for _, run in self._hidden)])

        if self._reference.combiner and not ever_saves(job) and ever_saves(self._reference):
            raise Mistake(
                "The results are right, but the combiner saves nothing: no fewer records come out of it."
                if job.combiner
                else "The results are right, but it needs a combiner: Job(mapper, reducer, combiner)."
            )

    def _require_safe(self, job: Job) -> None:
        plain = job.replace(combiner=None)
        for right in self._given:
            for finding in self._findings(job, right):
                # The checker leaves lines out, which may make a tie that the instructor's input has not.
                if finding.aspect == "value order" and not depends_on_value_order(_run(plain, right)):
                    continue
                if finding.aspect not in (one.aspect for one in self._findings(self._reference, right)):
                    lead = "Its results are right here, but may not be on a cluster."
                    raise Mistake(f"{lead} {finding.cause}\nTo fix it: {finding.fix}")

    def _findings(self, job: Job, right: Run) -> Sequence[Finding]:
        several = self._config.replace(reducers=3) if self._config.reducers == 1 else self._config
        with suppress(SimulatorError):  # It found nothing to compare, and might quote the input.
            verdict = check_job(job, right.inputs, config=several, thorough=False)
            if verdict.cut_short:
                raise KeyboardInterrupt
            return verdict.findings
        return []


def feedback_on(answers: Sequence[Any], mark: Callable[..., str]) -> Feedback:
    """`mark(*answers)` returns its praise, or raises the Mistake that it found."""
    try:
        return Feedback("right", mark(*answers))
    except (Mistake, SimulatorError) as mistake:
        if any(map(is_unfinished, answers)):
            return Feedback("blank", "Write your answer in place of each ... and run the cell again.")
        return Feedback("wrong", str(mistake))


def _run(job: Job, like: Run, **settings: int) -> Run:
    return simulate(job, like.inputs, like.config.replace(**settings), trace=False)


def _in_several_spills(job: Job, like: Run) -> Run:
    held = like.counters.get(MAP_OUTPUT_BYTES, 0) + METADATA_BYTES * like.counters[MAP_OUTPUT_RECORDS]
    return _run(job, like, buffer_bytes=max(held // 3, 160))


def _described(wrong: Sequence[Difference]) -> str:
    """The key 3 and the key "3" would look alike in the sentence."""
    key = wrong[0].key
    for twin in (one.key for one in wrong[1:] if str(one.key) == str(key)):
        return f"a key is {brief(key)}, but should be {brief(twin)}."
    return f"{describe(wrong[0], width=60)}."
