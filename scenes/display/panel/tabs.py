"""The buttons that choose which panel of controls is open.

The row of tabs has what is used while a motion is shown. The panels that deal with the set-up as a file open from the
page's header.
"""

from functools import partial

from physics.analysis.theory import formulas, launches
from physics.translation import tr, tr_context
from scenes.declare.view import PANELS
from scenes.display.panel.form import Form
from scenes.session.session import Session

# Each has the title of a button, keyed by the name of its panel. Lessons use those names.
TABS = {
    # Translators: Five tabs share one narrow row, so keep their titles short.
    "main": tr_context("a tab", "Values"),
    "show": tr_context("a tab", "Show"),
    "theory": tr_context("a tab", "Theory"),
    "compare": tr_context("a tab", "Compare"),
    "lab": tr_context("a tab", "Lab"),
}
IN_HEADER = {"edit": tr_context("a tab", "Edit"), "file": tr_context("a tab", "File")}
WITHIN = {"all": "main"}  # these panels have no tab of their own, and count as a part of another


def add_tabs(form: Form, session: Session) -> None:
    """Add every button that opens a panel, and show the panel that is open."""
    for parent, titles in (("tabs", TABS), ("header-panels", IN_HEADER)):
        for name, title in titles.items():
            _add_tab(form, session, parent, name, title)
    more = form.button("more-values", "tab-all", tr("All values"), partial(session.room.show_panel, "all"))
    form.show_while(more, lambda: _has_more_values(session))
    form.button("fewer-values", "fewer-values", tr("Fewer values"), partial(session.room.show_panel, "main"))
    form.show_while("tabs", lambda: open_panel(session) in IN_HEADER or _has_choice_of_tabs(session))
    for name in PANELS:
        form.show_while(f"panel-{name}", partial(_is_open, session, name))


def open_panel(session: Session) -> str:
    """The name of the panel that is open. If the chosen one is not offered, that is the main one."""
    return session.room.panel if _has_panel(session, session.room.panel) else "main"


def _is_open(session: Session, name: str) -> bool:
    return open_panel(session) == name


def _has_panel(session: Session, name: str) -> bool:
    """Whether a panel is offered. Theory needs a system with a theory, Lab needs data, and Edit a text."""
    system = session.experiment.system
    if not session.limits.has_panel(name):
        return False
    if name == "edit":
        return session.editor.drafts.text is not None and not session.handout
    if name == "lab":
        return session.has_lab
    return name != "theory" or bool(formulas(system) or launches(system))


def _has_choice_of_tabs(session: Session) -> bool:
    return not session.limits.allowance or sum(_has_panel(session, name) for name in TABS) > 1


def _has_more_values(session: Session) -> bool:
    """Whether the list of all values has any control that the main ones lack."""
    scene = session.experiment.scene
    has_more = bool(scene.shortcuts or scene.kind.parameters().keys() - set(scene.main))
    return has_more and session.limits.has_panel("all")


def _add_tab(form: Form, session: Session, parent: str, name: str, title: str) -> None:
    """Add the button that opens one panel. It is marked while that panel, or one within it, is open."""
    special = {"edit": session.editor.show_text, "lab": session.show_lab}
    slot = form.button(parent, f"tab-{name}", title, special.get(name, partial(session.room.show_panel, name)))

    def mark() -> None:
        panel = open_panel(session)
        form.page.set(slot, "ariaCurrent", "true" if WITHIN.get(panel, panel) == name else "")

    form.watch(mark)
    form.show_while(slot, lambda: _has_panel(session, name))
