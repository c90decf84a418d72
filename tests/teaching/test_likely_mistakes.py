"""The mistakes that a student is most likely to make in each exercise, and what the student is told."""

import pytest

from tests.teaching.lesson_cells import CELLS, SOLUTIONS, answer

OWLS = "owl owl sat on the mat and the cat ran off to bed at ten"
SORTED = "sorted(records, key=lambda record: record[0])"
SPILLS = "[spill(batch, combiner) for batch in fill(records, size)]"
TWO_SPILLS = "Config(buffer_bytes=320, min_spills_for_combine=2)"

# The exercise, a part of its solution, what the student has there, and a part of the sentence.
IN_CODE = [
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
    told, _, quoted = feedback.message.partition("Look at this in your code:")
    assert feedback.status == "wrong" and says in told, feedback
    own = {line.strip() for line in source.splitlines()} - {*map(str.strip, SOLUTIONS[exercise].splitlines())}
    assert own & {line.strip() for line in quoted.splitlines()}, feedback


@pytest.mark.parametrize(("exercise", "old", "new", "says"), IN_VALUES)
def test_a_wrong_value_is_told_its_mistake(exercise, old, new, says):
    feedback = answer(exercise, changed(exercise, old, new))
    assert feedback.status == "wrong" and says in feedback.message, feedback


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
