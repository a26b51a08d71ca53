"""The mistakes and the screens of somebody's first problem with friction: a box on a plank, pulled by a weight."""

import re

import pytest
from typed import system_of, viewer_of

from physics.model.doubts import collected
from physics.model.parameters import Parameter
from physics.model.values import read_value
from scenes.files.homework.trial import try_sheet
from scenes.files.scenarios import scenario

PLANK = """
[system]
gravity = "g"
coordinates = { x1 = "0 m", x2 = "0 m", z = "-30 cm" }
constraints = { string = "x2 + z = -0.3" }
events = { falls = { when = "x2 - x1 > L", stop = true } }
predictions = { a_box = "mu_k g" }
[system.constants]
m1 = "1 kg"
m2 = "3 kg"
m3 = "4 kg"
mu_k = 0.25
mu_t = 0.1
L = "30 cm"
g = "9.81 m/s^2"
[system.points]
box = { mass = "m1", at = ["x1", 0, 0.15] }
plank = { mass = "m2", at = ["x2", 0, 0.05] }
weight = { mass = "m3", at = [1.5, 0, "z"] }
[system.contacts]
top = { normal = "m1 g", slip = "x1_dot - x2_dot", friction = "mu_k" }
table = { normal = "(m1 + m2) g", slip = "x2_dot", friction = "mu_t" }
"""


def warnings_of(text):
    with collected() as doubts:
        system_of(text)
    return " ".join(doubts)


@pytest.mark.parametrize(
    "right, wrong, warning",
    [
        ('gravity = "g"\n', "", "nothing can move, since no force acts"),
        ('[1.5, 0, "z"]', '[1.5, "z", 0]', "no mass can change its height; z is up"),
        ('gravity = "g"', 'gravity = "-g"', "the weights pull upward"),
    ],
)
def test_weights_that_are_missing_or_upside_down_get_a_warning(right, wrong, warning):
    assert warning in warnings_of(PLANK.replace(right, wrong))


def test_a_file_that_can_move_gets_none():
    assert warnings_of(PLANK) == ""
    pushed = PLANK.replace('gravity = "g"\n', "").replace('x1 = "0 m"', 'x1 = { value = "0 m", rate = "1 m/s" }')
    assert warnings_of(pushed) == ""


def test_a_bare_number_in_a_sum_is_to_be_declared():
    with pytest.raises(ValueError, match="declare it as a constant"):
        system_of(PLANK.replace('normal = "m1 g"', 'gap = "box_z - x2 - 0.1"'))


def test_a_formula_or_a_text_in_place_of_a_number_is_called_one():
    with pytest.raises(ValueError, match="is a formula; work it out"):
        read_value("t", "sqrt(0.6/2.2)", Parameter("Time", "s"))
    with pytest.raises(ValueError, match="is a text; it must be a plain number, in SI"):
        system_of(PLANK).changed(m3="4500 g")


def test_the_page_has_the_masses_and_typeset_names_and_no_impossible_launch():
    viewer = viewer_of(PLANK)
    assert {"m1", "m2", "m3", "mu_k"} <= set(viewer.experiment.scene.main)
    viewer.use("button", "tab-theory")
    markup = "".join(element["markup"] for element in viewer.elements.values())
    assert re.search("<span><math>.*?<msub>.*?μ.*?k", markup) and "<span>mu_k" not in markup
    assert "<h3>a_box</h3>" in markup and not {"equilibrium", "mode-1"} & viewer.widgets("button").keys()
    viewer.seek(1)
    # The plank gains on the box at (4 − 0.25 − 0.4) g / 7 − 0.25 g, so it is 30 cm ahead after 0.5173 s.
    assert viewer.text("ending") == "It ends at 0.5173\xa0s: falls."


def test_a_sheet_cannot_name_a_file_as_its_system_and_is_told_what_to_do():
    with pytest.raises(ValueError, match=r"copy its \[system\] tables into this file"):
        scenario.loads('system = "plank.toml"', "sheet")


@pytest.mark.parametrize("correct, is_warned", [("t at falls", True), ("t / 2 at falls", False)])
def test_an_answer_that_the_stopped_clock_shows_gets_a_warning(correct, is_warned):
    step = f'[[steps]]\nquestion = "When?"\nask = "number"\ncorrect = "{correct}"'
    with collected() as doubts:
        try_sheet(scenario.loads(PLANK + step, "sheet"))
    assert ("read it off the clock" in " ".join(doubts)) == is_warned
