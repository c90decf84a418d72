"""The one way in which the simulator, Hadoop and Spark call a mapper, a combiner or a reducer."""

from collections.abc import Callable, Iterable, Iterator
from typing import ClassVar, NamedTuple

from ..files.inputs import InputFile
from ..records.schema import AnyTypes
from .batches import Batch, Chunk

Watch = Callable[["Runner", Batch], None]
"""Told of each batch. It may raise to end the job."""


class Place(NamedTuple):
    """Where a run happens."""

    name: str
    """Such as "map task 0", for error messages."""
    task: int = 0
    file: InputFile | None = None
    """What a mapper reads."""
    room: Callable[[], int] | None = None
    """How many more bytes the caller can take before it has work of its own to do."""
    split: tuple[InputFile, int, int] | None = None
    """In a map task, its file, start and length."""
    maps: int | None = None
    """How many map tasks the job has."""


class Runner:
    """Its unit is a run over a stream: a split's lines, a partition of a spill or merge, or a reduce task.

    A caller who holds the stream uses `run`. One who is handed it in pieces uses `start`, `feed`, `finish`.
    """

    by_key: ClassVar[bool] = False
    """See `Emitted`."""
    oldest_first: ClassVar[bool] = False
    """For a mapper: whether a spill keeps a key's values in the order emitted, and not the reverse."""

    def __init__(self, role: str, code: object, types: AnyTypes, watch: Watch) -> None:
        self.role, self.code, self._types, self._watch = role, code, types, watch
        self.emitted = self.emitted_in_run = 0
        self._place = Place("")
        self.written: list[list[bytes]] = []
        """The lines of each part file, if the code has its own way to write them."""

    def run(self, stream: Iterable[Chunk], place: Place) -> Iterator[Batch]:
        self.start(place)
        for chunk in stream:
            yield from self.feed(chunk)
        yield from self.finish()

    def start(self, place: Place) -> None:
        self._place, self.emitted_in_run = place, 0

    def feed(self, chunk: Chunk) -> Iterator[Batch]:
        raise NotImplementedError

    def finish(self) -> Iterator[Batch]:
        return iter(())

    def stop(self) -> None:
        """The job has ended, perhaps in the middle of a run."""

    def where(self, chunk: Chunk, call: int) -> str:
        return f"in {self._place.name}, {chunk.describe(call)}"

    def _released(self, batch: Batch) -> Batch:
        self.emitted += len(batch.keys)
        self.emitted_in_run += len(batch.keys)
        self._watch(self, batch)
        return batch
