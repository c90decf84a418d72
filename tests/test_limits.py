import gc
import gzip
import subprocess
import sys
from itertools import count

import pytest

from simulator import Config, Job, LimitExceeded, Limits, Player, simulate
from tests.recorded import FABLE, jobs

COUNT = Job(jobs.words, jobs.total, jobs.total)


def forever(first, second):
    while True:
        yield "a", 1


@pytest.mark.parametrize(
    ("limit", "exactly"),
    [
        ("input_bytes", 67),
        ("line_bytes", 24),
        ("traced_records", 17),
        ("reducers", 3),
        ("splits", 3),
        ("fetches", 9),
    ],
)
def test_a_limit_is_inclusive_and_says_how_to_raise_it(limit, exactly):
    config = Config(reducers=3, split_bytes=30)
    assert simulate(COUNT, FABLE, config, limits=Limits(**{limit: exactly})).output
    with pytest.raises(LimitExceeded, match=rf"Limits\({limit}=.*run_on_spark"):
        simulate(COUNT, FABLE, config, limits=Limits(**{limit: exactly - 1}))


@pytest.mark.parametrize("role", ["mapper", "combiner", "reducer"])
def test_a_runaway_function_is_stopped(role):
    with pytest.raises(LimitExceeded, match=f"emitted by the {role}"):
        simulate(COUNT.replace(**{role: forever}), "a\n", trace=False, limits=Limits(records=5000))


def test_a_trace_is_refused_rather_than_cut_short():
    limits = Limits(traced_records=10)
    with pytest.raises(LimitExceeded, match="trace=False"):
        simulate(COUNT, FABLE, limits=limits)
    assert simulate(COUNT, FABLE, trace=False, limits=limits).counters["Map output records"] == 17


def test_large_values_are_stopped_by_the_memory_limit():
    job = Job(lambda offset, line: (("a", f"{n:1000000}") for n in count()), jobs.count)
    with pytest.raises(LimitExceeded, match="memory_bytes"):
        simulate(job, "a\n", limits=Limits(memory_bytes=30_000_000, traced_records=3000))


def test_a_gzip_file_is_limited_by_what_it_unpacks_to(tmp_path):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a\n" * 100_000))
    with pytest.raises(LimitExceeded, match="input_bytes"):
        simulate(COUNT, tmp_path, limits=Limits(input_bytes=10_000))


def test_only_a_long_run_shows_progress(capsys, monkeypatch):
    simulate(COUNT, FABLE)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr("simulator.trace.progress.LOOK_SECONDS", 0)
    monkeypatch.setattr("simulator.trace.progress.BAR_AFTER_SECONDS", 0)
    simulate(COUNT, FABLE)
    assert "Mapping" in capsys.readouterr().err


def test_an_interrupt_passes_through_and_leaves_nothing_changed():
    def interrupted(offset, line):
        raise KeyboardInterrupt

    thresholds = gc.get_threshold()
    with pytest.raises(KeyboardInterrupt):
        simulate(COUNT.replace(mapper=interrupted), FABLE)
    assert gc.get_threshold() == thresholds


def test_the_engine_loads_only_the_standard_library():
    code = """
import sys
before = set(sys.modules)
import simulator
print(*{name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["simulator"]


def test_runs_that_are_still_held_count_against_the_memory_limit(monkeypatch):
    run = simulate(COUNT, FABLE)
    monkeypatch.setattr("simulator.trace.progress.LOOK_SECONDS", 0)
    monkeypatch.setattr("simulator.trace.progress.Progress.left_behind", (2 * run.limits.memory_bytes, 0))
    with pytest.raises(LimitExceeded, match="Earlier runs"):
        simulate(COUNT, FABLE)
    assert Player(run).storyboard.steps[-1].title == "Cannot tell"


@pytest.mark.parametrize("most", [17, 16])
def test_a_run_that_is_dropped_or_refused_frees_its_records_at_once(most):
    class Box(dict):
        pass

    job = Job(lambda offset, line: [(word, Box()) for word in line.split()], jobs.count)
    gc.disable()
    try:
        kept = len(simulate(job, FABLE, limits=Limits(traced_records=most)).combines)
    except LimitExceeded as error:
        kept = error  # As a notebook keeps its last error.
    finally:
        alive = sum(type(item) is Box for item in gc.get_objects())
        gc.enable()
    assert alive == 0 and bool(kept) == (most == 16)
