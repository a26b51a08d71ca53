"""The figure of a fit. Its fits are made by hand, from a small swing whose motion is a cosine."""

import math
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.text import Text
from pytest import approx

import physics
from physics.fitting.result import Estimate, Fit, Restart
from physics.fitting.settings import FitSettings, Match
from physics.model.recording import MeasuredColumn, Recording
from scenes.files.figures import sheet
from scenes.files.figures.fit_figure import draw_fit
from scenes.files.figures.sheet import Style

AMPLITUDE, OFFSET = 1e-3, 2e-4  # rad; the data lie this far above the model
NAME = r"$\bad{$ angle"


def fit_of(swings, matches=1):
    system = physics.load("simple-pendulum").changed(l=9.81 / math.tau**2, theta=AMPLITUDE)
    t = np.linspace(0, swings, 12 * swings + 1)
    column = MeasuredColumn(NAME, 2, AMPLITUDE * np.cos(math.tau * t) + OFFSET, "rad")
    estimates = {"l": Estimate(system.l, 1.2e-4, "m", "Length"), "m": Estimate(1.0, None, "kg", "Mass")}
    settings = FitSettings((Match(NAME, "theta"),) * matches, ("l", "m"))
    recording = Recording(t + 30, (column,), "$a_{$.csv")
    return Fit(system, recording, settings, estimates, {}, (OFFSET,) * matches, len(t), ("A remark.",))


def drawn(fit, style=None):
    style = style or Style()
    figure = sheet.blank(Path("a.png"), style.size or sheet.SIZE)
    draw_fit(figure, fit, style)
    return figure


def points(axes, label):
    return next(line for line in axes.lines if line.get_label() == label).get_xydata().T


def test_it_has_the_data_the_model_the_residuals_and_the_values_and_a_name_stays_text():
    figure = drawn(fit_of(5))
    figure.draw_without_rendering()
    upper, lower = figure.axes
    t, data = points(upper, "Data")
    assert (t[0], t[-1], data[0]) == approx((30, 35, math.degrees(AMPLITUDE + OFFSET)))
    t, model = points(upper, "Model")
    assert model == approx(math.degrees(AMPLITUDE) * np.cos(math.tau * t), abs=1e-6)
    assert points(lower, "Data − model")[1] == approx(math.degrees(OFFSET), abs=1e-6)
    texts = " ".join(" ".join(text.get_text() for text in figure.findobj(Text)).split())
    for expected in ("0.24849 ± 0.00012 m", "not determined", "0.0115°", "gravity 9.81 m/s²", "A remark.", NAME):
        assert expected in texts


def test_in_radians_the_residuals_have_a_unit_of_their_own():
    upper, lower = drawn(fit_of(2), Style(radians=True)).axes
    assert "(µrad)" in lower.get_ylabel() and points(lower, "Data − model")[1] == approx(200, abs=0.1)
    assert "(rad)" in upper.get_ylabel() and points(upper, "Data")[1][0] == approx(AMPLITUDE + OFFSET)


def test_restarts_are_marked():
    fit = fit_of(4)
    state = tuple(fit.system.initial_state())
    upper, _ = drawn(replace(fit, restarts=(Restart(1.0, state, (), ()), Restart(3.0, state, (), ())))).axes
    assert points(upper, "Restart")[0] == approx([31, 33], abs=0.02)


@pytest.mark.long
def test_hundreds_of_swings_get_a_close_up_and_nothing_overlaps():
    figure = drawn(fit_of(300, matches=3))
    figure.draw_without_rendering()
    assert len(figure.axes) == 12 and np.ptp(points(figure.axes[1], "Model")[0]) == approx(3, abs=0.1)
    boxes = [text.get_window_extent() for text in figure.subfigs[1].texts if text.get_text()]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not any(one.overlaps(other) for one, other in combinations([*boxes, figure.axes[-2].get_tightbbox()], 2))


def test_a_size_that_cannot_hold_the_values_is_refused():
    with pytest.raises(ValueError, match="larger --size"):
        drawn(fit_of(2), Style(size=(2, 2)))
