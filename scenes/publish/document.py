"""Writes the HTML of a published page: first what shows at once, then the packed parts in the order of their use."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from html import escape
from string import Template

from physics.translation import ENGLISH, Language, tr
from scenes.hosts import bundle
from scenes.hosts.assets import assets
from scenes.publish.archives import Files
from scenes.publish.translations import early_texts, in_language

CHUNK = 400_000  # The progress bar moves each time that this many characters have arrived.
NO_SCRIPT = tr(
    "This page needs JavaScript. If you see it in a mail or file preview, save the file and open it in a web browser."
)


def _page(files: Files) -> bytes:
    """Pack the page's styles, scripts and modules as JSON."""
    page = {
        "style": bundle.style(files),
        "scripts": [files[name].decode() for name in bundle.script_names(files)],
        "modules": bundle.modules(files, "main.js", "published/connection.js"),
    }
    return json.dumps(page).encode()


def _chunks(name: str, data: bytes) -> list[str]:
    """Compress a part, and cut it into elements that each tell the page when they have arrived."""
    text = base64.b64encode(gzip.compress(data, compresslevel=6, mtime=0)).decode()
    chunks = []
    for start in range(0, len(text), CHUNK):
        last = " data-last" if start + CHUNK >= len(text) else ""
        chunks.append(
            f'<script type="text/plain" data-part="{name}"{last}>{text[start : start + CHUNK]}</script>'
            "<script>arrived()</script>"
        )
    return chunks


def _in_languages(title: str, languages: Sequence[Language], opening: str | None) -> dict[str, str]:
    """The fields of the frame that depend on its languages.

    Without JavaScript the browser's language is not known, so the page then asks for it in all of them.
    """
    by_code = {language.code: language for language in (ENGLISH, *languages)}
    shown = [by_code[opening]] if opening else list(by_code.values())
    data = f'data-languages="{escape(json.dumps(early_texts(title, languages), ensure_ascii=False))}"'
    return {
        "code": escape(shown[0].code),
        "title": escape(in_language(title, shown[0])),
        "no_script": "".join(
            f'<p lang="{escape(one.code)}">{escape(in_language(NO_SCRIPT, one))}</p>' for one in shown
        ),
        "language_data": data if opening else f"{data} data-follows-browser",
    }


def document(
    title: str, parts: Mapping[str, bytes], licences: str, languages: Sequence[Language], opening: str | None
) -> str:
    """Write the whole HTML file. `parts` are what the worker needs: Pyodide, the Python files and the contents.

    `opening` is the code of the language that it opens in, unless it follows the browser.
    """
    files = assets()
    parts = {**parts, "page": _page(files)}
    with ThreadPoolExecutor() as pool:
        chunks = [chunk for part in pool.map(_chunks, parts, parts.values()) for chunk in part]
    return Template(files["published/frame.html"].decode()).substitute(
        _in_languages(title, languages, opening),
        icon=bundle.inlined(files, "icon.svg"),
        style=files["style/palette.css"].decode() + files["published/loading.css"].decode(),
        count=len(chunks),
        language=files["published/language.js"].decode(),
        check=files["published/check.js"].decode(),
        worker=bundle.inlined(files, "published/worker.js"),
        unpack=files["published/start.js"].decode(),
        body=bundle.body(files),
        chunks="\n".join(chunks),
        licences=escape(licences),
    )
