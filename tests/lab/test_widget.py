import gc
import gzip
import subprocess
import sys
import weakref
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config as Settings

from simulator import Command, Config, Job, Lab, Limits, SimulatorError
from simulator.lab import widget
from simulator.teaching.examples import EXAMPLES, FABLE, count, largest, sales, total, words
from tests.recorded import jobs
from tests.views.shown import BUGGY

SMALL = Config(buffer_bytes=192)
SALES_JOB = Job(jobs.readings, largest, largest)


def move(lab, **values):
    for name, value in values.items():
        lab.controls[name].value = value


def choose(lab, **values):
    for name, value in values.items():
        lab.input.controls[name.replace("_", " ")].value = value


def request(lab, changes, stopped=False):
    message = {"id": "1", "example": shown(lab)["example"], "changes": changes, "stopped": stopped}
    lab.children[-1].receive(None, message, [])


def upload(lab, name, data):
    """As the browser sends it, in two pieces."""
    for start, piece in (0, data[:5]), (5, data[5:]):
        lab.children[-1].receive(None, {"piece_of": "upload", "start": start}, [memoryview(piece)])
    request(lab, {"upload": {"name": name, "size": len(data)}})


def shown(lab):
    return lab.children[-1].state


SAME = "✓ This run gives the same answer as a plain run with no combiner."


def says(lab):
    return shown(lab)["says"]["text"]


def typed(lab):
    return shown(lab)["input"]["texts"][0]


@pytest.fixture
def shell(monkeypatch):
    """`shell(code)` runs a cell, and gives the notebook's variables."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    shell = InteractiveShell.instance(config=Settings(HistoryManager={"enabled": False}))

    def run_cell(code):
        shell.run_cell(code, store_history=True).raise_error()
        return shell.user_ns

    run_cell("from simulator import *\nfrom simulator.teaching.examples import FABLE, count, total, words")
    yield run_cell
    for lab in widget._by_place.values():
        lab.close()
    InteractiveShell.clear_instance()


def assert_python_reproduces(lab, /, **notebook):
    exec(lab.python, notebook)
    again, run = notebook["run"], lab.run
    assert (again.output, again.counters, again.config) == (run.output, run.counters, run.config)
    assert (again.inputs, again.limits) == (run.inputs, run.limits)


def test_lesson_one_has_one_slider_and_a_sentence_from_the_run():
    lab = Lab(BUGGY, FABLE, SMALL, knobs=["buffer_bytes"])
    assert list(lab.controls) == ["buffer_bytes"]
    assert shown(lab)["input"] is None
    assert (
        says(lab) == "3 spills, so the merge combined again. ✗ Wrong: “the” is 3, not 6; “ran” is 1, not 2."
    )
    move(lab, buffer_bytes=320)
    assert says(lab) == f"2 spills: fewer than 3, so the merge did not combine again. {SAME}"
    move(lab, buffer_bytes=512)
    assert says(lab) == f"1 spill, so there was nothing to merge. {SAME}"
    assert_python_reproduces(lab)


def test_a_lesson_chooses_the_stops_and_the_config_adds_its_own():
    lab = Lab(BUGGY, FABLE, Config(buffer_bytes=200), knobs={"buffer_bytes": [512, 192]})
    assert [stop for _, stop in lab.controls["buffer_bytes"].options] == [192, 200, 512]
    assert lab.run.config.buffer_bytes == 200


def test_each_knob_is_labelled_with_its_property():
    page = [control["hint"] for control in shown(Lab())["controls"]]
    for setting in [
        "buffer_bytes",
        "spill_percent",
        "min_spills_for_combine",
        "sort_factor",
        "split_bytes",
        "reducers",
    ]:
        assert Config.hadoop_property(setting) in page


@settings(max_examples=10)
@given(st.data())
def test_after_any_moves_the_python_reproduces_the_run(data):
    lab = Lab()
    for _ in range(5):
        control = lab.controls[data.draw(st.sampled_from(sorted(lab.controls)))]
        control.index = data.draw(st.integers(0, len(control.options) - 1))
        assert lab.error is None
        assert_python_reproduces(lab)
        assert lab.controls["map_tasks"].label == str(len(lab.run.spills))
        assert ("✗" in says(lab)) == bool(lab.run.wrong)
        assert ("merge combined again" in says(lab)) == any(c.phase == "merge" for c in lab.run.combines)


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_opens_as_it_is_defined(name):
    lab, example = Lab(), EXAMPLES[name]
    move(lab, example=name)
    assert (lab.run.job, lab.run.config) == (example.job, example.config)
    assert Lab(name).run.output == lab.run.output
    move(lab, combiner="right")
    assert not lab.run.wrong


def test_map_tasks_follow_the_input():
    lab = Lab(BUGGY, FABLE, Config(split_bytes=30))
    assert lab.run.config.split_bytes == 30
    move(lab, map_tasks=4)
    lab.input.type(FABLE * 20)
    assert len(lab.run.spills) == 4
    move(lab, map_tasks=1)
    assert len(lab.run.spills) == 1


def test_combiners_to_switch_between():
    assert [name for _, name in Lab(BUGGY).controls["combiner"].options] == ["none", "count", "total"]
    lab = Lab(BUGGY, FABLE, SMALL, combiners={"<b>off": None}, knobs=["buffer_bytes"])
    assert lab.run.job.combiner is count
    move(lab, combiner="<b>off")
    assert says(lab) == "3 spills, and no combiner."


def test_an_error_shows_in_place_and_the_lab_carries_on():
    lab = Lab(Job(sales, largest), "tea 1")
    lab.input.type("tea <b>x")
    assert lab.run is None
    assert "'<b>x'" in says(lab)
    assert "yield item, int(amount)" in shown(lab)["says"]["code"]
    move(lab, reducers=2)
    assert typed(lab) == "tea <b>x"
    lab.input.type("notes.txt 5")
    assert (lab.error, lab.run.output, lab.run.config.reducers) == (None, [("notes.txt", 5)], 2)
    assert_python_reproduces(lab)


def test_a_job_that_fails_at_once_still_opens():
    lab = Lab(Job(words, total, lambda key, values: [(key, "text")]), FABLE)
    assert "wrong value class" in says(lab)
    move(lab, combiner="none")
    assert lab.run.finished


def test_an_interrupt_stops_only_that_run():
    def slow(key, values):
        raise KeyboardInterrupt

    lab = Lab(Job(words, total, slow))
    assert "Stopped" in says(lab)
    request(lab, {"combiner": 0, "reducers": 2}, stopped=True)
    assert (lab.run, lab.controls["reducers"].value) == (None, 2)
    move(lab, combiner="total")
    assert lab.run.finished


def test_a_full_disk_plays_up_to_the_failure():
    lab = Lab(BUGGY, FABLE, SMALL, knobs=["disk_bytes"])
    move(lab, disk_bytes=128)
    assert "No space left" in says(lab)
    assert gzip.decompress(lab.children[-1].board) != b"null"
    assert not lab.run.finished


def test_uploaded_text():
    lab, data = Lab(), gzip.compress("café café\r\n".encode("cp1252"))
    upload(lab, "menu.txt.gz", data)
    assert "not UTF-8" in says(lab)
    choose(lab, encoding="cp1252")
    assert lab.run.output == [("café", 2)]
    assert_python_reproduces(lab)
    upload(lab, "next.txt", "é\n".encode())
    assert lab.run.output == [("é", 1)]
    choose(lab, source="original")
    assert lab.run.inputs[0].data.decode() == FABLE


def test_an_uploaded_table():
    lab, data = Lab(SALES_JOB, "tea\t1\n"), b"March\n\nItem;Shop;Amount\n007;a;1.234\nNA;b;\n007;c;5\n"
    upload(lab, "sales.csv", data)
    assert "Choose the key column" in says(lab)
    assert lab.input.controls["key column"].stops == [None, "Item", "Shop", "Amount"]
    choose(lab, key_column="Item", value_column="Amount")
    assert "Row 5" in says(lab)
    choose(lab, empty="skip")
    assert "thousands or decimals" in says(lab)
    choose(lab, numbers='decimal=","')
    assert lab.run.output == [("007", 1234.0)]
    assert_python_reproduces(lab)


def test_uploads_that_are_refused():
    lab = Lab(BUGGY, limits=Limits(input_bytes=100))
    assert_python_reproduces(lab)
    for name, data, message in [
        ("sales.xlsx", b"PK\3\4\0\0", "spreadsheet"),
        ("big.txt", b"a" * 101, "over the limit"),
        ("big.txt.gz", gzip.compress(b"a" * 1000), "over the limit"),
        ("cut.gz", gzip.compress(b"a b c")[:-6], "not a whole gzip file"),
    ]:
        upload(lab, name, data)
        assert message in says(lab)


def test_python_for_files_and_for_what_cannot_be_spelled_out(tmp_path):
    path = tmp_path / "it's.txt"
    path.write_text(FABLE, "utf-16")
    assert_python_reproduces(
        Lab(Job(jobs.words, jobs.mean, value_type="long"), [path, "a\n"], encoding="utf-16")
    )

    def adding(extra):
        return lambda key, values: [(key, sum(values) + extra)]

    text, job = FABLE * 400, Job(partial(words), adding(1), adding(2))
    lab = Lab(job, text)
    assert_python_reproduces(lab)
    code = lab.python
    lab.close()
    move(lab, reducers=2)
    assert (lab.run, "closed" in str(lab.error)) == (None, True)
    with pytest.raises(SimulatorError, match="Copy the code from the Python tab again"):
        exec(code, {})


def test_the_python_tells_two_functions_of_one_name_apart(shell):
    shell("def combine(key, values): yield key, len(values)\nfirst = combine")
    shell("def combine(key, values): yield key, sum(values)")
    lab = shell("lab = Lab(Job(words, combine, first, value_type='long'), FABLE * 400)")["lab"]
    assert_python_reproduces(lab)


def test_a_table_with_no_header_keeps_its_first_row():
    lab = Lab("Highest price")
    upload(lab, "ratings.dat", b"7::tea::12.50\n8::tea::3\n")
    choose(lab, read_as="table", first_row="data", key_column=1, value_column=2)
    assert lab.run.output == [("tea", 12.5)]


def test_each_upload_starts_afresh():
    lab = Lab("Highest price")
    upload(lab, "bare.csv", b"tea,12.50\n")
    choose(lab, first_row="data", key_column=0, value_column=1)
    upload(lab, "headed.csv", b"item,price\ntea,3\n")
    assert "Choose the key column" in says(lab)
    choose(lab, key_column="item", value_column="price")
    assert lab.run.output == [("tea", 3)]


def test_an_example_names_the_file_that_it_cannot_read():
    lab = Lab()
    move(lab, example="Largest sale")
    upload(lab, "prices.csv", b"item,price\ntea,12.50\n")
    choose(lab, key_column="item", value_column="price")
    assert all(part in says(lab) for part in ("prices.csv", "a whole number", "Highest price"))
    assert "Fix" not in says(lab)
    move(lab, example="Highest price")
    choose(lab, source="upload")
    assert lab.run.output == [("tea", 12.5)]


def test_each_example_keeps_its_input_and_settings():
    lab = Lab()
    lab.input.type("mine")
    upload(lab, "a.txt", b"uploaded\n")
    move(lab, reducers=3, example="Mean reading")
    assert lab.run.config == EXAMPLES["Mean reading"].config
    move(lab, example="Word count")
    assert (lab.run.output, lab.run.config.reducers) == ([("uploaded", 1)], 3)
    choose(lab, source="typed")
    request(lab, {"reset": True})
    assert (lab.run.output, lab.run.config.reducers) == ([("mine", 1)], 1)


def test_the_sentence_tells_close_numbers_apart_and_admits_doubt():
    lab = Lab("Mean reading", ["x 51.50731\nx 51.50733\nx 51.50732\n", "x 51.50734\n"])
    assert "“x” is 51.50733, not 51.50732" in says(lab)
    numbers = (number for number in range(1000))  # A generator cannot be copied, so it runs on.
    lab = Lab(Job(lambda offset, line: [("a", next(numbers))], total, total))
    assert "cannot tell" in says(lab)
    assert lab.run.judgement.why in says(lab)


def test_classes_commands_and_a_run_as_input():
    class Total:
        def reduce(self, key, values):
            yield key, sum(values)

    first = Lab(Job(words, Total, Total), FABLE, SMALL)
    assert "✓" in says(first)
    assert_python_reproduces(first)
    second = Lab(Job(Command("cat"), Command("cat"), Command("head -n 1")), first.run)
    assert "✗" in says(second)
    assert "Command('head -n 1')" in second.python
    assert_python_reproduces(second)


def test_the_lab_keeps_its_job_until_its_cell_is_run_again(shell):
    define = "def mapper(offset, line): yield {}, 1\njob = Job(mapper, total, {})"
    shell("size = 192\n" + define.format("line[0]", "total"))
    cell = "lab = Lab(job, 'ab', Config(buffer_bytes=size))\nlab"
    lab = shell(cell)["lab"]
    lab.input.type("abc\nabc")
    shell(define.format("line", "count"))
    move(lab, buffer_bytes=512, reducers=2)
    assert lab.run.output == [("a", 2)]
    assert shown(lab)["job"] == "Job(mapper=mapper, reducer=total, combiner=total)"
    assert_python_reproduces(lab)
    old_run = weakref.ref(lab.run)
    lab = shell(cell)["lab"]
    assert (lab.run.output, lab.run.config) == ([("abc", 2)], Config(buffer_bytes=512, reducers=2))
    assert shown(lab)["job"] == "Job(mapper=mapper, reducer=total, combiner=count)"
    gc.collect()
    assert old_run() is None
    shell("size = 256")
    assert shell(cell)["lab"].run.config == Config(buffer_bytes=256, reducers=2)


def test_a_new_input_in_the_cell_is_used_and_what_was_typed_stays_at_hand(shell):
    shell("text = 'one'")
    shell(cell := "lab = Lab(Job(words, total), text)")["lab"].input.type("mine")
    shell("text = 'two'")
    lab = shell(cell)["lab"]
    assert lab.run.output == [("two", 1)]
    choose(lab, source="typed")
    assert lab.run.output == [("mine", 1)]


def test_running_the_cell_again_keeps_the_example_and_its_upload(shell):
    lab = shell("lab = Lab()")["lab"]
    move(lab, example="Highest price")
    upload(lab, "prices.csv", b"tea,12.50\n")
    choose(lab, first_row="data", key_column=0, value_column=1)
    for _ in range(2):
        assert shell("lab = Lab()")["lab"].run.output == [("tea", 12.5)]


def test_a_cell_that_moves_its_own_lab_does_the_same_each_time(shell):
    for _ in range(2):
        shell("lab = Lab()\nassert lab.run.wrong\nlab.controls['buffer_bytes'].value = 320")
        shell("lab = Lab()\nassert lab.run.wrong\nlab.controls['example'].value = 'Largest sale'")


def test_labs_made_in_a_loop_each_keep_their_function(shell):
    labs = shell("""labs = []
for summary in len, sum:
    def combiner(key, values, summary=summary): yield key, summary(values)
    labs.append(Lab(Job(words, total, combiner), FABLE, Config(buffer_bytes=192)))""")["labs"]
    for lab in labs:
        move(lab, reducers=2)
    assert [bool(lab.run.wrong) for lab in labs] == [True, False]


def test_the_python_shows_a_run_and_sets_only_two_names(shell):
    shell("class Total:\n    def reduce(self, key, values): yield key, sum(values)")
    lab = shell("lab = Lab(Job(words, Total))")["lab"]
    before = dict(shell("job = inputs = config = run = make_run = words = Job = 'mine'"))
    after = shell(lab.python)
    assert after["_"].output == after["run"].output == lab.run.output
    replaced = {name for name, held in before.items() if name[0] != "_" and after[name] is not held}
    assert replaced == {"run", "make_run"}
    assert "from_lab" not in lab.python
    assert_python_reproduces(lab)


def test_a_text_too_long_to_edit_is_refused_and_the_earlier_one_stays():
    lab = Lab()
    lab.input.type("mine")
    with pytest.raises(SimulatorError, match="upload it"):
        lab.input.type("a " * 50_001)
    assert (typed(lab), lab.run.output) == ("mine", [("mine", 1)])


def test_a_few_fixed_stops_are_carried_and_more_need_the_kernel():
    lab = Lab(BUGGY, FABLE, SMALL, knobs={"buffer_bytes": [192, 320]}, combiners={"right": total})
    embedded = lab._embedded()
    assert "Buffer size: 192 bytes" in embedded.fallback
    assert len(embedded.data["runs"]) == 4
    for indexes, carried in embedded.data["runs"].items():
        request(lab, dict(zip(lab.controls, map(int, indexes.split(",")))))
        assert (carried["says"].text, carried["job"]) == (lab.sentence, repr(lab.run.job))
    assert Lab(BUGGY, FABLE, knobs=["buffer_bytes", "spill_percent"])._embedded() is None
    assert Lab(BUGGY, FABLE * 1000, knobs=["api"])._embedded() is None


def test_the_lab_needs_no_more_than_a_browser_has():
    code = """import sys
sys.modules |= dict.fromkeys(["pandas", "matplotlib", "PIL", "psutil", "numpy", "tqdm"])
from simulator import Lab
Lab("Word count", knobs=["buffer_bytes"])._embedded().html()
lab = Lab()
lab.input.upload("a.csv", b"a,b\\nx,1\\n")
lab.input.controls["key column"].value, lab.input.controls["value column"].value = "a", "b"
assert lab.run.output == [("1", 1), ("x", 1)]"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"job": words}, "not a Job"),
        ({"inputs": FABLE}, "needs a job"),
        ({"job": BUGGY, "config": {}}, "Expected a Config"),
        ({"job": BUGGY, "combiners": total}, "Pass a dict"),
        ({"job": BUGGY, "combiners": {"a": 1}}, "not a function"),
        ({"knobs": ["buffer"]}, "no knob 'buffer'"),
        ({"knobs": {"reducers": 3}}, "stops of reducers"),
        ({"knobs": {"spill_percent": [80]}}, "write 0.8"),
        ({"knobs": ["map_tasks", "split_bytes"]}, "Keep one"),
    ],
)
def test_mistakes_in_the_call_are_named(arguments, message):
    with pytest.raises(SimulatorError, match=message):
        Lab(**arguments)
