"""What it costs that each task has its own variables, when a job reads a large table."""

from time import process_time

from simulator import Job, check_job, simulate
from simulator.teaching.examples import FABLE, total

TABLES = {
    "Flat": lambda entries: {f"word{n}": n for n in range(entries)},
    "Nested": lambda entries: {f"word{n}": {"name": f"n{n}", "tags": [n, "a"]} for n in range(entries)},
}
WORK = {
    "`check_job`": lambda job: check_job(job, FABLE),
    "`simulate`, 1,000 map tasks": lambda job: simulate(job, [FABLE] * 1000, trace=False),
}


def best_seconds(work, table):
    def mapper(offset, line):
        return [(word, 1) for word in line.split() if word not in table]

    def seconds():
        began = process_time()
        assert work(Job(mapper, total, total))
        return process_time() - began

    return min(seconds() for _ in range(3))


def main():
    print("| Work | Table | Seconds with 10 entries | Time with 100,000 / with 10 |")
    print("|---|---|--:|--:|")
    for name, work in WORK.items():
        for shape, table in TABLES.items():
            small, large = (best_seconds(work, table(entries)) for entries in (10, 100_000))
            print(f"| {name} | {shape} | {small:.2f} | {large / small:.1f} |", flush=True)
