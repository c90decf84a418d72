import json
import re
from dataclasses import asdict

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from simulator import Command, Config, Job, simulate
from simulator.teaching.examples import FABLE, mean, mean_as_one_reading, readings, sales, total, words
from simulator.views.key.layout import key_layout
from simulator.views.key.text import WIDTH, fitted
from tests.recorded import CASES, NAMED, replay
from tests.views.shown import BUGGY, stopped_run


def said(layout, kind):
    return [" ".join(box.lines) for box in layout.boxes if box.kind == kind]


def assert_well_formed(run, layout):
    assert json.loads(json.dumps(asdict(layout)))["headline"] == layout.headline
    cells = [(box.column, row) for box in layout.boxes for row in range(box.row, box.row + box.rows)]
    assert len(cells) == len(set(cells))
    assert {column for column, _ in cells} == set(range(len(layout.columns)))
    assert all(len(line) <= WIDTH for box in layout.boxes for line in box.lines)
    assert all(box.full for box in layout.boxes if re.search(r"… (\d|and more)", " ".join(box.lines)))
    assert {box.since for box in layout.boxes} | {0} == set(range(len(layout.steps)))
    for source, target in layout.arrows:
        assert layout.boxes[source].column < layout.boxes[target].column
        assert layout.boxes[source].since < layout.boxes[target].since
    events = [step.event for step in layout.steps]
    assert events == sorted(events) and (events[0], events[-1]) == (-1, len(run.trace) - 1)
    assert len(layout.steps) <= 20


def test_lesson_one_step_by_step():
    run = simulate(BUGGY, FABLE, Config(buffer_bytes=192))
    layout = key_layout(run, "the")
    assert [step.caption for step in layout.steps][:4] == [
        "The mapper emits 6 records with the key “the”.",
        "In spill 0, the combiner turns [1, 1] into 2.",
        "In spill 1, the combiner turns [1, 1, 1] into 3.",
        "In spill 2, the combiner turns [1] into 1.",
    ]
    assert layout.steps[-1].caption == "“the” gives 3, but 6 without the combiner."
    assert sum(step.seconds for step in layout.steps) < 45


def test_recorded_runs():
    for case in [*NAMED, *CASES[:30]]:
        run = replay(case)
        for key in [key for key, _ in [*run.trace.key_counts().most_common(1), *run.output[-1:]]]:
            assert_well_formed(run, key_layout(run, [key]))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(0, 6), min_size=1, max_size=14).filter(any),
    st.sampled_from([64, 192, 2000]),
    st.sampled_from([400, 900, 10**6]),
    st.integers(0, 3),
)
def test_any_schedule_and_no_step_comes_before_its_calls(sizes, buffer, memory, reducers):
    config = Config(buffer_bytes=buffer, reduce_memory_bytes=memory, api="old", reducers=reducers)
    run = simulate(BUGGY, [FABLE * size + "\n" for size in sizes], config)
    layout = key_layout(run, "the")
    assert_well_formed(run, layout)
    calls = [at for at, event in enumerate(run.trace) if event.kind == "combine" and event.key == "the"]
    combining = [
        layout.steps[at] for at in sorted({box.since for box in layout.boxes if box.kind == "combined"})
    ]
    assert bool(calls) == bool(combining)
    for number, step in enumerate(combining):
        assert calls[number] <= step.event


@given(st.lists(st.integers() | st.floats(allow_nan=False), min_size=1, max_size=30))
def test_a_value_is_whole_or_counted(numbers):
    texts = list(map(repr, numbers))
    shown = " ".join(fitted(texts, len(texts)).lines).split(", ")
    left_out = int(re.search(r"\d+", shown.pop())[0]) if shown[-1].startswith("…") else 0
    assert shown == texts[: len(texts) - left_out]


@pytest.mark.parametrize(
    ("line", "key", "shown"),
    [
        ("It was then that they met The Queen of Hearts again", "the", "… met The Queen of Hearts …"),
        ("2024-01-05,north,1234567.891,widget,7654321.5", "widget", "… widget,7654321.5"),
        ("1,234,567 and 7,654,321 and 1,111,111 fish", ("fish", 3), "… and 1,111,111 fish"),
        ("x" * 99 + "a.b" + "y" * 99, "a.b", "… a.b …"),
        ("short", "other", "short"),
    ],
)
def test_a_line_is_cut_round_the_key_and_between_words(line, key, shown):
    assert said(key_layout(simulate(Job(lambda offset, text: [(key, 1)], total), line), [key]), "input") == [
        shown
    ]


def test_a_mean_shows_its_values_and_enough_digits():
    inputs = ["x 51.50731\nx 51.50733\nx 51.50732\n", "x 51.50734\n"]
    run = simulate(Job(readings, mean, mean_as_one_reading), inputs)
    layout = key_layout(run, "x")
    assert said(layout, "combined")[0].count("51.5073") == 4
    assert said(layout, "result") == ["51.50733 ✗ wrong should be 51.507325"]


def test_long_results_show_the_part_that_differs():
    def stripe(offset, line):
        yield "k", {**{f"word{n}": 0 for n in range(50)}, "zz": 1}

    def merged(key, stripes):
        yield key, {word: sum(each[word] for each in stripes) for word in stripes[0]}

    run = simulate(Job(stripe, merged, lambda key, stripes: [(key, stripes[0])]), "a\nb\n")
    (result,) = said(key_layout(run, "k"), "result")
    assert "zz: 1" in result and "zz: 2" in result


def test_what_cannot_be_judged_is_neither_right_nor_wrong():
    def only_one(key, values):
        (value,) = values
        yield key, value

    layout = key_layout(simulate(Job(words, only_one, total), FABLE), "the")
    assert "cannot tell" in layout.headline and "fails without its combiner" in layout.note
    assert not any(box.mark for box in layout.boxes)


def test_a_result_under_another_key_is_named():
    job = BUGGY.replace(reducer=lambda word, counts: [(word.upper(), sum(counts))])
    layout = key_layout(simulate(job, FABLE, Config(buffer_bytes=192)), "the")
    assert layout.headline.endswith("the result for “THE” is wrong")
    assert (layout.boxes[-1].title, said(layout, "result")) == ("THE", ["3 ✗ wrong should be 6"])


@pytest.mark.parametrize("disk_bytes", [0, 120, 220])
def test_a_stopped_run(disk_bytes):
    run = stopped_run(disk_bytes)
    layout = key_layout(run, "the")
    assert_well_formed(run, layout)
    assert said(layout, "input")[0] == "the cat sat on the mat" and "disk fills" in layout.headline


def test_a_step_stands_at_its_last_call_or_output():
    run = simulate(BUGGY, FABLE, Config(buffer_bytes=192, reducers=2))
    events = [run.trace[step.event] for step in key_layout(run, "cat").steps[1:-1]]
    assert [(event.kind, event.key) for event in events[:-1]] == [("combine", "cat")] * 4
    assert events[-1].record.key == "cat"


def test_a_combine_shows_though_the_disk_refuses_its_spill():
    assert said(key_layout(stopped_run(0), "the"), "combined") == ["[1, 1] → 2"]


def test_a_class_that_emits_at_the_end_of_its_run():
    class Hoarder:
        def setup(self):
            self.totals = {}

        def reduce(self, key, values):
            self.totals[key] = sum(values)

        def cleanup(self):
            yield from self.totals.items()

    run = simulate(Job(words, Hoarder, Hoarder), FABLE)
    layout = key_layout(run, "the")
    assert_well_formed(run, layout)
    assert said(layout, "reduced") == ["[6] → nothing end of run → 6"]
    assert said(layout, "result") == ["6 ✓ right"] and len(layout.arrows) == 3


def test_a_script_has_no_input_lines():
    run = simulate(Job(Command("cat"), Command("cat")), "a\t1\nb\t2\na\t3\n")
    layout = key_layout(run, "a")
    assert_well_formed(run, layout)
    assert said(layout, "input") == ["(line not known)"] and said(layout, "result") == ["3, 1"]


def lost(layout):
    return [box.title for box in layout.boxes if "✗ the answer is lost here" in box.lines]


def test_the_loss_is_marked_and_lingered_on():
    run = simulate(BUGGY, FABLE, Config(buffer_bytes=192))
    layout = key_layout(run, "the")
    assert lost(layout) == ["merge: combined"] and not lost(key_layout(run, "cat"))
    assert layout.steps[4].caption.endswith("turns [2, 3, 1] into 3, and the answer is lost here.")
    assert layout.steps[4].seconds == max(step.seconds for step in layout.steps)


def test_the_loss_is_never_folded_away():
    def capped(key, values):
        yield key, sum(min(value, 100) for value in values)

    inputs = ["a 1\n" * 60] * 6 + ["a 1\n" * 40 + "a 500\n" + "a 1\n" * 20] + ["a 1\n" * 60] * 3
    run = simulate(Job(sales, total, capped), inputs, Config(buffer_bytes=128))
    layout = key_layout(run, "a")
    assert_well_formed(run, layout)
    spill = next(call.spill for call in run.combines if 500 in call.values)
    assert lost(layout) == [f"spill {spill} of map 6: combined"]


def marked(layout):
    """Each input box's lines, with their marked words in capitals."""
    boxes = []
    for box in (box for box in layout.boxes if box.kind == "input"):
        boxes.append(list(box.lines))
        for row, spans in enumerate(box.words):
            for start, stop in spans:
                line = boxes[-1][row]
                boxes[-1][row] = line[:start] + line[start:stop].upper() + line[stop:]
    return boxes


def test_a_line_that_feeds_two_spills_is_cut_between_them():
    assert marked(key_layout(simulate(BUGGY, FABLE, Config(buffer_bytes=192)), "the")) == [
        ["THE cat sat on THE mat"],
        ["THE dog ate THE cat", "THE …"],
        ["… THE dog ran"],
    ]


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.sampled_from(["a", "ab", "a.", "b"]), max_size=6).map(" ".join), max_size=2),
    st.integers(80, 300),
)
def test_each_record_marks_one_word_beside_its_own_spill(lines, buffer):
    run = simulate(Job(words, total, total), "\n".join(["a b a", *lines]), Config(buffer_bytes=buffer))
    in_spills = [len(call.values) for call in run.combines if call.key == "a" and call.phase == "spill"]
    assume(len(in_spills) <= 6)
    assert [" ".join(box).split().count("A") for box in marked(key_layout(run, "a"))] == in_spills


def test_words_are_not_marked_unless_they_match_the_records():
    job = Job(lambda offset, line: [("n", len(word)) for word in line.split()], total, total)
    boxes = marked(key_layout(simulate(job, "one of four or five", Config(buffer_bytes=128)), "n"))
    assert boxes == [
        ["one of four or five", "(4 of its 5 records)"],
        ["one of four or five", "(1 of its 5 records)"],
    ]


@pytest.mark.parametrize("buffer", [1 << 14, 1 << 20])
def test_a_large_story_keeps_counts_and_values_apart(buffer):
    layout = key_layout(simulate(BUGGY, "a a\n" * 2789, Config(buffer_bytes=buffer)), "a")
    captions = [step.caption for step in layout.steps]
    text = " ".join([*captions, *(line for box in layout.boxes for line in box.lines)])
    assert "5578 records" in captions[0] and "5578" in captions[-1] and not re.search(r"\d,\d", text)
    assert re.search(r"turns (\d+) records into one record, whose value is \1\.", captions[1])
