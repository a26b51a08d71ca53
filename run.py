"""Set Precess up on first use, and start it.

python run.py             show the top
python run.py disk        any other `precess` command
python run.py notebook    open JupyterLab
python run.py test        run the tests
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = "scene", "plot", "notebook", "test", "dev"  # Each of these includes those before it. A scene needs no extra.
DRAWING = "plot", "sweep", "section", "fit"  # These commands can draw a figure, so they bring in Matplotlib.


def requirements(extra: str) -> "list[str]":
    """The project's dependencies, followed by those of this extra and of the extras that it includes."""
    import tomllib  # An older Python lacks it, and must get as far as the message in `main`.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = list(project["dependencies"])
    for name in EXTRAS[1 : EXTRAS.index(extra) + 1]:
        wanted += [entry for entry in project["optional-dependencies"][name] if not entry.startswith("precess[")]
    return wanted


def install(extra: str) -> bool:
    """Install Precess and its dependencies into the virtual environment, and return whether that worked.

    VPython is installed without its own dependencies. They are all of Jupyter, whose paths are too long for Windows.
    """
    wanted = requirements(extra)
    vpython = [name for name in wanted if name.startswith("vpython")]
    others = [name for name in wanted if name not in vpython]
    # With this plain kind of editable install, a folder that happens to be named `physics` cannot hide ours.
    precess = ["-e", ".", "--config-settings", "editable_mode=compat"]
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-warn-conflicts"]
    steps = [*pip, *others], [*pip, "--no-deps", *vpython], [*pip, "--no-deps", *precess]
    return not any(subprocess.call(step, cwd=ROOT, stdout=sys.stderr) for step in steps)


def set_up(extra: str) -> None:
    """Install the dependencies, unless a stamp shows that it was done for this folder and this pyproject.toml."""
    stamp = VENV / f"installed-{extra}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up in {VENV}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    has_pip = PYTHON.exists() and not subprocess.run([PYTHON, "-Pc", "import pip"], capture_output=True).returncode
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Could not make a virtual environment. On Debian or Ubuntu, install python3-venv and try again.")
    if not install(extra):
        # An update must not stop a lecture that has no network, and nor must Matplotlib stop a table.
        if stamp.exists() or (extra == "plot" and any(VENV.glob("installed-*"))):
            print("Could not update the dependencies, so the old ones are used.", file=sys.stderr)
            return
        sys.exit("Could not install the dependencies. The first run needs the network; check it and try again.")
    for name in EXTRAS[: EXTRAS.index(extra) + 1]:
        (VENV / f"installed-{name}").write_bytes(wanted)


def subcommand(arguments: "list[str]") -> str:
    """The first argument after any --language, which may stand before the name of a `precess` command."""
    while arguments and arguments[0].partition("=")[0] == "--language":
        arguments = arguments[1 if "=" in arguments[0] else 2 :]
    return arguments[0] if arguments else ""


def main(arguments: "list[str]") -> int:
    """Run a `precess` command, JupyterLab or the tests in the virtual environment. Return the exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Precess needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["test"]:
        set_up("test")
        os.chdir(ROOT)
        command = ["pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", "-m", "not long", *arguments[1:]]
    elif arguments[:1] == ["notebook"]:
        set_up("notebook")
        command = ["jupyterlab", *arguments[1:]]
    else:
        set_up("plot" if subcommand(arguments) in DRAWING else "scene")
        command = ["scenes", *arguments]
    line = [str(PYTHON), "-P", "-m", *command]  # With -P, a student's own physics.py cannot hide ours.
    if os.name != "nt":  # Replacing this process lets signals go straight to the program.
        os.execv(PYTHON, line)
    return subprocess.call(line)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
