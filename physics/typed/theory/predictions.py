"""Gives each formula of a typed system its predicted value, and finds the special motions that can be launched."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...analysis.theory import NO_FORMULA, Launches, Missing, Value
from ...model.capabilities import ends_at
from ...translation import tr
from ..dynamics.base import PhasePoint
from ..dynamics.symmetry import symmetry
from ..dynamics.system import Typed
from .equilibria import Equilibrium, equilibrium
from .event_measures import seen_to_jump
from .formulas import EQUILIBRIUM_LAUNCH, TABLES, frequency_name, launch_name, mode_count
from .normal_modes import NormalModes, start_of_mode
from .rounding import without_rounding
from .stability import Stability
from .swing import ESCAPES, Swing, swing
from .user_predictions import Condition, UserPrediction

NOT_CONSERVED = Missing(tr("it is not conserved"))
MAY_JUMP = Missing(tr("it holds between events, but an event may change it"))


def _frequency_names(system: Typed) -> list[str]:
    return [frequency_name(index) for index in range(mode_count(type(system)))]


def _tables(modes: NormalModes) -> dict[str, Any]:
    """The matrices of the small oscillations, and the modes' shapes. A shape that is not real has phases too."""
    shapes, (mass, gyroscopic, stiffness) = modes.whole_shapes.T, modes.linear
    equations = modes.around.system.equations
    names = [*equations.coordinate_names, *equations.definition.spins]
    is_real = not shapes.imag.any()
    return {
        "mode_shapes": ((shapes.real if is_real else abs(shapes)) + 0.0).tolist(),
        "mode_phases": Missing(tr("all the coordinates move in step"))
        if is_real
        else (np.angle(shapes) + 0.0).tolist(),
        "matrix_coordinates": tuple(names[i] for i in modes.around.kept),
        "mass_matrix": (mass + 0.0).tolist(),
        "gyroscopic_matrix": (gyroscopic + 0.0).tolist() if gyroscopic.any() else Missing(tr("it is zero")),
        "stiffness_matrix": (stiffness + 0.0).tolist(),
    }


def _equilibrium_values(system: Typed) -> dict[str, Value]:
    found, frequency_names = equilibrium(system), _frequency_names(system)
    names = ["equilibrium", "unstable_equilibrium", "growth_rate", "normal_frequencies", *frequency_names, *TABLES]
    if isinstance(found, Missing):
        return dict.fromkeys(names, found)
    # A comet that escapes has nothing to do with the circular orbit that has its angular momentum.
    if not found.is_unstable and swing(system) is ESCAPES:
        return dict.fromkeys(names, ESCAPES)

    values: dict[str, Value]
    position = found.around.rest.coordinates.tolist()
    if found.is_unstable:
        values = {"equilibrium": Missing(tr("the equilibrium is unstable")), "unstable_equilibrium": position}
    else:
        values = {"equilibrium": position, "unstable_equilibrium": Missing(tr("the equilibrium is stable"))}

    if isinstance(found.stability, Missing):
        values["growth_rate"] = found.stability
    elif found.stability.growth_rate:
        values["growth_rate"] = found.stability.growth_rate
    else:
        values["growth_rate"] = Missing(tr("a small disturbance neither grows nor dies away"))

    if isinstance(found.modes, Missing):
        return values | dict.fromkeys(["normal_frequencies", *frequency_names, *TABLES], found.modes)
    values |= _tables(found.modes)
    values["normal_frequencies"] = frequencies = found.modes.frequencies.tolist()
    for index, name in enumerate(frequency_names):
        values[name] = frequencies[index] if index < len(frequencies) else Missing(tr("a coordinate is cyclic"))
    return values


def _swing_values(system: Typed) -> dict[str, Value]:
    found, coordinates = swing(system), system.equations.coordinate_names
    names = ["period", "turn_time", *(f"{name}_{end}" for name in coordinates for end in ("min", "max"))]
    if isinstance(found, Missing):
        return dict.fromkeys(names, found)
    if not found.turning_points:
        return {**dict.fromkeys(names, Missing(tr("it goes right round"))), "turn_time": found.period or 0.0}
    name, (least, greatest) = coordinates[found.coordinate], found.turning_points
    return {
        **dict.fromkeys(names, Missing(tr("it swings to and fro"))),
        "period": found.period or Missing(tr("it is at rest")),
        f"{name}_min": least,
        f"{name}_max": greatest,
    }


def _conservation_values(system: Typed) -> dict[str, Value]:
    found, equations = symmetry(system), system.equations
    terms = [*equations.momenta[: len(equations.coordinate_names)], equations.hamiltonian]
    *momenta, hamiltonian = without_rounding(system, terms, system.start_point).tolist()
    values: dict[str, Value] = {
        "cyclic": tuple(name for name, cyclic in zip(equations.coordinate_names, found.cyclic, strict=True) if cyclic),
        "hamiltonian_conserved": found.hamiltonian_conserved,
        "constant_hamiltonian": hamiltonian if found.hamiltonian_conserved else NOT_CONSERVED,
        "constant_balance": Missing(tr("H itself is conserved")) if found.hamiltonian_conserved else hamiltonian,
    }
    for name, momentum, is_conserved in zip(equations.coordinate_names, momenta, found.momentum_conserved, strict=True):
        values[f"constant_p_{name}"] = momentum if is_conserved else NOT_CONSERVED
    for column in found.undecided - seen_to_jump(system, found.undecided):
        values[f"constant_{column}"] = MAY_JUMP
        if column == "hamiltonian":
            values["hamiltonian_conserved"] = MAY_JUMP
    return values


def unmet_condition(system: Typed, prediction: UserPrediction) -> Condition | None:
    """The first comparison in a prediction's `when` that is false at the start, if any is."""
    if not prediction.conditions:
        return None
    differences = without_rounding(system, [one.difference for one in prediction.conditions], system.start_point)
    pairs = zip(prediction.conditions, differences.tolist(), strict=True)
    return next((condition for condition, difference in pairs if not condition.holds(difference)), None)


def _user_value(system: Typed, prediction: UserPrediction) -> Value:
    if condition := unmet_condition(system, prediction):
        return Missing(tr("it needs {condition}", condition=condition.text))
    if prediction.term is None:
        return NO_FORMULA
    (number,) = without_rounding(system, [prediction.term], system.start_point).tolist()
    return number if math.isfinite(number) else Missing(tr("the formula has no real value here"))


def predicted_values(from_file: Mapping[str, UserPrediction], system: Typed) -> dict[str, Value]:
    """The value of every formula, the general ones and the file's own, or the reason why it has none."""
    values = _swing_values(system) | _equilibrium_values(system) | _conservation_values(system)
    return values | {name: _user_value(system, prediction) for name, prediction in from_file.items()}


def _never_moves_back(found: Equilibrium | Missing) -> bool:
    """Whether a constrained system rests wherever it is put, so that its equilibrium is merely its start."""
    if isinstance(found, Missing) or not isinstance(found.modes, NormalModes):
        return False
    equations = found.around.system.equations
    return bool(equations.constraints or equations.definition.spins) and not found.modes.frequencies.any()


def about_other_motions(system: Typed) -> set[str]:
    """The formulas that are true of the apparatus, but say nothing about the motion from this start."""
    found, motion = equilibrium(system), swing(system)
    is_unstable = isinstance(found, Equilibrium) and found.is_unstable
    goes_round = isinstance(motion, Swing) and not motion.turning_points
    names = set() if is_unstable else {"growth_rate"}
    if is_unstable or goes_round or ends_at(system) < math.inf or _never_moves_back(found):
        names |= {"equilibrium", *_frequency_names(system)}
    elif isinstance(found, Equilibrium) and isinstance(found.modes, NormalModes) and system.equations.constraints:
        names |= {frequency_name(int(index)) for index in np.flatnonzero(found.modes.frequencies == 0)}
    return names - system.user_predictions.keys()


def relaxation_time(system: Typed) -> float:
    """The time constant (s) of the slowest transient about the equilibrium, or 0 if there is none."""
    found = equilibrium(system)
    if isinstance(found, Equilibrium) and isinstance(found.stability, Stability) and found.stability.slowest_change:
        return 1 / found.stability.slowest_change
    return 0.0


def launches(system: Typed) -> Launches:
    """The initial conditions for rest at the equilibrium, and for each normal mode."""
    found, equations = equilibrium(system), system.equations
    mode_launches = [launch_name(index) for index in range(mode_count(type(system)))]
    if isinstance(found, Missing):
        return dict.fromkeys([EQUILIBRIUM_LAUNCH, *mode_launches], found)

    def initial_conditions(point: PhasePoint) -> dict[str, float]:
        names = [*equations.coordinate_names, *equations.rate_names]
        return dict(zip(names, np.concatenate(point[:2]).tolist(), strict=True))

    starts: Launches = {EQUILIBRIUM_LAUNCH: initial_conditions(found.around.rest)}
    for index, name in enumerate(mode_launches):
        if isinstance(found.modes, Missing):
            starts[name] = found.modes
        elif index >= len(found.modes.frequencies):
            starts[name] = Missing(tr("a coordinate is cyclic, so there are fewer modes"))
        elif found.modes.frequencies[index]:
            starts[name] = initial_conditions(start_of_mode(found.modes, index))
        else:
            starts[name] = Missing(tr("no force restores it"))
    return starts
