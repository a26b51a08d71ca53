"""The theory finds the cyclic coordinates and conserved quantities, and the motion bears them out."""

import pytest
from typed import DOUBLE, FILES, particle, system_of

from physics import predict
from physics.analysis.settling import measure_run


@pytest.mark.parametrize(
    ("name", "cyclic", "conserved", "has_rest", "has_period"),
    [
        ("Bead on a turning hoop", [], True, True, True),
        ("Double pendulum", [], True, True, False),
        ("Driven damped pendulum", [], False, True, False),
        ("Pendulum on a cart, with drag", [], False, True, False),
        ("Kapitza's pendulum", [], False, False, False),
        ("A comet, in SI", ["phi"], True, True, True),
        ("Charge in crossed fields", [], True, False, False),
    ],
)
def test_the_symmetries_decide_which_predictions_apply(name, cyclic, conserved, has_rest, has_period):
    found = predict(system_of(FILES[name]))
    assert (found["cyclic"], found["hamiltonian_conserved"]) == (cyclic, conserved)
    assert [found[key] is not None for key in ("equilibrium", "normal_frequencies", "period")] == [has_rest] * 2 + [
        has_period
    ]


def test_conserved_quantities_are_seen_to_hold():
    for text, name in (
        (DOUBLE, "hamiltonian"),
        (FILES["Kapitza's pendulum"], "balance"),
        (FILES["A comet, in SI"], "p_phi"),
    ):
        system = system_of(text)
        assert measure_run(system)[f"constant_{name}"] == pytest.approx(predict(system)[f"constant_{name}"], rel=1e-9)
    dragged = predict(particle(dissipation="x'^2"))
    assert (dragged["cyclic"], dragged["constant_p_x"], dragged["hamiltonian_conserved"]) == (["x"], None, False)
