"""What a search found and tried, in words."""

import shlex

from ...job import Job
from ...trials.causes.settings import KEYS_ARE_APART, KeySettings
from ...trials.search import Fault, Search
from ...usercode.commands import Command
from ...wording import amount, listed
from .causes import GENERAL, Cause
from .evidence import counterexample_of
from .verdict import Finding


def finding_of(search: Search, fault: Fault) -> Finding:
    causes = [Cause[name] for name in fault.causes] or [GENERAL[fault.aspect]]
    options = _as_options(fault.mended_by, search.tester.job) if fault.mended_by else ""
    return Finding(fault.aspect, causes, counterexample_of(search.tester, fault), options)


def _as_options(settings: KeySettings, job: Job) -> str:
    """Those of a Streaming command, for the settings that the job does not have already."""
    fields, separator, first = settings
    properties: dict[str, object] = {}
    for side, command in ("map", job.mapper), ("reduce", job.combiner):
        if isinstance(command, Command) and command.key_fields != fields:
            properties[f"stream.num.{side}.output.key.fields"] = fields
        if isinstance(command, Command) and command.separator != separator:
            properties[f"stream.{side}.output.field.separator"] = separator
    if "stream.map.output.field.separator" in properties:
        properties["stream.reduce.input.field.separator"] = separator
    if first and separator != "\t":
        properties["mapreduce.map.output.key.field.separator"] = separator
    if first:
        properties["mapreduce.partition.keypartitioner.options"] = f"-k1,{first}"
    options = " ".join(f"-D {shlex.quote(f'{name}={value}')}" for name, value in properties.items())
    return (
        f"{options} -partitioner org.apache.hadoop.mapred.lib.KeyFieldBasedPartitioner" if first else options
    )


def what_was_tried(search: Search) -> str:
    coverage = search.tester.coverage
    if not coverage.trials:
        return (
            "No trial was finished." if search.stopped_by else "The job repeats. Nothing else could be tried."
        )
    most = [amount(coverage.records, "record"), amount(coverage.map_tasks, "map task")]
    ways = [f"up to {listed([*most, amount(coverage.reducers, 'reducer')])}"]
    if "value order" in coverage.aspects:
        ways.append("values in other orders")
    if len(coverage.times_combined) > 1:
        ways.append(f"records combined {listed(list(map(str, sorted(coverage.times_combined))))} times")
    lines = "your lines" if search.tester.sample.is_whole else "your whole input and a sample of your lines"
    return (
        f"The answer was the same in {amount(coverage.trials, 'trial')} on {lines}: {'; '.join(ways)}. "
        "Other data might still break it."
    )


def as_note(finding: Finding, is_allowed: bool) -> str:
    case, cause = finding.counterexample, finding.causes[0]
    change = case.answers[0] if case.wrong else f"the {getattr(case.error, 'role', 'job')} fails"
    if is_allowed:
        rest = " Nothing else could be judged." if finding.aspect == "repeats" else ""
        return f"You allow {finding.aspect} to move the answer, and it does: {change}.{rest}"
    if finding.aspect != "reducers":
        return f"{cause.headline}: {change}."
    fix = f"\nTo use more reducers: {finding.fix}" if cause.name in KEYS_ARE_APART else ""
    return f"Keep to one reducer. {cause.headline}. With {case.config.reducers} reducers: {change}.{fix}"


def notes_on(search: Search) -> list[str]:
    """In one line, so that a pass stays short."""
    coverage = search.tester.coverage
    notes, is_finished = sorted(coverage.notes), not (search.stopped_by or search.faults)
    if is_finished and "splits" in search.aspects and "splits" not in coverage.aspects:
        why = "no file has enough lines to cut, or all are gzipped"
        notes.insert(
            0, f"Splits were not tried: {why if search.tester.may_cut else 'your settings forbid them'}."
        )
    return [" ".join(notes)] if notes else []
