"""Opens a file that a page has sent, which is either a scenario or measured data."""

from functools import partial

from physics.reading.data import is_data
from scenes.session.session import Session

PASTED = "Pasted cells"  # Messages and the Lab tab call the data from the clipboard by this name.


def open_file(session: Session, contents: bytes, name: str) -> None:
    """Show a scenario, or lay data over the system that is shown."""
    if is_data(contents, name):
        session.bench.reader.open(contents, name)
    elif session.handout:
        session.editor.load(partial(session.handout.open, contents, name))
    else:
        session.editor.open(contents, name)


def paste(session: Session, contents: bytes) -> None:
    """Take the cells of a spreadsheet as data."""
    session.bench.reader.open(contents, PASTED)
