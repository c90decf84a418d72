"""`read_counters` and `read_table`, beside release 0.2.0 on the same files."""

import random
import tempfile
from pathlib import Path

from simulator import Job, simulate
from simulator.teaching.examples import FABLE, total, words
from tests.benchmarks.released import RELEASE, both_versions, run_python

ROUNDS = 3
TIMED = """
import sys, time
from pathlib import Path
from simulator import read_counters, read_table
path, start = Path(sys.argv[1]), time.process_time()
{}
print(time.process_time() - start)
"""
READ_LOG, READ_TABLE = "repr(read_counters(path))", "read_table(path, 'item', 'amount')"
INFO = "2031-03-04 10:11:12,131 INFO"


def cases():
    rng, rows = random.Random(0), range(1_000_000)
    counters = f"{INFO} mapreduce.Job: Counters: 20\n{simulate(Job(words, total, total), FABLE).counters}\n"
    spills = (f"{INFO} mapred.MapTask: bufstart = {n}; bufend = {n + 15743}\n" for n in range(100_000))
    yield "A log of 100,000 lines", READ_LOG, "".join(spills) + counters
    attempt = (
        f"{INFO} mapreduce.Job: Task Id : attempt_17_0001_m_{{0:06}}_0, Status : FAILED\n"
        "Error: java.io.IOException: bad row {0}\n"
        + "".join(f"\tat org.apache.hadoop.mapred.MapTask.run(MapTask.java:{n})\n" for n in range(18))
    )
    yield "5,000 stack traces", READ_LOG, "".join(map(attempt.format, range(5000))) + counters
    yield "The counters of 1,000 jobs", READ_LOG, counters * 1000
    sales = (f"item {rng.randrange(999)};north;{rng.randrange(9999)},{n % 100}\n" for n in rows)
    yield "A million rows, with decimal commas", READ_TABLE, "item;shop;amount\n" + "".join(sales)
    sales = (f'{n},"Smith, {n % 97}",item {rng.randrange(999)},{rng.randrange(99)}\n' for n in rows)
    yield "A million rows, with quoted cells", READ_TABLE, "id,buyer,item,amount\n" + "".join(sales)


def main():
    print(f"| Processor time, best of {ROUNDS} | Now | {RELEASE} | Ratio |\n|---|---|---|---|")
    with both_versions() as versions, tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "input.txt")
        for name, call, text in cases():
            path.write_text(text)
            rounds = [
                [float(run_python(version, TIMED.format(call), path).stdout) for version in versions.values()]
                for _ in range(ROUNDS)
            ]
            now, released = map(min, zip(*rounds))
            print(f"| {name} | {now:.2f} s | {released:.2f} s | {now / released:.2f} |")


if __name__ == "__main__":
    main()
