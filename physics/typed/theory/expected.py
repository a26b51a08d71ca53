"""What the theory says of a typed system, under its formulas' names, and the motions that it can launch."""

import math
from collections.abc import Mapping

import numpy as np

from ...analysis.theory import Launches, Missing, Value
from ...model import Array
from ..symmetry import symmetry
from ..system import Typed
from ..text.spelling import rate_of
from .cards import AT_REST, mode_count, mode_name
from .modes import Modes, launch, modes
from .own import Prediction
from .swing import swing


def _of_the_modes(system: Typed) -> dict[str, Value]:
    found, names = modes(system), [f"frequency_{k + 1}" for k in range(mode_count(type(system)))]
    if isinstance(found, Missing):
        return dict.fromkeys(["equilibrium", "normal_frequencies", *names], found)
    frequencies = found.frequencies.tolist()
    rest, _ = found.reduced.point(found.rest)
    each = dict.fromkeys(names, Missing("a coordinate is cyclic")) | dict(zip(names, frequencies, strict=False))
    return {"equilibrium": rest.tolist(), "normal_frequencies": frequencies, **each}


def _of_the_swing(system: Typed, frequency: Value | None) -> dict[str, Value]:
    """`frequency` is that of small oscillations."""
    found, names = swing(system), system.equations.names
    keys = ["period", "turn_time", *(f"{name}_{end}" for name in names for end in ("min", "max"))]
    if isinstance(found, Missing):
        return dict.fromkeys(keys, found)
    if not found.ends:
        return {**dict.fromkeys(keys, Missing("it goes right round")), "turn_time": found.period or 0.0}
    name, rest = names[found.coordinate], modes(system)
    is_at_rest = isinstance(rest, Modes) and math.isclose(
        rest.rest[0], found.ends[0], rel_tol=1e-8, abs_tol=1e-14 * system.typical[found.coordinate]
    )
    small = math.tau / frequency if is_at_rest and isinstance(frequency, float) and frequency else None
    return {
        **dict.fromkeys(keys, Missing("it swings to and fro")),
        "period": found.period or small or Missing("it is at rest"),
        f"{name}_min": found.ends[0],
        f"{name}_max": found.ends[1],
    }


def _of_the_constants(system: Typed) -> dict[str, Value]:
    found, names, start = symmetry(system), system.equations.names, system.start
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


def expected(own: Mapping[str, Prediction], system: Typed) -> dict[str, Value]:
    values = _of_the_modes(system) | _of_the_constants(system)
    values = _of_the_swing(system, values.get("frequency_1")) | values
    numbers = system.at_start([prediction.term for prediction in own.values()]).tolist()
    for name, number in zip(own, numbers, strict=True):
        values[name] = number if math.isfinite(number) else Missing("the formula has no real value here")
    return values


def launches(system: Typed) -> Launches:
    found, names = modes(system), system.equations.names
    buttons = [mode_name(number) for number in range(mode_count(type(system)))]
    if isinstance(found, Missing):
        return dict.fromkeys([AT_REST, *buttons], found)

    def start(q: Array, rates: Array) -> dict[str, float]:
        return dict(zip([*names, *map(rate_of, names)], np.append(q, rates).tolist(), strict=True))

    starts: Launches = {AT_REST: start(*found.reduced.point(found.rest))}
    for number, name in enumerate(buttons):
        if number >= len(found.frequencies):
            starts[name] = Missing("a coordinate is cyclic, so there are fewer modes")
        else:
            starts[name] = (
                start(*launch(found, number)) if found.frequencies[number] else Missing("no force restores it")
            )
    return starts
