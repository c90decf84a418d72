"""Marks a student's job by comparing it with a reference job."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

from ... import counters as c
from ...config import Config
from ...engine.ring import METADATA_BYTES
from ...errors import FunctionError, SimulatorError
from ...files.inputs import Inputs, load
from ...job import Job, Pair
from ...records.copies import hashable
from ...run import Run
from ...simulation import simulate
from ...verdict.answers import Difference
from ...verdict.judge import weigh
from ...verdict.replay import quietly
from ...verdict.rounding import Side
from ...views.labels import labels_apart
from ...wording import brief
from ..checker import check_combiner
from ..feedback import Feedback, Mistake
from .hidden_inputs import Case, HiddenInputs
from .results import as_printed
from .source import is_unfinished

SHUFFLES = 12
ROUNDING_STEPS = 4_000_000
"""Two formulas for one number may round further apart than two orders of adding do. This keeps 9 digits."""
CHECKER_SECONDS = 0.5


class Exercise:
    """An exercise whose right answers are the jobs that give the same results as `reference_job`.

    `inputs` is as for `simulate`: the example, which feedback may quote. Jobs are also marked on hidden
    inputs made from it. `hints` are added to the feedback on a wrong answer. `config` is for a reference
    that needs settings, such as a number of reducers.
    """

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
        config = config or Config(reducers=0 if getattr(reference_job, "reducer", 1) is None else 1)
        with quietly():
            run = simulate(reference_job, load(inputs, encoding), config, trace=False)
            self._example = Case("the example", run.inputs, config, run.expected_output)
            runs = [simulate(reference_job, load(one, encoding), config, trace=False) for one in hidden]
            self._given = [Case("other lines", one.inputs, config, one.expected_output) for one in runs]
            if not self._example.expected:
                raise SimulatorError("The reference job has no results for this input. Give it other lines.")
            if any(self._wrong_keys(one, self._example) for one in (run, _run(reference_job, self._example))):
                raise SimulatorError(
                    "The reference job gives two different answers for this input. Try check_combiner on "
                    "it, and take out random numbers and variables that outlive a run."
                )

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
            self._mark_example(job)
            with quietly():
                runs = [self._mark_case(job, case) for case in [self._example, *self._cases]]
                self._require_saving(job, runs)
                if job.combiner:
                    self._require_safe(job)
        except (Mistake, SimulatorError) as mistake:
            raise Mistake("\n".join([str(mistake), *(f"Hint: {hint}" for hint in self._hints)])) from None
        got, expected = (self._comparable(job, pairs) for pairs in (runs[0].output, self._example.expected))
        note = weigh(Side(got), Side(expected), 0).why
        return (
            f"Its results are right on the example and on {len(self._cases)} hidden inputs. {note}".rstrip()
        )

    @cached_property
    def _hidden(self) -> HiddenInputs:
        return HiddenInputs(self._reference, self._example.files, self._example.config)

    @cached_property
    def _cases(self) -> list[Case]:
        return [*self._given, *self._hidden.cases()]

    def _mark_example(self, job: Job) -> None:
        when = "With the combiner switched off, as Hadoop may do" if job.combiner else "On the example"
        try:
            wrong = self._wrong_keys(_run(job.replace(combiner=None), self._example), self._example)
        except FunctionError as error:
            blame = self._mapper_at_fault(job) if error.role == "reducer" else ""
            raise Mistake(blame or str(error)) from None
        if wrong:
            raise Mistake(f"{when}, {_described(wrong[0])} {self._mapper_at_fault(job)}".rstrip())

    def _mapper_at_fault(self, job: Job) -> str:
        """Says so only if the job is right with the reference's mapper in place of its own."""
        repaired = job.replace(mapper=self._reference.mapper, combiner=None)
        with suppress(SimulatorError, StopIteration), quietly():
            if self._is_right_on_example(repaired):
                runs = (_run(either, self._example, reducers=0) for either in (job, repaired))
                mapped = (self._comparable(job, run.output) for run in runs)
                got, needed = next(pairs for pairs in zip(*mapped) if repr(pairs[0]) != repr(pairs[1]))
                return f"The mapper emits {brief(got)} where the reducer needs {brief(needed)}."
        return ""

    def _mark_case(self, job: Job, case: Case) -> Run:
        """Run it without its combiner and then, in several spills, with it."""
        run = self._right_run(job.replace(combiner=None), case)
        if job.combiner:
            held = run.counters[c.MAP_OUTPUT_BYTES] + METADATA_BYTES * run.counters[c.MAP_OUTPUT_RECORDS]
            run = self._right_run(job, case, buffer_bytes=max(held // 3, 160))
        return run

    def _right_run(self, job: Job, case: Case, **settings: int) -> Run:
        is_hidden = case is not self._example
        try:
            run = _run(job, case, **settings)
            wrong = self._wrong_keys(run, case)
            if not wrong or (is_hidden and self._depends_on_order(case, wrong)):
                return run
            problem = "a result is wrong." if is_hidden else _described(wrong[0])
        except FunctionError as error:
            kind = f" with {type(error.__cause__).__name__}" if error.__cause__ else ""
            problem = f"the {error.role} fails{kind}." if is_hidden else f"it stops. {error}"
        if not self._is_right_on_example(job.replace(combiner=None)):
            raise Mistake(
                "It was right on the example once, but not when it was run again. Take out random numbers "
                "and variables that outlive a run. A class sets up its own in __init__."
            )
        where = f"a hidden input with {case.about}" if is_hidden else case.about
        lead = (
            "It is right with no combiner, but not with it" if job.combiner else "It is right on the example"
        )
        raise Mistake(f"{lead}. On {where}, {problem}")

    def _is_right_on_example(self, job: Job) -> bool:
        with suppress(FunctionError):
            return not self._wrong_keys(_run(job, self._example), self._example)
        return False

    def _depends_on_order(self, case: Case, wrong: list[Difference]) -> bool:
        """Whether the reference itself could have given other results for these keys, as in a tie."""
        if self._order_matters:
            return False
        keys = {hashable(difference.key) for difference in wrong}
        return any(not (keys := keys - self._changed_by_shuffle(case, seed)) for seed in range(SHUFFLES))

    @cached_property
    def _order_matters(self) -> bool:
        """If it does in the example, as for a job that reports offsets, it is part of the exercise."""
        return any(self._changed_by_shuffle(self._example, seed) for seed in range(3))

    def _changed_by_shuffle(self, case: Case, seed: int) -> set[Hashable]:
        with suppress(SimulatorError):
            run = _run(self._reference.replace(combiner=None), self._hidden.shuffled(case, seed))
            return {hashable(difference.key) for difference in self._wrong_keys(run, case)}
        return set()

    def _require_safe(self, job: Job) -> None:
        check = partial(check_combiner, config=self._example.config, seconds=CHECKER_SECONDS)
        if not (verdict := check(job, self._example.files)):
            raise Mistake(
                f"The checker found a fault. {verdict.cause}\ncheck_combiner(job, inputs) shows a small case."
            )
        if case := max(self._cases, key=_variety, default=None):
            with suppress(SimulatorError):  # It found nothing to compare, and might quote the input.
                if not check(job, case.files) and check(self._reference, case.files):  # A tie upsets both.
                    raise Mistake(f"The checker found a fault, on a hidden input with {case.about}.")

    def _require_saving(self, job: Job, runs: list[Run]) -> None:
        cases = [self._example, *self._cases]
        savings = (_saves(_run(self._reference, case)) for case in cases)
        if self._reference.combiner and not any(map(_saves, runs)) and any(savings):
            raise Mistake(
                "The results are right, but the combiner saves nothing: no fewer records come out of it."
                if job.combiner
                else "The results are right, but it needs a combiner: Job(mapper, reducer, combiner)."
            )

    def _wrong_keys(self, run: Run, case: Case) -> list[Difference]:
        got, expected = self._comparable(run.job, run.output), self._comparable(run.job, case.expected)
        with quietly():
            source = _run(self._reference.replace(combiner=None), case)
            sides = Side(got), Side(expected, source.job, case.config)
            return list(weigh(*sides, source, steps=ROUNDING_STEPS).differences)

    def _comparable(self, job: Job, pairs: list[Pair]) -> list[Pair]:
        return list(map(as_printed, pairs)) if job.is_streaming or self._reference.is_streaming else pairs


def feedback_on(answers: Sequence[Any], mark: Callable[..., str]) -> Feedback:
    """`mark(*answers)` returns its praise, or raises the Mistake that it found."""
    try:
        return Feedback("right", mark(*answers))
    except (Mistake, SimulatorError) as mistake:
        if any(map(is_unfinished, answers)):
            return Feedback("blank", "Write your answer in place of each ... and run the cell again.")
        return Feedback("wrong", str(mistake))


def _run(job: Job, case: Case, **settings: int) -> Run:
    return simulate(job, case.files, case.config.replace(**settings), trace=False)


def _variety(case: Case) -> int:
    return len({word for file in case.files for word in file.data.split()})


def _saves(run: Run) -> bool:
    return run.counters.get(c.COMBINE_OUTPUT_RECORDS, 0) < run.counters.get(c.COMBINE_INPUT_RECORDS, 0)


def _described(wrong: Difference) -> str:
    """A repr tells a text from a number, but may leave out the part that differs."""
    got, wanted = (", ".join(map(brief, side[:4])) or "nothing" for side in (wrong.got, wrong.expected))
    if got == wanted:
        got, wanted = labels_apart(wrong.got, wrong.expected, 60)
    return f"{brief(wrong.key)} gives {got}, but should give {wanted}."
