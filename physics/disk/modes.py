"""The three modes of the disk's bob: sliding freely, chattering against the hub or the rim, and resting there.

At an impact ṙ becomes −restitution · ṙ. A bob that is pressed against a stop comes to rest once its bounces are slower
than its `rest_speed`. A nearly elastic bob may need millions of bounces to get there, so bounces lower than CHATTER of
the motion's scale are followed as parabolas of slowly changing height, instead of one by one.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ..model import Array, Event, Mode, StateLayout, Transition, Wall
from ..model.state import Samples, StateView

STATE = StateLayout(
    r="r", r_dot="r_dot", theta="theta", theta_dot="theta_dot", dissipated="dissipated", impacts="impacts"
)

CHATTER = 1e-5  # the parabolas misplace energy by the square of this
# After an inelastic impact the bob returns to the stop with exactly no speed. Turning this little beyond it, as a
# fraction of the radius, is the integrator's own error: a touch, and no impact.
TOUCH = 5e-12
FEW_BOUNCES = 1000  # so many are always followed one by one
HUB, RIM = -1, 1  # the direction in which the bob meets each


def _with_speed(disk: Any, state: StateView, r_dot: float) -> Array:
    """The state with this radial speed. The kinetic energy that goes is counted as lost."""
    state.dissipated += 0.5 * disk.bob_mass * (state.r_dot**2 - r_dot**2)
    state.r_dot, state.impacts = r_dot, math.floor(state.impacts)
    changed: Array = state.array
    return changed


class Sliding(Mode):
    """The bob moves along its track, by the disk's own equations."""

    def events(self) -> list[Event]:
        disk = self.system
        return [
            Wall(
                "r",
                level=stop,
                direction=side,
                jump=partial(self._bounce, stop=stop, side=side),
                speed="r_dot",
                touch=TOUCH * disk.radius,
            )
            for side, stop in zip((HUB, RIM), disk.limits, strict=True)
        ]

    def _bounce(self, before: Array, stop: float, side: int) -> Array | Transition:
        disk, state = self.system, STATE.view(before)
        speed, spin = disk.restitution * abs(state.r_dot), state.theta_dot
        state.r = stop
        state.impacts += state.r_dot != 0
        pressed = side * disk.outward_acceleration(stop, spin)  # m/s²
        rate_squared = disk.stiffness / disk.bob_mass + 4 * spin**2 + (disk.damping / disk.bob_mass) ** 2
        is_balanced = speed == 0 and pressed >= -1e-12 * rate_squared * disk.radius  # any pull is only rounding
        if is_balanced or (pressed > 0 and speed < disk.rest_speed):
            return Transition(_with_speed(disk, state, 0.0), Resting(disk))
        reach = min(disk.radius, pressed / max(rate_squared, 1e-200))  # m, over which the pressing is about the same
        is_low = pressed > 0 and speed**2 < 2 * pressed * CHATTER * reach
        if is_low and speed * disk.restitution**FEW_BOUNCES > disk.rest_speed:
            mean_speed = speed / math.sqrt(disk.restitution)  # it falls steadily, and so is `speed` in mid-flight
            return Transition(_with_speed(disk, state, mean_speed), Chattering(disk))
        return _with_speed(disk, state, -side * speed)


class Chattering(Mode):
    """The bob makes tiny bounces on a stop, and the equations are averaged over one of them.

    Here `r` is the stop, `r_dot` is the speed of the bounces, and `impacts` counts on between one and the next.
    """

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self.slopes(t, state.tolist())

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        disk, (stop, speed, _, spin, _, _) = self.system, state
        outward = disk.outward_acceleration(stop, spin)
        pressed, mean_r = abs(outward), stop - speed * speed / (3 * outward)
        slowing = disk.damping / (3 * disk.bob_mass) * speed - 0.5 * pressed * np.log(disk.restitution)
        bounces_per_second = pressed / (2 * np.maximum(speed, disk.rest_speed / 10))
        mean_spin = spin * disk.inertia(stop) / disk.inertia(mean_r)
        return 0, -slowing, mean_spin, 0, disk.bob_mass * speed * slowing, bounces_per_second

    def events(self) -> list[Event]:
        return [Event("r_dot", level=self.system.rest_speed, direction=-1, jump=self._come_to_rest)]

    def _come_to_rest(self, state: Array) -> Transition:
        return Transition(_with_speed(self.system, STATE.view(state), 0.0), Resting(self.system))

    def tabulate(self, samples: Samples) -> dict[str, Array]:
        """Each averaged state is placed on the parabola of its bounce."""
        disk, mean, true = self.system, STATE.view(samples.states), STATE.view(samples.states.copy())
        outward = disk.outward_acceleration(mean.r, mean.theta_dot)
        true.r_dot = np.sign(outward) * mean.r_dot * (2 * np.modf(mean.impacts)[0] - 1)
        true.r = mean.r - (mean.r_dot**2 - true.r_dot**2) / (2 * outward)
        true.theta_dot *= disk.inertia(mean.r) / disk.inertia(true.r)
        return super().tabulate(samples._replace(states=true.array))


class Resting(Mode):
    """The bob is pressed against a stop for good, and the disk turns steadily."""

    def rhs(self, t: float, state: Array) -> Sequence[float]:
        return self.slopes(t, state)

    def slopes(self, t: Any, state: Any) -> Sequence[Any]:
        return 0, 0, STATE.view(state).theta_dot, 0, 0, 0

    def tabulate(self, samples: Samples) -> dict[str, Array]:
        return super().tabulate(samples) | {"r_ddot": np.zeros_like(samples.t)}
