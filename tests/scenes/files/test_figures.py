"""Figures for handouts, and a run's own table and plot."""

import math

import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.text import Text

from physics import Top, predict, simulate
from scenes.cli import main
from scenes.files.figures import sheet
from scenes.systems.catalogue import SCENES


@pytest.fixture
def draw(precess, monkeypatch):
    """Runs a command, and returns the figure that it saved."""
    saved, save = [], sheet.save
    monkeypatch.setattr(sheet, "save", lambda figure, *rest: (saved.append(figure), save(figure, *rest)))

    def call(line, warns=None):
        precess(f"{line} --out a.svg", warns)
        return saved[-1]

    return call


def words(figure):
    return " | ".join(" ".join(text.get_text().split()) for text in figure.findobj(Text) if text.get_visible())


def test_a_figure_states_its_parameters_and_names_its_axes_once(draw):
    said = words(draw("plot top --plot path --set spin=222 --duration 1"))
    assert "Simulated with shape disk, mass 0.1 kg" in said and "spin 222 rad/s, initial tilt 30°" in said
    assert "| Centre of mass $x$ (m)" in said and "ustom" not in said
    well = words(draw("plot top --plot potential"))
    assert "Start" in well and "Now" not in well


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "plot"), [(n, p) for n, s in SCENES.items() for p in s.plots if len(s.plots[p].ys) > 1]
)
def test_curves_that_share_axes_differ_without_colour(draw, name, plot):
    for axes in draw(f"plot {name} --plot {plot} --duration 0.3").axes:
        looks = {(line.get_linestyle(), line.get_marker()) for line in axes.lines}
        assert len(looks) == len(axes.lines) > 0


def test_presets_are_compared_in_panels_that_hold_them_whole(draw):
    figure = draw("plot top --compare cusps,loops,waves --plot path --duration 2")
    for axes, preset in zip(figure.axes, ("cusps", "loops", "waves"), strict=True):
        (line,), end = axes.lines, simulate(Top.preset(preset), 2, 2)
        assert axes.get_title().startswith(preset.capitalize()) and "spin 1" in axes.get_title()
        assert line.get_xydata()[-1] == pytest.approx([end["x"][-1], end["y"][-1]])
        assert axes.get_xlim() == figure.axes[0].get_xlim() and abs(line.get_xdata()).max() < axes.get_xlim()[1] + 0.01
    assert "spin" not in figure.get_supxlabel()


def test_runs_are_overlaid_with_a_title_a_size_and_radians(draw):
    figure = draw("plot top --vary spin=100:300:3 --duration 1 --title $5&$6 --size 12x9cm --radians")
    tilt, _ = figure.axes
    for line, spin in zip(tilt.lines, (100, 200, 300), strict=True):
        assert line.get_ydata().max() == pytest.approx(predict(Top(spin=spin))["theta_max"], rel=1e-4)
        assert f"spin {spin} rad/s" in words(figure)
    assert len({(line.get_linestyle(), line.get_marker()) for line in tilt.lines}) == 3
    assert figure.get_size_inches() * 2.54 == pytest.approx([12, 9]) and figure.get_suptitle() == "$5&$6"
    assert "(rad)" in tilt.get_ylabel() and "°" not in words(figure)


def test_a_sweep_draws_its_formula_as_a_smooth_curve(draw):
    figure = draw("sweep top --vary spin=100:500:3")
    formula, simulated = figure.axes[0].lines
    spin, rate = formula.get_data()
    assert len(spin) > 200 and len(simulated.get_xdata()) == 3
    np.testing.assert_allclose(rate, 0.1 * 9.81 * 0.2 / (5e-4 * spin))
    assert "Simulated" in words(figure) and "easured" not in words(figure)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--compare cusps", "2 to 12 different presets"),
        ("--compare cusps,cusps", "2 to 12 different presets"),
        ("--size 6x60", "from 2 to 40 inches"),
        ("--size 1x4", "from 2 to 40 inches"),
        ("--compare cusps,lops", "did you mean 'loops'"),
        ("--vary spin=1:2:9", "from 2 to 8"),
        ("--size big", "like 12x8cm"),
        ("--size 800x600", "from 2 to 40 inches"),
    ],
)
def test_bad_options_get_one_message_and_no_file(tmp_path, capsys, options, message):
    assert main(["plot", "top", *options.split(), "--out", str(tmp_path / "a.png")]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_options_without_effect_are_pointed_out(precess, draw):
    precess("sweep top --vary spin=100:200:2 --radians", warns="no effect on a table")
    draw("plot top --compare cusps,fast --preset loops --duration 0.1", warns="--preset has no effect")


def test_a_run_prints_as_a_short_table_and_plots_itself():
    plt.switch_backend("agg")
    run = simulate(Top(), 10, 0.001)
    lines = repr(run).splitlines()
    assert len(lines) < 14 and max(map(len, lines)) <= 88 and "10,001 rows" in lines[0] and "energy" in lines[-2]
    assert lines[3].split()[:2] == ["0", f"{math.pi / 6:.5g}"]
    assert len(run.plot()) == 3 and "0 rows" in repr(run.at([]))
    (axes,) = run.plot("y", x="x")
    assert (axes.lines[0].get_xydata() == np.transpose([run["x"], run["y"]])).all() and axes.get_ylabel() == "y (m)"
    with pytest.raises(ValueError, match="did you mean 'theta'"):
        run.plot("thta")
    plt.close("all")
