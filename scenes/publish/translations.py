"""Prepares the languages of a published page: its catalogues, and the few texts that it shows before Python starts."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from physics.course import FILES, without_lesson
from physics.reading import course, toml
from physics.reading.data_table import Abridged
from physics.translation import CONTEXT_END, COURSE, ENGLISH, Language, translated, using
from scenes.files.scenarios.items import Item
from scenes.hosts.assets import PAGE as PAGE_FOLDER
from scenes.languages import catalogues, catalogues_packed, extraction
from scenes.publish.archives import Files

EARLY_SCRIPTS = "published/language.js", "published/check.js", "published/start.js", "main.js"
_COURSE_KEY, _PAGE_KEY = COURSE + CONTEXT_END, catalogues.PAGE + CONTEXT_END


def in_language(text: str, language: Language) -> str:
    with using(language):
        return translated(text)


def _course_keys(items: Iterable[Item]) -> set[str]:
    """The keys of the course's texts that are in the page's own files."""
    texts = [*(item.text for item in items), *(without_lesson(course.text(name)) for name in FILES)]
    return extraction.course_keys(toml.tables(Abridged(one).text) for one in texts)


def page_languages(items: Sequence[Item], opening: Language | None) -> list[Language]:
    """Each installed language, and the one that the page opens in, with only the messages that the page may hold.

    A catalogue has the answers and the notes of the whole course, so any text that the page's files lack is left out.
    The items' titles are added, since they reach the page as plain text.
    """
    whole = [catalogues.installed(code) for code in catalogues.codes() if not (opening and opening.code == code)]
    if opening and opening != ENGLISH:
        whole.append(opening)
    allowed = _course_keys(items) if whole else set()
    languages = []
    for language in whole:
        titles = {_COURSE_KEY + str.__str__(item.title): [in_language(item.title, language)] for item in items}
        keys = [key for key in language.messages if key in allowed or not key.startswith((_COURSE_KEY, COURSE + ":"))]
        languages.append(replace(language, messages={key: language.messages[key] for key in keys} | titles))
    return languages


def catalogue_files(languages: Iterable[Language]) -> Files:
    """The files for the page's library, beside the module that reads them."""
    folder, suffix = "site-packages/scenes/languages", catalogues_packed.SUFFIX
    return {f"{folder}/{language.code}{suffix}": catalogues_packed.packed(language) for language in languages}


def early_texts(title: str, languages: Iterable[Language]) -> dict[str, Any]:
    """The title and the loading screen's messages in each language, as `published/language.js` takes them."""
    wanted = [text for name in EARLY_SCRIPTS for text in extraction.script_texts(PAGE_FOLDER / name)]
    return {
        language.code: {
            "title": in_language(title, language),
            "messages": {text: forms for text in wanted if (forms := language.messages.get(_PAGE_KEY + text))},
        }
        for language in (ENGLISH, *languages)
    }
