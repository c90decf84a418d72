"""A whole job, stage by stage."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..config import Config
from ..files.inputs import InputFile
from ..job import Job, Runners
from ..limits import Limits
from ..trace.events import Side
from ..trace.recorder import Recorder
from .map_task import run_map_only_task, run_map_task
from .partition import Partitioner
from .reduce_task import run_reduce_task
from .splits import cut_splits
from .task import Task

T = TypeVar("T")


def run_job(
    job: Job, runners: Runners, files: Sequence[InputFile], config: Config, limits: Limits, recorder: Recorder
) -> None:
    partitioner = Partitioner(job.partitioner, runners, config.reducers)
    splits = cut_splits(files, config, limits)

    def run_alone(run_task: Callable[..., T], side: Side, number: int, *given: object) -> T:
        task = Task(job, config, limits, runners, partitioner, recorder, splits, side, number)
        with runners.isolation.task(side, number):
            return run_task(task, *given)

    if config.reducers == 0:
        for number, split in enumerate(splits):
            run_alone(run_map_only_task, "map", number, split)
        return
    map_outputs = [run_alone(run_map_task, "map", number, split) for number, split in enumerate(splits)]
    paths = [f"map_{split.hadoops_number}.out" for split in splits]
    for number in range(config.reducers):
        run_alone(run_reduce_task, "reduce", number, map_outputs, paths)
