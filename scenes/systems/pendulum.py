"""What is shown of the pendulum of two springs."""

import math

from physics.analysis.chaos.cut import Cut
from physics.pendulum import Pendulum, theory
from physics.pendulum.equations import LOWER, UPPER
from scenes.declare import TIME, Camera, Durations, Layer, Plot, Scene, Shortcut, column
from scenes.declare.picture.drawing import position
from scenes.declare.plots import error_plot
from scenes.declare.quantities import ENERGY_READOUTS, KINETIC, LOST, POTENTIAL, TOTAL, Quantity
from scenes.declare.sections import Section
from scenes.declare.timing import on_screen
from scenes.systems.pendulum_drawing import PendulumDrawing


def is_relaxed(pendulum: Pendulum) -> bool:
    return pendulum.slide0 == 0


def toggle_relaxed(pendulum: Pendulum) -> dict[str, float]:
    return {"slide0": float(f"{pendulum.upper_length / 3:.1g}") if is_relaxed(pendulum) else 0}


def above_rest(energy: Quantity) -> Quantity:
    """From the pivot's level, the potential energy is so large that its changes would not show."""
    return energy._replace(value=lambda pendulum, rows: energy.value(pendulum, rows) - theory.least_energy(pendulum))


THETA = column(Pendulum, "theta", "θ", "pink")
THETA_DOT = column(Pendulum, "theta_dot", "θ̇", "pink")
STRETCH = column(Pendulum, "stretch", "e", "orange")
STRETCH_DOT = column(Pendulum, "stretch_dot", "ė", "orange")
SLIDE = column(Pendulum, "slide", "s", "green")
SLIDE_DOT = column(Pendulum, "slide_dot", "ṡ", "green")
X, Z = column(Pendulum, "x", "x", "sky"), column(Pendulum, "z", "z", "sky")
MOMENTUM = column(Pendulum, "angular_momentum", "L", "teal", "Momentum")
ENERGIES = Plot("Energies above rest", TIME, (KINETIC, above_rest(POTENTIAL), LOST, above_rest(TOTAL)))

SCENE = Scene(
    Pendulum,
    "Two-spring pendulum",
    PendulumDrawing,
    camera=Camera(azimuth=math.radians(-80), elevation=math.radians(7)),
    main=("theta0", "stretch0", "upper_stiffness", "lower_stiffness"),
    shortcuts=(
        Shortcut("hang-at-rest", "Hang at rest", UPPER, theory.at_rest),
        Shortcut("relax", "Relax: start with no slide", LOWER, toggle_relaxed, is_relaxed),
    ),
    readouts={"theta": THETA, "stretch": STRETCH, "slide": SLIDE, "angular_momentum": MOMENTUM, **ENERGY_READOUTS},
    footnote="L is about the pivot, and gravity's torque changes it.",
    plots={
        "theta": Plot("Angle", TIME, (THETA,)),
        "stretch": Plot("Stretch", TIME, (STRETCH,)),
        "slide": Plot("Slide", TIME, (SLIDE,)),
        "theta-phase": Plot("Phase plane of the swing", THETA, (THETA_DOT,)),
        "stretch-phase": Plot("Phase plane of the stretch", STRETCH, (STRETCH_DOT,)),
        "slide-phase": Plot("Phase plane of the slide", SLIDE, (SLIDE_DOT,)),
        "energies": ENERGIES,
        "momentum": Plot("Angular momentum", TIME, (MOMENTUM,)),
        "path": Plot("Path of the bob", X, (Z,), equal=True),
        "error": error_plot({}),
    },
    energies=ENERGIES,
    layers={
        "trace": Layer("Trace of the bob", "Trails", "sky", on=True, trail=lambda _, rows: position(rows)),
        "velocity": Layer("Velocity", "Arrows", "yellow"),
        "forces": Layer("Forces on the bob", "Arrows"),
        "centre-of-mass": Layer("Show centre of mass", "View", "lime"),
        "marks": Layer("Relaxed and static lengths", "View", on=True),
    },
    durations=on_screen(Durations(trails=3, graphs=15)),
    section=lambda _: Section(Cut("theta"), "slide", "slide_dot"),
    twin="theta0",
    separation={"stretch": 2, "slide": 2, "theta": 1, "stretch_dot": 0.2, "slide_dot": 0.2, "theta_dot": 0.2},
)
