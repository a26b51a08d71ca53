"""Reads gettext's catalogues with Babel. They need no compiling, and Babel is imported only when one is read."""

import re
from codecs import BOM_UTF8
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from physics.model.names import shown
from physics.translation import CONTEXT_END, Language, tr

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

FOLDER = Path(__file__).parent
TEMPLATE = FOLDER / "precess.pot"
PAGE = "page"  # This is the context of the page's own messages, which Python sends to it.
_TEX_BRACES = re.compile(r"\\[A-Za-z]+(?:\{[^{}]*\})+|[_^]\{[^{}]*\}")
_FIELD = re.compile(r"\{\w[^{}]*\}")


def files() -> dict[str, Path]:
    """The path of each installed catalogue, keyed by its language's code."""
    return {path.stem.replace("_", "-"): path for path in sorted(FOLDER.glob("*.po"))}


def codes() -> list[str]:
    return list(files())


@cache
def installed(code: str) -> Language:
    return read(files()[code])


def decimal_mark(tag: str) -> str:
    """The decimal mark of a language, in a region if the tag names one."""
    from babel import UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        return "," if get_decimal_symbol(tag.replace("-", "_")) == "," else "."
    except (UnknownLocaleError, ValueError):
        raise ValueError(tr("{tag} is not the code of a language, such as de or es-MX", tag=shown(tag))) from None


def parsed(path: Path) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    try:
        return read_po(BytesIO(path.read_bytes().removeprefix(BOM_UTF8)), abort_invalid=True)
    except OSError as error:
        raise ValueError(tr("cannot read {path}: {reason}", path=path, reason=error.strerror)) from None
    except (PoFileError, ValueError, LookupError) as error:
        raise ValueError(tr("{path} is not a gettext catalogue: {reason}", path=path, reason=error)) from None


def read(path: Path) -> Language:
    """The language of a .po file. As gettext does, this leaves out translations that are empty or marked as fuzzy."""
    catalogue = parsed(path)
    code = (catalogue.locale_identifier or path.stem).replace("_", "-")
    messages = {}
    for message in catalogue:
        english, forms = forms_of(message.id), forms_of(message.string)
        if message.id and all(forms) and not message.fuzzy:
            _check_fields(path, message)
            messages[message.context + CONTEXT_END + english[0] if message.context else english[0]] = forms
    language = Language(code, messages, decimal_mark(code), catalogue.plural_expr)
    language.plural_form(1)  # A rule that is not valid is refused now, and not in a lecture.
    return language


def forms_of(texts: object) -> list[str]:
    """A message's one text, or its plural forms."""
    return list(texts) if isinstance(texts, tuple | list) else [str(texts or "")]


def _fields(text: str) -> set[str]:
    return set(_FIELD.findall(_TEX_BRACES.sub("", text))) if "{" in text else set()


def _check_fields(path: Path, message: "Message") -> None:
    """Refuse a translation that loses or invents a field. A plural form may spell out its count."""
    wanted = set().union(*map(_fields, forms_of(message.id)))
    optional = {name for name in wanted if message.pluralizable and name.startswith("{count")}
    for form in forms_of(message.string):
        if not wanted - optional <= _fields(form) <= wanted:
            raise ValueError(
                tr(
                    "{path}, line {line}: a translation must have the same fields in braces as its English, {english}",
                    path=path,
                    line=message.lineno,
                    english=repr(forms_of(message.id)[0]),
                )
            )
