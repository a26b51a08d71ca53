"""A language that is English with accents, a third longer, and in brackets. It shows what is untranslated or clipped.

Run this file with a path to write its catalogue there, for `--language`.
"""

import re
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from babel.messages.pofile import write_po

from scenes.languages import catalogues
from scenes.languages.extraction import template

ACCENTS = str.maketrans("aeiouyAEIOUYcnsz", "áéíóúýÁÉÍÓÚÝçñšž")
KEPT = re.compile(r"(\$[^$]*\$|\\[A-Za-z]+|\{[^{}]*\}|<[^<>]*>|&\w+;|%\(\w+\)\w|%\w)")  # TeX, fields and markup
VOWEL = re.compile("[áéíóú]")


def pseudo(english):
    """Doubling each vowel makes words about as long as German's."""
    pieces = KEPT.split(english)
    pieces[::2] = [VOWEL.sub(r"\g<0>\g<0>", piece.translate(ACCENTS)) for piece in pieces[::2]]
    pieces[::2] = [re.sub(r"(?<=\d)\.(?=\d)", ",", piece) for piece in pieces[::2]]  # as a translator would write it
    return f"⟦{''.join(pieces)}⟧"


def write(path):
    catalogue = template()
    catalogue.locale = "de"  # for the decimal comma
    for message in catalogue:
        if message.id:
            message.string = tuple(map(pseudo, message.id)) if message.pluralizable else pseudo(message.id)
    with Path(path).open("wb") as file:
        write_po(file, catalogue)
    return path


@cache
def language():
    with TemporaryDirectory() as folder:
        return catalogues.read(write(Path(folder) / "pseudo.po"))


if __name__ == "__main__":
    write(sys.argv[1])
