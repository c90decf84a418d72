"""An MRJob class stands for the chain of its steps."""

import os
import re
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mrjob.job import MRJob
from mrjob.protocol import JSONProtocol, PickleProtocol, RawValueProtocol, ReprProtocol
from mrjob.step import JarStep, MRStep

from simulator import (
    Config,
    FunctionError,
    Job,
    Lab,
    LimitExceeded,
    Limits,
    SimulatorError,
    keys_by_spill,
    simulate,
    sweep,
)
from simulator.chain import steps_of
from simulator.teaching.examples import FABLE, total
from simulator.trace import events
from simulator.views.keys import RunKeys
from simulator.views.player.code import Code
from tests.mrjobs.cases import JOBS, STORY
from tests.mrjobs.jobs.letters import Letters
from tests.mrjobs.jobs.longest_first import LongestFirst
from tests.mrjobs.jobs.rarest import Rarest


class Counts(MRJob):
    def mapper(self, _, line):
        for word in line.split():
            yield word, 1

    def reducer(self, word, counts):
        yield word, sum(counts)


def but(**members):
    return type("Changed", (Counts,), members)


def test_the_output_holds_python_values_and_the_part_files_hold_the_protocols_lines():
    run = simulate(but(reducer=lambda self, word, ones: [((word, None), {"n": sum(ones)})]), "b a b\n")
    assert run.output == [(["a", None], {"n": 1}), (["b", None], {"n": 2})]
    assert run.part_files()[0].data == b'["a", null]\t{"n": 1}\n["b", null]\t{"n": 2}\n'


def test_an_instance_brings_its_options():
    assert simulate(Rarest(["--most", "2"]), STORY).output == [('"cat"', 1), ("a", 1)]


def test_a_class_may_be_one_link_of_a_chain():
    by_count = Job(lambda offset, line: [(int(line.split("\t")[1]), 1)], total)
    assert simulate([Counts, by_count], FABLE).output == [(1, 4), (2, 2), (3, 1), (6, 1)]


def test_a_config_changes_only_the_settings_that_it_names():
    job = but(JOBCONF={"mapreduce.job.reduces": 3})
    assert simulate(job, FABLE, Config(buffer_bytes=192)).config == Config(
        buffer_bytes=192, reducers=3, api="old"
    )
    assert simulate(job, FABLE, Config(reducers=2)).config.reducers == 2


ITEMS = st.sampled_from([0, 1, 1.0, True, -0.0, 0.0, None, "1", "é\t\n", [1], [True], {"a": [1.0]}])


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from([1, "1", True, 1.5]), ITEMS), min_size=1, max_size=8), st.data())
def test_the_reducer_gets_what_mrjobs_own_methods_give_it(pairs, data):
    def reducer(self, key, values):
        for value in values:
            yield repr(key), repr(value)
            if isinstance(value, list):
                value.append("changed")

    protocol = data.draw(st.sampled_from([JSONProtocol, PickleProtocol, ReprProtocol]))
    job = but(mapper=lambda *_: pairs, reducer=reducer, INTERNAL_PROTOCOL=protocol)
    lines = sorted((protocol().write(*pair) for pair in pairs), key=lambda line: line.split(b"\t")[0])
    assert simulate(job, "one line\n").output == list(job([]).reduce_pairs(map(protocol().read, lines)))


def test_each_record_is_traced_to_the_call_that_made_it():
    text = "".join(f"{'w ' * (number % 4)}{number % 7}{' ' * 30}\n" for number in range(4000))
    happened = list(simulate(but(combiner=Counts.reducer), text).trace)
    mapped = [event.record for event in happened if isinstance(event, events.MapOutput)]
    assert len(mapped) == len(text.split()) and all(one.key[1:-1] in one.line.text for one in mapped)
    calls = [event for event in happened if isinstance(event, events.Call)]
    assert len(calls) == 16
    assert all(int(call.outputs[0].value) == sum(map(int, call.values)) for call in calls)


def test_a_line_end_in_a_record_makes_two_records_as_on_hadoop():
    job = but(
        INTERNAL_PROTOCOL=RawValueProtocol,
        mapper=lambda self, _, line: [(None, line.replace(" ", "\n"))],
        reducer=lambda self, _, lines: [(None, [line.strip() for line in lines])],
    )
    run = simulate(job, "d c\nb a\n")
    assert run.output == [(None, ["a", "b", "c", "d"])]
    mapped = [event.record for event in run.trace if isinstance(event, events.MapOutput)]
    assert [record.line.text for record in mapped] == ["d c", "d c", "b a", "b a"]


def test_a_protocol_that_only_writes():
    class Commas:
        @staticmethod
        def write(key, value):
            return f"{key},{value}".encode()

    assert simulate(but(OUTPUT_PROTOCOL=Commas), "a a\n").output == [(None, "a,2")]


def test_a_reducer_with_no_input_writes_nothing_as_on_hadoop():
    run = simulate(but(reducer_final=lambda self: [("end", 0)]), "a\n", Config(reducers=3))
    assert run.output == [("a", 1), ("end", 0)]
    assert b"".join(part.data for part in run.part_files()) == b'"a"\t1\n"end"\t0\n'


def test_the_code_panel_shows_the_methods_and_their_python_arguments():
    run = simulate(Counts, "a a\n")
    code = Code(run)
    assert [listing.name for listing in code.listings] == ["Counts.mapper", "Counts.reducer"]
    shown = [running.arguments for running in map(code.running, run.trace) if running]
    assert shown[0] == ["_ = None", "line = 'a a'"] and shown[-1] == ["word = 'a'", "counts = [1, 1]"]


@pytest.mark.parametrize("job", [Rarest, LongestFirst, Letters(["--skip", str(JOBS / "skipped.txt")])])
def test_each_step_can_be_played_and_its_trace_holds_all_its_records(job, tmp_path):
    run = STORY
    for step in steps_of(job, Config(buffer_bytes=256)):
        run = simulate(step.job, run, step.config)
        run.to_html(tmp_path / "run.html")
        reads = sum(isinstance(event, events.Read) for event in run.trace)
        assert reads == run.counters["Map input records"] and run.judgement.outcome == "same"
        assert run.output == simulate(step.job, run.inputs, step.config, trace=False).output


def test_the_views_tie_a_result_to_the_records_that_have_its_key_as_text():
    run = simulate(
        but(combiner=lambda self, word, ones: [(word, len(list(ones)))]), FABLE, Config(buffer_bytes=192)
    )
    assert RunKeys(run).to_follow(None) == RunKeys(run).to_follow("the") == ['"the"']
    table = keys_by_spill(run)
    assert len(table.table) == 8 and re.search(r'"the".* 3 ✗ wrong +6', str(table))


def test_a_class_of_one_step_goes_into_a_sweep_and_a_lab():
    assert sweep(Counts, FABLE, buffer_bytes=[192, 512]).table["spills"].tolist() == [3, 1]
    lab = Lab(Counts, FABLE)
    lab.controls["combiner"].value = "Counts.reducer"
    assert dict(lab.run.output)["the"] == 6 and lab.run.counters["Combine input records"] == 17
    with pytest.raises(SimulatorError, match="one step, but got 2"):
        sweep(Rarest, FABLE, reducers=[1])


def test_each_task_has_its_own_variables_and_folder():
    class Sharing(Counts):
        seen = []  # noqa: RUF012

        def mapper(self, _, line):
            self.seen.append(line)
            yield "seen, and files", [len(self.seen), os.listdir()]
            Path("note.txt").write_text(line)

        def reducer(self, key, values):
            yield len(self.seen), list(values)

    assert simulate(Sharing, ["a\n", "b\n"]).output == [(0, [[1, []], [1, []]])]
    assert Sharing.seen == [] and not Path("note.txt").exists()


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"mapper": lambda self, _, line: print("here")}, r"prints 'here'.*sys\.stderr.*\n.*on line 1"),
        (
            {"mapper": lambda self, _, line: [("a", {1})]},
            r"yielded 'a', \{1\}, which its protocol cannot write",
        ),
        ({"mapper": lambda self, _, line: ["abc"]}, r"yield key, value"),
        (
            {"mapper_init": lambda self: Path(STORY.name).read_text()},
            r"story\.txt.*\n.*at the start of map task 0.*\n.*FILES",
        ),
        ({"reducer": lambda self, word, ones: len(ones)}, r"reducer .* TypeError.*\n.*on the key '\"ate\"'"),
        ({"INPUT_PROTOCOL": JSONProtocol}, r"got a line that its protocol cannot read.*\n.*'the cat"),
    ],
)
def test_a_mistake_is_named_and_leaves_this_python_as_it_was(members, message, monkeypatch):
    monkeypatch.chdir(JOBS)
    before = Path.cwd(), dict(os.environ), sys.stdout, list(sys.path)
    with pytest.raises(FunctionError, match=message):
        simulate(but(**members), FABLE)
    assert (Path.cwd(), dict(os.environ), sys.stdout, sys.path) == before


def test_a_message_on_standard_error_is_shown(capsys):
    def mapper(self, _, line):
        print("as text", file=sys.stderr)
        sys.stderr.write(b"as bytes\n")
        self.set_status("busy")

    simulate(but(mapper=mapper), "a\n")
    assert capsys.readouterr().err == "as text\nas bytes\n"


def test_a_mapper_that_never_stops_yielding_is_stopped():
    with pytest.raises(LimitExceeded):
        simulate(but(mapper=lambda *_: iter(lambda: ("a", 1), 0)), "a\n", limits=Limits(traced_records=9000))


@pytest.mark.parametrize(
    ("members", "named"),
    [
        ({"steps": lambda self: []}, "has no steps"),
        ({"steps": lambda self: [JarStep("a.jar")]}, "JarStep"),
        ({"steps": lambda self: [MRStep(mapper_cmd="cat")]}, "mapper_cmd"),
        ({"steps": lambda self: [MRStep(mapper_raw=print)]}, "mapper_raw"),
        ({"reducer_pre_filter": lambda self: "uniq"}, "reducer_pre_filter"),
        ({"HADOOP_INPUT_FORMAT": "my.Format"}, "HADOOP_INPUT_FORMAT"),
        ({"PARTITIONER": "my.Partitioner"}, "my.Partitioner"),
        ({"FILES": ["nowhere.txt"]}, "Cannot send .*nowhere.txt"),
    ],
)
def test_what_cannot_be_run_is_refused_by_name(members, named):
    with pytest.raises(SimulatorError, match=named):
        simulate(but(**members), FABLE)
