"""What is shown of the pendulum of two springs."""

import math

from physics.analysis.chaos.cut import Cut
from physics.pendulum import Pendulum, theory
from physics.pendulum.equations import LOWER, UPPER
from physics.translation import tr, tr_context
from scenes.declare import TIME, Camera, Durations, Layer, Plot, Scene, Shortcut, column
from scenes.declare.picture.drawing import position
from scenes.declare.plots import error_plot
from scenes.declare.quantities import ENERGY_READOUTS, KINETIC, LOST, POTENTIAL, TOTAL, Quantity
from scenes.declare.scene import ARROWS, TRAILS, VIEW
from scenes.declare.sections import Section
from scenes.declare.timing import on_screen
from scenes.declare.view import COORDINATES
from scenes.systems.pendulum_drawing import PendulumDrawing


def is_relaxed(pendulum: Pendulum) -> bool:
    """Whether the bob starts in the middle of the crossbar, where the light spring is relaxed."""
    return pendulum.slide0 == 0


def toggle_relaxed(pendulum: Pendulum) -> dict[str, float]:
    """The values for a click on the Relax box. Unticking it slides the bob by about a third of the arm's length."""
    return {"slide0": float(f"{pendulum.upper_length / 3:.1g}") if is_relaxed(pendulum) else 0}


def above_rest(energy: Quantity) -> Quantity:
    """An energy measured from the state of rest. Measured from the pivot, it is too large for its changes to show."""
    return energy._replace(value=lambda pendulum, rows: energy.value(pendulum, rows) - theory.least_energy(pendulum))


THETA = column(Pendulum, "theta", "θ", "pink")
THETA_DOT = column(Pendulum, "theta_dot", "θ̇", "pink")
STRETCH = column(Pendulum, "stretch", "e", "orange")
STRETCH_DOT = column(Pendulum, "stretch_dot", "ė", "orange")
SLIDE = column(Pendulum, "slide", "s", "green")
SLIDE_DOT = column(Pendulum, "slide_dot", "ṡ", "green")
X, Z = column(Pendulum, "x", "x", "sky"), column(Pendulum, "z", "z", "sky")
MOMENTUM = column(Pendulum, "angular_momentum", "L", "teal", tr_context("short for angular momentum", "Momentum"))
ENERGIES_ABOVE_REST = Plot(tr("Energies above rest"), TIME, (KINETIC, above_rest(POTENTIAL), LOST, above_rest(TOTAL)))

SCENE = Scene(
    Pendulum,
    Pendulum.title,
    PendulumDrawing,
    description=tr(
        "A heavy spring swings from a pivot, with a crossbar at its lower end. A bob slides along the crossbar, and"
        " a second spring ties it to the middle."
    ),
    camera=Camera(azimuth=math.radians(-80), elevation=math.radians(7)),
    main=("theta0", "stretch0", "upper_stiffness", "lower_stiffness"),
    shortcuts=(
        Shortcut("hang-at-rest", tr("Hang at rest"), UPPER, theory.at_rest),
        Shortcut("relax", tr("Relax: start with no slide"), LOWER, toggle_relaxed, is_relaxed),
    ),
    readouts={"theta": THETA, "stretch": STRETCH, "slide": SLIDE, "angular_momentum": MOMENTUM, **ENERGY_READOUTS},
    footnote=tr("L is about the pivot, and gravity's torque changes it."),
    plots={
        "theta": Plot(tr("Angle"), TIME, (THETA,)),
        "stretch": Plot(tr_context("of a spring", "Stretch"), TIME, (STRETCH,)),
        "slide": Plot(tr_context("of the bob along its crossbar", "Slide"), TIME, (SLIDE,)),
        "theta-phase": Plot(tr("Phase plane of the swing"), THETA, (THETA_DOT,)),
        "stretch-phase": Plot(tr("Phase plane of the stretch"), STRETCH, (STRETCH_DOT,)),
        "slide-phase": Plot(tr("Phase plane of the slide"), SLIDE, (SLIDE_DOT,)),
        "energies": ENERGIES_ABOVE_REST,
        "momentum": Plot(tr("Angular momentum"), TIME, (MOMENTUM,)),
        "path": Plot(tr("Path of the bob"), X, (Z,), equal=True),
        "error": error_plot({}),
    },
    energies=ENERGIES_ABOVE_REST,
    layers={
        "trace": Layer(tr("Trace of the bob"), TRAILS, "sky", on=True, trail=lambda _, rows: position(rows)),
        "velocity": Layer(tr("Velocity"), ARROWS, "yellow"),
        "forces": Layer(tr("Forces on the bob"), ARROWS),
        "centre-of-mass": Layer(tr("Show centre of mass"), VIEW, "lime"),
        COORDINATES: Layer(tr("Coordinates")),
        "marks": Layer(tr("Relaxed and static lengths"), VIEW, on=True),
    },
    durations=on_screen(Durations(trails=3, graphs=15)),
    section=lambda _: Section(Cut("theta"), "slide", "slide_dot"),
    twin="theta0",
    separation={"stretch": 2, "slide": 2, "theta": 1, "stretch_dot": 0.2, "slide_dot": 0.2, "theta_dot": 0.2},
)
