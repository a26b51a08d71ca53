"""Writes the steps of a derivation that state the problem: the positions, the energies, the forces and the like."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial as bound

import sympy

from ...symbolic.entries import Entry
from ...symbolic.text import spelling
from ...symbolic.text.grammar import SUBSCRIPT
from ...translation import tr
from ..definition import names
from ..definition.masses import Body, Point
from ..equations import events
from .chalk import Chalk
from .families import body_groups, constraint_groups, coordinate_groups
from .lines import Line
from .notation import Label, added, equals, partial, side_by_side, vector
from .outline import written_definitions
from .symbols import Expression
from .sympy_equations import SympyEquations
from .tidying import compact, tidy


def constraint_function(constraint: Label, is_holonomic: bool) -> str:
    """The symbol for a constraint's left side less its right: f if it is on the positions, and h if on the rates."""
    return f"{'f' if is_holonomic else 'h'}_{{{constraint.words}}}"


class Statement:
    """Writes what the file of one kind of system says."""

    def __init__(self, derived: SympyEquations, chalk: Chalk) -> None:
        self._derived, self._chalk, self._symbols = derived, chalk, derived.symbols
        self._equations, self._definition = derived.equations, derived.equations.definition
        self._notation = derived.symbols.notation

    def _uses_formulas(self, *entries: Entry) -> bool:
        """Whether some expressions read differently when they are written in the coordinates."""
        scope = self._equations.scope
        return any(scope.is_formula(node.name) for entry in entries for node in scope.parse(entry).names())

    # Points and bodies

    def positions(self) -> list[Line]:
        definition, notation = self._definition, self._notation
        lines: list[Line] = [notation.indices()] if definition.indexing.entries else []
        lines += self._chalk.definitions(written_definitions(definition))
        owners = sorted(definition.owners.items(), key=lambda item: isinstance(item[1], Point) and bool(item[1].body))
        for name, label in notation.as_declared((name, one.entry) for name, one in owners).items():
            owner, symbol = definition.owners[name], rf"\vec{{r}}_{{{label.words}}}"
            if isinstance(owner, Body) or not owner.body:
                lines.append([symbol, *notation.typed_vector(owner.position)])
                continue
            on = owner.entry.fields(["at", "mass", "on"])["on"]
            body = notation.label(owner.body, on._replace(keys=("bodies", on.value)))
            offsets = [
                notation.factor(entry, is_first=True) + r" \, " + notation.of_body(r"\vec{e}", body, k)
                for k, entry in zip("123", owner.position, strict=True)
                if entry.text().strip() not in ("0", "0.0")
            ]
            lines.append([symbol, *equals(added(rf"\vec{{r}}_{{{body.words}}}", *offsets))])
        if any(point.body for point in definition.points.values()):
            lines.append(
                tr(
                    "A body’s {r} is its centre of mass, and the {e} are its own axes.",
                    r=r"$\vec{r}$",
                    e=r"$\vec{e}_k$",
                )
            )
        elif definition.bodies:
            lines.append(tr("A body’s {r} is its centre of mass.", r=r"$\vec{r}$"))
        return lines

    def _turns(self, label: Label, body: Body) -> Line:
        if body.is_free:
            omega, axis = (
                self._notation.of_body(rf"\vec{{{letter}}}", label, k) for letter, k in (("ω", ""), ("e", "k"))
            )
            name, law = f"${label.words}$", rf"$d{axis}/dt = {omega} \times {axis}$"
            return tr("{body} turns freely, so each of its axes obeys {law}.", body=name, law=law)
        turns = [rf"R_{'xyz'[turn.axis]}({' '.join(self._notation.typed(turn.angle))})" for turn in body.turns]
        return [rf"\textrm{{attitude of }} {label.words}", *equals(turns)]

    def _spin(self, name: str) -> list[Expression]:
        """A body's ω along its own axes, its moments of inertia about them, and the energy of its rotation."""
        body, convert = self._equations.masses.bodies[name], self._symbols.convert
        typed, tidied = self._definition.bodies[name], bound(tidy, self._symbols)
        omega = [tidied(convert(part)) for part in self._equations.scope.vector(names.own_spin_names(name))]
        moments, axis = list(map(convert, body.moments)), [component.number for component in body.axis]
        if self._has_moments_along_axes(name) and not typed.inertia and axis[2] == 0:
            moments = [moments[2 if component else 0] for component in axis]
        moments = list(map(tidied, moments))
        if typed.is_free or not self._has_moments_along_axes(name):
            return [*(omega if typed.turns else [sympy.S.Zero] * 3), *moments, tidied(convert(body.spin_energy))]
        # The squares about axes that have the same moment are added up, which gives the top's familiar T.
        squares = {
            moment: [part**2 for one, part in zip(moments, omega, strict=True) if one == moment] for moment in moments
        }
        energy = [
            moment * (tidied(sum(parts)) if len(parts) > 1 else parts[0]) / 2 for moment, parts in squares.items()
        ]
        return [*omega, *moments, sympy.Add(*energy)]

    def _has_moments_along_axes(self, name: str) -> bool:
        """Whether a body's own axes are principal ones, which they are not for a solid whose axis is tilted."""
        typed, body = self._definition.bodies[name], self._equations.masses.bodies[name]
        is_along_one = [component.number for component in body.axis].count(0) == 2
        return bool(typed.inertia) or typed.solid == "box" or is_along_one or len(set(body.moments)) == 1

    def _spin_lines(self, label: Label, name: str, parts: Sequence[Expression]) -> list[Line]:
        of_body, pieces = self._notation.of_body, [self._chalk.pieces(part) for part in parts]
        omega, inertia = of_body(r"\vec{ω}", label), of_body(r"\mathbf{I}", label)
        lines: list[Line] = []
        if self._definition.bodies[name].turns:
            lines.append([omega, *vector(pieces[:3]), r"\quad \textrm{along its own axes}"])
        if self._definition.energies.keys() & {"kinetic", "lagrangian", "hamiltonian"}:
            return lines  # the file's own energy is used, and not the body's
        if self._has_moments_along_axes(name):
            lines.append([inertia, *vector(pieces[3:6], r"= \text{diag}")])
        else:
            across, along = (
                [of_body("I", label, sign), *equals(pieces[k])] for sign, k in ((r"\perp", 3), (r"\parallel", 5))
            )
            lines.append(side_by_side([across, along]))
        energy = of_body("T", label, r"\text{rot}")
        return [*lines, [energy, rf"= \frac{{1}}{{2}} {omega} \cdot {inertia} \, {omega}", *equals(pieces[6])]]

    def rotation(self) -> list[Line]:
        bodies, lines = self._definition.bodies, list[Line]()
        turning = {name: body for name, body in bodies.items() if body.turns or body.is_free}
        labels = self._notation.as_declared((name, body.entry) for name, body in turning.items())
        for group in body_groups(self._definition):
            own = [member.name for member in group.members if member.name in labels]
            if own:
                lines += [self._turns(labels[name], bodies[name]) for name in own]
                lines += self._chalk.for_each(group, self._spin, self._spin_lines, lambda part: part)
        return lines

    # Variables and events

    def variables(self) -> list[Line]:
        definition, notation, lines = self._definition, self._notation, list[Line]()
        for name, label in notation.as_declared(
            (name, one.entry) for name, one in definition.variables.items()
        ).items():
            change = notation.typed(definition.changes[name]) if name in definition.changes else ["0"]
            lines.append([rf"\frac{{d}}{{dt}} \, {notation.name(label)}", *equals(change)])
        if not definition.has_momenta and self._equations.lagrangian.depends_on(self._equations.scope.variables):
            lines.append(tr("A variable is held fixed in the partial derivatives of $L$, but changes in $d/dt$."))
        return lines

    def _event(self, label: Label, entry: Entry) -> Line:
        notation = self._notation
        fields = entry.fields(events.KEYS) if isinstance(entry.value, dict) else {"when": entry}
        if "when" in fields:
            cause = [r"\textrm{when} \;", *notation.condition(fields["when"])]
        else:
            cause = [r"\textrm{every} \;", *notation.typed(fields["every"])]
        results = [
            [*notation.typed(Entry(key)), r"\to", "{", *notation.typed(Entry(value)), "}"]
            for key, value in (fields["set"].value.items() if "set" in fields else ())
        ]
        if "stop" in fields and fields["stop"].flag():
            results.append([r"\textrm{the motion ends}"])
        cause[-1] += r", \quad"
        return [rf"{label.words} \text{{:}} \quad", *cause, *side_by_side(results or [[r"\textrm{it is counted}"]])]

    def events(self) -> list[Line]:
        entries = self._definition.events
        return [
            self._event(label, entries[name]) for name, label in self._notation.as_declared(entries.items()).items()
        ]

    # Energies

    def _energy(self, key: str, letter: str, general_form: Iterable[str] = (), weight: str = "") -> list[Line]:
        """An energy as it was typed or in its general form, and then in the coordinates if that is different.

        `weight` is the sign with which it includes the potential of gravity, if it does.
        """
        entry, terms = self._definition.energies.get(key), added(*general_form) if general_form else []
        if entry:
            terms = self._notation.typed(entry)
        has_weight = bool(weight) and "gravity" in self._definition.table and bool(entry or not terms)
        if has_weight:
            of_gravity = rf"\sum m \, {self._notation.factor(self._definition.entry('gravity'))} \, z"
            terms = [*terms, f"{{}} {weight} {of_gravity}"] if terms else [of_gravity]
        line = [letter, *(equals(terms) if terms else [])]
        if entry and not has_weight and not self._uses_formulas(entry):
            return [line]
        return [line + equals(self._chalk.worked_out(lambda: getattr(self._derived, key)))]

    def kinetic(self) -> list[Line]:
        if "lagrangian" in self._definition.energies:
            return self._energy("kinetic", "T", ["L", "V"])
        turns = any(body.turns or body.is_free for body in self._definition.bodies.values())
        return self._energy("kinetic", "T", [r"\sum \frac{1}{2} m v^2", r"\sum T_{\text{rot}}" if turns else ""])

    def potential(self) -> list[Line]:
        is_from_lagrangian = "lagrangian" in self._definition.energies
        return self._energy("potential", "V", [r"-L(\dot{q} = 0)"] if is_from_lagrangian else [], "+")

    def lagrangian(self) -> list[Line]:
        return self._energy("lagrangian", "L", ["T", "- V"], "-")

    def hamiltonian(self) -> list[Line]:
        return self._energy("hamiltonian", "H", weight="+")

    # Forces

    def _generalised_forces(self) -> list[Line]:
        """The Q that the forces and the torques come to, by their virtual work."""
        definition, derived = self._definition, self._derived
        general = added(
            r"Q_q^{\textrm{given}}" if definition.forces else "",
            r"\sum \vec{F} \cdot " + partial(r"\vec{r}", "q") if definition.cartesian_forces else "",
            r"\sum \vec{τ} \cdot " + partial(r"\vec{ω}", r"\dot{q}") if derived.equations.torques else "",
        )

        def force(name: str) -> list[Expression]:
            return [derived.generalised_force(derived.velocity(name))]

        def written(label: Label, _: str, parts: Sequence[Expression]) -> list[Line]:
            return [[f"Q_{{{self._notation.name(label)}}}", *equals(self._chalk.pieces(parts[0]))]]

        lines: list[Line] = []
        for group in coordinate_groups(definition):
            if any(force(member.name) != [0] for member in group.members):
                lines += self._chalk.for_each(group, force, written)
        return [["Q_q", *equals(general)], *lines] if lines else []

    def forces(self) -> list[Line]:
        definition, notation, lines = self._definition, self._notation, list[Line]()
        for letter, loads in (("F", definition.cartesian_forces), ("τ", definition.torques)):
            for name, label in notation.as_declared((name, parts[0]) for name, parts in loads.items()).items():
                lines.append([rf"\vec{{{letter}}}_{{{label.words}}}", *notation.typed_vector(loads[name])])
        for body, point in definition.points_of_action.items():
            on, at = (rf"_{{\text{{{name.replace('_', ' ')}}}}}" for name in (body, point))
            given = r"\vec{τ}^{\textrm{given}} + " if body in definition.torques else ""
            lines.append(
                [rf"\vec{{τ}}{on}", *equals([rf"{given}(\vec{{r}}{at} - \vec{{r}}{on}) \times \vec{{F}}{on}"])]
            )
        mark = r"^{\textrm{given}}" if lines else ""
        for name, label in notation.as_declared(definition.forces.items()).items():
            lines.append([f"Q_{{{notation.name(label)}}}{mark}", *equals(notation.typed(definition.forces[name]))])
        if mark and self._chalk.is_short_enough:
            lines += self._generalised_forces()
        if "dissipation" in definition.energies:
            lines.append(["D", *equals(notation.typed(definition.energies["dissipation"]))])
        return lines

    def constraints(self) -> list[Line]:
        notation, lines = self._notation, list[Line]()
        by_name = {one.name: one for one in self._equations.constraints}
        labels = notation.as_declared((name, one.entry) for name, one in by_name.items())

        def difference(name: str) -> list[Expression]:
            return [self._symbols.convert(by_name[name].difference)]

        def in_coordinates(label: Label, name: str, parts: Sequence[Expression]) -> list[Line]:
            return [[constraint_function(label, by_name[name].is_holonomic), *equals(self._chalk.pieces(parts[0]))]]

        for group in constraint_groups(self._definition):
            own = [by_name[member.name] for member in group.members if member.name in labels]
            for one in own:
                label, (left, right) = labels[one.name], one.sides
                multiplier = notation.name(label.part(names.multiplier_name("{}")))
                function = [
                    constraint_function(label, one.is_holonomic),
                    *equals(notation.typed(left)),
                    *notation.subtracted(right),
                ]
                if not group.letters and self._has_hidden_coordinates(left, right):
                    function += equals(self._chalk.pieces(compact(self._symbols, *difference(one.name))))
                lines.append([*function, r"= 0, \quad", rf"\textrm{{with multiplier }} {multiplier}"])
            if group.letters and any(self._has_hidden_coordinates(*one.sides) for one in own):
                lines += self._chalk.for_each(group, difference, in_coordinates)
        kinds = {one.is_holonomic for one in by_name.values()}
        if True in kinds:
            force = r"$λ \, \partial f / \partial q$"
            lines.append(tr("A constraint $f = 0$ exerts the generalised force {force}.", force=force))
        if False in kinds:
            force, energy = r"$λ \, \partial h / \partial \dot{q}$", "$H$" if self._definition.has_momenta else "$L$"
            lines.append(
                tr(
                    "A constraint $h = 0$ on the rates exerts {force}. It is never put into {energy}.",
                    force=force,
                    energy=energy,
                )
            )
        return lines

    def _has_hidden_coordinates(self, *sides: Entry) -> bool:
        """Whether a constraint is typed with a definition or a point, other than the end of a family."""
        scope, patterns = self._equations.scope, {group.pattern for group in coordinate_groups(self._definition)}
        typed = [spelling.split_rate(node.name)[0] for side in sides for node in self._definition.parse(side).names()]
        is_end = [name in patterns for name in typed if SUBSCRIPT in name or scope.is_formula(name)]
        return self._chalk.is_short_enough and self._uses_formulas(*sides) and not all(is_end)

    def lines(self, step: str) -> list[Line]:
        """The lines of a step, which has the name of the method that writes it."""
        write: Callable[[], list[Line]] = getattr(self, step)
        return write()
