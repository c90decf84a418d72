"""What a job's counters show. Each statement needs certain counters, and is left out without them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import InitVar, dataclass
from typing import NamedTuple

from ... import counters as c
from ...config import DEFAULT_CONFIG
from ...views import html
from ...views.html import Cell, table
from ...wording import amount
from .advice import advice
from .log import ATTEMPT_FAILED, COMMAND_FAILED, HADOOP_1, SUCCEEDED, JobLog

FLOW = c.MAP_OUTPUT_RECORDS, c.COMBINE_INPUT_RECORDS, c.COMBINE_OUTPUT_RECORDS, c.REDUCE_INPUT_RECORDS
SHOWN = *FLOW, c.SPILLED_RECORDS


class Finding(NamedTuple):
    topic: str
    text: str


@dataclass(eq=False, repr=False)
class JobCounters(dict[str, int]):
    """One job's totals by name."""

    totals: InitVar[Mapping[str, int]]
    sides: Mapping[str, tuple[int, int]]
    """The map tasks' and the reduce tasks' shares, where the text gave them."""
    log: JobLog
    label: str = ""
    """The heading of its column, or the name of its file."""
    tasks: int = 0
    """How many tasks' counters were added up, for want of a job total."""

    def __post_init__(self, totals: Mapping[str, int]) -> None:
        self.update(totals)

    @property
    def job_id(self) -> str:
        return self.log.id and f"job_{self.log.id}"

    @property
    def findings(self) -> list[Finding]:
        return list(_Reading(self).findings())

    def ending(self) -> Finding | None:
        """None unless the text shows that something went wrong."""
        return _Reading(self).ending()

    def as_text(self, title: str) -> str:
        shown = [f"    {name}={self[name]:,}" for name in SHOWN if name in self]
        return "\n".join([title, *shown, *(f"{topic}: {text}" for topic, text in self.findings)])

    def as_html(self, title: str) -> str:
        names = [name for name in SHOWN if name in self] or [name for name in c.FRAMEWORK if name in self]
        split = all(name in self.sides for name in names)
        heads = ["Map", "Reduce", "Total"] if split else ["Total"]
        rows = []
        for name in names:
            numbers = [*self.sides[name], self[name]] if split else [self[name]]
            rows.append([Cell(name), *(Cell(f"{number:,}", right=True) for number in numbers)])
        header = [Cell("Counter"), *(Cell(head, right=True) for head in heads)]
        findings = (html.paragraph(text, f"{topic}.") for topic, text in self.findings)
        return html.panel(title, table([header], rows) if rows else "", *findings)

    def _repr_html_(self) -> str:
        return self.as_html(self.job_id or "Counters")


class Dump(list[JobCounters]):
    """The jobs in a pasted text."""

    def __repr__(self) -> str:
        return "\n\n".join(map(JobCounters.as_text, self, self._titles()))

    def _repr_html_(self) -> str:
        return "".join(map(JobCounters.as_html, self, self._titles()))

    def _titles(self) -> Iterator[str]:
        for number, job in enumerate(self, start=1):
            which = f"Job {number} of {len(self)}" if len(self) > 1 else "One job"
            if name := ", ".join(filter(None, [job.label, job.job_id])):
                which += f" ({name})"
            yield f"{which}: {amount(len(job), 'counter')} read"


class _Reading:
    def __init__(self, job: JobCounters) -> None:
        self.job = job
        self.emitted, self.combine_in, self.combine_out, self.reduced = map(job.get, FLOW)
        self.spilled, self.hadoop_1 = job.get(c.SPILLED_RECORDS), job.log.shows(HADOOP_1)

    def findings(self) -> Iterator[Finding]:
        job = self.job
        if ending := self.ending():
            yield ending
            return
        if job.tasks:
            yield Finding(
                "No job total",
                f"These are sums of the {amount(job.tasks, 'task')} in the text. The job may have had more.",
            )
        if contradictions := list(self._contradictions()):
            yield Finding(
                "These numbers do not fit together",
                f"{' '.join(contradictions)} So they are not explained. Check for a typing slip, lines from "
                "two jobs, missing tasks, or a job that did not finish. Under the old API, a combiner or "
                "reducer that leaves values unread also lowers the input counts.",
            )
        elif self.emitted == 0:
            yield Finding("No map output", "The mappers emitted nothing, so there was nothing to combine.")
        elif self.combine_in and 0 in (self.combine_out, self.reduced):
            yield Finding(
                "The combiner left nothing",
                f"It took in {amount(self.combine_in, 'record')}, and none came through to the reducers. "
                "Unless it should drop them all, check that it emits, and does not filter partial results.",
            )
        elif self._map_only:
            yield Finding(
                "Map only",
                "Nothing was spilled and there are no combine or reduce counters, as in a job with no "
                "reducers. Such a job writes its map output directly, and never runs a combiner.",
            )
        else:
            if self.reduced and job.get(c.REDUCE_OUTPUT_RECORDS) == 0:
                yield Finding(
                    "No output", f"The reducers took in {amount(self.reduced, 'record')} and emitted none."
                )
            if self.emitted:
                yield from self._combining(self.emitted)
                yield from self._saving(self.emitted)
                yield from self._spilling(self.emitted)
                for text in advice(job, self._rewritten_by_maps, self.hadoop_1):
                    yield Finding("To try", text)
            if missing := [name for name in SHOWN if name not in job]:
                yield Finding("Missing", f"For the whole story, paste these too: {', '.join(missing)}.")

    @property
    def _map_only(self) -> bool:
        shuffled = set(c.FRAMEWORK).difference(c.MAP_ONLY).intersection(self.job)
        return bool(self.emitted) and self.spilled == 0 and not shuffled

    def ending(self) -> Finding | None:
        """Hadoop retries a task, so failed attempts alone do not show that the job failed."""
        job, log = self.job, self.job.log
        counts = ((job.get(f"Failed {side} tasks"), side) for side in ("map", "reduce"))
        attempts = " and ".join(amount(count, f"failed {side} task") for count, side in counts if count)
        is_whole = self._map_only or (self.reduced is not None and not any(self._contradictions()))
        only_the_command = not job and log.shows(COMMAND_FAILED)
        if log.shows(SUCCEEDED):
            text = "Only the command failed, and it printed no counters. Look on the job's history page."
            return Finding("The job succeeded", text) if only_the_command else None
        if log.failed:
            topic, text = "The job failed", "The log says that it did not finish. "
        elif not is_whole and (attempts or log.shows(ATTEMPT_FAILED) or only_the_command):
            topic, text = "The job may have failed", "Nothing shows how it ended. "
        else:
            return None
        if attempts:
            text += f"Hadoop counts {attempts}. "
        if job:
            text += "A failed job's counters cover only part of its work, so they are not explained. "
        if error := log.error:
            return Finding(topic, f"{text}It reports: {error}")
        return Finding(topic, f"{text}The text does not show why. Look in the log of a failed task.")

    def _contradictions(self) -> Iterator[str]:
        job = self.job
        yield from (f"{name} is below zero." for name in c.FRAMEWORK if job.get(name, 0) < 0)
        if all(name in job for name in FLOW):
            emitted, combine_in, combine_out, reduced = (job[name] for name in FLOW)
            if (left := emitted - combine_in + combine_out) != reduced:
                yield (
                    f"Map output - combine input + combine output is {left:,}, and that should be the reduce "
                    f"input, which is {reduced:,}."
                )
        differ = len({self.emitted, self.reduced} - {None}) > 1
        if self.combine_in == 0 and self.combine_out:
            yield "The combiner has output but no input."
        elif self.combine_in == 0 and self.combine_out is None and differ:
            yield "With nothing combined, the reduce input should equal the map output."
        if self.reduced is not None and job.get(c.REDUCE_INPUT_GROUPS, 0) > self.reduced:
            yield "There are more reduce input groups than records."

    def _combining(self, emitted: int) -> Iterator[Finding]:
        if self.combine_in is None:
            return
        again = self.combine_in - emitted
        if self.combine_in == 0:
            yield Finding(
                "Never combined",
                "No combiner ran. Either none was set, or every record was too large for the buffer.",
            )
        elif again > 0:
            yield Finding(
                "Combined again",
                f"{amount(again, 'record')} went into the combiner again: it took in {self.combine_in:,}, "
                f"and the mappers emitted only {emitted:,}. (It may be more, if some records were too large "
                f"for the buffer.) {self._where_combined_again()} So the combiner was given its own output.",
            )
        elif again == 0:
            yield Finding(
                "Combined once",
                f"The combiner took in {amount(emitted, 'record')}, as many as the mappers emitted. That is "
                "what one pass over each spill gives. On more data it may also be given its own output.",
            )
        else:
            yield Finding(
                "Partly combined",
                f"At least {amount(-again, 'record')} of the {emitted:,} emitted never met the combiner. "
                "A record too large for the buffer is spilled without it.",
            )

    def _where_combined_again(self) -> str:
        merge = f"a map task merges {DEFAULT_CONFIG.min_spills_for_combine} or more spills (by default)"
        api = "" if self.hadoop_1 else " under the old API"
        if (sides := self.job.sides.get(c.COMBINE_INPUT_RECORDS)) is None:
            return f"Hadoop combines again when {merge}, and{api} also in a reducer's shuffle."
        if not sides[1]:
            return f"It happened on the map side, as it does when {merge}."
        which = "Hadoop 1 does under either API" if self.hadoop_1 else f"Hadoop 2 and 3 do only{api}"
        return f"The reduce side combined {amount(sides[1], 'record')}, as {which}."

    def _saving(self, emitted: int) -> Iterator[Finding]:
        if not self.combine_in or (self.reduced is None and self.combine_out is None):
            return
        saved = self.combine_in - (self.combine_out or 0) if self.reduced is None else emitted - self.reduced
        if saved > 0:
            text = f"The combiner spared the reducers {saved:,} of {amount(emitted, 'record')}"
            text += f" ({_percent(saved, emitted)}), leaving {emitted - saved:,}."
        else:
            text = f"Nothing: of {amount(emitted, 'record')} emitted, the combiner made {emitted - saved:,}."
        if self.combine_out is not None and self.reduced is not None:
            text += (
                " Map output - combine input + combine output = reduce input: "
                f"{emitted:,} - {self.combine_in:,} + {self.combine_out:,} = {self.reduced:,}."
            )
        if c.MAP_OUTPUT_BYTES in self.job and c.MATERIALIZED_BYTES in self.job:
            text += (
                f" In bytes, {self.job[c.MAP_OUTPUT_BYTES]:,} became {self.job[c.MATERIALIZED_BYTES]:,} "
                "for the shuffle, after file overhead and any compression."
            )
        yield Finding("Saved", text)

    def _spilling(self, emitted: int) -> Iterator[Finding]:
        if self.spilled is None:
            return
        ratio = self.spilled / emitted
        text = f"Spilled Records is {ratio:.2f}" if ratio >= 0.01 else "Spilled Records is under 0.01"
        text += " times the map output. It counts what maps write to disk and what reducers read from it"
        text += ", and a spill is combined before it is written." if self.combine_in else "."
        if self.reduced is not None:
            usual, extra = 2 * self.reduced, self.spilled - 2 * self.reduced
            text += f" One write and one read of the reduce input make {usual:,}, which is the normal case"
            if extra > 0:
                text += f". The other {extra:,} show that {self._who_merged()}."
            elif extra == 0:
                text += " and what this job has. It does not mean that memory ran out."
            else:
                text += ". This job has fewer, as when reducers keep records in memory or tasks are left out."
        yield Finding("Spills", text)

    def _who_merged(self) -> str:
        maps, reducers = "a map task spilled more than once", "a reducer merged on its way to the final merge"
        if self._rewritten_by_maps is None:
            return f"{maps}, or {reducers}"
        return maps if self._rewritten_by_maps else reducers

    @property
    def _rewritten_by_maps(self) -> int | None:
        """How many records the maps wrote beyond their final output. Only a table by side can tell."""
        names = c.SPILLED_RECORDS, *FLOW[:3]
        if not all(name in self.job.sides for name in names):
            return None
        spilled, emitted, combine_in, combine_out = (self.job.sides[name][0] for name in names)
        return max(0, spilled - (emitted - combine_in + combine_out))


def _percent(part: int, whole: int) -> str:
    """Never rounded to all or nothing."""
    share = 100 * part / whole
    return "over 99.9%" if 99.9 < share < 100 else "under 0.1%" if share < 0.1 else f"{share:.1f}%"
