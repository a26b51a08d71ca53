"""The tippe top, against computed values, and its theory against its motion."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq

from physics import PrecessWarning, TippeTop, predict, simulate
from physics.analysis.settling import measure_run
from physics.model.doubts import collected
from physics.tippe.theory import least_energy

PUBLISHED = TippeTop(friction=0.3, gravity=9.82, spin=155)  # the reference case "turns over"


def test_when_it_is_level_and_its_threshold():
    run = simulate(PUBLISHED, 0)
    assert brentq(lambda t: run.at([t])["theta"][0] - math.pi / 2, 5.06, 5.075) == pytest.approx(5.067, abs=1e-3)
    assert predict(PUBLISHED)["threshold"] == pytest.approx(3.43888e-6, rel=2e-6)


@pytest.mark.parametrize(
    ("name", "tilt", "stable_above"), [("threshold", math.pi, True), ("rising_threshold", 0, False)]
)
@pytest.mark.parametrize("share", [0.95, 1.05])
def test_each_threshold_is_where_the_motion_changes(name, tilt, stable_above, share):
    arm = 0.02 * math.cos(tilt) - 0.006  # J = I₃ ω₃ times this, on the axis
    top = TippeTop(spin=share * predict(TippeTop())[name] / (3.2e-6 * arm), theta0=abs(tilt - 1e-3))
    off = abs(simulate(top, 12, 0.01)["theta"] - tilt)
    assert (off[-200:].mean() < off[400:600].mean()) == (stable_above == (share > 1))


@pytest.mark.long
@pytest.mark.parametrize("preset", [name for name in TippeTop.presets if name != "no-friction"])
def test_it_ends_as_predicted(preset):
    top = TippeTop.preset(preset)
    predicted, measured = predict(top), measure_run(top)
    assert measured["outcome"] == predicted["outcome"]
    assert measured["jellett"] == pytest.approx(predicted["jellett"], rel=1e-10)
    assert measured["final_spin"] == pytest.approx(predicted["final_spin"], rel=0.01)
    assert measured["final_tilt"] == pytest.approx(predicted["final_tilt"], abs=0.1)


def test_the_centre_rises_while_the_energy_falls_toward_its_least():
    run = simulate(TippeTop(), 3, 0.002)
    assert (run["z"][0], run["z"][-1]) == pytest.approx((0.014, 0.026), rel=0.003)
    spare = run["energy"] - least_energy(run.system, run["theta"])
    assert np.diff(run["energy"]).max() < 0 and spare.min() > 0 and spare[-1] < 2e-3 * run["energy"][-1]


def test_the_forces_are_those_that_move_it():
    step = 1e-5
    run = simulate(TippeTop(), 0).at(1.3 + step * np.arange(-1, 2))
    x, y, z = (0.02 * np.diff(run[axis], 2)[0] / step**2 for axis in "xyz")
    forces = [run[name][1] for name in ("friction_x", "friction_y", "normal_force")]
    assert [x, y, z + 0.02 * 9.81] == pytest.approx(forces, rel=1e-4)


def test_a_top_that_would_jump_stops_there_and_says_so():
    with pytest.raises(ValueError, match="the top jumps") as stop:
        simulate(TippeTop(spin=0, theta0=0, theta_dot0=75, friction=0), 1, 1e-4)
    force = stop.value.run["normal_force"]
    assert 0 < stop.value.t < 0.1 and force.min() >= 0 and force[-1] < 0.02 * force[0]
    with pytest.raises(ValueError, match="at the very start the table would have to pull"):
        TippeTop(spin=0, theta0=math.pi, theta_dot0=75)


def test_its_moments_follow_its_size_unless_given():
    assert TippeTop(mass=0.05, radius=0.03).axial_inertia == pytest.approx(0.4 * 0.05 * 0.03**2)
    assert TippeTop(axial_inertia=3e-6).changed(mass=0.03).axial_inertia == 3e-6
    with pytest.warns(PrecessWarning, match="over twice"):
        TippeTop.preset("too-flat").changed(mass=0.1)
    with pytest.warns(PrecessWarning, match="inside the sphere"):
        TippeTop(axial_inertia=1e-4)
    with pytest.raises(ValueError, match="outside the top"):
        TippeTop(offset=0.02)


def test_the_warning_about_impossible_moments_begins_just_beyond_a_flat_disk():
    with collected() as doubts:
        TippeTop(axial_inertia=4e-6, transverse_inertia=2e-6)
    assert doubts == []
    with pytest.warns(PrecessWarning, match="over twice"):
        TippeTop(axial_inertia=4.01e-6, transverse_inertia=2e-6)
