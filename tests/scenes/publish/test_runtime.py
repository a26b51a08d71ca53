"""Fetching the runtime of a published page, with small files, local servers and stand-ins for npm and pip."""

import hashlib
import json
import os
import shutil
import ssl
import subprocess
import sys
import tarfile
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from published import need_runtime

from scenes.cli import main
from scenes.publish import bytecode, runtime, sources

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins are shell scripts")

PYODIDE = {"pyodide.mjs": b"one", "pyodide.asm.wasm": b"two"}
FILES = PYODIDE | {runtime.WHEEL: b"three"}
WITH_OTHER_NUMPY = PYODIDE | {runtime.PYODIDE_WHEEL: b"four"}
OPENSSL = shutil.which("openssl")
WITHDRAWN = "echo 'ERROR: No matching distribution found for numpy' >&2; exit 1"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder, tls=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder)) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def program(path, line):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A folder that is served in the place of every address, an empty cache, no npm, and a pip that works."""
    (folder := tmp_path / "mirror").mkdir()
    for name, data in WITH_OTHER_NUMPY.items():
        (folder / name).write_bytes(data)
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in (FILES | WITH_OTHER_NUMPY).items()}
    monkeypatch.setattr(runtime, "HASHES", hashes)
    program(tmp_path / "python", "printf three > numpy.whl")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    monkeypatch.setattr(sources, "find_spec", lambda name: True)
    monkeypatch.delenv("PRECESS_MIRROR", raising=False)
    monkeypatch.setenv("PRECESS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    with serving(folder) as address:
        monkeypatch.setattr(runtime, "MIRROR", address)
        monkeypatch.setattr(runtime, "DISTRIBUTION", address)
        yield folder


def cached():
    return {path.name: path.read_bytes() for path in runtime.cache().glob("*")}


def refusal():
    with pytest.raises(ValueError, match="--runtime DIR") as caught:
        runtime.runtime(None, print)
    return str(caught.value)


def test_it_is_fetched_once_and_again_if_the_cache_is_spoilt(mirror):
    said = []
    assert runtime.runtime(None, said.append) == FILES == cached() and len(said) == 2
    assert runtime.runtime(None, said.append) == FILES and len(said) == 2
    (runtime.cache() / "pyodide.mjs").write_bytes(b"on")
    assert runtime.runtime(None, said.append) == FILES == cached() and len(said) == 3


@pytest.mark.parametrize(("spoil", "cause"), [(Path.unlink, "404"), (lambda path: path.write_text("x"), "wrong hash")])
def test_a_failed_fetch_says_what_to_do_and_leaves_nothing(mirror, precess, capsys, spoil, cause):
    spoil(mirror / "pyodide.mjs")
    Path("a.html").write_text("the old page")
    assert main(["publish", "top", "--out", "a.html"]) == 2
    error = capsys.readouterr().err
    assert cause in error and "--runtime DIR" in error and error.count("\n") == 1
    assert cached() == {} and Path("a.html").read_text() == "the old page" and not list(Path().glob(".*"))


def test_npm_is_used_if_it_is_there(mirror, tmp_path):
    with tarfile.open(tmp_path / "packed", "w:gz") as archive:
        for name in PYODIDE:
            archive.add(mirror / name, f"package/{name}")
            (mirror / name).unlink()
    program(tmp_path / "npm", "echo 'npm error code ENOTFOUND' >&2; exit 1")
    assert "npm failed: npm error code ENOTFOUND; the mirror failed: HTTP Error 404" in refusal()
    program(tmp_path / "npm", f"/bin/cp '{tmp_path}/packed' .")
    assert runtime.runtime(None, print) == FILES


@pytest.mark.parametrize("npm", ["exit 1", "exit 0", "echo rubbish > pyodide.tgz", "exec /bin/sleep 9"])
def test_the_mirror_is_tried_if_npm_fails(mirror, tmp_path, monkeypatch, npm):
    runtime.cache().mkdir(parents=True)
    (runtime.cache() / runtime.WHEEL).write_bytes(FILES[runtime.WHEEL])
    monkeypatch.setattr(sources, "TIMEOUT", 0.2)
    program(tmp_path / "npm", npm)
    assert runtime.runtime(None, print) == FILES


@pytest.mark.parametrize("pip", [WITHDRAWN, "printf other > numpy.whl"], ids=["withdrawn", "replaced"])
def test_pyodides_own_numpy_is_taken_if_pip_fails(mirror, tmp_path, pip):
    program(tmp_path / "python", pip)
    assert runtime.runtime(None, print) == WITH_OTHER_NUMPY == cached()
    assert runtime.runtime(None, pytest.fail) == WITH_OTHER_NUMPY == runtime.runtime(mirror, pytest.fail)


def test_the_second_numpy_is_the_one_that_pyodide_pins():
    entry = json.loads(need_runtime()["pyodide-lock.json"])["packages"]["numpy"]
    assert (entry["file_name"], entry["sha256"]) == (runtime.PYODIDE_WHEEL, runtime.HASHES[runtime.PYODIDE_WHEEL])


def test_a_named_mirror_takes_the_place_of_npm_and_of_both_addresses(mirror, tmp_path, monkeypatch):
    monkeypatch.setenv("PRECESS_MIRROR", runtime.MIRROR)
    for name in ("MIRROR", "DISTRIBUTION"):
        monkeypatch.setattr(runtime, name, f"{runtime.MIRROR}nowhere/")
    program(tmp_path / "npm", f"echo > '{tmp_path}/npm-ran'")
    program(tmp_path / "python", WITHDRAWN)
    assert runtime.runtime(None, print) == WITH_OTHER_NUMPY and not (tmp_path / "npm-ran").exists()


def test_a_python_without_pip_is_told_how_to_get_it_only_if_it_needs_it(mirror, monkeypatch):
    monkeypatch.setattr(sources, "find_spec", lambda name: None)
    wheel = (mirror / runtime.PYODIDE_WHEEL).rename(mirror / "hidden")
    message = refusal()
    assert "has no pip" in message and f"`{sys.executable} -m ensurepip`" in message and "network" not in message
    wheel.rename(mirror / runtime.PYODIDE_WHEEL)
    assert runtime.runtime(None, print) == WITH_OTHER_NUMPY


@pytest.mark.skipif(not OPENSSL, reason="openssl makes the server's certificate")
def test_a_python_without_certificates_is_told_how_to_get_them(mirror, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([OPENSSL, *request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    monkeypatch.setenv("SSL_CERT_FILE", os.devnull)
    with serving(mirror, tls) as address:
        monkeypatch.setattr(runtime, "MIRROR", address)
        message = refusal()
        assert "has no certificates" in message and "SSL_CERT_FILE" in message and "network" not in message
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))  # The message's advice works.
        monkeypatch.setattr("urllib.request._opener", None)  # as in a new process
        assert runtime.runtime(None, print) == FILES


def test_so_is_one_whose_pip_has_none(mirror, tmp_path):
    (mirror / runtime.PYODIDE_WHEEL).unlink()
    program(tmp_path / "python", f"echo 'Could not fetch URL: [SSL: CERTIFICATE_VERIFY_FAILED]'; {WITHDRAWN}")
    assert "has no certificates" in refusal()


def test_a_folder_serves_a_machine_with_no_network(mirror, tmp_path):
    with pytest.raises(ValueError, match=r"no sound copy of pyodide\.mjs, pyodide\.asm\.wasm, numpy"):
        runtime.runtime(Path(__file__).parents[2] / "data", print)
    with pytest.raises(ValueError, match="nowhere is not a folder"):
        runtime.runtime(tmp_path / "nowhere", print)
    assert runtime.runtime(tmp_path, pytest.fail) == WITH_OTHER_NUMPY == cached()


def test_without_a_working_node_the_page_gets_sources(mirror, tmp_path):
    texts = {"a.py": b"x = 1", "b.txt": b""}
    assert bytecode.compiled(texts, FILES, print) == texts
    program(tmp_path / "node", "exit 1")
    assert bytecode.compiled(texts, FILES, print) == texts and cached() == {}
