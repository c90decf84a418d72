"""The lab's three inputs: the original, what is typed, and an upload. Using one keeps the others."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO
from typing import Any, NamedTuple
from zlib import crc32

from ..config import Config
from ..errors import SimulatorError
from ..files.inputs import InputFile, Inputs, load, read_stream
from ..files.table_rows import SEPARATORS, SPACES, first_row
from ..files.tables import read_table, refuse_spreadsheet
from ..job import Job
from ..limits import Limits
from ..views.labels import label, listing
from ..wording import amount
from .controls import Control, Options, as_labelled
from .recipe import MOST_SPELLED, Recipe

MOST_BOXES = 4
MOST_IN_A_BOX = 100_000
"""Characters. A browser would be slow to edit more."""
TOO_LONG = f"A box holds up to {MOST_IN_A_BOX:,} characters. Save a longer text as a file, and upload it."
TABLES = (".csv", ".tsv", ".csv.gz", ".tsv.gz")
ENCODINGS = "utf-8 cp1252 utf-16 latin-1 cp1250 cp1251 mac_roman shift_jis gb18030 big5 euc_kr"
NUMBERS: dict[str, dict[str, Any]] = {
    "from the column": {},
    'decimal="."': {"decimal": "."},
    'decimal=","': {"decimal": ","},
    "as_typed=True": {"as_typed": True},
}
SOURCES = [("Original", "original"), ("Typed", "typed")]
NO_COLUMN = [("choose…", None)]
MENUS: dict[str, Options] = {
    "read as": as_labelled(["text", "table"]),
    "encoding": as_labelled(ENCODINGS.split()),
    "separator": [("found in the file", None), *((repr(mark), mark) for mark in [*SEPARATORS, SPACES])],
    "first row": [("is a header", "header"), ("is data", "data")],
    "key column": NO_COLUMN,
    "value column": NO_COLUMN,
    "numbers": as_labelled(NUMBERS),
    "empty": as_labelled(["refuse", "skip", "keep"]),
}


class Incomplete(SimulatorError):
    """Not a mistake: the input waits for a choice."""


class Upload(NamedTuple):
    name: str
    size: int
    data: bytes
    """Empty if the size is over the limit."""


class InputPanel:
    edited = False
    """Whether the student has used it."""

    def __init__(self, inputs: Inputs, encoding: str, limits: Limits, changed: Callable[[Any], None]) -> None:
        self._given, self._encoding, self._limits, self._changed = inputs, encoding, limits, changed
        self._original = load(inputs, encoding, limits)
        items = list(inputs) if isinstance(inputs, list | tuple) else [inputs]
        texts = [item for item in items if isinstance(item, str) and len(item) <= MOST_IN_A_BOX]
        self._texts = texts if len(texts) == len(items) <= MOST_BOXES else []
        self._typed = self._texts or [""]
        self._upload: Upload | None = None
        self._loaded: tuple[InputFile, ...] | None = None
        self.controls = {"source": Control("buttons", "Use", SOURCES)}
        self.controls |= {name: Control("menu", name, options) for name, options in MENUS.items()}
        for control in self.controls.values():
            control.observe(self._stale, "value")

    def type(self, text: str, box: int = 0) -> None:
        if len(text) > MOST_IN_A_BOX:
            raise SimulatorError(TOO_LONG)
        self._typed = [text if at == box else typed for at, typed in enumerate(self._typed)]
        self._set({"source": "typed"})

    def upload(self, name: str, data: bytes, size: int | None = None) -> None:
        """Every menu starts afresh: how the last file had to be read says nothing about this one."""
        self._upload = Upload(name, len(data) if size is None else size, data)
        source = self.controls["source"]
        source.offer([*SOURCES, (label(name, 30), "upload")], source.value)
        afresh = {menu: self.controls[menu].start for menu in MENUS}
        form = "table" if name.lower().endswith(TABLES) else "text"
        self._set(afresh | {"source": "upload", "read as": form})

    def take_over(self, old: InputPanel) -> None:
        """What was typed or uploaded is kept. It stays in use unless the cell now gives another input."""
        if not old.edited:
            return
        self.edited = True
        if old._was_typed_in:
            self._typed = old._typed
        self.share_upload(old)
        if self._original == old._original:
            self.controls["source"].value = old._chosen("source")

    def share_upload(self, other: InputPanel) -> None:
        """Without an upload of its own, offer the other's, with its options."""
        if other._upload and not self._upload:
            self._upload = other._upload
            self.controls["source"].offer(other.controls["source"].options, self._chosen("source"))
            for name in MENUS:
                self.controls[name].offer(other.controls[name].options, other._chosen(name))

    def forget(self) -> None:
        self._given, self._original, self._typed, self._upload, self._loaded = "", (), [""], None, ()

    def _set(self, values: dict[str, Any]) -> None:
        """Several changes as one."""
        changed, self._changed = self._changed, lambda _: None
        for name, value in values.items():
            self.controls[name].value = value
        self._changed = changed
        self._stale()

    def _stale(self, _: object = None) -> None:
        self._loaded = None
        self._changed(self)

    def _chosen(self, name: str) -> Any:
        return self.controls[name].value

    @property
    def _was_typed_in(self) -> bool:
        return self._typed != (self._texts or [""])

    @property
    def size(self) -> int:
        """Roughly, in bytes, as far as is known before reading."""
        if self._upload and self._chosen("source") == "upload":
            return self._upload.size
        typed = self._chosen("source") == "typed"
        return sum(map(len, self._typed if typed else [file.data for file in self._original]))

    def files(self) -> tuple[InputFile, ...]:
        if self._chosen("source") == "original":
            return self._original
        if self._loaded is None:
            inputs = self._read() if self._chosen("source") == "upload" else self._lines()
            self._loaded = load(inputs, limits=self._limits)
        return self._loaded

    def _lines(self) -> list[str]:
        """With a line end, a text such as "notes.txt" is not mistaken for the name of a file."""
        return [text + "\n" if text and not text.endswith("\n") else text for text in self._typed]

    def _read(self) -> InputFile:
        assert self._upload
        name, size, data = self._upload
        self._limits.enforce("input_bytes", size, f"bytes in {name}", "Use a part of the data.")
        refuse_spreadsheet(name)
        file = read_stream(name, BytesIO(data), self._chosen("encoding"), self._limits)
        return file if self._chosen("read as") == "text" else self._two_columns(file)

    def _two_columns(self, file: InputFile) -> InputFile:
        names = first_row(file, self._chosen("separator"))
        if self._chosen("first row") == "data":
            columns: Options = [(f"{at}: {label(cell, 24)}", at) for at, cell in enumerate(names)]
        else:
            columns = [(label(name, 30), name) for name in names if name]
        for name in "key column", "value column":
            self.controls[name].offer([*NO_COLUMN, *columns], self._chosen(name))
        # No columns are chosen for the student: in a file with no header, that would drop the first row.
        if None in (self._chosen("key column"), self._chosen("value column")):
            raise Incomplete(
                f"Choose the key column and the value column of {file.name}, and say whether its first row "
                f"is a header: {listing(names, 12)}."
            )
        lines = read_table(file, **self._table_options(), limits=self._limits)
        return InputFile(f"{file.name} (two columns)", lines.encode())

    def _table_options(self) -> dict[str, Any]:
        options = {"key": self._chosen("key column"), "value": self._chosen("value column")}
        options |= {name: self._chosen(name) for name in ("separator", "empty") if self.controls[name].index}
        return options | NUMBERS[self._chosen("numbers")]

    def python(self, recipe: Recipe, job: Job, config: Config) -> str:
        if self._chosen("source") == "original":
            return recipe.code(job, recipe.inputs(self._given), config, self._encoding, self._limits)
        if self._chosen("source") == "typed" and self.size < MOST_SPELLED:
            inputs = recipe.inputs(self._lines())
        else:
            inputs = recipe.refer(self.files(), self.files()[0].name)
        if self._upload and (self._chosen("source"), self._chosen("read as")) == ("upload", "table"):
            options = self._table_options() | {"encoding": self._chosen("encoding")}
            listed = ", ".join(f"{option}={given!r}" for option, given in options.items())
            inputs += f"  # With the file beside the notebook: read_table({self._upload.name!r}, {listed})"
        return recipe.code(job, inputs, config, "utf-8", self._limits)

    def drawn(self) -> dict[str, Any]:
        source, names, about = self._chosen("source"), ["source"], ""
        texts = {"original": self._texts, "typed": self._typed, "upload": []}[source]
        locked = source == "original" and self._typed != self._texts  # An edit would replace what was typed.
        if source == "upload":
            names += MENUS if self._chosen("read as") == "table" else ["read as", "encoding"]
            about = amount(self.size, "byte")
        elif not texts:
            files = [file.name for file in self._original]
            about = f"{amount(len(files), 'file')}: {listing(files, 4, 40)}"
        elif locked:
            about = "To edit, choose Typed."
        return {
            "controls": [self.controls[name].drawn(f"input/{name}") for name in names],
            "texts": texts,
            "was_typed_in": self._was_typed_in,
            "original": crc32(b"".join(file.data[:1000] for file in self._original)),
            "locked": locked,
            "about": about,
            "most_in_a_box": MOST_IN_A_BOX,
            "too_long": TOO_LONG,
            "most_bytes": self._limits.input_bytes,
        }
