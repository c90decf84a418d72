import re

import pytest

from simulator import SimulatorError
from simulator.teaching import predict
from simulator.teaching.questions import QUESTIONS


def folded(page):
    return re.sub(r"</summary>.*?</details>", "", page)


@pytest.mark.parametrize("name", QUESTIONS)
def test_nothing_in_view_tells_the_right_choice(name):
    prediction = predict(name)
    for choice in prediction.feedback:
        other = predict("", prediction.feedback, right=choice)
        assert folded(other._repr_html_()) == folded(prediction._repr_html_())
        assert repr(other) == repr(prediction)
    assert prediction._repr_html_().count("Right.") == 1


def test_each_of_the_lessons_questions_has_a_cover_of_its_own():
    names = {re.search(r'data-prediction="\d+"', predict(name)._repr_html_())[0] for name in QUESTIONS}
    assert len(names) == len(QUESTIONS)


def test_an_instructors_own_question_stays_text():
    page = predict("<i>How many?", {2: "<i>No.", "<i>": "Yes."}, right="<i>")._repr_html_()
    assert page.count("&lt;i&gt;") == 3 and "<i>" not in page
    assert repr(predict("How many?", [0, 1], right=0)) == "How many? Choose one: 0 | 1"


@pytest.mark.parametrize(
    ("choices", "right", "says"),
    [([2, 3], 4, "one of the choices"), ([2], 2, "two choices"), ("yes, no", "yes", "Make it a list")],
)
def test_a_faulty_question_is_refused(choices, right, says):
    with pytest.raises(SimulatorError, match=says):
        predict("How many?", choices, right)
