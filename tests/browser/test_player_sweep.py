"""Random jobs, keys, widths, themes, views and steps. SWEEP=500 runs more seeds."""

import os
import random

import pytest

from simulator import Config, DiskFull, Job, Stop, increment_counter, simulate
from tests.browser.layout import faults

PROJECTOR = 1280, 720
SIZES = [(390, 720), (480, 800), (660, 600), (860, 556), (1024, 768), (1920, 1080), *[PROJECTOR] * 3]
KEYS = [
    list("asIi"),
    ["the", "Circumambulate", "W" * 30, "", " ", "naïve café", "東京都", "שלום", "😀", "$a_b$", "<b>x"],
    [f"https://example.org/users/{number}/page" for number in range(40)],
    [0, -7, 12, 2024, 10**12],
    [("north", 2023), ("south-west", 2024)],
    [f"w{number}" for number in range(300)],
]
VALUES = [
    lambda rng: 1,
    lambda rng: rng.randrange(1000),
    lambda rng: rng.randrange(-(10**14), 10**14),
    lambda rng: round(rng.uniform(0, 20), 2),
    lambda rng: rng.uniform(-1, 1) * 10 ** rng.randrange(-30, 30),
    lambda rng: (rng.uniform(0, 100), rng.randrange(500)),
    lambda rng: f"chapter-{rng.randrange(99)}.txt:{rng.randrange(10**6)}",
]


class HoldsBack:
    def setup(self):
        self.largest = {}

    def reduce(self, key, values):
        increment_counter("keys that a reducer or a combiner has held back until its cleanup")
        self.largest[key] = max(values)
        return ()

    def cleanup(self):
        return self.largest.items()


FUNCTIONS = [
    lambda key, values: [(key, max(values))],
    lambda key, values: [(key, sorted(values)[len(values) // 2])],
    lambda key, values: [(key, value) for value in values[1:4]],
    HoldsBack,
]


def random_run(rng):
    keys, value = rng.choice(KEYS), rng.choice(VALUES)
    size = rng.choices([rng.randrange(30), rng.randrange(400), 12_000], [4, 5, 1])[0]
    records = [(rng.choice(keys), value(rng)) for _ in range(size)]
    text = "".join(f"{number} {key} {value}\n" for number, (key, value) in enumerate(records))
    reducer = rng.choice([*FUNCTIONS, lambda key, values: [(key, list(values))]])
    job = Job(lambda offset, line: [records[int(line.split()[0])]], reducer, rng.choice([None, *FUNCTIONS]))
    config = Config(
        buffer_bytes=rng.choice([64, 200, 1000, 10**6]) * (1 + size // 500),
        reducers=rng.choice([0, 1, 1, 1, 2, 3, 9]),
        split_bytes=len(text) // rng.choice([1, 1, 2, 3, 5, 14]) + 1,
        sort_factor=rng.choice([2, 10]),
        api=rng.choice(["old", "new"]),
        reduce_memory_bytes=rng.choice([400, 10**9]),
        disk_bytes=rng.choice([None] * 9 + [500]),
    )
    try:
        return simulate(job, text, config)
    except DiskFull as full:
        return full.run


@pytest.mark.parametrize("seed", range(int(os.environ.get("SWEEP", 28))))
def test_nothing_is_cut_off_faint_or_on_top_of_anything(show, seed):
    rng = random.Random(seed)
    run = random_run(rng)
    asks = run.finished and run.config.reducers and run.output and len(run.trace) < 5000 and seed % 3 == 0
    options = {"plain": True} if seed % 8 == 7 else {"predict": Stop("reduce")} if asks else {}
    page = show(run, size=SIZES[seed % len(SIZES)], code=seed % 4 != 0, ring=seed % 5 == 0, **options)
    page.emulate_media(color_scheme=rng.choice(["light", "dark"]))
    if SIZES[seed % len(SIZES)] == PROJECTOR:
        page.keyboard.press("f")
        page.wait_for_selector(".clp-player:fullscreen")
    found = []
    if "predict" in options:
        page.keyboard.press("End")
        found += faults(page, [len(run.trace)])
        page.get_by_role("button", name="Reveal").click()
    for view in "1" if "plain" in options else "123":
        page.locator(".clp-player").press(view)
        key = rng.randrange(page.locator(".clp-follow option").count())
        page.select_option(".clp-follow", index=key, force=True)  # A phone has folded the menu away.
        last = int(page.get_attribute(".clp-slider", "max"))
        found += faults(page, [*(rng.randint(0, last) for _ in range(6 if view == "2" else 2)), last])
    assert found == []
