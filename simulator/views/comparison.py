"""Runs side by side, with whatever differs from the first one marked."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Protocol

from ..config import Config
from ..counters import FRAMEWORK, MAP_OUTPUT_RECORDS
from ..errors import SimulatorError
from ..job import Pair
from ..records.copies import hashable
from ..run import Run
from ..trials.judge import Judgement, judge_against, weigh
from ..trials.rounding import Side
from ..usercode.tracebacks import name_of
from ..wording import amount, brief
from .html import Cell, paragraph, table
from .keys import distinct, values_by_key
from .labels import NOTHING, label, labels_apart, listing
from .tables import chosen, frame_by_key, text_table
from .theme import NEUTRAL

if TYPE_CHECKING:
    import pandas as pd

MOST_KEYS = 15
DIFFERS = "≠"
OUTCOMES = {
    "same": "gives the same answer",
    "different": "gives another answer for {keys}",
    "cannot tell": "cannot be judged",
}


class Result(Protocol):
    """A run of the simulator, or of real Hadoop."""

    @property
    def output(self) -> Sequence[Pair]: ...
    @property
    def counters(self) -> Mapping[str, int]: ...


class Comparison:
    """`answers` and `counters` are DataFrames, with a column for each run."""

    def __init__(self, runs: Mapping[str, Result], answers: bool, counters: bool | Iterable[str]) -> None:
        self._runs, self._shows_answers, self._shows_counters = runs, answers, bool(counters)
        known = dict.fromkeys(name for run in runs.values() for name in run.counters)
        self._names = chosen(None if isinstance(counters, bool) else counters, known)

    @cached_property
    def answers(self) -> pd.DataFrame:
        keys = distinct(self._keys())
        return frame_by_key(keys, {name: values_by_key(run.output, keys) for name, run in self._runs.items()})

    @cached_property
    def counters(self) -> pd.DataFrame:
        import pandas as pd

        columns = {name: list(map(dict(run.counters).get, self._names)) for name, run in self._runs.items()}
        return pd.DataFrame(columns, pd.Index(self._names, name="counter"), dtype=object).convert_dtypes()

    def __repr__(self) -> str:
        parts = (text_table([head, *rows]) if rows else "No output." for head, rows in self._tables())
        return "\n\n".join([*parts, " ".join(self._verdicts())])

    def _repr_html_(self) -> str:
        beside = '<div style="display:inline-block;vertical-align:top;max-width:100%;margin-right:24px">'
        parts = (table([head], rows or [[Cell("no output")]]) for head, rows in self._tables())
        return "".join(f"{beside}{part}</div>" for part in parts) + paragraph(" ".join(self._verdicts()))

    def _tables(self) -> Iterator[tuple[list[Cell], list[list[Cell]]]]:
        names = [Cell(label(name, 40), code=True, right=True) for name in self._runs]
        if self._shows_answers:
            yield [Cell("Answer for"), *names], self._answer_rows()
        if self._shows_counters:
            yield [Cell("Counter"), *names], list(map(self._counter_row, self._names))

    def _keys(self) -> Iterator[Any]:
        return (key for run in self._runs.values() for key, _ in run.output)

    def _has_too_many_keys(self) -> bool:
        return len(distinct(self._keys(), MOST_KEYS + 1)) > MOST_KEYS

    @cached_property
    def _judgements(self) -> list[Judgement]:
        """Of each run but the first, against the first."""
        first, *others = self._runs.values()
        return [_judge(run, first) for run in others]

    def _answer_rows(self) -> list[list[Cell]]:
        differing = [(), *(found.differences for found in self._judgements)]
        preferred = (d.key for d in chain(*differing)) if self._has_too_many_keys() else ()
        keys = distinct(chain(preferred, self._keys()), MOST_KEYS)
        rows = [[Cell(label(key, 28), code=True)] for key in keys]
        for run, differences in zip(self._runs.values(), differing):
            by_key = {hashable(difference.key): difference for difference in differences}
            for row, key, values in zip(rows, keys, values_by_key(run.output, keys)):
                row.append(Cell(listing(values, 4, 32), code=True, right=True))
                if found := by_key.get(hashable(key)):
                    got, first = labels_apart(found.got, found.expected, 40)
                    row[1], row[-1] = row[1]._replace(text=first), row[-1]._replace(text=got, mark=DIFFERS)
        return rows

    def _counter_row(self, name: str) -> list[Cell]:
        counters = [run.counters for run in self._runs.values()]
        texts = [f"{found[name]:,}" if name in found else NOTHING for found in counters]
        cells = (
            Cell(text, right=True, mark="" if text == texts[0] else DIFFERS, tint=NEUTRAL) for text in texts
        )
        return [Cell(label(name, 40), code=name not in FRAMEWORK), *cells]

    def _verdicts(self) -> Iterator[str]:
        names = [f"“{label(name, 40)}”" for name in self._runs]
        if len(names) > 1:
            yield f"{DIFFERS} marks a difference from {names[0]}."
        if self._shows_answers:
            for name, found in zip(names[1:], self._judgements):
                outcome = OUTCOMES[found.outcome].format(keys=amount(len(found.differences), "key"))
                yield f"{name} {outcome}. {found.why}".rstrip()
            if self._has_too_many_keys():
                yield f"Only {MOST_KEYS} keys are shown, differing ones first; .answers has all."
        for name, run in zip(names, self._runs.values()):
            if isinstance(run, Run) and not run.finished:
                yield f"A full disk stopped {name}."


def _judge(run: Result, first: Result) -> Judgement:
    """Runs of one job, with whatever combiners and settings, get the judge's experiments too."""
    if (
        isinstance(run, Run)
        and isinstance(first, Run)
        and (run.finished and first.finished and run.inputs == first.inputs)
        and run.job.replace(combiner=first.job.combiner) == first.job
    ):
        return judge_against(run, first)
    return weigh(Side(list(run.output)), Side(list(first.output)), run.counters.get(MAP_OUTPUT_RECORDS, 0))


def compare(
    *runs: Result | Mapping[str, Result], answers: bool = True, counters: bool | Iterable[str] = True
) -> Comparison:
    """Show runs side by side, and mark whatever differs from the first one.

    Args:
        *runs: One dict from names to runs. Or pass the runs themselves, and they are named by what sets
            them apart.
        answers: With `False`, the results are left out.
        counters: With `False`, the counters are left out. A list of names shows only those.

    Returns:
        A table to show. Its `answers` and `counters` are DataFrames, with a column for each run.

    Examples:
        >>> from simulator import Config, Job, compare, simulate
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> plain = simulate(Job(words, total), FABLE)
        >>> run = simulate(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> compare({"no combiner": plain, "count": run}).answers.loc["the"].tolist()
        [6, 3]
    """
    given: Any = runs[0] if len(runs) == 1 and isinstance(runs[0], Mapping | list | tuple) else runs
    for run in given.values() if isinstance(given, Mapping) else given:
        if not (hasattr(run, "output") and hasattr(run, "counters")):
            raise SimulatorError(f"{brief(run)} is not a run. Pass what simulate or run_on_hadoop returned.")
    if not given:
        raise SimulatorError('There is nothing to compare. Pass runs: compare({"one": run, "other": run2}).')
    named = given.items() if isinstance(given, Mapping) else zip(_names(given), given)
    return Comparison({str(name): run for name, run in named}, answers, counters)


def _names(runs: Sequence[Result]) -> list[str]:
    """By what sets the runs apart, if that is enough, and otherwise by number."""
    traits = [_traits(run) for run in runs if isinstance(run, Run)]
    varying = [column for column in zip(*traits) if len(set(column)) > 1]
    names = [", ".join(parts) for parts in zip(*varying)]
    return names if len(set(names)) == len(runs) else [f"run {number + 1}" for number in range(len(runs))]


def _traits(run: Run) -> list[str]:
    combiner = f"combiner={name_of(run.job.combiner)}" if run.job.combiner else "no combiner"
    return [combiner, *(f"{s.name}={getattr(run.config, s.name)}" for s in fields(Config))]
