"""The docs' examples give the output that they show, and their links lead somewhere.

docs/contributing.md says how to write an example.
"""

import ast
import doctest
import linecache
import os
import re
import subprocess
import sysconfig
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from io import StringIO
from pathlib import Path
from typing import NamedTuple

import nbformat
import pytest

from simulator import SimulatorError
from simulator.cli.site.manual import SETTINGS
from simulator.real import missing
from tests.needs import require

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PROGRAMS = sysconfig.get_path("scripts")
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
RUN = ("python", "console", "output")
BLOCK = re.compile(
    r'^```(?P<language>\w+)(?: title="(?P<file>[^"]+)")?\n(?P<text>.*?)^```$'
    r"(?:(?:(?!^```).)*^```output\n(?P<output>.*?)^```$)?",
    re.MULTILINE | re.DOTALL,
)


class Example(NamedTuple):
    language: str
    file: str | None
    text: str
    output: str | None


def examples(page):
    blocks = [Example(**block.groupdict()) for block in BLOCK.finditer(page)]
    return [block for block in blocks if block.file or block.output or block.language in RUN]


def follow(page, programs=PROGRAMS):
    """Do what a reader of the page would do, in the present folder, with the commands in `programs`."""
    variables = {"__name__": "__main__"}
    for number, example in enumerate(examples(page)):
        if example.file:
            assert example.output is None, f"{example.file} is only saved, so it has no output"
            Path(example.file).parent.mkdir(parents=True, exist_ok=True)
            Path(example.file).write_text(example.text, "utf-8")
        elif example.language == "python":
            real = run_cell(example, f"example-{number}", variables)
            assert_shows(example.output or "...", real, example.text)
        else:
            assert example.language == "console", f"No Python example gives this output:\n{example.text}"
            for command, shown in commands(example.text):
                assert_shows(shown, run_command(command, programs), command)


def run_cell(example, name, variables):
    """What a notebook shows as text: all that is printed, and then the last line's value or the error."""
    linecache.cache[name] = (len(example.text), None, example.text.splitlines(keepends=True), name)
    statements = ast.parse(example.text)
    last = statements.body.pop().value if isinstance(statements.body[-1], ast.Expr) else None
    with redirect_stdout(StringIO()) as shown, redirect_stderr(shown):
        try:
            exec(compile(statements, name, "exec"), variables)
            value = last and eval(compile(ast.Expression(last), name, "eval"), variables)
            if value is not None and example.output:
                print(repr(value))
        except SimulatorError as error:
            if not (example.output and f"{type(error).__name__}: " in example.output):
                raise
            print(f"{type(error).__name__}: {error}")
    return shown.getvalue()


def commands(session):
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)


def run_command(command, programs):
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        command,
        shell=True,
        env=os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout


def assert_shows(shown, real, source):
    same = doctest.OutputChecker().check_output(shown, real, LOOSELY)
    assert same, f"After\n{source}\nthe page shows\n{shown}\nbut the real output is\n{real}"


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if examples(page.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path, monkeypatch):
    text = page.read_text("utf-8")
    require(not any("run_on_" in example.text for example in examples(text)) or not missing(), missing())
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    follow(text)


@pytest.mark.parametrize(
    "page",
    [
        "```python\n1 + 1\n```\n\nIt gives:\n\n```output\n3\n```\n",
        "```python\nprint('a')\nprint('b')\n```\n```output\na\n```\n",
        "```console\n$ echo a\nb\n```\n",
        "```console\n$ echo a\n$ echo a\na\n```\n",
        "```sh\necho a\n```\n```output\na\n```\n",
        "```output\na\n```\n",
    ],
)
def test_a_page_that_shows_what_no_example_gives_fails(page):
    with pytest.raises(AssertionError):
        follow(page)


def docstrings_with_examples():
    for path in sorted(ROOT.glob("simulator/**/*.py")):
        if ">>> " in path.read_text("utf-8"):
            module = import_module(
                ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
            )
            for test in doctest.DocTestFinder().find(module, globs={"__name__": "__main__"}):
                if test.examples:
                    marks = [pytest.mark.slow] if needs_java(test) else []
                    yield pytest.param(test, id=test.name, marks=marks)


def needs_java(test):
    return any(
        re.search(r"run_on_|local_spark|Hadoop\(|missing\(", example.source) for example in test.examples
    )


@pytest.mark.parametrize("test", list(docstrings_with_examples()))
def test_docstring_examples(test, tmp_path, monkeypatch):
    """An example starts with no names, so that a reader can paste it."""
    require(not needs_java(test) or not missing(), missing())
    monkeypatch.chdir(tmp_path)
    report = StringIO()
    result = doctest.DocTestRunner(optionflags=LOOSELY).run(test, out=report.write)
    assert not result.failed, report.getvalue()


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


def test_the_index_and_the_sites_menu_list_every_page_in_one_order():
    index = re.findall(r"^\| \[.+?\]\(([\w-]+\.md)\)", (ROOT / "docs/index.md").read_text("utf-8"), re.M)
    menu = re.findall(r'"([\w-]+\.md)"', SETTINGS.read_text("utf-8"))
    assert ["index.md", *index] == menu
    assert sorted(menu) == sorted(page.name for page in ROOT.glob("docs/*.md"))


@pytest.mark.parametrize(("page", "folder"), [("engine.md", "engine"), ("contributing.md", "trials")])
def test_a_page_quotes_the_real_source(page, folder):
    source = " ".join(
        " ".join(path.read_text("utf-8").split()) for path in ROOT.glob(f"simulator/{folder}/*.py")
    )
    quotes = re.findall(r"^```py\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8"), re.M | re.S)
    assert quotes and [quote for quote in quotes if " ".join(quote.split()) not in source] == []
