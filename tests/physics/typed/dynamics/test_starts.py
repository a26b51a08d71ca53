"""Starts that follow formulas, and starts that must meet constraints."""

import math
import pickle

import numpy as np
import pytest
from mechanisms import close, coin, double_pendulum, four_bar, moving, pendulum

from physics import define, ensemble, simulate


def approx(*values):
    return pytest.approx(values, abs=1e-12)


@pytest.mark.parametrize(("guess", "z"), [(-1, -0.8), (0.01, 0.8), (-500, -0.8), (-1e-9, -0.8)])
def test_a_guess_chooses_the_branch(guess, z):
    system = pendulum(z={"guess": guess})
    assert (system.x, system.z) == (0.6, pytest.approx(z, abs=1e-15))


def test_a_guess_halfway_between_two_branches_takes_one():
    assert abs(pendulum(z={"guess": 0}).z) == pytest.approx(0.8)


def test_rates_that_are_not_given_have_the_least_kinetic_energy():
    system = define(
        coordinates={"a": moving(0, 4), "b": 0, "c": 0},
        kinetic="(a_dot^2 + b_dot^2 + 3 c_dot^2) / 2",
        constraints={"gear": "a = b + c"},
    )
    assert (system.a_dot, system.b_dot, system.c_dot) == approx(4, 3, 1)
    assert (system.changed(a_dot=8).b_dot, system.changed(b_dot=1).c_dot) == approx(6, 3)
    assert system.changed(a_dot=8).changed(a_dot=0).values == pytest.approx(dict.fromkeys(system.values, 0))


def test_a_rate_that_no_constraint_needs_stays_zero():
    system = coin(spin=2)
    assert (system.x_dot, system.y_dot, system.lean_dot) == approx(2, 0, 0)
    turned = system.changed(psi=math.pi / 2)
    assert (turned.x_dot, turned.y_dot, turned.chi_dot) == approx(0, 2, 2)


def test_typed_values_meet_a_constraint_within_their_rounding():
    system = pendulum(0.707, -0.707)
    assert math.hypot(system.x, system.z) == pytest.approx(1, abs=1e-15) and system.x == pytest.approx(0.707, abs=5e-4)
    assert pendulum(0.5, -0.866).x == pytest.approx(0.5, abs=1e-7)
    with pytest.raises(ValueError, match="breaks the constraint rod"):
        pendulum(0.707, -0.709)


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: pendulum(0.6, -0.5), "breaks the constraint rod; z = -0.8 would do"),
        (lambda: pendulum(moving(0.6, 4), moving(-0.8, 1)), "breaks the constraint rod; z. = 3 would do"),
        (lambda: pendulum(1.5), "breaks the constraint rod; x = "),
        (lambda: pendulum().changed(x=1.5), "breaks the constraint rod; x = "),
        (lambda: pendulum(0.6, -0.8).changed(x=0.6, z=-0.5), "z = -0.8 would do"),
        (lambda: pendulum(constraints={"a": "z = 1", "b": "z = 2"}), "a and b contradict each other"),
        (lambda: pendulum(constraints={"a": "z_dot = 1", "b": "z = -1"}), "a and b contradict each other"),
        (lambda: pendulum(constraints={"a": "x^2 + z^2 = -1"}), "a cannot be met"),
        (lambda: pendulum(0, constraints={"a": "hypot(x, z) = 1", "b": "z = -1"}), "dead point"),
        (lambda: pendulum(constraints={"a": "(z + 1)^2 = 0"}), "dead point"),
    ],
)
def test_a_start_that_breaks_a_constraint_is_told_what_would_do(make, says):
    with pytest.raises(ValueError, match=says):
        make()


def test_moving_one_value_projects_the_others():
    system = pendulum(moving(0.6, 4), -0.8)
    assert system.z_dot == pytest.approx(3)
    moved, lowered, longer = system.changed(x=0.8), system.changed(z=-0.28), system.changed(l=2)
    assert (moved.x, moved.z, moved.x_dot, moved.z_dot) == approx(0.8, -0.6, 4, 16 / 3)
    assert (lowered.x, lowered.z) == approx(0.96, -0.28)
    assert (longer.x, longer.z) == approx(1.2, -1.6)
    assert (pendulum().changed(l=2).x, pendulum().changed(l=2).z) == approx(0.6, -(3.64**0.5))
    short = pendulum().changed(l=0.5)
    assert math.hypot(short.x, short.z) == pytest.approx(0.5) and short.z < 0


def test_a_slider_may_go_to_the_level_of_the_pivot_and_back():
    level = pendulum().changed(x=1)
    assert (level.x, level.z) == pytest.approx((1, 0), abs=1e-7)
    assert level.changed(x=0.6).z == pytest.approx(-0.8)


@pytest.mark.parametrize("lengths", [(1, 3, 2.5, 3), (2, 2.5, 2.2, 1)])
def test_a_linkage_stays_on_the_branch_of_its_guesses_wherever_its_crank_is_put(lengths):
    system, angles = four_bar(*lengths), np.linspace(-3.1, 3.1, 13)
    runs, elbow = ensemble(system, 0, 1, a=angles), np.sign(math.sin(system.c - system.b))
    assert (np.sign(np.sin(runs["c"] - runs["b"])) == elbow).all()
    close([system.changed(a=angle).c for angle in angles[::4]], runs["c"][::4, 0])


def test_a_formula_follows_the_sliders_until_its_own_is_moved():
    system = define(
        coordinates={"y": {"start": "2 x", "start_rate": "x_dot + y"}, "x": {"start": "a", "start_rate": "a^2"}},
        constants={"a": 3},
        kinetic="x_dot^2 + y_dot^2",
    )
    assert (system.x, system.y, system.y_dot) == (3, 6, 15)
    assert (system.changed(a=1).y_dot, system.changed(x=1).y, system.changed(x=1).changed(a=5).y) == (3, 2, 2)
    close(ensemble(system, 1, 1, a=[1, 2])["y"][:, -1], [5, 12])
    assert pickle.loads(pickle.dumps(system)).changed(a=1).y_dot == 3


def test_a_formula_may_use_a_guess_that_has_been_worked_out():
    system = pendulum({"value": 0.6, "start_rate": "-5 z"})
    assert (system.x_dot, system.z_dot) == approx(4, 3)


@pytest.mark.parametrize(
    "make",
    [
        pendulum,
        lambda: pendulum(0.707, -0.707),
        lambda: double_pendulum().changed(z2=-1.2),
        lambda: coin().changed(psi=1),
    ],
)
def test_a_pickle_has_the_same_start_and_follows_the_sliders_alike(make):
    system = make()
    again, name = pickle.loads(pickle.dumps(system)), system.starts()[0]
    assert again == system and again.changed(**{name: 0.25}) == system.changed(**{name: 0.25})
    assert system.changed(**system.values).values == pytest.approx(system.values, abs=1e-12)
    assert np.array_equal(simulate(again, 1, 1)["energy"], simulate(system, 1, 1)["energy"])


def test_a_preset_is_projected():
    system = pendulum(presets={"wide": {"x": 0.8}, "long": {"l": 2, "x": 1.2}})
    assert [type(system)(**system.presets[name]).z for name in ("wide", "long")] == approx(-0.6, -1.6)
    with pytest.raises(ValueError, match=r"presets\.far.*rod"):
        pendulum(presets={"far": {"x": 3}})


@pytest.mark.parametrize("values", [{"l": [0.5, 1, 3]}, {"z": [-0.2, 0.5]}, {"x_dot": [0, 1]}, {"z_dot": [0, 1]}])
def test_copies_start_as_single_systems_do(values):
    system = pendulum(moving(0.6, 1))
    runs, ((name, numbers),) = ensemble(system, 0.5, 0.5, **values), values.items()
    for copy, number in enumerate(numbers):
        alone = simulate(system.changed(**{name: number}), 0.5, 0.5)
        close([runs[column][copy] for column in ("x", "z", "z_dot")], [alone[column] for column in ("x", "z", "z_dot")])


@pytest.mark.parametrize("ends", [[0, 3], ["0 cm", "300 cm"]])
def test_a_start_that_is_a_formula_can_have_a_slider(ends):
    start = {"start": "l / 2", "slider": ends}
    system = define(
        coordinates={"x": start}, variables={"w": start}, constants={"l": "2 m", "m": "1 kg"}, kinetic="m x_dot^2 / 2"
    )
    assert system.parameter("x").slider == system.parameter("w").slider == (0, 3)
