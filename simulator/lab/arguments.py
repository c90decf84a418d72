"""Checks what `Lab` is given, and fills in the rest."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from ..chain import only_step
from ..config import DEFAULT_CONFIG, Config
from ..errors import SimulatorError
from ..files.inputs import Inputs
from ..job import Job, Reducer
from ..teaching.examples import EXAMPLES, FABLE, Example
from ..usercode.tracebacks import name_of
from ..wording import brief
from .controls import RARER_KNOBS, SCALES, USUAL_KNOBS

OTHER_PARTS = ("combiner", "input", "python")
KNOBS = (*SCALES, *OTHER_PARTS)
MOST_STOPS = 1000

Combiners = Mapping[str, Reducer | None] | Iterable[Reducer | None]
Knobs = Mapping[str, Iterable[Any] | None] | Iterable[str]


def examples_for(
    job: Job | str | None, inputs: Inputs | None, config: Config | None, combiners: Combiners | None
) -> dict[str, Example]:
    """By name: all the examples, one of them, or the user's job, which has no name."""
    if job is None:
        if (inputs, config, combiners) != (None, None, None):
            raise SimulatorError("The lab needs a job to go with those: Lab(job, inputs, config).")
        return EXAMPLES
    if hasattr(job, "steps") and not isinstance(job, str):  # An mrjob class, or an instance with its options.
        job, config = only_step(job, config)
    if isinstance(job, Job):
        offered = _labelled([None, job.combiner, job.reducer], job)
        name, example = "", Example("", job, FABLE, DEFAULT_CONFIG, offered)
    elif isinstance(job, str) and job in EXAMPLES:
        name, example = job, EXAMPLES[job]
    else:
        raise SimulatorError(f"{brief(job)} is not a Job, nor one of the examples: {', '.join(EXAMPLES)}.")
    example = example._replace(
        inputs=example.inputs if inputs is None else inputs,
        config=example.config if config is None else config,
        combiners=example.combiners if combiners is None else _labelled(combiners, example.job),
    )
    return {name: example}


def _labelled(combiners: Combiners, job: Job) -> dict[str, Reducer | None]:
    """The job's own combiner is always among them."""
    if not isinstance(combiners, Iterable) or isinstance(combiners, str):
        raise SimulatorError(f'combiners is {brief(combiners)}. Pass a dict such as {{"right": total}}.')
    is_labelled = isinstance(combiners, Mapping)
    labelled = {str(name): f for name, f in combiners.items()} if isinstance(combiners, Mapping) else {}
    for combiner in (*(labelled.values() if is_labelled else combiners), job.combiner):
        job.replace(combiner=combiner)  # It refuses what cannot be a combiner.
        if combiner not in labelled.values():
            name = "none" if combiner is None else name_of(combiner)
            labelled[f"{name} ({len(labelled) + 1})" if name in labelled else name] = combiner
    return labelled


def stops_by_knob(knobs: Knobs | None, config: Config) -> dict[str, list[Any] | None]:
    """By name, each control to show. None stands for its usual stops."""
    if knobs is None:
        in_use = [name for name in RARER_KNOBS if getattr(config, name) != getattr(DEFAULT_CONFIG, name)]
        return dict.fromkeys([*USUAL_KNOBS, *in_use, *OTHER_PARTS])
    stops: dict[str, list[Any] | None] = {}
    for name in [knobs] if isinstance(knobs, str) else knobs:
        if name not in KNOBS:
            raise SimulatorError(f"There is no knob {brief(name)}. Use: {', '.join(KNOBS)}.")
        given = knobs[name] if isinstance(knobs, Mapping) else None
        listed = list(islice(given, MOST_STOPS + 1)) if isinstance(given, Iterable) else []
        if given is not None and not 0 < len(listed) <= MOST_STOPS:
            raise SimulatorError(f"The stops of {name} are {brief(given)}. List from 1 to {MOST_STOPS:,}.")
        stops[name] = listed or None
    if {"map_tasks", "split_bytes"} <= stops.keys():
        raise SimulatorError("The knobs map_tasks and split_bytes move the same setting. Keep one.")
    return stops
