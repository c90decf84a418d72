"""The built site, under a path and with no network: its pages, and its notebooks in JupyterLite."""

import json
import re
import shutil
import subprocess
from hashlib import sha256
from pathlib import Path
from tempfile import gettempdir
from zipfile import ZipFile

import nbformat
import pytest
from playwright.sync_api import expect

from simulator.cli import main
from simulator.cli.lessons import NOTEBOOKS, files_in
from tests.browser.static_site import (
    NOTEBOOK,
    cells,
    run_all,
    served,
    set_source,
    visit,
    wait_for_notebook,
)
from tests.needs import require

SOLVED = Path(__file__).parents[2] / "docs" / "solutions"
NAMES = sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb"))
CORE = NAMES[:4]
NEED_THE_NETWORK = ["06-tuning", "playground"]
"""They use pandas or matplotlib."""
NEEDS_SCRIPTS = "09-your-own-scripts"
FIRST_NOTEBOOK = f"lite/notebooks/index.html?path={NAMES[0]}.ipynb"
VERDICT = re.compile(r"^\s*(Your turn|Right)\.", re.MULTILINE)
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"}
SECTION_IS_SHOWN = """cell => {
  const outputs = [];
  while ((cell = cell.nextElementSibling) && !cell.querySelector("h2, h3, [data-prediction]"))
    outputs.push(...cell.querySelectorAll(".output_area"));
  return outputs.map(output => output.checkVisibility());
}"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    require(shutil.which("npm"), "needs npm")
    folder = tmp_path_factory.mktemp("site")
    assert main(["site", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def site(folder):
    with served(folder) as address:
        yield address


def shown(cell):
    outputs = cell.get("outputs", [])
    assert [output["evalue"] for output in outputs if output["output_type"] == "error"] == [], cell["source"]
    return "".join("".join(o.get("text") or o["data"].get("text/plain", "")) for o in outputs)


def run_cells(page, sources):
    wait_for_notebook(page)
    replace = f"cells => {NOTEBOOK}.model.fromJSON({{...{NOTEBOOK}.model.toJSON(), cells}})"
    page.evaluate(replace, [nbformat.v4.new_code_cell(source) for source in sources])
    return run_all(page)


@pytest.mark.slow
def test_git_takes_every_file_even_where_build_folders_are_ignored(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "public")
    (tmp_path / ".gitignore").write_text("build/\nlib/\n*.whl\n")
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    listed = subprocess.check_output(
        ["git", "ls-files", "-oz", "--exclude-standard"], cwd=tmp_path / "public"
    )
    assert sorted(map(Path, listed.decode().split("\0")[:-1])) == files_in(folder)


@pytest.mark.parametrize("name", ["index", NAMES[1]])
def test_a_phone_shows_the_slider_and_the_answer_going_wrong_on_one_screen(name, browser, site):
    screen = PHONE | {"viewport": {"width": 390, "height": 720}}
    with visit(browser, site, f"{name}.html", **screen) as page:
        lab = page.locator(".cl-lab").first
        if name != "index":
            for prediction in page.locator("[data-prediction]").all():
                prediction.locator("summary").first.tap()
            lab.evaluate("lab => lab.scrollIntoView()")
        slider = lab.get_by_role("slider", name="Buffer size")
        slider.fill("2")
        play = lab.get_by_label("Play", exact=True)
        for part in slider, lab.locator(".cl-lab-says"), lab.get_by_text("✗ should be 6"), play:
            expect(part).to_be_in_viewport(ratio=1)
        lab.locator(".clp-wrong").last.tap()
        expect(lab.locator(".clp-details")).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["laptop", "phone"])
def test_the_start_page_opens_on_lesson_1s_slider_and_player(screen, browser, site):
    with visit(browser, site, "", **screen) as page:
        slider, says = page.get_by_role("slider", name="Buffer size"), page.locator(".cl-lab-says")
        for part in page.locator(".lead"), slider, page.locator(".clp-player"):
            expect(part).to_be_in_viewport()
        expect(says).to_contain_text("This run gives the same answer")
        slider.press("Home")
        expect(says).to_contain_text("Wrong")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_start_page_lists_every_lesson_and_sets_the_core_hour_apart(browser, site):
    with visit(browser, site, "") as page:
        titles = "links => links.map(link => link.getAttribute('href').replace('.html', ''))"
        assert page.locator(".core a:not(.button)").evaluate_all(titles) == CORE
        assert page.locator(".lessons a:not(.button)").evaluate_all(titles) == NAMES
        for about in page.locator(".lessons li > div").all_inner_texts():
            assert re.fullmatch(r".+\n.{20,}[.?]", about)


@pytest.mark.parametrize("name", NAMES)
def test_a_page_fits_a_phone_and_gives_nothing_away(name, browser, site):
    with visit(browser, site, f"{name}.html", **PHONE) as page:
        assert [str(error) for error in page.page_errors()] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        expect(page.locator(".text_cell details[open]")).to_have_count(0)
        assert not re.search(rf"Shift\+Enter|predict\(\"|{re.escape(gettempdir())}", page.inner_text("main"))
        expect(page.locator(".output_error")).to_have_count(0)
        for link in page.locator("a").evaluate_all("links => links.map(link => link.href)"):
            assert not link.startswith("http://127.") or page.request.get(link).ok, link
        for prediction in page.locator(".cell:has([data-prediction])").all():
            assert not any(prediction.evaluate(SECTION_IS_SHOWN))
            prediction.locator("summary").first.tap()
            assert all(prediction.evaluate(SECTION_IS_SHOWN))
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_lesson_1_works_with_no_python(browser, site):
    with visit(browser, site, f"{NAMES[1]}.html") as page:
        expect(page.locator(".note")).to_have_count(0)
        result = page.locator(".output_area", has_text="count as combiner")
        expect(result).to_be_hidden()
        page.locator("[data-prediction] summary").first.click()
        expect(result).to_be_visible()
        page.get_by_role("slider", name="Buffer size").press("Home")
        expect(page.locator(".cl-lab-says")).to_contain_text("Wrong")
        player = page.locator(".clp-player:visible").last
        player.get_by_role("button", name="Last step").click()
        expect(player).to_contain_text("should be 6")


@pytest.mark.parametrize("name", [name for name in NAMES if name not in NEED_THE_NETWORK])
def test_a_lesson_and_its_exercises_run_in_jupyterlite(name, browser, site):
    solved = nbformat.read(SOLVED / f"{name}.ipynb", 4).cells
    solutions = {cell.id: cell.source for cell in solved if "starter" in cell.metadata}

    def feedback():
        texts = {cell["id"]: shown(cell) for cell in run_all(page)}
        return {cell_id: " ".join(VERDICT.findall(texts[cell_id])) for cell_id in solutions}

    with visit(browser, site, f"{name}.html") as page:
        page.get_by_role("link", name="Run and edit").click()
        assert feedback() == dict.fromkeys(solutions, "Your turn")
        if solutions and name != NEEDS_SCRIPTS:
            for cell_id, source in solutions.items():
                set_source(page, cell_id, source)
            assert feedback() == dict.fromkeys(solutions, "Right")


def test_a_second_tab_waits_for_the_first_and_then_has_its_work(browser, site):
    with visit(browser, site, FIRST_NOTEBOOK) as first:
        wait_for_notebook(first)
        second = first.context.new_page()
        for address in "lite/lab/index.html", FIRST_NOTEBOOK:
            second.goto(site + address)
            expect(second.get_by_text("open in another tab")).to_be_visible(timeout=60_000)
        set_source(first, cells(first)[1]["id"], "my work")
        first.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")  # Nobody pressed Save.
        first.close()
        wait_for_notebook(second)
        assert cells(second)[1]["source"] == "my work"
        expect(second.get_by_text("open in another tab")).to_have_count(0)


SLOW_WRITES = """() => {
  const contents = window.jupyterapp.serviceManager.contents, save = contents.save.bind(contents);
  window.writes = 0;
  contents.save = async (...given) => {
    const saved = await save(...given);
    window.writes++;
    await new Promise((later) => setTimeout(later, 2500));
    return saved;
  };
}"""


def test_a_slow_device_saves_a_cell_that_is_run_and_never_takes_its_own_save_for_a_strangers(browser, site):
    with visit(browser, site, FIRST_NOTEBOOK) as page:
        wait_for_notebook(page)
        cell = next(cell["id"] for cell in cells(page) if cell["cell_type"] == "code")
        page.evaluate(SLOW_WRITES)
        for number in 1, 2:
            set_source(page, cell, f"answer = {number}")
            page.wait_for_function(f"window.writes >= {number}")
            page.evaluate(f"void {NOTEBOOK}.context.save()")  # As Ctrl+S does, while a save is under way.
        page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")
        expect(page.locator(".jp-Dialog")).to_have_count(0)
        page.reload()

        wait_for_notebook(page)
        page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")
        starts_a_save = f"""(id) => {{
          let started = false;
          {NOTEBOOK}.context.saveState.connect(() => (started = true));
          [...{NOTEBOOK}.model.cells].find((cell) => cell.id === id).sharedModel.source += "3";
          window.jupyterapp.commands.execute("notebook:run-cell");
          return new Promise((done) => setTimeout(() => done(started)));
        }}"""
        assert page.evaluate(starts_a_save, cell)
        page.wait_for_function(f"!{NOTEBOOK}.context.model.dirty")
        page.reload()
        wait_for_notebook(page)
        assert "answer = 23" in [cell["source"] for cell in cells(page)]


def test_a_labs_typed_text_outlives_the_endless_loop_that_it_caused(browser, site):
    code = """from simulator import Job, Lab
def mapper(offset, line):
    while line == "loop": pass
    yield line, 1
Lab(Job(mapper, lambda key, values: [(key, sum(values))]), "a")"""
    with visit(browser, site, FIRST_NOTEBOOK) as page:
        run_cells(page, [code])
        box, says = page.locator(".cl-lab textarea"), page.locator(".cl-lab-says")
        page.get_by_role("tab", name="Input").click()
        box.fill("my work\nloop")
        box.blur()
        expect(says).to_contain_text("Running")
        page.locator('[data-jp-item-name="interrupt"]').click()
        page.locator(".jp-Dialog .jp-mod-accept").click()
        run_all(page)
        expect(says).to_contain_text("What you typed is back", timeout=30_000)
        expect(box).to_have_value("my work\nloop")
        box.fill("my work")
        box.blur()
        expect(page.locator(".clp-column-result")).to_contain_text("my work", timeout=30_000)


def test_names_are_completed_and_a_students_own_module_is_imported(browser, site):
    with visit(browser, site, FIRST_NOTEBOOK) as page:
        _, cell = run_cells(page, ["%%writefile mine.py\nanswer = 42", "import mine\nmine.answer"])
        assert shown(cell) == "42"
        asking = (
            f"{NOTEBOOK}.sessionContext.session.kernel.requestComplete({{code: 'mine.an', cursor_pos: 7}})"
        )
        assert "answer" in "".join(page.evaluate(f"async () => (await {asking}).content.matches"))


def test_the_stop_button_ends_an_endless_loop(browser, site):
    with visit(browser, site, FIRST_NOTEBOOK) as page:
        wait_for_notebook(page)
        kernel = f"{NOTEBOOK}.sessionContext.session.kernel"
        page.evaluate(f"void {kernel}.requestExecute({{code: 'while True: pass'}})")
        page.wait_for_function(f"{kernel}.status === 'busy'")
        page.locator('[data-jp-item-name="interrupt"]').click()
        page.locator(".jp-Dialog .jp-mod-accept").click()
        assert shown(run_cells(page, ["6 * 7"])[0]) == "42"


def test_an_exercise_stops_an_endless_loop(browser, site):
    source = """
from simulator import Job
from simulator.teaching import Exercise
from simulator.teaching.examples import total, words
def stuck(key, values):
    while True: pass
Exercise(Job(words, total), "a b", seconds=1).check(Job(words, stuck))
"""
    with visit(browser, site, FIRST_NOTEBOOK) as page:
        assert "reducer was stopped at the time limit" in shown(run_cells(page, [source])[0])


def test_a_feature_fetches_its_library_or_says_that_it_could_not(browser, folder, tmp_path):
    """A local stand-in takes pandas's place, so this shows that it is fetched, and not that it works."""
    pyodide = shutil.copytree(folder, tmp_path / "site") / "lite/static/pyodide"
    with ZipFile(pyodide / "stand-in.zip", "w") as archive:
        archive.writestr("pandas.py", "")
    lock = json.loads((pyodide / "pyodide-lock.json").read_text())
    pandas = lock["packages"]["pandas"]
    assert re.fullmatch(r"https://.*/pyodide/.*/pandas-.*\.whl", pandas["file_name"])
    checksum = sha256((pyodide / "stand-in.zip").read_bytes()).hexdigest()
    pandas.update(file_name="stand-in.zip", sha256=checksum, depends=[])
    for name, package in lock["packages"].items():
        if name != "pandas" and package["file_name"].startswith("https:"):
            package["file_name"] = "missing.whl"
    (pyodide / "pyodide-lock.json").write_text(json.dumps(lock))
    ask = "from importlib.util import find_spec\nprint(bool(find_spec('pandas')))"
    sources = [
        f"{ask}  # run.to_frame()",
        f"def later(view): view.table\n{ask}",
        "from simulator import sweep",
    ]
    with served(tmp_path / "site") as address, visit(browser, address, FIRST_NOTEBOOK) as page:
        *fetching, failing = run_cells(page, sources)
        assert [shown(cell) for cell in fetching] == ["False\n", "True\n"]
        [error] = failing["outputs"]
        [line] = error["traceback"]
        assert line.startswith("The browser has not fetched") and "online" in line
