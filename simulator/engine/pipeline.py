"""A whole job, stage by stage."""

from collections.abc import Sequence
from functools import partial

from ..config import Config
from ..files.inputs import InputFile
from ..job import Job, Runners
from ..limits import Limits
from ..trace.recorder import Recorder
from .map_task import run_map_only_task, run_map_task
from .partition import Partitioner
from .reduce_task import run_reduce_task
from .splits import cut_splits
from .task import Task


def run_job(
    job: Job, runners: Runners, files: Sequence[InputFile], config: Config, limits: Limits, recorder: Recorder
) -> None:
    partitioner = Partitioner(job.partitioner, runners, config.reducers)
    splits = cut_splits(files, config, limits)
    new_task = partial(Task, job, config, limits, runners, partitioner, recorder, splits)

    if config.reducers == 0:
        for number, split in enumerate(splits):
            run_map_only_task(new_task("map", number), split)
        return
    map_outputs = [run_map_task(new_task("map", number), split) for number, split in enumerate(splits)]
    paths = [f"map_{split.hadoops_number}.out" for split in splits]
    for number in range(config.reducers):
        run_reduce_task(new_task("reduce", number), map_outputs, paths)
