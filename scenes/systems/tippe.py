"""What is shown of the tippe top."""

import math
from typing import Any

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.model import Rows
from physics.tippe import TippeTop, theory
from scenes.declare import TIME, Camera, Durations, Layer, Plot, Quantity, RotatingFrame, Scene, Trail, column
from scenes.declare.plots import ENERGY_PLOT, error_plot, well_plot
from scenes.declare.quantities import ENERGY_READOUTS, LOST, TOTAL, over_start
from scenes.declare.sections import Section
from scenes.declare.timing import on_screen, pace_of
from scenes.declare.well import Well, whole_well
from scenes.systems.tippe_drawing import TippeDrawing


def heading(_: TippeTop, rows: Rows) -> Any:
    return np.arctan2(rows["e3_y"], rows["e3_x"])


def energy_well(top: TippeTop, now: Rows) -> Well:
    return whole_well(
        lambda theta: theory.least_energy(top, theta), (0, math.pi), now["theta"], now["energy"], 180 / math.pi
    )


def whole_path(drawing: TippeDrawing) -> float:
    """Long enough to keep it in view after the top has turned over (s)."""
    return 50 * pace_of(drawing.system).seconds


def extra(name: str, symbol: str, color: str) -> Quantity:
    label, unit, _ = TippeTop.extras[name]
    return Quantity(label, symbol, unit, color, lambda top, rows: top.derive(rows)[name])


THETA = column(TippeTop, "theta", "θ", "sky")
HEIGHT = Quantity("Height", "z", "mm", "green", lambda _, rows: 1000 * rows["z"])
JELLETT = column(TippeTop, "jellett", "J", "teal", "Jellett")
OMEGA3 = column(TippeTop, "omega3", "ω₃", "pink", "Own spin")
VERTICAL = extra("vertical_spin", "ω_z", "orange")._replace(label="Vertical spin")
NORMAL = column(TippeTop, "normal_force", "N", "blue")
FRICTION = extra("friction_force", "F", "red")
ENERGY = TOTAL._replace(label="Energy", symbol="E")

SCENE = Scene(
    TippeTop,
    "Tippe top",
    TippeDrawing,
    camera=Camera(azimuth=math.radians(-70), elevation=math.radians(10)),
    main=("spin", "theta0", "friction", "transverse_inertia"),
    main_layers=("friction", "inside"),
    sliders=lambda top: {
        "offset": (0, 0.5 * top.radius),
        **dict.fromkeys(
            ("axial_inertia", "transverse_inertia"), (0.22 * top.mass * top.radius**2, 0.66 * top.mass * top.radius**2)
        ),
    },
    readouts={
        "theta": THETA,
        "z": HEIGHT,
        "omega3": OMEGA3,
        "vertical_spin": VERTICAL,
        "jellett": JELLETT,
        "normal_force": NORMAL,
        "friction_force": FRICTION,
        **ENERGY_READOUTS,
        "dissipated": LOST._replace(label="Energy lost"),
    },
    footnote="The model is a whole sphere. The stem is only drawn, inside it.",
    plots={
        "tilt": Plot("Tilt", TIME, (THETA,), y_includes=(0, 180)),
        "rising": Plot(
            "Height, energy and J", TIME, tuple(map(over_start, (HEIGHT, ENERGY, JELLETT))), y_includes=(0.8, 1.2)
        ),
        "spins": Plot("Spins", TIME, (OMEGA3, VERTICAL), y_includes=(0,)),
        "forces": Plot("Forces from the table", TIME, (NORMAL, FRICTION), y_includes=(0,)),
        "path": Plot(
            "Track from above", extra("contact_x", "x", "yellow"), (extra("contact_y", "y", "yellow"),), equal=True
        ),
        "energies": ENERGY_PLOT,
        "potential": well_plot(THETA, energy_well),
        "error": error_plot({"jellett": JELLETT}),
    },
    layers={
        "contact-path": Layer(
            "Contact’s path on the top",
            "Trails",
            "sky",
            on=True,
            trails=(Trail("Contact", "sky", TippeDrawing.contact_on_top, TippeDrawing.on_top, whole_path),),
        ),
        "track": Layer(
            "Track on the table",
            "Trails",
            "yellow",
            on=True,
            trails=(Trail("Track", "yellow", TippeDrawing.track, TippeDrawing.on_table),),
        ),
        "friction": Layer("Friction F", "Arrows", "red"),
        "momentum": Layer("Angular momentum L", "Arrows", "teal"),
        "inside": Layer("Centre of mass, inside", color="green"),
    },
    durations=on_screen(Durations(trails=10, graphs=40)),
    frame=RotatingFrame("Ride with the precession", heading),
    section=lambda _: Section(Cut("e3_x"), "theta", "omega3"),
    twin="theta0",
    separation={"theta": 1, "omega3": 0.01},
)
