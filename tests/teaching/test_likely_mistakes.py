"""The mistakes that a student is most likely to make in each exercise, and what the student is told."""

import re
from collections import Counter

import pytest

from simulator import Job, simulate
from simulator.teaching.examples import sales
from simulator.teaching.exercises.lesson_jobs import NUMBERS, SUMMARIES, reducer_of
from simulator.teaching.exercises.lessons import EXERCISES
from tests.teaching.lesson_cells import CELLS, SOLUTIONS, answer

OWLS = "owl owl sat on the mat and the cat ran off to bed at ten"
SORTED = "sorted(records, key=lambda record: record[0])"
SPILLS = "[spill(batch, combiner) for batch in fill(records, size)]"
LABEL = '"common" if sum(values) >= 3 else "rare"'
EACH_PRICE = "for price in set(prices):\n        yield item, price"
LARGEST = "max(int(amount) for amount in amounts)"
TWO_SPILLS = "Config(buffer_bytes=320, min_spills_for_combine=2)"

# The exercise, a part of its solution, what the student has there, and a part of the sentence.
IN_CODE = [
    ("first letters", "word[0]", "word[1]", "uses the second letter"),
    ("first letters", "word[0]", "word[5]", "IndexError"),
    ("first letters", "word[0], 1", "word[0], word", "that you were given cannot use"),
    ("first letters", "word[0]", "word", "uses the whole word"),
    ("first letters", "word[0]", "word[-1]", "uses the last letter"),
    ("common or rare", "word, sum(values)", "word, len(values)", "gives the number of a key's values"),
    ("common or rare", "word, sum(values)", f"word, {LABEL}", "chooses the label"),
    ("common or rare", "if sum(values)", "if len(values)", "counts its values"),
    ("common or rare", ">= 3", "> 3", "exactly 3 times"),
    ("cheapest sale", "min(amounts)", "max(amounts)", "gives the largest"),
    ("cheapest sale", "min(amounts)", "amounts[0]", "the value that comes first"),
    ("cheapest sale", "yield item,", "return item,", "yield key, value"),
    ("price range", "(min(lows), max(highs))", "max(highs) - min(lows)", "Your combiner subtracts"),
    ("price range", "(min(lows), max(highs))", "(min(values), max(values))", "compares whole pairs"),
    ("price range", "max(highs) - min(lows)", "max(values) - min(values)", "TypeError"),
    ("price range", "max(highs) - min(lows)", "max(lows) - min(lows)", "The combiner turns"),
    ("different prices", EACH_PRICE, "yield item, len(set(prices))", "gives the number of different"),
    ("different prices", EACH_PRICE, "yield item, set(prices)", "as one set"),
    ("different prices", EACH_PRICE, "yield from ((item, price) for price in prices)", "saves nothing"),
    ("in-mapper maximum", "get(item, amount)", "get(item, 0)", "gives 0 when all"),
    (
        "in-mapper maximum",
        "max(amount, self.best.get(item, amount))",
        "amount",
        "value that comes last",
    ),
    ("in-mapper maximum", "self.best.get(item, amount)", "self.best[item]", "KeyError"),
    ("in-mapper maximum", ".items()", "", "not a (key, value) pair"),
    ("counts of counts", "int(fields[1])", "fields[1]", "leaves the count as text"),
    ("counts of counts", "int(fields[1]), 1", "1, fields[1]", "the wrong way round"),
    ("counts of counts", "int(fields[1]), 1", "1, int(fields[1])", "the wrong way round"),
    ("counts of counts", ", 1\n", ", int(fields[1])\n", "count as the value"),
    ("counts of counts", "int(fields[1])", "fields[0]", "uses the word as the key"),
    ("different followers", "word, set().union(*values)", "word, len(set().union(*values))", "too early"),
    ("different followers", "len(set().union(*values))", "len(values)", "counts the sets"),
    ("different followers", "len(set().union(*values))", "len(values[0])", "Hadoop may skip a combiner"),
    ("different followers", "{follower}", "set(follower)", "but should give"),
    ("largest sale script", LARGEST, "max(amounts)", "largest value as text"),
    ("largest sale script", LARGEST, "amounts[-1]", "the value that comes last"),
    ("largest sale script", ', sep="\\t"', "", "prints no tab"),
    ("first song", "int(fields[1])", "fields[1]", "leaves the minute as text"),
    ("first song", "key[0] % reducers", "key[1] % reducers", "go to different reducers"),
    ("first song", "key[0] % reducers", "key[0] % 3", "With 2 reducers"),
    ("first song", "return key[0]", "return key", "two calls of the reducer"),
    (
        "fill",
        "range(0, len(records), size)",
        "range(len(records))",
        "are [2, 2, 1], but they should be [2, 1]",
    ),
    ("fill", "start : start + size", "start:size", "are [2, 0], but they should be [2, 1]"),
    ("fill", "len(records), size)", "len(records) - size + 1, size)", "are [2], but"),
    ("fill", "start : start + size", "start // size :: size", "in their order"),
    ("sort", SORTED, "records.sort()", "returns None"),
    ("sort", "record[0]", "record[1]", "not sorted"),
    ("sort", "record[0]", "record[0][0]", "not sorted"),
    ("sort", "record[0]", "record[0].lower()", "not sorted"),
    ("sort", SORTED, "sorted(set(records))", "keep every record"),
    ("combine", "output.extend", "output.append", "use its extend"),
    ("combine", "record[1] for", "record for", "needs a list of the values of 'the' alone"),
    ("combine", "record[0])", "record[1])", "should hold a record"),
    ("combine", "record[1] for", "1 for", "each key with its values"),
    ("combine", "combiner(key, values))", "[(key, sum(values))])", "never calls the combiner"),
    ("spill", "combine(sort(batch), combiner)", "sort(combine(batch, combiner))", "Sort before you combine"),
    ("spill", "sort(batch)", "batch", "not sorted"),
    ("spill", "combine(sort(batch), combiner)", "sort(combine(batch))", "missing 1 required"),
    ("spill", "combine(sort(batch), combiner)", "sort(batch)", "never calls the combiner"),
    ("merge", "sort([", "list([", "not sorted"),
    ("merge", ">= 3", ">= 2", "With 2 spills, Hadoop does not run the combiner again, but your code does."),
    ("merge", ">= 3", "> 3", "With 3 spills, Hadoop runs the combiner again, but your code does not."),
    ("merge", "[record for one_spill in spills for record in one_spill]", "spills", "should hold a record"),
    ("map task", SPILLS, "[batch for batch in fill(records, size)]", "Turn each batch into a spill"),
    ("map task", "spill(batch, combiner)", "sort(batch)", "Turn each batch into a spill"),
    ("map task", "spill(batch, combiner)", "spill(batch)", "missing 1 required"),
    ("map task", "merge(spills, combiner)", "merge(spills, mapper)", "AttributeError"),
    ("hit apart", "1 + song % (reducers - 1)", "song % reducers", "song 4 shares a reducer with the hit"),
    ("hit apart", "(reducers - 1)", "reducers", "must return an int from 0 to 3"),
    ("hit apart", "1 + song % (reducers - 1)", "2", "[1, 0, 60, 0], which is not even"),
    ("hit apart", "(reducers - 1)", "3", "With 2 reducers"),
    ("warmest reading", "max(a, b)", "min(a, b)", "always gives back the zero"),
    ("warmest reading", "max(a, b)", "b", "wrong even in one partition"),
    ("late share", "wait > 6", "wait >= 6", "exactly 6 minutes"),
    ("late share", "one[1] + other[1]", "one[1] + 1", "wrong once partial results are merged"),
    ("late share", "result[0] / result[1]", "result[0] // result[1]", "round the share down"),
    ("late share", "result[0] / result[1]", "result[1] / result[0]", "ZeroDivisionError"),
]
IN_VALUES = [
    ("one spill is enough", OWLS, "owl owl", "only 1 of the 3"),
    ("one spill is enough", "owl owl", "owl", "by luck"),
    ("one spill is enough", "at ten", "at owl", "owls together"),
    ("records sent", "50 * 200", "50 * 10_000", "with no combiner"),
    ("records sent", "50 * 200", "200", "one shop's share"),
    ("records sent", "50 * 200", "50", "a record for each item"),
    ("bytes on disk", "5 * (10 + 2) + 6", "50", "Map output bytes"),
    ("bytes on disk", " + 6", "", "not the 6 bytes"),
    ("bytes on disk", "(10 + 2)", "10", "not the 2"),
    ("first spill", "= 13 ", "= 40 ", "left out the metadata"),
    ("first spill", "= 13 ", "= 16 ", "fills the whole buffer"),
    ("first spill", "= 13 ", "= 14 ", "One too many"),
    ("first pass", "= 5", "= 10", "copies more"),
    ("first pass", "= 5", "= 4", "11 files"),
    ("first pass", "= 5", "= 14", "only 10 files"),
    ("missing counters", "5600 - 5000", "5600 - 900", "the combiner removed"),
    ("missing counters", "5600 - 5000", "900", "Only some of it"),
    ("missing counters", "5000 - 5600 + 900", "900", "went back into it"),
    ("one spill", "+ 16 *", "+ 0 *", "16 bytes each of metadata"),
    ("one spill", " / 0.8", "", "not under its soft limit"),
    ("one spill", "held / 0.8", "100 * 2**20", "times the size"),
    ("two spills suffice", TWO_SPILLS, "Config(buffer_bytes=320)", "Which setting"),
    ("two spills suffice", "buffer_bytes=320, ", "", "make 1 spill."),
    ("two spills suffice", "320", "192", "make 3 spills."),
    ("warmest reading", 'float("-inf")', "0", "Your zero counts as a reading"),
    ("warmest reading", 'float("-inf")', "-100", "Your zero counts as a reading"),
    ("warmest reading", 'float("-inf")', "None", "TypeError"),
    (
        "warmest reading",
        SOLUTIONS["warmest reading"],
        'check("warmest reading", 99, min)',
        "keeps the colder",
    ),
    ("late share", "(0, 0)", "(0, 1)", "The zero must count no waits"),
]


def changed(exercise, old, new):
    assert old in SOLUTIONS[exercise]
    return new.join(SOLUTIONS[exercise].rsplit(old, 1))


@pytest.mark.parametrize(("exercise", "old", "new", "says"), IN_CODE)
def test_a_mistake_in_code_is_named_and_its_line_is_quoted(exercise, old, new, says):
    source = changed(exercise, old, new)
    feedback = answer(exercise, source)
    told = feedback.message.partition("Look at this in your code:")[0]
    assert feedback.status == "wrong" and says in told, feedback
    lines = zip(source.splitlines(), SOLUTIONS[exercise].splitlines())
    assert next(own.strip() for own, right in lines if own != right) in feedback.message, feedback
    assert all(line in source for line in re.findall("Fix the line `(.*?)`", told)), feedback
    assert not re.search("hidden|the example|a header", told), feedback


@pytest.mark.parametrize(("exercise", "old", "new", "says"), IN_VALUES)
def test_a_wrong_value_is_told_its_mistake(exercise, old, new, says):
    feedback = answer(exercise, changed(exercise, old, new))
    assert feedback.status == "wrong" and says in feedback.message, feedback


def test_each_exercise_has_three_mistakes_here():
    mistakes = Counter(row[0] for row in IN_CODE + IN_VALUES)
    assert [exercise for exercise in EXERCISES if mistakes[exercise] < 3] == []


@pytest.mark.parametrize("step", ["spill", "merge", "map task"])
@pytest.mark.parametrize("sort", [CELLS["sort"].metadata.starter, changed("sort", SORTED, "records")])
def test_a_right_step_is_not_blamed_for_an_earlier_one(step, sort):
    feedback = answer(step, SOLUTIONS[step], earlier=SOLUTIONS | {"sort": sort})
    assert not feedback and feedback.message.startswith("Finish step 2 first.")


@pytest.mark.parametrize("holder", ["class Waits:", "class Waits:\n    __slots__ = ['all']"])
def test_every_wait_may_not_be_kept_in_an_object(holder):
    source = f"""{holder}
    def __init__(self, all): self.all = all
def finish(waits): return sum(wait > 6 for wait in waits.all) / len(waits.all)
check("late share", Waits([]), lambda w, x: Waits([*w.all, x]), lambda a, b: Waits(a.all + b.all), finish)
"""
    assert "grows with the waits" in answer("late share", source).message


def test_code_is_shown_as_a_block_and_stays_text():
    page = answer("sort", changed("sort", SORTED, "'<b>'"))._repr_html_()
    assert page.count("<pre") == 2 and "&#x27;&lt;b&gt;&#x27;" in page


def test_no_slip_can_be_taken_for_another():
    jobs = (Job(sales, reducer_of(summary)) for summary in SUMMARIES.values())
    assert len({repr(simulate(job, NUMBERS).output) for job in jobs}) == len(SUMMARIES)


def test_a_right_mapper_is_not_blamed_for_another_part():
    feedback = answer("first song", changed("first song", "key[0] %", "hash(str(key[0])) %"))
    assert "calls hash() on text" in feedback.message and "Your mapper" not in feedback.message
