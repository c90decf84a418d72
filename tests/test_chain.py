"""A list of jobs is a chain."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Config, FunctionError, Job, SimulatorError, simulate
from simulator.teaching.examples import FABLE, total, words


def by_count(offset, line):
    yield int(line.split("\t")[1]), 1


def frequent(offset, line):
    word, times = line.split("\t")
    if int(times) > 2:
        yield word, int(times)


COUNT, HISTOGRAM = Job(words, total, total), Job(by_count, total, total)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.text("ab \n", max_size=40), st.integers(1, 3), st.integers(1, 3))
def test_a_chain_equals_its_steps_run_by_hand(text, first, second):
    text, configs = text + "\n", [Config(reducers=first), Config(reducers=second, buffer_bytes=64)]
    by_hand = simulate(HISTOGRAM, simulate(COUNT, text, configs[0]), configs[1])
    run = simulate([COUNT, HISTOGRAM], text, configs)
    assert (run.output, dict(run.counters)) == (by_hand.output, dict(by_hand.counters))
    assert run.traced and len(run.spills) == first


def test_one_config_serves_all_steps_and_a_step_with_no_reducer_is_map_only():
    run = simulate([COUNT, Job(frequent, None)], FABLE, Config(reducers=2))
    assert sorted(run.output) == [("cat", 3), ("the", 6)]
    assert (len(run.inputs), run.config.reducers) == (2, 0)


def test_an_error_names_its_step_and_ends_in_the_users_code():
    with pytest.raises(FunctionError, match=r"^Step 3 of 3 failed\. The mapper <lambda> raised") as caught:
        simulate([COUNT, HISTOGRAM, Job(lambda offset, line: 1 / 0, total)], FABLE)
    assert caught.value.problem.startswith("Step 3 of 3") and caught.traceback[-1].name == "<lambda>"


@pytest.mark.parametrize(
    ("jobs", "config", "message"),
    [
        ([], Config(), "list of jobs is empty"),
        ([COUNT, HISTOGRAM], [Config()], "2 steps and 1 config"),
        ([COUNT, by_count], Config(), "Expected a Job"),
        ([COUNT, HISTOGRAM], {"reducers": 2}, "Expected a Config"),
    ],
)
def test_what_is_no_chain_is_refused(jobs, config, message):
    with pytest.raises(SimulatorError, match=message):
        simulate(jobs, FABLE, config)
