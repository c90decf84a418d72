"""Cutting the input into splits, one for each map task, and reading a split's lines."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..config import Config
from ..files.inputs import VIRTUAL_FOLDER, InputFile
from ..files.lines import LINE_END, Lines, lines_between, next_line
from ..limits import Limits
from ..records.writables import vint_bytes

SLOP = 1.1
"""A file's last split may be this much larger than the others."""


class Split(NamedTuple):
    file: InputFile
    start: int
    length: int
    hadoops_number: int = 0
    """Hadoop numbers its map tasks from the longest split."""

    def description_bytes(self, api: str) -> int:
        """Hadoop describes a split by its Java class's name, its file's URI and two numbers."""
        uri = len((VIRTUAL_FOLDER + self.file.name).encode(errors="replace"))
        return (64 if api == "new" else 51) + vint_bytes(uri) + uri


def cut_splits(files: Sequence[InputFile], config: Config, limits: Limits) -> list[Split]:
    splits: list[Split] = []
    size = config.split_bytes
    for file in files:
        start, end = 0, len(file.data)
        # A gzip file can only be read from its beginning.
        while not file.gzipped and (end - start) / size > SLOP and len(splits) <= limits.splits:
            splits.append(Split(file, start, size))
            start += size
        splits.append(Split(file, start, end - start))
        limits.enforce("splits", len(splits), "map tasks", "Raise split_bytes, so that each reads more.")
    limits.enforce("fetches", len(splits) * config.reducers, "map tasks times reducers", "Lower either.")
    longest_first = sorted(range(len(splits)), key=lambda task: -splits[task].length)
    for number, task in enumerate(longest_first):
        splits[task] = splits[task]._replace(hadoops_number=number)
    return splits


def read_lines(split: Split, limits: Limits) -> Iterator[Lines]:
    """A split skips the line in which it starts, and finishes the line in which it ends.

    So a line that begins exactly on a boundary belongs to the earlier split.
    """
    file, start, end = split.file, split.start, split.start + split.length
    if start and not LINE_END.search(file.data, start, end):
        return iter(())  # It lies wholly inside another split's line.
    return lines_between(file, next_line(file, start) if start else 0, next_line(file, end), limits)
