"""Whose file is whose, in a download from Canvas, Moodle or Blackboard, or in a folder for each student."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

from ...errors import SimulatorError

CANVAS = re.compile(r"[^_]+(?:_LATE|_late)?_(?P<student>\d+)_(?P<version>\d+)_(?P<name>.+)")
MOODLE = re.compile(r".+_(?P<student>\d+)_assignsubmission_(?:file|onlinetext)_?(?P<name>.*)")
BLACKBOARD = re.compile(r"(?P<student>.+)_attempt_(?P<version>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<name>.+))")
SENT_AGAIN = re.compile(r"-\d+(?=\.\w+$)")


class Sent(NamedTuple):
    name: str
    """As the student named it."""
    path: Path
    version: int = 0
    """Of files with one name, the latest has the highest."""


def submissions(folder: Path, wanted: Collection[str]) -> tuple[dict[str, list[Sent]], list[Path]]:
    """Each student's files, and the files that are nobody's. `wanted` are the names that were asked for."""
    entries = _visible(folder.iterdir())
    if len(entries) == 1 and entries[0].is_dir() and not MOODLE.fullmatch(entries[0].name):
        inside = _visible(entries[0].iterdir())
        if any(entry.is_dir() or _named(entry) for entry in inside):  # The download's own folder was zipped.
            return submissions(entries[0], wanted)
    named = {entry: _named(entry) for entry in entries}
    # Both an assignment's name and a username may hold an underscore. What all files share is the former.
    heads = [match["student"].split("_")[:-1] for match in named.values() if match and match.re is BLACKBOARD]
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*heads))))
    students, strays = defaultdict[str, list[Sent]](list), list[Path]()
    for entry, match in named.items():
        if entry.is_dir():
            students[match["student"] if match else entry.name] += files_in(entry)
        elif match:
            student, name = match["student"], match["name"] or ""
            if match.re is BLACKBOARD:
                student = student.split("_", shared)[-1]
            if match.re is CANVAS and name not in wanted:
                name = SENT_AGAIN.sub("", name)
            version = int(match.groupdict().get("version", "0").replace("-", ""))
            students[student] += [Sent(name, entry, version)] if name else []
        else:
            strays.append(entry)
    return dict(sorted(students.items())), strays


def files_in(folder: Path, version: int = 0) -> list[Sent]:
    """From its subfolders too: Hadoop puts all that a job sends in one folder."""
    found = []
    for entry in _visible(folder.iterdir()):
        found += files_in(entry, version) if entry.is_dir() else [Sent(entry.name, entry, version)]
    return found


def unzipped(archive: Path, folder: Path) -> Path:
    try:
        with ZipFile(archive) as opened:
            opened.extractall(folder)
    except Exception as error:  # A damaged archive can raise half a dozen kinds.
        raise SimulatorError(f"Cannot read {archive.name} as a zip file ({error}).") from None
    folder.mkdir(exist_ok=True)
    return folder


def _named(entry: Path) -> re.Match[str] | None:
    layouts = [MOODLE] if entry.is_dir() else [MOODLE, BLACKBOARD, CANVAS]
    return next(filter(None, (layout.fullmatch(entry.name) for layout in layouts)), None)


def _visible(entries: Iterable[Path]) -> list[Path]:
    """Without what a system or an editor left there, such as .DS_Store and .ipynb_checkpoints."""
    left = "__MACOSX", "__pycache__"
    return sorted(entry for entry in entries if entry.name[0] != "." and entry.name not in left)
