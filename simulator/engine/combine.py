"""One run of the combiner, over one partition of a spill or a merge."""

from ..records.sorting import Groups, grouped
from ..trace.events import Phase
from .task import Task


def combine(task: Task, groups: Groups, phase: Phase, partition: int, spill: int | None = None) -> Groups:
    """Its output stays in this partition, in the order emitted, whatever its keys are."""
    if task.job.combiner is None:
        return groups
    stage = f"spill {spill}" if phase == "spill" else f"the {phase}"
    called, emitted = task.run(task.runners.combiner, groups, f"{stage} of {task}")
    if phase == "shuffle":  # Hadoop gives the combiner a dummy reporter there.
        emitted.user_counts.clear()
    records = task.recorder.combined(task.id, called, emitted, (phase, spill, partition))
    return grouped(records, task.runners.schema, groups)
