"""Writes the matrices of a system's small oscillations, and their eigenvectors, for its present values."""

from collections.abc import Callable, Sequence

import numpy as np

from ...analysis.theory import Missing, predictions
from ...model import Array
from ...symbolic.text.dimensions import ANGLE, ENERGY, TIME, Dimension
from ...translation import joined, tr
from ..dynamics.symmetry import symmetry
from ..dynamics.system import Typed
from ..theory.equilibria import equilibrium
from ..theory.normal_modes import NormalModes
from .families import body_groups, coordinate_groups
from .lines import Line, translatable
from .notation import Label, Notation, equals, side_by_side, vector

DIGITS = 4
MAX_ROWS = 5  # a larger matrix shows its first rows, then dots, and then its last row
MAX_WIDE = 4  # the same for modes, and for columns whose entries have their own units
ROUNDING = 1e-12  # a number that is below this share of the others is zero


def _number(value: float) -> str:
    digits, _, power = f"{value + 0.0:.{DIGITS}g}".partition("e")
    return rf"{digits} \times 10^{{{int(power)}}}" if power else digits


def _complex_number(value: complex) -> str:
    real, imaginary = (part if abs(part) > 1e-6 * abs(value) else 0.0 for part in (value.real, value.imag))
    if not imaginary:
        return _number(real)
    size = _number(abs(imaginary))
    text = rf"{'-' if imaginary < 0 else '+'} {'' if size == '1' else size} \mathrm{{i}}"
    return f"{_number(real)} {text}" if real else text.removeprefix("+ ")


def _unit(unit: str) -> str:
    return rf" \; \text{{{unit}}}" if unit else ""


def _shown(count: int, most: int) -> Sequence[int | None]:
    """The rows or the columns that are written, with None for the dots."""
    return range(count) if count <= most else [*range(most - 2), None, count - 1]


def _matrix(rows: int, columns: int, entry: Callable[[int, int], str], most: int) -> str:
    def cell(i: int | None, j: int | None) -> str:
        if i is None:
            return r"\ddots" if j is None else r"\vdots"
        return r"\cdots" if j is None else f"{{{entry(i, j)}}}"

    body = r" \\ ".join(" & ".join(cell(i, j) for j in _shown(columns, most)) for i in _shown(rows, most))
    return body if rows == columns == 1 else rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"


class _Swings:
    """The small oscillations of one system, with the names and the units of their coordinates."""

    def __init__(self, system: Typed, modes: NormalModes) -> None:
        self.modes, definition = modes, system.equations.definition
        self._has_units, notation = definition.has_units, Notation(definition)
        labels = {one.name: Label.of(one) for group in coordinate_groups(definition) for one in group.members}
        self.names = [notation.name(labels[name]) for name in definition.coordinates]
        dimensions = [start.dimension for start in definition.coordinates.values()]
        bodies = {one.name: Label.of(one) for group in body_groups(definition) for one in group.members}
        for name in system.equations.scope.quaternions:  # a free body's coordinates are small turns about the axes
            self.names += [notation.of_body(r"\textrm{turn}", bodies[name], axis) for axis in "xyz"]
            dimensions += [ANGLE] * 3
        self.all_dimensions, self.count = dimensions, len(modes.around.kept)
        self.dimensions = [dimensions[i] for i in modes.around.kept]
        self._is_uniform = len(set(self.dimensions)) == 1
        self.most_rows = MAX_ROWS if self._is_uniform else MAX_WIDE

    def unit(self, dimension: Dimension) -> str:
        if not self._has_units:
            return ""
        return {"J": "N m", "J s": "kg m²/s"}.get(dimension.unit, dimension.unit)

    def matrix(self, letter: str, values: Array, power_of_time: int) -> str:
        """The matrix with its unit after it; or with a unit in each entry, if the coordinates differ in theirs."""
        roots = np.sqrt(abs(self.modes.linear.mass.diagonal())) + 1e-100  # they make all the entries comparable
        weighted = abs(values) / np.outer(roots, roots)
        values = np.where(weighted > ROUNDING * weighted.max(), values, 0.0)

        def unit(i: int, j: int) -> str:
            return _unit(self.unit(ENERGY * TIME**power_of_time / self.dimensions[i] / self.dimensions[j]))

        def entry(i: int, j: int) -> str:
            return _number(values[i, j]) + (unit(i, j) if values[i, j] and not self._is_uniform else "")

        written = _matrix(self.count, self.count, entry, self.most_rows)
        return rf"\mathbf{{{letter}}} = {written}{unit(0, 0) if self._is_uniform else ''}"

    def mode(self, index: int) -> str:
        """A mode's frequency over its shape, whose largest component is 1."""
        shape = self.modes.shapes[:, index]
        shape = shape / shape[(abs(shape) > 0.999 * abs(shape).max()).argmax()]

        def entry(i: int, _: int) -> str:
            has_unit = shape[i] and not self._is_uniform
            return _complex_number(complex(shape[i])) + _unit(self.unit(self.dimensions[i]) if has_unit else "")

        frequency = _number(self.modes.frequencies[index]) + _unit(self.unit(ANGLE / TIME))
        omega, column = (
            f"ω_{{{index + 1}}} = {frequency}",
            f"a_{{{index + 1}}} = {_matrix(self.count, 1, entry, self.most_rows)}",
        )
        return omega if self.count == 1 else rf"\begin{{gathered}} {omega} \\ {column} \end{{gathered}}"


def _swings(system: Typed) -> _Swings | Missing:
    tabulated, found = predictions(system)["mass_matrix"], equilibrium(system)
    if isinstance(tabulated, Missing):
        return tabulated
    if isinstance(found, Missing):
        return found
    if isinstance(found.modes, Missing):
        return found.modes
    return _Swings(system, found.modes) if found.modes.frequencies.any() else Missing(tr("no force restores it"))


def _rest(swings: _Swings) -> list[str]:
    """The displacement ξ, and where it is measured from."""
    around = swings.modes.around
    places = dict(enumerate(around.rest.coordinates.tolist()))
    sizes, velocities = around.system.typical_sizes, around.system.velocities(around.rest)

    def entry(row: int) -> str:
        i = around.kept[row]
        if i in places and velocities[i]:
            return f"δ {swings.names[i]}"
        if i not in places or abs(places[i]) < ROUNDING * sizes[i]:
            return swings.names[i]
        size = _number(abs(places[i])) + _unit(swings.unit(swings.all_dimensions[i]))
        return f"{swings.names[i]} {'-' if places[i] > 0 else '+'} {size}"

    entries = [[r"\ldots" if row is None else entry(row)] for row in _shown(swings.count, MAX_WIDE)]
    return ["ξ", *(vector(entries) if swings.count > 1 else equals(entries[0]))]


def _assumptions(system: Typed, swings: _Swings) -> list[Line]:
    equations, found, sentences = system.equations, symmetry(system), []
    if system.velocities(swings.modes.around.rest).any():
        sentences.append(tr("The swings are about a steady motion."))
    if equations.constraints:
        sentences.append(tr("The other coordinates follow the constraints."))
    if any(found.ignorable):
        sentences.append(tr("Each cyclic coordinate keeps its momentum."))
    if not found.hamiltonian_conserved and any(
        force.number != 0 for force in (equations.dissipation, *equations.generalised_forces)
    ):
        sentences.append(tr("Any drag or drive is left out."))
    return [joined(" ", sentences)] if sentences else []


def matrices(system: Typed) -> list[Line]:
    """The linear equations about the equilibrium."""
    swings = _swings(system)
    if isinstance(swings, Missing):
        return [tr("There are no small swings to show: {reason}.", reason=swings.reason)]
    mass, gyroscopic, stiffness = swings.modes.linear
    turning = r"+ \mathbf{G} \, \dot{ξ}" if gyroscopic.any() else ""
    written = [swings.matrix("M", mass, 2), swings.matrix("K", stiffness, 0)]
    if turning:
        written.insert(1, swings.matrix("G", gyroscopic, 1))
    equation = rf"\mathbf{{M}} \, \ddot{{ξ}} {turning} + \mathbf{{K}} \, ξ = 0"
    lines = [side_by_side([[equation], _rest(swings)]), side_by_side([one] for one in written)]
    return [*translatable(lines), *_assumptions(system, swings)]


def modes(system: Typed) -> list[Line]:
    """The frequency and the shape of each normal mode."""
    swings = _swings(system)
    if isinstance(swings, Missing):
        return [tr("There are no modes to show: {reason}.", reason=swings.reason)]
    turning = r"+ \mathrm{i} ω \mathbf{G}" if swings.modes.linear.gyroscopic.any() else ""
    motion = r"ξ = \text{Re} \, (a \, e^{\mathrm{i} ω t})"
    problem = rf"(\mathbf{{K}} {turning} - ω^2 \mathbf{{M}}) \, a = 0"
    # With G, the solutions that do not oscillate need not have shapes of their own.
    numbers = [index for index, frequency in enumerate(swings.modes.frequencies) if frequency or not turning]
    written = [
        r"\cdots \quad" if k is None else rf"{swings.mode(numbers[k])} \quad" for k in _shown(len(numbers), MAX_WIDE)
    ]
    lines = translatable([side_by_side([[motion], [problem]]), written])
    return (
        lines if len(numbers) == swings.count else [*lines, tr("The other solutions have $ω = 0$, and do not swing.")]
    )
