"""Reads a typed system's `draw` table, each line of which is one part of the drawing."""

from typing import NamedTuple

from physics.model.names import choose, shown, spelling
from physics.symbolic.entries import Entry
from physics.typed.interface import ANGLE, LENGTH, Description, Dimension, Expression, Ranges
from scenes.declare.palette import INKS

MAX_PARTS = 400
LINKS = "rod", "string", "spring"  # the kinds of part that join two points
SOLIDS = "box", "wheel", "cylinder", "cone", "sphere"
_ORIENTATION = "axis", "angle", "euler"
OPTIONS = {  # the keys that each kind of part takes, besides its colour and its label
    **dict.fromkeys((*LINKS, "ball"), ("radius",)),
    "box": ("size", *_ORIENTATION),
    **dict.fromkeys(("wheel", "cylinder", "cone"), ("radius", "length", *_ORIENTATION)),
    "sphere": ("radius", *_ORIENTATION),
    "arrow": ("vector",),
    "curve": ("over", "radius"),
    "surface": ("over",),
    "support": (),
}
_SCALAR_OPTIONS = {"radius": LENGTH, "length": LENGTH, "angle": ANGLE}
_VECTOR_OPTIONS = {"size": LENGTH, "axis": None, "euler": ANGLE, "vector": None}  # None allows any dimension
_CURVE_EXAMPLE, _SURFACE_EXAMPLE = '{ u = [0, "2 pi"] }', '{ u = [0, "R"], v = [0, "2 pi"] }'
_REQUIRED = {  # the key that a kind of part cannot do without, and an example of its value
    "arrow": ("vector", '["x_dot", 0, "z_dot"]'),
    "curve": ("over", _CURVE_EXAMPLE),
    "surface": ("over", _SURFACE_EXAMPLE),
}
_SYNONYMS = {"color": "colour", "disk": "wheel", "disc": "wheel"}


class Part(NamedTuple):
    """One line of the `draw` table."""

    name: str
    kind: str  # a key of OPTIONS
    expressions: dict[str, list[Expression]]  # for "at", "to" and the options: one for a number, three for a vector
    color: str  # empty for the usual colour of its kind
    label: str
    point: str  # the name of the point at which it stands, if it stands at one
    ranges: Ranges | None  # what a curve or a surface runs over

    @property
    def is_true_length(self) -> bool:
        """Whether it is an arrow whose vector is a length, and so is drawn to the scale of the picture."""
        return any(component.dimension == LENGTH for component in self.expressions.get("vector", ()))

    @property
    def is_movable(self) -> bool:
        """Whether a change of the coordinates can move it."""
        ends = [*self.expressions["at"], *self.expressions.get("to", ())]
        return any(component.depends_on_coordinates for component in ends)

    @property
    def can_turn(self) -> bool:
        """Whether its orientation changes during the motion."""
        return any(component.changes for key in _ORIENTATION for component in self.expressions.get(key, ()))

    @property
    def is_fixed(self) -> bool:
        """Whether it stands still, as a table or a dome does."""
        return not any(component.changes for group in self.expressions.values() for component in group)


def _read_vector(
    description: Description, entry: Entry, wanted: Dimension | None, ranges: Ranges | None = None
) -> list[Expression]:
    return [description.read(item, wanted, ranges=ranges) for item in entry.items(3, '["x", 0, "z"]')]


def _with_components(axis: Entry) -> Entry:
    """An axis as three components, if it is named "x", "y" or "z"."""
    if not isinstance(axis.value, str):
        return axis
    with axis.place():
        chosen = choose("axis", axis.value, list("xyz"))
    return axis._replace(value=[int(name == chosen) for name in "xyz"])


def _read_position(description: Description, entry: Entry) -> tuple[list[Expression], str]:
    """Read a point's name, or a list of x, y and z. Returns the position, and the point's name if there is one."""
    if not isinstance(entry.value, str):
        return _read_vector(description, entry, LENGTH), ""
    points = description.points
    with entry.place():
        name = description.name_in(entry)
        if name not in points:
            name = choose("point", name, [*points, "origin"])
    return (points[name].position, name) if name in points else (description.origin, "")


def _read_ranges(description: Description, entry: Entry, kind: str) -> Ranges:
    ranges = description.read_ranges(entry)
    with entry.place():
        if kind == "surface" and len(ranges.variables) != 2:
            raise ValueError(f"it must have two ranges, like {_SURFACE_EXAMPLE}")
        if kind == "curve" and len(ranges.variables) != 1:
            raise ValueError(f"it must have one range, like {_CURVE_EXAMPLE}")
    return ranges


def _kind_and_fields(entry: Entry) -> tuple[str, dict[str, Entry]]:
    """The kind of part that a line names, and the line's keys, checked against that kind."""
    with entry.place():
        keys = [_SYNONYMS.get(key.strip().lower(), key) for key in entry.value] if isinstance(entry.value, dict) else []
        kinds = [kind for key in keys if (kind := spelling(key, OPTIONS))]
        if keys and not kinds:
            choose("shape", keys[0], OPTIONS)  # this raises an error that lists the shapes
        if len(kinds) != 1:
            raise ValueError(f'{shown(entry.value)} must name one shape, like {{ rod = ["origin", "bob"] }}')
    (kind,) = kinds
    valid = [kind, *OPTIONS[kind], "colour", "label"]
    fields = entry.fields(valid, {typed: meant for typed, meant in _SYNONYMS.items() if meant in valid})
    with entry.place():
        if kind in _REQUIRED:
            key, example = _REQUIRED[kind]
            if key not in fields:
                raise ValueError(f"it needs {key} = {example}")
        if "euler" in fields and fields.keys() & {"axis", "angle"}:
            raise ValueError("euler takes the place of axis and angle; remove one or the other")
    return kind, fields


def _read_part(description: Description, name: str, entry: Entry) -> Part:
    kind, fields = _kind_and_fields(entry)
    expressions: dict[str, list[Expression]] = {}
    point, ranges, color = "", None, ""
    if kind in LINKS:
        for key, end in zip(("at", "to"), fields[kind].items(2, '["origin", "bob"]'), strict=True):
            expressions[key], _ = _read_position(description, end)
    elif "over" in fields:
        ranges = _read_ranges(description, fields["over"], kind)
        expressions["at"] = _read_vector(description, fields[kind], LENGTH, ranges)
    else:
        expressions["at"], point = _read_position(description, fields[kind])
    for key, dimension in _SCALAR_OPTIONS.items():
        if key in fields:
            expressions[key] = [description.read(fields[key], dimension)]
    if "axis" in fields:
        fields["axis"] = _with_components(fields["axis"])
    for key, wanted in _VECTOR_OPTIONS.items():
        if key in fields:
            expressions[key] = _read_vector(description, fields[key], wanted)
    if "colour" in fields:
        with fields["colour"].place():
            color = choose("colour", fields["colour"].value, INKS)
    label = fields["label"].label() if "label" in fields else ""
    return Part(name, kind, expressions, color, label, point, ranges)


def read_parts(description: Description) -> list[Part]:
    table = description.indexed(description.entry("draw"), "part", MAX_PARTS, lambda key: Entry(key).label())
    return [_read_part(description, name, entry) for name, entry in table.items()]
