"""`combiner-lab mrjob`, beside mrjob's own runner and real Hadoop Streaming."""

import gzip
import io
import json
import logging
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from simulator.cli import main
from tests.mrjobs.cases import CASES, JOBS, RECORDED, SHIPPED, STORY, counters_in

WORD_COUNT = SHIPPED / "mr_word_freq_count.py"
INDEX = """
from mrjob.job import MRJob

class Index(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, line[-3:]

    def reducer(self, word, endings):
        yield word, list(endings)

"""
each_case = pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def printed(capsys, monkeypatch):
    def run(function):
        for name in "mrjob", "__main__":  # Each run of mrjob adds a handler.
            monkeypatch.setattr(logging.getLogger(name), "handlers", [])
        try:
            status = function()
        except SystemExit as stop:
            status = stop.code
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err)

    return run


@pytest.fixture
def ours(printed):
    return lambda *words: printed(lambda: main(["mrjob", *map(str, words)]))


@pytest.fixture
def theirs(printed, monkeypatch):
    def run(path, *words):
        monkeypatch.setattr(sys, "argv", [str(path), "--no-conf", *map(str, words)])
        return printed(lambda: runpy.run_path(str(path), run_name="__main__"))

    return run


def job_file(text):
    Path("job.py").write_text(text)
    return Path("job.py").absolute()


def lines(done):
    """mrjob prints its reducers' files in no fixed order."""
    assert done.out, done.err
    return sorted(done.out.splitlines())


@each_case
def test_it_prints_what_mrjobs_own_runner_prints(path, ours, theirs):
    assert lines(ours(path, STORY, *CASES[path])) == lines(theirs(path, STORY, *CASES[path]))


@each_case
def test_its_part_files_and_each_steps_counters_are_hadoops(path, ours):
    recorded = json.loads(RECORDED.read_text())[path.name]
    done = ours(path, STORY, *CASES[path], "--output-dir", "out")
    assert (done.status, done.out) == (0, "")
    assert list(map(counters_in, done.err.split("Counters:")[1:])) == [step["counters"] for step in recorded]
    # Hadoop adds a tab to a line that has none, and mrjob's own runner does not.
    parts = [part.replace("\t\n", "\n") for part in recorded[-1]["parts"]]
    assert [part.read_text("utf-8") for part in sorted(Path("out").glob("part-*"))] == parts


def test_values_come_in_the_order_of_the_input_as_under_mrjob(ours, theirs):
    path = job_file(INDEX + "Index.run()")
    assert lines(ours(path, STORY)) == lines(theirs(path, STORY))


def test_folders_patterns_gzip_latin_1_and_the_name_of_each_file(ours, theirs):
    Path("books").mkdir()
    Path("books/a.txt").write_bytes("café\r\nnaïve\r\n".encode("latin-1"))
    Path("b.txt.gz").write_bytes(gzip.compress("café crème".encode()))
    for path in WORD_COUNT, SHIPPED / "mr_count_lines_by_file.py":
        assert lines(ours(path, "books", "*.gz")) == lines(theirs(path, "books", "*.gz"))


def test_one_jobs_output_folder_is_the_next_ones_input(ours):
    ours(WORD_COUNT, STORY, "--output-dir", "counts")
    assert ours(SHIPPED / "mr_count_lines_wrong.py", "counts").out == "null\t12\n"


def test_standard_input(ours, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"b a b")))
    assert ours(WORD_COUNT, "-q").out == '"a"\t1\n"b"\t2\n'


def test_a_file_that_drives_its_own_runner(ours):
    driver = """
job = Index(["--no-conf", sys.argv[1]])
with job.make_runner() as runner:
    runner.run()
    print(len(list(job.parse_output(runner.cat_output()))), runner.counters())
"""
    counting = INDEX.replace(
        "yield word, list(endings)", "self.increment_counter('Words', 'Distinct'); yield 0, 0"
    )
    assert ours(job_file(f"import sys{counting}{driver}"), STORY).out == "13 [{'Words': {'Distinct': 13}}]\n"


def test_a_small_buffer_and_the_player(ours):
    done = ours("--buffer-bytes", 192, WORD_COUNT, STORY, "--html", "run.html")
    assert counters_in(done.err)["Combine input records"] > counters_in(done.err)["Map output records"]
    assert Path("run.html").read_text("utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ([SHIPPED / "mr_spark_wordcount.py", STORY], 2, "uses SparkStep"),
        (
            [SHIPPED / "mr_boom.py", STORY],
            1,
            "MRBoom.mapper_init raised Exception: BOOM. Fix the line `raise",
        ),
        ([WORD_COUNT, "nowhere.txt"], 2, "The input nowhere.txt does not exist"),
        ([STORY, WORD_COUNT], 2, "Name the job's file first"),
        ([WORD_COUNT, STORY, "--allow", "splits"], 2, "--allow goes with --check"),
        ([WORD_COUNT, STORY, "--output-dir", JOBS], 2, "already exists"),
        ([WORD_COUNT, STORY, "--html", STORY], 2, "story.txt"),
        ([JOBS / "letters.py", STORY, "--skip", "nowhere.txt"], 2, "Cannot send nowhere.txt"),
    ],
)
def test_a_refusal_or_a_failure_says_why(words, status, message, ours):
    done = ours(*words)
    assert (done.status, done.out) == (status, "") and message in done.err and "Traceback" not in done.err


def test_a_file_that_runs_no_job(ours):
    assert "ran no job" in ours(job_file(INDEX), STORY).err


def test_a_package_that_the_job_lacks(ours):
    done = ours(job_file("import no_such_package"), STORY)
    assert done.status == 1 and "'no_such_package'" in done.err and f"runs in {sys.executable}" in done.err
    assert "runpy" not in done.err


def test_without_mrjob_it_says_how_to_install_it(ours, monkeypatch):
    monkeypatch.setitem(sys.modules, "mrjob.job", None)
    done = ours(WORD_COUNT, STORY)
    assert done.status == 2 and "-m pip install mrjob setuptools standard-pipes" in done.err
