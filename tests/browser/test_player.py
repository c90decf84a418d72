"""The exported player, in Chromium. The notebook's is in test_player_in_jupyterlab.py."""

import pytest
from playwright.sync_api import expect

from simulator import Config, DiskFull, Job, increment_counter, simulate
from simulator.teaching import examples
from simulator.views.player import Stop
from simulator.views.player.display import SCRIPT
from simulator.views.player.playback import Playback
from tests.browser.layout import faults
from tests.recorded import FABLE, jobs, replay

LESSON = "counting-combiner-three-spills"
SECOND_COMBINE = Stop("combine", key="the", phase="merge")
VIEWS = "cluster", "task", "key"
NOTEBOOK = 850, 588
"""A player's size in JupyterLab at 1280x720, with the file browser open."""
ODD_KEYS = ["</script>", "<b>x", "$a_b$", "😀", "", "k" * 500, '"><img src=x onerror=alert(1)>']


def step(page):
    return int(page.get_attribute(".clp-player", "data-step"))


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def counters(page):
    page.click(".clp-do-counters")
    names, totals = (texts(page, f".clp-all-counters .clp-counter-{part}") for part in ("name", "total"))
    return {name: int(total.replace(",", "")) for name, total in zip(names, totals)}


def large_run():
    text = "".join(f"the w{number % 500} w{number % 7}\n" for number in range(6000))
    return simulate(Job(jobs.words, jobs.total, jobs.count), text, Config(buffer_bytes=4096, reducers=2))


@pytest.mark.parametrize("name", [LESSON, "three-reducers"])
@pytest.mark.parametrize("view", VIEWS)
def test_stepping_back_restores_the_very_same_picture(show, name, view):
    page = show(replay(name), view=view)
    walk = """([key, times]) => Array.from({ length: times + 1 }, (_, presses) => {
      const player = document.querySelector(".clp-player");
      if (presses) player.dispatchEvent(new KeyboardEvent("keydown", { key }));
      const copy = player.cloneNode(true);
      copy.querySelector(".clp-flights").remove();
      return copy.innerHTML;
    })"""
    last = int(page.get_attribute(".clp-slider", "max"))
    forwards, backwards = (page.evaluate(walk, [key, last]) for key in ("ArrowRight", "ArrowLeft"))
    assert len(set(forwards)) == last + 1
    assert forwards == backwards[::-1]


@pytest.mark.parametrize("name", [LESSON, "reduce-side-old-api", "map-only", "empty-input", None])
def test_the_counters_at_the_last_step_are_the_runs(show, name):
    run = replay(name) if name else large_run()
    page = show(run)
    page.keyboard.press("End")
    for view in "12":
        page.keyboard.press(view)
        assert counters(page) == dict(run.counters)
        page.keyboard.press("Escape")


def test_a_stateful_mapper_and_its_counters(show):
    class Tally:
        seen = 0

        def map(self, offset, line):
            increment_counter("<i>lines")
            self.seen += 1
            return ()

        def cleanup(self):
            yield "lines", self.seen

    run = simulate(Job(Tally, jobs.total), FABLE)
    page = show(run, start="end")
    assert counters(page) == dict(run.counters)


@pytest.mark.parametrize(
    ("size", "code"), [((390, 720), True), ((700, 556), False), (NOTEBOOK, True), ((1280, 720), True)]
)
def test_lesson_one_is_drawn_whole_and_legible_at_every_step(show, size, code):
    page = show(replay(LESSON), size=size, code=code)
    assert faults(page, range(69), also=".clp-more") == []


def test_lesson_one_lingers_on_its_point_and_makes_it_within_45_seconds(show):
    page = show(replay(LESSON))
    waits = page.evaluate("""() => {
      const [waits, due] = [[], []];
      window.setTimeout = (next, wait) => (waits.push(wait), due.push(next));
      document.querySelector(".clp-do-play").click();
      while (due.length) due.pop()();
      return waits;
    }""")
    assert texts(page, ".clp-title") == ["Wrong answer"]
    assert sum(waits) < 45_000
    assert waits.index(max(waits)) + 1 == step(show(replay(LESSON), start=SECOND_COMBINE))


def test_a_change_of_view_keeps_the_moment_and_the_key(show):
    page = show(replay(LESSON), start=SECOND_COMBINE, follow="ran")
    here = step(page)
    page.keyboard.press("1")
    assert texts(page, ".clp-title") == ["Combine again"]
    page.get_by_label("Key view").click()
    assert "ran" in page.inner_text(".clp-story")
    page.keyboard.press("2")
    assert step(page) == here
    for key in "1", "ArrowRight", "2":
        page.keyboard.press(key)
    assert page.input_value(".clp-tasks") == "1"


def test_a_click_on_a_machine_opens_its_task_where_every_file_can_be_reached(show):
    run = simulate(Job(jobs.words, jobs.total), [FABLE, FABLE * 8], Config(buffer_bytes=128, sort_factor=99))
    page = show(run, start="end")
    page.get_by_role("button", name="map 1").click()
    assert page.get_attribute(".clp-player", "data-view") == "task"
    files = set(texts(page, ".clp-column-disk .clp-box-title"))
    for more in page.locator(".clp-column-disk .clp-content > .clp-more").all():
        more.click()
        files |= set(texts(page, ".clp-details .clp-box-title"))
        page.keyboard.press("Escape")
    assert len(files) == len(run.spills[1]) + 1 > 20


def test_values_that_are_left_out_are_one_click_away(show):
    prices = list(range(300, 340))
    job = Job(lambda offset, line: [("a", price) for price in prices], jobs.total)
    run = simulate(job, "x")
    given = run.trace[Stop("reduce").find(run)].values
    page = show(run, start=Stop("reduce"))
    assert texts(page, ".clp-call-text")[0].endswith(f"{given[6]}, … 33 more] → {sum(prices)}")
    page.click(".clp-card")
    assert texts(page, ".clp-told") == [f"{given} → {sum(prices)}"]
    page = show(run, predict=Stop("reduce"))
    page.keyboard.press("End")
    assert texts(page, ".clp-call-text") == [f"{given} → ?"]


def test_keys_go_to_the_player_after_a_click_on_a_control(show):
    page = show(replay(LESSON), start=5)
    page.focus(".clp-follow")
    page.keyboard.press("ArrowLeft")
    assert (step(page), page.input_value(".clp-follow")) == (4, "0")
    page.get_by_label("Full screen").click()
    page.wait_for_selector(".clp-player:fullscreen")
    page.keyboard.press(" ")
    assert page.get_by_label("Pause").is_visible() and page.is_visible(".clp-player:fullscreen")


def test_records_travel_unless_motion_is_reduced(show):
    page = show(replay(LESSON), start=2)
    moving = """() => {
      document.querySelector(".clp-do-next").click();
      return document.getAnimations().length;
    }"""
    assert page.evaluate(moving) > 0
    page.emulate_media(reduced_motion="reduce")
    assert page.evaluate(moving) == 0


def test_the_followed_key_and_the_wrong_results_stand_out(show):
    page = show(replay(LESSON), start="end")
    assert texts(page, ".clp-chip.clp-lit") == ["the2", "the3", "the1", "the3", "the3", "the3"]
    assert texts(page, ".clp-chip.clp-wrong") == ["ran1", "the3"]
    assert texts(page, ".clp-verdict") == ["✗ should be 2", "✗ should be 6"]


def test_a_click_follows_a_key_and_shows_the_call_that_made_the_chip(show):
    page = show(replay(LESSON), start="end")
    page.locator(".clp-chip", has_text="ran1").first.click()
    assert texts(page, ".clp-told") == ["[2] → 1"]
    assert texts(page, ".clp-line.clp-lit") == ["the cat ran the dog ran"]
    assert texts(page, ".clp-chip.clp-lit") == ["ran2", "ran1", "ran1", "ran1"]


def test_lineage_crosses_a_change_of_key(show):
    page = show(replay("key-changing-combiner"), follow="The", start="end", view="task")
    assert set(texts(page, ".clp-chip.clp-lit .clp-key")) - {"The"} == {"the"}


def test_the_keyboard_reaches_the_second_combine(show):
    page = show(replay(LESSON))
    page.keyboard.press("s")
    assert "soft limit" in page.get_by_role("status").text_content()
    for _ in range(4):
        page.keyboard.press("c")
    assert "[2, 3, 1] gives 3" in page.get_by_role("status").text_content()
    assert texts(page, ".clp-moved .clp-counter-name") == ["Combine input records", "Combine output records"]
    here = step(page)
    for key, move in ("PageDown", 1), ("PageUp", 0), ("Home", -here):
        page.keyboard.press(key)
        assert step(page) == here + move


def test_it_plays_to_the_end_and_stops(show):
    page = show(replay(LESSON), start=-8)
    page.select_option(".clp-speed", "16")
    page.get_by_label("Play", exact=True).click()
    page.wait_for_selector("[data-tone=wrong] >> text=Wrong answer")
    assert page.get_by_label("Play", exact=True).is_visible()


@pytest.mark.parametrize(("guess", "reply"), [("3", "✓ Right: 3."), ("6", "Not quite: the answer is 3.")])
def test_a_prediction_stops_the_player_until_it_is_answered(show, guess, reply):
    page = show(replay(LESSON), predict=[SECOND_COMBINE])
    page.keyboard.press("End")
    assert texts(page, ".clp-call-text") == ["[2, 3, 1] → ?"]
    assert texts(page, ".clp-verdict") == []
    assert page.locator(".clp-mark").count() == 3
    page.keyboard.type(guess)
    page.set_viewport_size({"width": 500, "height": 800})
    page.keyboard.press("Enter")
    assert texts(page, ".clp-reply") == [reply]
    assert texts(page, ".clp-call-text") == ["[2, 3, 1] → 3"]
    page.keyboard.press("End")
    assert len(texts(page, ".clp-verdict")) == 2


@pytest.mark.parametrize("view", VIEWS)
def test_a_held_key_stops_at_a_question_and_no_view_goes_past_it(show, view):
    page = show(replay(LESSON), predict=[SECOND_COMBINE], view=view)
    for _ in range(60):
        page.keyboard.down("ArrowRight")
    page.keyboard.up("ArrowRight")
    for other in VIEWS:
        page.click(f".clp-do-{other}")
        assert texts(page, ".clp-title") == ["Predict"]
        assert "1] → 3" not in page.inner_text(".clp-player").replace("[1, 1, 1] → 3", "")


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        (3, ["3", "3.0", " [3] ", '("the", 3)', "the: 3", "3."], ["4", "(cat, 3)", "3, 3", "3.001", "three"]),
        (400_000, ["400,000", "400 000", "400_000", "4e5"], ["400003", "400", "400,001"]),
        (10 / 3, ["3.333", "3.33", "3.3333…", "3,333"], ["3", "3.334", "33.3"]),
        (-2 / 3, ["-0.667", "−0.666", "-.6667"], ["0.667", "-0.7"]),
        ((100, 200), ["100,200", "(100, 200)", "the, (100, 200)"], ["100200", "200, 100"]),
        (2**60, [str(2**60)], [str(2**60 + 1)]),
    ],
)
def test_a_guess_is_read_as_people_write_it(browser, value, right, wrong):
    run = simulate(Job(jobs.words, lambda key, values: [(key, value)]), "the")
    (question,) = Playback(run).storyboard(predict=Stop("reduce")).questions
    with browser.new_page() as page:
        marking = (
            f"([guesses, accepted]) => {{ {SCRIPT}; return guesses.filter((g) => isRight(g, accepted)) }}"
        )
        assert page.evaluate(marking, [right + wrong, question.accepted]) == right


@pytest.mark.parametrize("repeats", [3, 3000])
def test_odd_keys_stay_text(show, repeats):
    text = "".join(f"{key}\n" for key in ODD_KEYS) * repeats
    page = show(simulate(Job(jobs.lines, jobs.total, jobs.count), text, Config(buffer_bytes=700)))
    page.keyboard.press("2")
    page.keyboard.press("End")
    labels = {"</script>", "<b>x", "$a_b$", "😀", '""', "k" * 15 + "…kkkk"}
    assert labels < set(texts(page, ".clp-follow option"))
    for label in labels:
        page.select_option(".clp-follow", label=label)
        assert set(texts(page, ".clp-chip.clp-lit .clp-key")) == {label}
    assert page.locator(".clp-player :is(img, script, .clp-key *)").count() == 0


def test_a_large_run_has_a_bar_for_each_spill_and_says_what_is_left_out(show):
    run = large_run()
    page = show(run, follow=["w499"], start="end", view="task")
    assert f"60 of {len(run.spills[0])} bars drawn" in page.text_content(".clp-chart")
    assert "only 8 of 501 keys" in page.text_content(".clp-notes")
    assert texts(page, ".clp-totals .clp-key")[:2] == ["w499", "the"]
    page.locator(".clp-bar").last.click()
    assert "The input ends" in page.get_by_role("status").text_content()


def test_the_code_is_lit_above_its_arguments_and_waits_to_be_asked_for_on_a_phone(show):
    run = simulate(Job(examples.words, examples.total, examples.count), FABLE, Config(buffer_bytes=192))
    page = show(run, size=(1280, 720), start=SECOND_COMBINE, code=True)
    for view in "23":
        page.keyboard.press(view)
        assert texts(page, ".clp-emits") == ["    yield key, len(values)"]
        assert texts(page, ".clp-emits + * > .clp-argument") == ["key = 'the'", "values = [2, 3, 1]"]
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".clp-code")).to_be_hidden()
    for shown in True, False:
        page.keyboard.press("v")
        assert page.is_visible(".clp-emits") == shown
    assert not show(run, size=(1280, 720)).is_visible(".clp-code, .clp-do-code")


def mean_by_a_long_way(key, values):
    total = 0
    number = 0
    for value in values:
        total += value
        number += 1
    yield key, total / number


def many_readings():
    text = "".join(f"{'abcd'[n % 4]}\t{n * 37 % 301 / 10}\n" for n in range(600))
    job = Job(jobs.readings, mean_by_a_long_way, mean_by_a_long_way)
    return simulate(job, text, Config(buffer_bytes=1024))


@pytest.mark.parametrize("view", VIEWS)
def test_a_wrong_answer_shows_the_line_that_made_it(show, view):
    lesson = simulate(Job(examples.words, examples.total, examples.count), FABLE, Config(buffer_bytes=192))
    for run, line in (lesson, "yield key, len(values)"), (many_readings(), "yield key, total / number"):
        page = show(run, size=NOTEBOOK, view=view, start="end", code=True)
        expect(page.locator(".clp-emits")).to_have_text(line)
        expect(page.locator(".clp-emits")).to_be_in_viewport(ratio=1)
        assert faults(page, [len(run.trace)]) == []


def test_a_long_story_folds_its_boxes_and_a_tap_opens_one_in_sight(show):
    page = show(many_readings(), size=(390, 600), view="key", start="end")
    assert faults(page, [99]) == []
    page.set_viewport_size({"width": 390, "height": 300})
    page.add_style_tag(content=".clp-frame { min-height: 600px }")
    page.locator(".clp-story-box", has_text="[…] →").first.click()
    expect(page.locator(".clp-details")).to_be_in_viewport(ratio=0.99)


def test_a_click_on_the_arguments_shows_all_the_values(show):
    def first_twelve(key, values):
        yield key, sum(values[:12])

    page = show(simulate(Job(jobs.words, jobs.total, first_twelve), "a " * 20), start="end", code=True)
    page.get_by_role("button", name="1, … 13 more]").click()
    assert texts(page, ".clp-told") == [f"{[1] * 20} → 12"]


@pytest.mark.parametrize("view", VIEWS)
def test_the_reply_is_about_the_questions_key_and_not_the_followed_one(show, view):
    page = show(replay(LESSON), predict=Stop("reduce", key="ran"), follow="the", view=view)
    page.keyboard.press("End")
    page.keyboard.type("1\n")
    said = page.get_by_role("status").text_content()
    assert said.startswith("✓ Right: 1.") and "“ran”" in said and "“the”" not in said
    assert texts(page, ".clp-call") == ["ran[1] → 1"]


def test_the_cluster_shows_wrong_results_first(show):
    text = FABLE + "a big dog and a big cat\n"
    run = simulate(Job(jobs.words, jobs.total, jobs.count), text, Config(buffer_bytes=192, reducers=3))
    page = show(run, size=NOTEBOOK, view="cluster", start="end", code=True)
    assert len(run.wrong) == 3
    assert set(texts(page, "[data-part=reduce] .clp-wrong .clp-key")) == {key for key, *_ in run.wrong}


def test_source_stays_text_and_no_line_is_lit_at_a_question(show):
    def reducer(key, values):
        yield key, "</script><b>$x$"

    page = show(simulate(Job(jobs.words, reducer), "a"), predict=Stop("reduce"), code=True)
    page.keyboard.press("End")
    assert (texts(page, ".clp-emits"), texts(page, ".clp-argument")) == ([], ["key = 'a'", "values = [1]"])
    page.keyboard.press("Enter")
    assert texts(page, ".clp-emits") == ['    yield key, "</script><b>$x$"']


def test_space_does_not_answer_a_question(show):
    page = show(replay(LESSON), predict=Stop("merge"))
    for key in "End", " ", " ":
        page.keyboard.press(key)
    assert texts(page, ".clp-title") == ["Predict"]
    for key in "Tab", " ":
        page.keyboard.press(key)
    assert texts(page, ".clp-reply") == ["✓ Right: yes."]


def test_the_cluster_asks_at_the_stage_before_the_answer_in_its_own_order(show):
    run = simulate(Job(jobs.words, jobs.total, jobs.count), [FABLE] * 2, Config(buffer_bytes=192))
    page = show(run, view="cluster", predict=[Stop("merge", task=0), Stop("spill", task=1)])
    for asked, then in ("Spill 0", "Spill"), ("Map task 0", "Combine again"):
        page.locator(".clp-player").press("End")
        assert page.get_by_role("status").text_content().startswith(asked)
        assert texts(page, ".clp-machine .clp-chip")
        page.get_by_role("button", name="Reveal").click()
        assert texts(page, ".clp-title") == [then]


def test_the_cluster_shows_what_each_mapper_has_emitted(show):
    page = show(simulate(Job(jobs.words, jobs.total), ["a b", "c"]), view="cluster", start=1)
    assert texts(page, ".clp-part.clp-active .clp-chip") == ["a1", "b1", "c1"]


@pytest.mark.parametrize("ring", [False, True])
def test_the_equator_and_the_metadata_are_shown_only_on_request(show, ring):
    seen = show(replay(LESSON), start=5, ring=ring).inner_text(".clp-player")
    assert ("equator" in seen, "metadata" in seen, "80%" in seen) == (ring, ring, True)


def test_a_phone_has_the_picture_first_and_a_few_controls_that_a_finger_can_hit(show):
    page = show(replay(LESSON), size=(390, 720), code=True)
    in_sight = page.locator(".clp-player :is(button, select):visible")
    names = [control.get_attribute("aria-label") for control in in_sight.all()]
    assert names == ["Step back", "Play", "Step forward", "More controls"]
    for control in in_sight.all():
        expect(control).to_be_in_viewport(ratio=1)
    assert page.locator(".clp-picture").bounding_box()["y"] < 10
    page.get_by_label("More controls").click()
    expect(page.get_by_label("Key view")).to_be_visible()
    boxes = [
        control.bounding_box() for control in page.locator(".clp-toolbar :is(button, select):visible").all()
    ]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44


def test_a_full_disk_plays_up_to_the_failure(show):
    with pytest.raises(DiskFull) as full:
        simulate(Job(jobs.words, jobs.total), FABLE, Config(buffer_bytes=192, disk_bytes=100))
    page = show(full.value.run, start="end")
    assert texts(page, ".clp-title") == ["Disk full"]
    assert counters(page) == dict(full.value.run.counters)
