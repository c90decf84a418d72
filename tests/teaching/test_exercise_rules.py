"""What an `Exercise` forgives, and what it does not: ties, rounding, order, saving and time."""

import math
import statistics
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import add

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from simulator import Command, Config, Job, SimulatorError
from simulator.teaching import Exercise
from simulator.teaching.examples import FABLE, count, largest, prices, sales, total, words
from simulator.teaching.feedback import Mistake

SEA = "the whale and the sea\nthe ship and the whale\na whale of a tale\nthe sky\nand then the whale\n"


def of(summary):
    return lambda key, values: [(key, summary(values))]


def all_words(results):
    return Job(lambda _, line: [("all", word) for word in line.split()], lambda _, found: results(found))


@settings(max_examples=10, derandomize=True, deadline=None, phases=[Phase.generate])
@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 3)), min_size=1, max_size=8))
def test_a_hidden_input_only_leaves_lines_out(rows):
    lines = [f"{key} {value}" for key, value in rows]
    for _, made in Exercise(Job(sales, total), "\n".join(lines) + "\n").marker.made:
        (file,), rest = made.files, iter(lines)
        assert all(line in rest for line in file.data.decode().splitlines())


def test_another_word_of_the_input_is_no_tie():
    shortest = all_words(lambda found: [("word", min(found, key=lambda word: (len(word), word)))])
    exercise = Exercise(shortest, "ox ran\nzoo bee\napple at\nad hoc\n")
    assert not exercise.check(all_words(lambda found: [("word", min(found))]))


def test_each_of_many_that_tie_is_right_and_no_other_is():
    text = "".join(f"w{number} w{number}\n" for number in range(60)) + "rare\n"
    exercise = Exercise(all_words(lambda found: Counter(found).most_common(1)), text)

    def choosing(liked):
        return all_words(lambda found: [max(Counter(found).items(), key=lambda it: (it[1], it[0] == liked))])

    assert exercise.check(choosing("w37"))
    assert not exercise.check(all_words(lambda found: [("rare", 2)]))
    assert not exercise.check(all_words(lambda found: []))


def test_a_rule_for_ties_counts_only_if_the_instructors_lines_have_a_tie():
    def top(choose):
        return all_words(lambda found: choose(Counter(found)))

    by_rule = top(lambda counts: sorted(counts.items(), key=lambda item: (-item[1], item[0]))[:2])
    other = top(lambda counts: sorted(counts.items(), key=lambda item: item[::-1], reverse=True)[:2])
    assert Exercise(by_rule, SEA, ordered=True).check(other)
    assert not Exercise(by_rule, SEA, hidden=["b a c\n"], ordered=True).check(other)


def test_a_tie_in_a_ranking_frees_only_its_own_places():
    def ranking(arrange):
        return all_words(lambda found: [("top", arrange(Counter(found)))])

    exercise = Exercise(ranking(lambda n: [word for word, _ in n.most_common()]), "a a a a\nb b c c\nd\n")
    assert exercise.check(ranking(lambda n: sorted(n, key=lambda word: (-n[word], word))))
    assert exercise.check(ranking(lambda n: sorted(n, key=lambda word: (n[word], word), reverse=True)))
    assert not exercise.check(ranking(lambda n: sorted(n, key=n.get)))


def test_the_order_of_the_results_counts_only_if_asked():
    best_first = all_words(lambda found: Counter(found).most_common(2))
    best_last = all_words(lambda found: Counter(found).most_common(2)[::-1])
    assert Exercise(best_first, SEA).check(best_last)
    said = Exercise(best_first, SEA, ordered=True).check(best_last).message
    assert "wrong order. Number 1 is (whale, 4), but should be (the, 6)." in said


def test_no_order_is_left_without_its_customer():
    def tagged(offset, line):
        tag, student, text = line.split(",")
        yield student, (tag, text)

    def join(name_of):
        return Job(tagged, lambda _, rows: [(name_of(rows), text) for tag, text in rows if tag == "E"])

    exercise = Exercise(
        join(lambda rows: dict(rows).get("S")), "S,1,Ada\nS,2,Bo\nE,1,art\nE,2,law\nE,1,law\n"
    )
    assert exercise.check(join(lambda rows: max(rows)[1]))
    assert exercise.check(join(lambda rows: dict(rows)["S"]))


@pytest.mark.parametrize("slip", [min, lambda times: float(round(max(times))), statistics.fmean])
def test_a_small_gap_between_large_numbers_is_not_rounding(slip):
    exercise = Exercise(Job(prices, largest), "a 1800000000.1\na 1800000000.7\n")
    assert not exercise.check(Job(prices, of(slip)))


def test_a_last_decimal_that_rounding_tips_over_is_forgiven_but_cutting_it_off_is_not():
    def mean(to_cents):
        return Job(prices, of(lambda values: to_cents(math.fsum(values) / len(values))))

    exercise = Exercise(mean(lambda x: round(x, 2)), "a 2.67\na 2.68\nb 1.01\nb 1.02\nb 1.02\n")
    for way in -math.inf, math.inf:
        assert exercise.check(mean(lambda x, way=way: round(math.nextafter(x, way), 2)))
    assert not exercise.check(mean(lambda x: int(x * 100) / 100))


def test_a_threshold_on_a_float_is_not_rounding():
    exercise = Exercise(Job(prices, of(lambda v: sum(x for x in v if x >= 9.99))), "a 9.99\na 12.1\n")
    assert not exercise.check(Job(prices, of(lambda v: sum(x for x in v if x > 9.99))))


@pytest.mark.parametrize("combiner", [None, of(" ".join)])
def test_one_huge_record_saves_nothing(combiner):
    gathered = Job(lambda _, line: [("", line)], lambda _, v: Counter(" ".join(v).split()).items(), combiner)
    assert "into one small value" in Exercise(Job(words, total, total), FABLE).check(gathered).message


def test_spaces_round_a_scripts_fields_do_not_count():
    padded = Command("""awk '{ print " " $1 " \\t " $2 " " }'""")
    exercise = Exercise(Job(sales, largest), "tea 3\njam 7\n")
    assert exercise.check(Job(Command("cat"), padded))


def test_one_mistake_costs_one_point():
    exercise = Exercise(Job(words, total, total), FABLE, hidden=["Ship ship\n"])

    def points(job):
        return [int(not fault) for _, fault in exercise.marker.faults(exercise.steps_of(job))]

    assert points(Job(words, total, total)) == [1, 1, 1, 1]
    assert points(Job(lambda at, line: words(at, line.lower()), total, total)) == [1, 0, 1, 1]
    assert points(Job(words, total, count)) == [1, 1, 0, 1]
    assert points(Job(words, total)) == [1, 1, 1, 0]
    assert points(Job(words, count, count)) == [0, 0]
    assert points(Job(words, of(lambda values: 1 / 0))) == [0]


def test_the_fewest_lines_that_fail_are_shown_if_asked():
    exercise = Exercise(Job(sales, largest), "a 1\n", hidden=["b 5\nb 9\nc -2\nc -7\nd 0\n"])
    with pytest.raises(Mistake, match=r"“c” gives 0, but should give -2\.\nThe lines:\n    c -2$"):
        exercise.mark(Job(sales, of(lambda values: max(0, *values))), show_lines=True)


def stuck_on_a_refund(key, values):
    while min(values) < 0:
        pass
    yield key, max(values)


@pytest.mark.parametrize("text", ["a -1\n", "a 1\n"])
def test_an_endless_loop_is_wrong_off_the_main_thread_too(text):
    exercise = Exercise(Job(sales, largest), text, hidden=["b -1\n"], seconds=0.5)
    with ThreadPoolExecutor() as pool:
        feedback = pool.submit(exercise.check, Job(sales, stuck_on_a_refund)).result()
    assert feedback.status == "wrong" and "reducer was stopped at the time limit of 0.5 s" in feedback.message


def test_a_script_is_stopped_at_the_same_limit():
    said = (
        Exercise(Job(sales, largest), "a 1\n", seconds=0.3).check(Job(Command("sleep 99"), largest)).message
    )
    assert "mapper was stopped at the time limit of 0.3 s" in said


@pytest.mark.parametrize("seconds", [0, -1, "20", None, math.inf, math.nan])
def test_seconds_is_a_number_above_0(seconds):
    with pytest.raises(SimulatorError, match="above 0"):
        Exercise(Job(sales, largest), "a 1\n", seconds=seconds)


def test_a_cell_that_uses_the_references_names_does_not_change_it():
    cell = {"__name__": "__main__", "Job": Job, "sales": sales}
    code = "def pick(v): return {}\ndef reducer(k, v): yield k, pick(v)\njob = Job(sales, reducer)"
    exec(code.format("max(v)"), cell)
    exercise = Exercise(cell["job"], "a 1\na 2\n")
    exec(code.format("2"), cell)
    assert "hidden input" in exercise.check(cell["job"]).message
    assert exercise.check(Job(sales, largest))


def test_the_references_module_is_never_changed():
    cell = {"__name__": "__main__"}
    exec("def favourite(k, v): yield k, max(set(v), key=v.count)", cell)
    before = dict(cell)
    exercise = Exercise(Job(lambda _, line: [line.split()], cell["favourite"]), "a x\na y\n")
    for pick in min, max:
        assert exercise.check(Job(lambda _, line: [line.split()], of(pick)))
    assert cell == before


def test_a_chain_may_answer_a_job_and_a_job_a_chain():
    visits = "home ann\nhome bob\nhome ann\ncart bob\n"
    one = Job(lambda _, line: [line.split()], of(lambda people: len(set(people))))
    distinct = Job(lambda _, line: [(tuple(line.split()), 1)], of(max))
    two = [distinct, Job(lambda _, line: [(line.split("\t")[0], 1)], total)]
    assert Exercise(one, visits).check(two)
    assert Exercise(two, visits, config=[Config(reducers=2), Config()]).check(one)
    assert Exercise(one, visits).check([distinct, Job(words, total)]).status == "wrong"
    assert Exercise(one, visits).check([distinct, ...]).status == "blank"


def test_a_combiner_may_break_a_tie_otherwise_than_the_reducer():
    def scores(offset, line):
        race, name, score = line.split()
        yield race, (int(score), name)

    best = of(lambda rows: max(rows, key=lambda row: row[0]))
    exercise = Exercise(Job(scores, best, best), "run ada 9\nrun bo 9\nrun cy 4\n")
    assert exercise.check(Job(scores, of(lambda rows: min(rows, key=lambda row: (-row[0], row[1]))), of(max)))


@pytest.mark.parametrize(("reducers", "status"), [(1, "right"), (2, "wrong")])
def test_a_reducer_may_need_input_unless_the_exercise_asks_for_several(reducers, status):
    class NeedsInput:
        def reduce(self, key, values):
            self.last = key
            yield key, sum(values)

        def cleanup(self):
            assert self.last

    exercise = Exercise(Job(words, total), "a a\n", config=Config(reducers=reducers))
    assert exercise.check(Job(words, NeedsInput)).status == status


def test_a_list_that_is_sorted_only_by_luck_is_not_safe():
    exercise = Exercise(Job(sales, of(sorted)), "a 9\na 5\na 3\n")
    assert "values may come in another order" in exercise.check(Job(sales, of(list))).message


def test_a_job_may_need_one_reducer_if_the_reference_has_one_key():
    class Commonest:
        best = 0, ""

        def reduce(self, word, counts):
            self.best = max(self.best, (sum(counts), word))

        def cleanup(self):
            yield self.best[::-1]

    assert Exercise(all_words(lambda found: Counter(found).most_common(1)), SEA).check(Job(words, Commonest))


def test_each_step_of_a_chain_must_be_safe():
    counts = Job(lambda _, line: [(int(line.split()[1]), 1)], total, total)
    exercise = Exercise([Job(words, total, total), counts], FABLE)
    assert (
        "on a cluster" in exercise.check([Job(words, total, total), counts.replace(combiner=count)]).message
    )


def test_a_float_may_round_in_a_key_too():
    def by_total(summed):
        return Job(prices, lambda item, values: [(summed(values), item)])

    exercise = Exercise(by_total(math.fsum), "a 0.1\na 0.2\na 0.3\n")
    assert exercise.check(by_total(lambda values: reduce(add, sorted(values))))
    assert exercise.check(
        Job(prices, Command("""awk '{ s += $2 } END { if (NR) printf "%.2f\\ta\\n", s }'"""))
    )
