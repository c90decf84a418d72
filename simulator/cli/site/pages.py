"""The start page, and each lesson's page: the students' notebook, run, and converted by nbconvert."""

import os
import re
import shutil
from pathlib import Path
from subprocess import DEVNULL
from typing import Any, NamedTuple

import nbformat
from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbconvert import HTMLExporter
from pygments.formatters import HtmlFormatter

from ...errors import SimulatorError

TEMPLATES = Path(__file__).with_name("templates")
LAST_CORE_LESSON = 3
WITHOUT_SPARK = "import sys; sys.modules['pyspark'] = None"
"""The pages show the recordings of Hadoop and Spark, whatever the builder has installed."""


class Page(NamedTuple):
    name: str
    title: str
    summary: str
    body: str
    first_lab: str

    @property
    def part(self) -> str:
        number = re.match(r"\d+", self.name)
        return "practice" if not number else "core" if int(number[0]) <= LAST_CORE_LESSON else "further"


def write_pages(lessons: Path, site: Path) -> None:
    # First, since a lesson may write files as it runs.
    shutil.copytree(lessons, site, ignore=shutil.ignore_patterns("*.ipynb"), dirs_exist_ok=True)
    pages = [_page(path) for path in sorted(lessons.resolve().glob("*.ipynb"))]
    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    templates.globals["code_style"] = lambda name: HtmlFormatter(style=name).get_style_defs(".highlight")
    templates.globals["has_manual"] = (site / "manual").is_dir()
    templates.get_template("index.html").stream(pages=pages).dump(str(site / "index.html"))
    for page in pages:
        templates.get_template("lesson.html").stream(page=page).dump(str(site / f"{page.name}.html"))


def _page(path: Path) -> Page:
    print(f"Running {path.name}", flush=True)
    notebook = _executed(path)
    for cell in notebook.cells:
        _prepare_for_reading(cell)
    exporter = HTMLExporter(template_name="basic", template_file=str(TEMPLATES / "cells.html.j2"))
    body, _ = exporter.from_notebook_node(notebook, {"lesson": path.stem})
    # The notebook's folder and its temporary folders lie side by side, and mean nothing to a reader.
    page = BeautifulSoup(re.sub(rf"{re.escape(str(path.parents[1]))}.[\w-]+", "FOLDER", body), "html.parser")
    for instruction in page.select(".text_cell :is(p, li):-soup-contains('Shift+Enter')"):
        instruction.extract()
    heading, opening = page.select_one(".text_cell h1"), page.select_one(".text_cell p")
    title = heading.get_text().rstrip("¶") if heading else path.stem
    summary = re.split(r"(?<=[.?!])\s", opening.get_text())[0] if opening else ""
    outputs = (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", []))
    labs = (data.get("text/html", "") for data in outputs if data.get("text/plain", "").startswith("<Lab:"))
    return Page(path.stem, title, summary, str(page), next(labs, ""))


def _prepare_for_reading(cell: Any) -> None:
    if cell.cell_type != "code":
        cell.source = re.sub(r"\]\(([\w-]+)\.ipynb", r"](\1.html", cell.source)
        return
    cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    # A prediction's code may hold its answer.
    asks = any("data-prediction" in output.get("data", {}).get("text/html", "") for output in cell.outputs)
    if asks or cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata.transient = {"remove_source": True}


def _executed(path: Path) -> Any:
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(WITHOUT_SPARK))
    # With no folders to search, the kernel is this Python, and not one that the user has registered.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, km=kernel, store_widget_state=False, coalesce_streams=True)
    environment = os.environ | {"TMPDIR": str(path.parents[1])}
    try:
        client.execute(cwd=str(path.parent), env=environment, cleanup_kc=True, stderr=DEVNULL)
    except CellExecutionError as error:
        raise SimulatorError(f"{error}\nThe site was not built: {path.name} fails as above.") from error
    del notebook.cells[0]
    return notebook
