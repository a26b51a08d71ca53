"""Chooses a language among those that have a catalogue. `physics/translation.py` says how texts are translated."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from physics.model.names import shown
from physics.translation import ENGLISH, Language, tr
from scenes.languages import catalogues


def available() -> list[str]:
    """The code of each language, with English first."""
    return [ENGLISH.code, *catalogues.codes()]


def _matching(tag: str) -> str | None:
    """The code of the catalogue for a tag such as "de-AT": its own, or else one for the same language."""
    wanted, codes = tag.replace("_", "-").casefold(), {code.casefold(): code for code in available()}
    language = wanted.partition("-")[0]
    related = (code for key, code in codes.items() if key.partition("-")[0] == language)
    return codes.get(wanted) or codes.get(language) or next(related, None)


def _loaded(code: str) -> Language:
    return ENGLISH if code == ENGLISH.code else catalogues.installed(code)


def named(name: str) -> Language:
    """The language that a user asks for, by its code or by the path of its catalogue."""
    if name.casefold().endswith(".po"):
        return catalogues.read(Path(name).expanduser())
    if code := _matching(name):
        language = _loaded(code)
        is_regional = language is not ENGLISH and name.casefold() != code.casefold()
        return replace(language, decimal_mark=catalogues.decimal_mark(name)) if is_regional else language
    raise ValueError(
        tr(
            "there is no language {name}; choose from {codes}, or give the path of a .po file",
            name=shown(name),
            codes=", ".join(available()),
        )
    )


def preferred(tags: Iterable[tuple[str, str]]) -> Language:
    """The first of a browser's languages that has a catalogue, or else English.

    Each tag comes with its decimal mark, since Mexico's differs from Spain's.
    """
    for tag, mark in tags:
        if code := _matching(tag):
            language = _loaded(code)
            return replace(language, decimal_mark=mark) if language is not ENGLISH and mark in (".", ",") else language
    return ENGLISH
