"""What the theory says of a typed system, under its formulas' names, and the motions that it can launch."""

import math
from collections.abc import Mapping

import numpy as np

from ...analysis.theory import Launches, Missing, Value
from ...model import Array
from ...symbolic.text.spelling import rate_of
from ..dynamics.symmetry import symmetry
from ..dynamics.system import Typed
from .formulas import AT_REST, mode_count, mode_name
from .normal_modes import UNSTABLE, Equilibrium, equilibrium, launch
from .rounding import without_rounding
from .stability import Stability
from .swing import ESCAPES, Swing, swing
from .user_predictions import Prediction


def _frequency_names(system: Typed) -> list[str]:
    return [f"frequency_{k + 1}" for k in range(mode_count(type(system)))]


def _of_the_equilibrium(system: Typed) -> dict[str, Value]:
    found, names = equilibrium(system), _frequency_names(system)
    keys = ["equilibrium", "unstable_equilibrium", "growth_rate", "normal_frequencies", *names]
    if isinstance(found, Missing):
        return dict.fromkeys(keys, found)
    values: dict[str, Value] = dict.fromkeys(keys, ESCAPES)
    rest = found.reduced.point(found.rest)[0].tolist()
    if found.is_unstable:
        values |= {"equilibrium": UNSTABLE, "unstable_equilibrium": rest}
    elif swing(system) == ESCAPES:  # such as a comet, which has nothing to do with the circular orbit of its momentum
        return values
    else:
        values |= {"equilibrium": rest, "unstable_equilibrium": Missing("the equilibrium is stable")}
    if isinstance(found.stability, Missing):
        values["growth_rate"] = found.stability
    else:
        values["growth_rate"] = found.stability.growth_rate or Missing(
            "a small disturbance neither grows nor dies away"
        )
    if isinstance(found.modes, Missing):
        return values | dict.fromkeys(["normal_frequencies", *names], found.modes)
    frequencies = found.modes.frequencies.tolist()
    each = dict.fromkeys(names, Missing("a coordinate is cyclic")) | dict(zip(names, frequencies, strict=False))
    return values | {"normal_frequencies": frequencies, **each}


def _of_the_swing(system: Typed) -> dict[str, Value]:
    found, names = swing(system), system.equations.names
    keys = ["period", "turn_time", *(f"{name}_{end}" for name in names for end in ("min", "max"))]
    if isinstance(found, Missing):
        return dict.fromkeys(keys, found)
    if not found.ends:
        return {**dict.fromkeys(keys, Missing("it goes right round")), "turn_time": found.period or 0.0}
    name = names[found.coordinate]
    return {
        **dict.fromkeys(keys, Missing("it swings to and fro")),
        "period": found.period or Missing("it is at rest"),
        f"{name}_min": found.ends[0],
        f"{name}_max": found.ends[1],
    }


def _of_the_constants(system: Typed) -> dict[str, Value]:
    found, names, equations = symmetry(system), system.equations.names, system.equations
    numbers = without_rounding(system, [*equations.momenta, equations.hamiltonian], system.start_point).tolist()
    start = dict(zip([*(f"p_{name}" for name in names), "hamiltonian"], numbers, strict=True))
    changes, conserved = Missing("it is not conserved"), found.hamiltonian_conserved
    return {
        "cyclic": tuple(name for name, cyclic in zip(names, found.cyclic, strict=True) if cyclic),
        **{
            f"constant_p_{name}": start[f"p_{name}"] if held else changes
            for name, held in zip(names, found.held, strict=True)
        },
        "hamiltonian_conserved": conserved,
        "constant_hamiltonian": start["hamiltonian"] if conserved else changes,
        "constant_balance": Missing("H itself is conserved") if conserved else start["hamiltonian"],
    }


def _of_the_file(system: Typed, prediction: Prediction) -> Value:
    terms = [prediction.term, *(condition.difference for condition in prediction.conditions)]
    number, *differences = without_rounding(system, terms, system.start_point).tolist()
    for condition, difference in zip(prediction.conditions, differences, strict=True):
        if not condition.holds(difference):
            return Missing(f"it needs {condition.text}")
    return number if math.isfinite(number) else Missing("the formula has no real value here")


def expected(own: Mapping[str, Prediction], system: Typed) -> dict[str, Value]:
    values = _of_the_swing(system) | _of_the_equilibrium(system) | _of_the_constants(system)
    return values | {name: _of_the_file(system, prediction) for name, prediction in own.items()}


def about_other_motions(system: Typed) -> set[str]:
    found, swung = equilibrium(system), swing(system)
    is_unstable = isinstance(found, Equilibrium) and found.is_unstable
    names = set() if is_unstable else {"growth_rate"}
    if is_unstable or (isinstance(swung, Swing) and not swung.ends):
        names |= {"equilibrium", *_frequency_names(system)}
    return names - system.own_predictions.keys()


def relaxation_time(system: Typed) -> float:
    found = equilibrium(system)
    if isinstance(found, Equilibrium) and isinstance(found.stability, Stability) and found.stability.slowest_change:
        return 1 / found.stability.slowest_change
    return 0.0


def launches(system: Typed) -> Launches:
    at_rest, names = equilibrium(system), system.equations.names
    buttons = [mode_name(number) for number in range(mode_count(type(system)))]
    if isinstance(at_rest, Missing):
        return dict.fromkeys([AT_REST, *buttons], at_rest)

    def start(q: Array, rates: Array) -> dict[str, float]:
        return dict(zip([*names, *map(rate_of, names)], np.append(q, rates).tolist(), strict=True))

    starts: Launches = {AT_REST: start(*at_rest.reduced.point(at_rest.rest))}
    if isinstance(found := at_rest.modes, Missing):
        return starts | dict.fromkeys(buttons, found)
    for number, name in enumerate(buttons):
        if number >= len(found.frequencies):
            starts[name] = Missing("a coordinate is cyclic, so there are fewer modes")
        else:
            starts[name] = (
                start(*launch(found, number)) if found.frequencies[number] else Missing("no force restores it")
            )
    return starts
