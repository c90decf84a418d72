"""The docs' examples run, and their links lead somewhere."""

import re
from pathlib import Path

import nbformat
import pytest

from simulator.real import missing
from tests.needs import require

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    code = "\n".join(examples(page))
    require("run_on_" not in code or not missing(), missing())
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page.name, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize(
    "page", [*PAGES, *sorted(ROOT.glob("notebooks/*.ipynb"))], ids=lambda page: page.name
)
def test_links(page):
    if page.suffix == ".ipynb":
        text = "\n".join(cell.source for cell in nbformat.read(page, 4).cells)
    else:
        text = page.read_text("utf-8")
    links = re.findall(r"\]\((?!https?:|data:)([^)#\s]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_engine_page_quotes_the_real_source():
    source = " ".join(
        " ".join(path.read_text("utf-8").split()) for path in ROOT.glob("simulator/engine/*.py")
    )
    quotes = re.findall(r"^```py\n(.*?)^```", (ROOT / "docs/engine.md").read_text("utf-8"), re.M | re.S)
    assert quotes and [quote for quote in quotes if " ".join(quote.split()) not in source] == []
