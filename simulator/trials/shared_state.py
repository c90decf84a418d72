"""Does a task need what another task left behind?

On a cluster, tasks share no variables and no files. A job that counts on them is right only as one program.
"""

from collections.abc import Sequence, Sized
from dataclasses import replace
from typing import Any, NamedTuple

from ..config import Config
from ..errors import FunctionError
from ..files.inputs import InputFile
from ..job import Job, Pair, variables_of
from ..usercode.isolation import Changes, File, TaskId, under
from ..usercode.reach import UNSET, Variable
from ..wording import brief
from . import replay
from .replay import Outcome, agree, outcome_of

Left = dict[Variable | File, Any]


class LeftBehind(NamedTuple):
    name: str
    is_file: bool
    at_first: str
    """What each task finds in it, such as "empty"."""
    writers: list[TaskId]
    """The tasks that change it."""
    alone: Outcome
    as_one_program: list[Pair]


def left_behind(job: Job, files: Sequence[InputFile], config: Config) -> LeftBehind | None:
    """A variable or file that one task changes, and that decides the answer of a task which only reads it.

    So a cache is lawful, since it decides nothing. So is state that each task builds for itself.
    """
    return variables_of(job).during(lambda: _left_behind(job, files, config))


def _left_behind(job: Job, files: Sequence[InputFile], config: Config) -> LeftBehind | None:
    def attempt(inputs: Sequence[InputFile], config: Config, **conditions: Any) -> Outcome:
        with under(**conditions):
            return outcome_of(replay.attempt(job, inputs, config))

    changes: Changes = {}
    alone = attempt(files, config, changes=changes)
    if not changes:
        return None
    shared = attempt(files, config, one_program=True)
    if isinstance(shared, FunctionError) or agree(alone, shared):
        return None
    # A mapper that emits its tally at the end, and found nothing to add, would only emit another's again.
    one_file = replace(
        files[0], data=b"".join(file.data.removesuffix(b"\n") + b"\n" for file in files if file.data)
    )
    if agree(alone, attempt([one_file], Config(reducers=config.reducers, api=config.api), one_program=True)):
        return None
    for left, writers in changes.items():
        if not agree(attempt(files, config, one_program=True, withheld={left: writers}), shared):
            at_first = "not written" if isinstance(left, File) else _in_words(left.get())
            return LeftBehind(left.name, isinstance(left, File), at_first, writers, alone, shared)
    return None


def left_for(job: Job, files: Sequence[InputFile], config: Config, left: Left) -> Left:
    """Of the variables that a chain's earlier steps left, those which this step does not fill for itself."""
    changes = Changes()
    if left:
        with under(changes=changes):
            replay.attempt(job, files, config)
    return {one: value for one, value in left.items() if isinstance(one, Variable) and one not in changes}


def left_by(job: Job, files: Sequence[InputFile], config: Config) -> Left:
    """What a step would leave for later ones, if its tasks were one program."""
    left = Left()
    with under(one_program=True, left=left):
        replay.attempt(job, files, config)
    return left


def _in_words(value: Any) -> str:
    if value is UNSET:
        return "not set"
    return "empty" if isinstance(value, Sized) and not len(value) else brief(value)
