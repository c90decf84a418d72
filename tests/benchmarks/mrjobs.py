"""`combiner-lab mrjob` beside `python job.py`, each as a whole process, in processor time."""

import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from mrjob import examples

from tests.benchmarks.workloads import zipf_text
from tests.recorded import FABLE

ROUNDS = 3
JOBS = {
    "Word count": "mr_word_freq_count.py",
    "The commonest word, in two steps": "mr_most_used_word.py",
    "Pairs of words, in two steps": "mr_next_word_stats.py",
}
THEIRS, OURS = [sys.executable], [sys.executable, "-m", "simulator", "mrjob"]


def timed(program, job, *arguments):
    command = [*program, Path(examples.__file__).with_name(job), "--no-conf", *arguments]
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began, sorted(done.stdout.splitlines())


def in_turns(job, text, *ours):
    """The best time and the output of mrjob's runner, and of ours."""
    with TemporaryDirectory() as folder:
        (path := Path(folder, "input.txt")).write_text(text)
        rounds = [(timed(THEIRS, job, path), timed(OURS, job, path, *ours)) for _ in range(ROUNDS)]
    return map(min, zip(*rounds))


def main():
    print(
        "| Job | mrjob's seconds | Our speed / mrjob's | `--check` / one run of mrjob's |\n|---|--:|--:|--:|"
    )
    text = zipf_text(500_000)
    for name, job in JOBS.items():
        (theirs, expected), (ours, output) = in_turns(job, text)
        (small, _), (checking, verdict) = in_turns(job, FABLE, "--check")
        assert output == expected and b"No fault found." in verdict
        print(f"| {name} | {theirs:.1f} | {theirs / ours:.1f} | {checking / small:.1f} |", flush=True)


if __name__ == "__main__":
    main()
