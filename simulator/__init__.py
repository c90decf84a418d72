"""Combiner Lab: what Hadoop really does between map and reduce.

Describe a job with `Job`, run it with `simulate`, and ask `check_job` whether it would work on a cluster.

>>> from simulator import Job, simulate
>>> from simulator.teaching.examples import total, words
>>> simulate(Job(mapper=words, reducer=total), "to be or not to be").output
[('be', 2), ('not', 1), ('or', 1), ('to', 2)]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .config import Config
from .counters import Counters, increment_counter
from .errors import DiskFull, FunctionError, LimitExceeded, SimulatorError, WrongType
from .job import Job
from .limits import Limits
from .run import Run
from .simulation import simulate
from .usercode.commands import Command
from .usercode.functions import input_file

if TYPE_CHECKING:  # For editors and type checkers, which cannot follow `_LAZY`.
    from .files.tables import read_table as read_table
    from .lab import Lab as Lab
    from .real.hadoop import run_on_hadoop as run_on_hadoop
    from .real.spark import run_on_spark as run_on_spark
    from .teaching.checker import check_combiner as check_combiner
    from .teaching.checker import check_job as check_job
    from .teaching.counters.dumps import read_counters as read_counters
    from .views.comparison import compare as compare
    from .views.counter_table import explain_counters as explain_counters
    from .views.key.figure import lineage_figure as lineage_figure
    from .views.player import Stop as Stop
    from .views.player.widget import Player as Player
    from .views.spill_table import keys_by_spill as keys_by_spill
    from .views.sweep import sweep as sweep

# Loaded on first use, so that `import simulator` does not wait for pandas, matplotlib or the widgets.
_LAZY = {
    "Player": "views.player.widget",
    "Stop": "views.player",
    "Lab": "lab",
    "compare": "views.comparison",
    "explain_counters": "views.counter_table",
    "keys_by_spill": "views.spill_table",
    "lineage_figure": "views.key.figure",
    "sweep": "views.sweep",
    "read_table": "files.tables",
    "check_job": "teaching.checker",
    "check_combiner": "teaching.checker",
    "read_counters": "teaching.counters.dumps",
    "run_on_hadoop": "real.hadoop",
    "run_on_spark": "real.spark",
}

__all__ = [
    "Command",
    "Config",
    "Counters",
    "DiskFull",
    "FunctionError",
    "Job",
    "LimitExceeded",
    "Limits",
    "Run",
    "SimulatorError",
    "WrongType",
    "increment_counter",
    "input_file",
    "simulate",
]
__all__ += list(_LAZY)


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_LAZY[name]}", __name__), name)
