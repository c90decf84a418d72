"""What a log says of a job apart from its counters: how it ended, and which Hadoop ran it."""

import re
from dataclasses import dataclass, field
from functools import cached_property

# All for text in lower case.
SUCCEEDED = r"job_\w+ completed successfully|finalapplicationstatus=succeeded"
FAILED = (
    r"job_\w+ failed with state|job failed as tasks|job not successful|ended job = \w+ with errors"
    r'|job_status="(?:failed|killed)|finalapplicationstatus=(?:failed|killed)|probable cause of failure'
    r'|job failed[!:](?<![a-z] job failed.)(?<!"job failed.)'  # But not in a sentence, or in code.
    r"|(?:error|info) job failed"
)
# The command only starts and watches a job, so it can fail while the job goes on.
COMMAND_FAILED = (
    r'streaming command failed|error launching job|exception in thread "main"'
    r"|step \d+ of \d+ failed|error while reading from"  # mrjob's.
)
STARTED, ATTEMPT_FAILED = r"running job|map \d+%|records=\d", r"status ?: failed|subprocess failed with code"
HADOOP_1 = r"mapred\.jobclient|job_(?:\d{12}|local)_|mapred\.task\$counter|_millis_maps=|_raw_bytes="


@dataclass(eq=False)
class JobLog:
    id: str = ""
    label: str = ""
    """The heading of its column, or the name of its file."""
    lines: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        """Ask only once the log has all its lines."""
        return "\n".join(self.lines)

    def shows(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text.lower()))

    @property
    def failed(self) -> bool:
        never_started = self.shows(COMMAND_FAILED) and not self.shows(STARTED)
        return (never_started or self.shows(FAILED)) and not self.shows(SUCCEEDED)
