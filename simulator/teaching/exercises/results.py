"""Compares results that no single job gave both of: a student's and a reference's, or a puzzle's."""

import ast
import re

from ...files.parts import as_text
from ...job import Pair

NUMBER = re.compile(r"-?(0|[1-9]\d{0,99})(\.\d+)?([eE][-+]?\d+)?", re.ASCII)


def as_printed(pair: Pair) -> Pair:
    """A script has only text, so its 3.50 is a function's 3.5, and its fields are a tuple."""
    key, *fields = as_text(pair).rstrip().split("\t")
    read = [ast.literal_eval(field) if NUMBER.fullmatch(field) else field for field in fields]
    return key, read[0] if len(read) == 1 else tuple(read)
