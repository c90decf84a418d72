import re
import shlex
import tempfile

import pytest

WORDS, TOTAL = "-mapper 'python3 words.py'", "'python3 fold.py total'"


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


def test_a_lawful_job_passes_and_writes_nothing(streaming):
    done = streaming(f"--check -input fable.txt -output out {WORDS} -reducer {TOTAL} -combiner {TOTAL}")
    assert (done.status, done.parts) == (0, []) and done.out.startswith("No fault found.")


@pytest.mark.parametrize("inputs", ["-input fable.txt", "-input fable.txt -input other.txt"])
def test_a_lost_key_field_is_a_fault_even_where_the_answer_survives(streaming, folder, monkeypatch, inputs):
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    (folder / "other.txt").write_text("the end\n")
    by_file = "-D stream.num.map.output.key.fields=2 -mapper 'python3 words_by_file.py'"
    done = streaming(f"--check {by_file} {inputs} -reducer {TOTAL} -combiner {TOTAL}")
    assert done.status == 1 and "loses a key field" in done.out.splitlines()[0]
    assert "stream.num.reduce.output.key.fields" in done.out.split("To fix it:")[1]
    assert ("without the combiner" in done.out) == ("other.txt" in inputs), done.out
