"""The title, the gallery of systems that opens from it, and the menu of lessons."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from typing import NamedTuple

from physics.reading import course
from scenes.display.panel.form import Action, Form
from scenes.files.scenarios import scenario
from scenes.files.scenarios.items import Item
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.systems import catalogue


class Card(NamedTuple):
    name: str
    title: str
    picture: str  # the name of one of our systems, if any
    choose: Action


def menus(form: Form, session: Session) -> None:
    if session.handout:
        _published(form, session, session.handout)
    else:
        _installed(form, session)


def _gallery(form: Form, topics: Mapping[str, Sequence[Card]]) -> None:
    for topic, cards in topics.items():
        group = form.page.add("cards", "topic", f"<h2>{escape(topic)}</h2>" * (len(topics) > 1))
        for card in cards:
            place = form.page.add(group, "system-card")
            form.page.add(place, "picture", picture=card.picture)
            form.button(place, f"system-{card.name}", card.title, card.choose)


def _installed(form: Form, session: Session) -> None:
    experiment, editor, paths = session.experiment, session.editor, catalogue.lessons()
    titles = {name: catalogue.title(name) for name in catalogue.names()}

    def open_lesson(name: str) -> None:
        editor.show(partial(scenario.load, paths[name]), at_once=name in catalogue.SCENES)

    def cards(names: list[str]) -> list[Card]:
        return [Card(name, titles[name], name, partial(editor.switch, name)) for name in names]

    _gallery(form, {topic: cards(names) for topic, names in catalogue.topics().items()})
    mine = form.button("own-systems", "system-typed", lambda: f"Back to {editor.title}", editor.go_back)
    form.show_while(mine, lambda: editor.title)
    form.button("own-systems", "system-new", "New system…", editor.new)
    for place in ("own-systems", "copying"):
        copy = form.button(place, "edit-copy" if place == "copying" else "system-copy", "Edit a copy", editor.copy)
        form.show_while(copy, lambda: course.has(experiment.kind))
    form.watch(lambda: form.page.text("title", experiment.scene.title))
    form.menu(
        "lessons", "lesson", "Lessons", {name: titles[name] for name in paths}, lambda: None, open_lesson, "Lessons"
    )


def _published(form: Form, session: Session, handout: Handout) -> None:
    items = {item.name: item for item in handout.items}
    listed = [item for item in handout.items if item.listed]
    taught = {item.name: item.title for item in handout.items if item.is_lesson}

    def begin(name: str) -> None:
        session.editor.load(partial(handout.scenario, items[name]))

    def go_to(item: Item) -> None:
        session.editor.load(partial(handout.scenario, item), handout.as_left.get(item))

    def title() -> str:
        """A built-in lesson goes under the title of its system's set-up, if the page has just one."""
        item = handout.item_of(session.teacher.visit)
        if item.listed and (item.has_title or not item.is_lesson):
            return item.title
        setups = [other for other in listed if other.system == item.system and not other.is_lesson]
        return setups[0].title if not item.listed and len(setups) == 1 else session.experiment.scene.title

    topic_of = {name: topic for topic, names in catalogue.topics().items() for name in names}
    by_topic = topic_of.keys() <= {item.system for item in listed}  # a lecturer's own choice keeps its order
    topics: dict[str, list[Card]] = {}
    for item in listed:
        card = Card(item.name, item.title, item.system, partial(go_to, item))
        topics.setdefault(topic_of.get(item.system, "More") if by_topic else "", []).append(card)
    _gallery(form, topics)
    form.page.set("title", "disabled", len(listed) == 1)  # there is nothing to choose
    form.watch(lambda: form.page.text("title", title()))
    if taught:
        form.menu("lessons", "lesson", "Lessons", taught, lambda: None, begin, "Lessons")
