"""Two faults that one run shows, though the answer may be the same with and without the combiner."""

from dataclasses import replace
from typing import Any

from ...job import Job, Pair, pass_through
from ...trials.answers import Difference, differences
from ...trials.replay import reduced, replay
from ...trials.sample import Sample
from ...usercode.commands import Command
from ...wording import brief
from .counterexample import Counterexample
from .made_up import made_up_in
from .trials import Trial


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


def forgotten_by_reducer(job: Job, sample: Sample) -> Counterexample | None:
    """The proof is a key that gets no result as the last one, and gets one when another key follows it."""
    for copies in 1, 50:  # A reducer that filters may want many.
        trial = Trial.of(sample.families[0][:1] * copies)
        records = trial.outcome(job.replace(combiner=None, reducer=pass_through, grouping=None))
        if not (isinstance(records, list) and records):
            return None
        key = records[-1][0]
        last = [record for record in records if record[0] == key]
        if reduced(job, last) != []:
            return None
        followed, got = reduced(job, with_a_key_after(last)), trial.outcome(job)
        if isinstance(followed, list) and isinstance(got, list):
            own = [pair for pair in followed if _is_part_of(pair[0], key)]
            if missing := [d for d in differences(got, own) if d.expected and not d.got]:
                case = trial.inputs, trial.config, missing, None
                return Counterexample(job, *case, "if a key follows", made_up_in(trial.files, sample))
    return None


def _is_part_of(result_key: Any, key: Any) -> bool:
    """A result may go under the first field of its key."""
    return result_key in (key, key.split("\t")[0] if isinstance(key, str) else key)


def with_whole_keys(job: Job) -> Job | None:
    """The job with as many key fields for its combiner as its mapper has, if the combiner has fewer."""
    mapper, combiner = job.mapper, job.combiner
    if (
        isinstance(mapper, Command)
        and isinstance(combiner, Command)
        and combiner.key_fields < mapper.key_fields
    ):
        return job.replace(combiner=replace(combiner, key_fields=mapper.key_fields))
    return None


def key_cut_short(job: Job, sample: Sample) -> Counterexample | None:
    """The proof is that the combiner's keys change, and do not once its lines are cut as the mapper's are."""
    if (fixed := with_whole_keys(job)) is None:
        return None
    line = sample.families[0][0]

    def keys_after(version: Job) -> set[Any]:
        outcome = replay(version.replace(reducer=pass_through, grouping=None), [sample.records[line]])
        return {key for key, _ in outcome} if isinstance(outcome, list) else set()

    given, trial = {key for key, _ in sample.records[line]}, Trial.of([line])
    if keys_after(fixed) != given or not keys_after(job) - given or not isinstance(trial.outcome(job), list):
        return None
    change = f"{brief(sorted(given))} -> {brief(sorted(keys_after(job)))}"
    evidence = [("The keys change. This input's answer survives that, but another's may not:", change)]
    case = trial.inputs, trial.config, list[Difference](), None
    return Counterexample(job, *case, "without the combiner", made_up_in(trial.files, sample), evidence)
