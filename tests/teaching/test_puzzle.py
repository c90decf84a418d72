import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Command, Config, Job, SimulatorError, simulate
from simulator.teaching import FABLE, be_hadoop
from simulator.teaching.examples import EXAMPLES, count, largest, prices, sales, total, words
from simulator.teaching.puzzle.positions import Puzzle
from simulator.views.embedding import Embedded

MEAN = EXAMPLES["Mean reading"]


def of(summary):
    return lambda key, values: [(key, summary(values))]


def lines(*values):
    return "".join(f"x\t{value}\n" for value in values)


def after(puzzle, *groups):
    number = 0
    for group in groups:
        number = puzzle.move(number, sum(1 << at for at in group))
    return puzzle.positions[number]


def test_counting_breaks_only_on_its_own_output():
    puzzle = Puzzle(Job(words, total, count), FABLE)
    assert "'the'" in puzzle.task and after(puzzle).labels == ["1"] * 6
    assert after(puzzle, [0, 1], [0, 1, 2]).ending.outcome == "not broken"
    twice = after(puzzle, [0, 1], [0, 4])
    assert twice.labels == ["1", "1", "1", "2"]
    assert twice.ending == ("broken", "“the” gives 5, but 6 with no combiner.")


@pytest.mark.parametrize("name", EXAMPLES)
def test_only_the_buggy_combiners_can_be_broken(name):
    example = EXAMPLES[name]
    for kind in "buggy", "right":
        puzzle = Puzzle(example.job.replace(combiner=example.combiners[kind]), example.inputs)
        puzzle.explore()
        after(puzzle, [0, 1], [len(after(puzzle, [0, 1]).labels) - 1])
        assert any(position.ending.outcome == "broken" for position in puzzle.positions) == (kind == "buggy")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.integers(-9, 9), min_size=1, max_size=3), min_size=1, max_size=3),
    st.sampled_from([total, count, largest]),
    st.sampled_from([total, count, largest]),
)
def test_a_group_for_each_map_task_ends_as_the_simulator_does(groups, combiner, reducer):
    job, files = Job(sales, reducer, combiner), [lines(*group) for group in groups]
    ending = after(Puzzle(job, files), *(range(len(group)) for group in groups)).ending
    assert (ending.outcome == "broken") == bool(simulate(job, files, Config()).wrong)


def test_a_combiner_that_relies_on_order_can_be_broken():
    first = of(lambda values: values[0])
    assert after(Puzzle(Job(sales, first, first), lines(1, 2)), [0]).ending.outcome == "broken"


def test_a_result_of_zero_is_not_put_down_to_rounding():
    puzzle = Puzzle(Job(prices, largest, of(lambda values: max(0.0, *values))), lines(-1e-200, -3e-200))
    assert after(puzzle, [0]).ending.outcome == "broken"


def test_rounding_breaks_nothing():
    puzzle = Puzzle(Job(prices, total, total), lines(12345.67, 890.12, -5000.10, -8235.69))
    assert puzzle.explore()
    assert {position.ending.outcome for position in puzzle.positions} == {"not broken"}


@pytest.mark.parametrize(
    ("combiner", "says"),
    [
        (of(lambda values: values[1]), "IndexError"),
        (of(str), "wrong value class"),
        (lambda key, values: itertools.repeat((key, 1)), "endless loop"),
        (lambda key, values: [], "gives 2, but 3 with no combiner"),
        (lambda key, values: [("y", sum(values))], "with no combiner"),
    ],
)
def test_a_combiner_that_misbehaves_is_broken(combiner, says):
    ending = after(Puzzle(Job(sales, total, combiner), lines(1, 2)), [0]).ending
    assert ending.outcome == "broken" and says in ending.text


def test_a_reducer_that_needs_the_combiner_is_broken_by_skipping_it():
    def only(key, values):
        [value] = values
        yield key, value

    puzzle = Puzzle(Job(sales, only, total), lines(1, 2))
    assert (after(puzzle).ending.outcome, after(puzzle, [0, 1]).ending.outcome) == ("broken", "cannot tell")


def test_a_reducer_that_does_not_repeat_itself_gives_no_verdict():
    calls = (number for number in itertools.count())  # A generator cannot be copied, so it runs on.
    puzzle = Puzzle(Job(sales, of(lambda _: next(calls)), total), lines(1, 2))
    assert after(puzzle, [0, 1]).ending.outcome == "cannot tell"


def test_a_script_as_the_combiner():
    job = Job(Command("cat"), of(lambda values: sum(map(int, values))), Command("sort -u"))
    puzzle = Puzzle(job, lines(1, 1, 2))
    assert [after(puzzle, group).ending.outcome for group in ([0, 1], [1, 2])] == ["broken", "not broken"]


def test_only_a_small_puzzle_carries_its_moves():
    assert isinstance(be_hadoop(MEAN.job, MEAN.inputs), Embedded)
    live = be_hadoop(Job(sales, total, total), lines(*range(500)))
    assert [position["moves"] for position in live.data["positions"]] == [{}]
    assert not Puzzle(Job(lambda _, line: [("x", line)], largest, of(lambda v: v[0] * 2)), "a\n").explore()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ((Job(words, total), FABLE), "no combiner"),
        ((Job(words, total, count), FABLE, "owl"), "Use one of"),
        ((Job(words, total, count), "\n"), "emits nothing"),
        ((count, FABLE), "Expected a Job"),
    ],
)
def test_what_is_refused(arguments, says):
    with pytest.raises(SimulatorError, match=says):
        be_hadoop(*arguments)
