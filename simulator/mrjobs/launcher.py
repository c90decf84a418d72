"""Turns an MRJob into jobs, by way of the Streaming commands that mrjob would send to Hadoop."""

import logging
import shutil
import weakref
from copy import copy
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from mrjob.inline import InlineMRJobRunner
from mrjob.job import MRJob

from ..config import Config
from ..errors import SimulatorError
from ..job import Job
from ..streaming.arguments import parse
from ..streaming.jobs import job_of
from ..streaming.properties import MAPS, Properties
from ..usercode.commands import Command
from ..usercode.signatures import METHODS
from ..usercode.tracebacks import name_of
from .process import replacing
from .substep import Substep


class Launcher(InlineMRJobRunner):  # type: ignore[misc]
    """mrjob's own runner, which gathers the job's options, settings and files."""

    def __init__(self, job: MRJob, **changes: Any) -> None:
        script = _script_of(job)
        self._job = job = copy(job)
        job.mr_job_script = lambda: script
        job._runner_class = lambda: InlineMRJobRunner
        self._scratch = mkdtemp(prefix="combiner-lab-")
        weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        settings = job._runner_kwargs() | {"mr_job_script": None, "local_tmp_dir": self._scratch} | changes
        if not settings["steps"]:
            raise SimulatorError(
                f"{type(job).__name__} has no steps. Give it a mapper, a reducer or steps()."
            )
        for name in "setup", "hadoop_input_format", "hadoop_output_format":
            if settings.get(name):
                _refuse("--setup" if name == "setup" else name.upper())
        del settings["partitioner"]  # It would warn that it ignores this.
        with replacing(logging.getLogger("mrjob.conf"), disabled=True):  # It speaks of the inline runner.
            super().__init__(**settings)
        self._partitioner = job.partitioner() or self._sort_values_partitioner()

    def _check_step(self, step: dict[str, Any], number: int) -> None:
        if step["type"] != "streaming":
            _refuse(type(self._job.steps()[number]).__name__)
        for name in (f"{role}_{kind}" for role in METHODS for kind in ("cmd", "pre_filter", "raw")):
            if self._job.steps()[number]._steps.get(name):
                _refuse(name)

    def chain(self, gives_values: bool = True) -> list[tuple[Job, Config]]:
        try:
            self._create_dir_archives()
            self._create_dist_cache_dir(0)
        except OSError as error:
            raise SimulatorError(
                f"Cannot send {error.filename} along with the job: {error.strerror}. "
                "A name in FILES starts from the job's own folder, and one in an option from the present one."
            ) from None
        self._gives_values = gives_values
        return [self._step(number) for number in range(self._num_steps())]

    def streaming_job(self, number: int) -> tuple[Properties, Job]:
        """The step as Hadoop sees it: commands, and properties."""
        step, words = self._get_step(number), ["-input", "input", "-output", "output", "-mapper", "cat"]
        words += [word for role in METHODS if role in step for word in (f"-{role}", "cat")]
        words += [] if "reducer" in step else ["-numReduceTasks", "0"]
        words += ["-partitioner", self._partitioner] if self._partitioner else []
        options = parse(words)
        options.D = [f"{name}={value}" for name, value in self._jobconf_for_step(number).items()]
        options.cmdenv = [f"{name}={value}" for name, value in self._cmdenv().items()]
        properties = Properties(options)
        properties.pop(MAPS, None)  # It is only a wish, and mrjob's own runner ignores it too.
        folder = Path(self._dist_cache_dir(0))
        return properties, job_of(options, properties, folder, properties.config(0).reducers)

    def _step(self, number: int) -> tuple[Job, Config]:
        properties, job = self.streaming_job(number)
        commands = {role: command for role in METHODS if (command := getattr(job, role))}
        parts = {role: self._substep(number, role, commands) for role in commands}
        return job.replace(**parts), properties.config(0)

    def _substep(self, number: int, role: str, commands: dict[str, Command]) -> type[Substep]:
        job, step, main = self._job, self._job.steps()[number], METHODS[role]
        names = {"setup": f"{role}_init", main: role, "cleanup": f"{role}_final"}
        is_script = role in self._get_step(number)  # If not, mrjob gives Hadoop cat.
        methods = {ours: step[theirs] for ours, theirs in names.items() if is_script and step[theirs]}
        sorts_values = role != "mapper" and commands["mapper"].key_fields > 1
        if sorts_values:
            methods.setdefault("cleanup", methods[main])
        attributes = {
            "job_class": type(job),
            "options": job.arg_parser.parse_args(self._args_for_task(number, role)),
            "stage": role,
            "command": commands[role],
            "methods": methods,
            "read": job.pick_protocols(number, role)[0] if is_script else None,
            "ends_step": role == ("reducer" if "reducer" in commands else "mapper"),
            "gives_values": self._gives_values,
            "sorts_values": sorts_values,
            "launcher": self,  # The files last as long as it does.
        }
        return type(name_of(methods.get(main, "cat")), (Substep,), attributes | {"__module__": __name__})


def chain_of(job: MRJob | type[MRJob]) -> list[tuple[Job, Config]]:
    """A class has no options. An instance has those that it was made with."""
    return Launcher(job([]) if isinstance(job, type) else job, conf_paths=[]).chain()


def _script_of(job: MRJob) -> str:
    """FILES are found beside the job's file. A class in a notebook has none."""
    try:
        return job.mr_job_script() or "job.py"
    except OSError:
        return "job.py"


def _refuse(feature: str) -> None:
    raise SimulatorError(
        f"This job uses {feature}, which the simulator does not model. It runs MRSteps whose mappers, "
        "combiners and reducers are Python methods that take lines of text. Try this job on Hadoop itself."
    )
