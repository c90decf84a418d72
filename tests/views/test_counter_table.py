import math
import re
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import Config, Job, explain_counters, increment_counter, simulate
from simulator.counters import FRAMEWORK
from simulator.teaching.examples import at_least_three, count, total, words
from simulator.views.counter_table import MEANINGS
from tests.recorded import CASES, replay
from tests.views.shown import Shown, stopped_run


def first_number(text):
    return float(re.match(r"[\d,.]+(e-\d+)?", text)[0].replace(",", ""))


def worked_out(left):
    if "×" in left:
        return math.prod(map(first_number, left.split(" × ")))
    _, *parts = re.split(r" ([+−]) ", " + " + left)
    return sum(first_number(term) * (1 if sign == "+" else -1) for sign, term in zip(parts[::2], parts[1::2]))


def term(arithmetic, words):
    found = re.search(rf"([\d,]+) (more )?{words}", arithmetic)
    return first_number(found[1]) if found else 0


def check_arithmetic(run):
    table = explain_counters(run).table
    for name, total_, text in zip(table.index, table["total"], table["arithmetic"]):
        left, *right = re.split(" [=≈] ", text)
        assert first_number(right[0] if right else left) == total_, name
        if right:
            assert worked_out(left) == pytest.approx(total_, rel=0.006 if "≈" in text else 0), name

    # The terms that are found by subtraction must be what the trace shows.
    seen = Counter()
    for event in run.trace:
        for name, amount in event.counts.items():
            seen[name, getattr(event, "phase", event.kind if event.side == "map" else "reduce")] += amount
        if event.kind == "map_done":
            seen["records"] += sum(segment.records for segment in event.segments)
    said = table["arithmetic"]
    if run.config.reducers:
        for name in "Combine input records", "Combine output records":
            for phase, place in ("spill", "spills"), ("merge", "the merge"), ("shuffle", "the shuffle"):
                assert term(said[name], f"in {place}") == seen[name, phase]
        assert term(said["Spilled Records"], "written by merges") == seen["Spilled Records", "merge_written"]
        assert term(said["Spilled Records"], "read by reduce") == seen["Spilled Records", "reduce"]
        if run.job.combiner:
            assert term(said["Map output materialized bytes"], "record") == seen["records"]


@pytest.mark.slow
def test_the_arithmetic_is_true_of_every_recorded_run():
    for case in CASES[:180]:
        check_arithmetic(replay(case))


@given(
    st.sampled_from([None, count, total, at_least_three]),
    st.lists(
        st.lists(st.sampled_from(["a ", "b ", "é ", "\n", "x" * 140]), max_size=30).map("".join), max_size=4
    ),
    st.builds(
        Config,
        buffer_bytes=st.integers(16, 400),
        min_spills_for_combine=st.integers(0, 4),
        sort_factor=st.integers(2, 4),
        reducers=st.integers(0, 3),
        reduce_memory_bytes=st.integers(3, 400),
        api=st.sampled_from(["new", "old"]),
    ),
)
def test_the_arithmetic_is_true_of_any_run_with_a_trace_or_without(combiner, texts, config):
    job = Job(words, total, combiner)
    run = simulate(job, texts, config)
    check_arithmetic(run)
    assert explain_counters(simulate(job, texts, config, trace=False)).table.equals(
        explain_counters(run).table
    )


def test_lesson_one():
    said = explain_counters(replay("counting-combiner-three-spills")).table["arithmetic"]
    assert said["Combine input records"] == "17 in spills + 13 more in the merge = 30"
    assert said["Reduce input records"] == "17 from the mapper − 30 into the combiner + 21 out of it = 8"


def test_every_counter_has_a_meaning_and_some_can_be_picked():
    assert tuple(MEANINGS) == FRAMEWORK
    shown = Shown(explain_counters(replay("max-sales-without-combiner"), "Spilled Records"))
    assert list(shown.rows) == ["Counter", f"Spilled Records\n{MEANINGS['Spilled Records']}"]
    assert list(shown.rows.values())[1][:3] == ["21", "21", "42"]


def test_user_counters_stay_text_and_do_not_flood_the_page():
    def mapper(offset, line):
        increment_counter(f"<i>{line}")
        yield line, 1

    shown = Shown(explain_counters(simulate(Job(mapper, total), "".join(f"{n}\n" for n in range(100)))))
    assert "<i>0" in shown.text
    assert "65 more counters not shown" in shown.text


def test_a_stopped_run_claims_no_arithmetic():
    explained = explain_counters(stopped_run())
    assert set(explained.table["arithmetic"]) == {""}
    assert "full disk" in Shown(explained).text
