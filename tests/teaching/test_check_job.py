import csv
import gzip
import io
import random
import re
import sys
import time
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Config, FunctionError, Job, SimulatorError, check_job, input_file, simulate
from simulator.teaching.checker import Cause
from simulator.trials.answers import differences
from tests.recorded import FABLE
from tests.recorded.jobs import count, largest, sales, total, words
from tests.teaching import zoo
from tests.teaching.zoo import HEADED, SALES, TIMED, VISITS, SkipsFirstLine, first, gives, text

TWO = Config(reducers=2)
CUSTOMERS_AND_ORDERS = ["1,ann\n2,bob\n", "1,tea\n2,jam\n1,bun\n2,ink\n1,pen\n"]
TIED = "maths\t9 ann\nmaths\t9 bob\nmaths\t4 cy\nart\t7 dee\nart\t2 ed\n"


class ReadsTable:
    def setup(self):
        self.lines = []

    def map(self, offset, line):
        self.lines.append(line)

    def cleanup(self):
        return [(row["item"], int(row["amount"])) for row in csv.DictReader(self.lines, delimiter="\t")]


class NumbersLines:
    number = 0

    def map(self, offset, line):
        self.number += 1
        yield line.split()[0], self.number


class FrequentHere(zoo.Tally):
    def cleanup(self):
        return [(word, number) for word, number in self.counts.items() if number > 1]


class Best:
    def setup(self):
        self.totals = {}

    def reduce(self, key, values):
        self.totals[key] = sum(values)

    def cleanup(self):
        yield "best", max(self.totals.values())


def tagged(offset, line):
    user, field = line.split(",")
    yield user, (input_file(), field)


def name_first(user, rows):
    name = None
    for file, field in rows:
        if file == "input-0.txt":
            name = field
        else:
            yield name, field


def holds_both(user, rows):
    return name_first(user, sorted(rows))


def by_value(key, value, reducers):
    return value % reducers


winner = gives(lambda values: max(values, key=lambda value: value[0]))
FAULTY = {
    Cause.HEADER: ("splits", Job(SkipsFirstLine, total, total), HEADED, None),
    Cause.CARRIES_STATE: ("splits", Job(NumbersLines, largest), SALES, None),
    Cause.SPLITS_DO_NOT_MERGE: ("splits", Job(FrequentHere, total), FABLE, None),
    Cause.FIRST_OR_LAST: ("value order", Job(sales, first, first), SALES, None),
    Cause.TIE: ("value order", Job(text, winner, winner), TIED, None),
    Cause.ONE_SIDE_FIRST: ("value order", Job(tagged, name_first), CUSTOMERS_AND_ORDERS, None),
    Cause.VALUE_ORDER: ("value order", Job(sales, gives(lambda v: v[len(v) // 2] + 1)), SALES, None),
    Cause.NO_PARTITIONER: ("reducers", Job(zoo.timed, total, grouping=lambda key: key[0]), TIMED, TWO),
    Cause.PARTITIONER_SPLITS_KEY: ("reducers", Job(sales, total, partitioner=by_value), SALES, TWO),
    Cause.PARTITIONER_FAILS: ("reducers", Job(words, total, partitioner=lambda k, v, n: 7), FABLE, TWO),
    Cause.NEEDS_ONE_REDUCER: ("reducers", Job(words, zoo.TopTwo), FABLE, TWO),
    Cause.FAILS_ON_NO_INPUT: ("reducers", Job(words, Best), "a a\na\n", TWO),
    Cause.OWN_OUTPUT: ("combiner", Job(words, total, count), FABLE, None),
}
LAWFUL = {
    "a header known by its offset": (Job(zoo.after_header, total), HEADED, TWO),
    "in-mapper combining": (Job(zoo.Tally, total), FABLE, TWO),
    "a join that holds both sides": (Job(tagged, holds_both), CUSTOMERS_AND_ORDERS, TWO),
    "a tie broken by a rule": (Job(text, largest), TIED, TWO),
    "a secondary sort": (Job(zoo.timed, total, **zoo.by_sensor), TIMED, TWO),
    "floats that round": (Job(zoo.readings, gives(lambda v: round(sum(v) / len(v), 2))), zoo.READINGS, TWO),
    "exactly two values a key": (Job(sales, gives(lambda v: v[0] * v[1])), "a\t2\nb\t5\na\t3\nb\t7\n", TWO),
    "map only": (Job(lambda offset, line: [(line, {offset: None})], None), FABLE, None),
}


def outcome(job, inputs, config):
    try:
        return simulate(job, inputs, config).output
    except FunctionError:
        return None


@pytest.mark.parametrize("cause", FAULTY, ids=str)
def test_a_fault_gets_its_aspect_its_cause_and_a_small_case_that_shows_it(cause):
    aspect, job, inputs, config = FAULTY[cause]
    verdict = check_job(job, inputs, config=config, thorough=False)
    assert not verdict and [(f.aspect, f.causes) for f in verdict.findings] == [(aspect, [cause])], verdict
    assert repr(verdict).startswith(f"Not safe. {cause.headline}.\n") and "No fault" not in repr(verdict)
    finding = verdict.findings[0]
    case = finding.counterexample
    assert finding.cause.startswith(cause.headline) and finding.fix == cause.fix
    got, plain = (
        outcome(job, case.inputs, case.config),
        outcome(job.replace(combiner=None), case.inputs, Config()),
    )
    assert got is None if case.error else differences(got, plain) and case.run.traced
    assert simulate(job.replace(combiner=None), case.inputs).counters["Map input records"] <= 6


@pytest.mark.parametrize(("job", "inputs", "config"), LAWFUL.values(), ids=LAWFUL)
def test_a_lawful_job_passes_in_few_lines(job, inputs, config):
    verdict = check_job(job, inputs, config=config)
    assert verdict and not verdict.findings and not verdict.notes, verdict
    assert repr(verdict).splitlines()[0] == "No fault found." and len(repr(verdict).splitlines()) == 2


@pytest.mark.parametrize(
    "cause", [Cause.HEADER, Cause.TIE, Cause.NEEDS_ONE_REDUCER, Cause.OWN_OUTPUT], ids=str
)
def test_an_allowed_aspect_is_a_note(cause):
    aspect, job, inputs, config = FAULTY[cause]
    verdict = check_job(job, inputs, config=config, allow=[aspect], thorough=False)
    assert verdict and f"You allow {aspect}" in verdict.notes[0], verdict
    assert not check_job(job, inputs, config=config, allow="repeats", thorough=False)


def test_allowing_any_winner_does_not_hide_a_wrong_combiner():
    loser = gives(lambda values: min(values, key=lambda value: value[0]))
    verdict = check_job(Job(text, winner, loser), TIED, allow=["value order"], thorough=False)
    assert [finding.aspect for finding in verdict.findings] == ["combiner"]


def test_each_aspect_that_fails_is_reported():
    verdict = check_job(Job(ReadsTable, first, partitioner=by_value), HEADED, config=TWO)
    assert [finding.aspect for finding in verdict.findings] == ["splits", "value order", "reducers"]
    assert verdict.causes == [Cause.HEADER]


def test_a_job_for_one_reducer_gets_a_note():
    verdict = check_job(Job(words, zoo.TopTwo), FABLE)
    assert verdict and verdict.notes[0].startswith("Keep to one reducer.")


@pytest.mark.parametrize("gather", [list, ",".join, lambda values: f"{len(values)}: {values}"])
def test_a_list_in_another_order_is_a_note(gather):
    verdict = check_job(Job(text, gives(gather)), VISITS)
    assert verdict and "another order" in verdict.notes[0], verdict


def test_two_fields_that_change_places_are_no_list():
    job = Job(text, gives(lambda values: f"{values[0]},{values[-1]}"))
    assert [f.aspect for f in check_job(job, "a\tx\na\ty\nb\tz\n").findings] == ["value order"]


def test_a_reducer_that_stops_in_the_usual_order_is_a_finding_and_no_error():
    def rising(key, values):
        assert values == sorted(values)
        yield key, len(values)

    case = check_job(Job(sales, rising), "a\t1\na\t2\na\t3\n").counterexample
    assert case.error and outcome(case.job, case.inputs, case.config) is None


def test_a_job_that_does_not_repeat_is_judged_no_further():
    random.seed(0)
    job = Job(lambda offset, line: [(word, random.random()) for word in line.split()], first)
    assert [finding.aspect for finding in check_job(job, FABLE).findings] == ["repeats"]
    assert "Nothing else could be judged" in repr(check_job(job, FABLE, allow=["repeats"]))


def test_a_gzip_file_is_never_split(tmp_path):
    (tmp_path / "sales.gz").write_bytes(gzip.compress(HEADED.encode()))
    verdict = check_job(Job(SkipsFirstLine, total), tmp_path / "sales.gz")
    assert verdict and "Splits were not tried" in verdict.notes[0]


def test_a_reducer_left_idle_only_by_the_checker_is_no_fault():
    class Totals(Best):
        def cleanup(self):
            assert self.totals
            return self.totals.items()

    assert check_job(Job(words, Totals), FABLE, config=TWO)


def test_a_mapper_that_picks_few_lines_of_a_large_input():
    def errors(offset, line):
        return [tuple(line.split()[:2])] if line.endswith("500") else []

    log = "".join(f"host /page{n} {500 if n % 30_000 == 29_000 else 200}\n" for n in range(90_000))
    verdict = check_job(Job(errors, first), log, thorough=False)
    assert verdict.causes == [Cause.FIRST_OR_LAST] and verdict.counterexample.inputs[0].count("500\n") == 2


@pytest.mark.parametrize(
    ("job", "message"),
    [(Job(sales, total), "line 1 of"), (Job(words, gives(lambda v: 1 / 0)), "ZeroDivision")],
)
def test_a_job_that_cannot_run_raises_its_own_error(job, message):
    with pytest.raises(FunctionError, match=message):
        check_job(job, FABLE)


def test_an_unknown_aspect_is_refused():
    with pytest.raises(SimulatorError, match=r"no aspect 'order'.*'value order'"):
        check_job(Job(words, total), FABLE, allow=["order"])


def test_the_trials_do_not_depend_on_the_clock(monkeypatch):
    usual, ticks = repr(check_job(Job(words, total), FABLE)), iter(range(0, 10**9, 1000))
    monkeypatch.setattr("simulator.trials.search.perf_counter", lambda: next(ticks))
    assert repr(check_job(Job(words, total), FABLE)) == usual


def test_a_time_limit_gives_the_verdict_so_far():
    def slow(offset, line):
        time.sleep(0.002)
        return words(offset, line)

    verdict = check_job(Job(slow, total, total), FABLE, seconds=0.01)
    assert verdict.cut_short and repr(verdict).startswith("No fault found so far")


def test_an_interrupt_keeps_what_was_found():
    def interrupted(key, values):
        if len(values) > 20:
            raise KeyboardInterrupt
        return total(key, values)

    verdict = check_job(Job(SkipsFirstLine, total, interrupted), HEADED)
    assert verdict.causes == [Cause.HEADER] and "cut short by an interrupt" in repr(verdict)


def test_a_terminal_shows_progress_and_is_left_clean(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    check_job(Job(words, total), FABLE)
    assert "Checking splits" in terminal.getvalue() and re.search(r"\r +\r$", terminal.getvalue())


def test_users_text_stays_text():
    shown = check_job(Job(text, first), "<b>\t<i>\n<b>\t$x$\n")._repr_html_()
    assert "<i>" not in shown and "&lt;i&gt;" in shown


@settings(max_examples=8)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(-99, 99)), min_size=2, max_size=8))
def test_a_sum_always_passes_and_the_first_value_fails_just_when_values_differ(rows):
    lines = "".join(f"{key}\t{number}\n" for key, number in rows)
    assert check_job(Job(sales, total), lines, config=TWO, thorough=False)
    differ = max(Counter(key for key, _ in set(rows)).values()) > 1
    assert check_job(Job(sales, first), lines).ok != differ


def test_a_title_and_a_header_both_stay_first():
    def rows(offset, line):
        return sales(offset, line) if offset > len("March\nitem\tamount") else ()

    assert check_job(Job(rows, total, total), "March\n" + HEADED, thorough=False)
    case = check_job(Job(rows, first), "March\n" + HEADED).counterexample
    assert case.inputs[0].startswith("March\nitem\tamount\n")


@pytest.mark.parametrize(
    "reducer",
    [
        zoo.keeps(lambda values: [f"{values[0]}\t{values[1]}"] if len(values) == 2 else []),
        gives(lambda values: values[0]),
    ],
)
def test_a_join_by_position_fails_even_on_files_of_two_lines(reducer):
    verdict = check_job(Job(text, reducer), ["1\tada lee\n2\tbob\n", "1\t5000\n2\t700\n"], thorough=False)
    assert [finding.aspect for finding in verdict.findings] == ["value order"]


def test_friends_in_common_are_a_list_though_each_key_has_two_values():
    def friends(offset, line):
        name, *others = line.split()
        return [(" ".join(sorted([name, other])), " ".join(others)) for other in others]

    def common(pair, lists):
        if len(lists) == 2:
            yield pair, ",".join(name for name in lists[0].split() if name in lists[1].split())

    assert check_job(Job(friends, common), "a b c d\nb d c a\nc a b d\nd c b a\n")


def test_a_fault_that_needs_a_cut_file_and_several_reducers():
    class BestSale:
        def setup(self):
            self.sales = []

        def map(self, offset, line):
            self.sales += sales(offset, line)

        def cleanup(self):
            return [max(self.sales, key=lambda sale: sale[1])]

    class BestOrNothing(Best):
        def cleanup(self):
            return super().cleanup() if self.totals else ()

    job, lines = Job(BestSale, BestOrNothing), "a\t1\nb\t5\nc\t3\nd\t2\ne\t9\n"
    assert check_job(job, lines).ok
    verdict = check_job(job, lines, config=TWO)
    case = verdict.counterexample
    assert verdict.causes == [Cause.NEEDS_ONE_REDUCER] and len(case.run.spills) > 1
    assert differences(case.run.output, simulate(job, case.inputs).output)


def test_the_ends_are_not_blamed_when_the_values_between_them_count():
    gaps = gives(lambda times: sum(later - earlier > 1800 for earlier, later in pairwise(times)))
    clicks = "".join(f"u\t{time}\n" for time in (1000, 1300, 5000, 5200, 12000))
    assert check_job(Job(sales, gaps), clicks).causes == [Cause.VALUE_ORDER]


def test_a_random_salt_that_the_one_reducer_takes_away_is_only_a_note():
    class Unsalt:
        def setup(self):
            self.totals = {}

        def reduce(self, key, counts):
            self.totals[key[0]] = self.totals.get(key[0], 0) + sum(counts)

        def cleanup(self):
            yield from self.totals.items()

    random.seed(0)
    job = Job(lambda _, line: [((word, random.randrange(4)), 1) for word in line.split()], Unsalt, total)
    verdict = check_job(job, FABLE)
    assert verdict and "one reducer" in verdict.notes[0]
