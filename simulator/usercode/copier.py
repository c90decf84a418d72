"""Copies the values of the user's variables, and notices when a copy has changed.

Both are done by pickling, which is many times faster than `copy.deepcopy`. The bytes never leave this Python.
"""

import copy
import pickle
import sys
import zlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import Enum
from functools import cached_property, lru_cache
from io import BytesIO
from types import BuiltinMethodType, FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any, NamedTuple

from .libraries import is_ours, is_users

PROTOCOL = 4
MOST_QUICK_BYTES = 30_000_000
"""The quick way writes a part again each time that it is referred to, which may never end."""
CACHE: Any = type(lru_cache(len))
DECORATORS = property, cached_property, MemberDescriptorType


class Fingerprint(NamedTuple):
    size: int
    checksum: int
    is_quick: bool


class Copier:
    """A copy shares the functions, classes and modules in it, and whatever cannot be copied."""

    def __init__(self) -> None:
        self.shared: dict[int, Any] = {}
        """What the values so far have shared, by id."""
        self._shared_kinds: dict[type, bool] = {}
        self._owned: dict[type, set[int]] = {}

    def frozen(self, value: Any) -> bytes:
        file = BytesIO()
        _Pickler(file, self._reduced).dump(value)
        return file.getvalue()

    def thawed(self, data: bytes) -> Any:
        return _Unpickler(data, self.shared).load()

    def can_copy(self, value: Any) -> bool:
        with suppress(Exception):
            self.thawed(self.frozen(value))
            return True
        return False

    def fingerprint(self, value: Any, quick: bool = True) -> Fingerprint | None:
        """None if the value cannot be pickled."""
        for is_quick in (True, False) if quick else (False,):
            file = _Checksum(MOST_QUICK_BYTES if is_quick else sys.maxsize)
            with suppress(Exception):
                _Pickler(file, self._reduced, is_quick).dump(value)
                return Fingerprint(file.size, file.checksum, is_quick)
        return None

    def is_shared(self, item: Any) -> bool:
        kind = type(item)
        if kind in (MethodType, BuiltinMethodType):
            return item.__self__ is None or self.is_shared(item.__self__)
        if kind is CACHE:
            return not (isinstance(item.__wrapped__, FunctionType) and is_users(item.__wrapped__))
        if kind not in self._shared_kinds:
            self._shared_kinds[kind] = _is_of_a_shared_kind(item)
        return self._shared_kinds[kind] or id(item) in self._owned_by(kind)

    def _owned_by(self, kind: type) -> set[int]:
        """A library's own objects, such as the generator behind `random.choice`."""
        if kind not in self._owned:
            variables = {} if is_users(kind) else vars(sys.modules[kind.__module__])
            self._owned[kind] = {id(value) for value in list(variables.values()) if type(value) is kind}
        return self._owned[kind]

    def _reduced(self, item: Any) -> Any:
        if item is _shared:
            return NotImplemented
        if self.is_shared(item):
            self.shared[id(item)] = item
            return _shared, (id(item),)
        if isinstance(item, CACHE):
            return _new_cache, (item.__wrapped__, item.cache_parameters(), item.cache_info().currsize)
        if type(item) is MethodType:  # Pickle would look the method up by its name.
            return MethodType, (item.__func__, item.__self__)
        return NotImplemented


def _is_of_a_shared_kind(item: Any) -> bool:
    kind = type(item)
    if kind is object or issubclass(kind, type | FunctionType | ModuleType | Enum | BaseException):
        return True
    if is_users(kind) or issubclass(kind, dict | list | set | frozenset | tuple | deque):
        return False
    if is_ours(kind) or isinstance(item, DECORATORS):
        return True
    try:
        copy.deepcopy(item)
    except Exception:  # A queue, say, is shared whole, since the lock in it cannot be copied.
        return True
    return False


def _shared(identity: int) -> Any:
    """Stands in the bytes for a look-up in `Copier.shared`."""


def _new_cache(function: FunctionType, parameters: dict[str, Any], entries: int) -> Any:
    """Python cannot copy a cache's entries. Their number is there only to change its fingerprint."""
    return lru_cache(**parameters)(function)


class _Pickler(pickle.Pickler):
    def __init__(self, file: Any, reduced: Callable[[Any], Any], quick: bool = False) -> None:
        super().__init__(file, PROTOCOL)
        self.fast, self._reduced = quick, reduced

    def reducer_override(self, item: Any) -> Any:
        return self._reduced(item)


class _Unpickler(pickle.Unpickler):
    def __init__(self, data: bytes, shared: dict[int, Any]) -> None:
        super().__init__(BytesIO(data))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        return self._shared.__getitem__ if module == __name__ else super().find_class(module, name)


class _Checksum:
    """A file that keeps only the size and the checksum of what is written to it."""

    def __init__(self, most_bytes: int) -> None:
        self.size, self.checksum, self._most_bytes = 0, 0, most_bytes

    def write(self, data: bytes) -> None:
        self.size, self.checksum = self.size + len(data), zlib.crc32(data, self.checksum)
        if self.size > self._most_bytes:
            raise OverflowError
