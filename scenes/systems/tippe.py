"""What is shown of the tippe top."""

import math
from typing import Any

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.model import Rows
from physics.model.parameters import DEGREES
from physics.tippe import TippeTop, theory
from physics.translation import tr, tr_context
from scenes.declare import TIME, Camera, Durations, Layer, Plot, Quantity, RotatingFrame, Scene, Trail, column
from scenes.declare.plots import ENERGY_PLOT, error_plot, well_plot
from scenes.declare.quantities import ENERGY_LOST, ENERGY_READOUTS, TOTAL, over_start
from scenes.declare.scene import ARROWS, TRAILS
from scenes.declare.sections import Section
from scenes.declare.timing import on_screen, pace_of
from scenes.declare.well import Well, whole_well
from scenes.systems.tippe_drawing import TippeDrawing


def heading(_: TippeTop, rows: Rows) -> Any:
    """The angle about the vertical at which the stem leans (rad)."""
    return np.arctan2(rows["e3_y"], rows["e3_x"])


def energy_well(top: TippeTop, now: Rows) -> Well:
    """The least energy that the top can have at each tilt, for its value of Jellett's integral."""
    return whole_well(
        lambda theta: theory.least_energy(top, theta), (0, math.pi), now["theta"], now["energy"], DEGREES.factor
    )


def whole_path(drawing: TippeDrawing) -> float:
    """The span of the contact's path (s), which is long enough to keep it in view after the top has turned over."""
    return 50 * pace_of(drawing.system).seconds


def sliders(top: TippeTop) -> dict[str, tuple[float, float]]:
    """The ranges of the offset and the moments, which follow the sphere's size and mass."""
    moments = 0.22 * top.mass * top.radius**2, 0.66 * top.mass * top.radius**2
    return {"offset": (0, 0.5 * top.radius), "axial_inertia": moments, "transverse_inertia": moments}


THETA = column(TippeTop, "theta", "θ", "sky")
HEIGHT = Quantity(tr("Height"), "z", "mm", "green", lambda _, rows: 1000 * rows["z"])
JELLETT = column(TippeTop, "jellett", "J", "teal", tr_context("short for Jellett's integral", "Jellett"))
OMEGA3 = column(TippeTop, "omega3", "ω₃", "pink", tr("Own spin"))
VERTICAL_SPIN = column(TippeTop, "vertical_spin", "ω_z", "orange")._replace(label=tr("Vertical spin"))
NORMAL_FORCE = column(TippeTop, "normal_force", "N", "blue")
FRICTION = column(TippeTop, "friction_force", "F", "red")
ENERGY = TOTAL._replace(label=tr("Energy"), symbol="E")

SCENE = Scene(
    TippeTop,
    TippeTop.title,
    TippeDrawing,
    description=tr(
        "A ball with a short stem spins and slides on a table. Its centre of mass lies off its centre, away from "
        "the stem. At a tilt of zero the stem points up."
    ),
    camera=Camera(azimuth=math.radians(-70), elevation=math.radians(10)),
    main=("spin", "theta0", "friction", "transverse_inertia"),
    main_layers=("friction", "inside"),
    sliders=sliders,
    readouts={
        "theta": THETA,
        "z": HEIGHT,
        "omega3": OMEGA3,
        "vertical_spin": VERTICAL_SPIN,
        "jellett": JELLETT,
        "normal_force": NORMAL_FORCE,
        "friction_force": FRICTION,
        **ENERGY_READOUTS,
        "dissipated": ENERGY_LOST,
    },
    footnote=tr("The model is a whole sphere. The stem is only drawn, inside it."),
    plots={
        "tilt": Plot(tr("Tilt"), TIME, (THETA,), y_includes=(0, 180)),
        "rising": Plot(
            tr("Height, energy and J"), TIME, tuple(map(over_start, (HEIGHT, ENERGY, JELLETT))), y_includes=(0.8, 1.2)
        ),
        "spins": Plot(tr("Spins"), TIME, (OMEGA3, VERTICAL_SPIN), y_includes=(0,)),
        "forces": Plot(tr("Forces from the table"), TIME, (NORMAL_FORCE, FRICTION), y_includes=(0,)),
        "path": Plot(
            tr("Track from above"),
            column(TippeTop, "contact_x", "x", "yellow"),
            (column(TippeTop, "contact_y", "y", "yellow"),),
            equal=True,
        ),
        "energies": ENERGY_PLOT,
        "potential": well_plot(THETA, energy_well),
        "error": error_plot({"jellett": JELLETT}),
    },
    layers={
        "contact-path": Layer(
            tr("Contact’s path on the top"),
            TRAILS,
            "sky",
            on=True,
            trails=(Trail(tr("Contact"), "sky", TippeDrawing.contact_on_top, TippeDrawing.body_placing, whole_path),),
        ),
        "track": Layer(
            tr("Track on the table"),
            TRAILS,
            "yellow",
            on=True,
            trails=(
                Trail(
                    tr_context("the line that a contact leaves on a table", "Track"),
                    "yellow",
                    TippeDrawing.track,
                    TippeDrawing.table_placing,
                ),
            ),
        ),
        "friction": Layer(tr("Friction F"), ARROWS, "red"),
        "momentum": Layer(tr("Angular momentum L"), ARROWS, "teal"),
        "inside": Layer(tr("Centre of mass, inside"), color="green"),
    },
    durations=on_screen(Durations(trails=10, graphs=40)),
    frame=RotatingFrame(tr("Ride with the precession"), heading),
    section=lambda _: Section(Cut("e3_x"), "theta", "omega3"),
    twin="theta0",
    separation={"theta": 1, "omega3": 0.01},
)
