"""Answers in other styles than the lessons' solutions: wrong ones, right ones and unfinished ones."""

import re
from textwrap import dedent

import pytest

from simulator.teaching import check

pytestmark = pytest.mark.slow

SOLUTIONS = {
    "first letters": """
        def mapper(offset, line):
            for word in line.split():
                yield word[0], 1
    """,
    "common or rare": """
        def combiner(word, values):
            yield word, sum(values)
        def reducer(word, values):
            yield word, "common" if sum(values) >= 3 else "rare"
    """,
    "cheapest sale": """
        def reducer(item, values):
            yield item, min(values)
    """,
    "price range": """
        def mapper(offset, line):
            item, price = line.split()
            yield item, (int(price), int(price))
        def combiner(item, values):
            lows, highs = zip(*values)
            yield item, (min(lows), max(highs))
        def reducer(item, values):
            lows, highs = zip(*values)
            yield item, max(highs) - min(lows)
    """,
    "different prices": """
        def combiner(item, values):
            for price in set(values):
                yield item, price
    """,
    "in-mapper maximum": """
        class mapper:
            def __init__(self):
                self.best = {}
            def map(self, offset, line):
                item, price = line.split()
                amount = int(price)
                self.best[item] = max([amount, self.best.get(item, amount)])
            def cleanup(self):
                yield from self.best.items()
    """,
}

FOLLOWERS = """
    import itertools, re
    def mapper(offset, line):
        for a, b in itertools.pairwise(re.findall("[a-z]+", line.lower())): yield a, {b}
    def combiner(word, v): yield word, set().union(*v)
    def reducer(word, v): yield word, len(set().union(*v))
"""

# The first three of these print the example's answers.
WRONG = [
    ("cheapest sale", "def reducer(item, values): yield item, {'Item1': 250}[item]"),
    (
        "cheapest sale",
        "def reducer(item, values): yield item, dict(Item1=250).get(item, min(values))",
    ),
    (
        "common or rare",
        """
        def combiner(word, values): yield word, 1
        def reducer(word, values): yield word, "common" if word in ("the", "cat") else "rare"
        """,
    ),
    (
        "price range",
        """
        def mapper(offset, line): yield line.split()[0], (int(line.split()[1]),) * 2
        def combiner(item, values):
            low, high = values[0]
            for a, b in values:
                if a < low: low = a
                elif b > high: high = b
            yield item, (low, high)
        def reducer(item, values): yield item, max(b for a, b in values) - min(a for a, b in values)
        """,
    ),
    ("cheapest sale", "import numpy\ndef reducer(item, values): yield item, numpy.c_[values][..., 0].foo"),
    ("counts of counts", "def mapper(offset, line): yield line.split()[1], 1"),
    ("counts of counts", "def mapper(offset, line): yield int(line[-1]), 1"),
    ("counts of counts", "def mapper(offset, line): yield (int(line.split()[1]),) * 2"),
    (
        "different followers",
        FOLLOWERS.replace("yield word, set().union(*v)", "return [(word, s) for s in v]"),
    ),
    ("different followers", FOLLOWERS.replace("len(set().union(*v))", "sum(map(len, v))")),
    ("different followers", FOLLOWERS.replace("set().union(*v)", "v[0]", 1)),
]

RIGHT = [
    *SOLUTIONS.items(),
    ("first letters", "mapper = lambda offset, line: [(word[:1].lower(), 1) for word in line.split()]"),
    (
        "first letters",
        "import collections\nmapper = lambda _, t: collections.Counter(w[0] for w in t.split()).items()",
    ),
    ("cheapest sale", "import numpy\ndef reducer(item, values): yield item, numpy.c_[values][..., 0].min()"),
    (
        "cheapest sale",
        """
        def reducer(item: str, values: tuple[int, ...]):
            low = float("inf")
            for value in values:
                if value < low: low = value
            return [(item, low)]
        """,
    ),
    (
        "common or rare",
        """
        def combiner(word, values): yield word, min(3, sum(values))
        def reducer(word, values): yield word, ["rare", "common"][sum(values) > 2]
        """,
    ),
    (
        "price range",
        """
        def mapper(offset, line): yield line.split()[0], float(line.split()[1])
        def combiner(item, values): return [(item, end) for end in {min(values), max(values)}]
        def reducer(item, values): yield item, max(values) - min(values)
        """,
    ),
    ("in-mapper maximum", re.sub(r"def __init__.*\s*self\.", "", SOLUTIONS["in-mapper maximum"])),
    ("different prices", "combiner = lambda item, values: [(item, v) for v in dict.fromkeys(values)]"),
    ("counts of counts", "def mapper(offset, line): yield int(line.split()[1]), 1"),
    ("different followers", FOLLOWERS),
    ("different followers", FOLLOWERS.replace("{b}", "[b]").replace("set().union(*v)", "sum(v, [])", 1)),
]

BLANK = [
    ("first letters", "def mapper(offset, line):\n for word in line.split(): yield word[...], 1"),
    ("first letters", "def mapper(offset, line):\n for word in line.split(): yield ..., 1"),
    ("cheapest sale", "def reducer(item, values): yield item, ..."),
    ("cheapest sale", "def reducer(item, values): ..."),
    ("cheapest sale", "def reducer(item, values): raise NotImplementedError()"),
    ("cheapest sale", "reducer = ..."),
    ("in-mapper maximum", SOLUTIONS["in-mapper maximum"].replace("self.best.items()", "...")),
    ("price range", SOLUTIONS["price range"].replace("(min(lows), max(highs))", "(..., ...)")),
]


def marked(exercise, source):
    names = {}
    exec(dedent(source), names)
    return check(exercise, *(names[role] for role in ("mapper", "combiner", "reducer") if role in names))


@pytest.mark.parametrize(
    ("status", "exercise", "source"),
    [
        pytest.param(status, *answer, id=f"{status}-{number}")
        for status, answers in {"wrong": WRONG, "right": RIGHT, "blank": BLANK}.items()
        for number, answer in enumerate(answers)
    ],
)
def test_an_answer_gets_its_status(status, exercise, source):
    feedback = marked(exercise, source)
    assert feedback.status == status, feedback
