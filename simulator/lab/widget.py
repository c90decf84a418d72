"""The lab as a Jupyter widget."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import nullcontext
from time import perf_counter
from typing import Any

import ipywidgets as w
from IPython.core.getipython import get_ipython
from IPython.display import display

from ..config import Config
from ..errors import SimulatorError
from ..files.inputs import Inputs
from ..job import Job
from ..limits import DEFAULT_LIMITS, Limits
from ..run import Run
from ..simulation import check_arguments
from ..views.embedding import Embedded, pack
from ..views.html import paragraph
from ..views.player.display import embed
from ..views.stand_in import display_with_stand_in
from .arguments import Combiners, Knobs, examples_for, stops_by_knob
from .controls import Control, as_labelled
from .experiment import SMALL_INPUT_BYTES, Experiment, Result
from .input_panel import InputPanel
from .notebook import last_cell, next_place
from .recipe import Recipe
from .sentences import STOPPED, of_error
from .view import SCRIPT, STYLE, View

LIVE_SECONDS = 0.3
"""After a slower run, the lab waits for the student to let go of a slider or leave the text box."""
HOW_TO_MOVE = "The lab needs scripts: trust the notebook or the page, or run the cell again."

_by_place: dict[Hashable, Lab] = {}


class Lab(w.VBox):  # type: ignore[misc]
    """Experiment with a job. Whenever a control moves, the lab runs the job again and plays the run.

    Args:
        job: A `Job`, or the name of an example. Without it, the lab offers a menu of examples.
        inputs: The input, as for `simulate`.
        config: The settings to start from, as a `Config`.
        combiners: The combiners to switch between, as a list or as a dict by label.
        knobs: A list of the controls to show, or a dict from each control to its stops.
        follow: The key that the player lights up.
        ring: With `True`, the player draws the buffer as Hadoop's ring.
        encoding: The encoding of the input files.
        limits: How large the job may be, as a `Limits`.

    Examples:
        >>> from simulator import Config, Job, Lab
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> job = Job(words, total, combiner=count)
        >>> lab = Lab(job, FABLE, Config(buffer_bytes=512), knobs={"buffer_bytes": [192, 320, 512]})
        >>> lab.controls["buffer_bytes"].value = 192
        >>> dict(lab.run.output)["the"]
        3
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
        self._paused, self._carries_runs, self._result = True, False, Result(STOPPED)
        self._request, self._seconds, self._drawing = "", 0.0, {"follow": follow, "ring": ring}
        self._cell_before = last_cell()
        self._experiments: dict[str, Experiment] = {}
        for name, example in examples_for(job, inputs, config, combiners).items():
            check_arguments(example.job, example.config, limits)
            stops = stops_by_knob(knobs, example.config)
            if combiners is not None:
                stops.setdefault("combiner", None)
            self._experiments[name] = Experiment(example, stops, encoding, limits, self._changed)
        self._example = Control("menu", "Example", as_labelled(self._experiments))
        self._view, self._progress = View(self._receive), w.Output()
        super().__init__([self._progress, self._view])
        self._place = next_place(shell) if (shell := get_ipython()) else None
        if self._place:
            self._take_place(self._place)
        self._example.observe(self._switch, "value")
        self._paused = False
        try:
            self._update_for_cell()
        except KeyboardInterrupt:
            self._ipython_display_()  # What was typed may have caused the loop, and must stay within reach.
            raise

    @property
    def run(self) -> Run | None:
        """The run that the lab is showing. After an `error` it is `None`, unless the error is a full disk."""
        return self._result.run

    @property
    def error(self) -> BaseException | None:
        """The error that stopped the last run, or `None`."""
        return self._result.error

    @property
    def sentence(self) -> str:
        """What the lab says about the run."""
        return "" if self.error else self._result.says.text

    @property
    def controls(self) -> dict[str, Control]:
        """The lab's controls, by name. Set a control's `value` to move it."""
        return self._experiment.controls | ({"example": self._example} if self._example.stops[1:] else {})

    @property
    def input(self) -> InputPanel:
        """The Input tab. Call its `type(text)` or `upload(name, data)` to change the input."""
        return self._experiment.input

    @property
    def job(self) -> Job:
        return self._experiment.job(self._experiment.values())

    @property
    def python(self) -> str:
        """Code that makes `run` again. It is empty while the input cannot be read."""
        self._recipe = Recipe()
        config = self._result.config
        return self.input.python(self._recipe, self.job, config) if config else ""

    @property
    def _experiment(self) -> Experiment:
        return self._experiments[self._example.value]

    def __repr__(self) -> str:
        return f"<Lab: {self._result.says.text}>"

    def _changed(self, part: Control | InputPanel) -> None:
        # What the lab's own cell does is not the student's edit: the cell will do it again.
        part.edited |= last_cell() is not self._cell_before
        if not self._paused:  # Reading the input may change a control's options.
            self._update_for_cell()

    def _update_for_cell(self) -> None:
        """Stop also ends the cell and those that wait behind it, which may run the same endless loop."""
        self._update()
        if self._result.says == STOPPED and hasattr(get_ipython(), "kernel"):
            raise KeyboardInterrupt

    def _switch(self, change: Any) -> None:
        paused, self._paused = self._paused, True
        self.input.share_upload(self._experiments[change.old].input)
        self._paused = paused
        self._changed(self._example)

    def _receive(self, request: dict[str, Any], contents: dict[str, bytes]) -> None:
        """All that was changed in the browser since its last request, for the example that it showed."""
        self._request, self._paused = request["id"], True
        try:
            self._experiments[request["example"]].apply(request["changes"], contents)
            self._example.index = request["changes"].get("example", self._example.index)
        finally:
            self._paused = False
            self._update(stopped=request["stopped"])

    def _update(self, stopped: bool = False) -> None:
        experiment, began = self._experiment, perf_counter()
        self._paused, self._result = True, Result(STOPPED, KeyboardInterrupt())  # This frees the last run.
        try:
            if not stopped:
                self._send(running=True)
                large = experiment.input.size > SMALL_INPUT_BYTES
                with self._progress if large else nullcontext():  # Progress bars appear there.
                    self._result = experiment.result(experiment.values(), **self._drawing)
                self._progress.outputs = ()
                self._seconds = perf_counter() - began
        finally:
            self._paused = False
            with self._view.hold_sync():
                self._view.board = pack(self._result.board)
                self._send()

    def _send(self, running: bool = False) -> None:
        experiment = self._experiment
        self._view.state = {
            "id": self.model_id,
            "place": str(self._place),
            "request": self._request,
            "running": running,
            "live": self._seconds < LIVE_SECONDS and self._result.says != STOPPED,
            "carries_runs": self._carries_runs,
            "example": self._example.value,
            "about": experiment.about,
            "controls": [control.drawn(name) for name, control in self.controls.items()],
            "moved": any(control.value != control.start for control in experiment.controls.values()),
            "input": experiment.input.drawn() if experiment.shows_input else None,
            "python": ("" if running else self.python) if experiment.shows_python else None,
            "says": vars(self._result.says),
            "job": repr(self.job),
            "note": self._result.note,
        }

    def _ipython_display_(self, **options: Any) -> None:
        if embedded := self._embedded():
            display(embedded)  # type: ignore[no-untyped-call]
        else:
            display_with_stand_in(self, "This lab needs a running kernel. Run its cell to open it.")

    def _embedded(self) -> Embedded | None:
        """A lab with a few fixed stops is shown as HTML that carries all of their runs."""
        run, board = self.run, self._result.board
        if not (run and board) or "example" in self.controls:
            return None
        if not (runs := self._experiment.every_stop(**self._drawing)):
            return None
        self._carries_runs = True
        self._send()
        settings = ", ".join(f"{control.title}: {control.label}" for control in self.controls.values())
        return Embedded(
            script=SCRIPT,
            style=STYLE,
            data={"state": self._view.state, "runs": runs},
            text=repr(self),
            fallback=paragraph(f"{self._result.says.text} {HOW_TO_MOVE}", lead=settings and f"{settings}."),
            picture=embed(run, board).picture,
        )

    def _take_place(self, place: Hashable) -> None:
        """When a cell is run again, its new lab takes over from its old one."""
        old, _by_place[place] = _by_place.get(place), self
        if old and old.comm:
            for name in self._experiments.keys() & old._experiments.keys():
                self._experiments[name].take_over(old._experiments[name])
            self._example.take_over(old._example)
            old.close()

    def close(self) -> None:
        """Close the lab, and free its run and its input, which the notebook would otherwise keep."""
        if getattr(self, "comm", None):
            for child in self.children:
                child.close()
            closed = SimulatorError("This lab is closed. Use the one that its cell made last.")
            self._result, self._paused = Result(of_error(closed), closed), True
            self._view.board, self._recipe = b"", Recipe()
            for experiment in self._experiments.values():
                experiment.input.forget()
            super().close()
