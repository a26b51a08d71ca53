"""What a typed system says comes out in another language, with no English left but the user's own names."""

import json
import re

import pseudo_language
import pytest
from typed import particle

from physics import define, load
from physics.analysis.theory import Missing, formulas, predictions
from physics.translation import Language, translated, using
from physics.typed.interface import derivation_request, describe, numerical_lines
from physics.typed.tex_words import with_words
from scenes.publish.page import _derivations
from scenes.session.teaching.board import ReadyBoard

FALLING = {
    "coordinates": {"x": "0 m", "z": "1 m"},
    "constants": {"m": "1 kg", "g": "9.8 m/s^2"},
    "gravity": "g",
    "points": {"P": {"mass": "m", "at": ["x", 0, "z"]}},
}
BOUNCING = FALLING | {
    "contacts": {"C": {"gap": "z", "restitution": 0.5, "slip": "x_dot", "friction": 0.3}},
    "events": {"E": {"when": "x > 1 and z < 1", "stop": True}},
    "predictions": {"X": {"measure": "x after E"}},
}


def shown(text):
    with using(pseudo_language.language()):
        return translated(text)


def english_in(*texts):
    """The words that have no accent. Any real word has a vowel, and the pseudo-language accents them all."""
    without_tex = re.sub(r"\\(begin|end)\{\w+\}|\\[a-zA-Z]+", " ", " ".join(map(shown, texts)))
    return {word for word in re.findall(r"\b[a-zA-Z]{2,}\b", without_tex) if re.search("[aeiou]", word)}


@pytest.mark.long
@pytest.mark.parametrize(
    ("keys", "users_words"),
    [
        ({"potential": "m g"}, {"potential"}),
        ({"potential": "m^2 g"}, {"potential"}),
        ({"potential": "m g (z + m)"}, {"potential"}),
        ({"potential": "m g z %"}, {"potential"}),
        ({"potential": "m g (z + 2 cm)"}, {"potential"}),
        ({"potential": "m g z + 2 J"}, {"potential"}),
        ({"define": {"a": "b", "b": "a"}}, {"define"}),
        ({"define": {"P_x": "x"}}, {"define"}),
        ({"forces": {"w": "m g"}}, {"forces"}),
        ({"contacts": {"C": {"gap": "z - 2"}}}, {"contacts", "gap"}),
        ({"contacts": {"C": {"gap": "z", "at": 3}}}, {"contacts", "at"}),
        ({"constraints": {"K": "z = 2"}}, set()),
    ],
)
def test_a_mistake_keeps_only_its_place_in_english(keys, users_words):
    with pytest.raises(ValueError) as caught:
        define(**FALLING | keys)
    assert "⟦" in shown(str(caught.value)) and english_in(str(caught.value)) == users_words


def test_labels_and_the_theorys_cards_are_translated():
    system = define(**BOUNCING)
    labels = [one.label for one in (*system.parameters().values(), *system.columns.values(), *system.extras.values())]
    labels += [one.label for one in system.event_counts().values()]
    assert not english_in(system.title, *labels, *describe(type(system)).derivation_steps.values())
    reasons = [value.reason for value in predictions(system).values() if isinstance(value, Missing)]
    cards = [text for card in formulas(system).values() for text in (card.label, card.text)]
    assert reasons and english_in(*reasons, *cards) == {"eff", "Re"}  # These are symbols.


def test_only_the_courses_own_titles_and_labels_are_translated():
    hoop = load("hoop")
    assert not english_in(hoop.title, hoop.parameter("theta").label)
    assert shown(particle(title="My own particle").title) == "My own particle"


def test_a_derivation_stays_translatable_through_its_process_and_a_published_page():
    system = define(**BOUNCING)
    written = json.loads(json.dumps(_derivations([type(system)], lambda _: None)))
    board = ReadyBoard(written)
    board.follow(type(system))
    assert board.lines.keys() == written[derivation_request(type(system))].keys() >= {"contacts", "events"}
    lines = [line for step in board.lines.values() for line in step] + numerical_lines(system, "small-swings")
    texts = [text for line in lines for text in ([line] if isinstance(line, str) else line)]
    assert r"\text{the motion ends}" in texts and "An impact multiplies the rate of the gap by $-e$." in texts
    assert not english_in(*texts)


def test_a_formula_keeps_the_users_names_and_takes_no_tex_from_a_translation():
    formula = with_words(r"\textrm{gap} = \text{gap}")
    with using(Language("de", {"in a formula\x04gap": [r"Spalt}\x{"]})):
        assert (formula, translated(formula)) == (r"\text{gap} = \text{gap}", r"\text{Spaltx} = \text{gap}")
