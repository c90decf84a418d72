import math

import numpy as np
import pytest

from simulator import Job, simulate
from simulator.trials.answers import differences
from tests.recorded import jobs


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ([("a", 1), ("b", 2)], [("b", 2), ("a", 1)]),
        ([("a", 0.1 + 0.2), ("a", 1.0)], [("a", 1.0), ("a", 0.3)]),
        ([("a", {"x": (0.1 + 0.2, 1)})], [("a", {"x": (0.3, 1)})]),
        ([("a", np.array([0.1 + 0.2, 1]))], [("a", np.array([0.3, 1]))]),
        ([(math.nan, math.nan)], [(float("nan"), float("nan"))]),
        ([("a", [9, 4])], [("a", (9, 4))]),
        ([(["k"], {1}), (["k"], None)], [(["k"], None), (["k"], {1})]),
    ],
)
def test_order_and_rounding_do_not_count(one, other):
    assert differences(one, other) == []


def test_wrong_missing_and_doubled_keys_do():
    got = [("a", 10**12), ("c", 1), ("c", 1)]
    expected = [("a", 10**12 + 1), ("b", 1), ("c", 1)]
    assert differences(got, expected) == [("a", [10**12], [10**12 + 1]), ("c", [1, 1], [1]), ("b", [], [1])]


def test_a_long_float_sum_is_not_wrong_but_a_mean_of_close_means_is():
    assert not simulate(Job(jobs.readings, jobs.total, jobs.total), ["x\t0.1\n" * 13_000] * 10).wrong
    times = ["x\t1700000000000\n" * 3, "x\t1700000000900\n"]
    assert simulate(Job(jobs.readings, jobs.mean, jobs.mean), times).wrong
