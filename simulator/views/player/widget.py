"""The player as a Jupyter widget."""

from collections.abc import Sequence
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.display import display

from ...run import Run
from ..embedding import Embedded, pack
from ..theme import CSS_COLOURS
from .display import SCRIPT, STYLE, embed
from .playback import Playback, Start
from .stops import Stop
from .storyboard import View

RENDER = """
export default {
  render({ model, el }) {
    el.classList.add("clp-themed");
    const player = new Player(el);
    // Runs take over in the order in which they came, however long each takes to unpack.
    let shown;
    const load = () =>
      (shown = Promise.all([unpack(model.get("_packed")), shown]).then(([board]) => player.show(board)));
    model.on("change:_packed", load);
    load();
    return () => {
      model.off("change:_packed", load);
      player.close();
    };
  },
};
"""


class Player(anywidget.AnyWidget):
    """Play a run step by step. The player works in the browser, with no help from the kernel.

    Args:
        run: The `Run` to play.
        follow: The key to light up, or a list of up to 8 keys to get totals for in a large run.
        predict: A `Stop`, or a list of them, at which to pause and ask what comes next.
        start: Where to open: a step's number, `"end"` or a `Stop`.
        view: `"cluster"`, `"task"` or `"key"`. By default, the player opens in the view that suits the run.
        plain: With `True`, it shows only map, shuffle and reduce, on the cluster.
        ring: With `True`, it draws the buffer as Hadoop's ring, with its equator and metadata.
        code: With `False`, it leaves the job's source code out.

    Examples:
        >>> from simulator import Config, Job, Player, simulate
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> run = simulate(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> player = Player(run, view="key", follow="ran", start="end")
        >>> player.show(simulate(run.job, FABLE, Config(buffer_bytes=512)))
        >>> dict(player.run.output)["ran"]
        2
    """

    _esm, _css = SCRIPT + RENDER, CSS_COLOURS + STYLE
    _packed = traitlets.Bytes().tag(sync=True)

    def __init__(
        self,
        run: Run,
        *,
        follow: Any = None,
        predict: Stop | Sequence[Stop] = (),
        start: Start = None,
        view: View | None = None,
        plain: bool = False,
        ring: bool = False,
        code: bool = True,
    ) -> None:
        self._display_id = ""
        super().__init__()
        playback = Playback(run)
        self._switches = {"plain": plain, "ring": ring, "code": code}
        self.run, self.storyboard = run, playback.storyboard(follow, predict, start, view, **self._switches)
        self._follow, self._at_end = playback.keys_to_follow(follow, predict), start == "end"

    def show(self, run: Run) -> None:
        """Play another `run` here. The view and the followed key stay, and the stops are dropped."""
        playback, view = Playback(run), self.storyboard.view
        self._follow = playback.keys_to_follow(
            [key for key in self._follow if key in playback.run_keys] or None
        )
        start: Start = "end" if self._at_end else None
        self.run, self.storyboard = run, playback.storyboard(self._follow, (), start, view, **self._switches)
        if self.comm:
            self._packed = pack(self.storyboard)
        if self._display_id:
            display(self._embedded(), display_id=self._display_id, update=True)  # type: ignore[no-untyped-call]

    def still(self) -> bytes:
        """Give the followed key's story as a PNG's bytes: up to `start`, but never past a question."""
        return self.storyboard.still()

    def open(self) -> None:
        """Put off until `model_id` is asked for, since ipywidgets never frees a widget that is open."""

    @property
    def model_id(self) -> str:
        """Another widget asks for it when the player becomes its child."""
        if self.comm is None:
            self._packed = pack(self.storyboard)
            super().open()
        return str(self.comm.comm_id)

    def _embedded(self) -> Embedded:
        return embed(self.run, self.storyboard, self._display_id)

    def _ipython_display_(self, **options: Any) -> None:
        """On its own it is shown as HTML, which outlives the kernel. A widget's view would not."""
        self._display_id = self._display_id or uuid4().hex
        display(self._embedded(), display_id=self._display_id)  # type: ignore[no-untyped-call]

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return self._embedded()._repr_mimebundle_(), {}

    def __repr__(self) -> str:
        return repr(self.run)
