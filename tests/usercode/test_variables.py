"""Each task has its own copy of the user's variables, as they were when `simulate` was called."""

import pickle
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from textwrap import dedent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import Config, FunctionError, Job, Lab, Player, check_job, simulate
from simulator.teaching.examples import FABLE, count, total, words
from simulator.usercode.copier import Copier
from simulator.usercode.isolation import under

FILES = ["a\nb\n", "c\n"]
RESTARTED = [("a", 1), ("b", 2), ("c", 1)]

TICKS = {
    "a global": "n = 0\ndef tick():\n    global n\n    n += 1\n    return n",
    "a global that is not set yet": "def tick():\n    global n\n"
    "    n = globals().get('n', 0) + 1\n    return n",
    "a global by its name": "def tick():\n    globals().setdefault('n', []).append(1)\n"
    "    return len(globals()['n'])",
    "a list": "seen = []\ndef tick():\n    seen.append(1)\n    return len(seen)",
    "two names for a list": "a = b = []\ndef tick():\n    a.append(1)\n    return len(b)",
    "a list's method": "seen = []\nadd = seen.append\ndef tick():\n    add(1)\n    return len(seen)",
    "a heap": "import heapq\nh = []\ndef tick():\n    heapq.heappush(h, 1)\n    return len(h)",
    "a nested dict": "d = {'x': [0]}\ndef tick():\n    d['x'][0] += 1\n    return d['x'][0]",
    "a list that holds itself": "a = []\na.append(a)\ndef tick():\n    a.append(1)\n    return len(a[0]) - 1",
    "a large list": "big = [0] * 5000\ndef tick():\n    big[-1] += 1\n    return big[-1]",
    "an array": "import numpy\nv = numpy.zeros(2)\ndef tick():\n    v[0] += 1\n    return int(v[0])",
    "an iterator": "numbers = iter(range(1, 99))\ndef tick():\n    return next(numbers)",
    "a default": "def tick(seen=[]):\n    seen.append(1)\n    return len(seen)",
    "a keyword's default": "def tick(*, seen=[]):\n    seen.append(1)\n    return len(seen)",
    "a function's attribute": "def tick():\n    tick.n = getattr(tick, 'n', 0) + 1\n    return tick.n",
    "a closure": "def new():\n    n = 0\n    def tick():\n        nonlocal n\n        n += 1\n"
    "        return n\n    return tick\ntick = new()",
    "a class variable": "class A:\n    n = 0\nclass B(A):\n    @classmethod\n    def tick(cls):\n"
    "        cls.n += 1\n        return cls.n\ntick = B.tick",
    "a property": "seen = []\nclass A:\n    @property\n    def n(self):\n        seen.append(1)\n"
    "        return len(seen)\ndef tick():\n    return A().n",
    "an object with a lock": "import threading\nclass A:\n    def __init__(self):\n"
    "        self.n, self.lock = 0, threading.Lock()\na = A()\ndef tick():\n    with a.lock:\n"
    "        a.n += 1\n    return a.n",
    "a cached function": "import functools\n@functools.cache\ndef state():\n    return []\n"
    "def tick():\n    state().append(1)\n    return len(state())",
    "a function in a dict": "seen = []\nways = {'add': lambda: seen.append(1) or len(seen)}\n"
    "def tick():\n    return ways['add']()",
    "a library's decorator": "import functools\nseen = []\n@functools.singledispatch\ndef add(x):\n"
    "    seen.append(x)\n    return len(seen)\ndef tick():\n    return add(1)",
}
NUMBERING = "\ndef mapper(offset, line):\n    yield line, tick()\n"


def cell(source):
    exec(dedent(source), variables := {"__name__": "__main__"})
    return variables


@pytest.mark.parametrize("source", TICKS.values(), ids=TICKS)
def test_state_starts_afresh_in_each_task_and_the_users_own_stays(source):
    mine = cell(source + NUMBERING)
    for _ in range(2):
        run = simulate(Job(mine["mapper"], total), FILES)
        assert run.output == RESTARTED and run.changed_variables
    assert mine["tick"]() == 1


@given(
    st.sampled_from(sorted(set(TICKS) - {"an array"})),
    st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=5), min_size=1, max_size=4),
    st.integers(1, 3),
)
def test_a_run_equals_each_tasks_source_in_a_new_namespace(state, files, reducers):
    source = TICKS[state] + NUMBERING + "def reducer(key, values):\n    yield key, (tick(), sorted(values))\n"
    shuffled = [defaultdict(list) for _ in range(reducers)]
    for lines in files:
        mapper = cell(source)["mapper"]
        for key, value in (pair for line in lines for pair in mapper(0, line)):
            shuffled[ord(key) % reducers][key].append(value)
    expected = []
    for groups in shuffled:
        reducer = cell(source)["reducer"]
        expected += [pair for key in sorted(groups) for pair in reducer(key, groups[key])]

    mine = cell(source)
    job = Job(mine["mapper"], mine["reducer"], partitioner=lambda key, _, n: ord(key) % n)
    texts = ["\n".join(lines) + "\n" for lines in files]
    assert simulate(job, texts, Config(reducers=reducers)).output == expected


def test_an_object_that_is_part_of_the_job_is_copied():
    class Numbering:
        def __init__(self):
            self.n = 0

        def __call__(self, offset, line):
            self.n += 1
            yield line, self.n

    def with_list(seen, offset, line):
        seen.append(line)
        yield line, len(seen)

    mine, seen = Numbering(), []
    for mapper in mine, mine.__call__, partial(with_list, seen):
        assert simulate(Job(mapper, total), FILES).output == RESTARTED
    assert (mine.n, seen) == (0, [])


@pytest.mark.parametrize("where", ["import {0}\ndef tick():\n", "def tick():\n    import {0}\n"])
def test_a_module_of_the_users_own_is_copied(where, tmp_path, monkeypatch):
    (tmp_path / "my_tally.py").write_text("n = 0\n")
    monkeypatch.syspath_prepend(tmp_path)
    mine = cell((where + "    {0}.n += 1\n    return {0}.n").format("my_tally") + NUMBERING)
    assert simulate(Job(mine["mapper"], total), FILES).output == RESTARTED
    assert sys.modules.pop("my_tally").n == 0


def test_a_combiner_shares_the_copy_of_its_task():
    read = []

    def mapper(offset, line):
        read.append(line)
        yield "lines", 0

    def combiner(key, values):
        yield key, len(read)

    assert simulate(Job(mapper, lambda key, values: [(key, sorted(values))], combiner), FILES).output == [
        ("lines", [1, 2])
    ]


def test_libraries_are_not_copied():
    mine = cell("from random import random\ndef mapper(offset, line):\n    yield line, random()")
    run = simulate(Job(mine["mapper"], total), ["a\n", "b\n"])
    assert run.output[0][1] != run.output[1][1] and not run.note


def test_an_object_that_pickle_cannot_rebuild_is_shared():
    class Unit:
        def __new__(cls, name):
            return super().__new__(cls)

    unit, seen = Unit("kg"), []

    def mapper(offset, line):
        seen.append(unit)
        yield line, len(seen)

    assert simulate(Job(mapper, total), FILES).output == RESTARTED


def test_a_value_is_an_instance_of_the_users_own_class():
    class Tally:
        made = 0

    def reducer(word, counts):
        Tally.made += 1
        yield word, Tally()

    assert type(simulate(Job(words, reducer), "a\n").output[0][1]) is Tally and Tally.made == 0


def test_later_runs_of_a_run_or_a_lab_start_from_the_variables_of_that_time():
    mine = cell("stop = {'dog'}\nkeep = lambda word: word not in stop")
    exec("def mapper(offset, line):\n    return [(word, 1) for word in line.split() if keep(word)]", mine)
    job = Job(mine["mapper"], total, total)
    run, lab = simulate(job, FABLE), Lab(job, FABLE, knobs={"buffer_bytes": [192, 320]})
    mine["stop"].add("cat")
    mine["keep"] = lambda word: word == "the"
    lab.controls["buffer_bytes"].value = 320
    assert run.judgement.outcome == "same" and run.expected_output == run.output == lab.run.output
    assert simulate(run.job, FABLE).output == [("the", 6)]


def test_no_view_or_check_changes_a_variable_and_the_shown_run_says_why():
    tally = []

    def combiner(word, counts):
        tally.append(word)
        yield from count(word, counts)

    run = simulate(Job(words, total, combiner), FABLE, Config(buffer_bytes=192))
    shown = Player(run)._repr_mimebundle_()[0]
    assert not check_job(run.job, FABLE) and tally == []
    for text in shown["text/plain"], shown["text/html"]:
        assert text.count("own copy of tally") == 1 and "increment_counter" in text and "run.combines" in text


def test_a_failure_names_what_another_task_changed_and_restores_it():
    titles = {}

    def mapper(offset, line):
        titles[line] = line.upper()
        yield line, 1

    with pytest.raises(FunctionError, match=r"(?s)KeyError.*did not see what others did to titles"):
        simulate(Job(mapper, lambda key, _: [(titles[key], 1)]), "a\n")
    assert titles == {}


def test_a_table_is_copied_once_however_many_tasks_there_are(monkeypatch):
    table, seen, thawed, thaw = {n: [n] for n in range(100_000)}, [], [], Copier.thawed

    def mapper(offset, line):
        seen.append(line)
        yield "sum", table[int(line)][0] * len(seen)

    monkeypatch.setattr(Copier, "thawed", lambda self, data: thawed.append(len(data)) or thaw(self, data))
    run = simulate(Job(mapper, total), [f"{n}\n" for n in range(50)])
    assert run.output == [("sum", 1225)] and run.changed_variables == ["seen"]
    assert sum(size > 100_000 for size in thawed) == 1


def test_a_table_that_only_a_late_task_changes_is_not_shared_either():
    table = dict.fromkeys(range(300_000), 0)

    def mapper(offset, line):
        if line == "change":
            table[7] = 1
        yield "seen", table[7]

    run = simulate(Job(mapper, total), ["read\n"] * 5 + ["change\n", "read\n"])
    assert run.output == [("seen", 1)] and run.changed_variables == ["table"] and table[7] == 0


def test_two_threads_may_run_one_job():
    job = Job(cell(TICKS["a global"] + NUMBERING)["mapper"], total)
    with ThreadPoolExecutor(4) as pool:
        outputs = pool.map(lambda _: simulate(job, ["a\n" * 2000] * 3).output, range(8))
    assert list(outputs) == [[("a", 3 * 2000 * 2001 // 2)]] * 8


def test_a_run_can_be_pickled():
    run = pickle.loads(pickle.dumps(simulate(Job(words, total, count), FABLE, trace=False)))
    assert run.judgement.outcome == "same"


def test_hashes_of_text_differ_between_tasks_and_repeat_between_pythons():
    source = """
        from simulator import Job, simulate
        hashes = lambda _, line: [(0, (hash(line), hash((1, line)), hash(7)))]
        job = Job(hashes, lambda _, values: [(0, sorted(values))])
        output = simulate(job, ["a\\na\\n", "a\\n"]).output[0][1]
    """
    mine = cell(source)
    assert [len(set(column)) for column in zip(*mine["output"])] == [2, 2, 1] and "hash" not in mine
    printed = subprocess.check_output([sys.executable, "-c", dedent(source) + "print(output)"], text=True)
    assert printed.strip() == str(mine["output"])
    with under(attempt=1):
        assert cell(source)["output"] != mine["output"]


def test_a_dict_with_keys_of_the_users_own_class_still_works():
    class Name:
        def __init__(self, text):
            self.text = text

        def __hash__(self):
            return hash(self.text)

        def __eq__(self, other):
            return self.text == other.text

    table = {Name("a"): 1, Name("b"): 2, Name("c"): 1}
    assert simulate(Job(lambda _, line: [(line, table[Name(line)])], total), FILES).output == RESTARTED
