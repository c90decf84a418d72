"""The end of a key's story: its result, and whether it is wrong."""

from typing import Any, Literal, NamedTuple

from ...records.copies import hashable
from ...trials.answers import Difference
from ..difference import describe
from ..keys import RunKeys
from ..labels import labels_apart
from ..phrases import CANNOT_TELL, SAME, counted, quoted
from .text import MOST_IN_FULL, WIDTH, Text, fitted, joined, whole, wrapped

Mark = Literal["", "right", "wrong"]


class Result(NamedTuple):
    text: Text
    caption: str
    outcome: str = ""
    """The end of the headline."""
    mark: Mark = ""
    note: str = ""
    difference: Difference | None = None


def result_of(run_keys: RunKeys, key: Any, ids: list[int], values: Text) -> Result:
    """`ids` and `values` are those of the job's output records that the key's records went into."""
    run = run_keys.run
    if not run.finished:
        text = Text(["none: the disk", "was full"], "none: the disk was full")
        return Result(text, "A full disk stopped the job, so it has no result.", ", and the disk fills")
    gives = values.full if len(values.full) <= 2 * WIDTH else counted(len(ids), "result")
    said = f"{quoted(key)} gives {gives}"

    def marked(mark: str) -> Text:
        return Text(joined(values.lines, [mark]), f"{values.full} {mark}")

    # A reducer may give its results under other keys than the one followed.
    for each in map(hashable, [key, *run.trace.records(ids).keys]):
        if each in run_keys.wrong:
            return _wrong(key, run_keys.wrong[each], run_keys)
    if run.contrast or run.job.combiner is None or not run.config.reducers:
        return Result(values, f"{said}.")
    judgement = run.judgement
    if judgement.outcome == "cannot tell":
        outcome = f", and {CANNOT_TELL}"
        return Result(
            marked("? cannot tell"), f"{said}{outcome}. {judgement.why}", outcome, "", judgement.why
        )
    if run_keys.wrong and not ids:  # What is missing may be this key's result, under another key.
        return Result(values, f"{said}, and the combiner changes the results under other keys.")
    return Result(marked("✓ right"), f"{said}, {SAME}.", ", and comes out right", "right")


def _wrong(key: Any, difference: Difference, run_keys: RunKeys) -> Result:
    got, right = (wrapped([side]) for side in labels_apart(difference.got, difference.expected))
    sides = difference.got, difference.expected
    all_got, all_right = (fitted(list(map(whole, side[:MOST_IN_FULL])), len(side)).full for side in sides)
    # A contrast shows only that two runs differ, and not which of them is right.
    mark, lead = ("✗ differs", "other run:") if run_keys.run.contrast else ("✗ wrong", "should be")
    text = Text(joined(got, [mark]) + joined([lead], right), f"{all_got} {mark}\n{lead} {all_right}")
    is_own = hashable(difference.key) == hashable(key)
    outcome = ", and comes out wrong" if is_own else f", and the result for {quoted(difference.key)} is wrong"
    return Result(text, f"{describe(difference, run_keys.when)}.", outcome, "wrong", "", difference)
