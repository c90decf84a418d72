"""What a user meets first: the package's names, their types, and its command."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator import real, teaching
from simulator.teaching.examples import total, words

ROOT = Path(__file__).parent.parent
PUBLIC = {
    f"{package.__name__}.{name}": getattr(package, name)
    for package in (simulator, teaching, real)
    for name in package.__all__
}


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
