import gc
import weakref
from itertools import count, pairwise

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from simulator import Config, Job, SimulatorError, simulate, sweep
from simulator.teaching.examples import FABLE, total, words
from simulator.views import sweep as module
from tests.teaching.zoo import HEADED, SkipsFirstLine
from tests.views.shown import BUGGY

pytestmark = pytest.mark.filterwarnings("error")
SMALL = Config(buffer_bytes=192)


def shaded(swept):
    spans = [patch for patch in swept.figure.axes[0].patches if patch.get_hatch()]
    boxes = [span.get_path().transformed(span.get_patch_transform()).get_extents() for span in spans]
    return [(box.x0, box.x1) for box in boxes]


def test_each_row_is_that_run_and_the_shade_covers_the_wrong_ones():
    swept = sweep(BUGGY, FABLE, buffer_bytes=range(624, 127, -16))
    ((left, right),) = shaded(swept)
    for place, (size, row) in enumerate(swept.table.sort_index().iterrows()):
        run = simulate(BUGGY, FABLE, Config(buffer_bytes=size))
        assert row["spills"] == len(run.spills[0])
        assert row["shuffled_bytes"] == run.counters["Reduce shuffle bytes"]
        assert row["spilled_records"] == run.counters["Spilled Records"]
        assert row["wrong_keys"] == len(run.wrong)
        assert (left < place < right) == bool(run.wrong)
    assert "wrong at 9 of 32 values" in repr(swept)


@pytest.mark.parametrize(
    "setting",
    [
        {"buffer_bytes": [2**n for n in range(6, 24)]},
        {"spill_percent": [0.2, 0.5, 1]},
        {"min_spills_for_combine": range(6)},
        {"sort_factor": [2]},
        {"reducers": range(4)},
        {"split_bytes": (10, 30, 100)},
        {"reduce_memory_bytes": [100, 10**9]},
        {"api": ["new", "old"]},
        {"disk_bytes": [1000, None]},
    ],
    ids=lambda setting: next(iter(setting)),
)
def test_any_setting(setting):
    swept = sweep(Job(words, total, total), FABLE, SMALL, **setting)
    assert swept.table.index.tolist() == list(*setting.values())
    assert swept._repr_png_()[0].startswith(b"\x89PNG")
    assert not shaded(swept)
    assert "the same as a plain run's" in repr(swept)


def test_a_run_that_fails_is_a_row_with_its_error():
    swept = sweep(Job(words, total, total), FABLE, SMALL, disk_bytes=[10, 1000])
    assert "No space left" in swept.table["error"][10]
    assert swept.table["spills"].isna().tolist() == [True, False]
    assert len(shaded(swept)) == 1
    assert "fails at 1 of 2" in repr(swept)
    assert sweep(BUGGY, FABLE, disk_bytes=[0])._repr_png_()


def test_a_job_that_is_simply_broken_raises():
    with pytest.raises(SimulatorError, match="ZeroDivisionError"):
        sweep(Job(words, lambda key, values: [(key, 1 / 0)]), FABLE, reducers=[1, 2])


def test_no_run_outlives_its_row(monkeypatch):
    earlier = []

    def watched(*arguments, **options):
        gc.collect()
        assert not any(reference() for reference in earlier)
        earlier.append(weakref.ref(run := simulate(*arguments, **options)))
        return run

    monkeypatch.setattr(module, "simulate", watched)
    assert len(sweep(BUGGY, FABLE, reducers=[1, 2, 3]).table) == len(earlier) == 3


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({}, "exactly one"),
        ({"reducers": [1], "api": ["new"]}, "exactly one"),
        ({"buffer": [1]}, "no setting 'buffer'"),
        ({"buffer_bytes": 192}, "from 1 to"),
        ({"buffer_bytes": []}, "from 1 to"),
        ({"buffer_bytes": count(16)}, "from 1 to"),
        ({"spill_percent": [0.5, 80]}, "write 0.8"),
    ],
)
def test_mistakes_are_named(setting, message):
    with pytest.raises(SimulatorError, match=message):
        sweep(BUGGY, FABLE, **setting)


@pytest.mark.parametrize(
    "sizes",
    [
        [128, 192, 320, 512, 100 * 2**20],
        [*range(128, 640, 32), 100 * 2**20],
        [10**power + 1 for power in range(2, 10)],
        range(10**9, 10**9 + 20),
    ],
)
def test_the_axis_ends_near_the_values_and_its_labels_keep_apart(sizes):
    figure = sweep(BUGGY, FABLE, buffer_bytes=sizes).figure
    FigureCanvasAgg(figure).draw()
    axes = figure.axes[-1]
    left, right = axes.get_xlim()
    assert (left, right) == (-0.5, len(sizes) - 0.5)
    labels = [label for label in axes.get_xticklabels() if left <= label.get_position()[0] <= right]
    assert len({label.get_text() for label in labels}) == len(labels) > 2
    assert max(sizes) != 100 * 2**20 or labels[-1].get_text() == "100 MiB"
    assert not any(a.get_window_extent().overlaps(b.get_window_extent()) for a, b in pairwise(labels))


def test_what_cannot_be_judged_is_not_called_right():
    def only_one(key, values):
        (value,) = values
        yield key, value

    swept = sweep(Job(words, only_one, total), FABLE, reducers=[1, 2])
    assert swept.table["outcome"].tolist() == ["needs its combiner"] * 2
    assert swept.table["wrong_keys"].isna().all() and "without its combiner" in swept.table["why"][1]
    assert "needs its combiner at 2 of 2" in repr(swept) and len(shaded(swept)) == 1


def test_an_answer_that_a_cut_changes_is_wrong_though_the_combiner_is_not_the_cause():
    swept = sweep(Job(SkipsFirstLine, total, total), HEADED, split_bytes=[24, 4096])
    assert list(swept.table["outcome"]) == ["wrong", "right"]
