import nbformat
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from tests.browser.driver import command
from tests.browser.layout import faults

SET_UP = """
from simulator import Config, Job, Player, simulate

def words(offset, line):
    for word in line.split():
        yield word, 1

def total(word, counts):
    yield word, sum(counts)

def count(word, counts):
    yield word, len(counts)

def run(buffer_bytes, more=""):
    text = "the cat sat on the mat\\nthe dog ate the cat\\nthe cat ran the dog ran\\n" + more
    return simulate(Job(words, total, count), text, Config(buffer_bytes=buffer_bytes))
"""
SWAP = """
from ipywidgets import Button, VBox
player, button = Player(run(512), start="end"), Button(description="Shrink")
button.on_click(lambda _: player.show(run(192)))
VBox([button, player])
"""
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
BACKGROUND = "(player) => getComputedStyle(player).backgroundColor"


def test_players_on_one_page_keep_to_themselves_and_keep_keys_from_jupyter(run_all):
    with run_all([SET_UP, "run(192)", "Player(run(192, '$a_b$ <b>x'), follow='$a_b$', start='end')"]) as page:
        first, second = page.locator(".clp-player").first, page.locator(".clp-player").nth(1)
        expect(second.locator(".clp-chip.clp-lit .clp-key").first).to_have_text("$a_b$")
        end = second.get_attribute("data-step")
        first.locator(".clp-caption").click()
        for key in ["ArrowDown", "PageDown", "ArrowRight", "d", "d", "a", "x", "m"]:
            page.keyboard.press(key)
        expect(first).to_have_attribute("data-step", "3")
        for _ in range(4):
            page.keyboard.press("c")
        expect(first.locator(".clp-call-text")).to_have_text("[2, 3, 1] → 3")
        expect(second).to_have_attribute("data-step", end)
        assert page.locator(".jp-CodeCell").count() == 3
        assert first.bounding_box()["height"] <= page.locator(".jp-Notebook").bounding_box()["height"]
        assert first.evaluate(BACKGROUND) == "rgb(255, 255, 255)"

        second.locator(".clp-chip", has_text="ran").last.click()
        expect(second).to_be_focused()
        page.keyboard.press("f")
        page.wait_for_selector(".clp-player:fullscreen")


def test_show_swaps_the_run_in_place(run_all):
    with run_all([SET_UP, SWAP], dark=True) as page:
        player = page.locator(".clp-player")
        expect(player.locator(".clp-title")).to_have_text("Done")
        assert player.evaluate(BACKGROUND) != "rgb(255, 255, 255)"
        player.locator(".clp-follow").select_option(label="ran")
        element = player.element_handle()
        page.get_by_role("button", name="Shrink").click()
        expect(player.locator(".clp-title")).to_have_text("Wrong answer")
        expect(player.locator(".clp-chip.clp-lit .clp-key").first).to_have_text("ran")
        assert element.evaluate("(player) => player.isConnected")


def test_a_saved_notebook_plays_with_no_kernel_and_as_an_offline_page(run_all, browser, tmp_path):
    alone = "player = Player(run(512), start='end')\nplayer"
    larger = [f"run(192, 'a page of prose\\n' * {lines})" for lines in (3, 30, 300)]
    with run_all([SET_UP, "run(192)", alone, "player.show(run(192))", *larger]) as page:
        players = page.locator(".clp-player")
        expect(players).to_have_count(5, timeout=120_000)
        expect(players.nth(1).locator(".clp-title")).to_have_text("Wrong answer")
        page.wait_for_function(f"{NOTEBOOK}.sessionContext.session.kernel.status === 'idle'")
        command(page, "docmanager:save")
        page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        saved = page.evaluate(f"JSON.stringify({NOTEBOOK}.context.model.toJSON())")
        page.reload()
        expect(players).to_have_count(5, timeout=120_000)
        see_that_it_plays(page)
        # A notebook that is not trusted has its outputs' scripts taken out.
        page.evaluate(f"{NOTEBOOK}.content.widgets[1].model.trusted = false")
        output = page.locator(".jp-OutputArea-output").first
        expect(output).to_contain_text("but 6 without the combiner")
        assert (
            output.locator("img").evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 500
        )

    assert len(saved.encode()) < 1_000_000 and "widget-state" not in saved
    converted = tmp_path / "converted.html"
    converted.write_text(HTMLExporter().from_notebook_node(nbformat.reads(saved, 4))[0], "utf-8")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.route("http*://**", lambda route: route.abort())
        page.goto(converted.as_uri())
        see_that_it_plays(page)
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.route("http*://**", lambda route: route.abort())
        page.goto(converted.as_uri())
        expect(page.get_by_role("img")).to_have_count(5)


def see_that_it_plays(page):
    first, second = page.locator(".clp-player").first, page.locator(".clp-player").nth(1)
    expect(second.locator(".clp-title")).to_have_text("Wrong answer")
    for view in "123":
        first.press(view)
        first.press("End")
        expect(first).to_contain_text("should be 6")
        assert faults(page, [3, 52]) == []
    first.press("2")
    faults(page, [52])
    expect(first.locator(".clp-emits")).to_have_text("yield word, len(counts)")
    for player in page.locator(".clp-player").all():
        assert player.bounding_box()["height"] <= 590  # JupyterLab shows that much at 1280x720.
