"""The theory that a typed system gets by itself, beside the formulas that its file gives."""

from functools import partial

from ...analysis.theory import Theory
from ..system import Typed
from .cards import cards
from .expected import expected, launches
from .measured import measure
from .own import read_predictions


def theory_for(kind: type[Typed]) -> Theory:
    general = cards(kind)
    own = read_predictions(kind.equations.scope, general)
    kind.own_predictions = own
    formulas = {name: prediction.formula for name, prediction in own.items()} | general
    return Theory(formulas, partial(expected, own), launches, partial(measure, own))
