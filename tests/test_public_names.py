"""What a user meets first: the package's names, their docstrings and types, and its command."""

import inspect
import re
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest

import simulator
from simulator import real, teaching
from simulator.teaching.examples import total, words

ROOT = Path(__file__).parent.parent
PUBLIC = [f"{package.__name__}.{name}" for package in (simulator, teaching, real) for name in package.__all__]
REFERENCE = dict(
    re.findall(
        r"^::: (\S+)\n(?: +options:\n +members: \[(.*)\])?",
        (ROOT / "docs/reference.md").read_text("utf-8"),
        re.MULTILINE,
    )
)
"""Each name on that page, and the members that it shows."""
ONLY_RETURNED = {"Run", "Counters", "Verdict", "Finding", "Counterexample"}
"""No user calls these, or an error's class, so their parameters need no words."""


def test_the_reference_lists_every_public_name():
    assert set(PUBLIC) - set(REFERENCE) == set()


@pytest.mark.parametrize("name", [name for name in REFERENCE if callable(resolve_name(name))])
def test_a_docstring_names_each_parameter_and_has_an_example(name):
    thing = resolve_name(name)
    docstring = inspect.cleandoc(thing.__doc__)
    assert re.search(r"^Examples:\n +>>> ", docstring, re.MULTILINE)
    if thing.__name__ not in ONLY_RETURNED and Exception not in getattr(thing, "__mro__", ()):
        arguments = "".join(re.findall(r"^(?:Keyword )?Args:\n((?: .*\n)+)", docstring, re.MULTILINE))
        described = re.findall(r"^    \**(\w+): ", arguments, re.MULTILINE)
        assert sorted(described) == sorted(inspect.signature(thing).parameters)
    for member in re.findall(r"\w+", REFERENCE[name]):
        if inspect.isroutine(method := getattr(thing, member, None)) and callable(method):
            parameters = set(inspect.signature(method).parameters) - {"self"}
            assert parameters <= set(re.findall(r"`(\w+)`", method.__doc__)), member


@pytest.mark.slow
def test_a_type_checker_sees_each_real_type_and_refuses_a_misspelt_name(tmp_path):
    program = tmp_path / "program.py"
    reveals = (f"from simulator import {name}\nreveal_type({name})\n" for name in simulator.__all__)
    program.write_text("".join(reveals) + "from simulator import chek_job\n")
    report = subprocess.run([sys.executable, "-m", "mypy", program], cwd=ROOT, capture_output=True, text=True)
    types = re.findall(r'Revealed type is "(.*)"', report.stdout)
    assert len(types) == len(simulator.__all__)
    assert [seen for seen in types if not seen.startswith(("def (", "def [", "Overload("))] == []
    (error,) = re.findall("error: (.*)", report.stdout)
    assert 'no attribute "chek_job"' in error


@pytest.mark.parametrize(("arguments", "status"), [(["--help"], 0), (["lesons"], 2)])
def test_the_package_runs_as_the_command(arguments, status):
    command = [sys.executable, "-m", "simulator", *arguments]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == status and "Usage: combiner-lab COMMAND" in done.stdout + done.stderr


def test_a_misspelt_counter_is_told_the_real_names():
    counters = simulator.simulate(simulator.Job(words, total), "a\n").counters
    assert "Map Output Records" not in counters
    with pytest.raises(KeyError, match=r"no counter 'Map Output Records'.*, Map output records,"):
        counters["Map Output Records"]
