"""What lets a part of an mrjob job run in this Python, as it would in a process of its own."""

import argparse
import os
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import cache
from io import TextIOBase
from typing import Any

from mrjob.job import MRJob
from mrjob.protocol import BytesValueProtocol

from ..records.copies import SCALARS, snapshot

REMEMBERED_ITEMS, REMEMBERED_BYTES = 1 << 16, 100
IMMUTABLE = SCALARS | {bytes}
PLAIN = frozenset({str, int, type(None)})
"""Not float or bool, since 1, 1.0 and True are one key of a dict."""


class Stream(TextIOBase):
    """Standard output or error. It takes text, as on Hadoop, and bytes, as mrjob's own runner does."""

    def __init__(self, write: Callable[[Any], Any]) -> None:
        self.write, self.buffer = write, self  # type: ignore[method-assign]


def taking_bytes(stream: Any) -> Any:
    """mrjob writes bytes, which a notebook's streams do not take."""
    if hasattr(stream, "buffer"):
        return stream
    return Stream(lambda data: stream.write(data if isinstance(data, str) else data.decode(errors="replace")))


@contextmanager
def replacing(owner: object, **attributes: object) -> Iterator[None]:
    originals = {name: getattr(owner, name) for name in attributes}
    try:
        for name, value in attributes.items():
            setattr(owner, name, value)
        yield
    finally:
        for name, value in originals.items():
            setattr(owner, name, value)


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    originals = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(originals)


def new_job(job_class: type[MRJob], options: Namespace) -> MRJob:
    """The user's own methods all run, but mrjob's hundred options are not declared and parsed again."""

    def load_args(job: MRJob, arguments: list[str]) -> None:
        job.options = copy(options)
        vars(job.options).update(
            (name, snapshot(value)) for name, value in vars(options).items() if value is not None
        )

    with (
        replacing(MRJob, configure_args=_nothing, pass_arg_through=_nothing, load_args=load_args),
        replacing(argparse, _=str),  # A new parser would search the disk for translations of its help.
    ):
        return job_class([])


def _nothing(*_: object) -> None:
    pass


def protocols_of(job: MRJob, stage: str | None) -> tuple[Any, Any]:
    """How to read a line and to write one. With no stage, lines pass through, as they do through cat."""
    if stage is None:
        return BytesValueProtocol().read, BytesValueProtocol().write
    read, write = job.pick_protocols(job.options.step_num, stage)
    for protocol in (getattr(method, "__self__", None) for method in (read, write)):
        if protocol and protocol.__module__ == "mrjob.protocol" and hasattr(protocol, "_dumps"):
            protocol._dumps, protocol._loads = _remembering(protocol.__class__)
    return read, write


@cache
def _remembering(kind: Any) -> tuple[Callable[[Any], Any], Callable[[bytes], Any]]:
    """Most keys and values come up many times, and mrjob's JSON, pickle and repr always give the same."""
    protocol = kind()
    written = _Memory(protocol._dumps)

    def dumps(item: Any) -> Any:
        is_plain = type(item) in PLAIN or (type(item) is tuple and PLAIN.issuperset(map(type, item)))
        return written[item] if is_plain else protocol._dumps(item)

    return dumps, _Memory(protocol._loads).__getitem__


class _Memory(dict[Any, Any]):
    """It keeps what is short and cannot be changed, and starts afresh when it is full."""

    def __init__(self, convert: Callable[[Any], Any]) -> None:
        self._convert = convert

    def __missing__(self, item: Any) -> Any:
        result = self._convert(item)
        if type(result) in IMMUTABLE and len(result if type(result) is bytes else item) < REMEMBERED_BYTES:
            if len(self) >= REMEMBERED_ITEMS:
                self.clear()
            self[item] = result
        return result
