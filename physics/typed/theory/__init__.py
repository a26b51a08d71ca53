"""The theory that a typed system gets by itself, beside the formulas that its file gives."""

from functools import partial

from ...analysis.theory import Theory
from ..dynamics.system import Typed
from .formulas import OF_STABILITY, cards
from .measurements import measure
from .predictions import about_other_motions, expected, launches, relaxation_time
from .user_predictions import read_predictions


def theory_for(kind: type[Typed]) -> Theory:
    general = cards(kind)
    own = read_predictions(kind.equations.scope, general.keys() - OF_STABILITY)
    kind.own_predictions = own
    formulas = {name: prediction.formula for name, prediction in own.items()}
    formulas |= {name: formula for name, formula in general.items() if name not in own}
    return Theory(
        formulas, partial(expected, own), launches, partial(measure, own), about_other_motions, relaxation_time
    )
