"""Describes a typed system's picture in words, for a file that gives no description of its own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from physics.model.names import listed
from physics.symbolic.text.spelling import point_name, pretty
from physics.translation import joined, tr
from physics.typed.interface import Description
from scenes.declare import Quantity
from scenes.systems.typed.parts import Part

MOST_NAMES = 6
# Translators: Each of these lists the parts of one kind in a picture. {names} are the names that the user gave them.
PARTS = {
    "rod": tr("Rods: {names}."),
    "string": tr("Strings: {names}."),
    "spring": tr("Springs: {names}."),
    "pulley": tr("Pulleys: {names}."),
    "support": tr("Fixed supports: {names}."),
    "wall": tr("Walls and floors: {names}."),
    "slope": tr("Slopes: {names}."),
    **dict.fromkeys(("curve", "track"), tr("Curves and tracks: {names}.")),
    "surface": tr("Surfaces: {names}."),
    "field": tr("Field lines: {names}."),
    **dict.fromkeys(("ball", "box", "wheel", "cylinder", "cone", "sphere"), tr("Solids: {names}.")),
}


def _some(names: Iterable[str]) -> str:
    """A list in words. The middle of a long one, such as the beads of a chain, is left out."""
    every = list(dict.fromkeys(names))
    return listed(every) if len(every) <= MOST_NAMES else joined(", ", (*every[: MOST_NAMES - 1], "…", every[-1]))


def apparatus_words(description: Description, parts: Sequence[Part], columns: Mapping[str, Quantity]) -> str:
    """List the masses, the drawn parts and the coordinates. Arrows and marks are described with their layers."""
    sentences = []
    if masses := [*description.particles, *description.bodies]:
        sentences.append(tr("Masses: {names}.", names=_some(map(point_name, masses))))
    elif not (description.points or parts):
        sentences.append(tr("The picture is a chart of the coordinates, and shows no apparatus."))
    names = defaultdict(list)
    for part in parts:
        is_a_mass = part.point in masses and "to" not in part.expressions
        if part.kind in PARTS and not is_a_mass:
            names[PARTS[part.kind]].append(part.label or pretty(part.name))
    sentences += [sentence.format(names=_some(own)) for sentence, own in names.items()]
    if coordinates := [columns[name].words or pretty(name) for name in description.coordinates]:
        sentences.append(tr("Coordinates: {names}.", names=_some(coordinates)))
    return joined(" ", sentences)
