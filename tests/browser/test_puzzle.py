"""Be Hadoop, by mouse, keyboard and touch: with no kernel, and with the student's own combiner."""

import pytest
from playwright.sync_api import expect

from simulator import Job
from simulator.teaching import be_hadoop
from simulator.teaching.examples import EXAMPLES, largest
from tests.browser.driver import press_jupyters_keys

MEAN = EXAMPLES["Mean reading"]
OWN = """
from simulator import Job
from simulator.teaching import be_hadoop
from simulator.teaching.examples import sales, total

def capped(item, amounts):
    yield item, min(sum(amounts), 10)

be_hadoop(Job(sales, total, capped), "".join(f"tea {n}\\n" for n in range(1, 9)))
"""


def button(page, name):
    return page.locator(".clz-puzzle").get_by_role("button", name=name, exact=True)


def test_by_touch_on_a_phone_with_no_kernel(browser):
    with browser.new_context(viewport={"width": 390, "height": 700}, has_touch=True, offline=True) as context:
        page = context.new_page()
        page.set_content(be_hadoop(MEAN.job, MEAN.inputs).page("Puzzle"))
        verdict, values = page.locator(".clz-verdict"), page.locator(".clz-value")
        for name in "(1.0, 1)", "(4.0, 1)", "(7.0, 1)", "Combine", "Run the reducer":
            button(page, name).tap()
        expect(verdict).to_have_text("You broke it. “x” gives 7.0, but 5.8 with no combiner.")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        button(page, "Undo").tap()
        expect(verdict).to_be_empty()
        expect(values).to_have_text(["(8.0, 1)", "(9.0, 1)", "(4.0, 1)combined 1×"])
        for name in "Reset", "Run the reducer":
            button(page, name).tap()
        expect(values).to_have_count(5)
        expect(verdict).to_contain_text("Not broken")


def test_values_stay_text(browser):
    with browser.new_page() as page:
        page.set_content(be_hadoop(Job(lambda _, t: [(t, t)], largest, largest), "<i>x\n").page("Puzzle"))
        expect(button(page, "<i>x")).to_be_visible()
        expect(page.locator("i")).to_have_count(0)


def test_a_students_own_combiner_and_a_lost_kernel(run_all):
    with run_all([OWN]) as page:
        verdict, needs_kernel = page.locator(".clz-verdict"), page.get_by_text("needs a running kernel")
        button(page, "7").click()
        expect(needs_kernel.first).to_be_hidden()
        for key in "Tab", "Space", "Tab", "Enter":
            page.keyboard.press(key)
        expect(page.locator(".clz-history")).to_have_text("combiner: [7, 8] → 10")
        for key in "Tab", "Tab", "Enter":
            page.keyboard.press(key)
        expect(verdict).to_contain_text("gives 31, but 36 with no combiner")

        page.evaluate("window.jupyterapp.commands.execute('docmanager:save')")
        page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        for name in "Reset", "1", "Combine":
            button(page, name).click()
        expect(verdict).to_contain_text("Python has not answered")
        page.reload()
        expect(page.locator(".clp-stand-in")).to_be_visible(timeout=60_000)
        expect(page.get_by_text("model not found")).to_be_hidden()


@pytest.mark.parametrize("code", [OWN, OWN.replace("range(1, 9)", "range(6, 9)")], ids=["live", "carried"])
def test_jupyters_keys_work_and_the_moves_stay(code, run_all):
    with run_all([code, "6 * 7"]) as page:
        for name in "7", "8", "Combine", "Run the reducer":
            button(page, name).click()
        for _ in press_jupyters_keys(page, button(page, "Reset")):
            expect(page.locator(".clz-history")).to_contain_text("combiner: [7, 8] → 10")
            expect(page.locator(".clz-verdict")).to_contain_text("You broke it")
