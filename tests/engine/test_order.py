"""The user's functions are called in Hadoop's order, and the work grows with the job."""

import queue
import sys
from itertools import pairwise

import pytest
from hypothesis import given

from simulator import Config, Job, WrongType, simulate
from tests.recorded import jobs
from tests.strategies import configs, inputs


@given(inputs, configs)
def test_a_mapper_waits_at_its_yield_while_a_spill_is_combined(texts, config):
    seen = queue.Queue()  # A queue cannot be copied, so all tasks share it.

    def mapper(offset, line):
        seen.put("read")
        for word in line.split():
            yield word, 1
            seen.put("map_output")

    def combiner(word, counts):
        seen.put("combine")
        yield word, sum(counts)

    trace = simulate(Job(mapper, jobs.total, combiner), texts, config).trace
    assert list(seen.queue) == [
        event.kind for event in trace if event.kind in ("read", "map_output", "combine")
    ]


@pytest.mark.parametrize("late", [(1, "x"), (1,), (1, [2])])
def test_a_tuple_of_another_shape_is_found_far_into_a_file(late):
    job = Job(lambda offset, line: [("k", late if line == "odd" else (1, 2))], jobs.count)
    with pytest.raises(WrongType, match=r"line 9001 of input-0\.txt: 'odd'"):
        simulate(job, "a\n" * 9000 + "odd\n" + "a\n" * 50)


def python_calls(*arguments):
    calls = []
    sys.setprofile(lambda *_: calls.append(None))
    try:
        simulate(*arguments, trace=False)
    finally:
        sys.setprofile(None)
    return len(calls)


def test_empty_segments_cost_nothing():
    """Each further reducer costs as much with 600 spills as with 150."""
    job = Job(jobs.words, jobs.total)

    def cost_of_reducers(words):
        few, many = (python_calls(job, "a " * words, Config(buffer_bytes=64, reducers=n)) for n in (2, 50))
        return many - few

    assert cost_of_reducers(600) < 1.1 * cost_of_reducers(150)


def test_splits_inside_one_line_each_look_only_at_their_own_bytes():
    run = simulate(Job(jobs.words, jobs.total), "a " * 5000 + "\nb\n", Config(split_bytes=10))
    assert run.output == [("a", 5000), ("b", 1)] and len(run.spills) == 1001


def test_the_outline_numbers_every_record_once():
    trace = simulate(Job(jobs.words, jobs.total, jobs.total), "a b a\n" * 900, Config(buffer_bytes=900)).trace
    made = [event.outputs for event in trace.outline() if event.kind in ("mapped", "ran")]
    assert all(one.stop == other.start for one, other in pairwise(made))
    assert made[-1].stop == trace.record_count
