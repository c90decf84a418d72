"""One example in the lab: its controls, its input, and the run that they ask for."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import fields
from functools import partial
from io import StringIO
from itertools import product
from math import prod
from time import perf_counter
from typing import Any, NamedTuple

from ..config import DEFAULT_CONFIG, Config
from ..errors import DiskFull, SimulatorError
from ..job import Job
from ..limits import Limits
from ..run import Run
from ..simulation import simulate
from ..teaching.examples import Example
from ..views.embedding import pack
from ..views.labels import label
from ..views.player.playback import Playback
from ..views.player.storyboard import Storyboard
from .controls import SCALES, Control, cut_into, knob, label_map_tasks
from .input_panel import InputPanel
from .notebook import Corrections
from .sentences import STOPPED, Sentence, of_error, of_run

RARER_KNOBS = ("reduce_memory_bytes", "api", "disk_bytes")
SMALL_INPUT_BYTES = 20_000
MOST_CARRIED_RUNS, MOST_CARRIED_BYTES, MOST_CARRYING_SECONDS = 60, 400_000, 10


class Result(NamedTuple):
    says: Sentence
    error: BaseException | None = None
    run: Run | None = None
    board: Storyboard | None = None
    note: str = ""
    config: Config | None = None
    """None if the input could not be read."""


class Experiment:
    def __init__(
        self,
        example: Example,
        stops: dict[str, list[Any] | None],
        adds_rarer_knobs: bool,
        encoding: str,
        limits: Limits,
        ring: bool,
    ) -> None:
        self._ring = ring
        self.example, self._limits, config = example, limits, example.config
        self.changed: Callable[[str], None] = lambda name: None
        self.corrected = Corrections([*parts_of(example.job).values(), *example.combiners.values()])
        self.edited: set[str] = set()
        """The controls that the student has used, and "input". The lab fills it in."""
        self.input = InputPanel(example.inputs, encoding, limits, partial(self._tell, "input"))
        names = [name for name in stops if name in SCALES]
        if adds_rarer_knobs:
            names += [name for name in RARER_KNOBS if getattr(config, name) != getattr(DEFAULT_CONFIG, name)]
        if example.job.is_streaming:  # It has no choice of API.
            stops, config = stops | {"api": ["old"]}, example.job.settings(config)
        self.controls = {name: knob(name, stops.get(name), config, self.input.files()) for name in names}
        if "combiner" in stops:
            options = [(label(name, 30), name) for name in example.combiners]
            own = next(name for name, code in example.combiners.items() if code == example.job.combiner)
            self.controls["combiner"] = Control("buttons", "Combiner", options, own)
        for name, control in self.controls.items():
            control.observe(partial(self._tell, name), "value")

    def _tell(self, name: str, _: object = None) -> None:
        self.changed(name)

    def take_over(self, old: Experiment, shows_input: bool) -> None:
        """Keep what the student changed, except where the cell now asks for something else."""
        self.corrected.take_over(old.corrected)
        if "input" in old.edited:
            self.input.take_over(old.input, shows_input)
            self.edited.add("input")
        for name in old.edited & self.controls.keys():
            control, before = self.controls[name], old.controls[name]
            if control.start == before.start and before.value in control.stops:
                control.value = before.value
                self.edited.add(name)

    def apply(self, changes: dict[str, Any], contents: dict[str, bytes]) -> None:
        """A change is named for its control, and holds an index. The text of a box or a file is a content."""
        controls = self.controls | {f"input/{name}": each for name, each in self.input.controls.items()}
        for name, change in changes.items():
            if name == "upload":
                self.input.upload(change["name"], contents[name], change["size"])
            elif name in contents:
                self.input.type(contents[name].decode(), int(name.removeprefix("box/")))
            elif name == "reset":
                for control in self.controls.values():
                    control.value = control.start
            elif name in controls and change < len(controls[name].stops):
                controls[name].index = change

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def job(self, values: dict[str, Any]) -> Job:
        parts = parts_of(self.example.job)
        if "combiner" in values:
            parts["combiner"] = self.example.combiners[values["combiner"]]
        return Job(**{role: self.corrected(part) for role, part in parts.items()})

    def _config(self, values: dict[str, Any]) -> Config:
        settings = {name: value for name, value in values.items() if name in SCALES}
        pieces, files = settings.pop("map_tasks", None), self.input.files()
        config = self.example.config.replace(**settings)
        if pieces is None:
            return config
        label_map_tasks(self.controls["map_tasks"], config, files, self._limits)
        return cut_into(pieces, config, files)

    def result(self, values: dict[str, Any], follow: Any) -> Result:
        """With the controls at these values. Whatever goes wrong, Stop included, is a result too."""
        config = None
        try:
            job, config = self.job(values), self._config(values)
            try:
                run = simulate(job, self.input.files(), config, limits=self._limits)
            except DiskFull as full:
                return Result(
                    of_error(full), full, full.run, *_playable(full.run, follow, self._ring), config
                )
            return Result(of_run(run), None, run, *_playable(run, follow, self._ring), config)
        except BaseException as error:
            return Result(of_error(error, self.example.reads), error, config=config)

    def every_stop(self, follow: Any) -> dict[str, Any] | None:
        """By the controls' indexes, each sentence and storyboard. None if they are too much to carry."""
        stops = [control.stops for control in self.controls.values()]
        if prod(map(len, stops)) > MOST_CARRIED_RUNS or self.input.size > SMALL_INPUT_BYTES:
            return None
        carried, size, deadline = {}, 0, perf_counter() + MOST_CARRYING_SECONDS
        for choice in product(*map(enumerate, stops)):
            with redirect_stdout(StringIO()):  # The job has printed once already.
                result = self.result(dict(zip(self.controls, (value for _, value in choice))), follow)
            size += len(pack(result.board))
            if size > MOST_CARRIED_BYTES or perf_counter() > deadline or result.says == STOPPED:
                return None
            carried[",".join(str(index) for index, _ in choice)] = {
                "says": result.says,
                "board": result.board,
            }
        return carried


def _playable(run: Run, follow: Any, ring: bool) -> tuple[Storyboard, str]:
    playback = Playback(run)
    try:
        return playback.storyboard(follow, start="end", ring=ring, code=True), ""
    except SimulatorError as no_such_key:
        return playback.storyboard(start="end", ring=ring, code=True), str(no_such_key)


def parts_of(job: Job) -> dict[str, Any]:
    return {field.name: getattr(job, field.name) for field in fields(job)}
