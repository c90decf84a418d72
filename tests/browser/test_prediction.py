"""A prediction works wherever its output is shown, and covers what would give it away."""

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from playwright.sync_api import expect

from simulator.teaching import predict
from tests.browser.driver import press_jupyters_keys

CODE = 'predict("How much is $2 and $3?", {5: "It adds up.", 6: "That multiplies.", 23: "No."}, right=5)'


def shown(page, text):
    return (
        page.locator("[data-prediction], .jp-OutputArea")
        .get_by_text(text, exact=True)
        .locator("visible=true")
    )


def answer_by_mouse_and_keyboard(page):
    expect(shown(page, "How much is $2 and $3?")).to_have_count(1)
    expect(shown(page, "Right.").or_(shown(page, "Not quite."))).to_have_count(0)
    page.locator("summary", has_text="6").click()
    expect(shown(page, "That multiplies.")).to_have_count(1)
    expect(shown(page, "Right.")).to_have_count(0)
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(shown(page, "No.")).to_have_count(1)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(shown(page, "Right.")).to_have_count(1)


def saved_notebook():
    def cell(kind, content):
        return new_code_cell("pass", outputs=[new_output("display_data", {kind: content})])

    asks = cell("text/html", eval(CODE, {"predict": predict})._repr_html_())
    result, later = cell("text/plain", "the result"), cell("text/plain", "the next section")
    return new_notebook(cells=[asks, result, new_markdown_cell("## Next"), later])


def test_in_jupyterlab_trusted_or_not(run_all):
    with run_all([f"from simulator.teaching import predict\n{CODE}"]) as page:
        answer_by_mouse_and_keyboard(page)
        # As a notebook from someone else is opened: its outputs pass through the sanitiser.
        page.evaluate(
            "notebook => window.jupyterapp.shell.currentWidget.model.fromJSON(notebook)", saved_notebook()
        )
        assert not page.evaluate("window.jupyterapp.shell.currentWidget.model.cells.get(0).trusted")
        answer_by_mouse_and_keyboard(page)


def test_in_nbconverts_html_on_a_phone_with_no_scripts_or_network(browser):
    phone = {"viewport": {"width": 390, "height": 700}, "has_touch": True}
    with browser.new_context(java_script_enabled=False, offline=True, **phone) as context:
        page = context.new_page()
        page.set_content(HTMLExporter().from_notebook_node(saved_notebook())[0])
        answer_by_mouse_and_keyboard(page)
        page.locator("summary", has_text="5").tap()
        expect(shown(page, "Right.")).to_have_count(0)


def test_jupyters_keys_work_and_the_choice_stays(run_all):
    with run_all([f"from simulator.teaching import predict\n{CODE}", "6 * 7"]) as page:
        choice = page.locator("summary", has_text="6")
        choice.click()
        for _ in press_jupyters_keys(page, choice):
            expect(shown(page, "That multiplies.")).to_have_count(1)
            expect(shown(page, "42")).to_have_count(1)


@pytest.mark.parametrize("template", ["lab", "classic"])
def test_a_printed_notebook_keeps_the_result_out_of_sight(template, browser):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(HTMLExporter(template_name=template).from_notebook_node(saved_notebook())[0])
        page.emulate_media(media="print")
        expect(page.get_by_text("the next section")).to_be_visible()
        expect(page.get_by_text("the result")).to_be_hidden()
        page.locator("summary", has_text="6").click()
        expect(page.get_by_text("the result")).to_be_visible()


def test_the_cover_ends_at_a_heading_that_has_scrolled_out_of_the_page(run_all, tmp_path):
    """In the "full" windowing mode, which is the default up to JupyterLab 4.4."""

    def prose():
        return [new_markdown_cell("Words.\n\n" * 40) for _ in range(3)]

    cells = [
        new_code_cell(f"from simulator.teaching import predict\n{CODE}"),
        *prose(),
        new_code_cell("6 * 7"),
    ]
    cells += [new_markdown_cell("## Next"), *prose(), new_code_cell("7 * 8")]
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "long.ipynb")
    notebook = "window.jupyterapp.shell.currentWidget.content"
    with run_all(tmp_path / "long.ipynb") as page:
        page.evaluate(f"{notebook}.notebookConfig = {{...{notebook}.notebookConfig, windowingMode: 'full'}}")
        page.evaluate(f"{notebook}.activeCellIndex = 0")
        for at in range(len(cells)):
            page.evaluate(f"{notebook}.scrollToItem({at}, 'start')")
            expect(page.locator(f'.jp-Cell[data-windowed-list-index="{at}"]')).to_be_visible()
            expect(shown(page, "42")).to_have_count(0)
        expect(page.locator('.jp-Cell[data-windowed-list-index="1"]')).to_have_count(0)
        expect(shown(page, "56")).to_have_count(1)
