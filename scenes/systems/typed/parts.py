"""The `draw` table: what each of its lines asks for, as terms."""

from typing import NamedTuple

from physics.model.names import choose, shown, spelling
from physics.symbolic.algebra.terms import Term
from physics.symbolic.entries import Entry
from physics.symbolic.term_builder import DimensionedTerm
from physics.symbolic.text.dimensions import ANGLE, LENGTH, Dimension
from physics.symbolic.text.spelling import canonical
from physics.typed.definition.scope import Scope
from scenes.declare.palette import INKS

MAX_PARTS = 100
LINKS = "rod", "string", "spring"
SOLIDS = "box", "wheel", "cylinder", "cone", "sphere"
_TURNING = "axis", "angle", "euler"
OPTIONS = {
    **dict.fromkeys((*LINKS, "ball"), ("radius",)),
    "box": ("size", *_TURNING),
    **dict.fromkeys(("wheel", "cylinder", "cone"), ("radius", "length", *_TURNING)),
    "sphere": ("radius", *_TURNING),
    "arrow": ("vector",),
    "curve": ("over", "radius"),
    "surface": ("over",),
    "support": (),
}
_NEEDED = {"arrow": ("vector", '["x_dot", 0, "z_dot"]'), "curve": ("over", '{ u = [0, "2 pi"] }')}
_NEEDED["surface"] = "over", '{ u = [0, "R"], v = [0, "2 pi"] }'
_SYNONYMS = {"color": "colour", "disk": "wheel", "disc": "wheel"}


class Part(NamedTuple):
    name: str
    kind: str
    terms: dict[str, list[Term]]  # "at", "to" and the options: one for a number, three for a vector
    color: str  # empty for its kind's own
    label: str
    point: str  # the one that it stands at, if any
    shares: list[Term]  # the variables, each from 0 to 1, that a curve or a surface runs over
    is_true_length: bool = False  # an arrow's vector is a length, and is drawn to scale


def _three(
    scope: Scope, entry: Entry, wanted: Dimension | None, local: dict[str, DimensionedTerm] | None = None
) -> list[DimensionedTerm]:
    return [scope.read(item, wanted, "it", local or {}) for item in entry.items(3, '["x", 0, "z"]')]


def _place(scope: Scope, entry: Entry) -> tuple[list[Term], str]:
    """A point's name, or x, y and z."""
    points = scope.definition.points
    if not isinstance(entry.value, str):
        return [value.term for value in _three(scope, entry, LENGTH)], ""
    with entry.place():
        name = canonical(entry.value[:100])
        name = name if name in points else choose("point", name, [*points, "origin"])
    return (
        ([scope.values[f"{name}_{axis}"].term for axis in "xyz"], name)
        if name in points
        else ([scope.graph.zero] * 3, "")
    )


def _ranges(scope: Scope, entry: Entry, count: int) -> tuple[dict[str, DimensionedTerm], list[Term]]:
    local: dict[str, DimensionedTerm] = {}
    shares = []
    for name, ends in entry.named("range", 2).items():
        low, high = (scope.read(end, local=dict(local)) for end in ends.items(2, '[0, "2 pi"]'))
        shares.append(scope.graph.variable(name))
        dimension = next((end.dimension for end in (high, low) if end.term.depends_on(scope.named_variables)), None)
        local[name] = DimensionedTerm(low.term + (high.term - low.term) * shares[-1], dimension)
    if len(shares) != count:
        needed, kind = ("two ranges", "surface") if count > 1 else ("one range", "curve")
        with entry.place():
            raise ValueError(f"it must have {needed}, like {_NEEDED[kind][1]}")
    return local, shares


def _fields(entry: Entry) -> tuple[str, dict[str, Entry]]:
    with entry.place():
        keys = [_SYNONYMS.get(key.strip().lower(), key) for key in entry.value] if isinstance(entry.value, dict) else []
        kinds = [kind for key in keys if (kind := spelling(key, OPTIONS))]
        if keys and not kinds:
            choose("shape", keys[0], OPTIONS)
        if len(kinds) != 1:
            raise ValueError(f'{shown(entry.value)} must name one shape, like {{ rod = ["origin", "bob"] }}')
    kind = kinds[0]
    valid = [kind, *OPTIONS[kind], "colour", "label"]
    fields = entry.fields(valid, {typed: meant for typed, meant in _SYNONYMS.items() if meant in valid})
    with entry.place():
        if kind in _NEEDED and _NEEDED[kind][0] not in fields:
            raise ValueError("it needs {} = {}".format(*_NEEDED[kind]))
        if "euler" in fields and fields.keys() & {"axis", "angle"}:
            raise ValueError("euler takes the place of axis and angle; remove one or the other")
    return kind, fields


def _part(scope: Scope, name: str, entry: Entry) -> Part:
    (kind, fields), point = _fields(entry), ""
    shares: list[Term] = []
    if kind in LINKS:
        ends = fields[kind].items(2, '["origin", "bob"]')
        terms = {key: _place(scope, end)[0] for key, end in zip(("at", "to"), ends, strict=True)}
    elif "over" in fields:
        local, shares = _ranges(scope, fields["over"], 2 if kind == "surface" else 1)
        terms = {"at": [value.term for value in _three(scope, fields[kind], LENGTH, local)]}
    else:
        at, point = _place(scope, fields[kind])
        terms = {"at": at}
    for key, wanted in {"radius": LENGTH, "length": LENGTH, "angle": ANGLE}.items():
        if key in fields:
            terms[key] = [scope.read(fields[key], wanted).term]
    vectors = {"size": LENGTH, "axis": None, "euler": ANGLE, "vector": None}
    values = {key: _three(scope, fields[key], wanted) for key, wanted in vectors.items() if key in fields}
    terms |= {key: [value.term for value in three] for key, three in values.items()}
    color = ""
    if "colour" in fields:
        with fields["colour"].place():
            color = choose("colour", fields["colour"].value, INKS)
    label = fields["label"].label() if "label" in fields else ""
    is_length = any(value.dimension == LENGTH for value in values.get("vector", ()))
    return Part(name, kind, terms, color, label, point, shares, is_length)


def read_parts(scope: Scope) -> list[Part]:
    table = scope.definition.entry("draw").table("part", lambda key: Entry(key).label(), MAX_PARTS)
    return [_part(scope, name, entry) for name, entry in table.items()]
