"""Stops a run that takes too long, though it is in the middle of one of the user's functions."""

import faulthandler
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from time import perf_counter
from traceback import walk_tb
from types import CodeType
from typing import Any, NoReturn

from .runner import Runner

AGAIN_SECONDS = 0.5
"""A bare `except:` may swallow the first attempt to stop it."""
TOOL = 4
"""Of the six ids for monitoring tools, 4 is not reserved."""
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
    if sys.platform == "emscripten" and hasattr(sys, "monitoring"):
        _watch_loops(seconds, undo)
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


def _watch_loops(seconds: float, undo: ExitStack) -> None:
    """A browser has neither alarms nor threads, so there the user's loops look at the clock."""
    monitoring, deadline = vars(sys)["monitoring"], perf_counter() + seconds  # Python 3.11 lacks it.
    package = str(Path(_stop.__code__.co_filename).parents[1])

    def on_jump(code: CodeType, *offsets: int) -> Any:
        if code.co_filename.startswith(package):
            return monitoring.DISABLE
        return perf_counter() > deadline and _stop()

    if not monitoring.get_tool(TOOL):  # It stays on, since each switch undoes Python's optimisations.
        monitoring.use_tool_id(TOOL, __name__)
        monitoring.set_events(TOOL, monitoring.events.JUMP)
    earlier = monitoring.register_callback(TOOL, monitoring.events.JUMP, on_jump)
    undo.callback(monitoring.register_callback, TOOL, monitoring.events.JUMP, earlier)


def _stop(*_: object) -> NoReturn:
    raise OutOfTime
