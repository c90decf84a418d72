"""Marks answers: `Exercise` for an instructor's own, and `check` for the lessons'."""

from .exercise import Exercise
from .lessons import check

__all__ = ["Exercise", "check"]
