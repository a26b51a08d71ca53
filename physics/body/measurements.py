"""Measures the body's predicted quantities in its motion."""

import math

import numpy as np

from ..analysis.comparison import WAITING
from ..analysis.history_window import STILL, HistoryWindow
from ..analysis.theory import Missing, Value, predictions
from ..model import Array, Event, Rows
from ..model.rotations import attitude
from ..translation import tr
from . import theory
from .equations import Body, omega

SLOPE = np.array(
    [-49 / 20, 6, -15 / 2, 20 / 3, -15 / 4, 6 / 5, -1 / 6]
)  # a one-sided first derivative, from seven points


def measure(history: HistoryWindow) -> dict[str, Value]:
    body, now = history.system, history.sample([history.end])
    step = 0.01 / history.rate
    slopes = omega(history.sample(step * np.arange(7))) @ SLOPE / step
    found: dict[str, Value] = {"euler": theory.without_noise(body, slopes.tolist(), 1e-10)}
    if theory.is_kovalevskayas(body):
        found["kovalevskaya"] = theory.kovalevskaya(body, now).item()
    if body.internal_friction and not body.torque:
        found |= _final(body, now)
    if theory.why_not_free(body):
        return _predicted(body, found)
    found["closed_form_distance"] = float(np.linalg.norm(theory.closed_form_error(body, now)))
    if not theory.exact(body).steady:
        found |= _cycle(history) | _symmetric(history) | {"middle_axis_growth": _growth(history)}
    return _predicted(body, found)


def _predicted(body: Body, found: dict[str, Value]) -> dict[str, Value]:
    """Only those measurements that have a prediction."""
    return {name: value for name, value in found.items() if not isinstance(predictions(body)[name], Missing)}


def _final(body: Body, now: Rows) -> dict[str, Value]:
    """The spin and energy of a body with internal friction, once it spins about its greatest axis."""
    spin = omega(now)[:, 0]
    momentum, speed = spin * body.moments, math.hypot(*spin)
    along = math.hypot(*np.cross(spin, momentum)) <= 1e-3 * speed * math.hypot(*momentum)
    lowest = spin @ momentum <= 1.001 * (momentum @ momentum) / max(body.moments)  # other axes are unstable
    if along and (lowest or theory.exact(body).steady):
        return {"final_spin": speed, "final_energy": now["energy"].item()}
    return dict.fromkeys(("final_spin", "final_energy"), WAITING)


def _precession(history: HistoryWindow, axis: int, start: float, end: float) -> float:
    """The mean rate at which one of the body's axes goes round L (rad/s)."""
    times = np.linspace(start, end, 9 + math.ceil(8 * history.rate * (end - start)))
    speed = math.hypot(*history.system.steady_turn)
    tips, pole = attitude(history.sample(times))[:, axis].T, history.system.steady_turn / speed
    first = tips[0] - (tips[0] @ pole) * pole
    bearings = tips @ first + 1j * (tips @ np.cross(pole, first))
    # The steady turn is taken out and put back only to count whole turns, which may be many between samples.
    return speed + _turning(bearings * np.exp(-1j * speed * (times - start))) / (end - start)


def _turning(phasors: Array) -> float:
    """The angle (rad) through which a series of complex numbers turns, whole turns included."""
    angles = np.unwrap(np.angle(phasors))
    return float(angles[-1] - angles[0])


def _symmetric(history: HistoryWindow) -> dict[str, Value]:
    """The rates of precession of a body with two equal moments."""
    if (axis := theory.symmetry_axis(history.system)) is None:
        return {}
    rows = history.recent_rows(16)
    t, spin = rows["t"], omega(rows)
    if len(t) < 3:
        return dict.fromkeys(theory.SYMMETRIC, WAITING)
    if math.hypot(spin[axis - 2, 0], spin[axis - 1, 0]) < STILL * abs(spin[axis, 0]):
        return dict.fromkeys(theory.SYMMETRIC, Missing(tr("the wobble is too small to measure")))
    about = _precession(history, axis, t[0], t[-1])
    within = _turning(spin[axis - 2] + 1j * spin[axis - 1]) / float(t[-1] - t[0])
    per_spin = about / float(abs(spin[axis, -1]) or math.inf)
    return {"body_precession": within, "space_precession": about, "wobbles_per_spin": per_spin}


def _cycle(history: HistoryWindow) -> dict[str, Value]:
    """The period and all that goes with it, from the moments at which the spin about the middle axis changes sign."""
    body, motion = history.system, theory.exact(history.system)
    if motion.on_separatrix:
        return {}
    names = {
        axis: name
        for axis, name in zip(theory.axes_by_moment(body), theory.WOBBLES, strict=True)
        if axis != motion.middle
    }
    found: dict[str, Value] = dict.fromkeys(names.values(), Missing(tr("this run does not circle that axis")))
    times = history.event_times(Event(f"omega{motion.middle + 1}"), 3)
    found["flip_time"] = float(times[-1] - times[-2]) if len(times) > 1 else WAITING
    if len(times) < 3:
        return found | dict.fromkeys(
            ("period", "mean_precession", "elliptic_parameter", names[motion.circled]), WAITING
        )
    period = float(times[2] - times[0])
    greatest, least = omega(history.sample([times[0], times[0] + period / 4]))[motion.circled]  # dn is 1, and √(1 − m)
    parameter = float(1 - (least / greatest) ** 2)
    is_small = abs(least) * body.moments[motion.circled] > theory.NEAR * math.hypot(*body.momentum)
    return found | {
        "period": period,
        "mean_precession": _precession(history, motion.circled, times[0], times[2]),
        "elliptic_parameter": parameter if parameter > 1e-11 else 0.0,
        names[motion.circled]: math.tau / period if is_small else Missing(tr("this wobble is not small")),
    }


def _growth(history: HistoryWindow) -> Value:
    """The growth rate σ (1/s) of a wobble about the middle axis.

    Where L comes nearest to that axis, each other component f is a sum of two exponentials, so f″ = σ² f.
    """
    body, motion, step = history.system, theory.exact(history.system), 0.05 / history.rate
    size, middle = math.hypot(*body.momentum), motion.middle
    if theory.symmetry_axis(body) is not None or body.moments[middle] * motion.amplitudes[middle] < theory.NEAR * size:
        return Missing(tr("this run does not come near that axis"))
    times = np.arange(0, min(history.end, 60 / history.rate), 5 * step)
    shares = abs(omega(history.sample(times))[middle]) * body.moments[middle] / size
    shares[shares > 1 - 1e-8] = 0  # so near the axis, the rest is too small for the solver to follow closely
    if shares.max(initial=0) < theory.NEAR:
        return WAITING
    before, at, after = omega(history.sample(times[shares.argmax()] + step * np.arange(3)))[motion.circled]
    return math.acosh(max((before + after) / (2 * at), 1)) / step
