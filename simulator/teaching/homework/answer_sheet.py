"""The submissions in a spreadsheet of homework answers, as a form or a learning platform exports it."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import product
from typing import Any, NamedTuple

from ...errors import SimulatorError
from ...files.inputs import InputFile
from ...files.table_rows import find_header, first_row
from ...wording import brief
from .class_files import IDS, column, headed, name_headers, rows_of

QUESTIONS = {
    "spills": "how many spill files",
    "contents": "what does spill",
    "merge_combines": "in which map tasks",
    "combine_input": "what is the job's combine input records",
    "combine_output": "what is the job's combine output records",
    "spilled_records": "what is the job's spilled records",
    "result": "what count does the job give",
    "true_count": "what count should it give",
}
"""Each question's name, and the words that it begins with in every problem."""
NOT_ANSWERS = re.compile(r"^(points|feedback) - |(\[|: )(score|feedback)\]?$", re.IGNORECASE)
ASKS_WHO = re.compile(r"(?i)\bseed\b|homework\(|\b(your|student)\b.*\b(id|number|\w*name|e-?mail)\b")
MARKUP = re.compile(r"</?(p|br|div|span)\b[^>]*>|^(-|<Unanswered>)$")
WHEN = "attempt", "timestamp", "completiontime", "(submitted|started)(at|on)?", "(submission)?(date|time)"
DATES = ["%Y %m %d", "%m %d %Y", "%d %m %Y", "%m %d %y", "%d %m %y", "%d %B %Y", "%B %d %Y", "%d %b %Y"]
TIMES = ["", " %H %M", " %H %M %S", " %I %M %p", " %I %M %S %p"]
ZONE = re.compile(r"(?:(?<=:\d\d)|(?<=[AP]M))(?:\.\d+)? ?((?:Z|UTC|[A-Z]{2,3}T)?(?:[-+][\d:]+)?)$")


class Submission(NamedTuple):
    row: int
    cells: Mapping[str, str]
    answers: Mapping[str, str]


class AnswerSheet:
    def __init__(self, file: InputFile, chosen: Mapping[str, str]) -> None:
        """`chosen` has the headers of any questions that the instructor pointed out."""
        if not chosen.keys() <= QUESTIONS.keys():
            raise SimulatorError(f"--question takes NAME=HEADER, and NAME is one of {', '.join(QUESTIONS)}.")
        table = find_header(file, _is_header) or find_header(file, first_row(file).__eq__)
        if not table or not (rows := {row: dict(_labelled(cells)) for row, cells in rows_of(table).items()}):
            raise SimulatorError(f"{file.name} holds no table of answers. It needs a header, and rows below.")
        headers = dict.fromkeys(header for cells in rows.values() for header in cells)
        self.name, self.headers = file.name, [header for header in headers if not NOT_ANSWERS.search(header)]
        self.questions = self._questions({n: column(self.headers, chosen[n], file.name) for n in chosen})
        for header in set(self.questions.values()).intersection(table.names):
            column(table.names, header, file.name)  # It refuses a header that comes twice.
        self.submissions = [
            Submission(row, cells, {name: cells.get(header, "") for name, header in self.questions.items()})
            for row, cells in rows.items()
        ]

    def student_columns(self) -> list[list[str]]:
        """The ways to tell who answered, best first: what the form asked for, then what it recorded."""
        others = [header for header in self.headers if header not in self.questions.values()]
        if headed(others, "completiontime"):  # Microsoft Forms numbers the submissions under "ID".
            others = [header for header in others if header.lower() != "id"]
        headers = dict.fromkeys([*filter(ASKS_WHO.search, others), *headed(others, *IDS)])
        if columns := list(filter(None, [*([header] for header in headers), name_headers(others)])):
            return columns
        raise SimulatorError(
            f"No column of {self.name} is headed id, email or name. Name the students' column with --column."
        )

    def latest(self, submissions: Sequence[Submission]) -> Submission | None:
        """None unless one is the latest under every form of date that fits."""
        if len(submissions) == 1:
            return submissions[0]
        found: set[int] = set()
        for header in headed(self.headers, *WHEN)[:1]:
            for order in _readings([one.cells[header] for one in submissions]):
                found.update(at for at, moment in enumerate(order) if moment == max(order))
        return submissions[found.pop()] if len(found) == 1 else None

    def _questions(self, chosen: Mapping[str, str]) -> dict[str, str]:
        free = [header for header in self.headers if header not in chosen.values()]
        found = {name: [header for header in free if _question_in(header) == name] for name in QUESTIONS}
        found |= {name: [header] for name, header in chosen.items()}
        for name, headers in found.items():
            if len(headers) > 1 or not any(found.values()):
                raise SimulatorError(
                    f"Cannot tell which column of {self.name} is the question {name}. It may be "
                    f"{', '.join(map(brief, headers or self.headers))}. Name it with --question "
                    f'{name}="HEADER". You can do that for each of {", ".join(QUESTIONS)}.'
                )
        return {name: headers[0] for name, headers in found.items() if headers}


def _is_header(cells: Sequence[str]) -> bool:
    """Blackboard's rows of answers hold the questions too, but below a header with "Answer 1"."""
    asks = any(map(_question_in, cells)) or headed(cells, r"(response|answer)1")
    return bool(asks) and sum(map(bool, cells)) > 1


def _labelled(cells: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Moodle and Blackboard put a question's text in a cell, "Question 1", beside its "Answer 1"."""
    row = {header: html.unescape(MARKUP.sub(" ", cell)).strip() for header, cell in cells.items()}
    for header, cell in row.items():
        number = re.fullmatch(r"(?:Response|Answer) (\d+)", header)
        yield (number and row.get(f"Question {number[1]}")) or header, cell


def _question_in(header: str) -> str | None:
    """After any number, the header begins with the question's name or words, or it has "[result]"."""
    text = " ".join(header.lower().replace("’", "'").split())
    text = re.sub(r"^((q|question )?\d+\W+)*", "", text)
    for name, words in QUESTIONS.items():
        named = rf"^{name.replace('_', '.')}( records)? ?([:(?-]|$)|[(\[]{name}[)\]]"
        if text.startswith(words) or re.search(named, text):
            return name
    return None


def _readings(cells: list[str]) -> Iterator[list[Any]]:
    # The numbers of attempts, or of days, which is how a spreadsheet holds a date.
    if all(re.fullmatch(r"\d{1,3}(\.0)?|\d{5}(\.\d+)?", cell) for cell in cells):
        yield list(map(float, cells))
    if len({tuple(ZONE.findall(cell)) for cell in cells}) > 1:
        return
    texts = [" ".join(re.split(r"\W+|(?<=\d)T|(?<=\d)(?=[AP]M)", ZONE.sub("", cell))) for cell in cells]
    for date, time in product(DATES, TIMES):
        with suppress(ValueError):
            yield [datetime.strptime(text, date + time) for text in texts]
