"""Searches along the constraints for a steady motion.

Like `equilibrium_search.py` it follows the overdamped motion, (K + λ M) Δξ = F, with a damping λ that shrinks until
the steps are Newton's. The independent coordinates are chosen afresh at every step, so it can go right round a circle.
"""

import numpy as np

from ...model import Array
from ...solver.scales import scales
from .constrained import Chart, ConstrainedSystem

MAX_STEPS = 300
LONGEST_STEP = 0.3  # of a coordinate's size
RUNAWAY = 1e6  # sizes


def _stiffness_ratios(chart: Chart) -> tuple[Array, Array]:
    """The eigenvalues of M⁻¹ K (1/s²), by their real parts, and its eigenvectors."""
    values, vectors = np.linalg.eig(np.linalg.solve(chart.linear.mass, chart.linear.stiffness))
    return values.real, vectors.real


class ConstrainedSearch:
    def __init__(self, steady: ConstrainedSystem) -> None:
        self._steady, self._start = steady, steady.system.start_point.coordinates
        self._rate = scales(steady.system).rate

    def _reach(self, chart: Chart, step: Array) -> float:
        """The length of a step, as a multiple of the longest that is allowed. That grows on the way to a far place."""
        steady, q = self._steady, chart.point.coordinates
        longest = np.maximum(LONGEST_STEP * steady.sizes, abs(q - self._start) * ~steady.is_in_a_sine)
        return float((abs(chart.basis @ step)[: len(q)] / longest).max(initial=0))

    def _after(self, chart: Chart, step: Array) -> Chart | None:
        q = self._steady.moved(chart, step)
        return None if q is None else self._steady.chart(q)

    def _settle(self, chart: Chart, is_downhill: bool) -> Chart | None:
        """Where the steps from a point end, or None if they do not. Newton's own steps may also end on a hilltop."""
        damping, sizes = self._rate**2 * is_downhill, self._steady.sizes
        for _ in range(MAX_STEPS):
            (mass, _, stiffness), q = chart.linear, chart.point.coordinates
            if not chart.force.any():
                return chart
            if (abs(q - self._start) > RUNAWAY * sizes).any():
                return None
            if is_downhill:
                damping = max(damping, -2 * _stiffness_ratios(chart)[0].min())
            roots = np.sqrt(abs(mass.diagonal()))
            matrix = (stiffness + damping * mass) / roots / roots[:, None]
            step = np.linalg.lstsq(matrix, chart.force / roots, rcond=1e-14)[0] / roots
            if self._reach(chart, step) < 1e-14:  # it has arrived, or the force that is left moves no coordinate
                is_stiff = damping * abs(mass @ step).sum() < 0.5 * abs(chart.force).sum()
                is_explained = (
                    abs(matrix @ (step * roots) - chart.force / roots).sum() < 0.5 * abs(chart.force / roots).sum()
                )
                if is_stiff or damping < 1e-30 * self._rate**2:
                    return chart if is_stiff and is_explained else None
                damping /= 100
                continue
            step = step / max(self._reach(chart, step), 1)
            trial = self._after(chart, step)
            # The force along the step may have turned round, but not by so much that the step has leapt over the well.
            if trial and (
                not is_downhill or trial.force @ (chart.basis @ step)[trial.independent] > -0.5 * chart.force @ step
            ):
                chart, damping = trial, damping / 4
            elif is_downhill:
                damping = max(5 * damping, float(2 * chart.force @ step / (step @ mass @ step)))
            else:
                return None
        return None

    def _centred(self, chart: Chart) -> Chart:
        """In a well that is flatter than a parabola, rounding hides the force near the bottom. Zero may be that."""
        q, sizes = chart.point.coordinates, self._steady.sizes
        is_small = (abs(q) > 1e-12 * sizes) & (abs(q) < 1e-4 * sizes) & ~self._steady.is_absent[: len(q)]
        step = np.append(-q * is_small, np.zeros(len(chart.basis) - len(q)))[chart.independent]
        if not step.any():
            return chart
        halfway, centre = self._after(chart, step / 2), self._after(chart, step)
        return centre if halfway and centre and not (halfway.force.any() or centre.force.any()) else chart

    def _tidied(self, chart: Chart | None) -> Chart | None:
        """The same point, with zero for each coordinate that differs from zero only by rounding."""
        if not chart:
            return None
        q = self._centred(chart).point.coordinates
        return self._steady.chart(np.where((abs(q) < 1e-12 * self._steady.sizes) & (q != self._start), 0.0, q))

    def downhill(self) -> Chart | None:
        """Where the overdamped motion from the start would end, or None if it would not."""
        chart = self._steady.chart(self._start)
        for _ in range(2 * len(self._start) + 1):  # it may come to rest on a saddle, once for each direction
            chart = self._tidied(chart and self._settle(chart, is_downhill=True))
            if not chart:
                break
            values, vectors = _stiffness_ratios(chart)
            if values.min() >= -1e-10 * abs(values).max():
                break
            way_down = vectors[:, values.argmin()]
            chart = self._after(chart, 0.1 * way_down / (self._reach(chart, way_down) or 1))
        return chart

    def nearest(self) -> Chart | None:
        """A steady motion of any kind, by Newton's method, if there is one close to the start."""
        chart = self._steady.chart(self._start)
        chart = self._tidied(chart and self._settle(chart, is_downhill=False))
        is_close = (
            chart
            and (abs(chart.point.coordinates - self._start) < 0.5 * self._steady.sizes)[
                ~self._steady.is_absent[: len(self._start)]
            ].all()
        )
        return chart if is_close else None
