"""A map task: map, spill, and merge the spills into one output file."""

from collections import defaultdict

from ..trace.events import MapDone, MapStart, Sort, SpillStart, SpillWritten
from .buffer import Buffer, Load
from .combine import combine
from .merge import by_size, merge_down, write
from .segments import File, Stored, file_size, segments_of
from .splits import Split
from .task import Task

OUTPUT = "output"


def run_map_task(task: Task, split: Split) -> File:
    buffer = _start(task, split)
    records = task.run_mapper(split, buffer.ring.room)
    spills = [sort_and_spill(task, load) for load in buffer.fill(records)]
    output = merge_parts(task, spills)
    task.note(MapDone, len(spills), segments_of(output), file_size(output, task.config.reducers))
    return output


def sort_and_spill(task: Task, load: Load) -> File:
    """Hadoop's sortAndSpill. Every ordinary spill runs the combiner, however few spills there are."""
    spill, trigger, name = load.spill, load.trigger, f"spill {load.spill}"
    task.note(SpillStart, spill, *trigger)
    newest_first = not task.runners.mapper.oldest_first
    partitions = {number: held.sorted(newest_first) for number, held in sorted(load.partitions.items())}
    if trigger.reason == "oversize record":  # It gets a file of its own, and goes straight there.
        task.skip_combiner("oversize record")
    else:
        task.note(Sort, spill, {number: task.recorder.ids_of(part) for number, part in partitions.items()})
        partitions = {n: combine(task, part, "spill", n, spill) for n, part in partitions.items()}
    file = {n: task.store(name, n, part, shares_file=True) for n, part in partitions.items() if part.keys}
    task.use_disk(size := file_size(file, task.config.reducers), name)
    task.note(SpillWritten, spill, trigger.reason, trigger.records, segments_of(file), size)
    return file


def merge_parts(task: Task, spills: list[File]) -> File:
    """Hadoop's mergeParts. With enough spills it runs the combiner again, on every key."""
    config = task.config
    if not spills:
        task.use_disk(file_size({}, config.reducers), "its empty output")
        return {}
    if len(spills) == 1:  # The file is only renamed.
        task.skip_combiner("one spill")
        return {partition: stored.renamed(OUTPUT, partition) for partition, stored in spills[0].items()}
    queues, output = _by_partition(spills), {}
    for partition in range(config.reducers):
        queue = queues.pop(partition, [])
        if len(spills) > config.sort_factor:
            queue.sort(key=by_size)
        stream = merge_down(task, queue, partition, on_disk=len(spills))
        if len(spills) >= config.min_spills_for_combine:
            stream = stream._replace(groups=combine(task, stream.groups, "merge", partition))
        elif stream.inputs:
            task.skip_combiner("too few spills")
        output[partition] = write(task, stream, OUTPUT)
    return {partition: stored for partition, stored in output.items() if stored.segment.records}


def run_map_only_task(task: Task, split: Split) -> None:
    """With no reducers there is no buffer, no sort and no combiner: the mapper's output is the result."""
    _start(task, split)
    task.recorder.map_results(task.id, task.run_mapper(split))


def _start(task: Task, split: Split) -> Buffer:
    buffer, description = Buffer(task), split.description_bytes(task.config.api)
    share = split.file.name, split.start, split.length
    task.note(MapStart, *share, description, buffer.ring.size, buffer.ring.soft_limit)
    return buffer


def _by_partition(spills: list[File]) -> dict[int, list[Stored]]:
    queues = defaultdict(list)
    for spill in spills:
        while spill:
            partition, stored = spill.popitem()
            queues[partition].append(stored)
    return queues
