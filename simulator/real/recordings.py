"""Results saved as JSON, so that a lesson can show them where Hadoop and Spark are not installed."""

import json
import os
from ast import literal_eval
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..config import Config
from ..counters import Counters
from ..errors import SimulatorError
from ..files.saving import save
from ..job import Pair
from ..wording import brief
from .result import HadoopRun


class RecordedPairs(list[Pair]):
    """Pairs that were collected from Spark."""

    recorded = True

    def __repr__(self) -> str:
        return f"{super().__repr__()}  # Recorded earlier on Spark, not run just now."


def save_recording(result: HadoopRun | list[Pair], path: str | os.PathLike[str]) -> None:
    """Save a real result as JSON, so that it can be shown on a computer that has no Java.

    Args:
        result: What `run_on_hadoop` returned, or a list of pairs that you collected from Spark.
        path: The file to write.

    Examples:
        >>> from simulator.real import load_recording, save_recording
        >>> save_recording([("the", 6)], "counts.json")
        >>> dict(load_recording("counts.json"))
        {'the': 6}
    """
    if isinstance(result, HadoopRun):
        recording: dict[str, Any] = {
            "hadoop": result.version,
            "config": asdict(result.config),
            "output": list(map(_literal, result.output)),
            "counters": {"map": result.counters.map_side, "reduce": result.counters.reduce_side},
            "log": result.log.split("\n"),
        }
    elif isinstance(result, list):
        recording = {"output": list(map(_literal, result))}
    else:
        raise SimulatorError(f"Cannot record {brief(result)}. Pass a Hadoop run, or an RDD's .collect().")
    save(path, (json.dumps(recording, indent=1) + "\n").encode())


def load_recording(path: str | os.PathLike[str]) -> HadoopRun | RecordedPairs:
    """Load a result that `save_recording` saved. Wherever it is shown, it says that it is a recording.

    Args:
        path: The file to read.

    Examples:
        >>> from simulator.real import load_recording, save_recording
        >>> save_recording([("the", 6)], "counts.json")
        >>> load_recording("counts.json")
        [('the', 6)]  # Recorded earlier on Spark, not run just now.
    """
    try:
        recording = json.loads(Path(path).expanduser().read_bytes())
        output = list(map(literal_eval, recording["output"]))
        if "hadoop" not in recording:
            return RecordedPairs(output)
        config, sides = Config(**recording["config"]), recording["counters"]
        counters = Counters(sides["map"], sides["reduce"], map_only=config.reducers == 0)
        return HadoopRun(
            output, counters, "\n".join(recording["log"]), config, recording["hadoop"], recorded=True
        )
    except (OSError, ValueError, SyntaxError, LookupError, TypeError) as error:
        raise SimulatorError(
            f"Cannot load {os.fspath(path)} ({type(error).__name__}: {error}). "
            "Name a file that save_recording wrote."
        ) from None


def _literal(pair: Pair) -> str:
    """Python's spelling, because JSON's would turn tuples into lists and has no sets."""
    try:
        literal_eval(spelling := repr(pair))
    except (ValueError, SyntaxError):
        raise SimulatorError(
            f"Cannot record {brief(pair)}. Emit only str, bool, None, finite numbers, and plain tuples, "
            "lists, sets and dicts of those."
        ) from None
    return spelling
