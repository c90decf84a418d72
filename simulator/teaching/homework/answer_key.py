"""The command that writes a class's answer key, and its problem sheets."""

from collections.abc import Sequence
from pathlib import Path

from ...files.table_writing import as_csv
from ...wording import amount
from .class_files import command_line, open_export, write_files
from .class_list import read_class_list
from .problems import homework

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
    parser = command_line("homework", "Write the answer key for a class.", "class.csv", "answer-key.csv")
    parser.add_argument("--sheets", type=Path, metavar="FILE.html", help="also write a page for each student")
    options = parser.parse_intermixed_args(arguments)
    file = open_export(options.input, options.encoding)
    students, rows, pages = read_class_list(file, options.column), [], []
    named = any(student.name for student in students)
    for seed, name, _ in students:
        problem = homework(seed, options.course)
        who = {"student": seed, "name": name} if named else {"student": seed}
        # A spreadsheet shows the seed 007 as 7, but leaves the call alone.
        rows.append({**who, "problem": problem.call, **problem.answers})
        pages.append(problem.as_html(f"{name} ({seed})" if name else seed))
    files = [(options.output, as_csv(rows))]
    if options.sheets:
        files.append((options.sheets, PAGE.format("\n".join(pages)).encode()))
    write_files(files, [file], options.overwrite)
    print(f"Wrote {' and '.join(str(path) for path, _ in files)} for {amount(len(rows), 'student')}.")
    return 0
