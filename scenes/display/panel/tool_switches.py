"""The tick boxes that switch the measuring tools on and off."""

from collections.abc import Callable
from functools import partial

from physics.translation import tr, tr_context
from scenes.declare.view import CURSOR, RULER, STOPWATCH
from scenes.display.panel.form import Form
from scenes.session.session import Session

TITLES = {STOPWATCH: tr("Stopwatch"), RULER: tr("Ruler"), CURSOR: tr_context("a tool that reads a graph", "Cursor")}


def add_tool_switches(form: Form, session: Session) -> None:
    """Put them on the Show tab. A homework sheet may not allow that tab, so it has them on the Values tab instead."""
    teacher = session.teacher
    _add_group(form, session, "tool", "measure", lambda: session.room.panel == "show" and not teacher.allowance)
    _add_group(form, session, "sheet-tool", "sheet-measure", lambda: bool(teacher.allowance))


def _add_group(form: Form, session: Session, prefix: str, parent: str, is_wanted: Callable[[], bool]) -> None:
    """Add the boxes when they are first wanted, so that the first frame comes no later."""
    tools = session.tools
    holders: dict[str, str] = {}  # the element around each tool's box

    def update() -> None:
        if is_wanted() and not holders:
            row = form.page.add(parent, "tool-switches")
            for tool, title in TITLES.items():
                holders[tool] = form.page.add(row, "")
                read, write = partial(tools.is_on, tool), partial(tools.switch, tool)
                form.tick_box(holders[tool], f"{prefix}-{tool}", title, read, write)
        form.page.set(parent, "hidden", not (is_wanted() and tools.offered))
        for tool, holder in holders.items():
            form.page.set(holder, "hidden", tool not in tools.offered)

    form.watch(update)
