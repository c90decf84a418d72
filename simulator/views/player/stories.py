"""The key view: a story for each key that the player offers."""

from itertools import chain
from typing import Any

from ..key.layout import Builder
from ..keys import RunKeys, distinct
from .task_steps import TaskSteps

MOST_STORIES = 1_000
MOST_STORY_RECORDS = 100_000
"""In all stories together. A record may be in many, as when one call emits a top ten."""
LOSS_SEARCH_RECORDS, RECORDS_PER_SEARCH = 2_000_000, 20_000
"""Finding where an answer was lost replays the reducer. It is done for 100 keys, and fewer in a large run."""


def keys_with_stories(run_keys: RunKeys, followed: list[Any]) -> list[Any]:
    results = (key for key, _ in run_keys.run.output)
    return distinct(chain(followed, run_keys.most_telling(MOST_STORIES), results), MOST_STORIES)


def add_stories(steps: TaskSteps, keys: list[Any], followed: int) -> list[int]:
    """Returns the numbers of the keys that got one. The first few keys are `followed`, and always do."""
    board, trace, numbers = steps.board, steps.trace, list[int]()
    searches = LOSS_SEARCH_RECORDS // (RECORDS_PER_SEARCH + trace.record_count)
    has_few_keys = len(steps.run_keys.counts) <= MOST_STORIES
    least = len(keys) if board.zoomed_out and has_few_keys else max(1, followed)
    for key, story in zip(keys, trace.stories(keys, least, MOST_STORY_RECORDS)):
        layout = Builder(steps.run_keys, key, story, len(numbers) < followed or searches > 0).layout()
        if layout.boxes[-1].mark == "wrong":
            searches -= 1
        numbers.append(number := steps.key_number(key))
        board.keys[number].story = layout
        if not board.zoomed_out:
            stages = *story.spills, *story.merges, *story.shuffles, *story.reduces
            outputs = (call.outputs.ids for stage in stages for call in stage.calls if not call.whole_run)
            related = story.ids.union(*outputs)
            board.keys[number].relatives = sorted(r for r in related if board.records[r].key != number)
    return numbers
