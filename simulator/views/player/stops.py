"""Pause and predict: places where the player stops and asks what comes next."""

from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Literal, get_args

from ...errors import SimulatorError
from ...records.copies import hashable
from ...run import Run
from ...trace import events as e
from ...wording import amount, brief
from ..labels import label
from ..phrases import quoted
from . import captions
from .storyboard import Question, Storyboard

Kind = Literal["spill", "combine", "merge", "reduce"]
WHOLE_WIDTH = 10_000


@dataclass(frozen=True, repr=False)
class Stop:
    """A moment in a run, at which a `Player` can start, or pause to ask what comes next.

    The moment is the first event that fits all that you give.

    Args:
        kind: The kind of event, which also decides the question. `"spill"` asks how many records the spill
            file will hold, and `"merge"` whether the combiner will run again in the merge. `"combine"` and
            `"reduce"` ask what that function will emit.
        key: The key that the event is about.
        phase: Where the combiner is running: `"spill"`, `"merge"` or `"shuffle"`.
        spill: The number of the spill, from 0.
        task: The number of the task, from 0.
        question: Your own words, in place of the player's.

    Examples:
        >>> from simulator import Config, Job, Player, Stop, simulate
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> run = simulate(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> second_combine = Stop("combine", key="the", phase="merge")
        >>> player = Player(run, predict=[Stop("merge"), second_combine])
        >>> run.trace[second_combine.find(run)].values
        [2, 3, 1]
    """

    kind: Kind
    _: KW_ONLY
    key: Any = None
    phase: e.Phase | None = None
    spill: int | None = None
    task: int | None = None
    question: str | None = None

    def __post_init__(self) -> None:
        if self.kind not in get_args(Kind):
            kinds = ", ".join(map(repr, get_args(Kind)))
            raise SimulatorError(f"There is no stop of the kind {brief(self.kind)}. Use one of: {kinds}.")

    def __repr__(self) -> str:
        return f"Stop({', '.join([repr(self.kind), *(f'{n}={brief(v)}' for n, v in self._wanted.items())])})"

    def find(self, run: Run) -> int:
        """The index of the event."""
        wanted = self._wanted.items()
        for index, event in enumerate(run.trace):
            if _kind_of(event) == self.kind and all(
                hashable(getattr(event, name, None)) == hashable(value) for name, value in wanted
            ):
                return index
        raise SimulatorError(
            f"Nothing in this run fits {self!r}. Look at run.combines and run.spills, and change the stop."
        )

    def ask(self, run: Run, board: Storyboard) -> Question:
        question = _question(run, self.find(run))
        question.text = self.question or question.text
        if self.kind in ("combine", "reduce"):
            question.call = next(step.call for step in board.steps if step.event == question.before)
        return question

    @property
    def _wanted(self) -> dict[str, Any]:
        names = (field.name for field in fields(self) if field.name not in ("kind", "question"))
        return {name: value for name in names if (value := getattr(self, name)) is not None}


def _kind_of(event: e.Event) -> str:
    return "spill" if isinstance(event, e.SpillStart) else "merge" if _ends_spills(event) else event.kind


def _ends_spills(event: e.Event) -> bool:
    if isinstance(event, e.MergePass):
        return event.side == "map" and event.stage == "final" and bool(event.inputs)
    return isinstance(event, e.CombineSkipped) and event.reason == "one spill"


def _question(run: Run, index: int) -> Question:
    event = run.trace[index]
    if isinstance(event, e.Call):
        function = "combiner" if isinstance(event, e.Combine) else "reducer"
        about = "has no more keys" if event.whole_run else f"gets these values for {quoted(event.key)}"
        text = f"Next, the {function} {about}. What will it emit?"
        with_keys = " ".join(label(pair, WHOLE_WIDTH, exact=True) for pair in event.output)
        accepted = [captions.emitted(event, len(event.outputs), WHOLE_WIDTH, exact=True), with_keys or "none"]
        accepted += [captions.emitted(event)] if event.output else ["[]"]
        return Question(index, text, captions.emitted(event), accepted)
    if isinstance(event, e.SpillStart):
        written = run.spills[event.task][event.spill : event.spill + 1]
        if not written:
            raise SimulatorError(f"The disk fills before spill {event.spill} is written. Stop at another.")
        text = (
            f"Spill {event.spill} takes {amount(event.input_records, 'record')}. How many will its file hold?"
        )
        records = written[0].output_records
        return Question(
            index + 1, text, f"{records:,}", [f"{records} {word}" for word in ("", "record", "records")]
        )
    merges = isinstance(event, e.MergePass)
    again = any(ran.task == event.task and ran.calls for ran in run.trace.runs("merge"))
    spills, answer = amount(len(run.spills[event.task]), "spill"), "yes" if again else "no"
    text = f"Map task {event.task} has made {spills}. Will the combiner run again before the task ends?"
    return Question(index + merges, text, answer, [answer], ["yes", "no"])
