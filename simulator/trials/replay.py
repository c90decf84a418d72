"""How the trials run a job: quietly, within the user's limits, and often on records chosen for it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from contextvars import ContextVar
from dataclasses import replace
from io import StringIO

from ..config import DEFAULT_CONFIG, Config
from ..errors import FunctionError
from ..files.inputs import InputFile, Inputs
from ..job import Job, Pair, pass_through
from ..limits import DEFAULT_LIMITS, Limits
from ..run import Run
from ..simulation import simulate
from ..trace.events import Mapped
from ..usercode.processes import STOPPED
from .answers import differences

Outcome = list[Pair] | FunctionError

START_FILES, START_BYTES = 5, 5_000
LIMITS = ContextVar("the limits of every trial", default=DEFAULT_LIMITS)


@contextmanager
def quietly() -> Iterator[None]:
    """What the job prints has been seen once already."""
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        yield


@contextmanager
def within(limits: Limits) -> Iterator[None]:
    """A trial may trace as many records as a run may have. The memory limit still holds."""
    earlier = LIMITS.set(replace(limits, traced_records=limits.records))
    try:
        yield
    finally:
        LIMITS.reset(earlier)


def plain_settings(config: Config) -> Config:
    """Those of the plain run, which has whole files, one reducer and no combiner."""
    split_bytes = max(config.split_bytes, DEFAULT_CONFIG.split_bytes)
    return Config(api=config.api, reducers=min(1, config.reducers), split_bytes=split_bytes)


def run(
    job: Job, inputs: Inputs, config: Config, trace: bool = False, most_records: int | None = None
) -> Run:
    limits = replace(LIMITS.get(), records=most_records) if most_records else LIMITS.get()
    if config.disk_bytes is not None:
        config = config.replace(disk_bytes=None)
    return simulate(job, inputs, config, trace=trace, limits=limits)


def attempt(
    job: Job, inputs: Inputs, config: Config, trace: bool = False, most_records: int | None = None
) -> Run | FunctionError:
    try:
        return run(job, inputs, config, trace, most_records)
    except FunctionError as error:
        if STOPPED in str(error):  # Each further trial would wait as long for this script.
            raise
        return error


def outcome_of(result: Run | FunctionError) -> Outcome:
    return result.output if isinstance(result, Run) else result


def mapping(job: Job, is_sorted: bool = True) -> tuple[Job, Config]:
    """A job and its settings, whose output is what this job's mapper emits."""
    is_map_only = job.reducer is None and not job.is_streaming  # Then its records may be of any type.
    mapper = Job(job.mapper, pass_through, key_type=job.key_type, value_type=job.value_type)
    return mapper, Config(reducers=int(is_sorted and not is_map_only))


def replay(job: Job, tasks: Sequence[Iterable[Pair]], config: Config = DEFAULT_CONFIG) -> Outcome:
    """The job's result if its map tasks emitted these records."""

    def mapper(offset: int, line: str) -> Iterable[Pair]:
        return tasks[int(line)]

    replaying = job.replace(mapper=mapper, reducer=job.reducer or pass_through)
    config = job.settings(config).replace(split_bytes=DEFAULT_CONFIG.split_bytes)
    return outcome_of(attempt(replaying, [f"{task}\n" for task in range(len(tasks))], config))


def reduced(job: Job, records: Sequence[Pair], reducers: int = 1) -> Outcome:
    """What the reducer makes of these records, with each key's values in this order."""
    # A spill puts the newest of a key's records first.
    return replay(job.replace(combiner=None), [reversed(records)], Config(reducers=reducers))


def agree(one: Outcome, other: Outcome, records: int = 0) -> bool:
    """Whether both are answers, and the same one."""
    return isinstance(one, list) and isinstance(other, list) and not differences(one, other, records)


def starts(files: Sequence[InputFile]) -> list[InputFile]:
    """The first lines of the first files, under their own names."""
    filled = [file for file in files if file.data][:START_FILES] or files[:1]
    return [replace(f, data=f.data[: f.data.find(b"\n", START_BYTES) + 1 or None]) for f in filled]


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
