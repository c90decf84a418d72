"""The instructor's exercise, and how a student's files become a job for it."""

import shutil
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import chdir
from dataclasses import replace
from filecmp import cmp
from functools import cache
from itertools import chain
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from ...chain import Step
from ...errors import SimulatorError
from ...teaching.exercises import Exercise
from ...teaching.exercises.marker import with_commands
from ...trials.replay import quietly
from ...usercode.commands import Command
from ...usercode.processes import script_in, words_of
from ...usercode.signatures import METHODS
from ...usercode.time_limit import OutOfTime, each_run_within, limited
from .submissions import Sent, files_in, unzipped

IMPORT_SECONDS = 10
"""On a busy computer, a library such as mrjob or pandas takes seconds to load."""


class Unclear(SimulatorError):
    """It is not clear which of a student's files to mark, so the mark is left empty."""


class Assignment:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise SimulatorError(f"There is no file {path}.")
        sys.path.insert(0, str(path.parent))
        with chdir(path.parent), quietly():
            exercise = _variables_of(path, "exercise").get("exercise")
            if not isinstance(exercise, Exercise):
                raise SimulatorError(f"{path.name} defines no exercise. Write: exercise = Exercise(...)")
            self.exercise, self.marker = exercise, exercise.marker
            self.marker.prepare()
        sys.path.remove(str(path.parent))
        commands = [getattr(step.job, role) for step in self.marker.steps for role in METHODS]
        self.scripts = [script for command in commands if (script := _script_of(command))]
        """The reference's. Each student sends files of the same names."""
        inputs = [[file.path for file in given.reference.files if file.path] for given in self.marker.given]
        code = self.scripts or [path]
        text = "".join([*map(str, commands), *(file.read_text(errors="replace") for file in code)])
        beside = {file for script in code for file in script.parent.iterdir() if file.is_file()}
        self._data = {file for file in beside if file.name in text and file.suffix != ".py"}
        """The files that the reference names, such as a list of stop words."""
        self.sources = [path, *self.scripts, *self._data, *chain(*inputs)]
        self._data -= {*self.scripts, *chain(*inputs[1:])}

    def steps_from(self, sent: Sequence[Sent], folder: Path) -> tuple[list[Step], str]:
        """A student's job, and what it lacks. Their files go to `folder`, with the reference's data files."""
        files = self._latest(list(_with_zips_opened(sent, folder.parent)))
        for name, path in ({file.name: file for file in self._data} | files).items():
            shutil.copy(path, folder / name)
        if self.scripts:
            lack = self._lack(files)
            return self._same_commands(folder, lack), lack
        has = f"The submission has {', '.join(files) or 'no files'}."
        programs = [name for name in files if name.endswith(".py")]
        if len(programs) != 1:
            raise (Unclear if programs else SimulatorError)(f"There must be exactly one .py file. {has}")
        with each_run_within(self.marker.seconds + IMPORT_SECONDS), limited():
            variables = _variables_of(folder / programs[0], "submission")
        return self.exercise.steps_of(_job_among(variables, programs[0])), ""

    def _latest(self, sent: Sequence[Sent]) -> dict[str, Path]:
        """Letter case does not count in the name of a script that was asked for."""
        asked, latest = {script.name.lower(): script.name for script in self.scripts}, dict[str, Sent]()
        for file in sorted(sent, key=lambda file: -file.version):
            name = asked.get(file.name.lower(), file.name)
            other = latest.setdefault(name, file)
            is_code = name in asked.values() or name.endswith(".py")
            if is_code and other.version == file.version and not cmp(other.path, file.path, shallow=False):
                raise Unclear(f"The submission has two different files named {name}.")
        return {name: latest[name].path for name in sorted(latest)}

    def _lack(self, files: Collection[str]) -> str:
        asked = sorted({script.name for script in self.scripts})
        missing = ", ".join(name for name in asked if name not in files)
        others = ", ".join(name for name in files if name not in asked)
        unused = f" These files were handed in, but no command runs them: {others}." if others else ""
        return f"These files were expected, but are missing: {missing}.{unused}" if missing else ""

    def _same_commands(self, folder: Path, lack: str) -> list[Step]:
        def lacks(part: object) -> bool:
            script = _script_of(part)
            return script is not None and not (folder / script.name).exists()

        def theirs(command: Command) -> Command:
            line = command.line
            for word in words_of(line):  # The reference may name its script by a path.
                if Path(command.folder, word) == _script_of(command):
                    line = line.replace(word, Path(word).name)
            return replace(command, line=line, folder=folder)

        steps = []
        for job, config in self.marker.steps:
            if lacks(job.mapper) or lacks(job.reducer):
                raise SimulatorError(f"The job cannot run. {lack}")
            steps.append(Step(job.replace(combiner=None) if lacks(job.combiner) else job, config))
        return with_commands(steps, theirs)


load_assignment = cache(Assignment)
"""A process that was forked has its parent's. One that was started afresh, as on Windows, makes its own."""


def _script_of(part: object) -> Path | None:
    return script_in(part.line, part.folder) if isinstance(part, Command) else None


def _with_zips_opened(sent: Sequence[Sent], folder: Path) -> Iterator[Sent]:
    for number, file in enumerate(sent):
        is_zip = file.name.lower().endswith(".zip")
        yield from files_in(unzipped(file.path, folder / f"zip-{number}"), file.version) if is_zip else [file]


def _variables_of(path: Path, name: str) -> dict[str, Any]:
    """What the file defines when it is imported under this name."""
    sys.modules[name] = module = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except OutOfTime:
        raise SimulatorError(f"{path.name} was stopped at the time limit while it was imported.") from None
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f" on line {lines[-1]}" if lines else ""
        raise SimulatorError(f"{path.name} stops{where} with {type(error).__name__}: {error}") from None
    return vars(module)


def _job_among(variables: dict[str, Any], name: str) -> Any:
    own = [one for one in variables.values() if isinstance(one, type) and one.__module__ == "submission"]
    classes = [one for one in own if "MRJob" in (base.__name__ for base in one.__mro__[1:])]
    if "job" in variables or len(classes) == 1:
        return variables["job"] if "job" in variables else classes[0]
    if classes:
        raise Unclear(f"{name} has several mrjob classes. Name the one to mark with: job = TheClass")
    raise SimulatorError(f"{name} defines neither job nor an mrjob class. End it with job = Job(...).")
