"""Scripts as the student's answer, or as the reference."""

import sys

import pytest

from simulator import Command, Job
from simulator.teaching import Exercise
from simulator.teaching.examples import largest, prices

PRICES = "tea\t3.50\ntea\t9.00\njam\t7.25\njam\t10.00\n"
HIGHEST = """
import sys
best = {}
for line in sys.stdin:
    item, price = line.split()
    print(item, file=sys.stderr)
    best[item] = max(float(price), best.get(item, START))
for item, price in best.items():
    print(f"{item}\\t{price:.2f}")
"""


@pytest.fixture
def script(tmp_path):
    def written(start):
        path = tmp_path / f"script{len(list(tmp_path.iterdir()))}.py"
        path.write_text(HIGHEST.replace("START", start))
        return Command(f'"{sys.executable}" -S "{path}"')

    return written


@pytest.mark.slow
def test_scripts_against_functions(script, capsys):
    exercise, right = (
        Exercise(Job(prices, largest, largest), PRICES, hidden=["bun\t-2.50\n"]),
        script("float(price)"),
    )
    feedback = exercise.check(Job(Command("cat"), right, Command("sort -u")))
    assert feedback, feedback
    assert set(capsys.readouterr().err.split()) == {"tea", "jam"}
    assert "hidden input" in exercise.check(Job(Command("cat"), script("0"))).message
    assert "saves nothing" in exercise.check(Job(Command("cat"), right, Command("cat"))).message
    assert exercise.check(Job(Command("python3 missing.py"), right)).status == "wrong"


def test_functions_against_scripts(script):
    exercise = Exercise(Job(Command("cat"), script("float(price)")), PRICES)
    assert exercise.check(Job(prices, largest))
    assert not exercise.check(Job(prices, lambda item, values: [(item, max(values, key=str))]))
