"""Each mistake in a contact gets one message, at its own line or at the moment when it matters."""

import pytest
from contacts import ball, block
from typed import particle

from physics import load, simulate
from physics.model.mistakes import Mistake

FILE = """format = 2
[system]
gravity = "g"
coordinates = { x = { value = "0 m", rate = "1 m/s" }, z = "1 m" }
constants = { m = "0.2 kg", R = "0.5 m", alpha = "30 deg", g = "9.81 m/s^2", tau = "1 s" }
points.ball = { mass = "m", at = ["x", 0, "z"] }
"""
ROUGH = 'slip = "x_dot", friction = 0.3'


@pytest.mark.parametrize(
    ("contact", "marked", "says"),
    [
        ('"z > R"', ">", 'write "z - R"'),
        ('"z = R"', "=", 'write "z - R"'),
        ('"abs(z)"', "", "cannot go below zero"),
        ('"hypot(x, z)"', "", "cannot go below zero"),
        ('"z - tau"', "z - tau", "cannot be added"),
        ('"z - tau z_dot"', "", "cannot depend on a rate"),
        ('"R"', "", "holds no coordinate"),
        ('"z - 3 R"', "", "the start is inside the contact c; z = 1.5 m would do"),
        ("{ restitution = 1 }", "", "just one of gap and normal"),
        ('{ gap = "z", normal = "m g" }', "", "just one of gap and normal"),
        ('{ gap = "z", restitution = 1.2 }', "", "from 0 to 1"),
        ('{ gap = "z", restitution = "R" }', "R", "pure number"),
        ('{ gap = "z", friction = 0.3 }', "", "no effect without slip"),
        ('{ gap = "z", slip = "x_dot" }', "", "friction"),
        ('{ gap = "z", slip = "abs(x_dot)", friction = 0.3 }', "", "not linear in the rates"),
        ('{ gap = "z", slip = "2 x_dot", friction = 0.3 }', "", "2 times the true speed"),
        ('{ gap = "z", slip = "x_dot", friction = -0.3 }', "", "make it 0 or more"),
        ('{ gap = "z", slip = "x_dot", friction = 0.3, static = 0.2 }', "", "below its sliding friction"),
        (
            '{ gap = "z - x tan(alpha)", slip = "x_dot cos(alpha) + z_dot sin(alpha)", friction = 0.3 }',
            "",
            "1.1547 times the true distance",
        ),
        ('{ normal = "-m g", ' + ROUGH + " }", "", "negative at the start"),
        ('{ normal = "m", ' + ROUGH + " }", "m", "must be a force"),
        ('{ gap = "z", bounce = 1 }', "", "bounce"),
    ],
)
def test_a_mistake_is_marked_at_its_place(contact, marked, says, tmp_path):
    (tmp_path / "a.toml").write_text(text := f"{FILE}contacts.c = {contact}\n", "utf-8")
    with pytest.raises(Mistake) as caught:
        load(tmp_path / "a.toml")
    assert says in str(caught.value) and caught.value.line == FILE.count("\n") + 1
    assert not marked or text[slice(*caught.value.span)] == marked


def test_contacts_that_leave_no_room_are_named_together():
    with pytest.raises(ValueError, match="the contacts floor and ceiling leave no room"):
        ball(contacts={"floor": "z - 2", "ceiling": "0.5 - z"})


def test_too_many_contacts_are_refused():
    with pytest.raises(ValueError, match="129 contacts, and the limit is 128"):
        ball(indices={"i": [1, 129]}, contacts={"floor[i]": "z + i"})


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: ball(0, contacts={"floor": "z", "press": "1 - t - z"}), "t = 1 s.*something is crushed"),
        (lambda: ball(0, gap="z - step(t - 1)"), "t = 1 s.*jumped inside the contact floor"),
        (
            lambda: block(0.1, x_dot=1, contacts={"c": {"normal": "1 - t", "slip": "x_dot", "friction": 0.1}}),
            "t = 1 s.*becomes negative",
        ),
        (lambda: particle("0", 0, 1, forces={"x": "-sign(x_dot)"}), "t = 1 s.*write such friction as a contact"),
    ],
    ids=["crushed", "jump", "pulling", "sign"],
)
def test_a_motion_that_cannot_go_on_says_when_and_why(make, says):
    with pytest.raises(ValueError, match=says):
        simulate(make(), 2, 0.5)
