"""The tables, figures and sweeps on large runs, against the time that the run itself took."""

import random
import tempfile
from pathlib import Path
from time import process_time

import pandas as pd

from simulator import (
    Config,
    Job,
    compare,
    explain_counters,
    keys_by_spill,
    lineage_figure,
    read_table,
    simulate,
    sweep,
)
from simulator.teaching.examples import count
from simulator.views.key.layout import key_layout
from tests.benchmarks.workloads import total, words, zipf_text

JOB = Job(words, total, count)


def timed(action):
    start = process_time()
    result = action()
    return process_time() - start, result


def on_run(text, config):
    """CPU seconds for each view to be made and displayed. The views that judge share one check."""
    seconds, run = timed(lambda: simulate(JOB, text, config))
    plain, key = simulate(JOB.replace(combiner=None), text, trace=False), text.split(maxsplit=1)[0]
    views = {
        "run.wrong": lambda: run.wrong,
        "compare": lambda: compare(plain, run)._repr_html_(),
        "explain_counters": lambda: explain_counters(run)._repr_html_(),
        "keys_by_spill": lambda: keys_by_spill(run)._repr_html_(),
        "key_layout": lambda: key_layout(run, [key]),
        "lineage_figure": lambda: lineage_figure(run, key)._repr_png_(),
        "trace.to_frame": lambda: run.trace.to_frame(max_rows=len(run.trace)),
    }
    return {"simulate": seconds} | {name: timed(view)[0] for name, view in views.items()}


def views():
    megabyte = Config(buffer_bytes=1 << 20)
    times = {
        "1M Zipf words": on_run(zipf_text(1_000_000), megabyte),
        "1M of one key": on_run(("a " * 10 + "\n") * 100_000, megabyte),
        "1M distinct keys": on_run("".join(f"w{n}\n" for n in range(1_000_000)), megabyte),
        "One line of 20,000 words": on_run("a b " * 10_000, megabyte),
        "One line of 60,000 words": on_run("a b " * 30_000, megabyte),
        "10,000 spills": on_run(zipf_text(60_000), Config(buffer_bytes=192)),
    }
    print(f"| View | {' | '.join(times)} |\n" + "|---" * (len(times) + 1) + "|")
    for view in times["1M Zipf words"]:
        cells = (f"{each[view]:.2f} s ({each[view] / each['simulate']:.1f}x)" for each in times.values())
        print(f"| {view} | {' | '.join(cells)} |")


def others(folder):
    text, sizes = zipf_text(1_000_000), [1 << power for power in range(18, 26)]
    rng, path = random.Random(0), Path(folder, "sales.csv")
    rows = (f"item {rng.randrange(999)};north;{rng.randrange(9999)},{n % 100}\n" for n in range(1_000_000))
    path.write_text("item;shop;amount\n" + "".join(rows))
    print("\n| What | Time | Against | Its time | Ratio |\n" + "|---" * 5 + "|")
    for name, action, other_name, other in [
        (
            "sweep of 8 buffers on 1M words, drawn",
            lambda: sweep(JOB, text, buffer_bytes=sizes)._repr_png_(),
            "the 8 runs alone",
            lambda: all(simulate(JOB, text, Config(buffer_bytes=size), trace=False) for size in sizes),
        ),
        (
            "read_table of 1M rows",
            lambda: read_table(path, "item", "amount"),
            "pandas, unchecked, to the same lines",
            lambda: pd.read_csv(path, sep=";", decimal=",", usecols=[0, 2]).to_csv(sep="\t", index=False),
        ),
    ]:
        ours, theirs = timed(action)[0], timed(other)[0]
        print(f"| {name} | {ours:.2f} s | {other_name} | {theirs:.2f} s | {ours / theirs:.1f}x |")


def main():
    views()
    with tempfile.TemporaryDirectory() as folder:
        others(folder)
