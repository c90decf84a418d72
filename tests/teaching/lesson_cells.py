"""The cells that solve the lessons' exercises, and a way to run a student's version of one."""

import linecache
import re
from itertools import count as numbers
from itertools import pairwise

import nbformat

from scripts.build_lessons import SOLVED
from simulator import Config, Job, simulate
from simulator.teaching import BOOK, FABLE, check
from simulator.teaching.examples import count, total, words
from simulator.teaching.material import book_words

CELLS = {
    re.search(r'check\("(.*?)"', cell.source)[1]: cell
    for path in sorted(SOLVED.glob("*.ipynb"))
    for cell in nbformat.read(path, 4).cells
    if "starter" in cell.metadata
}
SOLUTIONS = {name: re.match(r"(?s).*check\(.*?\)", cell.source)[0] for name, cell in CELLS.items()}
"""Each ends with its call of `check`."""
STEPS = ["fill", "sort", "combine", "spill", "merge", "map task"]
_cell_numbers = numbers()


def neighbours(line):
    return pairwise(re.findall("[a-z]+", line.lower()))


def run_cell(source, variables):
    """As a notebook does, which keeps a cell's source for tracebacks."""
    name = f"<cell {next(_cell_numbers)}>"
    linecache.cache[name] = len(source), None, source.splitlines(keepends=True), name
    exec(compile(source, name, "exec"), variables)


def answer(exercise, source, earlier=SOLUTIONS):
    """The feedback on this cell, once the cells above it have run. `earlier` has the steps before it."""
    feedback = []
    variables = {"__name__": "__main__", "check": lambda *_: None, "job": Job(book_words, total, total)}
    variables |= {"BOOK": BOOK, "FABLE": FABLE, "Config": Config, "simulate": simulate}
    variables |= {"count": count, "words": words, "neighbours": neighbours}
    for step in STEPS[: STEPS.index(exercise)] if exercise in STEPS else []:
        run_cell(earlier[step], variables)
    variables["check"] = lambda *arguments: feedback.append(check(*arguments))
    run_cell(source, variables)
    return feedback[0]
