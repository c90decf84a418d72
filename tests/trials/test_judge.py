import math
import os
import queue
import random
import statistics
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Config, FunctionError, Job, simulate
from simulator.trials import judge
from simulator.trials.loss import first_loss
from tests.recorded import FABLE
from tests.recorded.jobs import count, mean, readings, total, words
from tests.teaching.zoo import (
    CountsAtTheEnd,
    at_least,
    both,
    columns,
    emits,
    gives,
    keeps,
    moments,
    text,
    variance,
)

SMALL = Config(buffer_bytes=192)
CANCELLING = (12345.67, 890.12, -5000.10, -8235.69)


def lines(*values, key="g"):
    return "".join(f"{key}\t{value}\n" for value in values)


def outcome(job, inputs, config=SMALL, **options):
    return simulate(job, inputs, config, **options).judgement.outcome


def looped_sum(values):
    """Python's own sum corrects its rounding."""
    result = 0.0
    for value in values:
        result += value
    return result


def pooled(values):
    number = sum(n for n, _, _ in values)
    centre = looped_sum(n * m for n, m, _ in values) / number
    return number, centre, looped_sum(squares + n * (m - centre) ** 2 for n, m, squares in values)


add = gives(looped_sum)
LAWFUL = {
    "sum": both(readings, add),
    "product": both(readings, gives(math.prod)),
    "rounded": Job(readings, gives(lambda v: round(looped_sum(v), 1)), add),
    "sign": Job(readings, gives(lambda v: "credit" if looped_sum(v) > 0 else "debit"), add),
    "only if positive": Job(readings, keeps(lambda v: [looped_sum(v)] * (looped_sum(v) > 0)), add),
    "as text": both(text, gives(lambda v: str(looped_sum(map(float, v))))),
    "in a sentence": Job(readings, gives(lambda v: f"{looped_sum(v)}kg, or {looped_sum(v)}."), add),
    "variance": Job(moments, gives(variance), gives(columns)),
    "pooled variance": both(emits(lambda x: (1, x, 0.0), float), gives(pooled)),
    "vector": both(emits(lambda x: np.array([x, 1.0]), float), gives(sum)),
}


@pytest.mark.parametrize("job", LAWFUL.values(), ids=LAWFUL)
@pytest.mark.parametrize("traced", [True, False])
def test_rounding_is_no_fault(job, traced):
    for values in (
        CANCELLING,
        (1013.21, 1013.25, 1013.22),
        (0.1, 0.2, -0.3),
        (0.1,) * 3,
        (1e-30, 3e-31, -1.3e-30),
    ):
        assert outcome(job, lines(*values) * 5, trace=traced) == "same"


@settings(max_examples=40)
@given(st.lists(st.integers(-9999, 9999), min_size=2, max_size=12), st.integers(-100, 100))
def test_rounding_is_judged_alike_at_any_magnitude(numbers, power):
    values = [number * 10.0**power / 7 for number in [*numbers, -sum(numbers)]]
    for name in "sum", "sign", "variance", "pooled variance":
        assert outcome(LAWFUL[name], lines(*values)) == "same"
    if any(numbers):
        assert outcome(Job(readings, gives(min), gives(max)), lines(*values), Config()) == "different"


@pytest.mark.parametrize(
    ("job", "inputs"),
    [
        (Job(readings, gives(min), gives(max)), lines(1e-30, 5e-14)),
        (Job(readings, gives(max), gives(lambda v: max([math.inf, *v]))), lines(250.1) * 300),
        (Job(readings, gives(lambda v: (statistics.mean(v), math.nan)), mean), [lines(1.1, 2.1), lines(9.1)]),
        (both(readings, mean), [lines(51.50731, 51.50733, 51.50732), lines(51.50734)]),
        (both(readings, at_least(20)), [lines(10.1), lines(9.9)]),
        (Job(readings, gives(lambda v: sum(x for x in v if x != 9999.9)), add), lines(9999.9, 0.01)),
        (Job(readings, add, keeps(set)), lines(0.1, 0.1)),
        (both(emits(lambda x: (x, x + 1), int), gives(lambda v: v[0][::-1])), lines(1)),
    ],
)
def test_a_fault_is_not_taken_for_rounding(job, inputs):
    for traced in True, False:
        assert outcome(job, inputs, Config(), trace=traced) == "different"


def test_only_the_keys_that_are_really_wrong_are_listed():
    job = Job(readings, add, lambda key, values: [(key, looped_sum(values) + (key == "bad"))])
    run = simulate(job, lines(*CANCELLING) * 5 + lines(1.5, key="bad"), SMALL)
    assert run.wrong == [("bad", [3.5], [1.5])]


@pytest.mark.parametrize("repeats", [1, 1500])
def test_a_job_that_does_not_repeat_itself_is_not_judged(repeats, monkeypatch):
    numbers = (number for number in range(10**9))  # A generator cannot be copied, so it runs on.

    def sampling(offset, line):
        return [(word, 1) for word in line.split() if random.random() < 0.5]

    def scale(*_):
        return int(os.environ["SCALE"])

    random.seed(0)
    monkeypatch.setenv("SCALE", "1")
    mappers = sampling, lambda _, line: [(line, next(numbers))], lambda _, line: [(line, scale())]
    jobs = [*(both(mapper, total) for mapper in mappers), Job(words, gives(scale), total)]
    runs = [simulate(job, FABLE * repeats) for job in jobs]
    monkeypatch.setenv("SCALE", "2")
    for run in runs:
        assert (run.judgement.outcome, run.judgement.why) == ("cannot tell", judge.DOES_NOT_REPEAT)
        assert run.wrong == []


def test_a_job_that_has_since_begun_to_fail_does_not_need_its_combiner(monkeypatch):
    monkeypatch.setenv("DIVISOR", "1")
    run = simulate(Job(words, gives(lambda v: sum(v) / int(os.environ["DIVISOR"])), total), FABLE)
    monkeypatch.setenv("DIVISOR", "0")
    assert (run.judgement.why, run.judgement.needs_combiner) == (judge.DOES_NOT_REPEAT, False)


def test_a_job_that_needs_its_combiner():
    run = simulate(Job(words, gives(lambda v: 1 / (len(v) == 1)), total), FABLE)
    assert run.judgement.needs_combiner
    with pytest.raises(FunctionError):
        _ = run.wrong


@pytest.mark.parametrize("combiner", [total, count])
def test_a_large_run_costs_one_more_run_which_prints_nothing(combiner, capsys):
    starts = queue.Queue()  # A queue cannot be copied, so all tasks share it.

    def mapper(offset, line):
        if offset == 0:
            starts.put(print("start"))
        return words(offset, line)

    run = simulate(Job(mapper, total, combiner), FABLE * 500, Config(buffer_bytes=4096))
    assert bool(run.wrong) == (combiner is count)
    assert (starts.qsize(), capsys.readouterr().out) == (2, "start\n")


def test_two_empty_answers_prove_nothing():
    assert outcome(both(words, lambda key, values: []), FABLE) == "cannot tell"


@pytest.mark.parametrize(
    "gather",
    [list, tuple, str, ",".join, "\t".join, lambda v: {"pages": v}, lambda v: f"{len(v)}: {', '.join(v)}"],
)
def test_the_same_items_in_another_order_pass_with_a_note(gather):
    judgement = simulate(Job(text, gives(lambda v: gather(list(v))), keeps(sorted)), lines(*"abc")).judgement
    assert (judgement.outcome, judgement.why) == ("same", judge.ORDER)


@pytest.mark.parametrize("pack", [list, lambda ends: tuple(map(str, ends)), "{0[0]},{0[1]}".format])
@pytest.mark.parametrize("number", [int, lambda text: int(text) / 7])
def test_fields_that_change_places_are_not_another_order(pack, number):
    def highest(values):
        rows = (value.split(",") if isinstance(value, str) else value for value in values)
        return [max(column, key=float) for column in zip(*rows)]

    mapper = emits(lambda x: pack([x, x + 2]), number)
    job = Job(mapper, gives(lambda v: pack(highest(v))), gives(lambda v: pack(highest(v)[::-1])))
    assert outcome(job, lines(1, 3), Config()) == "different"


def test_ids_in_text_may_come_in_any_order():
    assert outcome(Job(text, gives(",".join), keeps(sorted)), lines(3, 5), Config()) == "same"


def test_a_float32_rounds_sooner():
    mapper = emits(lambda x: np.array([x, 1], "float32"), float)
    assert outcome(both(mapper, gives(sum)), lines(0.1, 0.2, 0.7, 1013.3) * 9) == "same"
    assert outcome(both(mapper, gives(lambda v: sum(v) / len(v))), [lines(1, 1), lines(1.01)]) == "different"


def test_no_call_is_blamed_for_a_tie_that_the_order_decides():
    run = simulate(both(text, gives(lambda v: max(v, key=len))), [lines("cy", "bob"), lines("ann")])
    assert run.wrong and first_loss(run, "g") is None
    run = simulate(
        both(text, gives("".join)), [lines(*"bb"), lines("b"), lines(*"abb")], Config(reduce_memory_bytes=96)
    )
    assert run.wrong and first_loss(run, "g") is None


class Plain:
    def __init__(self, total):
        self.total = total


@dataclass(slots=True, eq=False)
class Slotted:
    total: int


@pytest.mark.parametrize(
    "wrap",
    [
        lambda n: {"total": n}.values(),
        Plain,
        Slotted,
        lambda n: pd.DataFrame({"total": [n, 0], "name": ["a", "b"]}),
        lambda n: pd.Series([n, 0]),
        lambda n: np.array([[n, 0]]),
    ],
)
def test_results_are_compared_by_what_they_hold(wrap):
    job = Job(words, gives(lambda v: wrap(sum(v))), total)
    assert outcome(job, FABLE) == "same"
    assert [wrong.key for wrong in simulate(job.replace(combiner=count), FABLE, SMALL).wrong] == [
        "ran",
        "the",
    ]


def test_a_result_that_cannot_be_looked_into():
    judgement = simulate(Job(words, gives(lambda v: (n for n in v)), total), FABLE).judgement
    assert judgement.outcome == "cannot tell"
    assert "generator" in judgement.why


def test_the_first_loss_of_a_count_is_in_the_merge():
    run = simulate(Job(words, total, count), FABLE, SMALL)
    call = first_loss(run, "the")
    assert (call.phase, call.values, call.output) == ("merge", [2, 3, 1], [("the", 3)])
    assert first_loss(run, "cat") is None


def test_the_first_loss_under_a_class_a_renaming_reducer_and_many_spills():
    call = first_loss(simulate(Job(words, total, CountsAtTheEnd), FABLE, SMALL), "the")
    assert (call.phase, call.whole_run) == ("merge", True)
    shouting = Job(words, lambda key, values: [(key.upper(), sum(values))] * (sum(values) > 3), count)
    assert first_loss(simulate(shouting, FABLE, SMALL), "THE").values == [2, 3, 1]
    assert first_loss(simulate(Job(words, total, count), FABLE * 40, SMALL), "the").phase == "merge"


def test_the_first_loss_of_a_mean_is_the_first_call_that_merges_values():
    run = simulate(both(readings, mean), [lines(20), lines(2, 4), lines(1, 7)])
    assert first_loss(run, "g").task == 1
