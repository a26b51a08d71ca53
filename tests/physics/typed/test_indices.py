"""Indexed keys, subscripts and sums."""

import math
import pickle

import numpy as np
import pytest
from mechanisms import close, spring_chain
from typed import particle

from physics import define, ensemble, predict, simulate


def frequencies(count):
    return 2 * np.sin(np.arange(1, count + 1) * math.pi / (2 * count + 2))


@pytest.mark.parametrize("count", [1, 3, pytest.param(128, marks=pytest.mark.long)])
def test_a_chain_swings_in_its_slowest_mode(count):
    system = spring_chain(count)
    run = simulate(system, 20, 2)
    close(run["x1"], math.sin(math.pi / (count + 1)) * np.cos(frequencies(count)[0] * run["t"]))
    close(predict(system)["normal_frequencies"], frequencies(count))


def test_another_size_derives_anew_and_keeps_what_was_changed():
    system = spring_chain(3, constants={"N": 3, "k": 1}, potential="k sum((x[j + 1] - x[j])^2 / 2, j)")
    longer = system.changed(k=4).changed(N=5)
    close(predict(longer)["normal_frequencies"], 2 * frequencies(5))
    assert longer.x3 == 1 and longer.changed(N=3, k=1) == system
    assert pickle.loads(pickle.dumps(longer)) == longer and system.changed(N=5, x5=2).x5 == 2
    for size, says in ((2.5, "whole"), (0, "with N = 0"), (129, "limit is 128"), (1e9, "at most")):
        with pytest.raises(ValueError, match=says):
            system.changed(N=size)
    with pytest.raises(ValueError, match="N"):
        ensemble(system, 1, 1, N=[3, 4])


def test_a_membrane_has_two_subscripts():
    system = define(
        indices={"i": [1, 3], "j": [1, 2], "a": [0, 3], "b": [0, 2]},
        coordinates={"u[i, j]": {"start": "i + j / 10"}},
        define={"u[0, j]": 0, "u[4, j]": 0, "u[i, 0]": 0, "u[i, 3]": 0},
        kinetic="sum(sum(u[i, j]_dot^2, i), j) / 2",
        potential="sum(sum((u[a + 1, j] - u[a, j])^2, a), j) / 2 + sum(sum((u[i, b + 1] - u[i, b])^2, i), b) / 2",
    )
    assert system.u3_2 == 3.2
    close(predict(system)["normal_frequencies"], np.sort(np.hypot.outer(frequencies(3), frequencies(2)), None))


def test_a_range_may_depend_on_an_index():
    system = define(
        indices={"i": [1, 3], "j": ["i + 1", 3]},
        coordinates={"x[i]": {"start": "i^2"}},
        constants={"m[i]": 1, "m[2]": 5},
        kinetic="sum(m[i] x[i]_dot^2, i) / 2",
        potential="sum(sum(m[i] m[j] (x[j] - x[i]), j), i)",
    )
    assert (system.m1, system.m2) == (1, 5) and simulate(system, 0, 1)["potential"][0] == 15 + 8 + 25


def test_points_constraints_and_events_take_indices():
    system = define(
        gravity=1,
        indices={"i": [1, 2]},
        coordinates={"x[i]": {"start": "0.1 i"}, "z[i]": {"guess": -5}},
        define={"x[0]": 0, "z[0]": 0},
        points={"bob[i]": {"mass": 1, "at": ["x[i]", 0, "z[i]"]}},
        forces={"bob[i]": ["-0.01 bob[i]_x_dot", 0, 0]},
        constraints={"rod[i]": "hypot(x[i] - x[i - 1], z[i] - z[i - 1]) = 1"},
        events={"passes[i]": "x[i] < 0"},
        predictions={"pull": {"measure": "rod[1]_force at passes[2]"}},
    )
    assert (system.z1, system.z2) == pytest.approx((-(0.99**0.5), -2 * 0.99**0.5))
    found = predict(system)
    close(found["normal_frequencies"], np.sqrt([2 - 2**0.5, 2 + 2**0.5]))
    assert found["pull"] == pytest.approx(-2, abs=0.05)


def test_a_ring_closes_by_a_definition():
    system = spring_chain(4, define={"x[N + 1]": "x[1]"}, potential="sum((x[i + 1] - x[i])^2 / 2, i)")
    close(predict(system)["normal_frequencies"], [0, 2**0.5, 2**0.5, 2])


def test_square_brackets_are_a_product_unless_the_name_is_a_family():
    constants = {"m": 2, "a": 3, "b": 4, "sum": 5}
    definitions = {"u": "m[a + b]", "v": "m [a] [b]", "w": "sum(a + b)", "s": "sin[a - 3] + sum"}
    run = simulate(particle(constants=constants, define=definitions), 0, 1)
    assert [run[name][0] for name in "uvws"] == [14, 24, 35, 5]
