"""`combiner-lab marks`: from a spreadsheet of homework answers to a CSV of marks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ...errors import SimulatorError
from ...files.table_writing import as_csv
from ...wording import amount, brief
from .answer_sheet import QUESTIONS, AnswerSheet, Submission
from .class_files import column, command_line, joined, name_headers, open_export, write_files
from .class_list import Student, read_class_list
from .problems import PLACEHOLDER, Problem, homework, plain_seed

FITTING = 5
"""A few answers to one problem are often right for another too, but seldom this many."""
NOBODY = re.compile(rf"|anonymous|\d+[.,]\d+(e\+\d+)?|{PLACEHOLDER.pattern}")
"""A spreadsheet turns a long id into 2.03E+11."""


def main(arguments: Sequence[str]) -> int:
    parser = command_line("marks", "Mark a spreadsheet of homework answers.", "answers.csv", "marks.csv")
    parser.add_argument("--class-list", type=Path, metavar="FILE", help="finds unknown and missing students")
    parser.add_argument("--class-column", metavar="HEADER", help="the class list's column of seeds")
    parser.add_argument("--class-encoding", metavar="NAME", help="the class list's, if it is not --encoding")
    parser.add_argument("--question", action="append", metavar="NAME=HEADER", help="a question's column")
    options = parser.parse_intermixed_args(arguments)
    files, listed = [open_export(options.input, options.encoding)], []
    sheet = AnswerSheet(files[0], dict(given.partition("=")[::2] for given in options.question or ()))
    if options.class_list:
        encoding = options.class_encoding or options.encoding
        files.append(open_export(options.class_list, encoding, "--class-encoding"))
        listed = read_class_list(files[1], options.class_column)
    for name in QUESTIONS:
        header = sheet.questions.get(name)
        print(f"{name}: {brief(header) if header else 'NO COLUMN, not counted'}")
    rows = _Marker(sheet, listed, options.course).rows(options.column)
    write_files([(options.output, as_csv(rows))], files, options.overwrite)
    for row in rows:
        if row["notes"]:
            print(f"{brief(row['student'])}: {row['notes']}")
    if not listed:
        print("With no --class-list, a mistyped name or id is marked on another problem, unnoticed.")
    if not any(2 * (row["right"] or 0) > len(sheet.questions) for row in rows):
        print("Nobody has more than half right. Check --course and the column of seeds.")
    left = sum(row["mark"] == "" for row in rows)
    print(f"Wrote {options.output}: {amount(len(rows) - left, 'mark')}, and {left:,} left empty to settle.")
    return 0


class _Marker:
    def __init__(self, sheet: AnswerSheet, listed: list[Student], course: str | None) -> None:
        self.sheet, self.listed, self.course, self.directory = sheet, listed, course, _directory(listed)

    def rows(self, chosen: str | None) -> list[dict[str, Any]]:
        sheet, known = self.sheet, dict(self.directory)
        choices = [[column(sheet.headers, chosen, sheet.name)]] if chosen else sheet.student_columns
        if not choices:
            raise SimulatorError(f"No column of {sheet.name} is headed id, email or name. Use --column.")
        headers = max(choices, key=self._fit)
        print(f"The students are in the column {' and '.join(map(brief, headers))} of {sheet.name}.")
        submissions, unknown = {student: list[Submission]() for student in self.listed}, []
        for one in sheet.submissions:
            typed = Student(joined(one.cells, headers), joined(one.cells, name_headers(sheet.headers)))
            if not self.listed and not NOBODY.fullmatch(plain_seed(typed.seed)):
                known.setdefault(plain_seed(typed.seed), typed)
            students = {known.get(plain_seed(typed.seed)), *self._named_in(one)}
            for student in filter(None, students):
                submissions.setdefault(student, []).append(one)
            if not any(students):
                unknown.append(self._row(typed, f"Row {one.row:,} is not marked: unknown student."))
        digits = max((len(student.seed) for student in submissions if student.seed.isdecimal()), default=0)
        return [self._marked(student, own, digits) for student, own in submissions.items()] + unknown

    def _fit(self, headers: list[str]) -> int:
        """Whether this column names anyone in the class or, with no list, how many rows fit its problems."""
        seeds = [(plain_seed(joined(one.cells, headers)), one) for one in self.sheet.submissions]
        if self.listed:
            return any(seed in self.directory for seed, _ in seeds)
        return sum(_right(homework(seed, self.course), one) >= FITTING for seed, one in seeds[:20] if seed)

    def _named_in(self, submission: Submission) -> set[Student]:
        return {self.directory[name] for name in submission.names if name in self.directory}

    def _marked(self, student: Student, own: list[Submission], digits: int) -> dict[str, Any]:
        if not (own := [submission for submission in own if any(submission.answers.values())]):
            return self._row(student, "No answers.")
        problem, marked = homework(student.seed, self.course), self.sheet.latest(own) or own[-1]
        feedback, right = problem.check(**marked.answers), _right(problem, marked)
        doubts = [f"Unreadable answer to {n}: {brief(marked.answers[n])}." for n in feedback.unreadable]
        doubts += self._doubts_of_rows(problem, own)
        if right <= FITTING and (other := self._better_fit(student, marked, right, digits)):
            doubts.append(f"The answers fit {other.call} better than {problem.call}.")
        points = {name: int(got) for name, got in feedback.right.items() if got is not None}
        row = self._row(student, " ".join(doubts)) | dict(points, mark="" if doubts else right, right=right)
        if not doubts and 3 * right < len(points):
            row["notes"] = f"Few are right. Check that the student worked on {problem.call}."
        return row | dict.fromkeys(feedback.unreadable, "unreadable")

    def _doubts_of_rows(self, problem: Problem, own: list[Submission]) -> Iterator[str]:
        for one in own:
            if len(named := self._named_in(one)) > 1:
                yield f"Row {one.row:,} names both {' and '.join(sorted(brief(s.seed) for s in named))}."
        if len({(_right(problem, one), *problem.check(**one.answers).unreadable) for one in own}) > 1:
            rows = f"Rows {', '.join(str(one.row) for one in own)} earn different marks"
            if not self.sheet.latest(own):
                yield f"{rows}, and the sheet does not show which is the latest finished one."
            elif any(len(set(names) - {"", *self.directory}) > 1 for names in zip(*(o.names for o in own))):
                yield f"{rows}, and may be from different people."

    def _better_fit(self, student: Student, marked: Submission, right: int, digits: int) -> Problem | None:
        """The student may have used another id, or no course. A spreadsheet drops an id's leading zeros."""
        cells = (marked.cells.get(header) for header in self.sheet.other_headers)
        names = student.seed, student.name, *student.ids, *marked.names, *cells
        seeds, padded = list(dict.fromkeys(map(plain_seed, names))), student.seed
        if student.seed.isdecimal():
            seeds += ["0" * zeros + student.seed for zeros in range(1, 7)]
            padded = student.seed.zfill(digits)  # As long as the other ids, so any better fit counts.
        courses = [self.course, None] if self.course else [None]
        others = [homework(seed, course) for seed in seeds if seed for course in courses]
        likely = [other for other in others if _right(other, marked) >= FITTING]
        best = max([*likely, homework(padded, self.course)], key=lambda other: _right(other, marked))
        return best if _right(best, marked) > right else None

    def _row(self, student: Student, notes: str) -> dict[str, Any]:
        who = {"student": student.seed, "name": student.name, "mark": "", "out_of": len(self.sheet.questions)}
        return {**who, **dict.fromkeys(["right", *self.sheet.questions], ""), "notes": notes}


def _directory(students: list[Student]) -> dict[str, Student]:
    """By seed, and by any other id or name that only one student has."""
    owners = defaultdict(set)
    for student in students:
        last, _, first = (student.name or student.seed).partition(",")
        for alias in (*student.ids, student.name, f"{first} {last}"):
            owners[plain_seed(alias)].add(student)
    aliases = {alias: found.pop() for alias, found in owners.items() if alias and len(found) == 1}
    return aliases | {plain_seed(student.seed): student for student in students}


def _right(problem: Problem, submission: Submission) -> int:
    answers = submission.answers
    return sum(asked.is_right(answers.get(asked.name, ""), problem.run) for asked in problem.questions)
