"""No two curves, trails or arrows differ by colour alone, in what the page is sent or in a figure."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from viewer import Viewer, quick, session_of

from scenes.declare import Quantity
from scenes.declare.line_styles import line_style
from scenes.declare.palette import legible
from scenes.declare.scene import ARROWS, TRAILS
from scenes.declare.view import TWIN
from scenes.display.stage.legend import legend
from scenes.display.stage.samples import line_sample
from scenes.files.figures import plot_figure
from scenes.files.figures.sheet import Style
from scenes.files.scenarios.scenario import Scenario, load
from scenes.series import SMALL_DOT, Mark, Provenance, Series, styled
from scenes.session.session import Session
from scenes.systems import catalogue

QUICK = "top", "incline"
SYSTEMS = [pytest.param(name, marks=() if name in QUICK else pytest.mark.long) for name in catalogue.names()]


def viewer_of(name, layers=(), **view):
    setup = catalogue.named(name).opening()
    view = replace(setup.view, layers=setup.view.layers | set(layers), **view)
    return Viewer(Session(Scenario(setup._replace(view=view)), False))


def confusable(things):
    """Of pairs of a colour and all else about a look, the looks that come in more than one colour."""
    colors = defaultdict(set)
    for color, look in things:
        colors[repr(look)].add(repr(color))
    return [look for look, own in colors.items() if len(own) > 1]


def sent_series(viewer, pane=0):
    made = [(index, one.get("source")) for index, one in viewer.made.items()]
    return [(viewer.object(i).color, source) for i, source in made if source and source["feed"].split()[1] == str(pane)]


def graph_looks(viewer, pane=0):
    """Where a curve's end dots are does not count, since they may be out of sight. A line's marker is only on those."""
    for color, source in sent_series(viewer, pane):
        if "dotRadius" in source:
            yield (color, source["shaded"]), ("dots", source["marker"], source["dotRadius"] < SMALL_DOT)
        elif len(viewer.feeds[source["feed"]]) == 1 and "well" in source["feed"]:
            yield color, ("position", source["marker"])
        else:
            yield color, (source.get("vertical"), source["dashes"], source.get("faint"))


def samples(markup):
    return re.findall(r"<svg.*?</svg>", markup)


def show_plot(viewer, name):
    viewer.use("menu", "plot-0", list(viewer.experiment.scene.plots).index(name))


def view_looks(viewer):
    """The trails, and the arrows that have no name beside them."""
    parts = {tuple(made["part"]): made for made in viewer.made.values() if "part" in made}
    visible = viewer.parts()
    for (key, kind), thing in visible.items():
        made, arrow = parts[key, kind], key.removesuffix(" shaft")
        if kind.startswith("trail"):
            yield thing.color, ("trail", made["dashes"], made["thin"], made["swept"])
        elif kind in ("shaft", "flat arrow", "turning arrow") and (arrow, "label") not in visible:
            heads = sum(other.startswith(f"{arrow} head") for other, _ in visible)
            yield thing.color, (kind, heads, made.get("marker"))


@pytest.mark.parametrize("name", SYSTEMS)
def test_every_plot_and_layer_with_a_twin_and_a_kept_run(name):
    scene = catalogue.named(name)
    layers = [key for key, layer in scene.layers.items() if layer.group in (TRAILS, ARROWS) or layer.trails]
    viewer = viewer_of(name, [*layers, *(key for key in scene.layers if key.endswith("free-body") or key == TWIN)])
    later = viewer.experiment.motion.plot_span(next(iter(scene.plots.values()))) / 4
    viewer.seek(later)
    viewer.use("button", "keep")
    assert viewer.experiment.comparable
    assert confusable(view_looks(viewer)) == []
    key = samples(viewer.properties["key", "innerHTML"])
    assert len(set(key)) == len(key) == len(scene.trails(viewer.experiment.view.layers)) + 2
    assert all(trail.color == legible(trail.color) for trail in scene.trails(set(scene.layers)).values())

    for plot in quick(scene.plots):
        show_plot(viewer, plot)
        assert confusable(graph_looks(viewer)) == [], plot
        shown, markup = viewer.tab._panes[0].shown.series, viewer.properties["legend-0", "innerHTML"]
        named = [one for one in shown if one.is_named and one.mark is not Mark.POSITION]
        if sum(one.is_curve for one in shown) > 1:
            is_kept = any(one.provenance is Provenance.KEPT for one in shown)
            assert len(set(samples(markup))) == len(named) + is_kept, plot
        assert all(one.quantity.color == legible(one.quantity.color) for one in named), plot


def test_a_single_curve_and_a_single_trail_are_solid_and_the_curve_has_no_sample():
    viewer = Viewer(session_of("top"))
    ((_, source),) = sent_series(viewer, pane=1)
    assert source["dashes"] == source["marker"] == [] and not samples(viewer.properties["legend-1", "innerHTML"])
    assert [look for _, look in view_looks(viewer) if look[0] == "trail"] == [("trail", [], False, False)]


def test_a_sample_has_the_lengths_of_its_dashes():
    for number in range(1, 12):
        dashes = line_style(number).dashes
        boxes = np.array(re.findall(r"M([\d.]+) \S+?h([\d.]+)", line_sample(line_style(number))), float)
        drawn = np.diff(np.column_stack([boxes[:, 0], boxes.sum(axis=1)]).ravel())
        assert drawn[: len(dashes) - 1] == pytest.approx(dashes[:-1], abs=0.06)
    assert len({line_sample(line_style(number)) for number in range(12)}) == 12
    assert len({line_style(number).dashes for number in range(50)}) == 50


def test_the_branches_of_a_formula_share_a_style():
    viewer = viewer_of("simple-pendulum")
    show_plot(viewer, "phase")
    dashes = {source["feed"]: source["dashes"] for _, source in sent_series(viewer)}
    assert dashes["graph 0"] == [] != dashes["graph 0 formula 0"] == dashes["graph 0 formula 1"]


def test_data_take_the_marker_of_their_curve_and_a_cloud_gives_way_to_them():
    def series(key, mark, provenance=Provenance.SIMULATED, repeats=""):
        return Series(key, Quantity(key, "", "m", "sky"), provenance, mark, np.zeros((3, 2)), repeats=repeats)

    plot = styled(
        [
            series("a", Mark.LINE),
            series("b", Mark.LINE),
            series("data", Mark.DOTS, Provenance.RECORDED, "b"),
            series("cloud a", Mark.DOTS, Provenance.CLOUD, "a"),
            series("cloud b", Mark.DOTS, Provenance.CLOUD, "b"),
        ]
    )
    a, b, data, cloud_a, cloud_b = (one.style.marker for one in plot)
    assert a == cloud_a != b == data and cloud_b not in (a, b)
    assert styled(plot) == plot and len(set(samples(legend(plot)))) == 3


@pytest.mark.long
def test_the_dots_of_a_section_its_kept_run_and_its_other_orbits():
    viewer = viewer_of("henon-heiles", ["fill"])
    viewer.seek(60)
    viewer.use("button", "keep")
    viewer.finish(until=lambda: len(viewer.feeds.get("graph 1 fill", ())) > 0)
    assert len(sent_series(viewer, 1)) == 3 and confusable(graph_looks(viewer, 1)) == []
    assert "Kept run" in viewer.text("legend-1")


@pytest.mark.long
def test_the_labs_data_differ_from_the_rows_that_are_not_used():
    viewer = Viewer(Session(load(catalogue.lessons()["lab-pendulum"]), False))
    viewer.settle()
    viewer.use("winput", "lab-to", "6")
    assert "Not used" in viewer.text("legend-0") and len(set(samples(viewer.properties["legend-0", "innerHTML"]))) == 3
    assert confusable(graph_looks(viewer, 0)) == confusable(graph_looks(viewer, 1)) == []


def test_the_twin_is_striped_and_is_named_once_it_has_parted():
    for offset, has_parted in (1e-8, False), (0.5, True):
        viewer = viewer_of("pendulum", [TWIN], twin="theta0", twin_offset=offset)
        assert ("twin", "twin ball") in viewer.parts()
        assert (("twin's name", "label") in viewer.parts()) == has_parted
    assert viewer.place("twin's name") == pytest.approx(viewer.place("twin"))


def test_each_energy_bar_and_each_row_of_the_cursor_has_its_name():
    viewer = viewer_of("top", ["energy-bars"], plots=("energies", "tilt"), tools=frozenset({"cursor"}))
    bars = [one["markup"] for one in viewer.elements.values() if one["class"].startswith("bar ")]
    assert [re.sub("<.*?>", "", bar) for bar in bars] == ["Kinetic", "Potential", "Lost", "Total"]
    for name in "Kinetic", "Potential":
        assert f"{name} (J)" in [viewer.text(element).replace("\xa0", " ") for element in viewer.elements]
        viewer.send("measure", ["curve", 0, 1])


@pytest.mark.parametrize("name, plot", [("top", "energies"), ("top", "potential"), ("incline", "slope-friction")])
def test_a_figure_has_the_dashes_of_the_page(name, plot):
    viewer, figure = viewer_of(name), Figure()
    viewer.seek(1.5)
    show_plot(viewer, plot)
    panel = plot_figure.Panel("", [viewer.experiment.motion])
    plot_figure.draw_plot(figure, [panel], plot_figure.Request(plot, 1.5, None, Style()))
    (axes,) = figure.axes
    looks = [(line._unscaled_dash_pattern[1], line.get_marker(), line.get_linewidth()) for line in axes.lines]
    assert confusable(zip((line.get_color() for line in axes.lines), looks, strict=True)) == []
    curves = [line for line in axes.lines if line.get_transform() is axes.transData]
    on_page = [source["dashes"] for _, source in sent_series(viewer) if not source.get("vertical")]
    assert [list(line._unscaled_dash_pattern[1] or []) for line in curves] == on_page
