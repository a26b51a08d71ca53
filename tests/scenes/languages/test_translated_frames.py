"""Whatever is shown, the frames hold no English in the pseudo-language. Changing the language loses nothing."""

import re
from dataclasses import replace
from functools import partial

import pseudo_language
import pytest
from homework import THROW
from proofreading import Proofreader
from pseudo_language import pseudo
from swings import drop, settle, swing_file, use
from viewer import Viewer, quick, session_of

from physics.translation import ENGLISH, Language, present_language, tr, using
from scenes import languages
from scenes.declare.sheet import Ask
from scenes.declare.text.typeset import mathml, prose
from scenes.declare.view import PANELS, TOOLS
from scenes.files.scenarios import scenario
from scenes.files.scenarios.items import of_scenario
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.session.studies import kinds
from scenes.systems import catalogue

QUICK = "pendulum", "simple-pendulum"
WITH_COMMA = Language("de", {}, ",")


def cases(names):
    return [name if name in QUICK else pytest.param(name, marks=pytest.mark.long) for name in names]


def act(page, action, *arguments, **options):
    page.session.attempt(partial(action, *arguments, **options))
    page.settle()


def published(found):
    handout = Handout([of_scenario(found, "sheet")])
    return Session(handout.scenario(handout.items[0]), handout=handout)


# Nothing is left in English


def test_the_proofreader_finds_english_words_and_decimal_points():
    found = Proofreader(session_of("pendulum"), ENGLISH).untranslated()
    assert found["Reset"] == ["Reset"] and found["0.00\xa0s"] == ["0.0"]


@pytest.mark.parametrize("name", cases(catalogue.names()))
def test_a_systems_panels_layers_plots_and_presets(name):
    page = Proofreader(session_of(name))
    experiment = page.experiment
    page.send("readouts")
    for panel in (*PANELS, "theory"):
        act(page, page.session.room.show_panel, panel)
    page.send("keep")
    for _ in experiment.kind.presets if name in catalogue.SCENES else range(1):  # Typed systems share their words.
        page.send("preset", 1)
    for layer in quick(experiment.scene.layers):
        page.session.attempt(partial(experiment.show_layer, layer, True))
    page.seek(0.5 * experiment.motion.pace.seconds)
    for plot in quick(experiment.scene.plots):
        act(page, experiment.show_large, plot, True)
    assert not experiment.failure and page.untranslated() == {}


@pytest.mark.parametrize("name", cases(catalogue.lessons()))
def test_a_lessons_questions_and_answers(name):
    page = Proofreader(Session(scenario.load(catalogue.lessons()[name])))
    teacher = page.session.teacher
    while teacher.lesson.moved(1):
        page.send("click", 1)
    assert not page.session.error and page.text("question").startswith("⟦")
    assert page.untranslated(*(["angle"] if page.experiment.lab else [])) == {}  # That is a column of its data.


@pytest.mark.long
@pytest.mark.parametrize("name", catalogue.SHEETS)
def test_a_sheets_questions_remarks_and_verdicts(name):
    page = Proofreader(published(scenario.load(catalogue.sheets()[name])))
    page.give_name("Ada")
    page.hand_in()
    for number, step in enumerate(page.session.teacher.lesson.steps):
        page.go(number)
        ask = step.task.ask if step.task else None
        if ask is Ask.CHOICE:
            page.tap("A")
        elif ask is Ask.GOAL:
            page.press("use-set-up")
        elif ask:
            for text in ("?", "2,5"):
                page.write(number, text)
        for button in ("check", "reveal"):
            if page.offers(button):
                page.press(button)
    page.hand_in()
    assert any(response.is_final for response in page.responses.values())
    # A refusal's example is written as it would be in a file. The page's own numbers have no plain space.
    assert page.untranslated("Ada", "0.5 ") == {}


@pytest.mark.long
@pytest.mark.parametrize("name", catalogue.EXAMPLES)
def test_an_example_and_its_derivation(name):
    page = Proofreader(session_of("pendulum"))
    act(page, page.session.editor.new, name)
    page.send("derivation")
    for _ in page.experiment.scene.derivation:
        page.use("button", "derivation-next")
    assert page.session.board.lines and not page.session.error and page.untranslated() == {}


@pytest.mark.long
def test_the_lab_with_two_fits():
    page = Proofreader(session_of("simple-pendulum"))
    drop(page, swing_file())
    use(page, "checkbox", "free-b", False)
    for button in ("lab-fit", "lab-keep"):
        use(page, "button", button)
    for name in ("b", "m"):
        use(page, "checkbox", f"free-{name}", True)
    for button in ("lab-fit", "lab-zoom-in", "tab-theory", "lab-add-match"):
        use(page, "button", button)
    assert page.session.bench.comparison.result and page.untranslated("swing.csv", "angle", "theta") == {}


@pytest.mark.long
@pytest.mark.parametrize("name", ["disk", "driven-pendulum"])
def test_the_tools_that_compare(name, monkeypatch):
    sizes = {"ORBITS": 6, "ORBIT_POINTS": 3, "MANY": 4, "DIAGRAM_POINTS": 40, "SETTLED_POINTS": 4, "USUAL_PHASE": 60}
    for constant, size in sizes.items():
        monkeypatch.setattr(kinds, constant, size)
    page = Proofreader(session_of(name))
    act(page, page.experiment.look, copies=8, plots=("section", "bifurcation"), layout="both")
    page.use("button", "tab-compare")
    for tool in ("twin", "cloud", "lyapunov", "fill"):
        page.use("checkbox", tool, True)
    act(page, page.experiment.look, plots=("section", "bifurcation"), layout="both")
    page.seek(0.5)
    studies = page.experiment.studies
    page.finish(until=lambda: studies.exponent.exponent and studies.fill.orbits and studies.diagram.orbits)
    page.send("cancel-work")
    assert "λ = " in page.text("findings") and page.untranslated() == {}


def test_the_measuring_tools_and_a_refusal():
    page = Proofreader(session_of("pendulum"))
    page.send("layout")
    for tool in TOOLS:
        page.send("tool", tool)
    page.send("measure", ["press", "start", 0])
    page.seek(1.5)
    page.send("measure", ["press", "lap", 1.5])
    page.send("measure", ["step", 0, 0, 1, False])
    page.use("winput", "speed", "-1")
    assert "1,500\xa0s" in page.text("stopwatch-laps") and page.state["cursor0"]["marks"][0]
    assert page.session.refusal and page.untranslated("speed") == {}


# Numbers, markup and menus


def test_a_formulas_numbers_take_the_decimal_mark_and_its_lists_keep_their_commas():
    def numbers(formula):
        return re.findall("<mn>(.*?)</mn>", mathml(formula))

    assert numbers("0.25 x") == ["0.25"]
    with using(WITH_COMMA):
        assert numbers("0.25 x") == numbers("0,25 x") == numbers("0{,}25 x") == ["0,25"]
        assert numbers("i = 1,2,3") == ["1", "2", "3"] and numbers("x^2,3") == ["2", "3"]
    assert numbers("0.25 x") == ["0.25"]


def test_a_translation_is_not_markup_and_a_broken_formula_stays_english():
    with using(Language("de", {"Run": ["<b>Los"], "x^2": ["x^{2"]})):
        assert prose(tr("Run")) == "&lt;b&gt;Los" and mathml(tr("x^2")) == mathml("x^2")


def test_choices_whose_translations_are_the_same_stay_apart():
    page = Proofreader(session_of("pendulum"), Language("de", {"Dark theme": ["Farben"], "Light theme": ["Farben"]}))
    menu = page.object(page.widgets("menu")["theme"])
    page.send("theme")
    assert menu.choices == ["Farben (dark)", "Farben (light)"] and menu.selected == "Farben (light)"


def test_a_box_reads_back_a_unit_that_it_shows_as_a_translated_word():
    page = Proofreader(session_of("orbit"), replace(WITH_COMMA, messages={"days": ["Tage"]}))
    drop(page, "t (days),x (m)\n" + "".join(f"{day},{day % 3}\n" for day in range(20)))
    assert page.object(page.widgets("winput")["lab-to"]).text == "19\xa0Tage"
    use(page, "winput", "lab-to", "12,5\xa0Tage")
    assert page.session.bench.choices.stretch[1] == pytest.approx(12.5 * 86400)


# Choosing the language


@pytest.fixture
def german(monkeypatch):
    """The pseudo-language is installed as the only catalogue."""
    monkeypatch.setattr(languages.catalogues, "codes", lambda: ["de"])
    monkeypatch.setattr(languages.catalogues, "installed", lambda _: pseudo_language.language())


def test_the_page_follows_the_browser_until_the_menu_is_used(german):
    page = Viewer(session_of("pendulum"))
    assert page.state["language"] == {"code": "en", "decimalMark": ".", "available": ["en", "de"], "messages": {}}
    page.send("browser-languages", [["fi", ","], ["de-CH", "."]])
    told = page.state["language"]
    assert (told["code"], told["decimalMark"]) == ("de", ".") and told["messages"] and "Pause" not in told["messages"]
    page.send("language", "en")
    page.send("browser-languages", [["de", ","]])
    assert page.state["language"]["code"] == "en" and not page.session.history
    page.send("language", "de")
    assert page.state["language"]["decimalMark"] == "."


def test_the_menu_takes_only_the_codes_that_it_offers(tmp_path):
    page, path = Viewer(session_of("pendulum")), tmp_path / "de.po"
    path.write_text('msgid "Time"\nmsgstr "Zeit"\n')
    for value in (str(path), "xx", None, ["en"]):
        page.send("language", value)
    assert page.session.room.language is ENGLISH and page.session.room.follows_browser


def test_a_change_of_language_in_a_lesson_keeps_the_draft_the_answers_and_the_motion():
    page = Proofreader(Session(scenario.load(catalogue.lessons()["simple-pendulum"])))
    page.send("language", "en")
    page.use("button", "edit-copy")  # Its title is now the user's own text, which no language changes.
    page.send("language", "de")
    page.send("click", 1)
    page.seek(1.25)
    page.send("click", 1)
    draft = page.state["draft"] + "# half a thought"
    page.send("draft", draft)
    page.use("winput", "speed", "-1")
    lesson, motion, t = page.session.teacher.lesson, page.experiment.motion, page.state["t"]
    english = Viewer(Session(scenario.load(catalogue.lessons()["simple-pendulum"])))
    english.send("click", 1)
    english.send("click", 1)
    assert "⟦" in page.text("answer") and "⟦" in page.text("message-text")
    page.send("language", "en")
    assert "⟦" not in page.on_page() and page.text("message-text") == page.session.refusal != ""
    assert [page.text(part) for part in ("question", "answer")] == [english.text("question"), english.text("answer")]
    assert page.session.editor.drafts.text == draft and page.session.teacher.lesson is lesson
    assert page.experiment.motion is motion and page.state["t"] == t
    page.heard.clear()
    page.send("language", "de")
    assert "⟦" in page.text("answer") and page.untranslated("Simple pendulum, a copy", "speed") == {}


def test_a_copy_is_given_its_title_in_the_rooms_language():
    page = Proofreader(session_of("simple-pendulum"))
    page.use("button", "edit-copy")
    assert f'title = "{pseudo("{title}, a copy").format(title=pseudo("Simple pendulum"))}"' in page.state["draft"]


def test_a_change_of_language_in_a_sheet_keeps_the_answers_and_the_hand_in():
    page = Proofreader(published(scenario.loads(THROW, "throw.toml")))
    page.give_name("Ada")
    page.tap("B")
    page.write(1, "42,5")
    page.hand_in()
    responses, stored = page.responses, page.stored()
    page.send("language", "en")
    assert "⟦" not in page.on_page() and not page.session.error and page.text("response-remark") == "Read as 42.5\xa0m."
    assert (page.responses, page.stored(), page.step, page.state["typed"][2]) == (responses, stored, 1, "42,5")


@pytest.mark.long
def test_a_saved_figure_is_drawn_in_the_rooms_language():
    page = Proofreader(session_of("simple-pendulum"))
    page.session.draw_fit = lambda _: present_language().code.encode()
    drop(page, swing_file())
    use(page, "button", "lab-fit")
    page.tab.receive([["save-lab-figure", None]])
    page.tab._outbox.drawing._thread.join()
    settle(page)
    assert page.saved == {"simple-pendulum-fit.png": "ZGU="}  # This is "de" in base 64.
