from itertools import combinations, count

import pytest
from matplotlib import pyplot
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import FancyArrowPatch
from PIL import Image

from simulator import Config, Job, SimulatorError, lineage_figure, simulate
from simulator.teaching.examples import FABLE, total
from tests.recorded import CASES, NAMED, replay
from tests.views.shown import AWKWARD_KEYS, BUGGY, awkward_run, stopped_run

pytestmark = pytest.mark.filterwarnings("error")


def texts(figure):
    """What the figure says, once it is known that no text is cut off or lies over another."""
    renderer = FigureCanvasAgg(figure).get_renderer()
    extents = [text.get_window_extent(renderer) for text in figure.axes[0].texts]
    assert all(figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for box in extents)
    assert not any(one.overlaps(other) for one, other in combinations(extents, 2))
    return [text.get_text() for text in figure.axes[0].texts]


def test_lesson_one():
    figure = lineage_figure(replay("counting-combiner-three-spills"), "the")
    said = texts(figure)
    assert said[0] == "“the” is in 3 spills, is combined twice, and comes out wrong"
    assert {"the cat sat on the mat", "[1, 1] → 2", "[2, 3, 1] → 3", "3 ✗ wrong", "should be 6"} <= set(said)
    assert sum(isinstance(patch, FancyArrowPatch) for patch in figure.axes[0].patches) == 3 + 3 + 1 + 1
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    assert not pyplot.get_fignums()


@pytest.mark.parametrize(
    ("case", "key", "said"),
    [
        ("counting-combiner-two-spills", "the", "merge: not combined"),
        ("summing-combiner-three-spills", "the", "6 ✓ right"),
        ("filtering-combiner", "dog", "[1] → nothing"),
        ("key-changing-combiner", "the", "[The: 1] → 1"),
        ("reduce-side-old-api", "the", "reducer 0: combined"),
        ("map-only", "the", "“the” goes straight to the output"),
    ],
)
def test_other_paths(case, key, said):
    assert any(text.startswith(said) for text in texts(lineage_figure(replay(case), key)))


@pytest.mark.slow
def test_every_named_case_is_laid_out_cleanly():
    for name in NAMED:
        if (run := replay(name)).output:
            assert "Result" in texts(lineage_figure(run, run.output[-1][0]))


def test_the_steps_hold_the_whole_lineage_of_a_result():
    for case in CASES[:100]:
        run = replay(case)
        if run.output and run.config.reducers:
            result = run.trace[max(s for s, event in enumerate(run.trace) if event.kind == "output")].record
            found = run.trace.story(result.key)
            steps = [*found.spills, *found.merges, *found.shuffles, *found.reduces]
            held = {record for step in steps for record in step.takes + step.gives}
            assert {record.id for record in run.trace.lineage(result.id)} <= held


@pytest.mark.parametrize("key", AWKWARD_KEYS, ids=lambda key: key[:9])
def test_awkward_keys_stay_text(key):
    figure = lineage_figure(awkward_run(), key)
    assert key[:5] in texts(figure)[0] or "\\" in texts(figure)[0]
    assert not any(text.get_parse_math() for text in figure.axes[0].texts)
    assert figure.get_figwidth() < 17


def test_a_large_run_says_what_is_left_out():
    run = simulate(BUGGY, FABLE * 100, Config(buffer_bytes=512))
    assert f"{len(run.spills[0]) - 5} spills: combined" in texts(lineage_figure(run, "the"))


def test_a_stopped_run_and_an_unknown_key():
    assert "was full" in texts(lineage_figure(stopped_run(), "the"))
    with pytest.raises(SimulatorError, match="commonest keys are 'the'"):
        lineage_figure(stopped_run(), "cow")


def test_saving(tmp_path):
    figure = lineage_figure(replay("mean-of-means"), "x")
    figure.save(tmp_path / "x.png")
    with Image.open(tmp_path / "x.png") as image:
        assert image.width > 1500
    with pytest.raises(SimulatorError, match="format"):
        figure.save(tmp_path / "x")


def test_the_figure_says_why_it_cannot_tell():
    calls = count()
    job = Job(lambda offset, line: [(word, next(calls)) for word in line.split()], total, total)
    run = simulate(job, FABLE)
    assert run.judgement.why in " ".join(texts(lineage_figure(run, "the")))
