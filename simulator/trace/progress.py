"""A long run's progress bar and memory limit. Each needs its library: tqdm and psutil."""

from __future__ import annotations

import gc
import os
from contextvars import ContextVar
from functools import cache
from importlib import import_module
from time import perf_counter
from typing import Any, ClassVar

from ..limits import Limits

LOOK_SECONDS = 0.02
BAR_AFTER_SECONDS = 1.5
SPARE_SHARE = 0.1
"""Earlier runs may hold this much of the memory limit before they count against a new one."""
SHOWS_BAR = ContextVar("shows a progress bar", default=True)


class Progress:
    """Its owner calls `advance` often. A short run never gets as far as a first look."""

    left_behind: ClassVar[tuple[int, int]] = 0, 0
    """How much all the runs so far have made the process grow, and its size after the last of them."""

    def __init__(self, limits: Limits, input_bytes: int, to_need_less: str = "") -> None:
        self._limits, self._input_bytes, self._to_need_less = limits, input_bytes, to_need_less
        self._started = self._looked = perf_counter()
        self._memory_before: int | None = None
        self._earlier = 0
        self._bar: Any = None
        self.begin("Mapping", input_bytes)

    def __enter__(self) -> Progress:
        # A run makes millions of long-lived lists, which the collector would walk again and again.
        self._thresholds = gc.get_threshold()
        gc.set_threshold(2_000_000, *self._thresholds[1:])
        return self

    def __exit__(self, *_: object) -> None:
        if self._memory_before is not None:
            size = _process_size()
            Progress.left_behind = max(0, self._earlier + size - self._memory_before), size
        if self._bar is not None:
            self._bar.n = self._bar.total  # In a notebook, an unfinished bar stays behind in red.
            self._bar.close()
        gc.set_threshold(*self._thresholds)

    def begin(self, stage: str, total: int) -> None:
        self._stage, self._done, self._total = stage, 0, total

    def advance(self, amount: int = 0) -> None:
        self._done += amount
        now = perf_counter()
        if now - self._looked >= LOOK_SECONDS:
            self._looked = now
            if _library("psutil"):
                self._check_memory()
            if now - self._started >= BAR_AFTER_SECONDS and SHOWS_BAR.get() and _library("tqdm.auto"):
                self._draw()

    def _check_memory(self) -> None:
        size = _process_size()
        if self._memory_before is None:
            grown, size_then = Progress.left_behind
            self._earlier = max(0, grown - max(0, size_then - size))
            self._memory_before = size
        earlier = max(0, self._earlier - int(SPARE_SHARE * self._limits.memory_bytes))
        fix = f"Use less input, or emit fewer or smaller records.{self._to_need_less}"
        if earlier:
            fix += f" Earlier runs account for {earlier:,}: delete them, or restart the kernel."
        used = size - self._memory_before + self._input_bytes + earlier
        self._limits.enforce("memory_bytes", used, "bytes of memory in use", fix)

    def _draw(self) -> None:
        if self._bar is None:
            look = {"total": 100, "leave": False, "miniters": 0, "bar_format": "{l_bar}{bar}"}
            self._bar = _library("tqdm.auto").tqdm(desc=self._stage, **look)
        self._bar.set_description(self._stage, refresh=False)
        self._bar.update(min(100, 100 * self._done // max(self._total, 1)) - self._bar.n)


def _process_size() -> int:
    return int(_process(os.getpid()).memory_info().rss)


@cache
def _process(pid: int) -> Any:
    return _library("psutil").Process(pid)


@cache
def _library(name: str) -> Any:
    """None if it is not installed, as in a browser."""
    try:
        return import_module(name)
    except ImportError:
        return None
