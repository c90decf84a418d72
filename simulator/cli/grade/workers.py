"""Marks each student in a process and a folder of their own, so that a mishap costs only that student."""

from __future__ import annotations

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from multiprocessing.connection import Connection, wait
from pathlib import Path
from time import perf_counter
from typing import Any

import psutil

from ...errors import SimulatorError
from ...teaching.exercises.marker import EXAMPLE, Fault
from ...teaching.feedback import Mistake
from ...usercode.time_limit import MAY_EXIT
from .assignment import Assignment, Unclear, load_assignment
from .submissions import Sent

MEMORY_BYTES, LOOK_SECONDS = 1_000_000_000, 0.25
"""For one student's process and its scripts, beyond what the command itself holds."""
UNCLEAR, MISSING, FINISHED = "unclear", "missing", "finished"
TOO_LARGE = f"The job was stopped, because it took more than {MEMORY_BYTES / 1e9:g} GB of memory."
DIED = "The job ended Python itself, or ran past the time limit inside a single call."

Faults = dict[str, Fault | None]
"""For each criterion that was tried, or else for UNCLEAR. A job that ran without a file also has MISSING."""


def marked(
    exercise: Path, students: Mapping[str, Sequence[Sent]], scratch: Path, at_once: int
) -> Generator[tuple[str, Faults], None, None]:
    """In the order in which they finish."""
    waiting, running = list(students)[::-1], dict[str, _Worker]()
    most_memory = psutil.Process().memory_info().rss + MEMORY_BYTES
    try:
        while waiting or running:
            while waiting and len(running) < at_once:
                student = waiting.pop()
                running[student] = _Worker(exercise, students[student], Path(tempfile.mkdtemp(dir=scratch)))
            wait([worker.pipe for worker in running.values()], LOOK_SECONDS)
            for student, worker in list(running.items()):
                if worker.has_ended(most_memory):
                    worker.close()
                    yield student, running.pop(student).faults
    finally:
        for worker in running.values():
            worker.close()


class _Worker:
    def __init__(self, exercise: Path, sent: Sequence[Sent], folder: Path) -> None:
        # A fork starts at once, and has the reference's runs. Only on Linux is it safe.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        self.pipe, theirs = context.Pipe(duplex=False)
        self._process = context.Process(target=_mark, args=(exercise, sent, folder, theirs))
        self._process.start()
        theirs.close()
        self.faults: Faults = {}
        self._criteria = load_assignment(exercise).marker.criteria
        self._folder, self._looked = folder, perf_counter()

    def has_ended(self, most_memory: int) -> bool:
        try:
            while self.pipe.poll():
                if (message := self.pipe.recv()) == FINISHED:
                    return True
                self.faults.update([message])
        except (EOFError, OSError):
            return self._lose(DIED)
        return self._memory() > most_memory and self._lose(TOO_LARGE)

    def close(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self._process.join()
        self.pipe.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _lose(self, why: str) -> bool:
        """The criterion that was being tried."""
        self.faults[next((one for one in self._criteria if one not in self.faults), EXAMPLE)] = Fault(why)
        return True

    def _memory(self) -> int:
        """0 if it was looked at a moment ago, since finding its scripts is slow."""
        used = 0
        if perf_counter() - self._looked > LOOK_SECONDS:
            self._looked = perf_counter()
            for process in self._family():
                with suppress(psutil.Error):
                    used += process.memory_info().rss
        return used

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            return [process, *process.children(recursive=True)]
        return []


def _mark(exercise: Path, sent: Sequence[Sent], folder: Path, pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command ends its workers itself.
    nowhere = open(os.devnull, "r+", encoding="utf-8", errors="replace")  # noqa: SIM115
    sys.stdin = sys.stdout = sys.stderr = nowhere
    for stream in 0, 1, 2:
        os.dup2(nowhere.fileno(), stream)
    tempfile.tempdir = str(folder)  # So that a process that is killed leaves nothing behind.
    MAY_EXIT.set(True)
    try:
        for point in _points(load_assignment(exercise), sent, folder / "job"):
            pipe.send(point)
    except Exception as error:  # Such as a file that cannot be read. It need not be the student's fault.
        pipe.send((UNCLEAR, Fault("The marking failed.", f"The marking failed with {error!r}.")))
    pipe.send(FINISHED)


def _points(assignment: Assignment, sent: Sequence[Sent], folder: Path) -> Iterable[tuple[str, Fault | None]]:
    folder.mkdir()
    os.chdir(folder)
    try:
        steps, lack = assignment.steps_from(sent, folder)
    except (SimulatorError, Mistake) as error:
        return [(UNCLEAR if isinstance(error, Unclear) else EXAMPLE, Fault(str(error)))]
    return chain([(MISSING, Fault(lack))] if lack else [], assignment.marker.faults(steps))
