"""From a failure to its counterexample, with what a student must see to understand it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from ...errors import FunctionError
from ...job import variables_of
from ...records.copies import hashable
from ...trace.events import Combine
from ...trials.loss import first_loss
from ...trials.made_up import made_up_in
from ...trials.search import Fault
from ...trials.tester import Tester
from ...trials.trial import NEVER, NO_ROOM, Failure, Trial
from ...wording import amount, brief
from .counterexample import SHOWN_KEYS, SHOWN_LINES, Counterexample, Section

PLAIN_RUNS = {
    "repeats": "in another run",
    "shared state": "if all the tasks were one program",
    "REDUCER_FORGETS_LAST_KEY": "if a key follows",
    "splits": "when no file is cut",
    "value order": "with its values in another order",
    "reducers": "with one reducer",
    "combiner": "without the combiner",
}
PLAIN_CONDITIONS: dict[str, dict[str, object]] = {
    "repeats": {"attempt": 1},
    "shared state": {"one_program": True},
}


def counterexample_of(tester: Tester, fault: Fault) -> Counterexample:
    trial, got, expected, wrong, cause = fault.failure
    job, plain = trial.job_of(tester.job), trial.plain
    if isinstance(got, list) and isinstance(expected, FunctionError):  # Show the run that stops.
        trial, plain = _skipping_the_combiner(tester, trial) if fault.aspect == "combiner" else plain, trial
        got = trial.outcome(job)
        got = got if isinstance(got, FunctionError) else expected
    evidence: list[Section] = []
    if fault.is_small and fault.aspect in EVIDENCE:
        with suppress(FunctionError):
            evidence += EVIDENCE[fault.aspect](tester, fault.failure)
    return Counterexample(
        job,
        trial.inputs,
        trial.config,
        list(wrong),
        got if isinstance(got, FunctionError) else None,
        aspect=fault.aspect,
        compared_with=PLAIN_RUNS.get(cause) or PLAIN_RUNS[fault.aspect],
        plain_job=job if fault.aspect == "repeats" else tester.plain,
        plain_config=plain.config,
        plain_conditions=PLAIN_CONDITIONS.get(fault.aspect, {}),
        variables=variables_of(job),
        left_behind=fault.left_behind,
        made_up=made_up_in(trial.files, tester.sample) if trial.files else (),
        evidence=evidence,
        job_name="job" if job == tester.job else "job.replace(combiner=None)",
    )


def _skipping_the_combiner(tester: Tester, trial: Trial) -> Trial:
    trial = trial.with_settings(buffer_bytes=NO_ROOM)
    if isinstance(trial.outcome(tester.job), list):
        return trial.with_settings(min_spills_for_combine=NEVER, api="new")
    return trial


def _map_output(tester: Tester, failure: Failure) -> Iterator[Section]:
    for lead, trial in ("When no file is cut:", failure.trial.plain), ("When it is cut:", failure.trial):
        tasks = enumerate(trial.mapped(tester.plain)[:SHOWN_LINES])
        yield lead, "\n".join(f"map task {number} emits {brief(records)}" for number, records in tasks)


def _orders(tester: Tester, failure: Failure) -> Iterator[Section]:
    here, plain = (
        [(key, [value for _, value in pairs]) for key, pairs in groupby(run.output, lambda pair: pair[0])]
        for run in (trial.passed_through(tester.plain) for trial in (failure.trial, failure.trial.plain))
    )
    if isinstance(failure.expected, FunctionError):  # The case is then the plain run.
        here, plain = plain, here
    wrong = {hashable(difference.key) for difference in failure.wrong}
    moved = [
        (key, one, other) for (key, one), (_, other) in zip(here, plain) if hashable(one) != hashable(other)
    ]
    moved = [row for row in moved if hashable(row[0]) in wrong] or moved
    rows = ["{}: {}, and in the other order {}".format(*map(brief, row)) for row in moved[:SHOWN_KEYS]]
    if rows:
        yield (
            "The case's settings serve only to reorder the values. A cluster may use either order:",
            "\n".join(rows),
        )


def _shares(tester: Tester, failure: Failure) -> Iterator[Section]:
    trace = failure.trial.passed_through(tester.plain).trace
    keys = {ran.task: trace.records(ran.inputs).keys for ran in trace.runs("reduce")}
    shares = (
        f"reducer {number}: {brief([key for key, _ in groupby(keys.get(number, []))])}"
        for number in range(min(failure.trial.config.reducers, SHOWN_LINES))
    )
    yield "The keys that each reducer gets:", "\n".join(shares)


def _combiner_calls(tester: Tester, failure: Failure) -> Iterator[Section]:
    if isinstance(failure.expected, FunctionError):
        yield "Hadoop may skip the combiner:", "Here no record fits in the buffer, so none is combined."
        return
    run = failure.trial.run(tester.job, trace=True)
    keys = {hashable(difference.key) for difference in failure.wrong[:SHOWN_KEYS]}
    combines = [call for call in run.combines if call.outputs or not call.whole_run]
    calls = [call for call in combines if call.whole_run or hashable(call.key) in keys] or combines
    shown = list(map(_described, calls[:SHOWN_LINES]))
    if failure.wrong and isinstance(lost := first_loss(run, failure.wrong[0].key), Combine):
        at = shown.index(_described(lost)) if _described(lost) in shown else -1
        shown[at] = f"{_described(lost)}   <- the answer is lost here"
    if len(calls) > len(shown):
        shown.append(f"and {amount(len(calls) - len(shown), 'more call')}")
    if shown:
        yield "What the combiner does there:", "\n".join(shown)
    arriving = failure.trial.keys_to_reducers(tester.job)
    if len(set(map(hashable, arriving))) < len(arriving):
        yield "The keys reach the reducer in this order:", brief(arriving)


def _described(call: Combine) -> str:
    place = call.phase if call.spill is None else f"spill {call.spill}"
    made = ", ".join(map(brief, call.output[:SHOWN_KEYS])) or "nothing"
    if len(call.outputs) > SHOWN_KEYS:
        made += ", ..."
    given = f"{brief(call.key)}, {brief([record.value for record in call.inputs[:7]])}"
    if call.whole_run:
        given = f"all of {brief([(record.key, record.value) for record in call.inputs[:7]])}"
    return f"{call.side} task {call.task}, {place}: {given} -> {made}"


EVIDENCE = {"splits": _map_output, "value order": _orders, "reducers": _shares, "combiner": _combiner_calls}
