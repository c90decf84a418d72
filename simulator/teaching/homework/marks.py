"""`combiner-lab marks`: from a spreadsheet of homework answers to a CSV of marks."""

import re
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import SimulatorError
from ...wording import amount, brief
from .answer_sheet import QUESTIONS, AnswerSheet, Submission
from .class_files import add_options, as_csv, open_export, write_files
from .class_list import Student, joined, name_headers, read_class_list
from .problems import PLACEHOLDER, Problem, homework, plain_seed

FITTING = 5
"""A few answers to one problem are often right for another too, but seldom this many."""
NOBODY = re.compile(rf"|anonymous|\d+[.,]\d+(e\+\d+)?|{PLACEHOLDER.pattern}")
"""A spreadsheet turns a long id into 2.03E+11."""


def main(arguments: Sequence[str]) -> int:
    options = _parse(arguments)
    files, listed = [open_export(options.answers, options.encoding)], []
    sheet = AnswerSheet(files[0], options.question)
    if options.class_list:
        files.append(
            open_export(options.class_list, options.class_encoding or options.encoding, "--class-encoding")
        )
        listed = read_class_list(files[1], options.class_column)
    for name in QUESTIONS:
        print(
            f"{name}: {brief(sheet.questions[name]) if name in sheet.questions else 'NO COLUMN, not counted'}"
        )
    rows = list(_Marker(sheet, listed, options.course).rows(options.column))
    write_files([(options.marks, as_csv(rows))], files, options.overwrite)
    for row in rows:
        if row["notes"]:
            print(f"{brief(row['student'])}: {row['notes']}")
    if not listed:
        print("With no --class-list, a mistyped name or id is marked on another problem, unnoticed.")
    if not any(isinstance(row["right"], int) and 2 * row["right"] > len(sheet.questions) for row in rows):
        print("Nobody has more than half right. Check --course and the column of seeds.")
    left = sum(row["mark"] == "" for row in rows)
    print(f"Wrote {options.marks}: {amount(len(rows) - left, 'mark')}, and {left:,} left empty to settle.")
    return 0


def _parse(arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(prog="combiner-lab marks", description="Mark a spreadsheet of homework answers.")
    parser.add_argument("answers", type=Path, help="a CSV with a row for each submission")
    parser.add_argument("marks", type=Path, nargs="?", default="marks.csv", help="default: marks.csv")
    parser.add_argument("--class-list", type=Path, metavar="FILE", help="finds unknown and missing students")
    parser.add_argument("--class-column", metavar="HEADER", help="the class list's column of seeds")
    parser.add_argument("--class-encoding", metavar="NAME", help="the class list's, if it is not --encoding")
    parser.add_argument("--question", action="append", metavar="NAME=HEADER", help="a question's column")
    add_options(parser)
    options = parser.parse_intermixed_args(arguments)
    options.question = dict(given.partition("=")[::2] for given in options.question or ())
    if not options.question.keys() <= QUESTIONS.keys():
        parser.error(f"--question takes NAME=HEADER, where NAME is one of: {', '.join(QUESTIONS)}")
    return options


class _Marker:
    def __init__(self, sheet: AnswerSheet, listed: list[Student], course: str | None) -> None:
        self.sheet, self.listed, self.course, self.directory = sheet, listed, course, _directory(listed)
        self.id_digits = 0

    def rows(self, column: str | None) -> Iterator[dict[str, object]]:
        sheet, known = self.sheet, dict(self.directory)
        choices = [[sheet.header(column)]] if column else sheet.student_columns
        if not choices:
            raise SimulatorError(
                f"No column of {sheet.name} is headed id, email or name. Name one with --column."
            )
        headers, names = max(choices, key=self._fit), name_headers(sheet.headers)
        print(f"The students are in the column {' and '.join(map(brief, headers))} of {sheet.name}.")
        submissions, unknown = {student: list[Submission]() for student in self.listed}, []
        for one in sheet.submissions:
            typed = Student(joined(one.cells, headers), joined(one.cells, names))
            if not self.listed and not NOBODY.fullmatch(plain_seed(typed.seed)):
                known.setdefault(plain_seed(typed.seed), typed)
            students = {known.get(plain_seed(typed.seed)), *self._named_in(one)}
            for student in filter(None, students):
                submissions.setdefault(student, []).append(one)
            if not any(students):
                unknown.append(self._row(typed, [f"Row {one.row:,} is not marked: unknown student."]))
        self.id_digits = max((len(one.seed) for one in submissions if one.seed.isdecimal()), default=0)
        yield from (self._marked(student, own) for student, own in submissions.items())
        yield from unknown

    def _fit(self, headers: list[str]) -> int:
        """Whether this column names anyone in the class or, with no list, how many rows fit its problems."""
        seeds = [(plain_seed(joined(one.cells, headers)), one) for one in self.sheet.submissions]
        if self.listed:
            return any(seed in self.directory for seed, _ in seeds)
        return sum(_right(homework(seed, self.course), one) >= FITTING for seed, one in seeds[:20] if seed)

    def _named_in(self, submission: Submission) -> set[Student]:
        return {self.directory[name] for name in submission.names if name in self.directory}

    def _marked(self, student: Student, own: list[Submission]) -> dict[str, object]:
        own = [submission for submission in own if any(submission.answers.values())]
        if not own:
            return self._row(student, ["No answers."])
        problem, latest = homework(student.seed, self.course), self.sheet.latest(own)
        marked, notes = latest or own[-1], []
        if len(own) > 1:
            notes.append(f"Of {len(own)} submissions, row {marked.row:,} is marked.")
        feedback = problem.check(**marked.answers)
        doubts = [
            f"Unreadable answer to {name}: {brief(marked.answers[name])}." for name in feedback.unreadable
        ]
        doubts += self._doubts_of_rows(problem, own, in_order=latest is not None)
        if other := self._better_problem(problem, student, marked):
            doubts.append(f"The answers fit {other.call} better than {problem.call}.")
        points = {name: int(got) for name, got in feedback.right.items() if got is not None}
        right = sum(points.values())
        if not doubts and 3 * right < len(points):
            notes.append(f"Few are right. Check that the student worked on {problem.call}.")
        marks = {"mark": "" if doubts else right, "right": right, **points}
        return self._row(student, notes + doubts) | marks | dict.fromkeys(feedback.unreadable, "unreadable")

    def _doubts_of_rows(self, problem: Problem, own: list[Submission], in_order: bool) -> Iterator[str]:
        for one in own:
            if len(named := self._named_in(one)) > 1:
                yield f"Row {one.row:,} names both {' and '.join(sorted(brief(s.seed) for s in named))}."
        if len({(_right(problem, one), *problem.check(**one.answers).unreadable) for one in own}) > 1:
            rows = f"Rows {', '.join(str(one.row) for one in own)} earn different marks"
            columns = zip(*(one.names for one in own))
            if not in_order:
                yield f"{rows}, and the sheet does not show which is the latest."
            elif any(len(set(names) - {"", *self.directory}) > 1 for names in columns):
                yield f"{rows}, and may be from different people."

    def _better_problem(self, problem: Problem, student: Student, marked: Submission) -> Problem | None:
        """The student may have used another id, or no course. A spreadsheet drops an id's leading zeros."""
        if (right := _right(problem, marked)) > FITTING:
            return None
        seeds = filter(plain_seed, [student.seed, *student.ids, *marked.names])
        others = [homework(seed, course) for seed in seeds for course in (self.course, None)]
        enough = max(FITTING, right + 1)
        if student.seed.isdecimal():
            others += [homework("0" * zeros + student.seed, self.course) for zeros in range(1, 7)]
            others.append(as_long_as_the_rest := homework(student.seed.zfill(self.id_digits), self.course))
            if _right(as_long_as_the_rest, marked) > right:
                enough = right + 1
        best = max(others, key=lambda other: _right(other, marked))
        return best if _right(best, marked) >= enough else None

    def _row(self, student: Student, notes: list[str]) -> dict[str, object]:
        who = {"student": student.seed, "name": student.name, "mark": "", "out_of": len(self.sheet.questions)}
        return {**who, **dict.fromkeys(["right", *self.sheet.questions], ""), "notes": " ".join(notes)}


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
    return sum(
        asked.is_right(submission.answers.get(asked.name, ""), problem.run) for asked in problem.questions
    )
