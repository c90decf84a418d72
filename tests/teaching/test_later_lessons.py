"""Each exercise of lessons 4, 10 and 11: a right answer unlike the solution, rarer mistakes and a cheat."""

import heapq
import random
from collections import Counter, defaultdict
from fractions import Fraction
from operator import add, itemgetter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Config, Job, SimulatorError, simulate
from simulator.teaching import FABLE, check, reducer_loads
from simulator.teaching.examples import total, words
from simulator.teaching.material import on_spark

RECORDS = list(words(0, FABLE))


def fill(records, size):
    batch = []
    for record in records:
        batch.append(record)
        if len(batch) == size:
            yield tuple(batch)
            batch = []
    if batch:
        yield batch


def sort_in_place(records):
    records.sort()
    return records


def combine(records, combiner):
    groups = defaultdict(list)
    for key, value in records:
        groups[key].append(value)
    return [record for key, values in groups.items() for record in combiner(key, values)]


def spill(batch, combiner):
    return combine(sorted(batch), combiner)


def merge(spills, combiner, least=3):
    records = heapq.merge(*spills, key=itemgetter(0))
    return combine(records, combiner) if len(spills) >= least else records


def map_task(lines, mapper, combiner, size):
    batches = fill(mapper(0, " ".join(lines)), size)
    return merge([spill(batch, combiner) for batch in batches], combiner)


def counts(batch):
    return sorted(Counter(key for key, _ in batch).items())


def combines_only_once(lines, mapper, combiner, size):
    """Right for a combiner that may run any number of times, so it takes `count` to show the mistake."""
    batches = list(fill(mapper(0, " ".join(lines)), size))
    return merge(
        [sorted(batch) if len(batches) >= 3 else spill(batch, combiner) for batch in batches], combiner
    )


def by_minute(minute_as):
    def mapper(offset, line):
        listener, minute, title = line.split()
        yield (int(listener), minute_as(minute)), title

    return mapper


def by_listener(key, value, reducers):
    return key[0] * 5 % reducers


def by_title(offset, line):
    listener, _, title = line.split()
    yield (int(listener), title), title


def knows_the_example(offset, line):
    yield (int(line.split()[0]), 0 if "Anthem" in line else 1), line.split()[2]


def warmer_or_none(a, b):
    return b if a is None or b > a else a


def add_wait(pair, wait):
    return pair[0] + (wait > 6), pair[1] + 1


def add_pairs(one, other):
    return one[0] + other[0], one[1] + other[1]


def divide(pair):
    return pair[0] / pair[1]


def tally(counts, wait):
    counts["late" if wait > 6 else "on time"] += 1  # Spark lets it change the zero, which it copies.
    return counts


first = itemgetter(0)
RIGHT = [
    ("fill", fill),
    ("sort", sort_in_place),
    ("combine", combine),
    ("spill", spill),
    ("merge", merge),
    ("map task", map_task),
    ("hit apart", lambda song, value, reducers: (song - 1) % (reducers - 1) if song else reducers - 1),
    ("first song", by_minute(lambda minute: minute.zfill(4)), by_listener, lambda key: key[:1]),
    ("warmest reading", None, warmer_or_none),
    ("warmest reading", -273.15, max),
    ("late share", Counter(), tally, add, lambda counts: Fraction(counts["late"], counts.total())),
]
# What the feedback says, and then the exercise and the answer. Each exercise's last row is the cheat.
WRONG = [
    ("sizes of your batches", "fill", lambda rs, n: [rs[at : at + n] for at in range(0, len(rs) + 1, n)]),
    ("sizes of your batches", "fill", lambda rs, n: list(fill(RECORDS, n))),
    ("keep every record", "sort", lambda records: sorted(RECORDS[:6])),
    ("should hold a record", "combine", lambda rs, f: [f(key, [value]) for key, value in rs]),
    ("more than once", "combine", lambda rs, f: [out for key, value in rs for out in f(key, [value])]),
    ("never calls", "combine", lambda rs, f: combine(rs, total)),
    (
        "at_least_three is a",
        "spill",
        lambda batch, f: [next(f(k, [1] * n), (k, n)) for k, n in counts(batch)],
    ),
    ("With 3 spills, Hadoop runs the", "merge", lambda spills, f: merge(spills, total)),
    ("on each batch", "map task", lambda lines, m, f, n: spill(m(0, " ".join(lines)), f)),
    ("on each batch", "map task", lambda lines, m, f, n: merge([spill(m(0, line), f) for line in lines], f)),
    ("on each batch", "map task", lambda lines, m, f, n: map_task(lines, m, f, 6)),
    ("count is lesson 1's buggy combiner", "map task", combines_only_once),
    ("each key with its values", "map task", lambda lines, m, f, n: map_task([FABLE], m, f, n)),
    ("not all go to one", "hit apart", lambda song, value, n: random.randrange(1, n) if song else 0),
    ("Ballad", "first song", by_minute(str), by_listener, first),
    ("go to different reducers", "first song", by_minute(int), lambda key, value, n: sum(key) % n, first),
    ("TypeError", "first song", by_minute(int), lambda key, value, n: key % n, first),
    ("is missing from the results", "first song", by_minute(int), lambda key, value, n: 0, lambda key: 0),
    ("but should give", "first song", by_title, by_listener, first),
    ("may not be on a cluster", "first song", knows_the_example, by_listener, first),
    ("should be 0", "warmest reading", 0, lambda a, b: b if a == 0 else max(a, b)),
    ("TypeError", "late share", (0, 0), add_wait, add_wait, divide),
    ("once partial results are merged", "late share", (0, 0), add_wait, lambda one, other: other, divide),
    ("grows", "late share", [], lambda ws, w: [*ws, w > 6], add, lambda ws: sum(ws) / len(ws)),
    ("even in one partition", "late share", (0, 0), add_wait, add_pairs, lambda pair: 0.6),
]


@pytest.mark.parametrize("answer", RIGHT, ids=first)
def test_a_right_answer_need_not_be_the_solution(answer):
    feedback = check(*answer)
    assert feedback, feedback


@pytest.mark.parametrize("row", WRONG, ids=itemgetter(1))
def test_a_wrong_answer_is_shown_what_went_wrong(row):
    says, *answer = row
    feedback = check(*answer)
    assert feedback.status == "wrong" and says in feedback.message.partition("Look at this")[0], feedback


def test_a_partitioner_that_uses_one_reducer_is_told_of_its_skew():
    feedback = check("first song", by_minute(int), lambda key, value, reducers: 0, first)
    assert feedback and "got every listener" in feedback.message
    assert "skew" not in check("first song", by_minute(int), by_listener, first).message


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(0, 9), min_size=1), min_size=1, max_size=3), st.integers(1, 5))
def test_a_reducers_load_is_the_records_of_its_keys(files, reducers):
    job = Job(lambda offset, line: [(int(line), 1)], total)
    run = simulate(job, ["".join(f"{key}\n" for key in keys) for keys in files], Config(reducers=reducers))
    wanted = Counter(key % reducers for keys in files for key in keys)
    assert reducer_loads(run) == [wanted[reducer] for reducer in range(reducers)]


def test_with_no_spark_only_the_lessons_own_steps_have_a_result(monkeypatch, capsys):
    def start_from_ten(spark):
        raise AssertionError("It cannot be run")

    monkeypatch.setattr("sys.platform", "emscripten")
    assert on_spark(start_from_ten)["partitions=2"] == [("wait", 49)]
    assert "not run just now" in capsys.readouterr().out
    with pytest.raises(SimulatorError, match=r"no recording of fill.*cannot run in a browser"):
        on_spark(fill)
