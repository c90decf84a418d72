"""How large a job may be. The defaults keep a run inside a 1 GB Binder."""

from dataclasses import dataclass, fields

from .config import whole_number
from .errors import LimitExceeded


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How large a job may be before it is refused with `LimitExceeded`. The defaults fit 1 GB of memory.

    Args:
        input_bytes: The size of all the input, after unzipping.
        line_bytes: The size of one line.
        records: How many records the mappers may emit in a run with `trace=False`. It also limits what
            the reducers emit, and what the combiner emits in one spill or merge.
        traced_records: How many records the mappers may emit in a run with a trace.
        reducers: The number of reduce tasks.
        splits: The number of map tasks.
        fetches: The number of map tasks times the number of reduce tasks.
        memory_bytes: How much the Python process may grow.

    Examples:
        >>> from simulator import Config, Job, Limits, simulate
        >>> from simulator.teaching.examples import FABLE, total, words
        >>> simulate(Job(words, total), FABLE, Config(reducers=1200), limits=Limits(reducers=2000))
        <Run: 1 map task, 1 spill, 1,200 reducers, 8 output records>
    """

    input_bytes: int = 150_000_000
    line_bytes: int = 10_000_000
    records: int = 10_000_000
    traced_records: int = 2_000_000
    reducers: int = 1_000
    splits: int = 10_000
    fetches: int = 1_000_000
    memory_bytes: int = 650_000_000

    def __post_init__(self) -> None:
        for limit in fields(self):
            whole_number(limit.name, getattr(self, limit.name), least=1)

    def enforce(self, limit: str, amount: int, what: str, fix: str) -> None:
        allowed = getattr(self, limit)
        if amount > allowed:
            raise LimitExceeded(
                f"The number of {what} is over the limit of {allowed:,}. {fix}",
                f"If you have the memory, pass limits=Limits({limit}={max(2 * allowed, amount):_}). "
                "For data that is really large, run_on_spark(job, lines) runs the same job on Spark.",
            )


DEFAULT_LIMITS = Limits()
