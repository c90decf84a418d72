"""The same Job on any Spark. This file runs on the driver, and spark_tasks.py on the executors."""

from __future__ import annotations

import dis
import inspect
import os
import sys
from collections import Counter
from itertools import accumulate
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast
from zipfile import ZipFile

from ..config import Config
from ..errors import SimulatorError
from ..job import Job, Pair
from ..simulation import check_arguments
from ..wording import brief
from .installation import require_installation
from .spark_tasks import NO_LIMITS, AddCounters, Tasks, partition_bytes

if TYPE_CHECKING:
    from pyspark import RDD, SparkContext

PACKAGE = Path(__file__).parent.parent


def run_on_spark(job: Job, lines: RDD[str], reducers: int | None = None) -> RDD[Pair]:
    """Run a job on Spark, for data that is too large for the simulator.

    Args:
        job: A `Job` of functions or classes.
        lines: An RDD of the input's lines.
        reducers: The number of reducers. By default there is one for each partition of `lines`, or none
            if the job has no reducer.

    Returns:
        An RDD of the job's results, with a partition for each reducer. Once an action such as `collect`
        has run, its `user_counters.value` holds the job's own counters.

    Examples:
        >>> from simulator import Job, run_on_spark
        >>> from simulator.real.spark import local_spark
        >>> from simulator.teaching.examples import total, words
        >>> with local_spark() as spark:
        ...     sorted(run_on_spark(Job(words, total), spark.parallelize(["to be", "to"])).collect())
        [('be', 1), ('to', 2)]
    """
    _check_rdd(lines)
    if reducers is None:
        reducers = max(1, lines.getNumPartitions()) if getattr(job, "reducer", None) else 0
    check_arguments(job, Config(reducers=reducers), NO_LIMITS)
    if job.is_streaming:
        raise SimulatorError(
            "run_on_spark cannot run a Command, since Spark's executors need not have its script. "
            "Use simulate or run_on_hadoop, or Spark's own lines.pipe(command)."
        )
    _ship_package(lines.context)
    counters = lines.context.accumulator(Counter[str](), cast(Any, AddCounters()))
    tasks = Tasks(job, int(reducers), _starting_offsets(job, lines), counters)
    if reducers:
        records = lines.mapPartitionsWithIndex(tasks.map_and_combine)
        shuffled = records.repartitionAndSortWithinPartitions(tasks.reducers, itemgetter(0))
        pairs = shuffled.mapPartitionsWithIndex(tasks.reduce)
    else:
        pairs = lines.mapPartitionsWithIndex(tasks.map_only)
    vars(pairs)["user_counters"] = counters
    return pairs


def local_spark(master: str = "local[2]") -> SparkContext:
    """Spark on this computer alone, on loopback and with no web page: `with local_spark() as spark:`."""
    require_installation()
    from pyspark import SparkConf, SparkContext

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = [
        ("spark.driver.host", "127.0.0.1"),
        ("spark.ui.enabled", "false"),
        ("spark.ui.showConsoleProgress", "false"),
        ("spark.log.level", "OFF"),  # A task's error still comes back as an exception.
    ]
    context = SparkContext(master, "Combiner Lab", conf=SparkConf().setAll(settings))
    context.pythonExec = os.environ.get("PYSPARK_PYTHON", sys.executable)
    return context


def _check_rdd(lines: object) -> None:
    """Whoever holds an RDD has a working Spark, however it was installed."""
    if type(lines).__module__.startswith("pyspark.sql.connect"):
        raise SimulatorError(
            "run_on_spark needs an RDD, and Spark Connect has none. "
            "Use a classic Spark session, or local_spark()."
        )
    pyspark = sys.modules.get("pyspark")
    if not (pyspark and isinstance(lines, pyspark.RDD)):
        require_installation()
        raise SimulatorError(
            f"run_on_spark needs an RDD of lines, but got {brief(lines)}. From a SparkContext, make one "
            "with .textFile(path) or .parallelize(text.splitlines())."
        )


def _ship_package(context: SparkContext) -> None:
    """Executors need not have this package. The archive lies in a folder that Spark deletes when it stops."""
    from pyspark import SparkFiles

    path = Path(SparkFiles.getRootDirectory(), "to-ship", "combiner_lab.zip")
    if not Path(SparkFiles.get(path.name)).exists():
        path.parent.mkdir(exist_ok=True)
        with ZipFile(path, "w", strict_timestamps=False) as archive:
            for source in PACKAGE.rglob("*.py"):
                archive.write(source, source.relative_to(PACKAGE.parent))
        context.addPyFile(str(path))


def _starting_offsets(job: Job, lines: RDD[str]) -> list[int] | None:
    """An RDD keeps no offsets. Finding them takes a pass over it, which most mappers can do without."""
    if not _reads_offset(job.mapper):
        return None
    return list(accumulate(lines.mapPartitions(partition_bytes).collect(), initial=0))


def _reads_offset(mapper: Any) -> bool:
    """True unless its code shows that it never mentions that parameter."""
    function = getattr(mapper, "map", None) if inspect.isclass(mapper) else mapper
    if not inspect.isfunction(function) or function.__code__.co_argcount != 2 + inspect.isclass(mapper):
        return True
    offset = function.__code__.co_varnames[function.__code__.co_argcount - 2]
    mentions = (step.argval for step in dis.get_instructions(function))
    return any(offset in (names if isinstance(names, tuple) else [names]) for names in mentions)
