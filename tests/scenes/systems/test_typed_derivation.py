"""The blackboard follows the sliders and the sizes, in the program and in a published page."""

import re

import pytest
from published import item_of, student
from typed import viewer_of

from physics.typed.interface import NUMERICAL_STEPS, derivation_request
from scenes.files.scenarios import scenario
from scenes.publish.page import _derivations

CHAIN = """
format = 2
title = "Chain"
[system]
indices = { i = [1, "N"], j = [0, "N"] }
coordinates."x[i]" = { start = "sin(i)" }
constants = { N = 3, k = 1 }
define = { "x[0]" = 0, "x[N + 1]" = 0 }
kinetic = "sum(x[i]_dot^2 / 2, i)"
potential = "k sum((x[j + 1] - x[j])^2 / 2, j)"
"""


def shown(viewer, step, **values):
    """The board up to a step, without its spaces, after some values have been changed."""
    experiment = viewer.session.experiment
    viewer.session.attempt(lambda: experiment.look(derivation=step))
    viewer.session.attempt(lambda: experiment.change(values))
    viewer.frames(1)
    viewer.settle()
    assert not viewer.session.error
    return re.sub(r"\s", "", viewer.text("derived"))


def test_the_derivation_is_that_of_the_size_that_is_shown():
    viewer = viewer_of(CHAIN)
    assert "N=3" in shown(viewer, "x-equation")
    written = shown(viewer, "x-equation", N=4)
    assert "N=4" in written and "x¨i+k(2xi−xi−1−xi+1)=0" in written


def test_a_published_page_has_the_matrices_for_its_present_values():
    kind = type(scenario.loads(CHAIN.encode(), "chain.toml").setup.system)
    derivations = _derivations([kind], lambda _: None)
    assert not derivations[derivation_request(kind)].keys() & NUMERICAL_STEPS.keys()
    viewer = student(item_of(CHAIN, "chain"), derivations=derivations)
    written = shown(viewer, "normal-modes", k=2)
    assert "=(4−20−24−20−24)" in written and "ω2=2" in written and "published" not in written
    written = shown(viewer, "normal-modes", N=2)
    assert "=(4−2−24)" in written and "N=3" not in written and "published" in written


@pytest.mark.parametrize(
    ("drag", "expected"),
    [("c", "−cω2"), ("c sqrt(sat_omega_x^2 + sat_omega_y^2 + sat_omega_z^2)", "ω12+ω22+ω32")],
    ids=["linear", "quadratic"],
)
def test_eulers_equations_use_that_a_bodys_axes_are_orthonormal(drag, expected):
    text = f"""
    [system]
    constants = {{ N = 0.05, c = 0.01 }}
    bodies.sat = {{ mass = 1, inertia = [2, 3, 4], turn = "free", omega_x = 0.1, omega_y = 3 }}
    torques.sat = ["-{drag} sat_omega_x", "-{drag} sat_omega_y", "N - {drag} sat_omega_z"]
    """
    viewer = viewer_of(text)
    (step,) = (name for name in viewer.experiment.scene.derivation if name.startswith("sat"))
    written = shown(viewer, step)
    assert expected in written and "Ne2z" in written and "e2x" not in written
