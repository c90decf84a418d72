"""An instructor's job on one input, and which other results are as right as its own.

Another result is forgiven only if a run of that job shows a tie, or that rounding can move it so far.
"""

from __future__ import annotations

import inspect
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from random import Random
from typing import Any

from ..chain import Step
from ..config import Config
from ..counters import MAP_OUTPUT_BYTES, MAP_OUTPUT_RECORDS
from ..files.inputs import InputFile
from ..files.parts import as_text
from ..job import Pair
from ..run import Run
from ..simulation import simulate
from ..usercode.isolation import under
from ..usercode.variables import Variables
from .answers import Difference, differences, gaps, is_reordered
from .forms import Form, form, unordered
from .replay import replay
from .rounding import SPARE_STEPS, has_floats, with_floats_changed
from .trial import NO_ROOM
from .value_order import other_orders

Results = defaultdict[Form, list[Any]]

NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,99})(\.\d+)?([eE][-+]?\d+)?", re.ASCII)
WORD = re.compile(r"[\w.-]+")
MOST_SPLITS = 50
CANCELLED, KEPT = 1e-12, 1e-8
"""A formula that subtracts large numbers may lose this share of the largest, if 8 digits of it are kept."""
LAST_DECIMAL = 0.1001
"""The furthest that `round(x, 1)` jumps when a float's last digit changes."""


def run_steps(steps: Sequence[Step], files: Sequence[InputFile], trace: bool = False) -> Run:
    return simulate([step.job for step in steps], files, [step.config for step in steps], trace=trace)


def without_combiners(steps: Sequence[Step]) -> list[Step]:
    return [Step(job.replace(combiner=None), config) for job, config in steps]


@dataclass(eq=False)
class Reference:
    """In a chain, only the last step's ties and rounding are seen."""

    steps: Sequence[Step]
    files: Sequence[InputFile]
    variables: Variables
    """As they were when the exercise was made, since a student's cell may use the same names."""
    ordered: bool = False

    def __post_init__(self) -> None:
        self.run = self.variables.during(lambda: run_steps(without_combiners(self.steps), self.files))

    def on(self, files: Sequence[InputFile]) -> Reference:
        return replace(self, files=files)

    def in_small_spills(self, steps: Sequence[Step]) -> list[Step]:
        """With no combiner. Merging two at a time mixes up the order of each key's values."""
        size = max(NO_ROOM, self.run.counters.get(MAP_OUTPUT_BYTES, 0) // 5)
        mixing = {"buffer_bytes": size, "sort_factor": 2}
        return [Step(job, config.replace(**mixing)) for job, config in without_combiners(steps)]

    def differences(self, run: Run, by_place: bool = False) -> list[Difference]:
        """Empty if the run's results are right. Otherwise the first one is sure to be wrong.

        With `by_place`, each result is compared with the one in the same place, and the keys are 1, 2, 3...
        """
        return self.variables.during(lambda: self._differences(run, by_place))

    def _differences(self, run: Run, by_place: bool) -> list[Difference]:
        def read(pairs: list[Pair]) -> list[Pair]:
            pairs = _as_printed(pairs) if run.job.is_streaming or self.run.job.is_streaming else pairs
            pairs = [(float(f"{key:.12g}") if isinstance(key, float) else key, value) for key, value in pairs]
            return list(enumerate(pairs, 1)) if by_place else pairs

        def by_key(outputs: Iterable[list[Pair]]) -> Iterator[Results]:
            return (_by_key(read(output)) for output in outputs if len(output) == len(run.output))

        records = self.run.counters[MAP_OUTPUT_RECORDS]
        if not (found := differences(read(run.output), read(self.run.output), records, any_order=False)):
            return []
        nudged, reordered = list(by_key(self._with_floats_nudged)), list(by_key(self._in_other_orders))
        for at, one in enumerate(found):
            favoured = by_key(self._favouring([one.key, one.got] if one.got else run.output))
            if not (self._is_rounding(one, nudged) or _is_tie(one, chain(reordered, favoured))):
                return found[at:]
        return []

    def _is_rounding(self, difference: Difference, nudged: list[Results]) -> bool:
        got, expected = _form(difference.got), _form(difference.expected)
        sizes = (abs(number) if abs(number) < 1e308 else 0 for number in expected.numbers)
        allowed = [[min(CANCELLED * self._largest, KEPT * size) for size in sizes]]
        for results in nudged:
            if (moved := _form(results[form(difference.key, False)])).shape == expected.shape:
                allowed.append([1.001 * gap if gap <= LAST_DECIMAL else 0 for gap in gaps(moved, expected)])
        within = (gap <= max(most) for gap, *most in zip(gaps(got, expected), *allowed))
        return got.shape == expected.shape and all(within)

    @cached_property
    def _records(self) -> list[Pair]:
        return self._mapped(Config(reducers=0))

    def _mapped(self, config: Config) -> list[Pair]:
        return simulate(self.run.job, self.run.inputs, config, trace=False).output

    @cached_property
    def _largest(self) -> float:
        numbers = form([value for _, value in self._records], any_order=False).numbers
        return float(max((abs(number) for number in numbers if abs(number) < 1e308), default=0))

    @cached_property
    def _with_floats_nudged(self) -> list[list[Pair]]:
        """The results with each float a little larger, and a little smaller, as rounding may leave it."""
        size, wobble = sys.float_info.epsilon * (len(self._records) + SPARE_STEPS), Random(0).uniform

        def nudged(by: float) -> Iterator[list[Pair]]:
            def nudge(number: float) -> float:
                return number * (1 + by * wobble(0.5, 1.5))

            return self._reduced([(key, with_floats_changed(value, nudge)) for key, value in self._records])

        return [*nudged(size), *nudged(-size)] if has_floats([value for _, value in self._records]) else []

    @cached_property
    def _in_other_orders(self) -> list[list[Pair]]:
        """The results with the records, and the items of any set, in other orders."""
        outputs, records = list[list[Pair]](), self._records
        if inspect.isclass(self.run.job.mapper):  # It may gather a list, which only other splits reorder.
            split_bytes = 1 + sum(len(file.data) for file in self.run.inputs) // MOST_SPLITS
            records = self._mapped(Config(reducers=0, split_bytes=split_bytes))
        for seed, order in enumerate(other_orders(records), 1):
            with under(attempt=seed, stand_ins={"set": _shuffled_set(Random(seed))}):
                outputs += self._reduced(order)
        return outputs

    def _favouring(self, result: object) -> Iterator[list[Pair]]:
        """Of many that tie, no shuffle may choose the student's. So put its records first, and then last."""
        places = {word: at for at, word in reversed(list(enumerate(_words(result))))}

        def place(record: Pair) -> list[int]:
            return [*sorted(places[word] for word in _words(record[1]) if word in places), sys.maxsize]

        for backwards in False, True:
            yield from self._reduced(sorted(self._records, key=place, reverse=backwards))

    def _reduced(self, records: list[Pair]) -> Iterator[list[Pair]]:
        """The results for these records, unless the job fails on them."""
        if isinstance(output := replay(self.run.job, [records], self.run.config), list):
            yield output


def _shuffled_set(random: Random) -> type:
    """Another Python would go through `set(values)` in another order, and so may break a tie otherwise."""

    class Shuffled(set[Any]):
        def __iter__(self) -> Iterator[Any]:
            return iter(random.sample(sorted(super().__iter__(), key=repr), len(self)))

    return Shuffled


def _is_tie(difference: Difference, others: Iterable[Results]) -> bool:
    """Whether other runs of the reference give that result too, or move the same items about."""
    key, got, expected = difference
    only_order, unexplained = is_only_order(difference), _moved(got, expected)
    if only_order and _holds_a_set(expected):
        return True
    for values in (results[form(key, any_order=False)] for results in others):
        if not differences([(0, one) for one in values], [(0, one) for one in got], any_order=False):
            return True
        if only_order and is_only_order(Difference(key, values, expected)):
            unexplained -= _moved(values, expected)
            if not unexplained:
                return True
    return False


def is_only_order(difference: Difference) -> bool:
    """Whether the results hold the same items. A tuple of like items, or a text of them, is a list here."""

    def as_list(value: Any) -> Any:
        if isinstance(value, str):
            return {"text": re.split(r"([\s,;|()\[\]{}]+)", value)}
        return list(value) if isinstance(value, tuple) and len(set(map(type, value))) == 1 else value

    key, got, expected = difference
    return is_reordered(Difference(key, list(map(as_list, got)), list(map(as_list, expected))))


def _by_key(pairs: list[Pair]) -> Results:
    results: Results = defaultdict(list)
    for key, value in pairs:
        results[form(key, any_order=False)].append(value)
    return results


def _form(values: list[Any]) -> Form:
    return unordered(form(value, any_order=False) for value in values)


def _words(item: object) -> list[str]:
    return WORD.findall(repr(item).replace("\\t", " "))


def _moved(values: list[Any], expected: list[Any]) -> set[int]:
    """The places at which the two have different words."""
    return {at for at, (one, other) in enumerate(zip(_words(values), _words(expected))) if one != other}


def _holds_a_set(item: Any) -> bool:
    parts = item.values() if isinstance(item, dict) else item if isinstance(item, list | tuple) else ()
    return isinstance(item, Set) or any(map(_holds_a_set, parts))


def _as_printed(pairs: list[Pair]) -> list[Pair]:
    """A script has only text, so its 3.50 is a function's 3.5, and its fields are a tuple."""

    def read(field: str) -> Any:
        if not (number := NUMBER.fullmatch(field)):
            return field
        return float(field) if any(number.groups()) else int(field)

    printed: list[Pair] = []
    for pair in pairs:
        key, *values = (read(field.strip()) for field in as_text(pair).strip().split("\t"))
        printed.append((key, values[0] if len(values) == 1 else tuple(values) or ""))
    return printed
