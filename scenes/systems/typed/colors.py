"""Chooses the colours of a typed system's points, bodies and trails, so that each can be told from the others."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, cycle

from physics.model.names import choose
from physics.translation import tr
from physics.typed import Typed
from physics.typed.interface import describe
from scenes.declare.defaults import COLORS
from scenes.declare.palette import INKS, legible
from scenes.systems.typed.parts import SOLIDS, Part
from scenes.systems.typed.rigid_bodies import solid_of

# A system with rigid bodies keeps orange and teal for the arrows of ω and L.
_FOR_BODIES = "blue", "pink", "green", "brown", "violet"
_BESIDE_BODIES = "pink", "green", "yellow", "sky", "lime", "brown", "violet"


@lru_cache(maxsize=8)
def chosen_colors(kind: type[Typed]) -> dict[str, str]:
    """The colours that the file's `colours` table gives to masses, columns and predictions, keyed by their names."""
    description, chosen = describe(kind), {}
    names = [*description.points, *kind.columns, *description.predictions]
    table = description.entry("colours").table(tr("name"), lambda key: choose(tr("name"), key, names, kind.spelling))
    for name, entry in table.items():
        with entry.place():
            chosen[name] = choose(tr("colour"), entry.value, INKS)
    return chosen


def _unused_first(choices: Sequence[str], used: Iterable[str]) -> Iterator[str]:
    taken = set(used)
    return chain([color for color in choices if color not in taken], cycle(choices))


def mass_colors(kind: type[Typed], parts: Sequence[Part]) -> dict[str, str]:
    """The colour of each point or rigid body that is drawn. The members of an indexed family share one."""
    description = describe(kind)
    points, drawn = description.points, [*description.particles, *description.bodies] or list(description.points)
    colors = dict(zip(dict.fromkeys(points[name].family for name in description.bodies), cycle(_FOR_BODIES)))
    others = dict.fromkeys(points[name].family for name in drawn if name not in description.bodies)
    colors |= dict(zip(others, _unused_first(_BESIDE_BODIES if colors else COLORS, colors.values()), strict=False))
    own = {part.point: part.color for part in parts if part.color and part.kind in ("ball", *SOLIDS)}
    own = chosen_colors(kind) | own
    return {name: own.get(name) or colors[points[name].family] for name in drawn}


def trail_colors(kind: type[Typed], parts: Sequence[Part], masses: dict[str, str]) -> dict[str, str]:
    """The colour of the trail of each mass, and of each other point.

    A ball or a thin rod has a trail in its own colour. Any other body would hide such a trail, so it gets another.
    """
    description = describe(kind)
    points = description.points
    broad = [name for name, body in description.bodies.items() if solid_of(kind(), body).kind != "rod"]
    apart = [*broad, *(name for name, point in points.items() if point.body and name not in masses)]
    apart += [name for name in points if name not in masses and name not in apart]
    spare = _unused_first(_BESIDE_BODIES, [*masses.values(), *(part.color for part in parts)])
    colors = dict(zip(dict.fromkeys(points[name].family for name in apart), spare, strict=False))
    chosen = {name: color for name, color in chosen_colors(kind).items() if name not in masses}
    found = masses | {name: chosen.get(name) or colors[points[name].family] for name in apart}
    return {name: legible(color) for name, color in found.items()}
