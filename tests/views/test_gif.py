from io import BytesIO

import pytest
from PIL import Image, ImageSequence

from simulator import Config, Job, LimitExceeded, SimulatorError, Stop, lineage_figure, simulate, sweep
from simulator.teaching.examples import sales, total
from simulator.views.key.figure import Drawing, layout_still
from simulator.views.key.layout import key_layout
from tests.recorded import replay
from tests.views.shown import stopped_run

LESSON = "counting-combiner-three-spills"
MERGE_CALL = Stop("combine", key="the", phase="merge")


def still(run, follow=None, event=None):
    return layout_still(run, key_layout(run, follow), len(run.trace) if event is None else event)


@pytest.fixture
def gif(tmp_path):
    """Makes one, and gives the milliseconds of its frames."""

    def durations(run, **options):
        run.to_gif(tmp_path / "run.gif", **options)
        with Image.open(tmp_path / "run.gif") as image:
            return [frame.info["duration"] for frame in ImageSequence.Iterator(image)]

    return durations


@pytest.fixture
def said(monkeypatch):
    """The text that is in view in each picture drawn."""
    pictures, draw = [], Drawing.figure

    def noting(*arguments):
        figure = draw(*arguments)
        pictures.append(" | ".join(text.get_text() for text in figure.axes[0].texts))
        return figure

    monkeypatch.setattr(Drawing, "figure", noting)
    return pictures


def many_spills():
    return simulate(
        Job(sales, total, total), "".join(f"a {n}\n" for n in range(220)), Config(buffer_bytes=128)
    )


def test_a_gif_has_a_frame_for_each_step_and_lingers_on_the_second_combine(gif):
    run = replay(LESSON)
    durations = gif(run, speed=1)
    assert durations[:-1] == [1000 * step.seconds for step in key_layout(run, "the").steps[:-1]]
    assert durations[4] == max(durations)
    assert gif(run)[0] == durations[0] / 2


def test_start_and_end(gif, said):
    assert len(gif(replay(LESSON), start=MERGE_CALL, end=MERGE_CALL)) == 1
    assert "[2, 3, 1] → 3" in said[-1] and "should be" not in said[-1]
    assert len(gif(replay(LESSON), start="end", follow=["cat", "the"])) == 1
    assert "“cat”" in said[-1] and "3 ✓ right" in said[-1]


def test_no_combine_is_skipped(gif, said):
    run = many_spills()
    gif(run)
    shown = " ".join(said[1:])  # The first picture only gives the palette.
    in_spills = [call for call in run.combines if call.phase == "spill"]
    assert len(in_spills) > 50
    assert all(f"{call.values} → {call.output[0][1]}" in shown for call in in_spills)
    assert "In the merge, the combiner runs again" in shown
    assert all("Input lines" in frame and "a 0" in frame for frame in said)


@pytest.mark.parametrize("option", ["view", "predict", "sped"])
def test_an_option_that_a_gif_lacks_is_named(gif, option):
    with pytest.raises(SimulatorError, match=f"no option '{option}'.*follow, start, end and speed.*to_html"):
        gif(replay(LESSON), **{option: "task"})


def test_too_many_combines_are_refused(gif, monkeypatch):
    monkeypatch.setattr("simulator.views.key.gif.MOST_PAGES", 0)
    with pytest.raises(LimitExceeded, match="rarer key"):
        gif(many_spills())


@pytest.mark.parametrize("case", ["empty-input", "map-only", "stopped"])
def test_every_run_has_a_picture(gif, case):
    run = stopped_run() if case == "stopped" else replay(case)
    assert gif(run)
    with Image.open(BytesIO(still(run))) as image:
        assert image.format == "PNG" and len(image.getcolors()) > 2


def test_a_still_is_small_and_gives_no_answer_away(said):
    run = replay(LESSON)
    assert len(still(run)) < 20_000
    assert "comes out wrong" in said[-1]
    still(run, "the", MERGE_CALL.find(run) - 1)
    assert "[1, 1] → 2" in said[-1] and "[2, 3, 1]" not in said[-1] and "wrong" not in said[-1]


@pytest.mark.parametrize(
    "options", [{"speed": 0}, {"speed": "fast"}, {"start": 9, "end": 3}, {"end": 999}, {"follow": "cow"}]
)
def test_a_bad_option_leaves_the_earlier_file(tmp_path, options):
    (tmp_path / "run.gif").write_text("earlier")
    with pytest.raises(SimulatorError, match=r"speed|end|cow"):
        replay(LESSON).to_gif(tmp_path / "run.gif", **options)
    assert (tmp_path / "run.gif").read_text() == "earlier"


def test_no_picture_replaces_an_input(tmp_path):
    (book := tmp_path / "book.png").write_text("a 1\n")
    job = Job(sales, total)
    run, swept = simulate(job, book), sweep(job, book, reducers=[1])
    for export in run.to_gif, lineage_figure(run, "a").save, swept.figure.save:
        with pytest.raises(SimulatorError, match="input"):
            export(book)
    assert book.read_text() == "a 1\n"
