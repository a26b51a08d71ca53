"""A step that pauses by itself: how the page says to go on, and the values that its text quotes from the pause."""

import math

import pytest
from viewer import Viewer

from physics.model.doubts import collected
from scenes.files.scenarios.scenario import loads
from scenes.session.session import Session

# x = 2 cos(3 t), in metres and seconds.
OSCILLATOR = """
[system]
kinetic = "m x_dot^2 / 2"
potential = "m w^2 x^2 / 2"
coordinates = { x = "2 m" }
constants = { m = "1 kg", w = "3 rad/s" }
"""


def lesson(step, system=OSCILLATOR):
    return loads(f"format = 2\n{system}\n[[steps]]\n{step}".encode(), "a.toml")


def answer(step, system=OSCILLATOR):
    with collected() as doubts:
        text = lesson(step, system).steps[0].answer
    return text.replace("\xa0", " "), doubts


def test_the_page_says_how_to_go_on_only_while_it_stands_at_the_pause():
    viewer = Viewer(Session(lesson("answer = 'a'\npause = 0.25")))

    def is_told():
        return not viewer.properties["lesson-paused", "hidden"]

    assert not is_told()
    viewer.send("click", 1)
    viewer.frames(3, 0.04)
    viewer.send("run")
    assert not is_told()  # the lecturer has paused it
    viewer.send("run")
    viewer.frames(20, 0.04)
    assert is_told() and viewer.state["t"] == 0.25
    viewer.send("click", 1)
    assert is_told()
    viewer.send("run")
    assert not is_told()


def test_a_text_quotes_the_start_and_the_pause():
    text, doubts = answer("pause = '0.5 s'\nanswer = '{x}, {x at pause}, {x_dot at pause:7}, {t at pause}'")
    assert text == f"2 m, {2 * math.cos(1.5):.3g} m, −{6 * math.sin(1.5):.7g} m/s, 0.5 s" and not doubts


def test_a_rate_at_a_turning_point_is_quoted_as_zero():
    assert answer("pause = 'min x'\nanswer = '{x at pause} {x_dot at pause}'") == ("−2 m 0 m/s", [])


@pytest.mark.parametrize(
    ("system", "step", "column"),
    [
        ("simple-pendulum", "preset = 'over-the-top'\npause = '3 s'", "theta"),  # it has gone round
        ("orbit", "pause = '100 day'", "r"),  # it is read in au
        ("top", "pause = 'max theta'", "theta"),
    ],
)
def test_a_quoted_value_is_the_one_on_the_readout(system, step, column):
    found = lesson(f"{step}\nanswer = '{{{column} at pause:6}}'\nview.readouts = ['{column}']", f"system = '{system}'")
    viewer = Viewer(Session(found))
    viewer.seek(found.steps[0].pause)
    quoted, read = (
        text.replace("°", "\xa0°").replace("−", "-") for text in (found.steps[0].answer, viewer.readouts()[column])
    )
    assert quoted.split()[1] == read.split()[1]
    assert float(quoted.split()[0]) == pytest.approx(float(read.split()[0]), rel=2e-3)


@pytest.mark.parametrize(
    ("step", "brace", "doubt"),
    [
        ("", "{x at pause}", "the step does not pause"),
        ("pause = 1", "{w at pause}", "w does not change during the motion; write {w}"),
        ("pause = 1", "{x_dott at pause}", "did you mean 'x_dot'"),
        ("pause = 1", "{x at pause:0}", "from 1 to 9"),
        ("pause = 1e9", "{x at pause}", "pause sooner"),
        ("pause = 1", "${x at pause}$", "move it outside"),
    ],
)
def test_a_value_that_cannot_be_quoted_stays_as_typed_with_a_warning(step, brace, doubt):
    text, (said,) = answer(f"{step}\nanswer = '{brace}'")
    assert text == brace and doubt in said and "step 1" in said


def test_no_value_is_quoted_from_beyond_the_end_of_the_motion():
    falling = "[system]\nlagrangian = 'x_dot^2 / 2 + 1 / x'\ncoordinates = { x = 1 }"  # it arrives at t = π / √8
    text, (said,) = answer("pause = 2\nanswer = '{x at pause}'", falling)
    assert text == "{x at pause}" and "the motion stops at 1.11 s" in said
