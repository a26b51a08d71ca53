"""Install Precess outside the checkout, from a wheel, from a git URL and with run.py, and try its commands there."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.request import urlopen

ROOT = Path(__file__).resolve().parents[1]
OLDEST, NEWEST = "3.11", "3.13"
MAX_PACKAGES = 35  # that run.py may install to show a scene
MAX_PATH = 150  # characters within the project's folder; Windows allows 260 in all
# The page's button for the figure of a fit must be able to add Matplotlib while the program runs.
FIGURE_BUTTON = "from scenes.files.extras import require_matplotlib; require_matplotlib(); import matplotlib.figure"

# Each command, with a text that its output must contain.
COMMANDS = {
    "--version": "precess ",
    "list": "bicycle-wheel",
    "run top --set spin=3000rpm --duration 0.1": "theta_dot",
    "theory disk --json": "r_max",
    "plot pendulum --duration 1 --out a.pdf": "",
    "fit lab-pendulum --free l,b --to 4 --json": "uncertainties",
}


def call(*command: str | Path, cwd: Path) -> str:
    """Run a command and return its output. If it fails, stop with all that it printed."""
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def probe(venv: Path, source: Path, *arguments: str) -> str:
    """Run one of the checks in `probes.py` with this environment's Python."""
    return call(venv / "bin/python", source / ".ci/probes.py", *arguments, cwd=venv)


def interpreter(version: str) -> str:
    """The path of a Python of this version. pyenv comes first, since its shims on the path may not run."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = next(pyenv.glob(f"versions/{version}.*/bin/python"), None) or shutil.which(f"python{version}")
    if not found:
        sys.exit(f"Python {version} is needed, on the path or under pyenv.")
    return str(found)


def check_commands(venv: Path, source: Path) -> None:
    """The library, a typed system and the commands that need no page must work."""
    call(venv / "bin/python", "-c", "import precess; precess.simulate(precess.Top(), 1, 1)", cwd=venv)
    probe(venv, source, "typed-system")
    for command, expected in COMMANDS.items():
        assert expected in call(venv / "bin/precess", *command.split(), cwd=venv), command


def check_languages(venv: Path, source: Path) -> None:
    """The template and every catalogue must be installed, and each language must change what a command says."""
    (installed,) = venv.glob("lib/*/site-packages/scenes/languages")
    for path in (source / "scenes/languages").glob("*.po*"):
        assert (installed / path.name).read_bytes() == path.read_bytes(), path
    english = call(venv / "bin/precess", "list", "course", cwd=venv)
    for path in installed.glob("*.po"):
        assert call(venv / "bin/precess", "list", "course", "--language", path.stem, cwd=venv) != english, path


def check_served(address: str, name: str, expected: bytes) -> None:
    """A file must be served as it is, except that the page's style sheets and modules are written into it."""
    served = urlopen(address + name).read()
    if name == "index.html":
        for link, sheet in re.findall(rb'(<link rel="stylesheet" href="(.*?)">)', expected):
            expected = expected.replace(link, b"<style>%b</style>" % urlopen(address + sheet.decode()).read())
        served = re.sub(rb'<script type="importmap".*main\.js";', b'<script type="module" src="main.js">', served)
    assert served == expected, name


def check_page(venv: Path, source: Path, command: str) -> None:
    """A command that shows a scene must serve every file of the page and a first frame, with no warning."""
    page = source / "scenes/page"
    arguments = [str(venv / "bin/precess"), *command.split(), "--no-browser", "--port", "0"]
    with subprocess.Popen(arguments, cwd=venv, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            assert process.stdout
            address = re.findall(r"http://\S+", process.stdout.readline().decode())[0]
            for file in page.rglob("*.*"):
                check_served(address, file.relative_to(page).as_posix(), file.read_bytes())
            probe(venv, source, "first-frame", address)
        finally:
            process.terminate()
        assert process.stdout.read() == b"", f"precess {command} printed a warning"


def installed_files(venv: Path) -> set[str]:
    """Each installed file of our packages, with its hash."""
    (record,) = venv.glob("lib/*/site-packages/precess-*.dist-info/RECORD")
    return set(re.findall(r"^(?:physics|precess|scenes)/.*,sha256=.*", record.read_text("utf-8"), re.MULTILINE))


def check_wheel_and_git_url(source: Path, version: str) -> None:
    """pip must install a working wheel into a clean environment, and the very same files from the git URL."""
    venv = source.parent / version
    (wheel,) = source.glob("dist/*.whl")
    call(interpreter(version), "-m", "venv", venv, cwd=source.parent)
    call(venv / "bin/pip", "install", f"{wheel}[plot]", cwd=venv)
    check_commands(venv, source)
    check_languages(venv, source)
    for command in ("", "disk", "pendulum", "open tippe-top"):
        check_page(venv, source, command)
    if version == NEWEST:
        call(venv / "bin/precess", "publish", "top", "--lesson", "--out", "a.html", cwd=venv)
        print(probe(venv, source, "published-page", "a.html"), end="")

    from_wheel = installed_files(venv)
    call(venv / "bin/pip", "uninstall", "--yes", "precess", cwd=venv)
    call(venv / "bin/pip", "install", f"git+{source.as_uri()}", cwd=venv)
    assert "precess " in call(venv / "bin/precess", "--version", cwd=venv)
    from_git = installed_files(venv)
    assert from_wheel and from_git == from_wheel, from_git ^ from_wheel
    print(f"The wheel and the git URL both work on Python {version}.")


def check_launcher(source: Path) -> None:
    """run.py must work from a student's folder that has a `physics` of its own, and must install little."""
    students_folder, venv = source.parent / "student", source / ".venv"
    (students_folder / "physics").mkdir(parents=True)
    (students_folder / "physics.py").write_text("raise SystemExit('the wrong physics')")
    assert "r_max" in call(interpreter(OLDEST), source / "run.py", "theory", "disk", cwd=students_folder)
    packages = len(list(venv.glob("lib/*/site-packages/*.dist-info")))
    longest = max(len(str(path.relative_to(source))) for path in venv.rglob("*"))
    assert 0 < packages <= MAX_PACKAGES and longest <= MAX_PATH, (packages, longest)
    check_page(venv, source, "top")
    call(venv / "bin/python", "-c", FIGURE_BUTTON, cwd=venv)
    call(interpreter(OLDEST), source / "run.py", "plot", "top", "--out", "top.pdf", cwd=students_folder)
    check_commands(venv, source)
    print(f"run.py shows a scene with {packages} packages, and its longest path has {longest} characters.")


def copy_and_build(source: Path) -> None:
    """Copy the working tree to a new repository, and build its wheel there.

    The checks then see uncommitted work, and leave nothing behind in the checkout.
    """
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__"))
    (source / ".ci").mkdir()
    shutil.copy(ROOT / ".ci/probes.py", source / ".ci")
    for step in ("init -q", "add .", "-c user.name=CI -c user.email=ci@localhost commit -qm Copy"):
        call("git", *step.split(), cwd=source)
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=source)


def main() -> None:
    os.environ.pop("PYTHONPATH", None)  # It could put the checkout in front of the installed copy.
    with tempfile.TemporaryDirectory() as temporary:
        source = Path(temporary) / "source"
        copy_and_build(source)
        with ThreadPoolExecutor() as pool:
            jobs = [pool.submit(check_wheel_and_git_url, source, version) for version in (OLDEST, NEWEST)]
            jobs.append(pool.submit(check_launcher, source))
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
