"""The player in Chromium: a step or a seek in each view, and opening large runs."""

import random
import tempfile
import time
from pathlib import Path
from statistics import median, quantiles

from simulator import Config, Job, simulate
from simulator.teaching.examples import FABLE, count
from tests.benchmarks.released import RELEASE, both_versions, run_python
from tests.benchmarks.workloads import total, words, zipf_text
from tests.browser import driver

VIEWS = "cluster", "task", "key"
JOB = Job(words, total, total)

# Each move is timed from its event until the browser has laid the new picture out.
MOVES = """async ([steps, byKey]) => {
  const player = document.querySelector(".clp-player"), slider = player.querySelector(".clp-slider");
  const frame = () => new Promise(requestAnimationFrame);
  const seek = (step) => { slider.value = step; slider.dispatchEvent(new Event("input")); };
  const times = [];
  for (const step of steps) {
    if (byKey) seek(step - 1);
    await frame();
    console.timeStamp();
    const start = performance.now();
    if (byKey) player.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    else seek(step);
    player.getBoundingClientRect();
    times.push(performance.now() - start);
    console.timeStamp();
  }
  return times;
}"""

# Prints the CPU seconds of the check and of the rest of a run's display, and the bytes of its HTML.
DISPLAY = """
import sys, time
from simulator import Config, Job, simulate
from simulator.teaching.examples import FABLE, count
from tests.benchmarks.workloads import total, words, zipf_text
job, (size, buffer_bytes) = Job(words, total, count), map(int, sys.argv[1:])
simulate(job, FABLE)._repr_mimebundle_()
run = simulate(job, zipf_text(size), Config(buffer_bytes=buffer_bytes))
start = time.process_time()
assert run.judgement.outcome == "different"
checked = time.process_time()
html = run._repr_mimebundle_()["text/html"]
print(checked - start, time.process_time() - checked, len(html))
"""


def open_in(page, run, folder, view):
    path = Path(folder, "run.html")
    run.to_html(path, view=view, code=True)
    page.goto(path.as_uri())
    page.wait_for_selector(".clp-player[data-step]")
    return int(page.get_attribute(".clp-slider", "max"))


def long_runs():
    return {
        "many spills": simulate(JOB, zipf_text(3000), Config(buffer_bytes=2048, reducers=2)),
        "one spill": simulate(JOB, zipf_text(3700)),
        "12 tasks": simulate(JOB, [zipf_text(370)] * 8, Config(buffer_bytes=2048, reducers=4)),
    }


def moves(page, folder):
    print("| Run | Events | View | Step: median, 95th percentile | Seek: the same |\n" + "|---" * 5 + "|")
    for name, run in long_runs().items():
        for view in VIEWS:
            steps = random.Random(0).choices(range(1, open_in(page, run, folder, view) + 1), k=100)
            times = (page.evaluate(MOVES, [steps, by_key]) for by_key in (True, False))
            cells = " | ".join(f"{median(own):.1f} ms, {quantiles(own, n=20)[-1]:.1f} ms" for own in times)
            print(f"| {name} | {len(run.trace):,} | {view} | {cells} |")


def openings(page, folder):
    """Python's share is all that displaying the run takes, with its picture."""
    print(
        "\n| Run | Python | of which the check | Browser: cluster, task, key | Output |\n" + "|---" * 5 + "|"
    )
    simulate(JOB, FABLE)._repr_mimebundle_()  # Imports matplotlib.
    for name, job, size, buffer_bytes in [
        ("1,000,000 records", JOB, 1_000_000, 1 << 20),
        ("1,000,000 records, a wrong combiner", JOB.replace(combiner=count), 1_000_000, 1 << 20),
        ("60,000 records in about 12,000 spills", JOB, 60_000, 192),
        ("the largest drawn record by record", JOB, 6_000, 2048),
    ]:
        run = simulate(job, zipf_text(size), Config(buffer_bytes=buffer_bytes))
        start = time.process_time()
        assert run.judgement.outcome != "cannot tell"
        checked = time.process_time()
        sent = sum(map(len, run._repr_mimebundle_().values()))
        made = time.process_time()
        browser = []
        for view in VIEWS:
            open_in(page, run, folder, view)
            browser.append(f"{page.evaluate('performance.now()') / 1000:.2f} s")
        python = f"{made - start:.2f} s | {checked - start:.2f} s"
        print(f"| {name} | {python} | {', '.join(browser)} | {sent / 1e6:.2f} MB |")


def against_release():
    """The best of three, in turns, each in a new process."""
    print(
        "| Run, with a wrong combiner | Version | Check | The rest | In all | Ratio | HTML |\n"
        + "|---" * 7
        + "|"
    )
    with both_versions() as versions:
        for name, *arguments in ("1,000,000 records", 1_000_000, 1 << 20), ("989 keys", 1850, 2048):
            tries = {version: [] for version in versions}
            for version in [*versions] * 3:
                done = run_python(versions[version], DISPLAY, *arguments)
                assert done.returncode == 0, done.stderr
                check, rest, size = map(float, done.stdout.split())
                tries[version].append((check + rest, check, rest, size))
            for version, (whole, check, rest, size) in zip(tries, map(min, tries.values())):
                times = f"{check:.2f} s | {rest:.2f} s | {whole:.2f} s | {whole / min(tries[RELEASE])[0]:.2f}"
                print(f"| {name} | {version} | {times} | {size / 1e6:.2f} MB |")
    print()


def main():
    against_release()
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        page = browser.new_page(viewport=driver.SCREEN)
        moves(page, folder)
        openings(page, folder)
