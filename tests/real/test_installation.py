import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from simulator import Job, run_on_hadoop, run_on_spark
from simulator.real import NotInstalled, missing
from tests.recorded import FABLE, jobs

JOB = Job(jobs.words, jobs.total)


@pytest.mark.parametrize("run", [run_on_hadoop, run_on_spark])
def test_without_pyspark(monkeypatch, run):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    with pytest.raises(NotInstalled, match=r'pip install "\.\[real\]"'):
        run(JOB, FABLE)


def test_the_advice_for_no_clone_names_what_the_extra_holds(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspark", None)
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    (requirement,) = project["optional-dependencies"]["real"]
    assert f'"{requirement}"' in missing()


@pytest.mark.parametrize("run", [run_on_hadoop, run_on_spark])
def test_without_java(monkeypatch, tmp_path, run):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("JAVA_HOME", raising=False)
    with pytest.raises(NotInstalled, match="no JDK 17"):
        run(JOB, FABLE)


@pytest.mark.parametrize(("version", "enough"), [("1.8.0_402", False), ("11.0.2", False), ("21", True)])
def test_the_jdk_must_be_new_enough(monkeypatch, tmp_path, version, enough):
    javac = tmp_path / "bin" / "javac"
    javac.parent.mkdir()
    javac.write_text(f"#!/bin/sh\necho javac {version}\n")
    javac.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path))
    assert ("JDK" not in missing()) == enough


def test_both_names_import_without_pyspark():
    script = "import sys; sys.modules['pyspark'] = None; from simulator import run_on_hadoop, run_on_spark"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
