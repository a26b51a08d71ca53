"""The palette as people with each kind of dichromacy see it, by ColorAide's published models.

Those are Machado, Oliveira and Fernandes (2009) for protanopia and deuteranopia, and Brettel, Viénot and Mollon (1997)
for tritanopia.
"""

import re
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest
from coloraide import Color

from scenes.declare.defaults import COLORS
from scenes.declare.palette import INKS, RAMP, THEMES, legible, rgb
from scenes.declare.quantities import ENERGY_QUANTITIES
from scenes.hosts.assets import PAGE

MODELS = {"normal": None, "protan": "machado", "deutan": "machado", "tritan": "brettel"}
TEXT_INKS = sorted({"muted", *map(legible, INKS)})

pytestmark = [pytest.mark.parametrize("theme", THEMES), pytest.mark.parametrize("vision", MODELS)]


def simulated(color, vision):
    return color.filter(vision, method=MODELS[vision]).clip() if MODELS[vision] else color


@cache
def seen(theme, name, vision):
    return simulated(Color(THEMES[theme][name]), vision)


def too_faint(theme, vision, inks, least):
    pairs = [(ink, surface) for ink in inks for surface in ("panel", "view")]
    return [pair for pair in pairs if Color.contrast(*(seen(theme, name, vision) for name in pair)) < least]


def test_every_colour_of_a_name_meets_aa(theme, vision):
    assert len(TEXT_INKS) == 13 and too_faint(theme, vision, TEXT_INKS, 4.5) == []


def test_the_other_colours_of_lines_and_dots_have_a_contrast_of_three(theme, vision):
    assert too_faint(theme, vision, ["ghost", "edge", *RAMP], 3) == []


def test_kept_curves_and_measured_data_are_pale_but_have_a_contrast_of_three(theme, vision):
    faint = float(re.search(r"FAINT = ([\d.]+)", (PAGE / "graphs/panes.js").read_text())[1])
    pale = float(re.search(r"PALE = (\d+)", (PAGE / "graphs/dots.js").read_text())[1]) / 100
    share, panel = min(faint, pale), np.array(rgb(theme, "panel"))
    for ink in TEXT_INKS:
        mixed = Color("srgb", (share * np.array(rgb(theme, ink)) + (1 - share) * panel).tolist())
        assert simulated(mixed, vision).contrast(seen(theme, "panel", vision)) >= 3, ink


def test_the_ramp_runs_from_dark_to_light(theme, vision):
    stops = [np.array(rgb(theme, name)) for name in RAMP]
    shades = [a + share * (b - a) for a, b in pairwise(stops) for share in (0, 0.25, 0.5, 0.75)] + stops[-1:]
    lightness = [simulated(Color("srgb", shade.tolist()), vision).get("lab.l") for shade in shades]
    assert min(np.diff(lightness)) > 0 and lightness[-1] - lightness[0] > 35


def test_the_colours_that_most_often_share_a_graph_differ(theme, vision):
    """A CIEDE2000 difference of 1 can just be seen, and one of 5 is plain."""
    for names in (COLORS[:4], [quantity.color for quantity in ENERGY_QUANTITIES.values()]):
        for pair in combinations(names, 2):
            assert Color.delta_e(*(seen(theme, name, vision) for name in pair), method="2000") > 4, pair
