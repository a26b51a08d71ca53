"""What is shown of the spinning top."""

import math
from typing import Any

import numpy as np

from physics.analysis.chaos.cut import Cut
from physics.analysis.theory import predictions
from physics.model import Array, Rows
from physics.model.parameters import DEGREES
from physics.solver.scales import scales
from physics.top import Top, theory
from physics.translation import tr, tr_context
from scenes.declare import TIME, Camera, Durations, Layer, Plot, Quantity, RotatingFrame, Scene, column
from scenes.declare.picture.drawing import position
from scenes.declare.plots import ENERGY_PLOT, error_plot, well_plot
from scenes.declare.quantities import ENERGY_READOUTS
from scenes.declare.scene import ARROWS, TRAILS, VIEW
from scenes.declare.sections import Section
from scenes.declare.timing import pace_of
from scenes.declare.well import Well, well
from scenes.systems.top_drawing import TopDrawing
from scenes.systems.top_pose import direction


def predicted(top: Top, name: str) -> float | None:
    """The value of one of the theory's formulas, or None if it does not apply."""
    value = predictions(top)[name]
    return value if isinstance(value, float) else None


def durations(top: Top) -> Durations:
    """Show a little over one turn of the precession, within bounds that are in seconds on the screen."""
    second, precession = pace_of(top).seconds, predicted(top, "mean_precession")
    turn = math.tau / abs(precession) / second if precession else 3.0
    trails = min(max(1.15 * turn, 1), 30)
    graphs = 20 if top.drag else max(round(min(1.1 * turn, 20)), 4)
    return Durations(trails * second, graphs * second)


def few_nutations(top: Top) -> float:
    """The span of the graphs (s), cut short if the nutations in it would run together."""
    return min(durations(top).graphs, 12 * (predicted(top, "nutation_period") or math.inf))


def first_readouts(top: Top) -> tuple[str, ...]:
    """A top that nods more than once a second shows its mean precession, since the present one would flicker."""
    flickers = top.spin and scales(top).rate * pace_of(top).seconds > math.tau
    return "theta", "mean_precession" if flickers else "phi_dot", "psi_dot"


def precession_angle(top: Top, rows: Rows) -> Any:
    """The angle of the frame that turns with the mean precession, or with φ itself if there is no formula for that."""
    mean = predicted(top, "mean_precession")
    return rows["phi"] if mean is None else mean * rows["t"]


def gyroscopic(top: Top, now: Rows) -> Any:
    """The gyroscopic precession for the starting spin, since ψ̇ wobbles. With drag it is for the present spin."""
    return theory.gyroscopic(top, now["psi_dot"] if top.drag else top.spin)


def phi_with_gaps(_: Top, rows: Rows) -> Array:
    """φ in degrees, with a gap where it jumps at the vertical. A line across the jump would look like precession."""
    jumps = (np.abs(np.diff(rows["phi"], append=rows["phi"][-1])) > 2.5) & (np.sin(rows["theta"]) < 0.3)
    return np.where(jumps, np.nan, np.degrees(rows["phi"]))


def tilt_well(top: Top, now: Rows) -> Well:
    """The effective potential in θ, for the present momenta."""

    def potential(theta: Any) -> Any:
        return theory.effective_potential(top, now["p_phi"], now["p_psi"], theta)

    low, high = 1e-4, math.pi - 1e-4  # the potential is 0/0 on the vertical
    return well(potential, (low, high), min(max(now["theta"], low), high), now["nodding_energy"], DEGREES.factor)


THETA = column(Top, "theta", "θ", "sky")
THETA_DOT = column(Top, "theta_dot", "θ̇", "sky")
PHI = column(Top, "phi", "φ", "pink")
PHI_DOT = column(Top, "phi_dot", "φ̇", "pink", tr("Precession"))
PSI = column(Top, "psi", "ψ", "orange")
PSI_DOT = column(Top, "psi_dot", "ψ̇", "orange", tr_context("a rate of rotation", "Spin"))
X, Y, Z = column(Top, "x", "x", "blue"), column(Top, "y", "y", "brown"), column(Top, "z", "z", "lime")
P_PHI = column(Top, "p_phi", "p_φ", "teal")
P_PSI = column(Top, "p_psi", "p_ψ", "orange")
_BODY = tr_context("a component of ω on the body’s axes", "Body")
BODY_RATES = tuple(
    column(Top, f"omega{k + 1}", f"ω{'₁₂₃'[k]}", color, _BODY + f" ω{'₁₂₃'[k]}")
    for k, color in enumerate(("blue", "lime", "orange"))
)
GYROSCOPIC = Quantity(
    tr_context("short for gyroscopic precession", "Gyroscopic"), "mgd/I₃ψ̇", "rad/s", "pink", gyroscopic
)
MEAN_PRECESSION = Quantity(
    tr("Mean precession"), "⟨φ̇⟩", "rad/s", "pink", lambda _, found: found["mean_precession"], measured=True
)
CLOSED_FORM_ERRORS = (
    Quantity("", "Δθ", "10⁻¹² rad", "sky", lambda top, rows: 1e12 * theory.tilt_error(top, rows)),
    Quantity("", r"\sin θ \, Δφ", "10⁻¹² rad", "pink", lambda top, rows: 1e12 * theory.sideways_error(top, rows)),
)

SCENE = Scene(
    Top,
    Top.title,
    TopDrawing,
    description=tr(
        "A top spins about its own axis, with its point on a pivot. The axis can tilt, and can swing round the "
        "vertical. The tilt is measured from straight up."
    ),
    narrated=("theta", "phi", "psi_dot"),
    camera=Camera(azimuth=math.radians(-70), elevation=math.radians(22)),
    main=("spin", "theta0", "phi_dot0", "distance"),
    readouts={
        "theta": THETA,
        "mean_precession": MEAN_PRECESSION,
        "phi_dot": PHI_DOT,
        "gyroscopic_precession": GYROSCOPIC,
        "psi_dot": PSI_DOT,
        **{f"omega{k + 1}": omega for k, omega in enumerate(BODY_RATES)},
        "phi": PHI._replace(wraps=0),
        "psi": PSI._replace(wraps=0),
        **ENERGY_READOUTS,
        "p_phi": P_PHI,
        "p_psi": P_PSI,
    },
    first_readouts=first_readouts,
    plots={
        "tilt": Plot(tr("Tilt and precession"), TIME, (THETA, PHI_DOT), span=few_nutations),
        "path": Plot(tr("Centre of mass from above"), X, (Y._replace(color="green"),), equal=True),
        "phi-psi": Plot(tr("{y} against {x}", y="φ", x="ψ"), PSI, (PHI._replace(value=phi_with_gaps),)),
        "xyz": Plot(tr("x, y and z"), TIME, (X, Y, Z)),
        "phase": Plot(tr("Tilt rate against tilt"), THETA, (THETA_DOT,)),
        "energies": ENERGY_PLOT,
        "potential": well_plot(THETA, tilt_well),
        "error": error_plot({"p_phi": P_PHI, "p_psi": P_PSI}),
        "exact": Plot(
            tr("Distance from closed form"),
            TIME,
            CLOSED_FORM_ERRORS,
            obstacle=lambda top: tr("There is no closed form with drag.") if top.drag else "",
        ),
    },
    layers={
        "tip-trail": Layer(
            tr("Tip of the axis"), TRAILS, "sky", on=True, trail=lambda drawing, rows: drawing.tip * direction(rows)
        ),
        "centre-trail": Layer(tr("Centre of mass"), TRAILS, "green", trail=lambda _, rows: position(rows)),
        "momentum": Layer(tr("Angular momentum L"), ARROWS, "teal"),
        "angular-velocity": Layer(tr("Angular velocity ω"), ARROWS, "orange"),
        "torque": Layer(tr("Gravity's torque τ"), ARROWS, "pink"),
        "weight": Layer(tr("Weight m g"), ARROWS, "violet"),
        "body-axes": Layer(tr("Body axes"), ARROWS),
        "tilt-circles": Layer(tr("Predicted tilts"), VIEW, "sky"),
        "angles": Layer(tr("Euler's angles θ, φ, ψ")),
    },
    durations=durations,
    frame=RotatingFrame(tr("Ride with the precession"), precession_angle),
    section=lambda _: Section(Cut("psi"), "theta", "theta_dot"),
    twin="theta0",
    separation={"theta": 1, "phi": 1, "theta_dot": 0.1, "phi_dot": 0.1},
)
