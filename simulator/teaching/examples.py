"""The course's sample inputs, and the jobs that the lab offers.

The functions have no annotations and use no other name, because the lab shows them to students as they are.
"""

# mypy: allow-untyped-defs

from collections.abc import Mapping
from typing import NamedTuple

from ..config import Config
from ..files.inputs import Inputs
from ..job import Job, Reducer

FABLE = "the cat sat on the mat\nthe dog ate the cat\nthe cat ran the dog ran\n"
"""The three lines of lesson 1, in which "the" occurs six times."""

# Made up, to have the same byte counts as the published 21-record table, whose input was never published.
SALES = "".join(
    f"{item}\t{amount}\n"
    for item, amounts in {
        "Item1": (300, 250, 340, 450, 120, 540),
        "Item10": (290, 300, 180, 610, 75),
        "Item11": (95, 410, 220, 135, 380),
        "Item12": (720, 65, 330, 505, 240),
    }.items()
    for amount in amounts
)
"""The 21 sales of lesson 2. Each line has an item, a tab and an amount."""


def words(offset, line):
    for word in line.split():
        yield word, 1


def total(key, values):
    yield key, sum(values)


def count(key, values):
    yield key, len(values)


def at_least_three(key, values):
    if sum(values) >= 3:
        yield key, sum(values)


def sales(offset, line):
    if line.strip():
        item, amount = line.rsplit(maxsplit=1)
        yield item, int(amount)


def prices(offset, line):
    if line.strip():
        item, price = line.rsplit(maxsplit=1)
        yield item, float(price)


def largest(key, values):
    yield key, max(values)


def readings(offset, line):
    if line.strip():
        station, reading = line.rsplit(maxsplit=1)
        yield station, (float(reading), 1)


def mean(key, pairs):
    sums, counts = zip(*pairs)
    yield key, sum(sums) / sum(counts)


def mean_as_one_reading(key, pairs):
    sums, counts = zip(*pairs)
    yield key, (sum(sums) / sum(counts), 1)


def sum_and_count(key, pairs):
    sums, counts = zip(*pairs)
    yield key, (sum(sums), sum(counts))


class Example(NamedTuple):
    """A job, ready to run, and the combiners to try in it."""

    about: str
    job: Job
    inputs: Inputs
    config: Config
    combiners: Mapping[str, Reducer | None]
    reads: str = ""
    """Finishes the sentence "This example reads lines that hold", if its mapper cannot take every line."""


EXAMPLES = {
    "Word count": Example(
        "Count each word. The buggy combiner counts its values, and so cannot take its own output.",
        Job(words, total, count),
        FABLE,
        Config(buffer_bytes=192),
        {"none": None, "buggy": count, "right": total},
    ),
    "Largest sale": Example(
        "Find each item's largest sale. The reducer is a right combiner; the buggy one adds sales up.",
        Job(sales, largest, largest),
        SALES,
        Config(buffer_bytes=1024),
        {"none": None, "buggy": total, "right": largest},
        'an item and then a whole number. For prices such as 12.50, pick "Highest price"',
    ),
    "Highest price": Example(
        "Find each item's highest price. The reducer is a right combiner; the buggy one adds prices up.",
        Job(prices, largest, largest),
        "tea\t3.20\njam\t4.75\ntea\t12.50\nbun\t1.10\njam\t3.95\ntea\t2.80\n",
        Config(buffer_bytes=512),
        {"none": None, "buggy": total, "right": largest},
        "an item and then a number",
    ),
    "Mean reading": Example(
        "Average the readings of two files. The buggy combiner forgets how many readings a mean stands for.",
        Job(readings, mean, mean_as_one_reading),
        ("x\t1\nx\t4\nx\t7\n", "x\t8\nx\t9\n"),
        Config(buffer_bytes=512),
        {"none": None, "buggy": mean_as_one_reading, "right": sum_and_count},
        "a name and then a number",
    ),
    "Frequent words": Example(
        "Keep the words seen three times or more. The buggy combiner drops a word before all of it is in.",
        Job(words, at_least_three, at_least_three),
        FABLE,
        Config(buffer_bytes=320),
        {"none": None, "buggy": at_least_three, "right": total},
    ),
    "Reduce-side combine": Example(
        "Word count over four files. Under the old API, a reducer that is short of memory combines too.",
        Job(words, total, count),
        (FABLE,) * 4,
        Config(buffer_bytes=512, reduce_memory_bytes=600, api="old"),
        {"none": None, "buggy": count, "right": total},
    ),
}
