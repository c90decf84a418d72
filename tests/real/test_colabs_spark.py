"""Colab comes with pyspark 4.0, which carries another Hadoop than the extra "real" installs."""

import shutil
import subprocess

import nbformat
import pytest

from scripts.build_lessons import SOLVED, executed
from tests.needs import require


@pytest.fixture(scope="module")
def pyspark_4_0(installed, tmp_path_factory):
    require(shutil.which("uv"), "It takes uv to install pyspark 4.0.")
    folder = tmp_path_factory.mktemp("pyspark")
    subprocess.run(["uv", "pip", "install", "--quiet", "--target", folder, "pyspark==4.0.*"], check=True)
    yield folder
    shutil.rmtree(folder)


@pytest.mark.parametrize(
    ("name", "shown"),
    [("07-real-hadoop.ipynb", "Hadoop 3.4."), ("11-the-same-in-spark.ipynb", "Run on Spark just now.")],
)
def test_a_lesson_runs_live_and_its_figures_hold(name, shown, pyspark_4_0, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(pyspark_4_0))
    lesson = nbformat.read(SOLVED / name, 4)
    lesson.cells.append(nbformat.v4.new_code_cell("import pyspark; assert pyspark.__version__[:4] == '4.0.'"))
    assert shown in nbformat.writes(executed(lesson, tmp_path))
