"""Typed systems with contacts, and the laws that every motion with contacts must obey."""

import numpy as np

from physics import define

G = 9.81


def ball(z=1.0, restitution=0.0, z_dot=0.0, gap="z", **keys):
    """A unit mass above a floor."""
    usual = {
        "gravity": G,
        "coordinates": {"z": {"value": z, "rate": z_dot}},
        "points": {"ball": {"mass": 1, "at": [0, 0, "z"]}},
        "contacts": {"floor": {"gap": gap, "restitution": restitution}},
    }
    return define(**usual | keys)


def block(friction, static=None, slip="x_dot", x_dot=0.0, **keys):
    """A unit mass on a line, pressed on it by a unit force."""
    usual = {
        "kinetic": "x_dot^2 / 2",
        "coordinates": {"x": {"value": 0, "rate": x_dot}},
        "contacts": {"table": {"normal": 1, "slip": slip, "friction": friction, "static": static}},
    }
    return define(**usual | keys)


def puck(friction, force, velocity=(0, 0), slip=("x_dot", "y_dot"), static=None):
    """A unit mass on a plane, with unit gravity."""
    return define(
        gravity=1,
        coordinates={"x": {"value": 0, "rate": velocity[0]}, "y": {"value": 0, "rate": velocity[1]}, "z": 0},
        points={"puck": {"mass": 1, "at": ["x", "y", "z"]}},
        forces={"puck": [*force, 0]},
        contacts={"table": {"gap": "z", "slip": list(slip), "friction": friction, "static": static}},
    )


def planar_body(corners, contacts, start, inertia, rates=(0, 0, 0), gravity=1, **keys):
    """A body of unit mass in x, z and a, the angle about y, with points at these corners."""
    values = zip(("x", "z", "a"), start, rates, strict=True)
    return define(
        gravity=gravity,
        coordinates={name: {"value": value, "rate": rate} for name, value, rate in values},
        bodies={"b": {"mass": 1, "inertia": [inertia] * 3, "at": ["x", 0, "z"], "turn": [["y", "a"]]}},
        points={name: {"on": "b", "at": [x, 0, z]} for name, (x, z) in corners.items()},
        contacts=contacts,
        **keys,
    )


def on_floor(point, friction=None, restitution=0):
    slip = {} if friction is None else {"slip": f"{point}_x_dot", "friction": friction}
    return {"gap": f"{point}_z", "restitution": restitution, **slip}


def times_of(run, event):
    return [one.t for one in run.events if one.name == event]


def assert_lawful(run, size=1.0):
    """No contact is entered or pulls, friction stays in its cone and opposes the slip, and energy is accounted for."""
    system = run.system
    contacts, energy = system.equations.contacts, abs(run["kinetic"]).max() + abs(run["potential"]).max() + 1e-300
    assert np.ptp(run["hamiltonian"] + run["dissipated"] - run["work"]) < 1e-9 * energy
    assert np.diff(run["dissipated"]).min() > -1e-11 * energy
    for one in contacts.every:
        gap, normal, static = system.evaluate_rows([one.gap or one.static, one.normal_force, one.static], run)
        scale = normal.max() + energy / size
        assert normal.min() > -1e-10 * scale, one.name
        if one.gap:
            assert gap.min() > -1e-10 * size and (gap * normal).max() < 1e-10 * size * scale, one.name
        if one.slip_rows:
            friction, slip = (
                np.array([run[name] for name in names]) for names in (one.table.friction_names, one.table.slip_names)
            )
            assert (np.linalg.norm(friction, axis=0) - static * normal).max() < 1e-10 * scale, one.name
            assert (friction * slip).sum(axis=0).max() < 1e-9 * scale * (abs(slip).max() + energy**0.5), one.name
    for event in run.events:
        gained, work = (event.after[name] - event.before[name] for name in ("hamiltonian", "work"))
        assert gained - work < 1e-10 * energy, event.name
