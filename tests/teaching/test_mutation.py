"""Small wrong changes to each solution are refused, and right answers in other styles are accepted."""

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

# Each is tried at every place that it matches, one place at a time.
MUTATIONS = {
    r"min\((\w+)\)": [
        *(r"max(\1)", r"\1[0]", r"\1[-1]", r"min(\1, key=str)", r"min(\1, key=abs)", r"abs(min(\1))"),
        *(r"min(100, *\1)", r"min(999999999, *\1)", r"min(\1[:20])", r"min(filter(None, \1), default=0)"),
    ],
    r"max\((\w+|\[.*\])\)": [
        *(r"min(\1)", r"\1[0]", r"\1[-1]", r"max(\1, key=str)", r"max(\1, key=abs)"),
        *(r"max(0, *\1)", r"max(-999999999, *\1)"),
    ],
    r"sum\(values\)": [
        "len(values)",
        "max(values)",
        "sum(set(values))",
        "sum(values) + 1",
        "sum(values) % 9",
    ],
    r">= 3": ["> 3", ">= 2", "== 3", "in range(3, 100)"],
    r"int\(price\)": ["price", "abs(int(price))", "int(price[0])", "int(price[-3:])"],
    r"set\(values\)": [
        *("values", "values[:1]", "sorted(set(values))[:3]", "sorted(set(values))[:100]"),
        *("set(map(abs, values))", "set(values) - {0}", "{value % 1000 for value in values}"),
    ],
    r"word\[0\]": ["word", "word[1]", "word[-1]", "word[:2]", "word[:-2]", "line[0]", "word[0].upper()"],
    r"line\.split\(\):": ["set(line.split()):", "line.split()[1:]:", "line.split()[:5]:"],
    r"yield item,": ["yield item[:3],", "yield item.upper(),"],
    r", 1$": [", 2", ", len(word) // 3 or 1"],
    r" - ": [" + "],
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
    ("cheapest sale", "def reducer(item, values): yield item, {'tea': 3, 'jam': 2, 'bun': 4}[item]"),
    (
        "cheapest sale",
        "def reducer(item, values): yield item, dict(tea=3, jam=2, bun=4).get(item, min(values))",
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
    (
        "in-mapper maximum",
        """
        class mapper:
            best = {}
            def map(self, offset, line):
                item, price = line.split()
                self.best[item] = max(int(price), self.best.get(item, int(price)))
            def cleanup(self): return self.best.items()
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


def mutants(source):
    for pattern, replacements in MUTATIONS.items():
        for match in re.finditer(pattern, source, re.MULTILINE):
            for replacement in replacements:
                yield source[: match.start()] + match.expand(replacement) + source[match.end() :]


def marked(exercise, source):
    names = {}
    exec(dedent(source), names)
    return check(exercise, *(names[role] for role in ("mapper", "combiner", "reducer") if role in names))


@pytest.mark.parametrize("exercise", SOLUTIONS)
def test_every_mutant_is_refused(exercise):
    statuses = {mutant: marked(exercise, mutant).status for mutant in mutants(SOLUTIONS[exercise])}
    assert len(statuses) >= 9
    assert [mutant for mutant, status in statuses.items() if status != "wrong"] == []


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
