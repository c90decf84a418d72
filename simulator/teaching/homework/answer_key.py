"""The command that writes a class's answer key, and its problem sheets."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path

from ...wording import amount
from .class_files import add_options, as_csv, open_export, write_files
from .class_list import Student, read_class_list
from .problems import Problem, homework

PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Combiner Lab homework</title>
<style>
body {{ font: 11pt/1.4 sans-serif }}
body > div {{ border: none !important }}
body > div + div {{ break-before: page }}
pre ~ p {{ padding-bottom: 2.2em }}
</style>
{}
</html>
"""


def main(arguments: Sequence[str]) -> int:
    parser = ArgumentParser(
        prog="combiner-lab homework",
        description="Write the homework's answer key for a class, as CSV.",
    )
    parser.add_argument("class_list", type=Path, help="one name or id on each line, or a CSV with a header")
    parser.add_argument("key", type=Path, nargs="?", default="answer-key.csv", help="default: answer-key.csv")
    parser.add_argument("--sheets", type=Path, metavar="FILE.html", help="also write a page for each student")
    add_options(parser)
    options = parser.parse_intermixed_args(arguments)
    file = open_export(options.class_list, options.encoding)
    students = read_class_list(file, options.column)
    problems = {student: homework(student.seed, options.course) for student in students}
    files = [(options.key, _key(problems))]
    if options.sheets:
        files.append((options.sheets, _sheets(problems)))
    write_files(files, [file], options.overwrite)
    print(f"Wrote {' and '.join(str(path) for path, _ in files)} for {amount(len(problems), 'student')}.")
    return 0


def _key(problems: dict[Student, Problem]) -> bytes:
    named = any(student.name for student in problems)
    # A spreadsheet shows the seed 007 as 7, but leaves the call alone.
    rows = [
        {"student": seed, **({"name": name} if named else {}), "problem": problem.call, **problem.answers}
        for (seed, name, _), problem in problems.items()
    ]
    return as_csv(rows)


def _sheets(problems: dict[Student, Problem]) -> bytes:
    pages = (
        problem.as_html(f"{name} ({seed})" if name else seed) for (seed, name, _), problem in problems.items()
    )
    return PAGE.format("\n".join(pages)).encode()
