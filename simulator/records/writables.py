"""Hadoop's types: what a key or value costs in bytes, how it hashes and how it sorts."""

import math
import struct
from array import array
from collections.abc import Iterable, Sequence
from contextlib import suppress
from operator import add, countOf
from typing import Any

from ..errors import SimulatorError
from ..wording import brief
from .copies import SCALARS, snapshot, tuple_like, unpacked

TypeName = str | tuple["TypeName", ...]
HASH_MASK = 0xFFFF_FFFF
_ONE_MORE = bytes([*range(1, 256), 0])


class Unfit(Exception):
    """An item is not of the job's type. With a message, it says what else is wrong with the item."""


def vint_bytes(number: int) -> int:
    """The size of a length in Hadoop's variable-length form: a marker byte is added from 128 up."""
    return 1 if number < 128 else 1 + (number.bit_length() + 7) // 8


def java_hash(numbers: Iterable[int], start: int = 0) -> int:
    code = start
    for number in numbers:
        code = (31 * code + number) & HASH_MASK
    return code


def all_short(sizes: Sequence[int]) -> bool:
    """Under 128, where a length takes one byte. Such sizes are mostly held as bytes, for speed."""
    return sizes.isascii() if isinstance(sizes, bytes) else max(sizes, default=0) < 128


def added(sizes: Sequence[int], others: Sequence[int]) -> Sequence[int]:
    if all_short(sizes) and all_short(others):  # No sum carries over, so all are added as one long number.
        return (int.from_bytes(sizes) + int.from_bytes(others)).to_bytes(len(sizes))
    return list(map(add, sizes, others))


class Writable:
    """The base is NullWritable: None, which costs nothing."""

    name = "None"
    python_type: type = type(None)
    size = 0
    mutable = False
    native_order = False
    """Whether Python's own == and < agree with Hadoop's."""

    def admit(self, item: Any) -> Any:
        """The item as the job stores it, or Unfit."""
        if type(item) is not self.python_type and type(item := snapshot(item)) is not self.python_type:
            raise Unfit
        return item

    def covers(self, items: Sequence[Any]) -> bool:
        """Whether all of these are of its Python type."""
        return self.mutable or countOf(map(type, items), self.python_type) == len(items)

    def sizes(self, items: Sequence[Any]) -> Sequence[int]:
        """For items of its Python type. Unfit if one needs a closer look, such as at a tuple's fields."""
        return bytes([self.size]) * len(items)

    def writes(self, item: Any) -> list[int]:
        """The pieces in which Hadoop writes the item. It looks for room before each one."""
        return [size for size in self.sizes([item]) if size]

    def hash(self, item: Any) -> int:
        return 0

    def rank(self, item: Any) -> Any:
        """A stand-in that Python sorts and groups as Hadoop does the item."""
        return item if self.native_order else 0

    def ranks(self, items: list[Any]) -> list[Any]:
        return items if self.native_order else list(map(self.rank, items))


class Boolean(Writable):
    name, python_type, size, native_order = "bool", bool, 1, True

    def hash(self, item: bool) -> int:
        return int(not item)


class Text(Writable):
    """A length, then UTF-8 bytes. Those sort as Python's strings do."""

    name, python_type, native_order = "text (str)", str, True

    def sizes(self, items: Sequence[str]) -> Sequence[int]:
        with suppress(ValueError):  # The quick way, for short ASCII texts: one byte holds each length.
            lengths = bytes(map(len, items))
            if lengths.isascii() and "".join(items).isascii():
                return lengths.translate(_ONE_MORE)
        encoded = items if all(map(str.isascii, items)) else map(_utf8, items)
        return [length + 1 if length < 128 else length + vint_bytes(length) for length in map(len, encoded)]

    def writes(self, item: str) -> list[int]:
        length = len(_utf8(item))
        return [1] * vint_bytes(length) + [length]

    def hash(self, item: str) -> int:
        return java_hash(array("b", _utf8(item)), start=1)


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Integer(Writable):
    """An int whose type was not declared: 4 bytes while it fits in them, and then 8."""

    name, python_type, native_order = "int", int, True

    def sizes(self, items: Sequence[int]) -> Sequence[int]:
        with suppress(struct.error):
            struct.Struct(f"{len(items)}i").pack(*items)
            return bytes([4]) * len(items)
        return [4 if -(2**31) <= item < 2**31 else 8 for item in items]

    def hash(self, item: int) -> int:
        return item & HASH_MASK


class DeclaredInteger(Integer):
    def __init__(self, name: str, size: int, fix: str) -> None:
        self.name, self.size, self._fix = name, size, fix
        self._bound = 1 << (8 * size - 1)

    def admit(self, item: Any) -> Any:
        item = Writable.admit(self, item)
        if not -self._bound <= item < self._bound:
            raise Unfit(f'does not fit in the {8 * self.size} bits of "{self.name}". {self._fix}')
        return item

    def sizes(self, items: Sequence[int]) -> Sequence[int]:
        if not -self._bound <= min(items, default=0) <= max(items, default=0) < self._bound:
            raise Unfit
        return Writable.sizes(self, items)


class Double(Writable):
    name, python_type, size = "float", float, 8

    def hash(self, item: float) -> int:
        return _bits(item) & HASH_MASK

    def rank(self, item: float) -> int:
        """Java puts -0.0 below 0.0, and NaN last and equal to itself."""
        bits = _bits(item)
        return bits if bits >= 0 else bits ^ (2**63 - 1)


def _bits(number: float) -> int:
    return int.from_bytes(struct.pack(">d", math.nan if math.isnan(number) else number), signed=True)


class Fields(Writable):
    """A tuple: its fields one after another."""

    python_type = tuple

    def __init__(self, fields: Sequence[Writable]) -> None:
        self.fields = fields
        self.name = f"tuple ({', '.join(field.name for field in fields)})"
        self.mutable = any(field.mutable for field in fields)
        self.native_order = all(field.native_order for field in fields)

    def admit(self, item: Any) -> Any:
        if not isinstance(item, tuple) or len(item) != len(self.fields):
            raise Unfit
        return tuple_like(item, [field.admit(part) for field, part in zip(self.fields, item)])

    def covers(self, items: Sequence[Any]) -> bool:
        return all(issubclass(kind, tuple) for kind in set(map(type, items)))

    def sizes(self, items: Sequence[tuple[Any, ...]]) -> Sequence[int]:
        totals: Sequence[int] = bytes(len(items))
        if countOf(map(len, items), len(self.fields)) < len(items):
            raise Unfit
        for position, field in enumerate(self.fields):
            if not field.covers(column := [item[position] for item in items]):
                raise Unfit
            totals = added(totals, field.sizes(column))
        return totals

    def writes(self, item: tuple[Any, ...]) -> list[int]:
        return [piece for field, part in zip(self.fields, item) for piece in field.writes(part)]

    def hash(self, item: tuple[Any, ...]) -> int:
        return java_hash([field.hash(part) for field, part in zip(self.fields, item)])

    def rank(self, item: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(field.rank(part) for field, part in zip(self.fields, item))


class Collection(Writable):
    """A list, set, dict or numpy array: a 4-byte count, then its items, each at the size of its own type."""

    mutable = True

    def __init__(self, python_type: type) -> None:
        self.name, self.python_type = python_type.__name__, python_type

    def admit(self, item: Any) -> Any:
        if not isinstance(item, (set, frozenset) if self.python_type is set else self.python_type):
            raise Unfit
        item = snapshot(item)
        self.writes(item)
        return item

    def sizes(self, items: Sequence[Any]) -> list[int]:
        return [sum(self.writes(item)) for item in items]

    def writes(self, item: Any) -> list[int]:
        parts = [*item.keys(), *item.values()] if isinstance(item, dict) else list(unpacked(item))
        if len(kinds := set(map(type, parts))) == 1 and kinds <= SCALARS:
            sizes = inferred(parts[0]).sizes(parts)
        else:
            sizes = [sum(inferred(part).writes(part)) for part in parts]
        return [4, sum(sizes)]


_INFERRED = {kind.python_type: kind for kind in (Writable(), Boolean(), Text(), Integer(), Double())}
_COLLECTIONS = {list: Collection(list), set: Collection(set), dict: Collection(dict)}
_DECLARED = {
    "text": _INFERRED[str],
    "int": DeclaredInteger("int", 4, 'Declare it as "long", or declare no type.'),
    "long": DeclaredInteger("long", 8, "Declare no type, or emit a float."),
    "double": _INFERRED[float],
}


def inferred(item: Any) -> Writable:
    """The type that follows from a first key or value."""
    if type(item) in _INFERRED:
        return _INFERRED[type(item)]
    if isinstance(item, tuple):
        return Fields([inferred(part) for part in item])
    for python_type, collection in _COLLECTIONS.items():
        if isinstance(item, (set, frozenset) if python_type is set else python_type):
            return collection
    if type(item).__name__ == "ndarray" and item.ndim:
        return Collection(type(item))
    if type(kin := snapshot(item)) in _INFERRED:
        return _INFERRED[type(kin)]
    raise Unfit(
        f"has the type {type(item).__name__}, which Hadoop cannot write. "
        "Convert it to a str, an int, a float or a tuple of those."
    )


def declared(name: TypeName | None) -> Writable | None:
    """The type that a Job's `key_type` or `value_type` names."""
    if isinstance(name, tuple):
        return Fields([declared(part) or Writable() for part in name])
    if name is not None and not (isinstance(name, str) and name in _DECLARED):
        raise SimulatorError(
            f'There is no type {brief(name)}. Use "text", "int", "long", "double" or a tuple of those.'
        )
    return None if name is None else _DECLARED[name]
