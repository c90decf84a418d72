"""The key view: a key's layout, with what the player needs beside it."""

from typing import Any

from ...run import Run
from ..key.layout import KeyLayout
from .storyboard import Phase, Record, Step, Story, Tone

PHASES: dict[str, Phase] = {"Spills": "spill", "Merge": "merge", "Shuffle": "shuffle", "Reduce": "reduce"}


def story(layout: KeyLayout, relatives: list[int]) -> Story:
    since = {box: number for number, step in enumerate(layout.steps) for box in step.boxes}
    steps = [_step(layout, number) for number in range(len(layout.steps))]
    return Story(layout.columns, layout.boxes, layout.arrows, steps, since, relatives)


def relatives(run: Run, key: Any, number: int, records: list[Record]) -> list[int]:
    """Of the records that are drawn, those that have a part in a key's story under another key."""
    if not records:
        return []
    told = run.trace.story(key)
    stages = *told.spills, *told.merges, *told.shuffles, *told.reduces
    outputs = (call.outputs.ids for stage in stages for call in stage.calls if not call.whole_run)
    return sorted(record for record in told.ids.union(*outputs) if records[record].key != number)


def _step(layout: KeyLayout, number: int) -> Step:
    step = layout.steps[number]
    if number == 0:
        return Step("map", "Map", step.caption, "plain", step.seconds, -1)
    boxes = [layout.boxes[box] for box in step.boxes]
    phase, combines = PHASES.get(layout.columns[boxes[0].column], "done"), boxes[0].kind == "combined"
    title = "Result" if phase == "done" else phase.capitalize()
    if combines:
        title = "Combine again" if boxes[0].times_combined > 1 else "Combine"
    tone: Tone = next((box.mark for box in boxes if box.mark), "combine" if combines else "plain")
    caption = f"{step.caption} {layout.note}".strip() if phase == "done" else step.caption
    return Step(phase, title, caption, tone, step.seconds, step.event)
