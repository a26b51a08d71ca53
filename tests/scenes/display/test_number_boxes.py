"""A box shows the number that was typed, with all its figures."""

import pytest
from viewer import Viewer, session_of

from scenes.declare.text.wording import difference
from scenes.systems.catalogue import named


def text_of(viewer, name):
    return viewer.object(viewer.widgets("winput")[name]).text.replace("\xa0", " ")


@pytest.mark.parametrize(
    ("name", "typed", "shown"),
    [
        ("l", "1.0826", "1.0826 m"),
        ("l", "108,265 cm", None),
        ("l", "108.265 cm", "1.08265 m"),
        ("l", "1.0000000000001", "1.0000000000001 m"),
        ("l", "1/3", "0.3333 m"),
        ("theta", "179.99999", "179.99999°"),
        ("theta", "1 rad", "57.3°"),
        ("theta", "1.000001 rad", "57.29584°"),
        ("speed", "0.12345", "0.12345×"),
    ],
)
def test_a_box_shows_the_figures_that_were_typed(name, typed, shown):
    viewer = Viewer(session_of("simple-pendulum"))
    before = text_of(viewer, name)
    viewer.use("winput", name, typed)
    assert text_of(viewer, name) == (shown or before) and bool(viewer.session.error) == (shown is None)


def test_another_tab_and_a_kept_runs_label_have_the_figures_too():
    viewer = Viewer(session_of("driven-pendulum"))
    viewer.use("winput", "gamma", "1.0826")
    assert text_of(Viewer(viewer.session), "gamma") == "1.0826"
    system = named("driven-pendulum").kind()
    assert difference(system.changed(gamma=1.0826), system.changed(gamma=1.0829)).endswith(" 1.0826")


def test_typing_the_rounded_number_that_a_box_shows_sets_that_number():
    viewer = Viewer(session_of("simple-pendulum"))
    viewer.use("winput", "theta", "1 rad")
    viewer.use("winput", "theta", "57.3°")
    assert viewer.experiment.system.theta == pytest.approx(1.0000736613927508)
