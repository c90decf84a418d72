import dataclasses

import numpy as np
import pytest
from hypothesis import given

from simulator import Config, SimulatorError
from tests.strategies import configs


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("spill_percent", 80, "write 0.8"),
        *[("spill_percent", value, "fraction") for value in (0, float("nan"), "0.8", None)],
        *[("buffer_bytes", value, "16 or more") for value in (1, 192.5, "192", None)],
        ("buffer_bytes", 2**31, "2047 MiB"),
        ("sort_factor", 1, "2 or more"),
        ("reducers", True, "whole number"),
        ("disk_bytes", -1, "0 or more"),
        ("api", "mapred", '"new" or "old"'),
    ],
)
def test_a_bad_setting_is_named_with_its_fix(setting, value, words):
    with pytest.raises(SimulatorError, match=f"{setting} is .*{words}"):
        Config(**{setting: value})


def test_settings_are_frozen():
    with pytest.raises(dataclasses.FrozenInstanceError):
        Config().reducers = 2


@given(configs)
def test_the_repr_makes_the_same_config(config):
    assert eval(repr(config)) == config


def test_numpy_numbers_are_taken():
    assert (
        repr(Config(reducers=np.int64(2), spill_percent=np.float64(0.5)))
        == "Config(spill_percent=0.5, reducers=2)"
    )


def test_from_hadoop_reads_new_names_and_old():
    properties = {
        "io.sort.mb": "1",
        "mapreduce.task.io.sort.mb": 1,
        "io.sort.spill.percent": " 0.9",
        "min.num.spills.for.combine": 2,
        "mapreduce.job.reduces": 4,
        "mapred.mapper.new-api": False,
    }
    expected = Config(
        buffer_bytes=1 << 20, spill_percent=0.9, min_spills_for_combine=2, reducers=4, api="old"
    )
    assert Config.from_hadoop(properties) == expected


@pytest.mark.parametrize(
    ("properties", "words"),
    [
        ({"mapreduce.task.io.sort.mbs": 1}, "Did you mean mapreduce.task.io.sort.mb"),
        ({"mapreduce.map.output.compress": True}, "does not model"),
        ({"io.sort.mb": "100m"}, "whole number"),
        ({"io.sort.factor": 5, "mapreduce.task.io.sort.factor": 6}, "two values"),
    ],
)
def test_from_hadoop_refuses(properties, words):
    with pytest.raises(SimulatorError, match=words):
        Config.from_hadoop(properties)


def test_the_old_api_ignores_the_largest_split_size():
    properties = {"mapred.max.split.size": 30, "mapred.mapper.new-api": False}
    assert Config.from_hadoop(properties) == Config(api="old")


def test_a_buffer_of_no_megabytes_is_refused_under_the_name_that_was_typed():
    with pytest.raises(SimulatorError, match=r"^io\.sort\.mb is 0\. Make it a whole number, 1 or more\.$"):
        Config.from_hadoop({"io.sort.mb": 0})


def test_a_float_that_looks_whole_is_told_why_it_is_refused():
    with pytest.raises(SimulatorError, match="no decimal point and no e"):
        Config(buffer_bytes=1e6)
