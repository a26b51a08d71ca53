"""Adapts argparse: its errors are ordinary bad input, and its help and its own words follow the language."""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from physics.model.doubts import doubt
from physics.model.names import shown
from physics.translation import tr, translated

# The messages of argparse that this command can show, keyed as argparse asks gettext for them
_OWN_WORDS = {
    "usage: ": tr("usage:") + " ",
    "positional arguments": tr("positional arguments"),
    "options": tr("options"),
    "show this help message and exit": tr("show this help message and exit"),
    "expected one argument": tr("expected one argument"),
    "expected at least one argument": tr("expected at least one argument"),
}
_OWN_TEMPLATES = {
    "argument %(argument_name)s: %(message)s": tr(
        "argument {name}: {problem}", name="%(argument_name)s", problem="%(message)s"
    ),
    "the following arguments are required: %s": tr("the following arguments are required: {names}", names="%s"),
    "ignored explicit argument %r": tr("ignored explicit argument {value}", value="%r"),
    "invalid %(type)s value: %(value)r": tr("invalid {type} value: {value}", type="%(type)s", value="%(value)r"),
    "invalid choice: %(value)r (choose from %(choices)s)": tr(
        "invalid choice: {value} (choose from {choices})", value="%(value)r", choices="%(choices)s"
    ),
}
_PLAIN_PERCENT = re.compile(r"%(?!(?:\(\w+\))?[sr])")


def _own_message(english: str) -> str:
    if english in _OWN_TEMPLATES:
        return _PLAIN_PERCENT.sub("%%", translated(_OWN_TEMPLATES[english]))
    return translated(_OWN_WORDS.get(english, english))


@contextmanager
def argparse_translated() -> Iterator[None]:
    """Within the block, argparse takes its own words from our catalogue. Python ships no translations of them."""
    gettext = vars(argparse)["_"]
    vars(argparse)["_"] = _own_message
    try:
        yield
    finally:
        vars(argparse)["_"] = gettext


class Formatter(argparse.HelpFormatter):
    """Translates each text of the help as it is laid out."""

    def start_section(self, heading: str | None) -> None:
        super().start_section(heading and translated(heading))

    def add_text(self, text: str | None) -> None:
        super().add_text(text and translated(text))

    def _get_help_string(self, action: argparse.Action) -> str:
        return translated(action.help or "").replace("%", "%%")


class LineKeepingFormatter(Formatter, argparse.RawDescriptionHelpFormatter):
    """Also keeps the lines of the description and of the epilogue as they are."""


class _StoreLast(argparse.Action):
    """Stores a flag's value. If the flag is given again, the last value is used, with a warning."""

    def __call__(self, parser: Any, options: argparse.Namespace, value: Any, flag: str | None = None) -> None:
        if (earlier := getattr(options, self.dest)) not in (None, value) and flag:
            doubt(tr("{flag} {value} has no effect: a later {flag} gives it again", flag=flag, value=shown(earlier)))
        setattr(options, self.dest, value)


class Parser(argparse.ArgumentParser):
    """Raises a ValueError for bad arguments, so that they are reported in one line like any other bad input."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**{"formatter_class": Formatter, "allow_abbrev": False, **options})
        self.register("action", None, _StoreLast)

    def error(self, message: str) -> NoReturn:
        raise ValueError(tr("{problem}; see `{command} --help`", problem=message, command=self.prog))
