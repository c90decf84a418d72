"""The cluster view's words: what all of the machines did in a stage, and why."""

from collections import Counter
from collections.abc import Sequence

from ... import counters as c
from ...run import Run
from ...trace import events as e
from ...wording import amount, byte_size
from ..phrases import IN_SHUFFLE, merge_rule
from .storyboard import PlayerStep


def opening(maps: int, plain: bool) -> PlayerStep:
    if maps < 2:
        caption = "The input is in one piece, so one map task reads it." if maps else "There is no input."
    else:
        pieces = amount(maps, "piece" if plain else "split")
        caption = f"The input is cut into {pieces}, and each gets a map task: they all work at the same time."
    return PlayerStep("map", "Ready", caption)


def describe(
    kind: str, entries: Sequence[e.Event], counts: Counter[str], run: Run, plain: bool
) -> PlayerStep:
    """`counts` is what the entries add to the counters."""
    tasks = len({entry.task for entry in entries})
    everyone = len(run.spills) if entries[0].side == "map" else run.config.reducers

    def they(noun: str, verb: str) -> str:
        if tasks == 1:
            return f"the {noun} {verb}s" if everyone == 1 else f"{noun} {entries[0].task:,} {verb}s"
        return f"{'the ' if tasks == everyone else ''}{tasks:,} {noun}s {verb}"

    def records(counter: str) -> str:
        return amount(counts[counter], "record")

    turns = f"turns {records(c.COMBINE_INPUT_RECORDS)} into {records(c.COMBINE_OUTPUT_RECORDS)}"
    combined = turns if counts[c.COMBINE_INPUT_RECORDS] else ""
    match kind:
        case "map":
            caption = f"{they('mapper', 'emit').capitalize()} {records(c.MAP_OUTPUT_RECORDS)}"
            if counts[c.MAP_INPUT_RECORDS]:
                caption += f" from {amount(counts[c.MAP_INPUT_RECORDS], 'line')}"
            if not run.config.reducers:
                caption += ": with no reducers, that is the result"
            elif counts[c.MAP_OUTPUT_RECORDS]:
                caption += ", each a key with a value" if plain else ", to wait in memory"
            return PlayerStep("map", "Map", f"{caption}.")
        case "spill":
            reasons = [entry.reason for entry in entries if isinstance(entry, e.SpillWritten)]
            why = {
                "the input ends" if r == "end of input" else "the buffer runs out of room" for r in reasons
            }
            work = f"{they('map task', 'write')} {amount(len(reasons), 'sorted spill')} to disk"
            caption = f"As {' or '.join(sorted(why)) or 'the disk fills'}, {work}"
            if combined:
                return PlayerStep(
                    "spill", "Spill", f"{caption}, and on the way the combiner {combined}.", "combine"
                )
            return PlayerStep("spill", "Spill", f"{caption}.")
        case "merge" if plain:
            left = sum(s.records for done in entries if isinstance(done, e.MapDone) for s in done.segments)
            emitted = amount(run.counters[c.MAP_OUTPUT_RECORDS], "record")
            caption = f"Before anything is sent, the combiner turns {emitted} into {amount(left, 'record')}."
            return PlayerStep("merge", "Combine", caption, "combine")
        case "merge":
            return _merge(entries, run, combined)
        case "shuffle":
            return _shuffle(entries, run, plain, combined)
        case "group":
            sort = they("reducer", "sort").capitalize()
            return PlayerStep(
                "reduce", "Group", f"{sort} what has arrived, so each key's values lie together."
            )
    keys = amount(counts[c.REDUCE_INPUT_GROUPS], "key")
    results = amount(counts[c.REDUCE_OUTPUT_RECORDS], "result")
    turn = they("reducer", "turn").capitalize()
    return PlayerStep("reduce", "Reduce", f"{turn} {keys}, each with all of its values, into {results}.")


def _merge(entries: Sequence[e.Event], run: Run, combined: str) -> PlayerStep:
    merging = len({entry.task for entry in entries if isinstance(entry, e.MergePass)})
    again = len({entry.task for entry in entries if isinstance(entry, e.Ran) and entry.calls})
    if not merging:
        return PlayerStep(
            "merge", "Map done", "No map task has several spills, so there is nothing to merge."
        )
    merges = f"{merging:,} map tasks each merge their" if merging > 1 else "One map task merges its"
    caption = f"{'The map task merges its' if len(run.spills) == 1 else merges} spills into one file"
    if again:
        where = f"in the {again:,} with" if again < merging else "with"
        least = amount(run.config.min_spills_for_combine, "spill")
        caption += f", and {where} {least} or more the combiner runs again: it {combined}."
        return PlayerStep("merge", "Combine again", caption, "combine")
    if run.job.combiner:
        caption += f", and nothing is combined: {merge_rule(run.config)}"
    return PlayerStep("merge", "Merge", f"{caption}.")


def _shuffle(entries: Sequence[e.Event], run: Run, plain: bool, combined: str) -> PlayerStep:
    segments = [entry.segment for entry in entries if isinstance(entry, e.Fetch)]
    sent, emitted = sum(segment.records for segment in segments), run.counters[c.MAP_OUTPUT_RECORDS]
    size = "" if plain else f" ({byte_size(sum(segment.stored_bytes for segment in segments))})"
    caption = f"{amount(sent, 'record')}{size} {'crosses' if sent == 1 else 'cross'} the network"
    if sent != emitted and run.finished:
        caption += f", where {emitted:,} would without the combiner"
    elif run.config.reducers > 1 and not (run.job.partitioner or run.job.combiner):
        caption += ", and all records of one key go to the same reducer"
    else:
        caption += " to the reducers" if run.config.reducers > 1 else " to the reducer"
    if combined and not plain:
        caption += f". {IN_SHUFFLE}: it {combined}"
    return PlayerStep("shuffle", "Shuffle", f"{caption}.")
