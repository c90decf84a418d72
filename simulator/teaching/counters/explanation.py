"""What a job's counters show. Each statement needs certain counters, and is left out without them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ... import counters as c
from ...views import html
from ...wording import amount
from .advice import advice
from .cause import why_it_failed
from .log import ATTEMPT_FAILED, COMMAND_FAILED, HADOOP_1, SUCCEEDED, JobLog

FLOW = c.MAP_OUTPUT_RECORDS, c.COMBINE_INPUT_RECORDS, c.COMBINE_OUTPUT_RECORDS, c.REDUCE_INPUT_RECORDS
SHOWN = *FLOW, c.SPILLED_RECORDS
Sides = Mapping[str, tuple[int, int]]


class Remark(NamedTuple):
    topic: str
    text: str


class JobCounters(dict[str, int]):
    """One job's totals by name. `tasks` is how many tasks were added up, for want of a total."""

    def __init__(self, totals: Mapping[str, int], sides: Sides, log: JobLog, tasks: int = 0) -> None:
        super().__init__(totals)
        self.sides, self.log, self.tasks = sides, log, tasks
        self.job_id, self.label = log.id and f"job_{log.id}", log.label

    @property
    def findings(self) -> list[Remark]:
        return [Remark(*found) for found in _findings(self)]

    def _repr_html_(self, title: str = "Counters") -> str:
        rows = [[html.Cell(n), html.Cell(f"{self[n]:,}", right=True)] for n in SHOWN if n in self]
        said = (html.paragraph(text, f"{topic}.") for topic, text in self.findings)
        return html.panel(title, html.table([], rows), *said)


class Dump(list[JobCounters]):
    """The jobs in a pasted text."""

    def __repr__(self) -> str:
        lines = []
        for job, title in zip(self, self._titles()):
            lines += [title, *(f"    {name}={job[name]:,}" for name in SHOWN if name in job)]
            lines += [*map(": ".join, job.findings), ""]
        return "\n".join(lines).rstrip()

    def _repr_html_(self) -> str:
        return "".join(map(JobCounters._repr_html_, self, self._titles()))

    def _titles(self) -> Iterator[str]:
        for number, job in enumerate(self, start=1):
            which = f"Job {number} of {len(self)}" if len(self) > 1 else "One job"
            if name := ", ".join(filter(None, [job.label, job.job_id])):
                which += f" ({name})"
            yield f"{which}: {amount(len(job), 'counter')} read"


def _findings(job: JobCounters) -> Iterator[tuple[str, str]]:
    emitted, combine_in, combine_out, reduced = map(job.get, FLOW)
    if failure := ending(job):
        yield failure
        return
    if job.tasks:
        yield "No job total", f"These are sums of the {amount(job.tasks, 'task')} here. It may have had more."
    if clashes := " ".join(_contradictions(job)):
        causes = "a typing slip, lines from two jobs, missing tasks, or old-API code that left values unread"
        yield "These numbers do not fit together", f"{clashes} So they are not explained. Check for {causes}."
    elif emitted == 0:
        yield "No map output", "The mappers emitted nothing, so there was nothing to combine."
    elif combine_in and 0 in (combine_out, reduced):
        fix = "Check that it emits, and does not filter partial results."
        yield "The combiner left nothing", f"Of {amount(combine_in, 'record')}, none came through. {fix}"
    elif _is_map_only(job):
        yield (
            "Map only",
            "Nothing was spilled or reduced, as in a job with no reducers, which never combines.",
        )
    else:
        if reduced and job.get(c.REDUCE_OUTPUT_RECORDS) == 0:
            yield "No output", f"The reducers took in {amount(reduced, 'record')} and emitted none."
        if emitted and combine_in is not None:
            yield _combining(emitted, combine_in)
        if emitted and combine_in and (reduced or combine_out):
            yield "Saved", _saving(job, emitted, reduced or emitted - combine_in + (combine_out or 0))
        if emitted and c.SPILLED_RECORDS in job:
            yield "Spills", _spilling(job)
        if emitted:
            yield from (("To try", text) for text in advice(job, _rewritten(job), job.log.shows(HADOOP_1)))
        if missing := [name for name in SHOWN if name not in job]:
            yield "Missing", f"For a full explanation, paste these too: {', '.join(missing)}."


def ending(job: JobCounters) -> tuple[str, str] | None:
    """None unless something went wrong. Hadoop retries a task, so failed attempts are no failed job."""
    log = job.log
    attempts = job.get("Failed map tasks") or job.get("Failed reduce tasks") or log.shows(ATTEMPT_FAILED)
    is_whole = _is_map_only(job) or (c.REDUCE_INPUT_RECORDS in job and not any(_contradictions(job)))
    only_the_command = not job and log.shows(COMMAND_FAILED)
    if log.shows(SUCCEEDED):
        text = "Only the command failed, and it printed no counters. Look on the job's history page."
        return ("The job succeeded", text) if only_the_command else None
    if log.failed:
        topic, text = "The job failed", "The log says that the job did not finish."
    elif not is_whole and (attempts or only_the_command):
        topic, text = "The job may have failed", "Something failed, and nothing shows how the job ended."
    else:
        return None
    if job:
        text += " A failed job's counters cover only part of its work, so they are not explained."
    return topic, f"{text} {why_it_failed(log.text, log.id)}"


def _is_map_only(job: JobCounters) -> bool:
    shuffled = set(c.FRAMEWORK).difference(c.MAP_ONLY).intersection(job)
    return bool(job.get(c.MAP_OUTPUT_RECORDS)) and job.get(c.SPILLED_RECORDS) == 0 and not shuffled


def _contradictions(job: JobCounters) -> Iterator[str]:
    yield from (f"{name} is below zero." for name in c.FRAMEWORK if job.get(name, 0) < 0)
    emitted, combine_in, combine_out, reduced = map(job.get, FLOW)
    if combine_in == 0 and combine_out:
        yield "The combiner has output but no input."
    if None not in (emitted, combine_in, reduced) and (combine_in == 0 or combine_out is not None):
        left = (emitted or 0) - (combine_in or 0) + (combine_out or 0)
        if left != reduced:
            yield f"Reduce input is {reduced:,}, but map output - combine input + combine output is {left:,}."
    if reduced is not None and job.get(c.REDUCE_INPUT_GROUPS, 0) > reduced:
        yield "There are more reduce input groups than records."


def _combining(emitted: int, combined: int) -> tuple[str, str]:
    gap = amount(abs(combined - emitted), "record")
    if combined == 0:
        return "Never combined", "Either no combiner was set, or every record was too large for the buffer."
    if combined < emitted:
        why = "A record too large for the buffer is spilled without it."
        return "Partly combined", f"At least {gap} of the {emitted:,} emitted never met the combiner. {why}"
    if combined == emitted:
        why = "One pass over each spill gives that. On more data it may also be given its own output."
        return "Combined once", f"The combiner took in as many records as the mappers emitted. {why}"
    return "Combined again", (
        f"{gap} went into the combiner again: it took in {combined:,}, and the mappers emitted only "
        f"{emitted:,}. (It may be more, if some records were too large for the buffer.) So it was given its "
        "own output, as happens when a map task merges its spills, and sometimes in a reducer's shuffle."
    )


def _saving(job: JobCounters, emitted: int, left: int) -> str:
    share = 100 * (emitted - left) / emitted
    percent = "over 99.9%" if share > 99.9 else "under 0.1%" if share < 0.1 else f"{share:.1f}%"
    text = f"The combiner spared the reducers {emitted - left:,} of {amount(emitted, 'record')} ({percent})."
    if left >= emitted:
        text = f"Nothing: of {amount(emitted, 'record')} emitted, the combiner made {left:,}."
    if all(name in job for name in FLOW):
        text += " Map output - combine input + combine output = reduce input: "
        text += "{:,} - {:,} + {:,} = {:,}.".format(*map(job.get, FLOW))
    return text


def _spilling(job: JobCounters) -> str:
    text = "Spilled Records counts what maps write to disk, after any combining, and what reducers read."
    if c.REDUCE_INPUT_RECORDS not in job:
        return text
    usual = 2 * job[c.REDUCE_INPUT_RECORDS]
    text += f" One write and one read of the reduce input make {usual:,}, which is the normal case"
    if (extra := job[c.SPILLED_RECORDS] - usual) == 0:
        return f"{text} and what this job has. It does not mean that memory ran out."
    if extra < 0:
        return f"{text}. This job has fewer, as when reducers keep records in memory or tasks are left out."
    maps, reducers = "a map task spilled more than once", "a reducer merged on its way to the final merge"
    who = {None: f"{maps}, or {reducers}", 0: reducers}.get(_rewritten(job), maps)
    return f"{text}. The other {extra:,} show that {who}."


def _rewritten(job: JobCounters) -> int | None:
    """How many records the maps wrote beyond their final output. Only a table by side can tell."""
    names = c.SPILLED_RECORDS, *FLOW[:3]
    if not all(name in job.sides for name in names):
        return None
    spilled, emitted, combine_in, combine_out = (job.sides[name][0] for name in names)
    return max(0, spilled - (emitted - combine_in + combine_out))
