"""Translatable text is English to a program, and follows the language when it is shown."""

import json
import pickle

import numpy as np
import pytest

from physics.model.doubts import Doubt, collected, doubt
from physics.model.mistakes import within
from physics.model.numerals import significant
from physics.translation import (
    BETWEEN_NUMBERS,
    Language,
    capitalised,
    from_file,
    in_sentence,
    joined,
    tr,
    tr_context,
    tr_plural,
    translated,
    using,
)

MESSAGES = {
    "Length": ["Länge"],
    "{what} is {size:.2f} in {file}": ["in {file} ist {what} {size:.2f} {{genau}}"],
    "{count} row": ["{count} Zeile", "{count} Zeilen"],
    "Run": ["Start"],
    "a motion\x04Run": ["Lauf"],
    "course\x04Rod of {l}": ["Stab von {l}"],
    "course: And the top?\x04It falls": ["Er fällt"],
    "a label inside a sentence\x04lower": ["keep"],
}
GERMAN = Language("de", MESSAGES, ",")
SENTENCE = tr("{what} is {size:.2f} in {file}", what=tr("Length"), size=np.float64(1.5), file="a1.2{size}.csv")


def german(text):
    with using(GERMAN):
        return translated(text)


@pytest.mark.parametrize(
    ("text", "english", "expected"),
    [
        (SENTENCE, "Length is 1.50 in a1.2{size}.csv", "in a1.2{size}.csv ist Länge 1,50 {genau}"),
        (tr_plural("{count} row", "{count} rows", 1), "1 row", "1 Zeile"),
        (tr_plural("{count} row", "{count} rows", 0), "0 rows", "0 Zeilen"),
        (tr_plural("{count} ball", "{count} balls", 2), "2 balls", "2 balls"),
        (tr("Run") + "/" + tr_context("a motion", "Run"), "Run/Run", "Start/Lauf"),
        ("1. " + from_file("Rod of {l}") + from_file("Length"), "1. Rod of {l}Length", "1. Stab von {l}Length"),
        (joined(BETWEEN_NUMBERS, [significant(-0.25, 3), significant(2, 3)]), "−0.25, 2", "−0,25; 2"),
        (from_file("It falls", "And the top?") + from_file("It falls", "Spin?"), "It falls" * 2, "Er fälltIt falls"),
        (in_sentence(tr("Length")), "length", "Länge"),
        (capitalised(tr_plural("{count} row", "{count} rows", 2)), "2 rows", "2 Zeilen"),
        ("Length", "Length", "Length"),
    ],
)
def test_a_text_is_english_until_it_is_shown_and_survives_pickling(text, english, expected):
    assert text == english == translated(text) == json.loads(json.dumps(text)) and type(translated(text)) is str
    assert german(text) == german(pickle.loads(pickle.dumps(text))) == expected


def test_a_text_that_is_made_in_another_language_is_english_too():
    with using(GERMAN):
        assert joined(BETWEEN_NUMBERS, [capitalised(tr("Length")), significant(0.5, 3)]) == "Length, 0.5"


def test_an_error_and_a_doubt_stay_translatable_under_their_headings():
    with pytest.raises(ValueError) as caught, within(tr("Run")), within("x"):
        raise ValueError(tr("Length"))
    with collected() as doubts, within(tr("Run")), within("x"):
        doubt(tr("Length"))
    assert german(str(caught.value)) == german(doubts[0]) == "Start: x: Länge"
    assert german(doubts[0].plain) == "Länge" and pickle.loads(pickle.dumps(doubts[0])) == "Run: x: Length"


def test_a_doubt_stays_translatable_after_it_has_been_given_to_str():
    message = Doubt(tr("Too long."))
    with using(Language("de", {"Too long.": ["Zu lang."]})):
        assert translated(str(ValueError(message))) == translated(str(message)) == "Zu lang."
