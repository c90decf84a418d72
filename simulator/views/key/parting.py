"""The first step at which a run and the plain run treat one key differently."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain, pairwise
from textwrap import wrap
from typing import Any, NamedTuple

from ...job import Pair
from ...records.copies import hashable
from ...run import Contrast, Run
from ...trace.events import Read
from ..keys import distinct
from ..labels import label
from ..phrases import quoted
from .text import MOST_IN_BOX, WIDTH, fitted, whole

MOST_EVENTS, MOST_REDUCERS = 20_000, 4
PLACES = {"combiner": "spill", "grouping": "reduce", "reducer": "reduce"}


class Parting(NamedTuple):
    place: str
    """Its column in the picture: "input", "spill" or "reduce"."""
    lines: list[str]
    caption: str


def parting(run: Run, contrast: Contrast, key: Any) -> Parting | None:
    """Each stage is compared in turn: what the mappers emit, who gets it, and in which order."""
    if error := contrast.error:
        kind = f" with {type(error.__cause__).__name__}" if error.__cause__ else ""
        said = f"In the other run, the {error.role} stops{kind}. {contrast.remark}".strip()
        return Parting(PLACES.get(error.role, "input"), _wrapped(said), said)
    if contrast.other is None or len(run.trace) > MOST_EVENTS:
        return None
    here, there, when = _Way(run, key), _Way(contrast.other, key), contrast.when
    keys = {*here.map_keys, *there.map_keys}
    found = _at_a_line(here, there, keys, when) or _in_a_map_task(here, there, keys, when)
    found = found or (_among_reducers(here, there, when) if contrast.is_about_reducers else None)
    found = found or _in_order(here, there, keys)
    place, lines, caption = found or _in_the_reducer(contrast)
    return Parting(place, [*_wrapped(contrast.remark), *lines], f"{contrast.remark} {caption}".strip())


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
        self.after_cuts = [
            read for last, read in pairwise(self.reads) if last.task != read.task and read.line.offset
        ]
        """Where a map task starts in the middle of a file."""
        self.given = {ran.task: trace.records(ran.inputs) for ran in trace.runs("reduce")}

    def values_given(self, key: Hashable) -> list[Any]:
        pairs = chain.from_iterable(zip(records.keys, records.values) for records in self.given.values())
        return [value for _, value in _with_keys(pairs, {key})]


def _at_a_line(here: _Way, there: _Way, keys: set[Hashable], when: str) -> Parting | None:
    for read in here.reads:
        ours, theirs = (way.by_line[read.line] for way in (here, there))
        if hashable(_with_keys(ours, keys)) != hashable(_with_keys(theirs, keys)):
            verb = "starts at" if read in here.after_cuts else "reads"
            return _at(read, verb, _both("The line gives", ours, theirs, when))
    return None


def _in_a_map_task(here: _Way, there: _Way, keys: set[Hashable], when: str) -> Parting | None:
    """For a script or a `cleanup`, whose records belong to no one line."""
    ours, theirs = (_with_keys(way.mapped, keys) for way in (here, there))
    if sorted(map(repr, ours)) == sorted(map(repr, theirs)):
        return None
    both = _both("The mappers emit", ours, theirs, when)
    return _at(here.after_cuts[0], "starts at", both) if here.after_cuts else Parting("input", *both)


def _at(read: Read, verb: str, both: tuple[list[str], str]) -> Parting:
    task, text = f"Map task {read.task} {verb}", read.line.text
    lines, caption = both
    return Parting(
        "input", [task, f"“{label(text, WIDTH - 2)}”", *lines], f"{task} “{label(text, 60)}”. {caption}"
    )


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


def _in_order(here: _Way, there: _Way, keys: set[Hashable]) -> Parting | None:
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


def _in_the_reducer(contrast: Contrast) -> Parting:
    ours = [(key, value) for key, got, _ in contrast.differences for value in got]
    theirs = [(key, value) for key, _, expected in contrast.differences for value in expected]
    return Parting("reduce", *_both("From the same records, the reducer emits", ours, theirs, contrast.when))


def _with_keys(pairs: Iterable[Pair], keys: set[Hashable]) -> list[Pair]:
    return [pair for pair in pairs if hashable(pair[0]) in keys]


def _both(start: str, ours: list[Pair], theirs: list[Pair], when: str) -> tuple[list[str], str]:
    """A box's lines, and the same as a sentence."""
    lines = [
        *_wrapped(f"{start} {_pairs(ours)}."),
        *_wrapped(f"{_capital(when)}:"),
        *_wrapped(_pairs(theirs)),
    ]
    return lines, f"{start} {_pairs(ours)}, but {_pairs(theirs)} {when}."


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
