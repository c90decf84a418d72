"""A verdict shows its first case in the player, which marks where that run and the plain run differ."""

import random

import pytest

from simulator import Command, Config, Job, Lab, check_job
from simulator.teaching.examples import FABLE, count, sales, total, words
from simulator.views.player.playback import Playback

SALES = "tea 3\njam 4\ntea 9\nbun 2\njam 5\ntea 1\n"
title_of = {}


class SkipsItsFirstLine:
    is_first = True

    def map(self, offset, line):
        if not self.is_first:
            yield from sales(offset, line)
        self.is_first = False


class BestSeller:
    best = 0, ""

    def reduce(self, item, amounts):
        self.best = max(self.best, (sum(amounts), item))

    def cleanup(self):
        yield "best", self.best[1]


def note_titles(offset, line):
    kind, song, detail = line.split()
    if kind == "title":
        title_of[song] = detail
    else:
        yield song, 1


def story_of(run):
    board = Playback(run).storyboard(view="key", start="end")
    return board.keys[board.follow].story


CASES = {
    "repeats": (Job(lambda _, line: [(line, random.random())], total), SALES, 1, "in another run"),
    "shared state": (
        Job(note_titles, lambda song, plays: [(title_of.get(song, "?"), sum(plays))]),
        "title 7 Anthem\nplay 7 ada\n",
        1,
        "title_of is empty. From the same records, the reducer emits (?, 1), but (Anthem, 1)",
    ),
    "splits": (Job(SkipsItsFirstLine, total), f"item amount\n{SALES}", 1, "”. The line gives nothing, but ("),
    "value order": (
        Job(sales, lambda item, amounts: [(item, amounts[0])]),
        SALES,
        1,
        "may as well come as [",
    ),
    "reducers": (Job(sales, BestSeller), SALES, 2, "”; reducer 1 gets “"),
    "combiner": (Job(words, total, count), FABLE, 1, "the answer is lost here"),
}


@pytest.mark.parametrize("aspect", CASES)
def test_each_aspects_case_follows_a_wrong_key_and_marks_one_step(aspect):
    job, text, reducers, said = CASES[aspect]
    verdict = check_job(job, text, config=Config(reducers=reducers))
    assert verdict.findings[0].aspect == aspect and "<script>" in verdict._repr_html_()
    *steps, end = story_of(verdict.counterexample.run).steps
    (marked,) = (step for step in steps if step.tone == "wrong")
    assert said in marked.caption and end.tone == "wrong"


def test_a_fault_of_order_shows_the_two_orders_with_several_reducers_too():
    job, text, _, said = CASES["value order"]
    config = Config(reducers=4, buffer_bytes=16)
    assert said in story_of(check_job(job, text, config=config).counterexample.run).steps[-2].caption


def test_a_case_that_stops_is_shown_by_its_plain_run():
    job = Job(note_titles, lambda song, plays: [(title_of[song], sum(plays))])
    shown = check_job(job, "title 7 Anthem\nplay 7 ada\n")._repr_html_()
    assert "<script>" in shown and "runs if all the tasks were one program" in shown and "KeyError" in shown


def test_a_scripts_case_shows_where_the_split_starts():
    job = Job(Command("sed 1d"), Command("cat"))
    (marked,) = (
        step for step in story_of(check_job(job, SALES).counterexample.run).steps[:-1] if step.tone == "wrong"
    )
    assert "Map task 1 starts at “" in marked.caption and "The mappers emit nothing, but (" in marked.caption


def test_the_page_holds_the_picture_and_the_users_text_stays_text(tmp_path):
    check_job(Job(SkipsItsFirstLine, total), "h 0\n<b> 1\n<b> 2\n<b> 3\n").to_html(tmp_path / "verdict.html")
    page = (tmp_path / "verdict.html").read_text("utf-8")
    assert page.count("<script>") == 1 and "&lt;b&gt; " in page and "<b> " not in page


def test_the_labs_player_shows_the_key_that_its_sentence_names():
    lab = Lab(Job(SkipsItsFirstLine, total), f"item amount\n{SALES}", Config(split_bytes=20))
    assert "differs from a plain run" in lab.sentence and story_of(lab.run).steps[-1].tone == "wrong"
