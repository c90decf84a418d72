"""Where a script's keys are cut in the wrong place: the settings that mend it, found by trying them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from ...engine.key_fields import KeyFields
from ...errors import SimulatorError
from ...job import Job
from ...usercode.commands import Command
from .. import combiner, reducers, value_order
from ..replay import Outcome, reduced
from ..sample import FEW_RECORDS
from ..tester import Tester
from ..trial import Failure

SEPARATORS, MOST_FIELDS = ",;|: ", 4
KEYS_ARE_APART = {"NO_TAB", "NO_PARTITIONER", "PARTITIONER_SPLITS_KEY"}


class KeySettings(NamedTuple):
    """A key is a line's first `fields`, and its first `partition_fields` choose the reducer, if not 0."""

    fields: int
    separator: str
    partition_fields: int = 0

    def applied_to(self, job: Job) -> Job:
        """As on the command line, where the combiner and the reducer share their settings."""
        assert isinstance(job.mapper, Command)
        cut = {"key_fields": self.fields, "separator": self.separator}
        changes = {"input_separator": self.separator} if self.separator != job.mapper.separator else {}
        changes = changes | cut if job.combiner else changes  # type: ignore[assignment]
        for role in "combiner", "reducer":
            if isinstance(command := getattr(job, role), Command):
                job = job.replace(**{role: replace(command, **changes)})  # type: ignore[arg-type]
        if self.partition_fields:
            job = job.replace(partitioner=KeyFields(f"-k1,{self.partition_fields}", self.separator).partition)
        return job.replace(mapper=replace(job.mapper, **cut))  # type: ignore[type-var]


def as_the_mapper_cuts(job: Job) -> KeySettings | None:
    """The mapper's settings, if the combiner's lines are cut in another way."""
    if not (isinstance(job.mapper, Command) and isinstance(job.combiner, Command)):
        return None
    mappers, combiners = (KeySettings(one.key_fields, one.separator) for one in (job.mapper, job.combiner))
    return None if mappers == combiners else mappers


def settings_that_mend(tester: Tester, failure: Failure, causes: Sequence[str]) -> KeySettings | None:
    """With them the job passes a quick check, and gives the answer that it gives after a shell's `sort`."""
    if not isinstance(tester.job.mapper, Command):
        return None
    trial = tester.trial("value order", tester.sample.start(FEW_RECORDS))
    records = sorted(chain(*trial.mapped(tester.job)))
    for settings in _candidates(tester, failure, causes, [f"{key}\t{value}" for key, value in records]):
        mended = Tester(settings.applied_to(tester.job), tester.files, tester.config, thorough=False)
        has_several = tester.config.reducers > 1 or failure.trial.aspect == "reducers"
        kinds = [*value_order.TRIALS, *(reducers.TRIALS if has_several else [])]
        kinds += combiner.TRIALS if tester.job.combiner else []
        with suppress(SimulatorError):
            is_as_sorted = _words(trial.outcome(mended.plain)) == _words(reduced(tester.job, records)) != []
            if is_as_sorted and not mended.failure(failure.trial) and not mended.first_failure(kinds):
                return settings
    return None


def _candidates(
    tester: Tester, failure: Failure, causes: Sequence[str], lines: list[str]
) -> Iterator[KeySettings]:
    mapper = tester.job.mapper
    assert isinstance(mapper, Command)
    own = KeySettings(mapper.key_fields, mapper.separator)
    if failure.trial.aspect == "combiner":
        yield from filter(None, [as_the_mapper_cuts(tester.job)])
    elif failure.trial.aspect == "value order":  # More of each line has to be sorted.
        most = min(
            MOST_FIELDS, 1 + max(line.replace("\t", own.separator).count(own.separator) for line in lines)
        )
        for fields in range(own.fields + 1, most + 1):
            partitions = range(fields) if tester.config.reducers > 1 else [0]
            yield from (KeySettings(fields, own.separator, first) for first in partitions)
    elif "NO_TAB" in causes:
        for separator in [mark for mark in SEPARATORS if all(mark in line for line in lines)][:2]:
            most = min(MOST_FIELDS, *(line.count(separator) for line in lines))
            yield from (KeySettings(fields, separator) for fields in range(1, most + 1))
            yield from (KeySettings(most + 1, separator, first) for first in range(1, most + 1))
    elif KEYS_ARE_APART & set(causes):
        yield from (own._replace(partition_fields=first) for first in range(own.fields - 1, 0, -1))


def _words(outcome: Outcome) -> list[list[str]]:
    """An answer's lines without their separators, which the settings may change."""
    pairs = outcome if isinstance(outcome, list) else []
    return sorted(re.findall(r"[\w.-]+", f"{key} {value}") for key, value in pairs)
