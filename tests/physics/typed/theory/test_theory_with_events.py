"""What the theory says of conserved quantities, equilibria and answers when a system has events."""

import math

import pytest
from mechanisms import ball, moving, pendulum
from typed import particle

from physics import define, predict, simulate
from physics.analysis.theory import Missing, answers, formulas, launches


def yoyo(new_values, **keys):
    return define(
        coordinates={"y": 0, "phi": 0, "s": moving(0, 3)},
        kinetic="(y_dot^2 + phi_dot^2 + s_dot^2) / 2",
        potential="-y",
        constraints={"string": "y = phi / 4"},
        events={"bottom": {"when": "y > 1", "set": new_values}},
        **keys,
    )


@pytest.mark.parametrize(
    ("new_values", "energy", "momentum"),
    [
        ({"y_dot": "-y_dot"}, 4.5, 3),
        ({"y_dot": "-y_dot", "phi_dot": "-phi_dot"}, 4.5, 3),
        ({"y_dot": "-y_dot", "y": 1}, 4.5, 3),
        ({"y_dot": "-0.999 y_dot"}, None, 3),
        ({"y_dot": "-y_dot", "s_dot": "-s_dot"}, 4.5, None),
    ],
)
def test_a_bounce_on_constraints_conserves_what_it_leaves_alone(new_values, energy, momentum):
    found = predict(yoyo(new_values))
    assert found["hamiltonian_conserved"] is (energy is not None)
    assert (found["constant_hamiltonian"], found["constant_p_s"]) == (energy, momentum)


def test_a_bounce_need_keep_the_energy_only_at_its_wall():
    reflected = {f"{q}_dot": f"{q}_dot - 2 {q} (x x_dot + y y_dot)" for q in "xy"}
    billiard = define(
        coordinates={"x": moving(0.5, 0), "y": moving(0, 1)},
        kinetic="x_dot^2 + y_dot^2",
        events={"wall": {"when": "hypot(x, y) > 1", "set": reflected}},
    )
    assert predict(billiard)["hamiltonian_conserved"] is True


def test_what_cannot_be_proved_is_denied_only_if_the_motion_shows_it():
    peg = {"peg": {"when": "x < 0", "set": {"l": 0.5, "h": -0.5}}}
    keys = {"constants": {"m": 2, "g": 3}, "variables": {"l": 1, "h": 0}, "events": peg}
    caught = pendulum(constraints={"rod": "hypot(x, z - h) = l"}, **keys)
    assert predict(caught)["hamiltonian_conserved"] is None  # a peg does no work
    lossy = ball({"bounce": {"when": "z < 0 and z_dot < 0", "set": {"z_dot": "-z_dot / 2"}}})
    assert predict(lossy)["hamiltonian_conserved"] is False


def stopped(when, x=1):
    return particle("x^2 / 2", x, events={"ends": {"when": when, "stop": True}})


def ladder():
    """It leaves the wall at two thirds of its height, and its lowest place would be under the floor."""
    return define(
        coordinates={"x": {"guess": 0.3}, "z": {"guess": 1}, "a": 0.3},
        kinetic="(x_dot^2 + z_dot^2 + a_dot^2 / 3) / 2",
        potential="z",
        constraints={"wall": "x = sin(a)", "floor": "z = cos(a)"},
        events={"ends": {"when": "wall_force < 0", "stop": True}},
    )


@pytest.mark.parametrize("when", ["x < 0.5", "0.3 < x < 0.5", "x < 0.5 and x_dot < 0", None])
def test_an_equilibrium_beyond_an_end_does_not_apply(when):
    system = stopped(when) if when else ladder()
    assert predict(system)["equilibrium"] is None and predict(system)["normal_frequencies"] is None
    assert all(isinstance(start, Missing) and "beyond the event" in start.reason for start in launches(system).values())


@pytest.mark.parametrize("when", ["x < -0.5", "x < 0", "x <= 0", "x_dot > 0", "t > 2"])
def test_an_equilibrium_before_an_end_still_applies(when):
    assert predict(stopped(when))["normal_frequencies"] == pytest.approx([1])


def test_a_string_that_goes_slack_keeps_its_small_swings():
    system = pendulum(moving(0, 3), events={"slack": {"when": "rod_force > 0", "stop": True}})
    assert predict(system)["normal_frequencies"] == pytest.approx([math.sqrt(3)])


def test_a_motion_that_fails_before_the_event_says_when_and_why():
    events = {"release": {"when": "t > 0.5", "set": {"on": 0}}, "late": "t > 1"}
    keys = {"constraints": {"rod": "on (hypot(x, z) - l) = 0"}, "events": events}
    system = pendulum(variables={"on": 1}, predictions={"far": {"measure": "x at late"}}, **keys)
    reason = answers(system)["far"].reason
    assert "stops at t = 0.5 s" in reason and "rod is switched off" in reason and "use a contact" in reason
    with pytest.raises(ValueError, match="use a contact"):
        system.changed(on=0)
    with pytest.raises(ValueError, match="use a contact"):
        simulate(pendulum(constraints={"rod": "step(1 - t) (hypot(x, z) - l) = 0"}), 2)


def test_the_time_and_the_work_at_an_event_of_a_system_without_units():
    predictions = {"fall": {"measure": "t at lands"}, "gain": {"measure": "work at lands"}}
    system = ball({"lands": {"when": "z < 0", "stop": True}}, forces={"z": -6}, predictions=predictions)
    assert formulas(system)["fall"].unit == system.columns["t"].unit == "s"
    assert (predict(system)["fall"], predict(system)["gain"]) == pytest.approx((0.5, 6))
