"""Each counter of a run, with what it means and how this run came by it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from .. import counters as c
from ..engine.segments import EMPTY_SEGMENT_BYTES
from ..run import Run
from ..wording import amount
from .html import Cell, paragraph, table
from .keys import checked
from .labels import label
from .tables import chosen, text_table

if TYPE_CHECKING:
    import pandas as pd

MEANINGS = {
    c.MAP_INPUT_RECORDS: "Lines given to the mapper.",
    c.MAP_OUTPUT_RECORDS: "Pairs that the mapper emitted, before any combining.",
    c.MAP_OUTPUT_BYTES: "The size of those pairs' keys and values.",
    c.MATERIALIZED_BYTES: "The size of the map tasks' finished files, after combining.",
    c.SPLIT_BYTES: "The size of the notes that tell map tasks what to read.",
    c.COMBINE_INPUT_RECORDS: "Records given to the combiner, over all of its rounds.",
    c.COMBINE_OUTPUT_RECORDS: "Records that the combiner emitted, over all of its rounds.",
    c.REDUCE_INPUT_GROUPS: "Calls of the reducer: as a rule, one for each key.",
    c.SHUFFLE_BYTES: "Bytes sent from map tasks to reduce tasks.",
    c.REDUCE_INPUT_RECORDS: "Values given to the reducer.",
    c.REDUCE_OUTPUT_RECORDS: "Pairs that the reducer emitted: the job's result.",
    c.SPILLED_RECORDS: "Records that maps wrote to disk or reduces read from it.",
    c.SHUFFLED_MAPS: "Fetches: each reduce task makes one from each map task.",
    c.FAILED_SHUFFLES: "Fetches that failed.",
    c.MERGED_MAP_OUTPUTS: "Fetched map outputs that reduce tasks merged.",
}
OWN_MEANING = "Your own counter, raised by increment_counter."
MOST_ROWS = 50


class CounterTable:
    """`table` is the DataFrame: map, reduce, total, meaning and arithmetic, by counter."""

    def __init__(self, run: Run, counters: str | Iterable[str] | None) -> None:
        self._finished = run.finished
        arithmetic = _arithmetic(run) if run.finished else {}
        sides = run.counters.map_side, run.counters.reduce_side, run.counters
        self._rows: list[tuple[Any, ...]] = [
            (name, *(side[name] for side in sides), MEANINGS.get(name, OWN_MEANING), arithmetic.get(name, ""))
            for name in chosen(counters, run.counters)
        ]

    @cached_property
    def table(self) -> pd.DataFrame:
        import pandas as pd

        columns = ["counter", "map", "reduce", "total", "meaning", "arithmetic"]
        return pd.DataFrame(self._rows, columns=columns).set_index("counter").rename_axis(None)

    def __repr__(self) -> str:
        rows = [(*numbers, arithmetic) for *numbers, _, arithmetic in self._rows[:MOST_ROWS]]
        return text_table([("", "map", "reduce", "total", "arithmetic"), *rows])

    def _repr_html_(self) -> str:
        sides = [Cell(side, right=True) for side in ("Map", "Reduce", "Total")]
        rows = [
            [
                Cell(label(name, 40), bold=True, under=meaning, code=name not in MEANINGS),
                Cell(f"{map_side:,}", right=True),
                Cell(f"{reduce_side:,}", right=True),
                Cell(f"{total:,}", right=True, bold=True),
                Cell(arithmetic),
            ]
            for name, map_side, reduce_side, total, meaning, arithmetic in self._rows[:MOST_ROWS]
        ]
        html = table([[Cell("Counter"), *sides, Cell("In this run")]], rows)
        if len(self._rows) > MOST_ROWS:
            html += paragraph(f"{amount(len(self._rows) - MOST_ROWS, 'more counter')} not shown: see .table.")
        if not self._finished:
            html += paragraph("A full disk stopped this run, so its counters do not add up yet.")
        return html


def explain_counters(run: Run, counters: str | Iterable[str] | None = None) -> CounterTable:
    """Show a run's counters, each with its meaning and the arithmetic that gives its value.

    Args:
        run: A `Run`. It needs no trace.
        counters: The name of one counter, or a list of names. By default, all of them are explained.

    Returns:
        A table to show. Its `table` is the same as a DataFrame.

    Examples:
        >>> from simulator import Config, Job, explain_counters, simulate
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> run = simulate(Job(words, total, combiner=count), FABLE, Config(buffer_bytes=192))
        >>> explain_counters(run, "Combine input records").table["total"].tolist()
        [30]
    """
    return CounterTable(checked(run), counters)


def _arithmetic(run: Run) -> dict[str, str]:
    counters, maps, reducers = run.counters, len(run.spills), run.config.reducers
    lines, pairs = counters[c.MAP_INPUT_RECORDS], counters[c.MAP_OUTPUT_RECORDS]
    arithmetic = {
        c.MAP_INPUT_RECORDS: f"{amount(lines, 'line')} from {amount(len(run.inputs), 'file')}",
        c.MAP_OUTPUT_RECORDS: _rate(lines, "line", pairs, "pair"),
        c.SPLIT_BYTES: _rate(maps, "map task", counters[c.SPLIT_BYTES], "byte"),
        c.FAILED_SHUFFLES: "0: no fetch fails in a simulation",
    }
    if reducers == 0:
        nothing = "0: with no reducers, nothing is spilled or fetched"
        return arithmetic | {c.SPILLED_RECORDS: nothing, c.MERGED_MAP_OUTPUTS: nothing}
    map_side, stored = counters.map_side, counters[c.MATERIALIZED_BYTES]
    spills = [spill for task in run.spills for spill in task]
    combined = [spill for spill in spills if spill.reason != "oversize record"]
    taken, given = sum(s.input_records for s in combined), sum(s.output_records for s in combined)
    written, framing = sum(spill.output_records for spill in spills), maps * reducers * EMPTY_SEGMENT_BYTES
    kept = pairs - map_side[c.COMBINE_INPUT_RECORDS] + map_side[c.COMBINE_OUTPUT_RECORDS]
    groups, values = counters[c.REDUCE_INPUT_GROUPS], counters[c.REDUCE_INPUT_RECORDS]
    fetches = f"{amount(maps, 'map task')} × {amount(reducers, 'reduce task')} = {maps * reducers:,}"
    arrived = f"{pairs:,} from the mapper"
    if run.job.combiner:
        arrived += f" − {counters[c.COMBINE_INPUT_RECORDS]:,} into the combiner"
        arrived += f" + {counters[c.COMBINE_OUTPUT_RECORDS]:,} out of it"
    return arithmetic | {
        c.MAP_OUTPUT_BYTES: _rate(pairs, "pair", counters[c.MAP_OUTPUT_BYTES], "byte"),
        c.MATERIALIZED_BYTES: _sum(
            (stored - framing, f"for {amount(kept, 'record')}"), (framing, "for end markers and checksums")
        ),
        c.COMBINE_INPUT_RECORDS: _rounds(run, c.COMBINE_INPUT_RECORDS, taken, "more in"),
        c.COMBINE_OUTPUT_RECORDS: _rounds(run, c.COMBINE_OUTPUT_RECORDS, given, "in"),
        c.REDUCE_INPUT_GROUPS: f"{amount(groups, 'call')}, sharing {amount(values, 'value')}",
        c.SHUFFLE_BYTES: _sum((stored, "materialized, each fetched once")),
        c.REDUCE_INPUT_RECORDS: f"{arrived} = {values:,}",
        c.REDUCE_OUTPUT_RECORDS: _rate(groups, "call", counters[c.REDUCE_OUTPUT_RECORDS], "pair"),
        c.SPILLED_RECORDS: _sum(
            (written, "written to spills"),
            (map_side[c.SPILLED_RECORDS] - written, "written by merges"),
            (counters.reduce_side[c.SPILLED_RECORDS], "read by reduce tasks"),
        ),
        c.SHUFFLED_MAPS: fetches,
        c.MERGED_MAP_OUTPUTS: fetches,
    }


def _rounds(run: Run, name: str, in_spills: int, again: str) -> str:
    if run.job.combiner is None:
        return "0: the job has no combiner"
    later = {"merge": run.counters.map_side[name] - in_spills, "shuffle": run.counters.reduce_side[name]}
    return _sum((in_spills, "in spills"), *((n, f"{again} the {place}") for place, n in later.items() if n))


def _sum(*terms: tuple[int, str]) -> str:
    return " + ".join(f"{n:,} {what}" for n, what in terms) + f" = {sum(n for n, _ in terms):,}"


def _rate(times: int, of: str, total: int, unit: str) -> str:
    if not times:
        return f"{amount(total, unit)}, with no {of}s"
    if total % times == 0:
        return f"{amount(times, of)} × {amount(total // times, unit)} = {total:,}"
    mean = f"{total / times:,.2f}" if total > times else f"{total / times:.3g}"
    return f"{amount(times, of)} × {mean} {unit}s on average ≈ {total:,}"
