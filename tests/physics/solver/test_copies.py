"""Many copies at once: each against its own single run, and what becomes of those that fail."""

import math
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from systems import close
from typed import DOUBLE, FALLING, FILES, chain, particle, system_of

from physics import Body, Pendulum, PrecessWarning, TippeTop, Top, define, ensemble, simulate
from physics.analysis.chaos.cloud import SNAPSHOTS, Cloud
from physics.analysis.chaos.spread import Patch, line_of_copies
from physics.numerics.work import finish
from physics.solver.many.copies import Copies
from physics.solver.scales import scales


def cloud_of(system, values):
    copies = Copies(system, values)
    finish(copies.survey())
    finish(copies.build())
    return Cloud(copies)


def at(cloud, t):
    assert cloud.prepare(t, math.inf) == t
    return cloud.at(t).rows


@pytest.mark.parametrize(
    ("system", "values"),
    [
        (Pendulum.preset("chaos"), {"theta0": [1.0, 2.5], "upper_length": [0.5, 0.8]}),
        (Top(), {"spin": [40, 160], "radius": [0.08, 0.12]}),
        (Top(drag=1e-4), {"theta0": [0.01, 3]}),
        (Body(), {"omega1_0": [0.1, 3], "mass": [0.2, 2]}),
        (Body.preset("lopsided-top"), {"gravity": [1, 9]}),
        (TippeTop(), {"friction": [0.1, 0.3], "spin": [100, 150]}),
        *((system_of(text), None) for text in FILES.values()),
        (define(**chain(4)), None),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_each_copy_is_its_own_single_run(system, values):
    names = list(system.parameters())
    values = values or {name: [system.values[name] * share for share in (0.9, 1.1)] for name in (names[0], names[-1])}
    duration = 25 / scales(system).rate
    found = ensemble(system, duration, duration / 20, **values)
    assert list(found) == list(system.columns) and not found.failed.any()
    for copy in range(2):
        alone = simulate(system.changed(**{name: pair[copy] for name, pair in values.items()}), duration, duration / 20)
        for name, column in alone.items():
            assert found[name].shape == (2, 21)
            size = max(
                abs(alone[other]).max() for other, c in system.columns.items() if c.unit == system.columns[name].unit
            )
            close(found[name][copy], column, 1e-8 * size + 1e-15)


def test_a_thousand_double_pendulums_hold_their_energies():
    found = ensemble(system_of(DOUBLE), 1, 0.5, theta1=np.linspace(0, 3, 1000), m2=1.2)
    close(
        found["energy"],
        (-2.2 * 1.2 * 9.81 * np.cos(found["theta1"][:, :1]) - 1.2 * 0.9 * 9.81 * math.cos(0.2)) * [1, 1, 1],
        1e-9,
    )


FACTORS = ["sin(x)", "cos(x)", "cos(y)", "sin(x - y)", "(1 - cos(y))", "(x - 1000)", "y", "k", "(k + 2)", "cos(k t)"]
PRODUCTS = st.lists(st.sampled_from(FACTORS), min_size=1, max_size=4).map(" ".join)


@given(st.lists(PRODUCTS, min_size=3, max_size=3))
def test_the_equations_for_arrays_are_those_for_floats(products):
    a, b, c = products
    system = define(
        coordinates={"x": {"value": 1000.001, "rate": 0.7}, "y": {"value": 2, "rate": -1}},
        constants={"k": 0.3},
        kinetic=f"k (x_dot^2 + y_dot^2) + (x_dot {a} - y_dot {b})^2",
        potential=f"{c} - {a} {b}",
    )
    state = system.initial_state()
    slopes = np.broadcast_arrays(*system.slopes(np.full(1, 0.4), state[:, None]))
    np.testing.assert_allclose(np.ravel(slopes), system.rhs(0.4, state), rtol=1e-9, atol=1e-13)


def test_a_copy_that_fails_is_marked_and_the_others_go_on():
    with pytest.warns(PrecessWarning, match="2 of 3 copies failed; the first has r = 0, and .* `r` is zero"):
        found = ensemble(system_of(FALLING), 2, 0.1, r=[0, 1, 4])
    assert found.failed.tolist() == [True, True, False] and not found.why(2)
    assert "1.11" in found.why(1)  # it lands at π / √8
    assert np.isfinite(found["r"]).sum(axis=1).tolist() == [0, 12, 21] and np.isfinite(found["t"]).all()
    close(found["r"][2], simulate(system_of(FALLING).changed(r=4), 2, 0.1)["r"], 1e-10)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ensemble("top"), "needs a system"),
        (lambda: ensemble(Top(), spn=[1]), "did you mean 'spin'"),
        (lambda: ensemble(Top(), spin=[1, 2], mass=[1, 2, 3]), "differ in length"),
        (lambda: ensemble(Top(), spin=[[1, 2]]), "list of numbers"),
        (lambda: ensemble(Top(), spin=[1, math.nan]), "spin = nan"),
        (lambda: ensemble(Top(), mass=[1, 0]), "above zero"),
        (lambda: ensemble(Top(), shape=["ring"]), "not a number"),
        (lambda: ensemble(Top(), 0, spin=np.ones(100_001)), "limit of 100,000"),
        (lambda: ensemble(Top(), 100, spin=np.ones(10_000)), "raise dt"),
        (lambda: ensemble(Top(), 1e5, 1e4, spin=np.full(10_000, 100)), "too much work"),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_cloud_is_right_at_any_moment_in_any_order_and_in_bounded_memory():
    system = particle("k x^2 / 2", constants={"k": 1})
    values = line_of_copies(system, "k", 1.5, 7)
    cloud = cloud_of(system, values)
    for t in (0, 0.01, 30, 29.9, 3, 400, 0, 395, 200):
        close(at(cloud, t)["x"], np.cos(np.sqrt(values["k"]) * t), 1e-7)
    assert len(cloud._snapshots) == SNAPSHOTS


def test_a_cloud_does_only_a_little_before_its_deadline():
    cloud = cloud_of(particle("x^2 / 2"), {"x": np.linspace(1, 2, 5)})
    assert cloud.prepare(1e9, time.perf_counter()) < 1 and not cloud.covers(1e9)


def test_a_clouds_failed_copies_vanish_at_their_own_times():
    cloud = cloud_of(system_of(FALLING), {"r": np.array([1.0, 2, 4])})
    assert [np.isfinite(at(cloud, t)["r"]).sum() for t in (1.1, 1.12, 3.1, 3.2, 1)] == [3, 2, 2, 1, 3]


@pytest.mark.parametrize("drag", [0, 0.2])
def test_a_patch_keeps_its_area_or_loses_it_as_liouville_says(drag):
    """The mass depends on the place, so the area in the plane of x and its rate would not do."""
    system = define(
        coordinates={"x": 1},
        constants={"b": drag},
        kinetic="(1 + x^2) x_dot^2 / 2",
        potential="x^4",
        dissipation="b (1 + x^2) x_dot^2 / 2",
    )
    patch = Patch(system, 0.3, 400)
    cloud = cloud_of(system, patch.values)
    first = patch.area(at(cloud, 0))
    assert (np.diff(patch.values["x"]) >= 0).all()
    for t in (0.7, 5):
        assert patch.area(at(cloud, t)) / first == pytest.approx(math.exp(-drag * t), rel=1e-4)
    assert drag or patch.area(at(cloud, 150)) is None
