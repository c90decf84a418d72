import os
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Config, FunctionError, Job, SimulatorError, check_combiner, input_file, simulate
from simulator.teaching.checker import Cause
from simulator.trials.answers import differences
from tests.recorded import FABLE
from tests.recorded.jobs import count, largest, mean, readings, sales, total, words
from tests.teaching import zoo

WRONG = [
    # The first of each cause is enough for a quick run.
    pytest.param(cause, *case, id=f"{cause}: {name}", marks=[pytest.mark.slow] if number else [])
    for cause, cases in zoo.WRONG.items()
    for number, (name, case) in enumerate(cases.items())
]
NEEDS_MANY_RECORDS = ("threshold of", "cap of", "top 20", "one byte", "decile", "percentile")
COUNTING = Job(words, total, count)


def assert_replays(job, counterexample):
    inputs, config = counterexample.inputs, counterexample.config
    if counterexample.error:
        with pytest.raises(FunctionError) as raised:
            simulate(job, inputs, config)
        assert str(raised.value) == str(counterexample.error)
        assert counterexample.run is None
    else:
        output = simulate(job, inputs, config).output
        assert differences(output, simulate(job.replace(combiner=None), inputs, config).output)
        assert counterexample.run.output == output
        assert counterexample.run.traced
        assert counterexample.run.wrong


@pytest.mark.slow
@pytest.mark.parametrize(("job", "inputs"), zoo.RIGHT.values(), ids=zoo.RIGHT)
def test_a_lawful_job_passes(job, inputs):
    verdict = check_combiner(job, inputs)
    assert verdict.ok and not verdict.cut_short, verdict
    assert (verdict.cause, verdict.counterexample) == ("", None)


@pytest.mark.parametrize(("cause", "job", "inputs"), WRONG)
def test_a_wrong_job_fails_for_the_right_cause_on_a_small_case(cause, job, inputs, request):
    verdict = check_combiner(job, inputs)
    assert not verdict.ok
    assert cause in (None, verdict.causes[0])
    assert verdict.cause.startswith(verdict.causes[0].headline)
    assert_replays(job, verdict.counterexample)
    lines = "".join(verdict.counterexample.inputs).splitlines()
    assert len(set(lines) if any(name in request.node.name for name in NEEDS_MANY_RECORDS) else lines) <= 8


def test_the_counting_bug_is_shown_with_three_spills_and_nothing_else_changed():
    counterexample = check_combiner(COUNTING, FABLE).counterexample
    assert counterexample.config.replace(buffer_bytes=Config().buffer_bytes) == Config()
    assert [len(spills) for spills in counterexample.run.spills] == [3]
    assert counterexample.inputs == ["the\n" * 5]
    assert counterexample.wrong == [("the", [3], [5])]


def test_a_second_cause_is_named_too():
    verdict = check_combiner(Job(words, count, count), FABLE)
    assert verdict.causes == [Cause.RAW_VALUES, Cause.OWN_OUTPUT]
    assert "Also, the combiner cannot take its own output." in verdict.cause


def test_a_pass_says_what_was_tried_and_claims_no_proof():
    verdict = check_combiner(Job(words, total, total), FABLE)
    assert verdict
    for shown in repr(verdict), verdict._repr_html_():
        assert "combined 0, 1 and 2 times" in shown
        assert "trials on your lines" in shown
        assert "prove" not in shown.lower()


def test_the_printed_case_is_python_that_replays():
    job = zoo.both(words, zoo.at_least(20))
    counterexample = check_combiner(job, FABLE).counterexample
    call = repr(counterexample).splitlines()[1].strip()
    assert " * " in call
    run = eval(call, {"simulate": simulate, "Config": Config, "job": job})
    assert [file.data.decode() for file in run.inputs] == counterexample.inputs
    assert run.config == counterexample.config


def test_keys_stay_text_in_the_notebook():
    verdict = check_combiner(COUNTING, "<script>$a_b$</script>\n")
    for html in verdict._repr_html_(), verdict.counterexample._repr_html_():
        assert "<script>$a_b$" not in html  # The player brings a script of its own.
        assert "&lt;script&gt;$a_b$" in html
        assert "mathjax_ignore" in html


@pytest.mark.slow
def test_a_rare_line_in_a_large_input_is_found():
    text = "".join(f"k{n % 50}\t{-1 if n == 21_234 else n}\n" for n in range(30_000))
    job = Job(sales, total, zoo.gives(lambda values: sum(map(abs, values))))
    assert check_combiner(job, text).counterexample.inputs == ["k34\t-1\n"]


@pytest.mark.slow
def test_a_very_large_input_is_sampled_and_the_verdict_says_so(tmp_path):
    path = tmp_path / "large.txt"
    path.write_text(FABLE * 100_000)
    assert "a sample of your lines" in check_combiner(Job(words, total, total), path).tried
    assert_replays(COUNTING, check_combiner(COUNTING, path).counterexample)


def test_a_mapper_that_seldom_emits():
    def errors(offset, line):
        if "ERROR" in line:
            yield "errors", 1

    text = "".join(f"line {n} {'ERROR' if n == 1234 else 'fine'}\n" for n in range(5000))
    assert check_combiner(Job(errors, total, count), text).causes == [Cause.OWN_OUTPUT]


def test_a_job_with_no_combiner_has_nothing_to_check():
    verdict = check_combiner(Job(words, count), FABLE)
    assert verdict.ok
    assert "no combiner" in repr(verdict)


@pytest.mark.parametrize("inputs", ["", "\n \n", []])
def test_input_that_gives_no_records_is_refused(inputs):
    with pytest.raises(SimulatorError, match="emits nothing"):
        check_combiner(COUNTING, inputs)


@pytest.mark.parametrize("line", [1, 3, 2000])
def test_a_mapper_that_fails_on_the_input_raises_its_own_error(line):
    text = "a\t1\n" * (line - 1) + "oops\n" + "a\t2\n"
    with pytest.raises(FunctionError, match=f"line {line} of"):
        check_combiner(Job(sales, total, total), text)


def test_map_output_that_hadoop_cannot_write_raises_the_engines_error():
    with pytest.raises(FunctionError, match="Hadoop cannot write"):
        check_combiner(Job(lambda offset, line: [(line, object())], total, total), FABLE)


def test_a_reducer_that_always_fails_raises_its_own_error():
    with pytest.raises(FunctionError, match="ZeroDivisionError"):
        check_combiner(Job(words, zoo.gives(lambda values: 1 / 0), total), FABLE)


def test_a_job_that_never_repeats_its_answer_is_refused():
    with pytest.raises(SimulatorError, match="two different answers"):
        check_combiner(Job(lambda offset, line: [(line, random.random())], total, total), FABLE)


def test_a_combiner_that_keeps_a_global_is_wrong_on_its_second_run_in_a_task():
    seen = set()

    def once_ever(key, values):
        if key not in seen:
            seen.add(key)
            yield key, sum(values)

    job = Job(words, total, once_ever)
    assert_replays(job, check_combiner(job, FABLE).counterexample)
    assert not seen


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [((total, FABLE), {}, "Expected a Job"), ((COUNTING, FABLE), {"seconds": 0}, "seconds is 0")],
)
def test_bad_arguments(arguments, options, message):
    with pytest.raises(SimulatorError, match=message):
        check_combiner(*arguments, **options)


def test_prints_in_the_job_are_kept_quiet(capsys):
    check_combiner(Job(words, total, zoo.gives(lambda values: print(values) or len(values))), FABLE)
    assert capsys.readouterr().out == ""


def test_two_empty_answers_are_no_pass():
    aside = zoo.keeps(lambda values: [])
    with pytest.raises(SimulatorError, match="nothing to compare"):
        check_combiner(Job(words, aside, aside), ["x x\n", "x\n"])


def test_the_newest_reading_by_secondary_sort_is_no_false_alarm():
    job = Job(zoo.timed, zoo.first, zoo.first, **zoo.by_sensor)
    assert check_combiner(job, "s\t1\t10\ns\t2\t30\ns\t3\t20\n")


def test_made_up_lines_are_said_to_be_made_up():
    verdict = check_combiner(Job(readings, mean, mean), "a\t4\n")
    [line] = verdict.counterexample.made_up
    assert line != "a\t4"
    assert f"not in your input:\n    {line!r}" in repr(verdict)


def test_a_posting_list_in_another_order_passes_with_a_note():
    job = Job(sales, zoo.gives(lambda pages: list(set(pages))), zoo.keeps(set))
    verdict = check_combiner(job, "oak\t0\noak\t8\noak\t16\noak\t24\n")
    assert verdict.ok
    assert "another order" in verdict.tried


@pytest.mark.slow
def test_no_verdict_hangs_on_the_hash_seed():
    code = """if True:
        from simulator import check_combiner
        from tests.teaching import zoo
        assert check_combiner(*zoo.RIGHT["a set joined as text"])
        as_tuple = zoo.Job(zoo.text, zoo.gives(lambda v: tuple(set(v))), zoo.keeps(set))
        assert check_combiner(as_tuple, zoo.VISITS)
        assert not check_combiner(zoo.both(zoo.text, zoo.gives("".join)), zoo.VISITS)"""
    for seed in "12":
        subprocess.run([sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": seed}, check=True)


def test_the_call_that_lost_the_answer_is_pointed_at():
    assert "merge: 'the', [2, 2, 1] -> ('the', 3)   <- the answer is lost here" in repr(
        check_combiner(COUNTING, FABLE)
    )


def test_the_users_own_settings_are_tried_first():
    verdict = check_combiner(Job(words, total, total), FABLE, config=Config(reducers=7))
    assert "7 reducers" in verdict.tried


def test_a_job_that_reads_its_files_names_keeps_them(tmp_path):
    def by_file(offset, line):
        if offset:
            yield {"in.csv": "in", "out.csv": "out"}[input_file()], float(line)

    (tmp_path / "in.csv").write_text("amount\n5\n5\n")
    (tmp_path / "out.csv").write_text("amount\n1\n9\n")
    assert check_combiner(Job(by_file, total, total), tmp_path)
    job = Job(by_file, mean, mean)
    verdict = check_combiner(job, tmp_path)
    assert verdict.causes == [Cause.GROUP_SIZE]
    assert {file.name for file in verdict.counterexample.inputs} == {"out.csv"}
    assert_replays(job, verdict.counterexample)


@pytest.mark.parametrize("combiner", [total, None])
def test_more_reducers_and_more_map_tasks_are_asked_about_apart(combiner):
    class Numbering:
        seen = 0

        def map(self, offset, line):
            self.seen += 1
            yield "last line", self.seen

    def outcomes(job):
        verdict = check_combiner(job, FABLE)
        assert verdict.ok
        return verdict.more_reducers.outcome, verdict.more_map_tasks.outcome

    assert outcomes(Job(words, total, combiner)) == ("same", "same")
    assert outcomes(Job(words, zoo.TopTwo, combiner)) == ("different", "same")
    assert outcomes(Job(Numbering, total, combiner)) == ("same", "different")


@pytest.mark.parametrize("config", [Config(), Config(reducers=2)])
def test_a_partitioner_that_hashes_text_gets_no_pass(config):
    job = Job(words, total, total, partitioner=lambda key, value, reducers: hash(key) % reducers)
    with pytest.raises(FunctionError, match=r"hash\(\) on text"):
        check_combiner(job, FABLE, config=config)


def test_a_rarer_percentile_is_found():
    job = zoo.both(sales, zoo.gives(lambda values: sorted(values)[int(0.999 * len(values))]))
    assert not check_combiner(job, "a\t250\na\t451\n")


def test_a_result_that_is_thrown_away_is_not_called_capped():
    job = Job(readings, total, zoo.gives(lambda values: values[0] if len(values) == 1 else 0.0))
    assert check_combiner(job, "a\t1.5\na\t2.5\n").causes == [Cause.UNLIKE_REDUCER]


def test_each_file_keeps_its_own_header():
    def rows(offset, line):
        return readings(offset, line) if offset else []

    files = ["town\tdegrees\na\t1\n", "city\theat\na\t2\na\t6\n"]
    assert check_combiner(Job(rows, total, total), files)
    assert_replays(Job(rows, mean, mean), check_combiner(Job(rows, mean, mean), files).counterexample)


def test_a_line_with_no_value_is_called_a_line():
    class LineCount:
        lines = 0

        def reduce(self, key, values):
            self.lines += len(values)

        def cleanup(self):
            yield str(self.lines), ""

    why = check_combiner(Job(words, LineCount), FABLE).more_reducers.why
    assert "The line" in why and "comes 1 time, but 0 times with one reducer." in why


def test_a_replay_command_comes_with_its_input():
    shown = check_combiner(COUNTING, FABLE).as_text(lambda case: "a command")
    assert "hold:\n    input-0.txt: 'the\\n' * 5" in shown


def test_a_reducer_that_forgets_its_last_key():
    verdict = check_combiner(Job(words, zoo.Forgetful), FABLE)
    assert (verdict.ok, verdict.causes) == (False, [Cause.REDUCER_FORGETS_LAST_KEY])
    assert verdict.counterexample.wrong == [("the", [], [2])]
    assert "the" not in dict(verdict.counterexample.run.output)


rows = st.lists(st.tuples(st.sampled_from("abc"), st.integers(-9999, 9999)), min_size=1, max_size=6)


@pytest.mark.slow
@settings(max_examples=6)
@given(rows)
def test_the_verdict_does_not_depend_on_the_input(rows):
    text = "".join(f"{key}\t{number / 100}\n" for key, number in rows)
    rounded_mean = Job(zoo.pairs, zoo.gives(lambda v: round(zoo.ratio(v), 2)), zoo.gives(zoo.columns))
    assert check_combiner(rounded_mean, text).ok
    assert check_combiner(Job(readings, largest, largest), text).ok
    job = Job(readings, mean, mean)
    assert_replays(job, check_combiner(job, text).counterexample)
