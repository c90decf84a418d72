"""What users wrote or stored with a release still works. The files beside this one are never edited."""

import json
from pathlib import Path

import nbformat
import pytest

from scripts.build_lessons import executed
from simulator import Config
from simulator.real import load_recording, missing
from simulator.teaching.homework import homework
from tests.needs import require

HERE = Path(__file__).parent
PROBLEMS = [
    json.loads(line)
    for path in sorted(HERE.glob("**/homework.jsonl"))
    for line in path.read_text("utf-8").splitlines()
]

# The changelog's upgrade step: an exercise's negative numbers now come from `hidden=`.
UPGRADES = [
    ('    hints=["A refund', '    hidden=["bun -4\\n"],\n    hints=["A refund'),
    ('"negative numbers" in feedback.message', '"hidden input" in feedback.message'),
]


def name_of(path):
    return str(path.relative_to(HERE))


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted(HERE.glob("**/examples/*.txt")), ids=name_of)
def test_the_docs_examples_run(page, tmp_path, monkeypatch):
    code = page.read_text("utf-8")
    for old, new in UPGRADES:
        code = code.replace(old, new)
    require("run_on_" not in code or not missing(), missing())
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page.name, "exec"), {"__name__": "__main__"})


@pytest.mark.slow
@pytest.mark.parametrize("lesson", sorted(HERE.glob("**/lessons/*.ipynb")), ids=name_of)
def test_a_students_saved_lesson_runs(lesson, tmp_path):
    notebook = nbformat.read(lesson, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import sys; sys.modules['pyspark'] = None"))
    cells = [cell for cell in executed(notebook, tmp_path).cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in cells if cell.source)


def test_a_hadoop_recording_opens_whole():
    stored = json.loads((HERE / "hadoop-recording.json").read_text("utf-8"))
    run = load_recording(HERE / "hadoop-recording.json")
    assert (run.label, run.config) == ("Hadoop 3.5.0 (recorded)", Config(buffer_bytes=192))
    assert list(map(repr, run.output)) == stored["output"]
    assert {"map": run.counters.map_side, "reduce": run.counters.reduce_side} == stored["counters"]
    assert run.log.split("\n") == stored["log"]


def test_a_spark_recording_opens_whole():
    assert load_recording(HERE / "spark-recording.json") == [(1, 6), (3, 4)]


@pytest.mark.parametrize("stored", PROBLEMS, ids=lambda stored: ascii(stored["seed"]))
def test_a_seed_keeps_its_problem_and_its_answers(stored):
    problem = homework(stored["seed"], stored.get("course"))
    assert f"yield word, {stored.get('combiner', 'len(values)')}\n" in problem.code
    assert list(problem.inputs) == stored["inputs"]
    assert problem.config == Config(buffer_bytes=stored["buffer_bytes"])
    assert (problem.word, list(problem.spill)) == (stored["word"], stored["spill"])
    assert problem.answers == stored["answers"]
    assert problem.check(**stored["answers"]).ok
