"""Turns what the user passes as input into named files of UTF-8 bytes."""

import gzip
import os
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from io import BufferedIOBase, TextIOWrapper
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from ..errors import SimulatorError
from ..limits import DEFAULT_LIMITS, Limits
from ..wording import brief

VIRTUAL_FOLDER = "hdfs://namenode:8020/input/"
FILE_NAME = re.compile(
    r"[^\t]*\w\.(txt|text|csv|tsv|log|data?|jsonl?|md|gz|zip|xlsx?)"  # my book.txt
    r"|(\.{1,2}/|~/|[a-z]:\\)[^\t]+"  # ./book
    r"|[\w/-]+/(part-\S+)?",  # data/ and data/part-00000
    re.IGNORECASE,
)


@dataclass(frozen=True)
class InputFile:
    name: str
    data: bytes = field(repr=False)
    """UTF-8, uncompressed."""
    path: Path | None = field(default=None, repr=False, compare=False)
    """Where it was read from, if from a file."""

    @property
    def uri(self) -> str:
        return f"file:{self.path.parent.as_posix()}/{self.name}" if self.path else VIRTUAL_FOLDER + self.name

    @property
    def gzipped(self) -> bool:
        return _is_gzip(self.name)

    def line_number(self, offset: int) -> int:
        count = self.data.count
        return 1 + count(b"\n", 0, offset) + count(b"\r", 0, offset) - count(b"\r\n", 0, offset)


@runtime_checkable
class Finished(Protocol):
    """A run, whose output can be the next job's input."""

    def part_files(self) -> list[InputFile]: ...


Input = str | os.PathLike[str] | InputFile | Finished
Inputs = Input | Sequence[Input]


def load(inputs: Inputs, encoding: str = "utf-8", limits: Limits = DEFAULT_LIMITS) -> tuple[InputFile, ...]:
    files: list[InputFile] = []
    size = 0
    for file in _files(inputs, encoding, limits):
        files.append(file)
        size += len(file.data)
        _enforce_size(size, limits)
        limits.enforce("splits", len(files), "input files", "Join them into fewer files.")
    return tuple(files)


def read_stream(
    name: str, stream: BufferedIOBase, encoding: str = "utf-8", limits: Limits = DEFAULT_LIMITS
) -> InputFile:
    """Read an open file or an upload, and close it. As in Hadoop, a name that ends in .gz means gzip."""
    source: Any = gzip.GzipFile(fileobj=stream) if _is_gzip(name) else stream
    data = bytearray()
    try:
        for text in iter(partial(TextIOWrapper(source, encoding, newline="").read, 1 << 20), ""):
            data += text.encode()
            _enforce_size(len(data), limits)
        if 0 in data:
            raise UnicodeError("it holds NUL bytes")
    except LookupError:
        raise SimulatorError(f'There is no text encoding {brief(encoding)}. Try "cp1252".') from None
    except UnicodeError as error:
        raise SimulatorError(
            f"{name} is not {encoding.upper()} text ({getattr(error, 'reason', error)}). Save it as UTF-8 "
            "text or, if it is an archive such as .zip, unpack it first.",
            'Or name its encoding, such as encoding="cp1252" or encoding="utf-16".',
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SimulatorError(
            f"{name} is not a whole gzip file ({error}). Copy or download it again. "
            "If it is plain text, take the .gz off its name."
        ) from None
    return InputFile(name, bytes(data))


def _is_gzip(name: str) -> bool:
    return name.lower().endswith(".gz")


def _enforce_size(size: int, limits: Limits) -> None:
    limits.enforce("input_bytes", size, "bytes of input", "Use a part of the data.")


def _files(inputs: Inputs, encoding: str, limits: Limits) -> Iterator[InputFile]:
    items: Iterable[object] = inputs if isinstance(inputs, list | tuple) else [inputs]
    for number, item in enumerate(items):
        if isinstance(item, InputFile):
            yield item
        elif isinstance(item, str):
            _enforce_size(len(item), limits)
            yield _typed_in(f"input-{number}.txt", item)
        elif isinstance(item, os.PathLike):
            yield from _on_disk(Path(item).expanduser(), encoding, limits)
        elif isinstance(item, Finished):
            yield from item.part_files()
        else:
            raise SimulatorError(
                f"The input {brief(item)} is of type {type(item).__name__}. Pass the text itself as a str, "
                "a Path to a file or folder, a run, or a list of those."
            )


def _typed_in(name: str, text: str) -> InputFile:
    could_be_a_name = len(text) < 1000 and "\n" not in text and re.search(r"\w", text)
    if could_be_a_name and (FILE_NAME.fullmatch(text.strip()) or os.path.exists(text)):
        raise SimulatorError(
            f"The input {text!r} looks like a file's name, but a str is taken as the text itself. "
            f"To read the file, pass Path({text!r}) (from pathlib import Path). "
            'If it really is the text, end it with "\\n".'
        )
    try:
        return InputFile(name, text.encode(), getattr(text, "path", None))  # read_table's text has one.
    except UnicodeEncodeError as error:
        raise SimulatorError(
            f"The input has a broken character at position {error.start}, which UTF-8 cannot hold. Remove it."
        ) from None


def _on_disk(path: Path, encoding: str, limits: Limits) -> Iterator[InputFile]:
    try:
        # Hadoop skips _SUCCESS, .DS_Store and their like.
        paths = sorted(p for p in path.iterdir() if p.name[0] not in "._") if path.is_dir() else [path]
        for file in paths:
            if file.is_dir():
                raise SimulatorError(
                    f"{path} holds the folder {file.name}, and Hadoop does not look inside subfolders. "
                    "Pass a list of the files or folders to read."
                )
            with file.open("rb") as stream:
                yield replace(read_stream(file.name, stream, encoding, limits), path=file.resolve())
    except OSError as error:
        raise SimulatorError(
            f"Cannot read {error.filename or path}: {error.strerror}. "
            f"Check the name; a relative path starts from {Path.cwd()}."
        ) from None
