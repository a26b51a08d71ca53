"""The formulas that every typed system gets."""

from ...analysis.theory import Formula
from ...symbolic.text.spelling import pretty, tex
from ..dynamics.base import TypedBase
from ..dynamics.symmetry import symmetry

AT_REST = "equilibrium"  # the launch
OF_STABILITY = {"unstable_equilibrium", "growth_rate"}  # a file's own prediction may take one of these names
_WELL = r"U_\text{eff}"


def mode_name(number: int) -> str:
    return f"mode-{number + 1}"


def mode_count(kind: type[TypedBase]) -> int:
    """The most that any values can give."""
    equations = kind.equations
    wholes = [equations.lagrangian, *equations.forces]
    return sum(
        any(whole.depends_on([q]) for whole in wholes) or force.number != 0
        for q, force in zip(equations.scope.coordinates, equations.forces, strict=True)
    )


def swinging(kind: type[TypedBase]) -> str | None:
    """The one coordinate that is not cyclic, with the file's own values."""
    names = kind.equations.names
    kept = [name for name, ignored in zip(names, symmetry(kind()).ignorable, strict=True) if not ignored]
    return names[0] if len(names) == 1 else kept[0] if len(kept) == 1 else None


def _of_the_swing(kind: type[TypedBase]) -> dict[str, Formula]:
    name = swinging(kind)
    x, rate = tex(name or "q"), tex(f"{name or 'q'}_dot")
    integral = rf"\oint \frac{{d{x}}}{{|{rate}|}}, \quad H({x}, {rate}) = E"
    found = {"period": Formula("Exact period", "s", integral, occasional=not name)}
    if name:
        unit = kind.columns[name].unit
        for end, word in (("min", "Least"), ("max", "Greatest")):
            label = f"{word} {pretty(name)}"
            found[f"{name}_{end}"] = Formula(label, unit, f"{_WELL}({x}) = E", pure=True, occasional=True)
        if unit == "rad":
            found["turn_time"] = Formula("Time to go round", "s", integral, occasional=True)
    return found


def _of_the_modes(kind: type[TypedBase]) -> dict[str, Formula]:
    equations, count = kind.equations, mode_count(kind)
    left_out = {"drag": equations.dissipation.number != 0}
    left_out["drive"] = any(force.depends_on([equations.scope.t]) for force in equations.forces)
    without = " or ".join(what for what, present in left_out.items() if present)
    items = tuple((pretty(name), kind.columns[name].unit) for name in equations.names)
    units = {unit for _, unit in items}
    found = {
        "equilibrium": Formula(
            "Stable equilibrium" + ", with no drive" * left_out["drive"],
            items[0][1] if len(units) == 1 else "",
            rf"\frac{{\partial {_WELL}}}{{\partial q}} = 0",
            launches=(AT_REST,),
            items=items,
            pure=len(units) == 1,
        )
    }
    text = r"ω^2 = \frac{U_\text{eff}''}{M}" if len(items) == 1 else r"\det (K + i ω G − ω² M) = 0"
    for number in range(count):
        label = (f"Mode {number + 1}" if count > 1 else "Small oscillations") + f", with no {without}" * bool(without)
        found[f"frequency_{number + 1}"] = Formula(label, "rad/s", text, launches=(mode_name(number),), occasional=True)
    return found | {
        "normal_frequencies": Formula("Normal frequencies", "rad/s", text, most=max(count, 1), has_card=False)
    }


def _of_the_constants(kind: type[TypedBase]) -> dict[str, Formula]:
    equations, energy = kind.equations, kind.columns["hamiltonian"].unit
    found = {"cyclic": Formula("Cyclic coordinates", "", r"\frac{\partial L}{\partial q} = 0")}
    for name in equations.names:
        column, momentum = kind.columns[f"p_{name}"], tex(f"p_{name}")
        text = rf"{momentum} = \frac{{\partial L}}{{\partial {tex(f'{name}_dot')}}}"
        found[f"constant_p_{name}"] = Formula(f"{column.label} holds", column.unit, text, pure=True, occasional=True)
    change = r"\frac{dH}{dt} = −\frac{\partial L}{\partial t}"
    change += r" + \sum Q q̇" * any(force.number != 0 for force in equations.forces)
    change += r" − \sum q̇ \frac{\partial D}{\partial q̇}" * (equations.dissipation.number != 0)
    holding = Formula("The Hamiltonian holds", energy, r"H = \sum p q̇ − L", pure=True, occasional=True)
    return found | {
        "hamiltonian_conserved": Formula("Is the Hamiltonian conserved?", "", change),
        "constant_hamiltonian": holding,
        "constant_balance": holding._replace(label="The balance holds", text=r"H + \text{energy lost} − \text{work}"),
    }


def cards(kind: type[TypedBase]) -> dict[str, Formula]:
    of_the_modes = _of_the_modes(kind)
    unstable = of_the_modes["equilibrium"]._replace(label="Unstable equilibrium", launches=(), occasional=True)
    growth = r"σ = \max \text{Re} \, s, \quad \det (s² M + s C + K) = 0"
    of_stability = {
        "unstable_equilibrium": unstable,
        "growth_rate": Formula("Growth rate of a small disturbance", "1/s", growth, occasional=True),
    }
    return _of_the_swing(kind) | of_the_modes | _of_the_constants(kind) | of_stability
