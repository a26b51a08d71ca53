"""Writes each step of a derivation as lines of TeX. Those that only state the problem come from `setting_up.py`."""

from collections.abc import Sequence
from functools import partial as bound

from ...translation import tr
from ..definition import names
from ..equations import Equations
from .chalk import Chalk
from .contact_laws import GAP, SLIP, contact_lines, force_of
from .families import Group, constraint_groups, contact_groups, coordinate_groups
from .legendre import Unsolved
from .lines import Line, translatable
from .notation import Label, added, equals, partial, width
from .outline import equation_steps, euler_steps
from .printing import TOO_LONG
from .setting_up import Statement, constraint_function
from .spot_checks import add_up_to_zero
from .symbols import Expression, derivative
from .sympy_equations import SympyEquations
from .tidying import compact, tidy

MAX_SOLVED = 180  # characters in the velocities that lead up to H; more would push H itself off the board
MAX_NAMED = 3  # the constraints, or forces of contacts, that a general equation lists; more are written as a sum


class Writer:
    """Writes the derivation of one kind of system."""

    def __init__(self, equations: Equations) -> None:
        self._derived = derived = SympyEquations(equations)
        self._definition, self._symbols, self._name = (
            equations.definition,
            derived.symbols,
            derived.symbols.notation.name,
        )
        self._chalk = Chalk(derived.symbols)
        self._statement = Statement(derived, self._chalk)
        self._coordinates = coordinate_groups(equations.definition)

    def _general(self, group: Group) -> Label:
        return Label(group.pattern, ", ".join(self._name(Label(letter)) for letter in group.letters))

    def _applied(self, group: Group, label: Label) -> list[str]:
        """The terms that stand for the forces on a coordinate or a family, other than those from L."""
        derived, q, rate = self._derived, self._name(label), self._name(label.part("{}_dot"))
        velocities = [derived.velocity(member.name) for member in group.members]
        terms = [f"Q_{{{q}}}"] if any(derived.generalised_force(u) != 0 for u in velocities) else []
        if "dissipation" in self._definition.energies:
            terms.append(f"- {partial('D', rate)}")
        return terms + self._of_constraints(velocities, q, rate) + self._of_contacts(velocities, q, rate)

    def _of_constraints(self, velocities: Sequence[Expression], q: str, rate: str) -> list[str]:
        derived, terms = self._derived, []
        names_acting = {name for u in velocities for name in derived.constraint_forces(u)}
        acting = [one for one in derived.equations.constraints if one.name in names_acting]
        plain = {one.pattern for one in constraint_groups(self._definition) if not one.letters}
        if len(acting) <= MAX_NAMED and names_acting <= plain:
            for one in acting:
                function = constraint_function(Label(one.name), one.is_holonomic)
                multiplier = self._name(Label(names.multiplier_name(one.name)))
                terms.append(f"{multiplier} {partial(function, q if one.is_holonomic else rate)}")
            return terms
        sums = {True: rf"\sum λ {partial('f', q)}", False: rf"\sum λ {partial('h', rate)}"}
        return [text for kind, text in sums.items() if any(one.is_holonomic == kind for one in acting)]

    def _of_contacts(self, velocities: Sequence[Expression], q: str, rate: str) -> list[str]:
        acting = list(dict.fromkeys(key for u in velocities for key in self._derived.contact_forces(u)))
        plain = {one.pattern for one in contact_groups(self._definition) if not one.letters}
        if len(acting) <= MAX_NAMED and all(name in plain for name, _ in acting):
            return [
                f"{self._name(Label(f'{name}_{force_of(word)}'))} "
                + partial(self._name(Label(f"{name}_{word}")), q if word == "gap" else rate)
                for name, word in acting
            ]
        sums = {True: rf"\sum N {partial(GAP, q)}", False: rf"\sum F {partial(SLIP, rate)}"}
        return [text for is_gap, text in sums.items() if any((word == "gap") == is_gap for _, word in acting)]

    # Lagrange's equations

    def _momenta(self) -> list[Line]:
        derived, chalk = self._derived, self._chalk

        def general(label: Label) -> list[str]:
            return [self._name(label.part("p_{}")), f"= {partial('L', self._name(label.part('{}_dot')))}"]

        def written(label: Label, _: str, parts: Sequence[Expression]) -> list[Line]:
            return [[*general(label), *equals(chalk.pieces(parts[0]))]]

        def momentum(name: str) -> list[Expression]:
            return [derived.momentum(derived.velocity(name))]

        if not chalk.is_short_enough:
            return [[*general(self._general(group)), f"= {TOO_LONG}"] for group in self._coordinates]
        finish = bound(tidy, self._symbols)
        return [line for group in self._coordinates for line in chalk.for_each(group, momentum, written, finish)]

    def _sides(self, _label: Label, _name: str, parts: Sequence[Expression]) -> list[Line]:
        """An equation for each two of the expressions."""
        pieces = self._chalk.pieces
        return [[*pieces(left), *equals(pieces(right))] for left, right in zip(parts[::2], parts[1::2], strict=True)]

    def _equation(self, group: Group) -> list[Line]:
        """A coordinate's Euler–Lagrange equation, first in general and then worked out."""
        label = self._general(group)
        left = rf"\frac{{d}}{{dt}} {partial('L', self._name(label.part('{}_dot')))} - {partial('L', self._name(label))}"
        general = [left, *equals(added(*self._applied(group, label)))]
        if not self._chalk.is_short_enough:
            return [general, [TOO_LONG]]
        if group.letters:
            return [general, *self._chalk.for_each(group, self._derived.equation, self._sides)]
        inertial, applied = self._derived.equation(group.pattern)
        return [general, *self._sides(label, "", [tidy(self._symbols, inertial), compact(self._symbols, applied)])]

    def _euler_equations(self, group: Group) -> list[Line]:
        derived, first = self._derived, group.members[0].name
        omega, torque = (self._symbols.notation.of_body(rf"\vec{{{letter}}}", self._general(group)) for letter in "ωN")
        if not self._chalk.is_short_enough:
            return [[TOO_LONG]]

        def sides(name: str) -> list[Expression]:
            return [side for equation in derived.euler_equations(name) for side in equation]

        is_in_room, momentum = self._symbols.spins[first].is_in_room, partial("L", omega)
        turning = rf"{'- ' if is_in_room else ''}{omega} \times {momentum}"
        if all(add_up_to_zero((term, {})) for one in group.members for term in derived.turning_term(one.name)):
            turning = ""
        axes = (
            r"\textrm{(the torque), along the room’s axes}"
            if is_in_room
            else r"\textrm{(the torque), along its own axes}"
        )
        general = [*added(rf"\frac{{d}}{{dt}} {momentum}", turning), f"= {torque}", rf"\; {axes}"]
        lines = [general, *self._chalk.for_each(group, sides, self._sides, bound(tidy, self._symbols))]
        written = [tidy(self._symbols, side) for side in sides(first)]
        if any(side.has(*axis) for side in written for axis in self._symbols.spins[first].axes):
            lines.append(
                tr("Here {symbol} is the $x$ component of the body’s first axis, and so on.", symbol="$e_{1x}$")
            )
        return lines

    # Hamilton's equations

    def _legendre(self) -> list[Line]:
        """H from L, or L from H."""
        derived, chalk, is_from_h = self._derived, self._chalk, self._definition.has_momenta
        general = ["L", r"= \sum p \, \dot{q} - H"] if is_from_h else ["H", r"= \sum p \, \dot{q} - L"]
        if not chalk.is_short_enough:
            return [[*general, f"= {TOO_LONG}"]]
        found = derived.transformed
        if is_from_h and found is Unsolved.SINGULAR:
            equations = r"$\dot{q} = \partial H / \partial p$"
            return [
                tr("The equations {equations} do not fix the momenta, so $H$ has no Lagrangian.", equations=equations)
            ]
        if is_from_h and found is Unsolved.UNTIDY:
            return [general, tr("No short formula was found for the momenta, so $L$ is not written in the velocities.")]
        if isinstance(found, Unsolved):
            if found is Unsolved.SINGULAR:
                note = tr("The momenta do not fix the velocities, so $H$ cannot be written in $q$ and $p$ alone.")
            else:
                note = tr("No short formula was found for the velocities, so $H$ is not written in the momenta.")
            return [[*general, *equals(chalk.pieces(derived.energy_function))], note]

        def solved(name: str) -> list[Expression]:
            u = derived.velocity(name)
            return [derivative(found, u if is_from_h else self._symbols.momenta[self._symbols.velocities.index(u)])]

        def written(label: Label, _: str, parts: Sequence[Expression]) -> list[Line]:
            return [[self._name(label.part("p_{}" if is_from_h else "{}_dot")), *equals(chalk.pieces(parts[0]))]]

        lines = [line for group in self._coordinates for line in chalk.for_each(group, solved, written)]
        if sum(width(line) for line in lines if isinstance(line, list)) > MAX_SOLVED and not is_from_h:
            lines = [tr("The velocities are found from the momenta, and are written out with Hamilton’s equations.")]
        lines = [*chalk.joined(lines), [*general, *equals(chalk.pieces(found))]]
        if self._definition.constraints:
            lines.append(
                tr("The transform takes the coordinates as free. The constraints act through their multipliers.")
            )
        return lines

    def _hamiltons_equations_for(self, group: Group) -> list[Line]:
        derived, chalk = self._derived, self._chalk

        def rates(name: str) -> list[Expression]:
            return [part for part in derived.hamiltons_equations(name) if part is not None]

        def written(label: Label, _: str, parts: Sequence[Expression]) -> list[Line]:
            q, p, q_dot, p_dot = (self._name(label.part(part)) for part in ("{}", "p_{}", "{}_dot", "p_{}_dot"))
            first = [q_dot, f"= {partial('H', p)}", *(equals(chalk.pieces(parts[0])) if len(parts) > 1 else [])]
            second = [p_dot, *equals(added(f"- {partial('H', q)}", *self._applied(group, label)))]
            return chalk.joined([first, second + (equals(chalk.pieces(parts[-1])) if parts else [])])

        return chalk.for_each(group, rates, written) if chalk.is_short_enough else written(self._general(group), "", [])

    def _hamiltons_equations(self) -> list[Line]:
        is_from_l = not self._definition.has_momenta and self._chalk.is_short_enough
        if is_from_l and self._derived.transformed is Unsolved.SINGULAR:
            return [tr("There are none in these coordinates, since $H$ cannot be written in $q$ and $p$ alone.")]
        lines = [line for group in self._coordinates for line in self._hamiltons_equations_for(group)]
        if self._definition.constraints:
            lines.append(tr("The multipliers take the values that keep the motion on the constraints."))
        return lines

    def lines(self, step: str) -> list[Line]:
        """The lines of one of the `symbolic_steps`."""
        return translatable(self._lines(step))

    def _lines(self, step: str) -> list[Line]:
        own = {"momenta": self._momenta, "legendre": self._legendre, "hamiltons-equations": self._hamiltons_equations}
        if step in own:
            return own[step]()
        if step == "contacts":
            return contact_lines(self._symbols, self._chalk)
        if group := equation_steps(self._definition).get(step):
            return self._equation(group)
        if group := euler_steps(self._definition).get(step):
            return self._euler_equations(group)
        return self._statement.lines(step)
