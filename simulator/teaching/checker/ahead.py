"""Starts the scripts of coming trials on two cores. The search then finds their output remembered."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from ...errors import LimitExceeded
from ...job import Job
from ...usercode.commands import Command
from ...usercode.processes import stop_all
from ...usercode.signatures import METHODS
from .trials import Aspect, Tester, Trial

T = TypeVar("T")

AT_ONCE = 2


class Ahead:
    def __init__(self, job: Job) -> None:
        # Python functions may share variables, and would gain nothing from a second thread.
        self._is_useful = all(isinstance(getattr(job, role), Command | None) for role in METHODS)
        self._pool = ThreadPoolExecutor(AT_ONCE)
        self._started: list[tuple[Aspect | None, Future[Any]]] = []

    def __enter__(self) -> Ahead:
        # Each run changes these, and two at once may restore each other's.
        self._thresholds = gc.get_threshold()
        return self

    def __exit__(self, error: type | None, *_: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        while wait([future for _, future in self._started if future.running()], 0.01).not_done:
            if error:
                stop_all()
        gc.set_threshold(*self._thresholds)

    def call(self, function: Callable[[], T], aspect: Aspect | None = None) -> Callable[[], T]:
        """A function that gives the same result, but may have begun its work already."""
        if not self._is_useful:
            return function
        future = self._pool.submit(copy_context().run, function)
        self._started.append((aspect, future))
        return future.result

    def start(self, tester: Tester, trials: Iterable[Trial]) -> Iterable[Trial]:
        """The same trials, each given once its scripts have run."""
        if not self._is_useful:
            return trials
        started = [self.call(partial(_run, tester, trial), trial.aspect) for trial in dict.fromkeys(trials)]
        return (when_ready() for when_ready in started)

    def cancel(self, aspect: Aspect) -> None:
        for own, future in self._started:
            if own == aspect:
                future.cancel()


def _run(tester: Tester, trial: Trial) -> Trial:
    with suppress(LimitExceeded):
        tester.attempts(trial)
    return trial
