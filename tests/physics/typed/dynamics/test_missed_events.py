"""An event that holds from the start draws a warning, but only where that cannot be meant."""

from functools import partial

import pytest
from mechanisms import ball, moving, pendulum
from typed import particle

from physics import load
from physics.model.doubts import collected

LANDS = {"e": {"when": "z < 0", "stop": True}}
BOUNCES = {"e": {"when": "z < 0", "set": {"z_dot": "-z_dot"}}}


def warnings_of(make):
    with collected() as doubts:
        make()
    return [doubt for doubt in doubts if "the event e is missed" in doubt]


def swinging(event, x=0, rate=1, **keys):
    return partial(particle, "x^2 / 2", x, rate, events={"e": event}, **keys)


def heated(on):
    return swinging({"when": "x < 5", "set": {"on": 1}}, variables={"on": on})


@pytest.mark.parametrize(
    "make",
    [
        partial(ball, LANDS, 0, -1),
        partial(ball, LANDS, 0, 0),
        partial(ball, LANDS, -1, 1),
        partial(ball, BOUNCES, 0, 0),
        swinging({"when": "x > 0", "set": {"x_dot": "-x_dot"}}),
        swinging({"when": "t > 0", "set": {"x_dot": 2}}),
        heated(0),
        partial(pendulum, moving(0.6, 0), {"guess": 1}, events={"e": {"when": "rod_force > 0", "stop": True}}),
        lambda: ball(LANDS, 0, 1).changed(z_dot=-1),
    ],
)
def test_an_event_that_is_surely_missed_is_warned_of(make):
    assert len(warnings_of(make)) == 1


@pytest.mark.parametrize(
    "make",
    [
        partial(ball, LANDS, 0, 1),
        partial(ball, BOUNCES, 0, 1e-6),
        partial(ball, LANDS, -1, 3),  # it is thrown out of a pit
        swinging("x > 0"),
        swinging("t > 0"),
        swinging({"when": "x_dot < 0", "stop": True}, 1, 0),  # it times one swing
        swinging({"when": "x > 0", "set": {"x_dot": "x_dot + 0.1"}}),  # an escapement
        heated(1),
    ],
)
def test_a_natural_start_is_not(make):
    assert not warnings_of(make)


@pytest.mark.parametrize(("own", "given", "count"), [(1, -1, 1), (-1, 1, 0), (-1, -2, 1)])
def test_only_the_last_values_of_a_file_count(own, given, count, tmp_path):
    (tmp_path / "a.toml").write_text(
        f'[system]\ncoordinates.z = {{ value = 0, rate = {own} }}\nlagrangian = "z_dot^2 / 2 - z"\n'
        f'events.e = {{ when = "z < 0", stop = true }}\n[parameters]\nz_dot = {given}\n',
        "utf-8",
    )
    assert len(warnings_of(partial(load, tmp_path / "a.toml"))) == count
