"""Reading the counters of real jobs from pasted text: a log, a table or JSON.

The text becomes plain lines (counter_lines), and each line gives rows of a name and its numbers
(counter_rows). Here the rows are grouped into blocks, one for each job, task or table, and each block's
columns become jobs (counter_columns).
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ...counters import FRAMEWORK, MAP_INPUT_RECORDS, MAP_OUTPUT_RECORDS, REDUCE_INPUT_RECORDS, Counters
from ...errors import SimulatorError
from ...files.inputs import load
from ...wording import brief
from .columns import MAP_SIDE, job_columns
from .explanation import Dump, JobCounters
from .lines import cells_of, readings
from .log import JobLog
from .rows import FRAMEWORK_GROUP, Row, messages_and_rows

# These are for text in lower case.
HEADING = re.compile(
    r'counters(?:: *\d|="| from (.*\w)| for )|"(?:job|total)_?counters"|running job|job complete:'
    r"|job_\w+ (?:failed with state|completed successfully)|job failed as tasks"
)
TASK_HEADING = re.compile(
    r'counters for (?:attempt|task)_|"jobtask|(?:map|reduce)_counters|taskid="|"name":"counters"'
)
ID = re.compile(r"\b(?:job|task|attempt)_([a-z]*\d*_\d+)(?:_([mr]_\d+))?")
LANDMARK = re.compile("counter|job[_ ]|running job|framework|task[_i]|attempt_|jobtask")
"""A quick test for a line that may match one of those."""
COLUMN_HEADS = re.compile(r"[^\W\d][\d)]*(?: ?[|\t;]|  |,(?! )).*\w")


@dataclass
class _Block:
    """The counters of one job, of one of its tasks, or of one table."""

    log: JobLog
    task: str | None = None
    """Such as "m_000003". Empty for a task whose id is yet to come, and None for a job."""
    heading: str = ""
    label: str = ""
    header: str = ""
    rows: list[Row] = field(default_factory=list)
    framework: set[str] = field(default_factory=set)
    only_reduces: bool = False

    @property
    def ends_its_job(self) -> bool:
        return self.task is None and ("counters:" in self.heading or any(row.spelling for row in self.rows))


def read_counters(text: str | os.PathLike[str] | Counters, *, encoding: str = "utf-8") -> Dump:
    """A list with one mapping of counters for each job in the text. It displays with its explanation."""
    if isinstance(text, os.PathLike):
        text = "\n".join(file.data.decode() for file in load(text, encoding))
    if not isinstance(text, str | Counters):
        raise SimulatorError(
            f"Cannot read counters from {brief(text)}. Pass the pasted text, or a log's Path."
        )
    if jobs := _jobs(_best_reading(*map(_blocks, readings(str(text))))):
        return Dump(jobs)
    if re.search("Finished spill|(Starting flush of|Spilling) map output", str(text)):
        raise SimulatorError(
            "No counters found: this is a map task's log, with a 'Finished spill' line for each spill. "
            "A job's counters are at the end of what the hadoop command printed, and on its history page."
        )
    raise SimulatorError(
        f"No counters found in {brief(text)}. Paste the Map-Reduce Framework lines from the end of a "
        "job's log, such as 'Map output records=17', or the table or JSON from its history page. "
        "To read a file, pass its Path."
    )


def _best_reading(*ways: list[_Block]) -> list[_Block]:
    """Dumps that are read in the wrong direction lose counters, or fall into more pieces."""
    found = [sum(len(block.framework) for block in blocks) for blocks in ways]
    return min((blocks for blocks, count in zip(ways, found) if count >= found[0]), key=len)


def _blocks(lines: list[str]) -> list[_Block]:
    blocks, header = [_Block(JobLog())], ""
    for line, (message, rows) in zip(lines, messages_and_rows(lines)):
        if LANDMARK.search(lower := line.lower()):
            _follow_headings(blocks, line, bool(rows))
        blocks[-1].log.read(lower, message)
        if not rows and COLUMN_HEADS.search(message):
            header = message
        for row in rows:
            if row.spelling or not HEADING.search(lower):
                _add(blocks, row, header)
    # A job that failed early has no Map-Reduce Framework counters.
    counted = {block.log for block in blocks if block.framework}
    failed = {block.log: block for block in blocks if block.log not in counted and _shows_failure(block)}
    return [block for block in blocks if block.framework or failed.get(block.log) is block]


def _follow_headings(blocks: list[_Block], line: str, has_rows: bool) -> None:
    block, lower = blocks[-1], line.lower()
    is_task, heading, named = TASK_HEADING.search(lower), HEADING.search(lower), ID.search(lower)
    other_job = named and block.log.id not in ("", named[1])
    if is_task or heading or other_job:
        log = JobLog() if other_job or (block.ends_its_job and not is_task) else block.log
        label = (
            line[slice(*heading.span(1))] if heading and heading[1] else block.label * (not block.framework)
        )
        blocks.append(block := _Block(log, "" if is_task else None, lower, label))
    elif block.framework and not has_rows and FRAMEWORK_GROUP.search(lower):
        blocks.append(block := _split_off(block))
    if named:
        block.log.id = named[1]
        if block.task == "" or '"id"' in line:
            block.task = named[2] or block.task


def _add(blocks: list[_Block], row: Row, header: str) -> None:
    block = blocks[-1]
    if row.spelling and row.name in FRAMEWORK:
        reduces = block.only_reduces or (block.task or "").startswith("r")
        if row.name in block.framework or (reduces and row.name in MAP_SIDE):
            blocks.append(block := _split_off(block, row.name))
        block.header = block.header if block.framework else header
        block.framework.add(row.name)
    block.rows.append(row)


def _shows_failure(block: _Block) -> bool:
    failed_tasks = (row for row in block.rows if row.name in ("Failed map tasks", "Failed reduce tasks"))
    signs = block.log.failed, block.log.attempt_failed, *(row.cells[-1] != "0" for row in failed_tasks)
    return any(signs) and not block.log.succeeded


def _split_off(block: _Block, name: str = MAP_INPUT_RECORDS) -> _Block:
    """Another job has begun with no heading. It began where names started to come round again."""
    seen, start = set(), len(block.rows)
    for position, row in enumerate(block.rows):
        if row.name in FRAMEWORK:
            start = len(block.rows)
        elif row.name in seen:
            start = min(start, position)
        seen.add(row.name)
    block.rows, rest = block.rows[:start], block.rows[start:]
    log = JobLog(hadoop_1=block.log.hadoop_1) if block.task is None else block.log
    # Cut by grep, tasks lose their headings. A reduce task follows a task, and starts with no map counter.
    after_task = block.only_reduces or (bool(MAP_SIDE & seen) and REDUCE_INPUT_RECORDS not in seen)
    return _Block(log, label=block.label, rows=rest, only_reduces=after_task and name not in MAP_SIDE)


def _jobs(blocks: Sequence[_Block]) -> list[JobCounters]:
    """A job's total already holds its tasks' counters. Only where it is missing are they added up."""
    settled = {block.log.id for block in blocks if block.task is None}
    jobs: list[JobCounters] = []
    for block in blocks:
        if block.task is None:
            for job in _totals(block):
                if block.heading or not (jobs and job.items() < jobs[-1].items()):  # Else it is quoted again.
                    _replace_its_tasks(jobs, job)
        elif not settled & {block.log.id, ""}:
            settled.add(block.log.id)
            jobs.append(_sum_of_tasks([task for task in blocks if task.log.id == block.log.id]))
    return jobs


def _replace_its_tasks(jobs: list[JobCounters], job: JobCounters) -> None:
    """Tasks with no headings are known by having one side each, and by adding up to the job."""
    both, start = {MAP_OUTPUT_RECORDS, REDUCE_INPUT_RECORDS}, len(jobs)
    while start and both <= job.keys() and not both <= jobs[start - 1].keys():
        start -= 1
    if jobs[start:] and all(job[name] == sum(task.get(name, 0) for task in jobs[start:]) for name in both):
        job.log.id = job.log.id or jobs[start].log.id
        del jobs[start:]
    jobs.append(job)


def _totals(block: _Block) -> Iterator[JobCounters]:
    styles = {row.style for row in block.rows if row.spelling}
    rows: dict[str, Row] = {}
    times = Counter(block.framework)  # Hadoop's own counter keeps the name.
    for row in block.rows:
        if row.spelling and row.name in FRAMEWORK:
            rows[row.name] = row
        elif row.style in styles:
            times[row.name] += 1
            name = row.name if times[row.name] == 1 else f"{row.name} ({times[row.name]})"
            rows[name] = row._replace(name=name)
    for label, totals, sides in job_columns(rows, cells_of(block.header)):
        # An id or a failure near a table of several runs may be that of any one.
        yield JobCounters(totals, sides, JobLog() if label else block.log, label or block.label)


def _sum_of_tasks(blocks: Sequence[_Block]) -> JobCounters:
    last_attempts = {block.task or f"unnamed {number}": block for number, block in enumerate(blocks)}
    sides: dict[str, tuple[int, int]] = {}
    for task, block in last_attempts.items():
        for name, total in next(_totals(block)).items():
            maps, reduces = sides.get(name, (0, 0))
            sides[name] = (maps, reduces + total) if task.startswith("r") else (maps + total, reduces)
    totals = {name: sum(both) for name, both in sides.items()}
    return JobCounters(totals, sides, blocks[-1].log, tasks=len(last_attempts))
