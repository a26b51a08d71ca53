"""The title, the gallery of systems that opens from it, and the menu of lessons."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from physics.reading import course
from physics.translation import tr, tr_context, translated
from scenes.declare.text.typeset import escaped
from scenes.display.panel.form import Action, Form
from scenes.files.scenarios import scenario
from scenes.files.scenarios.items import Item
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.systems import catalogue

FEWEST_TO_SEARCH = 7  # a gallery with fewer cards has no search box


class Card(NamedTuple):
    """One choice in the gallery."""

    name: str
    title: str
    system: str  # its name; the page has a picture and search words for each one in the catalogue
    choose: Action


def add_menus(form: Form, session: Session) -> None:
    """Add the title, the gallery and the menu of lessons."""
    if session.handout:
        _add_published_menus(form, session, session.handout)
    else:
        _add_installed_menus(form, session)
    form.show_while("lessons", lambda: not session.limits.allowance)


def _button_name(card: str) -> str:
    return f"system-{card}"


def _show_title(form: Form, title: str, card: str) -> None:
    """Set the page's title, and name the card that gets the focus when the gallery opens."""
    form.page.text("title", title)
    form.page.tell("pageTitle", translated(title))
    form.page.tell("currentCard", _button_name(card))


def _add_gallery(form: Form, topics: Mapping[str, Sequence[Card]]) -> None:
    """Add the cards, grouped by topic. The topics have numbered headings only if there are several."""
    for number, (topic, cards) in enumerate(topics.items(), 1):
        heading = f"<h2><span>{number}</span> {escaped(topic)}</h2>" if len(topics) > 1 else ""
        group = form.page.add("cards", "topic", heading)
        for card in cards:
            words = "\n".join(map(translated, catalogue.search_words(card.system)))
            place = form.page.add(group, "system-card", title=translated(card.title), words=words)
            form.page.add(place, "picture", picture=card.system)
            form.button(place, _button_name(card.name), card.title, card.choose)
    form.page.set("search", "hidden", sum(map(len, topics.values())) < FEWEST_TO_SEARCH)


def _add_installed_menus(form: Form, session: Session) -> None:
    """The installed program offers the whole catalogue, and the user's own typed system."""
    experiment, editor, paths = session.experiment, session.editor, catalogue.lessons()
    titles = {name: catalogue.title(name) for name in catalogue.names()}

    def open_lesson(name: str) -> None:
        editor.show(partial(scenario.load, paths[name]), at_once=name in catalogue.SCENES)

    def cards(names: list[str]) -> list[Card]:
        return [Card(name, titles[name], name, partial(editor.switch, name)) for name in names]

    _add_gallery(form, {topic: cards(names) for topic, names in catalogue.topics().items()})
    back_to_typed = form.button(
        "own-systems", "system-typed", lambda: tr("Back to {title}", title=editor.title), editor.go_back
    )
    form.show_while(back_to_typed, lambda: editor.title)
    form.button("own-systems", "system-new", tr("New system…"), editor.new)
    form.menu(
        "examples", "example", tr("Start from an example"), catalogue.EXAMPLES, lambda: None, editor.new, tr("Examples")
    )
    for place, name in (("own-systems", "system-copy"), ("copying", "edit-copy")):
        copy = form.button(place, name, tr("Edit a copy"), editor.copy)
        form.show_while(copy, lambda: course.has(experiment.kind))
    form.watch(lambda: _show_title(form, experiment.scene.title, experiment.name))
    form.menu(
        "lessons",
        "lesson",
        tr("Lessons"),
        {name: titles[name] for name in paths},
        lambda: None,
        open_lesson,
        tr("Lessons"),
    )


def _add_published_menus(form: Form, session: Session, handout: Handout) -> None:
    """A published page offers only what was published in it."""
    items = {item.name: item for item in handout.items}
    listed = [item for item in handout.items if item.listed]
    lesson_titles = {item.name: item.title for item in handout.items if item.is_lesson}

    def begin(name: str) -> None:
        session.editor.load(partial(handout.scenario, items[name]))

    def go_to(item: Item) -> None:
        session.editor.load(partial(handout.scenario, item), handout.as_left.get(item), handout.labs_as_left.get(item))

    def show_title() -> None:
        """A built-in lesson takes the title of its system's set-up, if the page has only one."""
        item = handout.item_of(session.teacher.visit)
        setups = [other for other in listed if other.system == item.system and not other.is_lesson]
        if item.listed and (item.has_title or not item.is_lesson):
            _show_title(form, item.title, item.name)
        elif not item.listed and len(setups) == 1:
            _show_title(form, setups[0].title, setups[0].name)
        else:
            _show_title(form, session.experiment.scene.title, item.name)

    topic_of = {name: topic for topic, names in catalogue.topics().items() for name in names}
    # Only a page that has the whole course is grouped by topic. A lecturer's own selection keeps its order.
    by_topic = topic_of.keys() <= {item.system for item in listed}
    topics: dict[str, list[Card]] = {}
    for item in listed:
        card = Card(item.name, item.title, item.system, partial(go_to, item))
        topic = topic_of.get(item.system, tr_context("a topic of the gallery", "More")) if by_topic else ""
        topics.setdefault(topic, []).append(card)
    _add_gallery(form, topics)
    form.page.set("title", "disabled", len(listed) == 1)  # there is nothing to choose
    form.watch(show_title)
    if lesson_titles:
        form.menu("lessons", "lesson", tr("Lessons"), lesson_titles, lambda: None, begin, tr("Lessons"))
