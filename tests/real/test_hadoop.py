import gzip
import os
import signal
import subprocess
import sys
import tempfile
from collections import namedtuple
from fractions import Fraction

import psutil
import pytest

from simulator import (
    Config,
    Job,
    LimitExceeded,
    Limits,
    SimulatorError,
    WrongType,
    compare,
    increment_counter,
    run_on_hadoop,
    simulate,
)
from simulator.real.jvm import HadoopFailed, HadoopStuck
from tests.real.campaign import disagreements
from tests.real.cases import Case
from tests.recorded import FABLE, NAMED, arguments, jobs

WORD_COUNT = Job(jobs.words, jobs.total, jobs.total)


@pytest.fixture
def leaves_nothing(installed, tmp_path, monkeypatch):
    """Gives the processes started since the test began. None may be left, and no temporary file either."""
    folder = tmp_path / "temporary files é"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    before = set(psutil.Process().children())

    def started():
        return set(psutil.Process().children()) - before

    yield started
    assert not started()
    assert not list(folder.iterdir())


def test_the_counting_bug_happens_on_hadoop_with_prints_and_no_socket(leaves_nothing, capfd):
    listening = []

    def chatty(key, values):
        print("combining", key)
        (java,) = leaves_nothing()
        listening.extend(s for s in java.net_connections() if s.status == psutil.CONN_LISTEN)
        yield key, len(values)

    job, inputs, config = arguments("counting-combiner-three-spills")
    run = run_on_hadoop(job.replace(combiner=chatty), inputs, config)
    assert "combining the" in capfd.readouterr().out
    assert not listening
    assert dict(run.output)["the"] == 3
    assert NAMED["counting-combiner-three-spills"]["expected"]["counters"].items() <= run.counters.items()
    assert run.spill_log.count("Finished spill") == 3
    assert "Merging 3 sorted segments" in run.spill_log
    assert "Final Counters" in run.log
    assert "Final Counters" not in run.spill_log
    table = compare({"simulator": simulate(job, inputs, config), "Hadoop": run}).counters
    assert table["simulator"].equals(table["Hadoop"])


@pytest.mark.parametrize("role", ["mapper", "combiner", "reducer", "partitioner", "grouping"])
def test_an_exception_comes_back_as_itself(hadoop, role):
    error = ZeroDivisionError("mine")

    def broken(*arguments):
        raise error

    with pytest.raises(ZeroDivisionError) as raised:
        hadoop.run(WORD_COUNT.replace(**{role: broken}), FABLE, Config(reducers=2, buffer_bytes=192))
    assert raised.value is error
    assert raised.traceback[-1].name == "broken"
    assert f"The {role} broken" in error.__notes__[0]


def test_an_interrupt_leaves_nothing(leaves_nothing):
    def interrupted(key, values):
        signal.default_int_handler(signal.SIGINT, None)  # A background job would ignore the signal itself.

    with pytest.raises(KeyboardInterrupt):
        run_on_hadoop(WORD_COUNT.replace(combiner=interrupted), FABLE)


def test_java_dying_is_reported_and_leaves_nothing(leaves_nothing):
    def ends_java(offset, line):
        leaves_nothing().pop().kill()
        yield line, 1

    with pytest.raises(HadoopFailed, match="Java ended with status -9"):
        run_on_hadoop(Job(ends_java, jobs.total), "one line\n")


def test_a_killed_kernel_leaves_nothing(installed, tmp_path):
    script = (
        "from simulator import Job, run_on_hadoop\n"
        "run_on_hadoop(Job(lambda offset, line: input('waiting\\n'), lambda key, values: []), 'a\\n')"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], env=environment, **pipes) as kernel:
        assert kernel.stdout.readline() == b"waiting\n"
        (java,) = psutil.Process(kernel.pid).children()
        assert list(tmp_path.iterdir())
        kernel.kill()
    java.wait(timeout=60)
    assert not list(tmp_path.iterdir())


def test_a_hang_in_unmodified_hadoop_is_stopped(hadoop):
    half = 2**19 - 8  # With its length and its value, two such words end on the buffer's last byte.
    text = " ".join("x" * length for length in (half, half, 600_000, 600_000))
    with pytest.raises(HadoopStuck, match="Change buffer_bytes"):
        hadoop.run(WORD_COUNT, text, Config(buffer_bytes=2**20), pinned=False)


def test_the_engines_checks_apply(hadoop):
    with pytest.raises(WrongType, match="wrong value class"):
        hadoop.run(WORD_COUNT.replace(combiner=jobs.mean), FABLE)
    with pytest.raises(LimitExceeded, match="records emitted by the mapper"):
        hadoop.run(
            Job(lambda *_: iter(lambda: ("a", 1), None), jobs.total), FABLE, limits=Limits(records=999)
        )


def test_a_counter_never_wraps_round(hadoop):
    with pytest.raises(SimulatorError, match="64 bits"):
        hadoop.run(Job(lambda *_: increment_counter("Big", 2**62) or [], jobs.total), ["a\n", "b\n"])


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ({"buffer_bytes": 192, "spill_percent": 1.0}, {}, "corrupt"),
        ({"buffer_bytes": 128, "spill_percent": 0.95}, {}, "corrupt"),
        ({"buffer_bytes": 16}, {}, "corrupt"),
        ({"spill_percent": 1.0}, {}, "corrupt"),
        ({"disk_bytes": 1000}, {}, "Leave disk_bytes out"),
        ({"buffer_bytes": 192}, {"pinned": False}, "whole MiB"),
    ],
)
def test_refused_settings(settings, options, message):
    with pytest.raises(SimulatorError, match=message):
        run_on_hadoop(WORD_COUNT, FABLE, Config(**settings), **options)


@pytest.mark.parametrize("api", ["new", "old"])
def test_folders_gzip_and_awkward_names(hadoop, tmp_path, api):
    for name in "a,b [1]*.txt", "é:%20.bz2", "_SUCCESS", "x":
        (tmp_path / name).write_text(FABLE)
    (tmp_path / "packed.GZ").write_bytes(gzip.compress(FABLE.encode() * 3))
    inputs = [tmp_path, tmp_path / "x", tmp_path / "_SUCCESS"]
    job = Job(jobs.offsets, jobs.union)
    assert not disagreements(hadoop, Case(job, inputs, Config(split_bytes=50, api=api, buffer_bytes=1024)))


@pytest.mark.parametrize("api", ["new", "old"])
@pytest.mark.parametrize("reducers", [0, 2])
@pytest.mark.parametrize("inputs", [[], ""])
def test_empty_inputs(hadoop, inputs, reducers, api):
    assert not disagreements(hadoop, Case(WORD_COUNT, inputs, Config(reducers=reducers, api=api)))


def test_named_tuples_any_output_many_counters_and_huge_settings(hadoop):
    Part = namedtuple("Part", "total count")

    def lengths(offset, line):
        for number in range(200):
            increment_counter(f"{'a long name ' * 9}{number} ")
        yield "\ud800", Part(len(line), 1)

    def mean(key, parts):
        yield [key], Fraction(sum(part.total for part in parts), sum(part.count for part in parts))

    config = Config(sort_factor=10**12, min_spills_for_combine=10**12, split_bytes=10**20)
    assert not disagreements(hadoop, Case(Job(lengths, mean), FABLE, config))
