"""One job, run at many values of one setting."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from math import ceil
from numbers import Real
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from tqdm.auto import tqdm

from .. import counters as c
from ..chain import only_step
from ..config import DEFAULT_CONFIG, Config
from ..errors import DiskFull, FunctionError, SimulatorError
from ..files.inputs import InputFile, Inputs, load
from ..job import Job
from ..limits import DEFAULT_LIMITS, Limits
from ..run import Run
from ..simulation import check_arguments, simulate
from ..trace.progress import BAR_AFTER_SECONDS
from ..trials.judge import against_plain, plain_run
from ..trials.replay import plain_settings
from ..trials.rounding import Side
from ..wording import amount, brief
from .still_figure import StillFigure
from .theme import PLAIN, WRONG

MOST_VALUES = 10_000
PANELS = {"spills": "Spills", "shuffled_bytes": "Shuffled\nbytes", "spilled_records": "Spilled\nrecords"}
COUNTED = {
    "shuffled_bytes": c.SHUFFLE_BYTES,
    "spilled_records": c.SPILLED_RECORDS,
    "combine_input_records": c.COMBINE_INPUT_RECORDS,
    "combine_output_records": c.COMBINE_OUTPUT_RECORDS,
}
FINDINGS = {
    "wrong": ("the answer is wrong", WRONG, "//"),
    "needs its combiner": ("the job needs its combiner", WRONG, "||"),
    "fails": ("the job fails", PLAIN, "xx"),
    "cannot tell": ("we cannot tell if it is right", PLAIN, ".."),
}
"""Each has a hatching as well as a colour, for readers who do not see the colour."""
AXIS_LETTERS = 76
"""About how many fit along the axis."""


class Sweep:
    """It displays as its `figure`. `table` is a DataFrame with a row for each value of the setting."""

    def __init__(self, setting: str, table: pd.DataFrame, inputs: Sequence[InputFile]) -> None:
        self.setting, self.table, self._inputs = setting, table, inputs

    def __repr__(self) -> str:
        return f"<Sweep of {self.setting}: {self._verdict()}>"

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        return self.figure._repr_png_()

    def _verdict(self) -> str:
        values, times = amount(len(self.table), "value"), Counter(self.table["outcome"])
        found = [f"{FINDINGS[name][0]} at {times[name]:,} of {values}" for name in FINDINGS if times[name]]
        every = f"all {values}" if len(self.table) > 1 else values
        return ", and ".join(found) or f"the answer is the same as a plain run's at {every}"

    @cached_property
    def figure(self) -> StillFigure:
        description = f"Sweep of {self.setting}: {self._verdict()}"
        figure = StillFigure(description, self._inputs, figsize=(9, 5), layout="constrained")
        panels = figure.subplots(len(PANELS), sharex=True)
        table = self.table.sort_index() if pd.api.types.is_numeric_dtype(self.table.index) else self.table
        edges = np.arange(len(table) + 1) - 0.5
        for axes, (column, title) in zip(panels, PANELS.items()):
            heights = table[column].to_numpy(float, na_value=np.nan)
            axes.stairs(heights, edges, baseline=None, color="C0", linewidth=2)
            if len(table) <= 100:
                axes.plot(heights, "o", color="C0", markersize=4, clip_on=False)
            for outcome in sorted(FINDINGS.keys() & set(table["outcome"])):
                _shade(axes, outcome, table["outcome"] == outcome, edges)
            axes.set_ylabel(title, rotation=0, ha="right", va="center", size=12)
            axes.set(xlim=(edges[0], edges[-1]), ylim=(0, 1.15 * np.nanmax([1, *heights])))
            axes.yaxis.set(major_locator=MaxNLocator(4, integer=True), major_formatter="{x:,.0f}")
            axes.tick_params(labelsize=11)
            axes.grid(axis="y", alpha=0.3)
            axes.spines[["top", "right"]].set_visible(False)
        names = list(map(self._name, table.index))
        every = ceil(len(names) * (max(map(len, names)) + 2) / AXIS_LETTERS)
        named = range((len(names) - 1) % every, len(names), every)
        panels[-1].set_xticks(named, [names[at] for at in named])
        note = ", which Hadoop gives in MiB" if self.setting == "buffer_bytes" else ""
        panels[-1].set_xlabel(f"{self.setting}  ({Config.hadoop_property(self.setting)}{note})", size=12)
        panels[0].set_title(fill(self._verdict().capitalize(), 75), loc="left", size=13)
        if set(table["outcome"]) != {"right"}:
            patches = panels[0].get_legend_handles_labels()
            figure.legend(*patches, loc="outside lower right", ncols=4, frameon=False, fontsize=11)
        figure.align_ylabels()
        return figure

    def _name(self, value: Any) -> str:
        """It is exact, so a size has a larger unit only if it is a whole number of them."""
        if not isinstance(value, Real):
            return str(value)
        for unit, size in ("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10):
            if self.setting.endswith("_bytes") and value and value % size == 0:
                return f"{value // size:,} {unit}"
        return f"{value:,.15g}"


def sweep(
    job: Job,
    inputs: Inputs,
    config: Config = DEFAULT_CONFIG,
    *,
    encoding: str = "utf-8",
    limits: Limits = DEFAULT_LIMITS,
    **setting: Iterable[Any],
) -> Sweep:
    """Run a job once for each value of one setting, and plot its spills and its traffic.

    Each answer is compared with that of a plain run, which has whole files, one reducer and no combiner.

    Args:
        job: A `Job`.
        inputs: The input, as for `simulate`.
        config: All the other settings, as a `Config`.
        encoding: The encoding of the input files.
        limits: How large the job may be, as a `Limits`.
        **setting: One setting of `Config`, with a list of up to 10,000 values for it.

    Returns:
        A result that shows as its `figure`. Its `table` is a DataFrame with a row for each value.

    Examples:
        >>> from simulator import Job, sweep
        >>> from simulator.teaching.examples import FABLE, count, total, words
        >>> swept = sweep(Job(words, total, combiner=count), FABLE, buffer_bytes=[192, 320, 512])
        >>> swept.table["spills"].tolist(), swept.table["wrong_keys"].tolist()
        ([3, 2, 1], [2, 0, 0])
    """
    job, config = only_step(job, config)
    check_arguments(job, config, limits)
    name, configs = _configs(config, setting)
    files, rows, broken = load(inputs, encoding, limits), [], 0
    plain_runs: dict[Config, Side | None] = {}
    with tqdm(configs.values(), desc=name, unit="run", delay=BAR_AFTER_SECONDS, leave=False) as progress:
        for each in progress:
            try:
                rows.append(_measure(simulate(job, files, each, trace=False, limits=limits), plain_runs))
            except (DiskFull, FunctionError) as error:
                # A full disk is a finding, and so is a function that only some schedules break.
                broken += isinstance(error, FunctionError)
                if broken == len(configs) or getattr(error, "role", "") == "mapper":
                    raise
                rows.append({"outcome": "fails", "why": "", "error": str(error)})
    numbers = ["spills", *COUNTED, "wrong_keys"]
    index = pd.Index(list(configs), name=name, dtype=object if None in configs else None)
    table = pd.DataFrame(rows, index, [*numbers, "outcome", "why", "error"])
    return Sweep(name, table.astype(dict.fromkeys(numbers, "Int64")), files)


def _configs(config: Config, setting: dict[str, Iterable[Any]]) -> tuple[str, dict[Any, Config]]:
    example = "such as buffer_bytes=range(128, 640, 16)"
    if len(setting) != 1:
        raise SimulatorError(f"A sweep moves exactly one setting, {example}. Put the others in the Config.")
    ((name, given),) = setting.items()
    Config.hadoop_property(name)
    is_series = isinstance(given, Iterable) and not isinstance(given, str)
    values = list(islice(given, MOST_VALUES + 1)) if is_series else []
    if not 0 < len(values) <= MOST_VALUES:
        raise SimulatorError(f"{name} is {brief(given)}. Give from 1 to {MOST_VALUES:,} values, {example}.")
    configs = (config.replace(**{name: value}) for value in values)
    return name, {getattr(each, name): each for each in configs}


def _shade(axes: Axes, outcome: str, found: pd.Series, edges: Any) -> None:
    _, colour, hatch = FINDINGS[outcome]
    look: dict[str, Any] = {
        "facecolor": (colour, 0.1),
        "edgecolor": (colour, 0.6),
        "hatch": hatch,
        "zorder": 0,
    }
    heights = np.where(found, 1, np.nan)
    axes.stairs(heights, edges, fill=True, label=outcome, transform=axes.get_xaxis_transform(), **look)


def _measure(run: Run, plain_runs: dict[Config, Side | None]) -> dict[str, Any]:
    """Most values of a setting share one plain run, so that is made once."""
    if (plain := plain_settings(run.config)) not in plain_runs:
        plain_runs[plain] = plain_run(run)
    judgement = against_plain(run, plain_runs[plain])
    outcome = {"same": "right", "different": "wrong"}.get(judgement.outcome, "cannot tell")
    return {
        "spills": sum(map(len, run.spills)),
        **{column: run.counters.get(counter, 0) for column, counter in COUNTED.items()},
        "wrong_keys": None if outcome == "cannot tell" else len(judgement.differences),
        "outcome": "needs its combiner" if judgement.needs_combiner else outcome,
        "why": judgement.why,
        "error": "",
    }
