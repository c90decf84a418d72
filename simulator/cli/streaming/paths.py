"""The files that a command names: its input, those that it sends to the tasks, and the player."""

import glob
import os
import re
import shutil
import sys
import tarfile
import zipfile
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...errors import SimulatorError
from ...files.saving import check_target
from ...usercode.processes import first_line

SYSTEM_FOLDERS = "bin", "etc", "usr"


def local_path(name: str) -> str:
    if re.match(r"(?!file:)\w\w+://", name):
        raise SimulatorError(
            f"{name} is not on this machine, and the simulator has no HDFS. Use a local path."
        )
    return name.removeprefix("file://").removeprefix("file:")


def _alternatives(pattern: str) -> list[str]:
    """Hadoop's patterns have {a,b}, which Python's lack."""
    if not (braces := re.fullmatch(r"(.*)\{([^{}]*)\}(.*)", pattern)):
        return [pattern]
    return [one for choice in braces[2].split(",") for one in _alternatives(braces[1] + choice + braces[3])]


def input_paths(options: Namespace, recursive: bool) -> Iterator[Path]:
    for given in options.input:
        for name in map(local_path, [given] if Path(given).exists() else re.split(r",(?![^{]*\})", given)):
            found = {Path(path) for pattern in _alternatives(name) for path in glob.glob(pattern)}
            paths = list(_visible([Path(name)] if name and Path(name).exists() else found, recursive))
            if not paths:
                raise SimulatorError(
                    f"The input {name} does not exist, or is hidden from Hadoop by a _ or . at the start "
                    f"of its name. A relative path starts from {Path.cwd()}."
                )
            yield from paths


def _visible(paths: Iterable[Path], recursive: bool) -> Iterator[Path]:
    for path in sorted(path for path in paths if not Path(os.path.abspath(path)).name.startswith(("_", "."))):
        yield from _visible(path.iterdir(), recursive) if recursive and path.is_dir() else [path]


def sent_files(options: Namespace) -> dict[str, tuple[Path, bool]]:
    """By the name that a task sees: the file, and whether it is an archive. Of two, the first counts."""
    entries = [(*entry.partition("#")[::2], False) for entry in _listed(options.files)]
    entries += [(path, "", False) for path in options.file]
    entries += [(*entry.partition("#")[::2], True) for entry in _listed(options.archives)]
    for path in [*(path for path, *_ in entries), *_listed(options.libjars)]:
        if not os.path.exists(local_path(path)):
            raise SimulatorError(f"Cannot send {path} along with the job: there is no such file.")
    return {
        os.path.basename(os.path.abspath(alias or path)): (Path(local_path(path)), is_archive)
        for path, alias, is_archive in reversed(entries)
    }


def refuse_unsent(words: Iterable[str], sent: dict[str, tuple[Path, bool]]) -> None:
    for path in of_this_machine(words):
        if not any(path.samefile(source) for source, _ in sent.values()):
            raise SimulatorError(
                f"The command names {path}, which is not sent, so a cluster's other machines will lack it. "
                f"Send it with -files {path}, and call it {path.name} in the command."
            )


def of_this_machine(words: Iterable[str]) -> Iterator[Path]:
    """The scripts and text files that are named by a full path. What is installed may be on every machine."""
    for path in (Path(word) for word in words if os.path.isabs(word) and os.path.isfile(word)):
        is_installed = path.parts[1] in SYSTEM_FOLDERS or path.is_relative_to(sys.prefix)
        if not is_installed and b"\0" not in first_line(path):
            yield path


def _listed(text: str | None) -> list[str]:
    return text.rstrip(",").split(",") if text else []


def task_folder(sent: dict[str, tuple[Path, bool]], scratch: Path) -> Path:
    """As on a cluster, it holds only links, each to a copy in a folder of its own."""
    (folder := scratch / "sent-files").mkdir()
    for number, (name, (source, is_archive)) in enumerate(sent.items()):
        (copy := scratch / str(number) / name).parent.mkdir()
        try:
            _unpack(source, copy) if is_archive else _copy(source, copy)
            copy.rename(folder / name) if sys.platform == "win32" else (folder / name).symlink_to(copy)
        except (OSError, tarfile.TarError, zipfile.BadZipFile) as error:
            reason = getattr(error, "strerror", None) or "it cannot be read whole"
            raise SimulatorError(f"Cannot send {source} along with the job: {reason}.") from None
    return folder


def _copy(source: Path, copy: Path) -> None:
    shutil.copytree(source, copy) if source.is_dir() else shutil.copyfile(source, copy)
    copy.chmod(0o700)


def _unpack(source: Path, folder: Path) -> None:
    if zipfile.is_zipfile(source):
        shutil.unpack_archive(source, folder, "zip")
    else:
        shutil.unpack_archive(source, folder, "tar", filter="tar")


def check_html(path: str, sources: Iterable[Path]) -> None:
    """Before the job runs. A script may need any file, so only a web page is ever replaced."""
    if (target := check_target(path, sources)).exists() and target.suffix.lower() not in (".html", ".htm"):
        raise SimulatorError(f"--html would replace {path}, which is not an .html file. Name another file.")
