"""`simulate`: from what the user passes, through the engine, to a `Run`."""

from collections.abc import Sequence
from contextlib import closing, nullcontext
from functools import partial

from .chain import Configs, Jobs, naming_step, steps_of
from .config import DEFAULT_CONFIG, Config
from .counters import Counters
from .engine.pipeline import run_job
from .errors import DiskFull, SimulatorError
from .files.inputs import InputFile, Inputs, load
from .job import Job, Runners, variables_of
from .limits import DEFAULT_LIMITS, Limits
from .run import Run
from .trace.recorder import Recorder, TracingRecorder
from .usercode.isolation import Changes, under
from .usercode.time_limit import limited
from .usercode.tracebacks import users_frames
from .wording import brief


def simulate(
    job: Jobs,
    inputs: Inputs,
    config: Configs = DEFAULT_CONFIG,
    *,
    trace: bool = True,
    encoding: str = "utf-8",
    limits: Limits = DEFAULT_LIMITS,
) -> Run:
    """Run a job as Hadoop would, with the same spills, merges, calls of the combiner and counters.

    Args:
        job: A `Job`. It may also be a list of jobs, each of which reads the output of the one before, or
            an mrjob class.
        inputs: The text itself as a `str`, a `Path` to a file or a folder, an earlier run, or a list of
            those.
        config: Hadoop's settings, as a `Config`. For a list of jobs, give one for all or a list of them.
        trace: Whether to record every event. With `False`, a run is faster and may be larger, but it
            cannot be played.
        encoding: The encoding of the input files.
        limits: How large the job may be, as a `Limits`.

    Returns:
        The `Run`. For a list of jobs, it is the run of the last one.

    Examples:
        >>> from simulator import Config, Job, simulate
        >>> from simulator.teaching.examples import FABLE, total, words
        >>> run = simulate(Job(words, total), FABLE, Config(buffer_bytes=192))
        >>> dict(run.output)["the"], len(run.spills[0])
        (6, 3)
    """
    steps, changes = steps_of(job, config), Changes()
    try:
        for number, step in enumerate(steps):
            settings, traced = step.job.settings(step.config), trace and number == len(steps) - 1
            # A chain's steps keep one list of changed variables, so that a later step's messages name them.
            with naming_step(number, len(steps)), under(changes=changes) if steps[1:] else nullcontext():
                check_arguments(*step, limits)
                run_step = partial(_run, step.job, load(inputs, encoding, limits), settings, limits, traced)
                inputs = run = variables_of(step.job).during(run_step)
        return run
    except (SimulatorError, KeyboardInterrupt) as error:
        # The engine's frames would bury the user's own, and a notebook would keep their data alive.
        raise error.with_traceback(users_frames(error.__traceback__, clear_others=True)) from error.__cause__


def _run(job: Job, files: Sequence[InputFile], config: Config, limits: Limits, traced: bool) -> Run:
    recorder = (TracingRecorder if traced else Recorder)(limits, sum(len(file.data) for file in files))

    def result(finished: bool) -> Run:
        counters = Counters(
            recorder.counters["map"], recorder.counters["reduce"], map_only=config.reducers == 0
        )
        outcome = recorder.parts, counters, recorder.spills, finished
        variables, changed = runners.isolation.variables, runners.isolation.changed_variables
        written = (runners.reducer if config.reducers else runners.mapper).written
        return Run(job, files, config, limits, *outcome, recorder.trace(), variables, changed, written)

    with recorder.progress, closing(Runners(job, config, recorder.watch)) as runners, limited():
        try:
            run_job(job, runners, files, config, limits, recorder)
        except DiskFull as full:
            full.run = result(finished=False)
            raise
        return result(finished=True)


def check_arguments(job: Job, config: Config, limits: Limits = DEFAULT_LIMITS) -> None:
    for given, wanted, example in [
        (job, Job, "Job(mapper=..., reducer=...)"),
        (config, Config, "Config(buffer_bytes=...), or Config.from_hadoop({...})"),
        (limits, Limits, "Limits(records=...)"),
    ]:
        if not isinstance(given, wanted):
            raise SimulatorError(f"Expected a {wanted.__name__}, but got {brief(given)}. Pass {example}.")
    if job.reducer is None and config.reducers and not job.is_streaming:
        raise SimulatorError("The job has no reducer. Give it one, or use Config(reducers=0) for map only.")
    limits.enforce("reducers", config.reducers, "reducers", "Use fewer.")
