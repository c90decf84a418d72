"""The simulator equals real Hadoop: counters, spill boundaries, every combiner call, and output."""

import pytest

from simulator.trials.answers import differences
from tests.recorded import CASES, replay


def same(ours, hadoops):
    """Item by item, in order."""
    return not differences(list(enumerate(ours)), list(enumerate(hadoops)), any_order=False)


@pytest.mark.parametrize("trace", [True, False])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_equals_hadoop(case, trace):
    run, hadoop = replay(case, trace=trace), case["expected"]
    ours = {name: value for name, value in run.counters.items() if name != "Input split bytes"}
    assert list(ours.items()) == list(hadoop["counters"].items())
    assert [[spill.input_records for spill in task] for task in run.spills] == hadoop["spills"]
    assert same(run.output, hadoop["output"])
    if trace:
        calls = [[c.phase, c.task, c.spill, c.key, sorted(c.values), c.output] for c in run.combines]
        assert same(calls, [list(call.values()) for call in hadoop["combines"]])
