import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
import yaml

from simulator.cli.lessons import files_in

ROOT = Path(__file__).parent.parent


def conda_packages(path):
    return yaml.safe_load((ROOT / path).read_text())["dependencies"]


def test_conda_is_asked_for_the_projects_dependencies():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    python, *packages, by_pip = conda_packages("environment.yml")
    from_conda = [package for package in project["dependencies"] if not package.startswith("anywidget")]
    assert [re.sub("-base|-core", "", package) for package in packages] == from_conda
    assert (python, by_pip) == (f"python{project['requires-python']}", {"pip": ["-e .[mrjob]"]})


def test_binder_is_given_a_python_version_that_it_understands():
    assert "python=3.12" in conda_packages("binder/environment.yml")


def test_binder_opens_lesson_1():
    workspace = json.loads((ROOT / "binder/workspace.json").read_text())
    current = workspace["data"]["layout-restorer:data"]["main"]["current"]
    assert [ROOT / workspace["data"][current]["data"]["path"]] == list(ROOT.glob("notebooks/01-*"))


@pytest.mark.slow
def test_the_wheel_holds_every_file_and_works_outside_the_checkout(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    for path in (ROOT / "simulator").rglob("*.*"):
        assert path.suffix == ".pyc" or (tmp_path / path.relative_to(ROOT)).exists()
    shipped = [name for name in files_in(ROOT / "docs") if name.suffix not in (".ipynb", ".py")]
    assert files_in(tmp_path / "simulator/docs") == shipped
    code = """
import simulator
from simulator.teaching.examples import FABLE, total, words
simulator.simulate(simulator.Job(words, total), FABLE).to_html("run.html")
from simulator.cli import main
main(["lessons", "course", "--no-open"])
print(simulator.__file__)
"""
    used = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert Path(used.splitlines()[-1]).is_relative_to(tmp_path) and (tmp_path / "run.html").exists()
    assert files_in(tmp_path / "course") == files_in(ROOT / "notebooks")
