"""A chain of jobs, in which each step reads the part files that the step before it wrote."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from .config import DEFAULT_CONFIG, Config
from .errors import SimulatorError
from .job import Job
from .wording import amount, brief

Jobs = Job | type | Sequence[Job | type]
"""One job, an MRJob class, or a list of these."""
Configs = Config | Sequence[Config]


class Step(NamedTuple):
    job: Job
    config: Config


def steps_of(jobs: Jobs, config: Configs | None = None) -> list[Step]:
    """The steps of whatever a user passed as a job, with one `config` for all of them, or one for each.

    A job with no reducer is map only, unless it is passed alone with a Config.
    """
    listed = jobs if isinstance(jobs, list | tuple) else [jobs]
    steps = [step for item in listed for step in _own_steps(item)]
    if not steps:
        raise SimulatorError("The list of jobs is empty. Put at least one Job in it.")
    configs = config if isinstance(config, list | tuple) else [config] * len(steps)
    if len(configs) != len(steps):
        raise SimulatorError(
            f"There are {amount(len(steps), 'step')} and {amount(len(configs), 'config')}. "
            "Pass one Config for all steps, or a list with one for each."
        )
    if isinstance(jobs, Job) and isinstance(config, Config):
        return [Step(jobs, config)]
    return [Step(step.job, _overridden(step.config, given)) for step, given in zip(steps, configs)]


def only_step(job: Jobs, config: Config | None) -> Step:
    """For the tools that study one job, which may be an MRJob class of one step."""
    step, *others = steps_of(job, config)
    if others:
        raise SimulatorError(
            f"This takes a job of one step, but got {1 + len(others)}. Use simulate or check_job."
        )
    return step


@contextmanager
def naming_step(number: int, steps: int) -> Iterator[None]:
    """An error in the block says in which step it happened."""
    try:
        yield
    except SimulatorError as error:
        if steps > 1:
            lead = f"{step_name(number, steps)} failed. "
            error.args, error.problem = (f"{lead}{error}",), lead + error.problem
        raise


def step_name(number: int, steps: int) -> str:
    return f"Step {number + 1} of {steps}"


def _own_steps(item: object) -> list[Step]:
    """With the settings that the job itself implies."""
    mrjob, kind = sys.modules.get("mrjob.job"), item if isinstance(item, type) else type(item)
    if mrjob and issubclass(kind, mrjob.MRJob):
        from .mrjobs.launcher import chain_of

        return [Step(*step) for step in chain_of(item)]
    if not isinstance(item, Job):
        raise SimulatorError(f"Expected a Job, but got {brief(item)}. Pass Job(mapper=..., reducer=...).")
    is_map_only = item.reducer is None and not item.is_streaming
    return [Step(item, Config(reducers=0) if is_map_only else DEFAULT_CONFIG)]


def _overridden(own: Config, given: object) -> Config:
    """Each setting that the user has changed wins, but a map-only step stays map only."""
    if given is None:
        return own
    if not isinstance(given, Config):
        example = "Config(buffer_bytes=...), or Config.from_hadoop({...})"
        raise SimulatorError(f"Expected a Config, but got {brief(given)}. Pass {example}.")
    changed = {name: value for name, value in vars(given).items() if value != getattr(DEFAULT_CONFIG, name)}
    if not own.reducers:
        changed.pop("reducers", None)
    return own.replace(**changed)
