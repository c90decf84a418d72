"""`read_counters`: text becomes plain lines, lines give rows, and the rows between headings give jobs."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from ... import counters as c
from ...errors import SimulatorError
from ...files.inputs import load
from ...wording import brief
from .columns import MAP_SIDE, jobs_in
from .explanation import Dump, JobCounters, ending
from .lines import plain_lines
from .log import JobLog
from .rows import FRAMEWORK_TITLE, Row, rows_by_line

# For text in lower case.
HEADING = re.compile(
    r'counters(: *\d|="| from (?!.*\.\.\.)(?P<source>.+)| for )|"(job|total)_?counters"|running job'
    r"|job complete:|job_\w+ (failed with state|completed successfully)|job failed as tasks"
)
TASK_HEADING = re.compile(r'counters for (attempt|task)_|"jobtask|(map|reduce)_counters|taskid="')
ID = re.compile(r"\b(?:job|task|attempt)_([a-z]*\d*_\d+)(?:_([mr]_\d+))?")
COLUMN_HEADS = re.compile(r"[^\W\d][\d)*]*( ?[|\t;]|  |,(?! )).*\w")  # Words in several cells.


@dataclass
class _Table:
    """The rows of one job, of one task, or of several runs."""

    task: str = ""
    """Such as "m_000003"."""
    header: str = ""
    known: dict[str, Row] = field(default_factory=dict)
    others: list[Row] = field(default_factory=list)

    @property
    def has_framework(self) -> bool:
        return not self.known.keys().isdisjoint(c.FRAMEWORK)

    def ends_at(self, row: Row) -> bool:
        """Other counters than its first and the framework's may come twice in one job."""
        if row.name not in self.known or not self.has_framework:
            return False
        is_first = row.name == next(iter(self.known))
        is_map_task = c.MAP_OUTPUT_RECORDS in self.known and c.REDUCE_INPUT_RECORDS not in self.known
        if is_map_task and not is_first and row.name in c.FRAMEWORK and row.name not in MAP_SIDE:
            raise SimulatorError(
                f"{row.name} appears twice, and it is unclear whether the second belongs to a task or to "
                "another job. Paste the headings too, such as 'Counters: 30', or paste only the job's total."
            )
        return is_first or row.name in c.FRAMEWORK

    def add(self, row: Row, header: str) -> None:
        if not self.has_framework:
            self.header = header
        if not row.name or self.known.setdefault(row.name, row) is not row:
            self.others.append(row)

    def read(self, log: JobLog) -> list[JobCounters]:
        rows, times = dict(self.known), Counter(self.known.keys())
        for row in self.others:
            if any(row.style == known.style for known in self.known.values()):
                times[row.spelling] += 1
                again = f" ({times[row.spelling]})" if row.spelling in rows else ""
                rows[row.spelling + again] = row
        return jobs_in(rows, self.header, log)


@dataclass
class _Job:
    log: JobLog
    total: _Table = field(default_factory=_Table)
    tasks: list[_Table] = field(default_factory=list)

    def read(self) -> list[JobCounters]:
        """A total already holds its tasks' counters. A job that ended early may have neither."""
        tasks = {table.task or str(at): table for at, table in enumerate(self.tasks) if table.has_framework}
        if self.total.has_framework or not tasks:
            return [job for job in self.total.read(self.log) if self.total.has_framework or ending(job)]
        maps, reduces = Counter[str](), Counter[str]()
        for task, table in tasks.items():
            (reduces if task.startswith("r") else maps).update(table.read(self.log)[0])
        sides = {name: (maps[name], reduces[name]) for name in [*maps, *reduces]}
        return [JobCounters({name: sum(sides[name]) for name in sides}, sides, self.log, len(tasks))]


def read_counters(text: str | os.PathLike[str] | c.Counters, *, encoding: str = "utf-8") -> Dump:
    """Read the counters that a real Hadoop job printed, and explain them.

    The result is a list with a dict of counters for each job in the text. Print it, or end a notebook's
    cell with it, to see what the counters show or why the job failed.

    Args:
        text: Pasted text, such as a whole log or a table from a report. It may also be the `Path` of a log
            file, or a run's `counters`.
        encoding: The encoding of that file. Windows PowerShell writes `"utf-16"`.

    Examples:
        >>> from simulator import read_counters
        >>> [job] = read_counters("Map output records=1,200 Combine input records=1,500")
        >>> job["Combine input records"], job.findings[0].topic
        (1500, 'Combined again')
    """
    if isinstance(text, os.PathLike):
        text = "\n".join(file.data.decode() for file in load(text, encoding))
    if not isinstance(text, str | c.Counters):
        raise SimulatorError(f"Cannot read counters from {brief(text)}. Pass the pasted text, or a Path.")
    jobs = [counters for job in _jobs(plain_lines(str(text))) for counters in job.read()]
    if jobs:  # A few of a job's counters, quoted again below it, are no other job.
        quoted = [job for last, job in pairwise(jobs) if job and job.items() < last.items()]
        return Dump(job for job in jobs if job.label or job.job_id or job not in quoted)
    raise SimulatorError(
        f"No counters found in {brief(text)}. Paste lines such as 'Map output records=17'. A map task's log "
        "does not have them: look at the end of what the hadoop command printed, or on the job's history "
        'page. To read a file, pass Path("job.log") and not its name as text.'
    )


def _jobs(lines: list[str]) -> list[_Job]:
    """A job ends at another job's id, at a heading below its total, or where a counter comes again."""
    job, header = _Job(JobLog()), ""
    jobs, table = [job], job.total
    for line, rows in zip(lines, rows_by_line(lines)):
        lower = line.lower()
        named, of_task, heading = ID.search(lower), TASK_HEADING.search(lower), HEADING.search(lower)
        starts_total = not of_task and (heading or (table.has_framework and FRAMEWORK_TITLE.search(line)))
        is_after_total = starts_total and (job.total.known or "Counters: 0" in "".join(job.log.lines))
        if is_after_total or (named and job.log.id not in ("", named[1])):
            jobs.append(job := _Job(JobLog()))
            table = job.total
        if of_task:
            job.tasks.append(table := _Table())
        elif starts_total:
            table = job.total
        if named:
            job.log.id, table.task = named[1], table.task or named[2] or ""
        if heading and heading["source"]:
            job.log.label = line[heading.start("source") :].strip(" :")
        job.log.lines.append(line)
        if not rows and "INFO" not in line and COLUMN_HEADS.search(line):
            header = line
        for row in [row for row in rows if row.name or not heading]:  # "Counters: 30" is no counter.
            if table.ends_at(row):
                if job.total.known:
                    jobs.append(job := _Job(JobLog(label=job.log.label)))
                table = job.total
            table.add(row, header)
    return jobs
