"""What the scenes may ask of a typed system."""

import math
import re
from pathlib import Path

import numpy as np
from pytest import approx

import scenes
from physics import define
from physics.symbolic.entries import Entry
from physics.typed import interface

PLANET = define(
    coordinates={"r": "2 m", "phi": {"value": "0 deg", "rate": "0.5 rad/s"}},
    constants={"m": "3 kg", "k": {"value": "4 J m", "label": "Strength"}},
    points={"sun": [0, 0, 0], "planet": {"at": ["r cos(phi)", "r sin(phi)", 0], "mass": "m"}},
    potential="-k / r",
)
DESCRIPTION = interface.describe(type(PLANET))


def test_the_description_names_what_the_file_defines():
    assert (DESCRIPTION.coordinates, DESCRIPTION.particles) == (["r", "phi"], ["planet"])
    assert {name: point.is_movable for name, point in DESCRIPTION.points.items()} == {"sun": False, "planet": True}
    assert DESCRIPTION.featured_parameters == ["k"] and interface.masses(PLANET) == {"planet": 3}
    assert interface.ignorable_coordinates(PLANET) == interface.revolving_coordinates(PLANET) == ["phi"]


def test_an_expression_has_a_unit_and_values():
    speed = DESCRIPTION.read(Entry("r phi_dot"))
    assert speed.unit == "m/s" and interface.evaluate(PLANET, [speed], PLANET.start) == approx([1])
    assert interface.evaluate_against(PLANET, speed, "r", np.array([4.0, 6.0])) == approx([2, 3])
    ranges = DESCRIPTION.read_ranges(Entry({"u": [0, "2 pi"]}))
    arc = DESCRIPTION.read(Entry("r u"), ranges=ranges)
    assert interface.evaluate(PLANET, [arc], PLANET.start, ranges, [np.array([0, 0.5])])[0] == approx([0, 2 * math.pi])


def test_the_effective_potential_holds_the_angular_momentum():
    potential, r = interface.EffectivePotential(PLANET), np.array([1.0, 5.0])
    assert potential.coordinate == "r" and potential(r) == approx(6**2 / (2 * 3 * r**2) - 4 / r)


def test_no_scene_reaches_into_the_equations():
    """The import contract cannot see a use of an attribute."""
    inner = re.compile(r"\.(equations\b(?! import)|term\b|user_predictions|start_point)")
    assert [path for path in Path(scenes.__file__).parent.rglob("*.py") if inner.search(path.read_text("utf-8"))] == []
