"""The disk's bob at its hub and rim: impacts, chatter and rest.

At a stop ṙ becomes −restitution · ṙ. A bob that is pressed against it comes to rest once its bounces are slower than
its `rest_speed`. A nearly elastic bob may need millions of bounces to get there, so bounces lower than CHATTER of the
motion's scale are followed as parabolas of slowly changing height instead of one by one.

Chatter and rest are one mode, `held`, in which the state's `r` is the stop, `r_dot` the speed of the bounces
(0 at rest), `impacts` counts on between bounces, and `held` is +1 at the rim and −1 at the hub.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..model import Array, Event, Wall

CHATTER = 1e-5  # the parabolas misplace energy by the square of this
# After an inelastic impact the bob returns to the stop with exactly no speed. Turning this little beyond it, as a
# fraction of the radius, is the integrator's own error: a touch, and no impact.
TOUCH = 5e-12
FEW_BOUNCES = 1000  # so many are always followed one by one
R, R_DOT, THETA_DOT, DISSIPATED, IMPACTS, HELD = 0, 1, 3, 4, 5, 6


class Stops(NamedTuple):
    disk: Any  # the Disk, whose module imports this one

    def events(self) -> list[Event]:
        """Meeting the hub, meeting the rim, and the end of chatter."""
        disk = self.disk
        walls = [
            Wall(
                "r",
                level=stop,
                direction=side,
                jump=partial(self._bounce, stop=stop, side=side),
                armed=lambda state: not state[HELD],
                speed="r_dot",
                touch=TOUCH * disk.radius,
            )
            for side, stop in zip((-1, 1), disk.limits, strict=True)
        ]
        coming_to_rest = Event(
            "r_dot",
            level=disk.rest_speed,
            direction=-1,
            jump=partial(self._with_speed, r_dot=0.0),
            armed=lambda state: bool(state[HELD]),
        )
        return [*walls, coming_to_rest]

    def _with_speed(self, state: Array, r_dot: float) -> Array:
        disk = self.disk
        state[DISSIPATED] += 0.5 * disk.bob_mass * (state[R_DOT] ** 2 - r_dot**2)
        state[R_DOT], state[IMPACTS] = r_dot, math.floor(state[IMPACTS])
        return state

    def _bounce(self, state: Array, stop: float, side: int) -> Array:
        disk = self.disk
        speed, spin = disk.restitution * abs(state[R_DOT]), state[THETA_DOT]
        state[R] = stop
        state[IMPACTS] += state[R_DOT] != 0
        pressed = side * disk.outward(stop, spin)  # m/s²
        rate_squared = disk.stiffness / disk.bob_mass + 4 * spin**2 + (disk.damping / disk.bob_mass) ** 2
        balanced = speed == 0 and pressed >= -1e-12 * rate_squared * disk.radius  # any pull is only rounding
        if balanced or (pressed > 0 and speed < disk.rest_speed):
            state[HELD] = side
            return self._with_speed(state, 0.0)
        low = pressed > 0 and speed**2 < 2 * pressed * CHATTER * min(disk.radius, pressed / max(rate_squared, 1e-200))
        if low and speed * disk.restitution**FEW_BOUNCES > disk.rest_speed:
            state[HELD] = side
            return self._with_speed(state, speed / math.sqrt(disk.restitution))  # so that it is `speed` in mid-flight
        return self._with_speed(state, -side * speed)

    def held_rhs(self, stop: float, speed: float, spin: float) -> Sequence[float]:
        """Rates averaged over one bounce, which lasts 2 speed / pressed."""
        disk = self.disk
        if speed == 0:
            return 0, 0, spin, 0, 0, 0, 0
        outward = disk.outward(stop, spin)
        pressed, mean_r = abs(outward), stop - speed * speed / (3 * outward)
        slowing = disk.damping / (3 * disk.bob_mass) * speed - 0.5 * pressed * math.log(disk.restitution)
        bounces = pressed / (2 * max(speed, disk.rest_speed / 10))
        mean_spin = spin * disk.inertia(stop) / disk.inertia(mean_r)
        return 0, -slowing, mean_spin, 0, disk.bob_mass * speed * slowing, bounces, 0

    def held_motion(self, states: Array) -> tuple[Array, Array, Array]:
        """r, ṙ and θ̇, with each chattering state placed on its parabola."""
        disk = self.disk
        r, r_dot, spin = states[R].copy(), states[R_DOT].copy(), states[THETA_DOT].copy()
        at = (states[HELD] != 0) & (r_dot != 0)
        stop, speed = r[at], r_dot[at]
        r_dot[at] = states[HELD, at] * speed * (2 * np.modf(states[IMPACTS, at])[0] - 1)
        r[at] = stop - (speed**2 - r_dot[at] ** 2) / (2 * disk.outward(stop, spin[at]))
        spin[at] *= disk.inertia(stop) / disk.inertia(r[at])
        return r, r_dot, spin
