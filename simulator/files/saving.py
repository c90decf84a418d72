"""Writing a file so that nothing is lost, and nothing becomes more public."""

import os
import shutil
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from ..errors import SimulatorError
from .inputs import InputFile


class SaveFailed(SimulatorError, OSError):
    """An export could not be written."""


def save(path: str | os.PathLike[str], data: bytes, inputs: Iterable[InputFile] = ()) -> None:
    """Write `data`, which was made from `inputs`. A failure leaves any earlier file whole."""
    sources = [file.path for file in inputs if file.path and os.path.exists(file.path)]
    target = check_target(path, sources)
    draft = target.parent / f".{uuid4().hex}.part"
    try:
        replacing = target.exists()
        mode = 0o600 if replacing else _new_mode(sources)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
                if replacing:
                    _copy_access(target, draft)
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SaveFailed(
            f"Cannot write {os.fspath(path)}: {error.strerror}. Any earlier file is unchanged. "
            "Name a file in a folder that exists and has room."
        ) from error


def check_target(path: str | os.PathLike[str], sources: Iterable[Path]) -> Path:
    """The file that `save` would write, unless it must refuse."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    if not os.path.isdir(target.parent):
        raise SaveFailed(f"Cannot write {os.fspath(path)}: its folder does not exist. Make the folder first.")
    if not os.access(target.parent, os.W_OK):
        reason = "is in a folder that you may not write to"
    elif not os.path.exists(target):
        return target
    elif any(map(target.samefile, sources)):
        reason = "is an input, and would be lost"
    elif not target.is_file():
        reason = "is not an ordinary file"
    elif not os.access(target, os.W_OK):
        reason = "is read-only"
    else:
        return target
    raise SaveFailed(f"Cannot write {os.fspath(path)}: it {reason}. Name another file.")


def _new_mode(sources: list[Path]) -> int:
    """What is made from a private input shows that input, so it is private too."""
    modes = [source.stat().st_mode for source in sources]
    hidden = sum(bits for bits in (0o060, 0o006) if any(not mode & bits for mode in modes))
    return 0o666 - hidden


def _copy_access(earlier: Path, draft: Path) -> None:
    wanted = earlier.stat()
    if hasattr(os, "chown"):  # Not on Windows.
        with suppress(OSError):  # Only root may give a file away, and only a member may set its group.
            os.chown(draft, -1, wanted.st_gid)
            os.chown(draft, wanted.st_uid, -1)
    with suppress(OSError):  # Some drives have no modes.
        shutil.copystat(earlier, draft)  # With any access control list.
        os.utime(draft)
        if draft.stat().st_gid != wanted.st_gid:
            draft.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)
