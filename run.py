"""Sets Precess up on first use, and starts it.

python run.py             show the top
python run.py disk        any other `precess` command
python run.py test        run the tests
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(extra: str) -> None:
    """Install the dependencies, unless that was done for this folder and this list of them."""
    stamp = VENV / f"installed-{extra}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up in {VENV}. This takes a few minutes, once.", file=sys.stderr, flush=True)
    has_pip = PYTHON.exists() and not subprocess.run([PYTHON, "-c", "import pip"], capture_output=True).returncode
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV], stdout=sys.stderr):
        sys.exit("Could not make a virtual environment. On Debian or Ubuntu, install python3-venv and try again.")
    install = ["-m", "pip", "install", "--disable-pip-version-check", "-e", f".[{extra}]"]
    if subprocess.call([PYTHON, *install], cwd=ROOT, stdout=sys.stderr):
        if stamp.exists():  # an update must not stop a lecture that has no network
            print("Could not update the dependencies, so the old ones are used.", file=sys.stderr)
            return
        sys.exit("Could not install the dependencies. The first run needs the network; check it and try again.")
    for name in {extra, "plot"}:  # the tests' list includes the other
        (VENV / f"installed-{name}").write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Precess needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    set_up("test" if testing else "plot")
    command = (
        ["pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:]]
        if testing
        else ["scenes", *arguments]
    )
    if testing:
        os.chdir(ROOT)
    if os.name != "nt":  # signals then go straight to the program
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    return subprocess.call([PYTHON, "-m", *command])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
