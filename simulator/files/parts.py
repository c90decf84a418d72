"""A job's output as Hadoop writes it: a folder of part files, with a line for each pair."""

import gzip
import math
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any
from uuid import uuid4

from ..errors import SimulatorError
from ..records.copies import unpacked


def as_text(item: Any) -> str:
    """As Java prints it. Java has no form for a tuple, whose fields get tabs, or for a list, set or dict."""
    if isinstance(item, str):
        return item
    if isinstance(item, bool):
        return str(item).lower()
    if isinstance(item, float):
        return _java_double(item)
    if isinstance(item, tuple):
        return "\t".join(map(as_text, item))
    if isinstance(item, set | frozenset) and item:
        return f"{{{', '.join(sorted(map(repr, item)))}}}"
    return "" if item is None else str(dict(item) if isinstance(item, dict) else unpacked(item))


def _java_double(number: float) -> str:
    if not math.isfinite(number):
        return str(Decimal(number))
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, exponent = f"{Decimal(repr(number)).normalize():E}".split("E")
    return f"{digits}{'' if '.' in digits else '.0'}E{int(exponent)}"


def part_lines(pairs: Iterable[tuple[Any, Any]], separator: str) -> Iterator[bytes]:
    """A key or value of None is left out, with the separator."""
    rows = ([as_text(part) for part in pair if part is not None] for pair in pairs)
    return (f"{separator.join(row)}\n".encode(errors="replace") for row in rows if row)


def refuse_existing(folder: str | os.PathLike[str]) -> Path:
    if os.path.lexists(target := Path(folder).expanduser()):
        raise SimulatorError(
            f"The output folder {os.fspath(folder)} already exists, and Hadoop never writes into one. "
            "Name a new folder, or delete that one."
        )
    parent = next(filter(os.path.exists, target.absolute().parents))
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        problem = f"Cannot write {os.fspath(folder)}: {parent} is not a folder where you may write."
        raise SimulatorError(f"{problem} Name another place.")
    return target


def write_folder(folder: str | os.PathLike[str], parts: Mapping[str, Iterable[bytes]]) -> None:
    """The folder appears whole, or not at all."""
    target = refuse_existing(folder)
    draft = target.parent / f".{uuid4().hex}.part"
    try:
        draft.mkdir(parents=True)
        for name, lines in {**parts, "_SUCCESS": []}.items():
            with (gzip.open if name.endswith(".gz") else open)(draft / name, "wb") as file:
                file.writelines(lines)
        draft.rename(target)
    except OSError as error:
        problem = f"Cannot write {os.fspath(folder)}: {error.strerror}."
        raise SimulatorError(f"{problem} Name a place that you may write to, and that has room.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
