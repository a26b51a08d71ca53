"""Installs Precess outside the checkout, by wheel, by git URL and by run.py, and tries every command there."""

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
PAGE = ROOT / "scenes/page"
OLDEST, NEWEST = "3.11", "3.13"
MAX_PACKAGES = 35
MAX_PATH = 150  # characters within the project's folder; Windows allows 260 in all
COMMANDS = {
    "--version": "precess ",
    "list": "bicycle-wheel",
    "run top --set spin=3000rpm --duration 0.1": "theta_dot",
    "theory disk --json": "r_max",
    "plot pendulum --duration 1 --out a.pdf": "",
}
TYPED = """
from scenes.files import saving, scenario
from scenes.session.session import Session
from scenes.systems.catalogue import EXAMPLE
session = Session(scenario.load(EXAMPLE))
session.experiment.toggle_derivation()
session.advance(0)
while session.board.busy:
    session.advance(0)
assert "theta-equation" in session.board.lines and "[system.points]" in saving.dumps(session.experiment.setup)
"""
PUBLISHED = """
import base64, gzip, json, pathlib, re, sys
html, root = pathlib.Path("a.html").read_text("utf-8"), pathlib.Path(sys.argv[1])
packed = "".join(re.findall('data-part="library"[^>]*>([^<]*)<', html))
names = json.loads(gzip.decompress(base64.b64decode(packed)).partition(b"\\n")[0])
for name in ("scenes/hosts/worker.py", "physics/numerics/routines.py", "pint/__init__.py", "vpython/vpython.py"):
    assert {f"site-packages/{name}", f"site-packages/{name}c"} & names.keys(), name
assert "Precess maintainers" in html and "Mozilla Public License" in html and "Why a top does not fall" in html
print(f"The wheel publishes a page of {len(html) / 1e6:.1f} MB.")
"""
FIRST_FRAME = """
import asyncio, sys, aiohttp
async def main():
    async with aiohttp.ClientSession() as client, client.ws_connect(sys.argv[1] + "socket") as socket:
        await socket.send_json({"frame": True})
        assert "outline" in dict((await socket.receive_json(timeout=60))["tell"])
asyncio.run(main())
"""


def call(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def interpreter(version: str) -> str:
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"))
    found = [*map(str, pyenv.glob(f"versions/{version}.*/bin/python")), shutil.which(f"python{version}")]
    return found[0] or sys.exit(f"Python {version} is needed, on the path or under pyenv.")


def try_commands(folder: Path, shows: list[str]) -> None:
    precess = folder / "bin/precess"
    call(folder / "bin/python", "-c", "import precess; precess.simulate(precess.Top(), 1, 1)", cwd=folder)
    call(folder / "bin/python", "-c", TYPED, cwd=folder)
    for command, expected in COMMANDS.items():
        assert expected in call(precess, *command.split(), cwd=folder), command
    for show in shows:
        arguments = [str(precess), *show.split(), "--no-browser", "--port", "0"]
        with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
            try:
                assert process.stdout
                address = re.findall(r"http://\S+", process.stdout.readline().decode())[0]
                for file in PAGE.rglob("*.*"):
                    assert urlopen(address + file.relative_to(PAGE).as_posix()).read() == file.read_bytes()
                call(folder / "bin/python", "-c", FIRST_FRAME, address, cwd=folder)
            finally:
                process.terminate()
            assert process.stdout.read() == b"", f"{show} printed a warning"


def check_publishing(folder: Path) -> None:
    """The page from a wheel must hold the same Precess, scripts and licences as one from the checkout."""
    call(folder / "bin/precess", "publish", "top", "--lesson", "--out", "a.html", cwd=folder)
    print(call(folder / "bin/python", "-c", PUBLISHED, ROOT, cwd=folder))


def contents(folder: Path) -> set[str]:
    """Each installed file of our packages, with its hash."""
    (record,) = folder.glob("lib/*/site-packages/precess-*.dist-info/RECORD")
    return set(re.findall(r"^(?:physics|precess|scenes)/.*,sha256=.*", record.read_text("utf-8"), re.MULTILINE))


def check_packages(folder: Path, source: Path) -> None:
    """The wheel must work, and the git URL must install the very same files.

    uv takes the wheel, since pip spends a minute on unpacking Jupyter. pip must then accept the same dependencies.
    """
    uv = source.parent / "tools/bin/uv"
    call(uv, "pip", "install", "--python", folder, f"{next(source.glob('dist/*.whl'))}[plot]", cwd=folder)
    try_commands(folder, ["", "disk", "pendulum", "open tippe-top"])
    from_wheel = contents(folder)
    call(uv, "pip", "uninstall", "--python", folder, "precess", cwd=folder)
    call(folder / "bin/pip", "install", f"git+{source.as_uri()}", cwd=folder)
    assert "precess " in call(folder / "bin/precess", "--version", cwd=folder)
    assert from_wheel and contents(folder) == from_wheel, contents(folder) ^ from_wheel
    print(f"The wheel and the git URL both work on {call(folder / 'bin/python', '-V', cwd=folder).strip()}.")


def check_launcher(source: Path) -> None:
    """From a student's folder, which has a `physics` of its own."""
    theirs, venv = source.parent / "student", source / ".venv"
    (theirs / "physics").mkdir(parents=True)
    (theirs / "physics.py").write_text("raise SystemExit('the wrong physics')")
    assert "r_max" in call(interpreter(OLDEST), source / "run.py", "theory", "disk", cwd=theirs)
    packages = len(list(venv.glob("lib/*/site-packages/*.dist-info")))
    longest = max(len(str(path.relative_to(source))) for path in venv.rglob("*"))
    assert 0 < packages <= MAX_PACKAGES and longest <= MAX_PATH, (packages, longest)
    try_commands(venv, ["top"])
    print(f"run.py shows a scene with {packages} packages, and its longest path has {longest} characters.")


def check_oldest(source: Path) -> None:
    """The wheel takes over the launcher's environment, where the large libraries are compiled already."""
    check_launcher(source)
    folder = source / ".venv"
    call(folder / "bin/pip", "uninstall", "--yes", "precess", "vpython", cwd=folder)
    check_packages(folder, source)


def check_newest(source: Path) -> None:
    folder = source.parent / NEWEST
    call(interpreter(NEWEST), "-m", "venv", folder, cwd=source)
    check_packages(folder, source)
    check_publishing(folder)


with tempfile.TemporaryDirectory() as temporary:
    # A copy of the working tree, so that the check sees uncommitted work and leaves nothing behind.
    copy = Path(temporary) / "source"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "build", "dist", "*.egg-info", "__pycache__"))
    for step in ("init -q", "add .", "-c user.name=CI -c user.email=ci@localhost commit -qm Copy"):
        call("git", *step.split(), cwd=copy)
    call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "dist", ".", cwd=copy)
    call(sys.executable, "-m", "pip", "install", "--target", "../tools", "uv", cwd=copy)
    with ThreadPoolExecutor() as pool:
        jobs = [pool.submit(check, copy) for check in (check_oldest, check_newest)]
    for job in jobs:
        job.result()
