"""`combiner-lab marks`: from a spreadsheet of homework answers to a CSV of marks."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import SimulatorError
from ...files.table_writing import as_csv
from ...wording import amount, brief
from .answer_sheet import QUESTIONS, AnswerSheet, Submission
from .class_files import column, command_line, joined, name_headers, open_export, write_files
from .class_list import REWRITTEN, WHY_REWRITTEN, Student, read_class_list
from .problems import PLACEHOLDER, homework, plain_seed
from .questions import mark

Row = dict[str, Any]
NOBODY = re.compile(rf"|anonymous|{PLACEHOLDER.pattern}|{REWRITTEN.pattern}")


class _Work(NamedTuple):
    submissions: list[Submission]
    doubts: list[str]


def main(arguments: Sequence[str]) -> int:
    parser = command_line("marks", "Mark a spreadsheet of homework answers.", "answers.csv", "marks.csv")
    parser.add_argument("--class-list", type=Path, metavar="FILE", help="finds unknown and missing students")
    parser.add_argument("--class-column", metavar="HEADER", help="the class list's column of seeds")
    parser.add_argument("--class-encoding", metavar="NAME", help="the class list's, if it is not --encoding")
    parser.add_argument("--question", action="append", metavar="NAME=HEADER", help="a question's column")
    parser.add_argument("--low-marks", action="store_true", help="write the marks even if most are low")
    options = parser.parse_intermixed_args(arguments)
    files, listed = [open_export(options.input, options.encoding)], []
    sheet = AnswerSheet(files[0], dict(given.partition("=")[::2] for given in options.question or ()))
    if options.class_list:
        encoding = options.class_encoding or options.encoding
        files.append(open_export(options.class_list, encoding, "--class-encoding"))
        listed = read_class_list(files[1], options.class_column)
    for name in QUESTIONS:
        header = sheet.questions.get(name)
        where = f"is in the column {brief(header)}" if header else "has NO COLUMN, so it does not count"
        print(f"The question {name} {where}.")
    rows = _rows(sheet, listed, options.course, options.column)
    if not options.low_marks:
        _refuse_if_mostly_wrong(rows)
    write_files([(options.output, as_csv(rows))], files, options.overwrite)
    for row in rows:
        if row["notes"]:
            print(f"{brief(row['student'])}: {row['notes']}")
    if not listed:
        print("Without --class-list, a student who mistyped their id is marked on another problem.")
    left = sum(row["mark"] == "" for row in rows)
    print(f"Wrote {options.output}: {amount(len(rows) - left, 'mark')}, and {left:,} left empty to settle.")
    return 0


def _refuse_if_mostly_wrong(rows: list[Row]) -> None:
    low = [2 * row["mark"] < row["out_of"] for row in rows if row["mark"] != ""]
    if 2 * sum(low) > len(low):
        raise SimulatorError(
            f"No marks were written, because {sum(low):,} of {amount(len(low), 'student')} got less than "
            "half right. They may have worked on other problems. Check that --course is what they passed to "
            "homework(), and that the column of students holds their seeds (--column names another). "
            "If the marks really are this low, add --low-marks."
        )


def _rows(sheet: AnswerSheet, listed: list[Student], course: str | None, chosen: str | None) -> list[Row]:
    """One for each student, and then one for each submission that is nobody's."""
    columns = [[column(sheet.headers, chosen, sheet.name)]] if chosen else sheet.student_columns()
    columns = columns if listed else columns[:1]  # Only a class list can tell that two cells name one person.
    print(f"The students are found by {', '.join(brief(' '.join(headers)) for headers in columns)}.")
    directory, work, unmarked = _directory(listed), {student: _Work([], []) for student in listed}, []
    for one in sheet.submissions:
        seeds = [plain_seed(joined(one.cells, headers)) for headers in columns]
        typed = Student(joined(one.cells, columns[0]), joined(one.cells, name_headers(sheet.headers)))
        if not listed and not NOBODY.fullmatch(seeds[0]):
            work.setdefault(directory.setdefault(seeds[0], typed), _Work([], []))
        named = sorted({directory[seed] for seed in seeds if seed in directory})
        for student in named if any(one.answers.values()) else []:
            work[student].submissions.append(one)
            if others := [brief(other.seed) for other in named if other != student]:
                work[student].doubts.append(f"Row {one.row:,} also names {others[0]}.")
        if not named:
            lost_zeros = any(seed.lstrip("0") == seeds[0] for seed in directory if seed.isdecimal())
            why = WHY_REWRITTEN if lost_zeros or REWRITTEN.fullmatch(seeds[0]) else "The student is unknown."
            unmarked.append(_row(sheet, typed, f"Row {one.row:,} is not marked. {why}"))
    return [_marked(sheet, student, work[student], course) for student in work] + unmarked


def _marked(sheet: AnswerSheet, student: Student, work: _Work, course: str | None) -> Row:
    own, doubts = work
    if not own:
        return _row(sheet, student, "No answers.")
    problem, latest = homework(student.seed, course), sheet.latest(own)
    checked = {one.row: mark(problem.run, problem.questions, one.answers, hints=False) for one in own}
    earned = {row: sum(map(bool, feedback.right.values())) for row, feedback in checked.items()}
    marked, best = latest or own[-1], max(earned, key=earned.__getitem__)
    feedback, right = checked[marked.row], earned[marked.row]
    doubts += [f"Unreadable answer to {name}: {brief(marked.answers[name])}." for name in feedback.unreadable]
    if latest and right < earned[best]:
        doubts.append(f"Row {latest.row:,} earns {right}, but the earlier row {best:,} earns {earned[best]}.")
    if not latest and len({(earned[row], *checked[row].unreadable) for row in checked}) > 1:
        rows = ", ".join(map(str, earned))
        doubts.append(f"Rows {rows} earn different marks, and the sheet does not show which is the latest.")
    row = _row(sheet, student, " ".join(doubts)) | {"mark": "" if doubts else right, "right": right}
    if not doubts and 3 * right < len(sheet.questions):
        row["notes"] = f"Few are right. Check that the student worked on {problem.call}."
    points = {name: int(got) for name, got in feedback.right.items() if got is not None}
    return row | points | dict.fromkeys(feedback.unreadable, "unreadable")


def _row(sheet: AnswerSheet, student: Student, notes: str) -> Row:
    who = {"student": student.seed, "name": student.name, "mark": "", "out_of": len(sheet.questions)}
    return {**who, **dict.fromkeys(["right", *sheet.questions], ""), "notes": notes}


def _directory(students: list[Student]) -> dict[str, Student]:
    """By seed, and by any other id or name that only one student has."""
    owners = defaultdict(set)
    for student in students:
        last, _, first = (student.name or student.seed).partition(",")
        for alias in (*student.ids, student.name, f"{first} {last}"):
            owners[plain_seed(alias)].add(student)
    aliases = {alias: found.pop() for alias, found in owners.items() if alias and len(found) == 1}
    return aliases | {plain_seed(student.seed): student for student in students}
