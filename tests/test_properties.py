"""What holds for every valid setting."""

from collections import Counter
from dataclasses import replace
from itertools import count
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import DiskFull, Job, increment_counter, simulate
from tests.recorded import jobs
from tests.strategies import configs, inputs

COMBINERS = [None, jobs.total, jobs.count, jobs.each, jobs.at_least_two, jobs.lowercased_total]


def scrambled(key, values):
    increment_counter("Combiner calls")
    yield key[::-1], sum(values)


def counted_words(offset, line):
    for word in line.split():
        increment_counter("Letters", len(word))
        yield word, 1


any_jobs = st.builds(
    Job, st.just(counted_words), st.just(jobs.total), st.sampled_from([*COMBINERS, scrambled])
)


def folded(trace):
    totals = Counter()
    for event in trace:
        totals.update(event.counts)
    return +totals


@given(inputs, configs, st.sampled_from([None, jobs.each]))
def test_no_record_is_lost_or_doubled(texts, config, combiner):
    serial = (number for number in count())  # A generator cannot be copied, so all tasks share it.

    def numbered(offset, line):
        return [(word, next(serial)) for word in line.split()]

    run = simulate(Job(numbered, jobs.each, combiner), texts, config, trace=False)
    assert [word for word, _ in sorted(run.output, key=lambda pair: pair[1])] == " ".join(texts).split()
    assert sum(spill.input_records for task in run.spills for spill in task) == len(run.output)


@given(inputs, configs)
def test_a_lawful_combiner_never_changes_the_answer(texts, config):
    run = simulate(Job(jobs.words, jobs.total, jobs.total), texts, config)
    assert sorted(run.output) == sorted(Counter(" ".join(texts).split()).items())
    assert not run.wrong


@given(any_jobs, inputs, configs)
def test_the_trace_changes_nothing_and_adds_up_to_the_counters(job, texts, config):
    traced, plain = (simulate(job, texts, config, trace=trace) for trace in (True, False))
    assert (traced.output, traced.counters) == (plain.output, plain.counters)
    assert repr(traced.spills) == repr(plain.spills)
    assert folded(traced.trace) == folded(traced.trace.outline()) == +Counter(traced.counters)


@given(any_jobs, inputs, configs)
def test_reduce_input_is_map_output_less_what_the_combiner_removed(job, texts, config):
    counters = simulate(job, texts, config, trace=False).counters
    removed = counters["Combine input records"] - counters["Combine output records"]
    assert counters["Reduce input records"] == counters["Map output records"] - removed


@settings(max_examples=40)
@given(any_jobs, inputs, configs, st.booleans())
def test_batch_boundaries_do_not_show(job, texts, config, map_only):
    config = config.replace(reducers=0) if map_only else config
    whole = simulate(job, texts, config)
    with patch("simulator.usercode.functions.LESSON_RECORDS", 0):  # The mapper runs ahead of the buffer.
        piecemeal = simulate(job, texts, config)
    assert list(piecemeal.trace) == list(whole.trace) == whole.trace[:]
    assert folded(piecemeal.trace) == +Counter(whole.counters)


@pytest.mark.slow
@settings(max_examples=400)
@given(inputs, configs)
def test_the_buffer_never_holds_more_than_fits(texts, config):
    size = config.buffer_bytes // 16 * 16
    for event in simulate(Job(jobs.words, jobs.total), texts, config).trace:
        if event.kind == "map_output":
            assert event.buffer_after <= size


@given(any_jobs, inputs, configs, st.integers(0, 600))
def test_a_disk_cap_either_changes_nothing_or_cuts_the_run_short(job, texts, config, cap):
    whole = simulate(job, texts, config)
    try:
        capped = simulate(job, texts, config.replace(disk_bytes=cap))
    except DiskFull as full:
        *before, last = full.run.trace
        assert last.kind == "out_of_disk" and last.needed_bytes > cap
        last_read = [step for step, event in enumerate(before) if event.kind == "read"][-1:]
        for step in last_read:  # The mapper may have died in that line, before it had counted all of it.
            in_full = whole.trace[step].user_counts
            assert Counter(before[step].user_counts) <= Counter(in_full)
            before[step] = replace(before[step], user_counts=in_full)
        assert before == whole.trace[: len(before)]
        assert folded(full.run.trace) == +Counter(full.run.counters)
    else:
        assert (capped.output, capped.counters) == (whole.output, whole.counters)


@pytest.mark.parametrize("text", ["", "\n", "\ufeff"])
def test_input_without_words_gives_no_output(text):
    assert simulate(Job(jobs.words, jobs.total, jobs.total), text).output == []
