"""The runner that `combiner-lab mrjob` gives to a job. mrjob finds the input and prints the output."""

import logging
import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from mrjob.job import MRJob
from mrjob.protocol import TextValueProtocol
from mrjob.util import to_lines

from ..chain import Step, naming_step, step_name
from ..counters import GroupedName
from ..errors import SimulatorError
from ..files.inputs import InputFile
from ..files.parts import refuse_existing, write_folder
from ..limits import DEFAULT_LIMITS
from ..mrjobs.launcher import Launcher
from ..simulation import simulate
from .streaming import notes, paths

log = logging.getLogger("mrjob.simulator")


class SimulatedRunner(Launcher):
    def __init__(self, job: MRJob, options: Namespace) -> None:
        super().__init__(job)
        self._ours = options
        self._output_dir: str = job.options.output_dir or os.path.join(self._scratch, "output")

    def _run(self) -> None:
        files = list(self._input_files())
        steps = [Step(*step) for step in self.chain(gives_values=bool(self._ours.check or self._ours.html))]
        if self._ours.buffer_bytes is not None:
            steps = [Step(job, config.replace(buffer_bytes=self._ours.buffer_bytes)) for job, config in steps]
        if self._ours.html:
            paths.check_html(self._ours.html, [file.path for file in files if file.path])
        refuse_existing(self._output_dir)
        for note in dict.fromkeys(self._notes()):
            log.warning(f"Note: {note}")
        if self._ours.check:
            self._check(steps, files)
        for number, (job, config) in enumerate(steps):
            is_shown = bool(self._ours.html) and number == len(steps) - 1
            with naming_step(number, len(steps)):
                run = simulate(job, files, config, trace=is_shown)
            if not self._ours.check:
                log.info(f"{step_name(number, len(steps))} is done. {run.counters}")
            self._counters.append(own := dict[str, dict[str, int]]())
            for name, total in run.counters.items():
                if isinstance(name, GroupedName):
                    own.setdefault(name.group, {})[name.shown] = total
            files = run.part_files()
        write_folder(self._output_dir, run.part_lines())
        if self._ours.html:
            run.to_html(self._ours.html)
            log.info(f"Wrote {self._ours.html}.")

    def _check(self, steps: list[Step], files: list[InputFile]) -> None:
        from ..teaching.checker import check_job  # A plain run need not wait for these.
        from .streaming.check import report

        jobs, configs = zip(*steps)
        verdict = check_job(jobs, files, config=configs, allow=self._ours.allow)
        watch = "" if self._ours.html else " To watch it, add --html FILE."
        status = report(verdict, lambda case: f"Its settings are {case.config}.{watch}")
        if self._ours.html and verdict.findings:
            verdict.to_html(self._ours.html)
            log.info(f"Wrote {self._ours.html}.")
        if status:
            raise SystemExit(status)

    def cat_output(self) -> Iterator[bytes]:
        """In the reducers' order. mrjob's own goes by the file system's."""
        return (part.read_bytes() for part in sorted(Path(self._output_dir).glob("part-*")))

    def _check_input_path(self, path: str) -> None:
        if path != "-" and not self.fs.exists(path):
            raise SimulatorError(
                f"The input {path} does not exist. A relative path starts from {Path.cwd()}."
            )

    def _input_files(self) -> Iterator[InputFile]:
        if "-" in self._input_paths:
            log.info("Reading standard input.")
        for path in (Path(name) for given in self._get_input_paths() for name in sorted(self.fs.ls(given))):
            if path.name.startswith(("_", ".")) and str(path) not in self._input_paths:
                continue  # Hadoop skips _SUCCESS, .DS_Store and their like.
            DEFAULT_LIMITS.enforce("input_bytes", path.stat().st_size, "Bytes of input", "Use a part of it.")
            data = b"".join(self.fs._cat_file(str(path)))
            if not data.isascii():  # mrjob takes a line that is not UTF-8 for Latin-1.
                data = "".join(TextValueProtocol().read(line)[1] for line in to_lines(iter([data]))).encode()
            yield InputFile(path.name, data, path)

    def _notes(self) -> Iterator[str]:
        for number, step in enumerate(self._get_steps()):
            properties, job = self.streaming_job(number)
            yield from notes.on_properties(
                properties, job.replace(combiner=None) if self._sort_values else job
            )
            if "combiner" in step and "reducer" not in step:
                yield "Hadoop runs no combiner in a step with no reducer, although mrjob's own runner does."
            elif "combiner" in step and self._sort_values:
                yield "On Hadoop, SORT_VALUES does not sort the values that a combiner has emitted."
