"""Combiner Lab: what Hadoop really does between map and reduce."""

from importlib import import_module
from typing import Any

from .config import Config
from .counters import Counters, increment_counter
from .errors import DiskFull, FunctionError, LimitExceeded, SimulatorError, WrongType
from .job import Job
from .limits import Limits
from .run import Run
from .simulation import simulate
from .usercode.commands import Command
from .usercode.functions import input_file

# Loaded on first use, so that `import simulator` does not wait for pandas, matplotlib or the widgets.
_LAZY = {
    "Player": "views.player",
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


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
