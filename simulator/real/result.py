"""What real Hadoop made of a job."""

import re
from dataclasses import dataclass

from ..config import Config
from ..counters import Counters
from ..job import Pair
from ..views import html
from ..views.labels import listing
from ..wording import amount

SHOWN_PAIRS = 20
SPILL_LINE = re.compile(
    r"^INFO \S+ (?:Starting task|Resizing the buffer|Spilling map output|Finished spill|Record too large"
    r"|Starting flush|Merging \d+ (?:sorted|intermediate)|Down to the last|Initiating in-memory merge).*",
    re.MULTILINE,
)


@dataclass(frozen=True, eq=False, repr=False)
class HadoopRun:
    output: list[Pair]
    counters: Counters
    log: str
    """Hadoop's own task log."""
    config: Config
    version: str
    recorded: bool = False
    """True if it was loaded from a recording, and not run just now."""

    @property
    def spill_log(self) -> str:
        """Just the log's lines about spills and merges, each after the line that starts its task."""
        return "\n".join(SPILL_LINE.findall(self.log))

    @property
    def label(self) -> str:
        return f"Hadoop {self.version} (recorded)" if self.recorded else f"Hadoop {self.version}"

    def __repr__(self) -> str:
        return f"<{self.label}: {amount(len(self.output), 'output record')}>"

    def _repr_html_(self) -> str:
        origin = "Recorded earlier, not run just now." if self.recorded else "Run just now."
        output = html.paragraph(listing(self.output, SHOWN_PAIRS, 70), "Output:")
        return html.panel(f"Real {self.label}. {origin}", output, self.counters._repr_html_())
