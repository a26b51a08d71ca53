"""Lists the steps of a derivation. It is called whenever a scene opens, so it derives nothing."""

from ...symbolic.text.spelling import pretty, split_rate
from ...translation import tr, tr_context
from ..definition.system_table import Definition
from ..definition.text_searches import words_in
from ..equations import Equations
from .families import Group, body_groups, coordinate_groups

# These steps give numbers for the present values of the parameters, so they are written without SymPy.
NUMERICAL_STEPS = {"small-swings": tr("Small swings"), "normal-modes": tr("Normal modes")}
_NOT_ON_THE_BOARD = "define", "draw", "plots", "predictions", "presets", "show"  # keys of [system]


def equation_steps(definition: Definition) -> dict[str, Group]:
    """The coordinate or the family whose Euler–Lagrange equation each step gives, keyed by the step's name."""
    found: dict[str, Group] = {}
    for group in sorted(coordinate_groups(definition), key=lambda group: len(group.letters)):
        name = f"{group.stem}-equation"  # a plain x has the first claim to the name, before a family x[i]
        found[f"{group.stem}-{'-'.join(group.letters)}-equation" if name in found else name] = group
    order = list(definition.coordinates)
    return dict(sorted(found.items(), key=lambda step: order.index(step[1].members[0].name)))


def euler_steps(definition: Definition) -> dict[str, Group]:
    """The free body, or the family of them, whose Euler's equations each step gives."""
    groups = body_groups(definition, only_free=True)
    return {"-".join([group.stem, *group.letters, "euler-equation"]): group for group in groups}


def _is_among(name: str, words: set[str]) -> bool:
    """Whether a definition or its rate is mentioned. A member of a family, such as d3, may be mentioned as d[j]."""
    return not {name, name.rstrip("0123456789_")}.isdisjoint(split_rate(word)[0] for word in words)


def written_definitions(definition: Definition) -> list[str]:
    """The definitions that go on the board: the columns, and any other that these or the mechanics use."""
    words = words_in([value for key, value in definition.table.items() if key not in _NOT_ON_THE_BOARD])
    written, new = set[str](), set(definition.definition_columns)
    while True:
        words |= words_in([definition.definitions[name].value for name in new])
        written |= new
        new = {name for name in definition.definitions.keys() - written if _is_among(name, words)}
        if not new:
            return [name for name in definition.definitions if name in written]


def _ingredients(definition: Definition) -> dict[str, str]:
    """The steps that set the problem up."""
    titles = {}
    if definition.owners:
        titles["positions"] = tr("Positions")
    elif written_definitions(definition) or definition.indexing.entries:
        titles["positions"] = tr("Definitions")
    if any(body.turns or body.is_free for body in definition.bodies.values()):
        titles["rotation"] = tr_context("a step of a derivation", "Rotation")
    if definition.variables:
        titles["variables"] = tr("Variables")
    if definition.has_momenta:
        titles["hamiltonian"] = tr("Hamiltonian")
    else:
        titles |= {"kinetic": tr("Kinetic energy"), "potential": tr("Potential energy"), "lagrangian": tr("Lagrangian")}
    if definition.forces or definition.cartesian_forces or definition.torques or "dissipation" in definition.energies:
        titles["forces"] = tr("Other forces")
    if definition.constraints:
        titles["constraints"] = tr("Constraints")
    if definition.contacts:
        titles["contacts"] = tr("Contacts")
    if definition.events:
        titles["events"] = tr("Events")
    return titles


def _equations_of_motion(definition: Definition) -> dict[str, str]:
    titles = {}
    for step, group in equation_steps(definition).items():
        if group.letters:
            titles[step] = tr("Euler–Lagrange equation for each {name}", name=pretty(group.stem))
        else:
            titles[step] = tr("Euler–Lagrange equation for {name}", name=pretty(group.stem))
    for step, group in euler_steps(definition).items():
        if group.letters:
            titles[step] = tr("Euler’s equations for each {name}", name=pretty(group.stem))
        else:
            titles[step] = tr("Euler’s equations for {name}", name=pretty(group.stem))
    return titles


def steps(equations: Equations) -> dict[str, str]:
    """The title of each derivation step, keyed by the step's name."""
    definition = equations.definition
    titles = _ingredients(definition)
    legendre, hamilton = {"legendre": tr("Legendre transform")}, {"hamiltons-equations": tr("Hamilton’s equations")}
    numerical = {} if definition.contacts else NUMERICAL_STEPS
    if definition.has_momenta:
        return titles | hamilton | legendre | numerical
    if definition.coordinates:
        titles["momenta"] = tr_context("the plural of momentum", "Momenta")
    # A free body has no angles, and so no canonical momenta.
    further = numerical if definition.spins else legendre | hamilton | numerical
    return titles | _equations_of_motion(definition) | further


def symbolic_steps(equations: Equations) -> list[str]:
    """The steps that SymPy writes. Those that may take long come last, so that they hold up no others."""
    names = [step for step in steps(equations) if step not in NUMERICAL_STEPS]
    slow = ("legendre",) if equations.definition.has_momenta else ("legendre", "hamiltons-equations")
    return sorted(names, key=lambda step: step in slow)
