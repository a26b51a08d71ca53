"""The real host, over its own port."""

import asyncio
import http.client
import signal
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest
from hosting import ROOT, Program

from scenes.hosts.launch import listen


@pytest.fixture(scope="module")
def program():
    with Program("top") as running:
        yield running
        assert running.errors() == ""


def status(program, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", program.port, timeout=30)
    connection.request("GET", path, headers=headers)
    return connection.getresponse().status


def test_it_listens_on_the_loopback_only():
    with listen(0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("path", ["/", "/socket", "/main.js"])
def test_a_foreign_host_or_origin_is_refused(program, path):
    assert status(program, path, Host=f"rebound.example:{program.port}") == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1"):
        assert status(program, path, Origin=origin) == 403


def test_it_serves_only_its_own_files(program):
    for path in ("/", "/?view=projector", "/main.js", "/vpython/glow.min.js", "/style/palette.css"):
        assert status(program, path, Host=f"localhost:{program.port}") == 200
    for path in (
        "/README.md",
        "/../top.py",
        "/..%2ftop.py",
        "/page/main.js",
        "/vpython/plotly.min.js",
        "/%00",
        "/.git/HEAD",
    ):
        assert status(program, path) == 404


def test_it_survives_malformed_and_oversized_messages(program):
    async def talk():
        async with aiohttp.ClientSession() as client:
            async with client.ws_connect(program.url + "socket") as socket:
                try:
                    await socket.send_str(" " * 3_000_000)
                    assert (await socket.receive(30)).type != aiohttp.WSMsgType.TEXT
                except ConnectionError:
                    pass  # it hung up before we had finished
            async with client.ws_connect(program.url + "socket") as socket:
                await socket.send_bytes(b"\xff\x00")
                events = ["7", "[7]", '[["camera",[NaN,0,1]]]', '[["open",["a","*"]]]', "[[40,1e999]]", "[[{},{}]]"]
                for text in ("", "{", "[]", "null", "[" * 100_000, *(f'{{"events":{text}}}' for text in events)):
                    await socket.send_str(text)
                await socket.send_json({"frame": True})
                return await socket.receive_json(timeout=30)

    assert dict(asyncio.run(talk())["tell"])["running"] is True


def test_a_paused_scene_sends_nothing_until_something_changes():
    async def talk(url):
        async with aiohttp.ClientSession() as client, client.ws_connect(url + "socket", autoping=False) as socket:
            await socket.send_json({"frame": True, "events": [["run", None]]})
            await socket.receive_json(timeout=30)
            await socket.send_json({"frame": True})
            # The host works in order, so a frame that it had to send would come before the second pong.
            for _ in range(2):
                await socket.ping()
                assert (await socket.receive(30)).type == aiohttp.WSMsgType.PONG
            await socket.send_json({"events": [["step", 1]]})
            return await socket.receive_json(timeout=30)

    with Program("disk") as paused:  # the one frame that was asked for was kept for the change
        assert dict(asyncio.run(talk(paused.url))["tell"])["t"] == 0.02


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["top", "disk", "pendulum"])
def test_a_scene_runs_as_a_file_from_anywhere_and_ends_on_ctrl_c(name, tmp_path):
    async def interrupt(running):
        async with aiohttp.ClientSession() as client, client.ws_connect(running.url + "socket") as socket:
            await socket.send_json({"frame": True})
            assert dict((await socket.receive_json(timeout=30))["tell"])["system"] == name
            running.process.send_signal(signal.SIGINT)
            return running.process.wait(30)  # this blocks, so the tab never answers the host's goodbye

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
    with Program(start=[ROOT / "scenes" / f"{name}.py"], cwd=tmp_path) as running:
        signal.signal(signal.SIGINT, previous)
        assert asyncio.run(interrupt(running)) == 0 and running.errors() == ""


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGTERM"])
def test_an_unsaved_text_is_kept_when_the_terminal_is_closed(ending, tmp_path, monkeypatch):
    async def type_and_end(running):
        async with aiohttp.ClientSession() as client, client.ws_connect(running.url + "socket") as socket:
            await socket.send_json({"frame": True, "events": [["draft", "# Half an hour's work"]]})
            await socket.receive_json(timeout=30)
            running.process.send_signal(getattr(signal, ending))
            return running.process.wait(30)

    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    previous = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Under nohup the program would inherit "ignore".
    with Program("top") as running:
        signal.signal(signal.SIGHUP, previous)
        assert asyncio.run(type_and_end(running)) == 0 and running.errors() == ""
        path = Path(running.process.stdout.read().partition("is kept in ")[2].strip())
    assert path.is_relative_to(tmp_path) and path.read_text("utf-8") == "# Half an hour's work"


REHEARSAL = """
import sys
from scenes.files.scenarios.scenario import loads
from scenes.hosts.launch import listen
from scenes.hosts.server import Server
from scenes.session.session import Session

session = Session(loads('system = "{name}"', "lecture.toml"))
before = session.version
with listen(0) as listener:
    Server(session, listener).rehearse()
print(session.version - before, session.experiment.playback.t, "scipy.optimize" in sys.modules)
"""


@pytest.mark.parametrize("name", ["top", "body"])
def test_the_rehearsal_changes_nothing_and_does_not_wait_for_scipys_solvers(name):
    command = [sys.executable, "-c", REHEARSAL.format(name=name)]
    assert subprocess.check_output(command, cwd=ROOT, text=True).split() == ["0", "0.0", "False"]
