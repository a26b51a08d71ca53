"""Seeded random scenes, in which the laws of contact must hold whatever happens."""

import itertools
import math
import random

import numpy as np
import pytest
from contacts import assert_lawful
from mechanisms import close, moving

from physics import define, simulate


def coefficients(draw, slip):
    friction = draw.choice([0, 0.1, 0.3, 0.6, 1.0])
    rough = {"slip": slip, "friction": friction, "static": friction * draw.choice([1, 1, 1.3])} if friction else {}
    return {"restitution": draw.choice([0, 0, 0.3, 0.6, 0.85]), **rough}


def discs(draw, has_walls=True):
    """Two or three discs, in a trough whose one side may be shaken."""
    count, keys = draw.choice([2, 3]), {"coordinates": {}, "bodies": {}, "contacts": {}}
    for k in range(count):
        keys["coordinates"] |= {
            f"x{k}": moving(
                0.5 * k - 0.5 + draw.uniform(-0.1, 0.1), draw.uniform(-1, 1) - 2 * (k - 1) * (not has_walls)
            ),
            f"z{k}": moving(1.2 + (0.6 * k if has_walls else 0) + draw.uniform(0, 0.1), draw.uniform(-0.2, 0.2)),
            f"a{k}": moving(0, draw.uniform(-4, 4)),
        }
        radius = 0.25 if has_walls else 0.15
        keys["bodies"][f"d{k}"] = {
            "mass": 10 ** draw.uniform(-0.7, 0.7),
            "solid": "cylinder",
            "radius": radius,
            "length": 0.1,
            "at": [f"x{k}", 0, f"z{k}"],
            "turn": [["y", f"a{k}"]],
        }
    for side, tilt in enumerate([draw.choice([0, -0.3]), draw.uniform(0.4, 1)] * has_walls):
        sin, cos, belt = math.sin(tilt), math.cos(tilt), draw.choice([0, 0, 0.3])
        shaking = draw.choice([0, 0, 0.02]) * (side == 0)
        for k in range(count):
            slip = f"{cos} x{k}_dot + ({sin}) z{k}_dot - {radius} a{k}_dot - {belt}"
            gap = f"{cos} z{k} - ({sin}) x{k} - {radius} - {shaking} sin(6 t)"
            keys["contacts"][f"wall{side}_{k}"] = {"gap": gap, **coefficients(draw, slip)}
    for j, k in itertools.combinations(range(count), 2):
        dx, dz = f"(x{k} - x{j})", f"(z{k} - z{j})"
        slip = f"({dz} (x{k}_dot - x{j}_dot) - {dx} (z{k}_dot - z{j}_dot)) / hypot({dx}, {dz})"
        slip += f" - {radius} (a{j}_dot + a{k}_dot)"
        keys["contacts"][f"pair{j}{k}"] = {"gap": f"hypot({dx}, {dz}) - {2 * radius}", **coefficients(draw, slip)}
    return {"gravity": 2 * has_walls, **keys}


def polygon(draw):
    """A rod or a box that is thrown into a corner."""
    width, height = draw.uniform(0.2, 0.6), draw.choice([0, 0.1, 0.4])
    corners = dict(enumerate(dict.fromkeys(itertools.product((-width, width), (-height, height)))))
    of_floor, of_wall = coefficients(draw, ""), coefficients(draw, "")
    contacts = {}
    for k in corners:
        contacts[f"floor{k}"] = {
            "gap": f"c{k}_z",
            **of_floor,
            **({"slip": f"c{k}_x_dot"} if "slip" in of_floor else {}),
        }
        contacts[f"wall{k}"] = {"gap": f"c{k}_x", **of_wall, **({"slip": f"c{k}_z_dot"} if "slip" in of_wall else {})}
    return {
        "gravity": 2,
        "coordinates": {
            "x": moving(draw.uniform(0.8, 1.2), draw.uniform(-1.5, 0)),
            "z": draw.uniform(0.8, 1.2),
            "a": moving(draw.choice([0, draw.uniform(-2, 2)]), draw.choice([0, draw.uniform(-2, 2)])),
        },
        "bodies": {
            "b": {
                "mass": 1,
                "solid": "box",
                "size": [2 * width, 0.1, 2 * height],
                "at": ["x", 0, "z"],
                "turn": [["y", "a"]],
            }
        },
        "points": {f"c{k}": {"on": "b", "at": [x, 0, z]} for k, (x, z) in corners.items()},
        "contacts": contacts,
    }


def tripod(draw):
    """A free body with three feet, or a ball, that is dropped on a slope."""
    feet = [(0.4, 0, -0.1), (-0.3, 0.4, -0.1), (-0.2, -0.4, -0.1)] if draw.random() < 0.6 else []
    law = coefficients(draw, "") | {"friction": draw.choice([0.1, 0.4, 0.8]), "static": None}
    contacts = {f"foot{k}": law | {"gap": f"f{k}_z", "slip": [f"f{k}_x_dot", f"f{k}_y_dot"]} for k in range(len(feet))}
    spin = {f"omega_{axis}": draw.uniform(-0.6, 0.6) for axis in "xyz"}
    return {
        "gravity": 2,
        "coordinates": {"x": moving(0, draw.uniform(-1, 1)), "y": moving(0, draw.uniform(-1, 1)), "z": 0.5},
        "bodies": {"b": {"mass": 1, "inertia": [0.06, 0.07, 0.1], "at": ["x", "y", "z"], "turn": "free", **spin}},
        "points": {f"f{k}": {"on": "b", "at": list(foot)} for k, foot in enumerate(feet)},
        "forces": {"b": [draw.uniform(0, 0.6), 0, 0]},
        "contacts": contacts
        or {"ground": law | {"gap": "z - 0.3", "slip": ["x_dot - 0.3 b_omega_y", "y_dot + 0.3 b_omega_x"]}},
    }


def scene(seed):
    return (discs, polygon, tripod)[seed % 3](random.Random(seed))


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.long) for seed in range(3, 30))])
def test_the_laws_hold(seed):
    assert_lawful(simulate(define(**scene(seed)), 6, 0.02))


@pytest.mark.parametrize("seed", range(3))
def test_momentum_and_angular_momentum_hold_through_rough_collisions(seed):
    run = simulate(define(**discs(random.Random(seed), has_walls=False)), 2, 0.1)
    assert run.events
    for name in ("momentum_x", "momentum_z", "angular_momentum_y"):
        assert np.ptp(run[name]) < 1e-11


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 12))])
def test_the_order_of_the_contacts_and_the_sampling_change_nothing(seed):
    keys = scene(seed)
    run = simulate(define(**keys), 2, 0.5)
    other = simulate(define(**keys | {"contacts": dict(reversed(keys["contacts"].items()))}), 2, 0.0625)
    for name in keys["coordinates"]:
        close(other[name][::8] - run[name], 0 * run[name], 1e-8)


@pytest.mark.parametrize(("metre", "second", "kilogram"), [(1e-9, 1e-12, 1e-26), (1e11, 1e7, 1e24), (1e-3, 1e4, 1)])
def test_the_units_change_nothing(metre, second, kilogram):
    def tumbling(m, s, kg):
        corners = {"left": ["-w", 0, "-h"], "right": ["w", 0, "-h"]}
        law = {"friction": 0.4, "static": 0.5, "restitution": 0.4}
        system = define(
            gravity="g",
            coordinates={"x": moving("0 m", m / s), "z": f"{0.6 * m} m", "a": "0.3 rad"},
            constants={"w": f"{0.5 * m} m", "h": f"{0.1 * m} m", "g": f"{2 * m / s**2} m/s^2", "M": f"{kg} kg"},
            bodies={
                "b": {
                    "mass": "M",
                    "solid": "box",
                    "size": ["2 w", "h", "2 h"],
                    "at": ["x", 0, "z"],
                    "turn": [["y", "a"]],
                }
            },
            points={name: {"on": "b", "at": at} for name, at in corners.items()},
            contacts={name: {"gap": f"{name}_z", "slip": f"{name}_x_dot", **law} for name in corners},
        )
        run = simulate(system, 3 * s, 0.25 * s)
        return [run["x"] / m, run["z"] / m, run["a"], run["left_normal"] * s**2 / (kg * m)]

    close(tumbling(metre, second, kilogram), tumbling(1, 1, 1))
