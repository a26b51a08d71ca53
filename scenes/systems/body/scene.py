"""What is shown of a rigid body."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.analysis.theory import predictions
from physics.body import Body, theory
from physics.body.equations import omega
from physics.body.presets import OMEGAS
from physics.body.solids import upright
from physics.model import Array, Rows
from physics.model.rotations import to_room
from scenes.declare import TIME, Durations, Layer, Plot, Quantity, Scene, Shortcut, Trail, column
from scenes.declare.plots import ENERGY_PLOT, error_plot
from scenes.declare.quantities import ENERGY_READOUTS
from scenes.declare.sections import Section
from scenes.declare.timing import pace_of
from scenes.declare.view import RIDE
from scenes.systems.body.drawing import CAMERA, TIP, BodyDrawing
from scenes.systems.body.solids import AXIS_COLORS

NUMBERS = "₁₂₃"
Point = Callable[[BodyDrawing, Rows], Array]  # on the body's axes


def durations(body: Body) -> Durations:
    """The graphs hold about two periods, within bounds that are in seconds on the screen."""
    second, period = pace_of(body).seconds, predictions(body)["period"]
    graphs = round(min(max(2 * period / second, 6), 24)) if isinstance(period, float) else 12
    return Durations(3 * second, (30 if body.internal_friction else graphs) * second)


def sliders(body: Body) -> dict[str, tuple[float, float]]:
    """Those of a planet, or a molecule, are on its own scale."""
    ranges = {}
    for names in (OMEGAS, ("length", "width", "stem", "thickness", "radius"), ("mass",)):
        used = [abs(body.values[name]) for name in names if name not in body.unused()]
        ratio = max(used, default=0) / body.parameter(names[0]).slider[1]
        if ratio and not 1e-4 < ratio < 100:
            factor = 10.0 ** math.ceil(math.log10(ratio))
            for name in names:
                low, high = body.parameter(name).slider
                ranges[name] = factor * low, factor * high
    return ranges


def in_view(point: Point) -> Point:
    """Its path as the camera sees it: in the room, or while riding, in the body."""
    return lambda drawing, rows: to_room(drawing.axes(rows), point(drawing, rows))


def in_body(label: str, color: str, point: Point, swept: bool = False) -> Trail:
    return Trail(label, color, point, BodyDrawing.on_body, BodyDrawing.lap, swept)


def in_room(label: str, color: str, point: Point, span: Callable[[Any], float] | None, swept: bool = False) -> Trail:
    def points(drawing: BodyDrawing, rows: Rows) -> Array:
        return drawing.in_room(rows, point(drawing, rows))

    return Trail(label, color, points, BodyDrawing.on_room, span, swept)


def axis_trail(k: int) -> Trail:
    return in_room(f"Tip of e{NUMBERS[k]}", AXIS_COLORS[k], lambda drawing, _: TIP * drawing.size * np.eye(3)[k], None)


def angle_to_momentum(body: Body, rows: Rows) -> Any:
    """Of the axis that it starts by spinning about (°)."""
    start = omega(body.start)
    axis, momenta = int(abs(start).argmax()), (omega(rows).T * body.moments).T
    along = math.copysign(1, start[axis]) * momenta[axis]
    return np.degrees(np.arctan2(np.hypot(momenta[axis - 1], momenta[axis - 2]), along))


def off_exact(k: int) -> Quantity:
    def value(body: Body, rows: Rows) -> Array:
        return 1e12 * theory.closed_form_error(body, rows)[k]

    return Quantity("", f"Δω{NUMBERS[k]}", "parts in 10¹²", AXIS_COLORS[k], value)


def without_closed_form(body: Body) -> str:
    return (reason := theory.not_free(body)) and f"There is no closed form, since {reason}."


def kovalevskaya_term(label: str, color: str, k: int) -> Quantity:
    return Quantity(label, "", "1/s²", color, lambda body, rows: abs(theory.kovalevskaya_terms(body, rows)[k]))


SPINS = tuple(column(Body, f"omega{k + 1}", f"ω{NUMBERS[k]}", AXIS_COLORS[k], "Spin") for k in range(3))
MOMENTA = {
    f"momentum_{axis}": column(Body, f"momentum_{axis}", f"L_{axis}", color, "Momentum")
    for axis, color in zip("xyz", ("brown", "violet", "teal"), strict=True)
}
MOMENTUM = Quantity(
    "Momentum", "L", "J s", "teal", lambda _, rows: sum(rows[name] ** 2 for name in MOMENTA) ** 0.5, adds_up=True
)
SPEED = Quantity("Angular speed", "ω", "rad/s", "orange", lambda _, rows: sum(omega(rows) ** 2) ** 0.5)
TILT = Quantity("Marked axis from L", "", "°", "sky", angle_to_momentum)
KOVALEVSKAYA = Quantity("Steady for her top", "", "1/s²", "text", theory.kovalevskaya)

SCENE = Scene(
    Body,
    "Tumbling body",
    BodyDrawing,
    camera=CAMERA,
    main=("shape", *OMEGAS),
    main_layers=("axis-trail", "momentum-sphere"),
    sliders=sliders,
    shortcuts=(Shortcut("upright", "Stand L upright", "Start", lambda body: upright(tuple(body.momentum))),),
    readouts={
        **{f"omega{k + 1}": spin for k, spin in enumerate(SPINS)},
        "angular_speed": SPEED,
        "angular_momentum": MOMENTUM,
        "axis_angle": TILT,
        **ENERGY_READOUTS,
    },
    plots={
        "omega": Plot("ω on the body’s axes", TIME, SPINS),
        "axis": Plot("Marked axis from L", TIME, (TILT,), y_includes=(0,)),
        "momentum": Plot("L on the room’s axes", TIME, tuple(MOMENTA.values())),
        **{
            f"omega{j + 1}-omega{i + 1}": Plot(
                f"ω{NUMBERS[j]} against ω{NUMBERS[i]}", SPINS[i], (SPINS[j],), equal=True
            )
            for i, j in ((0, 1), (0, 2), (1, 2))
        },
        "energies": ENERGY_PLOT,
        "kovalevskaya": Plot(
            "Kovalevskaya’s integral",
            TIME,
            (kovalevskaya_term("Spin", "orange", 0), kovalevskaya_term("Gravity", "violet", 1), KOVALEVSKAYA),
            y_includes=(0,),
        ),
        "error": error_plot({name: MOMENTA[name] for name in reversed(MOMENTA)}),
        "exact": Plot("Distance from closed form", TIME, tuple(map(off_exact, range(3))), obstacle=without_closed_form),
    },
    layers={
        "axis-trail": Layer(
            "Tip of the marked axis", "Trails", "sky", on=True, trail=in_view(lambda drawing, _: drawing.spin_tip)
        ),
        "momentum-trail": Layer(
            "Tip of L", "Trails", "teal", trails=(Trail("Tip of L", "teal", in_view(BodyDrawing.momentum_tip)),)
        ),
        "omega-trail": Layer(
            "Tip of ω", "Trails", "orange", trails=(Trail("Tip of ω", "orange", in_view(BodyDrawing.omega_tip)),)
        ),
        "axes-trails": Layer("Tips of all three axes", "Trails", trails=tuple(map(axis_trail, range(3)))),
        "momentum": Layer("Angular momentum L", "Arrows", "teal", on=True),
        "angular-velocity": Layer("Angular velocity ω", "Arrows", "orange"),
        "body-axes": Layer("Body axes", "Arrows"),
        "weight": Layer("Weight m g, on a pivot", "Arrows", "violet"),
        "cones": Layer(
            "Body cone and space cone",
            trails=(
                in_body("Body cone", "yellow", BodyDrawing.omega_tip, swept=True),
                in_room("Space cone", "violet", BodyDrawing.omega_tip, BodyDrawing.turn, swept=True),
            ),
        ),
        "poinsot": Layer(
            "Poinsot’s ellipsoid",
            trails=(
                in_body("Polhode", "yellow", BodyDrawing.contact),
                in_room("Herpolhode", "violet", BodyDrawing.contact, lambda drawing: 5 * drawing.turn()),
            ),
        ),
        "momentum-sphere": Layer(
            "Sphere of L (click on it)",
            trails=(
                Trail("L in the body", "teal", BodyDrawing.on_sphere, lambda d, _: d.sphere.placing, BodyDrawing.lap),
            ),
        ),
        RIDE: Layer("Ride with the body"),
    },
    durations=durations,
    section=lambda _: Section(Cut("omega2"), "omega1", "omega3"),
    twin="omega1_0",
    separation={f"e{number}_{axis}": 1 for number in "13" for axis in "xyz"} | {f"omega{n}": 0.15 for n in "123"},
)
