"""Adds Matplotlib to the environment that run.py has made, whose first run leaves it out."""

import importlib
import sys
import threading
from pathlib import Path

from physics.translation import tr

LAUNCHER = Path(__file__).resolve().parents[2] / "run.py"
INSTALLING = threading.Lock()  # It is held while pip runs, so that two tabs never start it twice.


def _is_launchers_environment() -> bool:
    """Whether this Python is the one beside run.py, and has the stamp that run.py leaves in it."""
    venv = LAUNCHER.with_name(".venv")
    return LAUNCHER.is_file() and Path(sys.prefix).resolve() == venv.resolve() and (venv / "installed-scene").exists()


def require_matplotlib() -> None:
    """Return once Matplotlib can be imported, which may take a minute. A ValueError says why it cannot be."""
    import subprocess  # A published page lacks these, and draws no figure.
    from importlib.util import find_spec

    if not INSTALLING.locked() and find_spec("matplotlib"):
        return
    if not _is_launchers_environment():
        raise ValueError(tr("This figure needs Matplotlib. Add it to this Python with “pip install matplotlib”."))
    with INSTALLING:
        has_failed = subprocess.call([sys.executable, LAUNCHER, "install", "plot"], stdin=subprocess.DEVNULL)
    importlib.invalidate_caches()
    if has_failed:
        raise ValueError(
            tr("Matplotlib, which draws the figure, could not be installed. Check the network, and try again.")
        )
