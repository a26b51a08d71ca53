"""The routines that a published page has in SciPy's place, against SciPy's."""

import math

import numpy as np
import pytest
from systems import PRESETS

from physics import ExactTop, Top, numerics, predict
from physics.analysis.theory import predictions
from physics.numerics import routines, routines_numpy

WIDE = [0.0, 1e-45, 1e-20, 1e-9, 1e-3, 0.3, 1.0, 1 + 1e-9, 7.0, 1e12]


def test_both_offer_the_same():
    used = "bracketed_root", "integral", "ellipj", "ellipkm1", "elliprc", "elliprf", "elliprj"
    ours = {name for name, value in vars(routines).items() if callable(value)}
    assert ours - {"Any", "Callable"} == set(used) <= vars(routines_numpy).keys()


@pytest.mark.parametrize(("name", "count"), [("ellipkm1", 1), ("elliprc", 2), ("elliprf", 3), ("elliprj", 4)])
def test_carlsons_integrals(name, count):
    grid = [axis.ravel() for axis in np.meshgrid(*([WIDE] * (count > 1) + [WIDE[1:]] * max(count - 1, 1)))]
    grid = [np.minimum(grid[0], 1)] if count == 1 else grid
    own, scipys = getattr(routines_numpy, name), getattr(routines, name)
    np.testing.assert_allclose(own(*grid), scipys(*grid), rtol=2e-11 if count == 4 else 1e-13)  # SciPy's own errors
    assert float(own(*[0.5] * count)) == pytest.approx(scipys(*[0.5] * count), rel=1e-14)


@pytest.mark.parametrize("m1", [1, 1 - 1e-12, 0.5, 1e-3, 1e-8, 1e-14, 0])
def test_jacobis_functions(m1):
    u = np.linspace(-0.5, 0.5, 21) * min(routines.ellipkm1(m1), 20)
    np.testing.assert_allclose(routines_numpy.ellipj(u, 1 - m1), routines.ellipj(u, 1 - m1), rtol=1e-11, atol=1e-14)


@pytest.mark.parametrize(
    ("function", "expected"),
    [(math.cos, math.pi / 2), (lambda x: x**9 - 1e-9, 0.1), (lambda x: x - 1e-9, 1e-9), (lambda x: np.sign(x - 1), 1)],
)
def test_roots(function, expected):
    assert routines_numpy.bracketed_root(function, 0, 3, 1e-25) == pytest.approx(expected, rel=3e-15, abs=0)


def test_a_sharply_peaked_integral():
    found = routines_numpy.integral(lambda x: 1e-6 / (x * x + 1e-12), 0, 1, 1e-11)
    assert found == pytest.approx(math.atan(1e6), rel=1e-12)


@pytest.mark.parametrize("system", PRESETS)
def test_the_theory_is_the_same_with_either(system, monkeypatch):
    def results(one):
        exact = ExactTop(one).phi([0.3, 7.0]).tolist() if isinstance(one, Top) and not one.drag else []
        return {**predict(one), "exact": exact}

    expected = results(system)
    monkeypatch.setattr(numerics, "load_routines", lambda: routines_numpy)
    monkeypatch.setattr("physics.analysis.theory.predictions", predictions.__wrapped__)  # not from its cache
    for name, value in results(system).items():
        is_words = np.asarray(value).dtype.kind != "f"
        assert value == (expected[name] if is_words else pytest.approx(expected[name], rel=1e-11, abs=1e-13)), name
