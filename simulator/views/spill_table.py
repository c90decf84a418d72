"""Each key's values in each spill, what the merge made of them, and the result."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any, NamedTuple

from ..config import whole_number
from ..records.copies import hashable
from ..run import Run
from ..trace.events import MapDone, Segment
from ..wording import amount
from .html import Cell, paragraph, table
from .keys import RunKeys, distinct, values_by_key
from .labels import label, labels_apart, listing
from .tables import frame_by_key, text_table

if TYPE_CHECKING:
    import pandas as pd

RESULT, RIGHT = "result", "right answer"
SCREEN_CHARACTERS = 90
"""In a wider table the results come first, where they are seen without scrolling."""


class Column(NamedTuple):
    name: str
    values: list[list[Any]]
    """For each key shown."""
    task: int | None = None
    under: str = ""
    given: list[list[Any]] | None = None
    """What the combiner made those values from."""


class SpillTable:
    """`table` is the DataFrame of what is shown."""

    def __init__(self, run: Run, keys: Iterable[Any] | None, max_keys: int, max_spills: int) -> None:
        self._run_keys = RunKeys(run)
        self._run, self._trace, self._notes = run, run.trace, list[str]()
        self._wrong = {hashable(self._run_keys.as_mapped(d.key)): d for d in self._run_keys.wrong.values()}
        if keys is None:
            self._keys = self._pick(max_keys)
        else:
            self._keys = self._run_keys.known([keys] if isinstance(keys, str | int | float) else list(keys))
        stages = [*self._map_columns(max_spills), *self._shuffle_column()]
        results = [Column(RESULT, self._results(run.output))] if run.finished else []
        if run.judgement.outcome == "cannot tell":
            self._notes.append("No answer is judged.")
        elif run.job.combiner:
            results.append(Column(RIGHT, self._results(run.expected_output), under="no combiner"))
        if run.judgement.why:
            self._notes.append(run.judgement.why)
        if run.config.reducers == 0:
            self._notes.append("With no reducers, nothing is spilled.")
        self._in_order = stages + results
        fits = sum(map(self._width, self._in_order)) <= SCREEN_CHARACTERS
        self._columns = self._in_order if fits else results + stages

    @property
    def table(self) -> pd.DataFrame:
        return frame_by_key(self._keys, {self._title(column): column.values for column in self._in_order})

    def __repr__(self) -> str:
        return "\n".join(
            [text_table([["key", *map(self._title, self._columns)], *self._rows()]), *self._notes]
        )

    def _repr_html_(self) -> str:
        heads = [[Cell("key"), *(Cell(c.name, right=True, under=c.under) for c in self._columns)]]
        if len(self._run.spills) > 1:
            heads.insert(0, [Cell()])
            for task, same in groupby(column.task for column in self._columns):
                span = len(list(same))
                heads[0].append(Cell("" if task is None else f"map {task}", span=span, right=span == 1))
        return table(heads, self._rows()) + "".join(map(paragraph, self._notes))

    def _rows(self) -> list[tuple[Cell, ...]]:
        keys = [Cell(label(key, 24), code=True, colour=self._run_keys.colours[key]) for key in self._keys]
        return list(zip(keys, *map(self._cells, self._columns)))

    def _width(self, column: Column) -> int:
        return 2 + max(len(str(text)) for text in [column.name, column.under, *self._cells(column)])

    def _title(self, column: Column) -> str:
        has_task = len(self._run.spills) > 1 and column.task is not None
        return f"map task {column.task}, {column.name}" if has_task else column.name

    def _cells(self, column: Column) -> Iterator[Cell]:
        for row, key in enumerate(self._keys):
            text, mark = listing(column.values[row], 4, 16), ""
            if column.given and column.given[row]:
                text = f"[{listing(column.given[row], 5, 16)}] → {text}"
            wrong = self._wrong.get(hashable(key))
            if wrong and column.name in (RESULT, RIGHT):
                got, expected = labels_apart(wrong.got, wrong.expected)
                text, mark = (got, "✗ wrong") if column.name == RESULT else (expected, "")
            yield Cell(text, code=True, right=True, mark=mark)

    def _pick(self, most: int) -> list[Any]:
        counts, wrong = self._run_keys.counts, self._run_keys.wrong
        others = (self._run_keys.as_mapped(key) for key, *_ in chain(wrong.values(), self._run.output))
        keys = distinct(chain(self._run_keys.most_telling(most), others), most + 1)
        if max(len(keys), len(counts)) > most:
            how_many = f", and {len(wrong):,} came out wrong" if wrong else ""
            self._notes.append(
                f"{amount(most, 'key')} shown; the mapper emitted {len(counts):,} different ones{how_many}. "
                "Pass keys=[...] or max_keys to see others."
            )
        return sorted(keys[:most], key=lambda key: -counts[hashable(key)])

    def _results(self, pairs: Iterable[Any]) -> list[list[Any]]:
        return values_by_key(((self._run_keys.as_mapped(key), value) for key, value in pairs), self._keys)

    def _values(self, ids: Iterable[int]) -> list[list[Any]]:
        records = self._trace.records(list(ids))
        return values_by_key(zip(records.keys, records.values), self._keys)

    def _map_columns(self, most: int) -> Iterator[Column]:
        done = {event.task: event for _, event in self._trace.milestones() if isinstance(event, MapDone)}
        room = most
        for task, spills in enumerate(self._run.spills):
            shown, room = spills[:room], max(0, room - len(spills))
            for spill in shown:
                under = "oversize" if spill.reason == "oversize record" else ""
                yield Column(f"spill {spill.spill}", self._values(_ids(spill.segments)), task, under)
            if shown and len(spills) > 1 and task in done:
                again = [ran.inputs for ran in self._trace.runs("merge") if ran.task == task]
                given = self._values(chain(*again)) if again else None
                under = "combined again" if given else "not combined"
                yield Column("merge", self._values(_ids(done[task].segments)), task, under, given)
        if (total := sum(map(len, self._run.spills))) > most:
            self._notes.append(f"The first {most:,} of {total:,} spills are shown. Pass max_spills for more.")

    def _shuffle_column(self) -> Iterator[Column]:
        """It is left out where it would only repeat the one map task's output."""
        reduces, combined = self._trace.runs("reduce"), bool(self._trace.runs("shuffle"))
        if reduces and (combined or len(self._run.spills) > 1):
            ids = chain.from_iterable(ran.inputs for ran in reduces)
            yield Column("reducer gets", self._values(ids), under="combined again" if combined else "")


def keys_by_spill(
    run: Run, keys: Iterable[Any] | None = None, *, max_keys: int = 12, max_spills: int = 8
) -> SpillTable:
    """Show a table with a row for each key, and a column for each spill file.

    Args:
        run: A `Run`.
        keys: The keys to show. By default, the table has the commonest keys and the wrong ones.
        max_keys: The most keys that it picks by itself.
        max_spills: The most spills that it shows.

    Returns:
        A table to show. Its `table` is the same as a DataFrame.

    Examples:
        >>> from simulator import Config, Job, keys_by_spill, simulate
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> run = simulate(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> keys_by_spill(run, ["the"]).table.loc["the"].to_dict()
        {'spill 0': 2, 'spill 1': 3, 'spill 2': 1, 'merge': 3, 'result': 3, 'right answer': 6}
    """
    return SpillTable(
        run, keys, whole_number("max_keys", max_keys, 1), whole_number("max_spills", max_spills, 1)
    )


def _ids(segments: Iterable[Segment]) -> Iterator[int]:
    return chain.from_iterable(segment.ids for segment in segments)
