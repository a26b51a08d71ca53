"""Downloads files by npm, by pip, or from a web address. Each failure says its cause and how to fix it."""

import io
import ssl
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from http.client import HTTPException
from importlib.util import find_spec
from pathlib import Path
from urllib.request import urlopen

from physics.translation import tr
from scenes.publish.archives import Files

TIMEOUT = 600  # Another program is given this many seconds to finish.
MAX_BYTES = 20_000_000  # No more than this is read of one file.
UNKNOWN_ISSUER = {2, 18, 19, 20, 21}  # These are OpenSSL's codes for a certificate that no known authority has signed.

CHECK_NETWORK = tr("Check the network and try again.")
INSTALL_PIP = tr("Give this Python its pip with `{python} -m ensurepip`, and try again.")
INSTALL_CERTIFICATES = tr(
    "This Python has no certificates with which to check that server. On a Mac, run “Install "
    "Certificates.command” in Python's folder under Applications. Elsewhere, install the system's "
    "ca-certificates, or set SSL_CERT_FILE to a file of certificates."
)


class Unavailable(Exception):
    """A source has failed. `fix` is a sentence that tells the user what to do, if the cause is not just the network."""

    def __init__(self, cause: str, fix: str | None = None) -> None:
        super().__init__(cause)
        self.fix = fix


def _file_left_by(program: str, command: list[str]) -> bytes:
    """Run a package manager in an empty folder, and read the one file that it leaves there."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            done = subprocess.run(
                command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=TIMEOUT
            )
        except subprocess.TimeoutExpired:
            raise Unavailable(tr("{program} did not finish in {seconds} s", program=program, seconds=TIMEOUT)) from None
        except OSError as error:
            raise Unavailable(tr("{program} cannot be run: {reason}", program=program, reason=error.strerror)) from None
        left = [path for path in Path(folder).iterdir() if path.is_file()]
        if left and not done.returncode:
            return left[0].read_bytes()
    if "CERTIFICATE_VERIFY_FAILED" in done.stdout + done.stderr:
        raise Unavailable(
            tr("{program} could not check its server's certificate", program=program), INSTALL_CERTIFICATES
        )
    said = next((line for line in done.stderr.splitlines() if "error" in line.lower()), done.stderr)
    if not said.strip():
        raise Unavailable(tr("{program} failed: it gave no reason", program=program))
    raise Unavailable(tr("{program} failed: {reason}", program=program, reason=" ".join(said.split())[:160]))


def by_npm(npm: str, package: str, names: Sequence[str]) -> Files:
    """Fetch these files of an npm package. `npm` is the path of that program."""
    packed = _file_left_by("npm", [npm, "pack", package, "--fetch-retries=0"])
    try:
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            members = {name: archive.extractfile(f"package/{name}") for name in names}
            return {name: member.read(MAX_BYTES) for name, member in members.items() if member}
    except (OSError, EOFError, KeyError, tarfile.TarError):
        raise Unavailable(tr("npm gave a damaged package")) from None


def by_pip(arguments: Sequence[str], name: str) -> Files:
    """Fetch the wheel that `pip download` gives for these arguments, and return it under this name."""
    if not find_spec("pip"):
        raise Unavailable(tr("this Python has no pip"), INSTALL_PIP.format(python=sys.executable))
    return {name: _file_left_by("pip", [sys.executable, "-m", "pip", "download", *arguments])}


def from_address(folder: str, names: Sequence[str]) -> Files:
    """Fetch these files from a folder on the web."""
    files = {}
    for name in names:
        try:
            with urlopen(f"{folder.rstrip('/')}/{name}", timeout=30) as response:
                files[name] = response.read(MAX_BYTES)
        except (OSError, ValueError, HTTPException) as error:
            reason = getattr(error, "reason", None)
            if isinstance(reason, ssl.SSLCertVerificationError) and reason.verify_code in UNKNOWN_ISSUER:
                raise Unavailable(tr("the mirror's certificate could not be checked"), INSTALL_CERTIFICATES) from None
            raise Unavailable(tr("the mirror failed: {reason}", reason=error)) from None
    return files
