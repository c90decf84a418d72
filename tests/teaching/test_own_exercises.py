"""An instructor's own `Exercise`, on jobs and inputs that are not the lessons'."""

import json
import random
import statistics
from collections import Counter
from datetime import date
from queue import Queue

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from simulator import Config, Job, SimulatorError, simulate
from simulator.teaching import FABLE, Exercise
from simulator.teaching.examples import (
    count,
    largest,
    mean,
    prices,
    readings,
    sales,
    sum_and_count,
    total,
    words,
)

WEATHER = "oslo 4.5\nrome 18.0\noslo 7.5\nrome 21.5\nrome 16.0\n"
MEAN = Job(readings, mean, sum_and_count)
ORDERS = (
    "day,user,kind,amount\n2024-01-30,17,sale,120\n2024-02-11,17,refund,20\n2024-02-12,23,sale,75\n"
    "2024-03-01,23,sale,300\n"
)


def of(summary):
    return lambda key, values: [(key, summary(values))]


def test_feedback_is_an_assertion():
    exercise = Exercise(MEAN, WEATHER, hints=["Carry the count."])
    assert exercise.check(MEAN)
    feedback = exercise.check(MEAN.replace(reducer=count))
    with pytest.raises(AssertionError, match=r"(?s)“oslo” gives 1, but should give 6\.0.*Carry the count"):
        assert feedback, feedback
    assert exercise.check(...).status == "blank"
    assert "could not read" in exercise.check(mean).message


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"combiner": None}, "needs a combiner"),
        ({"combiner": lambda key, pairs: [(key, pair) for pair in pairs]}, "saves nothing"),
        ({"combiner": of(lambda pairs: (sum(s for s, _ in pairs), len(pairs)))}, "its own output"),
        ({"combiner": of(lambda pairs: pairs[0])}, "no combiner, but not with it. On the example"),
        ({"reducer": lambda key, _: [(key, {"oslo": 6.0, "rome": 18.5}.get(key, 0))]}, "hidden input"),
    ],
)
def test_what_is_refused(changes, says):
    feedback = Exercise(MEAN, WEATHER).check(MEAN.replace(**changes))
    assert feedback.status == "wrong" and says in feedback.message


def test_no_combiner_is_needed_where_the_reference_has_none():
    exercise = Exercise(Job(words, total), FABLE)
    assert exercise.check(Job(words, count)) and not exercise.check(Job(words, total, count))


def test_neither_feedback_nor_prints_show_a_hidden_input(capsys):
    seen = Queue()  # Tasks share what cannot be copied.

    def mapper(offset, line):
        print(line)
        seen.put(line)
        item, amount = line.split()
        if int(amount) < 0:
            raise ValueError(line)
        yield item, int(amount)

    text = "tea 3\ntea 9\njam 4\n"
    feedback = Exercise(Job(sales, largest), text, hidden=["bun -8\n"]).check(Job(mapper, largest))
    assert feedback.message.endswith("hidden input with other lines, the mapper fails with ValueError.")
    assert "bun -8" in seen.queue and capsys.readouterr().out == text


@pytest.mark.parametrize("form", [lambda path: [path], lambda path: path, lambda path: [[path, "b 1\n"]]])
def test_a_hidden_input_is_given_as_for_simulate(form, tmp_path):
    (path := tmp_path / "refunds.txt").write_text("café -4\n", "cp1252")
    exercise = Exercise(Job(sales, largest), "a 3\n", hidden=form(path), encoding="cp1252")
    assert not exercise.check(Job(sales, of(lambda values: max(0, *values))))


def test_a_hidden_input_that_the_reference_fails_on_is_the_instructors_to_fix():
    with pytest.raises(SimulatorError, match="tea three"):
        Exercise(Job(sales, largest), "tea 3\n", hidden=["tea three\n"])


@settings(max_examples=10, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(-9, 9)), min_size=1, max_size=6))
def test_a_job_is_given_no_line_but_the_instructors(rows):
    seen = Queue()  # Tasks share what cannot be copied.

    def mapper(offset, line):
        seen.put(line)
        return sales(offset, line)

    lines = [f"{key} {value}" for key, value in rows]
    assert Exercise(Job(sales, total), "\n".join(lines) + "\n", hidden=["d 77\n"]).check(Job(mapper, total))
    assert set(seen.queue) == {*lines, "d 77"}


def test_what_the_reference_refuses_is_not_tried():
    def pair(key, values):
        assert len(values) == 2
        yield key, sum(values)

    exercise = Exercise(Job(sales, pair), "ada 36\nada 4\nalan 41\nalan 2\n")
    assert exercise.check(Job(sales, of(lambda values: values[0] + values[1])))


def test_headers_dates_codes_and_ids_keep_their_form():
    def reference(offset, line):
        if offset:
            _, user, kind, amount = line.split(",")
            yield user, int(amount) if kind == "sale" else -int(amount)

    def strict(offset, line, amount_of=int):
        day, user, kind, amount = line.split(",")
        if user.isdigit():
            date.fromisoformat(day)
            yield user, {"sale": 1, "refund": -1}[kind] * amount_of(amount)

    exercise = Exercise(Job(reference, total), ORDERS, hidden=[ORDERS.replace(",75", ",-75")])
    assert exercise.check(Job(strict, total))
    assert not exercise.check(Job(lambda at, line: strict(at, line, lambda text: abs(int(text))), total))


@pytest.mark.parametrize("least", [2, 3, 5])
def test_a_small_threshold_on_a_count_is_tried(least):
    exercise = Exercise(Job(sales, of(lambda v: len(v) >= least)), "a 1\n" * 8 + "a 2\na 3\nb 1\n")
    assert not exercise.check(Job(sales, of(lambda v: len(v) > least)))


def test_a_tie_may_be_broken_either_way():
    exercise = Exercise(Job(sales, of(lambda v: Counter(v).most_common(1)[0][0])), "a 1\na 2\na 1\nb 5\n")
    assert exercise.check(Job(sales, of(lambda values: max(sorted(set(values)), key=values.count))))
    assert not exercise.check(Job(sales, largest))


def test_a_job_that_reports_offsets_still_refuses_a_lookup_table():
    job = Job(lambda offset, line: [(word, offset) for word in line.split()], of(min))
    answers, exercise = dict(simulate(job, FABLE).output), Exercise(job, FABLE)
    assert exercise.check(job)
    assert not exercise.check(job.replace(reducer=lambda word, at: [(word, answers.get(word, min(at)))]))


def test_another_way_to_calculate_passes():
    def variance(values):
        average = sum(values) / len(values)
        return sum((value - average) ** 2 for value in values) / len(values)

    assert Exercise(Job(prices, of(statistics.pvariance)), WEATHER).check(Job(prices, of(variance)))


@pytest.mark.parametrize(
    "text", ["a 4\na 7\na 9\nb 2018\nb 2021\nb 2019\n", "a 4.1\na 7.3\na 9.0\nb 18.2\nb 21.7\n"]
)
def test_a_variance_from_sums_passes_though_digits_cancel(text):
    def moments(offset, line):
        key, number = line.split()
        yield key, (1, json.loads(number), json.loads(number) ** 2)

    def job(formula):
        return Job(moments, of(lambda rows: formula(*map(sum, zip(*rows)))))

    exercise = Exercise(job(lambda n, plain, squares: squares / n - (plain / n) ** 2), text)
    assert exercise.check(job(lambda n, plain, squares: (squares - plain * plain / n) / n))
    assert not exercise.check(job(lambda n, plain, squares: round(squares / n - (plain / n) ** 2, 4)))


@pytest.mark.parametrize("pack", [list, tuple, lambda values: ",".join(map(str, values))])
def test_order_counts_if_the_reference_keeps_to_one(pack):
    exercise = Exercise(Job(sales, of(lambda values: pack(sorted(values)))), "a 9\na 3\na 5\na 3\nb 4\n")
    for order in list, lambda values: sorted(values, reverse=True):
        feedback = exercise.check(Job(sales, of(lambda values, order=order: pack(order(values)))))
        assert not feedback and "Only the order" in feedback.message
    assert "order" not in exercise.check(Job(sales, of(lambda values: pack(sorted(set(values)))))).message


@pytest.mark.parametrize("pack", [list, tuple, lambda values: ",".join(map(str, values))])
def test_order_does_not_count_if_the_references_own_changes(pack):
    exercise = Exercise(Job(sales, of(pack)), "a 9\na 3\na 5\na 3\nb 4\n")
    assert exercise.check(Job(sales, of(lambda values: pack(sorted(values)))))
    assert not exercise.check(Job(sales, of(lambda values: pack(set(values)))))


def test_order_does_not_count_in_a_set_beside_its_size():
    exercise = Exercise(Job(sales, of(lambda v: (len(set(v)), set(v)))), "a 9\na 3\n")
    assert exercise.check(Job(sales, of(lambda v: (len(set(v)), sorted(set(v), reverse=True)))))
    assert not exercise.check(Job(sales, of(lambda v: (sorted(set(v)), len(set(v))))))


def test_a_reducers_bug_is_not_laid_on_the_combiner():
    exercise = Exercise(Job(sales, largest, largest), "a 9\na 3\nb 4\n")
    said = exercise.check(Job(sales, of(min), of(max))).message
    assert "also run without it. On the example, “a” gives 3, but should give 9." in said


def test_a_mapper_is_quoted_by_key():
    def twice(offset, line):
        return [(word, 2) for word in reversed(line.split())]

    said = Exercise(Job(words, total), "a b\n").check(Job(twice, total)).message
    assert "“a” gives 2, but should give 1." in said
    assert said.endswith("The rest of the job is right here, but the mapper's output is not.")


def test_a_combiner_that_was_not_tried_is_not_called_right():
    said = (
        Exercise(Job(words, total), "a b\n").check(Job(lambda _, line: [(line, 1)], total, of(min))).message
    )
    assert "The reducer is right here, but the mapper's output is not." in said


def test_a_partitioner_that_splits_a_key_is_refused():
    answer = Job(sales, total, partitioner=lambda key, value, reducers: value % reducers)
    assert "on a cluster" in Exercise(Job(sales, total), "a 1\na 2\nb 3\n").check(answer).message


def test_a_job_may_need_one_reducer_if_the_reference_does():
    class Keys:
        seen = 0

        def reduce(self, key, values):
            self.seen += 1

        def cleanup(self):
            yield "keys", self.seen

    assert Exercise(Job(words, Keys), FABLE).check(Job(words, Keys, total))


def test_an_interrupt_in_the_checker_gives_no_mark():
    def partitioner(key, value, reducers):
        if reducers > 1:
            raise KeyboardInterrupt
        return 0

    with pytest.raises(KeyboardInterrupt):
        Exercise(Job(words, total), FABLE).check(Job(words, total, partitioner=partitioner))


@pytest.mark.parametrize("pack", [list, "{0[0]},{0[1]}".format])
def test_fields_that_change_places_are_refused(pack):
    exercise = Exercise(Job(sales, of(lambda v: pack([min(v), max(v)]))), "a 3\na 5\n")
    assert "On the example" in exercise.check(Job(sales, of(lambda v: pack([max(v), min(v)])))).message


def test_a_deviation_from_sums_passes_on_large_numbers():
    def deviation(v):
        return max(0, sum(x * x for x in v) / len(v) - (sum(v) / len(v)) ** 2) ** 0.5

    exercise = Exercise(Job(sales, of(statistics.pstdev)), "ada 36\nada 4\nalan 41\nalan 7\n")
    assert exercise.check(Job(sales, of(deviation)))


def test_a_job_that_needs_a_single_map_task_is_refused():
    class Counting:
        def __init__(self):
            self.counts = Counter()

        def map(self, offset, line):
            self.counts.update(line.split())

        def cleanup(self):
            return self.counts.items()

    exercise = Exercise(Job(words, total), FABLE)
    assert exercise.check(Job(Counting, total))
    assert "parts of a file" in exercise.check(Job(Counting, largest)).message


def test_a_result_of_zero_is_not_put_down_to_rounding():
    exercise = Exercise(Job(prices, largest), "tea 3.20\ntea 9.95\n", hidden=["jam -0.35\n"])
    assert "hidden input" in exercise.check(Job(prices, of(lambda values: max(0, *values)))).message


def test_a_join_keeps_its_tags_and_one_customer_for_each_key():
    def tagged(offset, line):
        tag, customer, rest = line.split(",")
        yield customer, (tag, rest)

    def last_name(customer, rows):
        names = [rest for tag, rest in rows if tag == "C"]
        return [(name, sum(int(rest) for tag, rest in rows if tag == "O")) for name in names[-1:]]

    def each_name(collect):
        return lambda customer, rows: [
            (name, sum(collect(int(rest) for tag, rest in rows if tag != "C")))
            for tag, name in rows
            if tag == "C"
        ]

    exercise = Exercise(Job(tagged, last_name), "C,1,Ada\nC,2,Alan\nO,1,30\nO,2,12\nO,1,5\nO,1,5\n")
    assert exercise.check(Job(tagged, each_name(list)))
    assert not exercise.check(Job(tagged, each_name(set)))


def test_a_map_only_job():
    exercise = Exercise(Job(lambda _, line: [(line, len(line))], None), FABLE, hidden=["long " * 9 + "\n"])
    assert exercise.check(Job(lambda _, line: [(line, len(list(line)))], None))
    assert not exercise.check(Job(lambda _, line: [(line, min(len(line), 23))], None))


@pytest.mark.parametrize(
    ("job", "says"),
    [
        (Job(words, total, count), "two different answers"),
        (Job(words, of(lambda _: random.random())), "two different answers"),
        (Job(words, lambda key, values: []), "no results"),
        (total, "Expected a Job"),
    ],
)
def test_a_faulty_reference_is_refused(job, says):
    with pytest.raises(SimulatorError, match=says):
        Exercise(job, FABLE, config=Config(buffer_bytes=192))


@settings(max_examples=12, derandomize=True, deadline=None, phases=[Phase.generate])
@given(
    st.lists(st.tuples(st.sampled_from(["a", "New York", "u17", "7", "é"]), st.integers(1, 99)), min_size=1)
)
def test_the_reference_passes_and_its_answers_in_a_dict_do_not(rows):
    text, job = "".join(f"{key}\t{value}\n" for key, value in [*rows, rows[0]]), Job(sales, total)
    answers, exercise = dict(simulate(job, text).output), Exercise(job, text)
    assert exercise.check(job)
    assert not exercise.check(Job(sales, lambda key, values: [(key, answers.get(key, sum(values)))]))


def test_a_lookup_table_is_refused_though_each_line_is_long():
    text = "".join(" ".join(f"w{n}" for n in range(start, start + 40)) + "\n" for start in (0, 20))
    job = Job(lambda _, line: [("all", word) for word in line.split()], of(lambda found: len(set(found))))
    assert not Exercise(job, text).check(job.replace(reducer=of(lambda _: 60)))


def test_another_separator_is_not_called_another_order():
    exercise = Exercise(Job(sales, of(lambda values: ",".join(map(str, sorted(values))))), "a 1\na 2\n")
    feedback = exercise.check(Job(sales, of(lambda values: " ".join(map(str, sorted(values))))))
    assert not feedback and "order" not in feedback.message


def test_a_partitioner_that_fails_with_several_reducers_is_refused():
    answer = Job(words, total, partitioner=lambda key, value, reducers: len(key) % (reducers + 1))
    assert not Exercise(Job(words, total), FABLE).check(answer)


def test_a_function_that_returns_0_is_not_taken_for_a_blank():
    answer = Job(words, count, count, partitioner=lambda key, value, reducers: 0)
    assert Exercise(Job(words, total), "a a b\n").check(answer).status == "wrong"
