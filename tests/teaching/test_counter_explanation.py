import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Config, Job, read_counters, simulate
from simulator.trace.events import MergeWritten
from tests.recorded import CASES, jobs, replay


def findings(**counters):
    [job] = read_counters("\n".join(f"{name}={number}" for name, number in counters.items()))
    return {topic: " ".join(f.text for f in job.findings if f.topic == topic) for topic, _ in job.findings}


def flow(emitted, combine_in, combine_out, reduced, **more):
    return findings(
        map_output_records=emitted,
        combine_input_records=combine_in,
        combine_output_records=combine_out,
        reduce_input_records=reduced,
        **more,
    )


def number_before(words, text):
    return int(re.search(rf"([\d,]+) {words}", text)[1].replace(",", ""))


def assert_true_of(run, text):
    """Hold each statement against the trace, which knows what really happened."""
    times = run.trace.times_combined
    again = sum(times[record.id] > 0 for call in run.combines for record in call.inputs)
    raw = sum(times[record.id] == 0 for call in run.combines for record in call.inputs)
    oversize = any(spill.reason == "oversize record" for spills in run.spills for spill in spills)
    maps_merged = any(len(spills) > 1 for spills in run.spills)
    written = [event for _, event in run.trace.milestones() if isinstance(event, MergeWritten)]
    reducers_merged = any(event.side == "reduce" and event.stage != "leftovers" for event in written)
    emitted = run.counters["Map output records"]

    [job] = read_counters(text)
    assert job.findings
    for topic, said in job.findings:
        assert "do not fit" not in topic
        match topic:
            case "Map only":
                assert run.config.reducers == 0 or len(job) < len(run.counters)
            case "No map output":
                assert emitted == 0
            case "Never combined":
                assert not run.combines
            case "Combined again":
                claimed = number_before("records? went", said)
                assert claimed <= again if oversize else claimed == again
            case "Combined once":
                assert again == 0 or oversize
            case "Partly combined":
                assert number_before("records? of", said) <= emitted - raw
            case "Saved" if "spared" in said:
                assert number_before("of", said) == emitted - run.counters["Reduce input records"]
            case "Saved":
                assert run.counters["Reduce input records"] >= emitted
            case "Spills" if "show that" in said:
                assert (maps_merged and "a map task" in said) or (reducers_merged and "a reducer" in said)
            case "To try" if "sort.factor" in said:
                assert reducers_merged or any(event.stage == "intermediate" for event in written)


@pytest.mark.parametrize("case", CASES[:100], ids=lambda case: case.get("name"))
def test_what_is_said_of_recorded_runs_is_true(case):
    run = replay(case)
    assert_true_of(run, str(run.counters))
    assert_true_of(run, run.counters.to_frame().to_string())


texts = st.lists(st.sampled_from(["a", "b", "c", "dd", "e" * 90]), max_size=40).map(
    lambda w: " ".join(w) + "\n"
)
configs = st.builds(
    Config,
    buffer_bytes=st.sampled_from([16, 64, 128, 256, 4096]),
    min_spills_for_combine=st.integers(1, 4),
    sort_factor=st.sampled_from([2, 10]),
    reducers=st.integers(0, 3),
    reduce_memory_bytes=st.sampled_from([100, 300, 1 << 30]),
    api=st.sampled_from(["new", "old"]),
)


def doubling(key, values):
    yield from [(key, sum(values)), (key, 0)]


@pytest.mark.slow
@settings(max_examples=300)
@given(
    st.sampled_from([None, jobs.total, jobs.each, jobs.at_least_two, doubling]),
    st.lists(texts, min_size=1, max_size=6),
    configs,
    st.booleans(),
    st.sets(st.integers(3, 14), max_size=3),
)
def test_what_is_said_of_any_run_is_true_even_with_rows_missing(combiner, inputs, config, by_side, missing):
    run = simulate(Job(jobs.words, jobs.total, combiner), inputs, config)
    text = run.counters.to_frame().to_string() if by_side else str(run.counters)
    assert_true_of(run, "\n".join(line for at, line in enumerate(text.split("\n")) if at not in missing))


def test_twice_the_map_output_is_normal():
    said = flow(100, 0, 0, 100, spilled_records=200, reduce_input_groups=90)
    assert "does not mean that memory ran out" in said["Spills"]
    assert "no setting" in said["To try"]


def test_a_combiner_is_suggested_when_keys_repeat_and_questioned_when_it_saves_little():
    assert "25.0 values" in flow(100, 0, 0, 100, spilled_records=200, reduce_input_groups=4)["To try"]
    assert "without its combiner" in flow(100, 100, 99, 99, spilled_records=198)["To try"]


@pytest.mark.slow
def test_the_buffer_that_it_suggests_is_enough():
    job, text = Job(jobs.words, jobs.total), "ab cd ef gh\n" * 25_000

    def run(mib):
        return simulate(job, [text, text], Config(buffer_bytes=mib << 20), trace=False)

    needed = number_before("MiB", repr(read_counters(f"{run(1).counters}\n\t\tLaunched map tasks=2")))
    assert [len(spills) for spills in run(needed).spills] == [1, 1]
    assert [len(spills) for spills in run(needed - 1).spills] == [2, 2]


@pytest.mark.parametrize(
    "counters",
    [(100, 120, 30, 11), (100, 0, 5, 105), (-5, 0, 0, -5)],
)
def test_numbers_that_contradict_each_other_are_not_explained(counters):
    assert list(flow(*counters, spilled_records=500)) == ["These numbers do not fit together"]


def test_a_partial_dump_says_what_is_missing():
    said = findings(map_output_records=9, combine_input_records=15)
    assert list(said) == ["Combined again", "Missing"]
    assert "Combine output records, Reduce input records, Spilled Records" in said["Missing"]
    assert list(findings(combine_input_records=0)) == ["Missing"]


def test_a_share_is_never_rounded_to_everything():
    assert "over 99.9%" in flow(10**6, 10**6, 1, 1)["Saved"]


def test_it_displays_with_its_explanation():
    dump = read_counters(f"{replay('counting-combiner-three-spills').counters}\n" * 2)
    for shown in repr(dump), dump._repr_html_():
        assert "Job 2 of 2" in shown
        assert "13 records went into the combiner again" in shown
    assert "13 records" in dump[0]._repr_html_()


def test_a_combiner_or_reducer_that_emits_nothing_comes_first():
    assert list(flow(100, 100, 0, 0, spilled_records=0)) == ["The combiner left nothing"]
    assert next(iter(flow(100, 100, 9, 9, reduce_output_records=0))) == "No output"


def spilling(records=80_000_000, **more):
    return flow(records, 0, 0, records, spilled_records=3 * records, map_output_bytes=20 * records, **more)


@pytest.mark.parametrize(
    "tasks",
    [
        {"total_launched_maps": 8},
        {"total_launched_maps": 11, "num_killed_maps": 2, "num_failed_maps": 1},
        {"total_launched_maps": 8, "num_killed_maps": 1, "total_launched_reduces": 2, "shuffled_maps": 16},
    ],
)
def test_the_buffer_is_sized_for_finished_maps_and_comes_with_the_memory_for_it(tasks):
    said = spilling(**tasks)["To try"]  # (20 + 16) * 80,000,000 / 8 / 0.8 bytes
    assert "430 MiB" in said and "mapreduce.map.memory.mb" in said and "-Xmx" in said


def test_no_larger_buffer_where_it_would_not_help_or_cannot_be_had():
    assert "no setting" in flow(8_000_000, 8_000_040, 50, 10, spilled_records=60)["To try"]
    for said in spilling(total_launched_maps=500), spilling(4), spilling(total_launched_maps=1):
        assert "larger" not in said["To try"]
    assert "Smaller splits" in said["To try"]


def test_the_sort_factor_is_suggested_past_one_merge():
    assert "sort.factor" in flow(100, 0, 0, 100, spilled_records=400)["To try"]
    assert "sort.factor" not in flow(100, 0, 0, 100, spilled_records=300)["To try"]


def test_hadoop_1_gets_its_own_settings():
    said = spilling(total_launched_maps=8, slots_millis_maps=1)["To try"]
    assert "larger io.sort.mb" in said and "io.sort.record.percent at 0.44" in said
    assert "mapred.child.java.opts" in said and "mapreduce." not in said
