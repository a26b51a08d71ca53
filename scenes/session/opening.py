"""Opens a file that a page has sent, which is a scenario, measured data or a hand-in."""

from functools import partial

from physics.reading.data import is_data
from physics.translation import tr
from scenes.session.session import Session

PASTED = tr("Pasted cells")  # Messages and the Lab tab call the data from the clipboard by this name.
HEAD = 2_000_000  # A hand-in begins within this many bytes of a file.


def _is_hand_in(contents: bytes) -> bool:
    """Look for the line that begins a hand-in. Without its zeros, ASCII is the same in every encoding."""
    if b"HAND-IN" not in contents[:HEAD].replace(b"\0", b""):
        return False
    from scenes.files.homework.hand_in import ascii_in, blocks_in

    return bool(blocks_in(ascii_in(contents[:HEAD])))


def open_hand_in(session: Session, contents: bytes) -> None:
    """Open a file that is meant as a hand-in."""
    from scenes.files.homework.hand_in import MAX_BYTES, ascii_in

    if len(contents) > MAX_BYTES:
        raise ValueError(tr("This file is too large to be a hand-in. Choose the file that “Hand in” saved."))
    session.open_hand_in(ascii_in(contents))


def open_file(session: Session, contents: bytes, name: str) -> None:
    """Show a scenario or a hand-in, or lay data over the system that is shown."""
    if _is_hand_in(contents):
        open_hand_in(session, contents)
    elif is_data(contents, name):
        session.limits.check_data()
        session.bench.reader.open(contents, name)
    elif session.handout:
        session.limits.check_files()
        session.editor.load(partial(session.handout.open, contents, name))
    else:
        session.editor.open(contents, name)


def paste(session: Session, contents: bytes) -> None:
    """Take the text of a hand-in, or else the cells of a spreadsheet as data."""
    if _is_hand_in(contents):
        open_hand_in(session, contents)
    else:
        session.limits.check_data()
        session.bench.reader.open(contents, PASTED)
