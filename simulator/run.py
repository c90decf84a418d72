"""The result of a simulation."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import chain
from typing import TYPE_CHECKING, Any

from .config import Config
from .counters import Counters
from .errors import FunctionError, SimulatorError
from .files.inputs import InputFile
from .files.parts import part_lines, write_folder
from .job import Job, Pair
from .limits import Limits
from .trace.events import Combine, SpillWritten
from .trace.queries import Trace
from .usercode.variables import Variables
from .wording import amount, listed

if TYPE_CHECKING:
    from .trials.answers import Difference
    from .trials.judge import Judgement


@dataclass(frozen=True)
class Contrast:
    """Another run on the same input, whose answer the player shows beside this one's."""

    when: str
    """What sets the other run apart, such as "when no file is cut"."""
    differences: Sequence[Difference]
    other: Run | None = None
    """If it is given, the player marks the step at which the two runs first differ."""
    remark: str = ""
    """A sentence for that step."""
    is_about_reducers: bool = False
    """Whether it matters which keys share a reducer. Otherwise the order of a key's values is shown."""
    error: FunctionError | None = None
    """What the other run stops with, if it has no answer."""


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """What `simulate` returns: a job's output, and all that happened on the way to it.

    As the last line of a notebook's cell, a run shows the player. It keeps the `job`, `inputs`, `config`
    and `limits` that it was made with.

    Examples:
        >>> from simulator import Config, Job, simulate
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> run = simulate(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> dict(run.output)["the"], dict(run.expected_output)["the"]
        (3, 6)
        >>> run.counters["Combine input records"]
        30
        >>> run.combines[-1].values
        [2, 3, 1]
    """

    job: Job
    inputs: Sequence[InputFile]
    config: Config
    limits: Limits
    _parts: Sequence[Sequence[Pair]]
    """The output of each reducer or, in a map-only job, of each map task."""
    counters: Counters
    """The totals that Hadoop prints at the end of a job, by name."""
    spills: list[list[SpillWritten]]
    """Each map task's spills, with their `input_records`, `output_records`, `stored_bytes` and `reason`."""
    finished: bool
    """Whether the job got to its end. It is false for the run that a `DiskFull` carries."""
    _trace: Trace | None
    variables: Variables
    """The user's variables as they were when the run was made. Each later run of it starts from these."""
    changed_variables: list[str]
    """The names of your variables of which a task changed its own copy."""
    _written: Sequence[Sequence[bytes]] = ()
    """For an mrjob job, the lines of each part file, as its protocol wrote them."""
    key_to_follow: Any = None
    """What the player and the GIF follow unless told otherwise. None leaves the choice to them."""
    contrast: Contrast | None = None
    """Without one, the player compares the run with itself without its combiner."""

    @cached_property
    def output(self) -> list[Pair]:
        """The results as `(key, value)` pairs: all those of reducer 0, then those of reducer 1, and so on."""
        return list(chain.from_iterable(self._parts))

    def part_files(self, separator: str = "\t") -> list[InputFile]:
        """The output as the text files that Hadoop would write, one for each reducer."""
        return [InputFile(name, b"".join(lines)) for name, lines in self.part_lines(separator).items()]

    def part_lines(self, separator: str = "\t") -> dict[str, Iterator[bytes]]:
        """The same files, by name, a line at a time."""
        if not self.finished:
            raise SimulatorError("A full disk stopped this run, so it has no output. Raise disk_bytes.")
        stem = "part" if self.config.api == "old" else "part-r" if self.config.reducers else "part-m"
        written: list[Iterator[bytes]] = [(line + b"\n" for line in lines) for lines in self._written]
        parts = written or [part_lines(pairs, separator) for pairs in self._parts]
        return {f"{stem}-{number:05}": lines for number, lines in enumerate(parts)}

    def write_output(self, folder: str | os.PathLike[str], separator: str = "\t") -> None:
        """Write the output as Hadoop does, to a new `folder`. `separator` stands between key and value."""
        write_folder(folder, self.part_lines(separator))

    @property
    def traced(self) -> bool:
        return self._trace is not None

    @property
    def trace(self) -> Trace:
        """Every event of the run, in order."""
        if self._trace is None:
            raise SimulatorError("This run was made with trace=False. Simulate it again without that.")
        return self._trace

    @cached_property
    def combines(self) -> Sequence[Combine]:
        """Every call of the combiner, with its `phase`, `task`, `spill`, `key`, `values` and `output`."""
        return self.trace.combines()

    @cached_property
    def expected_output(self) -> list[Pair]:
        """The output of the same job without its combiner. Asking for it runs the job again."""
        from .trials.judge import without_combiner

        return self.variables.during(lambda: without_combiner(self))

    @cached_property
    def judgement(self) -> Judgement:
        """Did the combiner change the result? Its `outcome` is "same", "different" or "cannot tell"."""
        from .trials.judge import judge

        return self.variables.during(lambda: judge(self))

    @property
    def wrong(self) -> list[Difference]:
        """The keys whose result the combiner changed. Each has its `key`, `got` and `expected`."""
        if self.finished:
            _ = self.expected_output  # Raises if the job fails without its combiner.
        return list(self.judgement.differences)

    @property
    def note(self) -> str:
        """What the shown run says if a task changed its copy of a variable. Otherwise it is empty."""
        if not self.changed_variables or (self.contrast and (self.contrast.other or self.contrast.error)):
            return ""
        return (
            f"A task changed its own copy of {listed(self.changed_variables)}. As on a cluster, no other "
            "task saw that change, and your own variables are as they were. To count something, call "
            "increment_counter and read run.counters. To see the combiner's calls, read run.combines."
        )

    def to_html(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Save the player at `path`, as one file that works offline. The `options` are `Player`'s."""
        from .views.player.display import to_html

        to_html(self, path, **options)

    def to_gif(self, path: str | os.PathLike[str], **options: Any) -> None:
        """Save one key's story at `path`, as a GIF.

        The `options` are `follow` and `start`, as for `Player`, `end`, which is where to stop, and `speed`.
        """
        from .views.key.gif import to_gif

        to_gif(self, path, **options)

    def __repr__(self) -> str:
        amounts = {
            "map task": len(self.spills),
            "spill": sum(map(len, self.spills)),
            "reducer": self.config.reducers,
            "output record": len(self.output),
        }
        summary = ", ".join(amount(number, noun) for noun, number in amounts.items())
        return f"<Run: {summary}{'' if self.finished else ', stopped by a full disk'}>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self.traced:
            lead = f"{self.note} This run has no trace to play (trace=False). These are its counters."
            html = f"<p>{escape(lead.strip())}</p>{self.counters._repr_html_()}"
            return {"text/plain": f"{self!r}\n{self.note}".strip(), "text/html": html}
        from .views.player.display import embed
        from .views.player.playback import Playback

        return embed(self, Playback(self).storyboard(code=True))._repr_mimebundle_()
