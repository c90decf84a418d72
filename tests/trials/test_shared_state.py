"""A job may not need what another task left behind. A cache, or a task's own state, is lawful."""

from textwrap import dedent

import pytest

from simulator import Command, Config, Job, check_job, simulate
from simulator.files.inputs import load
from simulator.teaching.examples import total
from simulator.trials.shared_state import left_behind

SONGS = ["title 7 Anthem\nplay 7 ada\nplay 8 bob\n"]
NOTES_TITLES = """
def mapper(offset, line):
    kind, song, detail = line.split()
    if kind == "title":
        title_of[song] = detail
    else:
        yield song, 1
def reducer(song, plays):
    yield {}, sum(plays)
"""
TALLIES = """
from collections import Counter
class mapper:
    counts = Counter()
    def map(self, offset, line):
        self.counts.update(word for word in line.split() if word != "none")
    def cleanup(self):
        yield from self.counts.items()
"""


def found(source, texts, reducers=1):
    exec(dedent(source), names := {"__name__": "__main__", "reducer": total})
    left = left_behind(Job(names["mapper"], names["reducer"]), load(texts), Config(reducers=reducers))
    return left and left.name


@pytest.mark.parametrize(
    ("table", "look_up"),
    [
        ("{}", "title_of.get(song, '?')"),
        ("{'8': 'Ballad'}", "title_of[song]"),
        ("{'8': 'Ballad'}", "title_of.pop(song)"),
        ("__import__('collections').defaultdict(str)", "title_of[song]"),
    ],
)
def test_a_reducer_that_reads_what_a_mapper_stored(table, look_up):
    assert found(f"title_of = {table}" + NOTES_TITLES.format(look_up), SONGS) == "title_of"


def test_the_variable_that_matters_is_named_beside_a_cache():
    source = """
        lower, name_of = {}, {}
        def mapper(offset, line):
            tag, user, field = line.split(",")
            if lower.setdefault(tag, tag.lower()) == "u":
                name_of[user] = field
            else:
                yield name_of.get(user, "?"), int(field)
    """
    assert found(source, ["U,1,Ada\n", "O,1,3\n"]) == "name_of"


@pytest.mark.parametrize("texts", [["a b\n", "a c\n"], ["a b\n", "none\n", ""]])
def test_a_tally_that_each_task_builds_for_itself(texts):
    assert found(TALLIES, texts) is None


def test_a_variable_that_the_mapper_and_the_reducer_each_fill_for_themselves():
    source = """
        best = []
        class Both:
            def map(self, offset, line):
                best.append(int(line))
            def reduce(self, key, values):
                best.extend(values)
            def cleanup(self):
                yield from (("top", number) for number in sorted(best)[-2:])
        mapper = reducer = Both
    """
    assert found(source, ["1\n5\n3\n", "4\n"]) is None


def test_a_script_may_keep_a_scratch_file_but_not_pass_one_on(tmp_path):
    def job(mapper, reducer):
        return Job(*(Command(f"sh -c '{code}'", folder=tmp_path) for code in (mapper, reducer)))

    files, config = load(["a\n", "b\n"]), Config(reducers=2)
    assert not left_behind(job("cat >> mine; cat mine", "cat >> own; cat own"), files, config)
    left = left_behind(job("tee seen", "cat; cat seen || true"), files, config)
    assert (left.name, left.is_file) == ("seen", True)


@pytest.mark.parametrize("weight", ["documents", "1 / documents"])
def test_a_variable_that_an_earlier_step_of_a_chain_filled(weight):
    source = f"""
        documents = 0
        def count_documents(offset, line):
            global documents
            documents += 1
            yield line, 1
        def weigh(word, ones):
            yield word, {weight}
    """
    exec(dedent(source), names := {"__name__": "__main__"})
    chain = [Job(names["count_documents"], total), Job(lambda _, line: [(line[0], 1)], names["weigh"])]
    verdict = check_job(chain, "a\nb\n")
    (finding,) = verdict.findings
    assert (finding.step, finding.aspect) == (1, "shared state") and "<script>" in verdict._repr_html_()
    assert "an earlier step fills the variable `documents`" in finding.cause
    assert simulate([chain[0], Job(lambda _, line: [(line, 1)], total)], "a\n").changed_variables == [
        "documents"
    ]


def test_two_steps_may_each_build_a_tally_in_one_variable():
    exec(TALLIES, names := {"__name__": "__main__"})
    assert check_job([Job(names["mapper"], total)] * 2, "a b\na c\n")
