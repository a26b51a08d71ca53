"""What is shown of the spring and bob on a freely turning disk."""

import math

from physics.analysis.chaos.cut import Cut
from physics.disk import Disk, theory
from physics.model import Rows
from physics.model.parameters import AUTO, Auto
from physics.translation import tr, tr_context
from scenes.declare import TIME, Camera, Durations, Layer, Plot, RotatingFrame, Scene, Shortcut, column
from scenes.declare.picture.drawing import position
from scenes.declare.plots import ENERGY_PLOT, error_plot, well_plot
from scenes.declare.quantities import ENERGY_LOST, ENERGY_READOUTS, over_start
from scenes.declare.scene import ARROWS, PARTS, TRAILS
from scenes.declare.sections import Section
from scenes.declare.timing import on_screen
from scenes.declare.view import COORDINATES
from scenes.declare.well import Well, well
from scenes.systems.disk_drawing import BOB_VECTORS, DiskDrawing


def is_relaxed(disk: Disk) -> bool:
    """Whether the bob starts at the spring's relaxed length, whatever that is."""
    return isinstance(disk.r0, Auto)


def toggle_relaxed(disk: Disk) -> dict[str, float]:
    """The values for a click on the Relax box. Unticking it moves the bob halfway to the stop that has more room."""
    hub, rim = disk.limits
    stop = rim if disk.r0 <= disk.radius / 2 else hub
    return {"r0": (disk.r0 + stop) / 2 if is_relaxed(disk) else AUTO}


def rim_choice(name: str, label: str, restitution: float) -> Shortcut:
    """A radio button that sets the rim's coefficient of restitution."""
    values = {"restitution": restitution}
    return Shortcut(name, label, "Disk", lambda _: values, lambda disk: disk.restitution == restitution, radio=True)


def radial_well(disk: Disk, now: Rows) -> Well:
    """The effective potential in r, between the hub and the rim."""
    return well(lambda r: theory.effective_potential(disk, r), disk.limits, now["r"], now["radial_energy"])


R = column(Disk, "r", "r", "sky")
R_DOT = column(Disk, "r_dot", "ṙ", "green")
THETA = column(Disk, "theta", "θ", "pink")
THETA_DOT = column(Disk, "theta_dot", "θ̇", "orange")
X, Y = column(Disk, "x", "x", "sky"), column(Disk, "y", "y", "sky")
INERTIA = column(Disk, "inertia", "I", "blue", tr_context("short for moment of inertia", "Inertia"))
MOMENTUM = column(Disk, "angular_momentum", "L", "teal", tr_context("short for angular momentum", "Momentum"))
TORQUE = column(Disk, "coriolis_torque", color="pink", label=tr("Torque"))
IMPACTS = column(Disk, "impacts", color="text")

SCENE = Scene(
    Disk,
    Disk.title,
    DiskDrawing,
    description=tr(
        "A level disk turns freely about its centre. A bob slides along one radius, and a spring ties it to the centre."
    ),
    narrated=("r", "theta_dot"),
    camera=Camera(azimuth=math.radians(-90), elevation=math.radians(42)),
    main=("theta_dot0", "r_dot0", "stiffness", "disk_mass"),
    sliders=lambda disk: {"r0": disk.limits, "rest_length": (0.0, disk.radius)},
    shortcuts=(
        rim_choice("elastic-rim", tr("Elastic rim"), 1),
        rim_choice("inelastic-rim", tr("Inelastic rim"), 0),
        Shortcut("relax", tr("Relax: start at the relaxed length"), "Bob", toggle_relaxed, is_relaxed),
    ),
    readouts={
        "r": R,
        "theta_dot": THETA_DOT,
        "angular_momentum": MOMENTUM,
        "inertia": INERTIA,
        "r_dot": R_DOT,
        "theta": THETA._replace(wraps=0),
        **ENERGY_READOUTS,
        "dissipated": ENERGY_LOST,
        "impacts": IMPACTS,
    },
    plots={
        "skater": Plot(tr("Inertia, spin and L"), TIME, tuple(map(over_start, (INERTIA, THETA_DOT, MOMENTUM)))),
        "r": Plot(tr("Radius"), TIME, (R,)),
        "r-dot": Plot(tr("Radial speed"), TIME, (R_DOT,)),
        "theta": Plot(tr("Angle"), TIME, (THETA,)),
        "theta-dot": Plot(tr_context("a disk’s turning rate", "Spin"), TIME, (THETA_DOT,)),
        "energies": ENERGY_PLOT,
        "phase": Plot(tr("Radial speed against radius"), R, (R_DOT,)),
        "coriolis": Plot(tr("Coriolis torque on the disk"), TIME, (TORQUE,)),
        "path": Plot(tr("Path from above"), X, (Y,), equal=True),
        "potential": well_plot(R, radial_well),
        "error": error_plot({"angular_momentum": MOMENTUM}),
    },
    layers={
        "trace": Layer(tr("Trace of the bob"), TRAILS, "sky", on=True, trail=lambda _, rows: position(rows)),
        **{name: Layer(vector.title, ARROWS, vector.color) for name, vector in BOB_VECTORS.items()},
        COORDINATES: Layer(tr("Coordinates")),
        "disk": Layer(tr_context("a part of the apparatus", "Disk"), PARTS, on=True),
        "rim": Layer(tr_context("a part of the apparatus", "Rim"), PARTS, on=True),
        "spring": Layer(tr_context("a part of the apparatus", "Spring"), PARTS, on=True),
        "bob": Layer(tr_context("a part of the apparatus", "Bob"), PARTS, on=True),
        "markers": Layer(tr("Relaxed position"), PARTS, on=True),
    },
    durations=on_screen(Durations(trails=12, graphs=10)),
    frame=RotatingFrame(tr("Ride with the disk"), lambda _, rows: rows["theta"]),
    twin="theta0",
    separation={"r": 1, "theta": 1, "r_dot": 0.3, "theta_dot": 0.3},
    cloud="r_dot0",  # copies that differ only in their angle would never part
    section=lambda _: Section(Cut("theta"), "r", "r_dot"),
    marks_events=False,
)
