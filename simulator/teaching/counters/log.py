"""What a log says of a job apart from its counters: how it ended and why, and which Hadoop ran it."""

import re
from dataclasses import dataclass, field

SUCCEEDED = r"job_\w+ completed successfully|finalapplicationstatus=succeeded"
FAILED = (
    r"job_\w+ failed with state|job failed as tasks|job not successful|ended job = \w+ with errors"
    r'|(?:^|[\n:]|error)\s*job failed[!:]|(?:job_status="|finalapplicationstatus=)(?:failed|killed)'
)
# The command only starts and watches a job, so it can fail while the job goes on.
COMMAND_FAILED = r'streaming command failed|error launching job|exception in thread "main"|\d of \d+ failed'
STARTED, ATTEMPT_FAILED = r"running job|map \d+%|records=\d", r"status ?: failed"
HADOOP_1 = r"mapred\.jobclient|job_(?:\d{12}|local)_|mapred\.task\$counter|(?:_millis_maps|_raw_bytes)="
# An error anywhere else, such as under a warning, may be harmless.
BEFORE_AN_ERROR = [
    r"failed with state \w+ due to: (?!task failed|na\b)",
    r"{task}_\d+, status ?: failed\s+",
    r"(?:status ?: failed|localjobrunner\b.*job_\w+|cause of failure:|messages for this task:)\s+",
    r"^\s*error: ",
    r'(?:error launching job|job failed:|not successful\. error:|in thread "main")[ :,]+(?!na\b)',
]
ERROR = r"(?!.*(?:\bINFO\b|\bWARN\b|job failed!|command failed!))(\w.{0,250})"


@dataclass(eq=False)
class JobLog:
    id: str = ""
    label: str = ""
    """The heading of its column, or the name of its file."""
    lines: list[str] = field(default_factory=list)

    def shows(self, pattern: str) -> bool:
        return bool(re.search(pattern, "\n".join(self.lines).lower()))

    @property
    def failed(self) -> bool:
        never_started = self.shows(COMMAND_FAILED) and not self.shows(STARTED)
        return (never_started or self.shows(FAILED)) and not self.shows(SUCCEEDED)

    @property
    def error(self) -> str:
        """The task that ended the job comes before others, which may have failed once and then finished."""
        named = re.search(r"task failed task(\w+)", "\n".join(self.lines).lower())
        for before in BEFORE_AN_ERROR:
            pattern = before.format(task=named[1] if named else "") + ERROR
            if found := re.search(pattern, "\n".join(self.lines), re.IGNORECASE | re.MULTILINE):
                return found[1].strip()
        return ""
