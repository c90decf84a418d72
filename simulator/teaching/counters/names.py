"""The names of Hadoop's built-in counters, as its Java enums and its JSON have them and as it prints them."""

import re

from ... import counters as c

ENUM_IS_NAME = [name for name in c.FRAMEWORK if name not in (c.SPLIT_BYTES, c.FAILED_SHUFFLES)]
ENUM_IS_NAME += ["Map input bytes", "Bytes Read", "Bytes Written"]
DISPLAY_NAMES = {name.upper().replace(" ", "_"): name for name in ENUM_IS_NAME} | {
    "SPLIT_RAW_BYTES": c.SPLIT_BYTES,
    "FAILED_SHUFFLE": c.FAILED_SHUFFLES,
    "GC_TIME_MILLIS": "GC time elapsed (ms)",
    "CPU_MILLISECONDS": "CPU time spent (ms)",
    "PHYSICAL_MEMORY_BYTES": "Physical memory (bytes) snapshot",
    "VIRTUAL_MEMORY_BYTES": "Virtual memory (bytes) snapshot",
    "COMMITTED_HEAP_BYTES": "Total committed heap usage (bytes)",
    "TOTAL_LAUNCHED_MAPS": "Launched map tasks",
    "TOTAL_LAUNCHED_REDUCES": "Launched reduce tasks",
    "NUM_FAILED_MAPS": "Failed map tasks",
    "NUM_FAILED_REDUCES": "Failed reduce tasks",
    "NUM_KILLED_MAPS": "Killed map tasks",
    "NUM_KILLED_REDUCES": "Killed reduce tasks",
    "DATA_LOCAL_MAPS": "Data-local map tasks",
    "RACK_LOCAL_MAPS": "Rack-local map tasks",
    "OTHER_LOCAL_MAPS": "Other local map tasks",
}
DISPLAY_NAMES |= {
    f"{system}_{what}".upper().replace(" ", "_"): f"{system}: Number of {what.replace('ops', 'operations')}"
    for system in ("FILE", "HDFS")
    for what in ("bytes read", "bytes written", "read ops", "large read ops", "write ops")
}

_BY_SPELLING = {spelling.lower(): name for enum, name in DISPLAY_NAMES.items() for spelling in (enum, name)}
_NAMES = "|".join(re.escape(spelling).replace(r"\ ", " +") for spelling in _BY_SPELLING)
_STARTS = "|".join(sorted({spelling[:3] for spelling in _BY_SPELLING}))  # They rule out most words quickly.
KNOWN_NAME = re.compile(rf"\b(?=[a-z]{{3}})(?={_STARTS})(?<!-)({_NAMES})(?!\w)", re.IGNORECASE | re.ASCII)


def display_name(spelling: str) -> str | None:
    """The display name, if this is a counter of Hadoop's own in any letter case."""
    return _BY_SPELLING.get(" ".join(spelling.lower().split()))
