"""Systems to test: every preset, and random positions of every slider."""

import numpy as np
import pytest
from hypothesis import strategies as st

from physics import Disk, Pendulum, Top

SYSTEMS = {kind.name: kind for kind in (Top, Disk, Pendulum)}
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
        if parameter.choices:
            values[name] = draw(st.sampled_from(parameter.choices))
            continue
        special = [low, high, *([0.0] if low < 0 else [])]
        positions = (np.geomspace if parameter.log else np.linspace)(low, high, 1001).tolist()
        values[name] = fixed.get(name, draw(st.sampled_from(positions + special * 100)))
    return kind(**values)


any_system = st.one_of(*(sliders(kind) for kind in SYSTEMS.values()))
