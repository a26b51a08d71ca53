"""Declares the formulas that every typed system gets: the name, label, unit and TeX of each."""

from ...analysis.theory import Formula
from ...symbolic.text.spelling import pretty, rate_of, tex
from ...translation import tr
from ..dynamics.base import TypedBase
from ..dynamics.symmetry import symmetry
from ..tex_words import with_words

EQUILIBRIUM_LAUNCH = "equilibrium"
TABLES = {  # the label of each result that only `predict` and the derivation give
    "mode_shapes": tr("Shapes of the modes"),
    "mode_phases": tr("Phases within the modes"),
    "matrix_coordinates": tr("Coordinates of the matrices"),
    "mass_matrix": tr("Mass matrix"),
    "gyroscopic_matrix": tr("Gyroscopic matrix"),
    "stiffness_matrix": tr("Stiffness matrix"),
}
YIELDING_FORMULAS = {"unstable_equilibrium", "growth_rate", *TABLES}  # a file's own prediction may take such a name
_EFFECTIVE_POTENTIAL = r"U_\text{eff}"

# The labels of a frequency, keyed by whether the system has drag and whether it has a drive. It leaves both out.
_ONLY_MODE_LABELS = {
    (False, False): tr("Small oscillations"),
    (True, False): tr("Small oscillations, with no drag"),
    (False, True): tr("Small oscillations, with no drive"),
    (True, True): tr("Small oscillations, with no drag or drive"),
}
_MODE_LABELS = {
    (False, False): tr("Mode {number}"),
    (True, False): tr("Mode {number}, with no drag"),
    (False, True): tr("Mode {number}, with no drive"),
    (True, True): tr("Mode {number}, with no drag or drive"),
}


def launch_name(index: int) -> str:
    """The name of the launch that starts a normal mode. The index counts from 0."""
    return f"mode-{index + 1}"


def frequency_name(index: int) -> str:
    """The name of the formula for a normal mode's frequency. The index counts from 0."""
    return f"frequency_{index + 1}"


def mode_count(kind: type[TypedBase]) -> int:
    """The greatest number of normal modes that any values of the parameters can give."""
    equations = kind.equations
    if equations.constraints or equations.definition.spins:
        return len(equations.rate_names) - (kind().geometry.rank if equations.constraints else 0)
    terms = [equations.lagrangian, *equations.generalised_forces]
    return sum(
        any(term.depends_on([q]) for term in terms) or force.number != 0
        for q, force in zip(equations.scope.coordinates, equations.generalised_forces, strict=True)
    )


def _swinging_coordinate(kind: type[TypedBase]) -> str | None:
    """The only coordinate, or the only one that is not ignorable with the file's own values; or None."""
    names = kind.equations.coordinate_names
    if kind.equations.constraints or kind.equations.definition.spins:
        return None
    if len(names) > 1:
        names = [name for name, is_ignorable in zip(names, symmetry(kind()).ignorable, strict=True) if not is_ignorable]
    return names[0] if len(names) == 1 else None


def _swing_formulas(kind: type[TypedBase]) -> dict[str, Formula]:
    name = _swinging_coordinate(kind)
    q, q_dot = tex(name or "q"), tex(rate_of(name or "q"))
    integral = rf"\oint \frac{{d{q}}}{{|{q_dot}|}}, \quad H({q}, {q_dot}) = E"
    formulas = {"period": Formula(tr("Exact period"), "s", integral, occasional=not name)}
    if name:
        unit, condition = kind.columns[name].unit, f"{_EFFECTIVE_POTENTIAL}({q}) = E"
        formulas[f"{name}_min"] = Formula(
            tr("Least {name}", name=pretty(name)), unit, condition, dimensionless=True, occasional=True
        )
        formulas[f"{name}_max"] = Formula(
            tr("Greatest {name}", name=pretty(name)), unit, condition, dimensionless=True, occasional=True
        )
        if kind.equations.definition.coordinates[name].dimension.is_angle:
            formulas["turn_time"] = Formula(tr("Time to go round"), "s", integral, occasional=True)
    return formulas


def _mode_formulas(kind: type[TypedBase]) -> dict[str, Formula]:
    equations, count = kind.equations, mode_count(kind)
    has_drag = equations.dissipation.number != 0
    has_drive = any(force.depends_on([equations.scope.t]) for force in equations.generalised_forces)
    has_drive |= bool(equations.events.with_jumps)
    items = tuple((pretty(name), kind.columns[name].unit) for name in equations.coordinate_names)
    units = [unit for _, unit in items]
    has_one_unit = len(set(units)) == 1
    formulas = {
        "equilibrium": Formula(
            tr("Stable equilibrium, with no drive") if has_drive else tr("Stable equilibrium"),
            units[0] if has_one_unit else "",
            rf"\frac{{\partial {_EFFECTIVE_POTENTIAL}}}{{\partial q}} = 0",
            launches=(EQUILIBRIUM_LAUNCH,),
            items=items,
            dimensionless=has_one_unit,
        )
    }
    text = r"ω^2 = \frac{U_\text{eff}''}{M}" if len(items) == 1 else r"\det (K + i ω G − ω² M) = 0"
    labels = _MODE_LABELS if count > 1 else _ONLY_MODE_LABELS
    for index in range(count):
        label = labels[has_drag, has_drive].format(number=index + 1)
        formulas[frequency_name(index)] = Formula(label, "rad/s", text, launches=(launch_name(index),), occasional=True)
    formulas["normal_frequencies"] = Formula(
        tr("Normal frequencies"), "rad/s", text, max_items=max(count, 1), has_card=False
    )
    formulas |= {name: Formula(label, "", text, has_card=False, is_table=True) for name, label in TABLES.items()}
    return formulas


def _change_of_hamiltonian(kind: type[TypedBase]) -> str:
    """The law for dH/dt as TeX, with the terms that this system has. A card has room for two terms on a line."""
    equations = kind.equations
    is_present = {
        r"\frac{dH}{dt} = −\frac{\partial L}{\partial t}": True,
        r"+ \sum Q q̇": any(force.number != 0 for force in equations.generalised_forces),
        r"− \sum q̇ \frac{\partial D}{\partial q̇}": equations.dissipation.number != 0,
        r"+ P_{\textrm{constraints}}": any(constraint.at_rest.number != 0 for constraint in equations.constraints),
        r"+ P_{\textrm{contacts}}": bool(equations.contacts),
        r"+ \textrm{jumps at events}": bool(equations.events.with_jumps),
    }
    terms = [term for term, counts in is_present.items() if counts]
    lines = [" ".join(terms[first : first + 2]) for first in range(0, len(terms), 2)]
    if len(lines) == 1:
        return lines[0]
    return r"\begin{array}{c}" + r" \\ ".join(rf"\displaystyle {line}" for line in lines) + r"\end{array}"


def _conservation_formulas(kind: type[TypedBase]) -> dict[str, Formula]:
    equations = kind.equations
    formulas = {"cyclic": Formula(tr("Cyclic coordinates"), "", r"\frac{\partial L}{\partial q} = 0")}
    for name in equations.coordinate_names:
        text = rf"{tex(f'p_{name}')} = \frac{{\partial L}}{{\partial {tex(rate_of(name))}}}"
        # Translators: "Holds" means "stays constant", here and in the next labels.
        label, unit = tr("Momentum of {name} holds", name=pretty(name)), kind.columns[f"p_{name}"].unit
        formulas[f"constant_p_{name}"] = Formula(label, unit, text, dimensionless=True, occasional=True)
    unit, balance = kind.columns["hamiltonian"].unit, with_words(r"H + \textrm{energy lost} − \textrm{work}")
    return formulas | {
        "hamiltonian_conserved": Formula(
            tr("Is the Hamiltonian conserved?"), "", with_words(_change_of_hamiltonian(kind))
        ),
        "constant_hamiltonian": Formula(
            tr("The Hamiltonian holds"), unit, r"H = \sum p q̇ − L", dimensionless=True, occasional=True
        ),
        "constant_balance": Formula(tr("The balance holds"), unit, balance, dimensionless=True, occasional=True),
    }


def _stability_formulas(equilibrium: Formula) -> dict[str, Formula]:
    growth = r"σ = \max \text{Re} \, s, \quad \det (s² M + s C + K) = 0"
    return {
        "unstable_equilibrium": equilibrium._replace(label=tr("Unstable equilibrium"), launches=(), occasional=True),
        "growth_rate": Formula(tr("Growth rate of a small disturbance"), "1/s", growth, occasional=True),
    }


def general_formulas(kind: type[TypedBase]) -> dict[str, Formula]:
    """All the formulas that need nothing from the file but its equations, in the order of the Theory tab."""
    of_modes = _mode_formulas(kind)
    return (
        _swing_formulas(kind) | of_modes | _conservation_formulas(kind) | _stability_formulas(of_modes["equilibrium"])
    )
