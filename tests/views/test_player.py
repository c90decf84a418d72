import gc
import gzip
import re
import weakref
from base64 import b64decode
from collections import Counter
from dataclasses import replace
from io import BytesIO
from itertools import count
from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from simulator import Command, Config, DiskFull, Job, Player, SimulatorError, increment_counter, simulate
from simulator.views.embedding import pack
from simulator.views.keys import RunKeys
from simulator.views.labels import label
from simulator.views.player import Stop, playback, task_totals
from simulator.views.player.playback import Playback
from tests.recorded import CASES, FABLE, jobs, replay

LESSON = "counting-combiner-three-spills"
SECOND_COMBINE = Stop("combine", key="the", phase="merge")
BUGGY = Job(jobs.words, jobs.total, jobs.count)


@pytest.fixture(params=["record by record", "zoomed out"])
def either_size(request, monkeypatch):
    if request.param == "zoomed out":
        monkeypatch.setattr(playback, "MOST_EVENTS", 0)


@pytest.fixture
def zoomed_out(monkeypatch):
    monkeypatch.setattr(playback, "MOST_EVENTS", 0)


def storyboard(run, **options):
    return Playback(run).storyboard(**options)


def last_counters(view):
    return {counter.name: int(counter.totals[-1].replace(",", "")) for counter in view.counters}


def boxes_at(board, step):
    """What each box holds, by its name."""
    found = {}
    for box in board.boxes:
        if box.since <= step < box.until:
            name = [name for since, name, _ in box.titles if since <= step][-1]
            records = (board.records[chip.record] for chip in box.chips if chip.since <= step < chip.until)
            found[name] = [(board.keys[record.key].label, record.value) for record in records]
    return found


@pytest.mark.parametrize(
    "cases", [CASES[:178:5], pytest.param(CASES[:178], marks=pytest.mark.slow)], ids=["some", "all"]
)
def test_recorded_runs_end_on_their_counters(either_size, monkeypatch, cases):
    monkeypatch.setattr("simulator.views.player.stories.MOST_STORIES", 1)
    for case in cases:
        run = replay(case)
        board = storyboard(run)
        assert last_counters(board) == last_counters(board.cluster) == dict(run.counters), case["name"]


@settings(max_examples=60)
@given(
    text=st.lists(st.sampled_from(["a ", "A ", "b ", "c ", "\n", "x" * 90 + " "]), max_size=50).map("".join),
    combiner=st.sampled_from([None, jobs.count, jobs.at_least_two, jobs.lowercased_total, jobs.each]),
    config=st.builds(
        Config,
        buffer_bytes=st.integers(16, 300),
        sort_factor=st.integers(2, 4),
        reducers=st.integers(0, 3),
        split_bytes=st.integers(30, 400),
        reduce_memory_bytes=st.integers(3, 600),
        api=st.sampled_from(["old", "new"]),
        disk_bytes=st.none() | st.integers(0, 900),
    ),
)
def test_no_record_is_lost_in_any_view(text, combiner, config):
    try:
        run = simulate(Job(jobs.words, jobs.total, combiner), text, config)
    except DiskFull as full:
        run = full.run
    board = storyboard(run)
    assert last_counters(board) == last_counters(board.cluster) == dict(run.counters)
    for box in board.boxes:
        if box.until < len(board.steps) and box.column != "disk":
            assert all(chip.until <= box.until for chip in box.chips)
    for steps in board.steps, board.cluster.steps, *(key.story.steps for key in board.keys if key.story):
        assert [step.event for step in steps] == sorted(step.event for step in steps)
    assert all(task.reached == sorted(task.reached) for task in board.tasks)
    if run.finished:
        chips = [chip for box in board.boxes if box.kind == "result" for chip in box.chips]
        results = [(board.keys[r.key].name, r.value) for r in (board.records[chip.record] for chip in chips)]
        assert [r for r in results if r[1] != "missing"] == [(label(k, 200), label(v)) for k, v in run.output]
    if run.finished and config.reducers:
        wires = board.cluster.wires
        assert sum(wire.size for wire in wires) == run.counters["Reduce shuffle bytes"]
        assert sum(wire.emitted for wire in wires) == run.counters["Map output records"]
        assert sum(sum(key.on_wires) for key in board.keys) <= sum(wire.sent for wire in wires)
    plain = storyboard(run, plain=True).cluster
    words = [step.caption for step in plain.steps[:-1]] + [wire.label for wire in plain.wires]
    words += [f"{p.title} {p.amounts}" for step in plain.steps for parts in step.parts for p in parts]
    assert not re.search(r"(?i)byte|\d B|\bring|spill|buffer|disk", " ".join(words))


def test_the_second_combine_of_lesson_one():
    board = storyboard(replay(LESSON), start=SECOND_COMBINE)
    step, boxes = board.steps[board.start], boxes_at(board, board.start)
    call = board.calls[step.call]
    assert (board.keys[board.follow].label, call.given, call.emitted) == ("the", "[2, 3, 1]", "3")
    assert "3 spills reach the threshold of 3" in step.caption
    assert [dict(boxes[f"spill {spill}"])["the"] for spill in range(3)] == ["2", "3", "1"]
    assert boxes["merging"] == [(key, str(value)) for key, value in replay(LESSON).output]
    assert [board.records[record].combined for record in call.outputs] == [2]


def test_map_tasks_work_side_by_side():
    run = simulate(BUGGY, [FABLE] * 3, Config(buffer_bytes=192, reducers=2))
    cluster = storyboard(run).cluster
    for step in cluster.steps[1:]:
        assert step.parts[0] == [replace(part, records=ANY) for part in step.parts[2]]
    assert [step.title for step in cluster.steps[-4:]] == [
        "Combine again",
        "Shuffle",
        "Reduce",
        "Wrong answer",
    ]
    assert "24 records" in cluster.steps[-3].caption and "51 would without" in cluster.steps[-3].caption


@pytest.mark.parametrize(
    ("job", "inputs", "options", "view"),
    [
        (BUGGY, FABLE, {}, "task"),
        (BUGGY, FABLE * 20, {}, "key"),
        (BUGGY, FABLE * 20, {"start": 5}, "task"),
        (BUGGY, FABLE * 20, {"predict": Stop("merge")}, "task"),
        (BUGGY, FABLE, {"view": "cluster"}, "cluster"),
        (Job(jobs.words, jobs.total, jobs.total), [FABLE] * 2, {}, "cluster"),
        (Job(jobs.words, jobs.total, jobs.total), [FABLE] * 2, {"follow": "cat"}, "key"),
    ],
)
def test_a_run_opens_in_the_view_that_suits_it(job, inputs, options, view):
    assert storyboard(simulate(job, inputs, Config(buffer_bytes=192)), **options).view == view


def test_what_a_cleanup_emits_belongs_to_no_one_key(either_size):
    class HoldsBack:
        def setup(self):
            self.totals = {}

        def reduce(self, key, values):
            self.totals[key] = sum(values)
            return ()

        def cleanup(self):
            yield from self.totals.items()

    run = simulate(Job(jobs.words, HoldsBack, HoldsBack), FABLE, Config(buffer_bytes=192))
    board = storyboard(run)
    assert last_counters(board) == last_counters(board.cluster) == dict(run.counters)
    assert board.steps[-1].tone == "right"
    if not board.zoomed_out:
        assert boxes_at(board, len(board.steps) - 1)["output"] == [(k, str(v)) for k, v in run.output]
        assert any("the combiner's cleanup() runs, and emits 5 records" in s.caption for s in board.steps)


def test_a_script_is_not_said_to_have_a_cleanup():
    script = Command("awk '{for (i = 1; i <= NF; i++) print $i \"\\t1\"}'")
    board = storyboard(simulate(Job(script, Command("wc -l")), FABLE))
    said = " ".join(step.caption for step in board.steps)
    assert "cleanup" not in said and "The script has been given all of its lines" in said
    assert all(record.line is None for record in board.records)


def test_a_job_that_does_not_repeat_itself_is_not_judged(either_size):
    numbers = (number for number in count())  # A generator cannot be copied, so it runs on.
    job = Job(lambda offset, line: [("a", next(numbers))], jobs.total, jobs.total)
    assert storyboard(simulate(job, FABLE)).steps[-1].title == "Cannot tell"


def test_a_wrong_result_is_given_enough_digits_to_differ():
    def mean(key, values):
        yield key, sum(values) / len(values)

    job = Job(lambda offset, line: [("a", float(line))], mean, mean)
    board = storyboard(simulate(job, ["51.50731\n51.50733\n51.50732", "51.50734"]))
    (result,) = (record for record in board.records if record.wrong)
    assert result.value != result.wrong.removeprefix("should be ")


def test_the_ring_reaches_its_soft_limit():
    board = storyboard(replay(LESSON), start=Stop("spill"))
    ring = board.steps[board.start].ring
    assert (ring.data, ring.metadata, ring.held) == (47, 96, "143 B")
    assert ring.data + ring.metadata < board.buffer.soft_limit <= ring.data + ring.metadata + ring.next_slot


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("counting-combiner-two-spills", "2 spills are under the threshold of 3"),
        ("counting-combiner-one-spill", "A single spill needs no merge"),
        ("multi-pass-merge", "At most 3 files are merged at once"),
        ("oversize-record", "combiner does not see it"),
        ("multi-pass-merge", "next record does not fit"),
        ("reduce-side-old-api", "Under the old API, the combiner also runs"),
        ("reduce-side-new-api", "Under the new API a reducer never runs the combiner"),
        ("map-only", "no reducers, "),
        (LESSON, "“the” gives 3, but 6 without the combiner"),
    ],
)
def test_captions_say_why(either_size, name, words):
    assert any(words in step.caption for step in storyboard(replay(name)).steps)


def test_a_missing_key_is_a_wrong_result():
    board = storyboard(replay("filtering-combiner"))
    wrong = {board.keys[r.key].label: (r.value, r.wrong) for r in board.records if r.wrong}
    assert wrong["dog"] == ("missing", "should be 2")


def test_a_job_that_needs_its_combiner_is_told_so(either_size):
    def only(key, values):
        (value,) = values
        yield key, value

    board = storyboard(simulate(Job(jobs.words, only, jobs.total), FABLE))
    assert "fails without its combiner" in board.steps[-1].caption


def test_user_counters_move_at_either_size(either_size):
    def counted(function, name):
        def call(key, value):
            increment_counter(name, 2)
            return function(key, value)

        return call

    job = Job(counted(jobs.words, "m"), counted(jobs.total, "r"), counted(jobs.total, "c"))
    run = simulate(job, FABLE, Config(buffer_bytes=192))
    assert last_counters(storyboard(run)) == dict(run.counters)


def test_results_of_any_type_are_drawn(either_size):
    def odd(key, values):
        yield [key], {"values": values, "big": 10**5000}

    assert Player(simulate(Job(jobs.words, odd, jobs.total), FABLE), follow=[["the"]]).still()


def test_zoomed_out_each_spill_has_totals_for_the_followed_keys(zoomed_out):
    board = storyboard(replay(LESSON), follow=["ran", "the"])
    assert [(bar.records, bar.written) for bar in board.bars] == [(6, 5), (6, 4), (5, 4)]
    assert [bar.by_key[:2] for bar in board.bars] == [[0, 2], [0, 3], [2, 1]]
    assert board.tables[-1].rows[:2] == [("2", "1", "should be 2"), ("6", "3", "should be 6")]


def test_with_very_many_spills_they_share_bars_and_that_is_said(zoomed_out, monkeypatch):
    monkeypatch.setattr(task_totals, "MOST_BARS", 5)
    monkeypatch.setattr(task_totals, "MOST_STEPS_OF_A_KIND", 2)
    run = replay("multi-pass-merge")
    board = storyboard(run)
    assert len(board.bars) == 4
    assert sum(bar.records for bar in board.bars) == run.counters["Map output records"]
    assert {"Each bar is up to 3 spills.", "Not every merge and fetch has a step."} < set(board.notes)
    assert last_counters(board) == dict(run.counters)


def test_huge_lines_and_values_are_shortened():
    def huge(offset, line):
        yield line, list(range(50_000))

    board = storyboard(simulate(Job(huge, jobs.each, jobs.each), "long " * 200_000))
    assert len(gzip.decompress(pack(board))) < 100_000
    assert "…" in board.records[0].value and len(board.records[0].whole) > 1000


@pytest.mark.parametrize(
    ("name", "stop", "answer"),
    [
        (LESSON, SECOND_COMBINE, "3"),
        (LESSON, Stop("combine", key="the", spill=0), "2"),
        (LESSON, Stop("spill", spill=1), "4"),
        (LESSON, Stop("merge"), "yes"),
        ("counting-combiner-two-spills", Stop("merge"), "no"),
        ("counting-combiner-one-spill", Stop("merge"), "no"),
        ("mean-of-means", Stop("reduce"), "6.25"),
        ("filtering-combiner", Stop("combine", key="cat"), "nothing"),
        ("key-changing-combiner", Stop("combine", key="The"), "(the, 1)"),
    ],
)
def test_a_stop_takes_its_answer_from_the_trace(name, stop, answer):
    board = storyboard(replay(name), predict=[stop], start="end")
    assert [question.answer for question in board.questions] == [answer]


def test_the_still_goes_no_further_than_an_open_question():
    run = replay(LESSON)
    asking = Player(run, predict=Stop("merge"), start="end").still()
    assert asking == Player(run, view="key", start=3).still() != Player(run, view="key", start=4).still()
    assert "spill 2" in storyboard(run, view="key").view_steps[3].caption


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"follow": "teh"}, "key 'teh'.*'the'"),
        ({"view": "keys"}, 'Make it "cluster", "task" or "key"'),
        ({"view": "key", "plain": True}, "Only the cluster"),
        ({"follow": ["the"] * 9}, "room for 8"),
        ({"start": 1000}, "start is 1000.*0 to 68"),
        ({"start": "last"}, 'Make it "end"'),
        ({"predict": "combine"}, "Make it a list such as"),
        ({"predict": [Stop("combine", phase="shuffle")]}, "Nothing in this run fits Stop"),
    ],
)
def test_a_bad_option_names_its_fix(options, words):
    with pytest.raises(SimulatorError, match=words):
        Player(replay(LESSON), **options)


def test_what_cannot_be_played_is_refused(zoomed_out):
    for attempt, words in [
        (lambda: Player(BUGGY), "needs a run"),
        (lambda: Player(replay(LESSON, trace=False)), "trace=False"),
        (lambda: Player(replay(LESSON), predict=SECOND_COMBINE), "too large"),
        (lambda: Stop("sort"), "Use one of"),
    ]:
        with pytest.raises(SimulatorError, match=words):
            attempt()


def test_show_keeps_the_followed_key_where_it_can():
    def followed():
        return player.storyboard.keys[player.storyboard.follow].label

    player = Player(replay("counting-combiner-one-spill"), follow="dog")
    player.show(replay(LESSON))
    assert followed() == "dog"
    player.show(simulate(BUGGY, "a b b"))
    assert followed() == "b"


def test_a_run_displays_as_html_with_a_small_still():
    data = replay(LESSON)._repr_mimebundle_()
    png = b64decode(data["image/png"])
    assert set(data) == {"text/plain", "text/html", "image/png"}
    assert len(png) < 60_000
    assert len(Counter(Image.open(BytesIO(png)).tobytes())) > 20


@pytest.mark.parametrize("shown", [lambda run: run, Player])
def test_a_displayed_run_that_nobody_holds_is_freed(shown):
    run = simulate(BUGGY, FABLE)
    shown(run)._repr_mimebundle_()
    held = weakref.ref(run)
    del run
    gc.collect()
    assert held() is None


def test_a_key_keeps_its_colour_when_settings_change():
    one, other = RunKeys(replay(LESSON)).colours, RunKeys(replay("counting-reducer-alone")).colours
    keys = set(FABLE.split())
    assert all(one[key] == other[key] for key in keys)
    assert len({one[key] for key in keys}) == len(keys)


@given(st.recursive(st.text() | st.floats() | st.integers() | st.none(), lambda part: st.lists(part)))
def test_a_label_is_short_and_visible(item):
    text = label(item)
    assert 0 < len(text.strip()) <= 16
    assert "\n" not in text
