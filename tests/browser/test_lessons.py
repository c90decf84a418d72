"""After Run All in JupyterLab, no prediction's answer is in view until the student chooses."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from scripts.build_lessons import STUDENT

ANSWERS = {
    "reducer calls": "('the', 6)",
    "reducer as combiner": "gives another answer",
    "spills to go wrong": "3, wrong",
    "two maps": "450 and 540",
    "small job": "= 21",
    "mean of means": "6.25",
    "lawful": "top_two      no fault found",
    "first spill": "6 records in",
    "high threshold": "{'spill'}",
    "more in than out": "given its own output",
    "spilled records": "twice the map output",
    "more reducers": "stops falling",
    "paragraphs": "removes none",
    "real hadoop": "same wrong answers",
    "pairs or stripes": "279,991",
    "local top": "came second",
    "titles in a dict": "[('unknown', 2)]",
    "script starts": "count.py: 4",
    "busiest reducer": "[700, 100, 100, 100]",
    "second attempt": "985",
    "mean in spark": "5.6875",
    "zero in spark": "('wait', 49)",
}
"""For each prediction, words of the lesson that give it away."""
ASKS = re.compile(r'^predict\("(.*)"\)', re.MULTILINE)
LESSONS = sorted(STUDENT.glob("[0-9]*.ipynb"))

# All the text that can be seen in two screens below the cell.
BELOW = """cell => {
  let text = "";
  const end = cell.getBoundingClientRect().bottom + 2 * innerHeight;
  while ((cell = cell.nextElementSibling) && cell.getBoundingClientRect().top < end) text += cell.innerText;
  return text;
}"""


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.stem)
def test_no_answer_is_in_view_before_the_choice(lesson, run_all, tmp_path):
    notebook = nbformat.read(lesson, 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import sys; sys.modules['pyspark'] = None"))
    nbformat.write(notebook, tmp_path / lesson.name)
    with run_all(tmp_path / lesson.name) as page:
        cells = page.locator(".jp-Notebook .jp-Cell")
        expect(page.get_by_text("Traceback (most recent")).to_have_count(0)
        for at, asked in enumerate(ASKS.search(cell.source) for cell in notebook.cells):
            if not asked:
                continue
            heading = next(n for n in range(at, 99) if notebook.cells[n].source.startswith("## "))
            section = [cells.nth(n).locator(".jp-OutputArea-output") for n in range(at + 1, heading)]
            outputs = [output for found in section for output in found.all()]
            choices = cells.nth(at).locator("[data-prediction] summary")
            choices.last.scroll_into_view_if_needed()
            assert ANSWERS[asked[1]] not in cells.nth(at).evaluate(BELOW)
            assert not any(output.is_visible() for output in outputs)

            choices.last.click()
            for output in outputs:
                expect(output).to_be_visible()
            folds = page.locator("summary", has_text="What happened?")
            folds.evaluate_all("folds => folds.forEach(fold => fold.closest('details').open = true)")
            assert ANSWERS[asked[1]] in cells.nth(at).evaluate(BELOW)
            folds.evaluate_all("folds => folds.forEach(fold => fold.closest('details').open = false)")


def test_an_error_is_never_covered(run_all):
    ask = "from simulator.teaching import predict\npredict('Which?', [1, 2], right=2)"
    with run_all([ask, "6 * 7", "1 / 0"]) as page:
        outputs = page.locator(".jp-OutputArea-output")
        expect(outputs.filter(has_text="ZeroDivisionError")).to_be_visible()
        expect(outputs.get_by_text("42", exact=True)).to_be_hidden()
        page.locator("[data-prediction] summary").first.click()
        expect(outputs.get_by_text("42", exact=True)).to_be_visible()
