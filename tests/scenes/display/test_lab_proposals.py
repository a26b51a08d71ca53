"""What the page chooses for the user: a stretch from the release, and whether data belong to a file that is opened."""

import pytest
from springs import EXAMPLE, RELEASE, STIFFNESS, spring_file
from swings import drop, settle, use
from typed import PENDULUM
from viewer import Viewer, session_of

from physics.fitting.settings import Match
from scenes.files.scenarios import scenario
from scenes.session.session import Session

SPRING = EXAMPLE.read_text("utf-8")
CART = """format = 2
[system]
kinetic = "m x1_dot^2 / 2"
potential = "-F x1"
coordinates = { x1 = "0 m" }
constants = { m = "1 kg", F = "1 N" }
"""


@pytest.fixture
def viewer():
    viewer = Viewer(Session(scenario.loads(SPRING, "spring.toml")))
    viewer.send("run")
    drop(viewer, spring_file())
    return viewer


def since(viewer):
    return viewer.experiment.lab.settings.since


def reopened(viewer):
    viewer.send("save-scenario")
    again = Viewer(Session(scenario.loads(viewer.saved["mass-on-a-spring.toml"], "mine.toml")))
    again.send("run")
    settle(again)
    return again


def test_dropped_data_are_fitted_from_their_release(viewer):
    assert since(viewer) == pytest.approx(RELEASE, abs=0.05) and "release" in viewer.session.notice
    use(viewer, "button", "lab-fit")
    assert viewer.experiment.lab.fit.values["k"] == pytest.approx(STIFFNESS, rel=1e-3)
    assert since(reopened(viewer)) == since(viewer)
    drop(viewer, spring_file(release=2.4, duration=9))
    assert since(viewer) == pytest.approx(2.4, abs=0.05)


def test_the_proposal_follows_the_match(viewer):
    viewer.session.attempt(lambda: viewer.session.bench.choices.choose_column(0, "x"))
    assert since(viewer) is None
    viewer.send("undo")
    assert since(viewer) == pytest.approx(RELEASE, abs=0.05)


def test_the_users_choice_of_all_the_rows_stays(viewer):
    viewer.session.attempt(viewer.session.bench.choices.use_all)
    use(viewer, "winput", "lab-expression-1", "-y")
    drop(viewer, spring_file())
    assert since(viewer) is None and since(reopened(viewer)) is None


def test_the_data_may_come_before_their_model():
    viewer = Viewer(session_of("simple-pendulum"))
    drop(viewer, spring_file())
    drop(viewer, SPRING, "spring.toml")
    assert viewer.experiment.lab.settings.matches == (Match("y", "y"),) and viewer.state["showsLab"]
    assert since(viewer) == pytest.approx(RELEASE, abs=0.05) and "now lie over this system" in viewer.session.notice


@pytest.mark.parametrize("text", [CART, 'system = "top"'])
def test_an_unrelated_file_opens_as_itself_and_the_data_wait(viewer, text):
    use(viewer, "button", "lab-fit")
    before = viewer.experiment.lab
    drop(viewer, text, "other.toml")
    assert not viewer.state["showsLab"] and viewer.state["panel"] == "main" and viewer.session.bench.overlay is None
    assert "wait in the Lab tab" in viewer.session.notice and viewer.experiment.lab.recording is before.recording
    viewer.send("undo")
    assert viewer.experiment.lab is before and viewer.state["showsLab"]


def test_data_that_wait_come_back_with_their_model_or_in_the_lab_tab(viewer):
    use(viewer, "winput", "lab-expression-1", "-y")
    settings = viewer.experiment.lab.settings
    for text in (CART, PENDULUM, SPRING):
        drop(viewer, text, "other.toml")
    assert viewer.experiment.lab.settings == settings and viewer.state["showsLab"]
    drop(viewer, CART, "other.toml")
    viewer.session.attempt(viewer.session.show_lab)
    assert viewer.experiment.lab.settings.matches == (Match("y", "x1"),) and viewer.experiment.shows_lab


def test_a_kept_fit_takes_the_data_to_any_file(viewer):
    use(viewer, "button", "lab-fit")
    use(viewer, "button", "lab-keep")
    drop(viewer, CART, "other.toml")
    assert viewer.state["showsLab"] and viewer.experiment.lab.kept and viewer.experiment.lab.settings.matches
