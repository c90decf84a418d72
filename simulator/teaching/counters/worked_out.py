"""A column of differences or ratios is no run. Its numbers show that, whatever its heading says."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import permutations

from .rows import whole_number

Cells = Mapping[str, str]
"""One column's cells, by counter."""
RATIOS: list[Callable[[int, int], float]] = [
    lambda a, b: a / b,
    lambda a, b: 100 * a / b,
    lambda a, b: 100 * abs(a - b) / b,
]


def is_worked_out(cells: Cells, runs: Sequence[Cells]) -> bool:
    """From two of the runs to its left. A copy of a run is a run, and one row may fit a ratio by chance."""
    if len(runs) < 2 or cells in runs:
        return False
    shown = {name: cell.lstrip("+-−") for name, cell in cells.items() if re.search(r"\d", cell)}
    numbers = [[whole_number(run.get(name, "")) or 0 for name in shown] for run in runs]
    for first, second in permutations(numbers, 2):
        rows = list(zip(first, second, shown.values()))
        if all(whole_number(cell) == a + b for a, b, cell in rows):
            return False  # The total of the map and reduce sides, where each counter is on one side only.
        if all(whole_number(cell) == abs(a - b) for a, b, cell in rows):
            return True
        divisible = [(a, b, cell) for a, b, cell in rows if b]
        for ratio in RATIOS if len(divisible) > 1 else []:
            if all(_rounds_to(ratio(a, b), cell) for a, b, cell in divisible):
                return True
    return False


def _rounds_to(number: float, cell: str) -> bool:
    digits = re.fullmatch(r"\d+(?:[.,](\d+))?", cell)
    return bool(digits and abs(number - float(cell.replace(",", "."))) <= 0.5001 / 10 ** len(digits[1] or ""))
