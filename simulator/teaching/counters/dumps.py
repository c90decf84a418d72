"""`read_counters`: text becomes plain lines, lines give rows, and the rows between headings give jobs."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field

from ... import counters as c
from ...errors import SimulatorError
from ...files.inputs import load
from ...wording import brief
from .columns import MAP_SIDE, jobs_in
from .explanation import Dump, JobCounters
from .lines import plain_lines
from .log import JobLog
from .rows import FRAMEWORK_TITLE, Row, rows_by_line

# These are for text in lower case.
HEADING = re.compile(
    r'counters(?:: *\d|="| from (.*\w)| for )|"(?:job|total)_?counters"|running job|job complete:'
    r"|job_\w+ (?:failed with state|completed successfully)|job failed as tasks"
)
TASK_HEADING = re.compile(r'counters for (?:attempt|task)_|"jobtask|(?:map|reduce)_counters|taskid="')
COLUMN_HEADS = re.compile(r"[^\W\d][\d)*]*(?: ?[|\t;]|  |,(?! )).*\w")
ID = re.compile(r"\b(?:job|task|attempt)_([a-z]*\d*_\d+)(?:_([mr]_\d+))?")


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
    known: dict[str, Row] = field(default_factory=dict)
    after_maps: bool = False
    """A reduce task whose heading grep left out: it follows map tasks, and has none of their counters."""

    @property
    def framework(self) -> list[str]:
        return [name for name in self.known if name in c.FRAMEWORK]

    def jobs(self) -> list[JobCounters]:
        styles, times, rows = {row.style for row in self.known.values()}, Counter(self.known.keys()), {}
        for row in self.rows:
            if row.name and self.known[row.name] is row:
                rows[row.name] = row
            elif row.style in styles:
                times[row.spelling] += 1
                again = f" ({times[row.spelling]})" if times[row.spelling] > 1 else ""
                rows[row.spelling + again] = row
        return jobs_in(rows, self.header, self.log, self.label)


def read_counters(text: str | os.PathLike[str] | c.Counters, *, encoding: str = "utf-8") -> Dump:
    """A list with one mapping of counters for each job in the text. It displays with its explanation."""
    if isinstance(text, os.PathLike):
        text = "\n".join(file.data.decode() for file in load(text, encoding))
    if not isinstance(text, str | c.Counters):
        raise SimulatorError(f"Cannot read counters from {brief(text)}. Pass the pasted text, or a Path.")
    if jobs := _jobs(_blocks(plain_lines(str(text)))):
        return Dump(jobs)
    raise SimulatorError(
        f"No counters found in {brief(text)}. Paste lines such as 'Map output records=17'. They are not in "
        "a map task's log, but at the end of what the hadoop command printed, and on the job's history "
        "page. To read a file, pass its Path."
    )


def _blocks(lines: list[str]) -> list[_Block]:
    blocks, header = [_Block(JobLog())], ""
    for line, rows in zip(lines, rows_by_line(lines)):
        is_heading = _follow_headings(blocks, line)
        blocks[-1].log.lines.append(line)
        if not rows and "INFO" not in line and COLUMN_HEADS.search(line):
            header = line
        if not rows and blocks[-1].framework and FRAMEWORK_TITLE.search(line):
            blocks.append(_next_block(blocks[-1]))
        for row in rows:
            if row.name or not is_heading:
                _add(blocks, row, header)
    return blocks


def _follow_headings(blocks: list[_Block], line: str) -> bool:
    block, lower = blocks[-1], line.lower()
    if not any(word in lower for word in ("counters", "job", "task_", "attempt_")):
        return False
    is_task, heading, named = TASK_HEADING.search(lower), HEADING.search(lower), ID.search(lower)
    other_job = named and block.log.id not in ("", named[1])
    if is_task or heading or other_job:
        is_over = block.task is None and not is_task and (block.known or "counters:" in block.heading)
        label = "" if block.framework else block.label
        if heading and heading[1]:
            label = line[heading.start(1) : heading.end(1)]
        block = _Block(JobLog() if other_job or is_over else block.log, "" if is_task else None, lower, label)
        blocks.append(block)
    if named:
        block.log.id = named[1]
        if block.task == "":
            block.task = named[2] or ""
    return bool(heading)


def _add(blocks: list[_Block], row: Row, header: str) -> None:
    block = blocks[-1]
    comes_again = row.name in block.framework or row.name in list(block.known)[:1]
    if block.framework and (comes_again or (block.after_maps and row.name in MAP_SIDE)):
        only_maps = c.MAP_OUTPUT_RECORDS in block.known and c.REDUCE_INPUT_RECORDS not in block.known
        after_maps = (only_maps or block.after_maps) and row.name in c.FRAMEWORK and row.name not in MAP_SIDE
        blocks.append(block := _next_block(block))
        block.after_maps = after_maps
    if row.name:
        block.header = block.header if block.framework else header
        block.known.setdefault(row.name, row)
    block.rows.append(row)


def _next_block(block: _Block) -> _Block:
    return _Block(JobLog() if block.task is None else block.log, label=block.label)


def _jobs(blocks: list[_Block]) -> list[JobCounters]:
    """A job's total already holds its tasks' counters. Only where it is missing are they added up."""
    counted = [block for block in blocks if block.framework]
    settled = {block.log.id for block in counted if block.task is None}
    # A job that ended early has no Map-Reduce Framework counters. Its log's last block stands for it.
    uncounted = {block.log: block for block in blocks} | {block.log: None for block in counted}
    jobs: list[JobCounters] = []
    for block in blocks:
        if uncounted[block.log] is block:
            jobs += [job for job in block.jobs() if job.ending()]
        elif block.framework and block.task is None:
            for job in block.jobs():
                if block.heading or not (jobs and job.items() < jobs[-1].items()):  # Else it is quoted again.
                    jobs[_first_task(jobs, job) :] = [job]
        elif block.framework and not settled & {block.log.id, ""}:
            settled.add(block.log.id)
            jobs.append(_sum_of_tasks([task for task in counted if task.log.id == block.log.id]))
    return jobs


def _first_task(jobs: list[JobCounters], job: JobCounters) -> int:
    """Tasks with no headings are known by having one side each, and by adding up to the job after them."""
    both, start = {c.MAP_OUTPUT_RECORDS, c.REDUCE_INPUT_RECORDS}, len(jobs)
    while start and not both <= jobs[start - 1].keys():
        start -= 1
    add_up = all(job.get(name) == sum(task.get(name, 0) for task in jobs[start:]) for name in both)
    return start if add_up else len(jobs)


def _sum_of_tasks(blocks: list[_Block]) -> JobCounters:
    last_attempts = {block.task or f"unnamed {number}": block for number, block in enumerate(blocks)}
    maps, reduces = Counter[str](), Counter[str]()
    for task, block in last_attempts.items():
        (reduces if task.startswith("r") else maps).update(block.jobs()[0])
    sides = {name: (maps[name], reduces[name]) for name in [*maps, *reduces]}
    totals = {name: sum(both) for name, both in sides.items()}
    return JobCounters(totals, sides, blocks[-1].log, tasks=len(last_attempts))
