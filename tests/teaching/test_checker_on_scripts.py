import sys
from pathlib import Path

import pytest

from simulator import Command, Job, check_combiner, simulate
from simulator.teaching.checker import Cause
from tests.recorded import FABLE

SCRIPTS = Path(__file__).parents[1] / "streaming" / "scripts"
PAIRS = (
    "import sys; [print(a, b, 1, sep=chr(9)) for w in map(str.split, sys.stdin) for a, b in zip(w, w[1:])]"
)


def script(line, **options):
    return Command(f"'{sys.executable}' {line}", folder=SCRIPTS, **options)


WORDS, TOTAL, FORGETFUL = script("words.py"), script("fold.py total"), script("fold.py forget_last")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (Job(WORDS, TOTAL, script("fold.py count")), Cause.OWN_OUTPUT),
        (Job(WORDS, TOTAL, FORGETFUL), Cause.FORGETS_LAST_KEY),
        (Job(script(f"-c '{PAIRS}'", key_fields=2), TOTAL, TOTAL), Cause.LOSES_KEY_FIELD),
    ],
)
def test_a_faulty_combiner_is_found(job, cause):
    verdict = check_combiner(job, FABLE)
    assert verdict.causes == [cause]
    case = verdict.counterexample
    assert simulate(job, case.inputs, case.config).wrong == case.wrong != []
    assert "simulate(" not in verdict.as_text(lambda case: "combiner-lab streaming ...")


def test_a_reducer_that_forgets_its_last_key():
    assert check_combiner(Job(WORDS, FORGETFUL), FABLE).causes == [Cause.REDUCER_FORGETS_LAST_KEY]


@pytest.mark.slow
def test_a_top_two_passes_and_is_said_to_need_one_reducer():
    verdict = check_combiner(Job(WORDS, script("fold.py top_two"), TOTAL), FABLE)
    assert verdict.ok
    assert verdict.more_reducers.outcome == "different"
