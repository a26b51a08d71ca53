"""The template and the catalogues that come with Precess are complete and up to date."""

import re

import pytest
from pseudo_language import language

from physics.translation import CONTEXT_END
from scenes import languages
from scenes.languages import catalogues

ADVICE = "run `python -m scenes.languages`, and translate what is new"


def test_the_template_has_every_message():
    template = catalogues.parsed(catalogues.TEMPLATE)
    keys = {CONTEXT_END.join(filter(None, [one.context, catalogues.forms_of(one.id)[0]])) for one in template if one.id}
    assert keys == set(language().messages), ADVICE


@pytest.mark.parametrize("code", ["de", "es"])
def test_every_message_is_translated_and_keeps_its_formulas_and_flags(code):
    messages = languages.named(code).messages
    assert set(messages) == set(language().messages), ADVICE

    def verbatim(text):
        """Formulas without their words, flags, and the names of tables."""
        message = text.rpartition(CONTEXT_END)[2]
        bare = re.sub(r"\\text\{[^{}]*\}|\{,\}", lambda found: "." if found[0] == "{,}" else "", message)
        return set(re.findall(r"\$[^$]+\$|(?<![\w-])--[a-z]+|\[+system[a-z.]*\]", bare))

    assert [key for key, forms in messages.items() if verbatim(key) != verbatim(forms[0])] == []


@pytest.mark.parametrize(
    ("code", "words"), [("de", ["Präzession", "Drehimpuls"]), ("es", ["precesión", "momento angular"])]
)
def test_the_top_is_described_in_the_textbooks_terms(precess, code, words):
    printed = precess(f"list top --language {code}")
    assert all(word.casefold() in printed.casefold() for word in words)
