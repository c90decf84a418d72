"""The lab as a Jupyter widget."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import nullcontext
from functools import partial
from time import perf_counter
from typing import Any

import ipywidgets as w
from IPython.core.getipython import get_ipython
from IPython.display import display

from ..config import Config
from ..errors import SimulatorError
from ..files.inputs import InputFile, Inputs
from ..job import Job
from ..limits import DEFAULT_LIMITS, Limits
from ..run import Run
from ..simulation import check_arguments
from ..teaching.examples import EXAMPLES
from ..views.embedding import Embedded, pack
from ..views.html import paragraph
from ..views.player.display import embed
from ..views.stand_in import display_with_stand_in
from .arguments import Combiners, Knobs, starting_point, stops_by_knob
from .controls import Control, as_labelled
from .experiment import SMALL_INPUT_BYTES, Experiment, Result
from .input_panel import InputPanel
from .notebook import next_place
from .recipe import Recipe
from .sentences import STOPPED, of_error
from .view import SCRIPT, STYLE, View

LIVE_SECONDS = 0.3
"""After a slower run, the lab waits for the student to let go of a slider or leave the text box."""
HOW_TO_MOVE = "The lab needs scripts: trust the notebook or the page, or run the cell again."

_by_place: dict[Hashable, Lab] = {}


class Lab(w.VBox):  # type: ignore[misc]
    """Experiment with a job. `Lab()` offers examples, and `Lab(job, inputs, config)` takes your own.

    `combiners` are those to switch between, by label. `knobs` lists the controls to show, or maps each to
    its stops: `knobs={"buffer_bytes": [192, 320, 512]}`. `follow` is the key that the player lights up.
    `ring` draws the buffer as Hadoop's ring.
    """

    def __init__(
        self,
        job: Job | str | None = None,
        inputs: Inputs | None = None,
        config: Config | None = None,
        *,
        combiners: Combiners | None = None,
        knobs: Knobs | None = None,
        follow: Any = None,
        ring: bool = False,
        encoding: str = "utf-8",
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        first = starting_point(job, inputs, config, combiners)
        check_arguments(first.job, first.config, limits)
        self._stops = stops_by_knob(knobs)
        if combiners is not None:
            self._stops.setdefault("combiner", None)
        examples = EXAMPLES if job is None else {job if isinstance(job, str) else "": first}
        self._experiments = {
            name: Experiment(example, self._stops, knobs is None, encoding, limits, ring)
            for name, example in examples.items()
        }
        self._example = Control("menu", "Example", as_labelled(examples))
        self._follow, self._limits, self._result = follow, limits, Result(STOPPED)
        self._paused = self._carries_runs = self._cell_is_over = self._switched = False
        self._request, self._seconds = "", 0.0
        self._view, self._progress = View(self._receive), w.Output()
        super().__init__([self._progress, self._view])
        if shell := get_ipython():
            self._take_place(shell)
        for experiment in self._experiments.values():
            experiment.changed = partial(self._changed, experiment)
        self._example.observe(self._switch, "value")
        self._update()

    @property
    def run(self) -> Run | None:
        """None while there is an `error`, unless that is a full disk."""
        return self._result.run

    @property
    def error(self) -> BaseException | None:
        return self._result.error

    @property
    def sentence(self) -> str:
        return "" if self.error else self._result.says.text

    @property
    def controls(self) -> dict[str, Control]:
        """By name. Setting one's `value` moves it."""
        return self._experiment.controls | ({"example": self._example} if self._example.stops[1:] else {})

    @property
    def input(self) -> InputPanel:
        return self._experiment.input

    @property
    def inputs(self) -> tuple[InputFile, ...]:
        return self.input.files()

    @property
    def job(self) -> Job:
        return self._experiment.job(self._experiment.values())

    @property
    def python(self) -> str:
        """The code that makes `run`. Empty while the input cannot be read."""
        self._recipe = Recipe()
        if self._result.config is None:
            return ""
        self.input.add_to(self._recipe)
        return self._recipe.code(self.job, self._result.config, self._limits)

    @property
    def _experiment(self) -> Experiment:
        return self._experiments[self._example.value]

    def __repr__(self) -> str:
        return f"<Lab: {self._result.says.text}>"

    def _changed(self, experiment: Experiment, name: str) -> None:
        if self._cell_is_over:  # What the lab's own cell does, it will do again.
            experiment.edited.add(name)
        if experiment is self._experiment:
            self._update()

    def _switch(self, change: Any) -> None:
        paused, self._paused = self._paused, True
        self.input.share_upload(self._experiments[change.old].input)
        self._paused, self._switched = paused, self._switched or self._cell_is_over
        self._update()

    def _receive(self, request: dict[str, Any], contents: dict[str, bytes]) -> None:
        """All that was changed in the browser since its last request, for the example that it showed."""
        self._request, self._paused = request["id"], True
        try:
            self._experiments[request["example"]].apply(request["changes"], contents)
            self._example.index = request["changes"].get("example", self._example.index)
            if "again" in request["changes"] and self._experiment.corrected.waiting():
                self._carries_runs = False
        finally:
            self._paused = False
            self._update(stopped=request["stopped"])

    def _update(self, stopped: bool = False) -> None:
        if self._paused:  # Reading the input may change a control's options.
            return
        experiment, began = self._experiment, perf_counter()
        self._paused, self._result = True, Result(STOPPED, KeyboardInterrupt())  # This frees the last run.
        try:
            if not self._carries_runs:
                experiment.corrected.accept()
            if not stopped:
                self._send(running=True)
                large = experiment.input.size > SMALL_INPUT_BYTES
                with self._progress if large else nullcontext():  # Progress bars appear there.
                    self._result = experiment.result(experiment.values(), self._follow)
                self._progress.outputs = ()
                self._seconds = perf_counter() - began
        finally:
            self._paused = False
            with self._view.hold_sync():
                self._view.board = pack(self._result.board)
                self._send()

    def _send(self, running: bool = False) -> None:
        experiment, waiting = self._experiment, self._experiment.corrected.waiting()
        note = self._result.note
        if waiting:
            note = f"You have defined {', '.join(waiting)} again. Press Run to use the new code."
        elif accepted := experiment.corrected.accepted():
            note += f" The lab runs {', '.join(accepted)} as last defined."
        self._view.state = {
            "id": self.model_id,
            "request": self._request,
            "running": running,
            "live": self._seconds < LIVE_SECONDS and self._result.says != STOPPED,
            "carries_runs": self._carries_runs,
            "example": self._example.value,
            "about": experiment.example.about,
            "controls": [control.drawn(name) for name, control in self.controls.items()],
            "moved": any(control.value != control.start for control in experiment.controls.values()),
            "input": experiment.input.drawn() if "input" in self._stops else None,
            "python": ("" if running else self.python) if "python" in self._stops else None,
            "says": vars(self._result.says),
            "note": note.strip(),
            "outdated": bool(waiting),
        }

    def _ipython_display_(self, **options: Any) -> None:
        if embedded := self._embedded():
            display(embedded)  # type: ignore[no-untyped-call]
        else:
            display_with_stand_in(self, "This lab needs a running kernel. Run its cell to open it.")

    def _embedded(self) -> Embedded | None:
        """A lab with a few fixed stops is shown as HTML that carries all of their runs."""
        says, _, run, board, *_ = self._result
        if not (run and board) or {"input", "python"} & self._stops.keys() or "example" in self.controls:
            return None
        if not (runs := self._experiment.every_stop(self._follow)):
            return None
        self._carries_runs = True
        self._send()
        settings = ", ".join(f"{control.title}: {control.label}" for control in self.controls.values())
        return Embedded(
            script=SCRIPT,
            style=STYLE,
            data={"state": self._view.state, "runs": runs},
            text=repr(self),
            fallback=paragraph(f"{says.text} {HOW_TO_MOVE}", lead=settings and f"{settings}."),
            picture=embed(run, board).picture,
        )

    def _take_place(self, shell: Any) -> None:
        """When a cell is run again, its new lab takes over from its old one."""
        if _after_cell not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", _after_cell)
        place = next_place(shell)
        old, _by_place[place] = _by_place.get(place), self
        if old and old.comm:
            for name in self._experiments.keys() & old._experiments.keys():
                self._experiments[name].take_over(old._experiments[name], "input" in self._stops)
            if old._switched and old._example.value in self._experiments:
                self._example.value, self._switched = old._example.value, True
            old.close()

    def close(self) -> None:
        """It frees the run and the input too, which the notebook's `Out` would keep alive."""
        if getattr(self, "comm", None):
            for child in self.children:
                child.close()
            closed = SimulatorError("This lab is closed. Use the one that its cell made last.")
            self._result, self._paused = Result(of_error(closed), closed), True
            self._view.board, self._recipe = b"", Recipe()
            for experiment in self._experiments.values():
                experiment.example = experiment.example._replace(inputs="")
                experiment.input.forget()
            super().close()


def _after_cell(*_: object) -> None:
    """A cell may have corrected a function, or taken a name that the Python tab uses."""
    stopped = False
    for lab in [lab for lab in _by_place.values() if lab.comm]:
        if not lab._cell_is_over:  # A name that the lab's own cell used again is for another job.
            lab._experiment.corrected.ignore_waiting()
        lab._cell_is_over = True
        if lab._experiment.corrected.waiting() and not lab._carries_runs:
            lab._update(stopped)
            stopped = lab._result.says == STOPPED
        else:
            lab._send()
