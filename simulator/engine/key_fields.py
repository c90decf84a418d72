"""Hadoop's KeyFieldBasedPartitioner and KeyFieldBasedComparator, with options like "-k1,1 -k2,2nr"."""

import re
from array import array
from decimal import Decimal
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

from ..errors import SimulatorError
from ..records.writables import java_hash
from ..wording import brief
from .partition import SIGN_BIT_OFF

OPTION = re.compile(r"(?<!\S)(?:-(nr|n|r)|-k\s*(\d+)(?:\.(\d+))?([nr]*)(?:,(\d+)(?:\.(\d+))?([nr]*))?)(?!\S)")
NUMBER = re.compile(rb"-?(?:\d+\.?\d*|\.\d+)")


class Range(NamedTuple):
    """Fields and their bytes are numbered from 1. An end of 0 means the very end."""

    first: int = 1
    first_byte: int = 1
    last: int = 0
    last_byte: int = 0
    flags: str = ""


class KeyFields:
    def __init__(self, options: str, separator: str = "\t") -> None:
        self._separator, ranges, flags = separator.encode(), [], ""
        for option in OPTION.finditer(options):
            flags += option[1] or ""
            if option[2]:
                first, first_byte, own, last, last_byte, more = option.groups("")[1:]
                ranges.append(
                    Range(
                        int(first) or 1, int(first_byte or 1), int(last or 0), int(last_byte or 0), own + more
                    )
                )
        self.ignored = OPTION.sub("", options).strip()  # Hadoop skips any word that is not an option.
        if re.search(r"(?<!\S)-k", self.ignored) or not all(one.first_byte for one in ranges):
            raise SimulatorError(
                f'Cannot read the key options {brief(options)}. Write them like "-k1,1 -k2,2nr".'
            )
        if flags and not ranges:
            ranges = [Range()]
        self._ranges = [one._replace(flags=one.flags or flags) for one in ranges]
        self.last_start = max((one.first for one in ranges), default=1)
        self.sort_key = lru_cache(1 << 16)(self._rank)

    def partition(self, key: str, value: Any, reducers: int) -> int:
        if self._ranges:
            units = array("b", b"".join(filter(None, self._parts(key))))
        else:  # Java's hash of the whole string.
            units = array("H", key.encode("utf-16")[2:])
        return (java_hash(units) & SIGN_BIT_OFF) % reducers

    def _rank(self, key: str) -> Any:
        return tuple(map(_rank_of, self._parts(key), self._ranges, repeat(key))) if self._ranges else key

    def _parts(self, key: str) -> list[bytes | None]:
        """None for a range that starts past the key's end."""
        data, gap = key.encode(), len(self._separator)
        starts = [
            0,
            *(found.end() for found in re.finditer(re.escape(self._separator), data)),
            len(data) + gap,
        ]
        parts: list[bytes | None] = []
        for first, first_byte, last, last_byte, _ in self._ranges:
            start = starts[first - 1] + first_byte - 1 if first < len(starts) else len(data) + 1
            end = len(data)
            if 0 < last < len(starts):
                end = starts[last - 1] + last_byte if last_byte else starts[last] - gap
            parts.append(data[start:end] if start <= len(data) else None)
        return parts


def _rank_of(part: bytes | None, field: Range, key: str) -> tuple[Any, ...]:
    """Hadoop has no consistent order among missing fields, or among words that it sorts as numbers."""
    sign = -1 if "r" in field.flags else 1
    if part is None:
        return -sign, key
    if "n" in field.flags:
        number = Decimal(found[0].decode() if (found := NUMBER.match(part)) else 0)
        return 0, number.copy_negate() if sign < 0 else number, 0 if found else sign * sum(part[:1])
    return (0, part) if sign > 0 else (0, *(-byte for byte in part), 1)
