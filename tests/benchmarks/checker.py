"""The checker's time: on scripts beside release 0.2.0, and on small and large inputs."""

import shlex
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from simulator import Config, Job, check_job, simulate
from tests.benchmarks.released import RELEASE, both_versions, run_python
from tests.benchmarks.workloads import zipf_text
from tests.recorded import FABLE
from tests.recorded.jobs import count, mean, readings, total, words
from tests.teaching import zoo

SCRIPTS = Path(__file__).parents[1] / "streaming" / "scripts"
COUNT = "-mapper 'python3 words.py' -reducer 'python3 fold.py total'"
COMMANDS = {
    "Word count": f"{COUNT} -combiner 'python3 fold.py total'",
    "The combiner counts": f"{COUNT} -combiner 'python3 fold.py count'",
    "The combiner forgets its last key": f"{COUNT} -combiner 'python3 fold.py forget_last'",
    "A top two": f"{COUNT.replace('total', 'top_two')} -combiner 'python3 fold.py total'",
}
MAIN = "import sys; from simulator.cli import main; sys.exit(main())"


def seconds(function, *arguments, **options):
    began = perf_counter()
    function(*arguments, **options)
    return perf_counter() - began


def on_scripts():
    """The whole command, best of two. The release checks only the combiner."""
    print(f"| `--check` | Now | {RELEASE} | Ratio |\n|---|--:|--:|--:|")
    with both_versions() as versions, TemporaryDirectory() as folder:
        shutil.copytree(SCRIPTS, folder, dirs_exist_ok=True)
        Path(folder, "fable.txt").write_text(FABLE)

        def check(version, command):
            arguments = ["streaming", "--check", "-input", "fable.txt", *shlex.split(command)]
            done = run_python(version, MAIN, *arguments, cwd=folder)
            assert done.stdout.startswith(
                "Not safe" if "fold.py c" in command or "forget" in command else "No fault"
            )

        for name, command in COMMANDS.items():
            now, before = (min(seconds(check, one, command) for _ in range(2)) for one in versions.values())
            print(f"| {name} | {now:.1f} s | {before:.1f} s | {now / before:.2f} |", flush=True)
    print()


def main():
    on_scripts()
    wrong = [case for cases in zoo.WRONG.values() for case in cases.values()]
    print("| Lesson-sized input | Jobs | Median | Slowest |\n|---|---|---|---|")
    for name, cases in ("Lawful jobs", zoo.RIGHT.values()), ("Wrong jobs", wrong):
        times = sorted(seconds(check_job, *case) for case in cases)
        print(f"| {name} | {len(times)} | {times[len(times) // 2]:.2f} s | {times[-1]:.2f} s |")

    print("\n| Large input | Checker | Against one run without a trace |\n|---|---|---|")
    for size in 100_000, 1_000_000, 5_000_000:
        text = zipf_text(size)
        for name, job in ("summing", Job(words, total, total)), ("counting", Job(words, total, count)):
            checking, running = seconds(check_job, job, text), seconds(simulate, job, text, trace=False)
            print(f"| {size:,} words, {name} combiner | {checking:.2f} s | {checking / running:.2f}x |")

    print("\n| `run.judgement`, a million records | Time | Against one run with no combiner |\n|---|---|---|")
    prose, floats = zipf_text(1_000_000), "".join(f"k{n % 500}\t{n % 997 / 10}\n" for n in range(1_000_000))
    for name, job, text in [
        ("Right", Job(words, total, total), prose),
        ("Wrong", Job(words, total, count), prose),
        ("Wrong, with floats", Job(readings, mean, mean), floats),
    ]:
        judging = seconds(getattr, simulate(job, text, Config(buffer_bytes=1 << 20)), "judgement")
        running = seconds(simulate, job.replace(combiner=None), text, trace=False)
        print(f"| {name} | {judging:.2f} s | {judging / running:.2f}x |")


if __name__ == "__main__":
    main()
