"""What is wrong with a student's results for one input, in words."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ...chain import Step
from ...errors import FunctionError, SimulatorError
from ...trials.answers import Difference
from ...trials.reference import Reference, is_only_order, run_steps
from ...usercode.time_limit import each_run_within
from ...views.difference import describe
from ...views.labels import labels_apart, listing
from ...wording import amount, brief

WIDTH, SHOWN_LINES, SHOWN_CALLS = 60, 12, 3


class Problem(NamedTuple):
    """Both texts complete "On this input, ..."."""

    exact: str
    vague: str
    """It gives nothing of the input away."""
    stops: bool = False
    wrong: Difference | None = None


def problem_with(steps: Sequence[Step], reference: Reference, seconds: float) -> Problem | None:
    try:
        with each_run_within(seconds):
            run = run_steps(steps, reference.files)
        wrong = reference.differences(run)
    except FunctionError as error:
        kind = f" with {type(error.__cause__).__name__}" if error.__cause__ else ""
        exact, given = f"it stops. {error}", [vars(step.job).get(error.role) for step in reference.steps]
        if error.role != "mapper" and vars(steps[-1].job).get(error.role) in given:
            exact = f"the {error.role} that you were given cannot use its records. It fails {error.where}."
        return Problem(exact, f"the {error.role} fails{kind}.", stops=True)
    except SimulatorError as error:
        return Problem(f"it stops. {error.problem}", "it stops.", stops=True)
    if wrong:
        order = " Only the order within it is wrong." * all(map(is_only_order, wrong))
        return Problem(_described(wrong) + order, "a result is wrong." + order, wrong=wrong[0])
    if reference.ordered and (wrong := reference.differences(run, by_place=True)):
        vague, (got, expected) = "the results are in the wrong order.", labels_apart(*wrong[0][1:], WIDTH)
        return Problem(f"{vague} Number {wrong[0].key} is {got}, but should be {expected}.", vague)
    return None


def combiner_calls(steps: Sequence[Step], reference: Reference, problem: Problem) -> str:
    """What the combiner did to the key that went wrong."""
    with suppress(SimulatorError):
        calls = run_steps(steps, reference.files, trace=True).combines
        wrong = problem.wrong
        shown = [call for call in calls if wrong and call.key == wrong.key and not call.whole_run]
        turns = ((listing(call.values), listing([value for _, value in call.output])) for call in shown)
        return "".join(f"\nThe combiner turns [{a}] into [{b}]." for a, b in list(turns)[-SHOWN_CALLS:])
    return ""


def lines_of(reference: Reference) -> str:
    """Indented, as a block of code is."""
    shown = []
    for file in reference.files:
        lines = file.data.decode().splitlines()
        shown.append(f"The lines of {file.name}:" if len(reference.files) > 1 else "The lines:")
        shown += (f"    {line[: 3 * WIDTH]}" for line in lines[:SHOWN_LINES])
        if lines[SHOWN_LINES:]:
            shown.append(f"    ... and {amount(len(lines) - SHOWN_LINES, 'more line')}")
    return "\n".join(shown)


def _described(wrong: Sequence[Difference]) -> str:
    key = wrong[0].key
    for twin in (one.key for one in wrong[1:] if str(one.key) == str(key)):  # As 3 and "3" look alike.
        return f"a key is {brief(key)}, but should be {brief(twin)}."
    return f"{describe(wrong[0], width=WIDTH)}.".replace(
        "” gives nothing, ", "” is missing from the results, "
    )
