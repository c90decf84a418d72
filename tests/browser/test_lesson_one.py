"""The newcomer's first minutes: open lesson 1, press Run All, and watch "the" go wrong."""

from pathlib import Path

from playwright.sync_api import expect

LESSON = Path(__file__).parents[2] / "notebooks" / "01-combined-twice.ipynb"


def see_the_wrong_answer(page):
    expect(page.locator(".clp-player")).to_have_count(2, timeout=60_000)
    player = page.locator(".clp-player").last
    player.get_by_role("button", name="Last step").click()
    expect(player).to_contain_text("should be 6")
    for spill in range(3):
        expect(player).to_contain_text(f"spill {spill}")


def test_run_all(run_all):
    with run_all(LESSON) as page:
        see_the_wrong_answer(page)
        page.get_by_role("button", name="12", exact=True).click()
        expect(page.get_by_text("Not quite.").locator("visible=true")).to_have_count(1)
        expect(page.get_by_text("Your turn.")).to_have_count(2)
        expect(page.get_by_text("Traceback")).to_have_count(0)


def test_with_the_file_browser_open_the_wrong_answer_shows_the_line_that_made_it(run_all):
    with run_all(LESSON) as page:
        page.evaluate("window.jupyterapp.shell.expandLeft()")
        see_the_wrong_answer(page)
        player = page.locator(".clp-player").last
        player.evaluate("player => player.scrollIntoView()")
        for view in "213":
            player.press(view)
            expect(player.locator(".clp-emits")).to_have_text("yield word, len(values)")
            for part in ".clp-toolbar", ".clp-title", ".clp-emits":
                expect(player.locator(part).first).to_be_in_viewport(ratio=0.99)
