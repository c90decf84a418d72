"""Finds which `yield` emitted each record by running the job again, so that the first run pays nothing."""

import random
from collections.abc import Sequence

from ...errors import DiskFull
from ...records.copies import hashable
from ...run import Run
from ...simulation import simulate
from ...trials.replay import quietly
from ...usercode.functions import EMITTING_LINES
from ...usercode.isolation import under

Method = tuple[str, str]
"""A role, and "map", "reduce" or "cleanup"."""


def lines_that_emit(run: Run, methods: Sequence[Method]) -> dict[Method, list[int]]:
    """For each method, a line's number for each record. Empty unless every record comes out again."""
    if run.job.is_streaming:  # Starting the scripts again would be slow.
        return {}
    lines: dict[Method, list[int]] = {method: [] for method in methods}
    random_state, earlier = random.getstate(), EMITTING_LINES.set(lines)
    try:
        with quietly(), under(stand_ins={"open": None}):  # So that no file is written twice.
            again = run.variables.during(lambda: simulate(run.job, run.inputs, run.config, limits=run.limits))
    except DiskFull as full:
        again = full.run
    except Exception:  # The job has failed, perhaps for want of `open`.
        return {}
    finally:
        EMITTING_LINES.reset(earlier)
        random.setstate(random_state)
    return lines if _records(again) == _records(run) else {}


def _records(run: Run) -> object:
    records = run.trace.records(range(run.trace.record_count))
    return hashable([records.keys, records.values])
