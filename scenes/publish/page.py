"""Puts a published page together from the items that a lecturer has chosen."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from physics.course import without_lesson
from physics.model import System, units
from physics.model.doubts import doubt
from physics.reading import course, toml
from physics.reading.data_table import Abridged
from physics.translation import Language, tr
from physics.typed import Typed
from physics.typed.interface import NUMERICAL_STEPS, derivation_request, describe, packed_lines
from scenes.files.scenarios.items import Item, built_in_lessons, kinds_in
from scenes.publish import python
from scenes.publish.archives import bundle
from scenes.publish.bytecode import compiled
from scenes.publish.document import document
from scenes.publish.licences import licences
from scenes.publish.runtime import runtime
from scenes.publish.translations import catalogue_files, page_languages
from scenes.session.handout import Handout
from scenes.session.teaching.deriving import Deriving

PYODIDE_FILES = "pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json", "pyodide.asm.wasm"


def _refuse_foreign_class(kind: type[System]) -> None:
    """Refuse a system whose Python code would not be on the page."""
    if not (issubclass(kind, Typed) or kind.__module__.startswith("physics.")):
        raise ValueError(
            tr(
                "the {system} is written in Python outside Precess, so a page cannot run it; type it instead",
                system=kind.name,
            )
        )


def _derivations(kinds: Sequence[type[Typed]], say: Callable[[str], None]) -> dict[str, dict[str, str]]:
    """Write out each typed system's derivation, keyed by its request, since the page has no SymPy."""

    def written(kind: type[Typed]) -> dict[str, str]:
        say(tr("Writing out the derivation of “{title}”…", title=kind.title))
        return {step: packed_lines(lines) for step, lines in Deriving(derivation_request(kind)).wait().items()}

    with ThreadPoolExecutor(2) as pool:  # Each thread only waits for a process.
        found = {derivation_request(kind): lines for kind, lines in zip(kinds, pool.map(written, kinds), strict=True)}
    for kind in kinds:
        if describe(kind).derivation_steps.keys() - found[derivation_request(kind)].keys() - NUMERICAL_STEPS.keys():
            doubt(
                tr(
                    "part of the derivation of “{title}” is too long to write out, and the page says so",
                    title=kind.title,
                )
            )
    return found


def _parsed_texts(items: Sequence[Item], kinds: Sequence[type[System]]) -> dict[str, dict[str, Any]]:
    """Parse every text that the page reads by itself, so that it can start without importing the TOML parser."""
    texts = [Abridged(item.text).text for item in items]
    texts += [without_lesson(course.text(kind.name)) for kind in kinds if course.has(kind)]
    return {text: toml.tables(text) for text in texts}


def publish(
    chosen: Sequence[Item],
    title: str = "",
    folder: Path | None = None,
    say: Callable[[str], None] = lambda _: None,
    language: Language | None = None,
) -> str:
    """Return the HTML of a page with these items, and with the built-in lesson for each set-up's system.

    `folder` holds a copy of the runtime, if it is not to be fetched. `say` is told of anything that takes a while.
    The page opens in `language`, or else in that of the student's browser.
    """
    handout = Handout(chosen)
    kinds = list(dict.fromkeys(kind for item in handout.items for kind in kinds_in(handout.scenario(item))))
    for kind in kinds:
        _refuse_foreign_class(kind)
    setups = [handout.scenario(item).setup for item in handout.items if not item.is_lesson]
    for lesson in built_in_lessons([type(setup.system) for setup in setups]):
        if lesson.text not in (item.text for item in chosen):
            handout.add(lesson)
    languages = page_languages(handout.items, language)
    opening = language.code if language else None
    files = runtime(folder, say)
    derivations = _derivations([kind for kind in kinds if issubclass(kind, Typed)], say)
    contents = {
        "items": handout.items,
        "derivations": derivations,
        "units": units.known_units(),
        "tables": _parsed_texts(handout.items, kinds),
        "language": opening,
    }
    parts = {
        "pyodide": bundle({name: files[name] for name in PYODIDE_FILES}),
        "library": bundle(python.with_packed(compiled(python.library(files), files, say)) | catalogue_files(languages)),
        "contents": json.dumps(contents, default=str).encode(),
    }
    return document(title or chosen[0].title, parts, licences(files), languages, opening)
