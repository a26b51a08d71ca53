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
EXTRAS = "plot", "test", "dev"  # each includes those before it


def requirements(extra: str) -> "list[str]":
    """The project's dependencies, with an extra's and those of any extra that it names."""
    import tomllib  # only once the version of Python is known to have it

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    listed = project["optional-dependencies"][extra]
    inner = [name[len("precess[") : -1] for name in listed if name.startswith("precess[")]
    inherited = [name for other in inner for name in requirements(other)] or project["dependencies"]
    return inherited + [name for name in listed if not name.startswith("precess[")]


def install(extra: str) -> bool:
    """VPython comes without its dependencies. They are all of Jupyter, with paths too long for Windows."""
    wanted = requirements(extra)
    vpython = [name for name in wanted if name.startswith("vpython")]
    others = [name for name in wanted if name not in vpython]
    # In the plain kind of editable install, a mere folder named `physics` or `precess` cannot hide ours.
    ourselves = ["-e", ".", "--config-settings", "editable_mode=compat"]
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-warn-conflicts"]
    steps = [*pip, *others], [*pip, "--no-deps", *vpython], [*pip, "--no-deps", *ourselves]
    return not any(subprocess.call(step, cwd=ROOT, stdout=sys.stderr) for step in steps)


def set_up(extra: str) -> None:
    """Install the dependencies, unless that was done for this folder and this list of them."""
    stamp = VENV / f"installed-{extra}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    if PYTHON.exists() and stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Setting up in {VENV}. This takes a minute or two, once.", file=sys.stderr, flush=True)
    has_pip = PYTHON.exists() and not subprocess.run([PYTHON, "-Pc", "import pip"], capture_output=True).returncode
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", "--clear", VENV], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Could not make a virtual environment. On Debian or Ubuntu, install python3-venv and try again.")
    if not install(extra):
        if stamp.exists():  # an update must not stop a lecture that has no network
            print("Could not update the dependencies, so the old ones are used.", file=sys.stderr)
            return
        sys.exit("Could not install the dependencies. The first run needs the network; check it and try again.")
    for name in EXTRAS[: EXTRAS.index(extra) + 1]:
        (VENV / f"installed-{name}").write_bytes(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Precess needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    set_up("test" if testing else "plot")
    command = (
        ["pytest", "-n", "auto", "--maxprocesses=4", "--dist=worksteal", "-m", "not long", *arguments[1:]]
        if testing
        else ["scenes", *arguments]
    )
    if testing:
        os.chdir(ROOT)
    line = [str(PYTHON), "-P", "-m", *command]  # -P: a student's own physics.py must not hide ours
    if os.name != "nt":  # signals then go straight to the program
        os.execv(PYTHON, line)
    return subprocess.call(line)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
