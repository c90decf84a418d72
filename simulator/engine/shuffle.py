"""A reduce task fetches its partition from every map task, and merges as memory and disk fill."""

from bisect import insort

from ..records.sorting import Groups
from ..trace.events import Fetch, MergeStage, ReduceStart
from .combine import combine
from .floats import fraction_of
from .merge import by_size, merge_down, merge_pass, write
from .segments import Stored
from .task import Task

# Hadoop's defaults: the shuffle's share of the task's memory, and two shares of that.
SHUFFLE_SHARE = 0.70
LARGEST_SEGMENT_SHARE = 0.25
MERGE_THRESHOLD_SHARE = 0.66


class Shuffle:
    def __init__(self, task: Task) -> None:
        self._task = task
        memory = fraction_of(task.config.reduce_memory_bytes, SHUFFLE_SHARE)
        self._largest_in_memory = min(fraction_of(memory, LARGEST_SEGMENT_SHARE), 2**31 - 1)
        self._merge_threshold = fraction_of(memory, MERGE_THRESHOLD_SHARE)
        self._memory: list[Stored] = []
        self._memory_bytes = 0
        self._disk: list[Stored] = []
        self._paths: dict[str, str] = {}
        """Hadoop's file name for each segment. Files of one size are merged in the order of these."""
        self._merges = 0
        task.note(ReduceStart, self._largest_in_memory, self._merge_threshold)

    def fetch(self, map_task: int, path: str, output: Stored) -> None:
        task, fits = self._task, output.raw_size <= self._largest_in_memory
        stored = output.renamed(f"map {map_task}", task.number, in_memory=fits)
        self._paths[stored.segment.name] = path
        if not fits:
            task.use_disk(stored.size, f"its copy of map {map_task}'s output")
        task.note(Fetch, map_task, stored.segment, "memory" if fits else "disk")
        if not fits:
            self._add_file(stored)
            return
        self._memory.append(stored)
        self._memory_bytes += stored.raw_size
        if self._memory_bytes >= self._merge_threshold:
            self._add_file(self._merge_to_disk(self._empty_memory(), "memory"))

    def final_merge(self) -> Groups:
        """This never combines. What is in memory goes through a file first, unless files are plenty."""
        leftovers = self._empty_memory()
        if leftovers and len(self._disk) < self._task.config.sort_factor:
            self._disk.append(self._merge_to_disk(leftovers, "leftovers"))
            leftovers = []
        queue, self._disk = leftovers + sorted(self._disk, key=by_size), []
        return merge_down(
            self._task, queue, self._task.number, len(queue) - len(leftovers), len(leftovers)
        ).groups

    def _empty_memory(self) -> list[Stored]:
        segments, self._memory, self._memory_bytes = sorted(self._memory, key=by_size), [], 0
        return segments

    def _add_file(self, stored: Stored) -> None:
        factor = self._task.config.sort_factor
        insort(self._disk, stored, key=lambda file: (file.size, self._paths[file.segment.name]))
        if len(self._disk) >= 2 * factor - 1:
            smallest, self._disk = self._disk[:factor], self._disk[factor:]
            self._add_file(self._merge_to_disk(smallest, "disk"))

    def _merge_to_disk(self, inputs: list[Stored], stage: MergeStage) -> Stored:
        """The third place where a combiner runs: when memory fills, and only under the old API."""
        task = self._task
        stream = merge_pass(task, inputs, stage, task.number)
        if stage == "memory" and task.config.api == "old":
            stream = stream._replace(groups=combine(task, stream.groups, "shuffle", task.number))
        elif stage != "leftovers":
            task.skip_combiner("new API" if stage == "memory" else "reduce-side merge")
        self._merges += 1
        name = f"merge {self._merges}"
        # A merge on disk nests its first input's whole path, which by default is under /tmp.
        folder = "tmp/" if stage == "disk" else ""
        self._paths[name] = f"{folder}{self._paths[inputs[0].segment.name]}.merged"
        return write(task, stream, name)
