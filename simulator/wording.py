"""Phrases that messages, captions and tables share."""

import reprlib

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 70


def brief(item: object) -> str:
    """A repr short enough for a message."""
    return _BRIEF.repr(item)


def amount(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def byte_size(byte_count: int) -> str:
    for unit, scale in ("MiB", 1 << 20), ("KiB", 1 << 10):
        if byte_count >= 10 * scale or (byte_count and byte_count % scale == 0):
            return f"{byte_count / scale:,.{int(byte_count < 100 * scale)}f}".removesuffix(".0") + f" {unit}"
    return f"{byte_count:,} B"


def listed(items: list[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
