"""From a run and the player's options to a storyboard."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Literal, get_args

from ...errors import SimulatorError
from ...run import Run
from ...wording import brief
from ..key.layout import KeyLayout, KeyStep, key_layout
from ..keys import RunKeys, distinct
from ..labels import label
from .cluster import ClusterView
from .code import Code
from .stops import Stop
from .stories import add_stories, keys_with_stories
from .storyboard import PlayerStep, Storyboard, View
from .task_records import TaskRecords
from .task_totals import MOST_KEYS, TaskTotals

MOST_EVENTS = 20_000
"""A run with more is zoomed out."""
MOST_RECORDS = 30_000
"""So is one whose combiner emits very many records in few calls."""
FEW_STEPS = 150

Start = int | Literal["end"] | Stop | None


class Playback:
    """One run, ready to be played with any options."""

    def __init__(self, run: Run) -> None:
        if not isinstance(run, Run):
            raise SimulatorError(f"The player needs a run, but got {brief(run)}. Pass simulate(job, text).")
        self.run, self.zoomed_out = run, len(run.trace) > MOST_EVENTS or run.trace.record_count > MOST_RECORDS
        self.run_keys = RunKeys(run)

    def keys_to_follow(self, follow: Any, predict: Stop | Sequence[Stop] = ()) -> list[Any]:
        asked = [stop.key for stop in _stops(predict) if stop.key is not None and stop.key in self.run_keys]
        if isinstance(follow, list) and len(follow) > MOST_KEYS:
            raise SimulatorError(f"follow lists {len(follow):,} keys. The player has room for {MOST_KEYS}.")
        return asked[:1] if asked and follow is None else self.run_keys.to_follow(follow)

    def storyboard(
        self,
        follow: Any = None,
        predict: Stop | Sequence[Stop] = (),
        start: Start = None,
        view: View | None = None,
        plain: bool = False,
        ring: bool = False,
        code: bool = False,
    ) -> Storyboard:
        run, keys, stops = self.run, self.keys_to_follow(follow, predict), _stops(predict)
        self._check(view, bool(stops) or isinstance(start, Stop), plain=plain, ring=ring, code=code)
        source = Code(run) if code else None
        steps: TaskTotals | TaskRecords
        if self.zoomed_out:
            offered = distinct([*keys, *self.run_keys.most_telling(MOST_KEYS)], MOST_KEYS)
            positions = run.trace.key_positions(offered)
            steps = TaskTotals(run, self.run_keys, offered, positions)
        else:
            offered = keys_with_stories(self.run_keys, keys)
            steps = TaskRecords(run, self.run_keys, source)
        board = steps.storyboard()
        board.listings = source.listings if source else []
        # The plain form has no key view, so only its still needs a story.
        numbers = add_stories(steps, offered[:1] if plain else offered, len(keys))
        numbers = list(map(steps.key_number, offered)) if plain else numbers
        board.plain, board.ring, board.follow = plain, ring, numbers[0] if keys else None
        board.menu = numbers if self.zoomed_out else sorted(numbers, key=lambda key: board.keys[key].label)
        board.questions = sorted((stop.ask(run, board) for stop in stops), key=lambda asked: asked.before)

        cluster = ClusterView(run, board)
        cluster.build()
        key_numbers = positions if self.zoomed_out else [record.key for record in board.records]
        for key, records in zip(board.keys, cluster.on_wires(key_numbers, len(board.keys))):
            key.on_wires = records

        in_detail = bool(stops) or start not in (None, "end")
        board.view = "cluster" if plain else view or self._suiting_view(board, in_detail, follow is not None)
        if isinstance(start, Stop) and board.view == "cluster":
            start = cluster.step_of(start.find(run))
        board.start = self._step_number(board.view_steps, start or 0)
        # A still shows the step that was named, or else as much as may be known.
        event = len(run.trace) if start is None else board.view_steps[board.start].event
        event = min([event, *(question.before - 1 for question in board.questions)])
        layout = board.keys[numbers[0]].story if numbers else None
        board._still = lambda: _still(run, layout or key_layout(run, None), event)
        return board

    def _check(self, view: object, has_stops: bool, **switches: object) -> None:
        if view is not None and view not in get_args(View):
            raise SimulatorError(f'view is {brief(view)}. Make it "cluster", "task" or "key".')
        for name, value in switches.items():
            if not isinstance(value, bool):
                raise SimulatorError(f"{name} is {brief(value)}. Make it True or False.")
        if switches["plain"] and view not in (None, "cluster"):
            raise SimulatorError(f"Only the cluster view has a plain form. Leave out plain or view={view!r}.")
        if has_stops and self.zoomed_out:
            raise SimulatorError(
                f"A Stop needs a run that is drawn record by record, and this one is too large for that "
                f"({len(self.run.trace):,} events). Use a smaller input."
            )

    def _suiting_view(self, board: Storyboard, in_detail: bool, key_named: bool) -> View:
        one_of_each = len(self.run.spills) <= 1 and self.run.config.reducers <= 1
        if in_detail or (one_of_each and len(self.run.trace) <= FEW_STEPS):
            return "task"
        return "key" if board.follow is not None and (key_named or self.run_keys.wrong) else "cluster"

    def _step_number(self, steps: Sequence[PlayerStep | KeyStep], start: object) -> int:
        """Negative numbers count from the end, as in a list."""
        last = len(steps) - 1
        if isinstance(start, Stop):
            event = start.find(self.run)
            return next((number for number, step in enumerate(steps) if step.event >= event), last)
        if start == "end":
            return last
        if isinstance(start, Integral) and -len(steps) <= int(start) <= last:
            return int(start) % len(steps)
        raise SimulatorError(f'start is {label(start, 40)}. Make it "end" or a step from 0 to {last:,}.')


def _still(run: Run, layout: KeyLayout, event: int) -> bytes:
    from ..key.figure import layout_still  # Only this needs matplotlib.

    return layout_still(run, layout, event)


def _stops(predict: Stop | Sequence[Stop] | None) -> Sequence[Stop]:
    stops: Any = predict if isinstance(predict, list | tuple) else [predict] if predict else []
    if not all(isinstance(stop, Stop) for stop in stops):
        raise SimulatorError(f'predict is {brief(predict)}. Make it a list such as [Stop("merge")].')
    return list(stops)
