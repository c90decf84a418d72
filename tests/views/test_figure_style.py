from io import BytesIO

import matplotlib.style
import pytest
from matplotlib import rcParams
from matplotlib.colors import to_rgba
from matplotlib.text import Text
from PIL import Image

from simulator import Config, Player, lineage_figure, simulate, sweep
from simulator.teaching.examples import FABLE
from simulator.views.theme import INK
from tests.views.shown import BUGGY

RUN = simulate(BUGGY, FABLE, Config(buffer_bytes=192))


@pytest.mark.parametrize("style", ["default", "dark_background", "Solarize_Light2"])
def test_figures_take_their_paper_and_their_ink_from_the_style(style):
    with matplotlib.style.context(style):
        lineage, swept = lineage_figure(RUN, "the"), sweep(BUGGY, FABLE, buffer_bytes=[192, 512]).figure
        for figure in lineage, swept:
            assert figure.get_facecolor() == to_rgba(rcParams["figure.facecolor"])
        inks = {text.get_text(): text.get_color() for text in lineage.findobj(Text)}
        assert inks["[2, 3, 1] → 3"] == inks["Input lines"] == rcParams["text.color"]
        assert inks["[1, 1] → 2"] == INK  # It lies on the key's own colour.


def test_a_still_is_dark_in_a_dark_style_that_also_crops_what_it_saves():
    with matplotlib.style.context(["dark_background", {"savefig.bbox": "tight", "figure.autolayout": True}]):
        still = Image.open(BytesIO(Player(RUN).still()))
    assert max(still.convert("RGB").getpixel((0, 0))) < 16
