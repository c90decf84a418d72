"""The folder in which one task's scripts run."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

MOST_FILES, MOST_BYTES = 200, 10_000_000
"""So much is copied. The rest is linked, since the source may be all of a user's home."""


class TaskFolder:
    """It starts with all that the source holds, and what is written in it does not reach the source."""

    def __init__(self, source: Path) -> None:
        entries = sorted(source.iterdir(), key=lambda entry: (os.path.isdir(entry), entry.name))
        self._scratch = TemporaryDirectory(prefix="combiner-lab-", ignore_cleanup_errors=True)
        self._root = Path(self._scratch.name).resolve()
        self.path = self._root / "task"
        self.path.mkdir()
        self._files_left, self._bytes_left = MOST_FILES, MOST_BYTES
        for entry in entries:
            with suppress(OSError):  # The script could not have read it either.
                self._add(entry)
        self._at_first = self._listing()

    def changed(self) -> list[str]:
        """The files that were written or deleted, as `write` and `read` name them."""
        return sorted({name for name, *_ in self._listing() ^ self._at_first})

    def read(self, name: str) -> bytes | None:
        return (self._root / name).read_bytes() if (self._root / name).is_file() else None

    def write(self, name: str, data: bytes | None) -> None:
        if data is not None:
            (self._root / name).parent.mkdir(parents=True, exist_ok=True)
            (self._root / name).write_bytes(data)

    def close(self) -> None:
        self._scratch.cleanup()

    def _add(self, entry: Path) -> None:
        own = self.path / entry.name
        if not self._takes(entry):
            own.symlink_to(entry) if os.name != "nt" else shutil.copy(entry, own)
            return
        # On a cluster each sent file is a link to a folder of its own, which decides what Python can import.
        copy = self._root / f"sent-{entry.name}" / entry.name if entry.is_symlink() else own
        copy.parent.mkdir(exist_ok=True)
        shutil.copytree(entry, copy, symlinks=True) if entry.is_dir() else shutil.copy2(entry, copy)
        if copy != own:
            own.symlink_to(copy)

    def _takes(self, entry: Path) -> bool:
        """Whether there is room for a copy, which is then counted."""
        files = list(islice(_inside(entry), self._files_left + 1)) if entry.is_dir() else []
        size = entry.stat().st_size + sum(file.stat(follow_symlinks=False).st_size for file in files)
        if len(files) >= self._files_left or size > self._bytes_left:
            return False
        self._files_left, self._bytes_left = self._files_left - len(files) - 1, self._bytes_left - size
        return True

    def _listing(self) -> set[tuple[str, int, int]]:
        listing, start = set(), len(str(self._root)) + 1
        for entry in _inside(self._root):
            if "__pycache__" not in entry.path:
                about = entry.stat(follow_symlinks=False)
                state = (about.st_size, about.st_mtime_ns) if entry.is_file(follow_symlinks=False) else (0, 0)
                listing.add((entry.path[start:], *state))
        return listing


def _inside(folder: str | Path) -> Iterator[os.DirEntry[str]]:
    with os.scandir(folder) as entries:
        for entry in entries:
            yield entry
            if entry.is_dir(follow_symlinks=False):
                yield from _inside(entry.path)
