"""What the lab says of a run, or of an error."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass, replace
from heapq import nlargest

from ..errors import FunctionError, SimulatorError
from ..records.copies import hashable
from ..run import Contrast, Run
from ..trials.answers import Difference
from ..trials.judge import Judgement, against_plain, plain_run
from ..usercode.tracebacks import users_frames
from ..views.difference import in_short
from ..views.theme import key_counts
from ..wording import amount, listed
from .input_panel import Incomplete

MOST_WRONG = 3


@dataclass(frozen=True)
class Sentence:
    tone: str
    text: str
    code: str = ""
    """The line of the student's function that failed."""


STOPPED = Sentence("stopped", "Stopped. Your input and settings are kept.")


def _schedule(run: Run) -> str:
    """How many spills there were, and where the combiner ran again."""
    tasks, spills = len(run.spills), sum(map(len, run.spills))
    if run.config.reducers == 0:
        return "With no reducers there is no buffer, no spill and no combining."
    said = amount(spills, "spill") + (f" in {tasks:,} map tasks" if tasks > 1 else "")
    if run.job.combiner is None:
        return f"{said}, and no combiner."
    threshold = run.config.min_spills_for_combine
    if again := len({ran.task for ran in run.trace.runs("merge")}):
        said += ", so the merge combined again" if tasks == 1 else f"; the merge combined again in {again:,}"
    elif all(len(task) <= 1 for task in run.spills):
        said += ", so there was nothing to merge"
    elif all(len(task) < threshold for task in run.spills):
        each = " in each" if tasks > 1 else ""
        said += f": fewer than {threshold}{each}, so the merge did not combine again"
    return f"{said}. The combiner also ran on the reduce side." if run.trace.runs("shuffle") else f"{said}."


def beside_the_plain_run(run: Run) -> tuple[Run, Judgement]:
    """Where the combiner changed the result, that is shown. Otherwise, how a plain run differs."""
    if run.judgement.outcome != "same":
        return run, run.judgement
    judgement = against_plain(run, plain_run(run))
    if judgement.differences:
        run = replace(run, contrast=Contrast("in a plain run", judgement.differences))
    return run, judgement


def of_run(run: Run, judgement: Judgement) -> Sentence:
    is_combined = run.job.combiner is not None and run.config.reducers > 0
    traits = {
        "no combiner": is_combined,
        "no file cut": len(run.spills) > len(run.inputs),
        "one reducer": run.config.reducers > 1,
    }
    differing = [trait for trait, differs in traits.items() if differs]
    plain = f"a plain run with {listed(differing or ['the default settings'])}"
    if judgement.outcome == "different":
        lead = f"This run differs from {plain}" if run.contrast else "Wrong"
        tone, verdict = "wrong", f"✗ {lead}: {_mistakes(run, judgement.differences)}."
    elif judgement.needs_combiner:
        tone, verdict = "wrong", "✗"
    elif not differing:
        return Sentence("plain", _schedule(run))
    elif judgement.outcome == "same":
        tone, verdict = "right", f"✓ This run gives the same answer as {plain}."
    else:
        tone, verdict = "plain", f"The lab cannot tell whether this run gives the same answer as {plain}."
    return Sentence(tone, f"{_schedule(run)} {verdict} {judgement.why}".strip())


def _mistakes(run: Run, wrong: Sequence[Difference]) -> str:
    counts = key_counts(run)
    commonest = nlargest(MOST_WRONG, wrong, key=lambda difference: counts[hashable(difference.key)])
    said = "; ".join(map(in_short, commonest))
    return f"{said}; and {amount(len(wrong) - MOST_WRONG, 'more key')}" if wrong[MOST_WRONG:] else said


def of_error(error: BaseException, reads: str = "") -> Sentence:
    """`reads` is what a built-in example needs in a line. Its mapper is not the student's to fix."""
    if isinstance(error, KeyboardInterrupt):
        return STOPPED
    if isinstance(error, Incomplete):
        return Sentence("plain", str(error))
    if not isinstance(error, FunctionError):
        named = "" if isinstance(error, SimulatorError) else f"{type(error).__name__}: "
        return Sentence("error", _shortened(f"{named}{error}"))
    if reads and error.role == "mapper" and isinstance(error.__cause__, ValueError):
        return Sentence("error", f"This example reads lines that hold {reads}.\nIt failed {error.where}.")
    frames = traceback.extract_tb(users_frames(error.__traceback__))
    lines = [f"Line {frame.lineno}, in {frame.name}: {frame.line}" for frame in frames if frame.line]
    return Sentence("error", _shortened(str(error)), "".join(lines[:1]))


def _shortened(text: str) -> str:
    """The end says where the error happened."""
    return text if len(text) < 2000 else f"{text[:1500]} … {text[-400:]}"
