"""Chooses the room's language, from the browser's or from the menu, and tells the page of it."""

from typing import Any

from physics.translation import CONTEXT_END
from scenes import languages
from scenes.display.document import Document
from scenes.languages.catalogues import PAGE
from scenes.session.room import Room
from scenes.session.session import Session

MAX_TAGS = 50  # no browser lists more languages


def offered_languages(room: Room) -> list[str]:
    """The codes that the menu has. A lecturer's own catalogue is among them."""
    return list(dict.fromkeys([*languages.available(), *room.earlier_languages, room.language.code]))


def choose_language(room: Room, code: str) -> None:
    """Use a language from the menu. One that was used before comes back as it was, with its region's decimal mark."""
    room.earlier_languages[room.language.code] = room.language
    room.fix_language(room.earlier_languages.get(code) or languages.named(code))


def follow_browser(session: Session, tags: Any) -> None:
    """Use the browser's language, unless one has been chosen. `tags` holds pairs of a tag and its decimal mark.

    This is not a user's action, so it clears no message and does not hold up the tour.
    """
    pairs = [(str(tag), str(mark)) for tag, mark in tags[:MAX_TAGS]]
    if not session.room.follows_browser:
        return
    try:
        language = languages.preferred(pairs)
    except ValueError as error:  # Its catalogue has a mistake.
        session.refuse(error)
        return
    if language != session.room.language:
        session.room.language = language
        session.version += 1


def show_language(page: Document, room: Room) -> None:
    """Send the page its own messages in the room's language, and what its menu needs."""
    language, prefix = room.language, PAGE + CONTEXT_END
    messages = {key.removeprefix(prefix): forms for key, forms in language.messages.items() if key.startswith(prefix)}
    choice = {"code": language.code, "decimalMark": language.decimal_mark, "available": offered_languages(room)}
    page.tell("language", {**choice, "messages": messages})
