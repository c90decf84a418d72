"""Which keys the player offers, and that each has its story."""

import pytest

from simulator import Config, Job, simulate
from simulator.teaching.examples import FABLE, total, words
from simulator.views.embedding import pack
from simulator.views.key.layout import key_layout
from simulator.views.player import playback, stories
from tests.recorded import NAMED, replay
from tests.views.shown import BUGGY


def offered(run, **options):
    board = playback.Playback(run).storyboard(**options)
    return {board.keys[number].name: board.keys[number].story for number in board.menu}


def test_each_of_a_thousand_keys_has_a_small_story():
    text = "".join(f"w{n} w{n + 500} w{n % 7}\n" for n in range(500))
    told = offered(run := simulate(BUGGY, text, Config(buffer_bytes=4096)))
    assert {key: story.boxes[-1].lines[0].split()[0] for key, story in told.items()} == {
        key: str(value) for key, value in run.output
    }
    assert len(told) == 1000 and len(pack(told)) < 100_000


@pytest.mark.parametrize("case", list(NAMED)[::3])
def test_a_story_told_among_others_is_the_same_as_alone(case):
    run = replay(case)
    keys = list(run.trace.key_counts())[:20]
    assert run.trace.stories(keys) == list(map(run.trace.story, keys))


def test_past_the_limit_only_keys_with_a_story_are_offered(monkeypatch):
    monkeypatch.setattr(stories, "MOST_STORIES", 3)
    told = offered(simulate(BUGGY, FABLE), follow="mat")
    assert set(told) == {"mat", "the", "cat"} and all(told.values())


@pytest.mark.parametrize(("most_keys", "expected"), [(1000, 8), (5, 2)])
def test_zoomed_out_only_a_run_of_many_keys_offers_fewer(monkeypatch, most_keys, expected):
    monkeypatch.setattr(playback, "MOST_EVENTS", 0)
    monkeypatch.setattr(stories, "MOST_STORY_RECORDS", 0)
    monkeypatch.setattr(stories, "MOST_STORIES", most_keys)
    told = offered(simulate(BUGGY, FABLE), follow=["mat", "dog"])
    assert len(told) == expected and all(told.values())


def test_a_result_under_a_new_key_has_a_story():
    run = simulate(Job(words, lambda word, counts: total(word.upper(), counts)), FABLE)
    assert offered(run)["THE"] == key_layout(run, "THE")


def test_a_loss_that_was_not_looked_for_says_how_to_see_it(monkeypatch):
    monkeypatch.setattr(stories, "LOSS_SEARCH_RECORDS", 0)
    told = offered(simulate(BUGGY, FABLE, Config(buffer_bytes=192)))
    assert "lost here" in told["the"].steps[-3].caption and "follow=" not in told["the"].steps[-1].caption
    assert "follow=" in told["ran"].steps[-1].caption
