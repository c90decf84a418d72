"""Right and wrong jobs for the checker, each with an input and, if wrong, the cause to be named."""

import heapq
import math
import statistics
from collections import Counter
from functools import reduce
from itertools import accumulate, chain
from operator import or_, xor

from simulator import Job
from simulator.teaching.checker import Cause
from tests.recorded import FABLE
from tests.recorded.jobs import count, each, largest, mean, readings, sales, total, words

SALES = "ink\t300\npen\t120\nink\t250\npen\t540\nink\t340\ncap\t7\nink\t451\npen\t290\n"
READINGS = "oslo\t2.1\noslo\t4.35\nrome\t19.7\noslo\t-9.2\nrome\t20.05\noslo\t0.1\nlima\t17.3\n"
VISITS = "home\tann\nhome\tbob\nshop\tann\nhome\tann\nhome\tcy\nshop\tdee\n"
HEADED = "item\tamount\n" + SALES
TIMED = "s1\t3\t20\ns2\t1\t7\ns1\t1\t12\ns1\t3\t5\ns2\t2\t9\n"


def gives(function):
    """A combiner or reducer that yields `function(values)`."""
    return lambda key, values: [(key, function(values))]


def keeps(function):
    """One that yields each item of `function(values)`."""
    return lambda key, values: ((key, value) for value in function(values))


def emits(function, parse=str):
    """A mapper for `key<TAB>value` lines."""

    def mapper(offset, line):
        key, value = line.split("\t")
        yield key, function(parse(value))

    return mapper


def both(mapper, function, **options):
    return Job(mapper, function, function, **options)


def at_least(threshold):
    return keeps(lambda values: [sum(values)] if sum(values) >= threshold else [])


def columns(values):
    return tuple(map(sum, zip(*values)))


def ratio(values):
    amount, number = columns(values)
    return amount / number


def variance(values):
    number, amount, squares = columns(values)
    return squares / number - (amount / number) ** 2


def text_columns(values):
    return columns([(float(a), int(b)) for a, b in (value.split(",") for value in values)])


def weighted(values):
    number = sum(n for _, n in values)
    return sum(m * n for m, n in values) / number, number


def merged(values):
    return dict(sum(map(Counter, values), Counter()))


def after_header(offset, line):
    if offset:
        yield from readings(offset, line)


def timed(offset, line):
    sensor, time, value = line.split("\t")
    yield (sensor, int(time)), int(value)


def word_offsets(offset, line):
    for word in line.split():
        yield word, offset


def neighbours(offset, line):
    parts = line.split()
    for word, following in zip(parts, [*parts[1:], "."]):
        yield word, {following: 1}


def bigrams(offset, line):
    parts = line.split()
    for at in range(len(parts) - 1):
        yield (parts[at], parts[at + 1]), 1


class SkipsFirstLine:
    is_first = True

    def map(self, offset, line):
        was_first, self.is_first = self.is_first, False
        return () if was_first else sales(offset, line)


class Tally:
    def __init__(self):
        self.counts = Counter()

    def map(self, offset, line):
        self.counts.update(line.split())

    def cleanup(self):
        yield from self.counts.items()


class Columns:
    """Learns from the header which column is which."""

    names = None

    def map(self, offset, line):
        if self.names is None:
            self.names = line.split("\t")
        else:
            row = dict(zip(self.names, line.split("\t")))
            yield row["item"], float(row["amount"])


class Ranking:
    def setup(self):
        self.counts = Counter()

    def reduce(self, key, values):
        self.counts[key] = sum(values)
        return ()

    def cleanup(self):
        return self.counts.most_common()


class TopTwo(Ranking):
    def cleanup(self):
        return sorted(self.counts.items(), key=lambda pair: (-pair[1], pair[0]))[:2]


class CountsAtTheEnd(Ranking):
    def reduce(self, key, values):
        return super().reduce(key, [len(values)])

    def cleanup(self):
        return self.counts.items()


class Forgetful:
    held = ()

    def reduce(self, key, values):
        yield from self.held
        self.held = [(key, sum(values))]


def lowered(key, values):
    yield key.lower(), sum(values)


def in_place(key, values):
    for more in values[1:]:
        values[0].extend(more)
    yield key, values[0]


text, pairs = emits(str), emits(lambda x: (x, 1), float)
moments = emits(lambda x: (1, x, x * x), float)
text_pairs = emits(lambda x: f"{x},1")
sum_text_pairs = gives(lambda values: "{},{}".format(*text_columns(values)))
text_ratio = gives(lambda values: ratio([text_columns(values)]))
top_three = keeps(lambda values: heapq.nlargest(3, values))
union = gives(lambda values: set().union(*values))
first, last = gives(lambda values: values[0]), gives(lambda values: values[-1])
by_sensor = {"grouping": lambda key: key[0], "partitioner": lambda key, value, n: ord(key[0][-1]) % n}
LONG = "".join(f"k{n % 2}\t{'abc'[n % 3] * (400 + n)}\n" for n in range(5))

RIGHT = {
    "sum": (both(words, total), FABLE),
    "sum, one word": (both(words, total), "x"),
    "sum, several files": (both(words, total), [FABLE, "", "a b\r\nb\r\n"]),
    "sum, one long line": (both(words, total), "a b c d " * 3000),
    "max": (both(sales, largest), SALES),
    "min of text": (both(text, gives(min)), VISITS),
    "max of long records": (both(text, largest), LONG),
    "sum that many lines would overflow": (both(sales, total, value_type="int"), "a\t500000\n"),
    "xor": (both(sales, gives(lambda values: reduce(xor, values))), SALES),
    "gcd": (both(sales, gives(lambda values: math.gcd(*values))), SALES),
    "sum modulo 7": (both(sales, gives(lambda values: sum(values) % 7)), SALES),
    "any": (both(emits(lambda x: x > 300, int), gives(any)), SALES),
    "cap on both sides": (both(words, gives(lambda values: min(sum(values), 5))), FABLE),
    "float sum": (both(readings, total), READINGS),
    "float sum that cancels": (both(readings, total), "a\t1e16\na\t1.0\na\t-1e16\na\t0.1\n"),
    "float sum to zero": (both(readings, total), "a\t100000.1\na\t200000.2\na\t-300000.3\n"),
    "float sum that overflows": (both(readings, total), "a\t1e308\na\t1e308\na\t-1e308\n"),
    "float sum with NaN": (both(readings, total), "a\t1.5\na\tnan\nb\t2.5\nb\tinf\nb\t-inf\n"),
    "float product": (both(readings, gives(math.prod)), READINGS),
    "float sum as text": (Job(readings, gives(lambda values: f"{sum(values)} C"), total), READINGS),
    "float sum, cut to an int": (
        Job(readings, gives(lambda v: int(sum(v))), total),
        "a\t0.1\na\t0.7\na\t0.2\n",
    ),
    "float threshold in the reducer": (Job(readings, at_least(1.0), total), "a\t0.1\na\t0.7\na\t0.2\n"),
    "sum and count": (Job(pairs, gives(ratio), gives(columns)), READINGS),
    "sum and count, rounded": (Job(pairs, gives(lambda v: round(ratio(v), 2)), gives(columns)), READINGS),
    "sum and count, formatted": (Job(pairs, gives(lambda v: f"{ratio(v):.1f}"), gives(columns)), READINGS),
    "sum and count in text": (Job(text_pairs, text_ratio, sum_text_pairs), READINGS),
    "sum and count, one line": (Job(pairs, gives(ratio), gives(columns)), "a\t0.1\n"),
    "mean as the key": (Job(pairs, lambda key, values: [(ratio(values), key)], gives(columns)), READINGS),
    "weighted mean": (both(pairs, gives(weighted)), READINGS),
    "variance": (Job(moments, gives(variance), gives(columns)), "a\t10000.1\na\t10000.2\nb\t777.7\n"),
    "deviation": (Job(moments, gives(lambda v: math.sqrt(variance(v))), gives(columns)), READINGS),
    "fails on one value either way": (
        Job(pairs, gives(lambda v: columns(v)[0] / (columns(v)[1] - 1)), gives(columns)),
        "a\t1\na\t2\n",
    ),
    "top three": (both(sales, top_three), SALES),
    "top three in a list": (both(emits(lambda x: [x], int), gives(lambda v: sorted(chain(*v))[-3:])), SALES),
    "union of sets": (both(emits(lambda x: {x}), union), VISITS),
    "union of lists": (both(emits(lambda x: [x]), gives(lambda v: sorted(set().union(*v)))), VISITS),
    "union in text": (both(text, gives(lambda v: ",".join(sorted(set(",".join(v).split(",")))))), VISITS),
    "distinct count": (Job(text, gives(lambda values: len(set(values))), keeps(set)), VISITS),
    "median of everything": (Job(sales, gives(statistics.median), each), SALES),
    "lists joined in place": (
        Job(emits(lambda x: [x]), gives(lambda v: sorted(chain(*v))), in_place),
        VISITS,
    ),
    "a list in any order": (both(emits(lambda x: [x]), in_place), VISITS),
    "a list in text, in any order": (both(text, gives(",".join)), VISITS),
    "stripes": (both(neighbours, gives(merged)), FABLE),
    "threshold in the reducer": (Job(words, at_least(3), total), FABLE),
    "filter on each value": (both(sales, keeps(lambda values: [v for v in values if v > 200])), SALES),
    "distinct lines": (both(lambda offset, line: [(line, None)], first), VISITS),
    "the name of an id": (both(text, first), "u1\tann\nu2\tbob\nu1\tann\n"),
    "tuple keys": (both(bigrams, total), FABLE),
    "secondary sort": (Job(timed, total, total, **by_sensor), TIMED),
    "partitioner for three reducers": (both(words, total, partitioner=lambda k, v, n: len(k) % 3), FABLE),
    "partitioner by value": (both(sales, total, partitioner=lambda k, value, n: value % n), SALES),
    "top two keys": (Job(words, TopTwo, total), FABLE),
    "a set joined as text": (both(text, gives(lambda v: ",".join(set(",".join(v).split(","))))), VISITS),
    "in-mapper combining": (both(Tally, total), FABLE),
    "first offset": (both(word_offsets, gives(min)), FABLE),
    "header by offset": (both(after_header, largest), HEADED),
    "header read by the mapper": (both(Columns, total), HEADED),
    "reducer renames keys": (Job(words, lambda key, values: [(key.upper(), sum(values))], total), FABLE),
    "pairs of values": (Job(text, keeps(lambda v: [a + b for a in v for b in v]), each), VISITS),
}

WRONG = {
    Cause.OWN_OUTPUT: {
        "counts its values": (Job(words, total, count), FABLE),
        "counts, one word": (Job(words, total, count), "x"),
        "counts, distinct words": (Job(words, total, count), "a b c d e f g\n"),
        "counts, one long line": (Job(words, total, count), " ".join(f"w{n}" for n in range(5000))),
        "counts in a class": (Job(words, total, CountsAtTheEnd), FABLE),
        "counts long keys": (Job(words, total, count), "x" * 5000 + "\n"),
        "counts tuple keys": (Job(bigrams, total, count), FABLE),
        "counts for the mean": (
            Job(pairs, gives(ratio), gives(lambda values: (columns(values)[0], len(values)))),
            READINGS,
        ),
        "raises on its own output": (
            Job(
                emits(str),
                gives(lambda values: sum(int(part) for value in values for part in value.split("+"))),
                gives(lambda values: "+".join(str(int(value)) for value in values)),
            ),
            SALES,
        ),
    },
    Cause.REPEATS_STEP: {
        "both square": (both(sales, gives(lambda values: sum(v * v for v in values))), SALES),
        "both square ones": (both(words, gives(lambda values: sum(v * v for v in values))), FABLE),
        "both add tax": (both(readings, gives(lambda values: sum(values) * 1.2)), READINGS),
    },
    Cause.PARTS_DO_NOT_MERGE: {
        "commonest in each stripe": (
            both(neighbours, gives(lambda v: dict([max(merged(v).items(), key=lambda i: i[::-1])]))),
            FABLE,
        ),
        "range of pairs": (
            both(emits(lambda x: (x, x), int), gives(lambda v: (min(v)[0], max(v)[1]))),
            SALES,
        ),
        "midrange": (both(readings, gives(lambda values: (min(values) + max(values)) / 2)), READINGS),
    },
    Cause.GROUP_SIZE: {
        **{
            f"mean of {start} and {gap} more": (
                both(readings, gives(statistics.fmean)),
                [f"a\t{start}\n" * 3, f"a\t{start + gap}\n"],
            )
            for start, gap in [(1_700_000_000_000, 900), (1_700_000_000_000, 10), (1_700_000_000, 3)]
        },
        "mean of means": (both(readings, mean), READINGS),
        "mean, one line": (both(readings, mean), "a\t4\n"),
        "mean, distinct keys": (both(readings, mean), "a\t4\nb\t9\nc\t1\n"),
        "mean, equal values": (both(readings, mean), "a\t5\na\t5\na\t5\n"),
        "mean, rounded": (Job(readings, gives(lambda v: round(statistics.mean(v), 1)), mean), READINGS),
        "mean as the key": (Job(readings, lambda key, v: [(statistics.mean(v), key)], mean), READINGS),
        "whole mean": (both(sales, gives(lambda values: sum(values) // len(values))), SALES),
        "mean with a count of one": (Job(pairs, gives(ratio), gives(lambda v: (ratio(v), 1))), READINGS),
        "median": (both(readings, gives(statistics.median)), READINGS),
        "ninth decile": (both(sales, gives(lambda v: sorted(v)[len(v) * 9 // 10])), SALES),
        "99th percentile": (both(sales, gives(lambda v: sorted(v)[len(v) * 99 // 100])), "a\t250\na\t451\n"),
        "mean beside a NaN": (Job(readings, gives(lambda v: (statistics.mean(v), math.nan)), mean), READINGS),
        "mean in text": (both(text, gives(lambda v: str(sum(map(float, v)) / len(v)))), READINGS),
        "mode": (both(text, gives(lambda values: max(sorted(values), key=values.count))), VISITS),
        "header by offset": (both(after_header, mean), HEADED),
        "header read by the mapper": (both(Columns, mean), HEADED),
        "mean offset": (both(lambda offset, line: [(line[0], float(offset))], mean), FABLE),
    },
    Cause.DROPS_RECORDS: {
        "threshold of 2": (both(words, at_least(2)), FABLE),
        "threshold of 50": (both(words, at_least(50)), FABLE),
        "threshold of 1,000": (both(words, at_least(1000)), FABLE),
        "threshold of a million": (both(sales, at_least(1_000_000)), SALES),
        "float threshold": (both(readings, at_least(30.0)), READINGS),
        "in-mapper combining": (both(Tally, at_least(4)), FABLE),
        "drops lone values": (Job(words, total, keeps(lambda v: [sum(v)] * (len(v) > 1))), FABLE),
        "drops negatives": (Job(readings, total, keeps(lambda v: [x for x in v if x > 0])), READINGS),
    },
    Cause.DROPS_DETAIL: {
        "cap of 100": (Job(words, total, gives(lambda values: min(sum(values), 100))), FABLE),
        "one byte": (Job(words, total, gives(lambda values: sum(values) % 256)), FABLE),
        "rounds": (Job(readings, total, gives(lambda values: round(sum(values), 1))), READINGS),
        "rounds on both sides": (both(readings, gives(lambda v: float(round(math.fsum(v))))), READINGS),
    },
    Cause.CHANGES_KEY: {
        "lowers keys": (Job(words, total, lowered), "The cat\nthe Cat\n"),
        "lowers keys on both sides": (both(words, lowered), "The cat\nthe dog\n"),
        "shortens a tuple key": (Job(bigrams, total, lambda k, v: [((k[0], ""), sum(v))]), FABLE),
        "drops the time": (Job(timed, total, lambda k, v: [((k[0], 0), sum(v))], **by_sensor), TIMED),
    },
    Cause.CHANGES_TYPE: {
        "int to text": (Job(words, total, gives(lambda values: str(sum(values)))), FABLE),
        "int to float": (both(sales, mean), SALES),
        "int to a pair": (Job(sales, gives(ratio), gives(lambda v: (sum(v), len(v)))), SALES),
        "text to a set": (Job(text, gives(lambda v: len(set(v))), gives(set)), VISITS),
        "key to a tuple": (Job(words, total, lambda key, values: [((key, 1), sum(values))]), FABLE),
    },
    Cause.RAW_VALUES: {
        "reducer counts": (Job(words, count, total), FABLE),
        "reducer labels by size": (
            Job(words, gives(lambda v: "many" if len(v) >= 3 else "few"), total),
            FABLE,
        ),
        "reducer filters by size": (Job(sales, keeps(lambda v: [sum(v)] * (len(v) >= 3)), total), SALES),
        "reducer keeps small groups": (Job(words, keeps(lambda v: [sum(v)] * (len(v) < 5)), total), FABLE),
        "reducer keeps lone values": (Job(words, keeps(lambda v: v[:1] * (len(v) == 1)), total), FABLE),
        "both count": (both(words, count), FABLE),
        "sum for a mean": (Job(readings, mean, total), READINGS),
    },
    Cause.NEEDS_COMBINER: {
        "reducer passes values on": (Job(words, each, total), FABLE),
        "reducer takes the first": (Job(words, first, total), FABLE),
        "reducer takes the first maximum": (Job(sales, first, largest), SALES),
        "only the combiner makes pairs": (
            Job(text, text_ratio, gives(lambda values: f"{sum(map(float, values))},{len(values)}")),
            READINGS,
        ),
    },
    Cause.VALUE_ORDER: {
        "first": (both(sales, first), SALES),
        "last": (both(text, last), VISITS),
        "last, distinct keys": (both(text, last), "a\tx\nb\ty\n"),
        "first of long records": (both(text, first), LONG),
        "subtracts": (both(sales, gives(lambda values: values[0] - sum(values[1:]))), SALES),
        "joins text, one key": (both(text, gives("".join)), "k\ta\nk\tb\n"),
        "max with NaN": (both(readings, largest), "a\t1\na\tnan\na\t2\n"),
    },
    Cause.UNLIKE_REDUCER: {
        "top two for a top three": (Job(sales, top_three, keeps(lambda v: heapq.nlargest(2, v))), SALES),
        "top 20 for a sum": (Job(sales, total, keeps(lambda v: heapq.nlargest(20, v))), SALES),
        "drops duplicates": (Job(words, total, keeps(set)), FABLE),
        "min for a max": (Job(sales, largest, gives(min)), SALES),
        "sum for a max": (Job(sales, largest, total), SALES),
        "only the combiner squares": (Job(sales, total, gives(lambda v: sum(x * x for x in v))), SALES),
        "adds one": (Job(words, total, gives(lambda values: sum(values) + 1)), FABLE),
        "yields inside its loop": (Job(words, total, keeps(accumulate)), FABLE),
        "stripes merged by update": (Job(neighbours, gives(merged), gives(lambda v: reduce(or_, v))), FABLE),
        "yields 1": (Job(words, total, gives(lambda values: 1)), FABLE),
        "largest count": (Job(words, total, largest), FABLE),
        "tiny floats": (Job(readings, gives(min), largest), "g\t1e-30\ng\t5e-14\n"),
        "starts from infinity": (Job(readings, largest, gives(lambda v: max([math.inf, *v]))), READINGS),
    },
    Cause.LEAVES_OUT_VALUES: {
        "second largest": (both(sales, gives(lambda values: sorted(values)[-2:][0])), SALES),
        "keeps the first of a tally": (Job(text, gives(Counter), first), VISITS),
    },
    Cause.FORGETS_LAST_KEY: {"a class": (Job(words, total, Forgetful), FABLE)},
    Cause.KEY_ORDER: {"commonest first": (Job(words, total, Ranking), FABLE)},
    None: {  # No cause is expected of these.
        "range": (both(sales, gives(lambda values: max(values) - min(values))), SALES),
        "variance of variances": (both(readings, gives(statistics.pvariance)), READINGS),
        "distinct count of counts": (both(sales, gives(lambda values: len(set(values)))), SALES),
        "reducer parses one number": (
            Job(text, gives(lambda v: sum(map(int, v))), gives(",".join)),
            "a\t1\n",
        ),
    },
    Cause.FAILS: {
        "needs two values": (Job(words, total, gives(lambda v: v[0] + v[1] + sum(v[2:]))), "a a\n"),
        "returns a bare value": (Job(words, total, lambda key, values: sum(values)), FABLE),
    },
}
