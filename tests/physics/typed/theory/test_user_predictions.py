"""A file's own predictions get their values, and each measure finds what it should."""

import math

import pytest
from typed import COUPLED, particle, system_of

from physics import predict
from physics.analysis.settling import measure_run


def test_a_files_own_formulas_and_measures():
    measures = {
        "period of x": math.pi,
        "frequency(x)": 2,
        "mean x^2": 9 + 2,
        "least of x": 1,
        "max of x_dot": 4,
        "amplitude of x": 2,
        "mean of kinetic": 4,
        "value of energy": 8,
        "period of sin(pi t) + sin(2 pi t)": 2,
    }
    own = {f"m{k}": {"formula": "x0 + k", "measure": text} for k, text in enumerate(measures)}
    system = particle("k (x - 3)^2 / 2", constants={"k": 4}, predictions=own)
    assert [measure_run(system)[name] for name in own] == pytest.approx(list(measures.values()), rel=1e-8)
    assert predict(system.changed(x=2))["m0"] == 6
    coupled = system_of(COUPLED).changed(theta1=0.01)
    assert measure_run(coupled)["opposed"] == pytest.approx(math.sqrt(9.81 + 2.4), rel=1e-4)
