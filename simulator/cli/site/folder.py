"""Putting a site into the user's folder. It replaces only an earlier build's unchanged files."""

import json
import os
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from ...errors import SimulatorError
from ...files.saving import save
from ...wording import amount
from ..lessons import files_in, make_folder

CHECKSUMS = ".built-files.json"


def update(folder: Path, site: Path) -> None:
    names = files_in(site)
    refuse_to_overwrite(folder, names)
    for name in _built_and_unchanged(folder):
        (folder / name).unlink()
    # Written first, so that the next build can finish one that was stopped.
    checksums = {name.as_posix(): checksum(site / name) for name in names}
    save(folder / CHECKSUMS, json.dumps(checksums, indent=0).encode())
    for name in names:
        make_folder((folder / name).parent)
        save(folder / name, (site / name).read_bytes())


def refuse_to_overwrite(folder: Path, names: Iterable[Path]) -> None:
    built = _built_and_unchanged(folder)
    users = [str(folder / name) for name in names if os.path.lexists(folder / name) and name not in built]
    if users:
        raise SimulatorError(
            f"The site would replace {amount(len(users), 'file')} of yours: {', '.join(users[:5])}. "
            "Nothing was changed. Move your work away, or name a new folder."
        )


def checksum(path: Path) -> str:
    return sha256(path.read_bytes()).hexdigest()


def _built_and_unchanged(folder: Path) -> set[Path]:
    if not (folder / CHECKSUMS).exists():
        return set()
    checksums = json.loads((folder / CHECKSUMS).read_bytes())
    listed = (name for name in files_in(folder) if name.as_posix() in checksums)
    return {name for name in listed if checksum(folder / name) == checksums[name.as_posix()]}
