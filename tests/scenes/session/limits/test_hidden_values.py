"""A hidden value is in no text that a page is sent, whatever is pressed."""

import re

import pytest
from limits import open_sheet, table

from scenes.files.scenarios import scenario
from scenes.session import studies
from scenes.session.teaching.lesson import ANSWER

COMMANDS = "run", "reset", "keep", "step", "preset", "undo", "readouts", "derivation", "layout", "save-scenario"
EVERYTHING = table(sliders="all", readouts=[], plots="all", layers="all", tabs="all")
# Each value has four figures that nothing else on the page is likely to have. The second is in the second step.
SECRETS = [
    ("top", "gravity", 3.717, 5.293),
    ("top", "radius", 0.07171, 0.08293),
    ("disk", "radius", 0.7171, 0.8293),
    ("simple-pendulum", "g", 3.717, 5.293),
    ("projectile", "g", 3.717, 5.293),
    ("hoop", "g", 3.717, 5.293),
]
SHEET = """
format = 2
system = "{system}"
hidden = ["{name}"]
allow = {allow}
[[steps]]
question = "Find it."
parameters = {{ {name} = {first} }}
[[steps]]
question = "And now?"
answer = "It has changed."
keep = true
parameters = {{ {name} = {second} }}
"""


def leaks(page, *values):
    """The texts that have a number which is one of these values to three figures or more, in any decimal unit."""
    wanted = [f"{value:.3e}"[:5].replace(".", "") for value in values]
    found = []
    for text in page.heard | set(page.saved.values()):
        for number in re.findall(r"(?<![\w.])\d+(?:\.\d+)?", text):
            if re.fullmatch(r"[\d.]+\xa0s", text):  # This is the clock.
                continue
            figures = number.replace(".", "").strip("0")
            if any(figures == digits or figures == str(round(int(digits), -1))[:3] for digits in wanted):
                found.append(text[:200])
    return found


def press_everything(page):
    """Use every widget that has been built, hidden or not, and every key. The place in the lesson stays."""
    place = page.session.teacher.lesson
    values = {"button": [None], "checkbox": [True, False], "slider": [1000, 0, 400], "winput": ["1e9", "-1", "x"]}
    done = set()

    def send(what, value=None):
        page.tab.receive([[what, value]])
        page.frames(1)
        lesson = page.session.teacher.lesson
        if not lesson or lesson.number != place.number:
            page.session.attempt(lambda: page.session.teacher.enter(place))

    def unused():
        kinds = (*values, "menu")
        return [(kind, *one) for kind in kinds for one in page.widgets(kind).items() if (kind, one[0]) not in done]

    while widgets := unused():  # Some are built only when their tab opens.
        for kind, name, index in widgets:
            done.add((kind, name))
            if name.startswith(("system-", "lesson")) or name in ("time", "speed"):
                continue
            for value in values.get(kind) or range(len(page.made[index]["choices"])):
                send(index, value)
    for command in COMMANDS * 2:
        send(command)
    page.settle()


@pytest.mark.long
@pytest.mark.parametrize(("system", "name", "first", "second"), SECRETS)
def test_no_text_has_a_hidden_value(system, name, first, second, monkeypatch):
    for limit in ("MIN_COMPUTING", "MAX_COMPUTING"):  # Sections and diagrams need only be begun.
        monkeypatch.setattr(studies, limit, 0.0)
    page = open_sheet(SHEET.format(system=system, name=name, first=first, second=second, allow=EVERYTHING))
    for step, stage in [(1, 0), (2, ANSWER)]:
        page.go_to(step, stage)
        press_everything(page)
        for fields in (f"set.{name}=1", f"kept=1&kept.{name}=1", f"view.layers=cloud&view.cloud={name}"):
            page.send("link", f"step={step}&{fields}&open=sheet")
            assert page.session.refusal
    assert len(page.heard) > 200 and leaks(page, first, second) == []


def test_the_search_finds_a_value_that_is_not_hidden():
    text = SHEET.format(system="top", name="gravity", first=3.717, second=5.293, allow="{}")
    hiding, showing = open_sheet(text), open_sheet(text.replace('hidden = ["gravity"]', ""))
    for page in (hiding, showing):
        page.go_to(2)
    assert leaks(showing, 3.717) and not leaks(hiding, 3.717, 5.293)
    assert "Kept run: another gravity" in hiding.text("key")


def test_a_slider_does_not_end_at_a_hidden_value():
    text = SHEET.format(system="disk", name="radius", first=0.7171, second=0.8, allow=table(sliders=["rest_length"]))
    for step in scenario.loads(text, "sheet").steps:
        _, most = step.allowance.sliders["rest_length"]
        assert 0.5 < most < step.setup.system.radius and most == pytest.approx(round(most, 1))


def test_a_set_up_with_a_hidden_value_is_not_saved():
    text = SHEET.format(system="top", name="gravity", first=3.717, second=5.293, allow=table(tabs=["file"]))
    for page in (open_sheet(text), open_sheet(text, is_published=False)):
        page.send("save-scenario")
        assert not page.saved and "hidden value" in page.session.refusal and "saving" in page.state["withheld"]


def test_a_sheet_cannot_allow_what_must_show_a_hidden_value():
    text = SHEET.format(system="top", name="gravity", first=3, second=5, allow=table(tabs=["lab"]))
    with pytest.raises(ValueError, match="lab would show the hidden gravity"):
        scenario.loads(text, "sheet")
