"""The names and limits of a [system] table, and the messages for mistakes in it."""

import math
import re

import pytest
from typed import chain, particle

from physics import define, simulate
from physics.model.doubts import collected
from physics.typed.dynamics.modes import mode_programs


def test_a_system_that_is_too_large_or_circular_is_refused():
    doubling = {"a0": "x"} | {f"a{k + 1}": f"a{k} + sin(a{k})" for k in range(40)}
    with pytest.raises(ValueError, match="over 100,000 symbols"):
        particle("a40", define=doubling)
    with pytest.raises(ValueError, match="there are 129 coordinates, and the limit is 128"):
        define(**chain(129))
    with pytest.raises(ValueError, match="too large to derive"):
        define(**chain(128))
    with pytest.raises(ValueError, match=r"defined by itself \(a needs b needs a\)"):
        particle(define={"a": "b", "b": "a_dot"})
    tangle = chain(16)
    tangle["define"] = {
        f"d{k}": f"sin({' '.join(f'b{(k + j) % 16}_x_dot' for j in range(8))} + {k})" for k in range(16)
    }
    with pytest.raises(ValueError, match="too large to derive"):
        define(**tangle, kinetic=" + ".join(f"d{k} d{(k + 1) % 16}" for k in range(16)))


def test_any_name_is_the_users_and_none_reaches_the_code():
    names = [
        "E",
        "I",
        "S",
        "N",
        "Q",
        "gamma",
        "lambda",
        "m",
        "M",
        "name",
        "self",
        "cls",
        "rhs",
        "exp",
        "energy",
        "länge",
    ]
    system = particle(f"({' + '.join(names)}) x^2 / 2", constants=dict.fromkeys(names, 0.25))
    changed = system.changed(**dict.fromkeys(names[:-1], 0), länge=9)
    assert simulate(changed, 1, 1)["x"][-1] == pytest.approx(math.cos(3), abs=1e-11)
    assert (system.changed(M=2).M, system.changed(M=2).m, system.values["name"]) == (2, 0.25, 0.25)
    words = set(re.findall(r"[^\W\d]\w*", mode_programs(system.programs).rhs.code.source))
    assert {word for word in words if not re.fullmatch(r"v\d+", word)} == {
        "def",
        "prepare",
        "bind",
        "function",
        "return",
    }


def test_a_start_has_two_names_unless_one_is_taken():
    system = particle("k (x - x0)^2 / 2", constants={"k": 1, "x0": 5})
    assert system.changed(x0=2, x_dot0=3).values == {"k": 1, "x0": 2, "x": 1, "x_dot": 3}
    assert particle().changed(x0=2).x == 2 and system.starts() == ["x", "x_dot"]
    with pytest.raises(ValueError, match="did you mean 'k'"):
        system.changed(K=2)


def test_an_unused_constant_and_an_unused_mass_draw_warnings():
    with collected() as doubts:
        points = {"bob": {"mass": 2, "at": ["x", 0, 0]}}
        particle("omega x", constants={"spare": 1, "omega": 1}, points=points)
    assert len(doubts) == 2 and "no expression uses spare" in doubts[0] and "whole of T" in doubts[1]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"constants": {"x": 1}}, "x is already a coordinate"),
        ({"constants": {"u": 1}, "define": {"u": "x"}}, "u is already a definition"),
        ({"constants": {"bob_z": 1}, "points": {"bob": ["x", 0, 0]}}, "bob_z is already a part of the point bob"),
        ({"constants": {"x_dot": 1}}, "x_dot is already the rate of x; give it as x = {"),
        ({"define": {"u": "x", "u_dot": "x"}}, "u_dot is already the rate of u; rename it"),
        ({"define": {"energy": "x"}}, "energy is already a column of every system"),
        ({"define": {"p_x": "x"}}, "p_x is already the momentum of x"),
        ({"points": {"p": ["x", 0, 0]}}, "p_x would be both its part and the momentum of x"),
    ],
)
def test_a_name_cannot_have_two_meanings(keys, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        particle(**keys)


def test_a_definition_that_is_no_column_still_serves_in_formulas():
    helper = {"formula": "2 x", "column": False}
    run = simulate(particle("twice^2 / 8", define={"twice": helper, "four_times": "2 twice"}), 1, 0.5)
    assert "twice" not in run
    assert run["four_times"] == pytest.approx(4 * run["x"])
    assert run["potential"] == pytest.approx(run["x"] ** 2 / 2)
    with pytest.raises(ValueError, match="Choose from: true, false"):
        particle(define={"twice": helper | {"column": "never"}})
