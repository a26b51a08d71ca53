"""Every view setting survives being saved and opened, and being sent as a link."""

from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from published import item_of

from physics.analysis.chaos.cut import Cut
from physics.analysis.chaos.spread import spreads
from physics.model.doubts import collected
from scenes.declare.sections import Axis
from scenes.declare.view import CLOUD, TOOLS, Camera, Setup, ViewSettings
from scenes.declare.view_readers import LAYOUTS, diagram_parameters
from scenes.files.scenarios import scenario
from scenes.files.scenarios.rewriting import rewritten
from scenes.files.scenarios.saving import dumps
from scenes.session.handout import Handout
from scenes.session.links import link
from scenes.session.session import Session
from scenes.systems.catalogue import named, names


def with_section(section):
    return scenario.loads(f'system = "double-pendulum"\nview.section = "{section}"'.encode(), "a.toml").setup


def test_the_scenario_beside_a_run_has_the_unit_of_its_section(precess, tmp_path):
    (tmp_path / "mine.toml").write_text('system = "double-pendulum"\nview.section = "theta2_dot = 9"')
    precess("run mine.toml --duration 0.1 --out data.csv")
    assert 'section = "theta2_dot = 9 rad/s"' in (tmp_path / "data.toml").read_text("utf-8")
    assert scenario.load(tmp_path / "data.toml").setup.view.section == Cut("theta2_dot", 9.0)


def test_a_section_that_was_saved_with_rad_for_its_unit_still_opens():
    assert with_section("theta2_dot = 9 rad").view.section == Cut("theta2_dot", 9.0)
    assert with_section("hamiltonian = 1.5e+20 rad").view.section == Cut("hamiltonian", 1.5e20)
    with pytest.raises(ValueError, match="wrong dimension"):
        with_section("theta2_dot = 2 rad")  # No release wrote this, so it is a slip.


@pytest.mark.parametrize("name", ["top", "disk", "pendulum", "body", "tippe-top", "double-pendulum", "orbit"])
def test_a_cut_at_any_column_is_read_back_exactly(name):
    system = named(name).kind()
    for column in system.columns | system.extras:
        for level in (0.0, 90.0, -90.0, 1.083, -2.5e-30):
            with collected() as doubts:
                assert Cut.read(system, Cut(column, level).as_text(system)) == Cut(column, level)
            assert not doubts


def views_of(scene):
    """Any view of a scene. It fails if a setting has been added to the view and not here."""
    kind, system = scene.kind, scene.kind()
    columns = [name for name in system.columns if name != "t"]
    ends = st.lists(st.floats(0.01, 0.9), min_size=2, max_size=2, unique=True).map(lambda pair: tuple(sorted(pair)))

    def axes(names):
        return st.builds(Axis, st.sampled_from(names), st.none() | ends)

    def thousandths(low, high):  # A link holds the camera to three decimals.
        return st.integers(low, high).map(lambda number: number / 1000)

    drawn = {
        "layers": st.frozensets(st.sampled_from(list(scene.layers))),
        "plots": st.tuples(*[st.sampled_from(list(scene.plots))] * 2),
        "camera": st.builds(Camera, thousandths(-20_000, 20_000), thousandths(-1570, 1570), thousandths(400, 5000)),
        "speed": st.floats(0.01, 100) | st.just(float("inf")),
        "trail": st.none() | st.floats(1e-9, 1e9),
        "twin": st.sampled_from(kind.starts()),
        "twin_offset": st.floats(1e-12, 1e-3),
        "readouts": st.none() | st.lists(st.sampled_from(list(scene.readouts)), unique=True).map(tuple),
        "layout": st.sampled_from(list(LAYOUTS)),
        "derivation": st.sampled_from(["", *scene.derivation]),
        "tools": st.frozensets(st.sampled_from(TOOLS)),
    }
    if CLOUD in scene.layers:
        cuts = st.builds(Cut, st.sampled_from([*columns, *system.extras]), st.floats(-1e6, 1e6, allow_subnormal=False))
        chaos = {
            "cloud": st.sampled_from(spreads(kind)),
            "cloud_width": st.floats(1e-9, 1e-3),
            "copies": st.integers(2, 1000),
            "section": cuts | st.builds(Cut, period=st.floats(0.01, 100)),
            "section_axes": st.tuples(axes(columns), axes(columns)),
            "bifurcation_axes": st.tuples(axes(diagram_parameters(kind)), axes(columns)),
        }
        drawn |= {name: st.none() | values for name, values in chaos.items()}
    else:
        drawn |= {name: st.none() for name, setting in ViewSettings.settings().items() if setting.needs_copies}
    assert drawn.keys() == {field.name for field in fields(ViewSettings)}
    return st.builds(ViewSettings, **drawn)


def page_of(item):
    handout = Handout([item])
    return Session(handout.scenario(handout.items[0]), handout=handout)


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in ("top", "hoop") else pytest.mark.long) for name in names()]
)
@settings(max_examples=settings().max_examples // 3)
@given(data=st.data())
def test_every_view_setting_survives_saving_opening_and_a_link(name, data):
    scene = named(name)
    first, second = (Setup(scene.kind(), data.draw(views_of(scene))) for _ in range(2))
    with collected():
        opened = scenario.loads(dumps(first).encode(), "a.toml")
        assert opened.setup == first
        assert scenario.loads(rewritten(opened, second).encode(), "a.toml").setup == second
        sender, receiver = (page_of(item_of(opened.text, "a")) for _ in range(2))
        sender.experiment.start(second)
        receiver.follow(link(sender.handout, sender.experiment, sender.teacher.visit))
    assert receiver.experiment.setup == second
