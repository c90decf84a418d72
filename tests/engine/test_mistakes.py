"""Each beginner's mistake names the function, the place, the record and the fix."""

import sys
import traceback

import pytest

from simulator import Config, Job, SimulatorError, simulate
from tests.recorded import jobs


def returns_a_pair(first, second):
    return first, 1


def returns_a_pair_of_pairs(key, values):
    return key, (1, 2)


def returns_a_number(first, second):
    return 6


def returns_a_dict(first, second):
    return {first: 1}


def returns_nothing(first, second):
    pass


def yields_and_returns(first, second):
    if first == "dog":
        yield first, 1
    return first, 1


def swapped(line, offset):
    yield line, 1


def yields_a_group(key):
    yield key[0]


def yields_three(first, second):
    yield first, 1, 2


def yields_two_letters(first, second):
    yield "CA"


def divides_by_zero(first, second):
    yield first, 1 / 0


def one_argument(line):
    yield line, 1


def mixed_keys(offset, line):
    yield line, 1
    yield offset, 1


def list_key(offset, line):
    yield line.split(), 1


def object_value(offset, line):
    yield line, object()


def as_text(key, values):
    yield key, str(sum(values))


def too_high(key, value, reducers):
    return reducers


def second_field(key):
    return key[99]


ANYWHERE = [
    (returns_a_pair, "returned the single pair", "yield key, value"),
    (returns_a_number, "returned 6", "yield key, value"),
    (returns_a_dict, "returned the dict", ".items()"),
    (returns_nothing, "returned nothing", "yield key, value"),
    (yields_and_returns, "which is lost", "yield key, value"),
    (yields_three, "not a (key, value) pair", "in a tuple"),
    (yields_two_letters, "'CA', which is not a (key, value) pair", "yield key, value"),
    (divides_by_zero, "raised ZeroDivisionError", "Fix the line"),
]
PLACES = {
    "mapper": "in map task 0, on line 1 of input-0.txt: 'cat cat'",
    "combiner": "in spill 0 of map task 0, on the key 'cat' with the values [1, 1]",
    "reducer": "in reduce task 0, on the key 'cat' with the values [1, 1]",
}


def failure(role, function, text="cat cat\n", **others):
    with pytest.raises(SimulatorError) as caught:
        job = Job(**{"mapper": jobs.words, "reducer": jobs.total, role: function, **others})
        simulate(job, text, Config(reducers=2 if role == "partitioner" else 1))
    last_frame = traceback.extract_tb(caught.value.__traceback__)[-1]
    assert (last_frame.filename, last_frame.name) == (__file__, function.__name__)
    assert len(traceback.extract_tb(caught.value.__traceback__)) <= 5
    assert "".join(traceback.format_exception(caught.value))
    assert str(caught.value).startswith(f"The {role} {function.__name__} ")
    return str(caught.value)


@pytest.mark.parametrize("role", PLACES)
@pytest.mark.parametrize(("function", "problem", "fix"), ANYWHERE)
def test_mistakes_that_any_function_can_make(role, function, problem, fix):
    message = failure(role, function)
    assert problem in message and fix in message and PLACES[role] in message


@pytest.mark.parametrize(
    ("role", "function", "words"),
    [
        ("mapper", one_argument, "def one_argument(offset, line)"),
        ("reducer", one_argument, "def one_argument(key, values)"),
        ("mapper", swapped, "def swapped(offset, line)"),
        ("grouping", yields_a_group, "Use return"),
        ("mapper", mixed_keys, "is int, but this job's keys are text (str)"),
        ("mapper", list_key, "Use a tuple"),
        ("mapper", object_value, "Convert it"),
        ("combiner", as_text, "is text (str), but this job's values are int"),
        ("partitioner", too_high, "from 0 to 1"),
        ("grouping", second_field, "IndexError"),
    ],
)
def test_other_mistakes(role, function, words):
    assert words in failure(role, function)


def returns_that_pair_as_a_list(key, values):
    return [key, (1, 2)]


@pytest.mark.parametrize("reducer", [returns_a_pair_of_pairs, returns_that_pair_as_a_list])
def test_one_pair_of_tuples_is_not_taken_for_two_pairs(reducer):
    message = failure("reducer", reducer, mapper=lambda offset, line: [(("a", "b"), 1)])
    assert "single pair" in message


def test_a_mean_of_ints_is_told_to_emit_floats():
    with pytest.raises(SimulatorError, match="have the mapper emit floats"):
        simulate(Job(jobs.sales, jobs.mean, jobs.mean), "a\t1\n")


def test_the_bad_line_is_named_far_into_a_file():
    with pytest.raises(SimulatorError, match=r"line 70001 of input-0\.txt: 'oops'") as caught:
        simulate(Job(jobs.sales, jobs.total), "a\t1\r\n" * 70000 + "oops\r\n")
    assert isinstance(caught.value.__cause__, ValueError)


def test_the_mistake_that_hadoop_would_meet_first_is_the_one_reported():
    with pytest.raises(SimulatorError, match="The combiner"):
        simulate(Job(jobs.sales, jobs.total, as_text), "a\t1\n" * 12 + "oops\n", Config(buffer_bytes=192))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Job(jobs.words(0, ""), jobs.total), "no \\(\\) after it"),
        (lambda: Job(dict, jobs.total), "needs a method map"),
        (lambda: simulate(Job(jobs.words, sum), "a\n"), "The reducer sum"),
        (lambda: simulate(Job(jobs.words, None), "a\n"), "no reducer"),
        (lambda: simulate(jobs.words, "a\n"), "Expected a Job"),
        (lambda: simulate(Job(jobs.words, jobs.total), "a\n", {"reducers": 2}), "Expected a Config"),
        (lambda: simulate(Job(jobs.words, jobs.total), "a\n", trace=False).combines, "trace=False"),
    ],
)
def test_wrong_arguments(make, words):
    with pytest.raises(SimulatorError, match=words):
        make()


def takes_the_next(key, values):
    yield key, next(values)


def asks_for_own_keys(key, values):
    yield key, values.own_keys


def exits(offset, line):
    sys.exit()


def by_hash(key, value, reducers):
    return hash((key, 1)) % reducers


def sometimes_text(key):
    return key if key == "cat" else 1


@pytest.mark.parametrize(
    ("role", "function", "words"),
    [
        ("combiner", takes_the_next, "values = iter(values)"),
        ("reducer", asks_for_own_keys, "grouping= or sort_key="),
        ("mapper", exits, "with return"),
        ("partitioner", by_hash, "zlib.crc32"),
        ("sort_key", sometimes_text, "cannot be sorted"),
    ],
)
def test_habits_from_elsewhere(role, function, words):
    assert words in failure(role, function, "cat dog\n")


def test_a_partitioner_may_hash_numbers_and_look_text_up():
    job = Job(jobs.words, jobs.total, partitioner=lambda key, value, n: hash(value) % n * {"a": 1}[key])
    assert simulate(job, "a\n", Config(reducers=2)).part_files()[1].data == b"a\t1\n"


@pytest.mark.parametrize(
    ("methods", "words"),
    [
        ({"reducer": jobs.total}, r"needs a method reduce\(self, key, values\)"),
        ({"reduce": jobs.total}, r"Define it as: def total\(self, key, values\)"),
        ({"reduce": print, "reducer_final": print}, "Name it cleanup"),
        ({"reduce": print, "setup": lambda self: (yield)}, "may not emit"),
    ],
)
def test_a_class_that_could_not_run_as_meant(methods, words):
    with pytest.raises(SimulatorError, match=words):
        Job(jobs.words, type("Mine", (), methods))


def test_a_function_that_is_named_after_a_role_is_named_in_plain_words():
    def mapper(offset, line):
        yield line, 1 // len(line)

    def reducer(key, values):
        yield key, values[1]

    for job, text, start in [
        (Job(mapper, reducer), "\n", "The mapper raised ZeroDivisionError"),
        (Job(mapper, reducer), "a\n", "The reducer raised IndexError"),
        (Job(mapper, reducer, reducer), "a\n", "The combiner, which is named reducer, raised IndexError"),
    ]:
        with pytest.raises(SimulatorError, match=f"^{start}"):
            simulate(job, text)
