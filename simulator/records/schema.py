"""The types of a job's map output, and the check on every pair that a function emits."""

from collections.abc import Callable, Sequence
from typing import Any

from ..wording import brief
from .copies import SCALARS, snapshot
from .writables import TypeName, Unfit, Writable, added, all_short, declared, inferred, vint_bytes

_UNKNOWN = Writable()
Order = Callable[[list[Any]], list[Any]]
"""A sort order of the job's own: from keys to their ranks."""


class TypeMismatch(Exception):
    """The message completes "The mapper words ..."."""


class Sizes:
    """Of some records, in bytes."""

    def __init__(self, keys: Sequence[int] = (), values: Sequence[int] = ()) -> None:
        self.keys, self.values, self.total = keys, values, sum(keys) + sum(values)

    @property
    def in_file(self) -> int:
        """There, each key and each value follows its own length."""
        return self.total + _length_bytes(self.keys) + _length_bytes(self.values)

    def each(self) -> Sequence[int]:
        return added(self.keys, self.values)

    def each_in_file(self) -> list[int]:
        pairs = zip(self.keys, self.values)
        return [k + v + (2 if k | v < 128 else vint_bytes(k) + vint_bytes(v)) for k, v in pairs]


NO_SIZES = Sizes()


def _length_bytes(sizes: Sequence[int]) -> int:
    return len(sizes) if all_short(sizes) else sum(map(vint_bytes, sizes))


class AnyTypes:
    """For the job's final output, which no type binds."""

    def __init__(self) -> None:
        self.trusted: dict[str, type | None] = {"key": None, "value": None}
        """Items of these Python types need not be admitted one by one."""

    def admit(self, part: str, item: Any) -> Any:
        """A "key" or "value" as the job stores it, or TypeMismatch."""
        if type(item) not in SCALARS:
            return snapshot(item)
        self.trusted[part] = type(item)
        return item

    def sizes(self, keys: Sequence[Any], values: Sequence[Any]) -> Sizes:
        return NO_SIZES


class Schema(AnyTypes):
    """Types follow the job's first record, unless they are declared."""

    def __init__(
        self, key_type: TypeName | None, value_type: TypeName | None, order: Order | None = None
    ) -> None:
        super().__init__()
        self.order = order
        self.key, self.value = declared(key_type) or _UNKNOWN, declared(value_type) or _UNKNOWN

    def admit(self, part: str, item: Any) -> Any:
        writable = getattr(self, part)
        try:
            if writable is _UNKNOWN:
                setattr(self, part, writable := inferred(item))
            if not writable.mutable:
                self.trusted[part] = writable.python_type
            elif part == "key":
                raise Unfit("cannot be sorted: a key may not be a list, set, dict or array. Use a tuple.")
            return writable.admit(item)
        except Unfit as unfit:
            problem = str(unfit) or _other_type(part, writable, item)
            raise TypeMismatch(f"emitted the {part} {brief(item)}. It {problem}") from None

    def sizes(self, keys: Sequence[Any], values: Sequence[Any]) -> Sizes:
        return Sizes(self.key.sizes(keys), self.value.sizes(values))

    def ranks(self, keys: list[Any]) -> list[Any]:
        """Stand-ins that Python sorts as the job does its keys."""
        return (self.order or self.key.ranks)(keys)


def _other_type(part: str, writable: Writable, item: Any) -> str:
    try:
        name = inferred(item).name
    except Unfit as unfit:
        return str(unfit)
    fix = f"Make the mapper and the combiner emit one type of {part}, every time."
    if name.replace("float", "int") == writable.name.replace("float", "int").replace("long", "int"):
        fix += " For fractions, have the mapper emit floats: float(x)."
    elif part == "value" and name.startswith("tuple (text") and writable.name.startswith("tuple (text"):
        fix += " If the first field is a tag for values of different shapes, use lists, which may differ."
    problem = f"is {name}, but this job's {part}s are {writable.name}."
    return f'{problem} Hadoop calls this error "wrong {part} class". {fix}'
