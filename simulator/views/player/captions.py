"""The player's words: for each event, what happened and why."""

from typing import Any

from ...config import Config
from ...engine.ring import METADATA_BYTES
from ...records.copies import hashable
from ...run import Run
from ...trace import events as e
from ...trials.answers import Difference
from ...wording import amount, byte_size
from ..difference import describe as describe_difference
from ..keys import RunKeys
from ..labels import label, labels_apart, listing
from ..phrases import CANNOT_TELL, IN_SHUFFLE, OVERSIZE, SAME, counted, quoted, turns
from .storyboard import Phase, TaskStep

MOST_LISTED = 8
"""Of a call's values. The rest are counted."""
WHY_SKIPPED = {
    "oversize record": f"{OVERSIZE.capitalize()}.",
    "one spill": "A single spill needs no merge: the file is just renamed, and is not combined again.",
    "intermediate pass": "This is not the last pass of the merge, and such passes never run the combiner.",
    "new API": "Under the new API a reducer never runs the combiner, though under the old it would.",
    "reduce-side merge": "A reducer never runs the combiner when it merges files from its own disk.",
}


def percent(config: Config) -> str:
    return f"{100 * config.spill_percent:.4g}%"


def pair(key: Any, value: Any) -> str:
    return f"({label(key)}, {label(value)})"


def emitted(call: e.Call, most: int = MOST_LISTED, width: int = 20, exact: bool = False) -> str:
    """Only the values, unless the call changed the key. One stands bare, and several stand in brackets."""
    same_key = not call.whole_run and all(hashable(key) == hashable(call.key) for key in call.outputs.keys)
    items = call.outputs.values if same_key else call.output
    text = listing(items, most, width, exact)
    return "nothing" if not items else text if len(items) == 1 else f"[{text}]"


def given(call: e.Call) -> str:
    return "at the end" if call.whole_run else f"[{listing(call.values, MOST_LISTED, 20)}]"


def call_title(call: e.Call) -> str:
    if not isinstance(call, e.Combine):
        return "reducer"
    return f"combiner, in {'the ' + call.phase if call.spill is None else f'spill {call.spill}'}"


def expected(difference: Difference) -> str:
    if not difference.expected:
        return "should not be here"
    once = ", once" if len(difference.got) > len(difference.expected) == 1 else ""
    return f"should be {labels_apart(difference.got, difference.expected)[1]}{once}"


def opening(run: Run, zoomed_out: bool) -> TaskStep:
    if zoomed_out:
        caption = f"This run has {len(run.trace):,} events, so it is zoomed out: a bar for each spill file."
    else:
        caption = "Lines of input become records, each a key with a value: watch them travel to the result."
    return TaskStep("map", "Ready", caption)


def ending(run: Run, run_keys: RunKeys) -> TaskStep:
    ends = f"The job ends with {amount(len(run.output), 'result')}"
    if run_keys.wrong:
        changed = "This run changes" if run.contrast else "The combiner changed"
        commonest = describe_difference(next(iter(run_keys.wrong.values())), run_keys.when)
        caption = f"{changed} the result for {counted(len(run_keys.wrong), 'key')}: {commonest}."
        return TaskStep("done", "Wrong answer", caption, "wrong")
    judgement = run.judgement
    if judgement.needs_combiner:
        caption = f"{ends}. {judgement.why} Ask for run.expected_output to see the error."
        return TaskStep("done", "Needs its combiner", caption, "wrong")
    if not (run.job.combiner and run.config.reducers):
        return TaskStep("done", "Done", f"{ends}.")
    if judgement.outcome == "cannot tell":
        return TaskStep("done", "Cannot tell", f"{ends}, and {CANNOT_TELL}. {judgement.why}", "skip")
    return TaskStep("done", "Done", f"{ends}, {SAME}.", "right")


def describe(event: e.Event, run: Run) -> TaskStep:
    """The step for an event, with nothing in its picture yet."""
    config = run.config
    match event:
        case e.MapStart():
            share = f"{byte_size(event.length)} of {label(event.source, 30)}"
            if event.start:
                share += f", from byte {event.start:,}, reading from the next whole line"
            buffer = f", with an empty {byte_size(event.buffer_bytes)} buffer" if config.reducers else ""
            return TaskStep("map", "Map task", f"Map task {event.task} starts on {share}{buffer}.")
        case e.Read():
            text = event.line.text
            line = f"a line: “{label(text, 70)}”" if text.strip() else "a blank line."
            return TaskStep("map", "Read", f"The mapper is given {line}")
        case e.Cleanup():
            caption = "The input has ended, so the mapper's cleanup() may emit what it has kept back."
            if not isinstance(run.job.mapper, type):
                caption = "The script has been given all of its lines, and now what it printed is read."
            return TaskStep("map", "End of input", caption)
        case e.MapOutput():
            return _map_output(event, config)
        case e.SpillStart():
            return TaskStep("spill", "Spill", _why_spill(event, config), starts_spill=True)
        case e.Sort():
            order = "by the reducer that they are for, and then by key" if config.reducers > 1 else "by key"
            return TaskStep("spill", "Sort", f"Records are sorted {order}, so equal keys lie side by side.")
        case e.Call(whole_run=True):
            return _end_of_run(event, run)
        case e.Combine():
            return _combine(event, run)
        case e.CombineSkipped():
            return _skipped(event, run)
        case e.SpillWritten():
            records = amount(event.output_records, "record")
            if event.output_records != event.input_records:
                records += f" in place of {event.input_records:,}"
            then = ", and the buffer is free again" if event.reason in ("soft limit", "buffer full") else ""
            caption = f"Spill {event.spill} is now a file on disk, with {records}{then}."
            return TaskStep("spill", "Write", caption)
        case e.MergePass():
            return TaskStep(_merge_phase(event), "Merge", _why_merge(event, config))
        case e.MergeWritten():
            return TaskStep(_merge_phase(event), "Write", _merge_written(event, config))
        case e.MapDone():
            records = amount(sum(segment.records for segment in event.segments), "record")
            reducers = "the reducer" if config.reducers == 1 else "the reducers"
            caption = f"Map task {event.task} is done: its output, {records}, waits on disk for {reducers}."
            return TaskStep("merge", "Map done", caption)
        case e.ReduceStart():
            share = "its share of " if config.reducers > 1 else ""
            caption = f"Reducer {event.task} starts by fetching {share}every map task's output."
            return TaskStep("shuffle", "Shuffle", caption)
        case e.Fetch():
            records = f"{amount(event.segment.records, 'record')} ({byte_size(event.segment.stored_bytes)})"
            place = "into memory" if event.to == "memory" else "onto its disk: it is too big for memory"
            caption = f"Reducer {event.task} copies {records} from map task {event.map_task} {place}."
            return TaskStep("shuffle", "Fetch", caption)
        case e.Reduce():
            key = f"the group of {quoted(event.key)}" if run.job.grouping else quoted(event.key)
            given, made = amount(len(event.inputs), "value"), amount(len(event.outputs), "result")
            return TaskStep("reduce", "Reduce", f"The reducer gets {key} with {given}, and emits {made}.")
        case e.Output():
            record = pair(event.record.key, event.record.value)
            return TaskStep("map", "Map", f"The mapper emits {record}: with no reducers, that is a result.")
        case e.OutOfDisk():
            caption = (
                f"The job fails: to write {event.writing}, {event.side} task {event.task} needs "
                f"{amount(event.needed_bytes, 'byte')} of disk in all, and it has {event.disk_bytes:,}."
            )
            return TaskStep("done", "Disk full", caption, "wrong")
    raise NotImplementedError(event.kind)


def _map_output(event: e.MapOutput, config: Config) -> TaskStep:
    record = pair(event.record.key, event.record.value)
    record += f" for reducer {event.partition}" if config.reducers > 1 else ""
    if event.oversize:
        caption = f"The mapper emits {record}, which at {byte_size(event.size)} is too big to buffer."
        return TaskStep("map", "Map", caption)
    metadata = event.buffer_after - event.buffer_before - event.size
    cost = f"{amount(event.size, 'byte')} of data and {metadata} of metadata"
    caption = f"The mapper emits {record}, which waits in the buffer."
    return TaskStep("map", "Map", caption, ring_note=f"It takes {cost}.")


def _why_spill(event: e.SpillStart, config: Config) -> str:
    records = f"its {amount(event.input_records, 'record')} must go to disk: a spill"
    match event.reason:
        case "soft limit":
            unused = event.claimed_bytes - event.held_bytes - METADATA_BYTES
            gap = f"With {byte_size(unused)} lost to a gap, one" if unused >= METADATA_BYTES else "One"
            limit = f"its soft limit of {percent(config)}"
            return f"{gap} more record would take the buffer to {limit}, so {records}."
        case "buffer full":
            return f"The buffer is under its soft limit, but the next record does not fit in, so {records}."
        case "end of input":
            return f"The input has ended, so however little the buffer holds, {records}."
        case "oversize record":
            return "The record would not fit even in an empty buffer, so it gets a spill file of its own."


def why_combine_again(run: Run, task: int) -> str:
    spills, threshold = len(run.spills[task]), run.config.min_spills_for_combine
    return f"{spills:,} spills reach the threshold of {threshold:,}, so the combiner runs again"


def _end_of_run(event: e.Call, run: Run) -> TaskStep:
    combines, made = isinstance(event, e.Combine), amount(len(event.outputs), "record")
    role, code = ("combiner", run.job.combiner) if combines else ("reducer", run.job.reducer)
    caption = f"The {role} has printed {made} under no key that it was given."
    if isinstance(code, type):
        caption = f"There are no more keys, so the {role}'s cleanup() runs, and emits {made}."
    if isinstance(event, e.Combine):
        return TaskStep(event.phase, "Combine", caption, "combine")
    return TaskStep("reduce", "Reduce", caption)


def _combine(event: e.Combine, run: Run) -> TaskStep:
    key, given = quoted(event.key), len(event.inputs)
    if event.phase == "merge":
        earlier = event.inputs[0].times_combined and event.inputs[-1].times_combined
        what = f"its own earlier output for {key}" if earlier else key
        lone = ", even a lone record" if given == 1 else ""
        caption = f"{why_combine_again(run, event.task)}, on {what}{lone}."
        return TaskStep("merge", "Combine again", caption, "combine")
    if event.phase == "shuffle":
        return TaskStep("shuffle", "Combine again", f"{IN_SHUFFLE}: here on {key}.", "combine")
    work = turns(f"{counted(given, 'record')} of {key}", len(event.outputs), emitted(event))
    caption = f"Before the spill is written, the combiner {work}."
    if given == 1 and event.outputs:
        caption = f"The combiner runs on every key in the spill, even on {key}, which has just one record."
    return TaskStep("spill", "Combine", caption, "combine")


def _skipped(event: e.CombineSkipped, run: Run) -> TaskStep:
    if event.reason == "too few spills":
        spills, threshold = len(run.spills[event.task]), run.config.min_spills_for_combine
        why = f"{spills:,} spills are under the threshold of {threshold:,}, so the combiner does not run"
        return TaskStep("merge", "No combiner", f"{why} again, even on keys that are in several.", "skip")
    phase: Phase = "spill" if event.reason == "oversize record" else _merge_phase(event)
    return TaskStep(phase, "No combiner", WHY_SKIPPED[event.reason], "skip")


def _merge_phase(event: e.Event) -> Phase:
    return "merge" if event.side == "map" else "shuffle"


def _why_merge(event: e.MergePass, config: Config) -> str:
    files, pieces = amount(len(event.inputs), "file"), amount(len(event.inputs), "piece")
    share = f"reducer {event.partition}'s share of " if event.side == "map" and config.reducers > 1 else ""
    match event.stage:
        case "intermediate":
            limit = f"At most {config.sort_factor:,} files are merged at once"
            names = label([segment.name for segment in event.inputs], 50)[1:-1]
            return f"{limit}, so an extra pass first merges {share}{files} into one: {names}."
        case "final" if not event.inputs:
            return f"There are no records for reducer {event.partition}, so there is nothing to merge."
        case "final" if event.side == "map":
            meet = ", and equal keys meet" if len(event.inputs) > 1 else ""
            return f"A map task must leave just one sorted file, so it merges {share}{files}{meet}."
        case "final":
            return f"Reducer {event.task} reads {files} as one sorted stream: each key's values lie together."
        case "memory":
            return f"The reducer's memory is filling up, so it merges the {pieces} held there into a file."
        case "disk":
            return f"Files are piling up on the reducer's disk, so it merges the smallest {files} into one."
        case "leftovers":
            return f"All is fetched, so the reducer frees its memory: it merges {pieces} into a file."


def _merge_written(event: e.MergeWritten, config: Config) -> str:
    records = amount(event.segment.records, "record")
    if event.side == "reduce":
        return f"The reducer writes {records} to disk, which Spilled Records counts when they are read back."
    if event.stage == "intermediate":
        return f"The pass writes a file of {records}, which joins the others that wait to be merged."
    share = f" for reducer {event.segment.partition}" if config.reducers > 1 else ""
    return f"The merge writes {records}{share} to the map task's output file."
