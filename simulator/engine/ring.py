"""The ring inside the map task's buffer, which decides when a spill starts.

Keys and values grow upwards from a point called the equator. Sixteen bytes of metadata for each
record grow downwards from it. The main rule: when a record arrives and finds the two at the soft
limit, or finds no room, all the records before it are spilled.

The ring keeps only positions. The records themselves wait in the buffer.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ..config import Config
from ..trace.events import METADATA_BYTES as METADATA_BYTES
from ..trace.events import SpillReason
from .floats import fraction_of

SAFETY_GAP = 2 * METADATA_BYTES
"""Hadoop keeps this much clear between the data and the metadata."""


class Trigger(NamedTuple):
    """Why a spill starts, and what it takes."""

    reason: SpillReason
    records: int
    held_bytes: int
    claimed_bytes: int


class _Oversize(Exception):
    """The record does not fit even in the empty ring."""


class Ring:
    def __init__(self, config: Config) -> None:
        self.size = config.buffer_bytes - config.buffer_bytes % METADATA_BYTES
        self.soft_limit = fraction_of(self.size, config.spill_percent)
        self.waiting = self.held_bytes = 0
        """The records that the next spill would take, and their data and metadata."""
        self.equator = self.data_end = 0
        self._next_slot: int = self._first_slot()
        """Where the next record's metadata goes."""
        self._spilled_slot: int = self._next_slot
        """Where the last spill's metadata ends."""
        self._countdown = min(self.soft_limit, self.size - SAFETY_GAP)
        """Hadoop looks at its limits only once this has run out."""
        self._spilled_data_end = self._record_start = self._records_ever = self._bytes_ever = 0
        self._wrap_at = self.size
        self._trigger: Trigger | None = None

    # The main rule.

    def collect(self, key_writes: list[int], value_writes: list[int]) -> tuple[Trigger | None, bool]:
        """Take one record. Say which spill it started, if any, and whether the record itself went in."""
        self._trigger = None
        self._countdown -= METADATA_BYTES
        if self._countdown <= 0:
            self._check_soft_limit()
        try:
            key_start = self.data_end
            for length in key_writes:
                self._write(length)
            if self.data_end < key_start:
                self._unwrap_key()
            for length in [*value_writes, 0]:
                self._write(length)
        except _Oversize:
            self._start_afresh()
            return self._trigger, False
        self._commit(1, sum(key_writes) + sum(value_writes))
        return self._trigger, True

    def _check_soft_limit(self) -> None:
        claimed, free = self._claimed_bytes(), self._distance(self.data_end, self._next_slot)
        if self._holds_old_spill() or self._equator_is_at_end():
            self._reclaim()
            self._countdown = min(free - SAFETY_GAP, self.soft_limit - claimed) - METADATA_BYTES
        elif claimed >= self.soft_limit and self.waiting:
            self.start_spill("soft limit")
            self._share_out(free)

    def _write(self, length: int) -> None:
        self._countdown -= length
        while self._countdown <= 0 and self._blocks(length):
            if self._holds_old_spill():
                self._reclaim()
                free = self._distance(self.data_end, self._next_slot)
                self._countdown = min(free - SAFETY_GAP, self.soft_limit - self._claimed_bytes()) - length
            elif self.waiting:
                self.start_spill("buffer full")
                self._move_equator(self._record_start)
            else:
                raise _Oversize
        self.data_end += length
        if self.data_end > self._wrap_at:
            self.data_end -= self._wrap_at

    def start_spill(self, reason: SpillReason) -> Trigger:
        self._trigger = Trigger(reason, self.waiting, self.held_bytes, self._claimed_bytes())
        self.waiting = self.held_bytes = 0
        self._spilled_slot = (self._next_slot + METADATA_BYTES) % self.size
        if self._record_start < self._spilled_data_end:  # The spill took the data that had wrapped round.
            self._wrap_at = self.size
        self._spilled_data_end = self._record_start
        return self._trigger

    def _share_out(self, free: int) -> None:
        """A new equator shares the free space between metadata and data, by the sizes seen so far."""
        records_that_fit = free // (METADATA_BYTES + self._bytes_ever // self._records_ever)
        for_metadata = max(SAFETY_GAP - 1, min(free // 2, records_that_fit * METADATA_BYTES))
        self._move_equator((self.data_end + for_metadata) % self.size)
        self.data_end = self._record_start = self.equator
        room_below = self._distance(self._spilled_data_end, self.equator)
        room_above = self._distance(self.equator, self._spilled_slot)
        # With so little room, Hadoop writes over the spill and garbles it. We free the spill first.
        if for_metadata > free + METADATA_BYTES:
            self._reclaim()
            room_above = self.size - SAFETY_GAP
        self._countdown = min(room_below, room_above, self.soft_limit) - SAFETY_GAP

    # Far from any limit, many records go in at once.

    def room(self) -> int:
        return max(0, self._countdown)

    def has_room(self, records: int, data_bytes: int) -> bool:
        """Whether these can go in with no limit to look at and no wrapping round."""
        needed = records * METADATA_BYTES + data_bytes
        return not records or (needed < self._countdown and self.data_end + data_bytes <= self._wrap_at)

    def how_many_fit(self, sizes: Sequence[int]) -> int:
        ends = list(accumulate(sizes))
        return bisect_left(range(len(ends)), True, key=lambda at: not self.has_room(at + 1, ends[at]))

    def add(self, records: int, data_bytes: int) -> None:
        if records:
            self._countdown -= records * METADATA_BYTES + data_bytes
            self.data_end += data_bytes
            self._commit(records, data_bytes)

    # Positions.

    def note_oversize(self, data_bytes: int) -> None:
        """An oversize record never enters the ring, but it counts towards the average record size."""
        self._records_ever += 1
        self._bytes_ever += data_bytes

    def _claimed_bytes(self) -> int:
        """From the slot reserved for the next record's metadata, round to the end of the data."""
        return self._distance(self._next_slot, self.data_end)

    def _blocks(self, length: int) -> bool:
        """Whether a write would run into metadata: the waiting records' or the last spill's."""
        to_waiting = self._distance(self.data_end, self._next_slot)
        to_spilled = self._distance(self.data_end, self._spilled_slot)
        if to_waiting <= to_spilled:
            return to_waiting <= length + SAFETY_GAP
        return to_spilled <= length or self._distance(self._spilled_data_end, self._next_slot) < SAFETY_GAP

    def _unwrap_key(self) -> None:
        """The sort needs each key in one piece, so one that straddles the ring's end moves to its start."""
        head, tail = self._wrap_at - self._record_start, self.data_end
        self._wrap_at = self._record_start
        if head + tail < min(self._next_slot, self._spilled_slot):
            self.data_end = head + tail
            self._countdown -= self.size - self._wrap_at
        else:
            self.data_end = 0
            self._write(head)
            self._write(tail)

    def _commit(self, records: int, data_bytes: int) -> None:
        self._record_start = self.data_end
        self._next_slot = (self._next_slot - records * METADATA_BYTES) % self.size
        self.waiting += records
        self.held_bytes += records * METADATA_BYTES + data_bytes
        self._records_ever += records
        self._bytes_ever += data_bytes

    def _holds_old_spill(self) -> bool:
        """A finished spill's space is not reused until the mapper needs it."""
        return self._spilled_slot != self._first_slot()

    def _reclaim(self) -> None:
        self._spilled_data_end, self._spilled_slot = self.equator, self._first_slot()

    def _start_afresh(self) -> None:
        self._move_equator(0)
        self._reclaim()
        self.data_end, self._wrap_at = 0, self.size

    def _move_equator(self, position: int) -> None:
        self.equator = position
        self._next_slot = self._first_slot()

    def _first_slot(self) -> int:
        return (self.equator - self.equator % METADATA_BYTES - METADATA_BYTES) % self.size

    def _distance(self, start: int, end: int) -> int:
        return end - start if start <= end else self.size - start + end

    def _equator_is_at_end(self) -> bool:
        """A bug of Hadoop's, which we copy: it then sees an old spill, and misses the soft limit."""
        return self.equator == self.size
