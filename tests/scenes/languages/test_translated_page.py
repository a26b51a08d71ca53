"""The catalogues get every word of the page's own scripts and markup."""

import re

import pytest

from scenes.hosts.assets import PAGE
from scenes.languages.extraction import _in_file

SCRIPTS = [
    path for path in PAGE.rglob("*.js") if re.search(r'import .*\btr\b.*translation.js"', path.read_text("utf-8"))
]


def test_babel_finds_every_message_of_the_scripts():
    """Its lexer can lose its way at a regular expression or a template string, and then skips calls without a word."""
    assert len(SCRIPTS) > 5
    for path in SCRIPTS:
        calls = re.findall(r"\btr\(", path.read_text("utf-8"))
        assert len(list(_in_file(path))) == len(calls), path.name


def test_markup_gives_its_texts_and_attributes_with_their_notes(tmp_path):
    (path := tmp_path / "index.html").write_text(
        """<head><title>Precess</title></head><body>
        <!-- Translators: It is a verb. -->
        <button id="go" title="Run &amp; pause">Run</button>
        <button aria-label="Dismiss">×</button>
        <p><b>One sentence.</b> Another, over
           two lines.</p></body>""",
        "utf-8",
    )
    found = list(_in_file(path))
    assert [one.english for one in found] == [
        "Run & pause",
        "Run",
        "Dismiss",
        "One sentence.",
        "Another, over two lines.",
    ]
    assert ["It is a verb." in one.comments for one in found] == [True, True, False, False, False]
    assert {one.context for one in found} == {"page"}


@pytest.mark.parametrize("tag", ["a", "b", "i", "em", "kbd", "span", "code", "strong"])
def test_no_element_stands_inside_a_sentence(tag):
    """Each run of text is translated by itself, so a translator could not move such an element."""
    markup = (PAGE / "index.html").read_text("utf-8")
    assert re.findall(rf"[\w,]\s*<{tag}\b|</{tag}>\s*[a-z&,.]", markup) == []
