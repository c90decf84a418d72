"""Remakes the player's pictures. From the project's root: python -m docs.images.remake_player"""

import tempfile
from pathlib import Path

from simulator import Config, Job, Stop, simulate
from simulator.teaching.examples import FABLE, count, total, words
from tests.browser import driver

HERE = Path(__file__).parent


def main():
    wrong = simulate(Job(words, total, count), FABLE, Config(buffer_bytes=192))
    shared = simulate(
        Job(words, total, total), [FABLE * 2, FABLE, FABLE * 3], Config(buffer_bytes=320, reducers=2)
    )
    wrong.to_gif(HERE / "player.gif")
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        for name, run, height, options in [
            ("player", wrong, 556, {"start": Stop("combine", key="the", phase="merge")}),
            ("cluster", shared, 570, {"view": "cluster", "start": -3}),
            ("key", wrong, 400, {"view": "key", "start": "end"}),
        ]:
            run.to_html(path := Path(folder, f"{name}.html"), code=True, **options)
            page = browser.new_page(viewport={"width": 1000, "height": height})
            page.goto(path.as_uri())
            page.locator(".clp-player[data-step]").screenshot(
                path=HERE / f"{name}.png", animations="disabled"
            )


if __name__ == "__main__":
    main()
