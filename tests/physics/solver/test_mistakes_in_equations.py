"""A mistake in a user's own `rhs` reaches them as that error, and not as a motion that stops."""

import math
from dataclasses import dataclass
from typing import ClassVar

import pytest

from physics import simulate
from physics.model import Column, System
from scenes.cli import main
from scenes.declare import Drawing, Scene
from scenes.systems import catalogue


def oscillator_with(force):
    @dataclass(frozen=True, kw_only=True)
    class Faulty(System):
        name = "faulty"
        state_names = ("x", "v")
        columns: ClassVar = {"x": Column("Position", "m"), "v": Column("Velocity", "m/s")}

        def initial_state(self):
            return [1, 0]

        def rhs(self, t, state):
            x, v = state.tolist()
            return v, force(t, x)

    return Faulty


def unpacks_wrongly(t, x):
    if t > 30:
        x, _ = x, x, x
    return -x


MISTAKES = [
    (unpacks_wrongly, ValueError, "too many values"),
    (lambda t, x: -x / int(t < 30), ZeroDivisionError, "division by zero"),
    (lambda t, x: -x + 0 * math.sqrt(x), ValueError, "math domain error"),
    (lambda t, x: -x if t < 30 else {}["k"], KeyError, "k"),
    (lambda t, x: int("one"), ValueError, "invalid literal"),
]


@pytest.mark.parametrize("force, kind, message", MISTAKES)
def test_the_library_raises_the_error_itself(force, kind, message):
    with pytest.raises(kind, match=message) as caught:
        simulate(oscillator_with(force)(), 40)
    assert caught.type is kind and "rhs" in [entry.name for entry in caught.traceback]


@pytest.mark.parametrize("force, kind, message", MISTAKES)
def test_the_command_leaves_it_its_traceback(monkeypatch, force, kind, message):
    monkeypatch.setattr(catalogue, "SCENES", dict(catalogue.SCENES))
    drawing = type("Blank", (Drawing,), {"draw": lambda *_: None})
    with pytest.raises(kind, match=message):
        main(["run", "faulty", "--duration", "40", "--dt", "10"], Scene(oscillator_with(force), "Faulty", drawing))


def test_an_error_that_only_a_long_try_meets_is_no_mistake():
    """The motion stays within |x| ≤ 1, but a step's stages reach a little beyond."""
    run = simulate(oscillator_with(lambda t, x: -x + 0 * math.sqrt(1 + 1e-6 - abs(x)))(), 20, 20)
    assert run["x"][-1] == pytest.approx(math.cos(20), abs=1e-10)
