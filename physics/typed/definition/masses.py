"""Reads the `points` and the `bodies` of a [system] table. Their expressions stay as text."""

from collections.abc import Callable
from typing import NamedTuple

from ...model.doubts import doubt
from ...model.names import choose, listed, shown, spelling
from ...symbolic.entries import Entry
from ...translation import tr, tr_context

AXES = "x", "y", "z"
MAX_TURNS = 6
SOLID_SIZES = {  # the keys that give the size of each solid
    "sphere": ("radius",),
    "shell": ("radius",),
    "ring": ("radius",),
    "cylinder": ("radius", "length"),
    "cone": ("radius", "length"),
    "rod": ("length",),
    "box": ("size",),
}
_SIZE_KEYS = "radius", "length", "size"
SPIN_KEYS = "omega_x", "omega_y", "omega_z"
_BODY_KEYS = "mass", "at", "inertia", "solid", *_SIZE_KEYS, "axis", "turn", *SPIN_KEYS
_SOLID_SYNONYMS = {"ball": "sphere", "hoop": "ring", "disk": "cylinder", "disc": "cylinder", "wheel": "cylinder"}
_POSITION_EXAMPLE = 'at = ["x", 0, "z"], with z up'


class Point(NamedTuple):
    """One line of [system.points]."""

    entry: Entry
    position: list[Entry]  # x, y and z: in the room, or from the centre of its body along that body's axes
    mass: Entry | None
    body: str = ""  # the body in which it is fixed, if any


class Turn(NamedTuple):
    """A right-handed rotation about one of a body's own axes."""

    axis: int  # 0 for x, 1 for y and 2 for z
    angle: Entry


class Body(NamedTuple):
    """One line of [system.bodies]."""

    entry: Entry
    position: list[Entry]  # of the centre of mass
    mass: Entry
    inertia: list[Entry]  # the principal moments, or none if they are the solid's
    solid: str  # a key of SOLID_SIZES, or ""
    sizes: dict[str, list[Entry]]  # one entry for a radius or a length, and three for a box's size
    axis: list[Entry]  # the solid's axis of symmetry, in the body's axes
    turns: list[Turn]
    spin: list[Entry]  # the starting ω of a free body, and none for any other

    @property
    def is_free(self) -> bool:
        """Whether it turns freely, with a quaternion in place of angles."""
        return bool(self.spin)


def _numbers(entry: Entry, values: list[int]) -> list[Entry]:
    """Default values, any mistake in which is marked at this entry."""
    return [entry._replace(value=value) for value in values]


def read_point(entry: Entry, body_named: Callable[[Entry], str]) -> Point:
    fields = entry.fields(["at", "mass", "on"]) if isinstance(entry.value, dict) else {"at": entry}
    body = body_named(fields["on"]) if "on" in fields else ""
    return Point(entry, fields.get("at", entry).items(3, _POSITION_EXAMPLE), fields.get("mass"), body)


def _read_axis(entry: Entry) -> int:
    with entry.place():
        return AXES.index(choose(tr_context("a kind of entry", "axis"), entry.value, AXES))


def _read_turns(entry: Entry) -> list[Turn]:
    example = '[["z", "phi"], ["x", "theta"]]'
    with entry.place():
        if not isinstance(entry.value, list) or not all(isinstance(turn, list) for turn in entry.value):
            raise ValueError(
                tr(
                    '{value} must be "free", or a list of axes with their angles, like {example}',
                    value=shown(entry.value),
                    example=example,
                )
            )
        if len(entry.value) > MAX_TURNS:
            raise ValueError(
                tr(
                    "there are {count} turns, and the limit is {limit}; use fewer",
                    count=len(entry.value),
                    limit=MAX_TURNS,
                )
            )
    pairs = (entry.under(k).items(2, '["z", "phi"]') for k in range(len(entry.value)))
    return [Turn(_read_axis(axis), angle) for axis, angle in pairs]


def _read_solid(entry: Entry, fields: dict[str, Entry]) -> tuple[str, dict[str, list[Entry]]]:
    """The name of a body's solid, and its sizes."""
    solid = ""
    if "solid" in fields:
        with fields["solid"].place():
            typed = fields["solid"].value
            solid = _SOLID_SYNONYMS.get(str(typed).strip().lower()) or choose(
                tr_context("a kind of entry", "solid"), typed, SOLID_SIZES
            )
    needed = SOLID_SIZES.get(solid, ())
    for key in (*_SIZE_KEYS, "axis"):
        if key in fields and not (key in needed or (key == "axis" and solid)):
            with fields[key].place():
                if solid:
                    # Translators: All the fields are words of the file, which stay in English: "a sphere has no size".
                    raise ValueError(
                        tr("a {solid} has no {key}; it takes {keys}", solid=solid, key=key, keys=listed(needed))
                    )
                raise ValueError(tr('{key} belongs to a solid; add one, like solid = "sphere", or remove it', key=key))
    if missing := [key for key in needed if key not in fields]:
        with entry.place():
            # Translators: Both fields are words of the file, which stay in English: "a sphere needs its radius".
            raise ValueError(tr("a {solid} needs its {keys}; add that", solid=solid, keys=listed(missing)))
    return solid, {key: fields[key].items(3, '["a", "b", "c"]') if key == "size" else [fields[key]] for key in needed}


def _read_symmetry_axis(entry: Entry, fields: dict[str, Entry], solid: str) -> list[Entry]:
    """By default a cylinder and a ring stand like wheels, with their axes along y, and any other solid is upright."""
    index = AXES.index("y" if solid in ("cylinder", "ring") else "z")
    if "axis" in fields and solid == "box":
        with fields["axis"].place():
            doubt(tr("the size of a box is along its x, y and z, so an axis has no effect; to tilt it, add a turn"))
    elif "axis" in fields and isinstance(fields["axis"].value, str):
        index = _read_axis(fields["axis"])
    elif "axis" in fields:
        return fields["axis"].items(3, "[0, 1, 0]")
    return _numbers(entry, [int(k == index) for k in range(3)])


def read_body(entry: Entry) -> Body:
    fields = entry.fields(_BODY_KEYS)
    solid, sizes = _read_solid(entry, fields)
    with entry.place():
        if "mass" not in fields:
            raise ValueError(tr('it has no mass; add one, like mass = "m"'))
        if not (solid or "inertia" in fields):
            raise ValueError(
                tr('it has no inertia; add inertia = ["I1", "I2", "I3"], or a solid like solid = "sphere"')
            )

    turn = fields.get("turn", entry._replace(value=[]))
    is_free = isinstance(turn.value, str) and bool(spelling(turn.value, ["free"]))
    for key in SPIN_KEYS:
        if key in fields and not is_free:
            with fields[key].place():
                raise ValueError(
                    tr('{key} is for a body with turn = "free"; give the rates of its angles instead', key=key)
                )
    return Body(
        entry,
        fields["at"].items(3, _POSITION_EXAMPLE) if "at" in fields else _numbers(entry, [0, 0, 0]),
        fields["mass"],
        fields["inertia"].items(3, '["I1", "I2", "I3"]') if "inertia" in fields else [],
        solid,
        sizes,
        _read_symmetry_axis(entry, fields, solid),
        [] if is_free else _read_turns(turn),
        [fields.get(key, entry._replace(value=None)) for key in SPIN_KEYS] if is_free else [],
    )
