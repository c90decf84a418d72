"""Does the answer depend on which keys share a reducer?"""

from collections.abc import Iterator
from itertools import cycle
from typing import Any

from ..job import Job, Pair, pass_through
from .answers import differences
from .replay import reduced
from .sample import FEW_RECORDS, THOUSANDS
from .splits import notices_cuts
from .tester import Kind, Tester, own
from .trial import Failure, Trial


def other_numbers_of_reducers(tester: Tester) -> Iterator[Trial]:
    """Keys that happen to share a reducer in this input may not in another."""
    files = tester.sample.start(THOUSANDS)
    for reducers in _numbers(tester):
        yield from _unless_short_of_keys(tester, tester.trial("reducers", files, reducers=reducers))


def several_reducers_on_a_cut_file(tester: Tester) -> Iterator[Trial]:
    """A mapper that picks some records, as for a top N, emits more keys once its file is cut."""
    files = tester.sample.start(FEW_RECORDS)
    if tester.may_cut and notices_cuts(tester, files):
        numbers = cycle([*{tester.config.reducers} - {1}, *_numbers(tester)])
        for pieces, reducers in zip((2, 3, 5, 9, 2, 3)[: tester.effort(2, 2, 6)], numbers):
            trial = tester.trial("reducers", files, pieces, reducers=reducers)
            yield from _unless_short_of_keys(tester, trial)


TRIALS: list[Kind] = [own("reducers"), other_numbers_of_reducers, several_reducers_on_a_cut_file]


def _numbers(tester: Tester) -> list[int]:
    """A function that partitions may be written for its job's number of reducers and no other."""
    asked = tester.config.reducers
    if asked > 1 and (not tester.thorough or (tester.job.partitioner and not tester.job.is_streaming)):
        return []
    return [number for number in (2, 3, 5) if number != asked][: tester.effort(1, 2 if asked == 1 else 1, 3)]


def _unless_short_of_keys(tester: Tester, trial: Trial) -> Iterator[Trial]:
    """A reducer that fails on no input is a fault only if the user's own input leaves one with none."""
    failure = tester.failure(trial)
    if not (failure and tester.config.reducers > 1 and has_idle_reducer(tester.job, failure)):
        yield trial


def has_idle_reducer(job: Job, failure: Failure) -> bool:
    """Whether a reducer has no input in this failure, and the job fails on no input."""
    if getattr(failure.got, "role", "") != "reducer" or isinstance(reduced(job, []), list):
        return False
    return not all(part.data for part in failure.trial.passed_through(job).part_files())


def forgotten_last_key(tester: Tester) -> Failure | None:
    """The proof is a key that gets no result as the last one, and gets one when another key follows it."""
    sample, job = tester.sample, tester.plain
    for family in sample.families[:1]:
        # A reducer that filters may want all of a key's lines.
        for files in (tuple(family[:1]),), sample.in_order(family), sample.start(THOUSANDS):
            trial, known = tester.trial("reducers", files), sample.with_known_mapper(job, files)
            records = trial.outcome(known.replace(reducer=pass_through, grouping=None))
            if not (isinstance(records, list) and records):
                return None
            key = records[-1][0]
            last = [record for record in records if record[0] == key]
            if reduced(job, last) != []:
                return None
            followed, got = reduced(job, with_a_key_after(last)), trial.outcome(job)
            if isinstance(followed, list) and isinstance(got, list):
                own = [pair for pair in followed if _is_part_of(pair[0], key)]
                if missing := [one for one in differences(got, own) if one.expected and not one.got]:
                    return Failure(trial, got, own, missing, "REDUCER_FORGETS_LAST_KEY")
    return None


def with_a_key_after(records: list[Pair]) -> list[Pair]:
    """Sorted records, and then the last one's value under a made-up key."""
    key, value = records[-1]
    return [*records, (_next_key(key), value)]


def _next_key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_next_key, key))
    if isinstance(key, str):
        return "\t".join(f"{field}0" for field in key.split("\t"))
    return key + 1 if type(key) in (int, float) else key


def _is_part_of(result_key: Any, key: Any) -> bool:
    """A result may go under the first field of its key."""
    return result_key in (key, key.split("\t")[0] if isinstance(key, str) else key)
