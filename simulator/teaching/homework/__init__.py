"""Seeded homework: a problem for each student, and the answer key and marks for a class."""

from .problems import Problem, homework

__all__ = ["Problem", "homework"]
