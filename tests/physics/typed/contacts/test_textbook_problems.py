"""Problems with contacts, typed as a lecturer would from the manual, against their closed forms."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ellipk
from typed import system_of, viewer_of

from physics import load, predict, simulate
from physics.model.doubts import collected
from physics.solver.trajectory import Trajectory
from physics.typed.derivation.sympy_equations import SympyEquations
from physics.typed.derivation.writing import Writer
from physics.typed.dynamics.resting import rests_for_good
from physics.typed.dynamics.scaling.onset import _first_events
from physics.typed.interface import ForceKind, free_bodies
from scenes.declare.text.typeset import mathml

G = 9.81
FOLDER = Path(__file__).with_name("textbook")
AT_THE_THREAD = 'forces.spool = { force = ["F cos(alpha)", 0, "F sin(alpha)"], at = "leaves" }'
IN_THE_ROOM = '{ at = ["x + r sin(alpha)", 0, "z - r cos(alpha)"] }'


@cache
def problem(name):
    return load(FOLDER / f"{name}.toml")


def text_of(name, *replacements):
    text = (FOLDER / f"{name}.toml").read_text("utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return text


def warnings_of(text, folder):
    (path := folder / "changed.toml").write_text(text, "utf-8")
    with collected() as doubts:
        load(path)
    return doubts


def nine_digits(value):
    return pytest.approx(value, rel=1e-9, abs=0)


def first(run, name):
    return next(event for event in run.events if event.name == name)


# A block on a table, tied over a pulley to a mass that lands


@pytest.mark.parametrize(("m1", "m2", "h"), [(2, 1, 0.4), (2e6, 3e6, 400), (2e-9, 1e-9, 4e-6)])
def test_the_block_slides_on_after_the_mass_has_landed(m1, m2, h):
    found, squared = predict(problem("table").changed(m1=m1, m2=m2, h=h)), 2 * G * h * (m2 - m1 / 4) / (m1 + m2)
    assert found["speed_measured"] == nine_digits(math.sqrt(squared))
    assert found["distance_measured"] == nine_digits(h + squared / (2 * G / 4))


def test_at_the_limit_of_friction_the_block_stays_and_nobody_waits_for_it(monkeypatch):
    system = problem("table").changed(mu=0.5)
    run = simulate(system, 2, 1)
    assert not run["x"].any() and run["string_normal"] == nine_digits([G] * 3)
    waits, search = [], Trajectory.jumps_towards
    monkeypatch.setattr(Trajectory, "jumps_towards", lambda *given: waits.append(given[-1]) or search(*given))
    assert predict(system)["distance_measured"] is None
    assert waits and max(waits) < math.inf


@pytest.mark.parametrize(
    "line",
    [
        'forces.block = ["m1 g t sqrt(g / h) / 1e6", 0, 0]',
        'events.kick = { when = "t > 1e6 sqrt(h / g)", set = { x_dot = "sqrt(g h)" } }',
        'variables.clock = { value = "0 m", changes = "sqrt(g h)" }',
    ],
    ids=["push", "event", "variable"],
)
def test_a_rest_is_not_for_good_while_something_changes_with_time(line):
    system = system_of(text_of("table", ("mu = 0.25", "mu = 0.6"), ("show.layers", f"{line}\nshow.layers")))
    assert not simulate(system, 10, 5)["x"].any()
    assert not rests_for_good(Trajectory(system), 10)


def test_a_string_over_a_pulley_has_a_tension():
    viewer = viewer_of(text_of("table"))
    viewer.seek(0.3)
    sent = viewer.tab._picture._pen._parts
    labels = [sent[key, kind].values["text"] for key, kind in viewer.parts() if kind == "label"]
    assert labels.count("tension") == 2 and labels.count("normal") == 1


def test_an_event_as_a_condition_is_told_to_use_its_count():
    with pytest.raises(ValueError, match='write "table_sticks_count > 0"'):
        system_of(text_of("table", ("show.layers", 'events.rests = "table_sticks"\nshow.layers')))


# A ball that rolls into a loop


@pytest.mark.parametrize("scale", [1, 1e3, 1e-3])
def test_the_ball_begins_to_slip_before_it_leaves_the_loop(scale):
    h, rho, mu = 0.65 * scale, 0.28 * scale, 0.8
    run = simulate(problem("loop").changed(R=0.3 * scale, r=0.02 * scale, h=h), 1.1 * scale**0.5, scale**0.5)
    # Rolling needs the friction 2/7 m g sin θ, and the normal force is m g (10 (h/ρ − 1) + 17 cos θ) / 7.
    theta = math.atan2(17 * mu, 2) + math.asin(10 * mu * (h / rho - 1) / math.hypot(2, 17 * mu))
    assert first(run, "bottom").before["speed"] == nine_digits(math.sqrt(10 * G * h / 7))
    assert first(run, "track_slips").before["z"] == nine_digits(-rho * math.cos(theta))
    assert first(run, "track_slips").t < first(run, "track_opens").t


def test_the_view_shows_the_whole_loop_and_does_not_follow_the_ball():
    assert not viewer_of(text_of("loop")).experiment.scene.layers["follow"].on


# A box under a growing push


@pytest.mark.parametrize(
    ("mu", "event", "force"),
    [(0.5, "back_opens", 10 * G / 3), (1 / 3, "back_opens", 10 * G / 3), (0.2, "front_slips", 2 * G)],
    ids=["tips", "limit", "slides"],
)
def test_the_box_tips_or_slides(mu, event, force):
    run = simulate(problem("box").changed(mu=mu), 3.5, 3.5)
    assert first(run, event).before["F"] == nine_digits(force)
    assert (run["theta"][-1] > 1e-9) == (event == "back_opens")


def test_the_rough_run_gets_past_the_rounding_of_a_box_that_stands_still():
    times, _ = _first_events(problem("box"), 0.2, is_scale_free=False)
    assert times[0] == pytest.approx(G / 3, rel=1e-6)


# A spool that is pulled by its thread


@pytest.mark.parametrize("alpha", [0, math.pi / 6, math.pi / 2])
def test_the_spool_rolls_towards_a_low_thread_and_away_from_a_steep_one(alpha):
    found = predict(problem("spool").changed(alpha=alpha))
    assert found["distance_measured"] == nine_digits((math.cos(alpha) - 0.5) / (0.5 * 1.5) / 2)


def test_a_hard_pull_makes_the_spool_slip():
    run, friction = simulate(problem("spool").changed(F=3), 1, 1), 0.4 * (0.5 * G - 1.5)
    assert run["x"][-1] == nine_digits((1.5 * math.sqrt(3) - friction) / 0.5 / 2)
    assert run["phi"][-1] == nine_digits((0.1 * friction - 0.05 * 3) / (0.5 * 0.5 * 0.1**2) / 2)


def test_the_blackboard_has_the_torque_of_the_thread():
    equations = problem("spool").equations
    derived = SympyEquations(equations)
    torque = derived.generalised_force(derived.velocity("phi"))
    values = {
        symbol: {"F": 3, "r": 5, "alpha": 0.4}.get(term.name, 1) for symbol, term in derived.symbols.terms.items()
    }
    assert float(derived.symbols.with_numbers(torque).xreplace(values)) == nine_digits(-15)
    lines = ["".join(line) for line in Writer(equations).lines("forces")]
    assert all(map(mathml, lines)) and any(r"\times" in line and "leaves" in line for line in lines)


def test_the_diagram_has_the_pull_where_the_thread_leaves():
    now = {name: column[-1] for name, column in dict(simulate(problem("spool"), 0.5, 0.5)).items()}
    forces = {one.kind: one for one in free_bodies(problem("spool"), now, ["spool"])["spool"].forces}
    assert forces.keys() == {ForceKind.WEIGHT, ForceKind.APPLIED, ForceKind.NORMAL, ForceKind.FRICTION}
    assert np.allclose(forces[ForceKind.APPLIED].at, [now["x"] + 0.025, 0, 0.1 - 0.025 * math.sqrt(3)], 0, 1e-12)
    assert np.allclose(forces[ForceKind.APPLIED].vector, [math.sqrt(3) / 2, 0, 0.5], 0, 1e-9)


@pytest.mark.parametrize(
    "point", [IN_THE_ROOM, '{ on = "spool", at = ["r sin(alpha + phi)", 0, "-r cos(alpha + phi)"] }']
)
def test_a_force_on_a_point_that_does_not_turn_with_the_spool_gets_a_warning(point, tmp_path):
    text = text_of("spool", (AT_THE_THREAD, 'forces.leaves = ["F", 0, 0]'), (IN_THE_ROOM, point))
    (warning,) = warnings_of(text, tmp_path)
    assert "leaves does not turn with spool" in warning and 'at = "leaves"' in warning


def test_a_slip_with_the_wrong_sign_gets_a_warning(tmp_path):
    (warning,) = warnings_of(text_of("spool", ("x_dot - R phi_dot", "x_dot + R phi_dot")), tmp_path)
    assert "side of spool that is away from the surface" in warning


@pytest.mark.parametrize("name", ["loop", "box", "spool"])
def test_the_right_files_get_no_warning(name, tmp_path):
    assert not warnings_of(text_of(name), tmp_path)


@pytest.mark.parametrize(
    ("at", "says"),
    [("", "both force and at"), (', at = "leave"', "did you mean 'leaves'"), (", at = [0, 0, 0]", "name of a point")],
)
def test_a_mistake_in_a_point_of_action(at, says):
    with pytest.raises(ValueError, match=says):
        system_of(text_of("spool", (', at = "leaves"', at)))


# Two pendulums


@pytest.mark.parametrize("length", [1, 1e3, 1e-4])
def test_the_string_goes_slack_above_the_peg(length):
    found = predict(problem("peg").changed(l=length, d=0.55 * length))
    assert found["slack_measured"] == nine_digits(-0.55 * length / 3)  # two thirds of the way from the peg to the start


def test_the_bob_just_goes_round_a_peg_at_three_fifths():
    assert {event.name for event in simulate(problem("peg").changed(d=0.6), 2, 1).events} == {"catches"}


def test_a_low_swing_clears_the_peg_and_comes_back_to_its_start():
    def quarter(length, drop):
        return math.sqrt(length / G) * ellipk(drop / (2 * length))

    drop = 1 - math.cos(0.5)
    period = 2 * (quarter(1, drop) + quarter(0.45, drop))
    run = simulate(problem("peg").changed(alpha=0.5), period, period)
    assert first(run, "clears").t == nine_digits(period - quarter(1, drop))
    assert run["x"][-1] == nine_digits(-math.sin(0.5))


def test_the_ballistic_pendulum_is_measured_before_and_after_its_impact():
    lines = 'predictions.lost.measure = "dissipated just after hit_closes"\n'
    lines += 'predictions.shot.measure = "x_dot before hit_closes"\n'
    found, speed = predict(system_of(text_of("ballistic") + lines)), 3 / 2.01
    assert [found["shot"], found["speed_measured"]] == nine_digits([300, speed])
    assert found["lost"] == nine_digits(450 * 2 / 2.01)
    assert found["height_measured"] == nine_digits(speed**2 / (2 * G))
