"""All that a scene declares, and every label that it draws, follows the language."""

import re

import pseudo_language
import pytest

from physics.translation import ENGLISH, Language, translated, using
from scenes.declare import Pen, Quantity
from scenes.declare.chaos import cut_of, when
from scenes.declare.picture.drawing import moment
from scenes.declare.scene import CAMERA_TITLES, GROUP_TITLES
from scenes.declare.text.wording import title
from scenes.declare.timing import pilot
from scenes.declare.view_readers import LAYOUTS
from scenes.motion import Motion
from scenes.systems import catalogue

# The pseudo-language leaves no vowel without an accent.
ENGLISH_WORD = re.compile(r"(?<![\w\\])(?=[A-Za-z]*[aeiou])[A-Za-z]{3,}\b")
UNITS = {"rad", "min", "deg", "day"}  # The orbit shows its rate in "deg/day", as its file gives it.

pytestmark = pytest.mark.long  # The pseudo-language takes seconds to extract.


class LabelsPen(Pen):
    """Keeps only the texts."""

    def __init__(self, size):
        self.size, self.texts = size, []

    def put(self, key, kind, points=None, **values):
        if kind == "label":
            self.texts.append(values["text"])


def texts_of(scene):
    setup = scene.opening()
    motion, system = Motion(scene, setup.system), setup.system
    yield from (scene.title, scene.footnote, motion.units.time.name, when(scene, system, cut_of(scene, setup)))
    yield from map(title, scene.kind.presets)
    yield from (title(choice) for parameter in system.parameters().values() for choice in parameter.choices)
    yield from (one.label for one in (*scene.layers.values(), *scene.shortcuts, *scene.trails(scene.layers).values()))
    quantities = list(scene.readouts.values())
    for plot in motion.plots.values():
        yield from (plot.title, motion.obstacle(plot), *(formula.label for formula in plot.formulas))
        quantities += [plot.x, *plot.ys]
    now, pen = moment(system, pilot(system), 20), LabelsPen(motion.drawing.size)
    for quantity in quantities:
        yield from (quantity.words, quantity.unit)
        if quantity.in_words:
            yield quantity.in_words(system, now)
    motion.drawing.draw(pen, now, scene.layers.keys())
    yield from pen.texts


def left_in_english(texts):
    """The texts that have an English word or a decimal point."""
    with using(pseudo_language.language()):
        shown = {translated(text) for text in texts}
    return {text for text in shown if set(ENGLISH_WORD.findall(text)) - UNITS or re.search(r"\d\.\d", text)}


@pytest.mark.parametrize("name", catalogue.names())
def test_a_scene_has_no_english_left(name):
    assert not left_in_english(texts_of(catalogue.named(name)))


def test_the_gallery_and_the_menus_have_no_english_left():
    titles = [*map(catalogue.title, catalogue.names()), *catalogue.topics(), *catalogue.EXAMPLES.values()]
    titles += [text for texts in CAMERA_TITLES.values() for text in texts]
    assert not left_in_english([*titles, *LAYOUTS.values(), *GROUP_TITLES.values()])


def test_the_gallery_is_searched_in_the_language_and_in_english():
    with using(pseudo_language.language()):
        phrases = "\n".join(map(translated, catalogue.search_words("top"))).split("\n")
    assert phrases.index("ñúútáátííóóñ") < phrases.index("nutation")


def test_a_translated_label_does_not_repeat_its_symbol():
    german = Language("de", {"Friction F": ["Reibung F"]}, ",")
    friction = Quantity(catalogue.named("tippe-top").layers["friction"].label, "F", "N", "red")
    for language, words in ((german, "Reibung"), (ENGLISH, "Friction")):
        with using(language):
            assert (translated(friction.words), translated(friction.title)) == (words, f"{words} F")
