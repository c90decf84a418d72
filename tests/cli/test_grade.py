"""`combiner-lab grade`, on downloads as the platforms make them, and on students' jobs that misbehave."""

import csv
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from simulator.cli.grade.submissions import submissions

WITH_LESS_MEMORY = """
from simulator.cli import main
from simulator.cli.grade import workers
workers.MEMORY_BYTES //= 5
raise SystemExit(main())
"""
COMMAND = [sys.executable, "-c", WITH_LESS_MEMORY, "grade"]
JOB = """
from simulator import Job
def words(offset, line):
    return [(word, 1) for word in line.split()]
def total(word, counts):
    yield word, sum(counts)
job = Job(words, total)
"""
FUNCTIONS = JOB + 'exercise = Exercise(job, "a b a\\nb c\\n", hidden=["Secret secret\\n"], seconds=1)'
SCRIPTS = """
from simulator import Command, Job
mapper, add = Command("sh reference/map.sh"), Command("awk -f add.awk", folder="reference")
exercise = Exercise(Job(mapper, add, Command("awk -f sum.awk", folder="reference")), "a b a\\nb the\\n")
"""
MAP = "tr ' ' '\\n' | grep -vxFf stop.txt | sed 's/$/\\t1/'\n"
ADD = '{ n[$1] += $2 } END { for (word in n) print word "\\t" n[word] }\n'


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"exercise.py": "from simulator.teaching import Exercise\n" + FUNCTIONS})


def write(files, folder="."):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)


def grade(*arguments):
    arguments = arguments or ("exercise.py", "class", "marks.csv", "--feedback", "feedback")
    done = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=200)
    return done.returncode, done.stdout + done.stderr


def rows():
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def marks():
    return {student: row["mark"] for student, row in rows().items()}


def in_the_reducer(code):
    return JOB.replace("    yield word", f"    {code}\n    yield word")


@pytest.mark.parametrize("wrapper", ["", "download/"])
@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["adaann_17_901_my_job.py", "bobo_LATE_23_902_my_job-2.py"], ["17", "23"]),
        (
            ["Ann Ada_17_assignsubmission_file/my_job.py", "B_o_23_assignsubmission_file_/my_job.py"],
            ["17", "23"],
        ),
        (["Ann Ada_17_assignsubmission_file_my_job.py"], ["17"]),
        (["Ann Ada_17_assignsubmission_file/my_job.py"], ["17"]),
        (
            [f"HW_1_{user}_attempt_2027-01-14-10-00-00_my_job.py" for user in ("a_doe", "b_doe")],
            ["a_doe", "b_doe"],
        ),
        (["Ann/my_job.py", "Bø/src/my_job.py"], ["Ann", "Bø"]),
    ],
)
def test_each_layout_names_its_students(names, students, wrapper):
    write(dict.fromkeys([*names, ".DS_Store", "__MACOSX/._x", "index.html"], ""), f"class/{wrapper}")
    found, strays = submissions(Path("class"), [])
    assert {student: [file.name for file in found[student]] for student in found} == {
        student: ["my_job.py"] for student in students
    }
    assert [stray.name for stray in strays] == ["index.html"]


def test_one_students_folder_is_not_taken_for_the_download():
    write({"class/ann/job.py": ""})
    assert list(submissions(Path("class"), [])[0]) == ["ann"]


def test_a_zip_is_marked_and_the_latest_of_a_students_files_counts():
    lowered = JOB.replace("line.split", "line.lower().split")
    sent = {"a_1_90_job.py": "1/0", "a_1_100_job-1.py": JOB, "b_2_91_=job.py": lowered, "stray.py": JOB}
    write(
        sent | {"c_3_92_one.py": JOB, "c_3_93_two.py": JOB, "d_4_94_essay.pdf": "", "e_5_95_j.py": "x ="},
        "class",
    )
    with ZipFile("class/f_6_96_all.zip", "w") as archive:
        archive.writestr("work/job.py", JOB)
    status, said = grade(
        "exercise.py", shutil.make_archive("all", "zip", "class"), "marks.csv", "--feedback", "out"
    )
    assert status == 0 and "shows no student: stray.py" in said
    assert "1 student got no mark" in said and rows()["4"]["notes"].endswith("see d_4_94_essay.pdf")
    assert marks() == {"1": "3", "2": "2", "3": "", "4": "0", "5": "0", "6": "3"}
    assert "    Secret secret" in rows()["2"]["notes"] and "one.py, two.py" in rows()["3"]["notes"]
    assert "essay.pdf" in rows()["4"]["notes"] and "SyntaxError" in rows()["5"]["notes"]
    assert "Your mark is 2 of 3" in (told := Path("out/2.txt").read_text()) and "ecret" not in told


def test_a_students_job_is_the_references_commands_on_their_files():
    right = {"map.sh": MAP, "add.awk": ADD, "sum.awk": ADD}
    write(right | {"stop.txt": "the\n"}, "reference")
    write({"exercise.py": "from simulator.teaching import Exercise\n" + SCRIPTS, "stop.txt": "the\n"})
    write({"Map.sh": MAP, "add.awk": ADD, "sum.awk": ADD}, "class/=right")
    write({"map.sh": MAP, "add.awk": ADD, "summ.awk": ADD}, "class/no combiner")
    write(right | {"map.sh": "cat\n"}, "class/own mapper")
    write({"map.sh": MAP, "reduce.awk": ADD}, "class/misnamed")
    before = {path: path.stat().st_mtime_ns for path in Path("class").rglob("*")}
    status, said = grade()
    assert status == 0 and said.endswith(
        "2 students got 0, and the column notes says why: misnamed, own mapper\n"
    )
    assert marks() == {"'=right": "4", "no combiner": "3", "own mapper": "0", "misnamed": "0"}
    for student, missing, unused in (
        ("misnamed", "add.awk, sum.awk", "reduce"),
        ("no combiner", "sum.awk", "summ"),
    ):
        for text in rows()[student]["notes"], Path(f"feedback/{student}.txt").read_text():
            assert f"are missing: {missing}." in text and f"no command runs them: {unused}.awk." in text
    assert {path: path.stat().st_mtime_ns for path in Path("class").rglob("*")} == before


def test_a_student_may_hand_in_an_mrjob_class():
    code = """
from mrjob.job import MRJob
class Counts(MRJob):
    def mapper(self, _, line):
        return [(word, 1) for word in line.split()]
    def reducer(self, word, counts):
        yield word, sum(counts)
if __name__ == "__main__":
    Counts.run()
"""
    write({"ann/counts.py": code, "bo/counts.py": code.replace("sum(", "max(")}, "class")
    assert grade()[0] == 0
    assert marks() == {"ann": "3", "bo": "0"}


@pytest.mark.slow
def test_a_mishap_costs_only_that_student():
    mishaps = {
        "loop": ("while True: pass", "time limit"),
        "flood": ("while True: print('x' * 999)", "time limit"),
        "input": ("input()", "EOFError"),
        "crash": ("import os; os._exit(1)", "ended Python"),
        "one call": ("import itertools; sum(itertools.count())", "single call"),
    }
    write({f"{name}/job.py": in_the_reducer(code) for name, (code, _) in mishaps.items()}, "class")
    write({"fine/job.py": JOB, "import/job.py": "import time; time.sleep(99)"}, "class")
    write({"hidden/job.py": in_the_reducer("assert word != 'Secret', word")}, "class")
    status, said = grade()
    assert status == 0 and said.startswith("Wrote marks.csv for 8 students.\n6 students got 0")
    assert marks() == dict.fromkeys([*mishaps, "import"], "0") | {"fine": "3", "hidden": "2"}
    assert [name for name, (_, cause) in mishaps.items() if cause not in rows()[name]["notes"]] == []
    assert "AssertionError: Secret" in rows()["hidden"]["notes"]
    assert "Secret" not in Path("feedback/hidden.txt").read_text()


def test_a_full_memory_costs_the_criterion_that_was_being_tried():
    write({"exercise.py": Path("exercise.py").read_text().replace("seconds=1", "seconds=60")})
    hoards = "if word == 'Secret': import time; held = b'x' * 400_000_000; time.sleep(60)"
    write({"class/ann/job.py": in_the_reducer(hoards)})
    assert grade()[0] == 0
    assert marks() == {"ann": "1"} and "memory" in rows()["ann"]["notes"]


def test_an_interrupt_keeps_the_marks_so_far_and_ends_every_process(tmp_path):
    write({"exercise.py": Path("exercise.py").read_text().replace("seconds=1", "seconds=60")})
    waits = in_the_reducer(f"import time; open({str(tmp_path / 'began')!r}, 'w'); time.sleep(60)")
    write({"a/job.py": JOB, "b/job.py": waits, "c/job.py": JOB}, "class")
    with subprocess.Popen([*COMMAND, "exercise.py", "class", "marks.csv", "--at-once", "1"]) as command:
        while not Path("began").exists() and command.poll() is None:
            time.sleep(0.05)
        workers = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(signal.SIGINT)
    assert command.returncode == 130 and workers and not any(worker.is_running() for worker in workers)
    assert marks() == {"a": "3", "b": "", "c": ""} and "interrupted" in rows()["c"]["notes"]


def test_earlier_marks_are_kept():
    write({"class/ann/job.py": JOB, "marks.csv": (corrected := "student,mark,out_of,notes\nann,2,3,late\n")})
    assert grade()[0] == 0
    assert marks() == {"ann": "3"} and Path("marks-earlier-1.csv").read_text() == corrected


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("exercise.py class exercise.py", "is an input"),
        ("exercise.py class list.csv", "holds no marks"),
        ("exercise.py class class/marks.csv", "would change the submissions"),
        ("exercise.py class marks.csv --feedback class/ann", "would change the submissions"),
        ("exercise.py list.csv marks.csv", "as a zip file"),
        ("exercise.py class/ann marks.csv", "no students' files"),
        ("class/ann/job.py class marks.csv", "defines no exercise"),
        ("missing.py class marks.csv", "There is no file"),
    ],
)
def test_what_is_refused(arguments, says):
    write({"class/ann/job.py": JOB, "list.csv": "ann\n"})
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    status, said = grade(*arguments.split())
    assert status == 2 and says in said
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before
