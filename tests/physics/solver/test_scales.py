"""Nothing assumes one second or one metre."""

import csv
import io
import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from systems import close
from toys import COMET, MOLECULE, Comet, catalogued
from viewer import Viewer, quick, session_of

from physics import Disk, Pendulum, Top, simulate
from physics.analysis.comparison import percent_off
from physics.analysis.settling import measure_run
from physics.model import Column, System, declare
from physics.solver.scales import scales

DAY, SPIN = 86400, 7.29e-5
EARTH = {"shape": "custom", "transverse_inertia": 8e37, "axial_inertia": 8e37 * (1 + 1 / 305)}
EARTH |= {"distance": 0, "spin": SPIN, "theta0": math.pi / 2, "theta_dot0": 1e-6}


def test_the_earths_axis_of_spin_circles_its_pole_in_305_days():
    """Euler's free wobble: in the body, ω turns about the axis at ω₃ (I₃ − I₁) / I₁."""
    run = simulate(Top(**EARTH), 305 * DAY, DAY)
    in_body = (run["theta_dot"] + 1j * run["phi_dot"] * np.sin(run["theta"])) * np.exp(-1j * run["psi"])
    close(np.unwrap(np.angle(in_body)), SPIN / 305 * run["t"], 1e-8)


def test_the_command_runs_it_and_picks_a_step(precess):
    values = " ".join(f"--set {name}={value}" for name, value in EARTH.items())
    rows = list(csv.DictReader(io.StringIO(precess(f"run top {values} --duration 305days --columns t,psi_dot"))))
    assert float(rows[-1]["t"]) == 305 * DAY and 1e3 < len(rows) < 1e5


def rescaled(system, metre, second, kilogram):
    """The same motion in other units."""
    speed, rate = metre / second, 1 / second
    factors = {"": 1, "rad": 1, "kg": kilogram, "m": metre, "m/s": speed, "rad/s": rate, "m/s²": speed * rate}
    factors |= {"N/m": kilogram * rate**2, "N s/m": kilogram * rate, "kg m²": kilogram * metre**2}
    factors["N m s"] = kilogram * metre * speed
    numbers = {name: p for name, p in system.parameters().items() if not p.choices}
    return system.changed(**{name: getattr(system, name) * factors[p.unit] for name, p in numbers.items()})


UNITS = pytest.mark.parametrize("units", [(1e-10, 1e-14, 1e-26), (1e11, 1e8, 1e24)], ids=["molecule", "comet"])


@UNITS
@pytest.mark.parametrize("system", [Top(), Disk.preset("bouncing-to-rest"), Pendulum()], ids=lambda s: s.name)
def test_a_motion_is_the_same_in_any_units(system, units):
    metre, second, _ = units
    usual, other = simulate(system, 5, 0.5), simulate(rescaled(system, *units), 5 * second, 0.5 * second)
    close([other["theta"], other["x"] / metre], [usual["theta"], usual["x"]], 1e-9)


@UNITS
@pytest.mark.parametrize(
    ("system", "name"),
    [(Top(), "nutation_period"), (Disk(), "r_max"), (Pendulum.preset("pure-bounce"), "bounce_period")],
    ids=["top", "disk", "pendulum"],
)
def test_theory_measurement_and_the_page_hold_in_any_units(system, name, units):
    system = rescaled(system, *units)
    assert abs(percent_off(system, name, measure_run(system)[name])) < 1e-5
    viewer = Viewer(session_of(system.name))
    viewer.experiment.use(system)
    for layer in quick(viewer.experiment.scene.layers):
        viewer.use("checkbox", layer, True)
    for plot in range(len(quick(viewer.experiment.scene.plots))):
        viewer.use("menu", "plot-0", plot)
        viewer.frames(3, 0.05)
    watched = viewer.state["t"] * scales(system).rate / (viewer.now - 100)
    assert 0.3 < watched < 30 and not viewer.session.error
    assert not [text for text in viewer.texts().values() if "e−" in text or "e+" in text]


def test_a_pilot_run_finds_the_rate():
    assert scales(MOLECULE.kind()).rate == pytest.approx(math.sqrt(1857 / 1.139e-26), rel=1e-3)
    assert scales(MOLECULE.kind(x0=0)).rate == pytest.approx(math.sqrt(1857 / 1.139e-26), rel=1e-3)


def particle(force):
    """A unit mass, by default at rest at 1 m."""

    @dataclass(frozen=True, kw_only=True)
    class Particle(System):
        x0: float = declare(1.0, "Position")
        v0: float = declare(0.0, "Speed")

        name: ClassVar = "particle"
        state_names: ClassVar = ("x", "v")
        columns: ClassVar = {"x": Column("Position", "m")}

        def initial_state(self):
            return np.array([self.x0, self.v0])

        def rhs(self, t, state):
            return state[1], force(t, *state)

    return Particle


def test_a_jump_in_the_force_is_no_rate():
    switched = simulate(particle(lambda t, x, v: (t > 0) - x)(x0=0), 10, 1)
    close(switched["x"], 1 - np.cos(switched["t"]), 1e-10)
    steep = simulate(particle(lambda t, x, v: math.sqrt(t))(x0=0), 10, 1)
    close(steep["x"], 4 / 15 * steep["t"] ** 2.5, 1e-10)
    rubbing = particle(lambda t, x, v: -x - 0.1 * np.sign(v))()  # each half swing loses twice the friction
    close(simulate(rubbing, math.tau, math.pi)["x"], [1, -0.8, 0.6], 1e-10)


@pytest.mark.parametrize(("x0", "v0"), [(1, 0.01), (1e-9, 0), (1, 3e-16), (0, 0), (0, 5)])
def test_free_fall_has_a_modest_rate_from_any_start(x0, v0):
    falling = particle(lambda t, x, v: -9.81)(x0=x0, v0=v0)
    assert 0.3 < scales(falling).rate < 40
    close(simulate(falling, 10, 10)["x"][-1], x0 + 10 * v0 - 490.5, 1e-12)


def test_a_system_at_rest_is_little_work():
    assert scales(Top(spin=0, gravity=0)).rate <= 1


def test_a_comet_comes_back_when_kepler_says():
    comet = Comet()
    axis = 1 / (2 / comet.x0 - comet.vy0**2 / comet.gm)
    period = math.tau * math.sqrt(axis**3 / comet.gm)
    run = simulate(comet, 3 * period, period)
    close([run["x"] / comet.x0 - 1, run["y"] / comet.x0], 0, 1e-9)


@pytest.mark.parametrize(
    ("scene", "pace", "clock", "readouts"),
    [
        (MOLECULE, "10\xa0fs", "10.0\xa0fs", {"5.000\xa0pm", "23.21\xa0zJ"}),
        (COMET, "1\xa0year", "1.00\xa0years", {"613.0\xa0Gm", "0.847"}),
    ],
    ids=["molecule", "comet"],
)
def test_it_plays_at_a_watchable_pace_in_units_that_fit(scene, pace, clock, readouts):
    with catalogued(scene):
        viewer = Viewer(session_of(scene.kind.name))
        viewer.send("readouts")
        assert readouts <= set(viewer.texts().values()) and viewer.text("pace") == f"Each second shows {pace}"
        for _ in range(50):
            viewer.send("step", 1)
        assert viewer.text("clock") == clock
        assert viewer.state["window0"][1] > viewer.feeds["graph 0"][-1, 1] == pytest.approx(float(clock.split()[0]))
        viewer.use("checkbox", "twin", True)
        assert -9 < viewer.feeds["graph 1"][0, 2] < -7 and not viewer.session.notice


def test_a_trail_is_as_long_as_asked():
    viewer = Viewer(session_of("top"))
    viewer.experiment.use(Top(**EARTH))
    viewer.use("winput", "trail", "305 days")
    viewer.experiment.playback.seek(310 * DAY)
    viewer.settle()
    assert np.ptp(viewer.feeds["trail tip-trail"][:, 0]) == pytest.approx(305 * DAY, rel=1e-3)
    viewer.use("winput", "trail", "30 years")
    assert "can be only" in viewer.text("message-text")


@pytest.mark.parametrize(
    "make",
    [
        lambda: Top(mass=1e60, radius=1e60, spin=1e60),
        lambda: Disk(stiffness=1e60, bob_mass=1e-60),
        lambda: Top(spin=1e9),
    ],
)
def test_values_that_cannot_be_computed_together_are_refused(make):
    with pytest.raises(ValueError, match="choose"):
        make()
