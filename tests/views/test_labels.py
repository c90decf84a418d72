import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator.trials.answers import differences
from simulator.views.labels import label, labels_apart

scalars = st.none() | st.integers() | st.floats() | st.text("ab 1.,", max_size=60)
values = st.recursive(
    scalars,
    lambda part: st.lists(part) | st.lists(part).map(tuple) | st.dictionaries(st.text("ab"), part),
    max_leaves=12,
)


@pytest.mark.parametrize(
    ("got", "expected", "shown"),
    [
        ([3], [6], ("3", "6")),
        ([], [6, 7], ("nothing", "6, 7")),
        ([51.507329991234], [51.507322491234], ("51.50733", "51.50732")),
        ([2.5**0.5], [3**0.5], ("1.58114", "1.73205")),
        ([51.50732999], [51.50732249], ("51.50732999", "51.50732249")),
        ([[*range(20), 1, 2]], [[*range(20), 2, 1]], ("[…, 1, …]", "[…, 2, …]")),
        ([1], ["1"], ("1", "'1'")),
        ([10**30], [10**30 + 1], (str(10**30), str(10**30 + 1))),
        ([list(range(50))], [[*range(49), 99]], ("[…, 49]", "[…, 99]")),
        ([{"a" * 9: 1, "b": 2}], [{"a" * 9: 1, "b": 3}], ("{…, b: 2}", "{…, b: 3}")),
    ],
)
def test_two_sides_are_shown_where_they_differ(got, expected, shown):
    assert labels_apart(got, expected, 16) == shown


@given(st.lists(values, max_size=3), values, values, st.integers(6, 40))
def test_values_that_are_called_different_are_printed_differently(shared, one, other, width):
    for _, got, expected in differences([("k", (*shared, one))], [("k", (*shared, other))]):
        first, second = labels_apart(got, expected, width)
        assert first != second


def test_a_data_frame_is_shown_by_what_it_holds():
    assert label(pd.DataFrame({"a": [3]})) == "[(a), (0, 3)]"


@given(st.lists(st.integers(0, 999), max_size=20), st.integers(6, 30))
def test_no_number_is_cut(numbers, width):
    for item in numbers, ", ".join(map(str, numbers)):
        assert set(map(int, re.findall(r"\d+", label(item, width)))) <= set(numbers)


@pytest.mark.parametrize(
    ("number", "written"),
    [
        (13.562999999999999, "13.563"),
        (0.1 + 0.2, "0.3"),
        (10 / 3, "3.33333"),
        (1234567.89, "1234567.89"),
        (10**7 / 3, "3333333.33"),
        (1e-20 / 3, "3.33333e-21"),
    ],
)
def test_a_fraction_is_written_one_way_in_every_box(number, written):
    assert {label(item, width) for item in (number, repr(number)) for width in (16, 40, 2000)} == {written}
    assert labels_apart([number], [-1.0])[0] == written
    assert label((number, 2), 40) == f"({written}, 2)"
    assert label((number, 2), 40, exact=True) == repr((number, 2))
