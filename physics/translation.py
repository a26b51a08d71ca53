"""Text that is English to every program, and can be shown to a person in another language.

A label or a message is made with `tr`. The result is a `str` that holds the English, so files, columns, exceptions and
logic are the same in every language. It also remembers how it was made, and whatever shows it calls `translated`.

>>> message = tr("The length must be under {most:g} m.", most=0.5)
>>> german = Language("de", {"The length must be under {most:g} m.": ["Die Länge muss unter {most:g} m liegen."]}, ",")
>>> with using(german):
...     message, translated(message)
('The length must be under 0.5 m.', 'Die Länge muss unter 0,5 m liegen.')

An f-string, a slice or a method of `str` gives plain English. To keep a text translatable, put it in another with `tr`,
or use `+`, `joined` or `derived`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import cached_property, partial
from numbers import Real

CONTEXT_END = "\x04"  # As in gettext, a message's key is its context, this character, and its English.
COURSE = "course"  # This is the context of the texts in the course's files.
_FIELD = re.compile(r"\{\{|\}\}|\{(?P<name>\w+)(?P<repr>!r)?(?::(?P<format>[^{}]*))?\}")
_DECIMAL_POINT = re.compile(r"(?<=\d)\.(?=\d)")


@dataclass(frozen=True)
class Language:
    """One catalogue's translations, and the way in which its language writes numbers."""

    code: str  # such as "de" or "pt-BR"
    messages: Mapping[str, Sequence[str]] = field(hash=False, repr=False)  # Each key has its one or more forms.
    decimal_mark: str = "."
    plural_rule: str = "n != 1"  # This expression in C chooses a form, as in a catalogue's header.

    @cached_property
    def plural_form(self) -> Callable[[int], int]:
        from gettext import c2py

        return c2py(self.plural_rule)


ENGLISH = Language("en", {})
_language = ContextVar("language", default=ENGLISH)


@contextmanager
def using(language: Language) -> Iterator[None]:
    """Have `translated` give this language within the block."""
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def present_language() -> Language:
    return _language.get()


class Translatable(str):
    """English text that can be made again in the present language. It can be pickled if `remake` can."""

    remake: Callable[[], str]

    def __str__(self) -> str:
        return self  # So `str(error)` keeps an error's message translatable.

    def __add__(self, other: str) -> str:
        return joined("", (self, other)) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined("", (other, self)) if isinstance(other, str) else NotImplemented

    def format(self, /, **values: object) -> str:  # type: ignore[override]
        """Fill in the named fields. Numbers and translatable texts follow the language, and all else stays as it is."""
        kept = {name: value if isinstance(value, Real) else str(value) for name, value in values.items()}
        return _made(str.format(self, **kept), _filled, self, kept)


def _made(english: str, remake: Callable[..., str], *arguments: object) -> Translatable:
    text = Translatable(english)
    text.remake = partial(remake, *arguments)
    return text


def translated(text: str) -> str:
    """A plain string in the present language. Call this only to show a text, and never keep the result in a cache."""
    if isinstance(text, Translatable):
        return str.__str__(text) if _language.get() is ENGLISH else text.remake()
    return text


# Messages. The catalogues are extracted from the calls of these functions, so give them whole literal sentences.


def tr(english: str, /, **values: object) -> str:
    """A message. If it is given values, they fill its fields as in `str.format`."""
    text = _made(english, _looked_up, english, english)
    return text.format(**values) if values else text


def tr_context(context: str, english: str, /, **values: object) -> str:
    """A message whose English has two meanings, such as "Run". The context tells a translator which is meant."""
    text = _made(english, _looked_up, context + CONTEXT_END + english, english)
    return text.format(**values) if values else text


def tr_plural(singular: str, plural: str, count: int, /, **values: object) -> str:
    """A message whose form depends on a number, which fills the field {count}."""
    english = singular if count == 1 else plural
    return _made(english, _looked_up, singular, english, count).format(count=count, **values)


def from_file(text: str, question: str = "") -> str:
    """A title, a label or a lesson's text from a file. It has a translation only if the course has the very same.

    A choice is given with its question, since the meaning and the gender of "It falls" depend on that.
    """
    return _made(text, _looked_up, course_context(question) + CONTEXT_END + text, text) if text else text


def course_context(question: str = "") -> str:
    """The context in a catalogue of the course's texts, or of the choices of one of its questions."""
    return f"{COURSE}: {' '.join(question.split())}" if question else COURSE


def _looked_up(key: str, english: str, count: int | None = None) -> str:
    language = _language.get()
    if forms := language.messages.get(key):
        return forms[0 if count is None else min(language.plural_form(count), len(forms) - 1)]
    return str.__str__(english)


def _filled(template: str, values: Mapping[str, object]) -> str:
    def fill(found: re.Match[str]) -> str:
        if found["name"] not in values:
            return found[0] if found["name"] else found[0][0]
        value = values[found["name"]]
        if isinstance(value, str):
            return format(repr(translated(value)) if found["repr"] else translated(value), found["format"] or "")
        return _with_decimal_mark(_grouped(format(value, found["format"] or "")))

    return _FIELD.sub(fill, translated(template))


# Texts that are made of others


def derived(function: Callable[..., str], *texts: str) -> str:
    """The result of a function of some texts. In another language, it is called again with their translations."""
    with using(ENGLISH):
        english = _applied(function, texts)
    return _made(english, _applied, function, texts)


def _applied(function: Callable[..., str], texts: Sequence[str]) -> str:
    return function(*map(translated, texts))


def joined(separator: str, texts: Iterable[str]) -> str:
    """Like `separator.join(texts)`. It is for lists and for whole sentences, and not for the parts of a sentence."""
    parts = tuple(texts)
    return _made(str.join(separator, parts), _applied, _join, (separator, *parts))


def _join(separator: str, *parts: str) -> str:
    return separator.join(parts)


def numeral(text: str) -> str:
    """Numbers that have been written with decimal points, perhaps with their units."""
    return _made(text, _numeral, text)


def _numeral(text: str) -> str:
    return _with_decimal_mark(translated(text))


def _with_decimal_mark(text: str) -> str:
    return _DECIMAL_POINT.sub(_language.get().decimal_mark, text)


def grouped(count: int) -> str:
    """A whole number with its thousands set apart."""
    return derived(_grouped, f"{count:,}")


def _grouped(number: str) -> str:
    """Where the comma is the decimal mark, a narrow space sets the thousands apart."""
    return number.replace(",", "\u202f") if _language.get().decimal_mark == "," else number


def _between_numbers() -> str:
    return "; " if _language.get().decimal_mark == "," else ", "


BETWEEN_NUMBERS = derived(_between_numbers)  # This separates the items of a list that has decimals in it.


def capitalised(text: str) -> str:
    """A text with a capital first letter, to begin a sentence."""
    return derived(_capitalised, text)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_sentence(label: str, lower: Callable[[str], str] = str.lower) -> str:
    """A label as it stands inside a sentence. `lower` takes its capital away, unless the language's nouns keep it."""
    # Translators: Write "keep" if a label such as "Length" keeps its capital inside a sentence, and else "lower".
    return derived(partial(_in_sentence, lower), label, tr_context("a label inside a sentence", "lower"))


def _in_sentence(lower: Callable[[str], str], label: str, rule: str) -> str:
    return label if rule == "keep" else lower(label)
