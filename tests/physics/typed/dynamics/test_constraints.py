"""Motions under constraints, against closed forms and equations that were reduced by hand."""

import math

import numpy as np
import pytest
from mechanisms import close, coin, double_pendulum, four_bar, moving, pendulum, pendulum_angles, solved

from physics import define, ensemble, load, simulate
from physics.solver.scales import scales

ANGLE = math.asin(0.6)
TWO_RODS = {"a": "x^2 + z^2 = l^2", "b": "hypot(x, z) = l"}


def tension(angle, rate):
    return 2 * (3 * np.cos(angle) + rate**2)


@pytest.mark.parametrize(
    ("constraints", "shares"),
    [
        ({"a": "hypot(x, z) = l"}, [1]),
        ({"a": "x x_dot + z z_dot = 0", "b": "hypot(x, z) = l"}, [1 / 2, 1 / 2]),
        ({"a": "hypot(x, z) = l", "b": "l = hypot(x, z)"}, [1 / 2, -1 / 2]),
        ({"a": "hypot(x, z) = l", "b": "x^2 + z^2 = l^2"}, [1 / 5, 2 / 5]),
        ({"a": "hypot(x, z) = l", "b": "x^2 + z^2 = l^2", "c": "3 hypot(x, z) = 3 l"}, [1 / 14, 2 / 14, 3 / 14]),
    ],
)
def test_repeated_constraints_share_the_force_by_least_squares(constraints, shares):
    run = simulate(pendulum(constraints=constraints), 1.5, 0.25)
    angle, rate = pendulum_angles(run["t"], ANGLE)
    close(run["x"], np.sin(angle))
    for name, share in zip(constraints, shares, strict=True):
        close(run[f"{name}_force"], -share * tension(angle, rate))


def parallelogram(pivots, angle=0.5):
    """A bar of mass 2 hangs from cranks of unit length, each with a unit mass at its end."""
    cranks = {"a0": moving(angle, 4)} | {f"a{k}": {"guess": angle} for k in range(1, len(pivots))}
    constraints = {}
    for k, (x, z) in enumerate(pivots):
        constraints[f"across{k}"] = f"{x} + sin(a{k}) = X + {x} cos(phi) - {z} sin(phi)"
        constraints[f"up{k}"] = f"{z} - cos(a{k}) = Z + {x} sin(phi) + {z} cos(phi)"
    return define(
        coordinates=cranks | {"X": {"guess": 0.5}, "Z": {"guess": -0.9}, "phi": {"guess": 0}},
        kinetic=" + ".join(f"{a}_dot^2 / 2" for a in cranks) + " + X_dot^2 + Z_dot^2 + phi_dot^2 / 6",
        potential="2 Z - " + " - ".join(f"cos({a})" for a in cranks),
        constraints=constraints,
    )


def test_a_third_crank_takes_a_parallelogram_through_whole_turns():
    run = simulate(parallelogram([(0, 0), (2, 0), (1, 0.7)]), 3.5, 0.1)
    angle, _ = pendulum_angles(run["t"], 0.5, 4, gravity=1)
    assert angle[-1] > 4 * math.pi
    close(run["a2"], angle)
    close(run["phi"], 0)


@pytest.mark.parametrize("pivots", [[(0, 0), (2, 0)], [(0, 0), (2, 0), (1, 0)]])
def test_a_flat_parallelogram_stops_where_its_links_line_up(pivots):
    with pytest.raises(ValueError, match="dead point") as caught:
        simulate(parallelogram(pivots), 3, 0.1)
    assert pendulum_angles([caught.value.t], 0.5, 4, gravity=1)[0, 0] == pytest.approx(math.pi / 2, abs=0.01)


@pytest.mark.parametrize("margin", [1e-2, 1e-4])
def test_a_linkage_may_pass_close_to_a_dead_point(margin):
    run = simulate(four_bar(1, 2, 2 + margin, 3), 12, 0.1)
    assert run["a"][-1] > 2 * math.pi and (np.sin(run["c"] - run["b"]) > 0).all()
    assert np.ptp(run["energy"]) < 1e-10


def test_a_driven_linkage_stops_where_it_locks():
    system = define(coordinates={"a": {"guess": 0}}, kinetic="a_dot^2 / 2", constraints={"pushed": "sin(a) = t / 2"})
    with pytest.raises(ValueError, match="dead point of pushed") as caught:
        simulate(system, 3, 0.1)
    assert caught.value.t == pytest.approx(2, abs=1e-3)
    close(caught.value.run["a"], np.arcsin(caught.value.run["t"] / 2))


@pytest.mark.parametrize(
    "second", ["x = y + t^3", "x = y + 0.001 t^2", "x_dot = y_dot (1 + t^2)", "x = y + max(y - 1, 0)^3"]
)
def test_constraints_that_come_to_disagree_stop_the_motion(second):
    with pytest.raises(ValueError, match=r"contradict|dead point"):
        start = {"x": moving(0, 1), "y": 0}
        simulate(define(coordinates=start, kinetic="x_dot^2 + y_dot^2", constraints={"a": "x = y", "b": second}), 3)


@pytest.mark.parametrize("wire", ["y cos(2 t) = x sin(2 t)", "y_dot cos(2 t) - x_dot sin(2 t) = 2 hypot(x, y)"])
def test_a_turning_wire_does_work_on_its_bead(wire):
    start = {"x": moving(1, 0), "y": 0}
    run = simulate(define(coordinates=start, kinetic="(x_dot^2 + y_dot^2) / 2", constraints={"wire": wire}), 2, 0.1)
    t = run["t"]
    close(run["x"], np.cosh(2 * t) * np.cos(2 * t))
    close(run["wire_force"], 8 * np.sinh(2 * t))
    close(run["work"], 4 * np.sinh(2 * t) ** 2)


def test_an_angle_from_atan2_may_pass_half_a_turn():
    keys = {"kinetic": "(x_dot^2 + y_dot^2) / 2", "constraints": {"wire": "atan2(y, x) = t"}}
    run = simulate(define(coordinates={"x": 1, "y": 0}, **keys), 4, 0.5)
    close(run["x"], np.cosh(run["t"]) * np.cos(run["t"]))


def test_a_string_that_a_variable_shortens_keeps_the_angular_momentum():
    system = define(
        coordinates={"x": 1, "y": moving(0, 1)},
        variables={"l": {"value": 1, "changes": "-l / 2"}},
        kinetic="(x_dot^2 + y_dot^2) / 2",
        constraints={"string": "hypot(x, y) = l"},
    )
    run = simulate(system, 2, 0.1)
    close(run["x"], np.exp(-run["t"] / 2) * np.cos(np.exp(run["t"]) - 1))
    close(run["work"], run["kinetic"] - 0.625)


@pytest.mark.parametrize("light", [0, 1e-14, 1e-8, 2e-4, 1e-2])
def test_a_pulley_may_be_light_or_massless(light):
    system = define(
        coordinates={"a": 0, "phi": {"guess": 0}, "b": {"guess": 0}},
        constants={"J": light},
        kinetic="(3 a_dot^2 + b_dot^2 + J phi_dot^2) / 2",
        potential="3 a + b",
        constraints={"left": "a = phi", "right": "b = -phi"},
    )
    run = simulate(system, 2, 0.5)
    close(run["a"], -(run["t"] ** 2) / (4 + light), 1e-11)
    close(run["left_force"], np.full(5, 3 - 6 / (4 + light)), 1e-11)


def test_the_mass_may_be_on_none_of_the_coordinates_that_are_given():
    system = pendulum(
        coordinates={"a": ANGLE, "x": {"guess": 0}, "z": {"guess": 0}},
        constraints={"across": "x = l sin(a)", "up": "z = -l cos(a)"},
    )
    run = simulate(system, 4, 0.25)
    close(run["a"], pendulum_angles(run["t"], ANGLE)[0])


def test_copies_whose_masses_differ_greatly_agree_with_the_closed_form():
    system = define(
        coordinates={"a": 0, "phi": {"guess": 0}, "b": {"guess": 0}},
        constants={"J": 1},
        kinetic="(3 a_dot^2 + b_dot^2 + J phi_dot^2) / 2",
        potential="3 a + b",
        constraints={"left": "a = phi", "right": "b = -phi"},
    )
    inertias = np.array([1, 1e-9, 1e-13, 0])
    runs = ensemble(system, 2, 2, J=inertias)
    close(runs["a"][:, -1], -4 / (4 + inertias))
    close(runs["left_force"][:, -1], 3 - 6 / (4 + inertias))


@pytest.mark.parametrize(("length", "mass", "time"), [(1e-9, 1e-26, 1e-13), (1.5e11, 2e30, 3e7), (1e-9, 1e20, 1e5)])
@pytest.mark.parametrize("rods", [{"a": "hypot(x, z) = l"}, pytest.param(TWO_RODS, marks=pytest.mark.long)])
def test_the_scale_does_not_matter(length, mass, time, rods):
    constants = {"m": f"{mass} kg", "l": f"{length} m", "g": f"{3 * length / time**2} m/s^2"}
    system = pendulum(f"{0.6 * length} m", {"guess": f"{-length} m"}, rods, constants=constants)
    run = simulate(system, 2 * time, time / 4)
    angle, rate = pendulum_angles(run["t"] / time, ANGLE)
    close(run["x"] / length, np.sin(angle))
    pull = run["a_force"] * 2 * length + run["b_force"] if "b" in rods else run["a_force"]
    close(pull / (mass * length / time**2), -tension(angle, rate) / 2)


def test_a_pendulum_far_from_the_origin():
    system = pendulum(1000.6, {"guess": 499}, {"rod": "hypot(x - 1000, z - 500) = l"})
    run = simulate(system, 4, 0.25)
    close(run["x"] - 1000, np.sin(pendulum_angles(run["t"], ANGLE)[0]))


def test_a_hamiltonian_takes_constraints():
    system = define(
        coordinates={"x": 0.6, "z": {"guess": -1}},
        hamiltonian="(p_x^2 + p_z^2) / 4 + 6 z",
        constraints={"rod": "hypot(x, z) = 1"},
    )
    run = simulate(system, 4, 0.25)
    angle, rate = pendulum_angles(run["t"], ANGLE)
    close(run["p_x"], 2 * rate * np.cos(angle))
    close(run["rod_force"], -tension(angle, rate))


def test_a_charge_on_a_ring_feels_the_field_only_in_its_force():
    system = define(
        coordinates={"x": {"value": 1, "momentum": 0}, "y": {"value": 0, "momentum": 3}},
        hamiltonian="((p_x + y)^2 + (p_y - x)^2) / 2",
        constraints={"ring": "hypot(x, y) = 1"},
    )
    run = simulate(system, 3, 0.25)
    close(run["y"], np.sin(2 * run["t"]))
    close(run["ring_force"], np.full(13, -8))


def test_a_rolling_coin_obeys_the_equations_of_routh():
    def slope(t, y):
        lean, lean_rate, spin, across = y  # the last two are ω along the axle and along the upright diameter
        tan = math.tan(lean)
        bend = (math.sin(lean) + 1.5 * spin * across - across**2 * tan / 4) / 1.25
        return [lean_rate, bend, -lean_rate * across / 1.5, lean_rate * (across * tan - 2 * spin)]

    run = simulate(coin(0.2, 3, 0.4), 6, 0.25)
    close(run["lean"], solved(slope, [0.2, 0, 3 + 0.4 * math.sin(0.2), 0.4 * math.cos(0.2)], run["t"])[0])


@pytest.mark.parametrize("track", ["z = abs(x)", "z = step(x)", "z = max(t - 1, 0)", "z_dot = sign(1 - t)"])
def test_a_constraint_with_a_corner_stops_the_motion(track):
    with pytest.raises(ValueError, match="track has a corner"):
        simulate(pendulum(moving(1, -1), {"guess": 1}, {"track": track}), 3)


@pytest.mark.parametrize(("track", "rate"), [("z = abs(x)", 1), ("z = max(x, 0)", 0), ("z = abs(t)", 1)])
def test_a_start_cannot_leave_a_corner(track, rate):
    with pytest.raises(ValueError, match="track has a corner at the start"):
        pendulum(moving(0, rate), {"guess": 1}, {"track": track})


def test_a_start_may_rest_in_a_corner_or_leave_a_smooth_joint():
    close(simulate(pendulum(0, constraints={"track": "z = abs(x)"}), 1, 1)["z"], [0, 0])
    close(simulate(pendulum(moving(0, 1), constraints={"lift": "z = max(t, 0)^2"}), 2, 1)["z"], [0, 1, 4])


def test_a_force_may_be_switched_on_at_the_start():
    close(simulate(pendulum(0, constraints={"rail": "z = -1"}, forces={"x": "4 step(t)"}), 2, 1)["x"], [0, 1, 4])


def test_a_gradient_that_fades_is_no_dead_point():
    with pytest.raises(ValueError, match="gradient of the constraint rod has faded"):
        simulate(pendulum(constraints={"rod": "exp(-3 t) (hypot(x, z) - l) = 0"}), 5)


def test_a_lift_may_come_smoothly_to_rest():
    run = simulate(pendulum(0, constraints={"lift": "z = min(t - 1, 0)^2"}), 2, 0.4)
    close(run["lift_force"], [10, 10, 10, 6, 6, 6])


def test_a_track_may_be_made_of_pieces_that_join_smoothly():
    run = simulate(pendulum(1, {"guess": 1}, {"track": "z = max(x, 0)^2"}), 3, 0.1)
    close(run["x_dot"][-1], -(6**0.5))
    close(run["z"], np.maximum(run["x"], 0) ** 2)


def test_copies_agree_with_single_runs():
    system, starts = double_pendulum(), [0.1, 0.5, 0.9]
    runs = ensemble(system, 3, 0.5, x1=starts)
    for number, start in enumerate(starts):
        alone = simulate(system.changed(x1=start), 3, 0.5)
        for name in ("x2", "z2_dot", "upper_force"):
            close(runs[name][number], alone[name])


def test_a_copy_that_cannot_meet_the_constraints_fails_alone():
    runs = ensemble(pendulum(), 1, 0.5, x=[0.6, 1.5])
    assert runs.failed.tolist() == [False, True] and "rod" in runs.why(1)


@pytest.mark.long
@pytest.mark.parametrize("make", [lambda: pendulum(0.99), lambda: double_pendulum(0.9, 1.8)])
def test_nothing_drifts_in_an_hour(make):
    run = simulate(make(), 3600, 0.0371)
    x, z = ("x", "z") if "x" in run else ("x1", "z1")
    assert abs(np.hypot(run[x], run[z]) - 1).max() < 1e-10
    assert abs(run[x] * run[f"{x}_dot"] + run[z] * run[f"{z}_dot"]).max() < 1e-10
    assert np.ptp(run["energy"]) < 1e-7


def test_the_rounding_of_the_projection_is_not_taken_for_a_motion():
    # A coin that topples without rolling leaves its point of contact at rest, but for that rounding.
    system = load("coin").preset("not-rolling")
    assert scales(system).sizes.min() > 1e-12 and system.ends_at() < 1
