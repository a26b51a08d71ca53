"""Keeps the editor's unsaved texts when the program ends."""

import signal
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from physics.translation import tr, translated
from scenes.session.editing.drafts import Draft, Drafts

ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGHUP", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]


def _write_new_file(text: str, folder: Path) -> str:
    """Write the text to a new file whose name begins with the date, and return its path. No file is replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    handle, path = tempfile.mkstemp(".toml", time.strftime("%Y-%m-%d-"), folder)
    with open(handle, "wb") as file:
        file.write(text.encode(errors="replace"))
    return path


def rescue(drafts: Sequence[Draft]) -> None:
    """Write each text to a file and say where. All are written first, since the terminal may have been closed."""
    if not drafts:
        return
    from platformdirs import user_data_path  # The start need not wait for it.

    messages = []
    for draft in drafts:
        try:
            path = _write_new_file(draft.text, user_data_path("precess", appauthor=False) / "unsaved")
            messages.append(tr("The unsaved text of “{title}” is kept in {path}", title=draft.title, path=path))
        except OSError as error:
            messages.append(
                tr(
                    "The unsaved text of “{title}” cannot be written ({reason}). It is:",
                    title=draft.title,
                    reason=error.strerror,
                )
            )
            messages.append(draft.text)
    with suppress(OSError):
        print("\n".join(map(translated, messages)), flush=True)


@contextmanager
def rescuing(drafts: Drafts) -> Iterator[None]:
    """Keep the unsaved texts however the block ends. Within it, closing the terminal or logging out acts as Ctrl-C."""
    is_main_thread = threading.current_thread() is threading.main_thread()  # No other may set a handler.
    fatal = [number for number in ENDING_SIGNALS if is_main_thread and signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in fatal:  # A closed terminal sends its signal twice, and the second must not stop the writing.
            signal.signal(number, signal.SIG_IGN)
        rescue(drafts.unsaved)
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
