"""Starts the scripts of coming trials on two cores. The search then finds their output remembered."""

from __future__ import annotations

import gc
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context

from ...errors import LimitExceeded
from ...job import Job
from ...usercode.commands import Command
from ...usercode.processes import stop_all
from ...usercode.signatures import METHODS
from .trials import Aspect, Tester, Trial

AT_ONCE = 2


class Ahead:
    def __init__(self, job: Job) -> None:
        # Python functions may share variables, and would gain nothing from a second thread.
        self._is_useful = all(isinstance(getattr(job, role), Command | None) for role in METHODS)
        self._pool = ThreadPoolExecutor(AT_ONCE)
        self._started: dict[Trial, Future[None]] = {}

    def __enter__(self) -> Ahead:
        # Each run changes these, and two at once may restore each other's.
        self._thresholds = gc.get_threshold()
        return self

    def __exit__(self, error: type | None, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        while wait([future for future in self._started.values() if future.running()], 0.01).not_done:
            if error:
                stop_all()
        gc.set_threshold(*self._thresholds)

    def start(self, tester: Tester, trials: Iterable[Trial]) -> Iterable[Trial]:
        """The same trials, each given once its scripts have run."""
        if not self._is_useful:
            return trials
        in_turn = list(dict.fromkeys(trials))
        for trial in in_turn:
            self._started[trial] = self._pool.submit(copy_context().run, _run, tester, trial)
        return self._when_ready(in_turn)

    def cancel(self, aspect: Aspect) -> None:
        for trial, future in self._started.items():
            if trial.aspect == aspect:
                future.cancel()

    def _when_ready(self, trials: list[Trial]) -> Iterator[Trial]:
        for trial in trials:
            self._started[trial].result()
            yield trial


def _run(tester: Tester, trial: Trial) -> None:
    with suppress(LimitExceeded):
        tester.attempts(trial)
