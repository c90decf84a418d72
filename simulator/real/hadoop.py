"""The user's own Python functions, inside real Hadoop's local job runner."""

import gzip
import re
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from ..config import DEFAULT_CONFIG, MIB, Config
from ..engine.ring import SAFETY_GAP, Ring
from ..engine.splits import cut_splits
from ..errors import FunctionError, SimulatorError
from ..files.inputs import VIRTUAL_FOLDER, InputFile, Inputs, load
from ..job import Job
from ..limits import DEFAULT_LIMITS, Limits
from ..simulation import check_arguments
from ..trace.recorder import Recorder
from . import wire
from .hadoop_calls import HadoopCalls
from .jvm import Jvm
from .result import HadoopRun

MOUNT = "viewfs://lab/input/"
"""Where Hadoop sees the scratch folder's inputs, wherever that folder lies."""


def run_on_hadoop(
    job: Job,
    inputs: Inputs,
    config: Config = DEFAULT_CONFIG,
    *,
    pinned: bool = True,
    encoding: str = "utf-8",
    limits: Limits = DEFAULT_LIMITS,
) -> HadoopRun:
    """Run a job on real Hadoop, on this computer. It needs a JDK and the project's extra `real`.

    Args:
        job: A `Job`.
        inputs: The input, as for `simulate`.
        config: Hadoop's settings, as a `Config`.
        pinned: Whether to make the run repeatable, and to allow a buffer of any size. With `False`,
            Hadoop is unmodified.
        encoding: The encoding of the input files.
        limits: How large the job may be, as a `Limits`.

    Returns:
        A result with the job's `output` and `counters`, and Hadoop's own `log`.

    Examples:
        >>> from simulator import Config, Job, run_on_hadoop
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> real = run_on_hadoop(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> dict(real.output)["the"]
        3
    """
    with Hadoop() as hadoop:
        return hadoop.run(job, inputs, config, pinned=pinned, encoding=encoding, limits=limits)


class Hadoop(ExitStack):
    """Keeps Java running from one job to the next: `with Hadoop() as hadoop: hadoop.run(job, text)`."""

    _jvm: Jvm | None = None

    def run(
        self,
        job: Job,
        inputs: Inputs,
        config: Config = DEFAULT_CONFIG,
        *,
        pinned: bool = True,
        encoding: str = "utf-8",
        limits: Limits = DEFAULT_LIMITS,
    ) -> HadoopRun:
        check_arguments(job, config, limits)
        check_settings(config, pinned)
        files = load(inputs, encoding, limits)
        config = job.settings(config)
        cut_splits(files, config, limits)  # Only to refuse too many.
        try:
            if self._jvm is None:
                self.callback(setattr, self, "_jvm", None)
                self._jvm = Jvm(self)
            return _run(self._jvm, job, files, config, pinned, limits)
        except BaseException as error:
            self.close()  # The job is left half done, so the next one gets a new Java.
            if not (isinstance(error, FunctionError) and error.__cause__):
                raise
            original = error.__cause__
            original.add_note(str(error))
        raise original


def check_settings(config: Config, pinned: bool = True) -> None:
    """Refuse what cannot be carried over to Hadoop, and what Hadoop gets wrong."""
    if config.disk_bytes is not None:
        raise SimulatorError("Real Hadoop uses the real disk, which cannot be capped. Leave disk_bytes out.")
    if not pinned and config.buffer_bytes % MIB:
        raise SimulatorError(
            f"buffer_bytes is {config.buffer_bytes:,}, but unmodified Hadoop takes only whole MiB. "
            f"Use a multiple of {MIB:,}, or leave pinned=False out."
        )
    ring = Ring(config)
    if config.reducers and (room := ring.size - ring.soft_limit) < SAFETY_GAP:
        raise SimulatorError(
            f"A {ring.size:,}-byte buffer that spills at {config.spill_percent:g} has {max(room, 0)} bytes "
            f"of room above its soft limit. With under {SAFETY_GAP}, Hadoop itself can corrupt records or "
            "hang. Lower spill_percent, or raise buffer_bytes."
        )


def _run(
    jvm: Jvm, job: Job, files: Sequence[InputFile], config: Config, pinned: bool, limits: Limits
) -> HadoopRun:
    folder = jvm.folder / "tmp" / "input"
    by_uri = _write_inputs(files, folder)
    properties = _properties(config, by_uri) | {
        "fs.viewfs.mounttable.lab.link./input": folder.as_uri(),
        "bridge.pinned": pinned,
        "bridge.buffer.bytes": config.buffer_bytes,
        **{
            f"bridge.{role}": getattr(job, role) is not None
            for role in ("combiner", "partitioner", "grouping", "sort_key")
        },
    }
    input_bytes = sum(len(file.data) for file in files)
    jvm.question()  # It asks for a job.
    jvm.answer(b"".join(wire.text(name) + wire.text(str(value)) for name, value in properties.items()))
    question = jvm.question()  # Java has warmed up by now, so a small job shows no progress bar.
    recorder = Recorder(limits, input_bytes)  # Hadoop counts. This only shows progress and keeps the limits.
    calls = HadoopCalls(job, by_uri, config, recorder.watch)
    with recorder.progress, closing(calls):
        while question[0] != b"done":
            jvm.answer(getattr(calls, question[0].decode())(*question[1:]))
            question = jvm.question()
    jvm.answer(b"")
    shutil.rmtree(folder.parent)
    return HadoopRun(calls.job_output(), calls.job_counters(), jvm.take_log(), config, question[1].decode())


def _write_inputs(files: Sequence[InputFile], folder: Path) -> dict[str, InputFile]:
    """Each gets a URI as long as the simulator's for it, because "Input split bytes" counts the letters."""
    (folder / "none").mkdir(parents=True)
    by_uri = {}
    for number, file in enumerate(files):
        # To Hadoop, other characters can mean a pattern, a hidden file or a compression format.
        name = re.sub(rb"(?!\b\.txt$)[^0-9A-Za-z]", b"-", file.name.encode(errors="replace")).decode()
        name = name[:-3] + ".gz" if file.gzipped else name
        path = f"{number:0{len(VIRTUAL_FOLDER) - len(MOUNT) - 1}}/{name}"
        (folder / path).parent.mkdir()
        (folder / path).write_bytes(gzip.compress(file.data, compresslevel=0) if file.gzipped else file.data)
        by_uri[MOUNT + path] = file
    return by_uri


def _properties(config: Config, uris: Iterable[str]) -> dict[str, object]:
    settings = {
        "buffer_bytes": max(1, config.buffer_bytes // MIB),
        "spill_percent": config.spill_percent,
        "reducers": config.reducers,
        # Java's numbers have a limit. No job can tell a larger setting from these.
        "min_spills_for_combine": min(config.min_spills_for_combine, 2**29),
        "sort_factor": min(config.sort_factor, 2**29),
        "split_bytes": min(config.split_bytes, 2**62),
        "reduce_memory_bytes": min(config.reduce_memory_bytes, 2**62),
    }
    return {config.hadoop_property(name): value for name, value in settings.items()} | {
        "mapred.mapper.new-api": config.api == "new",
        "mapred.reducer.new-api": config.api == "new",
        "mapreduce.input.fileinputformat.split.minsize": settings["split_bytes"],
        "mapreduce.input.fileinputformat.inputdir": ",".join(uris) or MOUNT + "none",
    }
