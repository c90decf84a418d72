import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time

import psutil
import pytest

from simulator import Command, Config, Job, check_job
from simulator.teaching.checker import Cause
from simulator.usercode import processes
from simulator.usercode.commands import remembering_starts
from tests.recorded import FABLE
from tests.streaming import faulty

WORDS, TOTAL = "-mapper 'python3 words.py'", "'python3 fold.py total'"


@pytest.fixture(autouse=True)
def own_temporary_folder(folder, monkeypatch):
    """A failed check replaces the last one's files there."""
    monkeypatch.setattr(tempfile, "tempdir", str(folder))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("job", "cause"),
    [
        (f"{WORDS} -reducer {TOTAL} -combiner 'python3 fold.py count'", "its own output"),
        (f"{WORDS} -reducer {TOTAL} -combiner 'python3 fold.py forget_last'", "last key"),
    ],
)
def test_a_fault_comes_with_a_command_that_reproduces_it(streaming, folder, job, cause):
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
def test_a_lost_key_field_is_found_even_with_one_file(streaming, folder, inputs):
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
def test_each_kind_of_fault_is_named_and_its_command_shows_it(streaming, folder, cause):
    done = streaming(f"--check {faulty.write(cause)}")
    assert done.status == 1 and done.out.splitlines()[0] == f"Not safe. {cause.headline}."
    again = re.sub(r"-output \S+", "-output out", re.search(r"combiner-lab streaming (.*)", done.out)[1])
    shown = streaming(again)
    shutil.rmtree("out", ignore_errors=True)
    if cause is Cause.HASH_SEED:
        again += " -cmdenv PYTHONHASHSEED=77"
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


SHOPS = "".join(f"{('north', 'south', 'east')[n % 3]}\t{2020 + n % 4}\t{n}\n" for n in range(24))
BY_SHOP_AND_YEAR = """import itertools, sys
rows = (line.replace(",", " ").split() for line in sys.stdin)
for (shop, year), group in itertools.groupby(rows, lambda row: row[:2]):
    print(shop, year, sum(int(row[2]) for row in group), sep="\\t")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("separator", "reducers", "setting"),
    [("\t", 1, "stream.num.map.output.key.fields=2"), (",", 3, "stream.map.output.field.separator=,")],
)
def test_the_options_that_are_advised_mend_the_job(streaming, folder, separator, reducers, setting):
    (folder / "shops.txt").write_text(SHOPS.replace("\t", separator))
    (folder / "add.py").write_text(BY_SHOP_AND_YEAR)
    job = f"--check -input shops.txt -mapper cat -reducer 'python3 add.py' -numReduceTasks {reducers}"
    options = re.search("with these options added: (.*)", streaming(job).out)[1]
    assert setting in options and streaming(f"{options} {job}").status == 0


@pytest.mark.slow
def test_no_setting_is_named_if_none_mends_the_job(streaming):
    done = streaming(f"--check {faulty.write(Cause.NEEDS_ONE_REDUCER)}")
    assert done.status == 1 and "-D" not in done.out.split("To fix it:")[1]


def test_a_least_split_size_above_the_inputs_forbids_cuts(streaming):
    done = streaming(f"--check -D mapred.min.split.size=1000000 {faulty.write(Cause.HEADER)}")
    assert done.status == 0 and "your settings forbid them" in done.out


def test_a_faulty_job_still_writes_its_output_and_each_check_reuses_one_folder(streaming, folder):
    arguments = f"--check {faulty.write(Cause.DOES_NOT_REPEAT)}"
    assert streaming(arguments).status == 1
    (cases,) = folder.glob("combiner-check-*")
    (cases / "stale").touch()
    done = streaming(f"{arguments} -output out")
    assert done.status == 1 and done.parts and list(folder.glob("combiner-check-*")) == [cases]
    assert not (cases / "stale").exists()


def test_a_quick_check_of_three_scripts_starts_few_processes(folder):
    mapper, total = (Command(f"python3 {line}") for line in ("words.py", "fold.py total"))
    with remembering_starts() as memory:
        assert check_job(Job(mapper, total, total), FABLE, config=Config(reducers=3), thorough=False)
    assert memory.starts <= 33


@pytest.mark.slow
def test_any_key_of_a_script_may_come_first_in_a_spill(streaming, folder):
    lines = [f"town{n % 40:02}\t{5 + n % 23}\n" for n in range(400)]
    lines[217] = "town17x\t-4\n"
    (folder / "towns.txt").write_text("".join(lines))
    warmest = "floor = [0]" + faulty.GROUPS + "    print(key, max([*floor, *map(int, values)]), sep='\\t')\n"
    (folder / "warmest.py").write_text(f"import itertools, sys\n{warmest}    floor = []\n")
    done = streaming("--check -input towns.txt -mapper cat -combiner warmest.py -reducer warmest.py")
    assert done.status == 1 and Cause.LOOKS_ACROSS_KEYS.headline in done.out and "town17x" in done.out


@pytest.mark.slow
def test_the_note_on_one_reducer_names_the_partitioner_that_allows_more(streaming, folder):
    (folder / "shops.txt").write_text(SHOPS)
    (folder / "first.awk").write_text("$1 != shop { print; shop = $1 }")
    job = "-D stream.num.map.output.key.fields=3 --check -input shops.txt"
    job += " -mapper cat -reducer 'awk -f first.awk'"
    note = streaming(job).out.split("Note: Keep to one reducer.")[1]
    first, partitioner = re.search("options added: (.*) (-partitioner .*)", note).groups()
    assert (
        "must come first" in note and streaming(f"{first} {job} {partitioner} -numReduceTasks 3").status == 0
    )


def test_a_check_says_that_it_wrote_the_page(streaming):
    assert "Wrote case.html." in streaming(f"--check --html case.html {faulty.write(Cause.HEADER)}").err
