"""Free-body diagrams and impulses, against those of the textbook."""

import math

import numpy as np
import pytest
from contacts import G, ball, on_floor, planar_body
from systems import close

from physics import define, simulate
from physics.typed.interface import free_bodies, impulses, resolved_along

UP, ALONG = np.array([0.0, 0, 1]), np.array([1.0, 0, 0])
ALPHA = 0.4
UPHILL, OUTWARD = np.array([math.cos(ALPHA), 0, math.sin(ALPHA)]), np.array([-math.sin(ALPHA), 0, math.cos(ALPHA)])


def moment(system, t=0.0):
    run = simulate(system, t, t or 1)
    return {name: run[name].item(-1) for name in system.columns}


def check(system, mass, expected, t=0.0):
    """`expected` has each force's vector and then perhaps its point of action, keyed by its kind and its source."""
    diagram = free_bodies(system, moment(system, t), [mass])[mass]
    found = {f"{force.kind.value} {force.source}".strip(): force for force in diagram.forces}
    assert len(found) == len(diagram.forces) and found.keys() == expected.keys()
    for name, (vector, *at) in expected.items():
        close(found[name].vector, vector, 1e-6)
        close(found[name].at, at[0] if at else diagram.centre, 1e-6)
    close(diagram.momentum_rate, sum(np.array(vector) for vector, *_ in expected.values()), 1e-6)


SLOPES = {
    "along and across": {
        "coordinates": {"s": 0, "h": 0},
        "points": {"puck": {"mass": 2, "at": ["s cos(a) - h sin(a)", 0, "s sin(a) + h cos(a)"]}},
        "contacts": {"slope": {"gap": "h", "slip": "s_dot", "friction": "mu"}},
    },
    "cartesian": {
        "coordinates": {"x": 0, "z": 0},
        "points": {"puck": {"mass": 2, "at": ["x", 0, "z"]}},
        "contacts": {"slope": {"gap": "z cos(a) - x sin(a)", "slip": "x_dot cos(a) + z_dot sin(a)", "friction": "mu"}},
    },
    "with a given normal force": {
        "coordinates": {"s": 0},
        "points": {"puck": {"mass": 2, "at": ["s cos(a)", 0, "s sin(a)"]}},
        "contacts": {"slope": {"normal": "2 g cos(a)", "slip": "s_dot", "friction": "mu"}},
    },
}


@pytest.mark.parametrize("form", SLOPES)
@pytest.mark.parametrize("mu", [0.2, 0.6])
@pytest.mark.parametrize("weight", [{"gravity": "g"}, {"potential": "2 g puck_z"}])
def test_a_block_on_a_slope(form, mu, weight):
    system = define(constants={"a": ALPHA, "mu": mu, "g": G}, **weight, **SLOPES[form])
    normal = 2 * G * math.cos(ALPHA)
    friction = min(mu * normal, 2 * G * math.sin(ALPHA))
    forces = {"weight": [-2 * G * UP], "normal slope": [normal * OUTWARD], "friction slope": [friction * UPHILL]}
    check(system, "puck", forces, t=0.3)
    run = simulate(system, 0.3, 0.3)
    close([run[f"constraint_puck_{axis}"][-1] for axis in "xyz"], normal * OUTWARD + friction * UPHILL, 1e-9)


def test_the_constraint_force_includes_a_contact_beside_a_magnetic_force():
    system = define(
        lagrangian="(x_dot^2 + y_dot^2 + z_dot^2) / 2 + 3 x y_dot - 10 z",
        coordinates={"x": {"value": 0, "rate": 2}, "y": 0, "z": 0},
        points={"puck": {"mass": 1, "at": ["x", "y", "z"]}},
        contacts={"table": {"gap": "z", "slip": ["x_dot", "y_dot"], "friction": 0.5}},
    )
    close([simulate(system, 0)[f"constraint_puck_{axis}"][0] for axis in "xyz"], [-5, 0, 10], 1e-9)
    forces = {
        "weight": [-10 * UP],
        "potential": [[0, -6, 0]],
        "normal table": [10 * UP],
        "friction table": [-5 * ALONG],
    }
    check(system, "puck", forces)


@pytest.mark.parametrize("in_points", [True, False])
def test_a_ladder_against_a_smooth_wall(in_points):
    tilt = 0.3
    foot, head = np.array([2 * math.sin(tilt), 0, 0]), np.array([0, 0, 2 * math.cos(tilt)])
    contacts = {"wall": "head_x", "floor": on_floor("foot", 0.5)}
    if not in_points:
        floor = {"gap": "z - cos(a)", "slip": "x_dot - cos(a) a_dot", "friction": 0.5}
        contacts = {"wall": {"gap": "x + sin(a)", "at": [0, 0, "z + cos(a)"]}, "floor": floor}
    system = planar_body({"head": (0, 1), "foot": (0, -1)}, contacts, (foot[0] / 2, head[2] / 2, -tilt), 1 / 3)
    push = math.tan(tilt) / 2 * ALONG
    forces = {"normal wall": [push, head], "normal floor": [UP, foot], "friction floor": [-push, foot]}
    check(system, "b", {"weight": [-UP], **forces})


ROLLING = {
    "gravity": G,
    "constants": {"a": ALPHA, "R": 0.1},
    "coordinates": {"s": 0, "h": 0.1, "theta": 0},
    "contacts": {"slope": {"gap": "h - R", "slip": "s_dot - R theta_dot", "friction": 1}},
}
SPHERE = {"mass": 1, "solid": "sphere", "radius": "R", "at": ["s cos(a) - h sin(a)", 0, "s sin(a) + h cos(a)"]}


def test_a_ball_rolls_down_a_slope():
    system = define(**ROLLING, bodies={"b": SPHERE | {"turn": [["y", "theta"]]}})
    foot = -5 / 14 * G * math.sin(ALPHA) * UPHILL  # after 1 s
    normal, friction = G * math.cos(ALPHA) * OUTWARD, 2 / 7 * G * math.sin(ALPHA) * UPHILL
    check(system, "b", {"weight": [-G * UP], "normal slope": [normal, foot], "friction slope": [friction, foot]}, 1)
    built_in = define(
        potential="9.81 s sin(a)",
        constants=ROLLING["constants"],
        define={"h": "R"},
        coordinates={"s": 0},
        bodies={"b": SPHERE | {"turn": [["y", "s / R"]]}},
    )
    check(built_in, "b", {"weight": [-G * UP], "constraint": [normal + friction, foot]}, 1)


def test_a_pivot_holds_a_rod_at_its_end():
    rod = {"mass": 1, "solid": "rod", "length": 2, "at": ["sin(a)", 0, "-cos(a)"], "turn": [["y", "-a"]]}
    system = define(gravity=G, coordinates={"a": math.pi / 2}, bodies={"rod": rod})
    check(system, "rod", {"weight": [-G * UP], "constraint": [G / 4 * UP, [0, 0, 0]]})


@pytest.mark.parametrize("is_built_in", [True, False])
def test_atwoods_machine(is_built_in):
    points = {"a": {"mass": 1, "at": [0, 0, "u"]}, "b": {"mass": 3, "at": [1, 0, "-u" if is_built_in else "w"]}}
    keys = {} if is_built_in else {"constraints": {"string": "u + w = 0"}}
    system = define(gravity=10, coordinates=dict.fromkeys("u" if is_built_in else "uw", 0), points=points, **keys)
    tension = "constraint" if is_built_in else "constraint string"
    check(system, "a", {"weight": [-10 * UP], tension: [15 * UP]})
    check(system, "b", {"weight": [-30 * UP], tension: [15 * UP]})


def test_a_string_pulls_until_it_goes_slack():
    system = define(
        gravity=1,
        coordinates={"x": {"value": 0, "rate": 2}, "z": -1},
        points={"bob": {"mass": 1, "at": ["x", 0, "z"]}},
        contacts={"string": "1 - hypot(x, z)"},
    )
    now = moment(system, 0.7)
    inward = -np.array([now["x"], 0, now["z"]])
    check(system, "bob", {"weight": [-UP], "normal string": [(2 - 3 * now["z"]) * inward]}, 0.7)
    check(system, "bob", {"weight": [-UP]}, simulate(system, 3).events[0].t + 0.2)


def test_a_block_pushes_back_on_a_sliding_wedge():
    system = define(
        gravity=1,
        constants={"a": ALPHA},
        coordinates={"X": 0, "s": 0, "h": 0},
        points={
            "wedge": {"mass": 3, "at": ["X", 0, 0]},
            "block": {"mass": 1, "at": ["X + s cos(a) - h sin(a)", 0, "s sin(a) + h cos(a)"]},
        },
        contacts={"face": "h"},
    )
    normal = 3 * math.cos(ALPHA) / (3 + math.sin(ALPHA) ** 2) * OUTWARD
    check(system, "block", {"weight": [-UP], "normal face": [normal]})
    check(system, "wedge", {"weight": [-3 * UP], "normal face": [-normal], "constraint": [(3 + normal[2]) * UP]})


def stack(on_table="4 * 10", **more):
    """A box of 1 kg slides forward on a plank of 3 kg, which slides forward on a table."""
    return define(
        gravity=10,
        coordinates={"a": {"value": 0, "rate": 2}, "b": {"value": 0, "rate": 1}},
        points={"box": {"mass": 1, "at": ["a", 0, 1]}, "plank": {"mass": 3, "at": ["b", 0, 0]}, **more},
        contacts={
            "top": {"normal": 10, "slip": "a_dot - b_dot", "friction": 0.3},
            "table": {"normal": on_table, "slip": "b_dot", "friction": 0.1},
        },
    )


ON_PLANK = {"weight": [-30 * UP], "friction top": [3 * ALONG], "friction table": [-4 * ALONG]}
NORMALS = {"normal top": [-10 * UP], "normal table": [40 * UP]}


def test_stacked_blocks_have_each_given_normal():
    check(stack(), "box", {"weight": [-10 * UP], "normal top": [10 * UP], "friction top": [-3 * ALONG]})
    check(stack(), "plank", ON_PLANK | NORMALS)


def test_given_normals_that_do_not_add_up_are_not_drawn():
    check(stack(on_table=50), "plank", ON_PLANK | {"friction table": [-5 * ALONG], "constraint": [30 * UP]})


def test_a_built_in_string_is_left_over_beside_the_given_normals():
    system, acceleration = stack(load={"mass": 2, "at": [5, 0, "-b"]}), (20 + 3 - 4) / (3 + 2)
    check(system, "plank", ON_PLANK | NORMALS | {"constraint": [2 * (10 - acceleration) * ALONG]})


def test_a_spring_drag_and_a_push_are_told_apart():
    system = define(
        potential="4 x^2 / 2",
        dissipation="3 x_dot^2 / 2",
        coordinates={"x": {"value": 2, "rate": -1}},
        points={"puck": {"mass": 1, "at": ["x", 0, 0]}},
        forces={"puck": [1, 0, 5]},
    )
    forces = {"potential": [-8 * ALONG], "drag": [3 * ALONG], "applied": [[1, 0, 5]], "constraint": [-5 * UP]}
    check(system, "puck", forces)


def test_forces_that_cannot_be_told_apart_are_given_together():
    bob = {"mass": 1, "at": ["sin(a)", 0, "-cos(a)"]}
    system = define(
        gravity=1, potential="a^2", coordinates={"a": {"value": math.pi / 2, "rate": 2}}, points={"bob": bob}
    )
    check(system, "bob", {"weight": [-UP], "other": [[-4, 0, -math.pi]]})


def test_at_says_which_of_two_linked_masses_is_touched():
    system = define(
        gravity=10,
        coordinates={"u": 1},
        points={"a": {"mass": 1, "at": [0, 0, "u"]}, "b": {"mass": 3, "at": [1, 0, "-u"]}},
        contacts={"floor": {"gap": "1 - u", "at": "b"}},
    )
    check(system, "a", {"weight": [-10 * UP], "constraint": [10 * UP]})
    check(system, "b", {"weight": [-30 * UP], "normal floor": [20 * UP], "constraint": [10 * UP]})


@pytest.mark.parametrize(
    ("at", "message"),
    [("nobody", "point 'nobody'.*ball"), ([0, 0], "name of a point"), ([0, 0, "z_dot"], "cannot depend on a rate")],
)
def test_a_wrong_place_is_refused(at, message):
    with pytest.raises(ValueError, match=message):
        ball(contacts={"floor": {"gap": "z", "at": at}})


def test_a_place_is_refused_where_nothing_would_be_drawn():
    with pytest.raises(ValueError, match="at has no effect"):
        define(kinetic="z_dot^2", coordinates={"z": 1}, contacts={"floor": {"gap": "z", "at": [0, 0, 0]}})


def test_a_force_is_shared_between_two_strings():
    left, right = np.array([-0.6, 0, 0.8]), np.array([0.8, 0, 0.6])
    close(resolved_along(UP, [left, right]), [0.8, 0.6], 1e-12)
    assert resolved_along(UP, [left]) is None and resolved_along(UP, [left, right, UP]) is None


def first_impulses(system):
    event = simulate(system, 2.5).events[0]
    return {(one.contact, one.mass): one for one in impulses(system, event.before, event.after)}


@pytest.mark.parametrize(("mu", "friction"), [(0.1, 0.1 * 1.5 * 2), (1, 2 / 7 * 3)])
def test_the_impulse_of_a_bounce_that_slides_or_grips(mu, friction):
    floor = {"gap": "z - 0.1", "slip": "x_dot - 0.1 a_dot", "friction": mu, "restitution": 0.5}
    (impulse,) = first_impulses(planar_body({}, {"floor": floor}, (0, 2.1, 0), 0.004, rates=(3, 0, 0))).values()
    close(impulse.vector, [-friction, 0, 3], 1e-6)
    close(impulse.at, [6, 0, 0], 1e-6)


def test_an_impulse_passes_along_a_row_of_balls():
    system = define(
        coordinates={"u": {"value": -2, "rate": 3}, "v": 0, "w": 1},
        points={name: {"mass": 2, "at": [x, 0, 0]} for name, x in zip("abc", "uvw", strict=True)},
        contacts={"ab": {"gap": "v - u - 1", "restitution": 1}, "bc": {"gap": "w - v - 1", "restitution": 1}},
    )
    found = {key: impulse.vector[0] for key, impulse in first_impulses(system).items()}
    assert found == pytest.approx({("ab", "a"): -6, ("ab", "b"): 6, ("bc", "b"): -6, ("bc", "c"): 6})
