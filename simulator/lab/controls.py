"""The lab's controls. Python holds their options and values, and the browser draws them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from math import ceil, inf
from typing import Any, Literal, NamedTuple

import traitlets

from ..config import MIB, Config, whole_number
from ..engine.splits import cut_splits
from ..files.inputs import InputFile
from ..limits import Limits
from ..wording import amount, brief

KIB = 1024
Options = Iterable[tuple[str, Any]]


class Control(traitlets.HasTraits):
    """A choice among `options`, each a label and a value."""

    value = traitlets.Any()
    edited = False
    """Whether the student has moved it."""

    def __init__(
        self, kind: Literal["slider", "buttons", "menu"], title: str, options: Options, start: Any = None
    ) -> None:
        self.kind, self.title, self.hint = kind, title, ""
        self.offer(options, start)
        self.start = self.value

    @traitlets.validate("value")
    def _among_the_stops(self, proposal: Any) -> Any:
        if proposal.value not in self.stops:
            raise traitlets.TraitError(f"{brief(proposal.value)} is no stop. Use one of {self.stops}.")
        return self.stops[self.stops.index(proposal.value)]

    def offer(self, options: Options, value: Any) -> None:
        """Replace the options, and take this value or else the first."""
        self.options = tuple(options)
        self.stops = [stop for _, stop in self.options]
        self.value = value if value in self.stops else self.stops[0]

    def take_over(self, old: Control) -> None:
        """Keep what the student chose, unless the cell now asks for something else."""
        if old.edited and old.start == self.start and old.value in self.stops:
            self.value, self.edited = old.value, True

    @property
    def index(self) -> int:
        return self.stops.index(self.value)

    @index.setter
    def index(self, index: int) -> None:
        self.value = self.stops[index]

    @property
    def label(self) -> str:
        return self.options[self.index][0]

    def drawn(self, name: str) -> dict[str, Any]:
        look = {"kind": self.kind, "title": self.title, "hint": self.hint}
        return {"name": name, "labels": [label for label, _ in self.options], "index": self.index, **look}


def as_labelled(names: Iterable[str]) -> Options:
    return [(name, name) for name in names]


def _size(number: int | None) -> str:
    if number is None:
        return "no limit"
    unit, name = (MIB, "MiB") if number % MIB == 0 else (KIB, "KiB") if number % KIB == 0 else (1, "bytes")
    return f"{number // unit:,} {name}"


class Scale(NamedTuple):
    title: str
    stops: Iterable[Any]
    spell: Callable[[Any], str] = str


_LARGE = (KIB, 4 * KIB, 16 * KIB, 64 * KIB, 256 * KIB, MIB)
USUAL_KNOBS = {
    "buffer_bytes": Scale("Buffer size", (96, 128, 160, 192, 256, 320, 384, 512, *_LARGE, 100 * MIB), _size),
    "spill_percent": Scale("Spill percent", [n / 10 for n in range(1, 11)], lambda part: f"{100 * part:g}%"),
    "min_spills_for_combine": Scale("Merge threshold", range(1, 11), lambda n: amount(n, "spill")),
    "sort_factor": Scale("Sort factor", (2, 3, 4, 5, 10, 20, 100)),
    "map_tasks": Scale("Map tasks", range(1, 9)),
    "reducers": Scale("Reducers", range(7)),
}
RARER_KNOBS = {
    "reduce_memory_bytes": Scale("Reduce memory", (150, 300, 600, *_LARGE, 1024 * MIB), _size),
    "api": Scale("API", ("new", "old")),
    "disk_bytes": Scale("Disk space", (64, 128, 192, 256, 384, 512, *_LARGE, None), _size),
}
_SPLIT_SIZE = Scale("Split size", (16, 32, 64, 128, 256, *_LARGE, 128 * MIB), _size)
SCALES = USUAL_KNOBS | RARER_KNOBS | {"split_bytes": _SPLIT_SIZE}


def knob(name: str, stops: Iterable[Any] | None, config: Config, files: Sequence[InputFile]) -> Control:
    """A slider that starts at the Config's own value, which becomes one of its stops."""
    scale = SCALES[name]
    if name == "map_tasks":  # Hadoop has no such setting. A stop is how many splits the largest file makes.
        checked = [whole_number(name, stop, 1) for stop in stops or scale.stops]
        start = max(1, Fraction(_largest(files), config.split_bytes))
    else:
        checked = [getattr(config.replace(**{name: stop}), name) for stop in stops or scale.stops]
        start = getattr(config, name)
    ordered = sorted({*checked, start}, key=lambda stop: inf if stop is None else stop)
    slider = Control("slider", scale.title, [(scale.spell(stop), stop) for stop in ordered], start)
    slider.hint = Config.hadoop_property("split_bytes" if name == "map_tasks" else name)
    return slider


def cut_into(pieces: Fraction | int, config: Config, files: Sequence[InputFile]) -> Config:
    """The settings that cut the largest file into so many splits."""
    whole = max(_largest(files), config.split_bytes)
    return config.replace(split_bytes=whole if pieces == 1 else ceil(Fraction(_largest(files)) / pieces))


def label_map_tasks(slider: Control, config: Config, files: Sequence[InputFile], limits: Limits) -> None:
    """Label each stop with the number of map tasks that it gives on these files."""
    roomy = replace(limits, splits=10 * limits.splits)  # Only the stop in use must keep to the limit.
    tasks = (len(cut_splits(files, cut_into(stop, config, files), roomy)) for stop in slider.stops)
    slider.offer(zip(map(str, tasks), slider.stops), slider.value)


def _largest(files: Sequence[InputFile]) -> int:
    return max([1, *(len(file.data) for file in files)])
