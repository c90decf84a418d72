"""The first step at which a run and the plain run treat one key differently."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain
from textwrap import wrap
from typing import Any, Literal, NamedTuple

from ...job import Pair
from ...records.copies import hashable
from ...run import Contrast, Run
from ...trace.events import Read
from ..keys import distinct
from ..labels import label
from ..phrases import quoted
from .text import MOST_IN_BOX, WIDTH, fitted, whole

MOST_REDUCERS = 4


class Parting(NamedTuple):
    place: Literal["input", "reduce"]
    lines: list[str]
    caption: str


def parting(run: Run, contrast: Contrast, key: Any) -> Parting | None:
    """Each stage is compared in turn: what the mappers emit, who gets it, and in which order."""
    if contrast.other is None:
        return None
    here, there, when = _Way(run, key), _Way(contrast.other, key), contrast.when
    keys = {*here.map_keys, *there.map_keys}
    found = _at_a_line(here, there, keys, when) or _in_a_map_task(here, there, keys, when)
    found = found or _among_reducers(here, there, when) or _in_order(here, there, keys, when)
    if found and not contrast.remark:
        return found
    same = Parting("reduce", [], "The reducer is given the same records in both runs.")
    place, lines, caption = found or same
    remark = contrast.remark or "It gives another result all the same."
    return Parting(place, [*lines, *_wrapped(contrast.remark or caption)], f"{caption} {remark}")


class _Way:
    """One run's records, as far as they bear on the key."""

    def __init__(self, run: Run, key: Any) -> None:
        self.run, trace = run, run.trace
        self.map_keys = set(map(hashable, trace.records([*chain(*trace.story(key).mapped.values())]).keys))
        self.mapped: list[Pair] = []
        self.by_line: dict[Hashable, list[Pair]] = defaultdict(list)
        self.reads: list[Read] = []
        for event in trace:
            if isinstance(event, Read):
                self.reads.append(event)
            elif event.side == "map" and (record := getattr(event, "record", None)):
                self.mapped.append((record.key, record.value))
                self.by_line[record.line].append(self.mapped[-1])
        self.given = {ran.task: trace.records(ran.inputs) for ran in trace.runs("reduce")}

    def values_given(self, key: Hashable) -> list[Any]:
        pairs = chain.from_iterable(zip(records.keys, records.values) for records in self.given.values())
        return [value for _, value in _with_keys(pairs, {key})]


def _at_a_line(here: _Way, there: _Way, keys: set[Hashable], when: str) -> Parting | None:
    for at, read in enumerate(here.reads):
        ours, theirs = (way.by_line[read.line] for way in (here, there))
        if hashable(_with_keys(ours, keys)) != hashable(_with_keys(theirs, keys)):
            is_first = at and here.reads[at - 1].task != read.task
            line = f"{'its first line' if is_first else 'the line'}, “{label(read.line.text, 2 * WIDTH)}”"
            lines = [
                f"map task {read.task} reads",
                label(read.line.text, WIDTH),
                *_both(ours, theirs, when, "emits"),
            ]
            caption = f"Map task {read.task} emits {_pairs(ours)} for {line}."
            return Parting("input", lines, f"{caption} {_capital(when)}, that line gives {_pairs(theirs)}.")
    return None


def _in_a_map_task(here: _Way, there: _Way, keys: set[Hashable], when: str) -> Parting | None:
    """For a script or a `cleanup`, whose records belong to no one line."""
    ours, theirs = (_with_keys(way.mapped, keys) for way in (here, there))
    if sorted(map(repr, ours)) == sorted(map(repr, theirs)):
        return None
    lines, caption = _both(ours, theirs, when, "the mappers emit"), f"The mappers emit {_pairs(ours)}."
    caption += f" {_capital(when)}, they emit {_pairs(theirs)}."
    for before, read in zip(here.reads, here.reads[1:]):
        if before.task != read.task and before.line.source == read.line.source:
            lines = [f"map task {read.task} starts at", label(read.line.text, WIDTH), *lines]
            caption = (
                f"Map task {read.task} starts at the line “{label(read.line.text, 2 * WIDTH)}”. {caption}"
            )
            break
    return Parting("input", lines, caption)


def _among_reducers(here: _Way, there: _Way, when: str) -> Parting | None:
    if (reducers := here.run.config.reducers) == there.run.config.reducers:
        return None
    shares = [
        f"reducer {number} gets {_keys(here.given[number].keys if number in here.given else [])}"
        for number in range(min(reducers, MOST_REDUCERS))
    ]
    together = _keys([key for records in there.given.values() for key in records.keys])
    lines = [*chain(*map(_wrapped, shares)), *_wrapped(f"{when}: {together}")]
    return Parting("reduce", lines, f"{_capital('; '.join(shares))}. {_capital(when)}, it gets them all.")


def _in_order(here: _Way, there: _Way, keys: set[Hashable], when: str) -> Parting | None:
    for key, _ in _with_keys(here.mapped, keys):
        ours, theirs = (way.values_given(hashable(key)) for way in (here, there))
        if hashable(ours) != hashable(theirs):
            one, other = (f"[{_listed(map(whole, values))}]" for values in (ours, theirs))
            caption = (
                f"The values of {quoted(key)} reach the reducer as {one}. They may as well come as {other}."
            )
            return Parting(
                "reduce", [*_wrapped(f"this order: {one}"), *_wrapped(f"the other: {other}")], caption
            )
    return None


def _with_keys(pairs: Iterable[Pair], keys: set[Hashable]) -> list[Pair]:
    return [pair for pair in pairs if hashable(pair[0]) in keys]


def _both(ours: list[Pair], theirs: list[Pair], when: str, verb: str) -> list[str]:
    return [*_wrapped(f"{verb} {_pairs(ours)}"), *_wrapped(f"{when}: {_pairs(theirs)}")]


def _pairs(pairs: list[Pair]) -> str:
    return _listed(f"({whole(key)}, {whole(value)})" for key, value in pairs)


def _keys(keys: list[Any]) -> str:
    return _listed(map(quoted, distinct(keys)))


def _listed(texts: Iterable[str]) -> str:
    """As much as a box has room for."""
    texts = list(texts)
    return " ".join(fitted(texts[:MOST_IN_BOX], len(texts)).lines)


def _wrapped(text: str) -> list[str]:
    return wrap(text, WIDTH)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
