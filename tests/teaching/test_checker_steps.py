"""A chain is checked one step at a time."""

import pytest

from simulator import Config, FunctionError, Job, check_job, simulate
from simulator.teaching.examples import FABLE, count, total, words
from tests.test_chain import COUNT, HISTOGRAM, by_count


class SumOfTask:
    """Map only: each task gives one line, made of all its numbers."""

    summary = staticmethod(sum)

    def setup(self):
        self.numbers = []

    def map(self, offset, line):
        self.numbers.append(int(line))

    def cleanup(self):
        if self.numbers:
            yield "all", self.summary(self.numbers)


class MeanOfTask(SumOfTask):
    summary = staticmethod(lambda numbers: sum(numbers) / len(numbers))


class TwoLargest:
    def setup(self):
        self.counted = []

    def reduce(self, word, counts):
        self.counted.append((sum(counts), word))

    def cleanup(self):
        return [(word, times) for times, word in sorted(self.counted)[-2:]]


def number(offset, line):
    key, value = line.split("\t")
    yield key, float(value)


def faults(verdict):
    return [(finding.step, finding.aspect) for finding in verdict.findings]


def test_a_right_chain_passes_and_says_what_each_step_was_tried_on():
    verdict = check_job([COUNT, HISTOGRAM], FABLE)
    assert verdict and "Step 1 of 2: " in str(verdict) and "Step 2 of 2: " in str(verdict)


def test_each_faulty_step_is_named():
    verdict = check_job([Job(words, total, count), Job(by_count, total, count)], FABLE)
    assert faults(verdict) == [(0, "combiner"), (1, "combiner")]
    assert "Step 2 of 2, combiner" in str(verdict.findings[1]) and "Step 2 of 2" in verdict._repr_html_()
    case = verdict.findings[1].counterexample
    assert simulate(case.job, case.inputs, case.config).wrong


def test_allow_holds_for_every_step():
    assert check_job([Job(words, total, count), Job(by_count, total, count)], FABLE, allow=iter(["combiner"]))


def test_a_step_that_fails_is_named():
    with pytest.raises(FunctionError, match=r"^Step 2 of 2 failed\. The mapper"):
        check_job([COUNT, Job(lambda offset, line: [(int(line), 1)], total)], FABLE)


NUMBERS = "1\n2\n4\n8\n16\n32\n64\n"


def test_a_sum_for_each_task_is_put_together_by_the_next_step():
    verdict = check_job([Job(SumOfTask, None), Job(number, total)], NUMBERS)
    assert verdict and "Its own output depends on the splits" in str(verdict)


def test_a_mean_for_each_task_is_not():
    mean = Job(number, lambda key, means: [(key, sum(means) / len(means))])
    assert faults(check_job([Job(MeanOfTask, None), mean], NUMBERS)) == [(0, "splits")]


def test_each_reducers_largest_are_put_together_only_by_a_step_that_picks_again():
    counts = Job(lambda offset, line: [(line.split()[0], int(line.split()[1]))], TwoLargest)
    configs = [Config(reducers=3), Config()]
    assert check_job([Job(words, TwoLargest), counts], FABLE, config=configs)
    verdict = check_job([Job(words, TwoLargest), counts.replace(reducer=total)], FABLE, config=configs)
    assert faults(verdict) == [(0, "reducers")]
