"""How long a student waits for feedback or for a puzzle, and an instructor for the marks of a class."""

import csv
import os
import subprocess
import sys
from contextlib import chdir
from itertools import cycle
from pathlib import Path
from runpy import run_path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from simulator import Job, simulate
from simulator.teaching import BOOK, FABLE, SALES, Exercise, be_hadoop
from simulator.teaching.examples import EXAMPLES, count, largest, sales, total, words
from simulator.teaching.material import book_words
from tests.test_docs import ROOT, examples

MEAN = EXAMPLES["Mean reading"]


def seconds(function, *arguments):
    began = process_time()
    function(*arguments)
    return process_time() - began


def main(class_sizes=(30, 300)):
    functions()
    with TemporaryDirectory() as folder, chdir(folder):
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        for example in examples((ROOT / "docs/grading.md").read_text("utf-8")):
            if example.file:
                Path(example.file).parent.mkdir(exist_ok=True)
                Path(example.file).write_text(example.text)
        scripts(class_sizes)


def with_children(function, *arguments):
    """The processor time of this process and of those that it waits for."""
    began = sum(os.times()[:4])
    function(*arguments)
    return sum(os.times()[:4]) - began


def scripts(class_sizes):
    """The assignment of docs/grading.md. In a class, two answers in five are right."""
    bare = with_children(lambda: [subprocess.run(["python3", "-c", ""]) for _ in range(100)]) / 100
    made = {}
    preparing = with_children(
        lambda: made.update(run_path("exercise.py")) or made["exercise"].marker.prepare()
    )
    right = {path.name: path.read_text() for path in Path("reference").glob("*.py")}

    def check():
        assert made["exercise"].check(made["exercise"].marker.steps[0].job)

    print("\n| Task | Processor time | Bare starts of Python | On the clock |\n|---|--:|--:|--:|")
    for name, taken in (
        ("Prepare the exercise", preparing),
        ("Mark three right scripts", with_children(check)),
    ):
        print(f"| {name} | {taken:.2f} s | {taken / bare:.0f} | |")
    answers = [
        (4, right),
        (3, right | {"combiner.py": right["combiner.py"].replace("s), sum(counts)", "s) / sum(counts), 1")}),
        (4, right),
        (3, right | {"mapper.py": right["mapper.py"].replace("float", "int")}),
        (0, right | {"reducer.py": right["reducer.py"].replace(" / ", " // ")}),
    ]
    for size in class_sizes:
        students = dict(zip(range(size), cycle(answers)))
        for student, (_, files) in students.items():
            Path(f"{size}/{student}").mkdir(parents=True)
            for name, code in files.items():
                Path(f"{size}/{student}/{name}").write_text(code)
        began = perf_counter()
        command = f"combiner-lab grade exercise.py {size} {size}.csv --feedback feedback".split()
        taken = with_children(subprocess.check_output, command)
        each, waited = taken / bare / size, perf_counter() - began
        print(f"| A class of {size} | {taken:.0f} s | {each:.0f} each | {waited:.0f} s |")
        with open(f"{size}.csv", encoding="utf-8-sig") as file:
            marks = {int(row["student"]): int(row["mark"]) for row in csv.DictReader(file)}
        assert marks == {student: mark for student, (mark, _) in students.items()}


def functions():
    print("| Task | Processor time | Against one run |\n|---|---|---|")
    for name, task, job, inputs in [
        ("Mark a right answer with no combiner", mark, Job(sales, largest), SALES),
        ("Mark a right answer with a combiner", mark, Job(sales, largest, largest), SALES),
        ("The same, with a book as the example", mark, Job(book_words, total, total), BOOK),
        ("A puzzle of six equal values", be_hadoop, Job(words, total, count), FABLE),
        ("A puzzle of five different values", be_hadoop, MEAN.job, MEAN.inputs),
    ]:
        taken = seconds(task, job, inputs)
        print(f"| {name} | {taken:.2f} s | {taken / seconds(simulate, job, inputs):,.0f}x |")


def mark(job, inputs):
    assert Exercise(job, inputs).check(job)


if __name__ == "__main__":
    main()
