"""A run's keys: finding them, which came out wrong, and which are worth showing."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import chain, islice
from typing import Any

from ..errors import SimulatorError
from ..job import Pair
from ..records.copies import hashable
from ..run import Run
from ..usercode.commands import is_substep
from ..wording import brief
from .theme import KeyColours, key_counts


class RunKeys:
    def __init__(self, run: Run) -> None:
        self.run, self.counts = run, key_counts(checked(run))
        self.colours = KeyColours(self.counts)
        self.when = run.contrast.when if run.contrast else "without the combiner"
        """What sets apart the run that gives the expected results."""
        differences = (run.contrast or run.judgement).differences
        by_records = sorted(differences, key=lambda wrong: -self.counts[hashable(self.as_mapped(wrong.key))])
        self.wrong = {hashable(difference.key): difference for difference in by_records}
        """Those with the most records come first."""

    def __contains__(self, key: Any) -> bool:
        is_lost = self.run.contrast is not None and hashable(key) in self.wrong
        return hashable(key) in self.counts or is_lost or hashable(key) in self._of_every_record

    def as_mapped(self, key: Any) -> Any:
        """An mrjob job's results are Python values, but the keys of its records are the protocol's text."""
        reducer: Any = self.run.job.reducer
        if is_substep(reducer) and hashable(key) not in self.counts and reducer.key_text(key) in self.counts:
            return reducer.key_text(key)
        return key

    @cached_property
    def _of_every_record(self) -> set[Hashable]:
        """Combiners and reducers may emit keys that the mapper never did."""
        return set(map(hashable, self.run.trace.records(range(self.run.trace.record_count)).keys))

    def most_telling(self, number: int) -> list[Any]:
        """Wrong keys for up to half of the places, then the commonest."""
        wrong = (
            self.as_mapped(difference.key) for difference in self.wrong.values() if difference.key in self
        )
        commonest = (key for key, _ in self.counts.most_common(number))
        return distinct(chain(islice(wrong, (number + 1) // 2), commonest), number)

    def known(self, keys: list[Any]) -> list[Any]:
        for key in keys:
            if key not in self:
                some = ", ".join(brief(common) for common, _ in self.counts.most_common(5))
                raise SimulatorError(
                    f"No record of this run has the key {brief(key)}. "
                    f"Its commonest keys are {some or 'none: it has no records'}."
                )
        return distinct(map(self.as_mapped, keys))

    def to_follow(self, follow: Any) -> list[Any]:
        """`follow` is a key, a list of keys, or None for the run's own choice, or else the most telling."""
        if follow is None:
            follow = self.run.key_to_follow
        if follow is None:
            return self.most_telling(1)
        return self.known(follow if isinstance(follow, list) else [follow])


def checked(run: object) -> Run:
    if not isinstance(run, Run):
        raise SimulatorError(f"Expected a run, but got {brief(run)}. Pass what simulate returned.")
    return run


def distinct(keys: Iterable[Any], most: int | None = None) -> list[Any]:
    found: dict[Hashable, Any] = {}
    for key in keys:
        found.setdefault(hashable(key), key)
        if len(found) == most:
            break
    return list(found.values())


def values_by_key(pairs: Iterable[Pair], keys: Iterable[Any]) -> list[list[Any]]:
    """For each of these keys, which must differ, its values among the pairs."""
    found: dict[Hashable, list[Any]] = {hashable(key): [] for key in keys}
    for key, value in pairs:
        if (values := found.get(key if type(key) is str else hashable(key))) is not None:
            values.append(value)
    return list(found.values())
