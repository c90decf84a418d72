"""Stops a run that takes too long, though it is in the middle of one of the user's functions."""

import faulthandler
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from time import perf_counter
from traceback import walk_tb
from types import FrameType
from typing import Any, NoReturn

from .runner import Runner
from .tracebacks import INTERNAL

AGAIN_SECONDS = 0.5
"""A bare `except:` may swallow the first attempt to stop it."""
MAY_EXIT = ContextVar("may end Python to stop a run", default=False)
"""Nothing else stops a single call that never returns, such as `sum(itertools.count())`."""
_SECONDS = ContextVar("seconds for each run", default=0.0)


class OutOfTime(BaseException):
    """It is no `Exception`, so that neither the user's code nor a search carries on after it."""

    @property
    def role(self) -> str:
        owners = [frame.f_locals.get("self") for frame, _ in walk_tb(self.__traceback__)]
        return next((owner.role for owner in reversed(owners) if isinstance(owner, Runner)), "job")


@contextmanager
def each_run_within(seconds: float) -> Iterator[None]:
    earlier = _SECONDS.set(seconds)
    try:
        yield
    finally:
        _SECONDS.reset(earlier)


def limited() -> ExitStack:
    """The block is one run."""
    undo = ExitStack()
    if not (seconds := _SECONDS.get()):
        return undo
    if MAY_EXIT.get():
        faulthandler.dump_traceback_later(2 * seconds + 1, exit=True, file=2)
        undo.callback(faulthandler.cancel_dump_traceback_later)
    if sys.platform == "emscripten":
        _watch_lines(seconds, undo)
    elif sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        _set_alarm(seconds, undo)
    else:
        _watch_from_a_thread(seconds, undo)
    return undo


def _set_alarm(seconds: float, undo: ExitStack) -> None:
    """Only an alarm also ends a wait, such as `time.sleep`."""
    handler = signal.signal(signal.SIGALRM, _stop)
    undo.callback(signal.signal, signal.SIGALRM, handler)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds, AGAIN_SECONDS)
    undo.callback(signal.setitimer, signal.ITIMER_REAL, *timer)


def _watch_from_a_thread(seconds: float, undo: ExitStack) -> None:
    from ctypes import c_ulong, py_object, pythonapi

    def watch(thread: int, wait: float) -> None:
        while not ended.wait(wait):
            pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(OutOfTime))
            wait = AGAIN_SECONDS

    ended = threading.Event()
    undo.callback(ended.set)
    threading.Thread(target=watch, args=(threading.get_ident(), seconds), daemon=True).start()


def _watch_lines(seconds: float, undo: ExitStack) -> None:
    """A browser has neither alarms nor threads, so there each of the user's lines looks at the clock."""
    deadline = perf_counter() + seconds

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        return on_line if perf_counter() < deadline else _stop()

    undo.callback(sys.settrace, sys.gettrace())
    sys.settrace(lambda frame, *_: None if INTERNAL.match(frame.f_globals.get("__name__", "")) else on_line)


def _stop(*_: object) -> NoReturn:
    raise OutOfTime
