"""The jobs that courses set, written as students write them. Each holds under any settings."""

import heapq
from collections import Counter
from functools import cmp_to_key
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings

from simulator import Config, Job, SimulatorError, input_file, simulate
from tests.recorded import FABLE
from tests.recorded.jobs import total, words
from tests.strategies import configs

NEIGHBOURS = Counter(pair for line in FABLE.splitlines() for pair in permutations(line.split(), 2))
any_settings = given(configs)
few = settings(max_examples=20)


def pairs(offset, line):
    for pair in permutations(line.split(), 2):
        yield pair, 1


def by_first(key, value, reducers):
    return sum(key[0].encode()) % reducers


@few
@any_settings
def test_pairs_and_stripes(config):
    def stripes(offset, line):
        found = line.split()
        for at, word in enumerate(found):
            yield word, Counter(found[:at] + found[at + 1 :])

    def add_stripes(word, counters):
        yield word, sum(counters, Counter())

    assert dict(simulate(Job(pairs, total, total), FABLE, config).output) == NEIGHBOURS
    output = simulate(Job(stripes, add_stripes, add_stripes), FABLE, config).output
    assert {(word, other): n for word, stripe in output for other, n in stripe.items()} == NEIGHBOURS


@few
@any_settings
def test_relative_frequencies_by_order_inversion(config):
    def with_marginals(offset, line):
        for word, other in permutations(line.split(), 2):
            yield (word, other), 1
            yield (word, "*"), 1

    class Divide:
        def reduce(self, pair, counts):
            if pair[1] == "*":
                self.marginal = sum(counts)
            else:
                yield pair, sum(counts) / self.marginal

    def star_first(pair):
        return pair[0], pair[1] != "*", pair[1]

    job = Job(with_marginals, Divide, total, partitioner=by_first, sort_key=star_first)
    marginals = Counter(word for word, _ in NEIGHBOURS.elements())
    expected = {pair: count / marginals[pair[0]] for pair, count in NEIGHBOURS.items()}
    assert dict(simulate(job, FABLE, config).output) == expected


class TopTwo:
    def setup(self):
        self.totals = []

    def reduce(self, word, counts):
        self.totals.append((sum(counts), word))

    def cleanup(self):
        for count, word in heapq.nlargest(2, self.totals):
            yield word, count


@few
@any_settings
def test_top_n(config):
    run = simulate(Job(words, TopTwo, total), FABLE, config.replace(reducers=1))
    assert run.output == [("the", 6), ("cat", 3)]
    last_call = [event for event in run.trace if event.kind == "reduce"][-1]
    assert last_call.whole_run and last_call.output == run.output
    assert sum(record.line is not None for record in run.trace.lineage(run.trace[-1].record.id)) == 17


def test_an_inverted_index_with_secondary_sort(tmp_path):
    class Postings:
        def setup(self):
            self.page, self.counts = Path(input_file()).stem, Counter()

        def map(self, offset, line):
            self.counts.update(line.split())

        def cleanup(self):
            for word, count in self.counts.items():
                yield (word, count), self.page

    def index(key, pages):
        yield key[0], [(page, count) for page, (_, count) in zip(pages, pages.own_keys)]

    for name, text in {"a": "oak elm\n", "b": "oak oak\noak\n", "c": "elm oak oak elm\n"}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    order = {"sort_key": lambda key: (key[0], -key[1]), "grouping": lambda key: key[0]}
    run = simulate(Job(Postings, index, partitioner=by_first, **order), tmp_path, Config(reducers=2))
    assert dict(run.output) == {"elm": [("c", 2), ("a", 1)], "oak": [("b", 3), ("c", 2), ("a", 1)]}


def test_a_reduce_side_join(tmp_path):
    def tagged(shape):
        def mapper(offset, line):
            user, *rest = line.split(",")
            yield user, shape([input_file(), *rest])

        return mapper

    def join(user, rows):
        names = [row[1] for row in rows if row[0] == "users.csv"]
        for tag, *order in rows:
            if tag == "orders.csv":
                yield names[0], tuple(order)

    (tmp_path / "users.csv").write_text("1,ada\n2,alan\n")
    (tmp_path / "orders.csv").write_text("1,tea,3\n2,jam,4\n1,pen,2\n")
    output = simulate(Job(tagged(list), join), tmp_path).output
    assert sorted(output) == [("ada", ("pen", "2")), ("ada", ("tea", "3")), ("alan", ("jam", "4"))]
    with pytest.raises(SimulatorError, match="use lists, which may differ"):
        simulate(Job(tagged(tuple), join), tmp_path)


@few
@any_settings
def test_three_rounds_of_k_means(config):
    points = np.array([[0, 0], [1, 0], [2, 1], [3, 3], [8, 8], [9, 8], [9, 10.5]])
    text, centres = "".join(f"{x} {y}\n" for x, y in points), points[:2]

    def nearest(offset, line):
        point = np.array(line.split(), float)
        yield np.linalg.norm(centres - point, axis=1).argmin(), (point, 1)

    def add(cluster, parts):
        yield cluster, (sum(point for point, _ in parts), sum(count for _, count in parts))

    def move(cluster, parts):
        for _, (summed, count) in add(cluster, parts):
            yield cluster, summed / count

    for _ in range(3):
        moved = dict(simulate(Job(nearest, move, add), text, config).output)
        centres = np.array([moved[0], moved[1]])
    assert np.allclose(centres, [points[:4].mean(0), points[4:].mean(0)])


@few
@any_settings
def test_a_chain(config):
    def by_count(offset, line):
        yield int(line.split("\t")[1]), 1

    counted = simulate(Job(words, total, total), FABLE, config)
    assert sorted(simulate(Job(by_count, total), counted).output) == [(1, 4), (2, 2), (3, 1), (6, 1)]


def test_a_comparator_in_javas_style_is_a_sort_order():
    backwards = cmp_to_key(lambda one, other: (one < other) - (one > other))
    job = Job(words, total, total, sort_key=backwards)
    run = simulate(job, "a b c a\n" * 5, Config(buffer_bytes=128))
    assert run.output == [("c", 5), ("b", 5), ("a", 10)] and not run.wrong


@pytest.mark.parametrize("name", ["close", "clean_up", "cleanUp"])
def test_a_cleanup_under_another_name_is_not_silently_skipped(name):
    def at_the_end(self):
        yield "all", 1

    reducer = type("Top", (), {"reduce": lambda self, key, values: [], name: at_the_end})
    with pytest.raises(SimulatorError, match="Name it cleanup"):
        simulate(Job(words, reducer), "a\n")


@pytest.mark.parametrize(
    ("habit", "fix"),
    [
        (lambda values: values.iterator(), "values is a list"),
        (lambda values: values[0].get(), "plain int"),
        (lambda values: values[0].toString(), "plain int"),
    ],
)
def test_a_habit_from_java_gets_its_fix(habit, fix):
    with pytest.raises(SimulatorError, match=fix):
        simulate(Job(words, lambda key, values: [(key, habit(values))]), "a\n")
