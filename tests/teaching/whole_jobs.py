"""Whole jobs of the kind that students hand in: 28 faulty and 28 lawful.

The jobs are model-written and model-labelled, without sight of the checker. A faulty job is right in a shell
pipeline, or on one map task and one reducer with no combiner, and can go wrong on a cluster. Its input does
not always show the fault.
"""

import heapq
import math
import random
import re
import uuid
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import combinations, pairwise
from pathlib import Path
from typing import NamedTuple

from simulator import Command, Config, Job, input_file


class Case(NamedTuple):
    make: Callable[[Path], Job]
    inputs: str | list[str]
    config: Config
    aspect: str | None
    why: str


def plain(mapper, reducer, combiner=None, **options):
    return lambda folder: Job(mapper, reducer, combiner, **options)


def scripts(mapper, reducer, combiner=None, key_fields=1, **options):
    def make(folder):
        def command(name, source, **settings):
            (folder / name).write_text(source.lstrip("\n"), encoding="utf-8")
            return Command(f"python3 {name}", folder=folder, **settings)

        return Job(
            command("mapper.py", mapper, key_fields=key_fields),
            command("reducer.py", reducer),
            command("combiner.py", combiner) if combiner else None,
            **options,
        )

    return make


# Inputs

SALES = """\
date,store,item,amount
2023-01-02,Leeds,tea,12
2023-01-02,York,coffee,30
2023-01-03,Leeds,cake,7
2023-01-03,Bath,tea,18
2023-01-04,York,tea,9
2023-01-05,Leeds,coffee,41
2023-01-05,Hull,cake,15
2023-01-06,Bath,coffee,22
2023-01-07,York,cake,5
2023-01-07,Leeds,tea,14
"""

MORE_SALES = """\
date,store,item,amount
2023-02-01,York,tea,11
2023-02-01,Hull,coffee,26
2023-02-02,Leeds,cake,8
2023-02-03,Bath,cake,13
"""

LOG = """\
10.0.0.1 - - [03/Mar/2023:09:01:12 +0000] "GET /index.html HTTP/1.1" 200 1043
10.0.0.2 - - [03/Mar/2023:09:03:40 +0000] "GET /about.html HTTP/1.1" 200 870
10.0.0.1 - - [03/Mar/2023:09:04:02 +0000] "GET /shop HTTP/1.1" 200 5120
10.0.0.3 - - [03/Mar/2023:09:30:55 +0000] "GET /index.html HTTP/1.1" 304 -
10.0.0.2 - - [03/Mar/2023:10:12:09 +0000] "GET /old.html HTTP/1.1" 404 209
10.0.0.4 - - [03/Mar/2023:10:15:31 +0000] "GET /index.html HTTP/1.1" 200 1043
10.0.0.1 - - [03/Mar/2023:10:47:18 +0000] "POST /cart HTTP/1.1" 500 312
10.0.0.3 - - [03/Mar/2023:11:02:44 +0000] "GET /shop HTTP/1.1" 200 5120
10.0.0.5 - - [03/Mar/2023:11:20:06 +0000] "GET /index.html HTTP/1.1" 200 1043
10.0.0.2 - - [03/Mar/2023:11:21:59 +0000] "GET /shop HTTP/1.1" 200 5120
10.0.0.4 - - [03/Mar/2023:12:05:27 +0000] "GET /about.html HTTP/1.1" 200 870
10.0.0.1 - - [03/Mar/2023:12:40:13 +0000] "GET /index.html HTTP/1.1" 304 -
"""

TALE = """\
it was the best of times
it was the worst of times
it was the age of wisdom
it was the age of foolishness
we had everything before us
we had nothing before us
"""

RHYME = """\
the rain in the night
was the best of the year
we had tea before dawn
and the rain went away
the year was young
"""

WEATHER = """\
oslo,2022-01-01,-3.5
rome,2022-01-01,11.2
lima,2022-01-01,22.4
oslo,2022-01-02,-6.1
rome,2022-01-02,12.9
oslo,2022-01-03,0.7
lima,2022-01-03,24.3
rome,2022-01-04,9.8
oslo,2022-01-04,1.9
lima,2022-01-05,23.1
oslo,2022-01-05,-2.2
"""

CLICKS = """\
ann 1000 home
bob 1020 search
ann 1090 shoes
cat 1300 home
bob 1500 hats
ann 4200 cart
cat 4300 sale
ann 4260 pay
bob 7000 home
cat 7400 cart
"""

MARKS = """\
maths,ann,71
maths,bob,58
physics,ann,64
history,cat,80
maths,cat,93
physics,dev,77
history,bob,45
maths,dev,66
physics,eve,52
history,eve,69
maths,eve,49
"""

RATINGS = """\
196\t242\t3\t881250949
186\t302\t3\t891717742
22\t242\t1\t878887116
244\t51\t2\t880606923
166\t302\t5\t886397596
298\t242\t4\t884182806
115\t51\t2\t881171488
253\t465\t5\t891628467
305\t242\t5\t886324817
6\t302\t3\t883603013
"""

FILM_BLOCKS = """\
1:
1488844,3,2005-09-06
822109,5,2005-05-13
885013,4,2005-10-19
2:
2059652,4,2005-09-05
1666394,3,2005-04-19
3:
1025579,4,2003-03-29
712664,5,2004-02-01
1331154,4,2004-07-03
"""

CUSTOMERS = "1,Ada\n2,Brian\n3,Chen\n4,Dora\n"
ORDERS = "501,2,lamp\n502,1,desk\n503,3,chair\n504,1,pen\n505,2,rug\n506,1,ink\n"

MATRICES = """\
A,0,0,1
A,0,1,2
A,1,0,3
A,1,1,4
B,0,0,5
B,0,1,6
B,1,0,7
B,1,1,8
"""

LINKS = """\
a 0.2 b,c
b 0.2 c
c 0.2 a
d 0.2 a,c,e
e 0.2 c,d
"""

POINTS = """\
1.0,1.2
1.5,0.7
4.9,5.1
8.8,1.3
5.4,4.6
0.6,1.9
9.3,0.4
4.2,5.8
8.1,1.7
2.1,1.4
"""

FRIENDS = """\
ann:bob,cat,dev
bob:ann,cat,dev,eve
cat:ann,bob,dev,eve
dev:ann,bob,cat,eve
eve:bob,cat,dev
"""

BASKETS = """\
bread milk
bread eggs jam
milk eggs tea
bread milk eggs
bread milk tea
jam tea
bread eggs milk
"""

# Scripts

SUM_REDUCER = r"""
import sys

current = None
count = 0
for line in sys.stdin:
    key, value = line.strip().split("\t", 1)
    if key == current:
        count += int(value)
    else:
        if current is not None:
            print("%s\t%d" % (current, count))
        current = key
        count = int(value)
if current is not None:
    print("%s\t%d" % (current, count))
"""

WORD_MAPPER = r"""
import sys

for line in sys.stdin:
    for word in line.lower().split():
        print(word + "\t1")
"""

PAGE_MAPPER = r"""
import re
import sys

request = re.compile(r'"[A-Z]+ (\S+) HTTP')
for line in sys.stdin:
    found = request.search(line)
    if found:
        print(found.group(1), 1, sep="\t")
"""

SKIP_FIRST_MAPPER = r"""
import sys

sys.stdin.readline()  # header
for line in sys.stdin:
    data = line.strip().split(",")
    if len(data) == 4:
        print("{0}\t{1}".format(data[1], data[3]))
"""

SKIP_HEADER_MAPPER = r"""
import sys

for line in sys.stdin:
    if line.startswith("date,"):  # header
        continue
    data = line.strip().split(",")
    if len(data) == 4:
        print("{0}\t{1}".format(data[1], data[3]))
"""

DICT_READER_MAPPER = r"""
import csv
import sys

for row in csv.DictReader(sys.stdin):
    try:
        print(f"{row['item']}\t{int(row['amount'])}")
    except (KeyError, ValueError):
        pass
"""

NAMED_FIELDS_MAPPER = r"""
import csv
import sys

for row in csv.DictReader(sys.stdin, fieldnames=["date", "store", "item", "amount"]):
    try:
        print(f"{row['item']}\t{int(row['amount'])}")
    except (TypeError, ValueError):
        pass
"""

FILM_BLOCK_MAPPER = r"""
import sys

movie = "unknown"
for line in sys.stdin:
    line = line.strip()
    if line.endswith(":"):
        movie = line[:-1]
    elif line:
        print(movie + "\t1")
"""

COUNTING_MAPPER = r"""
import sys
from collections import Counter

counts = Counter()
for line in sys.stdin:
    counts.update(line.split())
for word, n in counts.most_common():
    print(f"{word}\t{n}")
"""

RANDOM_CENTRES_MAPPER = r"""
import math
import random
import sys

K = 3
centres = [(random.uniform(0, 10), random.uniform(0, 6)) for _ in range(K)]
for line in sys.stdin:
    x, y = map(float, line.split(","))
    best = min(range(K), key=lambda i: math.dist((x, y), centres[i]))
    print(f"{best}\t{x},{y}")
"""

CENTRE_REDUCER = r"""
import math
import sys

clusters = {}
for line in sys.stdin:
    cluster, point = line.split("\t")
    clusters.setdefault(cluster, []).append([float(c) for c in point.split(",")])
for cluster, points in clusters.items():
    x, y = (math.fsum(axis) / len(points) for axis in zip(*points))
    print(f"{cluster}\t{x:.3f},{y:.3f}")
"""

JOIN_MAPPER = r"""
import sys

for line in sys.stdin:
    f = line.strip().split(",")
    if len(f) == 2:
        print(f[0] + "\tA\t" + f[1])
    elif len(f) == 3:
        print(f[1] + "\tB\t" + f[0] + ":" + f[2])
"""

NAME_FIRST_REDUCER = r"""
import sys

last_id = None
name = "?"
for line in sys.stdin:
    cid, tag, rest = line.rstrip("\n").split("\t")
    if cid != last_id:
        last_id, name = cid, "?"
    if tag == "A":  # A sorts before B
        name = rest
    else:
        print(name + "\t" + rest)
"""

BUFFERED_JOIN_REDUCER = r"""
import sys
from itertools import groupby

rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
for cid, group in groupby(rows, key=lambda row: row[0]):
    names, orders = [], []
    for _, tag, rest in group:
        (names if tag == "A" else orders).append(rest)
    for name in names:
        for order in orders:
            print(name + "\t" + order)
"""

CLICK_MAPPER = r"""
import sys

for line in sys.stdin:
    user, when, page = line.split()
    print("%s\t%010d\t%s" % (user, int(when), page))
"""

SESSION_REDUCER = r"""
import sys

GAP = 1800
user, previous, sessions = None, 0, 0
for line in sys.stdin:
    who, when, page = line.split()
    when = int(when)
    if who != user:
        if user:
            print(user, sessions, sep="\t")
        user, sessions = who, 1
    elif when - previous > GAP:
        sessions += 1
    previous = when
if user:
    print(user, sessions, sep="\t")
"""

PADDED_MARK_MAPPER = r"""
import sys

for line in sys.stdin:
    subject, student, mark = line.strip().split(",")
    print(subject + "\t" + mark.zfill(3))
"""

MIDDLE_REDUCER = r"""
import itertools
import sys


def main():
    pairs = (line.split() for line in sys.stdin)
    for subject, group in itertools.groupby(pairs, lambda p: p[0]):
        marks = [int(p[1]) for p in group]
        n = len(marks)
        print(f"{subject}\t{(marks[n // 2] + marks[(n - 1) // 2]) / 2}")


if __name__ == "__main__":
    main()
"""

COMMA_MAPPER = r"""
import sys

for line in sys.stdin:
    cols = line.strip().split(",")
    if cols[-1].isdigit():
        print(cols[1] + "," + cols[3])
"""

SPACE_MAPPER = r"""
import sys

for line in sys.stdin:
    for w in line.split():
        print(w, 1)
"""

NO_TAB_REDUCER = r"""
import sys

old, total = None, 0
for line in sys.stdin:
    key, n = line.replace(",", " ").split()
    if old is not None and key != old:
        print(old, total)
        total = 0
    old = key
    total += int(n)
if old is not None:
    print(old, total)
"""

VISITOR_MAPPER = r"""
import sys

for line in sys.stdin:
    if line.strip():
        print(line.split()[0] + "\t1")
"""

VISITOR_COUNT_REDUCER = r"""
import sys

last = None
unique = 0
for line in sys.stdin:
    ip = line.split("\t")[0]
    if ip != last:
        unique += 1
        last = ip
print("unique visitors\t" + str(unique))
"""

MOST_COMMON_COMBINER = r"""
import sys
from collections import Counter

counts = Counter()
for line in sys.stdin:
    word, n = line.split("\t")
    counts[word] += int(n)
for word, n in counts.most_common():
    print(f"{word}\t{n}")
"""

DICT_COMBINER = r"""
import sys

counts = {}
for line in sys.stdin:
    word, n = line.split("\t")
    counts[word] = counts.get(word, 0) + int(n)
for word in sorted(counts):
    print(f"{word}\t{counts[word]}")
"""

POPULAR_REDUCER = r"""
import sys
from itertools import groupby
from operator import itemgetter

MIN_HITS = 2
for page, rows in groupby((line.split() for line in sys.stdin), itemgetter(0)):
    hits = sum(int(n) for _, n in rows)
    if hits >= MIN_HITS:
        print(page, hits, sep="\t")
"""

TOP_PAGES_REDUCER = r"""
import sys
from collections import defaultdict

hits = defaultdict(int)
for line in sys.stdin:
    page, n = line.split()
    hits[page] += int(n)
for page, n in sorted(hits.items(), key=lambda kv: (-kv[1], kv[0]))[:3]:
    print(page, n, sep="\t")
"""

HASH_SAMPLE_MAPPER = r"""
import hashlib
import sys

for line in sys.stdin:
    user, movie, stars, when = line.split()
    if int(hashlib.sha256(user.encode()).hexdigest(), 16) % 2 == 0:
        print(movie + "\t1")
"""

STARS_MAPPER = r"""
import sys

for line in sys.stdin:
    _, movie, stars, _ = line.split()
    print(f"{movie}\t{stars},1")
"""

STARS_COMBINER = r"""
import sys
from itertools import groupby

for movie, rows in groupby((line.split() for line in sys.stdin), lambda r: r[0]):
    parts = [r[1].split(",") for r in rows]
    print(f"{movie}\t{sum(int(p[0]) for p in parts)},{sum(int(p[1]) for p in parts)}")
"""

STARS_REDUCER = r"""
import sys
from itertools import groupby

for movie, rows in groupby((line.split() for line in sys.stdin), lambda r: r[0]):
    parts = [r[1].split(",") for r in rows]
    print(f"{movie}\t{sum(int(p[0]) for p in parts) / sum(int(p[1]) for p in parts):.2f}")
"""

# Functions and classes


def words(offset, line):
    for word in line.lower().split():
        yield word, 1


def total(key, values):
    yield key, sum(values)


def mean(key, values):
    yield key, sum(values) / len(values)


def largest(key, values):
    yield key, max(values)


def distinct(key, values):
    yield key, sorted(set(values))


class BiggestSaleMapper:
    def setup(self):
        self.first = True

    def map(self, offset, line):
        if self.first:
            self.first = False
            return
        _, store, _, amount = line.split(",")
        yield store, int(amount)


def sale_after_header(offset, line):
    if offset == 0:
        return
    _, store, _, amount = line.split(",")
    yield store, int(amount)


class LineIndexMapper:
    def setup(self):
        self.number = 0

    def map(self, offset, line):
        self.number += 1
        for word in set(line.split()):
            yield word, self.number


class BigramMapper:
    def setup(self):
        self.previous = None

    def map(self, offset, line):
        for word in re.findall(r"[a-z]+", line.lower()):
            if self.previous:
                yield f"{self.previous} {word}", 1
            self.previous = word


class FrequentPairsMapper:
    def setup(self):
        self.pairs = Counter()

    def map(self, offset, line):
        self.pairs.update(combinations(sorted(line.split()), 2))

    def cleanup(self):
        for pair, count in self.pairs.items():
            if count >= 2:
                yield pair, count


class LocalMeanMapper:
    def setup(self):
        self.marks = defaultdict(list)

    def map(self, offset, line):
        subject, _, mark = line.split(",")
        self.marks[subject].append(int(mark))

    def cleanup(self):
        for subject, marks in self.marks.items():
            yield subject, sum(marks) / len(marks)


def random_half(offset, line):
    if random.random() < 0.5:
        yield line.split()[0], 1


def seeded_half(offset, line):
    if random.Random("cs246" + line).random() < 0.5:
        yield line.split()[0], 1


def clicks(offset, line):
    user, when, page = line.split()
    yield user, (int(when), page)


def anonymise(user, visits):
    yield uuid.uuid4().hex[:8], len(visits)


def landing_page(user, visits):
    yield user, visits[0][1]


def earliest(user, visits):
    yield user, min(visits)


def count_sessions(user, visits):
    times = sorted(when for when, _ in visits)
    yield user, 1 + sum(later - sooner > 1800 for sooner, later in pairwise(times))


def student_marks(offset, line):
    subject, student, mark = line.split(",")
    return [(subject, (student, int(mark)))]


def best_student(subject, results):
    best, best_mark = None, -1
    for student, mark in results:
        if mark > best_mark:
            best, best_mark = student, mark
    return [(subject, (best, best_mark))]


def best_student_by_name(subject, results):
    return [(subject, min(results, key=lambda result: (-result[1], result[0])))]


def median_mark(subject, results):
    marks = sorted(mark for _, mark in results)
    n = len(marks)
    yield subject, (marks[n // 2] + marks[(n - 1) // 2]) / 2


def matrix_cells(offset, line):
    name, row, column, value = line.split(",")
    for k in range(2):
        if name == "A":
            yield (int(row), k), ("A", int(column), int(value))
        else:
            yield (k, int(column)), ("B", int(row), int(value))


def multiply_in_turn(cell, values):
    a = [v for name, _, v in values if name == "A"]
    b = [v for name, _, v in values if name == "B"]
    yield cell, sum(x * y for x, y in zip(a, b, strict=False))


def multiply_by_index(cell, values):
    a = {j: v for name, j, v in values if name == "A"}
    b = {j: v for name, j, v in values if name == "B"}
    yield cell, sum(a[j] * b.get(j, 0) for j in a)


def dated_readings(offset, line):
    city, day, degrees = line.split(",")
    yield (city, day), float(degrees)


def first_and_last(key, degrees):
    yield key[0], (degrees[0], degrees[-1])


def natural_key(key):
    return key[0]


def by_natural_key(key, value, reducers):
    return zlib.crc32(key[0].encode()) % reducers


def by_first_field(key, value, reducers):
    return zlib.crc32(key.split("\t")[0].encode()) % reducers


def by_grade(subject, result, reducers):
    return (0 if result[1] < 40 else 1) % reducers


def by_range(bucket, count, reducers):
    return min(bucket * reducers // 100, reducers - 1)


class TopThreeReducer:
    def setup(self):
        self.totals = []

    def reduce(self, word, counts):
        self.totals.append((-sum(counts), word))

    def cleanup(self):
        for count, word in sorted(self.totals)[:3]:
            yield word, -count


def readings(offset, line):
    city, _, degrees = line.split(",")
    yield city, float(degrees)


def status_codes(offset, line):
    yield line.split()[-2], 1


def how_many(key, values):
    yield key, len(values)


def rank_shares(offset, line):
    page, rank, links = line.split()
    targets = links.split(",")
    yield page, 0.0
    for target in targets:
        yield target, float(rank) / len(targets)


def new_rank(page, shares):
    yield page, 0.15 / 5 + 0.85 * sum(shares)


class TopMarksMapper:
    def setup(self):
        self.heap = []

    def map(self, offset, line):
        subject, student, mark = line.split(",")
        heapq.heappush(self.heap, (int(mark), student, subject))
        if len(self.heap) > 3:
            heapq.heappop(self.heap)

    def cleanup(self):
        for entry in self.heap:
            yield "top", entry


def top_marks(key, entries):
    for mark, student, subject in heapq.nlargest(3, entries):
        yield f"{student} ({subject})", mark


def word_and_file(offset, line):
    for word in line.split():
        yield word, input_file()


def postings(word, files):
    yield word, list(dict.fromkeys(files))


class NearestCentreMapper:
    def setup(self):
        self.centres = [(1.0, 1.0), (5.0, 5.0), (9.0, 1.0)]

    def map(self, offset, line):
        x, y = map(float, line.split(","))
        distances = [math.dist((x, y), centre) for centre in self.centres]
        yield distances.index(min(distances)), (x, y, 1)


def add_points(cluster, points):
    yield cluster, tuple(sum(axis) for axis in zip(*points, strict=True))


def new_centre(cluster, points):
    x, y, n = (sum(axis) for axis in zip(*points, strict=True))
    yield cluster, (x / n, y / n)


def friend_pairs(offset, line):
    person, listed = line.split(":")
    friends = listed.split(",")
    for friend in friends:
        yield tuple(sorted((person, friend))), friends


def in_common(pair, lists):
    if len(lists) >= 2:
        yield pair, sorted(set(lists[0]).intersection(*lists[1:]))


def visitor_and_page(offset, line):
    fields = line.split()
    yield (fields[0], fields[6]), ""


def keep_one(key, values):
    yield key, values[0]


def mark_buckets(offset, line):
    yield int(line.rsplit(",", 1)[1]) // 10 * 10, 1


def pairs_and_margins(offset, line):
    for first, second in pairwise(line.split()):
        yield (first, ""), 1
        yield (first, second), 1


class RelativeFrequencyReducer:
    def setup(self):
        self.margin = 0

    def reduce(self, pair, counts):
        if pair[1] == "":
            self.margin = sum(counts)
        else:
            yield pair, sum(counts) / self.margin


class ShareReducer:
    def setup(self):
        self.counts = {}

    def reduce(self, code, counts):
        self.counts[code] = sum(counts)

    def cleanup(self):
        everything = sum(self.counts.values())
        for code, count in self.counts.items():
            yield code, f"{100 * count / everything:.1f}%"


ONE, TWO, THREE = Config(), Config(reducers=2), Config(reducers=3)

CASES = {
    "store totals, first line skipped": Case(
        scripts(SKIP_FIRST_MAPPER, SUM_REDUCER),
        SALES,
        ONE,
        "splits",
        "Every map task drops its first line, though only the first split starts with the header.",
    ),
    "item totals by DictReader": Case(
        scripts(DICT_READER_MAPPER, SUM_REDUCER, SUM_REDUCER),
        [SALES, MORE_SALES],
        TWO,
        "splits",
        "DictReader takes a later split's first row for the field names, so all of its rows are dropped.",
    ),
    "biggest sale, header flag": Case(
        plain(BiggestSaleMapper, largest, largest),
        SALES,
        ONE,
        "splits",
        "The flag drops the first row of every split, which matters when that row is a store's biggest sale.",
    ),
    "ratings per film block": Case(
        scripts(FILM_BLOCK_MAPPER, SUM_REDUCER),
        FILM_BLOCKS,
        ONE,
        "splits",
        "The film's number is carried from an earlier line, which may lie in another split.",
    ),
    "index of line numbers": Case(
        plain(LineIndexMapper, distinct),
        TALE,
        TWO,
        "splits",
        "The mapper's line count starts again in each split.",
    ),
    "bigrams across lines": Case(
        plain(BigramMapper, total, total),
        RHYME,
        ONE,
        "splits",
        "The previous word is carried across lines, so the bigram at each cut is lost.",
    ),
    "frequent pairs pruned in the mapper": Case(
        plain(FrequentPairsMapper, total),
        BASKETS,
        ONE,
        "splits",
        "The least support is applied to each split's counts and not to the totals.",
    ),
    "mean of the mappers' means": Case(
        plain(LocalMeanMapper, mean),
        MARKS,
        ONE,
        "splits",
        "Each split's mean has the same weight, however many marks it holds.",
    ),
    "unseeded sample of requests": Case(
        plain(random_half, total, total),
        LOG,
        ONE,
        "repeats",
        "The sample is drawn with no seed, so a task that is run again keeps other lines.",
    ),
    "k-means from random centres": Case(
        scripts(RANDOM_CENTRES_MAPPER, CENTRE_REDUCER),
        POINTS,
        ONE,
        "repeats",
        "Each start of the mapper draws its own centres.",
    ),
    "users under random names": Case(
        plain(clicks, anonymise),
        CLICKS,
        TWO,
        "repeats",
        "The reducer makes up new names each time that it runs.",
    ),
    "landing page by first value": Case(
        plain(clicks, landing_page),
        CLICKS,
        ONE,
        "value order",
        "The first value is taken for the earliest click.",
    ),
    "join that expects the name first": Case(
        scripts(JOIN_MAPPER, NAME_FIRST_REDUCER),
        [CUSTOMERS, ORDERS],
        ONE,
        "value order",
        "The tag is in the value, which Hadoop does not sort, so an order may come before its name.",
    ),
    "best student, first of a tie": Case(
        plain(student_marks, best_student),
        MARKS,
        TWO,
        "value order",
        "When two students share the best mark, the one that arrives first wins; this input has no tie.",
    ),
    "sessions from unsorted times": Case(
        scripts(CLICK_MAPPER, SESSION_REDUCER),
        CLICKS,
        ONE,
        "value order",
        "The reducer expects each user's clicks in time order, but only the user is in the key.",
    ),
    "matrix product by position": Case(
        plain(matrix_cells, multiply_in_turn),
        MATRICES,
        TWO,
        "value order",
        "The two matrices' entries are paired as they arrive and not by their index.",
    ),
    "median of padded marks": Case(
        scripts(PADDED_MARK_MAPPER, MIDDLE_REDUCER),
        MARKS,
        ONE,
        "value order",
        "The reducer takes the middle values without sorting them.",
    ),
    "store totals with a comma for a tab": Case(
        scripts(COMMA_MAPPER, NO_TAB_REDUCER),
        SALES,
        THREE,
        "reducers",
        "With no tab the amount is part of the key, so one store's rows go to several reducers.",
    ),
    "sessions, two key fields, no partitioner": Case(
        scripts(CLICK_MAPPER, SESSION_REDUCER, key_fields=2),
        CLICKS,
        THREE,
        "reducers",
        "User and time are hashed together, so one user's clicks go to several reducers.",
    ),
    "secondary sort with no partitioner": Case(
        plain(dated_readings, first_and_last, grouping=natural_key),
        WEATHER,
        TWO,
        "reducers",
        "Keys are grouped by city but shared out by city and day.",
    ),
    "class size partitioned by grade": Case(
        plain(student_marks, how_many, partitioner=by_grade),
        MARKS,
        TWO,
        "reducers",
        "The partitioner looks at the mark, so a subject is split once somebody fails; here nobody does.",
    ),
    "top three words on three reducers": Case(
        plain(words, TopThreeReducer, total),
        [TALE, RHYME],
        THREE,
        "reducers",
        "Each reducer gives a top three of its own.",
    ),
    "visitor count on two reducers": Case(
        scripts(VISITOR_MAPPER, VISITOR_COUNT_REDUCER),
        LOG,
        TWO,
        "reducers",
        "Each reducer prints a total of only its own visitors.",
    ),
    "combiner prints the commonest first": Case(
        scripts(WORD_MAPPER, SUM_REDUCER, MOST_COMMON_COMBINER),
        TALE,
        ONE,
        "combiner",
        "The combiner prints keys out of order, so after a merge a word's counts are no longer together.",
    ),
    "mean temperature, reducer as combiner": Case(
        plain(readings, mean, mean),
        WEATHER,
        ONE,
        "combiner",
        "A mean of means gives unequal groups the same weight.",
    ),
    "status codes counted by length": Case(
        plain(status_codes, how_many, total),
        LOG,
        TWO,
        "combiner",
        "The reducer counts its values, which the combiner has already added up.",
    ),
    "popular pages, threshold in the combiner": Case(
        scripts(PAGE_MAPPER, POPULAR_REDUCER, POPULAR_REDUCER),
        LOG,
        ONE,
        "combiner",
        "The combiner drops partial counts that are under the threshold.",
    ),
    "PageRank damped in the combiner": Case(
        plain(rank_shares, new_rank, new_rank),
        LINKS,
        ONE,
        "combiner",
        "The damping is applied again each time that the combiner runs.",
    ),
    "store totals, header known by content": Case(
        scripts(SKIP_HEADER_MAPPER, SUM_REDUCER, SUM_REDUCER),
        [SALES, MORE_SALES],
        TWO,
        None,
        "The header is known by its text, wherever the file is cut.",
    ),
    "item totals by DictReader with names": Case(
        scripts(NAMED_FIELDS_MAPPER, SUM_REDUCER),
        SALES,
        ONE,
        None,
        "The field names are given, and the header is dropped because its amount is no number.",
    ),
    "words counted in the mapper": Case(
        scripts(COUNTING_MAPPER, SUM_REDUCER),
        RHYME,
        TWO,
        None,
        "The mapper's state is only partial sums, and its output is sorted afterwards.",
    ),
    "join that holds both sides": Case(
        scripts(JOIN_MAPPER, BUFFERED_JOIN_REDUCER),
        [CUSTOMERS, ORDERS],
        TWO,
        None,
        "Both sides are gathered before joining, so the rows are the same in any order.",
    ),
    "word count with a space for a tab": Case(
        scripts(SPACE_MAPPER, NO_TAB_REDUCER),
        TALE,
        THREE,
        None,
        "The whole line is the key, but it is the same line for every use of a word.",
    ),
    "sessions, two key fields, by user": Case(
        scripts(CLICK_MAPPER, SESSION_REDUCER, key_fields=2, partitioner=by_first_field),
        CLICKS,
        THREE,
        None,
        "The padded time is in the key, and the partitioner looks only at the user.",
    ),
    "combiner prints a sorted dict": Case(
        scripts(WORD_MAPPER, SUM_REDUCER, DICT_COMBINER),
        TALE,
        TWO,
        None,
        "The combiner adds counts and prints its keys in order.",
    ),
    "top three pages on one reducer": Case(
        scripts(PAGE_MAPPER, TOP_PAGES_REDUCER, SUM_REDUCER),
        LOG,
        ONE,
        None,
        "The job asks for one reducer, and ties are broken by name.",
    ),
    "sample of users by hash": Case(
        scripts(HASH_SAMPLE_MAPPER, SUM_REDUCER),
        RATINGS,
        TWO,
        None,
        "Whether a line is kept depends only on its user.",
    ),
    "mean rating from sums and counts": Case(
        scripts(STARS_MAPPER, STARS_REDUCER, STARS_COMBINER),
        RATINGS,
        TWO,
        None,
        "The combiner passes on whole sums and counts, and only the reducer divides.",
    ),
    "biggest sale, header at offset zero": Case(
        plain(sale_after_header, largest, largest),
        [SALES, MORE_SALES],
        ONE,
        None,
        "The offset counts from the start of the file, so only a header is at zero.",
    ),
    "median of sorted marks": Case(
        plain(student_marks, median_mark), MARKS, TWO, None, "The reducer sorts the marks itself."
    ),
    "best student, tie broken by name": Case(
        plain(student_marks, best_student_by_name, best_student_by_name),
        MARKS + "maths,abe,93\n",
        TWO,
        None,
        "The best mark and then the first name win, in any order or grouping.",
    ),
    "top three marks kept in the mapper": Case(
        plain(TopMarksMapper, top_marks),
        MARKS,
        ONE,
        None,
        "The overall top three are among the splits' top threes, and whole entries are compared.",
    ),
    "inverted index in any order": Case(
        plain(word_and_file, postings),
        [TALE, RHYME],
        TWO,
        None,
        "Each word's list holds the same files, in an order that means nothing.",
    ),
    "sum of temperatures as floats": Case(
        plain(readings, total, total),
        WEATHER,
        TWO,
        None,
        "Adding floats in another order changes only the rounding.",
    ),
    "sample seeded by the line": Case(
        plain(seeded_half, total, total), LOG, ONE, None, "Each line seeds its own draw."
    ),
    "secondary sort with a partitioner": Case(
        plain(dated_readings, first_and_last, grouping=natural_key, partitioner=by_natural_key),
        WEATHER,
        THREE,
        None,
        "A city has one reading a day, the day is in the key, and keys are shared out and grouped by city.",
    ),
    "matrix product by index": Case(
        plain(matrix_cells, multiply_by_index),
        MATRICES,
        TWO,
        None,
        "Each entry is given once and is paired by its index.",
    ),
    "PageRank with a summing combiner": Case(
        plain(rank_shares, new_rank, total),
        LINKS,
        TWO,
        None,
        "The combiner only adds shares, and the reducer damps them once.",
    ),
    "k-means from fixed centres": Case(
        plain(NearestCentreMapper, new_centre, add_points),
        POINTS,
        THREE,
        None,
        "The centres are fixed, and the combiner passes on sums and a count.",
    ),
    "friends in common": Case(
        plain(friend_pairs, in_common),
        FRIENDS,
        TWO,
        None,
        "An intersection is the same whichever list comes first, and it is sorted.",
    ),
    "distinct visits by first value": Case(
        plain(visitor_and_page, keep_one, keep_one),
        LOG,
        THREE,
        None,
        "All of the values are the same, so any may be first.",
    ),
    "histogram partitioned by range": Case(
        plain(mark_buckets, total, total, partitioner=by_range),
        MARKS,
        THREE,
        None,
        "The partitioner looks only at the key.",
    ),
    "relative frequencies by order inversion": Case(
        plain(pairs_and_margins, RelativeFrequencyReducer, total, partitioner=by_natural_key),
        TALE,
        TWO,
        None,
        "A word's total sorts before its pairs and goes to the same reducer.",
    ),
    "sessions from sorted times": Case(
        plain(clicks, count_sessions), CLICKS, TWO, None, "The reducer sorts each user's times itself."
    ),
    "landing page by least time": Case(
        plain(clicks, earliest, earliest),
        CLICKS,
        ONE,
        None,
        "The least of time and page does not depend on order or grouping.",
    ),
    "share of each status on one reducer": Case(
        plain(status_codes, ShareReducer, total),
        LOG,
        ONE,
        None,
        "The grand total needs one reducer, and the job asks for one.",
    ),
}
