"""Copies, sections and Lyapunov exponents of systems with contacts, and of the disk with its rim."""

import json
import math
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
from contacts import ball, block
from pytest import approx
from scipy.optimize import brentq
from sheet import ROTOR
from systems import close
from typed import system_of

from physics import Disk, define, ensemble, lyapunov, section, simulate
from physics.analysis.chaos import orbits
from physics.analysis.chaos.cloud import Cloud
from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.plane import Plane
from physics.analysis.chaos.spread import PATCH, Patch, line_of_copies, spreads
from physics.model import Column, System, Wall, declare
from physics.numerics.work import finish
from physics.solver.many.copies import Copies

pytestmark = pytest.mark.long

IMPACT = Cut(event="table_closes")


def table(gamma, e=0.5, z=1.0, z_dot=math.pi):
    """A ball on a table at the height Γ sin t, under unit gravity."""
    return define(
        gravity=1,
        coordinates={"z": {"value": z, "rate": z_dot}},
        constants={"Gamma": gamma, "e": e},
        points={"ball": {"mass": 1, "at": [0, 0, "z"]}},
        contacts={"table": {"gap": "z - Gamma sin(t)", "restitution": "e"}},
    )


def in_plane(contacts, x=0, x_dot=0, z=1):
    start = {"x": {"value": x, "rate": x_dot}, "z": z}
    return define(gravity=1, coordinates=start, points={"ball": {"mass": 1, "at": ["x", 0, "z"]}}, contacts=contacts)


def wedge(half_angle):
    sine, cosine = math.sin(half_angle), math.cos(half_angle)
    gaps = {"left": f"{sine} z + {cosine} x", "right": f"{sine} z - {cosine} x"}
    return in_plane({name: {"gap": gap, "restitution": 1} for name, gap in gaps.items()}, x=0.1, x_dot=0.4)


def least_gamma(e):
    """The orbit with one bounce in each period meets the table as that rises at this speed, which Γ must exceed."""
    return math.pi * (1 - e) / (1 + e)


def doubling_gamma(e):
    return math.hypot(least_gamma(e), 2 * (1 + e * e) / (1 + e) ** 2)


def bounce_jacobian(gamma, e, t, speed, later):
    """How the time and the speed of the next take-off depend on those of this one."""
    flight, rising, rising_later = later - t, gamma * math.cos(t), gamma * math.cos(later)
    landing = speed - flight
    of_time = np.array([rising - landing, flight]) / (rising_later - landing)
    return np.array([of_time, (e - (1 + e) * gamma * math.sin(later)) * of_time - e])


def bounces(gamma, e, t, height, speed, count):
    """The time and the speed of each take-off, by the exact bounce map."""
    for _ in range(count):

        def gap(flight, t=t, height=height, speed=speed):
            return height + speed * flight - flight**2 / 2 - gamma * np.sin(t + flight)

        flights = np.linspace(1e-6, 2 * abs(speed) + 10, 20_000)
        first = int((gap(flights) < 0).argmax())
        flight = brentq(gap, flights[first - 1], flights[first], xtol=1e-14)
        t += flight
        height, speed = gamma * math.sin(t), (1 + e) * gamma * math.cos(t) - e * (speed - flight)
        yield t, speed


def built(system, values):
    copies = Copies(system, values)
    finish(copies.survey())
    finish(copies.build())
    return copies


# Copies and sections


def test_the_ball_locks_to_the_table_at_the_phase_of_the_closed_form():
    found = section(table(1.3), 250, when="table_closes", skip=220, Gamma=[1.2, 1.3, 1.4])
    close(found["t"] % math.tau, np.arccos(least_gamma(0.5) / found["Gamma"]), 1e-8)
    close(found["z_dot"], -math.pi, 1e-8)
    assert len(found["t"]) == 15


@pytest.mark.parametrize(("share", "is_locked"), [(1.02, True), (0.98, False)])
def test_that_orbit_exists_only_above_its_threshold(share, is_locked):
    gamma = share * least_gamma(0.6)  # it is below 1, so a ball that is not locked comes to rest on the table
    run = simulate(table(gamma, 0.6, z=0.1), 200, 200)
    assert run["table_state"][-1] == (not is_locked)
    assert not is_locked or run["table_impacts"][-1] == 31


@pytest.mark.parametrize(("change", "period"), [(-0.02, 1), (0.02, 2)])
def test_the_period_doubles_at_its_threshold(change, period):
    speeds = section(table(doubling_gamma(0.5) + change), 1500, when="table_closes", skip=1450)["z_dot"]
    assert next(n for n in (1, 2, 3) if abs(speeds[n:] - speeds[:-n]).max() < 1e-4) == period


def test_the_impacts_of_copies_follow_the_exact_bounce_map():
    gammas = [1.2, 1.6, 1.75]
    found = section(table(1.3), 60, when="table_closes", Gamma=gammas)
    for gamma in gammas:
        times = found["t"][found["Gamma"] == gamma]
        close(times[:8], [t for t, _ in bounces(gamma, 0.5, 0, 1, math.pi, 8)], 1e-8)


@pytest.mark.parametrize(
    ("system", "values", "duration"),
    [
        (table(1.3), {"Gamma": [0.5, 1.3, 1.9], "e": [0.3, 1, 0]}, 20),
        (ball(restitution=0.5), {"z": [0, 0, 1], "z_dot": [0, -1, 0]}, 2),
        (wedge(0.5), {"x": [-0.2, 0, 0.3]}, 6),
        (block(0.3, 0.5, "x_dot - 0.2", potential="x^2 / 2"), {"x_dot": [0, 0.2, 2]}, 15),
        (Disk.preset("bouncing-to-rest"), {"restitution": [0, 0.5, 1]}, 10),
    ],
    ids=["table", "floor", "wedge", "belt", "disk"],
)
def test_copies_move_as_single_runs_do(system, values, duration):
    many = ensemble(system, duration, duration / 37, **values)
    for number in range(3):
        run = simulate(system.changed(**{name: own[number] for name, own in values.items()}), duration, duration / 37)
        for name in (name for name in run if not name.endswith(("_count", "impacts", "impulse"))):
            assert many[name][number] == approx(run[name], abs=1e-7), name


@pytest.mark.parametrize("copies", [{}, {"z_dot": [-2.0]}])
def test_an_impact_at_the_very_start_is_a_point(copies):
    found = section(ball(z=0, z_dot=-2, restitution=1), 1, when="floor_closes", **copies)
    close(found["t"], np.arange(3) * 4 / 9.81, 1e-10)
    close(found["z_dot"], -2, 1e-10)


@pytest.mark.parametrize("copies", [{}, {"restitution": [1.0]}])
def test_the_disk_has_a_section_at_its_impacts(copies):
    disk = Disk.preset("elastic-rim")
    found, rim = section(disk, 20, when="impact", **copies), disk.limits[1]
    start = disk.start
    radial = 2 * start["energy"] - start["angular_momentum"] ** 2 / disk.inertia(rim) - 10 * (rim - 1) ** 2
    assert len(found["t"]) == simulate(disk, 20, 20)["impacts"][-1] > 5
    close(found["r"], rim, 1e-10)
    close(found["r_dot"], math.sqrt(radial / disk.bob_mass), 1e-9)


def test_the_disks_events_have_the_speeds_on_both_sides_even_as_its_bounces_die():
    events = simulate(Disk.preset("bouncing-to-rest").changed(restitution=0.995), 400, 400).events
    assert len(events) > 500 and all(one.before["r_dot"] > 0 > one.after["r_dot"] for one in events)


def test_a_diagram_does_not_wait_long_for_a_ball_that_has_come_to_rest(monkeypatch):
    monkeypatch.setattr(orbits, "LONGEST_GAP", 30)
    diagram = orbits.SectionOfCopies(
        built(table(1.3), {"e": np.array([0, 0.5]), "Gamma": np.array([0.5, 1.3])}), IMPACT, 12
    )
    finish(diagram.follow())
    assert diagram.counts.tolist() == [1, 12] and diagram.batch.t[0] < 40


# Clouds


@pytest.mark.parametrize(("gap", "ends"), [("z", [0, 0.1]), ("-z", [-0.1, 0]), ("z + 1", [-0.05, 0.05])])
def test_a_cloud_keeps_out_of_a_contact(gap, ends):
    close(line_of_copies(ball(z=0, gap=gap), "z", 0.1, 2)["z"], ends, 1e-15)


def test_a_bounce_shrinks_a_patch_of_phase_space_by_the_square_of_the_restitution():
    system = ball(restitution=0.8)
    patch = Patch(system, 0.1, 200)
    cloud, areas = Cloud(built(system, patch.values)), []
    for t in (0, 0.3, math.sqrt(2 / 9.81), 0.7):
        cloud.prepare(t, math.inf)
        areas.append(patch.area(cloud.at(t).rows))
    assert spreads(type(system))[0] == PATCH and areas[2] is None  # it is split while the bounce is under way
    assert [areas[1] / areas[0], areas[3] / areas[0]] == approx([1, 0.64], rel=1e-4)


# Clicks and Fill


@pytest.mark.parametrize(
    ("system", "cut", "point"),
    [
        (table(1.3), IMPACT, {"z": 0.5, "z_dot": -3}),
        (table(2, z=0, z_dot=2), IMPACT, {"z": -1, "z_dot": -5}),
        (table(2, z=0, z_dot=2), Cut(), {"z": 0.5, "z_dot": -3}),
        (system_of(ROTOR), Cut(), {"theta": 1, "theta_dot": 2}),
        (system_of(ROTOR), Cut(event="kick"), {"theta": -2, "theta_dot": 0.3}),
        (wedge(0.6), Cut(event="right_closes"), {"x": 0.3, "x_dot": 0.5}),
        (Disk.preset("elastic-rim"), Cut(event="impact"), {"theta": 1, "theta_dot": 1.4}),
        (block(0.3, 0.5, potential="x^2 / 2 - x sin(2 t)"), Cut(), {"x": 1, "x_dot": 1}),
    ],
    ids=["table", "from rest", "strobed", "rotor", "kick", "wedge", "disk", "stuck"],
)
def test_the_orbit_of_a_click_passes_through_its_point(system, cut, point):
    plane = Plane(system, cut, list(point))
    clicked = system.changed(**plane.start_through(list(point.values())))
    found = section(
        clicked, 40 if "Gamma" in system.values else 15, **{"when": cut.event} if cut.event else {"every": "drive"}
    )
    assert sum(abs(np.sin((found[name][:4] - value) / 2)) for name, value in point.items()).min() < 1e-6
    assert all(clicked.start[name] == approx(system.start[name]) for name in plane.shared_constants())


def test_a_click_passes_over_an_axis_that_the_impact_fixes():
    system = ball(restitution=1)
    clicked = system.changed(**Plane(system, Cut(event="floor_closes"), ["z", "z_dot"]).start_through([0.1, -3]))
    close(section(clicked, 2, when="floor_closes")["z_dot"], -3, 1e-7)


@pytest.mark.parametrize(
    ("system", "cut", "point"),
    [
        (table(1.3), IMPACT, {"z": 2, "z_dot": -3}),
        (table(1.3), Cut(), {"z": -0.5, "z_dot": 1}),
        (Disk.preset("elastic-rim"), Cut("theta"), {"r": 1.9, "r_dot": 0.5}),
    ],
    ids=["above the table's reach", "under the table", "beyond the rim"],
)
def test_a_click_where_no_motion_can_be_is_refused(system, cut, point):
    with pytest.raises(ValueError, match="No motion"):
        Plane(system, cut, list(point)).start_through(list(point.values()))


def test_the_orbits_that_fill_a_section_start_outside_the_contacts():
    system = wedge(0.6)
    plane = Plane(system, Cut(event="right_closes"), ["x", "x_dot"])
    starts = finish(plane.spread_starts(20))
    assert len(starts["x"]) == 20 and (abs(starts["x"]) < starts["z"] * math.tan(0.6)).all()
    close((starts["x_dot"] ** 2 + starts["z_dot"] ** 2) / 2 + starts["z"], system.start["energy"], 1e-8)


@pytest.mark.parametrize("e", [0.5, 1])
def test_inelastic_impacts_count_as_drag(e):
    assert Plane(table(1.3, e), IMPACT, ["z", "z_dot"]).has_drag == (e < 1)


# Exponents


@pytest.mark.parametrize("gamma", [1.06, 1.3, 1.5])
def test_the_exponent_of_the_locked_ball_is_that_of_the_bounce_map(gamma):
    phase = math.acos(least_gamma(0.5) / gamma)
    multiplier = abs(np.linalg.eigvals(bounce_jacobian(gamma, 0.5, phase, math.pi, phase + math.tau))).max()
    found = lyapunov(table(gamma, z=0.1 if gamma < 1.1 else 1), 400, skip=100)
    assert found.lyapunov == approx(math.log(multiplier) / math.tau, abs=3e-4)


def test_the_exponent_of_the_chaotic_ball_is_that_of_the_bounce_map():
    takeoffs = list(bounces(4, 0.9, 0, 1, math.pi, 3000))
    offset, growth = np.ones(2), 0.0
    for (t, speed), (later, _) in pairwise(takeoffs):
        offset = bounce_jacobian(4, 0.9, t, speed, later) @ offset
        growth, offset = growth + math.log(np.linalg.norm(offset)), offset / np.linalg.norm(offset)
    found = lyapunov(table(4, 0.9), 8000)
    assert found.time and found.lyapunov == approx(growth / takeoffs[-1][0], abs=4 * found.uncertainty)


def test_a_ball_that_bounces_on_top_of_a_dome_is_as_unstable_as_its_closed_form_says():
    """From the height h on a dome of radius R, each bounce multiplies an offset by exp(arcosh(1 + 4 h / R))."""
    dome = in_plane({"dome": {"gap": "sqrt(x^2 + z^2) - 2", "restitution": 1}}, z=2.5)
    assert lyapunov(dome, 300, skip=4).lyapunov == approx(math.acosh(2) / 2, rel=1e-3)


@pytest.mark.parametrize(("degrees", "is_chaotic"), [(45, False), (60, True)])
def test_a_wedge_is_chaotic_if_it_is_wider_than_a_right_angle(degrees, is_chaotic):
    assert bool(lyapunov(wedge(math.radians(degrees)), 120).time) == is_chaotic


@pytest.mark.parametrize(
    "system", [ball(restitution=0.5), ball(z=0), table(2, e=0)], ids=["dying bounces", "at rest", "thrown and caught"]
)
def test_neighbours_that_merge_have_an_exponent_of_minus_infinity(system):
    found = lyapunov(system, 30)
    assert found.lyapunov == -math.inf and found.time is None


def test_a_ball_that_starts_at_rest_on_the_table_can_still_be_chaotic():
    assert lyapunov(table(4, 0.9, z=0, z_dot=4), 1000).time


def test_a_direction_that_a_contact_has_closed_is_tried_again_once_it_opens():
    contacts = {"table": {"gap": "z - 4 sin(t)", "restitution": 0.9}}
    start = {"x": {"value": 0, "rate": 1}, "z": {"value": 0, "rate": 4}}
    system = define(coordinates=start, kinetic="(x_dot^2 + z_dot^2) / 2", potential="z + x^2 / 2", contacts=contacts)
    assert lyapunov(system, 800).time


CRADLE = {
    "coordinates": {"a": -0.5, "b": 0, "c": 0},
    "kinetic": "(a_dot^2 + b_dot^2 + c_dot^2) / 2",
    "potential": "(a^2 + b^2 + c^2) / 2",
    "contacts": {"first": {"gap": "b - a", "restitution": 1}, "second": {"gap": "c - b", "restitution": 1}},
}


@pytest.mark.parametrize(
    "system",
    [block(0.3, 0.5, "x_dot - 0.2", potential="x^2 / 2"), block(0.3, x_dot=1), define(**CRADLE)],
    ids=["stick and slip", "a block that stops", "cradle"],
)
def test_an_offset_that_the_contacts_keep_gives_an_exponent_of_zero(system):
    assert lyapunov(system, 100, skip=10).lyapunov == approx(0, abs=2e-3)


@pytest.mark.parametrize("preset", ["elastic-rim", "inelastic-rim", "bouncing-to-rest"])
def test_the_disks_neighbours_part_only_in_proportion_to_the_time(preset):
    """The slope of a line that is fitted to ln t, from t = 60 to 120, is 0.0114."""
    assert lyapunov(Disk.preset(preset), 120, skip=60).lyapunov == approx(0.0114, abs=1e-3)


@dataclass(frozen=True, kw_only=True)
class Knocker(System):
    """An oscillator with a wall at its centre. It keeps no count of its impacts."""

    x0: float = declare(1.0, "Start", "m", (0, 2))

    name: ClassVar = "knocker"
    state_names: ClassVar = ("x", "v")
    columns: ClassVar = {"x": Column("x", "m"), "v": Column("v", "m/s")}

    def initial_state(self):
        return np.array([self.x0, 0])

    def slopes(self, t, state):
        return state[1], -state[0]

    rhs = slopes

    def events(self):
        return [Wall("x", direction=-1, jump=lambda state: np.array([0, -0.9 * state[1]]), speed="v")]

    def tabulate(self, t, states):
        return {}


def test_a_system_written_in_python_has_its_exponent_through_its_walls():
    assert lyapunov(Knocker(), 200).lyapunov == approx(math.log(0.9) / math.pi, rel=2e-3)


def test_the_command_says_that_neighbours_merge(precess):
    Path("a.toml").write_text(
        'format = 2\n[system]\ncoordinates = { z = 1 }\nkinetic = "z_dot^2 / 2"\npotential = "z"\ncontacts.floor = "z"'
    )
    assert "-inf 1/s" in precess("lyapunov a.toml --duration 9", warns="motions merge")
    found = json.loads(precess("lyapunov a.toml --duration 9 --json", warns="motions merge"))
    assert found == {"lyapunov": None, "uncertainty": 0, "lyapunov_time": None}
