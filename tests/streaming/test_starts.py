"""Starting scripts: remembering a start, stopping from another thread, and limits on time."""

import fcntl
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import pytest

from simulator import Command, Config, Job, SimulatorError, simulate
from simulator.usercode import commands
from simulator.usercode.commands import remembering_starts
from simulator.usercode.processes import stop_all
from tests.recorded import FABLE


def shell(code, **options):
    return Job(Command(f"sh -c '{code}'", **options), None)


def test_a_start_is_remembered_whatever_the_buffer_but_not_whatever_the_reducers():
    job = shell("echo $$; echo reporter:counter:G,N,1 >&2")
    with remembering_starts() as memory:
        first = simulate(job, FABLE)
        tuned = Config(buffer_bytes=99, sort_factor=2, min_spills_for_combine=1, reduce_memory_bytes=999)
        with ThreadPoolExecutor(1) as pool:
            again = pool.submit(copy_context().run, simulate, job, FABLE, tuned).result()
        assert (again.output, again.counters["N"], memory.starts) == (first.output, 1, 1)
        assert simulate(job, FABLE, Config(reducers=2)).output != first.output
        assert simulate(job, FABLE.upper()).output != first.output
        with remembering_starts(False):
            assert simulate(job, FABLE).output != first.output
        assert memory.starts == 4
    assert simulate(job, FABLE).output != first.output


def test_a_failure_is_remembered_and_a_large_start_is_not():
    with remembering_starts() as memory:
        for _ in range(2):
            with pytest.raises(SimulatorError, match=r"exit status 3\.\noops"):
                simulate(shell("echo oops >&2; exit 3"), FABLE)
            simulate(shell("head -c 2000000 /dev/zero"), FABLE)
    assert memory.starts == 3


def test_stop_all_ends_a_script_of_another_thread(tmp_path):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(simulate, shell(f"touch {tmp_path}/began; sleep 100"), FABLE)
        while not running.done():
            time.sleep(0.02)
            if (tmp_path / "began").exists():
                stop_all()
    assert "ended by signal 9" in str(running.exception())


def test_a_script_runs_where_a_larger_pipe_is_refused(monkeypatch):
    asked = threading.Event()

    def refuse(*_):
        asked.set()
        raise PermissionError

    monkeypatch.setattr(fcntl, "fcntl", refuse)
    assert simulate(shell("cat"), "a\n").output == [("a", "")] and asked.is_set()


@pytest.mark.parametrize("code", ["sleep 100", "exec >&- 2>&-; sleep 100", "while :; do printf . >&2; done"])
def test_a_script_that_shows_no_progress_is_stopped(code):
    with pytest.raises(SimulatorError, match=r"neither read nor printed for 0\.2 seconds"):
        simulate(shell(code, seconds=0.2), FABLE)


def test_an_endless_loop_that_shows_progress_is_stopped_too(monkeypatch):
    monkeypatch.setattr(commands, "SPARE_ERROR_LINES", 1000)
    with pytest.raises(SimulatorError, match="keeps printing on standard error"):
        simulate(shell("yes reporter:status:busy >&2", seconds=600), FABLE)
    monkeypatch.setattr(commands, "SILENCES", 0.01)
    with pytest.raises(SimulatorError, match=r"had not ended after 0\.2 seconds"):
        simulate(shell("while :; do echo busy; sleep 0.05; done"), FABLE)
