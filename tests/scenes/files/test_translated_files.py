"""Lessons, messages about files, and figures follow the language. What is written for programs does not."""

import pickle
import re
from pathlib import Path

import pseudo_language
import pytest
from homework import THROW, hand_in, right_responses, throw
from matplotlib.text import Text
from PIL import Image

from physics.model.doubts import collected
from physics.reading import course
from physics.reading.data import read_contents
from physics.translation import CONTEXT_END, COURSE, ENGLISH, Language, tr, translated, using
from scenes.cli import main
from scenes.files.figures import sheet
from scenes.files.figures.long_labels import fit_labels
from scenes.files.homework.checking import check
from scenes.files.homework.hand_in import Response
from scenes.files.homework.stripping import as_sheet
from scenes.files.scenarios import saving, scenario
from scenes.files.scenarios.lab_writing import with_lab
from scenes.files.still.labels import write_labels
from scenes.languages import catalogues
from scenes.systems.catalogue import lessons, sheets

SWING = """
format = 2
system = "simple-pendulum"
parameters = { l = "1.25 m", m = "2.5 kg" }
[[steps]]
question = '{l} and {m}: $x^{2.5}$'
ask = "number"
correct = "1.234 m"
unit = "m"
"""


def english_in(text):
    """The words of a text that the pseudo-language has not marked, other than names that are quoted or offered."""
    without_quotations = re.sub(r"'[^']*'|\$[^$]*\$|\w+\.\w+|fróóm:.*", "", text)
    return re.findall(r"\b(?=[a-z]*[aeiou])[A-Za-z][a-z]{2,}\b", without_quotations)


def in_pseudo(text):
    with using(pseudo_language.language()):
        return translated(text)


def test_values_are_filled_in_after_translation_and_in_its_order():
    german = Language("de", {COURSE + CONTEXT_END + "{l} and {m}: $x^{2.5}$": ["{m} und {l}: $x^{2.5}$"]}, ",")
    question = pickle.loads(pickle.dumps(scenario.loads(SWING, "a.toml").steps[0].question))
    assert question.replace("\xa0", " ") == "1.25 m and 2.5 kg: $x^{2.5}$"
    with using(german):
        assert translated(question).replace("\xa0", " ") == "2,5 kg und 1,25 m: $x^{2.5}$"


@pytest.mark.parametrize("name", ["top", "hoop", "lab-pendulum", "planet-sheet"])
def test_the_courses_words_are_translated(name):
    text = course.text(name) if name == "hoop" else (lessons() | sheets())[name].read_text("utf-8")
    found = scenario.loads(text, name)
    words = [text for step in found.steps for text in (step.question, step.answer, step.notes, *step.choices) if text]
    for english in (found.title, *words):
        assert re.fullmatch("⟦[^{}]*⟧", re.sub(r"\$[^$]*\$", "", in_pseudo(english))), english


@pytest.mark.parametrize(
    "text",
    [
        'system = "top"\nx = 1\nx = 2',
        'system = "top"\nx = 1,5',
        'system = "top"\n[view]\nxyz = 1',
        'system = "top"\n[[steps]]\nchoices = ["a", "b"]\ncorrect = "C"',
        'system = "top"\n[[steps]]\nallow.tabs = ["xyz"]',
        'system = "top"\n[data]\nrows = """\nt,x\n"""',
    ],
)
def test_a_mistake_in_a_file_is_translated(text):
    with pytest.raises(ValueError) as caught:
        scenario.loads(text, "a.toml")
    assert "⟦" in (message := in_pseudo(str(caught.value))) and set(english_in(message)) <= {"top", "correct"}


def test_warnings_and_the_notes_on_data_are_translated():
    with collected() as doubts:
        scenario.loads('system = "top"\n' + '[[steps]]\nquestion = "{q}"\n' * 2, "a.toml")
    notes = read_contents("t (ms),x (cm),y\n0,1,1\n10,2,\n10,2,\n20,?!,3\n30,4,4\n", "a.csv").notes
    assert len(doubts) == 1 and len(notes) == 6
    assert [english_in(in_pseudo(text)) for text in (*doubts, *notes)] == [[]] * 7


@pytest.mark.parametrize(
    ("typed", "is_right"), [("1,234", False), ("1.234", True), ("1,23", True), ("123,4 cm", True), ("1234", False)]
)
def test_an_answer_has_one_verdict_in_every_language(typed, is_right):
    verdicts = []
    for language in (ENGLISH, pseudo_language.language()):
        with using(language):
            verdicts.append(check(scenario.loads(SWING, "a.toml").steps[0], Response(typed)))
    assert verdicts[0] == verdicts[1] and verdicts[0].is_right is is_right
    assert ("ambiguous" in verdicts[0].remark) == (typed == "1,234")


def test_saved_texts_and_editions_are_the_same_in_every_language():
    def texts():
        planet, lab = scenario.load(sheets()["planet-sheet"]), scenario.load(lessons()["lab-pendulum"])
        work = hand_in(planet, "s1", {0: Response("1,5")})
        saved = with_lab(saving.dumps(lab.setup), lab.lab)
        return [translated(text) for text in (planet.sheet.edition, as_sheet(planet, "a", True).text, work, saved)]

    english = texts()
    with using(pseudo_language.language()):
        assert texts() == english


@pytest.fixture
def language_option(monkeypatch):
    language = pseudo_language.language()  # It is slow to make, so its catalogue is not written and read again.
    monkeypatch.setattr(catalogues, "read", lambda path: language)
    return "--language pseudo.po"


def test_marks_and_csv_are_the_same_in_every_language(precess, language_option):
    found = throw()
    Path("throw.toml").write_text(THROW)
    Path("a.txt").write_text(hand_in(found, "s1", right_responses(found, "s1")) * 2)
    Path("b.txt").write_text(hand_in(found, "s2", {0: Response("Z"), 1: Response("1,234")}))
    Path("c.txt").write_text(hand_in(found, "s3", {1: Response("12,5")}))
    written = []
    for option in ("", language_option):
        precess(f"mark throw.toml a.txt b.txt c.txt --out marks.csv {option}")
        precess(f"run hoop --duration 0.1 --out run.csv {option}")
        precess(f"sweep projectile --vary alpha=0.3:0.6:2 --out sweep.csv {option}")
        written.append({path.name: path.read_bytes() for path in Path().iterdir()})
    assert written[0] == written[1] and {"marks.csv", "marks-summary.csv", "run.toml", "sweep.csv"} <= set(written[0])


@pytest.mark.parametrize(
    "line",
    [
        "plot top --plot potential --duration 0.5",
        "plot top --plot path --vary spin=100:300:2 --duration 0.5",
        "sweep projectile --vary alpha=0.3:0.6:2",
        pytest.param("fit lab-pendulum --free l,c", marks=pytest.mark.long),
    ],
)
def test_a_figure_has_no_english_and_no_decimal_point(line, language_option, tmp_path, monkeypatch):
    figures = []
    monkeypatch.setattr(sheet, "save", lambda figure, *_: figures.append(figure))
    assert main(f"{line} --out {tmp_path / 'a.svg'} {language_option}".split()) == 0
    figures[0].draw_without_rendering()
    words = " | ".join(text.get_text() for text in figures[0].findobj(Text) if text.get_visible())
    assert set(english_in(words)) <= {"rad", "theta", "angle"} and not re.search(r"\d\.\d", words)
    ticks = [label for axes in figures[0].axes for label in (*axes.get_xticklabels(), *axes.get_yticklabels())]
    assert any(re.search(r"\d,\d", label.get_text()) for label in ticks)


def test_long_labels_of_stacked_axes_do_not_overlap_and_keep_their_formulas():
    figure, label = sheet.blank(Path("a.png"), (4, 3)), "Winkelgeschwindigkeit der Präzession $a + b$ (rad/s)"
    upper, lower = (axes.set_ylabel(label) for axes in figure.subplots(2))
    fit_labels(figure)
    figure.draw_without_rendering()
    above, below = upper.get_window_extent(), lower.get_window_extent()
    assert 0 <= below.y0 < below.y1 < above.y0 < above.y1 <= figure.bbox.height
    assert upper.get_text().split() == label.split() and "$a + b$" in upper.get_text()


def test_a_still_picture_writes_a_translated_label_that_its_font_cannot_spell():
    def picture(name):
        image = Image.new("RGB", (200, 50))
        write_labels(image, [], {name: ("red", ())}, "dark")
        return image.tobytes()

    with using(Language("de", {"Impact": ["Stoß"]})):
        assert picture(tr("Impact")) == picture("Stoss") != picture("Impact")
