"""The title's menu and the menu of lessons."""

from functools import partial

from scenes.display.form import Form
from scenes.files import scenario
from scenes.files.items import kinds_in
from scenes.session.handout import Handout
from scenes.session.session import Session
from scenes.systems.catalogue import SCENES, lessons

TYPED, NEW = "the typed one", "New system…"  # in the menu of systems


def menus(form: Form, session: Session) -> None:
    if session.handout:
        _published(form, session, session.handout)
    else:
        _installed(form, session)


def _installed(form: Form, session: Session) -> None:
    def open_lesson(name: str) -> None:
        session.teacher.open(scenario.load(lessons()[name]))

    def choose(name: str) -> None:
        if name == NEW:
            session.editor.new()
        else:
            session.teacher.switch(kinds[name])

    def current() -> str:
        return next(name for name, kind in kinds.items() if kind is session.experiment.kind)

    kinds = {name: scene.kind for name, scene in SCENES.items()}
    titles = {name: scene.title for name, scene in SCENES.items()}
    if typed := session.experiment.typed:
        kinds[TYPED] = typed
        titles[TYPED] = f"{typed.title} (typed)" if typed.title in (*titles.values(), NEW) else typed.title
    form.menu("systems", "system", "System", titles | {NEW: NEW}, current, choose)
    taught = {name: titles[name] for name in lessons()}
    form.menu("lessons", "lesson", "Lessons", taught, lambda: None, open_lesson, "Lessons")


def _published(form: Form, session: Session, handout: Handout) -> None:
    items = {item.name: item for item in handout.items}
    listed = {item.name: item.title for item in handout.items if item.listed}
    setups = [name for name in listed if not items[name].is_lesson]
    taught = {item.name: item.title for item in handout.items if item.is_lesson}

    def choose(name: str) -> None:
        session.editor.load(partial(handout.choose, items[name]))

    def current() -> str:
        """A built-in lesson goes under the title of its system."""
        kind = session.experiment.kind
        item, _ = handout.source_of(kind, session.teacher.lesson)
        return (
            item.name
            if item.listed
            else next(name for name in setups if kind in kinds_in(handout.scenario(items[name])))
        )

    menu = form.menu("systems", "system", "System", listed, current, choose)
    if len(listed) == 1:  # there is nothing to choose, so it is only a title
        form.page.set(menu, "hidden", True)
        form.page.text(form.page.add("systems", "title", tag="h1"), *listed.values())
    if taught:
        form.menu("lessons", "lesson", "Lessons", taught, lambda: None, choose, "Lessons")
