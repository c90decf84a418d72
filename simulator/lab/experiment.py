"""One example in the lab: its controls, its input, and the run that they ask for."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from itertools import product
from math import prod
from time import perf_counter
from typing import Any, NamedTuple

from ..config import Config
from ..errors import DiskFull, SimulatorError
from ..job import Job, variables_of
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
from .sentences import STOPPED, Sentence, beside_the_plain_run, of_error, of_run

SMALL_INPUT_BYTES = 20_000
MOST_CARRIED_RUNS, MOST_CARRIED_BYTES, MOST_CARRYING_SECONDS = 60, 400_000, 10


class Result(NamedTuple):
    says: Sentence
    error: BaseException | None = None
    config: Config | None = None
    """None if the input could not be read."""
    run: Run | None = None
    board: Storyboard | None = None
    note: str = ""


class Experiment:
    def __init__(
        self,
        example: Example,
        stops: dict[str, list[Any] | None],
        encoding: str,
        limits: Limits,
        changed: Callable[[Control | InputPanel], None],
    ) -> None:
        self.about, self.shows_input, self.shows_python = example.about, "input" in stops, "python" in stops
        self._job, self._combiners, self._reads = example.job, example.combiners, example.reads
        self._config, self._limits = example.config, limits
        self._variables = variables_of(*(self._job.replace(combiner=one) for one in self._combiners.values()))
        self.input = InputPanel(example.inputs, encoding, limits, changed)
        config, files = example.job.settings(example.config), self.input.files()
        if example.job.is_streaming and "api" in stops:  # It has no choice of API.
            stops = stops | {"api": ["old"]}
        self.controls = {name: knob(name, stops[name], config, files) for name in stops if name in SCALES}
        if "combiner" in stops:
            options = [(label(name, 30), name) for name in example.combiners]
            own = next(name for name, code in example.combiners.items() if code == example.job.combiner)
            self.controls["combiner"] = Control("buttons", "Combiner", options, own)
        for control in self.controls.values():
            control.observe(lambda change: changed(change.owner), "value")

    def take_over(self, old: Experiment) -> None:
        if self.shows_input:
            self.input.take_over(old.input)
        for name in self.controls.keys() & old.controls.keys():
            self.controls[name].take_over(old.controls[name])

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
        if "combiner" in values:
            return self._job.replace(combiner=self._combiners[values["combiner"]])
        return self._job

    def config(self, values: dict[str, Any]) -> Config:
        settings = {name: value for name, value in values.items() if name in SCALES}
        pieces, files = settings.pop("map_tasks", None), self.input.files()
        config = self._config.replace(**settings)
        if pieces is None:
            return config
        label_map_tasks(self.controls["map_tasks"], config, files, self._limits)
        return cut_into(pieces, config, files)

    def result(self, values: dict[str, Any], **drawing: Any) -> Result:
        """With the controls at these values. Whatever goes wrong, Stop included, is a result too."""
        return self._variables.during(lambda: self._result(values, **drawing))

    def _result(self, values: dict[str, Any], **drawing: Any) -> Result:
        config = None
        try:
            config = self.config(values)
            try:
                run = simulate(self.job(values), self.input.files(), config, limits=self._limits)
            except DiskFull as full:
                return Result(of_error(full), full, config, full.run, *_playable(full.run, **drawing))
            run, judgement = beside_the_plain_run(run)
            return Result(of_run(run, judgement), None, config, run, *_playable(run, **drawing))
        except BaseException as error:
            return Result(of_error(error, self._reads), error, config)

    def every_stop(self, **drawing: Any) -> dict[str, Any] | None:
        """By the controls' indexes, what the lab shows there. None if that is too much to carry."""
        if self.shows_input or self.shows_python:
            return None
        stops = [control.stops for control in self.controls.values()]
        if prod(map(len, stops)) > MOST_CARRIED_RUNS or self.input.size > SMALL_INPUT_BYTES:
            return None
        carried, size, deadline = {}, 0, perf_counter() + MOST_CARRYING_SECONDS
        for choice in product(*map(enumerate, stops)):
            values = dict(zip(self.controls, (value for _, value in choice)))
            with redirect_stdout(StringIO()):  # The job has printed once already.
                result = self.result(values, **drawing)
            size += len(pack(result.board))
            if size > MOST_CARRIED_BYTES or perf_counter() > deadline or result.says == STOPPED:
                return None
            indexes = ",".join(str(index) for index, _ in choice)
            carried[indexes] = {"says": result.says, "job": repr(self.job(values)), "board": result.board}
        return carried


def _playable(run: Run, follow: Any, ring: bool) -> tuple[Storyboard, str]:
    playback = Playback(run)
    try:
        return playback.storyboard(follow, start="end", ring=ring, code=True), run.note
    except SimulatorError as no_such_key:
        return playback.storyboard(start="end", ring=ring, code=True), str(no_such_key)
