"""No step leaps over a narrow barrier or a brief kick, and a jump in the Lagrangian is refused."""

import math

import pytest
from systems import close
from typed import particle

from physics import define, predict, simulate


@pytest.mark.parametrize(
    ("potential", "start"),
    [
        ("10 exp(-(x / 0.03)^2)", -5),
        ("10 exp(-x^2)", -200),
        ("10 sech(100 x)^2", -3),
        ("10 / (1 + (1000 x)^4)", -100),
        ("1e6 max(0, 0.01 - abs(x))^2", -10),
        ("step(x) x^2", -1),
    ],
)
def test_a_narrow_barrier_is_not_leapt_over(potential, start):
    close(simulate(particle(potential, start, 1), 3 - 2 * start, 100)["x_dot"][-1], -1, 1e-9)


def test_balls_collide_and_a_brief_kick_lands():
    balls = define(
        coordinates={"a": {"value": -1, "rate": 1}, "b": 0},
        kinetic="(a'^2 + b'^2) / 2",
        potential="1e4 max(0, 0.05 - abs(b - a))^2",
    )
    close(simulate(balls, 3, 3)["b_dot"][-1], 1, 1e-9)
    assert predict(balls)["cyclic"] == []
    for kick, impulse in {"exp(-(100 (t - 5))^2)": math.pi**0.5 / 100, "step(t - 5) step(5.001 - t)": 0.001}.items():
        kicked = particle(x=0, forces={"x": kick})
        close(simulate(kicked, 10, 10)["x_dot"][-1], impulse, 1e-11)
        assert (predict(kicked)["hamiltonian_conserved"], predict(kicked)["constant_p_x"]) == (False, None)


@pytest.mark.parametrize("potential", ["10 step(x)", "x^2 / 2 - x step(t - 2)", "sign(sin(x))"])
def test_a_jump_in_the_potential_is_refused(potential):
    with pytest.raises(ValueError, match="L jumps where"):
        particle(potential)
