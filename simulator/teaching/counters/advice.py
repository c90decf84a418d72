"""What a finished job's counters suggest changing, in the words of its Hadoop version."""

from collections.abc import Mapping
from math import ceil

from ... import counters as c
from ...config import DEFAULT_CONFIG, MIB
from ...engine.ring import METADATA_BYTES

WORTH_SAVING = 0.1
"""Extra records through the disk matter from this share of the map output."""
DEFAULT_MIB, LARGEST_MIB = DEFAULT_CONFIG.buffer_bytes // MIB, 2047
WHICH_SIDE = (
    " The buffer matters only if the map tasks wrote the extra records. These totals do not say whether "
    "they or the reducers did, but the job history page gives Spilled Records for each side."
)


def advice(job: Mapping[str, int], rewritten_by_maps: int | None, hadoop_1: bool) -> list[str]:
    emitted, combined = job[c.MAP_OUTPUT_RECORDS], job.get(c.COMBINE_INPUT_RECORDS)
    said = []
    if combined == 0 and (groups := job.get(c.REDUCE_INPUT_GROUPS)) and emitted >= 2 * groups:
        said.append(f"A combiner, if the job allows one: the average key has {emitted / groups:,.1f} values.")
    if c.SPILLED_RECORDS in job and (reduced := job.get(c.REDUCE_INPUT_RECORDS)) is not None:
        extra, enough = job[c.SPILLED_RECORDS] - 2 * reduced, WORTH_SAVING * emitted
        prefix = "" if hadoop_1 else "mapreduce.task."
        if combined and emitted - reduced < emitted / 20:
            said.append("The job without its combiner, which removes under 5% of the records but takes time.")
        if (extra if rewritten_by_maps is None else rewritten_by_maps) >= enough:
            doubt = WHICH_SIDE if rewritten_by_maps is None else ""
            said.append(_buffer_advice(job, f"{prefix}io.sort.mb", hadoop_1) + doubt)
        # One merge of each map's spills writes no more than the map output.
        if (rewritten_by_maps == 0 and extra >= enough) or (combined == 0 and extra - emitted >= enough):
            said.append(f"A larger {prefix}io.sort.factor, or more memory for the reducers, to merge less.")
        said = said or [
            "These counters point to no setting that is worth changing. A setting could save only the extra "
            f"spilled records, and they are under {WORTH_SAVING:.0%} of the {emitted:,} map output records."
        ]
    return said


def _buffer_advice(job: Mapping[str, int], buffer: str, hadoop_1: bool) -> str:
    maps, size = _finished_maps(job), job.get(c.MAP_OUTPUT_BYTES, 0)
    metadata = METADATA_BYTES * job[c.MAP_OUTPUT_RECORDS]
    room, also = float(size + metadata), ""
    if hadoop_1 and size > 0:  # It keeps a fixed share of the buffer for metadata.
        share = min(max(round(metadata / room, 2), 0.01), 0.99)
        room = max(metadata / share, size / (1 - share))
        also = f" with io.sort.record.percent at {share} (the default is 0.05)"
    needed = ceil(room / (maps or 1) / DEFAULT_CONFIG.spill_percent / MIB)
    if size > 0 and needed <= DEFAULT_MIB:
        return (
            f"An average map's output fits in {needed} MiB{also}, and {buffer} is {DEFAULT_MIB} by default. "
            "So see whether your job has made the buffer smaller, or some maps read far more than others."
        )
    if size > 0 and maps and needed > LARGEST_MIB:
        return "Smaller splits, for more maps. An average map's output fits in no buffer that Hadoop allows."
    figure = f" An average map needs {needed:,} MiB{also}." if size > 0 and maps else ""
    heap = "mapred.child.java.opts" if hadoop_1 else "mapreduce.map.java.opts, and mapreduce.map.memory.mb,"
    return (
        f"A larger {buffer}, so that each map spills once.{figure} The buffer is part of the task's memory, "
        f"so raise -Xmx in {heap} by as much, or the maps may run out of it."
    )


def _finished_maps(job: Mapping[str, int]) -> int:
    """Each reducer fetches once from each. That is surer, since a killed map may never have begun."""
    maps, reducers = (
        job.get(f"Launched {tasks}", 0) - job.get(f"Killed {tasks}", 0) - job.get(f"Failed {tasks}", 0)
        for tasks in ("map tasks", "reduce tasks")
    )
    fetches = job.get(c.SHUFFLED_MAPS, 0)
    launched = job.get("Launched map tasks", fetches)
    if reducers > 0 and fetches % reducers == 0 and 0 < fetches // reducers <= launched:
        return fetches // reducers
    return max(maps, 0)
