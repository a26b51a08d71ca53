"""Systems to test: every preset, and random positions of every slider."""

import numpy as np
import pytest
from hypothesis import strategies as st

from physics import Body, Disk, Pendulum, TippeTop, Top, simulate
from physics.body.equations import CENTRE
from physics.solver.scales import scales

SYSTEMS = {kind.name: kind for kind in (Top, Disk, Pendulum, Body, TippeTop)}
PRESETS = [
    pytest.param(kind.preset(name), id=f"{kind.name}-{name}") for kind in SYSTEMS.values() for name in kind.presets
]


def close(actual, expected, tolerance):
    """Within tolerance × max(1, |expected|)."""
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    worst = np.max(np.abs(actual - expected) / np.maximum(1, np.abs(expected)))
    assert worst <= tolerance, f"off by {worst:.2e}"


@st.composite
def sliders(draw, kind, **fixed):
    """A system with each slider at one of 1,000 positions, and often at an end or at zero."""
    values = {}
    for name, parameter in kind.parameters().items():
        low, high = parameter.slider
        if name == "r0":
            low, high = values["bob_radius"], values["radius"] - values["bob_radius"]
        if name == "rest_length":
            high = values["radius"]
        if name == "offset":
            high = values["radius"] / 2
        if kind is TippeTop and name.endswith("inertia"):
            low, high = (share * values["mass"] * values["radius"] ** 2 for share in (0.25, 0.6))
        if parameter.choices:
            values[name] = draw(st.sampled_from(parameter.choices))
            continue
        special = [low, high, *([0.0] if low < 0 else [])]
        positions = (np.geomspace if parameter.log else np.linspace)(low, high, 1001).tolist()
        values[name] = fixed.get(name, draw(st.sampled_from(positions + special * 100)))
    if kind is Body:  # half are free, and a solid hangs from a point on one of its axes
        hung = draw(
            st.sampled_from([(), (), (), ("cm1",), ("cm3",), CENTRE if values["shape"] == "custom" else ("cm2",)])
        )
        values |= {name: 0 for name in CENTRE if name not in hung} | ({"internal_friction": 0} if hung else {})
    return on_the_table(values) if kind is TippeTop else kind(**values)


def on_the_table(values):
    """A tippe top, slowed until it does not jump."""
    while True:
        try:
            top = TippeTop(**values)
            simulate(top, 60 / scales(top).rate, 1e9)
            return top
        except ValueError as error:
            assert "jumps" in str(error)
            values = values | {name: values[name] / 2 for name in ("spin", "theta_dot0", "phi_dot0")}


any_system = st.one_of(*(sliders(kind) for kind in SYSTEMS.values()))
