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
from physics.translation import tr, tr_context
from scenes.declare import TIME, Durations, Layer, Plot, Quantity, Scene, Shortcut, Trail, column
from scenes.declare.plots import ENERGY_PLOT, error_plot
from scenes.declare.quantities import ENERGY_READOUTS
from scenes.declare.scene import ARROWS, TRAILS
from scenes.declare.sections import Section
from scenes.declare.timing import pace_of
from scenes.declare.view import RIDE
from scenes.systems.body.drawing import CAMERA, TIP, BodyDrawing, body_momentum, marked_axis
from scenes.systems.body.solids import AXIS_COLORS, SUBSCRIPTS

BodyPoint = Callable[[BodyDrawing, Rows], Array]  # gives a point on the body's axes


def durations(body: Body) -> Durations:
    """Show about two periods on the graphs, within bounds that are in seconds on the screen."""
    second, period = pace_of(body).seconds, predictions(body)["period"]
    graphs = round(min(max(2 * period / second, 6), 24)) if isinstance(period, float) else 12
    return Durations(3 * second, (30 if body.internal_friction else graphs) * second)


def sliders(body: Body) -> dict[str, tuple[float, float]]:
    """Ranges for a body that is far from the usual size or speed, such as a planet or a molecule."""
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


def as_seen(point: BodyPoint) -> BodyPoint:
    """The same point as the camera sees it: in the room, or in the body while the camera rides with that."""
    return lambda drawing, rows: to_room(drawing.axes(rows), point(drawing, rows))


def trail_in_body(label: str, color: str, point: BodyPoint, swept: bool = False) -> Trail:
    """The trail that a point leaves on the body."""
    return Trail(label, color, point, BodyDrawing.body_placing, BodyDrawing.polhode_span, swept)


def trail_in_room(
    label: str, color: str, point: BodyPoint, span: Callable[[Any], float] | None, swept: bool = False
) -> Trail:
    """The trail that a point leaves in the room."""

    def points(drawing: BodyDrawing, rows: Rows) -> Array:
        return drawing.in_room(rows, point(drawing, rows))

    return Trail(label, color, points, BodyDrawing.room_placing, span, swept)


def axis_trail(k: int) -> Trail:
    return trail_in_room(
        tr("Tip of {axis}", axis="e" + SUBSCRIPTS[k]),
        AXIS_COLORS[k],
        lambda drawing, _: TIP * drawing.size * np.eye(3)[k],
        None,
    )


def angle_to_momentum(body: Body, rows: Rows) -> Any:
    """The angle between L and the axis about which the body starts by spinning (°)."""
    (axis, sense), momenta = marked_axis(body), body_momentum(body, rows)
    along = sense * momenta[axis]
    return np.degrees(np.arctan2(np.hypot(momenta[axis - 1], momenta[axis - 2]), along))


def closed_form_error(k: int) -> Quantity:
    """The difference between one component of ω and its closed form."""

    def value(body: Body, rows: Rows) -> Array:
        return 1e12 * theory.closed_form_error(body, rows)[k]

    return Quantity("", f"Δω{SUBSCRIPTS[k]}", tr("parts in 10¹²"), AXIS_COLORS[k], value)


def why_no_closed_form(body: Body) -> str:
    if body.torque:
        return tr("There is no closed form, since gravity's torque changes L.")
    if body.internal_friction:
        return tr("There is no closed form, since internal friction drains the energy.")
    return ""


def kovalevskaya_term(label: str, color: str, k: int) -> Quantity:
    """The size of one of the two terms in Kovalevskaya's integral."""
    return Quantity(label, "", "1/s²", color, lambda body, rows: abs(theory.kovalevskaya_terms(body, rows)[k]))


_SPIN = tr_context("a rate of rotation", "Spin")
SPINS = tuple(
    column(Body, f"omega{k + 1}", f"ω{SUBSCRIPTS[k]}", AXIS_COLORS[k], _SPIN + f" ω{SUBSCRIPTS[k]}") for k in range(3)
)
MOMENTA = {
    f"momentum_{axis}": column(
        Body, f"momentum_{axis}", f"L_{axis}", color, tr_context("short for angular momentum", "Momentum")
    )
    for axis, color in zip("xyz", ("brown", "violet", "teal"), strict=True)
}
MOMENTUM = Quantity(
    tr_context("short for angular momentum", "Momentum"),
    "L",
    "J s",
    "teal",
    lambda _, rows: sum(rows[name] ** 2 for name in MOMENTA) ** 0.5,
    adds_up=True,
)
SPEED = Quantity(tr("Angular speed"), "ω", "rad/s", "orange", lambda _, rows: sum(omega(rows) ** 2) ** 0.5)
TILT = Quantity(tr("Marked axis from L"), "", "°", "sky", angle_to_momentum)
# Translators: This names Kovalevskaya's integral, which is constant only for her top.
KOVALEVSKAYA = Quantity(tr("Steady for her top"), "", "1/s²", "text", theory.kovalevskaya)

SCENE = Scene(
    Body,
    Body.title,
    BodyDrawing,
    description=tr(
        "A rigid body turns about a fixed point, either freely or on a pivot under gravity. Its three principal "
        "axes are numbered 1, 2 and 3."
    ),
    camera=CAMERA,
    main=("shape", *OMEGAS),
    main_layers=("axis-trail", "momentum-sphere"),
    sliders=sliders,
    shortcuts=(Shortcut("upright", tr("Stand L upright"), "Start", lambda body: upright(tuple(body.momentum))),),
    readouts={
        **{f"omega{k + 1}": spin for k, spin in enumerate(SPINS)},
        "angular_speed": SPEED,
        "angular_momentum": MOMENTUM,
        "axis_angle": TILT,
        **ENERGY_READOUTS,
    },
    plots={
        "omega": Plot(tr("ω on the body’s axes"), TIME, SPINS),
        "axis": Plot(tr("Marked axis from L"), TIME, (TILT,), y_includes=(0,)),
        "momentum": Plot(tr("L on the room’s axes"), TIME, tuple(MOMENTA.values())),
        **{
            f"omega{j + 1}-omega{i + 1}": Plot(
                tr("{y} against {x}", y=SPINS[j].symbol, x=SPINS[i].symbol), SPINS[i], (SPINS[j],), equal=True
            )
            for i, j in ((0, 1), (0, 2), (1, 2))
        },
        "energies": ENERGY_PLOT,
        "kovalevskaya": Plot(
            tr("Kovalevskaya’s integral"),
            TIME,
            (
                kovalevskaya_term(tr_context("a rate of rotation", "Spin"), "orange", 0),
                kovalevskaya_term(tr("Gravity"), "violet", 1),
                KOVALEVSKAYA,
            ),
            y_includes=(0,),
        ),
        "error": error_plot({name: MOMENTA[name] for name in reversed(MOMENTA)}),
        "exact": Plot(
            tr("Distance from closed form"), TIME, tuple(map(closed_form_error, range(3))), obstacle=why_no_closed_form
        ),
    },
    layers={
        "axis-trail": Layer(
            tr("Tip of the marked axis"), TRAILS, "sky", on=True, trail=as_seen(lambda drawing, _: drawing.marked_tip)
        ),
        "momentum-trail": Layer(
            tr("Tip of L"), TRAILS, "teal", trails=(Trail(tr("Tip of L"), "teal", as_seen(BodyDrawing.momentum_tip)),)
        ),
        "omega-trail": Layer(
            tr("Tip of ω"), TRAILS, "orange", trails=(Trail(tr("Tip of ω"), "orange", as_seen(BodyDrawing.omega_tip)),)
        ),
        "axes-trails": Layer(tr("Tips of all three axes"), TRAILS, trails=tuple(map(axis_trail, range(3)))),
        "momentum": Layer(tr("Angular momentum L"), ARROWS, "teal", on=True),
        "angular-velocity": Layer(tr("Angular velocity ω"), ARROWS, "orange"),
        "body-axes": Layer(tr("Body axes"), ARROWS),
        "weight": Layer(tr("Weight m g, on a pivot"), ARROWS, "violet"),
        "cones": Layer(
            tr("Body cone and space cone"),
            trails=(
                trail_in_body(tr("Body cone"), "yellow", BodyDrawing.omega_tip, swept=True),
                trail_in_room(tr("Space cone"), "violet", BodyDrawing.omega_tip, BodyDrawing.turn_span, swept=True),
            ),
        ),
        "poinsot": Layer(
            tr("Poinsot’s ellipsoid"),
            trails=(
                trail_in_body(tr("Polhode"), "yellow", BodyDrawing.contact),
                trail_in_room(tr("Herpolhode"), "violet", BodyDrawing.contact, lambda drawing: 5 * drawing.turn_span()),
            ),
        ),
        "momentum-sphere": Layer(
            tr("Sphere of L (click on it)"),
            trails=(
                Trail(
                    tr("L in the body"),
                    "teal",
                    BodyDrawing.momentum_on_sphere,
                    lambda d, _: d.sphere.placing,
                    BodyDrawing.polhode_span,
                ),
            ),
        ),
        RIDE: Layer(tr("Ride with the body")),
    },
    durations=durations,
    section=lambda _: Section(Cut("omega2"), "omega1", "omega3"),
    twin="omega1_0",
    separation={f"e{number}_{axis}": 1 for number in "13" for axis in "xyz"} | {f"omega{n}": 0.15 for n in "123"},
)
