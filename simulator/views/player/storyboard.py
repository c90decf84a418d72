"""What every step of each view shows, as plain data.

A thing in the picture carries the steps between which it is there. So the picture depends on the step's
number alone, and going back costs no more than going on. Each step names its place in the trace, which
is how a change of view finds the same moment.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ...trace.events import Side
from ..key.layout import KeyLayout, KeyStep

NEVER = 1 << 30
"""A step that does not come."""

View = Literal["cluster", "task", "key"]
Phase = Literal["map", "spill", "merge", "shuffle", "reduce", "done"]
Tone = Literal["plain", "combine", "skip", "right", "wrong"]
Place = Literal["memory", "disk", "result"]
Column = Literal["buffer", "disk", "sent", "reduce", "result"]


@dataclass
class PlayerStep:
    phase: Phase
    title: str
    caption: str
    tone: Tone = "plain"
    seconds: float = 0
    """How long it stays while playing."""
    event: int = -1
    """The place in the trace by which all of it has happened."""


@dataclass
class Question:
    before: int
    """The first event that would give the answer away."""
    text: str
    answer: str
    accepted: list[str]
    """Each way to write the answer, with every digit."""
    choices: list[str] = field(default_factory=list)
    call: int | None = None
    cluster_step: int = 0
    """The step of the cluster view that holds that event."""


@dataclass
class Counter:
    name: str
    prominent: bool
    steps: list[int]
    totals: list[str]
    """From each of those steps on."""


@dataclass
class Record:
    key: int
    value: str
    whole: str
    """The value in full, if `value` is not."""
    combined: int
    partition: int | None = None
    """None unless the job has several reducers."""
    line: int | None = None
    call: int | None = None
    wrong: str = ""


@dataclass
class Call:
    """A call of the combiner or the reducer, such as `the [2, 3, 1] → 3`."""

    title: str
    key: int | None
    """None for what is emitted at the end of a run over a stream."""
    given: str
    emitted: str
    inputs: list[int]
    outputs: list[int]


@dataclass
class DrawnLine:
    text: str
    whole: str
    task: int
    since: int


# The code


@dataclass
class Listing:
    """The source of a function, a method or a script."""

    role: str
    name: str
    lines: list[str]
    lit: list[int]
    """When no more is known, these are lit: a function's only `yield`, or else all of it."""
    _parameters: Sequence[str] = ()
    _yields: dict[int, range] = field(default_factory=dict)
    """For the line of its file on which a `yield` starts, its places among `lines`."""


@dataclass
class Running:
    listing: int
    lit: list[int]
    arguments: list[str]


# The task view


@dataclass
class Task:
    name: str
    side: Side
    reached: list[int] = field(default_factory=list)
    """For each step of the cluster view, the last of this task's events that it shows."""


@dataclass
class Chip:
    """A record in a box."""

    record: int
    since: int
    until: int = NEVER
    used: int = NEVER
    """From this step on it has been read, and is drawn hollow."""


@dataclass
class Box:
    """What holds records: the buffer, a file, a merged stream or the results."""

    task: int
    column: Column
    kind: Place
    since: int
    titles: list[tuple[int, str, str]]
    """From each step on, a name and a note."""
    until: int = NEVER
    chips: list[Chip] = field(default_factory=list)


@dataclass
class Buffer:
    size: int
    soft_limit: int
    size_label: str
    limit_label: str


@dataclass
class Ring:
    """The buffer. `equator` is a position in it, and the other bytes are measured from there."""

    equator: int = 0
    data: int = 0
    metadata: int = 0
    next_slot: int = 0
    """What the next record claims, when that is what reaches the soft limit."""
    limit: int = 0
    """Where the share above the soft limit begins: the data reaches it as the metadata reaches its end."""
    held: str = "0 B"
    full: bool = False
    arcs: tuple[int, int] = (0, 0)
    """A range of the storyboard's `arcs`."""


@dataclass
class TaskStep(PlayerStep):
    task: int = 0
    """Among the storyboard's `tasks`."""
    starts_spill: bool = False
    ring_note: str = ""
    """Follows the caption when the ring is drawn."""
    ring: Ring | None = None
    line: int | None = None
    """Where the input has got to."""
    boxes: list[int] = field(default_factory=list)
    """Those at work."""
    call: int | None = None
    running: Running | None = None
    followed_seconds: float = 0
    """How long it stays if its call is on the followed key."""
    table: int | None = None
    flow: list[int] = field(default_factory=list)
    """Zoomed out: the records so far at each of the storyboard's `stations`."""


@dataclass
class Bar:
    """Zoomed out: one spill."""

    task: int
    since: int
    label: str
    records: int
    written: int
    by_key: list[int]


@dataclass
class Table:
    """Zoomed out: two cells for each key, and what is wrong with its result."""

    title: str
    rows: list[tuple[str, str, str]]
    heads: tuple[str, str] = "records in", "value out"


# The cluster view


@dataclass
class Part:
    """Of a machine: its input, its buffer and so on."""

    title: str
    amounts: list[str] = field(default_factory=list)
    fill: float | None = None
    records: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    """The reducer's calls, drawn without what they emit."""
    shows_lines: bool = False
    active: bool = False


@dataclass
class Machine:
    """One task, or in a large job several."""

    name: str
    side: Side
    tasks: list[int]


@dataclass
class Wire:
    """What one machine sends to another."""

    source: int
    target: int
    emitted: int
    """The records that would be sent with no combiner."""
    sent: int = 0
    size: int = 0
    label: str = ""


@dataclass
class ClusterStep(PlayerStep):
    parts: list[list[Part]] = field(default_factory=list)
    """For each machine."""
    sent: str = ""
    """What has crossed the network. Empty until the shuffle."""


@dataclass
class Cluster:
    machines: list[Machine] = field(default_factory=list)
    wires: list[Wire] = field(default_factory=list)
    steps: list[ClusterStep] = field(default_factory=list)
    counters: list[Counter] = field(default_factory=list)


# The key view


@dataclass
class Key:
    label: str
    name: str
    """A longer label, by which the key is also known again in the next run."""
    colour: str
    story: KeyLayout | None = None
    relatives: list[int] = field(default_factory=list)
    """The records of other keys that became this one's, or came of it."""
    on_wires: list[int] = field(default_factory=list)
    """How many of its records each of the cluster's wires carries."""


@dataclass
class Storyboard:
    zoomed_out: bool
    view: View = "task"
    plain: bool = False
    ring: bool = False
    """Whether the buffer is drawn as Hadoop's ring, or as a gauge."""
    start: int = 0
    """A step of that view."""
    follow: int | None = None
    keys: list[Key] = field(default_factory=list)
    menu: list[int] = field(default_factory=list)
    """The keys that are offered for following."""
    questions: list[Question] = field(default_factory=list)
    cluster: Cluster = field(default_factory=Cluster)
    listings: list[Listing] = field(default_factory=list)

    tasks: list[Task] = field(default_factory=list)
    buffer: Buffer | None = None
    """None in a map-only job."""
    steps: list[TaskStep] = field(default_factory=list)
    counters: list[Counter] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What the task view does not draw."""

    records: list[Record] = field(default_factory=list)
    """By their ids in the trace. After those come the results that are missing."""
    lines: list[DrawnLine] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    arcs: list[tuple[int, int, int]] = field(default_factory=list)
    """A key, and where one record's data starts and ends."""

    bars: list[Bar] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    stations: list[str] = field(default_factory=list)

    _still: Callable[[], bytes] = bytes

    @property
    def view_steps(self) -> Sequence[PlayerStep | KeyStep]:
        """Those of the view that it opens in."""
        story = None if self.follow is None else self.keys[self.follow].story
        if self.view == "key" and story:
            return story.steps
        return self.cluster.steps if self.view == "cluster" else self.steps

    def still(self) -> bytes:
        return self._still()
