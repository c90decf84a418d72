"""Checks a chain one step at a time, each on what the steps before it really give."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import monotonic

from ...chain import Step, naming_step, step_name
from ...errors import FunctionError, SimulatorError
from ...files.inputs import InputFile, Inputs
from ...limits import Limits
from ...simulation import simulate
from ...trials.answers import differences
from ...trials.replay import quietly
from ...trials.shared_state import Left, left_by, left_for
from ...usercode.commands import is_substep
from ...usercode.isolation import under
from .verdict import Finding, Verdict

CUTS = 2 / 3, 1 / 3, 1 / 7
"""Split sizes, as shares of a step's largest file. They are uneven, or a mean of means would pass."""


def check_steps(
    steps: Sequence[Step],
    files: Sequence[InputFile],
    check: Callable[..., Verdict],
    seconds: float,
    limits: Limits,
) -> Verdict:
    """`check` is `check_job`, with the user's other options. Call this in a `Variables.during`."""
    left = Left()
    findings, tried, notes, end = list[Finding](), list[str](), list[str](), monotonic() + seconds
    for number, (job, config) in enumerate(steps):
        lead, later = f"{step_name(number, len(steps))}: " if len(steps) > 1 else "", steps[number + 1 :]
        with quietly():
            inherited = left_for(job, files, config, left)
        with naming_step(number, len(steps)), under(inherited=inherited):
            verdict = check(job, files, config=config, seconds=max(end - monotonic(), 1e-9))
        for finding in verdict.findings:
            if later and _is_evened_out(finding, files, later, limits):
                notes.append(
                    f"{lead}Its own output depends on the {finding.aspect}, but the last step's answer was "
                    "the same in each such run that was tried."
                )
            else:
                name = finding.counterexample.job_name.replace("job", f"job[{number}]", 1)
                if is_substep(job.mapper):  # The user has no name for one step of their class.
                    name = f"verdict.findings[{len(findings)}].counterexample.job"
                conditions = {**finding.counterexample.plain_conditions, "inherited": inherited}
                case = replace(finding.counterexample, job_name=name, plain_conditions=conditions)
                findings.append(replace(finding, counterexample=case, step=number, steps=len(steps)))
        tried.append(lead + verdict.tried)
        notes += [lead + note for note in verdict.notes]
        if verdict.cut_short or not later:
            break
        try:
            with naming_step(number, len(steps)), quietly():
                run = simulate(job, files, config, trace=False, limits=limits)
                left |= left_by(job, files, config) if run.changed_variables else {}
                files = run.part_files()
        except FunctionError:
            if not findings:
                raise
            notes.append(f"{lead}It fails with its own settings, so the later steps were not checked.")
            break
    return Verdict(findings, "\n".join(tried), notes, verdict.stopped_by)


def _is_evened_out(
    finding: Finding, files: Sequence[InputFile], later: Sequence[Step], limits: Limits
) -> bool:
    """A step may give a result for each task, such as its ten largest, which a later step puts together."""
    case = finding.counterexample
    if finding.aspect not in ("splits", "reducers") or case.error:
        return False

    def answer(inputs: Inputs, *first: object) -> list[tuple[object, object]]:
        jobs, configs = zip(first, *later)
        return simulate(jobs, inputs, configs, trace=False, limits=limits).output

    size = max(len(file.data) for file in files)
    runs = [(files, case.config.replace(split_bytes=1 + int(size * share))) for share in CUTS]
    try:
        with quietly():
            return not any(
                differences(
                    answer(inputs, case.job, config), answer(inputs, case.plain_job, case.plain_config), size
                )
                for inputs, config in [(case.inputs, case.config), *runs]
            )
    except SimulatorError:
        return False
