"""One start of a script: finding its program, feeding it, reading it, and making sure that it ends."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain
from pathlib import Path, PurePosixPath
from queue import Empty, Queue
from threading import Thread
from time import perf_counter
from typing import IO, Literal, NamedTuple

PYTHONS = ("python", "python3")
WORD = re.compile(r"""'([^']*)'?|"([^"]*)"?|([^ '"]+)""")
PIPE_BYTES = 1 << 20
"""So that a script can run on while its earlier output is sorted."""

STOPPED = (
    "and was stopped. Look for an endless loop. If it is only slow, allow more: "
    "-D mapreduce.task.timeout=600000, or Command(..., seconds=600)."
)

Stream = Literal["output", "errors"]
_RUNNING: set[Process] = set()


class Printed(NamedTuple):
    stream: Stream
    data: bytes


class Ended(NamedTuple):
    status: int
    unread_bytes: int


class ScriptFailed(Exception):
    """The message completes "The mapper Command(...) ..."."""


def program_and_arguments(line: str, folder: Path) -> list[str]:
    """As in Streaming, no shell is involved, and a script in the folder needs no run bit and no ./

    They are for a task's own copy of the folder. A plain `cat` needs no program, and gives none.
    """
    if sys.platform == "emscripten":
        raise ScriptFailed(
            "cannot run in a browser, which starts no programs. Install the course to run scripts."
        )
    if not folder.is_dir():
        raise ScriptFailed(f"is to run in the folder {folder}, which does not exist.")
    program, *arguments = (_from_anywhere(word, folder) for word in words_of(line))
    if (script := folder / program).is_file():
        interpreter = _interpreter(script)
        path = os.path.join(os.curdir, program) if interpreter else str(script)
        program, *arguments = chain(interpreter, [path], arguments)
    elif [program, *arguments] == ["cat"]:
        return []
    name = PurePosixPath(program).name
    if name in PYTHONS:
        if (first := "".join(arguments[:1])).endswith(".py") and not (folder / first).is_file():
            raise ScriptFailed(f"names the script {first}, which is not in {folder.absolute()}.")
        if sys.platform == "win32" or not shutil.which(program):
            return [sys.executable, *arguments]
    if not (found := shutil.which(program)):
        raise ScriptFailed(
            f"needs {program}, which is neither in {folder.absolute()} nor a program on the PATH."
        )
    return [found, *arguments]


def _from_anywhere(word: str, folder: Path) -> str:
    """The copy of a folder lies elsewhere, so a path that leads out of it would lead nowhere."""
    return str(folder / word) if word.startswith(("../", "..\\")) and (folder / word).exists() else word


def words_of(line: str) -> list[str]:
    """As in Streaming, a quotation mark ends a word, and a backslash is an ordinary character."""
    cuts = WORD.findall(line)
    if operator := next((bare for _, _, bare in cuts if bare in ("|", "<", ">", "&&")), None):
        raise ScriptFailed(
            f"has a {operator}, but Streaming uses no shell. Write: bash -c 'one {operator} other'."
        )
    if not (words := list(filter(None, map("".join, cuts)))):
        raise ScriptFailed("is empty.")
    return words


def first_line(script: Path) -> bytes:
    with script.open("rb") as file:
        return file.readline(500)


def script_in(line: str, folder: str | os.PathLike[str]) -> Path | None:
    """The first file that a command names, apart from a program such as /usr/bin/python3."""
    files = (Path(folder, word).expanduser() for word in words_of(line))
    return next((file for file in files if os.path.isfile(file) and b"\0" not in first_line(file)), None)


def _interpreter(script: Path) -> list[str]:
    line = first_line(script)
    if not line.startswith(b"#!"):
        if script.suffix == ".py":
            return [sys.executable]
        return [] if b"\0" in line or sys.platform == "win32" else ["sh"]  # As Java runs a text file.
    if b"\r" in line:
        raise ScriptFailed(
            f"has Windows line ends (CRLF), so on a cluster the #! line of {script.name} names a "
            "program that does not exist. Save the script with Unix line ends (LF)."
        )
    words = line[2:].decode(errors="replace").split()
    words = [word for word in words if word not in ("/usr/bin/env", "/bin/env", "-S")]
    if words and os.path.dirname(words[0]) and sys.platform != "win32" and not shutil.which(words[0]):
        raise ScriptFailed(
            f"cannot start: the #! line of {script.name} names the program {words[0]}, which is not there. "
            "For Python, make the script's first line: #!/usr/bin/env python3"
        )
    return words


def stop_all() -> None:
    """End every running script, whichever thread started it."""
    for process in _RUNNING.copy():
        process.kill()


class Process:
    """A thread serves each of its three pipes, so that none of them can block another."""

    def __init__(
        self, arguments: list[str], folder: Path, environment: Mapping[str, str], given: Iterable[bytes]
    ) -> None:
        # The script's end of its input stays open here too, to count what it leaves unread.
        readable, writable = os.pipe()
        self._input, sink, pipe = open(readable, "rb"), open(writable, "wb"), subprocess.PIPE  # noqa: SIM115
        try:
            self._process = process = subprocess.Popen(
                arguments,
                stdin=readable,
                stdout=pipe,
                stderr=pipe,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            with self._input, sink:
                raise ScriptFailed(f"could not be started: {error.strerror}.") from None
        _RUNNING.add(self)
        self._pieces: Queue[tuple[Stream, bytes]] = Queue(maxsize=16)
        self._stopped, self._last_read = False, 0.0
        for pair in ("output", process.stdout), ("errors", process.stderr):
            Thread(target=self._read, args=pair, daemon=True).start()
        Thread(target=self._write, args=(sink, given), daemon=True).start()

    def pieces(self, silence: float, total: float) -> Iterator[Printed | Ended]:
        """Only the time spent waiting for the script counts against the two limits, in seconds."""
        open_pipes, waited, quiet_since = 2, 0.0, perf_counter()
        while True:
            began = perf_counter()
            quiet = began - max(quiet_since, self._last_read)
            if quiet >= silence:
                raise ScriptFailed(f"had neither read nor printed for {silence:g} seconds, {STOPPED}")
            if waited >= total:
                raise ScriptFailed(f"had not ended after {total:g} seconds, {STOPPED}")
            timeout = min(silence - quiet, total - waited, 3600)
            try:
                if not open_pipes:
                    status = self._process.wait(timeout)
                    break
                stream, piece = self._pieces.get(timeout=timeout)
            except (Empty, subprocess.TimeoutExpired):
                continue
            finally:
                waited += perf_counter() - began
            if piece:
                yield Printed(stream, piece)
            else:
                open_pipes -= 1
            if stream == "output" or b"\n" in piece:
                quiet_since = perf_counter()
        yield Ended(status, sum(map(len, iter(self._input.read1, b""))))

    def kill(self) -> None:
        """End it, and whatever it has started."""
        with suppress(OSError):
            if sys.platform != "win32":
                os.killpg(self._process.pid, signal.SIGKILL)
            elif self._process.poll() is None:
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._process.pid)], capture_output=True)

    def close(self) -> None:
        self._stopped = True
        self.kill()
        _RUNNING.discard(self)
        self._process.wait()
        self._input.close()
        with suppress(Empty):  # The readers may be waiting for room.
            while True:
                self._pieces.get_nowait()

    def _write(self, pipe: IO[bytes], given: Iterable[bytes]) -> None:
        with suppress(OSError), pipe:  # The script was stopped.
            for piece in given:
                pipe.write(piece)
                self._last_read = perf_counter()

    def _read(self, stream: Stream, pipe: IO[bytes]) -> None:
        if sys.platform == "linux" and stream == "output":
            import fcntl

            with suppress(OSError):  # A user's pipe memory is limited, and an ordinary pipe will do.
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, PIPE_BYTES)
        with pipe:
            while not self._stopped and (piece := os.read(pipe.fileno(), PIPE_BYTES)):
                self._pieces.put((stream, piece))
        self._pieces.put((stream, b""))
