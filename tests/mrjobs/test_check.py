"""The checker's verdicts on mrjob jobs."""

from collections import Counter
from pathlib import Path

import pytest
from mrjob.examples.mr_count_lines_wrong import MRCountLinesWrong
from mrjob.protocol import PickleProtocol
from mrjob.step import MRStep

from simulator import Job, check_combiner, check_job
from simulator.cli import main
from simulator.teaching import Exercise
from simulator.teaching.examples import FABLE, total, words
from tests.mrjobs.cases import CASES, JOBS, STORY
from tests.mrjobs.test_launcher import Counts, but


def counting(self, word, ones):
    yield word, len(list(ones))


def endings(self, _, line):
    return [(word, line[-3:]) for word in line.split()]


def first(self, word, values):
    yield word, next(values)


def each_value(self, word, values):
    return [(word, value) for value in values]


def skipping_first_line(self, _, line):
    self.lines = getattr(self, "lines", 0) + 1
    return Counts.mapper(self, _, line) if self.lines > 1 else ()


def two_steps(self):
    spelling = MRStep(mapper=self.mapper, reducer=lambda word, ones: [(word, {len(word)})])
    return [spelling, MRStep(reducer=lambda word, sets: [(word, sorted(*sets))])]


class Sharing(Counts):
    totals = Counter()  # noqa: RUF012

    def mapper(self, _, line):
        self.totals["lines"] += 1
        yield from super().mapper(_, line)

    def reducer(self, word, counts):
        yield word, sum(counts) + self.totals["lines"]


AS_NUMBERS = {
    "mapreduce.job.output.key.comparator.class": "org.apache.hadoop.mapred.lib.KeyFieldBasedComparator",
    "mapreduce.partition.keycomparator.options": "-k2,2n",
    "stream.num.map.output.key.fields": 2,
}
VERDICTS = {
    "a combiner that counts": (but(combiner=counting), "combiner"),
    "a reducer that counts after a combiner": (but(combiner=Counts.reducer, reducer=counting), "combiner"),
    "the first value": (but(mapper=endings, reducer=first), "value order"),
    "the first sorted value": (but(mapper=endings, reducer=first, SORT_VALUES=True), None),
    "values that a combiner unsorts": (
        but(mapper=endings, combiner=first, reducer=first, SORT_VALUES=True),
        "combiner",
    ),
    "keys that tie under a comparator": (but(JOBCONF=AS_NUMBERS, reducer=each_value), None),
    "a list of values": (but(mapper=endings, reducer=lambda self, word, ends: [(word, list(ends))]), None),
    "a header": (but(mapper=skipping_first_line), "splits"),
    "a class variable": (Sharing, "shared state"),
    "pickled sets": (but(steps=two_steps, INTERNAL_PROTOCOL=PickleProtocol), None),
    "mrjob's wrong count of lines": (MRCountLinesWrong, "splits"),
}


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(name):
    job, aspect = VERDICTS[name]
    verdict = check_job(job, FABLE)
    assert (verdict.findings[0].aspect if verdict.findings else None) == aspect, verdict


def test_the_combiner_alone_and_an_exercise():
    assert not check_combiner(but(combiner=counting), FABLE)
    exercise = Exercise(Job(words, total), FABLE)
    assert exercise.check(Counts) and not exercise.check(but(combiner=counting))


@pytest.mark.parametrize("name", ["rarest.py", "longest_first.py", "letters.py"])
def test_the_command_passes_a_right_job_and_prints_only_the_verdict(name, capsys):
    assert main(["mrjob", "--check", str(JOBS / name), str(STORY), *CASES[JOBS / name]]) == 0
    out = capsys.readouterr().out
    assert out.startswith("No fault found.") and "\t" not in out


def test_the_command_shows_a_fault_and_may_allow_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("skipped.txt").write_text("")
    text = (JOBS / "rarest.py").read_text()
    Path("job.py").write_text(text.replace("yield word, sum(counts)", "yield word, len(list(counts))"))
    assert main(["mrjob", "job.py", str(STORY), "--check", "--html", "case.html"]) == 1
    out, err = capsys.readouterr()
    assert "Step 1 of 2, combiner" in out and Path("case.html").exists()
    assert "add --html" not in out and "Wrote case.html." in err
    assert main(["mrjob", "job.py", str(STORY), "--check", "--allow", "combiner"]) == 0
