"""Running a job on chosen records in place of its mapper's, be it made of functions, classes or scripts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import replace
from io import StringIO

from ..config import DEFAULT_CONFIG, Config
from ..errors import FunctionError
from ..files.inputs import InputFile
from ..job import Job, Pair, pass_through
from ..run import Run
from ..simulation import simulate
from ..trace.events import Mapped
from .answers import differences

Outcome = list[Pair] | FunctionError

START_FILES, START_BYTES = 5, 10_000


@contextmanager
def quietly() -> Iterator[None]:
    """What the job prints has been seen once already."""
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        yield


def replay(job: Job, tasks: Sequence[Iterable[Pair]], config: Config = DEFAULT_CONFIG) -> Outcome:
    """The job's result if its map tasks emitted these records."""

    def mapper(offset: int, line: str) -> Iterable[Pair]:
        return tasks[int(line)]

    replaying = job.replace(mapper=mapper, reducer=job.reducer or pass_through)
    config = job.settings(config).replace(split_bytes=DEFAULT_CONFIG.split_bytes, disk_bytes=None)
    try:
        return simulate(replaying, [f"{task}\n" for task in range(len(tasks))], config, trace=False).output
    except FunctionError as error:
        return error


def reduced(job: Job, records: Sequence[Pair], reducers: int = 1) -> Outcome:
    """What the reducer makes of these records, with each key's values in this order."""
    # A spill puts the newest of a key's records first.
    return replay(job.replace(combiner=None), [reversed(records)], Config(reducers=reducers))


def agree(one: Outcome, other: Outcome, records: int = 0) -> bool:
    """Whether both are answers, and the same one."""
    return isinstance(one, list) and isinstance(other, list) and not differences(one, other, records)


def starts(files: Sequence[InputFile], size: int = START_BYTES) -> list[InputFile]:
    """The first lines of the first files, under their own names."""
    filled = [file for file in files if file.data][:START_FILES]
    return [replace(f, data=f.data[: f.data.find(b"\n", size) + 1 or None]) for f in filled]


def map_output(run: Run) -> list[list[int]]:
    """For each map task, the ids of the records that it emitted."""
    tasks = defaultdict[int, list[int]](list)
    for event in run.trace.outline():
        if isinstance(event, Mapped):
            tasks[event.task] += event.outputs
    return list(tasks.values())


def pairs(run: Run, ids: Iterable[int]) -> list[Pair]:
    records = run.trace.records(list(ids))
    return list(zip(records.keys, records.values))
