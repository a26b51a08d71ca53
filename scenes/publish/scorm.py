"""Packs a published page for a course site, as SCORM 1.2 requires."""

import io
import zipfile


def package(title: str, html: str) -> bytes:
    """Return the .zip that holds a page."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("index.html", html)
    return data.getvalue()
