"""A run is stopped in the middle of the user's function, with an alarm or without."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from simulator import Job, simulate
from simulator.teaching.examples import total, words
from simulator.usercode.time_limit import OutOfTime, each_run_within


def stuck(key, values):
    while True:
        pass


def stuck_on_one_line(key, values):
    while True: pass  # fmt: skip  # noqa: E701


def swallows_errors(key, values):
    values = iter(values)
    while True:
        try:
            next(values)
        except Exception:
            continue


def within(seconds, job):
    with each_run_within(seconds):
        return simulate(job, "a b a\n").output


def in_a_thread(*arguments):
    with ThreadPoolExecutor() as pool:
        return pool.submit(within, *arguments).result()


@pytest.mark.parametrize("run", [within, in_a_thread])
@pytest.mark.parametrize("reducer", [stuck, stuck_on_one_line, swallows_errors])
def test_an_endless_loop_is_stopped_and_its_role_is_named(run, reducer):
    with pytest.raises(OutOfTime) as stopped:
        run(0.2, Job(words, reducer))
    assert stopped.value.role == "reducer"


def test_a_wait_is_stopped():
    with pytest.raises(OutOfTime):
        within(0.2, Job(lambda offset, line: time.sleep(600), total))


@pytest.mark.parametrize("run", [within, in_a_thread])
def test_a_run_that_ends_in_time_leaves_nothing_behind(run):
    before = signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)
    assert run(60, Job(words, total)) == [("a", 2), ("b", 1)]
    assert (signal.getsignal(signal.SIGALRM), signal.getitimer(signal.ITIMER_REAL)) == before
