"""The theory that every typed system gets, beside the predictions that its own file makes.

The theory is numerical, but works from exact derivatives. `routhian.py` removes the cyclic coordinates, and
`constrained.py` those that constraints fix. What is left has an equilibrium and normal modes, and, if it is a single
coordinate, an exact `swing`. `formulas.py` declares the cards of the Theory tab, `predictions.py` gives their values,
and `measurements.py` finds the same values in a motion.
"""

from functools import partial

from ...analysis.theory import Theory
from ..dynamics.system import Typed
from .formulas import YIELDING_FORMULAS, general_formulas
from .measurements import answers, measure
from .predictions import about_other_motions, launches, predicted_values, relaxation_time
from .user_predictions import read_predictions


def theory_for(kind: type[Typed]) -> Theory:
    """The theory of a kind of system. It also reads the file's predictions, and sets `kind.user_predictions`."""
    general = general_formulas(kind)
    kind.user_predictions = from_file = read_predictions(kind.equations.scope, general.keys() - YIELDING_FORMULAS)
    formulas = {name: prediction.formula for name, prediction in from_file.items()}
    formulas |= {name: formula for name, formula in general.items() if name not in from_file}
    return Theory(
        formulas=formulas,
        predictions=partial(predicted_values, from_file),
        launches=launches,
        measure=partial(measure, from_file),
        about_other_motions=about_other_motions,
        relaxation_time=relaxation_time,
        answers=partial(answers, from_file),
    )
