"""The lines of a derivation, and how they stay translatable on their way from the process that writes them."""

import pickle
from base64 import b64decode, b64encode
from collections.abc import Iterable
from io import BytesIO
from typing import Any

from ..tex_words import with_words

# A line is a list of pieces of TeX, between which it may be broken; or a sentence, with any TeX between dollars.
Line = list[str] | str

_PACKAGE = __name__.removesuffix(".typed.derivation.lines")


def translatable(lines: Iterable[Line]) -> list[Line]:
    """Finished lines, in whose formulas the words follow the language."""
    return [line if isinstance(line, str) else list(map(with_words, line)) for line in lines]


def packed(lines: list[Line]) -> str:
    """Lines as one string that JSON can hold. JSON alone would keep only their English."""
    return b64encode(pickle.dumps(lines)).decode()


class _Unpickler(pickle.Unpickler):
    """Finds what the lines were made with in this package, which may have been loaded under another name."""

    def find_class(self, module: str, name: str) -> Any:
        package, dot, rest = module.partition(".")
        return super().find_class(_PACKAGE + dot + rest if package.endswith("physics") else module, name)


def unpacked(text: str) -> list[Line]:
    """The lines that Precess itself has `packed`. This is a pickle, so it is never for a user's text."""
    return _Unpickler(BytesIO(b64decode(text))).load()
