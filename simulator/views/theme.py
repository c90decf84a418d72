"""The colours of every view: one for each key, and those for right and wrong."""

from collections import Counter
from collections.abc import Hashable
from typing import Any
from zlib import crc32

from ..records.copies import hashable
from ..run import Run
from .labels import label

# Paul Tol's "light" scheme, made for colour-blind readers and for dark text on top of it.
COLOURS = ("#EE8866", "#77AADD", "#EEDD88", "#44BB99", "#FFAABB", "#99DDFF", "#BBCC33", "#AAAA00")
OTHER = "#DDDDDD"
"""For many keys drawn as one."""
INK = "#14181F"
"""Text on any of these colours."""
RIGHT, WRONG, PLAIN = "#009E73", "#D55E00", "#888888"
"""For edges and marks, never for text, so that they suit the light theme and the dark one."""
MARKED, NEUTRAL = f"{WRONG}44", "#4477AA38"
"""Backgrounds, which are see-through for the same reason."""

LIGHT_AND_DARK = {
    "paper": ("#ffffff", "#15181d"),
    "panel": ("#f2f4f8", "#1e232b"),
    "box": ("#ffffff", "#2a303a"),
    "edge": ("#c9cfda", "#454e5d"),
    "text": (INK, "#eef1f6"),
    "ink": (INK, INK),
    "muted": ("#505a6b", "#b4bdcc"),
    "accent": ("#1b5fc1", "#7db4ff"),
    "combine": ("#6a35c2", "#c3a2ff"),
    "wrong": ("#b03a00", "#ffa477"),
    "right": ("#0a7049", "#62d6a5"),
    "limit": ("#8f5a00", "#ffc46b"),
    "metadata": ("#7d8799", "#7f8a9d"),
    "glow": ("#fff0b8", "#554713"),
    "map": ("#dfe8f5", "#2a3850"),
    "spill": ("#f9dfb4", "#5a4520"),
    "merge": ("#ddd0f5", "#483771"),
    "shuffle": ("#c5e7ec", "#1f4a52"),
    "reduce": ("#cde9cf", "#28502f"),
}
"""For what is drawn in a browser. "muted" to "limit" are readable as text on "paper", "panel" and "box"."""


def _css_colours(dark: bool) -> str:
    properties = "".join(f"--clp-{name}:{pair[dark]};" for name, pair in LIGHT_AND_DARK.items())
    return f"{{{properties}color-scheme:{'dark' if dark else 'light'}}}"


CSS_COLOURS = f"""
.clp-themed {_css_colours(False)}
:is([data-jp-theme-light="false"], .vscode-dark, html[theme="dark"]) .clp-themed {_css_colours(True)}
@media (prefers-color-scheme: dark) {{ :is(.clp-page, .clp-report) .clp-themed {_css_colours(True)} }}
"""
"""Inside an element of the class `clp-themed`, they follow the notebook's theme."""


class KeyColours:
    """`colours[key]`, for any key at all. The commonest keys differ in colour; rarer ones share.

    They follow from the map output, so a key keeps its colour when the combiner or a setting changes.
    """

    def __init__(self, counts: Counter[Hashable]) -> None:
        self._commonest = {key: colour for (key, _), colour in zip(counts.most_common(len(COLOURS)), COLOURS)}

    def __getitem__(self, key: Any) -> str:
        # The first colour is kept for the commonest key alone, which is most often the one followed.
        shared = COLOURS[1:]
        return self._commonest.get(hashable(key)) or shared[crc32(label(key).encode()) % len(shared)]


def key_counts(run: Run) -> Counter[Hashable]:
    """How many map output records each `hashable(key)` has. With no trace, how many results."""
    return run.trace.key_counts() if run.traced else Counter(hashable(key) for key, _ in run.output)
