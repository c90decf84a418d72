"""A `Command` in a `Job`."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import Command, Config, Job, SimulatorError, WrongType, simulate
from tests.recorded import FABLE, jobs

SCRIPTS = Path(__file__).with_name("scripts")
WORDS, TINY = Command("python3 words.py", folder=SCRIPTS), Config(buffer_bytes=192)


def fold(how):
    return Command(f"python3 fold.py {how}", folder=SCRIPTS)


def test_a_counting_combiner_goes_wrong_as_a_function_does():
    run = simulate(Job(WORDS, fold("total"), fold("count")), FABLE, TINY)
    assert [call.values for call in run.combines if call.key == "the"][-1] == ["3", "2", "1"]
    assert ("the", ["3"], ["6"]) in run.wrong and run.config.api == "old"
    assert len(run.trace.to_frame()) == len(run.trace)


def parents_of_results(run):
    results = (event.record for event in run.trace if event.kind == "output")
    return {result.key: run.trace.records(result.parents).keys for result in results}


def test_a_line_has_the_records_with_its_key_as_parents_or_else_the_whole_run():
    top = simulate(Job(WORDS, fold("top_two")), FABLE)
    assert top.output == [("the", "6"), ("cat", "3")]
    assert parents_of_results(top) == {"cat": ["cat"] * 3, "the": ["the"] * 6}
    assert parents_of_results(simulate(Job(WORDS, fold("grand_total")), FABLE)) == {
        "all": sorted(FABLE.split())
    }


def test_a_combiner_that_prints_out_of_order_keeps_that_order_in_its_file():
    run = simulate(Job(WORDS, None, fold("top_two")), FABLE)
    assert run.trace.records(run.spills[0][0].segments[0].ids).keys == ["the", "cat"]


def test_functions_and_scripts_mix():
    assert simulate(Job(jobs.words, fold("total"), jobs.total), FABLE, TINY).output[-1] == ("the", "6")
    with pytest.raises(WrongType, match="always text"):
        simulate(Job(jobs.words, jobs.total, fold("total")), FABLE)


def test_a_command_says_how_to_make_it():
    command = Command("cat", key_fields=2, separator=",", environment={"A": "1"})
    assert eval(repr(command)) == command
    with pytest.raises(SimulatorError, match=r"pass Command\("):
        Job("python3 words.py", None)


def test_in_a_browser_it_says_so(monkeypatch):
    monkeypatch.setattr("sys.platform", "emscripten")
    with pytest.raises(SimulatorError, match="cannot run in a browser"):
        simulate(Job(WORDS, None), FABLE)


@pytest.mark.parametrize(
    ("line", "record"),
    [
        ("cut -d '|' -f 2", ("b c", "")),
        ("""awk -F "|" '{print $1 "\\t" $2}'""", ("a", "b c")),
        (r"tr '|' \t", ("a", "b c")),
        ("tr '|'\" \"", ("a b c", "")),
    ],
)
def test_quotation_marks_make_a_word_and_a_backslash_stays(line, record):
    assert simulate(Job(Command(line), None), "a|b c\n").output == [record]


def test_a_script_that_is_killed_is_not_said_to_have_exited():
    with pytest.raises(SimulatorError, match="ended by signal 9"):
        simulate(Job(Command("sh -c 'kill -9 $$'"), None), FABLE)


@given(st.lists(st.sampled_from(["a\tb\n", "é\t\n", "\t\n", "a", "\t", "\n", "\r"]), max_size=8).map("".join))
def test_a_printed_line_is_cut_at_its_first_tab(text):
    cuts = [line.partition("\t") for line in text.splitlines()]
    assert list(zip(*WORDS.records(text))) == [(key, value) for key, _, value in cuts]


@pytest.mark.parametrize("reducer", [Command("cat"), None])
@pytest.mark.parametrize("combiner", [Command("cat"), None])
def test_keys_that_tie_each_keep_their_own(reducer, combiner):
    run = simulate(Job(Command("cat"), reducer, combiner, sort_key=len), "bo\t1\nal\t2\nann\t3\n")
    assert sorted(run.output) == [("al", "2"), ("ann", "3"), ("bo", "1")]
