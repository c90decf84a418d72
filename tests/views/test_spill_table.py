import pytest

from simulator import Config, Job, SimulatorError, keys_by_spill, simulate
from simulator.teaching.examples import FABLE, total, words
from tests.recorded import CASES, replay
from tests.recorded.jobs import count, mean, readings
from tests.views.shown import BUGGY, Shown, awkward_run, stopped_run


def test_lesson_one_at_a_glance():
    view = keys_by_spill(replay("counting-combiner-three-spills"))
    rows = Shown(view).rows
    assert list(rows)[:2] == ["key", "the"]
    assert rows["key"][3] == "merge\ncombined again"
    assert rows["the"] == ["2", "3", "1", "[2, 3, 1] → 3", "3 ✗ wrong", "6"]
    assert rows["cat"] == ["1", "1", "1", "[1, 1, 1] → 3", "3", "3"]
    assert rows["ran"] == ["–", "–", "2", "[2] → 1", "1 ✗ wrong", "2"]
    assert view.table.loc["ran"].tolist() == [None, None, 2, 1, 1, 2]
    assert "3 ✗ wrong" in repr(view)


def test_two_spills_are_merged_but_not_combined():
    rows = Shown(keys_by_spill(replay("counting-combiner-two-spills"), "the")).rows
    assert list(rows) == ["key", "the"]
    assert rows["key"][2] == "merge\nnot combined"
    assert rows["the"][2] == ", ".join(rows["the"][:2])


def test_several_map_tasks_show_what_the_reducer_gets():
    assert keys_by_spill(replay("max-sales-two-maps")).table.loc["Item1"].to_dict() == {
        "map task 0, spill 0": 450,
        "map task 1, spill 0": 540,
        "reducer gets": [450, 540],
        "result": 540,
        "right answer": 540,
    }
    assert "reducer gets\ncombined again" in Shown(keys_by_spill(replay("reduce-side-old-api"))).text


@pytest.mark.slow
def test_spill_columns_hold_what_the_combiner_emitted_in_every_recorded_run():
    for case in CASES[:80]:
        run = replay(case)
        view = keys_by_spill(run, max_keys=1000, max_spills=1000)
        assert Shown(view).rows
        table = view.table
        for call in run.combines:
            if call.phase == "spill" and case["job"]["combiner"] in ("total", "count", "largest"):
                column = f"map task {call.task}, " * (len(run.spills) > 1) + f"spill {call.spill}"
                assert [(call.key, table.at[call.key, column])] == call.output


def test_a_large_run_keeps_a_rare_wrong_key_and_says_what_is_left_out():
    text = "rare rare\n" + (" ".join(f"w{n}" for n in range(40)) + "\n") * 5
    shown = Shown(keys_by_spill(simulate(BUGGY, text, Config(buffer_bytes=192))))
    assert shown.rows["rare"][:2] == ["1 ✗ wrong", "2"]
    assert "12 keys shown; the mapper emitted 41 different ones, and 1 came out wrong" in shown.text
    assert "The first 8 of " in shown.text


def test_awkward_keys_stay_text():
    shown = Shown(keys_by_spill(awkward_run()))
    assert {"</script>", "<b>x", "$a_b$", "😀🦒", '""'} <= set(shown.rows)
    assert max(map(len, shown.rows)) < 30


def test_runs_with_nothing_to_judge_by():
    def only_one(key, values):
        (value,) = values
        yield key, value

    assert (
        "fails without its combiner"
        in Shown(keys_by_spill(simulate(Job(words, only_one, total), FABLE))).text
    )
    assert list(keys_by_spill(stopped_run()).table) == ["spill 0", "spill 1"]


def test_mistakes_are_named():
    with pytest.raises(SimulatorError, match=r"key 'The'.*'the', 'cat'"):
        keys_by_spill(simulate(BUGGY, FABLE), ["The"])
    with pytest.raises(SimulatorError, match="trace=False"):
        keys_by_spill(simulate(BUGGY, FABLE, trace=False))
    with pytest.raises(SimulatorError, match="Expected a run"):
        keys_by_spill(BUGGY)


def test_a_wide_table_has_its_results_first():
    wide = keys_by_spill(simulate(Job(words, total, count), [FABLE] * 3, Config(buffer_bytes=192)))
    assert repr(wide).split()[:4] == ["key", "result", "right", "answer"]
    assert list(wide.table.columns[-2:]) == ["result", "right answer"]


def test_a_wrong_result_and_the_right_one_look_different():
    files = ["g\t51.50731\ng\t51.50733\ng\t51.50732\n", "g\t51.50734\n"]
    shown = repr(keys_by_spill(simulate(Job(readings, mean, mean), files)))
    assert "51.50733 ✗ wrong" in shown
    assert shown.split("✗ wrong")[1].split()[0] == "51.507325"


def test_a_run_that_is_not_judged_has_no_count_of_wrong_keys():
    run = simulate(BUGGY.replace(reducer=lambda key, values: [(key, iter(values))]), FABLE)
    shown = repr(keys_by_spill(run, max_keys=2))
    assert "No answer is judged" in shown and "came out wrong" not in shown
