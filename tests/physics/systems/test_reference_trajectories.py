"""Against numbers that this project did not compute."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from systems import SYSTEMS, close

from physics import Top, predict, simulate

CASES, RIGID_CASES = (
    json.loads((Path(__file__).parents[2] / "data" / name).read_text()) for name in ("cases.json", "rigid-cases.json")
)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_case(case):
    run = simulate(SYSTEMS[case["system"]](**case["parameters"]), case["duration"], case["dt"])
    for column, expected in case["expected"].items():
        close(run[column], expected, 1e-7)


@pytest.mark.parametrize("case", RIGID_CASES, ids=lambda case: case["name"])
def test_rigid_reference_case(case):
    run = simulate(SYSTEMS[case["system"]](**case["parameters"]), case["duration"], case["dt"])
    for column, expected in case["expected"].items():
        assert run[column] == pytest.approx(expected, abs=1e-7 * case["scale"][column], rel=0), column


def test_heavy_top_of_bruls_cardona_and_arnold():
    body = {"shape": "custom", "mass": 15, "distance": 1, "axial_inertia": 0.46875, "transverse_inertia": 15.234375}
    run = simulate(Top(**body, theta0=math.pi / 2, spin=150, phi_dot0=-4.61538), 2, 1)
    close([run[axis][-1] for axis in "xyz"], [-0.724164, 0.150417, -0.673023], 2e-6)


def test_openstax_gyroscope():
    top = Top(mass=0.3, radius=0.05, distance=0.05, spin=20 * math.tau, gravity=9.8, theta0=math.pi / 2)
    assert predict(top)["gyroscopic_precession"] == pytest.approx(3.12, abs=0.005)
    assert simulate(top, 20, 20)["phi"][-1] / 20 == pytest.approx(3.10, abs=0.005)


def test_a_top_rises_to_sleep():
    i1, i3 = 0.00425, 0.0005
    gamma = math.sqrt(0.1 * 9.81 * 0.2 / i1)
    top = Top(theta0=math.pi / 3, phi_dot0=2 * gamma / 3**0.5, spin=(3 * i1 - i3) * gamma / (3**0.5 * i3))
    run = simulate(top, 1, 0.01)
    close(1 / np.cos(run["theta"]), 1 + 1 / np.cosh(gamma * run["t"]), 1e-9)


def test_the_worked_case():
    top = Top.preset("fast")
    rate, run = predict(top)["gyroscopic_precession"], simulate(top, 8.01, 0.001)
    assert (round(rate, 3), round(math.tau / rate, 2)) == (0.785, 8.01)
    assert math.degrees(np.ptp(run["theta"])) == pytest.approx(0.79, abs=0.005)
    assert np.corrcoef(run["phi"], run["psi"])[0, 1] > 0.9999
