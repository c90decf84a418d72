"""The buffer's ring, as it fills and empties."""

from dataclasses import replace

from ...trace.events import MapOutput, SpillStart
from ...wording import byte_size
from .storyboard import Ring, Storyboard


def limit_for(ring: Ring, board: Storyboard) -> int:
    """Where to draw the soft limit, for a ring that fills in these proportions."""
    soft_limit, held = board.buffer.soft_limit if board.buffer else 0, ring.data + ring.metadata
    return soft_limit * ring.data // held if held else soft_limit // 2


class Filling:
    """The ring's states, from empty until it is spilled."""

    def __init__(self, board: Storyboard, equator: int = 0) -> None:
        self._board = board
        self._states = [Ring(equator, arcs=(len(board.arcs), len(board.arcs)))]

    @property
    def ring(self) -> Ring:
        return self._states[-1]

    def take(self, event: MapOutput, key: int) -> None:
        assert self._board.buffer
        end = (event.data_end - event.equator) % self._board.buffer.size
        self._board.arcs.append((key, end - event.size, end))
        metadata = self.ring.metadata + event.buffer_after - event.buffer_before - event.size
        held, arcs = byte_size(event.buffer_after), (self.ring.arcs[0], len(self._board.arcs))
        self._states.append(Ring(event.equator, end, metadata, held=held, arcs=arcs))

    def spill(self, event: SpillStart) -> None:
        claim = event.claimed_bytes - self.ring.data - self.ring.metadata
        self._states.append(
            replace(self.ring, full=True, next_slot=claim if event.reason == "soft limit" else 0)
        )

    def end(self) -> None:
        """Where the limit is drawn depends on the shares of data and metadata, which are known only now."""
        limit = limit_for(self.ring, self._board)
        for ring in self._states:
            ring.limit = limit
