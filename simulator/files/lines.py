"""The lines of an input file, with their byte offsets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from ..limits import Limits
from ..wording import brief
from .inputs import InputFile

CHUNK_BYTES = 1 << 16
LINE_END = re.compile(rb"\r\n?|\n")


class Lines(NamedTuple):
    """Some lines in a row, as a mapper's input."""

    file: InputFile
    offsets: Sequence[int]
    """Where each line starts, and then where the last one ends."""
    texts: list[str]

    def arguments(self) -> Iterable[tuple[int, str]]:
        return zip(self.offsets, self.texts)

    def describe(self, call: int) -> str:
        number = self.file.line_number(self.offsets[call])
        return f"on line {number} of {self.file.name}: {brief(self.texts[call])}"

    def weight(self, calls: range) -> int:
        return self.offsets[calls.stop] - self.offsets[calls.start]


def lines_between(file: InputFile, start: int, end: int, limits: Limits) -> Iterator[Lines]:
    """A chunk at a time. Both positions are where lines start."""
    while start < end:
        chunk = file.data[start : next_line(file, min(start + CHUNK_BYTES, end - 1))]
        text = chunk.decode("utf-8" if start else "utf-8-sig")
        texts = split_lines(text)
        if len(text) == len(chunk) and text.endswith("\n") and "\r" not in text:  # A byte for each character.
            lengths = [len(line) + 1 for line in texts]
        else:
            lengths = list(map(len, chunk.splitlines(keepends=True)))
        if len(chunk) > limits.line_bytes:
            fix = "Break that line into shorter lines."
            limits.enforce("line_bytes", max(lengths), f"bytes in one line of {file.name}", fix)
        yield Lines(file, list(accumulate(lengths, initial=start)), texts)
        start += len(chunk)


def split_lines(text: str) -> list[str]:
    """Not str.splitlines, which also breaks at form feeds and the like."""
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    return text.removesuffix("\n").split("\n") if text else []


def line_at(file: InputFile, offset: int) -> str:
    line = file.data[offset : next_line(file, offset)].rstrip(b"\r\n")
    return line.decode("utf-8" if offset else "utf-8-sig")


def next_line(file: InputFile, position: int) -> int:
    """Where the line after the one at `position` starts."""
    line_end = LINE_END.search(file.data, position)
    return line_end.end() if line_end else len(file.data)
