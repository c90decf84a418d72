"""Tells the user's own code, whose variables each task copies, from libraries, which all tasks share."""

import sys
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

PACKAGE = __name__.partition(".")[0]
INSTALLED = "site-packages", "dist-packages"


def is_users(code: FunctionType | type | ModuleType) -> bool:
    """Python's own modules, installed packages and the simulator are libraries. All else is the user's."""
    if isinstance(code, FunctionType):
        return _is_users_module(code.__globals__)
    if isinstance(code, ModuleType):
        return _is_users_module(vars(code))
    if code.__module__ == "builtins":  # So is a class that `exec` made, but only that has Python methods.
        return any(isinstance(member, FunctionType) for member in vars(code).values())
    module = sys.modules.get(code.__module__)
    return module is None or _is_users_module(vars(module))


def is_ours(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == PACKAGE


def _is_users_module(variables: Mapping[str, Any]) -> bool:
    package, file = (str(variables.get(name)) for name in ("__name__", "__file__"))
    package = package.partition(".")[0]
    if package == PACKAGE or package in sys.stdlib_module_names:
        return False
    return package == "__main__" or not any(folder in file for folder in INSTALLED)
