"""What is shown of the spring and bob on a freely turning disk."""

import math

from physics.analysis.chaos.cut import Cut
from physics.disk import Disk, theory
from physics.model import Rows
from physics.model.parameters import AUTO, Auto
from scenes.declare import TIME, Camera, Durations, Layer, Plot, RotatingFrame, Scene, Shortcut, column
from scenes.declare.picture.drawing import position
from scenes.declare.plots import ENERGY_PLOT, error_plot, well_plot
from scenes.declare.quantities import ENERGY_LOST, ENERGY_READOUTS, over_start
from scenes.declare.scene import ARROWS, TRAILS
from scenes.declare.sections import Section
from scenes.declare.timing import on_screen
from scenes.declare.view import COORDINATES
from scenes.declare.well import Well, well
from scenes.systems.disk_drawing import BOB_VECTORS, DiskDrawing

PARTS = "Parts"  # a group of layers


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
INERTIA = column(Disk, "inertia", "I", "blue", "Inertia")
MOMENTUM = column(Disk, "angular_momentum", "L", "teal", "Momentum")
TORQUE = column(Disk, "coriolis_torque", color="pink", label="Torque")
IMPACTS = column(Disk, "impacts", color="text")

SCENE = Scene(
    Disk,
    Disk.title,
    DiskDrawing,
    camera=Camera(azimuth=math.radians(-90), elevation=math.radians(42)),
    main=("theta_dot0", "r_dot0", "stiffness", "disk_mass"),
    sliders=lambda disk: {"r0": disk.limits, "rest_length": (0.0, disk.radius)},
    shortcuts=(
        rim_choice("elastic-rim", "Elastic rim", 1),
        rim_choice("inelastic-rim", "Inelastic rim", 0),
        Shortcut("relax", "Relax: start at the relaxed length", "Bob", toggle_relaxed, is_relaxed),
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
        "skater": Plot("Inertia, spin and L", TIME, tuple(map(over_start, (INERTIA, THETA_DOT, MOMENTUM)))),
        "r": Plot("Radius", TIME, (R,)),
        "r-dot": Plot("Radial speed", TIME, (R_DOT,)),
        "theta": Plot("Angle", TIME, (THETA,)),
        "theta-dot": Plot("Spin", TIME, (THETA_DOT,)),
        "energies": ENERGY_PLOT,
        "phase": Plot("Radial speed against radius", R, (R_DOT,)),
        "coriolis": Plot("Coriolis torque on the disk", TIME, (TORQUE,)),
        "path": Plot("Path from above", X, (Y,), equal=True),
        "potential": well_plot(R, radial_well),
        "error": error_plot({"angular_momentum": MOMENTUM}),
    },
    layers={
        "trace": Layer("Trace of the bob", TRAILS, "sky", on=True, trail=lambda _, rows: position(rows)),
        **{name: Layer(vector.title, ARROWS, vector.color) for name, vector in BOB_VECTORS.items()},
        COORDINATES: Layer("Coordinates"),
        "disk": Layer("Disk", PARTS, on=True),
        "rim": Layer("Rim", PARTS, on=True),
        "spring": Layer("Spring", PARTS, on=True),
        "bob": Layer("Bob", PARTS, on=True),
        "markers": Layer("Relaxed position", PARTS, on=True),
    },
    durations=on_screen(Durations(trails=12, graphs=10)),
    frame=RotatingFrame("Ride with the disk", lambda _, rows: rows["theta"]),
    twin="theta0",
    separation={"r": 1, "theta": 1, "r_dot": 0.3, "theta_dot": 0.3},
    cloud="r_dot0",  # copies that differ only in their angle would never part
    section=lambda _: Section(Cut("theta"), "r", "r_dot"),
    marks_events=False,
)
