"""What a log says of a job apart from its counters: how it ended, and which Hadoop ran it."""

import re
from dataclasses import dataclass

# All but ERROR are for text in lower case.
FAILED = re.compile(
    r"job_\w+ failed with state|job failed(?:!|:| as tasks)|job not successful|streaming \w+ failed"
    r'|ended job = \w+ with errors|job_status="(?:failed|killed)|step \d+ of \d+ failed'
)
HADOOP_1 = re.compile(
    r"mapred\.jobclient|job_(?:\d{12}|local)_|mapred\.task\$counter|(?:_millis_maps|_raw_bytes)="
)
ERROR = re.compile(r"(?:Error: |[\w.$]+(?:Exception|Error)\b)(?!.*Job failed!).{0,200}")
CLUE = re.compile("job[_ c]|failed|[_$]")
"""A quick test for a line that may match FAILED or HADOOP_1."""


@dataclass(eq=False)
class JobLog:
    id: str = ""
    hadoop_1: bool = False
    succeeded: bool = False
    failed: bool = False
    attempt_failed: bool = False
    """Hadoop retries a task, so this alone does not show that the job failed."""
    first_error: str = ""

    def read(self, lower_line: str, message: str) -> None:
        if CLUE.search(lower_line):
            self.succeeded |= "completed successfully" in lower_line and "job_" in lower_line
            self.failed = not self.succeeded and (self.failed or bool(FAILED.search(lower_line)))
            self.attempt_failed |= "status : failed" in lower_line
            self.hadoop_1 = self.hadoop_1 or bool(HADOOP_1.search(lower_line))
        if not self.first_error and (error := ERROR.match(message)):
            self.first_error = error[0].strip()
