"""The mean frequency of an oscillation whose amplitude and phase vary slowly, by complex demodulation.

When normal modes exchange energy, the motion never repeats. Each mode still has a frequency, which is the centre of
the narrow band that holds its power.
"""

import math
from collections.abc import Callable

import numpy as np

from ..model import Array

LEAST_CYCLES, MOST_CYCLES = 8, 128
SAMPLES_PER_CYCLE = 12
FILTER_CYCLES = 4  # the length of the low-pass filter, which then passes frequencies within about a tenth
LEAST_SHARE = 0.8  # the fraction of the signal's power that must be in that band


def carrier_frequency(signal: Callable[[Array], Array], guess: float, start: float, end: float) -> float | None:
    """The mean frequency (rad/s) of a function of time between two moments (s), if it has one near the guess."""
    cycles = min((end - start) * guess / math.tau, MOST_CYCLES)
    if cycles < LEAST_CYCLES:
        return None
    step = math.tau / guess / SAMPLES_PER_CYCLE
    times = end - step * np.arange(math.floor(cycles * SAMPLES_PER_CYCLE))[::-1]
    values = signal(times)
    values = values - np.average(values, weights=np.hanning(len(values)))
    if not (size := abs(values).max()) or not math.isfinite(size):
        return None
    values = values / size
    low_pass = np.hanning(FILTER_CYCLES * SAMPLES_PER_CYCLE + 1)
    low_pass /= low_pass.sum()
    taper = np.hanning(len(values) - len(low_pass) + 1)  # so that the result hardly depends on where the record ends
    frequency = guess
    for _ in range(3):
        envelope = np.convolve(values * np.exp(-1j * frequency * (times - end)), low_pass, "valid")
        phase_advance = (taper[1:] + taper[:-1]) @ (envelope[1:] * envelope[:-1].conj())
        frequency += float(np.angle(phase_advance)) / step
    power_in_band, power = 2 * taper @ abs(envelope) ** 2, taper @ np.convolve(values**2, low_pass, "valid")
    return frequency if power_in_band > LEAST_SHARE * power and frequency > 0 else None
