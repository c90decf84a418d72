"""Where on its way a key's answer was lost."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, filterfalse, groupby
from typing import Any

from ..records.copies import hashable
from ..run import Run
from ..trace.events import Call, Combine
from ..trace.story import Story
from .replay import agree, map_output, pairs, quietly, reduced

TRIED_IN_TURN = 12
"""After this many runs of the combiner, the rest are searched by halves."""
MOST_RECORDS = 50_000
"""A larger run is not replayed whole, only key by key."""


def first_loss(run: Run, key: Any, story: Story | None = None) -> Call | None:
    """The first combiner call after which the reducer, given the records as they stand, gets this key wrong.

    None if the key is not wrong, or if no one call can be shown to have lost it.
    A caller who has the key's `story` may pass it, to save time.
    """
    wrong = [d for d in run.judgement.differences if hashable(d.key) == hashable(key)]
    if not (wrong and run.traced):
        return None
    story = story or run.trace.story(key)
    return run.variables.during(lambda: _first_loss(run, key, wrong[0].expected, story))


def _first_loss(run: Run, key: Any, expected: list[Any], story: Story) -> Call | None:
    calls = [call for step in (*story.spills, *story.merges, *story.shuffles) for call in step.calls]
    with quietly():
        raw = chain(*story.mapped.values())
        found = _Replay(run, key, expected, story.ids, raw).first_loss(calls)
        # A reducer that renames or compares keys may make this result from any records.
        if found is None and run.trace.record_count <= MOST_RECORDS:
            ids, raw = range(run.trace.record_count), chain(*map_output(run))
            found = _Replay(run, key, expected, ids, raw).first_loss(run.combines)
    return found


class _Replay:
    def __init__(
        self, run: Run, key: Any, expected: list[Any], ids: Collection[int], raw: Iterable[int]
    ) -> None:
        self._run, self._key, self._ids = run, hashable(key), ids
        self._expected = [(key, value) for value in expected]
        self._raw = list(raw)

    def first_loss(self, calls: Iterable[Call]) -> Call | None:
        in_order = sorted((call for call in calls if isinstance(call, Combine)), key=_time)
        # A class or a script may hold records back from call to call, so whole runs are judged first.
        runs = [list(run) for _, run in groupby(in_order, key=_time)]

        def is_lost_after(number: int) -> bool:
            return self._is_lost(chain(*runs[: number + 1]))

        in_turn = min(len(runs), TRIED_IN_TURN, MOST_RECORDS // max(1, len(self._raw)))
        at = next(filter(is_lost_after, range(in_turn)), None)
        if at is None:
            # The fewest records stand before the last run, so that is the cheapest place to look.
            at = max(in_turn, len(runs) - 1)
            if at > in_turn and is_lost_after(at - 1):
                at = bisect_left(range(at - 1), True, in_turn, key=is_lost_after)
        if at == len(runs):
            return None
        earlier = [*chain(*runs[:at])]
        call = self._within(runs[at], earlier)
        # If the order of the values decides it, before the call or after it, the call lost nothing.
        was_right = not any(self._is_lost(earlier, step) for step in (-1, 1))
        is_lost = all(self._is_lost(in_order[: in_order.index(call) + 1], step) for step in (-1, 1))
        return call if was_right and is_lost else None

    def _within(self, run: Sequence[Combine], earlier: Sequence[Call]) -> Combine:
        if run[-1].whole_run and any(record in self._ids for record in run[-1].outputs.ids):
            return run[-1]
        return run[
            bisect_left(range(len(run) - 1), True, key=lambda at: self._is_lost([*earlier, *run[: at + 1]]))
        ]

    def _is_lost(self, calls: Iterable[Call], step: int = -1) -> bool:
        taken, emitted = set[int](), list[int]()
        for call in calls:
            taken.update(() if call.whole_run else call.inputs.ids)
            emitted += filter(self._ids.__contains__, call.outputs.ids)
        standing = filterfalse(taken.__contains__, chain(self._raw, emitted))
        run = self._run
        outcome = reduced(run.job, pairs(run, standing)[::step], run.config.reducers)
        if not isinstance(outcome, list):
            return True
        own = [pair for pair in outcome if hashable(pair[0]) == self._key]
        return not agree(own, self._expected, len(self._raw))


def _time(call: Combine) -> tuple[Any, ...]:
    """Map tasks run one after another, each with its spills and then its merge."""
    return call.side, call.task, call.phase != "spill", call.spill or 0, call.partition
