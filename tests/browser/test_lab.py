"""The lab, the tables and the figures in real JupyterLab."""

import nbformat
from nbconvert import HTMLExporter
from playwright.sync_api import expect

SET_UP = """
from simulator import Config, Job, Lab, compare, keys_by_spill, lineage_figure, simulate, sweep
from simulator.teaching.examples import FABLE, count, total, words
job, config = Job(words, total, count), Config(buffer_bytes=192)
"""
NOTEBOOK = "window.jupyterapp.shell.currentWidget"
KERNEL = f"{NOTEBOOK}.sessionContext.session.kernel"
MAPPER = """
import sys
def mapper(offset, line):
    while line == "loop": pass
    if line == "exit": sys.exit()
    yield line[0], %s
"""


def says(lab, text):
    expect(lab.locator(".cl-lab-says")).to_contain_text(text, timeout=30_000)


def run_cell(page, number, code=None):
    page.evaluate(
        f"""async ([number, code]) => {{
          const notebook = {NOTEBOOK}.content;
          notebook.activeCellIndex = number;
          if (code) notebook.activeCell.model.sharedModel.setSource(code);
          await window.jupyterapp.commands.execute("notebook:run-cell");
        }}""",
        [number, code],
    )


def in_kernel(page, code):
    request = f"async (code) => (await {KERNEL}.requestExecute({{ code }}).done).content"
    assert (reply := page.evaluate(request, code))["status"] == "ok", reply


def reload(page):
    page.evaluate(f"{NOTEBOOK}.context.save()")
    page.reload()
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel", timeout=120_000
    )


def tab(lab, name):
    lab.get_by_role("tab", name=name).click()


def test_the_lab_loses_nothing(run_all):
    with run_all([SET_UP, MAPPER % "len(line)", "Lab(Job(mapper, total, total), 'a\\n', config)"]) as page:
        lab = page.locator(".cl-lab")
        box, slider = lab.locator("textarea"), lab.get_by_role("slider", name="Reducers")
        says(lab, "This run gives the same answer")
        slider.press("ArrowRight")
        tab(lab, "Input")
        box.fill("<img src=x>$a_b$\nexit")
        box.blur()
        says(lab, "exit")

        box.fill("loop")
        box.blur()
        says(lab, "Running")
        box.fill("loop\nloop")
        page.wait_for_timeout(500)
        page.locator("[data-command='notebook:interrupt-kernel']").click()
        says(lab, "Stopped")
        in_kernel(page, "pass")
        expect(box).to_have_value("loop\nloop")

        run_cell(page, 1, "def mapper(offset, line): yield line, 1")
        says(lab, "Stopped")
        expect(lab).to_contain_text("This lab runs Job(mapper=mapper, reducer=total, combiner=total)")
        old = lab.get_attribute("data-widget")
        run_cell(page, 2)
        expect(lab).not_to_have_attribute("data-widget", old)
        says(lab, "This run gives the same answer")
        expect(slider).to_have_value("2")
        tab(lab, "Input")
        expect(box).to_have_value("loop\nloop")

        page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        page.evaluate("navigator.clipboard.writeText('word '.repeat(1_000_000))")
        box.press("Control+End")
        box.press("Control+v")
        expect(lab.get_by_role("alert")).to_contain_text("That was not added")
        box.press("s")
        expect(box).to_have_value("loop\nloops")
        expect(lab.get_by_role("alert")).to_be_hidden()

        # It is larger than the one message that Jupyter would take.
        rows = "".join(f"café;{n};{'x' * 10_000}\n" for n in range(1200)).encode("cp1252")
        lab.locator("input[type=file]").set_input_files({"name": "a.csv", "mimeType": "", "buffer": rows})
        says(lab, "a.csv is not UTF-8")
        lab.get_by_label("encoding").select_option("cp1252")
        says(lab, "Choose the key column")
        lab.get_by_label("first row").select_option("is data")
        lab.get_by_label("key column").select_option("0: café")
        lab.get_by_label("value column").select_option("1: 0")
        says(lab, "This run gives the same answer")

        reload(page)
        tab(lab, "Python")
        code = lab.locator("pre").inner_text()
        in_kernel(page, f"mine = job\n{code}\nassert job is mine and len(run.output) == 1200")


def test_typed_text_survives_a_restart_of_the_kernel(run_all):
    with run_all([SET_UP + "Lab(job, FABLE, config)"]) as page:
        lab = page.locator(".cl-lab")

        def restart():
            old = lab.get_attribute("data-widget")
            page.evaluate(f"{KERNEL}.restart()")
            run_cell(page, 0)
            expect(lab).not_to_have_attribute("data-widget", old)

        tab(lab, "Input")
        lab.locator("textarea").fill("my own words")
        lab.locator("textarea").blur()
        says(lab, "1 spill")
        restart()
        says(lab, "What you typed is back")
        expect(lab.locator("textarea")).to_have_value("my own words")
        lab.get_by_role("button", name="Run", exact=True).click()
        says(lab, "1 spill")

        lab.get_by_role("button", name="Original").click()
        restart()
        says(lab, "3 spills")
        tab(lab, "Input")
        lab.get_by_role("button", name="Typed").click()
        expect(lab.locator("textarea")).to_have_value("my own words")


def test_one_press_of_stop_ends_a_labs_cell_and_the_cells_behind_it(run_all):
    with run_all([SET_UP, MAPPER % "print('started') or 1", "", ""]) as page:
        run_cell(page, 2, "job, text = Job(mapper, total), 'a\\nloop\\n'")
        page.evaluate(f"""() => {{
          const cells = {NOTEBOOK}.content.widgets;
          cells[2].model.sharedModel.setSource("Lab(job, text)");
          cells[3].model.sharedModel.setSource("simulate(job, text)");
          window.jupyterapp.commands.execute("notebook:run-all-below");
        }}""")
        page.locator(".jp-OutputArea-output").get_by_text("started").wait_for()
        page.locator("[data-command='notebook:interrupt-kernel']").click()
        says(page, "Stopped")
        page.wait_for_function(f"{KERNEL}.status === 'idle'")
        assert page.locator(".jp-OutputArea-output").get_by_text("started").count() == 1
        tab(page.locator(".cl-lab"), "Input")
        page.locator(".cl-lab textarea").fill("a")
        page.locator(".cl-lab textarea").blur()
        says(page, "1 spill")


def test_a_lab_with_and_without_its_kernel(run_all, browser):
    fixed = "lab = Lab(job, FABLE, config, knobs={'buffer_bytes': [192, 320]}, combiners=[total])\nlab"
    with run_all([SET_UP, fixed, "Lab()"]) as page:
        fixed, live = (page.locator(".jp-Cell").nth(number) for number in (1, 2))
        says(live, "“the” is 3, not 6")
        expect(page.get_by_text("needs a running kernel")).to_be_hidden()
        slider = fixed.get_by_role("slider", name="Buffer size")
        slider.press("ArrowRight")
        says(fixed, "2 spills")
        in_kernel(page, "assert lab.run.config.buffer_bytes == 320; lab.controls['buffer_bytes'].value = 192")
        says(fixed, "“the” is 3, not 6")

        for width in 1024, 390:
            page.set_viewport_size({"width": width, "height": 768})
            for name in "Input", "Python", "Settings":
                tab(live, name)
                for part in page.locator(".cl-lab > :not(.cl-lab-stage)").all():
                    assert part.evaluate("(part) => part.scrollWidth <= part.parentNode.clientWidth")

        page.evaluate(f"{KERNEL}.restart()")
        says(live, "lost its kernel")
        for _ in range(2):
            says(fixed, "“the” is 3, not 6")
            slider.press("ArrowRight")
            says(fixed, "2 spills")
            slider.press("ArrowLeft")
            reload(page)
        expect(live.get_by_text("needs a running kernel")).to_be_visible()
        expect(live.get_by_text("model not found")).to_be_attached()
        expect(live.get_by_text("model not found")).to_be_hidden()
        saved = nbformat.from_dict(page.evaluate(f"{NOTEBOOK}.model.toJSON()"))

    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(HTMLExporter().from_notebook_node(saved)[0])
        page.get_by_role("button", name="total", exact=True).click()
        says(page, "3 spills, so the merge combined again. ✓ This run gives the same answer")
        expect(page.locator(".cl-lab .clp-player")).to_be_visible()


def test_tables_and_figures_show_once_and_keys_stay_text(run_all):
    keys = ["</script>", "<b>x", "$a_b$", r"\(x\)"]
    cells = [
        SET_UP + f"run = simulate(job, {' '.join(keys)!r} + '\\n', config)",
        "keys_by_spill(run)",
        "compare({'$one$': run, '$two$': run})",
        "lineage_figure(run, '$a_b$')",
        "import matplotlib.pyplot as plt; plt.close(plt.figure()); lineage_figure(run, '$a_b$')",
        "sweep(job, FABLE, buffer_bytes=[192, 320])",
    ]
    with run_all(cells) as page:
        pictures = page.locator(".jp-OutputArea-output img")
        pictures.nth(2).wait_for()
        assert pictures.count() == 3
        assert page.locator(".jp-OutputArea-output:visible").count() == 5
        for table in page.locator(".jp-OutputArea-output table").all()[:2]:
            assert set(keys) <= set(table.locator("code").all_inner_texts())
        assert page.locator("mjx-container").count() == 0
