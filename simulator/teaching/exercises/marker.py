"""The criteria that a student's job is tried on, one after the other."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice, repeat, zip_longest
from typing import NamedTuple

from ...chain import Step
from ...counters import REDUCE_INPUT_GROUPS
from ...errors import FunctionError, SimulatorError
from ...job import Job, variables_of
from ...trials.hidden_inputs import Given
from ...trials.reference import Reference, without_combiners
from ...trials.replay import quietly
from ...usercode.commands import Command, is_substep, remembering_starts
from ...usercode.signatures import METHODS
from ...usercode.time_limit import OutOfTime, each_run_within
from ..checker import ASPECTS, Cause, Finding, check_job
from .problems import SHOWN_LINES, Problem, combiner_calls, lines_of, problem_with

EXAMPLE, HIDDEN = "right on the example", "right on the hidden inputs"
SAFE, SAVES = "safe on a cluster", "saves records"
MADE_INPUTS, MADE_INPUTS_FOR_SCRIPTS = 30, 6
"""Each run of scripts starts up to three processes."""

Steps = Sequence[Step]


class Fault(NamedTuple):
    told: str
    """For the student. It never quotes a hidden input."""
    shown: str = ""
    """The same with the lines and both results, if there is more to show."""
    stops: bool = False


class Marker:
    """What all students' answers are compared with. `given` holds the example, and then the hidden inputs."""

    def __init__(self, given: Sequence[Given], seconds: float) -> None:
        self.given, self.seconds = given, seconds
        self.steps, self._variables = given[0].reference.steps, given[0].reference.variables

    @cached_property
    def criteria(self) -> list[str]:
        shuffles = any(step.config.reducers for step in self.steps)
        with quietly():
            saves = shuffles and self._variables.during(lambda: self.given[0].saves(self.steps))
        return [EXAMPLE, HIDDEN, SAFE, SAVES] if saves else [EXAMPLE, HIDDEN, SAFE]

    @cached_property
    def made(self) -> list[tuple[Given, Reference]]:
        """The inputs that are made by leaving lines out, from each given one in turn."""
        each = [zip(repeat(given), given.with_lines_left_out()) for given in self.given]
        in_turn = (made for turn in zip_longest(*each) for made in turn if made)
        with quietly(), remembering_starts():
            return list(islice(in_turn, _most_made(self.steps)))

    def prepare(self) -> None:
        """Make the reference's runs now, so that the processes that mark a class need not each make them."""
        _ = self.criteria, self.made

    def hidden_inputs(self, steps: Steps) -> list[tuple[Given, Reference]]:
        return [*((given, given.reference) for given in self.given[1:]), *self.made[: _most_made(steps)]]

    def own_faults(self, given: Given) -> list[str]:
        """The aspects in which the reference is not safe itself, as when it leaves a tie to chance."""
        with suppress(SimulatorError):
            return [one.aspect for one in self._variables.during(lambda: _findings(self.steps, given))]
        return list(ASPECTS)

    def faults(self, steps: Steps, enough_lines: float = SHOWN_LINES) -> Iterator[tuple[str, Fault | None]]:
        """Each criterion that is tried, and its fault. An input that is shown is cut to `enough_lines`."""
        silence = self.seconds + 1  # For a script too, the limit on the whole run comes first.
        steps = with_commands(steps, lambda command: replace(command, seconds=silence))
        answer, variables = _Answer(self, steps, enough_lines), variables_of(*(step.job for step in steps))

        def tried(when: str, find: Callable[[], Fault | None], is_seen: bool = False) -> Fault | None:
            try:  # What the job prints would give the hidden inputs away.
                with nullcontext() if is_seen else quietly(), remembering_starts():
                    return variables.during(find)
            except OutOfTime as stopped:
                problem = f"the {stopped.role} was stopped at the time limit of {self.seconds:g} s."
                return Fault(f"{when}, {problem} Look for an endless loop.", stops=True)

        yield EXAMPLE, (on_example := tried("On the example", answer.on_the_example, is_seen=True))
        if on_example and on_example.stops:
            return
        yield HIDDEN, (on_hidden := tried("On a hidden input", answer.on_hidden_inputs))
        if on_example:
            return
        passed = self.given[:1] if on_hidden else self.given  # One mistake costs one point.
        yield SAFE, tried("When it is run as a cluster may", partial(answer.on_a_cluster, passed))
        if SAVES in self.criteria:
            yield SAVES, tried("When its saving is measured", answer.on_saving)


class _Answer:
    """One student's job."""

    def __init__(self, marker: Marker, steps: Steps, enough_lines: float) -> None:
        self._marker, self._steps, self._enough_lines = marker, steps, enough_lines
        self._example, self._plain = marker.given[0], without_combiners(steps)
        self._has_combiner = any(step.job.combiner for step in steps)

    def on_the_example(self) -> Fault | None:
        return self._fault(self._steps, self._example, self._example.reference)

    def on_hidden_inputs(self) -> Fault | None:
        faults = (self._fault(self._steps, *hidden) for hidden in self._marker.hidden_inputs(self._steps))
        return next(filter(None, faults), None)

    def on_a_cluster(self, inputs: Sequence[Given]) -> Fault | None:
        for given in inputs if self._has_combiner else ():
            if fault := self._fault(self._plain, given, given.reference):
                lead = "Hadoop may skip a combiner, so the job was also run without it."
                return Fault(f"{lead} {fault.told}", f"{lead} {fault.shown}")
        if _has_scripts(self._steps):  # A check starts some thirty processes, so there is only one.
            inputs = [max(inputs, key=lambda given: given.values_that_meet)]
        faults = (find(given) for find in (self._checked, self._reordered) for given in inputs)
        return next(filter(None, faults), None)

    def _reordered(self, given: Given) -> Fault | None:
        """The checker lets a list come in any order, but the reference may keep to one."""
        reference, lead = given.reference, "On a cluster, a key's values may come in another order."
        fault = self._fault(reference.in_small_spills(self._steps), given, reference)
        if fault and not self._problem(reference.in_small_spills(reference.steps), reference):
            return Fault(f"{lead} {fault.told}", f"{lead} {fault.shown}")
        return None

    def _checked(self, given: Given) -> Fault | None:
        lead = "Its results are right here, but may not be on a cluster."
        try:
            with each_run_within(self._marker.seconds):
                findings = _findings(self._steps, given)
        except FunctionError as error:
            told = f"{lead} With several reducers, the {error.role} fails."
            return None if "reducers" in self._marker.own_faults(given) else Fault(told, f"{told} {error}")
        except SimulatorError:  # It found nothing to compare.
            return None
        shared = self._marker.own_faults(given) if findings else []
        for finding in findings:
            if finding.aspect not in shared and not _is_a_tie(finding, given.reference):
                cause, fix = f"{lead} {finding.cause}", f"To fix it: {finding.fix}"
                case = finding.counterexample  # The student has no variable that holds an mrjob step.
                settings = f"Its settings are {case.config}." if is_substep(case.job.mapper) else ""
                shown = f"{cause}\n{case.as_text(settings)}\n{fix}"
                return Fault(shown if given is self._example else f"{cause}\n{fix}", shown)
        return None

    def on_saving(self) -> Fault | None:
        with suppress(SimulatorError), each_run_within(self._marker.seconds):
            if self._example.saves(self._steps):
                return None
        lack = "the combiner saves nothing that counts" if self._has_combiner else "it needs a combiner"
        return Fault(
            f"The results are right, but {lack}. Merge each key's values into one small value, such as a "
            "sum, before they go to the reducers. Packing them all into one list saves nothing."
        )

    def _fault(self, steps: Steps, given: Given, reference: Reference) -> Fault | None:
        def problem_on(reference: Reference, stops: bool) -> Problem | None:
            found = self._problem(steps, reference)
            return found if found and found.stops == stops and not given.has_new_tie(reference) else None

        # A job may count on what the instructor's lines hold, so it may stop when some are left out.
        is_made = reference is not given.reference
        if not (problem := problem_on(reference, False) if is_made else self._problem(steps, reference)):
            return None
        with quietly():
            lead, blame = self._blame(steps, reference, problem)
            if reference is self._example.reference:
                told = f"{lead}On the example, {problem.exact}{blame}"
            else:
                about = "lines left out" if is_made else "other lines"
                told = f"{lead}On a hidden input with {about}, {problem.vague}"
            part = Given(reference) if is_made else given
            small = part.fewest_lines(partial(problem_on, stops=problem.stops), self._enough_lines)
            if small is not reference:
                problem = self._problem(steps, small) or problem
                lead, blame = self._blame(steps, small, problem)
        return Fault(told, f"{lead}On these lines, {problem.exact}{blame}\n{lines_of(small)}", problem.stops)

    def _blame(self, steps: Steps, reference: Reference, problem: Problem) -> tuple[str, str]:
        """What goes before and after the problem. A part is blamed only if the job is right without it."""
        if any(step.job.combiner for step in steps) and not self._problem(self._plain, reference):
            calls = combiner_calls(steps, reference, problem)
            return "It is right with no combiner, but not with it. ", calls
        (job, config), ours = self._plain[0], reference.steps[0].job
        mended = [Step(job.replace(mapper=ours.mapper), config)]
        if len(steps) == len(reference.steps) == 1 and not self._problem(mended, reference):
            rest = "reducer" if self._has_combiner else "rest of the job"  # The combiner was not tried.
            return "", f"\nThe {rest} is right here, but the mapper's output is not."
        return "", ""

    def _problem(self, steps: Steps, reference: Reference) -> Problem | None:
        return problem_with(steps, reference, self._marker.seconds)


def with_commands(steps: Steps, change: Callable[[Command], Command]) -> list[Step]:
    def changed(job: Job) -> Job:
        scripts = [role for role in METHODS if isinstance(getattr(job, role), Command)]
        return job.replace(**{role: change(getattr(job, role)) for role in scripts})

    return [Step(changed(job), config) for job, config in steps]


def _has_scripts(steps: Steps) -> bool:
    return any(step.job.is_streaming for step in steps)


def _most_made(steps: Steps) -> int:
    return MADE_INPUTS_FOR_SCRIPTS if _has_scripts(steps) else MADE_INPUTS


def _findings(steps: Steps, given: Given) -> list[Finding]:
    """One reducer hides a faulty partitioner, so a job that asks for one is checked with three."""
    configs = [config.replace(reducers=3) if config.reducers == 1 else config for _, config in steps]
    verdict = check_job([job for job, _ in steps], given.reference.files, config=configs, thorough=False)
    if verdict.cut_short:
        raise KeyboardInterrupt
    # A few lines may leave our extra reducers idle. And a reference with one key uses one reducer itself.
    has_one_key = given.reference.run.counters.get(REDUCE_INPUT_GROUPS) == 1
    ours = {Cause.FAILS_ON_NO_INPUT, *[Cause.NEEDS_ONE_REDUCER] * has_one_key}
    return [f for f in verdict.findings if steps[f.step].config.reducers != 1 or f.causes[0] not in ours]


def _is_a_tie(finding: Finding, reference: Reference) -> bool:
    """Whether the case has two results, which are both right."""
    case = finding.counterexample
    with suppress(SimulatorError):
        if case.run and case.plain_run and case.run.output != case.plain_run.output and not finding.step:
            there = reference.on(case.run.inputs)
            return not (there.differences(case.run) or there.differences(case.plain_run))
    return False
