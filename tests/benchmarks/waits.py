"""Three waits in the browser, in this checkout and in release 0.2.0, taken in turns."""

import json
import random
from contextlib import ExitStack
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from tests.benchmarks import lab, player, site
from tests.benchmarks.released import RELEASE, both_versions, run_python
from tests.browser import driver
from tests.browser.static_site import served

ROUNDS = 3
# The release has no code panel, so it has less to draw.
SAVE_PLAYERS = """
import sys
from tests.benchmarks.player import long_runs
options = {"code": True} if sys.argv[2] == "now" else {}
for number, run in enumerate(long_runs().values()):
    run.to_html(f"{sys.argv[1]}-{number}.html", view="task", **options)
"""
BUILD_SITE = "import sys; from simulator.cli import main; sys.exit(main(['site', sys.argv[1]]))"


def report(wait, figures):
    now, then = figures["now"], figures[RELEASE]
    print(f"| {wait} | {now:.1f} | {then:.1f} | {now / then:.2f} |", flush=True)


def succeed(process):
    assert process.returncode == 0, process.stderr


def step_milliseconds(browser, path):
    """The processor time of the page's thread in each of 100 steps, between the marks that they leave."""
    with browser.new_page(viewport=driver.SCREEN) as page:
        page.goto(path.as_uri())
        page.wait_for_selector(".clp-player[data-step]")
        steps = random.Random(0).choices(range(1, int(page.get_attribute(".clp-slider", "max")) + 1), k=100)
        browser.start_tracing(page=page, categories=["devtools.timeline"])
        page.evaluate(player.MOVES, [steps, True])
        events = json.loads(browser.stop_tracing())["traceEvents"]
    marks = sorted(event["tts"] / 1000 for event in events if event["name"] == "TimeStamp")
    return [end - start for start, end in zip(marks[::2], marks[1::2], strict=True)]


def task_view(browser, versions, folder):
    worst = dict.fromkeys(versions, 0)
    for name, version in versions.items():
        succeed(run_python(version, SAVE_PLAYERS, folder / name, name))
    for number in range(len(player.long_runs())):
        for name in versions:
            times = step_milliseconds(browser, folder / f"{name}-{number}.html")
            worst[name] = max(worst[name], quantiles(times, n=20)[-1])
    report("A step in the task view, 95th percentile of processor time, in ms", worst)


def whole_lab(browser, versions, folder):
    times = {name: [] for name in versions}
    with driver.jupyterlab(folder) as jupyter, ExitStack() as pages:
        cell = "import sys; sys.path.insert(0, {!r})\nfrom simulator import Lab\nLab()".format
        opened = {
            name: pages.enter_context(jupyter.run_all(browser, [cell(str(version))]))
            for name, version in versions.items()
        }
        for stops in lab.MOVES:
            for name, page in opened.items():
                page.wait_for_selector(".cl-lab .clp-player")
                times[name].append(page.evaluate(lab.MOVE, stops))
                page.wait_for_timeout(150)
    report("The whole lab's slider, median, in ms", {name: median(own) for name, own in times.items()})


def jupyterlite(browser, versions, folder):
    times = {name: [] for name in versions}
    for name, version in versions.items():
        succeed(run_python(version, BUILD_SITE, folder / name))
    for name in [*versions] * ROUNDS:
        with served(folder / name) as address:
            times[name].append(site.seconds_to_player(browser, address, in_jupyterlite=True))
    report(
        "JupyterLite's start and Run All, median, in s", {name: median(own) for name, own in times.items()}
    )


def main(waits=(task_view, whole_lab, jupyterlite)):
    print("| Wait | Now | Release 0.2.0 | Ratio |\n" + "|---" * 4 + "|")
    with both_versions() as versions, driver.chromium() as browser:
        for wait in waits:
            with TemporaryDirectory() as folder:
                wait(browser, versions, Path(folder))
