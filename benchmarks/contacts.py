"""What contacts cost, against phases that are written by hand and against two engines that step through time."""

import importlib
import importlib.metadata
import importlib.util
import math
import tempfile
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.integrate import solve_ivp
from scipy.optimize import brentq

from benchmarks.frame_rate import play
from benchmarks.rig import Row, best_time, browser
from physics import define, simulate
from physics.model import Array

G = 9.81  # m/s²
HEIGHT, RESTITUTION, BALL_RADIUS = 1.0, 0.8, 0.05  # m, 1 and m: of the bouncing ball
SPEED, FRICTION, RADIUS = 8.0, 0.2, 0.1  # m/s, 1 and m: of the bowling ball
LEAST_SPEED = 6e-8  # m/s; the phases end their bounces here, which gives the time of rest as closely as Precess does
ENGINE_STEP = 25e-6  # s
DT = 0.01  # s, between rows
CRADLE = """
[system]
gravity = "g"
indices = { i = [1, "N"], j = [1, "N - 1"] }
coordinates."theta[i]" = { start = "-A step(1.5 - i)" }
constants = { N = 5, A = "0.5 rad", m = "0.1 kg", l = "0.2 m", d = "0.03 m", g = "9.81 m/s^2" }
points."ball[i]" = { mass = "m", at = ["i d + l sin(theta[i])", 0, "-l cos(theta[i])"] }
contacts."touch[j]" = { gap = "hypot(ball[j + 1]_x - ball[j]_x, ball[j + 1]_z - ball[j]_z) - d", restitution = 1 }
"""


class Case(NamedTuple):
    """A motion with a closed form. Each method gives the ball's height or place (m) at the `times`."""

    name: str
    times: Array
    exact: Array
    ours: Callable[[], Array]
    by_phases: Callable[[Array, float], Array]  # for a tolerance

    def error(self, places: Array) -> float:
        return float(abs(places - self.exact).max() / abs(self.exact).max())


def _phase(slope: Any, since: float, state: Any, times: Array, tolerance: float, event: Any = None) -> Any:
    if event:
        event.terminal, event.direction = True, -1
    span = since, times[-1]
    return solve_ivp(slope, span, state, "DOP853", times[times >= since], events=event, rtol=tolerance, atol=tolerance)


def _bouncing_by_phases(times: Array, tolerance: float) -> Array:
    since, state, heights = 0.0, [HEIGHT, 0.0], np.zeros(len(times))
    while state[0] or state[1] > LEAST_SPEED:
        # Just after a bounce the height is zero, so the event is the zero of the mean speed since then.
        def lands(t: float, y: Array, since: float = since) -> float:
            return float(y[0] / (t - since) if t > since else y[1] or 1)

        found = _phase(lambda _, y: (y[1], -G), since, state, times, tolerance, lands)
        heights[times.searchsorted(found.t)] = found.y[0] if len(found.t) else 0
        since, state = found.t_events[0][0], [0.0, -RESTITUTION * found.y_events[0][0][1]]
    return heights


def _bouncing() -> Case:
    times, speed = np.linspace(0, 5, 501), math.sqrt(2 * G * HEIGHT)
    heights, since = np.zeros(len(times)), -speed / G
    for _ in range(200):
        heights = np.maximum(heights, (times - since) * (speed - G * (times - since) / 2))
        since, speed = since + 2 * speed / G, speed * RESTITUTION
    system = define(
        gravity=G,
        coordinates={"z": HEIGHT + BALL_RADIUS},
        points={"ball": {"mass": 0.1, "at": [0, 0, "z"]}},
        contacts={"floor": {"gap": f"z - {BALL_RADIUS}", "restitution": RESTITUTION}},
    )
    return Case(
        "5 s of a ball that bounces to rest",
        times,
        heights,
        lambda: simulate(system, 5, DT)["floor_gap"],
        _bouncing_by_phases,
    )


def _bowling_by_phases(times: Array, tolerance: float) -> Array:
    def slides(_: float, y: Array) -> tuple[float, ...]:
        return y[2], y[3], -FRICTION * G, 2.5 * FRICTION * G / RADIUS

    first = _phase(slides, 0.0, [0, 0, SPEED, 0], times, tolerance, lambda _, y: y[2] - RADIUS * y[3])
    second = _phase(lambda _, y: (y[2], y[3], 0, 0), first.t_events[0][0], first.y_events[0][0], times, tolerance)
    return np.append(first.y[0], second.y[0])


def _bowling() -> Case:
    times = np.linspace(0, 2, 201)
    sliding = np.minimum(times, SPEED / (3.5 * FRICTION * G))
    places = SPEED * sliding - FRICTION * G * sliding**2 / 2 + 5 / 7 * SPEED * (times - sliding)
    system = define(
        gravity=G,
        coordinates={"x": {"value": 0, "rate": SPEED}, "z": RADIUS, "a": 0},
        bodies={"ball": {"mass": 7, "solid": "sphere", "radius": RADIUS, "at": ["x", 0, "z"], "turn": [["y", "a"]]}},
        contacts={"lane": {"gap": f"z - {RADIUS}", "slip": f"x_dot - {RADIUS} a_dot", "friction": FRICTION}},
    )
    return Case("2 s of a bowling ball", times, places, lambda: simulate(system, 2, DT)["x"], _bowling_by_phases)


def _cradle() -> Row:
    with tempfile.TemporaryDirectory() as folder, browser() as chromium:
        (path := Path(folder) / "cradle.toml").write_text(CRADLE, "utf-8")
        (ours, pace), (top, _) = play(chromium, "open", str(path)), play(chromium, "top")
    measured = {"Precess": f"{ours:.0f} a second", "Against": f"the top's, {top:.0f} a second"}
    what = f"The frames of Newton's cradle, at {pace:.2f} of real time"
    return {"What": what, **measured, "Ratio": f"{ours / top:.2f}", "Target": "0.8 or more"}


def contacts() -> Iterator[Row]:
    """The phases get the loosest tolerance at which they are as accurate as Precess, or right to 1e-13."""
    for case in (_bouncing(), _bowling()):
        goal = max(case.error(case.ours()), 1e-13)
        tolerance = next(one for one in np.logspace(-3, -13, 11) if case.error(case.by_phases(case.times, one)) <= goal)
        ours, theirs = best_time(case.ours, 15), best_time(partial(case.by_phases, case.times, tolerance), 15)
        times = {"Precess": f"{1e3 * ours:.1f} ms", "Against": f"phases under `solve_ivp`, {1e3 * theirs:.1f} ms"}
        yield {"What": case.name, **times, "Ratio": f"{ours / theirs:.2f}", "Target": "2 or less"}
    yield _cradle()


def _stepped(step: Callable[[], object], place: Callable[[], float], times: Array) -> Array:
    places = [place()]
    for _ in times[1:]:
        for _ in range(round(DT / ENGINE_STEP)):
            step()
        places.append(place())
    return np.array(places)


def _pymunk(is_bowling: bool, times: Array) -> Array:
    pymunk: Any = importlib.import_module("pymunk")
    space, radius = pymunk.Space(), RADIUS if is_bowling else BALL_RADIUS
    space.gravity, space.collision_slop = (0, -G), 1e-6
    body = pymunk.Body(1, 0.4 * radius**2)
    body.position, body.velocity = (0, radius + HEIGHT * (not is_bowling)), (SPEED * is_bowling, 0)
    ball, floor = pymunk.Circle(body, radius), pymunk.Segment(space.static_body, (-1, -1), (100, -1), 1)
    ball.friction, floor.friction = FRICTION, 1
    ball.elasticity, floor.elasticity = RESTITUTION * (not is_bowling), 1
    space.add(body, ball, floor)
    return _stepped(
        partial(space.step, ENGINE_STEP), lambda: body.position.x if is_bowling else body.position.y - radius, times
    )


def _mujoco_ball(contact: str, radius: float, height: float) -> tuple[Callable[[], None], Any]:
    """A function that takes one step, and the data of a ball at this height (m) above a plane."""
    mujoco: Any = importlib.import_module("mujoco")
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><option timestep="{ENGINE_STEP}" gravity="0 0 {-G}" cone="elliptic"/>'
        f"<default><geom {contact}/></default>"
        f'<worldbody><geom type="plane" size="100 100 1"/><body pos="0 0 {radius + height}">'
        f'<freejoint/><geom type="sphere" size="{radius}" mass="1"/></body></worldbody></mujoco>'
    )
    data = mujoco.MjData(model)
    return partial(mujoco.mj_step, model, data), data


@cache
def _mujoco_bounce() -> str:
    """MuJoCo's contacts are soft. This is a spring that its step resolves, damped to give the wanted restitution."""
    rate = 0.02 / ENGINE_STEP  # rad/s; a stiffer spring is less accurate, since the step then blurs its bounce

    def contact(damping: float) -> str:
        return f'condim="1" solref="{-(rate**2)} {-2 * damping * rate}"'

    def excess(damping: float) -> float:
        step, data = _mujoco_ball(contact(damping), BALL_RADIUS, 0)
        data.qvel[2] = -(speed := math.sqrt(2 * G * HEIGHT))
        while data.qpos[2] <= BALL_RADIUS:
            step()
        return float(data.qvel[2] / speed - RESTITUTION)

    return contact(brentq(excess, 0.01, 0.3))


def _mujoco(is_bowling: bool, times: Array) -> Array:
    if not is_bowling:
        step, data = _mujoco_ball(_mujoco_bounce(), BALL_RADIUS, HEIGHT)
        return _stepped(step, lambda: data.qpos[2] - BALL_RADIUS, times)
    step, data = _mujoco_ball(f'friction="{FRICTION} 0 0"', RADIUS, 0)
    data.qvel[0] = SPEED
    return _stepped(step, lambda: data.qpos[0], times)


def rivals() -> Iterator[Row]:
    """Pymunk and MuJoCo are measured only if they are installed."""
    for is_bowling, case in ((False, _bouncing()), (True, _bowling())):
        methods = {"Precess": case.ours}
        for name, engine in {"Pymunk": _pymunk, "MuJoCo": _mujoco}.items():
            if importlib.util.find_spec(name.lower()):
                methods[f"{name} {importlib.metadata.version(name)}"] = partial(engine, is_bowling, case.times)
        for name, method in methods.items():
            yield {
                "What": case.name,
                "Method": name,
                "Error": f"{case.error(method()):.0e}",
                "Time": f"{1e3 * best_time(method):.0f} ms",
            }
