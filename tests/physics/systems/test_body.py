"""The rigid body, against closed forms, published values, and sums over the solids themselves."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation
from systems import close

from physics import Body, PrecessWarning, Top, predict, simulate
from physics.analysis.settling import measure_run
from physics.analysis.theory import launches
from physics.body import theory
from physics.body.equations import omega
from physics.body.solids import bar_offset
from physics.model.rotations import attitude

spins = st.sampled_from([0, 0, 1e-3, -0.4, 1, -2.5, 7])
moments = st.sampled_from([1, 1, 1.001, 1.3, 2, 3.7])


def custom(inertia, spin, **more):
    names = "inertia1", "inertia2", "inertia3", "omega1_0", "omega2_0", "omega3_0"
    return Body(shape="custom", **dict(zip(names, (*inertia, *spin), strict=True)), **more)


INSIDE = {  # with length 0.3, width 0.2, stem 0.15, thickness 0.06 and radius 0.1
    "book": lambda x, y, z: (abs(x) < 0.15) & (abs(y) < 0.1) & (abs(z) < 0.03),
    "ellipsoid": lambda x, y, z: (x / 0.15) ** 2 + (y / 0.1) ** 2 + (z / 0.03) ** 2 < 1,
    "cylinder": lambda x, y, z: (np.hypot(x, y) < 0.1) & (abs(z) < 0.15),
    "plate": lambda x, y, z: (np.hypot(x, y) < 0.1) & (abs(z - 0.00125) < 1e-4),
    "t-handle": lambda x, y, z: (
        ((np.hypot(y, z) < 0.03) & (abs(x) < 0.15)) | ((np.hypot(x, z) < 0.03) & (y > 0.03) & (y < 0.18))
    ),
}


@pytest.mark.parametrize("shape", INSIDE)
def test_a_solids_moments_are_the_sums_over_it(shape):
    grid = np.array(np.meshgrid(*[np.arange(-0.18, 0.18, 0.0025) + 0.00125] * 3)).reshape(3, -1)
    points = grid[:, INSIDE[shape](*grid)]
    points = points - points.mean(axis=1, keepdims=True) + [[0], [0], [0.05]]
    body = Body(shape=shape, mass=2, length=0.3, width=0.2, stem=0.15, thickness=0.06, radius=0.1, cm3=0.05)
    assert body.moments == pytest.approx(2 * ((points**2).sum(axis=0) - points**2).mean(axis=1), rel=0.01)


def test_a_t_handles_bar_is_offset_by_its_centre_of_mass():
    grid = np.array(np.meshgrid(*[np.arange(-0.18, 0.18, 0.0025) + 0.00125] * 3)).reshape(3, -1)
    _, along_stem, _ = grid[:, INSIDE["t-handle"](*grid)]
    assert bar_offset(length=0.3, stem=0.15, thickness=0.06) == pytest.approx(along_stem.mean(), rel=0.01)


def test_the_starting_attitude_is_z_y_z():
    run = simulate(Body(theta0=0.7, phi0=-2, psi0=0.4), 0)
    close(attitude(run)[:, :, 0], Rotation.from_euler("ZYZ", [-2, 0.7, 0.4]).as_matrix(), 1e-14)


@pytest.mark.parametrize("distance", [0.2, -0.1])
def test_a_symmetric_body_on_a_pivot_is_the_top(distance):
    top = Top(distance=distance, spin=40, theta0=1, phi0=0.3, psi0=0.8, theta_dot0=1, phi_dot0=-2)
    (i1, i3), run = top.moments, simulate(top, 2, 0.1)
    spin = omega(run)[:, 0]
    body = simulate(custom((i1, i1, i3), spin, mass=0.1, cm3=distance, theta0=1, phi0=0.3, psi0=0.8), 2, 0.1)
    turned = Rotation.from_euler("ZYZ", np.column_stack([run["phi"], run["theta"], run["psi"]]))
    close(np.moveaxis(attitude(body), 2, 0), turned.as_matrix(), 1e-9)
    for column in ("omega1", "omega2", "omega3", "x", "y", "z", "energy"):
        close(body[column], run[column], 1e-9)


def test_the_tennis_rackets_period():
    values = predict(custom((0.3, 0.35, 0.4), (0.1, 15, 0.1)))
    assert (values["period"], 2 * values["flip_time"]) == pytest.approx((12.33495, 12.33495), abs=5e-6)


@given(st.tuples(moments, moments, moments), st.tuples(spins, spins, spins))
def test_the_closed_form_holds_for_any_order_of_moments_and_any_signs(inertia, spin):
    body = custom(inertia, spin)
    run = simulate(body, 8 / theory.exact(body)._unit / max(inertia), 0.05)
    assert abs(theory.closed_form_error(body, run)).max() < 1e-9
    assert all(np.isfinite(value).all() for value in predict(body).values() if value is not None)


@pytest.mark.parametrize("preset", Body.presets)
def test_what_is_measured_is_what_is_predicted(preset):
    body = Body.preset(preset)
    predicted, measured = predict(body), measure_run(body)
    numbers = {name: value for name, value in measured.items() if isinstance(value, float | list)}
    assert len(numbers) >= (1 if body.torque else 2 if body.internal_friction else 6)
    for name, value in numbers.items():
        small_wobble = name in theory.WOBBLES  # those formulas leave out the square of its size
        floor = 1e-9 if name == "closed_form_distance" else 0
        assert value == pytest.approx(predicted[name], rel=0.025 if small_wobble else 1e-8, abs=floor), name


@pytest.mark.parametrize(("rank", "name"), list(zip(theory.RANKS, theory.WOBBLES, strict=True)))
def test_a_launch_about_each_axis_keeps_l_and_shows_its_rate(rank, name):
    body = custom((3, 2, 2.4), (1, 2, -1), theta0=1)
    launched = body.changed(**launches(body)[f"{rank}-axis"])
    for axis in "xyz":
        assert launched.start[f"momentum_{axis}"] == pytest.approx(body.start[f"momentum_{axis}"])
    assert measure_run(launched)[name] == pytest.approx(predict(body)[name], rel=1e-3)


def test_on_the_separatrix_one_flip_takes_for_ever():
    body = Body.preset("middle-axis")
    body = body.changed(**launches(body)["separatrix"])
    values, run = predict(body), simulate(body, 4, 0.01)
    assert (values["period"], values["flip_time"], values["elliptic_parameter"]) == (None, None, 1)
    # ω_b = (L / I_b) tanh σ(t − t₀)
    along = run["momentum2"] / math.hypot(*body.momentum)
    close(along, np.tanh(values["middle_axis_growth"] * run["t"] + math.atanh(along[0])), 1e-9)
    assert along[0] < -0.99 and along[-1] > 0.999 and abs(theory.closed_form_error(body, run)).max() < 1e-8


@pytest.mark.parametrize(
    ("inertia", "spin"),
    [((2, 2, 2), (1, 2, 3)), ((1, 2, 3), (0, 0, 0)), ((1, 2, 3), (0, 4, 0)), ((2, 2, 3), (1, 1, 0))],
)
def test_a_steady_spin_or_rest_stays_so(inertia, spin):
    body = custom(inertia, spin)
    run = simulate(body, 50, 10)
    close(np.moveaxis(attitude(run), 2, 0), Rotation.from_rotvec(np.outer(run["t"], spin)).as_matrix(), 1e-11)
    assert predict(body)["period"] is None and measure_run(body)["closed_form_distance"] < 1e-14


@pytest.mark.parametrize("inertia, centre", [((2, 2, 1), {"cm1": 0.2, "cm2": -0.1}), ((1, 2, 2), {"cm3": 0.3})])
def test_kovalevskayas_integral_holds_for_her_top_alone(inertia, centre):
    top = custom(inertia, (1, -2, 1.5), theta0=1, **centre)
    close(theory.kovalevskaya(top, simulate(top, 20, 0.5)), predict(top)["kovalevskaya"], 1e-10)
    other = top.changed(inertia1=1.1 * top.inertia1)
    assert predict(other)["kovalevskaya"] is None and np.ptp(theory.kovalevskaya(other, simulate(other, 20, 0.5))) > 0.1


def test_friction_on_a_pivot_still_accounts_for_its_energy():
    with pytest.warns(PrecessWarning, match="model for a free body"):
        run = simulate(Body.preset("lopsided-top").changed(internal_friction=0.1), 5, 0.1)
    assert np.ptp(run["energy"] + run["dissipated"]) < 1e-11 and abs(run["dissipated"][-1]) > 0.01


def test_impossible_bodies_are_said_to_be_so():
    with pytest.warns(PrecessWarning, match="triangle inequality"):
        custom((1, 1, 3), (1, 0, 1))
    with pytest.warns(PrecessWarning, match="parallel-axis"):
        custom((0.01, 0.01, 0.01), (1, 0, 1), cm1=1)
    with pytest.warns(PrecessWarning, match="set shape to 'custom'"):
        Body(inertia1=2)
    with pytest.raises(ValueError, match="cm1 and cm3 put the pivot off the book's axes"):
        Body(shape="book", cm1=0.1, cm3=0.1)


def test_a_wide_wobble_is_no_flip():
    assert predict(Body.preset("least-axis").changed(omega2_0=3))["flip_time"] is None


@pytest.mark.parametrize(("source", "duration"), [("body --preset earth-wobble", 1000 * 86400), ("tippe-top", 10)])
def test_a_run_is_long_enough_by_default(precess, source, duration):
    rows = precess(f"run {source} --columns t").split()
    assert float(rows[-1]) == duration and len(rows) == 1002


def test_a_sweep_has_each_of_eulers_equations_measured(precess):
    header, row, _ = (line.split(",") for line in precess("sweep body --vary omega1_0=1:2:2").splitlines())
    cells = dict(zip(header, row, strict=True))
    assert float(cells["euler_3_measured"]) == pytest.approx(float(cells["euler_3"]), rel=1e-8)
