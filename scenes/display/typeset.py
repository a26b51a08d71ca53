"""Formulas as HTML that the page's own CSS sets, so that they need no network and no special font."""

import re
from html import escape

_GROUP = r"\{([^{}]*)\}"
_RULES = [
    (re.compile(f"_{_GROUP}"), r"<sub>\1</sub>"),
    (re.compile(f"sqrt{_GROUP}"), r'<span class="root"><span>\1</span></span>'),
    (re.compile(f"frac{_GROUP}{_GROUP}"), r'<span class="fraction"><span>\1</span><span>\2</span></span>'),
]


def typeset(text: str) -> str:
    """From plain text with frac{…}{…}, sqrt{…} and _{…}."""
    text = re.sub(
        "(.)\u0307", r'<span class="dotted">\1</span>', escape(text)
    )  # few fonts centre a dot on a Greek letter
    before = None
    while text != before:  # the innermost groups go first
        before = text
        for pattern, replacement in _RULES:
            text = pattern.sub(replacement, text)
    return text
