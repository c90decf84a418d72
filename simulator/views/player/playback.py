"""From a run and the player's options to a storyboard."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Literal, get_args

from ...errors import SimulatorError
from ...run import Run
from ...wording import brief
from ..key.layout import KeyLayout, key_layout, keyless_layout
from ..keys import RunKeys, distinct
from ..labels import label
from ..theme import OTHER
from .cluster import ClusterView
from .stops import Stop
from .stories import relatives, story
from .storyboard import Step, Storyboard, View
from .task_records import TaskRecords
from .task_totals import MOST_KEYS, TaskTotals

MOST_EVENTS = 20_000
"""A run with more is zoomed out."""
MOST_RECORDS = 30_000
"""So is one whose combiner emits very many records in few calls."""
MENU_KEYS = 250
STORY_COST, SPILL_COST, ALL_STORIES_COST = 12_000, 60, 2_000_000
"""In the time that a key's story takes to pass one record. Keys get stories until about 0.5 s is spent."""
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
        most = MOST_KEYS if self.zoomed_out else MENU_KEYS
        offered = distinct([*keys, *self.run_keys.most_telling(most)], most)
        positions, run_keys = run.trace.key_positions(offered), self.run_keys
        steps = (
            TaskTotals(run, run_keys, offered, positions) if self.zoomed_out else TaskRecords(run, run_keys)
        )
        board = steps.storyboard()
        numbers = list(map(steps.key_number, offered))
        board.plain, board.ring, board.follow = plain, ring, numbers[0] if keys else None
        board.menu = numbers if self.zoomed_out else sorted(numbers, key=lambda key: board.keys[key].label)
        board.questions = sorted((stop.ask(run, board) for stop in stops), key=lambda asked: asked.before)

        cluster = ClusterView(run, board)
        cluster.build()
        for number, records in zip(numbers, cluster.on_wires(positions, len(offered))):
            board.keys[number].on_wires = records
        cost = STORY_COST + run.trace.record_count + SPILL_COST * sum(map(len, run.spills))
        stories = 1 if plain else max(1, len(keys), ALL_STORIES_COST // cost)
        layouts = [key_layout(run, key) for key in offered[:stories]]
        for key, number, layout in zip(offered, numbers, layouts):
            board.keys[number].story = story(layout, relatives(run, key, number, board.records))

        in_detail = bool(stops) or start not in (None, "end")
        board.view = "cluster" if plain else view or self._suiting_view(board, in_detail, follow is not None)
        board.start = self._step_number(board.view_steps, start or 0)
        # A still shows the step that was named, or else as much as may be known.
        event = len(run.trace) if start is None else board.view_steps[board.start].event
        event = min([event, *(question.before - 1 for question in board.questions)])
        shown = (layouts[0], board.keys[numbers[0]].colour) if layouts else (keyless_layout(run), OTHER)
        board._still = lambda: _still(run, *shown, event)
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

    def _step_number(self, steps: Sequence[Step], start: object) -> int:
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


def _still(run: Run, layout: KeyLayout, colour: str, event: int) -> bytes:
    from ..key.figure import layout_still  # Only this needs matplotlib.

    return layout_still(run, layout, colour, event)


def _stops(predict: Stop | Sequence[Stop] | None) -> Sequence[Stop]:
    stops = predict if isinstance(predict, list | tuple) else [predict] if predict else []
    if not all(isinstance(stop, Stop) for stop in stops):
        raise SimulatorError(
            f'predict is {brief(predict)}. Make it a list such as [Stop("combine", key="a")].'
        )
    return [stop for stop in stops if isinstance(stop, Stop)]
