"""Exercises unlike the lessons', each with right answers in other styles and typical wrong ones.

The answers are model-labelled.
"""

import csv
import heapq
import re
import statistics
import sys
from collections import Counter
from functools import cache
from itertools import chain, combinations, groupby
from typing import NamedTuple

import pytest

from simulator import Command, Job, simulate
from simulator.teaching import Exercise
from simulator.teaching.examples import count, prices, sales, total, words


class Set(NamedTuple):
    reference: Job
    inputs: object
    right: list
    wrong: list
    hidden: tuple = ()
    """For the mistakes that only a repeated value shows."""


def of(summary):
    return lambda key, values: [(key, summary(values))]


def lines(record):
    """A mapper that emits one record, made from a line's fields."""
    return lambda offset, line: [record(*line.replace(",", " ").split())]


def status_codes():
    def job(kind, reducer=total, combiner=total):
        return Job(lines(lambda page, code: ((page, kind(code)), 1)), reducer, combiner)

    def by_range(code):
        return "error" if int(code) >= 400 else "fine"

    known = {"200": "fine", "301": "fine", "400": "error", "404": "error", "500": "error"}
    return Set(
        job(by_range),
        "/a 200\n/b 404\n/a 500\n/c 301\n/b 200\n/a 400\n",
        [job(lambda code: "error" if code[0] in "45" else "fine"), job(known.get)],
        [
            job(lambda code: "error" if int(code) > 400 else "fine"),
            job(by_range, count),
            job(by_range, total, count),
        ],
    )


def ratings():
    def histogram(stars):
        counts = [0] * 6
        for star in stars:
            counts[star] += 1
        return counts.index(max(counts))

    def longest_run(stars):
        return max(((len(list(run)), star) for star, run in groupby(stars)))[1]

    return Set(
        Job(sales, of(lambda stars: max(sorted(set(stars), reverse=True), key=stars.count))),
        "up 5\nup 3\nup 5\nup 4\nup 5\njaws 2\njaws 4\njaws 4\nheat 1\n",
        [Job(sales, of(histogram)), Job(sales, of(statistics.mode))],
        [Job(sales, of(how)) for how in (max, statistics.median_high, longest_run)],
        ["up 1\nup 4\nup 4\nup 1\nup 5\nup 1\nup 3\n"],
    )


def csv_with_a_header():
    def reference(offset, line):
        if offset > 0:
            _, city, amount = next(csv.reader([line]))
            yield city, int(amount)

    def by_content(offset, line):
        if not line.startswith("name,"):
            _, city, amount = line.rsplit(",", 2)
            yield city, int(amount)

    def by_failure(offset, line):
        *_, city, amount = line.split(",")
        return [(city, float(amount))] if amount.isdigit() else []

    class SkipsItsFirstLine:
        started = False

        def map(self, offset, line):
            if self.started:
                yield from by_content(offset, line)
            self.started = True

    def splits_quotes(offset, line):
        return [(line.split(",")[1], int(line.split(",")[-1]))] if offset else []

    return Set(
        Job(reference, total),
        'name,city,amount\nAda,Oslo,30\n"Turing, Alan",Rome,12\nGrace,Oslo,5\nEdsger,Rome,12\nJo,Lima,9\n',
        [Job(by_content, total), Job(by_failure, total, total)],
        [
            Job(SkipsItsFirstLine, total),
            Job(splits_quotes, total),
            Job(by_content, of(lambda v: sum(set(v)))),
        ],
    )


def join():
    def tagged(offset, line):
        customer, *rest = line.split(",")
        yield customer, ["order", *rest] if rest[1:] else ["customer", *rest]

    def sides(rows):
        return [row[1] for row in rows if row[0] == "customer"], [int(r[2]) for r in rows if r[0] == "order"]

    def job(results):
        return Job(tagged, lambda customer, rows: results(*sides(rows)))

    def name_first(customer, rows):
        yield rows[-1][1], sum(int(row[2]) for row in rows[:-1])

    return Set(
        job(lambda names, amounts: [(names[-1] if names else "unknown", sum(amounts))]),
        ["1,Ada\n2,Alan\n3,Grace\n", "1,tea,30\n2,jam,12\n1,pen,5\n3,tea,8\n1,jam,5\n"],
        [
            job(lambda names, amounts: [(name, sum(amounts)) for name in names]),
            job(lambda names, amounts: [(*names, sum(amounts))] if amounts else []),
        ],
        [
            Job(tagged, name_first),
            job(lambda names, amounts: [(names[0], sum(set(amounts)))]),
            job(lambda names, amounts: [(names[0], {"Ada": 40, "Alan": 12, "Grace": 8}[names[0]])]),
        ],
    )


def top_three():
    def best(values):
        return sorted(values, reverse=True)[:3]

    def keep(how):
        return lambda key, values: [(key, value) for value in how(values)]

    return Set(
        Job(sales, of(best)),
        "ada 7\nada 90\nada 15\nada 40\nalan 3\nalan 8\nalan 8\n",
        [Job(sales, of(lambda v: tuple(heapq.nlargest(3, v)))), Job(sales, of(best), keep(best))],
        [
            Job(sales, of(lambda values: sorted(values)[-3:])),
            Job(sales, of(lambda values: best(set(values)))),
            Job(sales, of(best), keep(lambda values: values[:3])),
        ],
    )


def inverted_index():
    def postings(offset, line):
        page, *found = line.split()
        return [(word, page) for word in found]

    return Set(
        Job(postings, of(set)),
        "p1 red fish\np2 blue fish swim fish\np3 red sky\np4 red\n",
        [Job(postings, of(lambda v: sorted(set(v)))), Job(postings, of(lambda v: [*dict.fromkeys(v)]))],
        [Job(postings, of(how)) for how in (list, lambda v: set(v[:2]), lambda v: {*v, "p1"})],
    )


def tied_winners():
    def job(winner):
        return Job(lines(lambda race, name, score: (race, (name, int(score)))), of(winner))

    return Set(
        job(lambda rows: max(rows, key=lambda row: row[1])[0]),
        "swim ada 9\nswim alan 9\nswim grace 4\nrun ada 3\nrun grace 8\nrun alan 5\n",
        [
            job(lambda rows: min(rows, key=lambda row: (-row[1], row[0]))[0]),
            job(lambda rows: max((score, name) for name, score in rows)[1]),
        ],
        [
            job(lambda rows: max(rows)[0]),
            job(lambda rows: min(rows, key=lambda row: row[1])[0]),
            job(lambda rows: rows[0][0]),
        ],
    )


def median_of_floats():
    def middle(values):
        values = sorted(values)
        return values[len(values) // 2] / 2 + values[(len(values) - 1) // 2] / 2

    return Set(
        Job(prices, of(statistics.median)),
        "oslo 4.1\noslo 7.3\noslo -0.7\noslo 7.3\nrome 18.2\n",
        [
            Job(prices, of(middle)),
            Job(prices, of(lambda v: sum(sorted(v * 2)[len(v) - 1 : len(v) + 1]) * 0.5)),
        ],
        [
            Job(prices, of(lambda values: sorted(values)[len(values) // 2])),
            Job(prices, of(middle), of(middle)),
            Job(prices, of(lambda values: middle(set(values)))),
        ],
    )


def commonest_word():
    def job(choose):
        return Job(lambda _, line: [("top", word) for word in line.split()], of(lambda v: choose(Counter(v))))

    return Set(
        job(lambda counts: max((times, word) for word, times in counts.items())[::-1]),
        "one fish two fish\nred fish\nold cat new cat\n",
        [
            job(lambda counts: counts.most_common(1)[0]),
            job(lambda counts: min(counts.items(), key=lambda item: (-item[1], item[0]))),
        ],
        [
            job(lambda counts: max(counts.items())),
            job(lambda counts: ("fish", counts["fish"])),
            job(lambda counts: (counts.most_common(1)[0][0], 3)),
        ],
    )


def words_seen_twice():
    def job(is_kept, combiner=total):
        return Job(words, lambda word, v: [(word, sum(v))] if is_kept(sum(v)) else [], combiner)

    class Counts:
        def setup(self):
            self.counts = Counter()

        def map(self, offset, line):
            self.counts.update(line.split())

        def cleanup(self):
            return self.counts.items()

    right = job(lambda times: times >= 2)
    return Set(
        right,
        "to be or not to be\nthat is it\nto do\n",
        [job(lambda times: times != 1), Job(Counts, right.reducer)],
        [job(lambda times: times == 2), right.replace(combiner=right.reducer), right.replace(combiner=None)],
    )


SETS = [status_codes, ratings, csv_with_a_header, join, top_three, inverted_index, tied_winners]
SETS += [median_of_floats, commonest_word, words_seen_twice]


@cache
def exercise_of(made):
    return Exercise(*made()[:2], hidden=made().hidden)


@pytest.mark.parametrize("number", range(2))
@pytest.mark.parametrize("made", SETS)
def test_a_right_answer_passes(made, number):
    feedback = exercise_of(made).check(made().right[number])
    assert feedback, feedback


@pytest.mark.parametrize("number", range(3))
@pytest.mark.parametrize("made", SETS)
def test_a_wrong_answer_is_refused(made, number):
    assert exercise_of(made).check(made().wrong[number]).status == "wrong"


@pytest.mark.parametrize("made", SETS)
def test_a_table_of_the_examples_results_is_refused(made):
    reference, inputs, *_ = made()
    results = simulate(reference, inputs).output

    class Table:
        def reduce(self, key, values):
            return []

        def cleanup(self):
            return results

    assert "hidden input" in exercise_of(made).check(reference.replace(reducer=Table)).message


def customers_and_orders(customer, order):
    """A mapper that gives each side of a join its own record."""

    def mapper(offset, line):
        key, field = line.split(",")
        yield order(key, field) if field.isdigit() else customer(key, field)

    return mapper


@pytest.mark.parametrize(
    ("customer", "order"),
    [
        (lambda key, name: (key, ("C", name)), lambda key, amount: (key, ("O", amount))),
        (lambda key, name: (key, (name, "user")), lambda key, amount: (key, (amount, "order"))),
        (lambda key, name: (key, (0, name)), lambda key, amount: (key, (1, amount))),
        (lambda key, name: (key, f"{name}\t-1"), lambda key, amount: (key, f"-1\t{amount}")),
        (lambda key, name: (key, name), lambda key, amount: (key, amount)),
        (lambda key, name: ((key, 0), name), lambda key, amount: ((key, 1), amount)),
    ],
)
@pytest.mark.parametrize("text", ["1,Ada\n2,Alan\n1,30\n2,12\n1,5\n", "1,Ada\n2,Alan\n1,30\n2,12\n"])
def test_a_join_keeps_one_customer_and_some_orders_for_each_key(customer, order, text):
    def job(results):
        def reducer(key, values):
            names = re.findall("A[a-z]+", str(values))
            return results(names, [int(amount) for amount in re.findall("30|12|5", str(values))])

        mapper = customers_and_orders(customer, order)
        return Job(
            mapper, reducer, grouping=lambda key: key[0], partitioner=lambda key, _, n: int(key[0]) % n
        )

    exercise = Exercise(job(lambda names, amounts: [("".join(names[:1]), sum(amounts))]), text)
    assert exercise.check(job(lambda names, amounts: [(name, sum(amounts)) for name in names if amounts]))


def test_a_matrix_product_keeps_each_entry_once():
    def entries(offset, line):
        matrix, row, column, entry = line.split()
        for other in "01":
            key, position = ((row, other), column) if matrix == "A" else ((other, column), row)
            yield key, (matrix, position, int(entry))

    def by_lookup(rows):
        found = {(matrix, position): entry for matrix, position, entry in rows}
        return sum(found.get(("A", position), 0) * found.get(("B", position), 0) for position in "01")

    def by_pairs(rows):
        return sum(a[2] * b[2] for a, b in combinations(rows, 2) if a[1] == b[1])

    text = "A 0 0 1\nA 0 1 2\nA 1 0 3\nA 1 1 4\nB 0 0 5\nB 0 1 6\nB 1 0 7\nB 1 1 8\n"
    assert Exercise(Job(entries, of(by_lookup)), text).check(Job(entries, of(by_pairs)))


def test_mutual_friends_keep_two_lists_under_each_key():
    def pairs(offset, line):
        person, *friends = line.split()
        return [(tuple(sorted([person, friend])), set(friends)) for friend in friends]

    exercise = Exercise(Job(pairs, of(lambda v: set.intersection(*v))), "A B C D\nB A C\nC A B D\nD A C\n")
    assert exercise.check(Job(pairs, of(lambda v: sorted(v[0] & v[1]))))
    assert exercise.check(Job(pairs, of(lambda v: v[0] & v[1] if len(v) == 2 else set())))
    assert not exercise.check(Job(pairs, of(lambda v: v[0] | v[1])))


@pytest.mark.parametrize("head", ["\ufeffitem n\r\n", "Sales\nitem n\n", "Sales\n\nitem n\n"])
def test_a_header_stays_first_with_its_title(head):
    def job(is_data):
        return Job(lambda offset, line: sales(offset, line) if is_data(offset, line) else [], total)

    exercise = Exercise(job(lambda _, line: line[-1:].isdigit()), head + "a 1\na 2\nb 3")
    assert exercise.check(job(lambda offset, _: offset > head.index("item")))


def test_a_list_that_a_mapper_builds_in_the_order_of_its_lines_may_have_any():
    class Gathers:
        def setup(self):
            self.amounts = []

        def map(self, offset, line):
            self.amounts.append(int(line))

        def cleanup(self):
            yield "all", self.amounts

    exercise = Exercise(Job(Gathers, of(lambda lists: [*chain(*lists)])), "9\n3\n5\n")
    assert exercise.check(Job(lambda _, line: [("all", int(line))], of(sorted)))


MEAN_SCRIPT = """
import itertools, sys
rows = (line.split() for line in sys.stdin)
for key, group in itertools.groupby(rows, lambda row: row[0]):
    values = [int(row[1]) for row in group]
    print(key, sum(values) / len(values), sep="\\t")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("status", "old", "new"),
    [
        ("right", "sum(values) / len(values)", "f'{sum(v / len(values) for v in values):.12f}'"),
        ("right", "line.split()", "line.rstrip().split('\\t')"),
        ("wrong", " / ", " // "),
        ("wrong", ', sep="\\t"', ""),
        ("wrong", "[int(row[1]) for row in group]", "{int(row[1]) for row in group}"),
    ],
)
def test_a_mean_by_scripts_under_a_header(status, old, new, tmp_path):
    def job(name, code):
        (tmp_path / name).write_text(code)
        return Job(Command("awk '$1 != \"city\"'"), Command(f'"{sys.executable}" -S {name}', folder=tmp_path))

    exercise = Exercise(job("right.py", MEAN_SCRIPT), "city\tn\noslo\t4\noslo\t8\noslo\t8\nrome\t18\n")
    assert old in MEAN_SCRIPT
    assert exercise.check(job("answer.py", MEAN_SCRIPT.replace(old, new))).status == status


@pytest.mark.slow
def test_a_script_that_prints_a_set_leaves_the_order_free(tmp_path):
    def job(name, items):
        code = MEAN_SCRIPT.replace("int(row[1])", "row[1]").replace("sum(values) / len(values)", items)
        (tmp_path / name).write_text(code)
        return Job(Command("cat"), Command(f'"{sys.executable}" -S {name}', folder=tmp_path))

    exercise = Exercise(job("right.py", "','.join(set(values))"), "fish\tp1\nfish\tp2\nfish\tp3\n")
    assert exercise.check(job("answer.py", "','.join(sorted(set(values)))"))


def test_the_order_of_a_set_decides_nothing():
    orders = lines(lambda name, item: (name, item))
    given = "ada tea\nada jam\nada tea\nben bun\nben jam\n"
    favourite = Exercise(Job(orders, lambda name, items: [(name, max(set(items), key=items.count))]), given)
    for pick in min, max:
        assert favourite.check(Job(orders, of(lambda items, pick=pick: pick(statistics.multimode(items)))))
    assert not favourite.check(Job(orders, of(min)))
    different = Exercise(Job(orders, lambda name, items: [(name, list(set(items)))]), given)
    for backwards in False, True:
        assert different.check(Job(orders, of(lambda v, back=backwards: sorted({*v}, reverse=back))))
    assert not different.check(Job(orders, of(sorted)))
    assert "set" not in globals()
