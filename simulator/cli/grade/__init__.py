"""`combiner-lab grade`: marks each student's code, and writes the marks and the feedback."""

import os
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from ...errors import SimulatorError
from ...files.saving import check_target, save
from ...files.table_writing import as_csv
from ...teaching.exercises.marker import Fault
from ...wording import amount
from ..lessons import make_folder
from .assignment import Assignment, load_assignment
from .submissions import submissions, unzipped
from .workers import MISSING, UNCLEAR, Faults, marked

INTERRUPTED: Faults = {UNCLEAR: Fault("The marking was interrupted.")}
HEADER = b"student,mark,out_of,"
MOST_CHARACTERS = 3000
"""Of one note. A student's error message may be of any length."""


def main(arguments: Sequence[str]) -> int:
    options = _options(arguments)
    exercise, source = options.exercise.resolve(), options.submissions.resolve()
    if not source.exists():
        raise SimulatorError(f"There is no folder or zip file {options.submissions}.")
    assignment, results = load_assignment(exercise), dict[str, Faults]()
    with TemporaryDirectory(prefix="combiner-lab-", ignore_cleanup_errors=True) as scratch:
        folder = source if source.is_dir() else unzipped(source, Path(scratch, "submissions"))
        students, strays = submissions(folder, [script.name for script in assignment.scripts])
        for stray in strays:
            print(f"Not marked, because its name shows no student: {stray.relative_to(folder)}")
        if not students:
            raise SimulatorError(
                f"{options.submissions} has no students' files. It must be a download from Canvas, Moodle or "
                "Blackboard, or have a folder for each student."
            )
        _check_outputs(options, list(students), source, assignment.sources)
        tqdm.monitor_interval = 0  # Its thread would make a fork unsafe.
        finished = marked(exercise, students, Path(scratch), options.at_once)
        with suppress(KeyboardInterrupt), closing(finished):
            bar = tqdm(finished, "Marking", len(students), leave=False, unit=" students", disable=None)
            results.update(bar)
    rows = [
        _row(student, results.get(student, INTERRUPTED), assignment.marker.criteria) for student in students
    ]
    for row, sent in zip(rows, students.values()):
        if row["notes"] and sent:  # The column `student` may be only a number, but a file's name has more.
            row["notes"] = f"{row['notes']}\n\nIn the download, see {sent[0].path.relative_to(folder)}"
    _save_marks(options.marks, as_csv(rows))
    for student, faults in results.items() if options.feedback else ():
        save(options.feedback / f"{student}.txt", _feedback(faults, assignment).encode(errors="replace"))
    if len(results) < len(students):
        print(
            f"Stopped. {options.marks} has the marks of {len(results)} of {amount(len(students), 'student')}."
        )
        return 130
    print(f"Wrote {options.marks} for {amount(len(students), 'student')}.")
    for mark, got in (0, "got 0"), ("", "got no mark"):
        if who := [str(row["student"]) for row in rows if row["mark"] == mark]:
            print(f"{amount(len(who), 'student')} {got}, and the column notes says why: {', '.join(who)}")
    return 0


def _options(arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="combiner-lab grade", description="Mark the code of a whole class.")
    parser.add_argument("exercise", type=Path, metavar="EXERCISE.py", help="a file that defines `exercise`")
    parser.add_argument("submissions", type=Path, metavar="SUBMISSIONS", help="a folder or a zip file")
    parser.add_argument("marks", type=Path, metavar="MARKS.csv", help="the file to write")
    parser.add_argument("--feedback", type=Path, metavar="FOLDER", help="also write a file for each student")
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    about = "how many students to mark at a time (default: the number of cores, up to 8)"
    parser.add_argument("--at-once", type=int, default=min(cores, 8), metavar="N", help=about)
    options = parser.parse_args(arguments)
    if options.at_once < 1:
        parser.error("--at-once must be 1 or more")
    return options


def _check_outputs(options: Namespace, students: list[str], source: Path, sources: list[Path]) -> None:
    """Before any marking, so that none is done in vain."""
    for path in filter(None, [options.marks, options.feedback]):
        if path.resolve().is_relative_to(source):
            raise SimulatorError(f"Cannot write {path}: it would change the submissions. Name another place.")
    marks = check_target(options.marks, sources)
    if marks.exists() and marks.stat().st_size and HEADER not in marks.read_bytes()[:100]:
        raise SimulatorError(
            f"{options.marks} exists, and holds no marks of this command. Name another file."
        )
    if options.feedback:
        make_folder(options.feedback)
        for student in students:
            check_target(options.feedback / f"{student}.txt", sources)


def _row(student: str, faults: Faults, criteria: Sequence[str]) -> dict[str, object]:
    if unclear := faults.get(UNCLEAR):
        empty = {"mark": "", "out_of": len(criteria), **dict.fromkeys(criteria, "")}
        return {"student": student, **empty, "notes": f"Not marked. {unclear.shown or unclear.told}"}
    points = {criterion: int(faults.get(criterion, False) is None) for criterion in criteria}
    leads = {name: f"No point for “{name}”. " for name in criteria}
    lost = (leads.get(name, "") + (fault.shown or fault.told) for name, fault in faults.items() if fault)
    notes = "\n\n".join(note[:MOST_CHARACTERS] for note in lost)
    return {
        "student": student,
        "mark": sum(points.values()),
        "out_of": len(criteria),
        **points,
        "notes": notes,
    }


def _feedback(faults: Faults, assignment: Assignment) -> str:
    if unclear := faults.get(UNCLEAR):
        return f"Your job has no mark yet. {unclear.told}\n"
    criteria, earned = assignment.marker.criteria, list(faults.values()).count(None)
    parts = [f"Your mark is {earned} of {len(criteria)}."]
    if missing := faults.get(MISSING):
        parts.append(missing.told)
    for criterion in criteria:
        fault = faults.get(criterion, Fault("This was not tried, because of the fault above."))
        why = f"\n{fault.told[:MOST_CHARACTERS]}" if fault else ""
        parts.append(f"{criterion.capitalize()}: {0 if fault else 1} of 1{why}")
    hints = [f"Hint: {hint}" for hint in assignment.exercise.hints if earned < len(criteria)]
    return "\n\n".join(parts + hints) + "\n"


def _save_marks(path: Path, data: bytes) -> None:
    """Earlier marks may have been corrected by hand, so they are kept under another name."""
    if path.exists() and path.read_bytes() not in (data, b""):
        kept = next(one for n in count(1) if not (one := path.with_stem(f"{path.stem}-earlier-{n}")).exists())
        shutil.copy2(path, kept)
        print(f"The earlier marks are kept in {kept}.")
    save(path, data)
