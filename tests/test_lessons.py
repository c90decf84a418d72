"""Both copies of every lesson run from top to bottom. The solved ones assert the figures in their text."""

import os
import re
import subprocess
import sysconfig
from pathlib import Path

import nbformat
import pytest

from scripts.build_lessons import ROOT, SOLVED, STUDENT, WIDGET, executed, student_copy
from simulator import Config, Job, read_counters, simulate
from simulator.real import missing
from simulator.teaching.examples import count, mean, mean_as_one_reading, readings, total, words
from simulator.teaching.exercises.lessons import EXERCISES
from simulator.teaching.questions import QUESTIONS
from tests.needs import require

NAMES = sorted(path.name for path in SOLVED.glob("*.ipynb"))
CORE, REAL_HADOOP, SCRIPTS = NAMES[:4], "07-real-hadoop.ipynb", "09-your-own-scripts.ipynb"
JOINS, SPARK = "10-partitioners-skew-and-joins.ipynb", "11-the-same-in-spark.ipynb"
MOST_BYTES = 1_000_000


def read(folder, name):
    return nbformat.read(folder / name, 4)


def shown(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output.get("text") or output.data.get("text/plain", "") for output in outputs]


def exercises_in(name):
    return sum("starter" in cell.metadata for cell in read(SOLVED, name).cells)


def test_the_students_copies_are_up_to_date():
    assert sorted(path.name for path in STUDENT.glob("[!.]*")) == NAMES
    for name in NAMES:
        assert read(STUDENT, name) == student_copy(read(SOLVED, name)), "run scripts/build_lessons.py"


@pytest.mark.parametrize("name", NAMES)
def test_nothing_is_stored_that_github_cannot_show_or_a_student_should_not_see(name):
    assert shown(read(STUDENT, name)) == []
    assert "widgets" not in read(SOLVED, name).metadata and WIDGET not in (SOLVED / name).read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_solved_lesson_runs_and_its_solutions_are_right(name, tmp_path):
    require(name not in (REAL_HADOOP, SPARK) or not missing(), missing())
    notebook = executed(read(SOLVED, name), tmp_path)
    assert sum(output.startswith("Right.") for output in shown(notebook)) == exercises_in(name)
    assert len(nbformat.writes(notebook).encode()) < MOST_BYTES


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_students_copy_runs_with_blank_exercises_and_only_what_a_browser_has(name, tmp_path):
    notebook = read(STUDENT, name)
    absent = ["pyspark", *(["pandas", "numpy", "matplotlib"] if name in CORE else [])]
    # IPython's first display imports numpy if it is named in sys.modules, so that comes first.
    browser = f"import sys; display(0); sys.modules.update(dict.fromkeys({absent}))"
    if name in (REAL_HADOOP, SCRIPTS, SPARK):
        browser += "; sys.platform = 'emscripten'"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(browser))
    outputs = shown(executed(notebook, tmp_path))
    assert not any("git+URL" in output for output in outputs)
    assert sum(output.startswith("Your turn.") for output in outputs) == exercises_in(name)
    if name == REAL_HADOOP:
        assert sum("recorded" in output.lower() for output in outputs) == 4
    if name == SPARK:
        assert sum("Recorded on Spark" in output for output in outputs) == 8
    if name == SCRIPTS:
        assert any("cannot run in a browser" in output for output in outputs)


@pytest.mark.parametrize("name", NAMES)
def test_a_solved_lesson_has_a_picture_for_each_player(name):
    assert (SOLVED / name).stat().st_size < MOST_BYTES
    outputs = [output for cell in read(SOLVED, name).cells for output in cell.get("outputs", [])]
    for data in (output.get("data", {}) for output in outputs):
        if data.get("text/plain", "").startswith(("<Run", "<Player")):
            assert '<img src="data:image/png' in data["text/html"] and "image/png" in data


@pytest.mark.parametrize("name", NAMES)
def test_the_prose_after_a_predictions_result_is_folded(name):
    """Up to the next heading. Its outputs are covered too, as tests/browser/test_lessons.py shows."""
    cells_run = None
    for cell in read(SOLVED, name).cells:
        if cell.cell_type == "code" and re.search(r"^predict\(", cell.source, re.MULTILINE):
            cells_run = 0
        elif cell.cell_type == "code":
            cells_run = None if cells_run is None else cells_run + 1
        elif re.search(r"^#+ ", cell.source, re.MULTILINE):
            assert not cells_run or cell.source.startswith("#"), cell.source
            cells_run = None
        elif cells_run:
            assert "reveal" in cell.metadata.get("tags", []), cell.source


@pytest.mark.parametrize("name", NAMES)
def test_a_lesson_has_nothing_that_colab_drops_or_a_student_cannot_use(name):
    for notebook in read(STUDENT, name), read(SOLVED, name):
        assert not any(cell.get("attachments") for cell in notebook.cells)
        text = "\n".join([*(cell.source for cell in notebook.cells), *shown(notebook)])
        assert "git+URL" not in text and "milestones" not in text


@pytest.mark.parametrize("name", [*CORE[2:], JOINS, SPARK])
def test_a_lesson_is_short(name):
    assert len(read(STUDENT, name).cells) <= 30


def test_lesson_9_runs_where_lines_end_in_crlf_and_so_do_its_commands(tmp_path, monkeypatch):
    """As on Windows, whose shell also has no cat, no single quotes and no line that goes on."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    cells, names = read(STUDENT, SCRIPTS).cells, {}
    for source in (cell.source for cell in cells if cell.cell_type == "code"):
        magic, _, body = source.partition("\n")
        if magic.startswith("%%writefile"):
            Path(magic.split()[1]).write_text(body + "\n", newline="\r\n")
        elif "plain_status" not in names:
            exec(source, names)
    assert names["plain_status"] == 0
    commands = [text for cell in cells for text in re.findall(r"```sh\n(.*?)\n```", cell.source, re.DOTALL)]
    assert not any(re.search(r"\bcat |['\n]", command) for command in commands)
    pipe, streaming, with_combiner, check = (
        subprocess.run(command, shell=True, capture_output=True, text=True).stdout for command in commands
    )
    assert "the\t6" in pipe and pipe == with_combiner == Path("counts/part-00000").read_text()
    assert "Starts=1" in streaming and check.startswith("Not safe.")


def test_lesson_5_takes_a_paste_with_a_windows_prompt():
    (cell,) = (cell for cell in read(STUDENT, NAMES[5]).cells if cell.source.startswith("mine ="))
    names = {"read_counters": read_counters}
    exec(cell.source.replace("Records=29\n", "Records=29\nC:\\Users\\ada>cd C:\\\n"), names)
    assert "C:\\Users" in names["mine"] and read_counters(names["mine"])[0]["Spilled Records"] == 29


def test_the_lessons_link_only_to_each_other_and_the_web():
    for name in NAMES:
        text = "\n".join(cell.source for cell in read(STUDENT, name).cells if cell.cell_type == "markdown")
        assert set(re.findall(r"\]\((?!https:|data:)([^)#]+)", text)) <= set(NAMES)


def test_every_lesson_has_its_parts_and_every_question_and_exercise_is_used():
    texts = {name: "\n".join(cell.source for cell in read(STUDENT, name).cells) for name in NAMES}
    for name, text in texts.items():
        if name[0].isdigit():
            assert all(part in text for part in ("**Predict.**", "## Exercise", "Hint", "## Summary")), name
    released = ROOT / "tests" / "released" / "lessons"
    everything = [cell.source for path in released.iterdir() for cell in read(released, path.name).cells]
    everything += texts.values()
    for function, names in ("predict", QUESTIONS), ("check", EXERCISES):
        assert set(re.findall(rf'\b{function}\("(.*?)"', "\n".join(everything))) == set(names)


def test_the_route_takes_75_minutes_and_names_real_headings():
    page = (ROOT / "docs" / "instructor.md").read_text("utf-8")
    rows = re.findall(r"^\| (\d+) \| (\d+) \| (.*?) \|", page, re.MULTILINE)
    ends = [int(start) + int(minutes) for start, minutes, _ in rows]
    assert [int(start) for start, _, _ in rows] == [0, *ends[:-1]] and ends[-1] == 75
    text = "\n".join(cell.source for name in CORE for cell in read(STUDENT, name).cells)
    named = {heading for _, _, where in rows for heading in re.findall('"(.*?)"', where)}
    assert named and named <= set(re.findall(r"^## (.*)", text, re.MULTILINE))


def test_the_worksheets_answers():
    job, three_to_a_spill = Job(words, total, count), Config(buffer_bytes=192, spill_percent=0.4)
    run = simulate(job, "a b a\nc c a\na b a\n", three_to_a_spill)
    assert [call.values for call in run.combines if call.phase == "merge"] == [[2, 1, 2], [1, 1], [2]]
    assert run.output == [("a", 3), ("b", 2), ("c", 1)]
    assert run.expected_output == [("a", 5), ("b", 2), ("c", 2)]
    assert simulate(job, "a b a\nc c a\n", three_to_a_spill).output[0] == ("a", 3)
    names = "Map output", "Combine input", "Combine output", "Reduce input"
    assert [run.counters[f"{name} records"] for name in names] == [9, 15, 9, 3]
    means = simulate(Job(readings, mean, mean_as_one_reading), ["x 2\nx 4\nx 9\n", "x 20\n"])
    assert means.wrong == [("x", [12.5], [8.75])]


def test_each_later_class_takes_75_minutes():
    page = (ROOT / "docs" / "instructor.md").read_text("utf-8")
    classes = re.findall(r"^\| [23]\. .*? \| (.*?) \|", page, re.MULTILINE)
    assert [sum(map(int, re.findall(r"\((\d+)", parts))) for parts in classes] == [75, 75]
