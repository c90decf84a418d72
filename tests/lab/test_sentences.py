from simulator import Config, Job, simulate
from simulator.lab.sentences import beside_the_plain_run, of_run
from tests.recorded.jobs import sales, total
from tests.teaching.zoo import HEADED, SALES, SkipsFirstLine


def sentence_on(run):
    return of_run(*beside_the_plain_run(run))


def test_a_line_that_a_cut_loses_is_named_with_or_without_a_combiner():
    for combiner in total, None:
        said = sentence_on(simulate(Job(SkipsFirstLine, total, combiner), HEADED, Config(split_bytes=36)))
        assert (
            said.tone == "wrong" and "differs from a plain run" in said.text and "no file cut: “" in said.text
        )


def test_a_right_run_says_what_it_was_compared_with():
    said = sentence_on(simulate(Job(sales, total, total), SALES, Config(split_bytes=36, reducers=2)))
    assert said.text.endswith("same answer as a plain run with no combiner, no file cut and one reducer.")
