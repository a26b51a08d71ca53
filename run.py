"""Set Precess up on first use, and start it.

python run.py                 show the top
python run.py disk            any other `precess` command
python run.py notebook        open JupyterLab, with any of its options; the first time, this installs it
python run.py test            run the tests, with any of pytest's options; the first time, this installs it
python run.py install plot    add Matplotlib now, for figures without a network; or `notebook`, for JupyterLab too
"""

import os
import subprocess
import sys
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = "scene", "plot", "notebook", "test", "dev"  # Each of these includes those before it. A scene needs no extra.
DRAWING = "plot", "sweep", "section", "fit"  # These commands can draw a figure, so they bring in Matplotlib.
ADDITIONS = {
    "plot": "Matplotlib, which draws the figures",
    "notebook": "JupyterLab",
    "test": "pytest and the other tools of the tests",
    "dev": "the linters",
}
SECONDS_PER_DOT = 2.0


def requirements(extra: str) -> "list[str]":
    """The project's dependencies, followed by those of this extra and of the extras that it includes."""
    import tomllib  # An older Python lacks it, and must get as far as the message in `main`.

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = list(project["dependencies"])
    for name in EXTRAS[1 : EXTRAS.index(extra) + 1]:
        wanted += [entry for entry in project["optional-dependencies"][name] if not entry.startswith("precess[")]
    return wanted


def call_with_dots(command: "list[str]") -> int:
    """Run a quiet command, and print a dot every few seconds as a sign of life. Return its exit status."""
    done = threading.Event()

    def print_dots() -> None:
        while not done.wait(SECONDS_PER_DOT):
            print(".", end="", file=sys.stderr, flush=True)

    threading.Thread(target=print_dots, daemon=True).start()
    try:
        return subprocess.call(command, cwd=ROOT, stdout=sys.stderr)
    finally:
        done.set()


def install(extra: str, has_precess: bool = False) -> bool:
    """Install the dependencies, and Precess unless it is there, and return whether that worked.

    VPython is installed without its own dependencies. They are all of Jupyter, whose paths are too long for Windows.
    """
    wanted = requirements(extra)
    vpython = [name for name in wanted if name.startswith("vpython")]
    others = [name for name in wanted if name not in vpython]
    # With this plain kind of editable install, a folder that happens to be named `physics` cannot hide ours.
    precess = ["-e", ".", "--config-settings", "editable_mode=compat"]
    # With -qq, pip prints its errors and nothing else.
    pip = [str(PYTHON), "-m", "pip", "install", "-qq", "--disable-pip-version-check", "--no-warn-conflicts"]
    steps = [[*pip, *others]]
    if not has_precess:
        steps += [*pip, "--no-deps", *vpython], [*pip, "--no-deps", *precess]
    has_worked = not any(call_with_dots(step) for step in steps)
    print(" Done." if has_worked else "", file=sys.stderr, flush=True)
    return has_worked


def stamp(extra: str) -> Path:
    return VENV / f"installed-{extra}"


def stamp_contents() -> bytes:
    return (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)


def is_installed(extra: str) -> bool:
    """Whether a stamp shows that this extra was installed for this folder and this pyproject.toml."""
    return PYTHON.exists() and stamp(extra).exists() and stamp(extra).read_bytes() == stamp_contents()


def announcement(extra: str) -> str:
    """Say what is about to be installed."""
    if not stamp("scene").exists():
        return f"Setting up Precess in {VENV}. This takes a minute or two, and needs the network."
    if not is_installed("scene"):
        return f"Updating the dependencies in {VENV}."
    return f"Adding {ADDITIONS[extra]}. This needs the network."


def set_up(extra: str) -> None:
    """Install Precess with this extra, unless that has been done."""
    if is_installed(extra):
        return
    print(announcement(extra), file=sys.stderr, flush=True)
    has_pip = PYTHON.exists() and not subprocess.run([PYTHON, "-Pc", "import pip"], capture_output=True).returncode
    if not has_pip and call_with_dots([sys.executable, "-m", "venv", "--clear", str(VENV)]):
        sys.exit("Could not make a virtual environment. On Debian or Ubuntu, install python3-venv and try again.")
    if install(extra, has_precess=is_installed("scene")):
        for name in EXTRAS[: EXTRAS.index(extra) + 1]:
            stamp(name).write_bytes(stamp_contents())
    # An update must not stop a lecture that has no network, and nor must Matplotlib stop a table.
    elif stamp(extra).exists():
        print("Could not update the dependencies, so the old ones are used.", file=sys.stderr)
    elif extra == "plot" and stamp("scene").exists():
        print("Could not add Matplotlib, so no figure can be drawn. Check the network.", file=sys.stderr)
    else:
        sys.exit("Could not install the dependencies. That needs the network; check it and try again.")


def subcommand(arguments: "list[str]") -> str:
    """The first argument after any --language, which may stand before the name of a `precess` command."""
    while arguments and arguments[0].partition("=")[0] == "--language":
        arguments = arguments[1 if "=" in arguments[0] else 2 :]
    return arguments[0] if arguments else ""


def main(arguments: "list[str]") -> int:
    """Run a `precess` command, JupyterLab or the tests in the virtual environment. Return the exit status."""
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Precess needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    wants_help = not {"-h", "--help"}.isdisjoint(arguments)
    if arguments[:1] == ["install"] and len(arguments) == 2 and arguments[1] in EXTRAS:
        set_up(arguments[1])
        return 0 if is_installed(arguments[1]) else 1
    if arguments[:1] == ["install"] or (
        wants_help and arguments[0] in ("notebook", "test") and not is_installed(arguments[0])
    ):
        print(__doc__, end="")
        return 0 if wants_help else 2
    if arguments[:1] == ["test"]:
        set_up("test")
        os.chdir(ROOT)
        command = ["pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", "-m", "not long", *arguments[1:]]
    elif arguments[:1] == ["notebook"]:
        set_up("notebook")
        command = ["jupyterlab", *arguments[1:]]
    else:
        set_up("plot" if subcommand(arguments) in DRAWING and not wants_help else "scene")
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
