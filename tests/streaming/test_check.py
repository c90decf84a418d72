import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time

import psutil
import pytest

from simulator.teaching.checker import Cause
from simulator.usercode import processes
from tests.streaming import faulty

WORDS, TOTAL = "-mapper 'python3 words.py'", "'python3 fold.py total'"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (f"{WORDS} -reducer {TOTAL} -combiner 'python3 fold.py count'", "its own output"),
        (f"{WORDS} -reducer {TOTAL} -combiner 'python3 fold.py forget_last'", "last key"),
    ],
)
def test_a_fault_comes_with_a_command_that_reproduces_it(streaming, folder, monkeypatch, job, cause):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    done = streaming(f"--check -input fable.txt {job}")
    assert done.status == 1 and cause in done.out.splitlines()[0]
    again = shlex.split(re.search(r"combiner-lab streaming (.*)", done.out)[1])
    again[again.index("-output") + 1] = "out"
    at = again.index("-combiner")
    with_combiner = streaming(again).parts
    (folder / "out").rename("first")
    without = streaming([*again[:at], *again[at + 2 :]]).parts
    assert with_combiner and without and with_combiner != without


def test_a_lawful_job_passes_and_writes_its_output(streaming):
    done = streaming(f"--check -input fable.txt -output out {WORDS} -reducer {TOTAL} -combiner {TOTAL}")
    assert done.status == 0 and "the\t6\n" in done.parts[0] and done.out.startswith("No fault found.")
    assert len((done.out + done.err).splitlines()) <= 5


@pytest.mark.slow
@pytest.mark.parametrize("inputs", ["-input fable.txt", "-input fable.txt -input other.txt"])
def test_a_lost_key_field_is_found_even_with_one_file(streaming, folder, monkeypatch, inputs):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    (folder / "other.txt").write_text("the end\n")
    by_file = "-D stream.num.map.output.key.fields=2 -mapper 'python3 words_by_file.py'"
    done = streaming(f"--check {by_file} {inputs} -reducer {TOTAL} -combiner {TOTAL}")
    assert done.status == 1 and "loses a key field" in done.out.splitlines()[0]
    assert "stream.num.reduce.output.key.fields" in done.out.split("To fix it:")[1]
    assert "without the combiner" in done.out, done.out


@pytest.mark.parametrize(
    "cause",
    [c if c is Cause.HEADER else pytest.param(c, marks=pytest.mark.slow) for c in faulty.CASES],
    ids=str,
)
def test_each_kind_of_fault_is_named_and_its_command_shows_it(streaming, folder, monkeypatch, cause):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    done = streaming(f"--check {faulty.write(cause)}")
    assert done.status == 1 and done.out.splitlines()[0] == f"Not safe. {cause.headline}."
    again = re.sub(r"-output \S+", "-output out", re.search(r"combiner-lab streaming (.*)", done.out)[1])
    shown = streaming(again)
    shutil.rmtree("out", ignore_errors=True)
    if cause is Cause.HASH_SEED:
        again += " -cmdenv PYTHONHASHSEED=1"
    plain = streaming(re.sub(r"-D \S*(size|reduces)=\d+|--buffer-bytes \d+|-combiner \S+", "", again))
    assert plain.status == 0 and sorted("".join(shown.parts).split("\n")) != sorted(
        "".join(plain.parts).split("\n")
    )


def test_an_allowed_aspect_is_a_note_and_exits_with_0(streaming):
    done = streaming(f"--check --allow value-order {faulty.write(Cause.FIRST_OR_LAST)}")
    assert done.status == 0 and done.out.startswith("No fault found.") and "You allow value order" in done.out


def test_a_script_is_not_started_twice_on_one_input(streaming, monkeypatch):
    starts, start = [], processes.Process.__init__

    def noting(process, arguments, folder, environment, given):
        pieces = list(given)
        starts.append((*arguments, *pieces, *(pair for pair in environment.items() if "sort" not in pair[0])))
        start(process, arguments, folder, environment, iter(pieces))

    monkeypatch.setattr(processes.Process, "__init__", noting)
    assert streaming("--check -input fable.txt -mapper sort -reducer 'uniq -c'").status == 0
    assert len(set(starts)) == len(starts) > 10


@pytest.mark.slow
def test_an_interrupt_gives_the_verdict_so_far_and_ends_the_scripts(folder):
    waits = "import os, sys, time\nif os.environ['mapreduce_job_reduces'] != '1':\n"
    waits += f"    open({str(folder / 'pid')!r}, 'w').write(str(os.getpid()))\n    time.sleep(60)\n"
    (folder / "waits.py").write_text(waits + "sys.stdout.writelines(sys.stdin)\n")
    arguments = [
        "streaming",
        "--check",
        "-input",
        "fable.txt",
        "-mapper",
        "cat",
        "-reducer",
        "python3 waits.py",
    ]
    code = "import sys; from simulator.cli import main; sys.exit(main())"
    with subprocess.Popen(
        [sys.executable, "-c", code, *arguments], stdout=subprocess.PIPE, text=True
    ) as check:
        while not ((folder / "pid").exists() and (folder / "pid").read_text()):
            time.sleep(0.05)
        check.terminate()
        assert check.stdout.read().startswith("No fault found so far") and check.wait() == 130
    assert not psutil.pid_exists(int((folder / "pid").read_text()))
