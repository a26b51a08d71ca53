"""Working a page with the keyboard alone. `focus.js` judges each stop of the focus."""

from pathlib import Path

FOCUS = Path(__file__).with_name("focus.js").read_text("utf-8")
MOST_STOPS = 150
JUDGED = "[focusName(), focusFaults()]"
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def stops(scene, key="Tab"):
    """Press Tab again and again, and give each stop's name and its faults. Between two rounds the name is empty."""
    for _ in range(MOST_STOPS):
        scene.keys(key)
        name, faults = scene.get(JUDGED)
        yield name, faults if name else []
    raise AssertionError("Tab does not get there")


def tab_to(scene, wanted, key="Tab"):
    """Go to the control of this name, past controls that must each be in sight."""
    for name, faults in stops(scene, key):
        assert faults == [], faults
        if name == wanted:
            return


def press(scene, name, key="Tab"):
    tab_to(scene, name, key)
    scene.keys("Space")


def faults_to_the_end(scene, key="Tab"):
    """Go from the present control to the last. A trap would never let the focus leave the page."""
    found = []
    for name, faults in stops(scene, key):
        if not name:
            return found
        found += faults


def focused(scene):
    """The name of the control that has the focus once Python has answered, which must be in sight."""
    scene.sync()
    name, faults = scene.get(f"{SETTLED}.then(() => {JUDGED})")
    assert faults == [], faults
    return name
