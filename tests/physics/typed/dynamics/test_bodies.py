"""Rigid bodies, the forces and torques on them, and the totals over all the masses."""

import math

import numpy as np
import pytest
from mechanisms import close, moving, pendulum, pendulum_angles, solved

from physics import Body, Top, define, ensemble, simulate


def vectors(run, stem, axes="xyz"):
    return np.array([run[f"{stem}{axis}"] for axis in axes])


def free_body(omega, coordinates=None, keys=None, **body):
    spin = dict(zip(("omega_x", "omega_y", "omega_z"), omega, strict=True))
    given = {"coordinates": coordinates} if coordinates else {}
    return define(bodies={"b": {"mass": 2, "turn": "free", **spin, **body}}, **given, **(keys or {}))


@pytest.mark.parametrize(
    ("solid", "moments"),
    [
        ({"solid": "sphere", "radius": 3}, [7.2, 7.2, 7.2]),
        ({"solid": "shell", "radius": 3}, [12, 12, 12]),
        ({"solid": "ring", "radius": 3}, [9, 18, 9]),
        ({"solid": "ring", "radius": 3, "axis": "x"}, [18, 9, 9]),
        ({"solid": "cylinder", "radius": 3, "length": 6}, [10.5, 9, 10.5]),
        ({"solid": "cylinder", "radius": 3, "length": 6, "axis": [0, 0, -2]}, [10.5, 10.5, 9]),
        ({"solid": "cone", "radius": 1, "length": 4}, [1.5, 1.5, 0.6]),
        ({"solid": "rod", "length": 6}, [6, 6, 0]),
        ({"solid": "rod", "length": 6, "axis": [3, 4, 0]}, [3.84, 2.16, 6]),
        ({"solid": "box", "size": [1, 2, 3]}, [13 / 6, 10 / 6, 5 / 6]),
    ],
)
def test_the_moments_of_each_solid(solid, moments):
    bodies = {axis * 2: {"mass": 2, "turn": [[axis, "a"]], **solid} for axis in "xyz"}
    system = define(coordinates={"a": moving(0.3, 1)}, bodies=bodies)
    run = simulate(system, 0, 1)
    assert run["kinetic"][0] == pytest.approx(sum(moments) / 2)
    if solid.get("axis") != [3, 4, 0]:
        close(vectors(run, "angular_momentum_")[:, 0], moments)


def test_a_free_body_obeys_eulers_equations_without_any_coordinates():
    run = simulate(free_body([0.5, 2, 0.1], inertia=[1, 2, 2.5]), 20, 0.5)

    def slope(t, w):
        return [-0.5 * w[1] * w[2], 0.75 * w[2] * w[0], -0.4 * w[0] * w[1]]

    close(vectors(run, "b_omega", "123"), solved(slope, [0.5, 2, 0.1], run["t"]))
    close(vectors(run, "angular_momentum_").T, np.tile([0.5, 4, 0.25], (41, 1)))


def test_a_free_body_turns_as_the_built_in_one_does():
    built_in = Body(shape="custom", inertia1=2, inertia2=3, inertia3=4, omega1_0=1, omega2_0=2, omega3_0=-1)
    expected, keys = simulate(built_in, 5, 0.5), {"points": {"tip": {"on": "b", "at": [0, 0, 1]}}}
    run = simulate(free_body([1, 2, -1], keys=keys, inertia=[2, 3, 4]), 5, 0.5)
    close(vectors(run, "tip_"), vectors(expected, "e3_"))


def test_a_point_on_a_thrown_body_and_the_totals():
    keys = {"gravity": 2, "points": {"tip": {"on": "b", "at": [0, 0, 1]}}}
    start = {"x": moving(0, 1), "z": moving(0, 3)}
    system = free_body([1, 0, 2], start, keys, inertia=[1, 1, 1.5], at=["x", 0, "z"])
    run = simulate(system, 3, 0.25)
    t, rate = run["t"], math.sqrt(10)  # the axis goes round L = (1, 0, 3) at |L| / I₁
    close(run["tip_x"], t + 0.3 * (1 - np.cos(rate * t)))
    close(run["tip_y"], -np.sin(rate * t) / rate)
    close(run["momentum_z"], 2 * (3 - 2 * t))
    close(run["centre_of_mass_z"], 3 * t - t**2)
    close(run["angular_momentum_y"], 2 * t**2)
    close(ensemble(system, 3, 0.25, b_omega_x=[1, 2])["tip_y"][0], run["tip_y"])


def test_a_mass_that_is_fixed_on_a_free_body_adds_to_its_inertia():
    points = {name: {"on": "b", "mass": 0.5, "at": [0, 0, z]} for name, z in (("top", 1), ("bottom", -1))}
    run = simulate(free_body([1, 0, 2], keys={"points": points}, inertia=[1, 1, 1]), 3, 0.25)
    close(run["b_omega1"], np.cos(run["t"]))
    close(run["b_omega2"], -np.sin(run["t"]))


def top_tilt(times):
    """cos θ of a top with I₁ = 3 about its pivot, I₃ ω₃ = 6 and m g l = 2, let go with its axis level."""
    return solved(lambda t, y: [y[1], (-6 * (1 - 3 * y[0] ** 2) - 36 * y[0]) / 9], [0, 0], times)[0]


def test_a_heavy_top_by_its_turns():
    at = ["sin(theta) sin(phi)", "-sin(theta) cos(phi)", "cos(theta)"]
    turn = [["z", "phi"], ["x", "theta"], ["z", "psi"]]
    system = define(
        gravity=1,
        coordinates={"phi": 0, "theta": "90 deg", "psi": moving(0, 4)},
        bodies={"b": {"mass": 2, "inertia": [1, 1, 1.5], "at": at, "turn": turn}},
    )
    run = simulate(system, 6, 0.25)
    close(run["b_z"], top_tilt(run["t"]))
    close(run["b_omega3"], np.full(25, 4))
    sizes = {"mass": 2, "distance": 1, "axial_inertia": 1.5, "transverse_inertia": 3}
    expected = simulate(Top(shape="custom", **sizes, gravity=1, spin=4, theta0=math.pi / 2), 6, 0.25)
    for angle in ("phi", "theta", "psi"):
        close(run[angle], expected[angle])


def test_a_heavy_top_on_a_ball_joint():
    keys = {
        "gravity": 1,
        "points": {"foot": {"on": "b", "at": [-1, 0, 0]}},
        "constraints": {f"joint_{axis}": f"foot_{axis} = 0" for axis in "xyz"},
    }
    start = {axis: {"guess": 0} for axis in "xyz"}
    run = simulate(free_body([4, 0, 0], start, keys, inertia=[1.5, 1, 1], at=["x", "y", "z"]), 6, 0.25)
    close(run["z"], top_tilt(run["t"]))
    assert run["joint_z_force"][0] == pytest.approx(2 / 3) and abs(vectors(run, "foot_")).max() < 1e-12


def test_a_top_whose_centre_is_a_point_on_itself():
    keys = {"gravity": 1, "points": {"bob": {"on": "b", "mass": 2, "at": [1, 0, 0]}}}
    run = simulate(free_body([4, 0, 0], keys=keys, inertia=[1.5, 1, 1]), 6, 0.25)
    close(run["bob_z"], top_tilt(run["t"]))


def test_a_torque_is_in_the_axes_of_the_room():
    run = simulate(free_body([1, 2, 0], keys={"torques": {"b": [0, 0, "3 t"]}}, inertia=[1, 2, 2.5]), 2, 0.25)
    close(vectors(run, "angular_momentum_"), [1 + 0 * run["t"], 4 + 0 * run["t"], 1.5 * run["t"] ** 2])
    close(run["work"], run["kinetic"] - 4.5)


def test_a_torque_starts_a_free_body_from_rest():
    keys = {"torques": {"b": [0, 0, "3 - b_omega_z"]}, "points": {"rim": {"on": "b", "at": [1, 0, 0]}}}
    run = simulate(free_body([0, 0, 0], keys=keys, inertia=[1, 1, 1]), 5, 0.25)
    close(run["rim_y"], np.sin(3 * (run["t"] - 1 + np.exp(-run["t"]))))


def test_a_force_at_a_point_of_a_body_turns_it():
    system = define(
        coordinates={"x": 0, "a": 1},
        bodies={"b": {"mass": 2, "inertia": [1, 1, 1], "at": ["x", 0, 0], "turn": [["z", "a"]]}},
        points={"hook": {"on": "b", "at": [0.5, 0, 0]}},
        forces={"hook": [6, 0, 0]},
    )
    run = simulate(system, 3, 0.25)
    close(run["x"], 1.5 * run["t"] ** 2)
    close(run["a"], pendulum_angles(run["t"], 1)[0])


def test_a_free_ball_rolls_down_a_slope():
    keys = {
        "forces": {"b": [7, 0, 0]},
        "constraints": {"along": "x_dot = b_omega_y", "across": "y_dot = -b_omega_x"},
    }
    system = free_body([1, 0, 3], {"x": 0, "y": 0}, keys, solid="sphere", radius=1, at=["x", "y", 1])
    run = simulate(system, 2, 0.25)
    close([run["x"], run["y"]], [1.25 * run["t"] ** 2, -run["t"]])
    close(run["along_force"], np.full(9, -2))


@pytest.mark.parametrize("wind", [0, 1.5])
@pytest.mark.parametrize("by_angle", [False, True])
def test_the_force_that_holds_a_bob_is_the_tension(wind, by_angle):
    angle = {"coordinates": {"a": 0.5}, "points": {"bob": {"mass": "m", "at": ["l sin(a)", 0, "-l cos(a)"]}}}
    keys = angle | {"gravity": "g", "constants": {"m": 2, "l": 1, "g": 3}}
    forces = {"bob": [wind, 0, "-bob_z_dot"]}
    run = simulate(define(**keys, forces=forces) if by_angle else pendulum(forces=forces), 2, 0.25)
    x, z, vertical = (
        run["bob_x"],
        run["bob_z"],
        -6 - run["p_a" if by_angle else "z_dot"] * (run["bob_x"] / 2 if by_angle else 1),
    )
    tension = 2 * run["kinetic"] + wind * x + vertical * z
    close(vectors(run, "constraint_bob_", "xz"), [-tension * x, -tension * z])


def test_the_force_that_holds_a_bob_takes_up_a_magnetic_one():
    run = simulate(pendulum(lagrangian="x_dot^2 + z_dot^2 + 0.7 x z_dot"), 2, 0.25)
    close(run["constraint_bob_x"], run["rod_force"] * run["x"])


@pytest.mark.parametrize("keys", [{}, {"lagrangian": "1.5 a_dot^2"}])
def test_the_force_that_holds_a_mass_beside_a_heavy_pulley(keys):
    system = define(
        gravity=2,
        coordinates={"a": 0},
        bodies={"wheel": {"mass": 2, "solid": "ring", "radius": 1, "turn": [["y", "a"]]}},
        points={"load": {"mass": 1, "at": [1, 0, "-a"]}},
        torques={"wheel": [0, -0.5, 0]},
        **keys,
    )
    run = simulate(system, 1, 1)
    close(run["constraint_load_z"], [1.5, 1.5])  # the load falls at (2 − 0.5) / 3


def test_the_force_that_holds_a_mass_on_a_spinning_body():
    points = {"stone": {"on": "b", "mass": 0.5, "at": [2, 0, 0]}}
    run = simulate(free_body([0, 0, 3], keys={"points": points}, inertia=[1, 1, 1]), 1, 0.25)
    close(run["constraint_stone_x"], -9 * np.cos(3 * run["t"]))
