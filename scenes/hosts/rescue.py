"""Keeping the editor's unsaved texts when the program ends."""

import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from scenes.session.drafts import Draft


def _written(text: str, folder: Path) -> str:
    """The path of a new file with this text. Its name begins with the date, and replaces no other."""
    folder.mkdir(parents=True, exist_ok=True)
    handle, path = tempfile.mkstemp(".toml", time.strftime("%Y-%m-%d-"), folder)
    with open(handle, "wb") as file:
        file.write(text.encode(errors="replace"))
    return path


def rescue(drafts: Sequence[Draft]) -> None:
    """Every file is written before anything is printed, since the terminal may have been closed."""
    if not drafts:
        return
    from platformdirs import user_data_path  # The start need not wait for it.

    messages = []
    for draft in drafts:
        try:
            path = _written(draft.text, user_data_path("precess", appauthor=False) / "unsaved")
            messages.append(f"The unsaved text of “{draft.title}” is kept in {path}")
        except OSError as error:
            messages.append(f"The unsaved text of “{draft.title}” cannot be written ({error.strerror}). It is:")
            messages.append(draft.text)
    print("\n".join(messages), flush=True)
