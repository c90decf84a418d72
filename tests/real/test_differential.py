"""The simulator equals real Hadoop on cases drawn afresh. HADOOP_SEED=N repeats a draw."""

from pathlib import Path

from simulator import Command, Config, Job, increment_counter, simulate
from simulator.real.jvm import HadoopStuck
from tests.real.campaign import SEED_VARIABLE, disagreements, first_seed
from tests.real.cases import Case, draw, draw_large
from tests.recorded import FABLE, jobs

CASES = 100


def announced_seed(capsys):
    seed = first_seed()
    with capsys.disabled():
        print(f" {SEED_VARIABLE}={seed} ", end="")
    return seed


def test_random_cases(hadoop, capsys):
    first, compared = announced_seed(capsys), 0
    for seed in range(first, first + CASES):
        try:
            assert not disagreements(hadoop, draw(seed)), f"{SEED_VARIABLE}={seed}"
        except HadoopStuck:  # About one case in a hundred.
            continue
        compared += 1
    assert compared >= 0.9 * CASES


def test_unmodified_hadoop_with_many_spills(hadoop, capsys):
    case = draw_large(announced_seed(capsys))
    assert simulate(*case, trace=False).spills[0][8:]
    assert not disagreements(hadoop, case, pinned=False)


def test_equator_at_the_very_end_of_the_ring(hadoop):
    text = " ".join("x" * length for length in (82, 100, 116, 1))
    assert not disagreements(hadoop, Case(Job(jobs.words, jobs.total), text, Config(buffer_bytes=192)))


def test_user_counters_in_the_reduce_side_combine(hadoop):
    def counted(key, values):
        increment_counter("Combiner calls")
        yield key, sum(values)

    case = Case(Job(jobs.words, jobs.total, counted), [FABLE] * 8, Config(reduce_memory_bytes=600, api="old"))
    assert simulate(*case).counters.reduce_side["Combine input records"]
    assert not disagreements(hadoop, case)


def test_a_merged_file_as_large_as_a_fetched_one(hadoop):
    texts = ["\n", "bbbbbbbbb\n", "ccccccccc c b\n", "bbbbbbbbb b\n", "c\n", "\n", "c\n"]
    config = Config(sort_factor=2, reduce_memory_bytes=3)
    assert not disagreements(hadoop, Case(Job(jobs.words, jobs.total, jobs.total), texts, config))


def test_scripts(hadoop):
    def script(line):
        return Command(f"python3 {line}", folder=Path(__file__).parent.parent / "streaming" / "scripts")

    job = Job(script("words.py"), script("fold.py top_two Starts"), script("fold.py count Combines"))
    assert not disagreements(hadoop, Case(job, [FABLE], Config(buffer_bytes=192, reducers=2)))


def test_a_scripts_keys_that_tie_stay_as_they_are(hadoop):
    job, text = Job(Command("cat"), Command("cat"), sort_key=len), "bo\t1\ncy\t2\nann\t3\nbo\t4\n"
    assert sorted(hadoop.run(job, text).output) == sorted(simulate(job, text).output)
