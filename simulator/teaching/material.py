"""The lessons' larger inputs, their measurements, and their results from real Hadoop and Spark."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import SimulatorError
from ..real import load_recording, missing
from ..real.spark import local_spark
from ..run import Run
from ..trace.events import Fetch

DATA = Path(__file__).parent / "data"

BOOK = DATA / "moby-dick.txt"
"""Chapters 1 to 16 of Herman Melville's Moby-Dick (1851, public domain), a paragraph to a line."""


def book_words(offset: int, line: str) -> Iterator[tuple[str, int]]:
    for word in re.findall("[a-z]+", line.lower()):
        yield word, 1


def reducer_loads(run: Run) -> list[int]:
    """How many records each reducer was sent.

    Args:
        run: What `simulate` returned.

    Examples:
        >>> from simulator import Config, Job, simulate
        >>> from simulator.teaching import FABLE, reducer_loads
        >>> from simulator.teaching.examples import total, words
        >>> reducer_loads(simulate(Job(words, total), FABLE, Config(reducers=3)))
        [4, 11, 2]
    """
    loads = [0] * run.config.reducers
    for _, event in run.trace.milestones():
        if isinstance(event, Fetch):
            loads[event.task] += event.segment.records
    return loads


def recorded(name: str) -> Any:
    """What a lesson's cell gave where Hadoop and Spark were installed.

    Args:
        name: The name of one of the lessons' recordings, as a cell of lesson 7 has it.

    Examples:
        >>> from simulator.teaching import recorded
        >>> recorded("hadoop").label
        'Hadoop 3.5.0 (recorded)'
    """
    name = {"spark-mended": "spark-fixed"}.get(name, name)  # Students' saved lessons use the first name.
    return load_recording(DATA / f"{name}.json")


_spark = cache(local_spark)  # Starting it takes seconds, so a lesson's cells share one.


def on_spark(steps: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
    """Print and return what `steps(spark)` finds. With no Spark, use lesson 11's recording of that name."""
    if not missing():
        results, origin = steps(_spark()), "Run on Spark just now."
    elif results := dict(recorded("spark-lesson-11")).get(steps.__name__, {}):
        origin = "Recorded on Spark from the lesson's own code, not run just now."
    else:
        raise SimulatorError(f"The lesson has no recording of {steps.__name__}. {missing()}")
    print(*(f"{label}: {result}" for label, result in results.items()), f"({origin})", sep="\n")
    return results
