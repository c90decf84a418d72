import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from simulator import SimulatorError
from simulator.cli.site.pages import write_pages

pytestmark = pytest.mark.slow


def build(folder, cells):
    (folder / "lessons").mkdir()
    nbformat.write(new_notebook(cells=cells), folder / "lessons" / "mine #1.ipynb")
    write_pages(folder / "lessons", folder)
    return [
        BeautifulSoup((folder / name).read_bytes(), "html.parser") for name in ("index.html", "mine #1.html")
    ]


def test_a_page_leaves_out_what_is_not_for_a_reader(tmp_path):
    cells = [
        new_markdown_cell("Press **Shift+Enter**.\n\nProse, with a [link](other.ipynb). And more."),
        new_code_cell("from simulator.teaching import predict\npredict('Which?', [1, 2], right=2)"),
        new_code_cell("answer = 6 * 7\nanswer", metadata={"jupyter": {"source_hidden": True}}),
        new_code_cell("import os, tempfile\nprint(os.path.abspath('a.txt'), tempfile.mkdtemp(), '<b>')"),
    ]
    index, page = build(tmp_path, cells)
    assert [code.text.split()[:2] for code in page.select(".input_area")] == [["import", "os,"]]
    assert [output.text.strip() for output in page.select(".output pre")] == ["42", "FOLDER/a.txt FOLDER <b>"]
    assert "Which?" in page.text and "Shift" not in page.text
    assert page.find("a", string="link")["href"] == "other.html"
    assert index.find("a", string="mine #1")["href"] == "mine%20%231.html"
    assert "Prose, with a link." in index.text and "slider" not in index.text


def test_a_notebook_that_fails_is_named(tmp_path):
    with pytest.raises(SimulatorError, match=r"(?s)ZeroDivisionError.*mine #1\.ipynb fails"):
        build(tmp_path, [new_code_cell("1 / 0")])
