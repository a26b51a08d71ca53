"""The constraint force, against free-body diagrams, however gravity is written."""

import math

import numpy as np
import pytest
from systems import close
from typed import FILES, HOOP, system_of

from physics import define, simulate
from physics.model.doubts import PrecessWarning
from scenes.files.export import Output, csv_stream

BOB = {"bob": {"mass": "m", "at": ["l sin(theta)", 0, "-l cos(theta)"]}}


BLOCK = {"block": {"mass": "m", "at": ["s cos(alpha)", 0, "-s sin(alpha)"]}}


def pendulum(constants, **keys):
    return define(coordinates={"theta": 2}, constants={"m": 2, "l": 3} | constants, points=BOB, **keys)


def force(run, point):
    return np.array([run[f"constraint_{point}_{axis}"] for axis in "xyz"])


@pytest.mark.parametrize(
    ("potential", "constants"),
    [
        ("-m g_moon l cos(theta)", {"g_moon": 9}),
        ("-9 m l cos(theta)", {}),
        ("m l (1 - cos(theta)) G M / R^2", {"G": 2, "M": 18, "R": 2}),
        ("2 a m l sin(theta / 2)^2", {"a": 9}),
        ("9 m bob_z", {}),
        ("-9 m l cos(theta) + 0 g", {"g": 5}),
    ],
)
def test_the_tension_does_not_depend_on_what_gravity_is_called(potential, constants):
    run = simulate(pendulum(constants, potential=potential), 2, 0.2)
    tension = 2 * (9 * np.cos(run["theta"]) + 3 * run["theta_dot"] ** 2)
    close(force(run, "bob"), tension * np.array([-np.sin(run["theta"]), 0 * tension, np.cos(run["theta"])]), 1e-10)


@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_a_bob_at_rest_hangs_by_its_weight(scale):
    constants = {"m": scale, "l": 1 / scale, "g_moon": 1.62}
    system = define(coordinates={"theta": 0}, constants=constants, points=BOB, potential="-m g_moon l cos(theta)")
    assert simulate(system, 0)["constraint_bob_z"][0] == pytest.approx(1.62 * scale, rel=1e-12, abs=0)


@pytest.mark.parametrize("second", [1, 3])
def test_atwoods_string_even_when_the_masses_balance(second):
    points = {"a": {"mass": "m1", "at": [0, 0, "x"]}, "b": {"mass": "m2", "at": [1, 0, "-x"]}}
    constants = {"m1": 1, "m2": second, "gee": 10}
    run = simulate(define(coordinates={"x": 0}, constants=constants, points=points, potential="(m1 - m2) gee x"), 1, 1)
    close([run["constraint_a_z"], run["constraint_b_z"]], 20 * second / (1 + second), 1e-12)


@pytest.mark.parametrize("more", ["- F s", "+ F s^2 / 2", "+ F s^4"])
def test_a_pull_along_a_slope_is_not_taken_for_weight(more):
    constants = {"m": 2, "alpha": 0.4, "F": 5}
    system = define(coordinates={"s": 1}, constants=constants, points=BLOCK, potential=f"-9.81 m s sin(alpha) {more}")
    normal = 2 * 9.81 * math.cos(0.4) * np.array([[math.sin(0.4)], [0], [math.cos(0.4)]])
    close(force(simulate(system, 1, 0.5), "block"), normal * np.ones(3), 1e-12)


def test_a_cart_has_weight_though_its_height_never_changes():
    points = {
        "cart": {"mass": "M", "at": ["x", 0, 0]},
        "bob": {"mass": "m", "at": ["x + l sin(theta)", 0, "-l cos(theta)"]},
    }
    constants, potential = {"M": 5, "m": 2, "l": 1}, "-10 m l cos(theta) + x^2"
    run = simulate(define(coordinates={"x": 0, "theta": 0}, constants=constants, points=points, potential=potential), 0)
    close([run["constraint_cart_z"], run["constraint_bob_z"]], [[50], [20]], 1e-12)


def test_gravity_may_change_with_time():
    run = simulate(pendulum({"g": 9, "a": 4}, potential="-m (g + a cos(5 t)) l cos(theta)"), 2, 0.2)
    tension = 2 * ((9 + 4 * np.cos(5 * run["t"])) * np.cos(run["theta"]) + 3 * run["theta_dot"] ** 2)
    close(run["constraint_bob_z"], tension * np.cos(run["theta"]), 1e-10)


def test_a_free_mass_feels_no_constraint_whatever_its_potential():
    planet = {"planet": {"mass": 1, "at": ["r cos(phi)", "r sin(phi)", 0]}}
    system = define(
        coordinates={"r": 1, "phi": {"value": 0, "rate": 1.1}}, points=planet, potential="-1/r + cos(phi)/9"
    )
    assert not force(simulate(system, 1, 0.5), "planet").any()


@pytest.mark.parametrize(
    "energies",
    [
        {"potential": "-E cos(theta)"},  # a weight, or a spring that is tied anywhere on the axis
        {"potential": "9 m bob_z + E (1 - cos(theta))"},
        {"potential": "-9 m l cos(theta) + E sin(theta)"},
        {"lagrangian": "m l^2 theta_dot^2 / 2 + E theta_dot"},  # a magnetic field, which does no work at all
    ],
)
def test_a_force_that_cannot_be_known_has_no_number(energies):
    system = pendulum({"E": 7}, **energies)
    with pytest.warns(PrecessWarning, match="write the potential in bob_x"):
        assert np.isnan(simulate(system, 1, 0.5)["constraint_bob_z"]).all()
    text = "".join(piece.text for piece in csv_stream(system, Output(1, 1, ("t", "constraint_bob_z"))))
    assert text == "t,constraint_bob_z\n0.0,\n1.0,\n"


@pytest.mark.parametrize(
    "energies",
    [
        {"potential": "m g bob_z"},
        {"potential": "-m g l cos(theta)"},
        {"lagrangian": "m l^2 theta_dot^2 / 2 + m g l cos(theta)"},
        {"potential": "m g bob_z", "dissipation": "theta_dot^2", "forces": {"theta": "sin(t)"}},
    ],
)
def test_the_rods_tension(energies):
    run = simulate(define(coordinates={"theta": 2}, constants={"m": 2, "l": 3, "g": 9}, points=BOB, **energies), 3, 0.2)
    tension = 2 * (9 * np.cos(run["theta"]) + 3 * run["theta_dot"] ** 2)
    close(run["constraint_bob_x"], -tension * np.sin(run["theta"]), 1e-10)
    close(run["constraint_bob_z"], tension * np.cos(run["theta"]), 1e-10)


def test_other_constraint_forces():
    hoop = simulate(system_of(HOOP), 1, 0.1)
    angle = 4 * math.pi * hoop["t"]
    sideways = np.cos(angle) * hoop["constraint_bead_y"] - np.sin(angle) * hoop["constraint_bead_x"]
    close(sideways, 2 * 0.05 * 4 * math.pi * 0.1 * np.cos(hoop["theta"]) * hoop["theta_dot"], 1e-10)  # Coriolis's
    assert not simulate(system_of(FILES["Swinging spring"]), 1, 0.1)["constraint_bob_z"].any()
    hub = {"hub": {"mass": 1, "at": ["s cos(0.5)", 0, "-s sin(0.5)"]}}
    rolling = simulate(define(coordinates={"s": 0}, points=hub, kinetic="3/4 s'^2", potential="hub_z"), 1, 1)
    along = rolling["constraint_hub_x"] * math.cos(0.5) - rolling["constraint_hub_z"] * math.sin(0.5)
    close(along, -math.sin(0.5) / 3, 1e-12)  # the friction that turns a cylinder
