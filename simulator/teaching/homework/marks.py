"""`combiner-lab marks`: from a spreadsheet of homework answers to a CSV of marks."""

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ...errors import SimulatorError
from ...wording import amount, brief
from .answer_sheet import QUESTIONS, AnswerSheet, Submission
from .class_files import add_options, as_csv, open_export, write_files
from .class_list import Student, joined, name_headers, read_class_list
from .problems import PLACEHOLDER, Problem, homework, plain_seed


def main(arguments: Sequence[str]) -> int:
    options = _parse(arguments)
    files = [open_export(path, options.encoding) for path in (options.answers, options.class_list) if path]
    sheet = AnswerSheet(files[0], options.question)
    listed = read_class_list(files[1], options.class_column, print) if options.class_list else []
    for name in QUESTIONS:
        header = sheet.questions.get(name)
        print(f"{name}: {brief(header) if header else 'NO COLUMN, not counted'}")
    submissions, unknown = _by_student(sheet, listed, options)
    rows = [_marked(sheet, student, own, options.course) for student, own in submissions.items()]
    rows += [_row(sheet, who, [f"Row {row:,} is not marked: unknown student."]) for row, who in unknown]
    if not rows:
        raise SimulatorError(f"{sheet.name} has no student's answers.")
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
    parser.add_argument("--question", action="append", metavar="NAME=HEADER", help="a question's column")
    add_options(parser)
    options = parser.parse_intermixed_args(arguments)
    options.question = dict(given.partition("=")[::2] for given in options.question or ())
    if not options.question.keys() <= QUESTIONS.keys():
        parser.error(f"--question takes NAME=HEADER, where NAME is one of: {', '.join(QUESTIONS)}")
    return options


def _by_student(
    sheet: AnswerSheet, listed: list[Student], options: Namespace
) -> tuple[dict[Student, list[Submission]], list[tuple[int, Student]]]:
    """Each student's submissions, and the rows of nobody who is known."""
    known = _directory(listed)

    def fit(headers: list[str]) -> int:
        """Whether this column names anyone in the class or, with no list, how many rows fit its problems."""
        seeds = [(plain_seed(joined(one.cells, headers)), one) for one in sheet.submissions]
        if listed:
            return any(seed in known for seed, _ in seeds)
        return sum(
            _fits(homework(seed, options.course), sheet.answers(one)) for seed, one in seeds[:20] if seed
        )

    choices = [[sheet.header(options.column)]] if options.column else sheet.student_columns()
    if not choices:
        raise SimulatorError(
            f"No column of {sheet.name} is headed id, email or name. Name one with --column."
        )
    headers, names = max(choices, key=fit), name_headers(sheet.headers)
    print(f"The students are in the column {' and '.join(map(brief, headers))} of {sheet.name}.")
    submissions, unknown = {student: list[Submission]() for student in listed}, []
    for submission in sheet.submissions:
        student = Student(joined(submission.cells, headers), joined(submission.cells, names))
        seed = plain_seed(student.seed)
        if not listed and seed not in ("", "anonymous") and not PLACEHOLDER.fullmatch(seed):
            known.setdefault(seed, student)
        if seed in known:
            submissions.setdefault(known[seed], []).append(submission)
        else:
            unknown.append((submission.row, student))
    return submissions, unknown


def _directory(students: list[Student]) -> dict[str, Student]:
    """By seed, and by any other id or name that only one student has."""
    owners = defaultdict(set)
    for student in students:
        last, _, first = (student.name or student.seed).partition(",")
        for alias in (*student.ids, student.name, f"{first} {last}"):
            owners[plain_seed(alias)].add(student)
    aliases = {alias: found.pop() for alias, found in owners.items() if alias and len(found) == 1}
    return aliases | {plain_seed(student.seed): student for student in students}


def _marked(sheet: AnswerSheet, student: Student, own: list[Submission], course: str) -> dict[str, object]:
    if not (own := [submission for submission in own if any(sheet.answers(submission).values())]):
        return _row(sheet, student, ["No answers."])
    submission, notes = own[-1], []
    if len(own) > 1:
        submission = (latest := sheet.latest(own)) or submission
        which = "the latest" if latest else "the last, as the sheet does not show which is the latest"
        notes.append(f"Of {len(own)} submissions, row {submission.row:,} is marked: {which}.")
    problem, answers = homework(student.seed, course), sheet.answers(submission)
    feedback = problem.check(**answers)
    doubts = [f"Unreadable answer to {name}: {brief(answers[name])}." for name in feedback.unreadable]
    if not _fits(problem, answers):
        given = (joined(submission.cells, headers) for headers in sheet.student_columns())
        seeds = filter(plain_seed, [student.seed, *student.ids, *given])
        others = (homework(seed, term) for seed in seeds for term in (course, None))
        if other := next((other for other in others if _fits(other, answers)), None):
            doubts.append(f"The answers fit {other.call} better than {problem.call}.")
    points = {name: int(got) for name in answers if (got := feedback.right[name]) is not None}
    right = sum(points.values())
    if not doubts and 3 * right < len(points):
        notes.append(f"Few are right. Check that the student worked on {problem.call}.")
    marks = {"mark": "" if doubts else right, "right": right, **points}
    return _row(sheet, student, notes + doubts) | marks | dict.fromkeys(feedback.unreadable, "unreadable")


def _fits(problem: Problem, answers: dict[str, str]) -> bool:
    """A few answers to one problem are often right for another too, but seldom five."""
    return sum(asked.is_right(answers.get(asked.name, ""), problem.run) for asked in problem.questions) > 4


def _row(sheet: AnswerSheet, student: Student, notes: list[str]) -> dict[str, object]:
    who = {"student": student.seed, "name": student.name}
    empty = dict.fromkeys(["right", *sheet.questions], "")
    return {**who, "mark": "", "out_of": len(sheet.questions), **empty, "notes": " ".join(notes)}
