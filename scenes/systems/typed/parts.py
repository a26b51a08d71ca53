"""Reads a typed system's `draw` table, each line of which is one part of the drawing."""

from typing import NamedTuple

from physics.model.names import choose, shown, spelling
from physics.symbolic.entries import Entry
from physics.symbolic.text.spelling import pretty
from physics.translation import from_file, tr
from physics.typed.interface import ANGLE, LENGTH, Description, Dimension, Expression, Ranges
from scenes.declare.palette import INKS

MAX_PARTS = 400
LINKS = "rod", "string", "spring"  # the kinds of part that join two points
SOLIDS = "box", "wheel", "cylinder", "cone", "sphere"
MARKS = "arc", "dimension"  # those that name a coordinate
MOST_FIELD_LINES, USUAL_FIELD_LINES = 24, 8
_ENDS = {  # the kinds that are placed by several positions, with the keys of those and an example
    **dict.fromkeys((*LINKS, *MARKS), (("at", "to"), '["origin", "bob"]')),
    **dict.fromkeys(("slope", "wall"), (("at", "to"), '["origin", ["L", 0, "h"]]')),
    "pulley": (("at", "centre", "to"), '["left", "origin", "right"]'),
}
_DIRECTIONS = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1), "up": (0, 0, 1), "down": (0, 0, -1)}
_ORIENTATION = "axis", "angle", "euler"
OPTIONS = {  # the keys that each kind of part takes, besides those in _COMMON
    **dict.fromkeys((*LINKS, "ball", "tag"), ("radius",)),
    "string": ("radius", "length"),
    "box": ("size", *_ORIENTATION),
    **dict.fromkeys(("wheel", "cylinder", "cone"), ("radius", "length", *_ORIENTATION)),
    "sphere": ("radius", *_ORIENTATION),
    "arrow": ("vector",),
    "curve": ("over", "radius"),
    "surface": ("over",),
    "support": (),
    **dict.fromkeys(("slope", "wall"), ("width",)),
    "pulley": ("radius", "angle", "length"),
    "track": ("over", "width"),
    "exhaust": ("vector", "radius"),
    "field": ("through", "over", "length", "lines"),
    "arc": ("from", "axis", "radius"),
    "dimension": ("offset",),
}
_COMMON = "colour", "label", "when", "framed"
_SCALAR_OPTIONS = {"radius": LENGTH, "length": LENGTH, "width": LENGTH, "angle": ANGLE}
# None allows any dimension.
_VECTOR_OPTIONS = {"size": LENGTH, "offset": LENGTH, "euler": ANGLE, "axis": None, "from": None, "vector": None}
_CURVE_EXAMPLE, _SURFACE_EXAMPLE = '{ u = [0, "2 pi"] }', '{ u = [0, "R"], v = [0, "2 pi"] }'
_REQUIRED = {  # the keys that a kind of part cannot do without, and an example of each one's value
    "arrow": {"vector": '["x_dot", 0, "z_dot"]'},
    "exhaust": {"vector": '[0, 0, "-3 R burning"]'},
    "curve": {"over": _CURVE_EXAMPLE},
    "track": {"over": _CURVE_EXAMPLE, "width": '"R"'},
    "surface": {"over": _SURFACE_EXAMPLE},
    "field": {"through": '["R cos(u)", "R sin(u)", 0]', "over": _CURVE_EXAMPLE, "length": '"4 R"'},
    "arc": {"from": '"down"'},
}
_SYNONYMS = {"color": "colour", "disk": "wheel", "disc": "wheel"}


class Part(NamedTuple):
    """One line of the `draw` table."""

    name: str
    kind: str  # a key of OPTIONS
    expressions: dict[str, list[Expression]]  # for "at", "to" and the options: one for a number, three for a vector
    color: str = ""  # empty for the usual colour of its kind
    label: str = ""
    point: str = ""  # the name of the point at which it stands, if it stands at one
    ranges: Ranges | None = None  # what a curve or a surface runs over
    lines: int = 0  # of a field
    is_framed: bool = True  # whether the camera must hold all of it

    @property
    def is_plain(self) -> bool:
        """Whether it is a link with no label and no option but its colour."""
        return len(self.expressions) == 2 and self.is_framed and not self.label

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
    def is_strobed(self) -> bool:
        """Whether a strobe picture shows it. It leaves out the scenery, and a wheel that only turns on the spot."""
        travels = any(component.changes for key in ("at", "to") for component in self.expressions.get(key, ()))
        return self.kind in ("rod", "string", "ball", *SOLIDS) and travels and self.is_framed

    @property
    def is_fixed(self) -> bool:
        """Whether it stands still, as a table or a dome does."""
        return not any(component.changes for group in self.expressions.values() for component in group)


def _read_vector(
    description: Description, entry: Entry, wanted: Dimension | None, ranges: Ranges | None = None
) -> list[Expression]:
    return [description.read(item, wanted, ranges=ranges) for item in entry.items(3, '["x", 0, "z"]')]


def _with_components(direction: Entry, what: str) -> Entry:
    """A direction as three components, if it has a name such as "x", "-y" or "down". `what` names it in an error."""
    if not isinstance(direction.value, str):
        return direction
    name = direction.value.strip()
    sign = -1 if name.startswith(("-", "−")) else 1
    with direction.place():
        chosen = choose(what, name.lstrip("+-− "), _DIRECTIONS)
    return direction._replace(value=[sign * component for component in _DIRECTIONS[chosen]])


def _read_position(description: Description, entry: Entry) -> tuple[list[Expression], str]:
    """Read a point's name, or a list of x, y and z. Returns the position, and the point's name if there is one."""
    if not isinstance(entry.value, str):
        return _read_vector(description, entry, LENGTH), ""
    points = description.points
    with entry.place():
        name = description.name_in(entry)
        if name not in points:
            name = choose(tr("point"), name, [*points, "origin"])
    return (points[name].position, name) if name in points else (description.origin, "")


def _read_ranges(description: Description, entry: Entry, kind: str) -> Ranges:
    ranges = description.read_ranges(entry)
    with entry.place():
        if kind == "surface" and len(ranges.variables) != 2:
            raise ValueError(tr("it must have two ranges, like {example}", example=_SURFACE_EXAMPLE))
        if kind != "surface" and len(ranges.variables) != 1:
            raise ValueError(tr("it must have one range, like {example}", example=_CURVE_EXAMPLE))
    return ranges


def _kind_and_fields(entry: Entry) -> tuple[str, dict[str, Entry]]:
    """The kind of part that a line names, and the line's keys, checked against that kind."""
    with entry.place():
        keys = [_SYNONYMS.get(key.strip().lower(), key) for key in entry.value] if isinstance(entry.value, dict) else []
        kinds = [kind for key in keys if (kind := spelling(key, OPTIONS))]
        if keys and not kinds:
            choose(tr("shape"), keys[0], OPTIONS)  # this raises an error that lists the shapes
        if len(kinds) != 1:
            example = '{ rod = ["origin", "bob"] }'
            raise ValueError(
                tr("{value} must name one shape, like {example}", value=shown(entry.value), example=example)
            )
    (kind,) = kinds
    valid = [kind, *OPTIONS[kind], *_COMMON]
    fields = entry.fields(valid, {typed: meant for typed, meant in _SYNONYMS.items() if meant in valid})
    with entry.place():
        for key, example in _REQUIRED.get(kind, {}).items():
            if key not in fields:
                raise ValueError(tr("it needs {key} = {example}", key=key, example=example))
        if "euler" in fields and fields.keys() & {"axis", "angle"}:
            # Translators: euler, axis and angle are keys in a file, and stay as they are.
            raise ValueError(tr("euler takes the place of axis and angle; remove one or the other"))
    return kind, fields


def _read_field(description: Description, entry: Entry) -> list[Expression]:
    field = _read_vector(description, entry, None)
    if not all(map(description.is_fixed_in_space, field)):
        raise entry.mistake(tr("a field may depend only on constants and on coordinates that are named x, y and z"))
    return field


def _read_line_count(entry: Entry | None) -> int:
    if entry is None:
        return USUAL_FIELD_LINES
    if str(entry.value).strip() not in map(str, range(1, MOST_FIELD_LINES + 1)):
        raise entry.mistake(tr("{key} must be a whole number from 1 to {most}", key="lines", most=MOST_FIELD_LINES))
    return int(str(entry.value))


def _placed(description: Description, name: str, kind: str, fields: dict[str, Entry]) -> Part:
    """A part with just its positions, and its ranges if it has any."""
    if kind in _ENDS:
        keys, example = _ENDS[kind]
        ends = [_read_position(description, end) for end in fields[kind].items(len(keys), example)]
        places = {key: place for key, (place, _) in zip(keys, ends, strict=True)}
        return Part(name, kind, places, point=ends[1][1] if kind == "pulley" else "")
    if "over" not in fields:
        place, point = _read_position(description, fields[kind])
        return Part(name, kind, {"at": place}, point=point)
    ranges = _read_ranges(description, fields["over"], kind)
    place = _read_vector(description, fields.get("through", fields[kind]), LENGTH, ranges)
    if kind != "field":
        return Part(name, kind, {"at": place}, ranges=ranges)
    expressions = {"at": place, "vector": _read_field(description, fields[kind])}
    return Part(name, kind, expressions, ranges=ranges, lines=_read_line_count(fields.get("lines")))


def _read_part(description: Description, name: str, entry: Entry) -> Part:
    kind, fields = _kind_and_fields(entry)
    part = _placed(description, name, kind, fields)
    expressions = part.expressions
    for key, dimension in _SCALAR_OPTIONS.items():
        if key in fields:
            expressions[key] = [description.read(fields[key], dimension)]
    for key, what in (("axis", tr("axis")), ("from", tr("direction"))):
        if key in fields:
            fields[key] = _with_components(fields[key], what)
    for key, wanted in _VECTOR_OPTIONS.items():
        if key in fields:
            expressions[key] = _read_vector(description, fields[key], LENGTH if kind == "exhaust" else wanted)
    if kind == "pulley" and "angle" in fields and part.point in description.bodies:
        raise fields["angle"].mistake(tr("the body {name} turns by itself; remove this angle", name=part.point))
    for key in expressions.keys() & {"at", "centre", "to"} if "when" in fields else ():
        expressions[key] = description.only_when(fields["when"], expressions[key])
    if "colour" in fields:
        with fields["colour"].place():
            part = part._replace(color=choose(tr("colour"), fields["colour"].value, INKS))
    usual = pretty(name) if kind in (*MARKS, "tag") else ""
    label = from_file(fields["label"].short_text()) if "label" in fields else usual
    return part._replace(label=label, is_framed="framed" not in fields or fields["framed"].flag())


def read_parts(description: Description) -> list[Part]:
    table = description.indexed(description.entry("draw"), tr("part"), MAX_PARTS, lambda key: Entry(key).short_text())
    return [_read_part(description, name, entry) for name, entry in table.items()]
