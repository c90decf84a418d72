"""Feedback names the mistake. That the solutions pass is checked by running the solved lessons."""

import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from simulator import Config, SimulatorError, simulate
from simulator.teaching import FABLE, check, predict
from simulator.teaching.examples import count, largest, sales, total, words
from simulator.teaching.exercises import lessons
from simulator.teaching.exercises.lessons import EXERCISES
from tests.teaching.lesson_cells import neighbours

LARGEST_TEXT = """
import sys
best = {}
for item, amount in map(str.split, sys.stdin):
    best[item] = max(amount, best.get(item, amount))
for item, amount in best.items():
    print(item, amount, sep="\\t")
"""


def label(word, values):
    yield word, "common" if sum(values) >= 3 else "rare"


def label_by_length(word, values):
    yield word, "common" if len(values) >= 3 else "rare"


def spread(item, prices):
    yield item, max(prices) - min(prices)


def spread_of_pairs(item, pairs):
    yield item, max(high for _, high in pairs) - min(low for low, _ in pairs)


def each(key, values):
    return [(key, value) for value in values]


class StartsAtZero:
    def __init__(self):
        self.best = {}

    def map(self, offset, line):
        item, amount = line.split()
        self.best[item] = max(int(amount), self.best.get(item, 0))

    def cleanup(self):
        return self.best.items()


@pytest.mark.parametrize(
    ("exercise", "answers", "says"),
    [
        ("first letters", [words], "the mapper's output is not"),
        ("first letters", [lambda offset, line: [(line[0], 1)]], "once per word"),
        ("first letters", [lambda offset, line: (line[0], 1)], "single pair"),
        ("one spill is enough", ["owl owl"], "only 1 of the 3"),
        ("one spill is enough", [FABLE], "not in the text"),
        ("one spill is enough", ["owl " + FABLE], "by luck"),
        ("one spill is enough", ["owl " + FABLE + "owl"], "owls together"),
        ("common or rare", [count, label], "turns [2, 2] into [2]"),
        ("common or rare", [total, label_by_length], "must be added up"),
        ("common or rare", [lambda word, values: (word, sum(values)), label], "yield key, value"),
        ("first letters", [lambda offset, line: [(word[0], word) for word in line.split()]], "still be 1"),
        ("common or rare", [label, label], "type"),
        ("common or rare", [each, label], "saves nothing"),
        ("cheapest sale", [largest], "“Item1” gives 300, but should give 250"),
        ("bytes on disk", [50], "Map output bytes"),
        ("bytes on disk", [60], "6 bytes"),
        ("bytes on disk", ["sixty-six"], "could not read"),
        ("bytes on disk", [True], "could not read"),
        ("missing counters", [600, (1, 300)], "could not read"),
        ("one spill", ["1 MB"], "could not read"),
        ("two spills suffice", [{"buffer_bytes": 320}], "could not read"),
        (
            "price range",
            [sales, spread, spread_of_pairs],
            "the mapper's output is not",
        ),
        ("price range", [sales, spread, spread], "right with no combiner, but not with it"),
        ("different prices", [lambda item, prices: [(item, len(set(prices)))]], "Only repeats"),
        ("first spill", [40], "metadata"),
        ("first spill", [14], "One too many"),
        ("first pass", [10], "copies more"),
        ("missing counters", [600, 900], "went back into it"),
        ("missing counters", [600], "End the cell with"),
        ("one spill", [300_000], "spills"),
        ("one spill", [100 << 20], "times the size"),
        ("in-mapper maximum", [sales], "in cleanup"),
        ("in-mapper maximum", [StartsAtZero], "gives 0 when all"),
        ("records sent", [500_000], "with no combiner"),
        ("largest sale script", [LARGEST_TEXT], "as text"),
        ("largest sale script", [LARGEST_TEXT.replace(', sep="\\t"', "")], "no tab"),
        ("largest sale script", [LARGEST_TEXT.replace("max(", "min(")], "On these lines"),
        ("counts of counts", [lambda offset, line: [(line.split()[1], 1)]], "a key is '3', but should be 3"),
        ("two spills suffice", [Config(buffer_bytes=320)], "Which setting"),
        ("two spills suffice", [Config(buffer_bytes=192)], "make 3 spills"),
    ],
)
def test_a_wrong_answer_is_told_why(exercise, answers, says):
    feedback = check(exercise, *answers)
    assert feedback.status == "wrong" and says in feedback.message


@pytest.mark.parametrize("nonsense", [None, "<b>x", [1], -1, float("nan"), print])
@pytest.mark.parametrize("exercise", EXERCISES)
def test_no_answer_breaks_run_all(exercise, nonsense):
    feedback = check(exercise, *[nonsense] * EXERCISES[exercise].__code__.co_argcount)
    assert feedback.status == "wrong" and "<b>x" not in feedback._repr_html_()


@pytest.mark.parametrize("size", [66, 66.0, " 66 ", np.int64(66), Decimal(66), Fraction(66), 0.66 * 100])
def test_a_number_is_read_in_any_form(size):
    assert check("bytes on disk", size).status == "right"


@pytest.mark.parametrize("function", [check, predict])
def test_an_unknown_name(function):
    with pytest.raises(SimulatorError, match="Use one of"):
        function("nothing")


def test_marking_predictions_and_the_puzzle_need_only_the_standard_library():
    code = """
from simulator import Job
from simulator.teaching import be_hadoop, check, predict
from simulator.teaching.examples import FABLE, count, total, words
feedback = check("first letters", lambda offset, line: [(word[0], 1) for word in line.split()])
assert feedback and feedback._repr_html_() and predict("lawful")._repr_html_()
assert be_hadoop(Job(words, total, count), FABLE).html()
"""
    subprocess.run([sys.executable, "-S", "-c", code], cwd=Path(__file__).parents[2], check=True)


@pytest.mark.parametrize(
    ("lesson", "exercise", "answers"),
    [
        ("00", "first letters", [words]),
        ("01", "common or rare", [total, total]),
        ("02", "cheapest sale", [largest]),
        ("03", "price range", [sales, spread, largest]),
        ("03", "different prices", [count]),
        ("06", "in-mapper maximum", [words]),
        ("06", "in-mapper maximum", [lambda offset, line: 1 / 0]),
        ("08", "counts of counts", [sales]),
        ("08", "different followers", [words, total, total]),
        ("09", "largest sale script", ["print('a', 1, sep='\\t')\n"]),
    ],
)
def test_feedback_quotes_only_what_the_lesson_shows(lesson, exercise, answers):
    (path,) = Path(__file__).parents[2].glob(f"notebooks/{lesson}-*.ipynb")
    feedback = check(exercise, *answers)
    assert feedback.status == "wrong" and not re.search(r"\b(tea|jam|bun|join)\b", feedback.message)
    assert all(key in path.read_text("utf-8") for key in re.findall("“(.*?)”", feedback.message))


def test_a_pair_of_another_shape_gets_no_hint_about_joins():
    def pairs(offset, line):
        yield line.split()[0], (int(line.split()[1]),) * 2

    said = check("price range", pairs, lambda item, values: [(item, (1, 2, 3))], spread_of_pairs).message
    assert "one type of value" in said and "join" not in said and "lists" not in said


@pytest.mark.slow
def test_the_stripes_contest_compares_the_results_on_the_book():
    def few_followers(offset, line):
        return [(word, {follower}) for word, follower in neighbours(line[:200])]

    def size(word, sets):
        yield word, len(set().union(*sets))

    assert "On the book" in check("different followers", few_followers, None, size).message


@pytest.mark.parametrize(
    ("job", "results"),
    [
        (lessons.FIRST_LETTERS, {"t": 2}),
        (lessons.CHEAPEST_SALE, {"Item1": 250}),
        (lessons.PRICE_RANGE, {"Item1": 21, "Item2": 0}),
        (lessons.DIFFERENT_PRICES, {"Item1": 3, "Item2": 1}),
        (lessons.LARGEST_SALE, {"Item1": 30}),
        (lessons.COUNTS_OF_COUNTS, {3: 1}),
        (lessons.DIFFERENT_FOLLOWERS, {"the": 2, "whale": 1, "saw": 1}),
    ],
)
def test_the_results_that_an_exercises_text_gives_for_its_lines(job, results):
    assert results.items() <= dict(simulate(job.reference, job.inputs[0]).output).items()
