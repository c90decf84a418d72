"""The player: a run as an animation.

Python turns the trace into a storyboard, once. The browser only draws it.
"""

from .stops import Stop

__all__ = ["Stop"]
