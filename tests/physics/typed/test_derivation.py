"""SymPy's derivation, which the blackboard shows, agrees with the equations that are solved."""

import pytest
from typed import FILES, system_of

from physics import simulate
from physics.typed.derivation.sympy_equations import SympyEquations


@pytest.mark.parametrize("text", FILES.values(), ids=FILES)
def test_the_blackboards_equations_are_those_that_are_solved(text):
    system = system_of(text)
    run, symbolic = simulate(system, 0.3, 0.3), SympyEquations(system.equations)
    now = {name: float(column[-1]) for name, column in {**run, **system.derive(run)}.items()}
    at = {symbol: now.get(name, system.values.get(name)) for symbol, name in symbolic.names.items()}
    for index in range(len(system.typical_sizes)):
        left, right = symbolic.equation(index)
        terms = [float(term.subs(at)) for side in (left, -right) for term in side.as_ordered_terms()]
        assert abs(sum(terms)) < 1e-10 * max(map(abs, terms))
