"""Each kind of trial finds the fault that it is there for, and none makes an input that no cluster would."""

import itertools
from queue import SimpleQueue

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Config, Job, Limits, SimulatorError, check_job, input_file, simulate
from simulator.files.inputs import InputFile, load
from simulator.teaching.checker import Cause
from simulator.trials import combiner, splits, tester
from simulator.trials.made_up import with_made_up_lines
from tests.recorded import FABLE
from tests.recorded.jobs import count, largest, mean, readings, sales, total, words
from tests.teaching.zoo import (
    HEADED,
    READINGS,
    SALES,
    SkipsFirstLine,
    at_least,
    both,
    first,
    gives,
    keeps,
    text,
)

FROST = "cape\t30\ncape\t12\ndune\t25\npole\t-7\npole\t-20\nreef\t4\n"


class Continues:
    """A line with no key belongs to the key of the line before."""

    key = "none"

    def map(self, offset, line):
        key, number = line.split("\t")
        self.key = key or self.key
        yield self.key, int(number)


class MeanOfEachTask:
    def setup(self):
        self.numbers = []

    def map(self, offset, line):
        self.numbers.append(float(line.split()[1]))

    def cleanup(self):
        return [("mean", sum(self.numbers) / len(self.numbers))]


class FirstKeyFromZero:
    floor = (0,)

    def reduce(self, key, values):
        yield key, max(*values, *self.floor, values[0])
        self.floor = ()


def with_a_rare_line(lines, at):
    return "".join("\t5\n" if n == at else f"k{n % 7}\t{n}\n" for n in range(lines))


def by_file(offset, line):
    yield (line.split()[0], input_file()), 1


def without_outliers(values):
    return [value for value in values if abs(value - sum(values) / len(values)) <= 6]


NEEDS = {
    splits.halves_and_thirds: (Job(MeanOfEachTask, mean), READINGS),
    splits.a_few_lines_cut_finely: (Job(SkipsFirstLine, largest), HEADED),
    splits.where_the_mapper_changes: (Job(Continues, total), with_a_rare_line(3000, 2101)),
    splits.before_each_line: (Job(Continues, total), with_a_rare_line(60, 37)),
    combiner.unequal_parts: (both(readings, mean), READINGS),
    combiner.combined_twice: (Job(words, total, count), FABLE),
    combiner.each_key_alone: (both(sales, FirstKeyFromZero), FROST),
    combiner.lopsided_parts: (both(words, at_least(1000)), FABLE),
    combiner.smaller_output_first: (both(sales, first), SALES),
    combiner.same_line_in_two_files: (
        Job(by_file, total, lambda k, v: [((k[0], "input-0.txt"), sum(v))]),
        "a\n",
    ),
    combiner.random_mixtures: (both(readings, keeps(without_outliers)), READINGS),
    combiner.many_records: (Job(words, total, gives(lambda values: min(sum(values), 50_000))), FABLE),
}


@pytest.mark.parametrize("kind", NEEDS, ids=lambda kind: kind.__name__)
def test_each_kind_of_trial_has_a_reason_and_finds_its_fault(kind):
    job, inputs = NEEDS[kind]
    testing = tester.Tester(job, load(inputs), Config())
    testing.sample = with_made_up_lines(testing)
    assert kind.__doc__ and testing.first_failure([kind])


@pytest.mark.parametrize("at", [1, 2101, 2999])
def test_a_cut_before_one_rare_line_is_found_wherever_it_stands(at):
    verdict = check_job(Job(Continues, total), with_a_rare_line(3000, at))
    assert verdict.causes == [Cause.CARRIES_STATE] and verdict.counterexample.inputs[0].count("\n") <= 4


def test_a_combiner_that_is_wrong_only_for_a_first_key_is_told_so():
    assert check_job(both(sales, FirstKeyFromZero), FROST).causes == [Cause.LOOKS_ACROSS_KEYS]


@pytest.mark.parametrize(
    ("aspect", "job", "config"),
    [
        ("combiner", Job(sales, largest, gives(lambda values: max(0, *values))), Config()),
        ("reducers", Job(sales, total, partitioner=lambda k, v, n: int(v == -4)), Config(reducers=2)),
    ],
)
@pytest.mark.slow
def test_one_line_that_no_sample_holds_is_found_in_the_whole_input(aspect, job, config, monkeypatch):
    monkeypatch.setattr("simulator.trials.sampling.MOST_BLOCKS", 2)
    lines = [f"k{n % 20}\t{n + 1}\n" for n in range(30_000)]
    lines[17_777] = "refund\t-4\n" if aspect == "combiner" else "k3\t-4\n"
    (finding,) = check_job(job, "".join(lines), config=config).findings
    case = finding.counterexample
    assert finding.aspect == aspect and case.inputs[0].count("\n") <= 2
    assert case.run.output != case.plain_run.output


@settings(max_examples=10)
@given(st.integers(8, 60), st.sampled_from([64, 128, 4096]), st.integers(1, 3))
def test_no_pass_where_the_users_own_run_differs_from_the_plain_one(split_bytes, buffer_bytes, reducers):
    config = Config(split_bytes=split_bytes, buffer_bytes=buffer_bytes, reducers=reducers)
    for job in Job(SkipsFirstLine, largest), Job(sales, first):
        own, plain = (sorted(simulate(job, SALES, one).output) for one in (config, Config()))
        assert own == plain or not check_job(job, SALES, config=config, thorough=False)


def test_only_the_combiners_trials_repeat_or_reorder_lines():
    given_to_reducer = SimpleQueue()

    class Listing:
        def setup(self):
            self.numbers = []

        def map(self, offset, line):
            self.numbers.append(int(line))

        def cleanup(self):
            given_to_reducer.put(self.numbers)
            return [("top", number) for number in self.numbers[:2]]

    falling = "".join(f"{number}\n" for number in range(40, 0, -1))
    assert check_job(Job(Listing, gives(lambda values: sorted(values)[-2:])), falling)
    tasks = [given_to_reducer.get() for _ in range(given_to_reducer.qsize())]
    assert len(tasks) > 50 and all(a > b for numbers in tasks for a, b in itertools.pairwise(numbers))


def test_no_file_is_cut_if_the_settings_forbid_it():
    verdict = check_job(Job(SkipsFirstLine, total, total), HEADED, config=Config(split_bytes=2**62))
    assert verdict and "your settings forbid them" in verdict.notes[0]


def test_an_order_that_no_setting_gives_here_is_still_a_fault():
    files = [InputFile("names.gz", b"1\tada lee\n"), InputFile("sums.gz", b"1\t5\n")]
    verdict = check_job(Job(text, first), files)
    assert [finding.aspect for finding in verdict.findings] == ["value order"]


def test_a_note_on_one_reducer_may_need_a_cut_file():
    def span(values):
        return min(values), max(values)

    class Ends:
        def setup(self):
            self.years = []

        def map(self, offset, line):
            self.years.append(int(line))

        def reduce(self, year, values):
            self.years += [year, *values]

        def cleanup(self):
            return [span(self.years)] if self.years else []

    verdict = check_job(Job(Ends, Ends), "".join(f"{1900 + n * 37 % 113}\n" for n in range(60)))
    assert verdict and verdict.notes[0].startswith("Keep to one reducer")


@pytest.mark.parametrize("lines", [1, 40])
def test_a_variable_that_the_reducer_needs_from_the_mapper_is_named(lines):
    title_of = {}

    def mapper(offset, line):
        song, title = line.split()
        title_of[song] = title
        yield song, 1

    job = Job(mapper, lambda song, plays: [(title_of.get(song), sum(plays))])
    (finding,) = check_job(job, "".join(f"{n} song{n}\n" for n in range(lines))).findings
    case = finding.counterexample
    assert finding.aspect == "shared state" and "`title_of`" in finding.cause and not title_of
    assert case.run.output == [(None, 1)] and case.plain_run.output[0][0].startswith("song")


def test_a_key_made_by_hash_is_blamed_on_the_seed_though_each_run_gives_one_answer():
    job = Job(lambda offset, line: [(hash(line), line)], lambda key, lines: [(lines[0], len(lines))])
    assert check_job(job, "a\nb\na\nb\na\nb\n").causes == [Cause.HASH_SEED]


def test_a_check_that_is_stopped_before_any_trial_is_false():
    verdict = check_job(Job(words, total, count), FABLE, seconds=1e-6)
    assert not verdict and not verdict.findings and "No trial was finished" in repr(verdict)


def test_the_advice_to_raise_a_limit_can_be_followed():
    job, line = Job(words, total, total), "a b " * 10 + "\n"
    with pytest.raises(SimulatorError, match=r"limits=Limits\(line_bytes=\d+\)"):
        check_job(job, line, limits=Limits(line_bytes=30))
    assert check_job(job, line, limits=Limits(line_bytes=60))


def test_a_mapper_that_needs_no_lines_is_run_on_the_input_as_it_is():
    class Constant:
        def map(self, offset, line):
            return ()

        def cleanup(self):
            yield "hits", 7

    assert check_job(Job(Constant, total, total), "")
    assert not check_job(Job(Constant, total, count), "")
