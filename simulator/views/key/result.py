"""The end of a key's story: its result, and whether the combiner changed it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from ...records.copies import hashable
from ...run import Run
from ...trace.events import Call
from ...trace.story import Story
from ...verdict.answers import Difference
from ...verdict.loss import first_loss
from ...wording import amount
from ..labels import labels_apart
from .text import MOST_IN_FULL, WIDTH, KeyText, joined, quoted, wrapped

Mark = Literal["", "right", "wrong"]


@dataclass(frozen=True)
class Result:
    lines: list[str]
    full: list[str]
    caption: str
    mark: Mark = ""
    outcome: str = ""
    """The end of the headline."""
    note: str = ""
    loss: Call | None = None
    """The combiner call in which the answer was lost, if one can be shown."""


def result_of(run: Run, text: KeyText, story: Story, ids: list[int]) -> Result:
    """`ids` are those of the job's output records that the key's records went into."""
    if not run.finished:
        caption = "A full disk stopped the job, so it has no result."
        return Result(["none: the disk", "was full"], [], caption, outcome=", and the disk fills")
    values, key, judgement = text.values(ids), quoted(text.key), run.judgement
    said = f"The job gives {amount(len(ids), 'result') if ids else 'no result'} for {key}"
    if ids and values.fits(2 * WIDTH, 1):
        said = f"The job gives {values} for {key}"
    plain = Result(values.lines(), [str(values)], f"{said}.")
    if run.job.combiner is None or not run.config.reducers:
        return plain
    if judgement.outcome == "cannot tell":
        lines, full = [*plain.lines, "? cannot tell"], [*plain.full, judgement.why]
        caption = f"{said}, and we cannot tell if that is right."
        return Result(lines, full, caption, outcome=", and we cannot tell if it is right", note=judgement.why)
    # A reducer may give its results under other keys than the one followed.
    wrong = {hashable(difference.key): difference for difference in judgement.differences}
    for each in map(hashable, [text.key, *run.trace.records(ids).keys] if wrong else []):
        if each in wrong:
            loss = first_loss(run, wrong[each].key, story if each == hashable(text.key) else None)
            return replace(_wrong(text, wrong[each]), loss=loss)
    if wrong and not ids:  # What is missing may be this key's result, under another key.
        return replace(plain, caption=f"{said}, and the combiner changes the results under other keys.")
    caption = f"{said}, the same as without the combiner."
    return Result(
        joined(plain.lines, ["✓ right"]), [f"{values} ✓ right"], caption, "right", ", and comes out right"
    )


def _wrong(text: KeyText, difference: Difference) -> Result:
    key, *sides = difference
    got, right = (text.pairs([key] * len(side), side[:MOST_IN_FULL], len(side)) for side in sides)
    ours, theirs = got.lines(), right.lines()
    if ours == theirs or not (got.fits(WIDTH, 2) and right.fits(WIDTH, 2)):  # Show the part that differs.
        ours, theirs = (wrapped([side], WIDTH) for side in labels_apart(difference.got, difference.expected))
    lines = joined(ours, ["✗ wrong"]) + joined(["should be"], theirs)
    caption = (
        f"The job gives {' '.join(ours)} for {quoted(key)}, but {' '.join(theirs)} without its combiner."
    )
    own = hashable(key) == hashable(text.key)
    outcome = ", and comes out wrong" if own else f", and the result for {quoted(key)} is wrong"
    return Result(lines, [f"{got} ✗ wrong", f"should be {right}"], caption, "wrong", outcome)
