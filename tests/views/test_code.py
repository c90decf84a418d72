"""The code beside the picture: what is shown and lit, and that showing it changes nothing."""

import gzip
import importlib
import queue
import random
import re
from base64 import b64decode
from functools import cache, partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulator import Command, Config, DiskFull, Job, Player, input_file, simulate
from simulator.teaching.examples import FABLE, count, total, words
from simulator.views.player.playback import Playback

SMALL = Config(buffer_bytes=192)
SKIPPED, HEARD = {"on"}, []


def shown(run, title):
    """For each step with this title: the function's name, its lit lines and its arguments."""
    board = Playback(run).storyboard(code=True)
    found = []
    for step in board.steps:
        if step.title == title and step.running:
            listing = board.listings[step.running.listing]
            lit = [listing.lines[at].strip() for at in step.running.lit]
            found.append((listing.name, lit, step.running.arguments))
    return found


def lit(mapper, text):
    return [lines for _, lines, _ in shown(simulate(Job(mapper, total), text), "Map")]


def by_length(offset, line):
    for word in line.split():
        print(word)
        HEARD.append(word)
        if word in SKIPPED:
            continue
        if len(word) > 2:
            yield "long", 1
        else:
            yield "short", 1


def test_the_bug_of_lesson_one_is_lit_beside_its_arguments():
    run = simulate(Job(words, total, count), FABLE, SMALL)
    bug = "count", ["yield key, len(values)"], ["key = 'the'", "values = [2, 3, 1]"]
    assert shown(run, "Combine again")[-1] == bug
    arguments = ["offset = 23", "line = 'the dog ate the cat'"]
    assert shown(run, "Read")[1] == ("words", [], arguments)
    assert shown(run, "Map")[6] == ("words", ["yield word, 1"], arguments)
    assert shown(run, "Reduce")[0] == ("total", ["yield key, sum(values)"], ["key = 'ate'", "values = [1]"])
    assert shown(run, "Sort") == []


def test_a_story_finds_its_calls_in_the_task_view():
    board = Playback(simulate(Job(words, total, count), [FABLE] * 2, SMALL)).storyboard(code=True)
    by_event = {step.event: step for step in board.steps}
    merges = [step for step in board.keys[board.follow].story.steps if step.phase == "merge"]
    assert [by_event[step.call_event].task for step in merges] == [0, 1]
    assert by_event[merges[0].call_event].running.arguments[1] == "values = [2, 3, 1]"


@settings(max_examples=15)
@given(st.lists(st.sampled_from(["a", "on", "cat", "\n"]), max_size=20), st.sampled_from([0, 1, 3]))
def test_of_several_yields_the_one_that_emitted_is_lit(tokens, reducers):
    run = simulate(Job(by_length, total, total), " ".join(tokens), Config(buffer_bytes=96, reducers=reducers))
    kinds = [{"a": "short", "cat": "long"}[token] for token in tokens if token in ("a", "cat")]
    assert [lines for _, lines, _ in shown(run, "Map")] == [[f'yield "{kind}", 1'] for kind in kinds]


def test_showing_prints_nothing_and_changes_no_variable(capsys):
    calls = 0

    def note(word):
        nonlocal calls
        calls += 1
        random.random()

    def mapper(offset, line, seen=[]):  # noqa: B006
        seen.append(note(input_file()))
        yield from by_length(offset, line)
        yield "lines", 1

    run = simulate(Job(partial(mapper), total), "a")
    capsys.readouterr()
    before = calls, len(HEARD), random.getstate(), len(mapper.__defaults__[0])
    assert [lines for _, lines, _ in shown(run, "Map")] == [
        ["yield from by_length(offset, line)"],
        ['yield "lines", 1'],
    ]
    assert (calls, len(HEARD), random.getstate(), len(mapper.__defaults__[0])) == before
    assert capsys.readouterr() == ("", "")


def test_a_function_that_writes_a_file_does_not_write_it_again(tmp_path):
    def mapper(offset, line):
        with open(tmp_path / "log", "a") as log:
            log.write(line)
        yield "a", 1
        yield "b", 1

    assert [len(lines) for lines in lit(mapper, "x")] == [5, 5]
    assert (tmp_path / "log").read_text() == "x"


def test_a_function_with_one_yield_is_not_run_again():
    calls = queue.Queue()  # A queue cannot be copied, so all tasks share it.

    def mapper(offset, line):
        calls.put(line)
        yield (
            line,
            1,
        )

    assert lit(mapper, "x") == [["yield (", "line,", "1,", ")"]]
    assert calls.qsize() == 1


def test_the_whole_function_is_lit_if_the_line_cannot_be_known():
    numbers = (number for number in range(9))  # A generator cannot be copied.

    def listed(offset, line):
        return [(line, 1)]

    def does_not_repeat(offset, line):
        if next(numbers):
            yield "again", 1
        yield line, 1

    assert lit(listed, "x") == [["def listed(offset, line):", "return [(line, 1)]"]]
    assert [len(lines) for lines in lit(does_not_repeat, "x")] == [4]


def test_a_class_shows_the_method_that_is_running():
    class Base:
        def setup(self):
            self.lines = 0

    class Tally(Base):
        instances: list = []  # noqa: RUF012

        def setup(self):
            super().setup()
            self.instances.append(1)

        def map(self, at, text):
            self.lines += 1
            if self.lines == 1:
                yield "first", 1
            else:
                yield "later", 1

        def cleanup(self):
            yield "lines", self.lines

    assert shown(simulate(Job(Tally, total), ["a\nb", "c"]), "Map")[:4] == [
        ("Tally.map", ['yield "first", 1'], ["at = 0", "text = 'a'"]),
        ("Tally.map", ['yield "later", 1'], ["at = 2", "text = 'b'"]),
        ("Tally.cleanup", ['yield "lines", self.lines'], []),
        ("Tally.map", ['yield "first", 1'], ["at = 0", "text = 'c'"]),
    ]
    assert Tally.instances == [] and not hasattr(Tally.map, "__wrapped__")


def test_a_partial_a_decorated_function_and_an_object_show_their_source():
    def tagged(tag, offset, line):
        yield tag, 1

    @cache
    def cached(offset, line):
        return [(line, 1)]

    class Callable:
        def __call__(self, offset, line):
            yield line, 2

    for mapper, line in (
        (partial(tagged, "t"), "yield tag, 1"),
        (cached, "@cache"),
        (Callable(), "yield line, 2"),
    ):
        ((_, lines, arguments),) = shown(simulate(Job(mapper, total), "x"), "Map")
        assert (lines[0], arguments) == (line, ["offset = 0", "line = 'x'"])


def test_a_full_disk_keeps_its_lit_lines():
    with pytest.raises(DiskFull) as full:
        simulate(Job(by_length, total), "a cat " * 20, Config(buffer_bytes=192, disk_bytes=100))
    assert shown(full.value.run, "Map")[1][1] == ['yield "long", 1']


def test_a_script_shows_its_text_with_no_line_lit(tmp_path):
    (tmp_path / "map.py").write_bytes(b'\xef\xbb\xbfimport sys\r\nprint("a\\t1")\r\n')
    run = simulate(Job(Command("python3 -u map.py", folder=tmp_path), Command("uniq -c")), "x")
    listings = Playback(run).storyboard(code=True).listings
    assert [listing.lines for listing in listings] == [["import sys", 'print("a\\t1")'], ["uniq -c"]]
    assert shown(run, "Map") == [("map.py", [], [])]


def test_with_no_source_there_is_no_code(tmp_path, monkeypatch):
    typed = eval("lambda key, values: [(key, 1)]")
    (source := tmp_path / "edited_since.py").write_text("def first(offset, line):\n    yield line, 1\n")
    monkeypatch.syspath_prepend(tmp_path)
    run = simulate(Job(importlib.import_module("edited_since").first, typed), "x")
    source.write_text("def another_one(offset, line):\n    yield line, 2\n")
    assert Playback(run).storyboard(code=True).listings == []


def holds_source(html):
    return any(
        b"len(values)" in gzip.decompress(b64decode(part)) for part in re.findall(r'atob\("(.*?)"', html)
    )


def test_only_a_notebook_shows_source_unasked(tmp_path, monkeypatch):
    monkeypatch.setattr("simulator.views.embedding.find_spec", lambda name: None)
    run, page = simulate(Job(words, total, count), FABLE), tmp_path / "run.html"
    assert holds_source(run._repr_mimebundle_()["text/html"])
    for code in True, False:
        player = Player(run, code=code)
        player.show(run)
        assert holds_source(player._repr_mimebundle_()[0]["text/html"]) == code
    for options in {}, {"code": True}:
        run.to_html(page, **options)
        assert holds_source(page.read_text("utf-8")) == bool(options)


def test_values_that_are_left_out_of_the_arguments_are_counted():
    run = simulate(Job(lambda offset, line: [("a", n / 10 + 0.2) for n in [1] * 13], total), "x")
    steps = Playback(run).storyboard(code=True).steps
    [arguments] = [step.running.arguments for step in steps if step.phase == "reduce" and step.running]
    assert arguments == ["key = 'a'", f"values = [{'0.3, ' * 7}… 6 more]"]
